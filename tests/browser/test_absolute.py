import pytest
from clicks import PHONE, changing, fits_the_screen, press, put_on_table, quicken
from playwright.sync_api import expect

import cardkit

pytestmark = pytest.mark.slow


def test_a_round_of_six_players_on_a_phone(server, visit):
    position = {
        "hands": [["+3S", "+4H", "+4C", "-9H", "-3C", "-4C"], *([f"+{n}C"] for n in range(5, 10))],
        "sets": [
            [["+5S", "+2H", "-7D"]],
            [["+7D", "-2D", "-5D"], ["+1S", "+1H", "-2S"]],
            [["+9S", "-4H", "-5H"], ["+8S", "-1H", "-7H"]],
            [["+6S", "-3H", "-3D"], ["+10S", "-4S", "-6S"]],
            [["+2S", "+2D", "-4D"], ["+10H", "-1S", "-9S"]],
            [["+3H", "+3D", "-6H"], ["+10D", "-2H", "-8S"]],
        ],
        "top": "+5D",
    }
    page = visit(f"{server.url}/voila/render/absolute.ipynb", **PHONE)
    game = cardkit.new_game("absolute", position=position, seed=1, variants=["starter_pack"])
    put_on_table(page, game)
    quicken(page)

    def tap(*labels):
        for label in labels:
            card = page.locator(".ck-felt").get_by_role("button", name=label)
            card.tap(position={"x": 12, "y": 20})
            expect(card).to_have_attribute("aria-pressed", "true")

    def move(button):
        changing(page, lambda: press(page, button))
        assert fits_the_screen(page)

    changing(page, page.get_by_label("Take the top discard").tap)
    tap("Your plus 3 of spades", "plus 7 of diamonds")
    expect(page.locator(".ck-sum")).to_contain_text("Still missing: +4")
    tap("Your plus 4 of hearts")
    move("Swap")

    press(page, "Regroup")
    tap("plus 5 of spades", "Your plus 4 of clubs", "Your minus 9 of hearts")
    press(page, "New set")
    expect(page.locator(".ck-group")).to_have_count(2)
    tap("Your plus 5 of diamonds")
    page.get_by_label("Group 1").get_by_role("button", name="Put here").tap()
    move("Done")

    tap("Your plus 7 of diamonds", "Your minus 3 of clubs", "Your minus 4 of clubs")
    press(page, "Lay")
    expect(page.locator(".ck-refusal")).to_contain_text("need a card to discard")
    press(page, "Cancel")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    tap("Your minus 3 of clubs")
    move("Discard")

    # From here the hints play the round out.
    while True:
        page.wait_for_selector(".ck-prompt .ck-yours, .ck-interlude")
        if page.locator(".ck-interlude").count():
            break
        press(page, "Hint")
        changing(page, lambda: page.locator(".ck-hinted").click(force=True))
    expect(page.locator(".ck-interlude")).to_contain_text("Round 1 scores")
    press(page, "Carry on")
    card = page.locator(".ck-seat.ck-p0 .ck-laid").first
    kept = card.locator(".ck-chip").get_attribute("aria-label")
    card.tap()
    move("Keep 1 card")
    expect(page.locator(".ck-limits")).to_contain_text("Round 2 of 3")
    expect(page.get_by_label(f"Your {kept}")).to_be_visible()
