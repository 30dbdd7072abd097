"""Options, history, variants and bots, through the public names."""

import pickle
import subprocess
import sys

import pytest
from helpers import moves, played, record, refused, wander
from hypothesis import given
from hypothesis import strategies as st

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import Rules
from cardkit.core.saving import to_bytes


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "einz"}, "Did you mean 'eins'"),
        ({"handsize": 5}, "Did you mean 'hand_size'"),
        ({"hand_size": 0}, "hand_size is 0"),
        ({"hand_size": True}, "should be a number"),
        ({"reverse": "often"}, "'same_number'"),
        ({"seed": "x"}, "seed"),
        ({"names": ["Ana"]}, "2 names"),
        ({"names": ["Ana", "Ana"]}, "Two players"),
        ({"names": ["A" * 25, "B"]}, "24"),
        ({"variants": ["fog"]}, "no variant called 'fog'"),
        ({"variants": [int]}, "subclass of EinsRules"),
        ({"players": 3, "position": {"hands": [["+1S"], ["+2S"]], "top": "+3S"}}, "2 hands"),
    ],
)
def test_bad_set_ups(arguments, message):
    with pytest.raises(cardkit.CardkitError, match=message):
        cardkit.new_game(**{"game": "eins", **arguments})


def test_options_as_typed():
    rules = cardkit.new_game(" EINS", hand_size="5", reverse="Same Number", must_play="no").rules
    assert (rules.hand_size, rules.reverse, rules.must_play) == (5, "same_number", False)


def test_no_option_shares_a_name_with_a_keyword():
    keywords = {"game", "players", "seed", "position", "names", "games", "bots", "workers", "seats"}
    assert all(keywords.isdisjoint(dict(Rules(spec.engine))) for spec in GAMES.values())


@pytest.mark.parametrize(
    "call",
    [
        lambda game: game.view(2),
        lambda game: game.view(-1),
        lambda game: game.legal_moves(seat="0"),
        lambda game: game.undo(),
        lambda game: game.go_to(1),
        lambda game: game.follow(0),
        lambda game: game.note("x" * 2001),
        lambda game: game.rate(6),
        lambda game: game.save(None),
        lambda game: cardkit.hint(game, "clever"),
        lambda game: cardkit.hint(game, seat=1),
        lambda game: cardkit.play_out(game, ["greedy"]),
        lambda game: cardkit.table("eins"),
        lambda game: cardkit.table(game, ["human", "robot"]),
        lambda game: cardkit.table(game, pace=-1),
    ],
)
def test_bad_calls_raise_our_error_and_change_nothing(call):
    game = cardkit.new_game("eins", seed=1)
    before = record(game)
    with pytest.raises(cardkit.CardkitError):
        call(game)
    assert record(game) == before


def test_a_changed_rule_does_not_claim_to_be_printed():
    position = {"table": {"1,0": 3}, "hands": [[1], [1]], "decks": [[], []]}
    refused(cardkit.new_game("cqns", position=position, wrap=True), "place 1 at 2,0", "(changed)")


def test_playing_from_an_earlier_move_keeps_the_old_line():
    position = {"hands": [[1, 2, 3], [2, 3, 4]], "decks": [[], []]}
    game = played(cardkit.new_game("cqns", position=position), "place 1 at 1,0", "place 2 at 2,0")
    game.note("too hasty")
    game.go_to(1)
    game.play("place 4 at 0,1")
    game = from_bytes(to_bytes(game))
    assert [(b.after, str(b.moves)) for b in game.branches] == [(1, "[place 2 at 2,0]")]
    game.follow(0)
    assert game.history[-1].note == "too hasty"
    assert [(b.after, str(b.moves)) for b in game.branches] == [(1, "[place 4 at 0,1]")]


@given(st.lists(st.tuples(st.sampled_from("pppguf"), st.integers(0, 50)), max_size=40))
def test_history_holds_exactly_the_lines_not_undone(steps):
    game = cardkit.new_game("cqns", seed=1)
    known = set()

    def path():
        return tuple(str(played.move) for played in game.history)

    for action, n in steps:
        if action == "p" and not game.is_over:
            game.play(game.legal_moves()[n % min(3, len(game.legal_moves()))])
            known.add(path())
        elif action == "g":
            game.go_to(n % (len(game.history) + 1))
        elif action == "u" and game.history:
            known = {line for line in known if line[: len(path())] != path()}
            game.undo()
        elif action == "f" and game.branches:
            game.follow(n % len(game.branches))
        assert not path() or path() in known
    saved = record(game)
    assert record(from_bytes(to_bytes(game))) == saved == record(game.copy())
    lines = [tuple(move["move"] for move in saved["moves"])]
    for branch in saved.get("branches", []):
        own = tuple(move["move"] for move in branch["moves"])
        lines.append(lines[branch["line"]][: branch["after"]] + own)
    assert {line[:n] for line in lines for n in range(1, len(line) + 1)} == known
    assert game.tree.size == len(known)


class Twins(cardkit.CqnsRules):
    """Equal numbers fit too."""

    def fits(self, number, neighbour):
        return number == neighbour or super().fits(number, neighbour)


def test_a_variant_of_ones_own_holds_everywhere(tmp_path):
    position = {"table": {"1,0": 3}, "hands": [[3, 1], [1]], "decks": [[], []]}
    game = cardkit.new_game("cqns", position=position, variants=[Twins])
    assert "place 3 at 2,0" in moves(game)
    assert cardkit.graph(game).graph["open"][2, 0]["numbers"] == [2, 3, 4]
    played(game, "place 3 at 2,0").save(tmp_path / "g.json")
    with pytest.raises(cardkit.CardkitError, match="needs the variant 'twins'"):
        cardkit.load(tmp_path / "g.json")
    assert cardkit.load(tmp_path / "g.json", variants=[Twins]).log == game.log
    assert pickle.loads(pickle.dumps(game.view(0))).ask.fits(3, 3)


def test_a_misspelt_rule_method_is_caught():
    class Typo(cardkit.CqnsRules):
        def fit(self, number, neighbour):
            return True

    with pytest.raises(cardkit.CardkitError, match=r"Did you mean fits"):
        cardkit.new_game("cqns", variants=[Typo])


def test_a_bot_of_ones_own_gets_its_own_view():
    seen = []

    class First(cardkit.Bot):
        def choose(self, view, moves, rng):
            seen.append(view.seat)
            return moves[0]

    assert cardkit.play_out(cardkit.new_game("eins", seed=1), ["greedy", First()]).is_over
    assert set(seen) == {1}


@pytest.mark.parametrize("name", ["cqns", "eins"])
def test_greedy_beats_random_from_either_seat(name):
    wins = 0
    for seed in range(300):
        bots = ["greedy", "random"] if seed % 2 else ["random", "greedy"]
        game = cardkit.play_out(cardkit.new_game(name, seed=seed), bots)
        wins += game.winners == [bots.index("greedy")]
    assert wins > 150 + 3 * 300**0.5 / 2


def test_a_game_draws_itself_for_the_player_to_move():
    position = {"hands": [["+7S"], ["-2H"]], "top": "-7D", "stock": ["+1C"]}
    picture = cardkit.new_game("eins", position=position)._repr_html_()
    assert "plus 7 of spades" in picture and "minus 2" not in picture
    assert "<Eins, 2 players, 3 moves" in repr(wander(cardkit.new_game("eins", seed=1), 3))


def test_an_eins_table_imports_nothing_heavy():
    code = (
        "import sys, cardkit; cardkit.table(cardkit.new_game('eins'));"
        "print({'matplotlib', 'networkx', 'numpy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
