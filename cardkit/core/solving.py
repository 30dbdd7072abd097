"""Finding a guess that fits all that a seat has seen, a move at a time.

Where a move does not fit, cards change slots until it does. What was seen suggests which, and
chance does the rest.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from itertools import count, takewhile
from random import Random
from typing import Any

from cardkit.core.events import Arranged, LookedFor, Place, Transferred
from cardkit.core.guesses import Guess, Slot, marked
from cardkit.core.moves import Move
from cardkit.core.secrecy import named_in
from cardkit.core.sightings import Sighting, differences, parts_of
from cardkit.core.trails import Trail, by_card, followed

HASTY_WORK, CAREFUL_WORK = 1_000, 15_000  # how many moves may be played out, to explain one
MENDS, CORRECTIONS = 15, 4  # for one setback, and in one mend
Pairs = list[tuple[Any, Any]]
NEVER = 10**9
FAR = 1_000  # how far from fitting a move is that cannot be made


class Solution:
    """A guess, with its trail for each move that it explains.

    A `careful` one plays the game again from any shuffle that it changes, and so always fits. A
    hasty one only swaps the cards where they now lie. That is far quicker, and usually fits.
    """

    def __init__(self, guess: Guess, careful: bool) -> None:
        self.guess, self.careful = guess, careful
        self.trails: list[Trail] = []
        self.glimpsed: frozenset[Slot] = frozenset()  # seen in some way that no trail knows of
        self.swapped_from = NEVER  # the first move whose shuffle has changed under its trail
        self.stuck = False

    def copy(self) -> "Solution":
        twin = copy(self)
        twin.guess, twin.trails = self.guess.copy(), self.trails[:]
        return twin

    def extended(self, sightings: Sequence[Sighting]) -> "Solution":
        """One that explains the next of these too, or else is `stuck`."""
        length = len(self.trails) + 1
        rng, solution = Random(length), self.copy()
        solution.guess.sightings = sightings[:length]
        # A deal has no earlier move to mend, so more work would not help.
        work = CAREFUL_WORK if self.careful and length > 1 else HASTY_WORK
        enough = self.guess.work.moves + work
        for setbacks in takewhile(lambda _: self.guess.work.moves < enough, count()):
            while (number := len(solution.trails)) < length:
                # Swapping cards where they lie does nothing to state that came from them.
                derived = bool(number and solution.trails[-1].derived)
                replaying = self.careful and setbacks % 3 in ((0, 2) if derived else (2,))
                if not (mended := solution._mended(number, rng, replaying, setbacks)):
                    solution._go_back(int(rng.random() ** 2 * (8 + setbacks)), rng)
                    break
                solution = mended
            else:
                if not self.careful or solution._replays(length, rng):
                    return solution
        solution.stuck = True
        return solution

    def _go_back(self, moves: int, rng: Random) -> None:
        """At a dead end, let some earlier moves' cards come from other slots of the same pile."""
        del self.trails[max(1, len(self.trails) - moves) :]
        for number in list(self.guess.secrets):
            if number >= len(self.trails) and rng.random() < 0.6:
                self._set_secret(number, None)
        if moves and self.trails:
            known = self.trails[-1]
            for place in known.lies:
                slots = known.slots_at(place)
                for slot in slots if place[1] is not None else ():
                    other = rng.choice(slots)
                    if slot[0] == other[0] and known.may_swap(self.guess, slot, other):
                        self._swap(slot, other)

    def _mended(
        self, number: int, rng: Random, replaying: bool, setbacks: int
    ) -> "Solution | None":
        """A copy that explains this move. Unless `replaying`, it may have spoilt earlier ones.

        After `setbacks`, a move that still fits is left as it is.
        """
        best, nearest, last = self, float(FAR), None
        wanted = self.guess.sightings[number]
        for tries in range(-1 if setbacks else 0, MENDS * (1 + setbacks % 4)):
            trial = best.copy()
            if tries in (0, 1) or (tries > 1 and (not last or rng.random() < 0.3)):
                trial._meet_needs(number, last, rng if tries else None)
            if tries > 1:
                suspects = trial._suspects(number, last, rng)
                trial._disturb([*trial.trails, *filter(None, [last])], suspects, rng, replaying)
            for _ in range(CORRECTIONS):
                if not (trial._replays if replaying else trial._catch_up)(number, rng):
                    break
                got = followed(trial.guess, number, trial.trails[-1] if number else None, rng)
                if got and got.seen == wanted:
                    trial.trails.append(got)
                    return trial
                pairs = list(differences(got.seen, wanted, got.sources)) if got else []
                distance = sum(map(_distance, pairs)) if got else FAR
                if distance <= nearest or rng.random() < 0.1:
                    best, nearest, last = trial.copy(), distance, got
                if not (got and trial._correct(got, pairs, rng, replaying)):
                    break
        return None

    def _replays(self, length: int, rng: Random) -> bool:
        """Whether the first moves fit, when they are played again from any changed shuffle."""
        del self.trails[self.swapped_from :]
        self.swapped_from = NEVER
        return self._catch_up(length, rng)

    def _suspects(self, number: int, last: Trail | None, rng: Random) -> list[Slot]:
        """Slots that may be why a move does not fit: those that it moved, or those of one pile."""
        if not number or len(self.trails) < number:
            return []
        known, mover = self.trails[-1], self.guess.sightings[number].mover
        free = {place: known.slots_at(place) for place in known.lies}
        if last and rng.random() < 0.5:
            stayed = {s for place in free for s in set(free[place]) & set(last.lies[place])}
            if moved := [slot for slots in free.values() for slot in slots if slot not in stayed]:
                return moved
        own = [slots for place, slots in free.items() if place[1] == mover and slots]
        if own and rng.random() < 0.7:
            return rng.choice(own)
        return rng.choice([slots for slots in free.values() if slots] or [[]])

    def _catch_up(self, number: int, rng: Random) -> bool:
        """Play again the moves before this one that a change has undone. All must still fit."""
        while (at := len(self.trails)) < number:
            got = followed(self.guess, at, self.trails[-1] if at else None, rng)
            if not got or got.seen != self.guess.sightings[at]:
                return False
            self.trails.append(got)
        return True

    def _swap(self, one: Slot, other: Slot) -> None:
        self.guess.swap(one, other)
        self.swapped_from = min(self.swapped_from, one[0][0])

    def _set_secret(self, number: int, move: Any) -> None:
        """Guess another secret move. With None, it is left to chance."""
        self.guess.secrets.pop(number, None)
        if move is not None:
            self.guess.secrets[number] = move, {}
        self.guess.changed(number)
        del self.trails[number:]

    def _put(
        self, slot: Slot, card: Any, known: Trail | None, kept: set[Slot], rng: Random
    ) -> bool:
        """Bring a card to a slot, from one that is not `kept`. Returns whether that was done."""
        guess, shuffle = self.guess, slot[0]
        order, old = guess.orders[shuffle], guess.card_in(slot)
        if old != card:
            free = [(shuffle, at) for at in range(len(order)) if (shuffle, at) not in kept]
            free = [one for one in free if not (known and one in known.fixed)]
            holders = [one for one in free if order[one[1]] == card]
            if not holders:
                return self._put_any(slot, card)
            rng.shuffle(holders)
            holder = min(holders, key=lambda one: bool(known and not known.allows(one, old)))
            self._swap(slot, holder)
            if known:
                self._settle(holder, known, [one for one in free if one != slot], rng)
        kept.add(slot)
        return True

    def _put_any(self, slot: Slot, card: Any) -> bool:
        """A position may hold cards that the deck has too few of."""
        guess, shuffle = self.guess, slot[0]
        if shuffle[0] or not guess.sightings[0].told(Arranged):
            return False
        if not isinstance(guess.card_in(slot), type(card)):
            return False
        guess.orders[shuffle][slot[1]], guess.loose = marked(card), guess.loose | {shuffle}
        self._swap(slot, slot)
        return True

    def _settle(self, slot: Slot, known: Trail, free: list[Slot], rng: Random) -> None:
        """If a slot may not hold its card, pass the card on until it is in one that may."""
        card_in = self.guess.card_in
        for _ in free:
            if known.allows(slot, card_in(slot)):
                return
            others = [one for one in free if known.allows(slot, card_in(one))]
            ends = [one for one in others if known.allows(one, card_in(slot))]
            if not others:
                return
            other = rng.choice(ends or others)
            self._swap(slot, other)
            slot = other

    def _meet_needs(self, number: int, last: Trail | None, rng: Random | None) -> None:
        """Put cards where this move shows that they were. With no `rng`, in the likeliest slots."""
        if len(self.trails) < number or not number:
            return
        known, seen, guess = self.trails[-1], self.guess.sightings[number], self.guess
        luck, kept = rng or Random(number), set[Slot]()
        for places, cards, lacking in self._needs(seen, known):
            for place in places:
                piles = zip(known.lies[place], _pile(known, guess, place), strict=True)
                for slot, card in piles:
                    if card in cards and (slot is None or slot in known.fixed or slot in kept):
                        lacking -= 1
            slots = [slot for place in places for slot in known.slots_at(place)]
            if rng and last:
                slots += [s for place in places for s in last.slots_at(place) if s not in slots]
            # The slots of which most is known go first, since later cards may fit only the others.
            slots.sort(
                key=lambda slot: _rank(slot, known, cards) + (9 * rng.random() if rng else 0)
            )
            for slot in slots:
                if lacking <= 0:
                    break
                if slot in kept or slot[0] not in guess.orders:
                    continue
                for card in _options(guess, slot, cards, luck):
                    if known.allows(slot, card) and self._put(slot, card, known, kept, luck):
                        lacking -= 1
                        break
        limits = dict(known.limits)
        for look in seen.told(LookedFor):
            for slot in () if look.found else known.slots_at(look.place):
                limits[slot] = (*limits.get(slot, ()), (look.cards, False))
        known = known._replace(limits=limits)
        for slot in sorted(limits.keys() - known.fixed - kept):
            if not known.allows(slot, guess.card_in(slot)):
                free = [(slot[0], at) for at in range(len(guess.orders[slot[0]]))]
                self._settle(
                    slot, known, [s for s in free if not (s in known.fixed or s in kept)], luck
                )

    def _needs(self, seen: Sighting, known: Trail) -> Iterator[tuple[list[Place], Any, int]]:
        """Hidden piles, some cards, and how many of those the piles must have held."""
        gone: Counter[tuple[Place, Any]] = Counter()
        for event in seen.told(Transferred):
            if event.source in known.lies and event.source[1] is not None:
                gone.update((event.source, card) for card in event.cards if card is not None)
        own = [place for place in known.lies if place[1] == seen.mover]
        hands = [place for place in own if _sees(known, seen.mover, place)]
        if seen.move is not None and hands:
            named = list(seen.move.cards)
            if not named:
                deck = dict.fromkeys(known.engine.cards())
                named = named_in(seen.move, deck) if isinstance(seen.move, Move) else []
                named = named or [
                    p for p in parts_of(seen.move) if type(p) is not int and p in deck
                ]
            for card, copies in Counter(named).items():
                yield hands, (card,), copies
        for (place, card), copies in gone.items():
            if _sees(known, place[1], place):  # A card of a face-down pile is not chosen.
                yield [place], (card,), copies
        for look in seen.told(LookedFor):
            if look.found and look.place in known.lies:
                yield [look.place], look.cards, 1

    def _correct(self, got: Trail, pairs: Pairs, rng: Random, replaying: bool) -> bool:
        """Put what was seen in the place of what this guess shows. Returns whether any was."""
        known = self.trails[-1] if self.trails else None
        kept, changed = set[Slot](), False
        earlier = by_card(self.guess, known.hidden_slots()) if known else {}
        secrets_first = rng.random() < 0.3
        if replaying and self.trails and rng.random() < 0.3:
            # Cards that were seen may still have come in another order.
            known, earlier = None, {}
            slots = [slot for slot in self.trails[-1].fixed if slot[0] in self.guess.orders]
            got = got._replace(sources=by_card(self.guess, sorted(slots)) | got.sources)
        for ours, theirs in pairs:
            if ours is None or theirs is None:
                continue
            if secrets_first and self._correct_secret(ours, theirs, rng):
                return True
            # A card that has been shuffled again has a new slot and an old one.
            new, old = got.sources.get(id(ours), []), earlier.get(id(ours), [])
            slots = [*new, *old] if got.fixed.intersection(new) else [*old, *new]
            for slot in rng.sample(slots, len(slots)) if rng.random() < 0.2 else slots:
                if slot in kept or (
                    known and (slot in known.fixed or not known.allows(slot, theirs))
                ):
                    continue
                if self._put(slot, theirs, known, kept, rng):
                    self.glimpsed, changed = self.glimpsed | {slot}, True
                    break
            else:
                if not changed and self._correct_secret(ours, theirs, rng):
                    return True
        return changed

    def _correct_secret(self, ours: Any, theirs: Any, rng: Random) -> bool:
        """Let a recent secret move that names one thing name another."""
        secrets = self.guess.secrets
        numbers = [n for n in sorted(secrets)[-6:] if ours in parts_of(secrets[n][0])]
        if not numbers:
            return False
        number = numbers[-1] if rng.random() < 0.7 else rng.choice(numbers)
        move = secrets[number][0]
        self._set_secret(number, type(move)(*[_replaced(part, ours, theirs) for part in move]))
        return True

    def _disturb(
        self, trails: Sequence[Trail], suspects: list[Slot], rng: Random, any_slot: bool
    ) -> None:
        """Make one change by chance. Only with `any_slot` may it go against what is known."""
        guess, known = self.guess, self.trails[-1] if self.trails else None
        shuffles = any(guess.orders.values())
        if guess.secrets and (not shuffles or rng.random() < 0.4):
            numbers = sorted(guess.secrets)
            self._set_secret(recent(numbers if any_slot else numbers[-6:], rng), None)
        elif known and suspects and rng.random() < 0.8:
            for slot in suspects if rng.random() < 0.3 else [rng.choice(suspects)]:
                others = [(slot[0], at) for at in range(len(guess.orders[slot[0]]))]
                for other in rng.sample(others, len(others)):
                    if known.may_swap(guess, slot, other) or (any_slot and rng.random() < 0.02):
                        self._swap(slot, other)
                        break
        elif shuffles:
            # What fits may be several swaps away, with nothing that fits in between.
            for _ in range(rng.choice((1, 1, 2, 3, 8)) if any_slot else 1):
                one, other = two_slots(guess, trails, rng)
                if (
                    not known
                    or known.may_swap(guess, one, other)
                    or (any_slot and rng.random() < 0.5)
                ):
                    self._swap(one, other)


