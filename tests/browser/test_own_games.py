"""Games from --load, in real browsers."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from clicks import PHONE, changing, fits_the_screen, look, press, put_on_table
from helpers import EXAMPLES, MARKET
from playwright.sync_api import expect
from servers import running

import cardkit

from .test_rooms import join, moving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def loaded(browser, tmp_path_factory):
    with running(["serve", "--load", str(EXAMPLES)], tmp_path_factory.mktemp("own")) as server:
        yield server


def test_two_browsers_finish_goofspiel_and_no_frame_holds_the_others_bid(visit, loaded):
    frames = [], []
    ana = visit(loaded.url, frames=frames[0])
    press(ana, "Host a room for Goofspiel")
    press(ana, "2")
    bo = visit(ana.get_by_label("The room's link").input_value(), frames=frames[1], **PHONE)
    for page, name in ((ana, "Ana"), (bo, "Bo")):
        join(page, name)
    press(ana, "Deal the cards")
    mark, marks, bids = 0, "●▲", ([*range(1, 14)], [*range(2, 14), 1])
    for turn in range(13):
        first = turn % 2
        for seat in (first, 1 - first):
            page, bid = (ana, bo)[seat], bids[seat][turn]
            expect(page.locator(".ck-page")).to_have_attribute(
                "data-moves", str(2 * turn + (seat != first))
            )
            if seat != first:
                sent = as_text(frames[seat])
                named = {int(n) for n in re.findall(rf'label="(\d+) {marks[first]}', sent)}
                assert named == set(bids[first][:turn])
                assert not re.search(rf"[Bb]id {bids[first][turn]}\b", as_text(frames[seat][mark:]))
            mark = len(frames[1 - seat])
            page.get_by_label(f"{bid} {marks[seat]}, can be played", exact=True).click(
                position={"x": 9, "y": 20}
            )
            moving(page, page.get_by_role("button", name=f"Bid {bid}", exact=True))
    # Bo outbids Ana twelve times, and the prizes add up to 91.
    expect(bo.locator(".ck-headline")).to_contain_text("You win")
    totals = ana.get_by_label("Score sheet").locator("td")
    expect(ana.locator(".ck-headline")).to_contain_text("Bo wins")
    assert sum(map(int, totals.all_inner_texts())) == 91 and fits_the_screen(bo)


def as_text(frames):
    text = " ".join(f.decode(errors="ignore") if isinstance(f, bytes) else f for f in frames)
    return re.sub(r"\\u(\w{4})", lambda u: chr(int(u[1], 16)), text).replace('\\"', '"')


def test_hearts_by_keyboard_on_a_phone(visit, loaded):
    page = visit(loaded.url, **PHONE)
    press(page, "Play Hearts")
    page.locator(".ck-playable").first.focus()
    for picked in (1, 2, 3):
        page.keyboard.press("ArrowRight")
        page.keyboard.press("Enter")
        expect(page.locator("[aria-pressed=true]")).to_have_count(picked)
    found = Axe().run(page).response["violations"]
    assert [one["id"] for one in found if one["impact"] in ("serious", "critical")] == []
    expect(page.locator(":focus")).to_contain_text("Pass")
    changing(page, lambda: page.keyboard.press("Enter"))
    expect(page.locator(".ck-playable:focus")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator(":focus")).to_contain_text("Play")
    page.keyboard.press("Enter")
    expect(page.locator(".ck-hand .ck-held")).to_have_count(12)
    assert fits_the_screen(page)


def test_a_spreadsheets_cards_at_the_table_and_where_it_turned(visit, browser, tmp_path):
    with running(["serve", "--load", str(MARKET)], tmp_path) as server:
        page = visit(server.url, **PHONE)
        press(page, "Play Market")
        expect(page.locator(".ck-hand .ck-own-rules").first).to_contain_text("point")
        look(page, "market")
        assert fits_the_screen(page)
        press(page, "Rules")
        look(page, "market-rules")
        cards = b"name,count,kind,points,likes,bonus\nGold,6,a,9,,0\nDust,6,b,0,,0\n"
        file = {"name": "v2.csv", "mimeType": "text/csv", "buffer": cards}
        page.get_by_label("Deck: open a file").set_input_files(file)
        expect(page.locator(".ck-hand")).to_contain_text(re.compile("Gold|Dust"))

        game = cardkit.play_out(cardkit.new_game("cqns", seed=13), "random")
        game.go_to(12)
        game.play("place 1 at 3,2")
        put_on_table(page, cardkit.play_out(game), ["human", "greedy"])
        press(page, "Where did it turn?")
        better = page.get_by_role("button", name=re.compile("^Try: ")).last
        expect(better).to_be_visible()
        better.scroll_into_view_if_needed()
        look(page, "turning")
        better.click()
        expect(page.get_by_label("Other lines")).to_contain_text("Move 13")
