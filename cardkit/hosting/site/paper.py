"""What the site cannot draw for itself: the PDFs, and its icon."""

import warnings
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.patches import FancyBboxPatch
from matplotlib.transforms import Affine2D

from cardkit.core.catalog import GAMES
from cardkit.drawing import Drawing
from cardkit.printing import PdfWriter, print_and_play, worksheets
from cardkit.printing.writer import Unprintable
from cardkit.puzzles import kinds
from cardkit.puzzles.base import LEVELS
from cardkit.ui.boards import board_for


def write_pdfs(folder: Path, deck: Any) -> None:
    """Each game's cards and rules, with `deck` where it takes one, and each level's worksheets."""
    folder.mkdir()
    for paper in ("a4", "letter"):
        for name, spec in GAMES.items():
            own = {editor.option: deck} if deck and (editor := board_for(spec).editor) else {}
            path = folder / f"{name}-{paper}.pdf"
            try:
                print_and_play(path, name, paper=paper, only="rules,cards", **own)
            except Unprintable as error:  # The site can show what our font cannot print.
                warnings.warn(f"The PDF of {spec.title} has only its rules. {error}", stacklevel=1)
                print_and_play(path, name, paper=paper, only="rules", **own)
        for level, word in LEVELS.items():
            pdf = PdfWriter(paper, None)
            pdf.canvas.setTitle(f"{word.capitalize()} worksheets")
            worksheets(pdf, list(kinds().values()), 1, [level])
            (folder / f"worksheets-{word}-{paper}.pdf").write_bytes(pdf.finish())


def icon(pixels: int) -> bytes:
    """Two cards on the felt, clear of the edges, which a phone may cut off."""
    drawing = Drawing(figsize=(1, 1), facecolor="#17624a")
    axes = drawing.add_axes((0, 0, 1, 1), xlim=(-1, 1), ylim=(-1, 1))
    axes.set_axis_off()
    for x, angle, colour, sign in ((-0.22, 12, "#ffcf4d", "−"), (0.22, -10, "white", "+")):
        place = Affine2D().rotate_deg(angle).translate(x, 0) + axes.transData
        card = FancyBboxPatch((-0.27, -0.42), 0.54, 0.84, "round,pad=0.08", transform=place)
        axes.add_patch(card).set(facecolor=colour, edgecolor="#0f4837", linewidth=0.8)
        at = -0.34 if x < 0 else x
        axes.text(at, 0, sign, size=13 if x < 0 else 20, weight="bold", rotation=angle,
                  color="#22292e", ha="center", va="center")  # fmt: skip
    drawing.savefig(png := BytesIO(), format="png", dpi=pixels, metadata={"Software": None})
    return png.getvalue()
