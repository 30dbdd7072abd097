import json
import re

import pytest
from clicks import (
    PHONE,
    changing,
    fits_the_screen,
    press,
    put_on_table,
    quicken,
    take_turn,
    upload,
)
from playwright.sync_api import expect
from servers import running, wait_until

import cardkit

EINS = {"hands": [["+7S", "-7H", "+3H"], ["-2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}
CQNS = {"table": {"1,0": 3}, "hands": [[2, 4, 5], [1, 4]], "decks": [[], []]}


def download(page):
    press(page, "Save")
    with page.expect_download() as caught:
        press(page, "Download this game")
    press(page, "Close")
    expect(page.locator("dialog")).to_have_count(0)
    return caught.value.path()


def test_a_whole_game_of_cqns_from_the_lobby(server, visit):
    page = visit(server.url)
    changing(page, lambda: press(page, "Play C-QNS"))
    put_on_table(page, cardkit.new_game("cqns", seed=3))
    quicken(page)
    while take_turn(page):
        pass
    page.get_by_label("4 stars").check()
    changing(page, lambda: press(page, "Rate"))
    game = cardkit.load(download(page))
    assert game.is_over and game.ratings[0]["stars"] == 4
    graph = page.locator(".ck-graph svg")
    graph.scroll_into_view_if_needed()
    expect(graph).to_have_attribute(
        "aria-label", re.compile(f" {len(cardkit.graph(game)) - 1} cards")
    )
    page.get_by_label("Move number").fill("1")
    expect(graph).to_have_attribute("aria-label", re.compile(" 1 card,"))
    press(page, "Last move")
    press(page, "Play again")
    expect(page.locator(".ck-slider")).to_have_text("0 / 0")
    page.go_back()
    expect(page.get_by_text("Back to C-QNS: finished")).to_be_visible()


@pytest.mark.slow
def test_a_whole_game_of_eins_on_a_dark_phone(server, visit):
    page = visit(f"{server.url}/voila/render/eins.ipynb", color_scheme="dark", **PHONE)
    expect(page.locator(".ck")).to_have_count(1)
    expect(page.locator(".ck")).to_have_attribute("data-theme", "dark")
    put_on_table(page, cardkit.new_game("eins", 6, seed=3, hand_size=3))
    quicken(page)
    while take_turn(page, lambda target: target.tap()):
        assert fits_the_screen(page)
    assert cardkit.load(download(page)).winners


@pytest.mark.slow
def test_focus_leads_through_a_whole_game(server, visit):
    page = visit(server.url)
    put_on_table(page, cardkit.new_game("eins", seed=2, hand_size=3))
    quicken(page)
    page.locator(".ck-held").first.focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".ck-held").nth(1)).to_be_focused()
    page.locator(".ck-playable, .ck-lit").first.focus()
    for _ in range(200):
        page.wait_for_selector(".ck-yours, .ck-ending")
        if page.locator(".ck-ending").count():
            break
        before = page.locator(".ck-felt").inner_html()
        page.keyboard.press("Enter")
        wait_until(lambda: page.locator(".ck-felt").inner_html() != before, 20)  # noqa: B023
    expect(page.get_by_role("button", name="Play again")).to_be_focused()


@pytest.mark.slow
def test_a_double_click_and_a_reload_move_once_and_leak_nothing(server, visit):
    page = visit(server.url)
    put_on_table(page, cardkit.new_game("eins", position=EINS))
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: frames.append(str(f))))
    page.get_by_label("minus 7 of hearts").click()
    page.locator(".ck-discards.ck-lit").dblclick(delay=150)
    expect(page.locator(".ck-slider")).to_have_text("1 / 1")
    page.reload()
    expect(page.locator(".ck-slider")).to_have_text("1 / 1")
    expect(page.get_by_label("plus 3 of hearts")).to_be_visible()
    seen = " ".join(frames) + page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    assert "+3H" in seen
    assert not re.search(r"-2S|\+9C|\+1C|2 of spades|9 of clubs|seed", seen)


@pytest.mark.slow
def test_a_phone_that_stalls_while_the_page_opens_still_gets_it(server, visit):
    # The widget then arrives during the last of the 100 ms naps that ipywidgets waits for it in.
    stall = """{
      const after = setTimeout;
      window.setTimeout = (job, ms, ...rest) => after(job, ms === 100 ? 3500 : ms, ...rest);
    }"""
    page = visit(server.url, ready=".ck-page, :text('model not found')", script=stall)
    assert page.locator(".ck-lobby").count() == 1


@pytest.mark.slow
def test_branches_notes_rules_and_bad_files(server, visit):
    page = visit(server.url)
    put_on_table(page, cardkit.new_game("cqns", position=CQNS), ["human", "human"])
    for cell in ("0,1", "-1,0"):
        press(page, "Show my cards")
        page.get_by_label("Your 5").click()
        page.get_by_label("Space 2,0").click()
        expect(page.locator(".ck-refusal")).to_contain_text("does not fit the 3 at 1,0")
        page.get_by_label(f"Space {cell}").click()
        expect(page.locator(".ck-curtain")).to_contain_text("Player 2")
        page.get_by_label("Note on move 1").fill(f"<b>{cell}</b>")
        press(page, "Add note")
        expect(page.locator(".ck-log q")).to_have_text(f"<b>{cell}</b>")
        press(page, "Back")
        expect(page.locator(".ck-curtain")).to_have_count(0)
        press(page, "Play on from here")
    saved = json.loads(download(page).read_bytes())
    assert saved["moves"][0]["note"] == "<b>-1,0</b>"
    assert saved["branches"][0]["moves"][0]["note"] == "<b>0,1</b>"

    for data, cause in [(b"{", "damaged"), (b" " * 11_000_000, "too big")]:
        upload(page, data)
        expect(page.locator("dialog .ck-refusal")).to_contain_text(cause)
    page.keyboard.press("Escape")
    expect(page.locator(".ck-slider")).to_have_text("0 / 1")

    press(page, "Rules")
    page.locator("[name=honour]").check()
    changing(page, lambda: press(page, "Replay this deal"))
    press(page, "Show my cards")
    page.get_by_label("Your 5").click()
    page.get_by_label("Space 2,0").click()
    press(page, "Show my cards")
    page.get_by_label("5 at 2,0").click()
    press(page, "Call 2,0 a mistake")
    expect(page.locator(".ck-last")).to_contain_text("A mistake!")


@pytest.mark.slow
def test_a_closed_tab_frees_its_kernel_and_a_dead_one_shows(visit, tmp_path):
    with running(["serve"], tmp_path) as server:
        for path in ("/", "/voila/render/cqns.ipynb"):
            page = visit(server.url + path)
            assert len(server.kernels()) == 1
            page.close(run_before_unload=True)
            wait_until(lambda: not server.kernels(), 20)

        page = visit(server.url)
        put_on_table(page, cardkit.new_game("eins", position=EINS))
        expect(page.locator(".ck-held")).to_have_count(3)
        # A page is drawn before it is saved, and the earlier pages have saved games too.
        saved = page.locator(".ck-view").get_attribute("data-address").removeprefix("game=")
        wait_until(lambda: list(tmp_path.glob(f"*/things/*/{saved}.thing")))
        # Frozen first: once the server has noticed a death, the page reloads with no warning.
        (kernel,) = server.kernels()
        kernel.suspend()
        try:
            expect(page.get_by_role("alert")).to_contain_text("Connection lost")
        finally:
            kernel.kill()
        page.reload()
        expect(page.get_by_label("plus 3 of hearts")).to_be_visible()
