"""A beginner's slip names their method, its line and the cure, at the table as in a playtest."""

import random
import re
import traceback
import warnings

import pytest
from taps import do, text

import cardkit

pytestmark = pytest.mark.usefixtures("own_games")
ENGINE = """import random, cardkit
class Mine(cardkit.Engine):
    hands = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)
    played = cardkit.Pile()
    def cards(self):
        return range(1, 9)
    def set_up(self):
        self.hands = [[1, 2], [3, 4]]
    def moves(self, seat):
        return [cardkit.Move("play", card) for card in self.hands[seat]]
    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.played)
        self.score(seat, move.card)
        self.end_turn()
        if self.current == 0:
            self.finish()
"""
LOWEST = "finish(self.{0}.index(min(self.{0})))"
# The game, a slip of the pen in it, and what is said.
SLIPS = [
    (ENGINE, "return [card", "[card", r"Mine.moves\(\), line 9 .*Is a return missing"),
    (ENGINE, "played = cardkit.Pile()", "", r"play\(\), line 12 .*played = cardkit.Pile\(\)"),
    (ENGINE, "self.score(", "self.scoer(", r"play\(\), line 13 .*did you mean score"),
    (ENGINE, "self.hands[seat], self", "self.hands[1 - seat], self", "line 12 .*not in that pile"),
    (ENGINE, ", self.played)", ", self.hands)", r"line 12 .*not a pile.*self.hands\[seat\]"),
    (ENGINE, "self.score(seat, move.card)", "self.last = seat", "line 13 .*last is not declared"),
    (ENGINE, "self.finish()", "pass", r"moves\(\), line 9 .*nothing to do"),
    (ENGINE, "[3, 4]", "[3, 40]", r"cards\(\), line 5 .*not list 40"),
    (ENGINE, "[3, 4]", "random.sample([3, 4], 2)", r"set_up\(\), line 8 .*self.shuffled"),
    (ENGINE, "[3, 4]", "[3, 4][: len(self.shuffled([1, '1']))]", "Different cards called '1'"),
    (ENGINE, "cardkit.Move(\"play\", card)", "card", "line 12 .*None is not in that pile, hands"),
    (ENGINE, "\"play\", card)", "\"play\", card, seat=2)", r"moves\(\), line 9 .*from 0 to 1"),
    (ENGINE, "self.score(seat, move.card)", "self.played = 1", "line 13 .*must stay a list"),
    (ENGINE, "self.score(seat, move.card)", "self.scores[0] += 1", r"line 13 .*self.score\(seat"),
    (ENGINE, "self.score(seat, move.card)", "self.say('{card}')", "line 13 .*card=..."),
    (ENGINE, "[3, 4]]", "[3, 4]]; self.shuffled([1, 2])", "line 8 .*deals were all the same"),
    (ENGINE, "finish()", LOWEST.format("scores"), r"line 16 .*lowest_wins = True"),
]  # fmt: skip


@pytest.fixture
def load(tmp_path):
    def loaded(source):
        (tmp_path / "mine.py").write_text(source, encoding="utf-8")
        cardkit.load_code(tmp_path / "mine.py")

    return loaded


def at_the_table():
    do(table := cardkit.lobby(), "start", "mine")
    for _ in range(6):
        if table.game and not table.game.is_over and not table._router.page.notice:
            bot = table.game.current_player
            do(table, "tick") if bot else do(table, "move", str(table.game.legal_moves()[0]))
    return text(table)


def in_a_playtest():
    try:
        return str(cardkit.playtest("mine", games=3, seed=1, workers=1))
    except cardkit.CardkitError as error:
        shown = "".join(traceback.format_exception(error))
        assert shown.count("File ") < 12 and error._render_traceback_() == [str(error)]
        return str(error)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("source", "old", "new", "said"), SLIPS, ids=range(len(SLIPS)))
def test_a_slip_is_placed_and_cured(load, source, old, new, said):
    assert source.count(old) == 1
    load(source.replace(old, new))
    assert re.search(said, at_the_table())
    assert re.search(said, in_a_playtest())


def test_sound_games_get_no_warning_and_the_lowest_can_win(load):
    source, scores = ENGINE, "scores"
    lowest = source.replace("    def set_up", "    lowest_wins = True\n    def set_up")
    with warnings.catch_warnings(action="error"):
        for text_, best in (
            (source, max),
            (lowest.replace("finish()", LOWEST.format(scores)), min),
        ):
            load(text_)
            game = cardkit.new_game("mine", seed=1)
            assert str(cardkit.hint(game).move) == f"play {best(game.view(0).hand)}"
            assert cardkit.playtest("mine", games=5, workers=1).games["margin"].min() > 0


def test_a_tie_at_nothing_scores_nothing(load):
    load(ENGINE.replace("self.score(seat, move.card)", "self.score(seat, 0)"))
    assert cardkit.play_out(cardkit.new_game("mine")).scores == [0, 0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("players = (2, 3)", "Write player_counts"),
        ("options = {}", "cardkit.option"),
        ("deal = cardkit.Pile()", "declares deal, a name that cardkit uses"),
        ("def to_move(self, seat): pass", r"Mine.to_move\(\), line 5 .* as to_move\(self\)"),
        ("wolf = cardkit.Card(1, cardkit.Face(1, colour='pink'))", "line 5 .*or purple"),
        ("hand = ()", "declares hand"),
        ("player_counts = (0, 1)", "from 1 to 6"),
        ("stock = cardkit.Pile(seen_by='nobody')", "line 5 of mine.py.*or NOBODY"),
    ],
)
def test_a_declaration_that_cannot_work_is_refused(load, line, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        load(ENGINE.replace("    def cards", f"    {line}\n    def cards"))


def test_a_question_that_gives_nothing_is_named():
    class Far(cardkit.CqnsRules):
        def neighbours(self, cell):
            super().neighbours(cell)

    with pytest.raises(cardkit.CardkitError, match=r"your neighbours\(\) gives. Is a return"):
        cardkit.new_game("cqns", variants=[Far])


def test_a_question_that_uses_randomness_is_refused_before_any_move():
    class Fickle(cardkit.EinsRules):
        def matches(self, card, top):
            return random.random() < 0.5

    with pytest.raises(cardkit.CardkitError, match=r"Fickle.matches\(\).*uses random numbers"):
        cardkit.new_game("eins", seed=1, variants=[Fickle])
