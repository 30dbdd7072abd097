"""A deck from a spreadsheet. It is an option, so that records, rooms and comparisons hold it."""

import hashlib
import inspect
import json
from collections.abc import Callable, Iterator, Sequence
from os import PathLike
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pydantic_core import core_schema

from cardkit.core.cards import COLOURS, Card, Face
from cardkit.core.errors import CardkitError, unknown, validated
from cardkit.core.words import counted, listed, option_key, quoted, written

MOST_CARDS, MOST_COLUMNS, LONGEST_NAME, LONGEST_CELL = 2_000, 40, 80, 1_000
MOST_CHANGES = 8  # that a sentence names
Column = Annotated[str, Field(pattern=r"^[^\W\d_]\w{0,39}$")]
Cell = (
    bool
    | int
    | Annotated[float, Field(allow_inf_nan=False)]
    | Annotated[str, Field(max_length=LONGEST_CELL)]
)


class Row(BaseModel):
    """One design of card. `cells` has its other columns, which may be parts of its `Face`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    count: int = Field(1, ge=0, le=MOST_CARDS)
    cells: dict[Column, Cell] = Field({}, max_length=MOST_COLUMNS)

    def card(self) -> Card:
        cells = self.cells
        if "face" in cells or "name" in cells:
            raise CardkitError("A card has a face and a name already. Rename that column.")
        parts: dict[str, Any] = {
            part: written(cells[part]) for part in Face._fields if cells.get(part, "") != ""
        }
        parts |= {"framed": bool(cells.get("framed")), "colour": parts.get("colour", "black")}
        if parts["colour"] not in COLOURS:
            raise unknown("colour", parts["colour"], COLOURS)
        # With no #, it would be a file's name, which a saved game must never make us open.
        if "#" not in parts.get("image", "#"):
            raise CardkitError(f"The image {quoted(parts['image'])} is not known here.")
        if len(self.name) < 4 and parts.keys().isdisjoint(("text", "rules", "image")):
            parts.setdefault("corner", self.name)
        parts.setdefault("text", self.name)
        return Card(self.name, Face(**parts), **cells)


class Deck(Sequence[Card]):
    """The cards of a CSV or .xlsx file, each as often as its `count`.

    In a game's class, `deck = Deck("cards.csv")` is an option. The file is looked for beside the
    code that names it, and then in the working folder.
    """

    # It is given a path, and the file of the code that named it. `cardkit.wiring` fills it in.
    read: ClassVar[Callable[[Any, str], list[Row]]]

    def __init__(self, path: "str | PathLike[str]") -> None:
        caller: Any = inspect.currentframe()
        self._fill(Deck.read(path, caller.f_back.f_globals.get("__file__", "")))

    @classmethod
    def of(cls, rows: object) -> "Deck":
        """From rows, or from their plain data. It opens no file."""
        if isinstance(rows, Deck):
            return rows
        if not isinstance(rows, list):
            raise ValueError("it should be a deck's rows")
        deck = object.__new__(cls)
        deck._fill([validated(Row, row, "This deck is damaged") for row in rows[: MOST_CARDS + 1]])
        return deck

    def _fill(self, rows: list[Row]) -> None:
        self.rows = {row.name: row for row in rows}
        if max(len(rows), sum(row.count for row in rows)) > MOST_CARDS:
            raise CardkitError(f"A deck holds {MOST_CARDS:,} cards at most.")
        if len(self.rows) < len(rows):
            raise CardkitError("Two of this deck's rows have one name.")
        self._cards = [card for row in rows for card in [row.card()] * row.count]
        self.digest = hashlib.sha256(json.dumps(self.as_data()).encode()).hexdigest()[:12]

    def as_data(self) -> list[dict[str, Any]]:
        """Its rows, in JSON's terms."""
        return [row.model_dump() for row in self.rows.values()]

    def changed(self, name: str, **values: Any) -> "Deck":
        """A new deck, in which this card has these values: `deck.changed("Wolf", power=3)`."""
        named = [one for one in self.rows if option_key(one) == option_key(name)]
        if not named:
            raise unknown("card", name, self.rows)
        rows = {one["name"]: one for one in self.as_data()}
        row = rows[name if name in rows else named[0]]
        for typed, value in values.items():
            column = option_key(typed)
            if column != "count" and column not in row["cells"]:
                raise unknown("column", column, ["count", *row["cells"]])
            cells = row if column == "count" else row["cells"]
            if isinstance(value, str) and not isinstance(cells[column], str):
                value = _typed(value, f"{name}'s {column}")
            cells[column] = value
        return Deck.of(list(rows.values()))

    def changes_from(self, old: "Deck") -> str:
        """The cards that differ, in words."""
        said = [f"{name} is gone" for name in old.rows if name not in self.rows]
        for name, row in self.rows.items():
            if name not in old.rows:
                said.append(f"{name} is new")
                continue
            was, now = ({"count": one.count, **one.cells} for one in (old.rows[name], row))
            parts = [
                f"{column} from {_short(was.get(column))} to {_short(now.get(column))}"
                for column in was | now
                if was.get(column) != now.get(column)
            ]
            if parts:
                said.append(f"{name}'s {listed(parts)}")
        if said[MOST_CHANGES:]:
            said[MOST_CHANGES:] = [f"{len(said) - MOST_CHANGES} more"]
        return ", ".join(said) or ("the same cards" if self == old else "cards in another order")

    def __getitem__(self, at: Any) -> Any:
        return self._cards[at]

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deck) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def __repr__(self) -> str:
        return counted(len(self), "card")

    def __reduce__(self) -> tuple[Any, ...]:
        return Deck.of, (self.as_data(),)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        written_out = core_schema.plain_serializer_function_ser_schema(cls.as_data)
        return core_schema.no_info_plain_validator_function(cls.of, serialization=written_out)


def _typed(text: str, what: str) -> Any:
    try:
        return TypeAdapter(int | float | bool).validate_json(text.lower())
    except ValueError:
        raise CardkitError(f"{what} must be a number, not {quoted(text)}.") from None


def _short(cell: object) -> str:
    return "nothing" if cell in (None, "") else quoted(cell)
