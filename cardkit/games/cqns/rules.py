"""The rules of C-QNS, and their options."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field, field_validator

from cardkit.core.rules import Rule, Rules, option

Cell = tuple[int, int]
Number = Annotated[int, Field(ge=1, le=20)]
MOST_CARDS = 30

# fmt: off
DECKS = Rule("a deck each", "printed", "Every player shuffles their own deck of 8 cards.")
DECK = Rule("the numbers in a deck", "assumed",
            "A deck is 1, 2, 2, 3, 3, 4, 4, 5. The sheet says only that players count to five.",
            ("deck",))
HAND = Rule("place cards from your hand", "printed",
            "You hold 3 cards, and fill your hand from your deck when your turn ends.",
            ("hand_size",))
CENTRE = Rule("the centre card", "printed",
              "The centre card, at 0,0, has no number. Any card fits beside it.")
PLACE = Rule("a card goes in an empty space beside a card", "printed",
             "A card goes in an empty space that touches a card on the table.", ("diagonals",))
FIT = Rule("a card must fit all its neighbours", "printed",
           "A card must be exactly 1 more or 1 less than every number that it touches.", ("wrap",))
TOUCH = Rule("touching", "assumed", "Cards touch when they share a side.", ("diagonals",))
STRENGTH = Rule("strength", "printed",
                "A sequence's strength is how many cards its first card touches. That is the most "
                "cards it may hold.")
TURN = Rule("one sequence a turn", "assumed",
            "A turn is one sequence, and its first card counts toward its length. The centre "
            "counts toward strength.", ("turn", "centre_counts"))
ORDER = Rule("a sequence only rises or only falls", "printed",
             "The numbers of a sequence go up all the way, or down all the way.")
STEPS = Rule("the steps of a sequence", "assumed",
             "A sequence may skip numbers, but may not repeat one.", ("order",))
ANCHOR = Rule("a sequence builds on older cards", "printed",
              "Every card of a sequence touches a card that was there before the sequence began. "
              "The centre is such a card.")
MUST_PLACE = Rule("place a card if you can", "assumed",
                  "You place a first card if you can, and may stop after any card. The turn ends "
                  "by itself at full strength, or when no more can be placed.", ("must_place",))
WIN = Rule("winning", "printed", "You win when your turn ends with your hand and deck empty.")
BLOCKED = Rule("a blocked game", "assumed",
               "When everybody passes in a row and nobody draws, the game ends with no winner.",
               ("blocked",))
MISTAKE = Rule("mistakes", "printed",
               "When a mistake is noticed, the cards needed to undo it leave the table. Their "
               "owners shuffle them and put them under their decks.", ("honour",))
HONOUR = Rule("playing on your honour", "assumed",
              "With mistakes on, a card may be placed whether it fits or not, strength counts "
              "every card it touches, and the table gives nothing away.")
CALL = Rule("call a mistake between turns", "assumed",
            "Between turns, anybody may call a card that has not been called before. If it does "
            "not fit a neighbour that was there first, it leaves, with every card that is then "
            "cut off from the centre. A call uses no turn, and a wrong one costs nothing.")
ACCEPT = Rule("check a win before it stands", "assumed",
              "With mistakes on, each other player calls as many cards as they like and then "
              "accepts. The win stands unless the winner gets a card back.")

RULEBOOK = [DECKS, DECK, HAND, CENTRE, PLACE, FIT, TOUCH, STRENGTH, TURN, ORDER, STEPS, ANCHOR,
            MUST_PLACE, WIN, BLOCKED, MISTAKE, HONOUR, CALL, ACCEPT]


class CqnsRules(Rules):
    deck: tuple[Number, ...] = option(
        (1, 2, 2, 3, 3, 4, 4, 5), "Each player's deck", "assumed",
        f"Up to {MOST_CARDS} numbers, each from 1 to 20.", min_length=1, max_length=MOST_CARDS)
    hand_size: int = option(
        3, "Cards in hand", "printed", "You draw back to this many after a turn.", ge=1, le=12)
    wrap: bool = option(
        False, "Highest fits lowest", "printed", "The deck's numbers wrap round, so 5 fits 1.")
    diagonals: bool = option(
        False, "Corners touch", "assumed", "Cards that share only a corner touch too.")
    turn: Literal["sequence", "any", "single"] = option(
        "sequence", "A turn is", "assumed",
        "One sequence; any number of cards that fit, in any order; or a single card.")
    centre_counts: bool = option(
        True, "Centre adds strength", "assumed", "Touching the centre card adds 1 to strength.")
    order: Literal["strict", "repeats", "consecutive"] = option(
        "strict", "Order in a sequence", "printed",
        "It always rises or falls. Strict allows 1, 2, 4; repeats also allows 2, 2, 4; "
        "consecutive needs steps of 1.")
    must_place: bool = option(
        True, "Must place a card", "assumed", "You may pass only when no card can be placed.")
    blocked: Literal["draw", "fewest_cards"] = option(
        "draw", "When everybody passes", "assumed",
        "Nobody wins, or the players with the fewest cards left win.")
    honour: bool = option(
        False, "Mistakes", "printed",
        "Cards that do not fit can be placed, and it is up to the players to call them.")
    # fmt: on

    @field_validator("deck", mode="before")
    @classmethod
    def _typed_deck(cls, deck: object) -> object:
        return re.findall(r"[^\s,;\[\]()]+", deck) if isinstance(deck, str) else deck

    def fits(self, number: int, neighbour: int) -> bool:
        """Whether `number` may be placed beside `neighbour`."""
        gap = abs(number - neighbour)
        return gap == 1 or (
            self.wrap and gap > 0 and {number, neighbour} == {min(self.deck), max(self.deck)}
        )

    def neighbours(self, cell: Cell) -> Sequence[Cell]:
        """The cells that touch `cell`."""
        x, y = cell
        sides = (x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1)
        if self.diagonals:
            return *sides, (x + 1, y + 1), (x - 1, y + 1), (x - 1, y - 1), (x + 1, y - 1)
        return sides

    def continues(self, sequence: Sequence[int], number: int) -> bool:
        """Whether `number` may follow the numbers placed so far this turn."""
        if not sequence or self.turn == "any":
            return True
        step = number - sequence[-1]
        if step * (sequence[-1] - sequence[0]) < 0:
            return False
        if self.order == "consecutive":
            return abs(step) == 1
        return step != 0 or self.order == "repeats"
