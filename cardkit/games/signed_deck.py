"""The deck of signed numbers that Absolute and Eins share."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from cardkit.core.declarations import NOBODY, OWNER, Pile, option, stateless
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.piles import census
from cardkit.core.positions import Position
from cardkit.core.rulebook import Rule
from cardkit.core.words import counted, plain, quoted

SUITS = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs", "M": "moons", "T": "towers"}
SYMBOLS = dict(zip(SUITS, "♠♥♦♣☾♜", strict=True))
CARD_PATTERN = r"[+-]? ?\d{1,2} ?[shdcmt](?![a-z])"
MOST_CARDS = 300

DECK = Rule(
    "deck", "the deck", "published", "The cards are numbered up to {highest} in both signs."
)
SUITS_RULE = Rule(
    "suits",
    "the suits",
    "assumed",
    "There are {suits:suit}, with {zeros:zero} in each.",
    lambda rules: f"That makes {counted(len(rules.cards()), 'card')}.",
)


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


class DeckRules(Engine):
    """What the games of this deck share."""

    suits: int = option(
        4, "Suits", "How many suits the deck has.", "assumed", low=1, high=len(SUITS)
    )
    highest: int = option(
        10, "Highest number", "Cards run up to this number, in both signs.", "published",
        low=1, high=20,
    )  # fmt: skip
    zeros: int = option(2, "Zeros per suit", "They take turns to be +0 and -0.", "assumed", high=6)

    hands: list[list[Card]] = Pile(each_seat=True, seen_by=OWNER)
    stock: list[Card] = Pile(seen_by=NOBODY)
    discards: list[Card] = Pile()

    @DECK
    @SUITS_RULE
    @stateless
    def cards(self) -> tuple[Card, ...]:
        """The whole deck."""
        return _deck(self.suits, self.highest, self.zeros)

    def refill_stock(self, occasion: str) -> None:
        """Shuffle all discards but the top one into a new stock."""
        self.stock = self.shuffled(self.discards[:-1], occasion)
        del self.discards[:-1]
        self.say("The discards were shuffled into a new stock.")

    def arrange_stock(self, position: Position) -> None:
        """The stock that a position gives, or else the cards that it names nowhere, shuffled."""
        given = position.given.get("stock") is not None
        self.stock = read_cards(position.pile("stock", str, MOST_CARDS)) if given else []
        left = Counter(self.cards())
        for one in census(self):
            if one not in left:
                raise CardkitError(f"The position holds {one}, which is not in this deck.")
            if not left[one]:
                raise CardkitError(f"The position holds {one} more often than the deck does.")
            left[one] -= 1
        if not given:
            self.stock = self.shuffled(left.elements(), "deal")


@cache
def _deck(suits: int, highest: int, zeros: int) -> tuple[Card, ...]:
    faces = [(sign, number) for sign in (-1, 1) for number in range(1, highest + 1)]
    faces += [((-1) ** index, 0) for index in range(zeros)]
    return tuple(card(*face, suit) for suit in list(SUITS)[:suits] for face in faces)


def read_cards(names: Iterable[str]) -> list[Card]:
    return [read_card(name) for name in names]
