"""The engine guesses nothing, stands alone, and treats a mistake as an error."""

import copy
import functools
import pickle
import re
import subprocess
import sys
import traceback
from pathlib import Path

import pytest
from helpers import moves, played
from taps import do, text

import cardkit
from cardkit import NOBODY, OWNER, Card, Move, Pile
from cardkit.core.catalog import rules_in_words

pytestmark = pytest.mark.usefixtures("own_games")
ROOT = Path(__file__).parents[1]
EINS = {"hands": [["+9H", "+7S", "+2C"], ["+1D", "-7C"], ["+2D"]], "top": "+8D", "stock": ["+1C"]}


def variant(game, **body):
    return type("Mine", (game,), body)


def own_game(**body):
    class Duel(cardkit.Engine):
        player_counts = (2,)
        hands = Pile(each_seat=True, seen_by=OWNER)
        stock = Pile(seen_by=NOBODY)

        def cards(self):
            return [Card(n, power=n, points=n) for n in range(6)]

        def set_up(self):
            self.stock = self.shuffled(self.cards())
            for hand in self.hands:
                self.deal(self.stock, hand, 2)

        def moves(self, seat):
            return ["twist", "stick"]

        def play(self, seat, move):
            self.finish(0)

    cardkit.add_game(type("Mine", (Duel,), body))
    return cardkit.new_game("mine", seed=1)


def one_way_on(game, card, top):
    return card.number == top.number + game.direction


def wrapped(method):
    return functools.wraps(method)(lambda *given: method(*given))


class TestSpellingChangesNothing:
    @pytest.mark.parametrize(
        "matches",
        [
            lambda self, card, top: card.number == top.number + self.direction,
            lambda self, card, top: one_way_on(self, card, top),
            wrapped(one_way_on),
            functools.partialmethod(one_way_on),
        ],
    )
    def test_a_question_may_read_state_in_any_way(self, matches):
        mine = variant(cardkit.EinsRules, matches=matches)
        position = EINS | {"hands": [["-9H", "+7S"], ["+1D"], ["+8C", "+10C"]]}
        game = cardkit.new_game("eins", position=position, variants=[mine])
        assert moves(game) == {"play -9H"}
        assert moves(played(game, "play -9H")) == {"play +8C"}  # Play has turned round.
        assert cardkit.hint(game, "greedy").move == "play +8C"

    def test_a_step_keeps_its_rules_words_unless_it_says_that_it_replaces_them(self):
        def words(**body):
            game = cardkit.new_game("eins", variants=[variant(cardkit.EinsRules, **body)])
            return str(rules_in_words(game.engine))

        usual = cardkit.EinsRules.take_card
        for take_card in (lambda self, seat: usual(self, seat), wrapped(usual)):
            assert "With no match, draw one card" in words(take_card=take_card)
        for name in ("draw", "draw when nothing matches"):
            assert "With no match" not in words(take_card=wrapped(usual), replaces=(name,))
        with pytest.raises(cardkit.CardkitError, match="Did you mean 'draw'"):
            words(take_card=wrapped(usual), replaces=("drow",))

    def test_a_cards_field_does_not_make_a_game_of_points(self):
        def play(self, seat, move):
            self.finish(0 if self.hands[0][0].points >= 0 else 1)

        assert played(own_game(play=play), "stick").scores == [1, 0]
        assert played(own_game(play=play, keeps_score=True), "stick").scores == [0, 0]

    @pytest.mark.parametrize(
        ("game", "method", "answer"),
        [
            (cardkit.CqnsRules, "fits", lambda self, number, other: vars_of(self) > 2),
            (cardkit.CqnsRules, "on_board", lambda self, cell: vars_of(self) < 9),
            (cardkit.EinsRules, "matches", cardkit.stateless(lambda self, *_: vars_of(self) > 2)),
        ],
    )
    def test_a_remembered_question_that_reads_state_is_an_error(self, game, method, answer):
        with pytest.raises(cardkit.CardkitError, match=r"line \d+ .*cannot read self.turns"):
            name = game.__name__.removesuffix("Rules")
            cardkit.new_game(name, variants=[variant(game, **{method: answer})]).legal_moves()


def vars_of(engine):
    return getattr(engine, "turns", 0)


