"""An imagined deal is one that could be true, and a bot can look ahead from it."""

from collections import Counter
from copy import deepcopy
from itertools import permutations
from pathlib import Path
from random import Random

import pytest
from helpers import EXAMPLE_GAMES, played, record, wander
from piles import PILES
from scipy.stats import chisquare

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.core.dealing import set_up
from cardkit.core.machinery import objection
from cardkit.core.piles import census, piles_of
from cardkit.core.replaying import from_bytes
from cardkit.core.saving import to_bytes
from cardkit.core.variants import make_rules

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def games(examples):
    cardkit.load_code(Path(__file__).with_name("secret_games.py"))


def same_for(seat, game, other):
    """By what a player is shown at every move, and not by the engine's own memory."""
    assert other.log == game.log
    one, two = game.copy(), other.copy()
    for at in range(len(game.log), -1, -max(1, len(game.log) // 6)):
        one.go_to(at)
        two.go_to(at)
        assert two.view(seat) == one.view(seat)
        assert set(two.legal_moves(seat)) == set(one.legal_moves(seat))


SMALL = ("odds", "tuck", "sparks", "builder")
RULE_SETS = [
    pytest.param(name, rules, marks=[slow] if number or name in ("awesome", "hearts") else [])
    for name in (*GAMES, *EXAMPLE_GAMES, "mastermind", "fireworks", "auction", *SMALL)
    for number, rules in enumerate(PILES[name].rule_sets)
]


@pytest.mark.parametrize(("name", "rules"), RULE_SETS)
def test_a_sample_is_a_real_game_that_looks_the_same(name, rules):
    spec = GAMES[name]
    counts = [n for n in spec.players if not objection(make_rules(spec, rules), n)]
    for seed, players in enumerate({counts[0], counts[len(counts) // 2 - 1]}):
        game = wander(cardkit.new_game(name, players, seed=seed, **rules), 70, seed)
        for at in (0, len(game.log) // 2, -1):
            game.go_to(at)
            view = game.view(seat := (seed + 1) % players)
            sample = view.sample(Random(at))
            same_for(seat, game, sample)
            assert sample.view(seat).key == view.key
            assert Counter(census(sample.engine)).total() == len(census(game.engine))
            # The referee accepts all of its moves, from its own shuffles.
            assert piles_of(from_bytes(to_bytes(sample)).engine) == piles_of(sample.engine)


@pytest.mark.parametrize("name", ["two_decks", "on_top", "traded", "code", "peek", "peek_by_state"])
@pytest.mark.parametrize("bot", [cardkit.SearchBot(48), "greedy"], ids=["search", "greedy"])
@slow
def test_a_certain_move_is_always_found(name, bot, some_practice):
    games = [cardkit.play_out(cardkit.new_game(name, seed=seed), bot) for seed in range(8)]
    assert [game.winners for game in games] == [[0]] * 8


def test_a_round_that_cannot_be_explained_does_not_block_the_next(monkeypatch):
    monkeypatch.setattr("cardkit.core.solving.CAREFUL_WORK", 100)
    game = played(cardkit.new_game("dice", seed=1), "show", "show")
    samples = [game.view(0).sample(Random(seed)) for seed in range(5)]
    assert all(sample.view(0) == game.view(0) for sample in samples)
    assert len({sample.engine.dice[1] for sample in samples}) == 5
    assert not game.warnings


def test_a_card_that_is_bought_in_sight_is_no_secret():
    for seed in range(6):
        game = cardkit.play_out(cardkit.new_game("builder", seed=seed), cardkit.SearchBot(2))
        assert sum("buy 2" in line for line in game.log) == sum(game.scores) > 0


def test_any_other_seat_may_be_the_spy():
    game = cardkit.new_game("spy", seed=1)
    view, rng = game.view(game.engine.hands.index(["a"])), Random(0)
    spies = Counter(view.sample(rng).engine.hands.index(["spy"]) for _ in range(250))
    assert set(spies) == set(range(6)) - {view.seat}
    assert chisquare(list(spies.values())).pvalue > 0.001


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=slow) for n in range(1, 8))])
def test_deals_come_as_often_as_they_are_counted(seed):
    game = wander(cardkit.new_game("odds", seed=seed), 4, seed)
    moves, counted = [(one.move, one.seat) for one in game.history], Counter()
    for order in set(permutations("1123345")):
        other = set_up(game.rules, 2, 0, script=[order])
        if other.engine.hands[0] != game.tree.line[0].engine.hands[0]:
            continue
        for move, seat in moves:
            if other.why_not(move, seat):
                break
            other.play(move, seat)
        else:
            if other.log == game.log and other.view(0) == game.view(0):
                counted[tuple(sorted(other.engine.hands[1]))] += 1
    view, rng = game.view(0), Random(seed)
    drawn = Counter(tuple(sorted(view.sample(rng).engine.hands[1])) for _ in range(400))
    assert tuple(sorted(game.engine.hands[1])) in drawn
    assert drawn.keys() == counted.keys()
    expected = [400 * counted[hand] / counted.total() for hand in drawn]
    assert len(drawn) == 1 or chisquare(list(drawn.values()), expected).pvalue > 0.001


def test_a_secret_move_may_have_been_any_that_fits():
    game = played(cardkit.new_game("auction", seed=1), "bid 1", "bid 3", "bid 0")
    view, rng = game.view(0), Random(0)
    chips = Counter(tuple(view.sample(rng).engine.chips) for _ in range(200))
    # The others' bids came to 3, and the second seat's was the highest, or equal to the third's.
    assert chips.keys() == {(10, 8, 11), (10, 9, 10)}
    assert min(chips.values()) > 60


@pytest.mark.parametrize("name", ["eins", "cqns", "whist"])
def test_every_card_that_might_be_in_a_hand_sometimes_is(name):
    game = wander(cardkit.new_game(name, seed=3), 9)
    view, rng = game.view(0), Random(0)
    met = {card for _ in range(120) for card in view.sample(rng).engine.hands[1]}
    assert met >= set(game.engine.hands[1])


@pytest.mark.parametrize("name", ["eins", "cqns", "absolute", "go_fish", "auction", "stowaway"])
def test_a_view_holds_nothing_of_the_real_secrets(name):
    game = wander(cardkit.new_game(name, seed=3), 5)
    twin = game.view(0).sample(Random(1))
    assert deepcopy(game.view(0)).key == twin.view(0).key
    fresh = from_bytes(to_bytes(twin))
    assert record(fresh.view(0).sample(Random(2))) == record(game.view(0).sample(Random(2)))


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("cqns", {"hands": [[2, 3], [1, 1, 1]], "decks": [[5], [1]]}),
        ("eins", {"hands": [["+7S", "-2H"], ["+7H", "+1C"]], "top": "+3S"}),
        ("goofspiel", {"hands": [["1", "2"], ["3", "4"]]}),
    ],
)
def test_a_position_is_imagined_without_its_hidden_part(name, position):
    game = wander(cardkit.new_game(name, seed=1, position=position), 3)
    samples = [game.view(0).sample(Random(seed)) for seed in range(10)]
    for sample in samples:
        same_for(0, game, sample)
        assert sample.position is None
    assert len({repr(piles_of(sample.engine)) for sample in samples}) > 1
    with pytest.raises(cardkit.CardkitError, match="imagined from a position"):
        to_bytes(samples[0])


