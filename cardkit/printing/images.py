"""Pictures of the cards: one for each design, or in the grids that virtual tabletops import."""

import csv
import io
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pypdfium2
from PIL import Image

from cardkit.core.cards import Face
from cardkit.core.errors import CardkitError
from cardkit.core.record import FilePath
from cardkit.decks import as_cell
from cardkit.printing.sheets import HEIGHT, WIDTH, Named, back, front
from cardkit.printing.writer import PdfWriter

DPI = 300
LIST = "cards.csv"
ACROSS, DOWN, MOST_PIXELS = 10, 7, 4096  # of a grid
Files = Iterator[tuple[str, bytes]]


class Drawn:
    """Each design and each back, drawn once. They become pictures one at a time, to save memory."""

    def __init__(self, pdf: PdfWriter, title: str, cards: Named, bleed: float) -> None:
        self.counts, self.title = Counter(face for _, face in cards), title
        self.names = {face: name for name, face in cards}
        self.backs = [*dict.fromkeys(face.back or title for face in self.counts)]
        sides: list[Face | str] = [*self.counts, *self.backs]
        self.pages = {side: number for number, side in enumerate(sides)}
        pdf.canvas.setPageSize((WIDTH + 2 * bleed, HEIGHT + 2 * bleed))
        for side in sides:
            with pdf.at(bleed, bleed):
                if isinstance(side, str):
                    back(pdf, side, bleed)
                else:
                    front(pdf, side, self.names[side])
            pdf.canvas.showPage()
        self.document = pypdfium2.PdfDocument(pdf.finish())

    def picture(self, side: Face | str, scale: float = DPI / 72) -> Any:
        with closing(self.document[self.pages[side]]) as page, closing(page.render(scale)) as dots:
            return dots.to_pil().copy()

    def back_of(self, face: Face) -> str:
        return f"back-{self.backs.index(face.back or self.title) + 1}.png"


def images(pdf: PdfWriter, title: str, cards: Named, bleed: float) -> Files:
    """A front for each design, each back, and a list that pairs and counts them."""
    drawn, rows = Drawn(pdf, title, cards, bleed), list[list[Any]]()
    with closing(drawn.document):
        for number, words in enumerate(drawn.backs, 1):
            yield f"back-{number}.png", _png(drawn.picture(words))
        for number, (face, count) in enumerate(drawn.counts.items(), 1):
            yield (file := f"front-{number:04}.png"), _png(drawn.picture(face))
            about = face.text, face.mark, face.label, count, drawn.names[face]
            rows.append([file, drawn.back_of(face), *about])
    yield LIST, _csv([["front", "back", "text", "mark", "label", "count", "name"], *rows])


def grids(pdf: PdfWriter, title: str, cards: Named) -> Files:
    """Grids of the designs that share a back. The last place shows the back, as a hidden card."""
    drawn, each = Drawn(pdf, title, cards, 0), ACROSS * DOWN - 1
    rows: list[list[Any]] = [["sheet", "columns", "rows", "place", "name", "count", "back"]]
    number = 0
    with closing(drawn.document):
        for words in drawn.backs:
            faces = [face for face in drawn.counts if (face.back or title) == words]
            yield drawn.back_of(faces[0]), _png(drawn.picture(words))
            for first in range(0, len(faces), each):
                some, number = faces[first : first + each], number + 1
                down = max(2, ceil((len(some) + 1) / ACROSS))  # Tabletops want 2 by 2 at least.
                across, file = max(2, ceil((len(some) + 1) / down)), f"sheet-{number}.png"
                yield file, _png(_grid(drawn, some, words, across, down))
                for place, face in enumerate(some, 1):
                    about = drawn.names[face], drawn.counts[face], drawn.back_of(face)
                    rows.append([file, across, down, place, *about])
    yield LIST, _csv(rows)


def _grid(drawn: Drawn, faces: list[Face], words: str, across: int, down: int) -> Any:
    scale = min(DPI / 72, MOST_PIXELS // across / WIDTH, MOST_PIXELS // down / HEIGHT)
    wide, high = int(WIDTH * scale), int(HEIGHT * scale)
    grid = Image.new("RGB", (across * wide, down * high), "white")
    sides: dict[int, Face | str] = {**dict(enumerate(faces)), across * down - 1: words}
    for place, side in sides.items():
        card = drawn.picture(side, scale).crop((0, 0, wide, high))
        grid.paste(card, (place % across * wide, place // across * high))
    return grid


def _png(picture: Any) -> bytes:
    picture.save(data := io.BytesIO(), "PNG", dpi=(DPI, DPI))
    return data.getvalue()


def _csv(rows: list[list[Any]]) -> bytes:
    csv.writer(text := io.StringIO()).writerows([as_cell(str(c)) for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


@contextmanager
def written(folder: FilePath, files: Iterable[tuple[str, bytes]]) -> Iterator[None]:
    """The files reach a new or empty folder only if they, and all that is done within, succeed."""
    target = Path(folder)
    try:
        # No file may be replaced, and no older card mixed in.
        if target.exists() and any(path.name[0] != "." for path in target.iterdir()):
            raise CardkitError(f"{folder} has files in it. Name a new folder for the images.")
        with TemporaryDirectory(prefix="cardkit-") as scratch:
            for name, data in files:
                Path(scratch, name).write_bytes(data)
            yield
            target.mkdir(parents=True, exist_ok=True)
            for file in Path(scratch).iterdir():
                shutil.move(file, target / file.name)
    except OSError as error:
        raise CardkitError(f"Cannot put the images in {folder}: {error.strerror}.") from None
