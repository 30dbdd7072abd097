"""The arithmetic of sets: what is one, what its zeros stand for, and which cards complete one."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import TYPE_CHECKING

from cardkit.games.signed_deck import Card

if TYPE_CHECKING:
    from cardkit.games.absolute.options import AbsoluteOptions

Cards = tuple[Card, ...]


@cache
def _rank(card: Card) -> tuple[bool, int, int, str]:
    return not card.number, card.value, card.sign, card.suit


def tidy(cards: Iterable[Card]) -> Cards:
    """The one order in which cards are held and written: low to high, then zeros."""
    return tuple(sorted(cards, key=_rank))


def without(cards: Sequence[Card], gone: Iterable[Card]) -> Cards:
    rest = list(cards)
    for card in gone:
        rest.remove(card)
    return tuple(rest)


def lacking(wanted: Iterable[Card], held: Iterable[Card]) -> list[Card]:
    rest = list(wanted)
    for card in held:
        if card in rest:
            rest.remove(card)
    return rest


def total(cards: Iterable[Card]) -> int:
    return sum([card.value for card in cards])


def zeros_in(cards: Iterable[Card]) -> Cards:
    return tuple([card for card in cards if not card.number])


def reach(rules: "AbsoluteOptions", zeros: Cards) -> tuple[int, int]:
    """The least and the most that these zeros can stand for together."""
    low = high = 0
    for zero in zeros:
        if zero.sign < 0 or not rules.zero_keeps_sign:
            low -= rules.highest
        if zero.sign > 0 or not rules.zero_keeps_sign:
            high += rules.highest
    return low, high


def stand_ins(rules: "AbsoluteOptions", cards: Cards) -> list[int]:
    """What each zero stands for: the first as much as it can of what is missing, and so on."""
    missing, values = rules.target - total(cards), []
    for zero in zeros_in(cards):
        low, high = reach(rules, (zero,))
        values.append(max(low, min(missing, high)))
        missing -= values[-1]
    return values


def makes_a_set(rules: "AbsoluteOptions", cards: Cards) -> bool:
    return len(cards) >= rules.min_set and rules.is_set(cards)


@lru_cache(maxsize=4096)
def takes(held: Cards, target: int) -> list[tuple[Cards, int, Cards, int, int]]:
    """What a swap could take, and of the rest: the sum it needs, its zeros, size and largest."""
    found, missing, zeros = [], target - total(held), zeros_in(held)
    numbers = sorted([0, *[card.number for card in held]])
    for taken in dict.fromkeys([*combinations(held, 1), *combinations(held, 2)]):
        needs, left, rest = missing, zeros, numbers[:]
        for card in taken:
            needs += card.value
            rest.remove(card.number)
            left = left if card.number else without(left, (card,))
        found.append((taken, needs, left, len(rest) - 1, rest[-1]))
    return found


class Picks:
    """The ways to pick cards from a tidy hand, filed by their sum, to find those that make sets."""

    def __init__(self, rules: "AbsoluteOptions", hand: Cards, most: int) -> None:
        self.rules, self.hand, self.most = rules, hand, most
        picks: list[tuple[int, Cards]] = [(0, ())]
        for card in hand:
            if value := card.value:
                picks += [(s + value, (*cards, card)) for s, cards in picks if len(cards) < most]
        self.by_sum: dict[int, list[Cards]] = {}
        for picked, cards in picks:
            self.by_sum.setdefault(picked, []).append(cards)
        zeros = zeros_in(hand)
        self.wilds: list[Cards] = [()]
        for count in range(1, min(len(zeros), rules.zeros_per_set) + 1):
            self.wilds += dict.fromkeys(combinations(zeros, count))

    def completing(self, start: Cards, size: int) -> list[Cards]:
        """Each pick, the empty one too, that makes `start` a set of at least `size` cards."""
        if self.rules.by_sum:
            return self.supplying(
                self.rules.target - total(start), zeros_in(start), size - len(start)
            )
        # A variant has its own idea of a set, so every pick is tried.
        sizes = range(max(0, size - len(start)), self.most + 1)
        picks = dict.fromkeys(pick for count in sizes for pick in combinations(self.hand, count))
        return [pick for pick in picks if makes_a_set(self.rules, tidy(start + pick))]

    def supplying(self, needed: int, held: Cards, count: int) -> list[Cards]:
        """Each pick of at least `count` cards that, with the zeros `held`, makes up a sum."""
        found: list[Cards] = []
        if not (held or self.wilds[1:]):
            return [cards for cards in self.by_sum.get(needed, ()) if len(cards) >= count]
        for wild in self.wilds:
            if len(held) + len(wild) > self.rules.zeros_per_set:
                break
            fewest, most = count - len(wild), self.most - len(wild)
            low, high = reach(self.rules, held + wild)
            for picked in range(needed - high, needed - low + 1):
                if picked in self.by_sum:
                    found += [c + wild for c in self.by_sum[picked] if fewest <= len(c) <= most]
        return found
