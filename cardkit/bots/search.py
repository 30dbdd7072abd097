"""A bot that imagines the cards it cannot see, and plays each imagined game on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from cardkit.core.bot import Bot
from cardkit.core.box import Box, box_of
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.state import State
from cardkit.core.stopping import Stopped, check_stop

LONGEST_PLAYOUT = 600


def play_on(state: State[Any, Any], bot: Bot, rng: Random, whole_game: bool = False) -> None:
    """Let `bot` play every seat until the game ends, or the stage that is being played."""
    stage = state.stage
    for _ in range(LONGEST_PLAYOUT * (10 if whole_game else 1)):
        if state.outcome or (state.stage != stage and not whole_game):
            return
        check_stop()
        seat = state.to_move()[0]
        view = state.view(seat)
        moves = state.legal_moves(seat) if bot._needs_moves(view) else ()
        state.apply(moves[0] if len(moves) == 1 else bot.choose(view, moves, rng), seat)


class SearchBot(Bot):
    """Information-set Monte Carlo search over the next move.

    An iteration deals the unseen cards at random, makes one move, and lets greedy bots play on.
    All moves are tried on the same deals, and the worse half is dropped from time to time.
    A search that is stopped gives the best move of the last half that it kept.
    """

    def __init__(self, iterations: int | None = None) -> None:
        if iterations is not None:
            iterations = whole_number(iterations, "iterations", 1, 1_000_000)
        self.iterations = iterations

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return self._advise(view, moves, rng)[0]

    def _advise(self, view: Any, moves: Sequence[Any], rng: Random) -> tuple[Any, str]:
        box = box_of(view.rules)
        if not box.search_iterations:
            raise cannot_search(box)
        usual = box.greedy.choose(view, moves, rng)
        best = usual
        with suppress(Stopped):
            for leader in self._leaders(box, view, moves, usual, rng):
                best = leader
        if best == usual:
            return usual, box.greedy.reason(view, usual)
        return best, "It did best when the hidden cards were imagined and played out many times."

    def _leaders(
        self, box: Box, view: Any, moves: Sequence[Any], usual: Any, rng: Random
    ) -> Iterator[Any]:
        """The best move after each halving."""
        left = list(dict.fromkeys([usual, *box.greedy._shortlist(view, moves, rng)]))
        # More players make longer games, and the default is meant to fit in a second.
        budget = self.iterations or 2 * box.search_iterations // view.players
        cuts = (len(left) - 1).bit_length()
        totals = dict.fromkeys(left, 0.0)
        for _ in range(cuts):
            for _ in range(max(1, budget // cuts // len(left))):
                world = box.engine.imagine(view, {view.seat: view.hand}, rng)
                luck = rng.getrandbits(32)
                for move in left:
                    totals[move] += _worth(box, world, move, view.seat, Random(luck))
            left = sorted(left, key=lambda move: -totals[move])[: (len(left) + 1) // 2]
            yield left[0]


def _worth(box: Box, world: State[Any, Any], move: Any, seat: int, rng: Random) -> float:
    check_stop()
    state = world.copy()
    state.apply(move, seat)
    if state.stage == world.stage:
        play_on(state, box.greedy, rng)
    standings = state.standings()
    lead = standings.pop(seat) - max(standings)
    # How far ahead a seat ends up tells moves apart far sooner than wins alone do.
    return lead + (2 * (seat in state.winners) if state.outcome else 0)


def cannot_search(box: Box) -> CardkitError:
    return CardkitError(f"The search bot does not play {box.title}. Use greedy or random.")
