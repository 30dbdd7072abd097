"""The rules of Ultimate Awesome, and their options."""

from collections.abc import Mapping
from typing import Any, Literal

from cardkit.core.errors import CardkitError
from cardkit.core.rules import Rule, Rules, option
from cardkit.core.words import counted, listed
from cardkit.games.awesome.deck import Deck
from cardkit.games.awesome.reading import OUR_DECK, deck_from

TIE_BREAK_IDEAS = 3
STORY_PAIRS = 3
MAX_STORY = 3_000

# fmt: off
DEAL = Rule("the deal", "printed",
            "Everyone gets 6 secret Ideas, and 3 Awesome cards for each player are turned up. The "
            "table picks the first Judge.", ("hand_size", "awesome_each", "first_judge"))
DRAFT = Rule("take turns to pick Awesome cards", "printed",
             "From the Judge on, each takes one Awesome card, face up, until none is left.")
SWITCH = Rule("switch up to two Ideas", "printed",
              "Each player may then trade up to 2 Ideas for new ones. The other Ideas are set "
              "aside.", ("switch_limit",))
ORDER = Rule("seat order", "assumed", "Switching and voting go in seat order from the first Judge.")
PRESENT = Rule("the Judge presents one of their own cards", "printed",
               "The Judge presents one of their own Awesome cards.")
SUBMIT = Rule("answer with one of your own Ideas", "printed",
              "The others each hand in one Idea, in secret. The Ideas are shuffled and shown.")
CHOOSE = Rule("the Judge chooses one of the Ideas shown", "printed",
              "The Judge picks the best. Its owner keeps the pair and gets a point, and the other "
              "Ideas leave play. The next seat judges, until every Awesome card has been judged.")
SECRET = Rule("losing Ideas stay secret", "assumed", "Nobody is told whose Ideas were not chosen.")
SIT_OUT = Rule("sit out only when you are short of Ideas", "assumed",
               "Four players must each answer 9 rounds with 6 Ideas. So you may sit a round out, "
               "in secret, while you have fewer Ideas than rounds left to answer, and must with "
               "none. A card that nobody answers scores for nobody.", ("short_hands",))
TIE = Rule("ties", "printed",
           "If all scores are equal, the game is a tie. If some share the lead, they take 3 new "
           "Ideas and answer a new Awesome card, which the others judge.")
TIE_BREAK = Rule("tie-breaks", "assumed",
                 "Old Ideas are dropped first, and the winner gets the pair and its point. Two "
                 "Judges who disagree try again with a new card and the Ideas left; after three "
                 "splits the game is a tie. A tie has no winners.")
CLAIM = Rule("tell a story with three of your pairs", "printed",
             "The leader claims the win with a story that holds three of their pairs. If they "
             "cannot, the next in points may try. If nobody can, the game is a tie.")
VOTE = Rule("the others vote on a story", "assumed",
            "A player with under three pairs is skipped, and equal points go in seat order from "
            "the first Judge. A story fails only if most of the others reject it.")
TOURNAMENT = Rule("tournaments", "printed",
                  "In a tournament, points carry over from game to game, with no tie-breaks.",
                  ("tournament_games",))
STANDINGS = Rule("winning a tournament", "assumed",
                 "The first Judge moves on a seat each game, stories are told for fun with no "
                 "vote, and the highest total wins. Equal highest totals are a tie.")

RULEBOOK = [DEAL, DRAFT, SWITCH, ORDER, PRESENT, SUBMIT, CHOOSE, SECRET, SIT_OUT, TIE, TIE_BREAK,
            CLAIM, VOTE, TOURNAMENT, STANDINGS]


class AwesomeRules(Rules):
    short_hands: Literal["sit_out", "deal_nine", "stop"] = option(
        "sit_out", "When Ideas run short", "assumed",
        "Four players cannot play as printed: each must answer 9 rounds with 6 Ideas. Sit out: "
        "skip 3 rounds of your choice, in secret. Deal nine: start with enough Ideas. Stop: end "
        "when they run out, after 8 rounds. Three players are not short.")
    tournament_games: int = option(
        1, "Games", "printed", "More than one makes a tournament, and points carry over.",
        ge=1, le=20)
    first_judge: int = option(
        0, "First Judge", "printed",
        "Which player judges first. The sheet suggests the youngest.", seat=True, ge=0, le=3)
    hand_size: int = option(
        6, "Ideas dealt", "printed", "How many secret Ideas each player gets.", ge=1, le=15)
    awesome_each: int = option(
        3, "Awesome cards each", "printed", "How many times each player judges.", ge=1, le=5)
    switch_limit: int = option(
        2, "Ideas to switch", "printed", "How many Ideas you may trade after the draft.",
        ge=0, le=4)
    deck: Deck = option(
        OUR_DECK, "The cards", "assumed",
        "The published cards are not ours to use, so cardkit has its own. You can bring yours.")
    # fmt: on

    @classmethod
    def from_keywords(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        given = options.get("deck")
        return {**options, "deck": OUR_DECK if given is None else deck_from(given)}

    def ideas_dealt(self, players: int) -> int:
        to_answer = self.awesome_each * (players - 1)
        return max(self.hand_size, to_answer if self.short_hands == "deal_nine" else 0)

    def check(self, players: int) -> None:
        if self.first_judge >= players:
            raise CardkitError(
                f"The First Judge is Player {self.first_judge + 1}, but only {players} are playing."
            )
        awesome = self.awesome_each * players
        ideas = players * (self.ideas_dealt(players) + self.switch_limit)
        if self.tournament_games == 1:
            # Only four players can have two Judges, who may split again and again.
            awesome += TIE_BREAK_IDEAS if players > 3 else 1
            ideas += TIE_BREAK_IDEAS * (players - 1)
        lacks = {
            "Awesome card": awesome - len(self.deck.awesome),
            "Idea card": ideas - len(self.deck.ideas),
        }
        if short := [counted(count, kind) for kind, count in lacks.items() if count > 0]:
            raise CardkitError(
                f"This deck lacks {listed(short)}. {players} players may need {awesome} Awesome "
                f"cards and {ideas} Idea cards, and it has {self.deck}."
            )
