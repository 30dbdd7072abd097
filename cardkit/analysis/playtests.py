"""playtest, compare, sweep and tournament."""

import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, product
from math import isfinite, prod
from typing import TYPE_CHECKING, Any

from cardkit.analysis.counting import Counted
from cardkit.analysis.running import MAX_GAMES, Watcher, checked_workers, deals, run
from cardkit.analysis.simulate import Trial, play_many
from cardkit.analysis.trials import check_metric, game_name, make_trial, trial_under
from cardkit.bots import find_bot
from cardkit.core.bot import Bot, bot_name
from cardkit.core.catalog import GameSpec, find_game
from cardkit.core.dealing import MAX_SEED
from cardkit.core.decks import Deck
from cardkit.core.declarations import options_of
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.core.machinery import open_teams
from cardkit.core.record import FilePath
from cardkit.core.rules import variant_name
from cardkit.core.stopping import Stopped
from cardkit.core.words import quoted, shown

if TYPE_CHECKING:
    from cardkit.analysis.comparisons import Comparison, Sweep, Tournament
    from cardkit.analysis.marking import Marks
    from cardkit.analysis.reports import Report

MAX_RULE_SETS, MAX_SEATINGS, MOST_BOTS = 200, 1_000, 12
# For each number of seats, moves of the players round the table. Made again and again, they bring
# any two players to any two seats equally often, in far fewer orders than there are in all.
SWAPS: dict[int, list[tuple[int, ...]]] = {
    1: [],
    2: [(1, 0)],
    3: [(1, 2, 0), (0, 2, 1)],
    4: [(1, 2, 0, 3), (1, 0, 3, 2)],
    5: [(1, 2, 3, 4, 0), (0, 2, 4, 1, 3)],
    6: [(1, 2, 3, 4, 0, 5), (5, 4, 2, 3, 1, 0)],
}


@contextmanager
def _watching(progress: bool | Watcher) -> Iterator[Watcher]:
    if isinstance(progress, Watcher):
        yield progress
    elif not progress:
        yield Watcher()
    else:
        from tqdm.auto import tqdm

        with tqdm(unit=" deals", delay=1, leave=False) as bar:

            def show(done: int, total: int) -> None:
                if (bar.total, bar.desc) != (total, watcher.doing):
                    bar.desc, bar.unit = watcher.doing, " steps" if watcher.doing else " deals"
                    bar.total, bar.n, bar.last_print_n = total, 0, 0
                bar.update(done - bar.n)

            yield (watcher := Watcher(show))


def _reports(
    trials: Sequence[Trial],
    games: int,
    seed: int | None,
    workers: Any,
    progress: bool | Watcher,
    skip: int = 0,
    studying: bool = True,
) -> list["Report"]:
    from cardkit.analysis.reports import STUDIED, Report
    from cardkit.analysis.setups import setup_of

    games = whole_number(games, "games", 1, MAX_GAMES)
    seed = _seed(seed)
    seeds, reports = deals(seed, games, skip), []
    work = partial(play_many, studied=seeds[: STUDIED if studying else 0])
    with _watching(progress) as watcher:
        seeds, rows = run(trials, seeds, workers, watcher, work)
        for trial in trials:
            if trial.is_own and seeds and not watcher.stop.is_set():
                trial.replay(seeds[0])  # A playtest's games skip checks that find some mistakes.
            played = rows.pop(0)
            report = Report(
                setup_of(trial), seed, seeds, played.values, games, watcher.failure, trial
            )
            if studying:
                _study(report, played.counted, watcher)
            reports.append(report)
    return reports


def _seed(seed: int | None) -> int:
    return (
        secrets.randbits(31)
        if seed is None
        else whole_number(seed, "The seed", -MAX_SEED, MAX_SEED)
    )


def _study(report: "Report", counted: list[Counted], watcher: Watcher) -> None:
    """Add what is known of its moves, its cards and its bots' strength."""
    from cardkit.analysis import cards
    from cardkit.analysis.strength import strength_of

    trial, found = report.trial, dict[str, Any](kinds=cards.kinds_of(counted))
    if counted and not trial.spec.credit:
        found["cards"] = cards.rows_of(counted, report)
    choices = report.estimates["forced"].estimate < 1
    if choices and report.playable and len(report.games) == report.asked:
        with suppress(Stopped), watcher.stop.applied():
            found["strength"] = strength_of(trial, len(report.games))
    report.setup = report.setup.model_copy(update=found)


def playtest(
    game: str | Game,
    players: int | None = None,
    games: int = 1000,
    *,
    seed: int | None = None,
    workers: Any = None,
    progress: bool | Watcher = False,
    **settings: Any,
) -> "Report":
    """Let bots play many games, and measure them.

    `settings` are the game's options, and `bots`, `metrics`, `skill` and `move_limit`. `workers`
    is a number of processes or a Dask client; by default a long run uses every core. Games
    start from `position`, or from where a `Game` stands if one is given for either.
    """
    return _reports([make_trial(game, players, **settings)], games, seed, workers, progress)[0]


