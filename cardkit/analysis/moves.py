"""Which moves were offered and chosen, and how their players fared."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cardkit.analysis import estimates
from cardkit.analysis.counting import Counted
from cardkit.analysis.estimates import Estimate, Ratio
from cardkit.analysis.running import MAX_GAMES, Watcher, run
from cardkit.analysis.simulate import count_moves
from cardkit.core.errors import CardkitError, unknown, whole_number

if TYPE_CHECKING:
    from cardkit.analysis.reports import Report

NOTE = "association, not cause"
FEWEST_GAMES = 30


def by_card(by: str) -> bool:
    if by not in ("kind", "card"):
        raise unknown("grouping", by, ["kind", "card"])
    return by == "card"


def counted_again(report: "Report", games: int, workers: Any) -> list[Counted]:
    """The first games of a report, played again to count their moves."""
    count = min(len(report.games), whole_number(games, "games", 1, MAX_GAMES))
    first, watcher = int(report.games["seed"].iloc[0]), Watcher()
    _, (counted,) = run([report.trial], range(first, first + count), workers, watcher, count_moves)
    if watcher.failure:
        raise CardkitError(watcher.failure)
    for row, game in enumerate(counted):
        report.check_same(row, game.moves, game.winners)
    return list(counted)


def table_of(games: list[Counted], with_cards: bool) -> pd.DataFrame:
    # For each game: times offered and chosen; wins and times, if taken; and the same, if left.
    tallies: dict[str, Any] = defaultdict(lambda: np.zeros((6, len(games))))
    for number, game in enumerate(games):
        for (seat, (kind, card)), (offered, chosen) in game.counts.items():
            if bool(card) != with_cards:
                continue
            name = f"{kind} {card}".strip()
            won = (seat in game.winners) / max(1, len(game.winners))
            taken, left = chosen * game.finished, (offered - chosen) * game.finished
            tallies[name][:, number] += offered, chosen, taken * won, taken, left * won, left
    rows = {name: [*_row(tally, estimates.ALPHA / len(tallies))] for name, tally in tallies.items()}
    columns = ["offered", "chosen", *Estimate._fields, "otherwise", "clear"]
    table = pd.DataFrame(
        [*rows.values()], pd.Index(rows, name="move"), pd.Index(columns, name=NOTE)
    )
    table.attrs["note"] = (
        "This is association, not cause: a move may be one that is open to those who are ahead."
    )
    return table.sort_values(["chosen", "move"], ascending=[False, True])


def _row(tally: Any, alpha: float) -> Iterable[Any]:
    taken, left = Ratio(tally[2], tally[3], True), Ratio(tally[4], tally[5], True)
    change = estimates.difference(taken, left, alpha)
    # A share that was always 0 or 1 in a few games has no spread to test with.
    enough = min(np.count_nonzero(taken.per), np.count_nonzero(left.per)) >= FEWEST_GAMES
    counts = int(tally[0].sum()), int(tally[1].sum())
    return *counts, *estimates.estimate(taken), left.value(), bool(enough and change.clear)
