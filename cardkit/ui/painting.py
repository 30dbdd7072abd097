"""Drawing a Still as a picture. It needs no browser, so any notebook or document can show it."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path

from matplotlib import get_data_path
from PIL import Image, ImageDraw, ImageFont

from cardkit.core.cards import COLOURS, Face
from cardkit.looks import SEAT_COLOURS
from cardkit.ui.boards.plan import Frame, Plan
from cardkit.ui.stills import Group, Still

WIDTH, MARGIN, LINE = 640, 14, 19
FELT, GOLD, INK, PAPER, BACK = "#17624a", "#ffcf4d", "#22292e", "#fffdf6", "#27346b"
CARD, WORDY_CARD, CARD_HEIGHT, GRID_HEIGHT = 42, 112, 64, 320


@cache
def font(size: int, bold: bool = False) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return ImageFont.truetype(Path(get_data_path(), "fonts", "ttf", name), size)


def wrapped(text: str, size: int, width: float, most: int) -> list[str]:
    """Lines that fit, ending in … if there are too many."""
    lines = [""]
    for word in text.replace("\ufe0e", "").split():
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and font(size).getlength(longer) > width:
            lines.append(word)
        else:
            lines[-1] = longer
    if lines[most:]:
        lines[most - 1 :] = [f"{lines[most - 1]}…"]
    return [_cut(line, size, width) for line in lines]


def _cut(line: str, size: int, width: float) -> str:
    line = line[:200]
    while line[1:] and font(size).getlength(line) > width:
        line = f"{line[:-2]}…"
    return line


def paint(still: Still, frame: Frame | None = None) -> Image.Image:
    """With a `frame`, the C-QNS table is drawn as part of that larger one."""
    placed, bottom = _flowed(still.groups)
    top = 140 + (LINE if still.counters else 0) + (GRID_HEIGHT if still.plan else 0)
    image = Image.new("RGB", (WIDTH, top + bottom + MARGIN), FELT)
    pen, inner = ImageDraw.Draw(image), WIDTH - 2 * MARGIN
    pen.text((MARGIN, 10), _cut(still.title, 17, inner), "white", font(15, True))
    each = min(200, inner // len(still.seats))
    for seat, (name, has, to_move) in enumerate(still.seats):
        x = MARGIN + seat * each
        box = x, 36, x + each - 6, 88
        pen.rounded_rectangle(box, 7, PAPER, GOLD if to_move else FELT, 4)
        pen.text((x + 9, 42), _cut(name, 15, each - 20), SEAT_COLOURS[seat], font(13, True))
        for number, line in enumerate(wrapped(has, 11, each - 20, 2)):
            pen.text((x + 9, 58 + 12 * number), line, INK, font(11))
    lines = wrapped(still.last, 14, inner, 2)
    for number, line in enumerate(lines):
        pen.text((MARGIN, 96 + LINE * number), line, "white", font(14))
    counters = "    ".join(f"{label}: {value}" for label, value in still.counters.items())
    pen.text((MARGIN, 96 + 2 * LINE), _cut(counters, 16, inner), GOLD, font(14, True))
    if still.plan:
        _grid(pen, still.plan, frame or still.plan.frame, top - GRID_HEIGHT)
    for x, y, label, faces in placed:
        pen.text((x, top + y), _cut(label, 12, inner), "white", font(12))
        for face in faces:
            _card(pen, face, x, top + y + LINE)
            x += _width(face) + 3
    return image


def _width(face: Face | None) -> int:
    return WORDY_CARD if face and len(face.text) > 3 else CARD


def _flowed(groups: Sequence[Group]) -> tuple[list[tuple[int, int, str, list[Face | None]]], int]:
    """Where each group goes, in lines as words do, and how tall they all are."""
    placed, x, y, line = [], MARGIN, 0, LINE + CARD_HEIGHT + 8
    for label, faces in groups:
        wide = max(sum(_width(face) + 3 for face in faces), int(font(12).getlength(label)))
        if x > MARGIN and x + wide > WIDTH - MARGIN:
            x, y = MARGIN, y + line
        placed.append((x, y, label, list[Face | None]()))
        start = x
        for face in faces:
            if x + _width(face) > WIDTH - MARGIN:
                x, y = MARGIN, y + line - LINE
                placed.append((x, y, "", []))
            placed[-1][3].append(face)
            x += _width(face) + 3
        x = max(x, min(start + wide, WIDTH)) + 18
    return placed, y + line if groups else 0


def _card(pen: ImageDraw.ImageDraw, face: Face | None, x: int, y: int) -> None:
    width = _width(face)
    box, middle = (x, y, x + width, y + CARD_HEIGHT), x + width / 2
    if face is None:
        pen.rounded_rectangle(box, 5, BACK, "white", 2)
        return
    ink = COLOURS[face.colour]
    pen.rounded_rectangle(box, 5, PAPER, ink if face.framed else PAPER, 3)
    if width == CARD:
        pen.text((middle, y + (22 if face.mark else 32)), face.text, ink, font(16, True), "mm")
        pen.text((middle, y + 45), face.mark[:2], ink, font(20), "mm")
        return
    lines = wrapped(face.text, 11, width - 10, 4)
    for number, line in enumerate(lines):
        down = CARD_HEIGHT / 2 + 13 * (number - (len(lines) - 1) / 2)
        pen.text((middle, y + down), line, ink, font(11), "mm")


def _grid(pen: ImageDraw.ImageDraw, plan: Plan, frame: Frame, top: int) -> None:
    step = min((WIDTH - 2 * MARGIN) / frame.columns, (GRID_HEIGHT - 10) / frame.rows)
    half, radius = 0.45 * step, int(step * (0.12 if plan.square else 0.45))

    def centre(cell: tuple[int, int]) -> tuple[float, float]:
        x, y = plan.places[cell]
        across = (x - frame.left - frame.columns / 2) * step
        return WIDTH / 2 + across, top + GRID_HEIGHT / 2 + (frame.top - frame.rows / 2 - y) * step

    def tile(cell: tuple[int, int], fill: str | None, edge: str, width: int) -> None:
        x, y = centre(cell)
        pen.rounded_rectangle((x - half, y - half, x + half, y + half), radius, fill, edge, width)
        if step > 30:
            pen.text((x, y + 0.3 * step), f"{cell[0]},{cell[1]}", "white", font(9), "mm")

    for space in plan.spaces:
        tile(space.cell, None, "#7fb3a0", 1)
    for cell in plan.locked:
        tile(cell, "#104634", "#104634", 1)
    for node in plan.nodes:
        tile(node.cell, node.colour, GOLD if node.order else "white", 3 if node.order else 2)
        x, y = centre(node.cell)
        size = max(6, int(step * 0.45))
        pen.text((x, y - 0.06 * step), str(node.value or "★"), "white", font(size, True), "mm")


def as_png(image: Image.Image) -> bytes:
    """With few colours, which makes it a third of the size."""
    image.quantize(128, Image.Quantize.FASTOCTREE).save(data := BytesIO(), "PNG", optimize=True)
    return data.getvalue()
