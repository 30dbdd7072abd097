"""From a user's keywords to the Trial that a playtest plays."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from cardkit.analysis.metrics import Metric, metrics_for
from cardkit.analysis.simulate import OUTCOMES, Opening, Trial
from cardkit.authoring.rule_files import load_rules
from cardkit.bots import find_bot, per_seat
from cardkit.core.bot import Bot
from cardkit.core.catalog import find_game
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError, unknown, whole_number
from cardkit.core.game import Game
from cardkit.core.record import MAX_MOVES
from cardkit.core.replaying import load
from cardkit.core.words import quoted

MOVE_LIMIT = 5_000
Bots = str | Bot | Sequence[str | Bot]
Function = Callable[[Game], float | None]
Metrics = Mapping[str, Function] | Sequence[Function]


def _opening(
    game: str | Game, players: int | None, options: dict[str, Any]
) -> tuple[Game, Opening]:
    """A game under these options, and where its games start."""
    saved = game if isinstance(game, Game) else options.get("position")
    saved = load(saved) if isinstance(saved, str | os.PathLike) else saved
    if not isinstance(saved, Game):
        sample = new_game(game_name(game), players, seed=0, **options)
        return sample, Opening(sample.position)
    if find_game(game_name(game)).name != saved.name or players not in (None, saved.players):
        raise CardkitError(f"That is a game of {saved.spec.title} for {saved.players}.")
    if saved.is_over:
        raise CardkitError("That game is over. Use game.go_to(move) to choose an earlier moment.")
    theirs = {**dict(saved.rules), "variants": saved.rules.variants}
    options = theirs | options | {"position": saved.position}
    return new_game(saved.name, saved.players, seed=0, **options), Opening.of(saved)


def game_name(game: str | Game) -> str:
    return game.name if isinstance(game, Game) else game


def make_trial(
    game: str | Game,
    players: int | None = None,
    *,
    bots: Bots = "greedy",
    move_limit: int = MOVE_LIMIT,
    metrics: Metrics = (),
    skill: bool | Sequence[str | Bot] = False,
    **options: Any,
) -> Trial:
    if taken := options.keys() & {"names", "seed"}:
        raise CardkitError(f"A rule set cannot have {taken.pop()}: a playtest deals its own games.")
    sample, opening = _opening(game, players, options)
    spec = sample.spec
    if not isinstance(metrics, Mapping):
        listed = metrics if isinstance(metrics, Sequence) else [metrics]
        metrics = {getattr(f, "__name__", "metric"): f for f in listed}
        if len(metrics) < len(listed):
            raise CardkitError("Two metrics have one name. Pass them as {name: function}.")
    pair = ("greedy", "random") if skill is True else skill or None
    if pair is not None and not (isinstance(pair, list | tuple) and len(pair) == 2):
        raise CardkitError("skill is True, or two bots: the better one and the weaker one.")
    trial = Trial(
        sample.rules,
        opening,
        tuple(find_bot(bot, spec) for bot in per_seat(bots, sample.players)),
        whole_number(move_limit, "move_limit", 1, MAX_MOVES),
        dict(metrics),
        (find_bot(pair[0], spec), find_bot(pair[1], spec)) if pair else None,
    )
    try:
        columns = trial.columns()
    except CardkitError as error:
        raise CardkitError(f"These rules cannot reach that moment of the game. {error}") from None
    ours = [
        *columns,
        *OUTCOMES,
        "seed",
        "seat_gap",
        "learner",
        *(m.name for m in metrics_for(spec).metrics),
    ]
    for name, function in metrics.items():
        if not (isinstance(name, str) and callable(function)):
            raise CardkitError(f"A metric is a named function of a game, not {quoted(function)}.")
        if ours.count(name) > 1 or name.startswith(("win_share_", "team_wins_")):
            raise CardkitError(f"There is already a metric called '{name}'. Rename yours.")
    return trial


def trial_under(
    game: str | Game, players: int | None, settings: dict[str, Any], rules: Any
) -> Trial:
    if hasattr(rules, "by_name"):
        raise CardkitError("It holds several reports. Give one of its `reports`.")
    own = dict(rules if isinstance(rules, Mapping) else load_rules(rules))
    if find_game(own.pop("game", game_name(game))) is not find_game(game_name(game)):
        raise CardkitError("It is for another game.")
    if "players" in own:
        raise CardkitError("Rule sets share their number of players. Use sweep for that.")
    return make_trial(game, players, **settings | own)


def check_metric(name: str, trials: Iterable[Trial]) -> Metric:
    """The metric of this name, which all of them must measure."""
    from cardkit.analysis.measures import SEAT_GAP, metrics_of

    for trial in trials:
        if name not in (
            known := {metric.name: metric for metric in (SEAT_GAP, *metrics_of(trial))}
        ):
            raise unknown("metric", name, known)
    return known[name]
