"""Puzzles: each is a moment of a real game, made from a seed, with an answer from a solver."""

from cardkit.core.errors import CardkitError, unknown, whole_number
from cardkit.core.words import quoted
from cardkit.puzzles.absolute import BestSets, GentleSets
from cardkit.puzzles.base import LEVELS, MAX_SEED, Puzzle
from cardkit.puzzles.cqns import LongestSequence, SpotTheMistake

PUZZLES: dict[str, list[type[Puzzle]]] = {
    "cqns": [LongestSequence, SpotTheMistake],
    "absolute": [BestSets, GentleSets],
}


def kinds() -> dict[str, type[Puzzle]]:
    """Each kind of puzzle, by its name."""
    return {kind.kind: kind for own in PUZZLES.values() for kind in own}


def puzzle(kind: str, level: int = 1, seed: int = 1) -> Puzzle:
    """A "sets", "gentle", "sequence" or "mistake" puzzle. A level and a seed name one for good."""
    if not isinstance(kind, str):
        raise CardkitError(f"A kind of puzzle is a name, not {quoted(kind)}.")
    if (name := kind.strip().lower()) not in kinds():
        raise unknown("puzzle", kind, kinds())
    level = whole_number(level, "The level", 1, len(LEVELS))
    return kinds()[name](level, whole_number(seed, "A puzzle's number", 0, MAX_SEED))
