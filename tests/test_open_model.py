"""What users can write on the engine, and that the words stay true when they do."""

import json
import re
import threading

import own_variants as own
import pdfplumber
import pytest
from helpers import played, record, refused
from taps import do, text

import cardkit
from cardkit.core.catalog import GAMES, rules_in_words
from cardkit.core.machinery import new_engine
from cardkit.core.replaying import from_bytes
from cardkit.core.variants import make_rules

EINS = {"hands": [["+9H", "+7S", "+2C", "+0D"], ["+1D"], ["+2D"]], "top": "+8C", "stock": ["+1C"]}
OWN = [
    ("eins", [own.Skip, own.NoFives, own.Mulligan, "stacking"]),
    ("cqns", [own.NeverTwice, own.LastOutWins]),
    ("absolute", [own.DoubleFinale, own.NoDiscardDraws]),
    ("awesome", [own.WinnerJudges, "refill"]),
]


@pytest.mark.parametrize(("name", "variants"), OWN, ids=[name for name, _ in OWN])
@pytest.mark.slow
def test_undo_search_records_and_the_table_need_no_more_code(name, variants):
    cardkit.check(name, 3, games=1, variants=variants)
    game = cardkit.new_game(name, 3, seed=1, variants=variants)
    bot = cardkit.SearchBot(2) if GAMES[name].search_iterations else "greedy"
    cardkit.play_out(game, [bot, "greedy", "random"])
    assert game.is_over
    table = cardkit.table(game)
    for at in range(0, len(game.history) + 1, 7):
        do(table, "go", str(at))
        assert "ck-felt" in table._html


def test_a_variant_goes_to_worker_processes():
    class Local(own.Mulligan):
        extra = cardkit.option(1)

        def is_out(self, seat):
            return len(self.hands[seat]) <= self.extra

    run = {"games": 300, "seed": 1, "bots": "random", "variants": [Local], "extra": 3}
    rows = [cardkit.playtest("eins", workers=n, **run).games["moves"].tolist() for n in (1, 2)]
    assert rows[0] == rows[1]


def test_a_secret_move_and_a_missing_number():
    game = played(cardkit.new_game("eins", position=EINS, variants=[own.Mulligan]), "Trade  +9h")
    assert game.log == ["Player 1 has moved."]
    game = played(cardkit.new_game("eins", position=EINS, variants=[own.NoFives]), "play +0D as 5")
    assert "play +1D" in map(str, game.legal_moves())


