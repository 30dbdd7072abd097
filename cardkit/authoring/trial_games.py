"""Warnings about a user's game that runs, but likely not as it was meant. They change no result."""

from contextlib import suppress
from functools import lru_cache
from random import Random

from cardkit.core.chance import Chance
from cardkit.core.engine import Engine
from cardkit.core.machinery import chance_of, declared_by, new_engine
from cardkit.core.piles import piles_of
from cardkit.core.referee import legal_moves
from cardkit.core.rules import Rules
from cardkit.core.tracing import error_at

GAMES_TRIED, MOVES_TRIED = 20, 300


@lru_cache(maxsize=64)
def likely_mistakes(rules: Rules, players: int) -> list[str]:
    """A sentence for each, from a few games at random."""
    games = [new_engine(rules, players, Chance(seed)) for seed in range(GAMES_TRIED)]
    found = []
    with suppress(Exception):  # It will be reported when it happens in play.
        for engine in games:
            engine.set_up()
        if _always_alike(games):
            text = (
                f"{GAMES_TRIED} deals were all the same. shuffled() gives a new list, so keep it: "
                "self.stock = self.shuffled(cards)."
            )
            found.append(str(error_at(rules.game, text, "shuffled")))
        if players > 1 and _winners_trail(games):
            text = (
                "The winner seems always to have the lowest score, but bots aim for the highest. "
                "Write lowest_wins = True in the class's body."
            )
            found.append(str(error_at(rules.game, text, "finish")))
    return found


def _always_alike(games: list[Engine]) -> bool:
    shuffles = any(len(set(pile)) > 1 for pile in chance_of(games[0]).outcomes)
    names = declared_by(games[0].rules).state
    deals = [(piles_of(engine), [getattr(engine, name) for name in names]) for engine in games]
    return shuffles and all(deal == deals[0] for deal in deals)


def _winners_trail(games: list[Engine]) -> bool:
    """Whether all are won from last place. Most games show at the first that they are not."""
    from_last_place, rng = 0, Random(0)
    for engine in games:
        for _ in range(MOVES_TRIED):
            if not engine.outcome:
                seat = engine.to_move()[0]
                engine.play(seat, rng.choice(legal_moves(engine, seat)))
        standings = engine.standings()
        if not engine.outcome or any(standings[seat] > min(standings) for seat in engine.winners):
            return False
        if engine.winners and min(standings) < max(standings):
            from_last_place += 1
    return 2 * from_last_place >= len(games)
