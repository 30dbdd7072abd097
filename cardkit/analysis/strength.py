"""Whether a playtest's bots play better than chance. If not, it says little about the game."""

from dataclasses import replace
from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from cardkit.analysis import estimates
from cardkit.analysis.estimates import Ratio
from cardkit.analysis.running import deals
from cardkit.analysis.setups import Strength
from cardkit.analysis.simulate import Opening, Trial, play
from cardkit.bots import find_bot
from cardkit.bots.simple import LEARNERS, RandomBot
from cardkit.core.bot import Bot, is_built_in
from cardkit.core.engine import Engine
from cardkit.core.machinery import open_teams
from cardkit.core.rules import Rules
from cardkit.core.scoring import leads, team_of

FEWEST_DEALS, MOST_DEALS = 24, 768
EARLY = 0.001  # It looks each time that the deals have doubled, and stops if it is this sure.


class Result(NamedTuple):
    """How one game went for one seat."""

    share: float  # of the win
    lead: float
    parted: bool  # whether some seats won, and others did not


def strength_of(trial: Trial, games: int) -> Strength | None:
    """Each deal is played by its bots, and again with one seat or team playing at random.

    It is None if the bots are random themselves, or of several kinds.
    """
    bot = trial.bots[0]
    if isinstance(bot, RandomBot) or any(type(other) is not type(bot) for other in trial.bots):
        return None
    # Our quick bots get deals enough to tell. Others, which may be slow, get as many as they had.
    if is_built_in(bot) and not vars(bot):
        return _remembered(trial.rules, trial.players, type(bot), trial.move_limit)
    return _measured(replace(trial, opening=Opening()), min(MOST_DEALS, games))


@lru_cache(maxsize=256)
def _remembered(rules: Rules, players: int, bot: type[Bot], move_limit: int) -> Strength:
    return _measured(Trial(rules, Opening(), (bot(),) * players, move_limit), MOST_DEALS)


def _measured(trial: Trial, most: int) -> Strength:
    chance, seats = find_bot("random", trial.spec), range(trial.players)
    sides = open_teams(trial.rules, trial.players) or [(seat,) for seat in seats]
    tables = [
        replace(trial, bots=tuple(chance if seat in side else trial.bots[seat] for seat in seats))
        for side in sides
    ]
    results: list[tuple[Result, Result]] = []  # the bot's, and the random player's
    look = FEWEST_DEALS
    for number, seed in enumerate(deals(-1, most)):
        side = number // LEARNERS % len(sides)  # so that each learner meets each side
        ours, theirs = play(trial, seed)[0], play(tables[side], seed)[0]
        results.append((_result(ours, sides[side][0]), _result(theirs, sides[side][0])))
        if len(results) == look:
            if _better(_rows(results), EARLY):
                break
            look *= 2
    rows = _rows(results)
    won, _, random_won, _ = np.mean(rows, axis=0)
    better = _better(rows, estimates.ALPHA)
    known = better or len(rows) >= MOST_DEALS / 4
    return Strength(won=won, random_won=random_won, deals=len(rows), better=better, known=known)


def _result(end: Engine, seat: int) -> Result:
    winning_sides = {team_of(end, winner) for winner in end.winners}
    share = (seat in end.winners) / max(1, len(winning_sides))
    return Result(share, leads(end)[seat], 0 < len(end.winners) < end.players)


def _rows(results: list[tuple[Result, Result]]) -> list[list[float]]:
    """For each deal, the bot's share and lead, and then the random player's."""
    # Seats that only ever win all together may not have been declared a team.
    rivals = any(one.parted for pair in results for one in pair)
    rows = []
    for pair in results:
        row: list[float] = []
        for one in pair:
            row += one.share if rivals else ceil(one.share), one.lead
        rows.append(row)
    return rows


def _better(rows: list[list[float]], alpha: float) -> bool:
    """In wins, or else in points, which show a difference in fewer games."""
    won, lead, random_won, random_lead = (Ratio(c, np.ones(len(rows))) for c in np.array(rows).T)
    pairs = (won, random_won), (lead, random_lead)
    return any(estimates.difference(ours, theirs, alpha).low > 0 for ours, theirs in pairs)
