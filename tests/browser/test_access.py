"""Everybody can play: an automated audit, and a whole game with no pointer."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from clicks import PHONE, changing, press, put_on_table
from helpers import wander
from playwright.sync_api import expect
from servers import wait_until

import cardkit
from cardkit.core.catalog import GAMES

pytestmark = pytest.mark.slow


def serious(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (fault["id"], node["html"][:200], node["failureSummary"])
        for fault in found
        for node in fault["nodes"]
        if node["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("device", [{}, {**PHONE, "color_scheme": "dark"}], ids=["desk", "phone"])
def test_axe_finds_nothing_serious(server, visit, device):
    page = visit(server.url, **device)
    assert serious(page) == []
    for name in GAMES:
        game = wander(cardkit.new_game(name, 3, seed=1), 14)
        put_on_table(page, game, ["human" if s in game.to_move else "greedy" for s in range(3)])
        assert serious(page) == [], name
    press(page, "Rules")
    page.wait_for_selector("dialog")
    assert serious(page) == []
    press(page, "Close")
    for button in ("Learn to play Absolute", "The best sets", "Print Eins"):
        changing(page, page.locator("[data-do=back]").click)
        changing(page, lambda: press(page, button))  # noqa: B023
        assert serious(page) == [], button


def test_from_the_lobby_to_the_end_by_keyboard_alone(server, visit):
    page = visit(server.url)

    def tab_to(selector):
        for _ in range(80):
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {selector}")

    def enter(selector):
        tab_to(selector)
        before = page.locator(".ck-page").inner_html()
        page.keyboard.press("Enter")
        wait_until(lambda: page.locator(".ck-page").inner_html() != before, 20)

    enter("button[data-do=start][data-arg=cqns]")
    enter("[data-do=panel][data-arg=players]")
    tab_to("[name=pace]")
    page.keyboard.type("quick")
    enter("dialog .ck-main")
    while (
        page.wait_for_selector(".ck-yours, .ck-ending") and not page.locator(".ck-ending").count()
    ):
        picked = page.locator(".ck-lit").count()
        enter(".ck-lit" if picked else ".ck-playable, .ck-next")
    expect(page.locator(".ck-headline")).to_be_visible()
