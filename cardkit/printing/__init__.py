"""Print-and-play: a game's cards, rules and worksheets as one PDF."""

import warnings
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from reportlab.lib.units import mm

from cardkit.core.catalog import GameSpec, find_game
from cardkit.core.dealing import MAX_SEED
from cardkit.core.errors import CardkitError, unknown, whole_number
from cardkit.core.machinery import new_engine, objection
from cardkit.core.record import FilePath, write_file
from cardkit.core.rules import Rules
from cardkit.core.tracing import explained
from cardkit.core.variants import rules_from_keywords
from cardkit.core.words import quoted
from cardkit.looks import named_faces
from cardkit.printing import images as pictures
from cardkit.printing import pages
from cardkit.printing import sheets as paper_sheets
from cardkit.printing.writer import PdfWriter
from cardkit.puzzles import PUZZLES
from cardkit.puzzles.base import LEVELS, Puzzle

__all__ = ["PARTS", "PdfWriter", "kit", "print_and_play", "worksheets"]

PARTS = ("rules", "cards", "puzzles")
MOST_BLEED = 6  # mm


def worksheets(
    pdf: PdfWriter,
    kinds: Sequence[type[Puzzle]],
    seed: int,
    levels: Collection[int],
    alone: bool = False,
    answers: bool = True,
) -> None:
    seeds = range(seed, seed + pages.ACROSS * pages.DOWN // len(levels))
    puzzles = [[kind(level, number) for level in levels for number in seeds] for kind in kinds]
    for sheet in puzzles:
        pages.worksheet(pdf, sheet)
        if alone:  # Answers must not land on the back of the questions.
            pdf.start_a_sheet()
    if answers:
        pages.answers(pdf, puzzles)


def kit(
    pdf: PdfWriter,
    spec: GameSpec,
    rules: Rules,
    players: int,
    parts: Collection[str],
    seed: int,
    backs: bool = False,
    bleed: float = 0,
    answers: bool = True,
    levels: Collection[int] = LEVELS,
) -> None:
    if not PUZZLES.get(spec.name, []) and set(parts) == {"puzzles"}:
        raise CardkitError(f"{spec.title} has no puzzles.")
    pdf.canvas.setTitle(f"{spec.title}: print and play")
    if "rules" in parts:
        pages.summary(pdf, spec, new_engine(rules, players))
    if "cards" in parts:
        paper_sheets.sheets(pdf, spec.title, named_faces(rules, players), backs, bleed * mm)
    if "puzzles" in parts and PUZZLES.get(spec.name, []):
        kinds = [kind for kind in PUZZLES.get(spec.name, []) if kind.goes_with(rules)]
        worksheets(pdf, kinds, seed, levels, backs and "cards" in parts, answers)


@explained
def print_and_play(
    path: FilePath,
    game: str,
    players: int | None = None,
    *,
    paper: str = "a4",
    only: str | Sequence[str] = PARTS,
    seed: int = 1,
    font: FilePath | None = None,
    backs: bool = False,
    bleed: float = 0,
    images: FilePath | None = None,
    sheets: FilePath | None = None,
    level: int | None = None,
    **options: Any,
) -> None:
    """Write a PDF of a game's "rules", "cards" and "puzzles". Further keywords are its options.

    `players` defaults to the most that can play, `seed` numbers the first puzzle, and `font` is a
    TrueType file for the letters that ours lacks. Text that would print wrong is refused.
    `backs` are for printing on both sides, `bleed` is in mm, and `images` is a new folder that gets
    a picture of each card. `sheets` is one that gets grids of them, for a virtual tabletop. With a
    `level`, from 1 to 3, the worksheets have only that one.
    """
    spec = find_game(game)
    rules = rules_from_keywords(spec, options)
    if players is None:
        players = max(spec.players, key=lambda count: (not objection(rules, count), count))
    players = whole_number(players, "The number of players", spec.players[0], spec.players[-1])
    given = only.split(",") if isinstance(only, str) else only
    if not isinstance(given, list | tuple) or not given:
        raise CardkitError(f"Name the parts to print, like 'cards', not {quoted(only)}.")
    parts = [str(part).strip().lower() for part in given]
    for part in parts:
        if part not in PARTS:
            raise unknown("part", part, PARTS)
    if (
        isinstance(bleed, bool)
        or not isinstance(bleed, int | float)
        or not 0 <= bleed <= MOST_BLEED
    ):
        raise CardkitError(f"The bleed is from 0 to {MOST_BLEED} mm, not {quoted(bleed)}.")
    pdf, seed = PdfWriter(paper, font), whole_number(seed, "The seed", 0, MAX_SEED)
    levels = LEVELS if level is None else [whole_number(level, "The level", 1, len(LEVELS))]
    kit(pdf, spec, rules, players, parts, seed, bool(backs), bleed, levels=levels)
    if (
        images is not None
        and sheets is not None
        and Path(images).resolve() == Path(sheets).resolve()
    ):
        raise CardkitError("Name one folder for the images, and another for the sheets.")
    with ExitStack() as folders:
        cards = spec.title, named_faces(rules, players)
        if images is not None:
            files = pictures.images(PdfWriter(paper, font), *cards, bleed * mm)
            folders.enter_context(pictures.written(images, files))
        if sheets is not None:
            files = pictures.grids(PdfWriter(paper, font), *cards)
            folders.enter_context(pictures.written(sheets, files))
        write_file(path, pdf.finish())
    # Cards that are too few to play with may still be wanted, to add to a deck.
    for warning in filter(
        None, [objection(rules, players), *new_engine(rules, players).warnings()]
    ):
        warnings.warn(warning, stacklevel=3)
