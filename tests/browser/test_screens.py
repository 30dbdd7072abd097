"""What is where the eye and the finger are, on a phone and on a projector."""

import pypdfium2
import pytest
from clicks import PHONE, answered, button, changing, fits_the_screen, press, put_on_table, upload
from helpers import wander
from playwright.sync_api import expect
from tabs import Tab

import cardkit
from cardkit.core.catalog import GAMES

from .test_access import serious

pytestmark = pytest.mark.slow

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
DRAWS = {"hands": [["+3H"], ["-2S", "+9C"]], "top": "+7D", "stock": ["+7C", "+7S"]}
# The height of the smallest text that can be seen, with a drawing's scale allowed for.
SMALLEST = """(root) => Math.min(...[...root.querySelectorAll("*")]
  .filter((e) => e.checkVisibility({ visibilityProperty: true }))
  .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
  .map((e) => parseFloat(getComputedStyle(e).fontSize) * (e.getScreenCTM?.().a ?? 1)))"""
A_VOICE = """
  window.spoken = [];
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () => [{ lang: "en-GB", localService: true }];
  speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
  const animate = Element.prototype.animate;
  window.flights = 0;
  Element.prototype.animate = function (...how) {
    flights += "journey" in this.dataset;
    return animate.apply(this, how);
  };
"""


@pytest.mark.parametrize("device", [PHONE, PROJECTOR], ids=["phone", "desk"])
def test_a_second_tap_or_enter_shows_no_hand(server, visit, device):
    page = visit(server.url, **device)
    for across in (0.05, 0.5, 0.95, None):
        put_on_table(page, cardkit.new_game("eins", position=DRAWS), ["human", "human"])
        press(page, "Show my cards")
        page.get_by_label("Draw from the stock").click()
        (keep := button(page, "Keep it and pass")).focus()
        box = keep.bounding_box()
        for _ in range(2):
            if across:
                page.mouse.click(box["x"] + across * box["width"], box["y"] + box["height"] / 2)
            else:
                page.keyboard.press("Enter")
            page.wait_for_timeout(700)
        expect(page.locator(".ck-curtain")).to_contain_text("Player 2")
        if across:  # It is clear of the finger even where the two are level.
            show = page.get_by_role("button", name="Show my cards").bounding_box()
            assert not show["x"] <= box["x"] + across * box["width"] <= show["x"] + show["width"]
    press(page, "Show my cards")
    press(page, "All games")
    page.get_by_role("button", name="Back to Eins").first.click()
    expect(page.locator(".ck-curtain")).to_be_visible()


def test_a_redraw_puts_no_other_action_on_a_button_that_is_held_down(server, visit):
    page = visit(server.url, viewport=PHONE["viewport"])
    put_on_table(page, cardkit.new_game("awesome", 3, seed=1))
    button(page, "Hint").hover()
    page.mouse.down()
    # As if an earlier tap on this card were answered only now. "Take it" comes before "Hint".
    page.locator(".ck-playable").first.dispatch_event("click", {"detail": 1})
    expect(button(page, "Take it")).to_be_visible()
    page.mouse.up()
    answered(page)
    expect(page.locator(".ck-slider")).to_have_text("0 / 0")


def test_on_a_phone_what_matters_is_on_the_screen(server, visit):
    page = visit(server.url, **PHONE)
    page.locator("[data-do=upload]").scroll_into_view_if_needed()
    upload(page, b"{")
    expect(page.locator(".ck-refusal")).to_be_in_viewport(ratio=1)

    names = ["W" * 24, *"BCDEF"]
    put_on_table(page, cardkit.play_out(cardkit.new_game("cqns", 6, seed=2, names=names)))
    area = page.locator(".ck-area")
    assert area.evaluate("e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth")

    for name in GAMES:
        game = cardkit.play_out(cardkit.new_game(name, 4, seed=2, names=names[:4]))
        game.go_to(-2)
        put_on_table(page, game)
        press(page, "Forward")
        expect(page.locator(".ck-ending")).to_be_in_viewport(ratio=0.99)
        assert fits_the_screen(page)

    put_on_table(page, cardkit.new_game("awesome", 4, seed=1))
    for offered in (0, -1):
        page.locator(".ck-stage .ck-held").nth(offered).scroll_into_view_if_needed()
        expect(page.locator(".ck-hand")).to_be_in_viewport(ratio=0.99)

    press(page, "All games")
    press(page, "Spot the mistake")
    page.get_by_label("Number", exact=True).fill("7")
    press(page, "Hard")
    expect(page.locator(".ck-progress")).to_have_text("Hard 7")
    expect(page.get_by_label("Number", exact=True)).to_have_value("7")