class TestOneIdeaOneClass:
    @pytest.mark.parametrize("name", ["cqns", "eins", "absolute", "awesome"])
    def test_an_engine_is_a_moment(self, name):
        game = cardkit.play_out(cardkit.new_game(name, seed=1))
        first, middle = game.tree.line[0].engine, game.tree.line[9].engine
        assert first != game.engine and first.rules == game.engine.rules
        for twin in (copy.deepcopy(middle), pickle.loads(pickle.dumps(middle))):
            assert twin.hands == middle.hands and twin.hands[0] is not middle.hands[0]
            assert twin.moves(twin.to_move()[0]) == middle.moves(middle.to_move()[0])

    def test_rules_are_a_frozen_value(self):
        rules = cardkit.new_game("eins", hand_size=5, variants=["stacking"]).rules
        assert dict(rules)["hand_size"] == 5 and not isinstance(rules, cardkit.Engine)
        assert len({rules, pickle.loads(pickle.dumps(rules))}) == 1
        assert rules.with_options({"hand_size": 7}).changes() == {}
        with pytest.raises(ValueError):
            rules.hand_size = 6

    def test_every_public_name_is_in_the_manual_and_has_a_docstring(self):
        manual = (ROOT / "docs" / "variants.md").read_text(encoding="utf-8")
        for name in (name for name in dir(cardkit.Engine) if name[0] != "_"):
            assert re.search(rf"`{name}\b", manual), name
        for name in set(cardkit.__all__) - {"EVERYBODY", "OWNER", "NOBODY"}:
            thing = getattr(cardkit, name)
            assert thing.__doc__ and not thing.__doc__.startswith(f"{name}("), name
        for cls in (cardkit.Engine, cardkit.Game, cardkit.Bot, cardkit.Rules, cardkit.View):
            for name, member in vars(cls).items():
                if name[0] != "_" and (callable(member) or isinstance(member, property)):
                    assert member.__doc__, name

    def test_a_move_is_equal_to_its_words(self):
        twist = own_game().legal_moves()[0]
        assert twist == "twist" and twist in {"twist"} and {twist: 1}["twist"]
        assert (twist != "twist", twist != "stick", twist == Move("twist")) == (False, True, True)
        assert cardkit.new_game("absolute").legal_moves() == ["draw stock", "draw discard"]

    def test_bots_find_sets_by_product(self):
        page = (ROOT / "docs" / "absolute.md").read_text(encoding="utf-8")
        exec(re.search(r"class Products.*?\n\n\n", page, re.S)[0], names := {"cardkit": cardkit})
        options = {"variants": [names["Products"]], "rounds": 1, "turn_limit": 12}
        for bot in ("greedy", "casual"):
            game = cardkit.play_out(cardkit.new_game("absolute", seed=1, **options), bot)
            laid = [one.move.cards for one in game.history if one.move.verb == "lay"]
            assert len(laid) > 1
            for a, b, c in (
                sorted(cards, key=lambda card: card.number) for cards in laid if len(cards) == 3
            ):
                assert a.value * b.value == c.value or a.value * c.value == b.value
        position = {"hands": [["+2S", "+3H", "+9C"], ["+1D"]], "top": "-5D"}
        game = played(cardkit.new_game("absolute", position=position, **options), "draw discard")
        assert "are not a set. In a set, one card" in game.why_not("lay +2S +3H -5D")
        table = cardkit.table(game)
        do(table, "panel", "help")
        assert "add up" not in text(table)


