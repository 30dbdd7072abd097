"""Old phones, a restarted server, and Binder."""

import pytest
from clicks import press, take_turn
from playwright.sync_api import expect
from servers import binder, free_port, running, wait_until

import cardkit

pytestmark = pytest.mark.slow

# What Safari 16 lacks, and iOS's way of leaving a page.
OLD_IPHONE = """
  delete AbortSignal.any; delete Promise.withResolvers; delete Object.groupBy;
  delete URL.canParse; delete Array.fromAsync; delete window.requestIdleCallback;
  addEventListener("beforeunload", (event) => event.stopImmediatePropagation());
"""
# The real server, with each page taking longer than two of the script's pings to begin.
SLOW = """
import asyncio
from cardkit import cli
from cardkit.hosting.gate import Gate

async def prepare(self, usual=Gate.prepare):
    print("page asked for", flush=True)
    await asyncio.sleep(9)
    await usual(self)

Gate.prepare = prepare
cli.main()
"""


def test_an_old_iphone_plays_and_ends_its_kernel(visit, tmp_path):
    with running(["serve"], tmp_path) as server:
        page = visit(f"{server.url}/voila/render/eins.ipynb", script=OLD_IPHONE)
        assert take_turn(page)
        page.goto("about:blank")
        wait_until(lambda: not server.kernels(), 20)


def test_after_a_restart_each_page_reloads_once_however_slow_the_answer(visit, tmp_path):
    port = free_port()
    with running(["serve"], tmp_path, port) as server:
        # A lesson holds several widgets, and each of them notices.
        paths = ["/", "/voila/render/eins.ipynb", "/voila/render/lesson-1-zero.ipynb"]
        pages = [visit(server.url + path) for path in paths]
        for page in pages:
            page.evaluate("window.stale = true")
    with running(["serve"], tmp_path, port, code=SLOW) as server:
        for page in pages:
            back = "!window.stale && document.querySelector('.ck-page')"
            page.wait_for_function(back, timeout=120_000)
        assert server.printed().count("page asked for") == len(server.kernels()) == len(pages)


def test_on_binder_no_kernel_is_left_and_every_lesson_is_linked(visit, tmp_path):
    with binder(tmp_path) as server:
        page = visit(server.lobby)
        for number, name in ((4, "fair"), (5, "designer")):
            link = page.get_by_role("link", name=cardkit.lesson(number).title)
            address = f"/user/me/lab/tree/notebooks/lesson-{number}-{name}.ipynb"
            expect(link).to_have_attribute("href", address)
            assert page.request.get(server.url + address.replace("lab/tree", "api/contents")).ok
        press(page, "Play Eins")
        assert take_turn(page)
        press(page, "All games")
        page.get_by_role("link", name="Adding to zero").click()
        page.wait_for_selector(".ck-exercise", timeout=90_000)
        page.goto("about:blank")
        wait_until(lambda: not server.kernels(), 20)
