"""A tournament among a folder of files, each of which holds one student's bot."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import combinations
from math import ceil
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup

from cardkit.analysis import estimates
from cardkit.analysis.estimates import Estimate, Ratio
from cardkit.analysis.findings import MOST_NAMED, SHARE, span
from cardkit.analysis.matches import Failure, Played, play_table, try_loading
from cardkit.analysis.pages import picture_url
from cardkit.analysis.reports import Results
from cardkit.analysis.running import Watcher, deals, in_parallel
from cardkit.analysis.simulate import Trial
from cardkit.core.errors import CardkitError
from cardkit.core.machinery import open_teams
from cardkit.core.record import FilePath, write_file
from cardkit.core.words import counted, listed
from cardkit.drawing import Drawing
from cardkit.markup import render, styles

MOST_FILES = 100
GAMES_EACH = 400  # that each bot plays, about, unless a number of deals is given


def files_in(folder: FilePath) -> list[Path]:
    if not Path(folder).is_dir():
        raise CardkitError(f"Give several bots, or a folder of them. {folder} is no folder.")
    files = [file for file in Path(folder).resolve().iterdir() if file.suffix.lower() == ".py"]
    files = sorted(file for file in files if file.name[0] not in "._")
    if not 2 <= len(files) <= MOST_FILES:
        raise CardkitError(
            f"{folder} has {counted(len(files), '.py file')}. Give 2 to {MOST_FILES}."
        )
    return files


def _tables(
    trial: Trial, files: list[Path], games: int | None, rng: Random
) -> tuple[list[Sequence[Path]], int]:
    """Who sits together, and how many deals each such table plays."""
    players = trial.players
    if players == 1 or len(open_teams(trial.rules, players)) == 1:  # All win or lose together.
        return [[file] * players for file in files], games or ceil(GAMES_EACH / players)
    if players == 2:
        return list(combinations(files, 2)), games or ceil(GAMES_EACH / 2 / max(1, len(files) - 1))
    # Each deal has a table of its own, so that the luck of the seating is in the intervals.
    tables: list[Sequence[Path]] = []
    for _ in range(games or ceil(GAMES_EACH / players)):
        order = rng.sample(files, len(files)) * players
        tables += [order[first : first + players] for first in range(0, len(files), players)]
    return tables, 1


def mark(
    trial: Trial,
    files: list[Path],
    games: int | None,
    seconds: float,
    seed: int,
    workers: Any,
    watcher: Watcher,
) -> "Marks":
    """Each table plays deals of its own, with each bot in each seat."""
    if trial.opening.moment:
        raise CardkitError(
            "A folder's bots start from a deal or a position, not from a saved game."
        )
    loads = list(in_parallel(partial(try_loading, trial), iter(files), workers))
    sound = [file for file, failure in zip(files, loads, strict=True) if not failure]
    (tables, count), played = _tables(trial, sound, games, Random(seed)), list[Played]()
    shares = ((table, deals(seed, count, n * count)) for n, table in enumerate(tables))
    for some in in_parallel(partial(play_table, trial, seconds), shares, workers):
        played += some
        watcher.progress(len(played) // trial.players, len(tables) * count)
    marks = Marks(
        trial, seed, seconds, [file.stem for file in files], played, [*filter(None, loads)]
    )
    others = set(files[0].parent.iterdir()) - set(files)
    marks.skipped = sorted(path.name for path in others if path.name[0] not in "._")
    return marks


class Marks(Results):
    """`summary` rates each bot by its share of wins, `matrix` has that of each against each, and
    `faults` has a row for each game that a bot forfeited."""

    kind = "tournament"
    skipped: Sequence[str] = ()  # what else the folder holds

    def __init__(
        self,
        trial: Trial,
        seed: int,
        seconds: float,
        names: list[str],
        played: list[Played],
        unloaded: list[Failure],
    ) -> None:
        self.title, self.seed, self.seconds = trial.spec.title, seed, seconds
        self.by_name, self.games = {}, pd.DataFrame(played, columns=[*Played._fields]).iloc[:, :3]
        failures = [*unloaded, *(failure for game in played for failure in game.failures)]
        self.faults = pd.DataFrame(failures, columns=[*Failure._fields], dtype=object)
        self.faults = self.faults.astype(dict.fromkeys(["seed", "move", "line"], "Int64"))
        # The deal is the unit of chance: by bot and seed, its share of the wins in each seat.
        wins: dict[str, dict[int, list[float]]] = {name: defaultdict(list) for name in names}
        met = defaultdict[tuple[str, str], list[float]](list)
        finished = [game for game in played if not np.isnan(game.shares).any()]
        for game in finished:
            for name, share in zip(game.names, game.shares, strict=True):
                wins[name][game.seed].append(share)
                for other, theirs in zip(game.names, game.shares, strict=True):
                    met[name, other].append((1 + np.sign(share - theirs)) / 2)
        rows = {name: _rating([*by_deal.values()]) for name, by_deal in wins.items()}
        summary = pd.DataFrame(
            rows.values(), pd.Index(rows, name="bot"), [*Estimate._fields, "games"]
        )
        summary["faults"] = [(self.faults["bot"] == name).sum() for name in rows]
        self.summary = summary.sort_values(["estimate", "games"], ascending=False, kind="stable")
        ranked = self.summary.index
        means = [[np.mean(met[a, b] or [np.nan]) for b in ranked] for a in ranked]
        self.matrix = pd.DataFrame(means, ranked, ranked.rename("against"))
        self.cut_off = len(played) - len(finished)

    @cached_property
    def findings(self) -> list[str]:
        table, faults = self.summary[self.summary["games"] > 0], self.faults
        found = ["No game was finished, so no bot can be rated."]
        if len(table):
            best = Estimate(*table.iloc[0][list(Estimate._fields)])
            found = [f"“{table.index[0]}” comes first, and wins {span(best, SHARE)} of its games."]
            if close := [
                f"“{name}”" for name in table.index[1:][table["high"].iloc[1:] >= best.low]
            ]:
                found[0] += f" {listed(close[:MOST_NAMED])} may be as good."
        for name, some in faults.groupby("bot"):
            first = some.iloc[0]
            lost = f"forfeited {counted(len(some), 'game')}"
            what = "cannot be loaded, and did not play" if pd.isna(first["seed"]) else lost
            line = "" if pd.isna(first["line"]) else f"Line {first['line']}: "
            found.append(f"“{name}” {what}. {line}{first['message']}")
        if self.skipped:
            found.append(f"Not .py files, and so left out: {listed(self.skipped[:MOST_FILES])}.")
        if self.cut_off:
            found.append(f"{counted(self.cut_off, 'game')} hit the move limit, and do not count.")
        how = (
            f"{len(self.games):,} games, seed {self.seed}, {counted(self.seconds, 'second')} a move"
        )
        return [*found, f"{self.title}: {how}. Brackets hold 95% intervals."]

    def draw_matrix(self) -> Drawing:
        """How often each row's bot finished ahead of each column's, with the best first."""
        names, side = [name[:24] for name in self.matrix.index], 3 + 0.17 * len(self.matrix)
        figure = Drawing(figsize=(side + 1, side), layout="constrained")
        axes = figure.add_subplot()
        drawn = axes.matshow(self.matrix, cmap="viridis", vmin=0, vmax=1)
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=8, parse_math=False)
        axes.set_yticks(range(len(names)), names, fontsize=8, parse_math=False)
        axes.tick_params(bottom=False)
        figure.colorbar(drawn, shrink=0.7, label="The row's share")
        figure.set_label("Head to head")
        return figure

    def save(self, path: FilePath) -> None:
        raise CardkitError("A folder's results cannot be saved whole. Use to_csv or to_html.")

    def to_html(self, path: FilePath) -> None:
        page = Markup(self._repr_html_())
        write_file(path, render("report_page.html", report=page, title=self.title).encode())

    def _repr_png_(self) -> bytes:
        return self.draw_matrix()._repr_png_()

    def _repr_html_(self) -> str:
        chart, rows = picture_url(self.draw_matrix().svg()), self.summary.itertuples()
        ratings = [(name, span(Estimate(*row[:3]), SHARE), *row[3:]) for name, *row in rows]
        body = render("marks.html", marks=self, ratings=ratings, chart=chart)
        return f'<style>{styles("theme", "lab")}</style><div class="ck">{body}</div>'


def _rating(by_deal: list[list[float]]) -> tuple[Any, ...]:
    """A bot that could not be loaded has 0."""
    if not by_deal:
        return 0.0, 0.0, 0.0, 0
    won, games = np.array([(sum(shares), len(shares)) for shares in by_deal], float).T
    return *estimates.estimate(Ratio(won, games, share=True)), int(games.sum())