def test_kuhn_poker_has_twelve_keys():
    def keys(game):
        if game.is_over:
            return set()
        later = (keys(game.after(move)) for move in game.legal_moves())
        return {game.view(game.current_player).key}.union(*later)

    assert len(set().union(*(keys(cardkit.new_game("kuhn", seed=n)) for n in range(40)))) == 12


def test_after_changes_nothing():
    game = wander(cardkit.new_game("eins", seed=2), 6)
    game.go_to(3)
    before, move = record(game), game.legal_moves()[-1]
    later = game.after(move)
    later.note("mine")
    later.go_to(0)
    later.note("mine too")
    later.go_to(-1)
    assert record(game) == before
    assert [one.move for one in later.history] == [*(one.move for one in game.history), move]


def test_stepping_along_a_line_and_back_loses_nothing():
    game = cardkit.play_out(cardkit.new_game("eins", seed=2))
    moves = [one.move for one in game.history]
    game.go_to(3)
    before = record(game)
    played(game, *moves[3:6])
    for one in (game.copy(), game):
        for _ in range(3):
            one.undo()
        assert record(one) == before


def test_a_users_bot_can_search():
    class Ahead(cardkit.Bot):
        def choose(self, view, moves, rng):
            world = view.sample(rng)
            return max(moves, key=lambda move: view.seat in world.after(move).winners)

    report = cardkit.playtest("traded", games=10, bots=Ahead(), workers=1, progress=False)
    assert list(report.games["winners"]) == [(0,)] * 10


class TestHints:
    def test_a_dominated_call_is_no_close_call(self):
        game = played(cardkit.new_game("kuhn", position={"hands": [["KS"], ["JS"]]}), "bet")
        move, reason = cardkit.hint(game, "search")
        assert move == "fold"
        assert "close call" not in reason
        assert "won" not in reason

    def test_a_tie_is_no_win_and_a_few_deals_are_not_all(self):
        @cardkit.add_game
        class Level(GAMES["on_top"].engine.__base__):
            def moves(self, seat):
                return ["tie", "lose"]

            def play(self, seat, move):
                self.score(seat, self.stock.pop())
                self.finish([0, 1] if move == "tie" else [1])

        move, reason = cardkit.hint(cardkit.new_game("level", seed=1), cardkit.SearchBot(20))
        assert move == "tie" and " won " not in reason
        assert reason.startswith("In 12 imagined deals, it left you between")

    def test_a_game_that_never_ends_is_never_won(self):
        @cardkit.add_game
        class Endless(GAMES["on_top"].engine.__base__):
            def moves(self, seat):
                return ["one", "two"]

            def play(self, seat, move):
                self.score(seat, 1 if move == "one" else 2)
                self.end_turn()

        move, reason = cardkit.hint(cardkit.new_game("endless"), cardkit.SearchBot(20))
        assert move == "two"
        assert " won " not in reason
