"""Print-and-play: a game's cards, rules and worksheets as one PDF."""

import warnings
from collections.abc import Collection, Sequence
from typing import Any

from cardkit.core.box import Box, find_box
from cardkit.core.engine import new_engine, objection
from cardkit.core.errors import CardkitError, unknown, whole_number
from cardkit.core.puzzle import LEVELS, MAX_SEED, Puzzle
from cardkit.core.record import FilePath, write_file
from cardkit.core.rules import Rules
from cardkit.core.variants import make_rules
from cardkit.core.words import quoted
from cardkit.printing import cards, pages
from cardkit.printing.writer import PdfWriter
from cardkit.rooms.visitor import is_guest

__all__ = ["PARTS", "PdfWriter", "kit", "print_and_play", "worksheets"]

PARTS = ("rules", "cards", "puzzles")


def worksheets(
    pdf: PdfWriter, kinds: Sequence[type[Puzzle]], seed: int, levels: Collection[int]
) -> None:
    seeds = range(seed, seed + pages.ACROSS * pages.DOWN // len(levels))
    sheets = [[kind(level, number) for level in levels for number in seeds] for kind in kinds]
    for sheet in sheets:
        pages.worksheet(pdf, sheet)
    if not is_guest():  # A class's own devices get the questions alone.
        pages.answers(pdf, sheets)


def kit(
    pdf: PdfWriter, box: Box, rules: Rules, players: int, parts: Collection[str], seed: int
) -> None:
    if not box.puzzles and set(parts) == {"puzzles"}:
        raise CardkitError(f"{box.title} has no puzzles.")
    pdf.canvas.setTitle(f"{box.title}: print and play")
    if "rules" in parts:
        pages.summary(pdf, box, new_engine(rules, players))
    if "cards" in parts:
        cards.sheets(pdf, box.title, box.faces(new_engine(rules, players)))
    if "puzzles" in parts and box.puzzles:
        worksheets(pdf, box.puzzles, seed, LEVELS)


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
    rules = make_rules(box.rules, box.variants, box.rules.from_keywords(options))
    if players is None:
        players = max(box.players, key=lambda count: (not objection(rules, count), count))
    players = whole_number(players, "The number of players", box.players[0], box.players[-1])
    given = only.split(",") if isinstance(only, str) else only
    if not isinstance(given, list | tuple) or not given:
        raise CardkitError(f"Name the parts to print, like 'cards', not {quoted(only)}.")
    parts = [str(part).strip().lower() for part in given]
    for part in parts:
        if part not in PARTS:
            raise unknown("part", part, PARTS)
    pdf = PdfWriter(paper, font)
    kit(pdf, box, rules, players, parts, whole_number(seed, "The seed", 0, MAX_SEED))
    write_file(path, pdf.finish())
    # Cards that are too few to play with may still be wanted, to add to a deck.
    for warning in filter(
        None, [objection(rules, players), *new_engine(rules, players).warnings(), *pdf.warnings()]
    ):
        warnings.warn(warning, stacklevel=2)
