"""Ultimate Awesome: a story game of pairing Ideas with the parts of a story."""

from cardkit.core.catalog import GameSpec
from cardkit.games.awesome.bot import GreedyAwesome, RandomAwesome
from cardkit.games.awesome.engine import AwesomeRules
from cardkit.games.awesome.rules import RULEBOOK
from cardkit.games.awesome.variants import VARIANTS

SPEC = GameSpec(
    name="awesome",
    title="Ultimate Awesome",
    blurb="Answer each part of a story with your best Idea, then tell the tale to claim the win.",
    credit="Chrometoaster, for New Zealand's Ministry of Education",
    players=range(3, 5),
    engine=AwesomeRules,
    rulebook=RULEBOOK,
    greedy=GreedyAwesome(),
    random=RandomAwesome(),
    presets={"Ten minutes": {"awesome_each": 2}},
    variants=[*VARIANTS],
    caveat="Bots do not understand jokes, so this measures the game's structure.",
)
