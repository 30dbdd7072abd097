"""What each card is worth, going by the luck of the deal, and which cards stand out."""

from collections import Counter
from collections.abc import Sequence
from math import nan
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cardkit.analysis import estimates
from cardkit.analysis.counting import Counted
from cardkit.analysis.estimates import Estimate, Ratio
from cardkit.analysis.findings import SHARE, span
from cardkit.analysis.moves import FEWEST_GAMES
from cardkit.analysis.setups import CardRow

if TYPE_CHECKING:
    from cardkit.analysis.reports import Report

FALSE_ALARMS = 0.02  # how often a deck of equal cards may have one named
FAR = 0.05  # The worth of a card that is far too strong is this much, and twice the usual best.
ALWAYS, NEVER = 0.9, 0.03  # pick rates
MOST_NAMED = 4


def rows_of(games: Sequence[Counted], report: "Report") -> dict[str, CardRow]:
    """A row for each card, from the first of a report's games."""
    players, split, learner = report.setup.players, report.splits, None
    if "learner" in report.games:  # One's habits may make a card better than its equals.
        learner = report.games["learner"].to_numpy(float)[: len(games)]
    names = sorted({card for game in games for card in (*game.picks, *(c for _, c in game.luck))})
    column = {name: at for at, name in enumerate(names)}
    picks = np.zeros((len(names), 2, len(games)))
    wins = np.zeros((len(games), players))
    for number, game in enumerate(games):
        wins[number, list(game.winners)] = 1 / max(1, len(game.winners)) if split else 1
        for card, counts in game.picks.items():
            picks[column[card], :, number] = counts
    wins -= wins.mean(0)
    # Chance alone decides who gets which card, so the slope of wins on that luck is its effect.
    slopes = np.zeros((len(names), 2, len(games)))
    for number, game in enumerate(games):
        for (seat, card), extra in game.luck.items() if game.finished else ():
            slopes[column[card], 0, number] += extra * wins[number, seat]
            slopes[column[card], 1, number] += extra * extra
    rows = {}
    for name, (offered, chosen), (gains, spread) in zip(names, picks, slopes, strict=True):
        worth, clear = estimates.UNKNOWN, False
        # In most games a rare card only fails to come, and those say little.
        if spread.sum() > FEWEST_GAMES / 2:
            slope = Ratio(gains, spread, learner=learner)
            worth = estimates.estimate(slope)
            clear = estimates.estimate(slope, FALSE_ALARMS / len(names)).clear
        rate = estimates.estimate(Ratio(chosen, offered, share=True, learner=learner))
        rows[name] = CardRow.of(int(offered.sum()), int(chosen.sum()), rate, worth, clear)
    return rows


def table_of(rows: dict[str, CardRow]) -> pd.DataFrame:
    """The strongest card first."""
    index, columns = pd.Index(rows, name="card"), [*CardRow._fields]
    table = pd.DataFrame([*rows.values()], index, columns)
    table = table.astype(dict.fromkeys(columns[2:-1], float))
    return table.sort_values(["worth", "pick_rate"], ascending=False, kind="stable")


def findings_of(table: pd.DataFrame) -> list[str]:
    """Sentences on the cards that stand out. In a deck of equal cards there are none."""
    worth, found = table["worth"], []
    good, bad = table["clear"] & (worth > 0), table["clear"] & (worth < 0)
    # The usual best is the strongest card after the top eighth, and after the top one at least.
    ranked = worth.dropna()
    usual = ranked.iloc[max(1, len(ranked) // 8)] if len(ranked) > 1 else nan
    far = good & (worth >= FAR) & (table["low"] > 2 * usual)

    def named(chosen: "pd.Series[bool]", with_worth: bool) -> str:
        said = []
        for name, row in table[chosen].head(MOST_NAMED).iterrows():
            figure = f"{row['chosen']:,} times of {row['offered']:,}"
            if with_worth:
                figure = span(Estimate(*row[["worth", "low", "high"]]), SHARE, change=True)
            said.append(f"“{name}”, {figure}")
        more = int(chosen.sum()) - len(said)
        return "; ".join([*said, f"and {more} more"] if more else said)

    if (strong := far if far.any() else good).any():
        verdict = "Far too strong" if far.any() else "The strongest cards"
        found.append(f"{verdict}, by what being dealt one adds to a win: {named(strong, True)}.")
    # Bots have habits, so a pick rate counts only where the deal agrees, or cannot say.
    often = table["offered"] >= 3 * FEWEST_GAMES
    always = often & (table["pick_rate"] >= ALWAYS) & (good | worth.isna())
    never = often & (table["pick_rate"] <= NEVER) & (bad | worth.isna())
    for chosen, verdict in ((always, "Nearly always taken"), (never, "Hardly ever worth playing")):
        if chosen.any():
            found.append(f"{verdict}, when there was a choice: {named(chosen, False)}.")
    return found


def kinds_of(games: Sequence[Counted]) -> dict[str, tuple[int, int]]:
    """For each kind of move that a user's rules have added, how often it was offered and chosen."""
    offered, chosen = Counter[str](), Counter[str]()
    for game in games:
        for (_, (kind, card)), counts in game.counts.items():
            if not card and kind in game.own:
                offered[kind] += counts[0]
                chosen[kind] += counts[1]
    return {kind: (offered[kind], chosen[kind]) for kind in sorted(offered)}
