"""A game as an animated GIF."""

import base64
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from PIL import Image

from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, checked_game
from cardkit.core.record import FilePath, write_file
from cardkit.core.views import view_of
from cardkit.core.words import counted, quoted
from cardkit.ui.boards.plan import Frame, plan_of
from cardkit.ui.graph import cqns_view
from cardkit.ui.painting import FELT, as_png, paint
from cardkit.ui.stills import still_of

MOST_MOVES = 1_000
LAST_FRAME = 4  # how many times longer it is shown


class Animation:
    """`data` is the GIF. A notebook plays it, and a document that cannot shows its last frame."""

    def __init__(self, data: bytes, last: bytes, text: str) -> None:
        self.data, self._last, self._text = data, last, text

    def __repr__(self) -> str:
        return self._text

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        address = "data:image/gif;base64," + base64.b64encode(self.data).decode()
        return {"text/html": f'<img src="{address}" alt="An animation">', "image/png": self._last}


def animate(
    game: Game,
    path: FilePath | None = None,
    *,
    graph: bool = False,
    seat: int | None = None,
    seconds: float = 0.8,
) -> Animation:
    """A GIF of the game's line from the deal to its end, with `seconds` for each move.

    It shows what everybody sees, or what `seat` does. With `graph`, it is of the C-QNS graph. It is
    written to `path` if there is one, and plays in a notebook.
    """
    moves = len(checked_game(game).tree.line) - 1
    seat = None if seat is None else game.checked_seat(seat)
    if not isinstance(seconds, int | float) or not 0.02 <= seconds <= 60:
        raise CardkitError(f"seconds is from 0.02 to 60, not {quoted(seconds)}.")
    if moves > MOST_MOVES:
        raise CardkitError(f"An animation holds {MOST_MOVES:,} moves at most, not {moves:,}.")
    if path is not None and not str(path).lower().endswith(".gif"):
        raise CardkitError(f"An animation is a GIF, so {quoted(str(path))} must end in .gif.")
    frames = [image.quantize(64, Image.Quantize.FASTOCTREE) for image in _frames(game, graph, seat)]
    size = max(frame.width for frame in frames), max(frame.height for frame in frames)
    first, *others = frames = [_padded(frame, size) for frame in frames]
    times = [1000 * seconds] * moves + [1000 * seconds * LAST_FRAME]
    first.save(
        data := BytesIO(), "GIF", save_all=True, append_images=others, duration=times, loop=0
    )
    if path is not None:
        write_file(path, data.getvalue())
    text = f"An animation of {counted(moves, 'move')}. It ends:\n{still_of(game, seat, moves)}"
    return Animation(data.getvalue(), as_png(frames[-1].convert("RGB")), text)


def _frames(game: Game, graph: bool, seat: int | None) -> Iterator[Image.Image]:
    """All are of the area that the table ever covers, so that nothing jumps."""
    line = game.tree.line
    if graph:
        from cardkit.ui.figure import graph_image

        cqns_view(game)
        plans = [plan_of(view_of(step.engine, None)) for step in line]
        frame = Frame.round([place for plan in plans for place in plan.places.values()])
        return (graph_image(plan, frame) for plan in plans)
    stills = [still_of(game, seat, at) for at in range(len(line))]
    places = [place for still in stills if still.plan for place in still.plan.places.values()]
    return (paint(still, Frame.round(places) if places else None) for still in stills)


def _padded(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    if image.size == size:
        return image
    larger = Image.new("RGB", size, FELT)
    larger.paste(image)
    return larger.quantize(64, Image.Quantize.FASTOCTREE)
