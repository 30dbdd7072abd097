"""People's games, measured as a playtest measures the bots'."""

from array import array
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from math import isfinite, nan
from statistics import fmean
from typing import Any

import pandas as pd

from cardkit.analysis import findings
from cardkit.analysis.counting import Counted, MoveCounter
from cardkit.analysis.estimates import Estimate, estimate
from cardkit.analysis.measures import ratio_of
from cardkit.analysis.metrics import Metric, metrics_for
from cardkit.analysis.playtests import playtest
from cardkit.analysis.reports import Report, Results
from cardkit.analysis.setups import setup_of
from cardkit.analysis.simulate import Trial, row_of
from cardkit.analysis.trials import Bots
from cardkit.bots.loop import Trace
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game, checked_game
from cardkit.core.history import Step
from cardkit.core.record import FilePath
from cardkit.core.referee import legal_moves
from cardkit.core.replaying import load
from cardkit.core.rules import changes_of
from cardkit.core.saving import to_bytes
from cardkit.core.words import counted


def minutes(game: Game) -> float | None:
    """The time that a game's moves took. Pauses are left out."""
    return sum(played.seconds or 0 for played in game.history) / 60 or None


def stars(game: Game) -> float | None:
    """The mean of a game's ratings, from 1 to 5."""
    return fmean(rating["stars"] for rating in game.ratings) if game.ratings else None


stars.scale = (1, 5)  # type: ignore[attr-defined]


class Played(Report):
    def __init__(self, trial: Trial, games: list[Game]) -> None:
        trial = replace(trial, metrics={"minutes": minutes, "stars": stars}, skill=None)
        given = len(trial.opening.moves)
        rows = array("d", [value for game in games for value in _row(game, given)])
        setup = setup_of(trial).model_copy(update={"learners": 0})
        super().__init__(setup, 0, [game.seed for game in games], rows, len(games), "", trial)
        self.records = games

    @cached_property
    def findings(self) -> list[str]:
        return _of_people(self)

    def _counted(self, games: int, workers: Any) -> list[Counted]:
        counter, found = MoveCounter(self.trial.line[0]), []
        for game in self.records[:games]:
            for before, step in _by_people(game, self.setup.moves_before):
                counter(before.engine, step.seat, step.move, [])
            # Its moves have gaps where bots played, so the luck of its deal is not followed.
            found.append(counter.finished(game.engine, len(game.history))._replace(luck={}))
        return found

    def replay(self, row: int) -> Game:
        return self.records[whole_number(row, "The row", 0, len(self.records) - 1)].copy()


class Review(Results):
    """`people` and `bots` are reports, `summary` has both, and `notes` has what people wrote."""

    kind = "review"

    def __init__(self, people: Played, bots: Report) -> None:
        self.people, self.bots = people, bots
        self.by_name = {"people": people, "bots": bots}
        self.summary = pd.concat({n: r.summary for n, r in self.by_name.items()}, names=["who"])
        games = enumerate(people.records)
        written = [(row, *note) for row, game in games for note in _notes(game) if note[1]]
        notes = pd.DataFrame(written, columns=["game", "move", "text", "stars", "author"])
        self.notes = notes.astype({"move": "Int64", "stars": "Int64"})

    @cached_property
    def findings(self) -> list[str]:
        people, bots = self.people, self.bots
        first = [*_wins(people, bots), _lengths(people, bots)]
        if bots.blind:
            first = [findings.against_random(bots)]
        return [*first, *people.findings, f"The bots: {bots.findings[-1]}"]


def review(
    records: Iterable[Game | FilePath],
    games: int = 1000,
    *,
    bots: Bots = "greedy",
    start: Game | None = None,
    **run: Any,
) -> Review:
    """People's games beside those of bots under the same rules. `run` is as for `playtest`.

    If the games all went on from a moment of one game, give it as `start`: so will the bots'.
    """
    given = records if isinstance(records, Iterable) and not isinstance(records, str) else [records]
    played = [one.copy() if isinstance(one, Game) else load(one) for one in given]
    if not played:
        raise CardkitError("Give a list of games, or of their files. This one is empty.")
    first = played[0]
    for number, game in enumerate(played, 1):
        game.go_to(-1)
        if (game.players, game.rules) != (first.players, first.rules):
            raise CardkitError(
                f"Game {number} is {_kind(game)}, but game 1 is {_kind(first)}. "
                "Review one kind of game at a time."
            )
    options = {**dict(first.rules), "variants": first.rules.variants}
    if start is not None:
        opening = [one[:2] for one in checked_game(start).history]
        if any([one[:2] for one in game.history[: len(opening)]] != opening for game in played):
            raise CardkitError("Some of those games do not go on from `start`.")
        options["position"] = start
    theirs = playtest(first.name, first.players, games, bots=bots, **run, **options)
    return Review(Played(theirs.trial, _without_repeats(played)), theirs)


def _kind(game: Game) -> str:
    return f"{game.spec.title} for {game.players} ({changes_of(game.rules) or 'usual rules'})"


