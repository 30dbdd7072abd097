"""Following the cards of a guess from their slots to the piles, to see which can change places."""

from collections.abc import Iterable, Sequence
from operator import is_
from random import Random
from typing import Any, NamedTuple

from cardkit.core.chance import Chance
from cardkit.core.declarations import OTHERS
from cardkit.core.engine import Engine
from cardkit.core.events import Event, Narrowed, Place, RoundEnded, Shown, Transferred, of_kind
from cardkit.core.guesses import Guess, Planned, Slot
from cardkit.core.piles import piles_of
from cardkit.core.secrecy import named_in
from cardkit.core.sightings import Sighting, parts_of, sighting

Limit = tuple[frozenset[Any], bool]  # some cards, and whether a slot holds one of them
Limits = dict[Slot, tuple[Limit, ...]]
Lies = dict[Place, list[Slot | None]]
Sources = dict[int, list[Slot]]


class Trail(NamedTuple):
    """A guess after one move. All but `engine` and `seen` only help to find better guesses."""

    engine: Engine
    seen: Sighting
    lies: Lies  # the slot of each card in the piles that are hidden
    held: dict[str, Slot]  # the slot of a card that is a turn's secret
    sources: Sources  # by a card's id, where it came from to this move
    fixed: frozenset[Slot]  # those whose card has been seen
    limits: Limits
    derived: bool  # whether secret state may have been worked out from hidden cards

    def allows(self, slot: Slot, card: Any) -> bool:
        return all((card in cards) == within for cards, within in self.limits.get(slot, ()))

    def may_swap(self, guess: Guess, one: Slot, other: Slot) -> bool:
        if one in self.fixed or other in self.fixed:
            return False
        return self.allows(one, guess.card_in(other)) and self.allows(other, guess.card_in(one))

    def hidden_slots(self) -> list[Slot]:
        return [slot for slots in self.lies.values() for slot in slots if slot]

    def slots_at(self, place: Place) -> list[Slot]:
        return [slot for slot in self.lies.get(place, ()) if slot and slot not in self.fixed]

    def engine_for(self, guess: Guess) -> Engine:
        """The engine, with the cards that the guess now has in the slots."""
        engine = self.engine.copy()
        piles = piles_of(engine)
        for place, slots in self.lies.items():
            for at, slot in enumerate(slots):
                if slot:
                    piles[place][at] = guess.orders[slot[0]][slot[1]]
        for name, slot in self.held.items():
            setattr(engine, name, guess.card_in(slot))
        return engine


def followed(guess: Guess, number: int, before: Trail | None, rng: Random) -> Trail | None:
    """Play one move of a guess, and follow its cards. None if the rules do not allow it."""
    chance = Planned(guess, number, rng, traced=True)
    start = before.engine_for(guess) if before else None
    step = guess.played(number, start, chance, rng)
    if not step:
        return None
    engine, seat, events = step.engine, guess.first.seat, step.events
    earlier = before.hidden_slots() if before else []
    sources, seen = by_card(guess, earlier), sighting(engine, seat, events)
    if before and seen.move is None:
        parts = [part for part in parts_of(step.move) if id(part) in sources]
        guess.secrets[number] = step.move, {part: sources[id(part)][0] for part in parts}
    unchanged = _unchanged(before.lies, start, engine) if before and start else {}
    if RoundEnded() in events:  # The same cards now come from other slots.
        events, unchanged = events[events.index(RoundEnded()) :], {}
    # Cards may be shuffled only to be shown in some order, and stay where they lie.
    stayed = [slot for slots in unchanged.values() for slot in slots if slot]
    for moved in of_kind(Transferred, events) if unchanged and chance.outcomes else ():
        if moved.source[1] is not None and moved.target[1] is not None:
            stayed += _slots_of(moved.cards, sources)
    for count, order in enumerate(chance.outcomes):
        sources |= by_card(guess, (((number, count), at) for at in range(len(order))))
    if chance.outcomes:
        sources |= by_card(guess, stayed)
    for twin in guess.twins & sources.keys():
        sources[twin] = sources[twin] * 2  # Even if it has one slot, this card may be its twin.
    lies, in_sight = _lies(engine, seat, sources, before.lies if before else {}, unchanged)
    hidden = set().union(*lies.values())
    fixed = set(before.fixed if before else ())
    fixed.update(s for card in in_sight for s in sources.get(id(card), ()) if s not in hidden)
    fixed.update(_played_away(guess, seen, set(earlier) - hidden))
    for event in events:
        if isinstance(shown := event.seen_by(seat), Transferred | Shown):
            fixed.update(_slots_of(shown.cards, sources))
    held = {
        name: slot
        for name in engine._declared.turn_secrets
        for slot in _slots_of([getattr(engine, name)], sources)
    }
    if engine.current == seat:
        fixed.update(held.values())
    limits = _limits(events, before.limits if before else {}, sources, fixed)
    if before and start and seen.move is not None and seen == guess.sightings[number]:
        if number not in guess.clues:
            told_outright = chance.outcomes or any(of_kind(Narrowed, events))
            guess.clues[number] = {} if told_outright else _clues(guess, number, start, unchanged)
        for slot, cards in guess.clues[number].items():
            limits = limits | {slot: (*limits.get(slot, ()), (cards, True))}
    has_secrets = bool(chance.outcomes) or seen.move is None
    derived = bool(before and before.derived) or (has_secrets and _secrets_set(engine, before))
    if engine.current == seat:  # It may have been told something of a card, in words.
        usual = engine._declared.defaults
        told = [name for name in engine._declared.turn_secrets if name not in held]
        derived = derived or any(getattr(engine, name) != usual[name] for name in told)
    return Trail(engine, seen, lies, held, sources, frozenset(fixed), limits, derived)


