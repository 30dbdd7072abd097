"""Checks on a deal or a move that a user's rules have just made. A mistake is an error."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from random import Random
from typing import Any

from cardkit.core.catalog import spec_of
from cardkit.core.chance import Chance
from cardkit.core.declarations import declared
from cardkit.core.engine import Engine
from cardkit.core.errors import RulesError
from cardkit.core.machinery import chance_of
from cardkit.core.piles import census, piles_of
from cardkit.core.referee import moves_in_turn, reactions, waited_for
from cardkit.core.rules import own_classes
from cardkit.core.scoring import teams_of
from cardkit.core.tracing import answered, error_at, error_in
from cardkit.core.words import quoted

USE_SHUFFLED = "Use self.shuffled(cards), whose last card is a random one."


def check_step(
    engine: Engine,
    make: Callable[[Chance], Engine] | None,
    method: str,
    before: Engine | None = None,
) -> None:
    """Check what a user's `method` made of the engine `before`. `make` does the same again.

    A step from a record has no `make`: it has happened, and opens whatever would be said of it.
    """
    if not own_classes(engine.rules):
        return
    check_state(engine)
    if make:
        if method != "arrange" or _is_own_game(engine):  # Ours may hold any cards in a position.
            check_cards(engine, before)
        check_it_replays(engine, make, method)
    check_playable(engine)


def _is_own_game(engine: Engine) -> bool:
    return not spec_of(engine.rules.game).credit


def check_state(engine: Engine) -> None:
    """Undo, views and search know only of declared state, so there may be no other."""
    cls, plan, last = type(engine), declared(type(engine)), engine.players - 1
    for name in vars(engine):
        if not isinstance(getattr(cls, name, None), cached_property):
            text = (
                f"self.{name} is not declared. In the class's body, give it a name that starts "
                "with a small letter, and its first value or `cardkit.Pile()`."
            )
            raise error_at(cls, text, name)
    if engine.current not in engine.seats:
        text = (
            f"The turn went to {quoted(engine.current)}, but it must give a seat from 0 to {last}."
        )
        raise error_in(cls, text, "next_seat", "play")
    if not all(seat in engine.seats and seat is not True for seat in engine.winners):
        raise error_at(cls, f"The winners must be seats, from 0 to {last}.", "finish")
    for name in plan.state:
        if isinstance(getattr(engine, name), list | dict | set) and name not in plan.mutable:
            text = f"self.{name} holds a list, dict or set, so declare it as one."
            raise error_at(cls, text, name)
    waited = engine.outcome or answered(engine, "to_move", engine.to_move())
    if not waited or isinstance(waited, int):
        text = "It must give a list of one or more seats, until self.finish() is called."
        raise error_in(cls, text, "to_move")
    for name, one in plan.piles.items():
        piles = getattr(engine, name) if one.each_seat else [getattr(engine, name)]
        if not all(type(pile) is list and list not in map(type, pile) for pile in piles):
            shape = "a list of cards for each seat" if one.each_seat else "a list of cards"
            text = f"self.{name} must stay {shape}. Move cards with self.transfer or self.deal."
            raise error_at(cls, text, name)


def check_cards(engine: Engine, before: Engine | None = None) -> None:
    """Every card must be one that `cards()` lists, unless it was there `before`."""
    deck = Counter(engine.cards())
    if before:
        deck |= Counter(census(before))
    for card, count in Counter(census(engine)).items():
        # In a built-in game, a card may lie in two places, or each seat may have a deck.
        if not deck[card] or (count > deck[card] and _is_own_game(engine)):
            text = (
                f"It does not list {quoted(card)} as often as the game holds it. List every card "
                "here, since bots imagine hidden cards from this list, and it is what gets printed."
            )
            raise error_in(type(engine), text, "cards", "set_up", "play")
    for pile in chance_of(engine).outcomes:
        for name, count in Counter(map(str, set(pile))).items():
            if count > 1:
                text = (
                    f"Different cards called {quoted(name)} are shuffled together, so a saved game "
                    "would mix them up. Give each its own name."
                )
                raise error_in(type(engine), text, "cards", "set_up", "play")


def check_playable(engine: Engine) -> None:
    """Ask now what a table will ask, so that a mistake undoes the move that led to it."""
    answered(engine, "standings", engine.standings())
    if engine.teams:
        teams_of(engine)
    for seat in waited_for(engine):
        moves_in_turn(engine, seat)
    for seat in engine.seats:
        reactions(engine, seat)


def check_it_replays(engine: Engine, make: Callable[[Chance], Engine], method: str) -> None:
    """Make the deal or the move again, from what a record would hold. It must come out the same."""
    with _no_randomness():
        again = make(Chance(chance_of(engine).seed, chance_of(engine).written()))
        check_playable(again)
    if _written_out(again) != _written_out(engine):
        text = (
            "It did something else when it was run again, so a saved game could not be replayed. "
            f"Keep all that changes in declared state, and use no other randomness. {USE_SHUFFLED}"
        )
        raise error_in(type(engine), text, method)


def _written_out(engine: Engine) -> str:
    state = [getattr(engine, name) for name in declared(type(engine)).state]
    # An object with no repr of its own shows its address, which always differs.
    return re.sub(r" at 0x\w+", "", repr([piles_of(engine), state]))


@contextmanager
def _no_randomness() -> Iterator[None]:
    """Any use of Python's random numbers is an error, however they were imported."""

    def watch(frame: object, event: str, called: Any) -> None:
        if event == "c_call" and (called is os.urandom or isinstance(called.__self__, Random)):
            raise RulesError(
                f"It uses random numbers, so a saved game could not be replayed. {USE_SHUFFLED}"
            )

    if sys.getprofile():  # A profiler is at work, and there can be only one.
        yield
        return
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(None)