def compare(
    game: str | Game,
    rule_sets: Mapping[str, "Mapping[str, Any] | str | os.PathLike[str] | Report"],
    players: int | None = None,
    games: int | None = None,
    *,
    primary: str | None = None,
    seed: int | None = None,
    workers: Any = None,
    progress: bool | Watcher = False,
    **settings: Any,
) -> "Comparison":
    """Play rule sets on the same deals, 1,000 by default, and measure each against the first.

    A rule set is a dict of options, a rule file, or a report, which the others
    are then played like. `primary` names the metric to test at full power.
    Other keywords are `playtest`'s.
    """
    from cardkit.analysis.comparisons import Comparison
    from cardkit.analysis.files import load_report
    from cardkit.analysis.reports import Report

    if not isinstance(rule_sets, Mapping) or not 2 <= len(rule_sets) <= MAX_RULE_SETS:
        raise CardkitError(
            f'Give 2 to {MAX_RULE_SETS} named rule sets: {{"usual": {{}}, "mine": {{...}}}}.'
        )
    if len({*map(str, rule_sets)}) < len(rule_sets):
        raise CardkitError("Two rule sets have one name.")
    rule_sets = {
        name: load_report(one)
        if isinstance(one, str | os.PathLike) and str(one).endswith(".report")
        else one
        for name, one in rule_sets.items()
    }
    done = {name: one for name, one in rule_sets.items() if isinstance(one, Report)}
    for first in list(done.values())[:1]:
        if first.setup.game != find_game(game_name(game)).name:
            raise CardkitError(f"That is a report of {first.setup.title}.")
        players, seed = players or first.setup.players, first.seed if seed is None else seed
        games = len(first.games) if games is None else games
        settings = _as_played(first) | settings
    trials = {}
    for name, rules in rule_sets.items():
        try:
            if not isinstance(rules, Report):
                trials[name] = trial_under(game, players, settings, rules)
        except CardkitError as error:
            raise CardkitError(f"Rule set {quoted(name)}: {error}") from None
    if trials:
        check_metric(primary or "turns", trials.values())
        played = _reports(
            [*trials.values()], 1000 if games is None else games, seed, workers, progress
        )
        done |= zip(trials, played, strict=True)
    return Comparison({str(name): done[name] for name in rule_sets}, primary)


def _as_played(report: "Report") -> dict[str, Any]:
    """The keywords that play other rules as these were played, as far as that can be done."""
    settings: dict[str, Any] = {"move_limit": report.setup.move_limit}
    with suppress(CardkitError):
        start = (trial := report.trial).game_of(0, [])
        settings |= {
            "bots": trial.bots,
            "position": start if trial.opening.moment else start.position,
        }
    return settings


def sweep(
    game: str | Game,
    grid: Mapping[str, Sequence[Any]],
    goal: str | Mapping[str, float | str] = "fair",
    players: int | Sequence[int] | None = None,
    games: int = 1000,
    *,
    seed: int | None = None,
    workers: Any = None,
    progress: bool | Watcher = False,
    **settings: Any,
) -> "Sweep":
    """Play every combination in `grid`, rank them by `goal`, and confirm the best on fresh deals.

    `goal` is "fair", or one metric with a target: {"turns": 30}, or "min" or "max".
    """
    from cardkit.analysis.comparisons import Sweep

    if not isinstance(grid, Mapping):
        raise CardkitError('A grid gives each option a list: {"hand_size": [5, 7]}.')
    grid = dict(grid)
    if isinstance(players, list | tuple | range):
        grid, players = {"players": players, **grid}, None
    if not grid or not all(isinstance(v, list | tuple | range) and v for v in grid.values()):
        raise CardkitError('A grid gives each option a list: {"hand_size": [5, 7]}.')
    if (count := prod(map(len, grid.values()))) > MAX_RULE_SETS:
        raise CardkitError(f"This grid has {count} settings, and the limit is {MAX_RULE_SETS}.")
    goal = {"seat_gap": "min"} if goal == "fair" else goal
    if not isinstance(goal, Mapping) or len(goal) != 1:
        raise CardkitError('A goal is "fair", or one metric and its target: {"turns": 30}.')
    ((metric, target),) = goal.items()
    if not ((isinstance(target, int | float) and isfinite(target)) or target in ("min", "max")):
        raise CardkitError(f'A target is a number, "min" or "max", not {quoted(target)}.')

    trials, chosen, words, refused = {}, {}, {}, {}
    for values in product(*grid.values()):
        setting = dict(zip(grid, values, strict=True))
        name = ", ".join(f"{option} = {shown(value)}" for option, value in setting.items())
        label = _in_words(find_game(game_name(game)), setting, settings.get("variants"))
        name = label if any(isinstance(value, Deck) for value in values) else name
        words[name] = label
        try:
            trials[name] = make_trial(game, **{"players": players, **settings, **setting})
            chosen[name] = setting
        except CardkitError as error:
            refused[name] = str(error)
    if not trials:
        raise CardkitError(next(iter(refused.values())))
    if check_metric(metric, trials.values()).share and not (
        isinstance(target, str) or 0 <= target <= 1
    ):
        raise CardkitError(f"{metric} is a share, so its target is from 0 to 1: 0.5 for 50%.")
    reports = _reports(list(trials.values()), games, seed, workers, progress)

    def confirm(name: str) -> "Report":
        return _reports([trials[name]], games, reports[0].seed, workers, progress, skip=games)[0]

    by_name = dict(zip(trials, reports, strict=True))
    return Sweep(by_name, chosen, words, refused, metric, target, confirm)


