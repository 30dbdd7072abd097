"""The charts of a report, and of a game's winning chances."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from cardkit.analysis.comparisons import Comparison, Sweep, Tournament
from cardkit.analysis.estimates import Estimate, wilson
from cardkit.analysis.reports import Report, Results
from cardkit.bots.loop import play_on, seated
from cardkit.bots.search import LONGEST_PLAYOUT, cannot_search
from cardkit.bots.simple import greedy_for
from cardkit.core.chance import Chance
from cardkit.core.declarations import NOBODY
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game, checked_game
from cardkit.core.machinery import declared_by, going_on
from cardkit.core.piles import piles_of
from cardkit.core.referee import Stuck
from cardkit.core.stopping import Stopped
from cardkit.core.words import counted
from cardkit.drawing import Drawing
from cardkit.looks import SEAT_COLOURS

MARKERS = "o^sDPv"
MOST_SETS = 6
MOST_CARDS = 8  # from each end of the deck
MOMENTS, PLAYOUTS = 24, 150


def _axes(title: str, height: float = 3.0) -> tuple[Drawing, Axes]:
    figure = Drawing(figsize=(5.2, height), layout="constrained")
    axes = figure.add_subplot()
    axes.set_title(title, loc="left", fontsize=11, weight="bold", parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _legend(axes: Axes, handles: Sequence[Any], labels: Sequence[str]) -> None:
    legend = axes.figure.legend(
        handles, [label[:28] for label in labels],
        loc="outside lower center", ncols=3 if max(map(len, labels)) < 16 else 2, frameon=False,
    )  # fmt: skip
    for text in legend.get_texts():
        text.set_parse_math(False)


def _bars(found: Sequence[Estimate], scale: float = 1) -> tuple[np.ndarray, np.ndarray]:
    value, low, high = np.nan_to_num(np.array(found), nan=np.nan, posinf=np.nan, neginf=np.nan).T
    return scale * value, scale * np.abs([value - low, high - value])


def seats(reports: dict[str, Report]) -> Drawing:
    first, drawn = next(iter(reports.values())), []
    alike = all(report.sides == first.sides for report in reports.values())
    sides = first.sides if alike else first.setup.metrics[: first.setup.players]
    players, by_team = len(sides), alike and first.setup.teams
    figure, axes = _axes(f"Win share by {'team' if by_team else 'seat'}, with 95% intervals")
    for index, report in enumerate(reports.values()):
        value, error = _bars([report.estimates[side.name] for side in sides])
        at = np.arange(1, players + 1) + (index - (len(reports) - 1) / 2) * 0.12
        style = {"fmt": MARKERS[index], "color": SEAT_COLOURS[index - 5], "capsize": 4}
        drawn.append(axes.errorbar(at, value, error, **style))  # type: ignore[arg-type]
    even = axes.axhline(1 / players, color="grey", linestyle=":")
    axes.set(xticks=range(1, players + 1), xlim=(0.5, players + 0.5), xlabel="Seat")
    if by_team:
        axes.set_xticklabels([" + ".join(str(seat + 1) for seat in team) for team in by_team])
    axes.set_ylim(0, min(1.02, 1.25 * axes.get_ylim()[1]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend(axes, [*drawn, even], [*(name or "measured" for name in reports), "an even share"])
    return figure


def lengths(reports: dict[str, Report]) -> Drawing:
    figure, axes = _axes("Length, with the mean's 95% interval shaded")
    turns = [report.games["turns"].to_numpy() for report in reports.values()]
    low, high = min(map(np.min, turns)), max(map(np.max, turns))
    width = 1 + (high - low) // 30
    bins, drawn = np.arange(low, high + width + 1, width) - 0.5, []
    for index, report in enumerate(reports.values()):
        colour, mean = SEAT_COLOURS[index - 5], report.estimates["turns"]
        counts, line = np.histogram(turns[index], bins)[0], ["-", "--", ":"][index % 3]
        drawn.append(axes.stairs(counts, bins, color=colour, linestyle=line, linewidth=1.6))
        if np.isfinite(mean.low):
            axes.axvspan(mean.low, mean.high, color=colour, alpha=0.3)
    axes.set(xlabel="Turns", ylabel="Games", xlim=(bins[0] - 2, bins[-1] + 2))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if len(reports) > 1:
        _legend(axes, drawn, list(reports))
    return figure


def _ladder(title: str, rows: dict[str, Estimate], line: float | None, percent: bool) -> Drawing:
    figure, axes = _axes(title, 1 + 0.34 * len(rows))
    value, error = _bars(list(rows.values()), 100 if percent else 1)
    axes.errorbar(value, range(len(rows)), xerr=error, fmt="o", color=SEAT_COLOURS[1], capsize=3)
    axes.set_yticks(
        range(len(rows)),
        [fill(name, 34, max_lines=2, placeholder="…") for name in rows],
        parse_math=False,
        fontsize=9,
    )
    axes.set_ylim(len(rows) - 0.5, -0.5)
    axes.set_title("", loc="left")
    figure.suptitle(title, fontsize=11, weight="bold", parse_math=False)
    if line is not None:
        axes.axvline(line * (100 if percent else 1), color="grey", linestyle=":")
    return figure


def worths(cards: pd.DataFrame) -> Drawing:
    measured = cards.dropna(subset="worth")[["worth", "low", "high"]]
    if measured.empty:
        raise CardkitError("No card was dealt by chance often enough to measure its worth.")
    if len(measured) > 2 * MOST_CARDS:
        measured = pd.concat([measured.head(MOST_CARDS), measured.tail(MOST_CARDS)])
    rows = {str(name): Estimate(*found) for name, *found in measured.itertuples()}
    return _ladder("What a card adds to the chance to win (points)", rows, 0, percent=True)


def of_results(results: Results) -> dict[str, Drawing]:
    """Each chart, by its description."""
    shown = dict(list(results.by_name.items())[:MOST_SETS])
    first = next(iter(shown.values()))
    reports = {results.label(name): report for name, report in shown.items()}
    reports = reports if len(reports) == len(shown) else shown
    if isinstance(results, Tournament):
        title, even = ("Share of wins (%), with 95% intervals", 1 / len(first.sides))
        rows = {str(n): Estimate(*row[:3]) for n, *row in results.summary.itertuples()}
        return {title: _ladder(title, rows, even if even < 1 else None, percent=True)}
    charts = {"Win share by seat": seats(reports), "Length of the games": lengths(reports)}
    if results is first and any(card.worth is not None for card in first.setup.cards.values()):
        charts["What each card is worth"] = first.draw_cards()
    if isinstance(results, Sweep):
        metric, ranked = first.metrics[results.goal], results.summary
        rows = {
            f"{rank}. {results.label(str(name))}": Estimate(*found)
            for name, rank, *found, playable in ranked.head(20).itertuples()
            if playable
        }
        target = None if isinstance(results.target, str) else results.target
        title = f"{metric.label} (%), best first" if metric.share else f"{metric.label}, best first"
        return ({title: _ladder(title, rows, target, metric.share)} if rows else {}) | charts
    if isinstance(results, Comparison):
        (_, base), *others = shown.items()
        for name, _ in others:
            table, rows = results.summary.loc[name], {}
            for key, (old, _, *change, _, _) in zip(table.index, table.to_numpy(), strict=True):
                if old > 0 and not base.metrics[key].share:
                    rows[base.metrics[key].label] = Estimate(*(part / old for part in change))
            if rows:
                title = f"What “{results.label(name)[:24]}” changes (%)"
                charts[title] = _ladder(title, rows, 0, percent=True)
    return charts


def chances(game: Game, playouts: int) -> tuple[dict[int, list[Estimate]], int]:
    """Each seat's chance at some move numbers, and how many playouts each rests on.

    All hands are known, and face-down piles are shuffled. If it is stopped, it gives what it has.
    """
    line, rng, done = game.tree.line, Random(f"{game.seed}/chances"), 0
    states = {
        at: line[at].engine
        for at in (round(n * (len(line) - 1) / MOMENTS) for n in range(MOMENTS + 1))
    }
    wins = np.zeros((len(states), game.players))
    try:
        while done < playouts:
            wins += [_shares(game, at, rng) for at in states]
            done += 1
    except Stopped:
        if not done:
            raise CardkitError("These rules make games too long to play out many times.") from None
    return {
        at: [Estimate(p, p, p) if state.outcome else wilson(min(1, p), done) for p in won / done]
        for (at, state), won in zip(states.items(), wins, strict=True)
    }, done


def _shares(game: Game, at: int, rng: Random) -> list[float]:
    """Each seat's share of the win, in one game that greedy bots play on after so many moves."""
    state = going_on(game.tree.line[at].engine, Chance(rng.getrandbits(32)))
    if not state.outcome:
        for (name, _), pile in piles_of(state).items():
            if declared_by(state.rules).piles[name].seen_by is NOBODY:
                rng.shuffle(pile)
        bots = seated([greedy_for(state.rules)] * state.players, state.rules)
        with suppress(Stuck):
            play_on(state, bots, rng, 10 * LONGEST_PLAYOUT)
    return [(seat in state.winners) / max(1, len(state.winners)) for seat in state.seats]


def draw_chances(game: Game, playouts: int | None = None) -> Drawing:
    """Each player's winning chances through a game, with 95% bands, if greedy bots took over."""
    spec = checked_game(game).spec
    if not spec.search_iterations:
        raise cannot_search(spec)
    playouts = min(PLAYOUTS, spec.search_iterations // 2) if playouts is None else playouts
    found, playouts = chances(game, whole_number(playouts, "playouts", 1, 100_000))
    figure, axes = _axes("Winning chances, if bots took over")
    drawn = []
    for seat in range(game.players):
        value, low, high = np.array([moment[seat] for moment in found.values()]).T
        colour = SEAT_COLOURS[seat]
        drawn += axes.plot(list(found), value, color=colour, marker=MARKERS[seat], markersize=4)
        axes.fill_between(list(found), low, high, color=colour, alpha=0.12, linewidth=0)
    axes.set(xlabel=f"Move ({counted(playouts, 'playout')} at each mark)", ylim=(-0.02, 1.02))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _legend(axes, drawn, game.names)
    return figure
