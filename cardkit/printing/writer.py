"""Writing on a PDF page: its fonts, and text that fits its box."""

import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BytesIO
from pathlib import Path
from xml.sax.saxutils import escape

from matplotlib import get_data_path
from reportlab.lib.colors import toColor
from reportlab.lib.enums import TA_CENTER, TA_LEFT
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from cardkit.core.errors import CardkitError, unknown
from cardkit.core.record import FilePath
from cardkit.core.words import quoted

PAPERS = {"a4": A4, "letter": LETTER}
JOINING = ("ARABIC", "MONGOLIAN", "DEVANAGARI", "BENGALI", "GURMUKHI", "GUJARATI", "TAMIL")
SPLIT_WORDS_BELOW = 9  # points. Above this size, text shrinks before a word is cut in two


class Unprintable(CardkitError):
    """Some text would come out wrong, or too small to read."""


@cache
def _font(path: str) -> TTFont:
    try:
        font = TTFont(path, path)
    except Exception:  # ReportLab lets all kinds of error out of a damaged font.
        raise CardkitError(f"Cannot read {quoted(path)} as a TrueType font (.ttf).") from None
    registerFont(font)
    return font


def _dejavu(bold: bool) -> TTFont:
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return _font(str(Path(get_data_path(), "fonts", "ttf", name)))


def _script_to_shape(letter: str) -> str:
    """The script of a letter that joins, stacks or is read from the right. Else empty."""
    script = unicodedata.name(letter, "COMBINING").split()[0]
    is_mark = unicodedata.category(letter).startswith("M") and script != "COMBINING"
    backwards = unicodedata.bidirectional(letter) in ("R", "AL")
    return script.title() if is_mark or backwards or script in JOINING else ""


class PdfWriter:
    """Lengths are in points, from the page's bottom left corner."""

    def __init__(self, paper: str, font: FilePath | None) -> None:
        key = str(paper).strip().lower().removeprefix("us").strip(" -_")
        if key not in PAPERS:
            raise unknown("paper", paper, PAPERS)
        self.width, self.height = PAPERS[key]
        self._file = BytesIO()
        self._own = [] if font is None else [_font(str(font))]
        self.canvas = Canvas(self._file, PAPERS[key], invariant=True)
        self.canvas.setCreator("cardkit")

    def _runs(self, text: str, bold: bool) -> str:
        """ReportLab's markup for a text, each letter in the first font that has it."""
        fonts = [_dejavu(bold), _dejavu(False), *self._own]
        lines = unicodedata.normalize("NFC", text).strip().splitlines()
        runs = []
        for letter in "\n".join(" ".join(line.split()) for line in lines):
            if letter == "\n":
                runs.append("<br/>")
                continue
            if unicodedata.category(letter) in ("Cc", "Cf") or "\ufe00" <= letter <= "\ufe0f":
                continue  # These have no shape of their own.
            if script := _script_to_shape(letter):
                raise Unprintable(
                    f"{quoted(text)} is in {script}, whose letters cardkit cannot yet join and "
                    "order rightly on paper."
                )
            font = next((f for f in fonts if f.face.charToGlyph.get(ord(letter))), None)
            if font is None:
                raise Unprintable(
                    f"The font lacks {letter} (U+{ord(letter):04X}), which is in {quoted(text)}. "
                    "Change that, or give cardkit print a font that has it, with --font."
                )
            other = f'<font name="{escape(font.fontName, {chr(34): "&quot;"})}">{letter}</font>'
            runs.append(escape(letter) if font is fonts[0] else other)
        return "".join(runs)

    def paragraph(
        self, text: str, size: float, bold: bool = False, centred: bool = False, ink: str = "black"
    ) -> Paragraph:
        style = ParagraphStyle(
            "",
            fontName=_dejavu(bold).fontName,
            fontSize=size,
            textColor=toColor(ink),
            leading=1.25 * size,
            alignment=TA_CENTER if centred else TA_LEFT,
        )
        return Paragraph(self._runs(text, bold), style)

    def write(
        self,
        text: str,
        box: tuple[float, float, float, float],
        size: float,
        bold: bool = False,
        centred: bool = False,
        ink: str = "black",
        least: float = 0,
    ) -> None:
        """At `size` points, or smaller until it fits the box: left, bottom, width and height."""
        x, y, width, height = box
        while True:
            block = self.paragraph(text, size, bold, centred, ink)
            whole_words = block.minWidth() <= width or size < SPLIT_WORDS_BELOW
            if whole_words and (used := block.wrap(width, height)[1]) <= height:
                break
            if size <= least:
                raise Unprintable(f"{quoted(text)} does not fit at {least} pt. Shorten it.")
            size = max(least, 0.94 * size)
        block.drawOn(self.canvas, x, y + (height - used) / (2 if centred else 1))

    @contextmanager
    def at(self, x: float, y: float) -> Iterator[None]:
        """Draw from this corner, and leave the pen as it was."""
        self.canvas.saveState()
        self.canvas.translate(x, y)
        yield
        self.canvas.restoreState()

    def start_a_sheet(self) -> None:
        """Skip a page if the next would be printed on the back of the last."""
        if self.canvas.getPageNumber() % 2 == 0:
            self.canvas.showPage()

    def finish(self) -> bytes:
        self.canvas.save()
        return self._file.getvalue()
