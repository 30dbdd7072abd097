"""A deck of Awesome cards and Idea cards."""

import csv
from functools import cached_property
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from cardkit.core.words import counted

MAX_CARDS = 2_000
MAX_TEXT = 200
MAX_TAGS = 20
MAX_TAG = 40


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

    def faces(self) -> list[tuple[str, Face]]:
        return [("awesome", face) for face in self.awesome] + [("idea", f) for f in self.ideas]

    def __repr__(self) -> str:
        awesome, ideas = len(self.awesome), len(self.ideas)
        return f"{counted(awesome, 'Awesome card')} and {counted(ideas, 'Idea card')}"

    __str__ = __repr__


def _our_deck() -> Deck:
    faces: dict[str, list[Face]] = {"awesome": [], "idea": []}
    with Path(__file__).with_name("deck.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            faces[row["type"]].append(Face(text=row["text"], tags=tuple(row["tags"].split())))
    return Deck(awesome=tuple(faces["awesome"]), ideas=tuple(faces["idea"]))


OUR_DECK = _our_deck()
