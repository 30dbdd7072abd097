"""Cards for games of a user's own, and how any card looks."""

from functools import cache
from typing import Any, NamedTuple

from cardkit.core.errors import RulesError
from cardkit.core.words import listed

COLOURS = {
    "black": "#22292e",
    "red": "#bb2536",
    "blue": "#1d4f9c",
    "green": "#14713c",
    "orange": "#a35200",
    "purple": "#6d36a6",
}
SUITS = {"clubs": "♣", "diamonds": "♦", "hearts": "♥", "spades": "♠"}
RANKS = dict(enumerate([*map(str, range(2, 11)), "J", "Q", "K", "A"], 2))


class Face(NamedTuple):
    """How a card looks, at the table and on paper."""

    text: str  # in the middle, as large as fits
    label: str = ""  # small, at the foot
    corner: str = ""  # in two corners, so that a fanned hand can be read
    mark: str = ""  # a suit or an owner's shape
    framed: bool = False  # a heavy frame tells two kinds of card apart from across a table
    colour: str = "black"
    back: str = ""  # the words on its printed back, if not the game's title
    rules: str = ""  # what the card does, in a box under its text
    image: str = ""  # a picture's file


class Card:
    """A card with a name, which is its notation, and any fields: `Card("wolf", power=3)`.

    It cannot be changed. Cards sort by their fields, in the order given.
    """

    name: str
    face: Face
    _fields: tuple[tuple[str, Any], ...]

    def __new__(cls, name: object, face: Face | None = None, **fields: Any) -> "Card":
        face = plain_face(name) if face is None else checked_face(face)
        try:
            return _card(cls, str(name), face, tuple(fields.items()))  # type: ignore[arg-type]
        except TypeError:
            raise RulesError("A card's field is a number, a text or a tuple, not a list.") from None

    def __getattr__(self, name: str) -> Any:
        known = listed(field for field, _ in vars(self).get("_fields", ()))
        raise AttributeError(f"A card has no field {name}. This one has {known or 'none'}")

    def __setattr__(self, name: str, value: object) -> None:
        raise RulesError(
            "A card cannot be changed. Move it to another pile, or declare some state."
        )

    def __lt__(self, other: "Card") -> bool:
        if not isinstance(other, Card):
            return NotImplemented
        try:
            return (self._fields, self.name) < (other._fields, other.name)
        except TypeError:  # A spreadsheet's column may hold both numbers and words.
            return _numbers_first(self) < _numbers_first(other)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return _card, (type(self), self.name, self.face, self._fields)


@cache
def _card(cls: type[Card], name: str, face: Face, fields: tuple[tuple[str, Any], ...]) -> Card:
    """Equal cards are one object, so that they compare at once."""
    card = object.__new__(cls)
    vars(card).update(fields, name=name, face=face, _fields=fields)
    return card


def _numbers_first(card: Card) -> list[tuple[str, bool, Any]]:
    return [(name, isinstance(value, str), value) for name, value in card._fields]


def plain_face(card: object) -> Face:
    text = str(card)
    return Face(text, corner=text if len(text) < 4 else "")


def checked_face(face: object) -> Face:
    if not isinstance(face, Face) or face.colour not in COLOURS:
        raise RulesError(f"A face is a cardkit.Face, whose colour is {listed(COLOURS, 'or')}.")
    words: Any = {
        name: str(getattr(face, name))
        for name in ("text", "label", "corner", "mark", "back", "rules", "image")
    }
    return face._replace(**words)


def standard_deck() -> list[Card]:
    """The 52 cards, from 2♣ to A♠. Each has a `rank`, from 2 to 14, and a `suit`, as "clubs"."""
    return list(_standard_deck())


@cache
def _standard_deck() -> list[Card]:
    deck = []
    for suit, mark in SUITS.items():
        colour = "red" if mark in "♦♥" else "black"
        for rank, text in RANKS.items():
            face = Face(text, corner=text, mark=mark, colour=colour)
            deck.append(Card(text + mark, face, rank=rank, suit=suit))
    return deck
