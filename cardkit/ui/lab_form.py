"""The playtest lab's form: two rule sets, and how to compare them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from cardkit.analysis.playtests import compare
from cardkit.analysis.running import Watcher
from cardkit.bots import bot_names
from cardkit.core.catalog import GameSpec
from cardkit.core.dealing import set_up
from cardkit.core.errors import CardkitError, unknown, whole_number
from cardkit.core.game import Game
from cardkit.core.machinery import new_engine
from cardkit.core.rules import Rules
from cardkit.rooms import limits
from cardkit.ui import forms
from cardkit.ui.actions import Form

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results

SIDES = ("A", "B")
QUESTIONS = {
    "": "Anything at all",
    "seat_gap": "Is it fairer?",
    "turns": "Is it longer?",
    "comeback": "Are there more comebacks?",
}
MAX_GAMES = 100_000


class LabForm:
    def __init__(self, spec: GameSpec, rationed: bool) -> None:
        self.spec = spec
        self.rationed = rationed  # a guest on somebody else's computer gets a share of it
        self.offered_bots = [bot for bot in bot_names(spec) if bot != "search" or not rationed]
        self.players, self.primary = spec.players[0], ""
        self.bots, self.games, self.seed = "greedy", 1000, 1
        self.rules: dict[str, Rules] = dict.fromkeys(SIDES, Rules(spec.engine))
        self.typed: dict[str, Any] = {}  # the last form that could be read

    def read(self, form: Form) -> None:
        def number(name: str, what: str, low: int, high: int) -> int:
            return whole_number(forms.typed_number(form.get(name, "")), what, low, high)

        players = number("players", "“Players”", self.spec.players[0], self.spec.players[-1])
        games = number("games", "“Deals”", 2, limits.PLAYTEST_DEALS if self.rationed else MAX_GAMES)
        seed = number("seed", "“Seed”", 0, 10**12)
        if (bots := form.get("bots", "")) not in self.offered_bots:
            raise unknown("bot", bots, self.offered_bots)
        self.rules = {side: self._side(form, side, players) for side in SIDES}
        self.players, self.games, self.seed, self.bots = players, games, seed, bots
        self.primary, self.typed = form.get("primary", ""), dict(form)

    def _side(self, form: Form, side: str, players: int) -> Rules:
        own = {key[2:]: value for key, value in form.items() if key.startswith(f"{side}:")}
        try:
            rules = forms.rules_from(own, self.spec, self.rules[side], ())
            new_engine(rules, players).check(players)
        except CardkitError as error:
            raise CardkitError(f"Rules {side}: {error}") from None
        return rules

    def variants(self) -> dict[str, list[dict[str, Any]]]:
        return {side: forms.variants_of(self.spec, rules, ()) for side, rules in self.rules.items()}

    def game(self, side: str) -> Game:
        return set_up(self.rules[side], self.players, None, None, None)

    def comparison(self, watcher: Watcher) -> Callable[[], "Results"]:
        """The playtest that the form asks for now, to be run later."""
        return partial(
            compare,
            self.spec.name,
            {side: {**dict(one), "variants": one.variants} for side, one in self.rules.items()},
            self.players,
            self.games,
            bots=self.bots,
            primary=self.primary or None,
            seed=self.seed,
            progress=watcher,
            workers=1 if self.rationed else None,
        )
