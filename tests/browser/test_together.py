"""Teams, peeks and reactions, on phones: at one screen and in a room."""

import clicks
import pytest
from clicks import PHONE, changing, fits_the_screen, press, put_on_table
from helpers import TOGETHER, played
from playwright.sync_api import expect
from servers import running

import cardkit

from .test_rooms import join

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("examples")]
ROLES = {"hands": [["crew"], ["stowaway"], ["crew"], ["crew"]]}


@pytest.fixture(scope="module")
def loaded(browser, tmp_path_factory):
    with running(["serve", "--load", str(TOGETHER)], tmp_path_factory.mktemp("own")) as server:
        yield server


def look(page, name):
    assert fits_the_screen(page)
    clicks.look(page, name)


def test_one_screen(visit, loaded):
    page = visit(loaded.url + "/?play=eins", **PHONE)
    position = {"hands": [["+7H", "+1C"], ["-4H", "+5C"], ["+7C", "-7D"]], "top": "+3H"}
    game = played(cardkit.new_game("eins", position=position, variants=["jump_in"]), "play +7H")
    put_on_table(page, game, ["greedy", "greedy", "human"])
    expect(page.locator(".ck-prompt")).to_contain_text("React?")
    look(page, "jump")
    page.locator(".ck-playable").click()
    page.locator(".ck-discards.ck-lit").click()
    expect(page.locator(".ck-log")).to_contain_text("Player 3 jumped in!")

    put_on_table(
        page,
        played(cardkit.new_game("stowaway", position=ROLES), "peek at player 2"),
        ["human"] * 4,
    )
    look(page, "shared")
    press(page, "Player 3")
    press(page, "Show my cards")
    look(page, "reacting")
    press(page, "Wait")
    press(page, "Show my cards")
    press(page, "Look")
    expect(page.locator(".ck-shown")).to_contain_text("Stowaway")
    look(page, "peek")
    press(page, "Done")
    expect(page.locator(".ck-shown")).to_have_count(0)
    press(page, "Show my cards")
    expect(page.locator(".ck-shown")).to_have_count(0)

    game = played(cardkit.new_game("lighthouse", 3, seed=1), "throw card 1", "throw card 1")
    put_on_table(
        page,
        played(game, f"show {game.engine.hands[0][1]} player 1"),
        ["human", "greedy", "greedy"],
    )
    expect(page.locator(".ck-own-unseen")).to_have_count(3)
    look(page, "lighthouse")

    game = cardkit.play_out(cardkit.new_game("whist", seed=1))
    while len(game.history) > 14 or game.current_player != 0:
        game.undo()
    put_on_table(page, game, ["human", "greedy", "greedy", "greedy"])
    expect(page.locator(".ck-team")).to_have_text(["Team A", "Team B"] * 2)
    expect(page.locator(".ck-own-sheet")).to_contain_text("Team B")
    look(page, "whist")


def test_a_room_carries_an_objection_and_keeps_a_peek_to_its_seat(visit, loaded):
    ana = visit(loaded.url, **PHONE)
    press(ana, "Host a room for Stowaway")
    link = ana.get_by_label("The room's link").input_value()
    pages = [ana, *(visit(link, **PHONE) for _ in range(3))]
    for page, name in zip(pages, ("Ana", "Bo", "Cy", "Di"), strict=True):
        join(page, name)
    press(ana, "Deal the cards")
    _, bo, cy, _ = pages
    press(ana, "Peek at → Bo")
    expect(cy.locator(".ck-prompt")).to_contain_text("React?")
    look(cy, "room-react")
    changing(cy, lambda: press(cy, "Object"))
    press(bo, "Peek at → Ana")
    press(bo, "Look")
    expect(bo.locator(".ck-shown")).to_be_visible()
    expect(cy.locator(".ck-last")).to_contain_text("Bo looks at Ana's card.")
    assert [page.locator(".ck-shown").count() for page in pages] == [0, 1, 0, 0]
    look(bo, "room-peek")
