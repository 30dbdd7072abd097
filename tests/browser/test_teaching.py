import re

import pytest
from clicks import PHONE, changing, fits_the_screen, press
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_visitor_learns_eins_and_solves_a_puzzle_on_a_phone(server, visit):
    page = visit(server.url, **PHONE)
    press(page, "Learn to play Eins")
    for card in ("plus 3 of hearts", "plus 9 of clubs", "minus 2 of clubs"):
        page.get_by_label(f"{card}, can be played").tap(position={"x": 10, "y": 30})
        changing(page, page.locator(".ck-discards.ck-lit").tap)
    expect(page.locator(".ck-coach")).to_contain_text("You go again")
    page.get_by_label("Draw from the stock").tap()
    page.get_by_label("minus 0 of spades, can be played").tap(position={"x": 10, "y": 30})
    press(page, "4")
    press(page, "Play on")
    expect(page.get_by_role("button", name="Save")).to_be_visible()
    press(page, "All games")

    press(page, "Spot the mistake")
    press(page, "Hard")
    expect(page).to_have_url(re.compile(r"/\?puzzle=mistake&level=3&seed=1$"))
    page.reload()
    page.locator(".ck-felt").get_by_label("3 at 0,2").tap()
    press(page, "Call 0,2 a mistake")
    expect(page.locator(".ck-headline")).to_contain_text("Right!")
    assert fits_the_screen(page)


def test_a_lesson_is_a_page_and_cards_download(server, visit):
    page = visit(server.url, **PHONE)
    press(page, "Print C-QNS")
    with page.expect_download() as caught:
        press(page, "Download everything")
    assert caught.value.path().read_bytes().startswith(b"%PDF")
    press(page, "All games")
    page.get_by_role("link", name="Adding to zero").click()
    question = page.get_by_role("region", name="What do these cards add up to?")
    for answer, reply in (("3", "Which side"), ("-3", "Right!")):
        question.get_by_label("Your answer").fill(answer, timeout=90_000)
        question.get_by_role("button", name="Check").tap()
        expect(question).to_contain_text(reply)
    assert fits_the_screen(page) and "lesson.show" not in page.inner_text("body")
    for name, ready in (("2-locked", ".ck-nodes"), ("3-story", ".ck-writing")):
        page.goto(f"{server.url}/voila/render/lesson-{name}.ipynb")
        page.wait_for_selector(f".ck-page {ready}", timeout=90_000)
        assert fits_the_screen(page)
