"""One seeded game under each rule set, written down: its rules, moves, views, log and refusals.

A change that is meant shows as a difference to read. `python tests/test_playthroughs.py` rewrites
the files.
"""

from pathlib import Path
from random import Random
from zlib import crc32

import own_variants as own
import pytest
from helpers import EXAMPLES, TOGETHER

import cardkit
from cardkit.core.catalog import rules_in_words

FOLDER = Path(__file__).with_name("playthroughs")
LONGEST = 70
SHORT_ROUNDS = {"turn_limit": 5, "rounds": 2, "min_set": 2}
GAMES = {
    "cqns": ("cqns", 2, {}),
    "cqns-honour": ("cqns", 3, {"honour": True, "deck": [1, 2, 3], "equal_turns": True}),
    "cqns-house": ("cqns", 2, {"variants": ["one_fewer", "pie_rule", "small_board"]}),
    "cqns-own": ("cqns", 2, {"variants": [own.NeverTwice, own.LastOutWins], "wrap": True}),
    "eins": ("eins", 3, {}),
    "eins-house": ("eins", 2, {"variants": ["draw_two", "stacking"], "play_to": 20}),
    "eins-own": ("eins", 3, {"variants": [own.Skip, own.NoFives, own.Mulligan], "hand_size": 4}),
    "absolute": ("absolute", 2, {}),
    "absolute-rising_tides": ("absolute", 2, {"variants": ["rising_tides"], **SHORT_ROUNDS}),
    "absolute-blue_shell": ("absolute", 2, {"variants": ["blue_shell"], **SHORT_ROUNDS}),
    "absolute-fishies": ("absolute", 2, {"variants": ["not_enough_fishies"], **SHORT_ROUNDS}),
    "absolute-poison_pill": ("absolute", 2, {"variants": ["poison_pill"], **SHORT_ROUNDS}),
    "absolute-starter_pack": ("absolute", 2, {"variants": ["starter_pack"], **SHORT_ROUNDS}),
    "absolute-own": (
        "absolute",
        2,
        {"variants": [own.DoubleFinale, own.NoDiscardDraws], **SHORT_ROUNDS},
    ),
    "awesome": ("awesome", 4, {"awesome_each": 2, "hand_size": 4}),
    "awesome-refill": ("awesome", 3, {"variants": ["refill", own.WinnerJudges]}),
    "kuhn": ("kuhn", 2, {}),
    "goofspiel": ("goofspiel", 3, {"highest": 4}),
    "go_fish": ("go_fish", 3, {"highest": 6}),
    "hearts": ("hearts", 4, {"play_to": 1}),
    "eins-jump_in": ("eins", 3, {"variants": ["jump_in"]}),
    "whist": ("whist", 4, {"cards_each": 3}),
    "lighthouse": ("lighthouse", 2, {}),
    "stowaway": ("stowaway", 4, {}),
}


def short(value):
    text = repr(sorted(value) if isinstance(value, frozenset) else value)
    return text if len(text) < 90 else f"{text[:70]}… #{crc32(text.encode()):08x}"


def seen(game, seat):
    fields = vars(game.view(seat))
    return {name: short(fields[name]) for name in sorted(fields) if name != "rules"}


def playthrough(label):
    name, players, options = GAMES[label]
    game, rng = cardkit.new_game(name, players, seed=3, **options), Random(3)
    lines = [f"{rule.text} ({rule.source})" for rule in rules_in_words(game.engine)]
    before, met = {}, ["nonsense"]

    def pick(things):
        return things[int(rng.random() * len(things))]

    while True:
        now = seen(game, 0)
        lines += [f"  {name} = {now[name]}" for name in now if before.get(name) != now[name]]
        before = now
        if game.is_over or len(game.history) == LONGEST:
            return "\n".join([*lines, f"{game.outcome} {game.winners} {game.scores}", ""])
        seat = pick(game.to_move)
        legal = sorted(game.legal_moves(seat), key=str)
        lines += ["", f"Seat {seat} may: {short(legal)}"]
        tried = pick(met)
        if why := game.why_not(tried, seat):
            lines.append(f"Not {tried}: {why}")
        met += [str(pick(legal))]
        # By kind first, or Absolute would do little but swap.
        verb = pick(sorted({move.verb for move in legal}))
        game.play(move := pick([move for move in legal if move.verb == verb]), seat)
        lines.append(f"Plays {move}: {game.log[-1]}")


@pytest.mark.parametrize("label", GAMES)
def test_a_playthrough_is_as_it_was_written_down(label, examples):
    assert playthrough(label) == (FOLDER / f"{label}.txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    cardkit.load_code(EXAMPLES)
    cardkit.load_code(TOGETHER)
    for label in GAMES:
        (FOLDER / f"{label}.txt").write_text(playthrough(label), encoding="utf-8")
