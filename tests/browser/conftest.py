import os

import pytest
from clicks import answered, new_context
from playwright.sync_api import expect, sync_playwright
from servers import SCHOOL, chromium, launch, running

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if not chromium():
        if os.environ.get("CI"):
            pytest.fail("Chromium is not on PATH, and in CI the browser tests may not skip.")
        pytest.skip("No Chromium: put it on PATH, or name it in CARDKIT_CHROMIUM.")
    with sync_playwright() as playwright:
        yield launch(playwright, quick=True)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with running(["serve"], tmp_path_factory.mktemp("serve")) as started:
        yield started


@pytest.fixture
def visit(browser):
    """Opens pages, and fails the test if one throws or asks anything of another host."""
    contexts, faults = [], []

    def open_page(url, ready=".ck-page", frames=None, script="", ours=True, **settings):
        contexts.append(new_context(browser, **settings))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: "blob:" in (error.stack or "") and faults.append(error))
        local = ("http://127.0.0.1:", f"http://{SCHOOL}:", "data:", "blob:")
        if ours:
            page.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
        else:  # Voila's own page asks for fonts and MathJax, and must do without.
            page.route(lambda url: not url.startswith(local), lambda route: route.abort())
        if frames is not None:
            page.on("websocket", lambda ws: ws.on("framereceived", lambda f: frames.append(f)))
        if script:
            page.add_init_script(script)
        page.goto(url)
        page.wait_for_selector(ready, timeout=90_000)
        answered(page)
        return page

    yield open_page
    for context in contexts:
        for page in context.pages:
            page.goto("about:blank")
        context.close()
    assert faults == []
