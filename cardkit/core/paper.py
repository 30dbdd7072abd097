"""What a game says of itself for printing."""

from typing import NamedTuple


class Face(NamedTuple):
    """The front of a card. Nothing on it depends on colour."""

    text: str  # in the middle, as large as fits
    label: str = ""  # small, at the foot
    corner: str = ""  # in two corners, so that a fanned hand can be read
    mark: str = ""  # a suit or an owner's shape
    framed: bool = False  # a heavy frame tells two kinds of card apart from across a table
