"""What each move is worth: exactly, by searching to the end, or else by playing on many times.

A move's worth is its player's share of the win. The site imports this, so it needs no numpy.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import cycle
from math import sqrt
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

from cardkit.bots.loop import Trace, play_on, seated
from cardkit.bots.search import playout_bot
from cardkit.bots.simple import greedy_for, split
from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY, OWNER
from cardkit.core.engine import Engine
from cardkit.core.game import Game
from cardkit.core.machinery import chance_of, declared_by, going_on, has_reactions
from cardkit.core.memory import CannotImagine
from cardkit.core.piles import census, piles_of
from cardkit.core.referee import Stuck, legal_moves
from cardkit.core.scoring import teams_of
from cardkit.core.stopping import check_stop

BUDGET = 50_000  # moves that are tried for an exact answer, and then played for an estimate
DEEPEST, LONGEST_PLAYOUT = 200, 5_000
FEWEST_DEALS, MOST_DEALS, IMAGINED = 8, 400, 100
# A blunder: a first look at some likely moves, and then a test of the best on fresh deals.
RIVALS, FIRST_LOOK, TESTS = 6, 12, (24, 96, 240)
LEAST_LOSS, SURE = 0.1, 3  # a share of the win, and standard errors
Shares = tuple[float, ...]


class Value(NamedTuple):
    value: float
    low: float
    high: float
    exact: bool


class Blunder(NamedTuple):
    """`move` is its number, from 1. `loss` is the share of the win that it gave away."""

    move: int
    seat: int
    played: Any
    better: Any
    loss: float
    low: float
    high: float
    exact: bool


def shares(end: Engine) -> Shares:
    """Each seat's share of the win. Partners each have their team's, and no winner is a draw."""
    teams = teams_of(end)
    winning = [team for team in teams if team[0] in end.winners]
    if not winning:
        return (1 / len(teams) if teams[1:] else 0.0,) * end.players
    return tuple((seat in end.winners) / len(winning) for seat in end.seats)


class Unsolved(Exception):
    """The rest of the game is too long to search, or chance has a part in it."""


class Solver:
    """Minimax with every card in sight.

    With three sides, a player may have equal moves that help different rivals. So a moment has a
    set of results, and a move has an exact worth only if they all give its player the same.
    """

    def __init__(self, budget: int) -> None:
        self.left = budget

    def worth(self, engine: Engine, seat: int, move: Any) -> float:
        if has_reactions(engine.rules):
            raise Unsolved
        start = going_on(engine, Chance(0))
        results = self._results(self._after(start, seat, move), len(teams_of(start)) <= 2, 1)
        if len({result[seat] for result in results}) > 1:
            raise Unsolved
        return results.pop()[seat]

    def _after(self, engine: Engine, seat: int, move: Any) -> Engine:
        check_stop()
        self.left -= 1
        after = engine.copy()
        after.play(seat, move)
        if self.left < 0 or any(len(set(pile)) > 1 for pile in chance_of(after).outcomes):
            raise Unsolved
        return after

    def _results(self, engine: Engine, two_sides: bool, depth: int) -> set[Shares]:
        if engine.outcome:
            return {shares(engine)}
        if depth > DEEPEST:
            raise Unsolved
        seat, options = engine.to_move()[0], []
        for move in legal_moves(engine, seat):
            results = self._results(self._after(engine, seat, move), two_sides, depth + 1)
            if all(result[seat] == 1 for result in results):
                return results  # Nothing is better, and every other side then has 0.
            options.append(results)
        assured = max(min(result[seat] for result in results) for results in options)
        good = [some for some in options if max(result[seat] for result in some) >= assured]
        return good[0] if two_sides else set().union(*good)


def _known_to_all(game: Game) -> bool:
    """Whether every seat can work out every card, as when only one rival's hand is unseen."""
    plan, piles = declared_by(game.rules), piles_of(game.engine)
    secrets = [name for name in (*plan.secrets, *plan.turn_secrets) if name != "teams"]
    if len(game.to_move) > 1 or (game.engine.teams and not game.teams):
        return False
    if any(getattr(game.engine, name) != plan.defaults[name] for name in secrets):
        return False
    hidden = [
        name
        for (name, _), pile in piles.items()
        if pile and plan.piles[name].seen_by is not EVERYBODY
    ]
    if not hidden:
        return True
    # Each seat must lack the sight of one pile at most, and know that no card was left out.
    few = len(hidden) == 1 or (len(hidden) == game.players == 2 and hidden[0] == hidden[1])
    hands = all(plan.piles[name].seen_by is OWNER and plan.piles[name].counted for name in hidden)
    deck = list(game.engine.cards())
    whole = Counter(census(game.engine)) in (Counter(deck), Counter(deck * game.players))
    return few and hands and whole and not game.position


def _solved(game: Game, moves: Sequence[Any], open_hands: bool, budget: int) -> dict[Any, float]:
    """Those of these moves that have an exact worth."""
    found, solver, seat = {}, Solver(budget), game.to_move[0]
    if open_hands or _known_to_all(game):
        for move in moves:
            with suppress(Unsolved):
                found[move] = solver.worth(game.engine, seat, move)
    return found


