"""What is measured in every game, and the table of games that it is measured from."""

import inspect
from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from cardkit.analysis.estimates import Ratio
from cardkit.analysis.metrics import Metric, metrics_for
from cardkit.analysis.simulate import OUTCOMES, Trial
from cardkit.bots.loop import LISTED_EVERY
from cardkit.core.bot import bot_name
from cardkit.core.machinery import open_teams
from cardkit.core.words import listed

if TYPE_CHECKING:
    from cardkit.analysis.setups import Setup

# fmt: off
SEAT_GAP = Metric("seat_gap", "Gap between the seats",
                  "The highest seat's win share less the lowest's, or else the teams'. Fair "
                  "seats have none.",
                  share=True)
USUAL = (
    Metric("turns", "Turns", "All players' turns in a game. One that is cut off counts as played."),
    Metric("moves", "Moves", "All players' decisions in a game, forced ones too."),
    Metric("won", "Games won", "The share of games that end with a winner by the usual route.",
           share=True),
    Metric("tied", "Games tied", "The share of games that end in a tie or a shared win.",
           share=True),
    Metric("blocked", "Games blocked", "The share of games that end because nobody can go on.",
           share=True),
    Metric("cut_off", "Games cut off",
           "The share of games stopped early, as at the move limit. They are not draws, and are "
           "left out of win shares.", share=True),
    Metric("choices", "Choices per decision",
           "Legal moves at a decision. For a bot that does not list them, one decision in "
           f"{LISTED_EVERY} is sampled.", per="listed"),
    Metric("forced", "Forced decisions", "The share of those decisions with one legal move.",
           per="listed", share=True),
    Metric("margin", "Winning margin",
           "A sole winner's lead over the best other player, if any: points, or cards left."),
    Metric("lead_changes", "Lead changes",
           "How often a game gets a new sole leader, looking after each circle of turns and at "
           "the end. A game that was level until its end is left out."),
    Metric("comeback", "Comebacks",
           "The share of sole winners who were behind somebody halfway through, in games "
           "that had had a leader by then.", share=True),
)
# fmt: on


def metrics_of(trial: Trial) -> list[Metric]:
    found = [
        Metric(
            f"win_share_{seat}",
            f"Seat {seat + 1}'s win share",
            "Its share of the finished games. A shared win is split.",
            share=True,
        )
        for seat in range(trial.players)
    ]
    columns = trial.columns()
    for number, team in enumerate(open_teams(trial.rules, trial.players)):
        seats = listed(str(seat + 1) for seat in team)
        label = f"The team of seats {seats}" if team[1:] else f"Seat {seats}, alone"
        definition = "Its share of the finished games. A win that teams share is split."
        found.append(Metric(f"team_wins_{number}", label, definition, share=True))
    found += [*USUAL, *(m for m in metrics_for(trial.spec).metrics if (m.of or m.name) in columns)]
    for name, function in trial.metrics.items():
        definition = " ".join((inspect.getdoc(function) or "Your own metric.").split())
        scale = getattr(function, "scale", None)
        found.append(
            Metric(name, (name[:1].upper() + name[1:]).replace("_", " "), definition, scale=scale)
        )
    if trial.skill:
        better, weaker = map(bot_name, trial.skill)
        definition = f"The win share of one {better} bot among {weaker} bots, in each seat in turn."
        found.append(Metric("skill", "The better bot's win share", definition, share=True))
    return found


def games_table(setup: "Setup", seeds: Sequence[int], rows: "array[float]") -> pd.DataFrame:
    names, players = setup.columns, setup.players
    values = np.frombuffer(rows).reshape(-1, len(names))[: len(seeds)]
    columns: dict[str, object] = {"seed": np.array(seeds)}
    columns |= dict(zip(names, values.T, strict=True))
    for name in ("moves", "turns", "listed", "choices", "forced"):
        columns[name] = values[:, names.index(name)].astype(np.int64)
    outcome, winners = (values[:, names.index(name)].astype(int) for name in ("outcome", "winners"))
    # A tuple for each set of winners, shared by all the rows that have it.
    seats = np.empty(1 << players, dtype=object)
    for bits in range(len(seats)):
        seats[bits] = tuple(seat for seat in range(players) if bits >> seat & 1)
    columns["winners"] = seats[winners]
    columns["outcome"] = pd.Categorical.from_codes(outcome, pd.Index(OUTCOMES))
    cut_off = outcome == OUTCOMES.index("cut_off")
    for name, sides in (("win_share", [(s,) for s in range(players)]), ("team_wins", setup.teams)):
        won = np.array([[side[0] in winning for side in sides] for winning in seats], float)
        for number, split in enumerate(won.T / np.maximum(1, won.sum(1))):
            columns[f"{name}_{number}"] = np.where(cut_off, np.nan, split[winners])
    if setup.learners > 1:
        columns["learner"] = np.array(seeds) % setup.learners
    return pd.DataFrame(columns)


def ratio_of(games: pd.DataFrame, metric: Metric) -> Ratio:
    if metric.name in OUTCOMES:
        of = np.where(games["outcome"].isna(), np.nan, games["outcome"] == metric.name)
    else:
        of = games[metric.of or metric.name].to_numpy(float)
    known = ~np.isnan(of)
    per = np.where(known, games[metric.per].to_numpy(float) if metric.per else 1.0, 0)
    learner = games["learner"].to_numpy(float) if "learner" in games else None
    return Ratio(np.where(known, of, 0), per, metric.share, metric.scale, learner)
