"""What playtest, compare and sweep give back."""

from array import array
from collections.abc import Callable
from functools import cached_property
from math import inf, isnan
from typing import Any

import pandas as pd

from cardkit.analysis import estimates, findings
from cardkit.analysis.estimates import Estimate
from cardkit.analysis.measures import SEAT_GAP, games_table, metrics_of, ratio_of
from cardkit.analysis.simulate import Trial
from cardkit.core.errors import whole_number
from cardkit.core.game import Game
from cardkit.core.record import FilePath, write_file
from cardkit.core.words import as_cell


class Results:
    """What all three have: `summary`, `findings`, the exports, and a drawing in a notebook."""

    summary: pd.DataFrame
    findings: list[str]
    by_name: dict[str, "Report"]

    def to_csv(self, path: FilePath) -> None:
        """Write the summary."""
        write_file(path, self.csv_bytes())

    def to_html(self, path: FilePath) -> None:
        """Write the findings, charts and tables as one page that needs no other file."""
        from cardkit.analysis.pages import report_page

        write_file(path, report_page(self))

    def csv_bytes(self, games: bool = False) -> bytes:
        table = self.summary
        if games:
            table = pd.concat(
                {n: r.games for n, r in self.by_name.items()}, names=["rules", "game"]
            )
        table = table.reset_index().rename(columns=as_cell)
        for name in table.select_dtypes(exclude="number"):
            table[name] = table[name].map(lambda v: as_cell(v) if isinstance(v, str) else v)
        return table.to_csv(index=False).encode("utf-8-sig")

    def __repr__(self) -> str:
        return "\n".join(self.findings)

    def _repr_html_(self) -> str:
        from cardkit.analysis.pages import report_picture

        return report_picture(self)

    def _repr_mimebundle_(self, **_: Any) -> Any:
        from cardkit.ui.table import report_table, shown_as

        return shown_as(self, report_table(self))


class Report(Results):
    """`games` has a row for each game, and `summary` one for each metric."""

    def __init__(
        self,
        trial: Trial,
        seed: int,
        seeds: range,
        rows: "array[float]",
        asked: int,
        failure: str = "",
    ) -> None:
        self.trial, self.asked, self.failure, self.seed = trial, asked, failure, seed
        self.games = games_table(trial, seeds, rows)
        metrics = metrics_of(trial)
        self.estimates = {m.name: estimates.estimate(ratio_of(self.games, m)) for m in metrics}
        seats = [ratio_of(self.games, metric) for metric in metrics[: trial.players]]
        self.estimates[SEAT_GAP.name] = estimates.widest_gap(seats)
        metrics.insert(trial.players, SEAT_GAP)
        self.metrics = {metric.name: metric for metric in metrics}
        self.summary = pd.DataFrame(
            [(*self.estimates[metric.name], metric.definition) for metric in metrics],
            index=pd.Index(list(self.metrics), name="metric"),
            columns=[*Estimate._fields, "definition"],
        )
        self.findings = findings.of_report(self)

    @property
    def by_name(self) -> dict[str, "Report"]:  # type: ignore[override]
        return {"": self}

    @cached_property
    def notable(self) -> dict[str, int]:
        """The rows of the longest, shortest and closest games, and of one blocked or cut off."""
        games = self.games
        found = {"longest": games["turns"].idxmax(), "shortest": games["turns"].idxmin()}
        if len(close := games.dropna(subset="margin")):
            ranked = close.assign(margin=close["margin"].abs(), calm=-close["lead_changes"])
            found["closest"] = ranked.nsmallest(1, ["margin", "calm"]).index[0]
        for outcome in ("blocked", "cut_off"):
            if (ended := games["outcome"] == outcome).any():
                found[outcome] = ended.idxmax()
        return {kind: int(row) for kind, row in found.items()}  # type: ignore[call-overload]

    def replay(self, row: int) -> Game:
        """The game in this row of `games`, played again."""
        row = whole_number(row, "The row", 0, len(self.games) - 1)
        return self.trial.replay(int(self.games["seed"].iloc[row]))


class Comparison(Results):
    """`reports` has one for each rule set. `summary` has each later set less the first."""

    def __init__(self, reports: dict[str, Report]) -> None:
        self.reports = self.by_name = reports
        (_, base), *others = reports.items()
        metrics = [metric for metric in base.metrics.values() if metric is not SEAT_GAP]
        self.tests = len(metrics) * len(others)
        rows = {}
        for name, report in others:
            for metric in (m for m in metrics if m.name in report.metrics):
                new, old = ratio_of(report.games, metric), ratio_of(base.games, metric)
                change = estimates.difference(new, old, estimates.ALPHA / self.tests)
                clear = change.low > 0 or change.high < 0
                rows[name, metric.name] = (old.value(), new.value(), *change, clear)
        self.summary = pd.DataFrame(
            list(rows.values()),
            index=pd.MultiIndex.from_tuples(rows, names=["rules", "metric"]),
            columns=["baseline", "value", *Estimate._fields, "clear"],
        )
        self.findings = findings.of_comparison(self)


class Sweep(Results):
    """`summary` ranks the settings, `best` is the first, and `confirmation` its second run."""

    def __init__(
        self,
        reports: dict[str, Report],
        settings: dict[str, dict[str, Any]],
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

        ranked = sorted(reports, key=miss)
        self.goal, self.target, self.refused = metric, target, refused
        self.reports = reports
        self.best = settings[ranked[0]]
        self.confirmation = confirm(ranked[0])
        self.by_name = {ranked[0]: self.confirmation}
        self.summary = pd.DataFrame(
            [(rank, *reports[name].estimates[metric]) for rank, name in enumerate(ranked, 1)],
            index=pd.Index(ranked, name="rules"),
            columns=["rank", *Estimate._fields],
        )
        self.findings = findings.of_sweep(self)

    @cached_property
    def comparisons(self) -> dict[int, Comparison]:
        """For each number of players, every setting against the first, paired."""
        tables: dict[int, dict[str, Report]] = {}
        for name, report in self.reports.items():
            tables.setdefault(report.trial.players, {})[name] = report
        return {players: Comparison(same) for players, same in tables.items() if len(same) > 1}
