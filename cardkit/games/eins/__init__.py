"""Eins: a shedding game for the Absolute deck."""

from cardkit.core.box import Box
from cardkit.core.words import cards_left
from cardkit.games import signed_deck
from cardkit.games.eins import metrics, paper, words
from cardkit.games.eins.bot import GreedyEins
from cardkit.games.eins.engine import Eins
from cardkit.games.eins.guide import GUIDE
from cardkit.games.eins.rules import RULEBOOK, EinsRules

BOX = Box(
    name="eins",
    title="Eins",
    blurb="Match the number or the suit, flip the sign to turn play around, and empty your hand.",
    credit="Tony Diaz, Nonymous Games",
    players=range(2, 7),
    rules=EinsRules,
    rulebook=RULEBOOK,
    engine=Eins,
    greedy=GreedyEins(),
    narrate=words.narrate,
    ending=words.ending,
    how_to_play=words.how_to_play,
    faces=signed_deck.faces,
    summary=paper.summary,
    spell=signed_deck.spelled,
    guide=GUIDE,
    metrics=metrics.METRICS,
    tally=metrics.tally,
    standing=cards_left,
    search_iterations=300,
)