def _distance(pair: tuple[Any, Any]) -> float:
    """About 1. It is less for numbers that are near each other, as a total that is nearly right."""
    if {*map(type, pair)} <= {int, float}:
        return 1 - 0.9 / (1 + abs(pair[0] - pair[1]) / 10)
    return 1


def _pile(known: Trail, guess: Guess, place: Place) -> list[Any]:
    name, owner = place
    pile = getattr(known.engine, name)
    cards = zip(known.lies[place], pile if owner is None else pile[owner], strict=True)
    return [guess.card_in(slot) if slot else card for slot, card in cards]


def _sees(known: Trail, seat: int | None, place: Place) -> bool:
    return known.engine._declared.piles[place[0]].seen_by.includes(seat, place[1])


def _rank(slot: Slot, known: Trail, cards: Any) -> int:
    limits = known.limits.get(slot, ())
    must = any(within and wanted.issubset(cards) for wanted, within in limits)
    return -FAR if must else -len(limits)


def _options(guess: Guess, slot: Slot, cards: Any, rng: Random) -> list[Any]:
    """Those of these cards that a slot might get, the one that it has first."""
    if len(cards) == 1:
        return list(cards)
    options = [card for card in dict.fromkeys(guess.orders[slot[0]]) if card in cards]
    rng.shuffle(options)
    return sorted(options, key=lambda card: card != guess.card_in(slot))


