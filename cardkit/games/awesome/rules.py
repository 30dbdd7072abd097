"""The rules of Ultimate Awesome, in words."""

from typing import Any

from cardkit.core.rulebook import Rule
from cardkit.core.words import counted

TIE_BREAK_IDEAS = 3
STORY_PAIRS = 3
MAX_STORY = 3_000


def _ideas(rules: Any) -> str:
    three, four = (counted(rules.ideas_dealt(players), "secret Idea") for players in (3, 4))
    if three == four:
        return f"Deal {three} each."
    return f"Deal {three} each, or with four players {four}."


def _first_judge(rules: Any) -> str:
    first = rules.first_judge
    return f"Player {first + 1} is the first Judge." if first else "Choose the first Judge."


def _short(rules: Any) -> str:
    if not rules.runs_short(4):
        return ""
    if rules.runs_short(3):
        short = "You will not have an Idea for every round."
    else:
        short = "With four players, you will not have an Idea for every round."
    if rules.short_hands == "stop":
        return f"{short} So judging ends when the Ideas run out."
    return (
        f"{short} So you may sit a round out, in secret, while you have fewer Ideas than rounds "
        "left to answer. A card that nobody answers scores for nobody."
    )


# fmt: off
DECK = Rule("deck", "the cards", "assumed",
            "An Awesome card is a part of a story, and an Idea card an answer to it.", basic=True)
DEAL = Rule("deal", "the deal", "printed", "The deck has {deck}. Shuffle each kind apart.", _ideas,
            "Turn up {awesome_each:Awesome card} for each player.", _first_judge,
            options=("hand_size", "first_judge"))
DRAFT = Rule("draft", "take turns to pick Awesome cards", "printed",
             "From the Judge on, each takes one Awesome card, face up, until none is left. You "
             "will judge yours, not answer them.", basic=True)
SWITCH = Rule("switch", "switch up to two Ideas", "printed",
              "Each player may then trade up to {switch_limit:Idea} for new ones. The rest of the "
              "Idea deck is set aside.", when="switch_limit", basic=True)
ORDER = Rule("order", "seat order", "assumed",
             "Switching and voting go in seat order from the first Judge.")
PRESENT = Rule("present", "the Judge presents one of their own cards", "printed",
               "The Judge presents one of their own Awesome cards.", basic=True)
SUBMIT = Rule("submit", "answer with one of your own Ideas", "printed",
              "The others each hand in one Idea, in secret. The Ideas are shuffled and shown.",
              basic=True)
CHOOSE = Rule("choose", "the Judge chooses one of the Ideas shown", "printed",
              "The Judge picks the best. Its owner keeps the pair, for a point, and the other "
              "Ideas leave play.", basic=True)
SECRET = Rule("secret", "losing Ideas stay secret", "assumed",
              "Nobody is told whose Ideas were not chosen.")
NEXT_JUDGE = Rule("next_judge", "the next Judge", "printed",
                  "The next player judges, until every Awesome card has been judged.")
SIT_OUT = Rule("sit_out", "sit out only when you are short of Ideas", "assumed", _short,
               options=("short_hands",), basic=True)
TIE = Rule("tie", "ties", "printed",
           "If all scores are equal, the game is a tie. If some share the lead, they take 3 new "
           "Ideas and answer a new Awesome card, which the others judge.", when="single_game")
TIE_BREAK = Rule("tie_break", "tie-breaks", "assumed",
                 "Old Ideas are dropped first, and the winner gets the pair and its point. Two "
                 "Judges who disagree try again with a new card and the Ideas left; after three "
                 "splits the game is a tie. A tie has no winners.", when="single_game")
CLAIM = Rule("claim", "tell a story with three of your pairs", "printed",
             "The leader claims the win with a story that holds three of their pairs. If they "
             "cannot, the next in points may try. If nobody can, the game is a tie.",
             methods=("finish",), when="single_game", basic=True)
VOTE = Rule("vote", "the others vote on a story", "assumed",
            "A player with under three pairs is skipped, and equal points go in seat order from "
            "the first Judge. A story fails only if most of the others reject it.",
            when="single_game")
TOURNAMENT = Rule("tournament", "tournaments", "printed",
                  "In a tournament, points carry over from game to game, with no tie-breaks.",
                  ("tournament_games", {1: "", ...: "Play {tournament_games:game}."}),
                  when="is_tournament", basic=True)
STANDINGS = Rule("standings", "winning a tournament", "assumed",
                 "The first Judge moves on a seat each game, stories are told for fun with no "
                 "vote, and the highest total wins. Equal highest totals are a tie.",
                 methods=("finish",), when="is_tournament", basic=True)

RULEBOOK = {
    "Set up": [DECK, DEAL, DRAFT, SWITCH, ORDER],
    "A round": [PRESENT, SUBMIT, CHOOSE, SECRET, SIT_OUT, NEXT_JUDGE],
    "The end": [TIE, TIE_BREAK, CLAIM, VOTE, TOURNAMENT, STANDINGS],
}
# fmt: on
