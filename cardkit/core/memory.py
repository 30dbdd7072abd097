"""What a seat remembers of cards that it cannot see, and a deal of them that fits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.events import Began, Event, LookedFor, Moved, Place, RoundEnded, Transferred
from cardkit.core.machinery import new_engine
from cardkit.core.piles import census, hand_of, piles_of
from cardkit.core.rules import Rules
from cardkit.core.views import View, with_gaps

Could = frozenset[Any]  # the cards that one card may be
TRIAL_DEALS = 12


@lru_cache(maxsize=64)
def dealt(rules: Rules, players: int) -> tuple[Counter[Any], dict[Place, list[Could]]]:
    """The deck, and what each card of each pile may be after a deal, as anybody could work out.

    A pile that is the same in every trial is known. Others may hold what was shuffled with them.
    """
    engines = [new_engine(rules, players, Chance(seed)) for seed in range(TRIAL_DEALS)]
    for engine in engines:
        engine.set_up()
    trials, shuffles = [piles_of(engine) for engine in engines], engines[0]._chance.outcomes
    start = {}
    for place, pile in trials[0].items():
        if all(trial[place] == pile for trial in trials):
            start[place] = [frozenset([card]) for card in pile]
        else:
            met = frozenset(card for trial in trials for card in trial[place])
            start[place] = [met.union(*(s for s in shuffles if not met.isdisjoint(s)))] * len(pile)
    return Counter(engines[0].cards()), start


class Memory:
    """For each card of each pile, what it may be. It hears only what its seat may see."""

    def __init__(self, rules: Rules, players: int) -> None:
        self.counts, self.start = dealt(rules, players)
        self.deck = frozenset(self.counts)
        self.hear(RoundEnded())

    def hear(self, event: Event) -> None:
        if isinstance(event, Began | RoundEnded):
            self.piles = {place: could[:] for place, could in self.start.items()}
            self.dealing = True
        elif isinstance(event, Moved):
            self.dealing = False
        elif isinstance(event, Transferred) and not self.dealing:
            self.piles[event.target] += self._taken(self.piles[event.source], event.cards)
        elif isinstance(event, LookedFor):
            self._narrow(self.piles[event.place], event.cards, event.found)

    def _taken(self, pile: list[Could], cards: Sequence[Any]) -> list[Could]:
        if cards[0] is not None:
            for card in cards:
                if fits := [could for could in pile if card in could] or pile:
                    pile.remove(min(fits, key=len))
            return [frozenset([card]) for card in cards]
        if len(cards) == len(pile):
            taken, pile[:] = pile[:], []
            return taken
        # Any of them may have gone.
        any_of = frozenset().union(*set(pile)) or self.deck
        pile[:] = [any_of] * (len(pile) - len(cards))
        return [any_of] * len(cards)

    def _narrow(self, pile: list[Could], cards: Could, found: bool) -> None:
        if not found:
            pile[:] = [could - cards or self.deck - cards for could in pile]
        elif not any(could <= cards for could in pile):
            # If it was a looser card, that one can stand for whatever this one was.
            for could in sorted((could for could in pile if could & cards), key=len)[:1]:
                pile[pile.index(could)] = could & cards

    def fill(self, engine: Engine, rng: Random) -> None:
        """Put a card in the place of each None of which something is known."""
        gaps, unseen = [], None
        for place, pile in piles_of(engine).items():
            known = [could for could in self.piles[place] if len(could) < len(self.deck)]
            if known and pile and pile[0] is None:
                unseen = unseen or self.counts - Counter(census(engine))
                # A card may have left the pile with no event to say so.
                known = [could for could in known if not could.isdisjoint(unseen)]
                known = rng.sample(known, min(len(known), len(pile)))
                places = rng.sample(range(len(pile)), len(known))
                gaps += [(could, pile, at) for could, at in zip(known, places, strict=True)]
        if unseen:
            _fill(gaps, list(unseen.elements()), rng)


def _fill(gaps: list[tuple[Could, list[Any], int]], unseen: list[Any], rng: Random) -> None:
    """The most particular first. One that finds no card takes another gap's, which tries again."""
    gaps.sort(key=lambda gap: len(gap[0]) + rng.random())
    filled: list[tuple[Could, list[Any], int]] = []
    for gap in gaps:
        for _ in gaps:
            could, pile, at = gap
            if fits := [card for card in unseen if card in could]:
                pile[at] = rng.choice(fits)
                unseen.remove(pile[at])
                filled.append(gap)
                break
            if not (holders := [n for n, (_, p, i) in enumerate(filled) if p[i] in could]):
                break
            filled.append(gap)
            _, other, there = gap = filled.pop(rng.choice(holders))
            pile[at], other[there] = other[there], None


def imagine(view: View, rng: Random, hands: Mapping[int, Sequence[Any]] = {}) -> Engine:
    """A game that fits `view` and these known `hands`, with all other cards dealt by `rng`."""
    engine = with_gaps(view, Chance(rng.getrandbits(32)))
    if not engine._declared.imaginable:
        raise CardkitError("The size of a pile is secret, so this game cannot be imagined.")
    for seat, hand in hands.items():
        hand_of(engine, seat)[:] = hand
    (view.remembered or Memory(view.rules, view.players)).fill(engine, rng)
    if any(None in pile for pile in piles_of(engine).values()):
        engine._redeal(rng)
    return engine
