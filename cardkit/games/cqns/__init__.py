"""C-QNS: a game of laying numbers beside their neighbours."""

from cardkit.core.box import Box
from cardkit.core.words import cards_left
from cardkit.games.cqns import metrics, paper, words
from cardkit.games.cqns.bot import GreedyCqns
from cardkit.games.cqns.engine import Cqns
from cardkit.games.cqns.guide import GUIDE
from cardkit.games.cqns.puzzles import LongestSequence, SpotTheMistake
from cardkit.games.cqns.rules import RULEBOOK, CqnsRules

BOX = Box(
    name="cqns",
    title="C-QNS",
    blurb="Lay each number beside one that is 1 more or 1 less. Find a corner, and lay several.",
    credit="Talen Lee",
    players=range(2, 7),
    rules=CqnsRules,
    rulebook=RULEBOOK,
    engine=Cqns,
    greedy=GreedyCqns(),
    narrate=words.narrate,
    ending=words.ending,
    how_to_play=words.how_to_play,
    faces=paper.faces,
    summary=paper.summary,
    guide=GUIDE,
    puzzles=[LongestSequence, SpotTheMistake],
    metrics=metrics.METRICS,
    tally=metrics.tally,
    standing=cards_left,
    search_iterations=300,
)
