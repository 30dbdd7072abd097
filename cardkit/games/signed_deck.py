"""The deck of signed numbers that Absolute and Eins share."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from random import Random
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from cardkit.core.errors import CardkitError
from cardkit.core.paper import Face
from cardkit.core.rules import Rule, Rules, option
from cardkit.core.words import counted, plain, quoted

SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs", "M": "moons", "T": "towers"}
SYMBOLS = dict(zip(SUITS, "♠♥♦♣☾♜", strict=True))
CARD_PATTERN = r"[+-]? ?\d{1,2} ?[shdcmt](?![a-z])"
MOST_CARDS = 300

DECK_RULES = [
    Rule("the deck", "published", "The deck has 88 cards, numbered up to 10 in both signs.",
         ("highest",)),
    Rule("the suits", "assumed",
         "There are four suits, each with -10 to -1, -0, +0 and +1 to +10. The real suits' names "
         "are unknown; ours are spades, hearts, diamonds and clubs.", ("suits", "zeros")),
]  # fmt: skip


@dataclass(frozen=True, slots=True, eq=False)
class Card:
    """Made only by `card`, so equal cards are one object and compare at once."""

    sign: int
    number: int
    suit: str
    value: int

    @property
    def face(self) -> str:
        return signed(self.sign, self.number)

    def __repr__(self) -> str:
        return self.face + self.suit

    def __reduce__(self) -> tuple[Any, ...]:
        return card, (self.sign, self.number, self.suit)

    def __lt__(self, other: "Card") -> bool:
        return _order(self) < _order(other)


@cache
def card(sign: int, number: int, suit: str, /) -> Card:
    return Card(sign, number, suit, sign * number)


@cache
def _order(one: Card) -> tuple[int, int, int]:
    return one.value, one.sign, list(SUITS).index(one.suit)


def signed(sign: int, number: int) -> str:
    return f"{'+' if sign > 0 else '-'}{number}"


def read_card(text: str) -> Card:
    typed = plain(text)
    if not re.fullmatch(CARD_PATTERN, typed):
        raise CardkitError(f"{quoted(text)} is not a card. Write cards like +7S, -10H or -0C.")
    typed = typed.replace(" ", "")
    return card(-1 if typed[0] == "-" else 1, abs(int(typed[:-1])), typed[-1].upper())


class DeckRules(Rules):
    suits: int = option(4, "Suits", "assumed", "How many suits the deck has.", ge=1, le=len(SUITS))
    highest: int = option(
        10, "Highest number", "published", "Cards run up to this number, in both signs.",
        ge=1, le=20,
    )  # fmt: skip
    zeros: int = option(
        2, "Zeros per suit", "assumed", "They take turns to be +0 and -0.", ge=0, le=6
    )

    def cards(self) -> tuple[Card, ...]:
        """The whole deck."""
        return _deck(self.suits, self.highest, self.zeros)


@cache
def _deck(suits: int, highest: int, zeros: int) -> tuple[Card, ...]:
    faces = [(sign, number) for sign in (-1, 1) for number in range(1, highest + 1)]
    faces += [((-1) ** index, 0) for index in range(zeros)]
    return tuple(card(*face, suit) for suit in list(SUITS)[:suits] for face in faces)


def spelled(sentence: str) -> str:
    """A sentence with its cards as they look. U+FE0E asks for a glyph, not an emoji."""
    return re.sub(
        r"(?<!\w)([+-])(\d+)([SHDCMT]?)\b",
        lambda found: (
            found[1].replace("-", "−") + found[2] + (found[3] and SYMBOLS[found[3]] + "\ufe0e")
        ),
        sentence,
    )


def faces(rules: DeckRules, players: int) -> list[Face]:
    return [
        Face(
            text=spelled(one.face),
            label=SUITS[one.suit] + " · wild" * (not one.number),
            corner=spelled(one.face),
            mark=SYMBOLS[one.suit],
            framed=one.sign < 0,
        )
        for one in sorted(rules.cards(), key=lambda one: (list(SUITS).index(one.suit), one))
    ]


def deck_in_words(rules: DeckRules) -> str:
    return (
        f"The deck has {counted(len(rules.cards()), 'card')}: {counted(rules.suits, 'suit')} from "
        f"−{rules.highest} to +{rules.highest}, with {counted(rules.zeros, 'zero')} in each."
    )


Pile = Annotated[list[str], Field(max_length=MOST_CARDS)]


class DeckPosition(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    hands: list[Pile]
    top: str
    stock: Pile | None = None


def read_cards(names: Iterable[str]) -> list[Card]:
    return [read_card(name) for name in names]


def deal_unseen(
    rules: DeckRules,
    seen: Iterable[Card],
    known: Mapping[int, Sequence[Card]],
    sizes: Sequence[int],
    rng: Random,
) -> tuple[list[list[Card]], list[Card]]:
    """Hands of these sizes, the known ones as they are, and the other unseen cards."""
    unseen = rest_of_deck(rules, [*seen, *(card for hand in known.values() for card in hand)])
    unseen.sort(key=lambda _: rng.random())
    hands = [
        list(known[seat]) if seat in known else [unseen.pop() for _ in range(size)]
        for seat, size in enumerate(sizes)
    ]
    return hands, unseen


def rest_of_deck(rules: DeckRules, named: Iterable[Card]) -> list[Card]:
    """The cards that a position names nowhere. It may not name more than the deck holds."""
    left = Counter(rules.cards())
    for one in named:
        if one not in left:
            raise CardkitError(f"The position holds {one}, which is not in this deck.")
        if not left[one]:
            raise CardkitError(f"The position holds {one} more often than the deck does.")
        left[one] -= 1
    return list(left.elements())
