"""Results as a file of JSON, which runs no code and needs none of the game's."""

import json
from array import array
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from cardkit.analysis.comparisons import Comparison, Sweep, Tournament
from cardkit.analysis.people import Played, Review
from cardkit.analysis.playtests import MAX_SEATINGS
from cardkit.analysis.reports import Report, Results
from cardkit.analysis.setups import Setup
from cardkit.core import replaying, saving
from cardkit.core.errors import CardkitError, validated
from cardkit.core.record import FilePath, Part, read_file, read_json
from cardkit.core.rules import variant_name

VERSION = 2
MAX_BYTES = 200_000_000


class SavedReport(Part):
    setup: Setup
    seed: int
    asked: int
    failure: str
    stories: dict[str, list[str]]
    seeds: list[int] = Field(min_length=1, fail_fast=True)
    columns: dict[str, Annotated[list[float | None], Field(fail_fast=True)]]


class SavedResults(BaseModel):
    model_config = Part.model_config

    format: Literal["cardkit-report"]
    version: int = Field(ge=1)
    kind: Literal["playtest", "comparison", "sweep", "tournament", "review"]
    reports: dict[str, SavedReport] = Field(min_length=1, max_length=MAX_SEATINGS)
    words: dict[str, str] = {}
    primary: str | None = None
    settings: dict[str, dict[str, Any]] = {}
    refused: dict[str, str] = {}
    goal: tuple[str, int | float | Literal["min", "max"]] = "seat_gap", "min"
    confirmation: SavedReport | None = None
    seatings: list[list[str]] = []
    records: list[str] = []


def to_bytes(results: Results, stories: bool = True) -> bytes:
    """A saved report. Its `stories` are the logs of notable games, which are played again."""
    reports, more = getattr(results, "reports", results.by_name), dict[str, Any]()
    if isinstance(results, Comparison):
        more = {"primary": results.primary, "words": results.words}
    elif isinstance(results, Sweep):
        more = {name: getattr(results, name) for name in ("settings", "words", "refused")}
        more["goal"] = results.goal, results.target
        more["confirmation"] = results.confirmation and _saved(results.confirmation, True)
    elif isinstance(results, Tournament):
        more = {"seatings": results.seatings}
    elif isinstance(results, Review):
        reports = {"bots": results.bots}
        more = {"records": [saving.to_bytes(game).decode() for game in results.people.records]}
    shown = results.by_name.values()
    saved = {name: _saved(report, stories and report in shown) for name, report in reports.items()}
    whole = {"format": "cardkit-report", "version": VERSION, "kind": results.kind, **more}
    data = json.dumps(whole | {"reports": saved}, separators=(",", ":"), default=_named).encode()
    if len(data) > MAX_BYTES:
        raise CardkitError(
            f"This is too big to save: the limit is {MAX_BYTES // 10**6} MB. Use to_csv or to_html."
        )
    return data


def _named(value: Any) -> Any:
    """A sweep's setting that JSON cannot hold."""
    return variant_name(value) if isinstance(value, type) else str(value)


def _saved(report: Report, with_stories: bool) -> dict[str, Any]:
    games = report.games.assign(
        outcome=report.games["outcome"].cat.codes,
        winners=report.games["winners"].map(lambda seats: sum(1 << seat for seat in seats)),
    )
    return {
        "setup": report.setup.model_dump(mode="json"),
        **{name: getattr(report, name) for name in ("seed", "asked", "failure")},
        "stories": report.stories if with_stories else {},
        "seeds": games["seed"].tolist(),
        "columns": {
            name: [int(n) if n % 1 == 0 else n if n == n else None for n in games[name].tolist()]
            for name in report.setup.columns
        },
    }


def load_report(path: FilePath) -> Any:
    """The report, comparison, sweep, tournament or review that `save` wrote."""
    return from_bytes(read_file(path, MAX_BYTES))


def from_bytes(data: bytes) -> Results:
    raw = read_json(data, "report", VERSION, MAX_BYTES)
    saved = validated(SavedResults, raw, "This saved report is damaged")
    try:
        results = _results(saved)
        results.findings  # noqa: B018
    except (LookupError, ValueError, TypeError, OverflowError):
        raise CardkitError("This saved report is damaged: its parts do not fit together.") from None
    return results


def _results(saved: SavedResults) -> Results:
    reports = {name: _report(one) for name, one in saved.reports.items()}
    first = next(iter(reports.values()))
    if saved.kind == "comparison":
        return Comparison(reports, saved.primary, saved.words)
    if saved.kind == "tournament":
        return Tournament(reports, saved.seatings)
    if saved.kind == "review":
        games = [replaying.from_bytes(record.encode()) for record in saved.records]
        return Review(Played(first.trial, games), first)
    if saved.kind == "sweep":
        settings = {
            name: {
                k: tuple(v) if k == "deck" and isinstance(v, list) else v for k, v in one.items()
            }
            for name, one in saved.settings.items()
        }
        again = saved.confirmation
        rest = saved.words, saved.refused, *saved.goal
        return Sweep(reports, settings, *rest, lambda name: _report(again or saved.reports[name]))
    return first


def _report(saved: SavedReport) -> Report:
    table = np.array([saved.columns[name] for name in saved.setup.columns], float)
    rows = array("d", table.reshape(-1, len(saved.seeds)).T.tobytes())
    report = Report(saved.setup, saved.seed, saved.seeds, rows, saved.asked, saved.failure)
    if saved.stories:
        report.stories = saved.stories
    return report
