"""Absolute: a game of sets that add up to zero."""

from typing import Any

from cardkit.core.catalog import GameSpec
from cardkit.games.absolute.bot import CasualAbsolute, GreedyAbsolute
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.rules import RULEBOOK
from cardkit.games.absolute.variants import VARIANTS

GENTLE: dict[str, Any] = {"min_set": 2, "highest": 5, "zeros": 0, "rounds": 1}
SPEC = GameSpec(
    name="absolute",
    title="Absolute",
    blurb="Lay sets of plus and minus cards that add up to zero. Swap cards with anybody's sets.",
    credit="Tony Diaz, Nonymous Games",
    players=range(2, 7),
    engine=AbsoluteRules,
    rulebook=RULEBOOK,
    casual=CasualAbsolute(),
    greedy=GreedyAbsolute(),
    presets={"Gentle": GENTLE, "Ten minutes": {"rounds": 1, "sets_to_go_out": 2}},
    search_iterations=80,
    variants=[*VARIANTS],
)