def _by_people(game: Game, given: int) -> list[tuple[Step, Step]]:
    """The moves after the first so many that no bot's seat made, each with the step before it."""
    steps = pairwise(game.tree.line[given:])
    return [pair for pair in steps if not game.seats or game.seats[pair[1].seat] == "human"]


def _without_repeats(games: list[Game]) -> list[Game]:
    """Each game once, though it was saved twice. The copy with most moves and ratings is kept.

    Others may be given the same deal, but only the same people take the same time for each move.
    """

    def moves(game: Game) -> list[object]:
        return [(one.seat, str(one.move), one.seconds) for one in game.history]

    kept: dict[object, list[Game]] = {}
    for game in sorted(games, key=lambda game: (-len(game.history), -len(_notes(game)))):
        alike, ours = kept.setdefault((game.seed, game.names), []), moves(game)
        timed = any(one.seconds for one in game.history)
        if not any(
            moves(other)[: len(ours)] == ours and (timed or to_bytes(other) == to_bytes(game))
            for other in alike
        ):
            alike.append(game)
    return [game for game in games if any(game is one for one in kept[game.seed, game.names])]


def _row(game: Game, given: int) -> list[float]:
    line = game.tree.line
    trace, events = Trace(len(line) - 1), [event for step in line for event in step.events]
    trace.counts += [len(legal_moves(was.engine, now.seat)) for was, now in _by_people(game, given)]
    next_look = line[given].engine.turns + game.players
    for step in line[given + 1 :]:
        if step.engine.turns >= next_look and not step.engine.outcome:
            next_look += game.players
            trace.looks.append(step.engine.standings())
    own = (nan if value is None else value for value in (minutes(game), stars(game)))
    return [
        *row_of(game.engine, trace),
        *metrics_for(game.spec).tally(game.engine, events).values(),
        *own,
    ]


def _notes(game: Game) -> list[tuple[int | None, str, int | None, str]]:
    """Each note and rating: its move, its text, its stars, and who gave them."""
    found: list[tuple[int | None, str, int | None, str]] = []
    for number, step in enumerate(game.tree.line):
        if step.note:
            found.append((number, step.note, None, ""))
    for rating in game.ratings:
        author = "" if rating["seat"] is None else game.names[rating["seat"]]
        found.append((None, rating["comment"], rating["stars"], author))
    return found


def _said(found: Estimate, metric: Metric) -> str:
    if isfinite(found.low):
        return findings.span(found, metric)
    return findings.number(found.estimate, metric)


def _when_finished(report: Report, name: str) -> Estimate:
    """A game that was stopped says nothing of how long a game is."""
    finished = report.games[report.games["outcome"] != "cut_off"]
    return estimate(ratio_of(finished, report.metrics[name]))


def _wins(people: Played, bots: Report) -> list[str]:
    """Where people sat among bots: how they did, beside bots in the same seats."""
    seats = [
        (game, seat)
        for game in people.records
        for seat, who in enumerate(game.seats or ())
        if who == "human" and game.is_over and set(game.seats or ()) != {"human"}
    ]
    if not seats:
        return []
    won = sum(1 / len(game.winners) for game, seat in seats if seat in game.winners)
    theirs = fmean(bots.estimates[f"win_share_{seat}"].estimate for _, seat in seats)
    return [
        f"Playing against bots, people won {won:.3g} of {counted(len(seats), 'time')} "
        f"({won / len(seats):.0%}). A bot in the same seat, from the same start, wins "
        f"{theirs:.0%}. Figures by seat include the bots that filled seats."
    ]


def _lengths(people: Report, bots: Report) -> str:
    theirs, ours = _when_finished(people, "turns"), bots.estimates["turns"]
    turns = bots.metrics["turns"]
    if not isfinite(theirs.estimate):
        return f"The bots' games took {_said(ours, turns)} turns. Finish a game to compare yours."
    alike = isfinite(theirs.low) and theirs.low <= ours.high and ours.low <= theirs.high
    said = (
        f"People's finished games took {_said(theirs, turns)} turns, and the bots' took "
        f"{_said(ours, turns)}."
    )
    return f"{said} That is no clear difference." if alike else said


def _of_people(report: Played) -> list[str]:
    games = report.records
    found = [f"People played {counted(len(games), 'game')} of {_kind(games[0])}. "
             "Brackets hold 95% intervals: wide for a few games, and none for one."]  # fmt: skip
    if unfinished := sum(not game.is_over for game in games):
        found.append(
            f"{unfinished} of them did not finish. The table counts them as cut off, with their "
            "turns and minutes so far. They are left out of win shares, and of the lengths here."
        )
    if isfinite((taken := _when_finished(report, "minutes")).estimate):
        found.append(f"A game took {_said(taken, report.metrics['minutes'])} minutes.")
    if ratings := sum(len(game.ratings) for game in games):
        mean = _said(report.estimates["stars"], report.metrics["stars"])
        found.append(f"From {counted(ratings, 'rating')}: {mean} stars of 5.")
    return found
