"""Firefox and WebKit, through WebDriver."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait
from servers import binder, running, wait_until
from sites import built_once, hosted

import cardkit

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:setting remote_server_addr")]
EINS = {"hands": [["+7S", "-7H", "+3H"], ["-2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}


def program(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not on PATH.")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox", "firefox-esr")
    options.add_argument("-headless")
    # It would fetch settings and experiments. Only with that variable may it be told not to.
    options.set_preference("services.settings.server", "data:,#remote-settings-dummy/v1")
    service = webdriver.FirefoxService(
        program("geckodriver"),
        env=os.environ | {"MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        log_output=subprocess.STDOUT,  # so that a crash says why
    )
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def webkit():
    driver = program("WebKitWebDriver")
    # WebKitGTK has no headless mode. Xvfb prints the number of its screen once it is ready.
    command = [
        program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x900x24",
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(
                service=webdriver.WebKitGTKService(driver, env=env)
            ) as browser:
                yield browser
        finally:
            screen.terminate()


@pytest.fixture(params=[firefox, webkit], ids=lambda start: start.__name__)
def browser(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost,127.0.0.1")
    with request.param() as driver:
        yield driver


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """It is built before the browser starts, which would otherwise be left idle."""
    return built_once(tmp_path_factory, "site")


def until(browser, condition):
    waiting = WebDriverWait(browser, 90, 0.1, ignored_exceptions=[StaleElementReferenceException])
    return waiting.until(lambda _: condition())


def find(browser, selector):
    return until(browser, lambda: browser.find_element(By.CSS_SELECTOR, selector))


def tap(browser, selector):
    until(browser, lambda: find(browser, selector).is_displayed())
    find(browser, selector).click()


@pytest.mark.parametrize(
    ("browser", "host"), [(firefox, "binder"), (webkit, "serve")], indirect=["browser"]
)
def test_a_move_is_played_and_kept_and_leaving_ends_the_kernel(browser, host, tmp_path):
    cardkit.new_game("eins", position=EINS).save(tmp_path / "game.json")
    with binder(tmp_path) if host == "binder" else running(["serve"], tmp_path) as server:
        browser.get(server.lobby)
        find(browser, "[data-do=upload]").send_keys(str(tmp_path / "game.json"))
        tap(browser, "[aria-label^='minus 7 of hearts']")
        tap(browser, ".ck-discards.ck-lit")
        until(browser, lambda: "1 / 1" in find(browser, ".ck-slider").text)
        wait_until(lambda: any(b'"move 1"' in p.read_bytes() for p in tmp_path.glob("**/*.thing")))
        browser.refresh()
        until(browser, lambda: "Player 1 played −7♥" in find(browser, ".ck-log").text)
        browser.get("about:blank")
        wait_until(lambda: not server.kernels(), 30)


def test_a_move_is_played_and_kept_on_the_static_site_and_offline(site, browser, tmp_path):
    record = tmp_path / "game.json"
    cardkit.new_game("eins", position=EINS).save(record)
    with hosted(site) as host:
        browser.get(host.url)
        find(browser, "[data-do=upload]").send_keys(str(record))
        tap(browser, "[aria-label^='minus 7 of hearts']")
        tap(browser, ".ck-discards.ck-lit")
        until(browser, lambda: "1 / 1" in find(browser, ".ck-slider").text)
        until(
            browser, lambda: browser.execute_script("return !!navigator.serviceWorker.controller")
        )
        host.down = True
        # Firefox's driver would refresh past the service worker.
        address = browser.current_url
        browser.get("about:blank")
        browser.get(address)
        tap(browser, "[data-do=carry_on]")
        until(browser, lambda: "Player 1 played −7♥" in find(browser, ".ck-log").text)
        browser.execute_script("location.hash = 'lesson=2'")
        tap(browser, "[data-do=carry_on]")  # A link asks who has come.
        until(browser, lambda: "A table is a graph" in find(browser, ".ck-page").text)