class Playouts:
    """Plays on from one moment with greedy bots. Each deal is used for every move."""

    def __init__(self, game: Game, seat: int, open_hands: bool) -> None:
        self.game, self.seat, self.rng = game, seat, Random(game.tree.at)
        self.view, self.trace = game.view(seat), Trace()
        self.bots = seated([playout_bot(self.view)] * game.players, game.rules)
        self.worlds: Iterator[Engine] = cycle([game.engine])
        if not open_hands:
            self.worlds = cycle(self.view.sample(self.rng).engine for _ in range(IMAGINED))

    def deal(self, moves: Sequence[Any]) -> list[float]:
        """The seat's share of the win after each of these moves, in one more deal."""
        world, luck, found = next(self.worlds), self.rng.getrandbits(32), []
        for move in moves:
            check_stop()
            engine = going_on(world, Chance(luck))
            with suppress(Stuck):
                engine.play(self.seat, move)
                play_on(engine, self.bots, Random(luck), LONGEST_PLAYOUT, trace=self.trace)
            found.append(shares(engine)[self.seat])
        return found


def values_of(game: Game, open_hands: bool, budget: int = BUDGET) -> dict[Any, Value]:
    """The worth of each legal move to the player who is waited for, the best first."""
    moves = game.legal_moves()
    found = {m: Value(v, v, v, True) for m, v in _solved(game, moves, open_hands, budget).items()}
    if rest := [move for move in moves if move not in found]:
        playouts, rows = Playouts(game, game.to_move[0], open_hands), list[list[float]]()
        while len(rows) < FEWEST_DEALS or (
            len(rows) < MOST_DEALS and playouts.trace.moves < budget
        ):
            rows.append(playouts.deal(rest))
        # An imagined deal that is played again tells less than a new one.
        deals = len(rows) if open_hands else min(len(rows), IMAGINED)
        for move, results in zip(rest, zip(*rows, strict=True), strict=True):
            share = fmean(results)
            found[move] = Value(share, *wilson_bounds(share, deals), False)
    return dict(sorted(found.items(), key=lambda one: -one[1].value))


def wilson_bounds(share: float, count: float, z: float = 1.96) -> tuple[float, float]:
    """Wilson's interval for a share. It is here because `estimates` needs SciPy."""
    middle = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * sqrt(share * (1 - share) / count + z * z / (4 * count**2)) / (1 + z * z / count)
    return max(0, min(share, middle - half)), min(1, max(share, middle + half))


def blunder_at(game: Game, number: int, open_hands: bool) -> Blunder | None:
    """This move of the game, if it clearly cost its player."""
    step, game = game.tree.line[number], game.copy()
    game.go_to(number - 1)
    seat, view = step.seat, game.view(step.seat)
    played = greedy_for(game.rules).bare(step.move)
    others = [move for move in game.legal_moves(seat) if move != played]
    if not others or seat not in game.to_move:
        return None
    if seat == game.to_move[0]:
        exact = _solved(game, [played, *others], open_hands, BUDGET // 5)
        better = max(exact, key=exact.__getitem__, default=played)
        if played in exact and (loss := exact[better] - exact[played]):
            return Blunder(number, seat, played, better, loss, loss, loss, True)
        if exact.get(played) == 1 or len(exact) > len(others):
            return None
    with suppress(CannotImagine):
        playouts = Playouts(game, seat, open_hands)
        better = _likeliest_better(playouts, played, _rivals(view, played, others, playouts.rng))
        gains: list[float] = []
        for count in TESTS if better is not None else ():
            while len(gains) < count:
                ours, theirs = playouts.deal([played, better])
                gains.append(theirs - ours)
            # One imagined deal each way, so that a few equal results do not look certain.
            loss, error = fmean(gains), stdev([*gains, 1, -1]) / sqrt(min(count, IMAGINED))
            if loss < LEAST_LOSS:
                break
            if loss > SURE * error:
                low, high = loss - 1.96 * error, min(1, loss + 1.96 * error)
                return Blunder(number, seat, played, better, loss, low, high, False)
    return None


def _rivals(view: Any, played: Any, others: list[Any], rng: Random) -> list[Any]:
    """The few other moves that are worth a look."""
    if len(others) <= RIVALS:
        return others
    greedy, (usual, added) = greedy_for(view.rules), split(view, others)
    likely = [greedy.bare(greedy.among(view, others, rng)), *added[:2]]
    likely += greedy.shortlist(view, usual, rng) if usual else added
    return [move for move in dict.fromkeys(likely) if move != played][:RIVALS]


def _likeliest_better(playouts: Playouts, played: Any, rivals: list[Any]) -> Any:
    rows = [playouts.deal([played, *rivals]) for _ in range(FIRST_LOOK)]
    ours, *theirs = map(sum, zip(*rows, strict=True))
    return rivals[theirs.index(max(theirs))] if theirs and max(theirs) > ours else None
