"""The random bot, and what the games' greedy bots share."""

from collections.abc import Container, Sequence
from random import Random
from typing import Any, ClassVar

from cardkit.core.bot import Bot, M, V
from cardkit.core.engine import Engine, imagine

MOVES_TRIED = 24


class RandomBot(Bot):
    wordy: ClassVar[Container[str]] = ()  # the verbs of the moves that need `worded`

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return self.worded(view, moves[int(rng.random() * len(moves))], rng)

    def worded(self, view: Any, move: Any, rng: Random) -> Any:
        """The move, with any words of a player's own that it carries."""
        return move

    def reason(self, view: Any, move: Any) -> str:
        return "It was picked by chance from the moves that are allowed."


class Greedy(Bot[V, M]):
    """Plays a game's own moves by rules of thumb, and weighs any others by looking one ahead."""

    def pick(self, view: V, moves: Sequence[M], rng: Random) -> M | None:
        """The best of the game's own moves, if there is a rule of thumb."""
        return None

    def explain(self, view: V, move: M) -> str:
        return "No other move leaves you further ahead."

    def shortlist(self, view: V, moves: Sequence[M], rng: Random) -> Sequence[M]:
        """Those of the game's own moves that are worth the search bot's time."""
        return moves

    def needs_moves(self, engine: Any) -> bool:
        """False if it can find its move without the list of legal ones."""
        return True

    def look_ahead(self, view: Any, moves: Sequence[M], rng: Random) -> M:
        """Imagine the hidden cards once. The first move that then leaves this seat furthest on."""
        world, seat = imagine(view, rng), view.seat
        before = lead(world, seat)

        def worth(move: M) -> tuple[int, int, bool]:
            after = world.copy()
            after.play(seat, move)
            result = (1 if seat in after.winners else -1) if after.outcome else 0
            # Of equal gains, one that costs no turn is better.
            return result, (now := lead(after, seat)), now > before and after.turns == world.turns

        return max(moves, key=worth)

    def choose(self, view: Any, moves: Sequence[M], rng: Random) -> M:
        if not view.rules.varies_moves and (best := self.pick(view, moves, rng)):
            return best
        usual, added = split(view, moves)
        best = self.pick(view, usual, rng) if usual else None
        # A bot that finds its own move does not know which ones a variant has taken away.
        allowed = best is not None and (best in usual or self.bare(best) in usual)
        most = MOVES_TRIED if best else len(usual)
        some = [best] if best and allowed else rng.sample(usual, min(len(usual), most))
        some += rng.sample(added, min(len(added), MOVES_TRIED))
        return self.look_ahead(view, some, rng) if some[1:] else some[0]

    def bare(self, move: M) -> M:
        """The move as it is listed, without any words that the bot has added."""
        return move

    def reason(self, view: Any, move: M) -> str:
        if isinstance(move, view.rules.move_type):
            usual = " That is by the usual rules." if view.rules.varies_steps() else ""
            return self.explain(view, move) + usual
        return Greedy.explain(self, view, move)


def split(view: Any, moves: Sequence[M]) -> tuple[list[M], list[M]]:
    """The game's own moves, and those that variants have added."""
    kind = view.rules.move_type
    return [m for m in moves if type(m) is kind], [m for m in moves if type(m) is not kind]


def lead(engine: Engine, seat: int) -> int:
    standings = engine.standings()
    return standings.pop(seat) - max(standings, default=0)
