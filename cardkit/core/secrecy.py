"""Whether a move must be kept secret, going by where the cards that it names have gone."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from cardkit.core.declarations import EVERYBODY
from cardkit.core.engine import Engine
from cardkit.core.events import Event, Place, Shown, TableCleared, Transferred, of_kind
from cardkit.core.moves import Move
from cardkit.core.piles import piles_of
from cardkit.core.sightings import frozen, parts_of
from cardkit.core.words import plain

Judge = Callable[[Engine, int, Move], bool]  # whether a seat may make a move


def named_in(move: Any, cards: Iterable[Any]) -> list[Any]:
    """Those of these cards that a move names: as one of its parts, or in its words."""
    if not isinstance(move, Move):
        return [card for card in cards if card in move.cards]
    if move.card is not None or move.target is not None or move.seat is not None:
        parts = (*move.cards, *(move.target if type(move.target) is tuple else (move.target,)))
        return [card for card in cards if card in parts]
    words = _spaced(move.verb)
    return [card for card in cards if _spaced(str(card)) in words]


def _spaced(text: str) -> str:
    """Its words, numbers and signs, with one space on each side of each."""
    parts = re.findall(r"\d+|[^\W\d_]+|\S", plain(text))
    return f" {' '.join(parts)} "


class Whereabouts:
    """Where a move's cards lie before it, among the piles that some seats do not see."""

    def __init__(self, engine: Engine, seat: int, move: Move, is_legal: Judge) -> None:
        self.private: dict[Place, list[Any]] = {}
        self.unseen: dict[Place, list[Any]] = {}  # by its player
        for (name, owner), pile in piles_of(engine).items():
            seen_by = engine._declared.piles[name].seen_by
            if not seen_by.includes(seat, owner):
                self.unseen[name, owner] = pile[:]
            elif seen_by is not EVERYBODY:
                self.private[name, owner] = pile[:]
        # A card that its player cannot see may be picked, as after a peek, or only guessed at.
        hidden = named_in(move, (card for pile in self.unseen.values() for card in pile))
        if hidden and not _is_a_guess(engine, seat, move, self.unseen, hidden, is_legal):
            self.private |= self.unseen
        self.cards = named_in(move, (card for pile in self.private.values() for card in pile))
        self.in_sight = _in_sight(engine) if self.cards else []
        self.shuffles = len(engine._chance.outcomes)

    def went_unseen(self, engine: Engine, events: Sequence[Event]) -> bool:
        """Whether one of them has since moved or been shown, and not everybody saw it."""
        for card in self.cards:
            if any(card in shown.cards for shown in of_kind(Shown, events)):
                return True
            told = [event for event in of_kind(Transferred, events) if card in event.cards]
            if any(one.source in self.private and one.shown_to is not None for one in told):
                return True
            seen_to_go = any(event.shown_to is None for event in told)
            if not seen_to_go and self._moved_by_hand(engine, card, events):
                return True
        return False

    def _moved_by_hand(self, engine: Engine, card: Any, events: Sequence[Event]) -> bool:
        """Whether it went, by a list's own methods, to where not everybody sees it."""
        for cleared in of_kind(TableCleared, events)[:1]:
            engine = cleared.engine
        piles, gone, reordered = piles_of(engine), 0, False
        for place, before in self.private.items():
            after = piles[place]
            gone += max(0, before.count(card) - after.count(card))
            if card in before and before != after and len(before) == len(after):
                reordered |= before.count(card) == after.count(card)
        arrived = _in_sight(engine).count(card) - self.in_sight.count(card)
        if arrived <= 0 and (reordered or self._put_away(engine, events)):
            return True
        return gone > arrived

    def _put_away(self, engine: Engine, events: Sequence[Event]) -> bool:
        """Whether one was put in a hidden pile. Its player may have drawn an equal one since."""
        if len(engine._chance.outcomes) > self.shuffles:
            return False
        piles, targets = piles_of(engine), [one.target for one in of_kind(Transferred, events)]
        for place, before in self.unseen.items():
            if place not in targets and not _only_lost_cards(before, piles[place]):
                others = [card for card in piles[place] if card not in self.cards]
                if _only_lost_cards(before, others):
                    return True
        return False


def _is_a_guess(
    engine: Engine,
    seat: int,
    move: Move,
    unseen: Iterable[Place],
    cards: list[Any],
    is_legal: Judge,
) -> bool:
    """Whether the move could be made if those piles, and the secret state, lacked these cards."""
    other, plan = engine.copy(), engine._declared
    stand_in = next((card for card in engine.cards() if card not in cards), cards[0])
    piles = piles_of(other)
    for place in unseen:
        piles[place][:] = [stand_in if card in cards else card for card in piles[place]]
    for name in (*plan.secrets, *plan.turn_secrets):
        if any(part in cards for part in parts_of(frozen(getattr(engine, name)))):
            other._reset([name])
    try:
        return is_legal(other, seat, move)
    except Exception:  # The rules cannot do without those cards.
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