def _replaced(part: Any, old: Any, new: Any) -> Any:
    if type(part) is tuple:
        return tuple([_replaced(item, old, new) for item in part])
    return new if part == old else part


def recent(things: Sequence[Any], rng: Random) -> Any:
    """Any of them, but most likely one of the last."""
    return things[-1 - int(len(things) * rng.random() ** 3)]


def two_slots(guess: Guess, trails: Sequence[Trail], rng: Random) -> tuple[Slot, Slot]:
    """Two of one shuffle. Those in small piles, such as hands, are the likeliest."""
    piles = []
    for slots in recent(trails, rng).lies.values() if trails else ():
        if pile := [s for s in slots if s and s[1] < len(guess.orders.get(s[0], ()))]:
            piles.append(pile)
    if piles and rng.random() < 0.8:
        pile = rng.choice(piles)
        one = rng.choice(pile)
        if rng.random() < 0.4:
            near = pile if rng.random() < 0.5 else rng.choice(piles)
            return one, rng.choice([slot for slot in near if slot[0] == one[0]] or [one])
    else:
        shuffle = recent([shuffle for shuffle, order in sorted(guess.orders.items()) if order], rng)
        one = shuffle, rng.randrange(len(guess.orders[shuffle]))
    return one, (one[0], rng.randrange(len(guess.orders[one[0]])))
