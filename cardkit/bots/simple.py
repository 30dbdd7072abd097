"""The bots that do not search: random, greedy and casual."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Self

from cardkit.bots.policy import Policy
from cardkit.core.bot import Bot, M, V
from cardkit.core.catalog import spec_of
from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY, declared
from cardkit.core.engine import Engine
from cardkit.core.machinery import declared_by, engine_class, has_usual_moves, has_usual_steps
from cardkit.core.memory import CannotImagine
from cardkit.core.moves import WAIT, Move
from cardkit.core.referee import is_usual, legal_moves
from cardkit.core.rules import Rules
from cardkit.core.stopping import Stopped
from cardkit.core.tracing import answered
from cardkit.core.views import filled_in, memory_in

if TYPE_CHECKING:
    from cardkit.bots.practice import Practice

LEARNERS = 4  # Each practises alone, so that a playtest can see how much luck there is in that.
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
    """Plays a game's own moves by rules of thumb, and any others as it has learnt to.

    Where the rules have an `outlook`, it looks one move ahead in place of learning.
    """

    learner = 0  # which of the LEARNERS it is
    policy: Policy | None = None  # if it is not to use that learner's
    deals = 1  # that it imagines, to look ahead
    reads: ClassVar[tuple[str, ...] | None] = None  # the fields of a view that `pick` needs
    finds_own_moves = False  # whether `pick` may do without the list of legal ones

    def pick(self, view: V, moves: Sequence[M], rng: Random) -> M | None:
        """The best of the game's own moves, if there is a rule of thumb."""
        return None

    def explain(self, view: V, move: M) -> str:
        """Why it made this move of the game's own."""
        if self.learnt(view):
            return "In practice games, this did well at such moments."
        return "No other move leaves you further ahead."

    def shortlist(self, view: V, moves: Sequence[M], rng: Random) -> Sequence[M]:
        """Those of the game's own moves that are worth the search bot's time."""
        return moves

    def for_playouts(self) -> Bot:
        """Who plays an imagined game on, for the search bot."""
        return self

    def guesses_from_memory(self, rules: Rules) -> bool:
        """Its rules of thumb know the usual game's secrets, but not a variant's."""
        return bool({*declared_by(rules).secrets} - {*declared(rules.game).secrets})

    def needs_memory(self, rules: Rules) -> bool:
        if self.policy and not self.policy.looks_ahead:
            return self.policy.listens
        return self.guesses_from_memory(rules) or (not self.policy and learns(rules))

    def as_learner(self, rules: Rules, players: int, seed: int) -> Self:
        """The bot for the game of this seed. Seeds take turns among the learners."""
        if self.policy or not learns(rules):
            return self
        twin = copy(self)
        twin.learner = seed % LEARNERS
        if (practice := _practice(rules, players, twin.learner)).done:
            twin.policy = practice.policy
        return twin

    def unpractised(self, rules: Rules, players: int) -> Self:
        """The same bot, but looking one move ahead where it would have to learn."""
        if self.policy or not learns(rules):
            return self
        twin = copy(self)
        twin.policy = Policy(rules, players, looks_ahead=True)
        return twin

    def learnt(self, view: Any) -> Policy | None:
        """What it has learnt of these rules, unless it goes by looking ahead."""
        policy = self.policy
        if not policy and learns(view.rules):
            policy = _practice(view.rules, view.players, self.learner).go_on()
        return policy if policy and not policy.looks_ahead else None

    def imagine(self, view: Any, rng: Random) -> Engine:
        """A quick guess at the whole game, to look one move ahead in."""
        if self.guesses_from_memory(view.rules) and (memory := memory_in(view)):
            with suppress(CannotImagine, Stopped):  # Out of time, it must still move.
                return memory.quick_guess(rng)
        return filled_in(view, Chance(rng.getrandbits(32)))

    def can_imagine(self, rules: Rules) -> bool:
        """Whether `imagine` can tell how many cards each pile holds."""
        piles = declared_by(rules).piles.values()
        counted = all(pile.counted or pile.seen_by is EVERYBODY for pile in piles)
        return counted or self.guesses_from_memory(rules)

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
        usual, added = ([], list(moves)) if moves[-1] is WAIT else split(view, moves)
        best = self.pick(view, usual, rng) if usual else None
        if best is not None and best not in usual and self.bare(best) not in usual:
            # It found its own move, and that has been taken away.
            likely = [*self.shortlist(view, usual, rng)] or usual[:MOVES_TRIED]
            best = self.look_ahead(view, likely, rng)[0]
        own, others = ([], usual + added) if best is None else ([best], added)
        if len(own + others) == 1:
            return (own + others)[0]
        if policy := self.learnt(view):
            # Which card to play is left to the rule of thumb, so only its verb is weighed.
            weighed = [*(Move(move.verb) for move in own), *others]  # type: ignore[attr-defined]
            return (own + others)[policy.choose(view, weighed, rng)]
        some = rng.sample(others, min(len(others), MOVES_TRIED if own else MOST_TRIED))
        return self.look_ahead(view, own + some, rng)[0]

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
        after, best = world.standing_text(standings[0]), world.standing_text(standings[-1])
        if len(standings) > 1:
            return f"In {DEALS_DESCRIBED} imagined deals, it left you between {after} and {best}."
        if len(results) > 1:
            return f"In {DEALS_DESCRIBED} imagined deals, it left you on {after}."
        does = f"It keeps you on {after}." if standings == [before] else f"It takes you to {after}."
        if standings == [before] == [0]:  # The game may have no points at all.
            does = "It changes no score."
        return f"{does} {then}".strip()


class GreedyForAny(Greedy[Any, Any]):
    """For a game that has no rules of thumb."""

    deals = 3

    def guesses_from_memory(self, rules: Rules) -> bool:
        return True

    def for_playouts(self) -> Bot:
        return RandomBot()  # Looking ahead at every move would cost too much.

    def shortlist(self, view: Any, moves: Sequence[Any], rng: Random) -> Sequence[Any]:
        if policy := self.learnt(view):
            scores = policy.weigh(view, moves).scores
            ranked = sorted(range(len(moves)), key=lambda place: -scores[place])
            return [moves[place] for place in ranked[:SHORTLIST]]
        some = rng.sample(moves, min(len(moves), MOST_TRIED))
        return self.look_ahead(view, some, rng)[:SHORTLIST]


def learns(rules: Rules) -> bool:
    """Whether there may be moves with no rule of thumb, and nobody has written an `outlook`."""
    if not engine_class(rules).outlook.__module__.startswith("cardkit."):
        return False
    return not spec_of(rules.game).greedy or bool(rules.overriding("moves", "reactions"))


def _practice(rules: Rules, players: int, learner: int) -> "Practice":
    from cardkit.bots.practice import practice_of  # It plays with these bots, and imports them.

    return practice_of(rules, players, learner)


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
