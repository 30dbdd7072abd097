"""Print-and-play: a game's cards, rules and worksheets as one PDF."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any

from cardkit.core.box import Box, find_box
from cardkit.core.errors import CardkitError, unknown, whole_number
from cardkit.core.puzzle import LEVELS, MAX_SEED, Puzzle
from cardkit.core.record import FilePath, write_file
from cardkit.core.rules import Rules, make_rules
from cardkit.core.words import quoted
from cardkit.printing import cards, pages
from cardkit.printing.pen import Pen
from cardkit.rooms.visitor import is_guest

__all__ = ["PARTS", "Pen", "kit", "print_and_play", "worksheets"]

PARTS = ("rules", "cards", "puzzles")


def worksheets(pen: Pen, kinds: Sequence[type[Puzzle]], seed: int, levels: Collection[int]) -> None:
    seeds = range(seed, seed + pages.ACROSS * pages.DOWN // len(levels))
    sheets = [[kind(level, number) for level in levels for number in seeds] for kind in kinds]
    for sheet in sheets:
        pages.worksheet(pen, sheet)
    if not is_guest():  # A class's own devices get the questions alone.
        pages.answers(pen, sheets)


def kit(pen: Pen, box: Box, rules: Rules, players: int, parts: Collection[str], seed: int) -> None:
    if not box.puzzles and set(parts) == {"puzzles"}:
        raise CardkitError(f"{box.title} has no puzzles.")
    pen.canvas.setTitle(f"{box.title}: print and play")
    if "rules" in parts:
        pages.summary(pen, box, rules, players)
    if "cards" in parts:
        cards.sheets(pen, box.title, box.faces(rules, players))
    if "puzzles" in parts and box.puzzles:
        worksheets(pen, box.puzzles, seed, LEVELS)


def print_and_play(
    path: FilePath,
    game: str,
    players: int | None = None,
    *,
    paper: str = "a4",
    only: str | Sequence[str] = PARTS,
    seed: int = 1,
    font: FilePath | None = None,
    **options: Any,
) -> None:
    """Write a PDF of a game's "rules", "cards" and "puzzles". Further keywords are its options.

    `players` defaults to the most that can play, `seed` numbers the first puzzle, and `font` is a
    TrueType file for the letters that ours lacks. Whatever will not print well is a warning.
    """
    box = find_box(game)
    rules = make_rules(box.rules, box.variants, box.rules._from_keywords(options))
    if players is None:
        players = max(box.players, key=lambda count: (not rules._objection(count), count))
    players = whole_number(players, "The number of players", box.players[0], box.players[-1])
    given = only.split(",") if isinstance(only, str) else only
    if not isinstance(given, list | tuple) or not given:
        raise CardkitError(f"Name the parts to print, like 'cards', not {quoted(only)}.")
    parts = [str(part).strip().lower() for part in given]
    for part in parts:
        if part not in PARTS:
            raise unknown("part", part, PARTS)
    pen = Pen(paper, font)
    kit(pen, box, rules, players, parts, whole_number(seed, "The seed", 0, MAX_SEED))
    write_file(path, pen.finish())
    # Cards that are too few to play with may still be wanted, to add to a deck.
    for warning in filter(None, [rules._objection(players), *rules.warnings(), *pen.warnings()]):
        warnings.warn(warning, stacklevel=2)
