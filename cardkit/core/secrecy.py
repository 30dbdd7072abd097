"""Whether a move must be kept secret, going by where the cards that it names have gone.

That a move is secret is itself seen by all. So it must not hang on an equal card that merely
happens to be held, drawn or shown.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from cardkit.core.declarations import EVERYBODY
from cardkit.core.engine import Engine
from cardkit.core.events import Event, Place, Shown, TableCleared, Transferred, of_kind
from cardkit.core.moves import Move
from cardkit.core.piles import piles_of
from cardkit.core.sightings import frozen, parts_of
from cardkit.core.words import plain

Judge = Callable[[Engine, int, Move], bool]  # whether a seat may make a move
Piles = dict[Place, list[Any]]


def named_in(move: Any, cards: Iterable[Any]) -> list[Any]:
    """Those of these cards that a move names: as one of its parts, or in its words."""
    if not isinstance(move, Move):
        return [card for card in cards if card in move.cards]
    parts = _parts(move)
    words = _spaced(" ".join([part for part in (move.verb, *parts) if isinstance(part, str)]))
    return [card for card in cards if card in parts or _spaced(str(card)) in words]


def _parts(move: Move) -> tuple[Any, ...]:
    return *move.cards, move.target, *(move.target if type(move.target) is tuple else ())


@lru_cache(maxsize=8192)
def _spaced(text: str) -> str:
    """Its words, numbers and signs, with one space on each side of each."""
    parts = re.findall(r"\d+|[^\W\d_]+|\S", plain(text))
    return f" {' '.join(parts)} "


class Whereabouts:
    """Where the cards lie before a move, among the piles that some seats do not see."""

    def __init__(self, engine: Engine, seat: int, move: Move, is_legal: Judge) -> None:
        self.before, self.seat, self.move, self.is_legal = engine.copy(), seat, move, is_legal
        self.shuffles = len(engine._chance.outcomes)
        self.private: Piles = {}
        self.unseen: Piles = {}  # by its player too
        for (name, owner), pile in piles_of(self.before).items():
            seen_by = engine._declared.piles[name].seen_by
            if not seen_by.includes(seat, owner):
                self.unseen[name, owner] = pile
            elif seen_by is not EVERYBODY:
                self.private[name, owner] = pile
        hidden = self.private | self.unseen
        self.cards = set(named_in(move, (card for pile in hidden.values() for card in pile)))

    def went_unseen(self, engine: Engine, events: Sequence[Event]) -> bool:
        """Whether the move has done something with one of them that not everybody saw."""
        for cleared in of_kind(TableCleared, events)[:1]:
            engine = cleared.engine
        for card in self.cards:
            if self._is_laid_open(card, self.private, engine, events):
                continue
            if self._needs(card, self.unseen):  # It was picked, as after a peek or in a search.
                if not self._is_laid_open(card, self.unseen, engine, events):
                    return True
            elif self._was_used(card, engine, events) and self._needs(card, self.private):
                return True
        return False

    def shown_to(self, engine: Engine, events: Sequence[Event]) -> tuple[int, ...]:
        """The seats that may hear a secret move, since it hides only cards that it shows them."""
        peeks = [one for one in of_kind(Shown, events) if set(one.cards) == self.cards]
        if not peeks or self.went_unseen(engine, [one for one in events if one not in peeks]):
            return ()
        return tuple(seat for one in peeks for seat in one.seats)

    def _needs(self, card: Any, piles: Piles) -> bool:
        """Whether the move is legal only since these piles, or secret state, hold the card.

        If not, it only guesses at the card, or means something else by that word or number.
        """
        other, plan = self.before.copy(), self.before._declared
        stand_in = next((one for one in other.cards() if one != card), card)
        for place, pile in piles_of(other).items():
            if place in piles or place in self.unseen:
                pile[:] = [stand_in if one == card else one for one in pile]
        for name in (*plan.secrets, *plan.turn_secrets):
            if card in parts_of(frozen(getattr(other, name))):
                other._reset([name])
        try:
            return not self.is_legal(other, self.seat, self.move)
        except Exception:  # The rules cannot do without it.
            return True

    def _is_laid_open(
        self, card: Any, piles: Piles, engine: Engine, events: Sequence[Event]
    ) -> bool:
        """Whether everybody saw it leave these piles, as often as the move names it."""
        named, seen, from_elsewhere = max(1, _parts(self.move).count(card)), 0, 0
        for one in of_kind(Transferred, events):
            if one.shown_to is None and one.source in piles:
                seen += one.cards.count(card)
            elif one.shown_to is None and one.source in self.private | self.unseen:
                from_elsewhere += one.cards.count(card)
        if seen >= named:
            return True
        arrived = _in_sight(engine).count(card) - _in_sight(self.before).count(card)
        return arrived - from_elsewhere >= named

    def _was_used(self, card: Any, engine: Engine, events: Sequence[Event]) -> bool:
        """Whether it was shown in a peek, or has moved: by a helper, or by a list's own methods."""
        if any(card in one.cards and self.cards >= {*one.cards} for one in of_kind(Shown, events)):
            return True
        sources = {one.source for one in of_kind(Transferred, events) if card in one.cards}
        if sources & self.private.keys():
            return True
        if sources - self.unseen.keys():  # It meant one that lay in sight.
            return False
        piles = piles_of(engine)
        for place, before in self.private.items():
            after = piles[place]
            kept = before.count(card) == after.count(card)
            reordered = card in before and kept and before != after and len(before) == len(after)
            if reordered or before.count(card) > after.count(card):
                return True
        return self._put_away(engine, events)

    def _put_away(self, engine: Engine, events: Sequence[Event]) -> bool:
        """Whether one was put in a hidden pile. Its player may have drawn an equal one since."""
        if shuffles := engine._chance.outcomes[self.shuffles :]:
            return any(not self.cards.isdisjoint(pile) for pile in shuffles)
        piles, targets = piles_of(engine), [one.target for one in of_kind(Transferred, events)]
        for place, before in self.unseen.items():
            if place not in targets and not _only_lost_cards(before, piles[place]):
                others = [card for card in piles[place] if card not in self.cards]
                if _only_lost_cards(before, others):
                    return True
        return False


def _only_lost_cards(before: list[Any], after: list[Any]) -> bool:
    """Whether a pile is as it was, but for any cards that have left it."""
    found = 0
    for card in before:
        if found < len(after) and card == after[found]:
            found += 1
    return found == len(after)


def _in_sight(engine: Engine) -> list[Any]:
    cards = list(engine.laid_out())
    for (name, _), pile in piles_of(engine).items():
        if engine._declared.piles[name].seen_by is EVERYBODY:
            cards += pile
    return cards