def _in_words(spec: GameSpec, setting: Mapping[str, Any], variants: Any) -> str:
    """A sweep's setting as the form would show it."""
    own: list[Any] = (
        [one for one in variants if isinstance(one, type)] if isinstance(variants, list) else []
    )
    options = {
        one.name: one for kind in (spec.engine, *spec.variants, *own) for one in options_of(kind)
    }
    said = []
    for name, value in setting.items():
        if name == "variants":
            chosen = value if isinstance(value, list | tuple) else filter(None, [value])
            names = (variant_name(one) if isinstance(one, type) else one for one in chosen)
            said.append(", ".join(shown(one).title() for one in names) or "No variant")
        elif name in options:
            said.append(f"{options[name].label}: {options[name].in_words(value)}")
        elif name.count(".") > 1:  # one card's value
            card, _, column = name.partition(".")[2].rpartition(".")
            said.append(f"{card}'s {shown(column)}: {shown(value)}")
        else:
            said.append(f"{shown(name).capitalize()}: {shown(value)}")
    return "; ".join(said)


def tournament(
    game: str | Game,
    bots: Mapping[str, str | Bot] | Sequence[str | Bot] | FilePath,
    players: int | None = None,
    games: int | None = None,
    *,
    seconds_per_move: float | None = None,
    seed: int | None = None,
    workers: Any = None,
    progress: bool | Watcher = False,
    **settings: Any,
) -> "Tournament | Marks":
    """Let named bots play `games` deals in every seat and company. The rest is as in `playtest`.

    `bots` may be a folder with a bot in each file. Each then has a process of its own, and forfeits
    a game in which it fails or takes over `seconds_per_move`, which is 1 by default.
    """
    from cardkit.analysis.comparisons import Tournament
    from cardkit.analysis.marking import files_in, mark

    if isinstance(bots, str | os.PathLike):
        seconds = 1 if seconds_per_move is None else seconds_per_move
        if not (isinstance(seconds, int | float) and 0.01 <= seconds <= 3600):
            raise CardkitError(f"seconds_per_move is from 0.01 to 3600, not {quoted(seconds)}.")
        games = None if games is None else whole_number(games, "games", 1, MAX_GAMES)
        trial, files = make_trial(game, players, **settings), files_in(bots)
        with _watching(progress) as watcher:
            return mark(
                trial, files, games, seconds, _seed(seed), checked_workers(workers), watcher
            )
    if seconds_per_move is not None:
        raise CardkitError("Only the bots of a folder can be held to seconds_per_move.")
    games = 200 if games is None else games
    given = list(bots) if isinstance(bots, Mapping | list | tuple) else []
    if not isinstance(bots, Mapping):
        bots = {one if isinstance(one, str) else bot_name(one): one for one in given}
    named = {str(name): bot for name, bot in bots.items()}
    if len(named) != len(given) or not 2 <= len(named) <= MOST_BOTS:
        raise CardkitError(
            f'Give 2 to {MOST_BOTS} bots, each with a name of its own: {{"a": "greedy", "b": ...}}.'
        )
    trial = make_trial(game, players, **settings)
    found = {name: find_bot(bot, trial.spec) for name, bot in named.items()}
    names, seats = [*named], trial.players
    tables = [*combinations(names, seats)] or [
        tuple(names[(first + seat) % len(names)] for seat in range(seats))
        for first in range(len(names))
    ]
    if (
        len(open_teams(trial.rules, seats)) == 1
    ):  # Partners share a result, so each plays with its like.
        tables = [(name,) * seats for name in names]
    seatings = [*dict.fromkeys(order for table in tables for order in _orders(table))]
    if len(seatings) > MAX_SEATINGS:
        raise CardkitError(f"That makes {len(seatings)} seatings, and the limit is {MAX_SEATINGS}.")
    trials = [replace(trial, bots=tuple(found[name] for name in one)) for one in seatings]
    reports = _reports(trials, games, seed, workers, progress, studying=False)
    labels = (f"Seating {n}: {', '.join(one)}" for n, one in enumerate(seatings, 1))
    return Tournament(dict(zip(labels, reports, strict=True)), seatings)


def _orders(table: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Seatings in which each of these has each other as a neighbour or partner equally often."""
    orders = [table]
    for order in orders:  # It grows until nothing new is found.
        for swap in SWAPS[len(table)]:
            if (other := tuple(order[seat] for seat in swap)) not in orders:
                orders.append(other)
    return orders