def test_the_projector_view(server, visit):
    page = visit(server.url, **PROJECTOR)
    dialog = page.locator(".ck-projector")
    for name, moves in (("eins", 8), ("absolute", 41), ("awesome", 0), ("cqns", 20)):
        game = wander(cardkit.new_game(name, 4, seed=1), moves)
        put_on_table(page, game, ["human" if s in game.to_move else "greedy" for s in range(4)])
        press(page, "Projector view")
        press(page, "Suggest three")
        for label in ("Reveal answers", *["Graph"] * (name == "cqns")):
            press(page, label)
            expect(button(page, label)).to_have_count(0)
            assert dialog.evaluate(SMALLEST) >= 23.9, name
            assert serious(page) == [], name
        assert dialog.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
        changing(page, page.locator(".ck-ballot button").first.click)
        page.keyboard.press("Escape") if name == "eins" else page.go_back()
        expect(dialog).to_have_count(0)
    assert page.locator(".ck-drawing").evaluate(SMALLEST) >= 10
    press(page, "Enlarge")
    page.locator("dialog").get_by_label("Node 0,0").press("Enter")
    expect(page.locator("dialog")).to_contain_text("The centre at 0,0 has degree")
    assert serious(page) == []
    press(page, "Close")
    press(page, "Save")
    press(page, "My things")
    expect(page.locator(".ck-thing")).to_have_count(4)
    assert serious(page) == []


def test_cards_travel_and_a_button_reads_aloud(server, visit):
    page = visit(server.url, script=A_VOICE)
    for motion, flights in (("reduce", 0), ("no-preference", 1)):
        page.emulate_media(reduced_motion=motion)
        put_on_table(page, cardkit.new_game("eins", position=DRAWS))
        changing(page, page.get_by_label("Draw from the stock").click)
        assert page.evaluate("flights") == flights
    press(page, "Read aloud")
    page.get_by_label("plus 3 of hearts").click(position={"x": 10, "y": 30})
    refusal = page.locator(".ck-refusal > :last-child").inner_text().split("\n")[0]
    press(page, "Read aloud")
    put_on_table(page, cardkit.new_game("eins", position=DRAWS))
    press(page, "Read aloud")
    card, refused, prompt = page.evaluate("spoken")
    assert "plus 7 of clubs" in card and refused.startswith(refusal[:12]) and "Draw" in prompt
    silent = visit(f"{server.url}/voila/render/eins.ipynb")
    expect(silent.get_by_role("button", name="Read aloud")).to_have_count(0)


@pytest.mark.parametrize("kind", ["sequence", "mistake", "sets", "gentle"])
def test_the_sites_worksheet_starts_at_the_puzzle_on_screen_and_fits_a_page(kind, visit, tmp_path):
    sheet = Tab(tmp_path, address=f"puzzle={kind}&level=3&seed=7").page.do_worksheet()
    page = visit("data:text/html,<p>paper", ready="p")
    page.set_content(sheet.data.decode())
    expect(page.locator("section > b")).to_have_text([f"Hard {seed}" for seed in range(7, 13)])
    for paper in ("A4", "Letter"):
        assert len(pypdfium2.PdfDocument(page.pdf(format=paper))) == 1
