"""A card's front and back, and sheets of them to cut out."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from io import BytesIO

from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader

from cardkit.core.cards import COLOURS, Face
from cardkit.core.words import quoted
from cardkit.decks.images import picture
from cardkit.printing.writer import PdfWriter, Unprintable

WIDTH, HEIGHT = 63 * mm, 88 * mm  # poker size, which fits common sleeves
EDGE = 4 * mm  # what a crooked cut may take
SIDE = 6.5 * mm  # from a card's edge to its words
INNER = WIDTH - 2 * SIDE
SMALLEST = 7  # points
LEAST_IMAGE, IMAGE_PIXELS = 16 * mm, 800
LATTICE = 4 * mm
Named = Sequence[tuple[str, Face]]  # each card's name and face


def front(pdf: PdfWriter, face: Face, name: str) -> None:
    """`name` is for an error to call the card by."""
    canvas, ink = pdf.canvas, "black"
    ink = ink if face.colour == ink else COLOURS[face.colour]  # A screen's black prints grey.
    canvas.setStrokeColor(ink)
    canvas.setLineWidth(4.5 if face.framed else 0.7)
    canvas.roundRect(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, 3 * mm)
    write = partial(pdf.write, centred=True, ink=ink, least=SMALLEST)
    try:
        if face.corner and len(face.text) < 4 and not (face.rules or face.image):
            _playing_card(pdf, face, write)
        else:
            _worded_card(pdf, face, write)
    except Unprintable as error:
        raise Unprintable(f"The card {quoted(name)} cannot be printed. {error}") from None


def _playing_card(pdf: PdfWriter, face: Face, write: Callable[..., None]) -> None:
    write(face.text, (SIDE, 40 * mm, INNER, 24 * mm), 52, bold=True)
    write(face.mark, (SIDE, 27 * mm, INNER, 15 * mm), 32)
    write(face.label, (19.5 * mm, 6 * mm, WIDTH - 39 * mm, 14 * mm), 9)
    for _ in range(2):
        write(face.corner, (5.5 * mm, HEIGHT - 13.5 * mm, 14 * mm, 8 * mm), 17, bold=True)
        write(face.mark, (5.5 * mm, HEIGHT - 20 * mm, 14 * mm, 8 * mm), 17)
        pdf.canvas.translate(WIDTH, HEIGHT)
        pdf.canvas.rotate(180)


def _worded_card(pdf: PdfWriter, face: Face, write: Callable[..., None]) -> None:
    """From the top: corner and mark, text, image, rules and label. What it lacks takes no room."""
    left, top, bottom = SIDE, HEIGHT - SIDE, 7 * mm
    if face.corner or face.mark:
        top -= 8 * mm
        write(
            f"{face.corner} {face.mark}",
            (left, top, INNER, 8 * mm),
            15,
            bold=True,
            centred=not face.corner,
        )
    if face.label:
        write(face.label, (left, bottom, INNER, 7 * mm), 11)
        bottom += 7 * mm
    if not (face.rules or face.image):
        size = 21 if face.text[1:] or face.text.isalpha() else 90
        write(face.text, (left, bottom, INNER, top - bottom), size, bold=True)
        return
    top -= 11 * mm
    write(face.text, (left, top, INNER, 11 * mm), 16, bold=True)
    if face.image:
        # Long rules take room from the image, down to its least.
        needed = pdf.paragraph(face.rules, 9).wrap(INNER - 3 * mm, HEIGHT)[1] + 5 * mm
        tall = max(LEAST_IMAGE, top - bottom - (max(needed, 16 * mm) if face.rules else 0))
        top -= tall
        box = left, top + 1 * mm, INNER, tall - 2 * mm
        pdf.canvas.drawImage(_image(face.image), *box, preserveAspectRatio=True)
    if face.rules:
        pdf.canvas.setLineWidth(0.4)
        pdf.canvas.roundRect(left, bottom, INNER, top - bottom - 1 * mm, 1.5 * mm)
        box = left + 1.5 * mm, bottom + 1 * mm, INNER - 3 * mm, top - bottom - 3 * mm
        write(face.rules, box, 12, ink="black")


@lru_cache(maxsize=16)
def _image(key: str) -> ImageReader:
    picture(key, IMAGE_PIXELS).save(data := BytesIO(), "JPEG", quality=92)
    return ImageReader(data)


def back(pdf: PdfWriter, words: str, bleed: float) -> None:
    """A lattice with no border, so that a sheet which slips in the printer marks no card."""
    canvas, edge = pdf.canvas, pdf.canvas.beginPath()
    edge.rect(-bleed, -bleed, WIDTH + 2 * bleed, HEIGHT + 2 * bleed)
    canvas.clipPath(edge, stroke=0)
    canvas.translate(WIDTH / 2, HEIGHT / 2)
    canvas.setStrokeGray(0.45)
    canvas.setLineWidth(0.6)
    for x in (step * LATTICE for step in range(-24, 25)):
        canvas.lines([(x - way * HEIGHT, -HEIGHT, x + way * HEIGHT, HEIGHT) for way in (1, -1)])
    canvas.setFillGray(1)
    canvas.roundRect(-22 * mm, -12 * mm, 44 * mm, 24 * mm, 4 * mm, fill=1)
    pdf.write(
        words, (-20 * mm, -11 * mm, 40 * mm, 22 * mm), 20, bold=True, centred=True, least=SMALLEST
    )


MARGIN = 1.4 * mm  # at the least. It is white bleed that a printer may lose


def sheets(pdf: PdfWriter, title: str, cards: Named, backs: bool, bleed: float) -> None:
    """The grid is centred, so a sheet that is turned on its long edge has it in the same place."""
    canvas, wide, high = pdf.canvas, WIDTH + 2 * bleed, HEIGHT + 2 * bleed
    across, down = int((pdf.width - 2 * MARGIN) / wide), int((pdf.height - 2 * MARGIN) / high)
    xs = [(pdf.width - across * wide) / 2 + bleed + n * wide for n in range(across)]
    ys = [(pdf.height + down * high) / 2 + bleed - (n + 1) * high for n in range(down)]
    each = across * down
    pages = [cards[first : first + each] for first in range(0, len(cards), each)]
    if backs:
        pdf.start_a_sheet()
    for number, page in enumerate(pages, 1):
        _cut_marks(pdf, xs, ys, bleed)
        caption = f"{title} {number}/{len(pages)} · Print at 100%: cards are 63 × 88 mm"
        with pdf.at(xs[0], ys[-1]):
            if xs[0] > ys[-1]:  # It goes in the wider margin.
                canvas.rotate(90)
                canvas.translate(0, 5.5 * mm + bleed)
            pdf.write(caption, (2 * mm, -4.5 * mm - bleed, WIDTH - 4 * mm, 3.5 * mm), 7)
        for place, (name, face) in enumerate(page):
            with pdf.at(xs[place % across], ys[place // across]):
                # Most printers cannot reach the marks on Letter paper, so there is a faint edge.
                canvas.setStrokeGray(0.7)
                canvas.setLineWidth(0.25)
                if not bleed:
                    canvas.rect(0, 0, WIDTH, HEIGHT)
                front(pdf, face, name)
        canvas.showPage()
        if backs:
            for place, (_, face) in enumerate(page):
                with pdf.at(xs[-1 - place % across], ys[place // across]):
                    back(pdf, face.back or title, bleed)
            canvas.showPage()


def _cut_marks(pdf: PdfWriter, xs: list[float], ys: list[float], bleed: float) -> None:
    """In the margins, and with bleed, in the gutters, where the cut takes them off."""
    canvas, gap = pdf.canvas, 1 * mm
    canvas.setLineWidth(0.5)
    rows = [(0.0, ys[-1] - gap), (ys[0] + HEIGHT + gap, pdf.height)]
    columns = [(0.0, xs[0] - gap), (xs[-1] + WIDTH + gap, pdf.width)]
    if bleed > gap:
        rows += [(y - 2 * bleed + gap, y - gap) for y in ys[:-1]]
        columns += [(x - 2 * bleed + gap, x - gap) for x in xs[1:]]
    for x in sorted({round(x + side, 3) for x in xs for side in (0, WIDTH)}):
        canvas.lines([(x, low, x, high) for low, high in rows])
    for y in sorted({round(y + side, 3) for y in ys for side in (0, HEIGHT)}):
        canvas.lines([(left, y, right, y) for left, right in columns])
