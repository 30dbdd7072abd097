"""The one loop in which bots play: at a table, in `play_out`, in a search and in a playtest."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf
from random import Random
from time import monotonic
from typing import Any

from cardkit.bots.simple import Greedy
from cardkit.core.bot import Bot, is_built_in
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError
from cardkit.core.events import Began, Event
from cardkit.core.game import Game
from cardkit.core.machinery import has_reactions, has_usual_moves
from cardkit.core.memory import Memory
from cardkit.core.moves import WAIT
from cardkit.core.referee import checked_move, moves_in_turn, reactions
from cardkit.core.rules import Rules
from cardkit.core.sightings import sighting
from cardkit.core.stopping import Stopped, current_stop
from cardkit.core.views import glancer, remembering, view_of

# Where a bot finds its own move, the legal ones are counted at one decision in so many.
LISTED_EVERY = 61
Step = Callable[[int, Any], Engine]


def luck(seed: int, moves_played: int) -> Random:
    """The bots' randomness from this move of a game on. It is apart from the shuffles'."""
    return Random(f"{seed}/bots/{moves_played}")


class SeatedBot:
    """A bot in its seat. It is told only what that seat may know."""

    def __init__(self, bot: Bot, seat: int, rules: Rules, players: int) -> None:
        self.bot, self.seat, self.ours = bot, seat, is_built_in(bot)
        self.memory: Memory | None = None
        self.remembers = bot.needs_memory(rules)
        self.listens = self.remembers or type(bot).on_event is not Bot.on_event
        # Ours may declare how little they need, which is what makes a playtest quick.
        self.viewer = glancer(rules, players, getattr(bot, "reads", None) if self.ours else None)
        self.choose: Callable[..., Any] = bot.choose
        self.needs_moves = True
        self.offered: list[Any] = []  # at its latest turn, if it needs them
        if isinstance(bot, Greedy) and has_usual_moves(rules):
            self.choose, self.needs_moves = bot.pick, not bot.finds_own_moves

    def hear(self, events: Sequence[Event], anew: bool) -> None:
        if type(self.bot).on_event is not Bot.on_event:
            for event in [Began(self.seat), *events] if anew else events:
                if seen := event.seen_by(self.seat):
                    self.bot.on_event(seen)

    def remember(self, engine: Engine, events: Sequence[Event], anew: bool) -> None:
        if anew or not self.memory:
            self.memory = Memory(view_of(engine, self.seat), Game)
        self.memory = self.memory.then(sighting(engine, self.seat, events), engine)

    def react(self, engine: Engine, rng: Random) -> Any:
        """Its move out of turn, or None if it has none or lets the chance go by."""
        if not (moves := reactions(engine, self.seat)):
            return None
        view = remembering(view_of(engine, self.seat), self.memory)
        move = self.bot.choose(view, [*moves, WAIT], rng)
        return None if move == WAIT else self._checked(engine, move, moves)

    def decide(self, engine: Engine, rng: Random, counts: list[int]) -> Any:
        """Its move. If the legal ones were listed, their number is added to `counts`."""
        moves = []
        if self.needs_moves:
            moves = self.offered = moves_in_turn(engine, self.seat)
            counts.append(len(moves))
        if self.ours and len(moves) == 1:
            return moves[0]
        view = self.viewer.view(engine, self.seat)
        if self.memory:
            remembering(view, self.memory)
        if self.ours:
            return self.choose(view, moves, rng)
        return self._checked(engine, self.choose(view, list(moves), rng), moves)

    def _checked(self, engine: Engine, move: Any, moves: list[Any]) -> Any:
        if move is None:
            raise CardkitError("Its choose() gave no move. Is a return missing?")
        if isinstance(move, tuple) and move in moves:
            return moves[moves.index(move)]
        return checked_move(engine, self.seat, move, [f"Player {n + 1}" for n in engine.seats])


def seated(bots: Sequence[Bot | None], rules: Rules, seed: int = 0) -> dict[int, SeatedBot]:
    """Each of these bots by its seat, for the game of this seed. A None is a person."""
    found, players = {}, len(bots)
    for seat, bot in enumerate(bots):
        if isinstance(bot, Greedy):
            found[seat] = SeatedBot(bot.as_learner(rules, players, seed), seat, rules, players)
        elif bot:
            found[seat] = SeatedBot(bot, seat, rules, players)
    return found


def tell(
    bots: dict[int, SeatedBot], engine: Engine, events: Sequence[Event], anew: bool = False
) -> None:
    """Tell the bots of the move that led to `engine`. With `anew`, that was the deal."""
    for bot in bots.values():
        bot.hear(events, anew)
        if bot.remembers:
            bot.remember(engine, events, anew)


def first_reaction(
    engine: Engine, bots: dict[int, SeatedBot], rng: Random, asked: list[int] | None = None
) -> tuple[int, Any] | None:
    """A seat that reacts now, and its move. They are asked in a random order, to be fair."""
    for seat in rng.sample(list(bots), len(bots)):
        if asked is not None:  # So that an error can be put down to the right bot.
            asked.append(seat)
        if (move := bots[seat].react(engine, rng)) is not None:
            return seat, move
    return None


@dataclass(slots=True)
class Trace:
    """What a playtest keeps of a game."""

    moves: int = 0
    seat: int = 0  # the one that moved last, or is moving
    counts: list[int] = field(default_factory=list)  # of the legal moves, where they were listed
    looks: list[list[int]] = field(default_factory=list)  # the standings after each circle
    phase: int = 0  # which of the decisions are counted, where the moves are not listed


def play_on(
    engine: Engine,
    bots: dict[int, SeatedBot],
    rng: Random,
    limit: int,
    *,
    step: Step | None = None,
    trace: Trace | None = None,
    one_round: bool = False,
) -> None:
    """Let bots make up to `limit` moves, until the game ends or, with `one_round`, this round.

    The moves are made on `engine`, unless `step` makes them and gives the engine to go on with.
    """
    stop, counts = current_stop.get(), trace.counts if trace else []
    next_look = (engine.turns // engine.players + 1) * engine.players if trace else inf
    this_round, made, seat = engine.rounds_played, 0, 0
    may_react, asked = has_reactions(engine.rules), list[int]()
    try:
        while made < limit and not engine.outcome:
            seat = engine.to_move()[0]
            bot = bots[seat]
            if not bot.needs_moves and trace and (made + trace.phase) % LISTED_EVERY == 0:
                counts.append(len(moves_in_turn(engine, seat)))
            move = None
            if may_react:
                seat, move = first_reaction(engine, bots, rng, asked) or (seat, None)
                asked.clear()
            if move is None:
                move = bot.decide(engine, rng, counts)
            if step:
                engine = step(seat, move)
            else:
                engine.play(seat, move)
            made += 1
            # After the move, so that a game whose last search was cut short is never counted.
            if monotonic() >= stop.at:
                raise Stopped
            if engine.turns >= next_look and trace and not engine.outcome:
                next_look += engine.players
                trace.looks.append(engine.standings())
            if one_round and engine.rounds_played != this_round:
                break
    finally:
        if trace:
            trace.moves, trace.seat = trace.moves + made, asked[-1] if asked else seat
