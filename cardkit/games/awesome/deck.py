"""A deck of Awesome cards and Idea cards."""

import re
import unicodedata
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from cardkit.core.errors import CardkitError
from cardkit.core.words import counted

MAX_CARDS = 2_000
MAX_TEXT = 200
MAX_TAGS = 20
MAX_TAG = 40
# Starts a workbook's cell that is not what was typed, and says why. In a title it is harmless.
NOT_TEXT = "\uffff"
TAGS_AT_END = re.compile(r"\[tags:([^\[\]]*)\]$", re.I)
_SHEET_ERROR = re.compile(r"#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|ERROR)!)")


class Face(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field(min_length=1, max_length=MAX_TEXT)
    tags: tuple[Annotated[str, Field(max_length=MAX_TAG)], ...] = Field((), max_length=MAX_TAGS)


def tidy(text: str) -> str:
    visible = text.replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def checked_face(where: str, text: str, tags: str) -> Face:
    """A card from its cells, or an error that starts with `where`."""
    if len(text + tags) > 50 * MAX_TEXT:  # Tidying a long run of accents takes quadratic time.
        raise CardkitError(f"{where} has {len(text + tags):,} characters; a card holds {MAX_TEXT}.")
    text = tidy(text)
    labels = tuple(dict.fromkeys(re.findall(r"[^\s,;|\[\]]+", tidy(tags).lower())))
    if not text:
        raise CardkitError(f"{where} has a type but no text.")
    if text.startswith(NOT_TEXT) or _SHEET_ERROR.fullmatch(text):
        held = text[1:] if text.startswith(NOT_TEXT) else f"the error {text}"
        raise CardkitError(f"{where} holds {held}. Format the cell as Text, and type it again.")
    if len(text) > MAX_TEXT:
        raise CardkitError(f"{where} has {len(text)} characters; a card holds {MAX_TEXT}.")
    if re.search("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", text + "".join(labels)):
        raise CardkitError(f"{where} holds a character that cannot be printed.")
    if len(labels) > MAX_TAGS or any(len(label) > MAX_TAG for label in labels):
        raise CardkitError(f"{where} may have {MAX_TAGS} tags of {MAX_TAG} letters at most.")
    return Face(text=text, tags=labels)


class Card(NamedTuple):
    kind: str  # "A" or "I"
    number: int  # its place among the deck's cards of that kind, from 1
    text: str
    tags: frozenset[str]

    def __repr__(self) -> str:
        return f"{self.kind}{self.number}"


class Deck(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    awesome: tuple[Face, ...] = Field(max_length=MAX_CARDS, fail_fast=True)
    ideas: tuple[Face, ...] = Field(max_length=MAX_CARDS, fail_fast=True)

    @cached_property
    def cards(self) -> dict[str, tuple[Card, ...]]:
        """By kind."""
        return {
            kind: tuple(Card(kind, n, f.text, frozenset(f.tags)) for n, f in enumerate(faces, 1))
            for kind, faces in (("A", self.awesome), ("I", self.ideas))
        }

    def faces(self) -> list[tuple[str, Face]]:
        return [("awesome", face) for face in self.awesome] + [("idea", f) for f in self.ideas]

    def as_lines(self) -> str:
        """The deck as a person would type it."""
        lines = []
        for kind, face in self.faces():
            tagged = face.tags or TAGS_AT_END.search(face.text)
            lines.append(f"{kind}: {face.text}" + f" [tags: {' '.join(face.tags)}]" * bool(tagged))
        return "\n".join(lines)

    def __repr__(self) -> str:
        awesome, ideas = len(self.awesome), len(self.ideas)
        return f"{counted(awesome, 'Awesome card')} and {counted(ideas, 'Idea card')}"

    __str__ = __repr__
