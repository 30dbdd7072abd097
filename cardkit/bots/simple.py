"""The bots that do not search: random, greedy and casual."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Any, ClassVar

from cardkit.core.bot import Bot, M, V
from cardkit.core.catalog import spec_of
from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY, declared
from cardkit.core.engine import Engine
from cardkit.core.machinery import declared_by, has_usual_moves, has_usual_steps
from cardkit.core.memory import CannotImagine
from cardkit.core.moves import WAIT
from cardkit.core.referee import is_usual, legal_moves
from cardkit.core.rules import Rules
from cardkit.core.tracing import answered
from cardkit.core.views import filled_in, memory_in
from cardkit.core.words import listed

MOVES_TRIED = 24
MOST_TRIED = 100  # with no rule of thumb
SHORTLIST, DEALS_DESCRIBED = 16, 12


class RandomBot(Bot):
    """Plays any legal move, each as likely."""

    reads: ClassVar[tuple[str, ...] | None] = ()

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return moves[int(rng.random() * len(moves))]

    def reason(self, view: Any, move: Any) -> str:
        return "It was picked by chance from the moves that are allowed."

    def needs_memory(self, rules: Rules) -> bool:
        return False


class Greedy(Bot[V, M]):
    """Plays a game's own moves by rules of thumb, and weighs any others by looking one ahead."""

    deals = 1  # that it imagines, to look ahead
    reads: ClassVar[tuple[str, ...] | None] = None  # the fields of a view that `pick` needs
    finds_own_moves = False  # whether `pick` may do without the list of legal ones

    def pick(self, view: V, moves: Sequence[M], rng: Random) -> M | None:
        """The best of the game's own moves, if there is a rule of thumb."""
        return None

    def explain(self, view: V, move: M) -> str:
        """Why it made this move of the game's own."""
        return "No other move leaves you further ahead."

    def shortlist(self, view: V, moves: Sequence[M], rng: Random) -> Sequence[M]:
        """Those of the game's own moves that are worth the search bot's time."""
        return moves

    def for_playouts(self) -> Bot:
        """Who plays an imagined game on, for the search bot."""
        return self

    def needs_memory(self, rules: Rules) -> bool:
        # Its rules of thumb know the usual game's secrets, but not a variant's.
        return bool({*declared_by(rules).secrets} - {*declared(rules.game).secrets})

    def imagine(self, view: Any, rng: Random) -> Engine:
        """A quick guess at the whole game, to look one move ahead in."""
        if self.needs_memory(view.rules) and (memory := memory_in(view)):
            with suppress(CannotImagine):
                return memory.quick_guess(rng)
        return filled_in(view, Chance(rng.getrandbits(32)))

    def can_imagine(self, rules: Rules) -> bool:
        """Whether `imagine` can tell how many cards each pile holds."""
        piles = declared_by(rules).piles.values()
        return self.needs_memory(rules) or all(p.counted or p.seen_by is EVERYBODY for p in piles)

    def look_ahead(self, view: Any, moves: Sequence[M], rng: Random) -> list[M]:
        """Those first that leave this seat furthest on, over some imagined deals."""
        if not (moves[1:] and self.can_imagine(view.rules)):
            return list(moves)
        deals = max(1, min(self.deals, 2 * MOVES_TRIED // len(moves)))
        worlds = [self.imagine(view, rng) for _ in range(deals)]
        worlds = [_after_others(world, view.seat, moves, rng) for world in worlds]

        def worth(move: M) -> list[float]:
            return list(map(sum, zip(*(_worth(w, view.seat, move) for w in worlds), strict=True)))

        return sorted(moves, key=worth, reverse=True)

    def choose(self, view: Any, moves: Sequence[M], rng: Random) -> M:
        if moves[-1] is WAIT:
            return self.among(view, moves, rng)
        if has_usual_moves(view.rules) and (best := self.pick(view, moves, rng)):
            return best
        return self.among(view, moves, rng)

    def among(self, view: Any, moves: Sequence[M], rng: Random) -> M:
        """Its choice, where some of the usual moves may be missing, and others added."""
        if moves[-1] is WAIT:
            return self.look_ahead(view, rng.sample(moves, len(moves)), rng)[0]
        usual, added = split(view, moves)
        best = self.pick(view, usual, rng) if usual else None
        if best is None:
            some = rng.sample(usual, min(len(usual), MOST_TRIED))
        elif best in usual or self.bare(best) in usual:
            some = [best]
        else:  # It found its own move, and that has been taken away.
            some = [*self.shortlist(view, usual, rng)] or usual[:MOVES_TRIED]
        some += rng.sample(added, min(len(added), MOVES_TRIED))
        return self.look_ahead(view, some, rng)[0]

    def bare(self, move: M) -> M:
        """The move as it is listed, without any words that the bot has added."""
        return move

    def reason(self, view: Any, move: M) -> str:
        if not is_usual(view.rules, move) or view.seat not in view.to_move:
            return Greedy.explain(self, view, move)
        if has_usual_steps(view.rules):
            return self.explain(view, move)
        return f"{self.explain(view, move)} That is by the usual rules."

    def describe(self, view: Any, move: Any) -> str:
        """What any move does, whether or not this bot would make it."""
        if move is WAIT:
            return "It lets play go on."
        if not self.can_imagine(view.rules):
            return "It is one of the moves that are allowed."
        results, alone = set(), view.to_move == (view.seat,)
        for seed in range(DEALS_DESCRIBED):
            world = _after_others(self.imagine(view, rng := Random(seed)), view.seat, [move], rng)
            before = world.standings()[view.seat]
            world.play(view.seat, move)
            if world.outcome:
                then = "It ends the game."
            else:
                then = "You move again." if alone and view.seat in world.to_move() else ""
            results.add((world.standings()[view.seat], then))
        standings = sorted({standing for standing, _ in results})
        after = listed(map(world.standing_text, standings[:3]), "or")
        if len(results) > 1:
            return f"It leaves you on {after}, as the cards fall."
        does = f"It keeps you on {after}." if standings == [before] else f"It takes you to {after}."
        if standings == [before] == [0]:  # The game may have no points at all.
            does = "It changes no score."
        return f"{does} {then}".strip()


class GreedyForAny(Greedy[Any, Any]):
    """For a game that has no rules of thumb."""

    deals = 3

    def needs_memory(self, rules: Rules) -> bool:
        return True

    def for_playouts(self) -> Bot:
        return RandomBot()  # Looking ahead at every move would cost too much.

    def shortlist(self, view: Any, moves: Sequence[Any], rng: Random) -> Sequence[Any]:
        some = rng.sample(moves, min(len(moves), MOST_TRIED))
        return self.look_ahead(view, some, rng)[:SHORTLIST]


def _after_others(world: Engine, seat: int, moves: Sequence[Any], rng: Random) -> Engine:
    """Seats that move at the same time go first, so that this seat's move has a result."""
    if seat not in world.to_move() or len(world.to_move()) == 1:
        return world
    ahead = world.copy()
    for other in world.to_move():
        if other != seat and not ahead.outcome and other in ahead.to_move():
            ahead.play(other, rng.choice(legal_moves(ahead, other)))
    return ahead if set(moves) <= set(legal_moves(ahead, seat)) else world


def _worth(world: Engine, seat: int, move: Any) -> tuple[int, float, bool]:
    after = world.copy()
    if move is not WAIT:
        after.play(seat, move)
    result = (1 if seat in after.winners else -1) if after.outcome else 0
    now = answered(after, "outlook", after.outlook(seat))
    # Of equal gains, one that costs no turn is better.
    return result, now, after.turns == world.turns and now > world.outlook(seat)


def split(view: Any, moves: Sequence[M]) -> tuple[list[M], list[M]]:
    """The game's own moves, and those that variants have added."""
    usual = [move for move in moves if is_usual(view.rules, move)]
    return usual, [move for move in moves if not is_usual(view.rules, move)]


class GreedyBot(Bot):
    """Plays any game by its rules of thumb, and only from the `moves` that it is given."""

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return greedy_for(view.rules).among(view, moves, rng)

    def reason(self, view: Any, move: Any) -> str:
        return greedy_for(view.rules).reason(view, move)

    def needs_memory(self, rules: Rules) -> bool:
        return greedy_for(rules).needs_memory(rules)


class CasualBot(GreedyBot):
    """Sees only some of the cards' moves, and now and then plays one of those without thinking."""

    notices: ClassVar[float] = 0.5
    careless: ClassVar[float] = 0.3

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        if moves[-1] is WAIT:
            return super().choose(view, moves, rng) if rng.random() < self.notices else WAIT
        with_cards = [move for move in moves if move.cards]
        seen = [move for move in with_cards if rng.random() < self.notices]
        seen = seen or rng.sample(with_cards, min(1, len(with_cards)))
        others = [move for move in moves if not move.cards]
        if rng.random() < self.careless:
            return super().choose(view, [rng.choice(seen or others)], rng)
        return super().choose(view, seen + others, rng)

    def reason(self, view: Any, move: Any) -> str:
        return greedy_for(view.rules).describe(view, move)


def greedy_for(rules: Rules) -> Greedy[Any, Any]:
    """The greedy bot of this game."""
    greedy = spec_of(rules.game).greedy
    return greedy if isinstance(greedy, Greedy) else GreedyForAny()
