"""Information-set Monte Carlo tree search."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import isqrt, log, sqrt
from random import Random
from typing import Any

from cardkit.bots.loop import play_on, seated
from cardkit.bots.simple import GreedyForAny, greedy_for, split
from cardkit.core.bot import Bot
from cardkit.core.catalog import GameSpec, spec_of
from cardkit.core.engine import Engine, leaders
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.memory import imagine
from cardkit.core.piles import hand_of
from cardkit.core.referee import Stuck, legal_moves
from cardkit.core.rules import Rules
from cardkit.core.stopping import Stopped, check_stop
from cardkit.core.views import view_of
from cardkit.core.words import counted

LONGEST_PLAYOUT = 600
A_WIN = 4  # in points. How far ahead a seat ends up tells moves apart far sooner than wins do
EXPLORATION = 0.7  # in standard deviations of the results so far
PATIENCE = 4  # visits before a rule of thumb is first doubted


class SearchBot(Bot):
    """Deals the hidden cards in ways that fit what its seat has seen, and searches a tree of moves.

    `iterations` is its simulations for one move. If it is stopped, it gives the best so far.
    """

    def __init__(self, iterations: int | None = None) -> None:
        if iterations is not None:
            iterations = whole_number(iterations, "iterations", 1, 1_000_000)
        self.iterations = iterations

    def budget(self, spec: GameSpec, players: int) -> int:
        # More players make longer games, and the default is meant to fit in a second.
        return self.iterations or 2 * spec.search_iterations // max(2, players)

    def needs_memory(self, rules: Rules) -> bool:
        return True

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return self._ranked(view, moves, rng)[1][0].move

    def advise(self, view: Any, moves: Sequence[Any], rng: Random) -> tuple[Any, str]:
        """Its move, what that does, and how it fared against the next best."""
        usual, (best, *others) = self._ranked(view, moves, rng)
        greedy = greedy_for(view.rules)
        by_thumb = best.move == usual and not isinstance(greedy, GreedyForAny)
        does = (greedy.reason if by_thumb else greedy.describe)(view, best.move)
        if not others or not (deals := min(len(best.wins), len(others[0].wins))):
            return best.move, does
        ours, theirs = sum(best.wins[:deals]), sum(others[0].wins[:deals])
        of, other = counted(deals, "imagined deal"), others[0].move
        if best.in_rounds:
            won = f"It won the round in {ours} of {of}, and the next best, “{other}”, won {theirs}."
        else:
            won = f"It won {ours} of {of}, and the next best, “{other}”, won {theirs}."
        said = [does, won]
        if ours <= theirs and best.total > others[0].total:
            said.append("It had the better margin.")
        if abs(ours - theirs) <= sqrt(ours + theirs):
            said.append("It is a close call.")
        return best.move, " ".join(said)

    def _ranked(self, view: Any, moves: Sequence[Any], rng: Random) -> tuple[Any, list["Tried"]]:
        """The greedy move, and the finalists. All meet the same deals, and are halved by turns."""
        spec, greedy = spec_of(view.rules.game), greedy_for(view.rules)
        if not spec.search_iterations:
            raise cannot_search(spec)
        usual, budget = greedy.among(view, moves, rng), self.budget(spec, view.players)
        left = ranked = [Tried(usual)]
        with suppress(Stopped):
            own, added = split(view, moves)
            likely = greedy.shortlist(view, own, rng) if own else []
            left = [*map(Tried, dict.fromkeys([usual, *added, *likely]))][: max(2, budget // 4)]
            tree, cuts = Tree(view), (len(left) - 1).bit_length()
            for cut in range(cuts):
                for _ in range(deals := max(1, budget // (cuts - cut) // len(left))):
                    world, luck = imagine(view, rng), rng.getrandbits(32)
                    for tried in left:
                        tree.simulate(world, tried, Random(luck))
                budget -= deals * len(left)
                ranked = sorted(left, key=lambda tried: -tried.total)
                left = ranked[: (len(left) + 1) // 2]
        return usual, ranked


@dataclass(slots=True)
class Tried:
    """One move of one information set, and what came of it for the seat that made it."""

    move: Any
    total: float = 0
    wins: list[bool] = field(default_factory=list)
    in_rounds: bool = False  # whether some simulations ended with the round, and not the game


@dataclass(slots=True)
class Node:
    """What one seat can tell apart: its hand, and the moves that it has seen since the root."""

    visits: int = 0
    moves: list[Tried] = field(default_factory=list)  # the likeliest first


class Tree:
    def __init__(self, view: Any) -> None:
        self.seat, self.greedy = view.seat, greedy_for(view.rules)
        self.blind = isinstance(self.greedy, GreedyForAny)  # It has no rule of thumb.
        self.bots = seated([self.greedy.for_playouts()] * view.players, view.rules)
        self.nodes: dict[Hashable, Node] = {}
        self.count, self.sum, self.squares = 0, 0.0, 0.0

    def simulate(self, world: Engine, first: Tried, rng: Random) -> None:
        """Go down the tree from this move, add a node, play the round out, and keep the result."""
        check_stop()
        game, path = world.copy(), [(self.seat, first)]
        seen: list[tuple[Any, ...]] = [()] * game.players
        with suppress(Stuck):  # A deal that is imagined may be one that could never come about.
            while True:
                seat, move = path[-1][0], path[-1][1].move
                secret = game.is_secret(seat, move) or len(game.to_move()) > 1
                for other in game.seats:
                    seen[other] += (None if secret and other != seat else str(move),)
                game.play(seat, move)
                if game.outcome or game.rounds_played != world.rounds_played:
                    break
                seat = game.to_move()[0]
                key = seat, seen[seat], frozenset(hand_of(game, seat))
                if not (tried := self._select(self.nodes.setdefault(key, Node()), game, seat, rng)):
                    play_on(game, self.bots, rng, LONGEST_PLAYOUT, one_round=True)
                    break
                path.append((seat, tried))
        worth, winners = _result(world, game)
        first.in_rounds |= not game.outcome
        for seat, tried in path:
            tried.total += worth[seat]
            tried.wins.append(seat in winners)
        self.count += 1
        self.sum += worth[self.seat]
        self.squares += worth[self.seat] ** 2

    def _select(self, node: Node, game: Engine, seat: int, rng: Random) -> Tried | None:
        """By upper confidence bound, among more moves as visits grow. None at a leaf."""
        node.visits += 1
        if node.visits < (2 if self.blind else PATIENCE):
            return None
        legal = legal_moves(game, seat)
        node.moves = node.moves or [*map(Tried, self._candidates(game, seat, legal, rng))]
        width = None if self.blind else isqrt(node.visits // PATIENCE)
        spread = sqrt(max(0, self.squares / self.count - (self.sum / self.count) ** 2))
        reach = EXPLORATION * spread * sqrt(log(node.visits))

        def bound(tried: Tried) -> float:
            visits = len(tried.wins)
            return tried.total / visits + reach / sqrt(visits) if visits else float("inf")

        # A card that was drawn on the way here may have changed which moves there are.
        allowed = [tried for tried in node.moves if tried.move in legal][:width]
        return max(allowed, key=bound, default=None)

    def _candidates(self, game: Engine, seat: int, legal: list[Any], rng: Random) -> list[Any]:
        if self.blind or not legal[1:]:
            return rng.sample(legal, len(legal))
        view = view_of(game, seat)
        own, added = split(view, legal)
        likely = self.greedy.shortlist(view, own, rng) if own else []
        return [*dict.fromkeys([self.greedy.among(view, legal, rng), *added, *likely])]


def _result(before: Engine, after: Engine) -> tuple[list[float], Sequence[int]]:
    """What a playout was worth to each seat, and who won the game or else the round."""
    standings, others = after.standings(), max(1, after.players - 1)
    worth = [
        own - (sum(standings) - own) / others + (A_WIN if seat in after.winners else 0)
        for seat, own in enumerate(standings)
    ]
    if after.outcome:
        return worth, after.winners
    start = before.past_scores[-1] if before.past_scores else (0,) * before.players
    way = -1 if after.lowest_wins else 1
    return worth, leaders(
        [way * (now - then) for now, then in zip(after.scores, start, strict=True)]
    )


def cannot_search(spec: GameSpec) -> CardkitError:
    return CardkitError(f"The search bot does not play {spec.title}. Use greedy, casual or random.")
