"""The rules of Eins, in words."""

from typing import Any

from cardkit.core.rulebook import Rule
from cardkit.games.signed_deck import DECK, SUITS_RULE


def _two_players(game: Any) -> str:
    if game.reverse == "never" and not game.rules.overriding("reverses"):
        return ""
    return "With two players, turning play around gives you another turn."


# fmt: off
DEAL = Rule("deal", "the deal", "printed",
            "Deal {hand_size:card} each. The rest are the stock. Turn up one card to start the "
            "discards, and another for as long as the top one is a zero.")
HAND = Rule("hand", "play from your own hand", "printed",
            "On your turn, play one card from your hand.", basic=True)
ORDER = Rule("order", "the order of play", "printed", "Play starts clockwise.")
MATCH = Rule("match", "match the number or the suit", "printed",
             "Your card needs the top card's suit, or its number with either sign.", basic=True)
DRAW = Rule("draw", "draw when nothing matches", "printed",
            ("draw", {"one": "With no match, draw one card. If it can be played, play it or pass.",
                      "until_playable": "With no match, draw until you get one. Play it or pass."}),
            basic=True)
MUST_PLAY = Rule("must_play", "play a match if you have one", "assumed",
                 ("must_play", {True: "You may not draw while you hold a match, but you never have "
                                      "to play a zero.",
                                False: "You may draw even though you hold a match."}))
EMPTY_STOCK = Rule("empty_stock", "an empty stock", "assumed",
                   "To draw from an empty stock, shuffle all discards but the top one. With none "
                   "to shuffle, drawing only ends your turn. After a full circle of such turns, "
                   "play is blocked and nobody wins.")
REVERSE = Rule("reverse", "a new sign turns play around", "printed",
               ("reverse", {"any": "A card whose sign is not the top card's turns play around.",
                            "same_number": "A card with the top card's number and the other sign "
                                           "turns play around.",
                            "never": "Signs make no difference."}), basic=True)
TWO_PLAYERS = Rule("two_players", "another turn, with two players", "printed",
                   _two_players, basic=True)
ZERO = Rule("zero", "a zero names a number", "printed",
            "A zero goes on any card. Name a number, and it counts as that number in its own suit.",
            when="zeros", basic=True)
ZERO_RANGE = Rule("zero_range", "the number that a zero names", "assumed",
                  "The number that a zero names is from 1 to {highest}.", when="zeros")
ZERO_SIGN = Rule("zero_sign", "the sign of a zero", "assumed",
                 ("zero_sign", {"printed": "A zero keeps the sign that is printed on it.",
                                "declared": "Name its sign too."}), when="zeros")
WIN = Rule("win", "winning", "printed",
           ("play_to", {0: "The first player with no cards wins.",
                        ...: "The first player with no cards wins the hand."}),
           methods=("finish",), basic=True)
LAST_ZERO = Rule("last_zero", "a zero as last card", "assumed",
                 "Your last card may be a zero.", when="zeros")
HAND_POINTS = Rule("hand_points", "scoring a hand", "house",
                   "A hand's winner scores the numbers left in the other hands, whatever their "
                   "signs, and 20 for a zero.", when="play_to", basic=True)
PLAY_TO = Rule("play_to", "playing to a total", "house",
               "The first to reach {play_to:point} wins the game. Each hand starts one seat on, "
               "and a blocked one scores nothing.", methods=("finish",), when="play_to", basic=True)

RULEBOOK = {
    "Set up": [DECK, SUITS_RULE, DEAL, ORDER],
    "Your turn": [HAND, MATCH, DRAW, MUST_PLAY, EMPTY_STOCK],
    "Signs": [REVERSE, TWO_PLAYERS],
    "Zeros": [ZERO, ZERO_RANGE, ZERO_SIGN],
    "The end": [WIN, LAST_ZERO, HAND_POINTS, PLAY_TO],
}
# fmt: on
