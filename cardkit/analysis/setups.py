"""What a report says of how it was made, and of its bots and cards.

It is plain data, so it outlives the game's code.
"""

from datetime import date
from math import isfinite
from typing import Any, Literal, NamedTuple

from pydantic import Field

from cardkit.analysis.estimates import Estimate
from cardkit.analysis.measures import metrics_of
from cardkit.analysis.metrics import Metric
from cardkit.analysis.simulate import Opening, Trial
from cardkit.bots import find_bot
from cardkit.bots.search import SearchBot
from cardkit.core import saving
from cardkit.core.bot import Bot, bot_name, is_built_in
from cardkit.core.catalog import rules_in_words
from cardkit.core.machinery import open_teams
from cardkit.core.record import Part
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import changes_of
from cardkit.core.words import counted, quoted
from cardkit.looks import spelled


class Player(Part):
    name: str
    simulations: int | None = None  # a search bot's, for each move
    settings: str = ""  # the attributes of a user's bot

    def __str__(self) -> str:
        return self.name + self.budget

    @property
    def budget(self) -> str:
        """What tells it from another bot of its name, in brackets."""
        searches = self.simulations and f"{counted(self.simulations, 'simulation')} a move"
        return f" ({said})" if (said := searches or self.settings) else ""


class Strength(Part):
    """How often a bot won, and how often a random player in such a seat did."""

    won: float
    random_won: float
    deals: int
    better: bool  # clearly, in wins or in points
    known: bool  # False if there were too few deals to tell


class CardRow(NamedTuple):
    """One card. What could not be measured is None."""

    offered: int
    chosen: int
    pick_rate: float | None
    pick_low: float | None
    pick_high: float | None
    worth: float | None
    low: float | None
    high: float | None
    clear: bool

    @classmethod
    def of(
        cls, offered: int, chosen: int, rate: Estimate, worth: Estimate, clear: bool
    ) -> "CardRow":
        figures: Any = [float(one) if isfinite(one) else None for one in (*rate, *worth)]
        return cls._make([offered, chosen, *figures, clear])


class Setup(Part):
    game: str
    title: str
    day: date
    bots: list[Player] = Field(min_length=1, max_length=6)
    skill: tuple[Player, Player] | None
    changes: str  # from the usual rules, in the form's words
    rules: list[str]
    warnings: list[str]
    caveat: str
    start: Literal["deal", "position", "moment"]
    moves_before: int  # that moment
    record: str  # of a game before the bots' first move
    move_limit: int
    metrics: list[Metric]
    own_metrics: list[str]
    columns: list[str]
    teams: list[tuple[int, ...]] = Field(default_factory=list)
    learners: int = 0  # how many took turns, if the bots learnt any of their moves
    strength: Strength | None = None
    kinds: dict[str, tuple[int, int]] = Field(default_factory=dict)  # of move: offered, chosen
    cards: dict[str, CardRow] = Field(default_factory=dict)  # in a user's own game

    @property
    def players(self) -> int:
        return len(self.bots)


def player(bot: Bot, trial: Trial) -> Player:
    budget = bot.budget(trial.spec, trial.players) if isinstance(bot, SearchBot) else None
    plain = (int, float, str, tuple, list, dict)
    given = [
        f"{k}={quoted(v)}" for k, v in getattr(bot, "__dict__", {}).items() if isinstance(v, plain)
    ]
    return Player(
        name=bot_name(bot),
        simulations=budget,
        settings="" if is_built_in(bot) else ", ".join(given),
    )


def setup_of(trial: Trial) -> Setup:
    game, opening = trial.game_of(0, []), trial.opening
    better, weaker = [player(bot, trial) for bot in trial.skill or ()] or (None, None)
    return Setup(
        game=trial.spec.name,
        title=trial.spec.title,
        day=date.today(),
        bots=[player(bot, trial) for bot in trial.bots],
        skill=(better, weaker) if better and weaker else None,
        changes=changes_of(trial.rules),
        rules=[spelled(trial.spec, rule.text) for rule in rules_in_words(game.tree.line[0].engine)],
        warnings=game.warnings,
        caveat=trial.spec.caveat,
        start="moment" if opening.moment else "position" if opening.position else "deal",
        moves_before=len(opening.moves),
        record=saving.to_bytes(game).decode(),
        move_limit=trial.move_limit,
        metrics=metrics_of(trial),
        own_metrics=list(trial.metrics),
        columns=trial.columns(),
        teams=open_teams(trial.rules, trial.players),
        learners=len(trial.practices) if any(one.policy.weights for one in trial.practices) else 0,
    )


def trial_of(setup: Setup) -> Trial:
    """The same games again, if their rules and bots are known here by name."""
    game = from_bytes(setup.record.encode())

    def bot(one: Player) -> Any:
        searching = one.name == "search" and one.simulations
        return SearchBot(one.simulations) if searching else find_bot(one.name, game.spec)

    opening = Opening.of(game) if setup.start == "moment" else Opening(game.position)
    return Trial(game.rules, opening, tuple(map(bot, setup.bots)), setup.move_limit)
