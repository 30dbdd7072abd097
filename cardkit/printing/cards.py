"""Sheets of cards at their real size, with cut marks."""

from collections.abc import Sequence

from reportlab.lib.units import mm

from cardkit.core.paper import Face
from cardkit.printing.writer import PdfWriter

WIDTH, HEIGHT = 63 * mm, 88 * mm  # poker size, which fits common sleeves
ACROSS = DOWN = 3
EDGE = 4 * mm  # what a crooked cut may take


def sheets(pdf: PdfWriter, title: str, faces: Sequence[Face]) -> None:
    canvas, each = pdf.canvas, ACROSS * DOWN
    left, bottom = (pdf.width - ACROSS * WIDTH) / 2, (pdf.height - DOWN * HEIGHT) / 2
    pages = [faces[first : first + each] for first in range(0, len(faces), each)]
    for number, page in enumerate(pages, 1):
        _cut_marks(pdf, left, bottom)
        canvas.saveState()
        canvas.rotate(90)
        caption = f"{title} {number}/{len(pages)} · Print at 100%: cards are 63 × 88 mm"
        pdf.write(caption, (bottom + 3 * mm, 1 * mm - left, HEIGHT - 6 * mm, 3.5 * mm), 7)
        canvas.restoreState()
        for place, face in enumerate(page):
            row, column = divmod(place, ACROSS)
            canvas.saveState()
            canvas.translate(left + column * WIDTH, bottom + (DOWN - 1 - row) * HEIGHT)
            _card(pdf, face)
            canvas.restoreState()
        canvas.showPage()


def _cut_marks(pdf: PdfWriter, left: float, bottom: float) -> None:
    canvas, gap = pdf.canvas, 1 * mm
    canvas.setLineWidth(0.5)
    for x in (left + column * WIDTH for column in range(ACROSS + 1)):
        canvas.lines([(x, 0, x, bottom - gap), (x, pdf.height - bottom + gap, x, pdf.height)])
    for y in (bottom + row * HEIGHT for row in range(DOWN + 1)):
        canvas.lines([(0, y, left - gap, y), (pdf.width - left + gap, y, pdf.width, y)])


def _card(pdf: PdfWriter, face: Face) -> None:
    canvas, inner = pdf.canvas, WIDTH - 4 * EDGE
    # Most printers cannot reach the marks on Letter paper, so each card has a faint edge too.
    canvas.setStrokeGray(0.7)
    canvas.setLineWidth(0.25)
    canvas.rect(0, 0, WIDTH, HEIGHT)
    canvas.setStrokeGray(0)
    canvas.setLineWidth(4.5 if face.framed else 0.7)
    canvas.roundRect(EDGE, EDGE, WIDTH - 2 * EDGE, HEIGHT - 2 * EDGE, 3 * mm)
    if not face.corner:
        heading = f"{face.mark} {face.label}"
        pdf.write(heading, (2 * EDGE, HEIGHT - 16 * mm, inner, 8 * mm), 13, centred=True)
        size = 21 if face.text[1:] or face.text.isalpha() else 90
        pdf.write(face.text, (2 * EDGE, 9 * mm, inner, HEIGHT - 26 * mm), size, True, True)
        return
    pdf.write(face.text, (2 * EDGE, 40 * mm, inner, 24 * mm), 52, bold=True, centred=True)
    pdf.write(face.mark, (2 * EDGE, 27 * mm, inner, 15 * mm), 32, centred=True)
    pdf.write(face.label, (17 * mm, 22.5 * mm, WIDTH - 34 * mm, 5 * mm), 9, centred=True)
    for _ in range(2):
        pdf.write(face.corner, (5.5 * mm, HEIGHT - 13.5 * mm, 14 * mm, 8 * mm), 17, True, True)
        pdf.write(face.mark, (5.5 * mm, HEIGHT - 20 * mm, 14 * mm, 8 * mm), 17, centred=True)
        canvas.translate(WIDTH, HEIGHT)
        canvas.rotate(180)
