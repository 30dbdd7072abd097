"""The table's behaviour, driven by the messages that its buttons send."""

import base64
import json
import re

import pytest
from helpers import record, wander
from taps import do, downloaded, lit, text

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.core.declarations import options_of
from cardkit.core.saving import to_bytes

EINS = {"hands": [["+7S", "+3H", "-0H"], ["-2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}
CQNS = {"table": {"1,0": 3}, "hands": [[2, 5], [1, 4]], "decks": [[], []]}


def eins(*seats, **more):
    return cardkit.table(cardkit.new_game("eins", position=EINS), list(seats) or None, **more)


def test_a_card_lights_its_places_and_a_wrong_place_says_why():
    table = cardkit.table(cardkit.new_game("cqns", position=CQNS))
    do(table, "tap", "card:1")
    assert lit(table) == {"cell:0,1", "cell:-1,0", "cell:0,-1"}
    do(table, "tap", "cell:2,0")
    assert "does not fit the 3 at 1,0" in text(table) and "printed" in text(table)
    do(table, "tap", "cell:0,1")
    assert table.game.log == ["Player 1 placed 5 at 0,1."]
    assert table.game.history[0].seconds is not None


def test_eins_cards_and_zeros():
    table = eins()
    do(table, "tap", "card:+3H")
    assert "cannot go on +7♦" in text(table)
    do(table, "tap", "card:-0H")
    assert lit(table) == {f"play -0H as {n}" for n in range(1, 11)}
    do(table, "tap", "card:+7S")
    assert lit(table) == {"pile"}
    do(table, "tap", "pile")
    do(table, "tap", "card:+3H")
    assert "Player 2's turn" in text(table)


def test_a_hint_gives_a_move_and_a_reason_but_spots_no_mistake():
    position = CQNS | {"table": {"1,0": 3, "2,0": 1}}
    table = cardkit.table(cardkit.new_game("cqns", position=position, honour=True, seed=1))
    do(table, "hint")
    assert re.search(r"Try: place \d at \S+\. \w", text(table))
    assert table.game.history == []


def test_the_curtain():
    table = eins("human", "human")
    assert "Pass the screen to Player 1" in text(table) and "+7S" not in table._html
    do(table, "move", "play +7S")
    assert table.game.history == []
    do(table, "reveal")
    assert "card:+3H" in table._html and "-2S" not in table._html
    do(table, "move", "play +7S")
    for _ in range(2):
        assert "ck-held" not in table._html
        do(table, "step", "-1")


def test_open_hands():
    assert "plus 9 of clubs" in eins(open_hands=True)._html
    assert "plus 9 of clubs" not in eins()._html


def test_bots_wait_while_you_look_back_and_autoplay_stops_at_the_end():
    table = cardkit.table(cardkit.new_game("eins", seed=1), "greedy")
    for _ in range(4):
        do(table, "tick")
    do(table, "go", "1")
    assert "data-wait" not in table._html and "Play on from here" in text(table)
    do(table, "autoplay")
    for _ in range(3):
        assert "data-wait" in table._html
        do(table, "tick")
    assert len(table.game.history) == 4 and not table._router.page.controller.autoplay
    assert table.game.branches == []


def test_the_table_follows_a_notebook_cell():
    table = eins()
    table.game.play("play +7S")
    assert "Player 1 played +7♠" in text(table)


def test_notes_and_ratings_reach_the_download():
    table = eins()
    do(table, "move", "play +7S")
    mark = re.search(r'name="mark" value="(.*?)"', table._html)[1]
    do(table, "tick")
    do(table, "note", mark=mark, note="bold")
    do(table, "rate", stars="4", comment="fun")
    saved = json.loads(downloaded(table))
    assert [move.get("note") for move in saved["moves"]] == ["bold", None]
    assert saved["ratings"] == [{"stars": 4, "comment": "fun"}]


def test_changing_a_rule_replays_the_same_deal():
    table = cardkit.table(wander(cardkit.new_game("eins", seed=5), 3))
    old, address = table.game, table._router.page.address
    do(table, "panel", "rules")
    do(table, "rules", "same", hand_size="0", must_play="on")
    assert table.game is old and "“Cards dealt” must be a whole number from 1" in text(table)
    do(table, "rules", "same", hand_size="5", must_play="on")
    assert table.game.rules.changes() == {"hand_size": 5}
    assert record(table.game)["shuffles"] == record(old)["shuffles"]
    do(table, "goto", address)
    assert table.game.log == old.log


@pytest.mark.parametrize("name", GAMES)
def test_the_rules_panel_shows_every_option(name):
    table = cardkit.table(cardkit.new_game(name))
    do(table, "panel", "rules")
    for option in options_of(GAMES[name].engine):
        assert f"{option.label} {option.source} {option.help}" in text(table).replace(
            f" {option.name} {option.source}", f" {option.source}"
        )


@pytest.mark.parametrize(
    ("name", "form", "said"),
    [
        (
            "eins",
            {"hand_size": ""},
            "“Cards dealt” must be a whole number from 1 to 40, not empty.",
        ),
        ("eins", {"hand_size": "1,5"}, "from 1 to 40, not '1,5'."),
        (
            "cqns",
            {"deck": "1 2 x"},
            "entry 3 of “Each player's deck” is 'x', but it should be a whole",
        ),
        (
            "cqns",
            {"deck": "1 " * 31},
            "deck” is a list of 31, but it should be a list of 30 at most.",
        ),
        (
            "awesome",
            {"first_judge": "0"},
            "“First Judge” must be a whole number from 1 to 4, not 0.",
        ),
        ("awesome", {"first_judge": "4"}, "The First Judge is Player 4, but only 3 are playing."),
    ],
)
def test_a_refused_form_speaks_in_its_own_labels(name, form, said):
    table = cardkit.table(cardkit.new_game(name))
    do(table, "panel", "rules")
    do(table, "rules", "same", **form)
    assert said in text(table)


def test_a_form_counts_seats_from_one():
    table = cardkit.table(cardkit.new_game("awesome"))
    do(table, "rules", "same", first_judge="2")
    assert table.game.rules.first_judge == table.game.current_player == 1
    do(table, "panel", "rules")
    assert 'name="first_judge" value="2" min="1" max="4"' in table._html
    do(table, "print")
    assert "(First Judge: 2)" in text(table)


def test_changing_the_players():
    table = eins()
    old = table.game
    do(table, "players", **{"players": "2", "name:0": "Ana", "seat:0": "random", "seat:1": "human"})
    assert table.game is old and old.names == ("Ana", "Player 2")
    assert record(old)["seats"] == ["random", "human"]
    do(table, "players", players="5")
    assert table.game.players == 5


@pytest.mark.parametrize(
    ("data", "size", "cause"), [(b"{oops", 5, "damaged"), (b"", 6_000_000, "too big")]
)
def test_a_bad_upload_leaves_the_game(data, size, cause):
    table = eins()
    old = table.game
    do(table, "upload", data=base64.b64encode(data).decode(), size=size)
    assert table.game is old and cause in text(table)


def test_an_upload_may_be_another_game():
    table, other = eins(), wander(cardkit.new_game("cqns", 3), 4)
    do(table, "upload", data=base64.b64encode(to_bytes(other)).decode(), size=1)
    assert table.game.log == other.log


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("panel", ["", "players", "help", "file"])
def test_users_text_stays_text(name, panel):
    names = ['"><img src=x>', "{{ 7*7 }}<b id=x>", "$x$"]
    game = cardkit.play_out(cardkit.new_game(name, 3, seed=1, names=names))
    game.note("</q><script>1</script>")
    game.rate(3, '"><script>')
    table = cardkit.table(game)
    do(table, "panel", panel)
    for page in (table._html, game._repr_html_()):
        assert not re.search("<img src=x|<script|<b id", page)
        assert "{{ 7*7 }}&lt;b id=x&gt;" in page


def test_an_error_is_sent_to_the_page_and_a_failed_bot_stops(caplog):
    class Broken(cardkit.Bot):
        def choose(self, view, moves, rng):
            raise ZeroDivisionError("oops")

    table, replies = eins(Broken(), "human"), []
    table.send = replies.append
    table._receive(table, {"do": "tick", "revision": table._router.page.revision}, [])
    assert replies[0]["error"] == "ZeroDivisionError: oops"
    assert "oops" in caplog.text and "data-wait" not in table._html
