"""The pages of words: a summary of the rules, and worksheets with their answers."""

from collections.abc import Sequence
from itertools import groupby

from reportlab.lib.units import mm
from reportlab.platypus import Flowable, KeepInFrame, Spacer

from cardkit.core.catalog import GameSpec, rules_in_words
from cardkit.core.engine import Engine
from cardkit.core.rules import changes_of
from cardkit.looks import spelled
from cardkit.printing.writer import PdfWriter
from cardkit.puzzles.base import LEVELS, Puzzle

MARGIN = 16 * mm
ACROSS, DOWN = 2, 3


def _column(pdf: PdfWriter, title: str, sections: Sequence[tuple[str, Sequence[str]]]) -> None:
    """One page, which shrinks if it must."""
    blocks: list[Flowable] = [pdf.paragraph(title, 22, bold=True)]
    for heading, sentences in sections:
        if any(sentences):
            blocks += [Spacer(0, 4 * mm), pdf.paragraph(heading, 13, bold=True)]
        for sentence in filter(None, sentences):
            blocks += [Spacer(0, 1.5 * mm), pdf.paragraph(sentence, 11)]
    room = pdf.width - 2 * MARGIN, pdf.height - 2 * MARGIN
    column = KeepInFrame(*room, blocks, mode="shrink", fakeWidth=False)
    height = column.wrapOn(pdf.canvas, *room)[1]
    column.drawOn(pdf.canvas, MARGIN, pdf.height - MARGIN - height)


def summary(pdf: PdfWriter, spec: GameSpec, engine: Engine) -> None:
    headed = groupby(rules_in_words(engine), lambda rule: rule.heading)
    sections = [(heading, [rule.text for rule in group]) for heading, group in headed]
    _column(pdf, f"How to play {spec.title}", [*sections, ("Warning", engine.warnings())])
    changes = changes_of(engine.rules)
    credit = f"Changed from the usual rules: {changes}. " if changes else ""
    if spec.credit:
        credit += f"{spec.title} is by {spec.credit}. These pages are from cardkit, and unofficial."
    pdf.write(credit, (MARGIN, 6 * mm, pdf.width - 2 * MARGIN, 9 * mm), 7.5)
    pdf.canvas.showPage()


def _name(puzzle: Puzzle) -> str:
    return f"{LEVELS[puzzle.level].capitalize()} {puzzle.seed}"


def worksheet(pdf: PdfWriter, puzzles: Sequence[Puzzle]) -> None:
    width, top = pdf.width - 2 * MARGIN, pdf.height - MARGIN
    pdf.write(puzzles[0].title, (MARGIN, top - 10 * mm, 0.6 * width, 10 * mm), 20, bold=True)
    pdf.write("Name " + "_" * 26, (MARGIN + 0.62 * width, top - 9 * mm, 0.38 * width, 6 * mm), 10)
    pdf.write(puzzles[0].question, (MARGIN, top - 30 * mm, width, 19 * mm), 10.5)
    top -= 31 * mm
    if puzzles[0].example:
        pdf.write(puzzles[0].example, (MARGIN, top - 11 * mm, width, 11 * mm), 10.5)
        top -= 12 * mm
    if puzzles[0].reach:
        _number_line(pdf, puzzles[0].reach, width, top - 4 * mm)
        top -= 13 * mm
    across, down = width / ACROSS, (top - MARGIN) / DOWN
    for place, puzzle in enumerate(puzzles):
        row, column = divmod(place, ACROSS)
        with pdf.at(MARGIN + column * across, MARGIN + (DOWN - 1 - row) * down):
            _puzzle(pdf, puzzle, across, down)
    pdf.canvas.showPage()


def _number_line(pdf: PdfWriter, reach: int, width: float, y: float) -> None:
    step = width / (2 * reach + 1)
    pdf.canvas.line(MARGIN, y, MARGIN + width, y)
    for place, number in enumerate(range(-reach, reach + 1)):
        left = MARGIN + place * step
        pdf.canvas.line(left + step / 2, y - 1.2 * mm, left + step / 2, y + 1.2 * mm)
        label = f"{number:+}".replace("-", "−") if number else "0"
        pdf.write(label, (left, y - 6.5 * mm, step, 5 * mm), 8, bold=not number, centred=True)


def _puzzle(pdf: PdfWriter, puzzle: Puzzle, width: float, height: float) -> None:
    canvas, sketch = pdf.canvas, puzzle.sketch()
    canvas.setLineWidth(0.5)
    canvas.rect(0, 0, width, height)
    pdf.write(_name(puzzle), (3 * mm, height - 8 * mm, width - 6 * mm, 6 * mm), 10, bold=True)
    if not sketch.grid:
        for place, card in enumerate(sketch.hand):
            row, column = divmod(place, 5)
            box = (4 + 16.5 * column) * mm, height - (22 + 14.5 * row) * mm, 15 * mm, 13 * mm
            _tile(pdf, spelled(puzzle.start.spec, card), box)
        canvas.setStrokeGray(0.6)
        canvas.lines([(4 * mm, y * mm, width - 4 * mm, y * mm) for y in (7, 16, 25)])
        return
    for place, card in enumerate(sketch.hand):
        _tile(pdf, card, (4 * mm, height - (22 + 9.5 * place) * mm, 8 * mm, 8 * mm))
    if sketch.hand:
        pdf.write("Your hand", (3 * mm, height - 13 * mm, 16 * mm, 4 * mm), 7.5)
    # With a hand to place, there is a ring of empty spaces to write in.
    ring, left = bool(sketch.hand), (20 if sketch.hand else 8) * mm
    xs, ys = (range(min(at) - ring, max(at) + ring + 1) for at in zip(*sketch.grid, strict=True))
    step = min((width - left - 3 * mm) / len(xs), (height - 15 * mm) / len(ys), 10 * mm)
    canvas.translate((width + left - 3 * mm - step * len(xs)) / 2, 6 * mm)
    canvas.setStrokeGray(0.8)
    canvas.grid([step * n for n in range(len(xs) + 1)], [step * n for n in range(len(ys) + 1)])
    canvas.setStrokeGray(0)
    for place, x in enumerate(xs):
        pdf.write(str(x), (place * step, -4 * mm, step, 4 * mm), 6.5, centred=True)
    for place, y in enumerate(ys):
        pdf.write(str(y), (-4 * mm, place * step, 4 * mm, step), 6.5, centred=True)
    for (x, y), text in sketch.grid.items():
        _tile(pdf, text, ((x - xs[0]) * step + 1, (y - ys[0]) * step + 1, step - 2, step - 2))


def _tile(pdf: PdfWriter, text: str, box: tuple[float, float, float, float]) -> None:
    pdf.canvas.setLineWidth(0.9)
    pdf.canvas.roundRect(*box, 1 * mm)
    pdf.write(text, (box[0] + 1, box[1], box[2] - 2, box[3]), 11.5, bold=True, centred=True)


def answers(pdf: PdfWriter, sheets: Sequence[Sequence[Puzzle]]) -> None:
    sections = [
        (sheet[0].title, [f"{_name(one)}. {spelled(one.start.spec, one.answer)}" for one in sheet])
        for sheet in sheets
    ]
    notes = ["Another answer may be just as good."]
    if sheets[0][0].sketch().grid:
        notes.append("A space is named by its column and then its row, so ✦ is at 0,0.")
    _column(pdf, "Answers", [*sections, ("Marking", notes)])
    pdf.canvas.showPage()
