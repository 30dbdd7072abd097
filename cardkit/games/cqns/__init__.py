"""C-QNS: a game of laying numbers beside their neighbours."""

from cardkit.core.catalog import GameSpec
from cardkit.games.cqns.bot import CasualCqns, GreedyCqns
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.cqns.rules import RULEBOOK
from cardkit.games.cqns.variants import VARIANTS

SPEC = GameSpec(
    name="cqns",
    title="C-QNS",
    blurb="Lay each number beside one that is 1 more or 1 less. Find a corner, and lay several.",
    credit="Talen Lee",
    players=range(2, 7),
    engine=CqnsRules,
    rulebook=RULEBOOK,
    casual=CasualCqns(),
    greedy=GreedyCqns(),
    presets={"Ten minutes": {}},
    variants=[*VARIANTS],
    search_iterations=340,
)
