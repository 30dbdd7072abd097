"""Shuffles that can be written down and repeated."""

from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import TypeVar

from cardkit.core.errors import CardkitError

Card = TypeVar("Card")
Script = Iterable[Sequence[str]]  # shuffles as they are written down


class Chance:
    """The shuffles of one move or deal: made from the seed, or read from a record's `script`."""

    def __init__(self, seed: int, script: Script = ()) -> None:
        self.seed = seed
        self.script = list(script)
        self.outcomes: list[Sequence[object]] = []

    def shuffled(self, cards: Iterable[Card], occasion: str) -> list[Card]:
        """A new pile, top first. Name each `occasion` once in a game.

        Every occasion has a stream of its own, so no deal depends on how play went before it.
        """
        if self.script:
            pile = _arranged(list(cards), self.script.pop(0))
        else:
            # Python keeps random() the same from release to release, but not shuffle().
            random = Random(f"{self.seed}/{occasion}").random
            # The key is the next random number, fetched without a Python call for each card.
            pile = sorted(cards, key=partial(next, iter(random, None)))
        self.outcomes.append(tuple(pile))
        return pile

    def written(self) -> list[list[str]]:
        """The shuffles so far, as a record holds them."""
        return [[str(card) for card in pile] for pile in self.outcomes]


def _arranged(cards: list[Card], order: Sequence[str]) -> list[Card]:
    if sorted(map(str, cards)) != sorted(order):
        raise CardkitError("A shuffle does not hold the cards that were shuffled.")
    by_name = {str(card): card for card in cards}
    return [by_name[name] for name in order]
