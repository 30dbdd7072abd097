"""Ultimate Awesome: a story game of pairing Ideas with the parts of a story."""

from cardkit.core.box import Box
from cardkit.games.awesome import metrics, paper, words
from cardkit.games.awesome.bot import GreedyAwesome
from cardkit.games.awesome.engine import Awesome
from cardkit.games.awesome.guide import GUIDE
from cardkit.games.awesome.rules import RULEBOOK, AwesomeRules

BOX = Box(
    name="awesome",
    title="Ultimate Awesome",
    blurb="Answer each part of a story with your best Idea, then tell the tale to claim the win.",
    credit="Chrometoaster, for New Zealand's Ministry of Education",
    players=range(3, 5),
    rules=AwesomeRules,
    rulebook=RULEBOOK,
    engine=Awesome,
    greedy=GreedyAwesome(),
    narrate=words.narrate,
    ending=words.ending,
    how_to_play=words.how_to_play,
    faces=paper.faces,
    summary=paper.summary,
    guide=GUIDE,
    metrics=metrics.METRICS,
    tally=metrics.tally,
    caveat="Bots do not understand jokes, so this measures the game's structure.",
)
