"""The rules of Eins, and their options."""

from typing import Literal

from cardkit.core.errors import CardkitError
from cardkit.core.rules import Rule, option
from cardkit.games.signed_deck import DECK_RULES, Card, DeckRules

# fmt: off
DEAL = Rule("the deal", "printed",
            "Everyone gets 7 cards. One card is turned up to start the discards, and another "
            "for as long as the top one is a zero.", ("hand_size",))
HAND = Rule("play from your own hand", "printed",
            "On your turn you play one card from your hand. Play starts clockwise.")
MATCH = Rule("match the number or the suit", "printed",
             "Your card needs the top card's suit, or its number with either sign.")
DRAW = Rule("draw when nothing matches", "printed",
            "With no match, take one card from the stock. If that card can be played, play it or "
            "pass. If it cannot, your turn is over.", ("draw",))
MUST_PLAY = Rule("play a match if you have one", "assumed",
                 "You may not draw while you hold a match. A zero does not count as one, so you "
                 "never have to spend it.", ("must_play",))
REVERSE = Rule("a new sign turns play around", "printed",
               "When your card's sign is not the top card's, the direction changes at once. With "
               "two players you take another turn instead.", ("reverse",))
ZERO = Rule("a zero names a number", "printed",
            "A zero goes on any card, and you name a number. The next card needs that number or "
            "the zero's suit.")
ZERO_RANGE = Rule("name a number that is in the deck", "assumed",
                  "The number that a zero names is from 1 to 10.", ("highest",))
ZERO_SIGN = Rule("the sign of a zero", "assumed",
                 "A zero has the sign that is printed on it.", ("zero_sign",))
EMPTY_STOCK = Rule("an empty stock", "assumed",
                   "To draw from an empty stock, shuffle all discards but the top one. With none "
                   "to shuffle, drawing only ends your turn. A full circle of such turns blocks "
                   "the game, and nobody wins.")
WIN = Rule("winning", "printed", "The first player with no cards wins.")
LAST_ZERO = Rule("a zero as last card", "assumed", "You can win by playing a zero.")

RULEBOOK = [*DECK_RULES, DEAL, HAND, MATCH, DRAW, MUST_PLAY, REVERSE, ZERO, ZERO_RANGE, ZERO_SIGN,
            EMPTY_STOCK, WIN, LAST_ZERO]


class EinsRules(DeckRules):
    hand_size: int = option(
        7, "Cards dealt", "printed", "How many cards each player starts with.", ge=1, le=40)
    draw: Literal["one", "until_playable"] = option(
        "one", "Drawing", "printed", "Draw one card, or keep drawing until one can be played.")
    must_play: bool = option(
        True, "Must play a match", "assumed",
        "You may not draw while you hold a match. A zero never has to be played.")
    reverse: Literal["any", "same_number", "never"] = option(
        "any", "What turns play around", "printed",
        "Any change of sign, only a change of sign on the same number, or nothing.")
    zero_sign: Literal["printed", "declared"] = option(
        "printed", "A zero's sign", "assumed",
        "The sign printed on the zero, or one that you declare with its number.")
    # fmt: on

    def matches(self, card: Card, top: Card) -> bool:
        """Whether a card other than a zero goes on `top`. A zero on top is the card it names."""
        return card.number == top.number or card.suit == top.suit

    def reverses(self, card: Card, top: Card) -> bool:
        """Whether playing `card` on `top` turns play around. Zeros are the cards they name."""
        if card.sign == top.sign or self.reverse == "never":
            return False
        return self.reverse == "any" or card.number == top.number

    def check(self, players: int) -> None:
        spare = sum(1 for card in self.cards() if card.number) - 1
        if players * self.hand_size > spare:
            raise CardkitError(
                f"{players} hands of {self.hand_size} need {players * self.hand_size} cards, but "
                f"this deck can spare only {spare} and be sure of a card to turn up. "
                "Deal fewer cards, or make the deck bigger."
            )
