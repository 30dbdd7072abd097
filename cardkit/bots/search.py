"""Information-set Monte Carlo tree search."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import cycle
from math import isqrt, log, sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from cardkit.bots.loop import first_reaction, play_on, seated
from cardkit.bots.simple import Greedy, GreedyForAny, RandomBot, greedy_for, split
from cardkit.core.bot import Bot
from cardkit.core.catalog import GameSpec, spec_of
from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY
from cardkit.core.engine import Engine, leaders
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.machinery import declared_by, going_on, has_reactions
from cardkit.core.memory import CannotImagine
from cardkit.core.moves import WAIT
from cardkit.core.piles import piles_of
from cardkit.core.referee import Stuck, legal_moves
from cardkit.core.scoring import leads, team_of
from cardkit.core.stopping import Stopped, check_stop
from cardkit.core.views import view_of
from cardkit.core.words import counted

LONGEST_PLAYOUT = 600
A_WIN = 4  # in points. How far ahead a seat ends up tells moves apart far sooner than wins do
EXPLORATION = 0.7  # in standard deviations of the results so far
FEWEST_DEALS = 24  # A deal costs more to imagine than to play out, so each is used several times.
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

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return self._ranked(view, moves, rng)[1][0].move

    def advise(self, view: Any, moves: Sequence[Any], rng: Random) -> tuple[Any, str]:
        """Its move, what that does, and how it fared against the next best."""
        usual, (best, *others) = self._ranked(view, moves, rng)
        greedy = greedy_for(view.rules)
        if view.seat not in view.to_move:
            does = Greedy.describe(greedy, view, best.move)
        elif best.move == usual and not isinstance(greedy, GreedyForAny):
            does = greedy.reason(view, best.move)
        else:
            does = greedy.describe(view, best.move)
        if not others or not (games := min(len(best.results), len(others[0].results))):
            return best.move, does
        return best.move, " ".join([does, *_compared(best, others[0], games)])

    def _ranked(self, view: Any, moves: Sequence[Any], rng: Random) -> tuple[Any, list["Tried"]]:
        """The greedy move, and the finalists. All meet the same deals, and are halved by turns."""
        spec, greedy = spec_of(view.rules.game), greedy_for(view.rules)
        if not spec.search_iterations:
            raise cannot_search(spec)
        usual, budget = greedy.among(view, moves, rng), self.budget(spec, view.players)
        left = ranked = [Tried(usual)]
        with suppress(Stopped, CannotImagine):
            own, added = split(view, moves) if view.seat in view.to_move else ([], list(moves))
            likely = greedy.shortlist(view, own, rng) if own else []
            left = [*map(Tried, dict.fromkeys([usual, *added, *likely]))][: max(2, budget // 4)]
            tree, cuts = Tree(view), (len(left) - 1).bit_length()
            worlds = cycle(view.sample(rng).engine for _ in range(max(FEWEST_DEALS, budget // 16)))
            for cut in range(cuts):
                for _ in range(deals := max(1, budget // (cuts - cut) // len(left))):
                    luck = rng.getrandbits(32)
                    world = going_on(next(worlds), Chance(luck))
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
    results: list["Result"] = field(default_factory=list)


class Result(NamedTuple):
    """How one simulation came out for one seat."""

    worth: float
    won: bool
    ended: str  # "game" or "round", or empty if it was cut short


def _compared(best: Tried, other: Tried, games: int) -> list[str]:
    """Sentences on how two moves did in the same imagined games. They claim nothing else."""
    ours, theirs = best.results[:games], other.results[:games]
    endings, of = {result.ended for result in ours + theirs}, counted(games, "imagined game")
    gains = [one.worth - two.worth for one, two in zip(ours, theirs, strict=True)]
    if not any(gains):
        return [f"In {of}, “{other.move}” did just as well."]
    won, other_won = sum(one.won for one in ours), sum(one.won for one in theirs)
    if "" in endings or not (won or other_won):
        ahead, behind = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
        said = [f"It did better than “{other.move}” in {ahead} of {of}, and worse in {behind}."]
    elif "round" in endings:
        said = [f"It won the round in {won} of {of}, and “{other.move}” won {other_won}."]
    else:
        said = [f"It won {won} of {of}, and the next best, “{other.move}”, won {other_won}."]
    if games < 2 or fmean(gains) < 2 * stdev(gains) / sqrt(games):
        said.append("It is a close call.")
    elif "" not in endings and 0 < other_won >= won:
        said.append("It had the better margin.")
    return said


@dataclass(slots=True)
class Node:
    """What one seat can tell apart: its secrets, and the moves that it has seen since the root."""

    visits: int = 0
    moves: list[Tried] = field(default_factory=list)  # the likeliest first


class Tree:
    def __init__(self, view: Any) -> None:
        self.seat, self.greedy = view.seat, greedy_for(view.rules)
        player = playout_bot(view)
        self.blind = isinstance(player, RandomBot)
        self.bots = seated([player] * view.players, view.rules)
        self.reacts = has_reactions(view.rules)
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
                if move is WAIT:
                    seat = game.to_move()[0]
                    move = self.bots[seat].decide(game, rng, [])
                game.play(seat, move)
                if game.outcome or game.rounds_played != world.rounds_played:
                    break
                seat, tried = game.to_move()[0], None
                if path[-1][1].move is not WAIT:
                    node = self.nodes.setdefault((seat, seen[seat], _secrets(game, seat)), Node())
                    tried = self._select(node, game, seat, rng)
                if tried and self.reacts and (reaction := first_reaction(game, self.bots, rng)):
                    game.play(*reaction)
                    tried = None
                if not tried:
                    if game.rounds_played == world.rounds_played:
                        play_on(game, self.bots, rng, LONGEST_PLAYOUT, one_round=True)
                    break
                path.append((seat, tried))
        worth, winners = _result(world, game)
        ended = "round" if game.rounds_played != world.rounds_played else ""
        for seat, tried in path:
            tried.total += worth[seat]
            won = seat in winners and game.outcome != "tied"
            tried.results.append(Result(worth[seat], won, "game" if game.outcome else ended))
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
            visits = len(tried.results)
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


def playout_bot(view: Any) -> Bot:
    """Who plays an imagined game on. With no rule of thumb and nothing learnt, that is chance."""
    greedy = greedy_for(view.rules)
    return greedy if greedy.learnt(view) else greedy.for_playouts()


def _secrets(game: Engine, seat: int) -> Hashable:
    """The cards that this seat sees, and not everybody does."""
    piles = declared_by(game.rules).piles
    return tuple(
        frozenset(pile)
        for (name, owner), pile in piles_of(game).items()
        if piles[name].seen_by is not EVERYBODY and piles[name].seen_by.includes(seat, owner)
    )


def _result(before: Engine, after: Engine) -> tuple[list[float], Sequence[int]]:
    """What a playout was worth to each seat, and who won the game or else the round."""
    worth = leads(after)
    for seat in after.winners:
        worth[seat] += A_WIN
    if after.outcome:
        return worth, after.winners
    teams = [team_of(after, seat) if after.teams else (seat,) for seat in after.seats]
    start = before.past_scores[-1] if before.past_scores else (0,) * before.players
    way = -1 if after.lowest_wins else 1
    gains = [way * sum(after.scores[seat] - start[seat] for seat in team) for team in teams]
    return worth, leaders(gains) if len(set(gains)) > 1 else ()


def cannot_search(spec: GameSpec) -> CardkitError:
    return CardkitError(f"The search bot does not play {spec.title}. Use greedy, casual or random.")
