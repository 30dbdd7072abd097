"""A matplotlib figure that needs no pyplot."""

import warnings
from io import BytesIO
from threading import RLock

from matplotlib.figure import Figure

_one_at_a_time = RLock()  # matplotlib is not thread-safe


class Drawing(Figure):
    """A figure that shows itself in a notebook, without pyplot keeping hold of it."""

    def svg(self) -> str:
        return self._saved("svg", Date=None).decode()

    def _repr_png_(self) -> bytes:
        """Not SVG, which an untrusted notebook hides and LaTeX cannot take."""
        return self._saved("png", Software=None)

    def __repr__(self) -> str:
        titles = [axes.get_title("left") for axes in self.axes]
        return str(self.get_label() or self.get_suptitle() or "".join(titles) or "A drawing")

    def _saved(self, kind: str, **metadata: None) -> bytes:
        with _one_at_a_time:
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            self.savefig(data := BytesIO(), format=kind, metadata=metadata)
        return data.getvalue()
