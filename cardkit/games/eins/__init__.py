"""Eins: a shedding game for the Absolute deck."""

from cardkit.core.catalog import GameSpec
from cardkit.games.eins.bot import GreedyEins
from cardkit.games.eins.engine import EinsRules
from cardkit.games.eins.rules import RULEBOOK
from cardkit.games.eins.variants import VARIANTS

SPEC = GameSpec(
    name="eins",
    title="Eins",
    blurb="Match the number or the suit, flip the sign to turn play around, and empty your hand.",
    credit="Tony Diaz, Nonymous Games",
    players=range(2, 7),
    engine=EinsRules,
    rulebook=RULEBOOK,
    greedy=GreedyEins(),
    presets={"Ten minutes": {"hand_size": 5}},
    variants=[*VARIANTS],
    search_iterations=400,
)