class TestMistakes:
    @pytest.mark.parametrize("name", ["matchs", "match", "isOut", "paly", "forbid"])
    def test_a_name_that_just_misses(self, name):
        mine = variant(cardkit.EinsRules, hand_points=lambda *_: 1, **{name: lambda *_: True})
        with pytest.raises(cardkit.CardkitError, match=rf"line \d+ .*never uses {name}. Did you"):
            cardkit.playtest("eins", games=1, variants=[mine])

    def test_in_a_game_and_in_a_setting_too_but_not_in_a_helper(self):
        for body in ({"outlok": lambda self, seat: 0}, {"lowest_win": True}):
            with pytest.raises(cardkit.CardkitError, match="never uses"):
                own_game(**body)
        assert own_game(faces=lambda self: ["go"], moves=lambda self, seat: self.faces())

    @pytest.mark.parametrize(
        ("imported", "luck"),
        [
            ("import random", "random.random()"),
            ("from random import choice as pick", "pick([1])"),
            ("import random; dice = random.Random()", "dice.randint(1, 1)"),
            ("import secrets", "secrets.randbelow(1 + 1)"),
            ("import numpy", "numpy.random.default_rng().random()"),
            ("import numpy", "numpy.random.random()"),
            ("import itertools; count = itertools.count()", "next(count)"),
        ],
    )
    def test_randomness_however_it_is_imported(self, imported, luck):
        exec(f"{imported}\nroll = lambda: {luck}", names := {})

        def play(self, seat, move):
            self.rolled = names["roll"]()
            self.finish(0)

        game = own_game(play=play, rolled=0)
        with pytest.raises(cardkit.CardkitError, match=r"line \d+.*self.shuffled"):
            game.play("twist")
        assert game.history == []
        with pytest.raises(cardkit.CardkitError, match=r"self.shuffled"):
            cardkit.playtest("mine", games=2, bots="random")

    def test_a_card_from_nowhere_and_two_moves_of_one_spelling(self):
        game = own_game(play=lambda self, seat, move: self.hands[0].append(Card("joker")))
        with pytest.raises(cardkit.CardkitError, match="does not list joker"):
            game.play("twist")
        game = own_game(moves=lambda self, seat: [Move("take", 1), Move("take", "1")])
        with pytest.raises(cardkit.CardkitError, match="Different moves are spelt 'take 1'"):
            game.play("take 1")

    @pytest.mark.parametrize("limits", [{"low": 3}, {"high": 1}])
    def test_a_default_outside_its_limits(self, limits):
        with pytest.raises(cardkit.CardkitError, match=r"line \d+ of test_engine.*outside its own"):
            cardkit.option(2, **limits)

    def test_no_refusal_offers_a_forbidden_move(self):
        game = own_game(forbids=lambda self, seat, move: "No." if move == "twist" else None)
        assert game.why_not("fly").endswith("You can: stick.")
        mine = variant(cardkit.EinsRules, forbids=lambda self, seat, move: move == "play +9H")
        game = cardkit.new_game("eins", position=EINS | {"top": "+7H"}, variants=[mine])
        for move in ("pass", "draw"):
            assert "+7S" in game.why_not(move) and "+9H" not in game.why_not(move)
        mine = variant(cardkit.CqnsRules, forbids=lambda self, seat, move: move.number == 1)
        position = {"hands": [[1, 2], [1]], "decks": [[], []]}
        assert "your 2 can" in cardkit.new_game("cqns", position=position, variants=[mine]).why_not(
            "pass"
        )

    def test_say_names_any_players(self):
        def play(self, seat, move):
            self.say("{a:name} gave {n} to {b:name}, not {all:name}.", a=1, n=1, b=0, all=[0, 1])

        said = played(own_game(play=play), "twist").log
        assert said == ["Player 2 gave 1 to Player 1, not Player 1 and Player 2."]
        with pytest.raises(cardkit.CardkitError, match=r"line .* is 7, which is not a seat"):
            own_game(play=lambda self, *_: self.say("{seat} is in.", seat=7)).play("twist")

    @pytest.mark.parametrize("method", ["cards", "matches", "standings", "warnings", "check"])
    @pytest.mark.parametrize("use", ["play", "playtest", "check", "print", "table"])
    def test_endless_recursion_gets_one_sentence(self, method, use, tmp_path):
        mine = variant(cardkit.EinsRules, **{method: lambda self, *a: getattr(self, method)(*a)})
        if use == "print" and method in ("matches", "standings"):
            return cardkit.print_and_play(tmp_path / "p.pdf", "eins", only="rules", variants=[mine])
        with pytest.raises(cardkit.CardkitError, match="calls itself for ever") as caught:
            if use == "print":
                cardkit.print_and_play(tmp_path / "p.pdf", "eins", only="rules", variants=[mine])
            elif use in ("playtest", "check"):
                getattr(cardkit, use)("eins", games=1, variants=[mine])
            else:
                show = cardkit.table if use == "table" else cardkit.play_out
                show(cardkit.new_game("eins", variants=[mine]))
        assert len("".join(traceback.format_exception(caught.value)).splitlines()) < 40

    def test_a_veto_is_no_disagreement(self):
        veto = variant(cardkit.AwesomeRules, choose=lambda self, seat, move: self.end_round(None))
        log = " ".join(cardkit.play_out(cardkit.new_game("awesome", variants=[veto])).log)
        assert "No Idea wins" in log and "disagree" not in log


def test_the_engine_needs_only_the_standard_library_and_pydantic(tmp_path):
    script = """
import sys
from importlib.abc import MetaPathFinder
ALLOWED = {"cardkit", "pydantic", "pydantic_core", "annotated_types", "typing_extensions",
           "typing_inspection", *sys.stdlib_module_names}
class Bare(MetaPathFinder):
    def find_spec(self, name, *_):
        if name.split(".")[0] not in ALLOWED and not name.startswith("_sysconfig"):
            raise ModuleNotFoundError(name, name=name)
sys.meta_path.insert(0, Bare())
import cardkit
for name in ["cqns", "eins", "absolute", "awesome", *cardkit.load_code(sys.argv[1])[:1]]:
    cardkit.play_out(cardkit.new_game(name, seed=1)).save("game.json")
    assert cardkit.load("game.json").is_over
print(*sorted({name.split(".")[1] for name in sys.modules if name.startswith("cardkit.")}))
"""
    command = [sys.executable, "-c", script, str(ROOT / "notebooks" / "examples" / "games.py")]
    loaded = subprocess.check_output(command, cwd=tmp_path, text=True).split()
    assert loaded == ["authoring", "bots", "core", "decks", "games", "puzzles", "wiring"]
