"""All that a seat has seen, and games that it cannot tell from the real one.

A sample starts from one guess that fits. It is then changed at random, and a change is kept only if
the guess still fits. So no sample contradicts what was seen, whatever the rules do.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any

from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.events import RoundEnded
from cardkit.core.guesses import Guess, Slot
from cardkit.core.history import Step
from cardkit.core.machinery import declared_by, going_on, new_engine
from cardkit.core.sightings import Sighting
from cardkit.core.solving import Solution, two_slots
from cardkit.core.trails import Trail, followed
from cardkit.core.views import View, view_of

if TYPE_CHECKING:
    from cardkit.core.game import Game

# How many moves one sample may play out: to deal all unseen cards anew, to swap a few if that
# never fits, and to even out the chances of a short game.
DEALING, SWAPPING, EVENING = 150, 1_200, 60
SECRETS_TRIED = 8
MIXING, QUICK_MIXING = 20, 3  # swaps tried for each slot that cannot hold just any card


class CannotImagine(CardkitError):
    """No guess was found that fits."""


class Memory:
    """`first` is the seat's view of the deal. `as_game` makes a `Game` of a line of steps."""

    def __init__(self, first: View, as_game: Callable[[list[Step]], "Game"]) -> None:
        self.first, self.as_game = first, as_game
        self.sightings: tuple[Sighting, ...] = ()
        self._solutions: dict[bool, Solution] = {}  # the latest, by whether it is careful
        self._round: Memory | None = None  # of this round alone, if it is not the first

    @property
    def opening(self) -> View:
        """The seat's view of this round's deal."""
        return self._round.first if self._round else self.first

    def of(self, sightings: tuple[Sighting, ...], view_at: Callable[[int], View]) -> "Memory":
        """The same seat's memory at another moment. It keeps any work that still holds.

        `view_at` is asked only for the view after the move that ended the last round.
        """
        if sightings == self.sightings:
            return self
        other = Memory(self.first, self.as_game)
        other.sightings = sightings
        for careful, solution in self._solutions.items():
            explained = solution.guess.sightings
            if sightings[: len(explained)] == explained:
                other._solutions[careful] = solution
        if dealt := _last_deal(sightings):
            first = view_at(dealt)
            kept = self._round if self._round and self._round.first == first else None
            since = (_as_deal(sightings[dealt]), *sightings[dealt + 1 :])
            other._round = (kept or Memory(first, self.as_game)).of(since, view_at)
        return other

    def then(self, seen: Sighting, engine: Engine) -> "Memory":
        """The same seat's memory one move later, where that has led to `engine`."""
        other = Memory(self.first, self.as_game)
        other.sightings, other._solutions = (*self.sightings, seen), dict(self._solutions)
        if (RoundEnded,) in seen.events:
            first = view_of(engine, self.first.seat)
            other._round = Memory(first, self.as_game).then(_as_deal(seen), engine)
        elif self._round:
            other._round = self._round.then(seen, engine)
        return other

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: vars(self)[name] for name in ("first", "as_game", "sightings", "_round")}
        return kept | {"_solutions": {}}

    @cached_property
    def key(self) -> Hashable:
        return Key((self.first.rules, self.sightings))

    def sample(self, rng: Random) -> "Game":
        """A game that fits, as `View.sample` gives it."""
        try:
            *earlier, last = self.fitting_guess(rng).steps
        except CannotImagine:
            if not (self._round and self._since):
                raise
            # No secret outlives a round, so earlier ones that cannot be explained do not matter.
            return self._round.sample(rng)
        engine = going_on(last.engine, Chance(rng.getrandbits(53)), listening=True)
        engine._chance.outcomes, engine._events = last.engine._chance.outcomes, last.events
        now = Step(engine, last.seat, last.move, sightings=last.sightings)
        game = self.as_game([*(step.alone() for step in earlier), now])
        game._memories[self.first.seat] = self
        return game

    def quick_guess(self, rng: Random) -> Engine:
        """The game now, with the cards that were seen to move in place. It is not judged."""
        solution = self._solution(careful=False)
        if solution.stuck and self._round and self._since:
            with suppress(CannotImagine):
                return self._round.quick_guess(rng)
        if solution.stuck:
            solution = self._start[0]
        if solution.trails[-1].derived:
            engine = self.fitting_guess(rng).steps[-1].engine
        else:
            guess, trails = solution.guess.copy(), solution.trails
            self._deal_anew(guess, solution, rng, QUICK_MIXING)
            engine = _with_other_last_secrets(guess, trails, rng)
        return going_on(engine, Chance(rng.getrandbits(32)))

    def fitting_guess(self, rng: Random) -> Guess:
        """A random one of those that fit."""
        solution, start = self._start
        guess, enough, tries = start, start.work.moves + DEALING, 0
        while guess is start and (start.work.moves < enough or tries < 2):
            trial = start.copy()
            self._deal_anew(trial, solution, rng)
            guess = trial if trial.fits(rng) else start
            tries += 1
        length = len(self.sightings) - self._since
        swaps = SWAPPING // length if guess is start else EVENING // (length + 1)
        for change in self._changes(solution, guess is start, swaps, rng):
            change(trial := guess.copy())
            if trial.fits(rng):
                guess = trial
        return guess

    def _changes(
        self, solution: Solution, deal_failed: bool, swaps: int, rng: Random
    ) -> Iterator[Callable[[Guess], None]]:
        """Small changes to try. Each is as likely as its opposite, which keeps the chances even."""
        trails, base = solution.trails[self._since :], solution.guess
        secrets = [number for number in sorted(base.secrets) if number > self._since]

        def swap(guess: Guess) -> None:
            one, other = two_slots(base, trails, rng)
            if guess.card_in(one) != guess.card_in(other) and one[0][0] >= self._since:
                guess.swap(one, other)
                if not deal_failed or rng.random() < 0.2:
                    for number in secrets:
                        if number > one[0][0]:
                            guess.secrets.pop(number, None)

        def shuffling(slots: list[Slot]) -> Callable[[Guess], None]:
            return lambda guess: _mix(guess, slots, trails[-1], rng)

        def choosing(number: int) -> Callable[[Guess], None]:
            def choose(guess: Guess) -> None:
                guess.secrets.pop(number, None)
                guess.changed(number)

            return choose

        if any(base.orders.values()):
            yield from [swap] * swaps
        if deal_failed:
            for place in trails[-1].lies:
                yield shuffling(
                    [s for s in trails[-1].slots_at(place) if s not in solution.glimpsed]
                )
        older = secrets[: -self.first.players]
        chosen = rng.sample(older, min(len(older), SECRETS_TRIED)) + secrets[len(older) :]
        for _ in range(max(1, EVENING // len(trails) // max(1, len(chosen)))):
            yield from map(choosing, chosen)

    def _deal_anew(
        self, guess: Guess, solution: Solution, rng: Random, mixing: int = MIXING
    ) -> None:
        """Let the cards that nobody has seen change slots, as far as is known to be allowed."""
        trail = solution.trails[-1]
        seen = trail.fixed | solution.glimpsed
        for shuffle, order in guess.orders.items():
            if shuffle[0] >= self._since:
                slots = [(shuffle, at) for at in range(len(order)) if (shuffle, at) not in seen]
                _mix(guess, slots, trail, rng, mixing)

    @cached_property
    def _since(self) -> int:
        """The first move whose secrets may still matter: that of this round's deal, if no secret
        state outlives a round."""
        plan, dealt = declared_by(self.first.rules), _last_deal(self.sightings)
        lasting = [name for name in plan.secrets if plan.state[name].lasting]
        if dealt and lasting == ["teams"]:  # They are a secret only if the deal sets them.
            engine = new_engine(self.first.rules, self.first.players)
            engine.set_up()
            return dealt if engine.teams == plan.defaults["teams"] else 0
        return 0 if lasting else dealt

    @cached_property
    def _start(self) -> tuple[Solution, Guess]:
        """A solution whose guess fits, and that guess with all of its steps."""
        for careful in (False, True):
            solution = self._solution(careful)
            guess = solution.guess.copy()
            if not solution.stuck and guess.fits(Random(0)):
                if (guess.orders, guess.secrets) == (solution.guess.orders, solution.guess.secrets):
                    solution.guess.steps = guess.steps[:]  # They need not be judged again.
                return solution, guess
        raise CannotImagine("No deal was found that fits all that this seat has seen.")

    def _solution(self, careful: bool) -> Solution:
        solution = self._solutions.get(careful) or Solution(Guess(self.first, ()), careful)
        while len(solution.trails) < len(self.sightings) and not solution.stuck:
            solution = self._solutions[careful] = solution.extended(self.sightings)
        return solution


class Key:
    """A value that is long, so its hash is worked out only once."""

    def __init__(self, value: Hashable) -> None:
        self.value, self._hash = value, hash(value)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Key) and self.value == other.value

    def __reduce__(self) -> tuple[Any, ...]:
        return Key, (self.value,)

    def __repr__(self) -> str:
        return f"<key {self._hash % 16**8:08x}>"


def _last_deal(sightings: Sequence[Sighting]) -> int:
    """The number of the move that ended the last round. It is 0 in the first round."""
    deals = [n for n, seen in enumerate(sightings) if (RoundEnded,) in seen.events]
    return deals[-1] if deals else 0


def _as_deal(seen: Sighting) -> Sighting:
    """A move that ended a round, as if the game began with the deal that followed."""
    ends = [at for at, event in enumerate(seen.events) if event == (RoundEnded,)]
    return Sighting(None, None, seen.view, seen.events[ends[-1] + 1 :])


def _mix(
    guess: Guess, slots: Sequence[Slot], trail: Trail, rng: Random, mixing: int = MIXING
) -> None:
    """Put the cards of these slots in a random order, of those that the trail allows."""
    limited = [slot for slot in slots if slot in trail.limits]
    for _ in range(mixing * len(limited)):
        one, other = rng.choice(limited), rng.choice(slots)
        if one[0] == other[0] and trail.may_swap(guess, one, other):
            guess.swap(one, other)
    for shuffle in dict.fromkeys(slot[0] for slot in slots):
        places = [slot[1] for slot in slots if slot[0] == shuffle and slot not in trail.limits]
        order = guess.orders[shuffle]
        cards = [order[at] for at in places]
        rng.shuffle(cards)
        for at, card in zip(places, cards, strict=True):
            order[at] = card
        if len(places) > 1:
            guess.changed(shuffle[0])


def _with_other_last_secrets(guess: Guess, trails: list[Trail], rng: Random) -> Engine:
    """The game now, after the secret moves that have only just been made are chosen anew."""
    first = len(trails)
    while first - 1 in guess.secrets:
        first -= 1
    trail, other = trails[first - 1], guess.copy()
    for number in range(first, len(trails)):
        del other.secrets[number]
        then = followed(other, number, trail, rng)
        if not then or then.seen != guess.sightings[number]:
            return trails[-1].engine_for(guess)
        trail = then
    return trail.engine_for(other)
