import json
import re
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest

import cardkit
from cardkit.authoring.loading import undoable
from cardkit.core.catalog import GAMES
from cardkit.core.saving import to_bytes

EXAMPLES = Path(__file__).parents[1] / "notebooks" / "examples" / "games.py"
TOGETHER = EXAMPLES.with_name("together.py")
MARKET = EXAMPLES.with_name("market.py")


@contextmanager
def restored():
    undo = undoable()
    try:
        yield
    finally:
        undo()


with restored():
    EXAMPLE_GAMES = {
        name: GAMES[name]
        for name in [
            *cardkit.load_code(EXAMPLES),
            *cardkit.load_code(TOGETHER),
            *cardkit.load_code(MARKET),
        ]
    }


def moves(game, seat=None):
    return {str(move) for move in game.legal_moves(seat)}


def hand(game, seat):
    return sorted(map(str, game.view(seat).hand))


def played(game, *notation):
    for move in notation:
        game.play(move)
    return game


def record(game):
    return json.loads(to_bytes(game))


def refused(game, move, *phrases, seat=None):
    """The move is refused, with these phrases in the reason, and nothing changes."""
    before = record(game), game.view(0)
    with pytest.raises(cardkit.IllegalMove) as caught:
        game.play(move, seat=seat)
    assert str(caught.value) == game.why_not(move, seat=seat)
    assert (record(game), game.view(0)) == before
    for phrase in phrases:
        assert phrase in str(caught.value)


def wander(game, count, seed=0):
    """Play up to `count` random moves."""
    rng = Random(seed)
    for _ in range(count):
        if not game.is_over:
            game.play(rng.choice(game.legal_moves()))
    return game


def run_examples(text):
    """Run a page's Python. A line such as `code  # => value` promises that value."""
    names = {"__name__": "example"}
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, names)
        for code, value in re.findall(r"^(.+?)  # => (.+)$", example, re.M):
            assert eval(code, names) == eval(value)
