"""For each game, a guided first few turns on a set deal."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Lead(NamedTuple):
    """One of the learner's moves, and what they are told before it."""

    move: str  # its notation, or only the first words where the choice is theirs
    say: str

    def allows(self, move: object) -> bool:
        return f"{move} ".startswith(f"{self.move} ")


class Guide(NamedTuple):
    """The learner has the first seat."""

    deal: Mapping[str, Any]  # keywords for new_game
    leads: Sequence[Lead]
    replies: Sequence[str]  # the bots' moves, in order. After these they play greedily
    closing: str


# fmt: off
EINS = Guide(
    {"seed": 1, "position": {
        "hands": [["+3H", "+9C", "-2C", "-0S", "-4S", "+6S", "-10H"],
                  ["+9H", "+8C", "-2D", "-4D", "+1D", "+5H", "-7C"]],
        "top": "+7H"}},
    [
        Lead("play +3H",
             "Be first to play all your cards. Match the suit or the number on the pile. It shows "
             "a heart, so tap your +3H, then the pile."),
        Lead("play +9C", "A matching number changes the suit. Play your +9C on the 9."),
        Lead("play -2C",
             "Your -2C matches the suit, and changes the sign from + to −. Play it, and see what "
             "that does."),
        Lead("draw",
             "You go again! With more players, a new sign would turn play around instead. Now you "
             "have no club and no 2. Save your zero, and tap Draw."),
        Lead("play -0S as 4",
             "A zero is wild: it goes on anything, and you name its number. Tap your -0S, and "
             "choose 4."),
    ],
    ["play +9H", "play +8C", "play -2D"],
    "Match the suit or the number, draw if you cannot, and change the sign to go again.",
)
CQNS = Guide(
    {"seed": 1, "position": {"hands": [[2, 3, 5], [2, 3, 4]],
                             "decks": [[4, 3, 1, 2, 4], [5, 2, 1, 3, 4]]}},
    [
        Lead("place 3 at 1,0",
             "Be first to place all your cards. Any number fits beside the star. Tap your 3, then "
             "the bright space."),
        Lead("place 5 at 3,0",
             "A card must be 1 more or 1 less than every number it touches. Put your 5 beside "
             "the 4."),
        Lead("place 2 at 1,1",
             "See the corner between the two 3s? Start beside two cards, and you may place two. "
             "Put your 2 there."),
        Lead("place 4 at 3,1",
             "That began a sequence, which must only rise or only fall. Your next card can go "
             "beside any older card. Put your 4 above the 5."),
    ],
    ["place 4 at 2,0", "place 3 at 0,1"],
    "Corners win games, so take them, and try not to leave any. A padlock marks a space that no "
    "number fits.",
)
ABSOLUTE = Guide(
    {"seed": 1, "position": {
        "hands": [["+5S", "+2H", "-4C", "-1D", "+10C"], ["-9S", "+6D", "+3C", "-5H", "+2C"]],
        "top": "-7D"}},
    [
        Lead("draw discard",
             "You score with sets of cards that add up to zero. A turn starts with a draw. The "
             "-7D would suit your +5 and +2, so tap it."),
        Lead("lay -7D +2H +5S", "Tap your -7D, +2H and +5S. They add up to zero, so tap Lay."),
        Lead("discard +10C",
             "A set scores by its card furthest from zero: 7 points! After a play you must "
             "discard. Tap your +10C, then Discard."),
        Lead("draw stock", "You can use the other player's set too. First, draw from the stock."),
        Lead("swap -4C -1D for -5H",
             "Once a turn you may swap with any set, if it still adds up to zero. Tap your -4C "
             "and -1D, their -5H, then Swap."),
        Lead("hold", "A swap is not a play, so you need not discard. Tap Hold to end your turn."),
    ],
    ["draw stock", "lay -5H +2C +3C", "discard -9S"],
    "A zero card is wild. Lay three sets and discard your last card to end the round. The most "
    "points after three rounds wins.",
)
AWESOME = Guide(
    {"seed": 1, "players": 3},
    [
        Lead("take",
             "An Awesome card is a part of a story, and your secret Ideas are answers. Tap any "
             "Awesome card, then Take it."),
        Lead("take",
             "You will be the Judge of the cards that you take, so leave those that your own "
             "Ideas would suit. Take another."),
        Lead("take", "Take your last one."),
        Lead("switch",
             "You get no more Ideas after this. Tap up to two that you do not like and switch "
             "them, or keep them all."),
        Lead("present", "You are the first Judge. Tap a card for the others to answer."),
        Lead("choose",
             "Here are their answers, and you cannot see whose is whose. Pick your favourite: its "
             "owner gets a point."),
        Lead("submit",
             "Now somebody else judges. Hand in the Idea that goes best with their card, or the "
             "funniest."),
    ],
    [],
    "Everybody judges in turn. At the end, whoever has most points wins by telling a story with "
    "three of their pairs.",
)
# fmt: on
GUIDES = {"eins": EINS, "cqns": CQNS, "absolute": ABSOLUTE, "awesome": AWESOME}