def by_card(guess: Guess, slots: Iterable[Slot]) -> Sources:
    """These slots, by the id of their card. Only a card that cannot be marked has several."""
    found: Sources = {}
    for slot in slots:
        found.setdefault(id(guess.orders[slot[0]][slot[1]]), []).append(slot)
    return found


def _slots_of(cards: Iterable[Any], sources: Sources) -> list[Slot]:
    """The slots of those cards that have just one."""
    return [slots[0] for card in cards if len(slots := sources.get(id(card), [])) == 1]


def _unchanged(lies: Lies, before: Engine, after: Engine) -> Lies:
    """Those of the hidden piles that a move has left alone."""
    old, new = piles_of(before), piles_of(after)
    return {
        place: slots
        for place, slots in lies.items()
        if len(slots) == len(new[place]) and all(map(is_, old[place], new[place]))
    }


def _lies(
    engine: Engine, seat: int | None, sources: Sources, before: Lies, unchanged: Lies
) -> tuple[Lies, list[Any]]:
    """The slots of the cards in the piles that this seat cannot see, and the cards that it can."""
    lies = dict(unchanged)
    in_sight, unsure = list(engine.laid_out()), []
    for place, pile in piles_of(engine).items():
        if engine._declared.piles[place[0]].seen_by.includes(seat, place[1]):
            in_sight += pile
            continue
        if place in unchanged:
            continue
        choices = [sources.get(id(card), ()) for card in pile]
        lies[place] = [slots[0] if len(slots) == 1 else None for slots in choices]
        unsure += [
            (_strangeness(slot, at, lies[place], before.get(place, [])), place, at, slot)
            for at, slots in enumerate(choices)
            if len(slots) > 1
            for slot in slots
        ]
    taken = set().union(*unchanged.values()) if unsure else set()
    for _, place, at, slot in sorted(unsure, key=lambda choice: choice[0]):
        if lies[place][at] is None and slot not in taken:
            lies[place][at] = slot
            taken.add(slot)
    return lies, in_sight


def _strangeness(slot: Slot, at: int, pile: list[Slot | None], before: list[Slot | None]) -> int:
    """Of equal cards, the likeliest has stayed where it was, or was shuffled next to its pile."""
    if slot in before:
        return abs(before.index(slot) - at)
    beside = [one[1] for one in pile[max(0, at - 1) : at + 2] if one]
    return 1_000 + min((abs(slot[1] - place) for place in beside), default=0)


def _played_away(guess: Guess, seen: Sighting, gone: set[Slot]) -> list[Slot]:
    """Of the slots that have left the hidden piles, those whose card a public move named."""
    return [slot for slot in gone if seen.move and named_in(seen.move, [guess.card_in(slot)])]


def _limits(events: Sequence[Event], limits: Limits, sources: Sources, fixed: set[Slot]) -> Limits:
    """What the slots must and must not hold, with what this move showed."""
    for event in of_kind(Narrowed, events):
        limit = event.cards, event.found
        cards = [card for card in event.held if (card in event.cards) == event.found]
        slots = _slots_of(cards, sources)
        if event.found:  # One card is enough to account for it, and may be known already.
            known = [slot for slot in slots if slot in fixed or limit in limits.get(slot, ())]
            slots = [] if known or len(slots) < len(cards) else slots[:1]
        new = [slot for slot in slots if limit not in limits.get(slot, ())]
        limits = limits | {slot: (*limits.get(slot, ()), limit) for slot in new}
    return limits


def _clues(guess: Guess, number: int, start: Engine, lies: Lies) -> dict[Slot, frozenset[Any]]:
    """What a move told this seat of each card that only the others see, found by trying all."""
    seat, rng, found = guess.first.seat, Random(0), {}

    def fits(place: Place, changes: dict[int, Any]) -> bool:
        engine = start.copy()
        for at, card in changes.items():
            piles_of(engine)[place][at] = card
        step = guess.played(number, engine, Chance(0), rng)
        return bool(step and sighting(step.engine, seat, step.events) == guess.sightings[number])

    for place, slots in lies.items():
        if start._declared.piles[place[0]].seen_by is not OTHERS:
            continue
        pile, deck = piles_of(start)[place], frozenset(start.cards())
        for at, slot in enumerate(slots):
            cards = frozenset(card for card in deck if fits(place, {at: card}))
            others = [other for other, card in enumerate(pile) if card not in cards]
            # If another card of the pile may take its place, the clue was about the whole pile.
            whole = any(fits(place, {at: pile[other], other: pile[at]}) for other in others)
            if slot and cards != deck and not whole:
                found[slot] = cards
    return found


def _secrets_set(engine: Engine, before: Trail | None) -> bool:
    plan = engine._declared
    for name in plan.secrets:
        usual = [plan.defaults[name]] * engine.players if name in plan.each_seat else None
        old = getattr(before.engine, name) if before else usual or plan.defaults[name]
        if getattr(engine, name) != old:
            return True
    return False
