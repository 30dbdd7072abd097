from pathlib import Path

import pytest
from clicks import PHONE, changing, fits_the_screen, press, put_on_table
from playwright.sync_api import expect

import cardkit

pytestmark = pytest.mark.slow

DECK = Path(__file__).parents[1] / "samples" / "deck.csv"
STORY = "<b>Once</b> upon $5$ times,\nthe end."


def test_a_pass_and_play_game_with_an_uploaded_deck_on_a_phone(server, visit):
    page = visit(f"{server.url}/voila/render/awesome.ipynb", **PHONE)
    put_on_table(page, cardkit.new_game("awesome", names=["Ana", "Bo", "Cy"]), ["human"] * 3)
    press(page, "Deck")
    page.get_by_label("Open a CSV or Excel file").set_input_files(DECK)
    expect(page.locator("dialog")).to_contain_text("10 Awesome cards and 30 Idea cards")
    changing(page, lambda: press(page, "Play with this deck"))

    def pick(card):
        card.tap()
        expect(card).to_have_attribute("aria-pressed", "true")

    def confirm():
        assert fits_the_screen(page)
        changing(page, page.locator(".ck-actions .ck-main").tap)

    def answer(curtain):
        if curtain:
            expect(page.locator(".ck-idea")).to_have_count(0)
            press(page, "Show my cards")
        card = page.locator(".ck-playable").first
        pick(card)
        text = card.locator("bdi").text_content()
        name = page.locator(".ck-yours bdi").text_content()
        confirm()
        return name, text

    for _ in range(9 + 3):
        answer(curtain=True)
    for _ in range(9):
        answer(curtain=False)
        ideas = dict(answer(curtain=True) for _ in range(2))
        favourite = ideas.get("Ana") or ideas["Bo"]
        pick(page.locator(".ck-playable").filter(has=page.get_by_text(favourite, exact=True)))
        confirm()
        expect(page.locator(".ck-interlude")).to_contain_text(favourite)
        press(page, "Carry on")

    page.get_by_role("textbox", name="Your story").fill(STORY)
    for index in range(3):
        pick(page.locator(".ck-pairs .ck-held").nth(index))
    changing(page, lambda: press(page, "Tell this story"))
    expect(page.locator(".ck-story")).to_contain_text("<b>Once</b> upon $5$ times")
    confirm()
    page.wait_for_timeout(700)  # Any sooner is a double tap, which votes once.
    confirm()
    expect(page.locator(".ck-headline")).to_contain_text("Ana wins")
    with page.expect_download() as caught:
        press(page, "Download the page of Ana")
    page.set_content(caught.value.path().read_text(encoding="utf-8"))
    expect(page.locator(".pair")).to_have_count(6)
    assert page.locator(".story").text_content() == STORY