def test_a_rule_can_read_the_state_and_the_bots_see_it_too():
    position = {
        "hands": [["+1S"], ["+2S"]],
        "top": "+3S",
        "round": 3,
        "sets": [[["+5S", "+2H", "-7D"]], []],
    }
    game = cardkit.new_game("absolute", position=position, variants=[own.DoubleFinale])
    assert "+ 14 laid" in text(cardkit.table(game))


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            {"play": lambda self, seat, move: setattr(self, "count", 1)},
            "self.count is not declared",
        ),
        (
            {"seen": (), "play": lambda self, *_: setattr(self, "seen", [])},
            "self.seen holds a list",
        ),
        ({"hand_size": 5, "is_out": lambda *_: False}, "sets the option hand_size"),
        ({"seed": cardkit.option(1), "is_out": lambda *_: False}, "cannot be called 'seed'"),
        ({"moves": lambda self, seat: None}, "Is a return missing"),
        ({"_n": 0, "play": lambda self, *_: setattr(self, "_n", 1)}, "self._n is not declared"),
        ({"score": 0, "is_out": lambda *_: False}, "declares score, a name"),
        ({"next_seat": lambda self: None}, "must give a seat from 0 to 1"),
        ({"next_seat": lambda self: self.current + 1}, "must give a seat from 0 to 1"),
        ({"moves": lambda self, seat: ["rest"]}, "Override play"),
    ],
)
def test_a_slip_names_its_cure(body, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.play_out(
            cardkit.new_game("eins", variants=[type("Mine", (cardkit.EinsRules,), body)])
        )


def test_a_turns_secret_never_reaches_the_next_seat():
    class Peek(cardkit.EinsRules):
        peeked = cardkit.State(None, seen_by=cardkit.OWNER)

        def after_card(self, seat, move):
            self.peeked = self.stock[-1]
            super().after_card(seat, move)

    game = played(cardkit.new_game("eins", position=EINS, variants=[Peek]), "play +2C")
    assert [game.view(seat).peeked for seat in range(3)] == [None] * 3


def test_the_best_standing_wins_absolute():
    class Golf(cardkit.AbsoluteRules):
        def standings(self):
            return [-total for total in super().standings()]

    game = cardkit.play_out(cardkit.new_game("absolute", 3, seed=1, rounds=1, variants=[Golf]))
    assert [game.scores[seat] for seat in game.winners] == [min(game.scores)]
    assert "highest total" not in str(rules_in_words(game.engine)) + game.ending()


def test_the_general_hooks_of_ultimate_awesome_work_or_say_why_not():
    class Sprint(cardkit.AwesomeRules):
        def forbids(self, seat, move):
            return move.verb == "switch"

        def end_turn(self):
            super().end_turn()
            if 2 in self.scores:
                self.finish(self.scores.index(2))

    game = cardkit.play_out(cardkit.new_game("awesome", seed=1, variants=[Sprint]))
    assert [game.scores[seat] for seat in game.winners] == [2] == [max(game.scores)]
    backwards = type("Backwards", (cardkit.AwesomeRules,), {"next_seat": lambda self: 0})
    with pytest.raises(cardkit.CardkitError, match="override next_judge"):
        cardkit.new_game("awesome", variants=[backwards])


def test_built_in_rules_go_by_other_variants_hooks():
    class Sixes(cardkit.CqnsRules):
        def cards(self):
            return [*super().cards(), 6]

    rules = cardkit.new_game("cqns", wrap=True, variants=[Sixes]).engine
    assert rules.fits(6, 1) and not rules.fits(5, 1) and "6 and 1 fit" in str(rules_in_words(rules))

    class Backwards(cardkit.EinsRules):
        def next_seat(self):
            return (self.current - 1) % self.players

    position = EINS | {"top": "+8H", "stock": ["+1C", "+3C"]}
    game = cardkit.new_game("eins", position=position, variants=["draw_two", Backwards])
    assert played(game, "play +9H").view().hand_sizes == (3, 1, 3) and game.current_player == 1


class TestWords:
    def test_an_added_move_leaves_the_usual_refusals(self):
        games = [cardkit.new_game("eins", position=EINS, variants=v) for v in ([], [own.Mulligan])]
        for move in ("play +9H", "play +9C", "draw"):
            assert games[1].why_not(move) == games[0].why_not(move) is not None

    def test_exchanged_hands(self):
        class Sevens(cardkit.EinsRules):
            def after_card(self, seat, move):
                self.exchange(seat, self.next_seat())
                super().after_card(seat, move)

        position = {"hands": [["+7S", "+3H"], ["-2H", "+1C"]], "top": "+7D"}
        game = cardkit.new_game("eins", position=position, variants=[Sevens])
        assert cardkit.hint(game).reason.endswith("That is by the usual rules.")
        assert played(game, "play +7S").log == ["Player 1 played +7S."]
        moved = [e for e in game.tree.now.events if isinstance(e, cardkit.Transferred)]
        assert [str(e.seen_by(None).cards) for e in moved[1:]] == ["(None,)", "(None, None)"]

    @pytest.mark.parametrize(
        ("name", "method"),
        sorted(
            {
                (name, method)
                for name, spec in GAMES.items()
                for rules in spec.rulebook.values()
                for rule in rules
                for method in rule.methods
                if not rule.computed
            }
        ),
    )
    def test_replacing_any_hook_replaces_its_words(self, name, method):
        base = GAMES[name].engine
        usual = getattr(base, method)
        variant = type("Mine", (base,), {method: lambda *a: usual(*a), "__doc__": "My own way."})
        rules = new_engine(make_rules(GAMES[name], {"variants": [variant]}), 3)
        said = [rule.text for rule in rules_in_words(rules)]
        assert said[0] == "Mine. My own way."
        for rule in (
            r for part in GAMES[name].rulebook.values() for r in part if method in r.methods
        ):
            assert rule.text(rules) not in said
            assert (
                str(rule.broken("No.", "As printed.").refusal(rules.rules))
                == "No. My own way. Rule (changed): Mine."
            )

    def test_a_step_that_is_added_to_keeps_its_words(self):
        said = str(rules_in_words(cardkit.new_game("cqns", variants=["one_fewer"]).engine))
        assert "shuffles a deck of their own" in said and "leaves the bottom card" in said

    def test_only_nines_reverse(self):
        class Nines(cardkit.EinsRules):
            def reverses(self, card, top):
                return card.number == 9

        game = cardkit.new_game("eins", position=EINS | {"top": "+7H"}, variants=[Nines])
        assert played(game, "play +9H").log == ["Player 1 played +9H. Play now goes anticlockwise."]

    def test_neighbouring_numbers_match(self, tmp_path):
        class Near(cardkit.EinsRules):
            """Play a number that is one away."""

            def matches(self, card, top):
                return abs(card.number - top.number) == 1

        game = cardkit.new_game("eins", position=EINS, variants=[Near])
        refused(
            game, "play +2C", "+2C cannot go on +8C. Play a number that is one away. Rule (changed)"
        )
        table = cardkit.table(game)
        do(table, "panel", "help")
        cardkit.print_and_play(tmp_path / "p.pdf", "eins", only="rules", variants=[Near])
        with pdfplumber.open(tmp_path / "p.pdf") as pdf:
            for words in (text(table), pdf.pages[0].extract_text()):
                assert "one away" in words and not re.search(
                    "number 8|Match 8|top card's suit", words
                )

    def test_a_board_that_is_bounded_by_its_neighbours(self):
        class Row(cardkit.CqnsRules):
            """Cards lie in one row."""

            def neighbours(self, cell):
                return [other for other in super().neighbours(cell) if not other[1]]

        game = cardkit.new_game(
            "cqns", position={"hands": [[1], [1]], "decks": [[], []]}, variants=[Row]
        )
        assert (
            game.why_not("place 1 at 0,1")
            == "Your 1 cannot go at 0,1. Cards lie in one row. Rule (changed): Row."
        )

    def test_what_is_laid_counts_poison_pill(self):
        sets = [["+9S", "+1H", "-10D"], ["+9H", "+1D", "-10C"], ["+7S", "-3H", "-0D"]]
        position = {"hands": [["+1S"], ["+2S"]], "top": "+3S", "sets": [sets, []]}
        game = cardkit.new_game("absolute", position=position, variants=["poison_pill"])
        assert "+ 17 laid" in text(cardkit.table(game))

    def test_another_ending_is_not_told_as_the_usual_one(self):
        position = {"hands": [[1], [1, 2]], "decks": [[], []]}
        game = played(
            cardkit.new_game("cqns", position=position, variants=[own.LastOutWins]),
            "place 1 at 1,0",
        )
        assert game.ending() == "Player 2 wins." and "You win" not in str(
            rules_in_words(game.engine)
        )


class TestRecords:
    def test_a_changed_result_is_warned_of(self, tmp_path):
        def variant(points):
            return type("Flat", (cardkit.AbsoluteRules,), {"set_score": lambda self, cards: points})

        game = cardkit.play_out(
            cardkit.new_game("absolute", seed=1, rounds=1, variants=[variant(2)])
        )
        game.save(tmp_path / "g.json")
        assert cardkit.load(tmp_path / "g.json", variants=[variant(2)]).warnings == []
        then, now = (" and ".join(str(n * score) for score in game.scores) for n in (1, 3))
        with pytest.warns(UserWarning, match=f"scores of {then}.*now.*scores of {now}"):
            opened = cardkit.load(tmp_path / "g.json", variants=[variant(6)])
        assert "rules have changed since" in text(cardkit.table(opened))

    def test_ones_own_class_wins_over_a_house_rule_of_its_name(self):
        class DrawTwo(cardkit.EinsRules):
            def is_out(self, seat):
                return True

        saved = record(
            played(cardkit.new_game("eins", position=EINS, variants=[DrawTwo]), "play +2C")
        )
        old = {k: v for k, v in saved.items() if k not in ("own_variants", "result")} | {
            "version": 1
        }
        for data in (json.dumps(saved).encode(), json.dumps(old).encode()):
            assert from_bytes(data, [DrawTwo]).winners == [0]
            with pytest.raises(cardkit.CardkitError, match="needs the variant 'draw_two'"):
                from_bytes(data)


class Counting(cardkit.Bot):
    def __init__(self):
        self.count, self.heard = 0, []

    def choose(self, view, moves, rng):
        self.count += 1
        return moves[self.count % len(moves)]

    def on_event(self, event):
        self.heard.append(event)


class TestBots:
    def test_a_playtest_copies_its_bot_and_play_out_does_not(self):
        bot = Counting()
        report = cardkit.playtest("cqns", games=20, bots=bot, seed=1, workers=1)
        assert [len(report.replay(row).history) for row in range(20)] == list(report.games["moves"])
        assert bot.count == 0
        game = cardkit.play_out(cardkit.new_game("cqns", seed=1), bot)
        assert bot.count == len(game.history)

    def test_one_that_cannot_be_deeply_copied_still_plays(self):
        bot = Counting()
        bot.lock = threading.Lock()
        assert len(cardkit.playtest("eins", games=2, bots=bot, workers=1).games) == 2

    def test_it_hears_its_own_draw_and_only_that_another_drew(self):
        position = {"hands": [["+9H"], ["+2D"]], "top": "+8S", "stock": ["+1C", "+3C", "+8H"]}
        game, bot = played(cardkit.new_game("eins", position=position), "draw", "draw"), Counting()
        table = cardkit.table(game, [bot, "human"])
        do(table, "tick")
        drawn = [str(e.cards[0]) for e in bot.heard if isinstance(e, cardkit.Transferred)]
        assert drawn == ["+1C", "None", "+8H"] and bot.heard[0] == cardkit.Began(0)
        game.undo()
        do(table, "tick")
        assert bot.heard.count(cardkit.Began(0)) == 2

    def test_a_failures_seed_gives_the_failure(self):
        class Fragile(cardkit.Bot):
            def choose(self, view, moves, rng):
                return rng.choice(moves) if len(view.hand) < 10 else 1 / 0

        with pytest.raises(cardkit.CardkitError) as caught:
            cardkit.playtest("eins", games=3000, bots=Fragile(), seed=1, workers=1)
        seed, move = map(int, re.search(r"seed (\d+), move (\d+)", str(caught.value)).groups())
        game = cardkit.new_game("eins", seed=seed)
        with pytest.raises(ZeroDivisionError):
            cardkit.play_out(game, Fragile())
        assert len(game.history) == move - 1


@pytest.mark.filterwarnings("ignore:Round")
@pytest.mark.slow
def test_check_passes_rules_that_are_odd_but_sound():
    assert cardkit.check("absolute", 2, 3, zeros=3) and cardkit.check("absolute", 2, 1, min_set=10)
