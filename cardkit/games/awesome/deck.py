"""A deck of Awesome cards and Idea cards."""

from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

MAX_CARDS = 2_000
MAX_TEXT = 200
MAX_TAGS = 20
MAX_TAG = 40
# Marks a workbook's date or formatted number: harmless in a title, but what was typed is lost.
NOT_TEXT = "\uffff"


class Face(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    text: str = Field(min_length=1, max_length=MAX_TEXT)
    tags: tuple[Annotated[str, Field(max_length=MAX_TAG)], ...] = Field((), max_length=MAX_TAGS)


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

    def __repr__(self) -> str:
        return f"{len(self.awesome)} Awesome cards and {len(self.ideas)} Idea cards"

    __str__ = __repr__
