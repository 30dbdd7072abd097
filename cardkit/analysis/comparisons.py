"""What compare, sweep and tournament give back."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from math import inf, isnan
from typing import Any

import numpy as np
import pandas as pd

from cardkit.analysis import estimates, verdicts
from cardkit.analysis.estimates import ALPHA, Estimate, Ratio
from cardkit.analysis.measures import SEAT_GAP, ratio_of
from cardkit.analysis.reports import Report, Results
from cardkit.core.errors import CardkitError, unknown


class Comparison(Results):
    """`reports` has one for each rule set. `summary` has each later set less the first."""

    kind = "comparison"

    def __init__(
        self, reports: dict[str, Report], primary: str | None = None, words: Mapping[str, str] = {}
    ) -> None:
        self.reports = self.by_name = reports
        self.primary, self.words = primary, words
        (_, base), *others = reports.items()
        if len({(r.setup.game, r.setup.players) for r in reports.values()}) > 1:
            raise CardkitError("Compare reports of one game, with one number of players.")
        if primary is not None and not all(primary in r.metrics for r in reports.values()):
            raise unknown("metric", primary, base.metrics)
        self.tests = (len(base.metrics) - bool(primary)) * len(others)
        self.paired = all(r.games["seed"].equals(base.games["seed"]) for _, r in others)
        rows = {}
        for name, report in others:
            old, new = _aligned(base.games, report.games)
            for key, metric in base.metrics.items():
                if key not in report.metrics:
                    continue
                alpha = ALPHA / (len(others) if key == primary else self.tests)
                if metric is SEAT_GAP:
                    alike = base.sides == report.sides
                    seats = base.sides if alike else base.setup.metrics[: base.setup.players]
                    now, then = ([ratio_of(games, s) for s in seats] for games in (new, old))
                    change = estimates.gap_change(now, then, alpha)
                else:
                    change = estimates.difference(
                        ratio_of(new, metric), ratio_of(old, metric), alpha
                    )
                values = base.estimates[key].estimate, report.estimates[key].estimate
                rows[name, key] = (*values, *change, change.clear, primary not in (None, key))
        self.summary = pd.DataFrame(
            list(rows.values()),
            index=pd.MultiIndex.from_tuples(rows, names=["rules", "metric"]),
            columns=["baseline", "value", *Estimate._fields, "clear", "exploratory"],
        )

    def label(self, name: str) -> str:
        return self.words.get(name) or name

    @cached_property
    def findings(self) -> list[str]:
        return verdicts.of_comparison(self)


def _aligned(*tables: pd.DataFrame) -> Sequence[pd.DataFrame]:
    """With a row for every deal that either has. Those that both have are paired."""
    if tables[0]["seed"].equals(tables[1]["seed"]):
        return tables
    again = (games.assign(again=games.groupby("seed").cumcount()) for games in tables)
    old, new = (games.set_index(["seed", "again"]) for games in again)
    return old.align(new, axis="index")


class Sweep(Results):
    """`summary` ranks the settings, `best` is the first, and `confirmation` its second run.

    Settings whose games mostly have no winner come last. If all are such, those two are None.
    """

    kind = "sweep"

    def __init__(
        self,
        reports: dict[str, Report],
        settings: dict[str, dict[str, Any]],
        words: dict[str, str],
        refused: dict[str, str],
        metric: str,
        target: float | str,
        confirm: Callable[[str], Report],
    ) -> None:
        def miss(name: str) -> float:
            value = reports[name].estimates[metric].estimate
            if isinstance(target, str):
                return inf if isnan(value) else value if target == "min" else -value
            return inf if isnan(value) else abs(value - target)

        ranked = sorted(reports, key=lambda name: (not reports[name].playable, miss(name)))
        self.goal, self.target, self.refused = metric, target, refused
        self.reports, self.settings, self.words = reports, settings, words
        found = reports[ranked[0]].playable and miss(ranked[0]) < inf
        self.best = settings[ranked[0]] if found else None
        self.confirmation = confirm(ranked[0]) if found else None
        self.by_name = {ranked[0]: self.confirmation or reports[ranked[0]]}
        self.summary = pd.DataFrame(
            [
                (rank, *reports[name].estimates[metric], reports[name].playable)
                for rank, name in enumerate(ranked, 1)
            ],
            index=pd.Index(ranked, name="rules"),
            columns=["rank", *Estimate._fields, "playable"],
        )

    def label(self, name: str) -> str:
        return self.words[name]

    @cached_property
    def findings(self) -> list[str]:
        return verdicts.of_sweep(self)

    @cached_property
    def comparisons(self) -> dict[int, Comparison]:
        """For each number of players, every setting against the first, paired."""
        tables: dict[int, dict[str, Report]] = {}
        for name, report in self.reports.items():
            tables.setdefault(report.setup.players, {})[name] = report
        return {
            n: Comparison(same, None, self.words) for n, same in tables.items() if len(same) > 1
        }


class Tournament(Results):
    """`summary` has each bot's share of wins, best first. `reports` has one for each seating."""

    kind = "tournament"

    def __init__(self, reports: dict[str, Report], seatings: Sequence[Sequence[str]]) -> None:
        self.reports, self.seatings = reports, seatings
        self.by_name = dict(list(reports.items())[:1])
        self.players: dict[str, str] = {}  # what plays under each name
        wins: dict[str, list[Any]] = {}
        for report, seating in zip(reports.values(), seatings, strict=True):
            for seat, name in enumerate(seating):
                self.players[name] = str(report.setup.bots[seat])
                teams = [n for n, team in enumerate(report.setup.teams) if seat in team]
                column = f"team_wins_{teams[0]}" if teams else f"win_share_{seat}"
                wins.setdefault(name, []).append(report.games[column])
        learner = ratio_of(report.games, report.sides[0]).learner
        # The deal is the unit of chance, with all its seatings.
        self.shares = {
            name: Ratio(
                np.nansum(won, 0), np.isfinite(won).sum(0).astype(float), True, None, learner
            )
            for name, won in wins.items()
        }
        self.summary = pd.DataFrame(
            [(*estimates.estimate(one), int(one.per.sum())) for one in self.shares.values()],
            index=pd.Index(self.shares, name="bot"),
            columns=[*Estimate._fields, "games"],
        ).sort_values("estimate", ascending=False, kind="stable")

    @cached_property
    def findings(self) -> list[str]:
        return verdicts.of_tournament(self)
