"""A picture of each card, for a print shop or a virtual tabletop."""

import csv
import io
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import pypdfium2

from cardkit.core.cards import Face
from cardkit.core.errors import CardkitError
from cardkit.core.record import FilePath, write_file
from cardkit.decks import as_cell
from cardkit.printing.sheets import HEIGHT, WIDTH, back, front
from cardkit.printing.writer import PdfWriter

DPI = 300
LIST = "cards.csv"


def images(pdf: PdfWriter, title: str, faces: Sequence[Face], bleed: float) -> dict[str, bytes]:
    """Files by name: a front for each card, each back once, and a list that pairs them."""
    fronts, backs = [*dict.fromkeys(faces)], [*dict.fromkeys(f.back or title for f in faces)]
    pdf.canvas.setPageSize((WIDTH + 2 * bleed, HEIGHT + 2 * bleed))
    sides: list[Face | str] = [*fronts, *backs]
    for side in sides:
        with pdf.at(bleed, bleed):
            if isinstance(side, str):
                back(pdf, side, bleed)
            else:
                front(pdf, side)
        pdf.canvas.showPage()
    with closing(pypdfium2.PdfDocument(pdf.finish())) as pages:
        drawn = dict(zip(sides, map(_png, pages), strict=False))
    files = {f"back-{number}.png": drawn[words] for number, words in enumerate(backs, 1)}
    rows = csv.writer(text := io.StringIO())
    rows.writerow(["front", "back", "text", "mark", "label"])
    for number, face in enumerate(faces, 1):
        files[name := f"front-{number:04}.png"] = drawn[face]
        behind = f"back-{backs.index(face.back or title) + 1}.png"
        rows.writerow([name, behind, *map(as_cell, (face.text, face.mark, face.label))])
    return files | {LIST: text.getvalue().encode("utf-8-sig")}


def _png(page: pypdfium2.PdfPage) -> bytes:
    page.render(scale=DPI / 72).to_pil().save(data := io.BytesIO(), "PNG", dpi=(DPI, DPI))
    return data.getvalue()


def write_images(folder: FilePath, files: dict[str, bytes]) -> None:
    """Into a new or empty folder, so that no file is replaced and no older card gets mixed in."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        taken = any(path.name[0] != "." for path in Path(folder).iterdir())
    except OSError as error:
        raise CardkitError(f"Cannot put the images in {folder}: {error.strerror}.") from None
    if taken:
        raise CardkitError(f"{folder} has files in it. Name a new folder for the images.")
    for name, data in files.items():
        write_file(Path(folder, name), data)
