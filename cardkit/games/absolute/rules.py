"""The rules of Absolute, their options, and the methods that variants override."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from cardkit.core.errors import CardkitError
from cardkit.core.rules import Rule, option
from cardkit.games.absolute.sets import Cards, stand_ins
from cardkit.games.signed_deck import DECK_RULES, Card, DeckRules

MOST_IN_HAND = 12

# fmt: off
ROUNDS = Rule("three rounds", "published", "The highest total after 3 rounds wins.", ("rounds",))
SHARED = Rule("equal totals", "assumed", "Players with the same highest total share the win.")
DEAL = Rule("the deal", "published",
            "Everyone gets 5 cards, and one is turned up to start the discards.", ("hand_size",))
STARTER = Rule("who starts", "assumed",
               "The first seat starts round 1, the second round 2, and so on.", ("starter",))
TURN = Rule("draw, swap, play, discard", "published",
            "A turn goes in order: draw from the stock or the discards, make one swap if you "
            "like, make any number of plays, then discard or hold.")
HAND = Rule("use cards from your own hand", "published",
            "The cards that you swap, play or discard come from your hand.")
SET = Rule("a set adds up to zero", "published",
           "A set is 3 or more cards that add up to zero. A zero card is wild.", ("min_set",))
WILD = Rule("what a zero can stand for", "assumed",
            "A set holds one zero at most. It stands for whatever the set needs, from 0 to 10 in "
            "the zero's own sign.", ("zeros_per_set", "zero_keeps_sign"))
SWAP = Rule("swap one or two cards with one set", "published",
            "You may trade 1 or 2 cards of your hand for 1 or 2 cards of any one set, unless its "
            "owner is out.", ("swaps",))
SWAP_SIZES = Rule("a swap leaves a set", "assumed",
                  "The two counts may differ, and the set must still be a set. A swap does not "
                  "force a discard.", ("even_swaps",))
PLAYS = Rule("lay, add or regroup", "published",
             "A play is laying a set, adding cards to a set, or regrouping sets of your own, with "
             "a card or more from your hand, into sets that use all their cards.")
OWN = Rule("add only to your own sets", "assumed", "You add only to your own sets.",
           ("add_to_others",))
DISCARD = Rule("discard after a play", "published",
               "After any play you must discard, so a play has to leave a card in your hand.")
LIMIT = Rule("the hand limit", "published",
             "With more than 7 cards you discard down to 7. Otherwise you discard one, or hold.",
             ("hand_limit",))
OUT = Rule("going out", "published",
           "Discard your last card with 3 or more sets, and you are out. Everyone else gets one "
           "more turn. With fewer sets and no cards, you play on.", ("sets_to_go_out",))
LATE_OUT = Rule("going out late", "assumed",
                "Whoever goes out in those last turns is out too, and safe from swaps.")
SCORE = Rule("scoring", "published", "A set scores its largest number, whatever the sign.")
EXTRAS = Rule("no extras", "assumed",
              "A zero scores nothing, there are no bonuses, and cards in hand cost nothing.",
              ("zero_scores", "long_set_bonus", "same_suit_bonus", "going_out_bonus",
               "hand_penalty"))
STOCK = Rule("an empty pile cannot be drawn from", "assumed",
             "A stock that is empty after a turn is refilled from all discards but the top one. "
             "The third time, or with nothing to refill it, the round ends and is scored.",
             ("reshuffles",))
TURN_LIMIT = Rule("the turn limit", "assumed",
                  "A round also ends after 40 turns each, since two players could pass one "
                  "discard back and forth for ever.", ("turn_limit",))

RULEBOOK = [*DECK_RULES, ROUNDS, SHARED, DEAL, STARTER, TURN, HAND, SET, WILD, SWAP, SWAP_SIZES,
            PLAYS, OWN, DISCARD, LIMIT, OUT, LATE_OUT, SCORE, EXTRAS, STOCK, TURN_LIMIT]

# Only variants bring these into play.
FIRST_SET = Rule("your first set of a round may need more cards", "printed", "")
KEEP = Rule("keep at most one card from each of your sets, and no zero", "printed", "")
# fmt: on


class Line(NamedTuple):
    """A line of the score sheet."""

    label: str
    points: int
    cards: Cards = ()


class AbsoluteRules(DeckRules):
    # fmt: off
    rounds: int = option(3, "Rounds", "published", "How many rounds make a game.", ge=1, le=10)
    hand_size: int = option(
        5, "Cards dealt", "published", "How many cards you start a round with.",
        ge=1, le=MOST_IN_HAND)
    starter: Literal["rotate", "first", "lowest"] = option(
        "rotate", "Who starts a round", "assumed",
        "Each seat in turn, always the first seat, or whoever has the lowest total.")
    min_set: int = option(
        3, "Smallest set", "published", "The fewest cards that make a set.", ge=2, le=10)
    zeros_per_set: int = option(
        1, "Zeros in a set", "assumed", "The most zeros that one set may hold.", ge=0, le=8)
    zero_keeps_sign: bool = option(
        True, "A zero keeps its sign", "assumed",
        "+0 stands only for plus numbers, and -0 only for minus numbers.")
    swaps: bool = option(True, "Swaps", "published", "You may swap with a set once a turn.")
    even_swaps: bool = option(
        False, "Even swaps only", "assumed", "You must take as many cards as you give.")
    add_to_others: bool = option(
        False, "Add to others' sets", "assumed", "The set, and its points, stay theirs.")
    hand_limit: int = option(
        7, "Hand limit", "published", "The most cards you may hold after your turn.",
        ge=1, le=MOST_IN_HAND)
    sets_to_go_out: int = option(
        3, "Sets to go out", "published", "How many sets you need before you can go out.",
        ge=0, le=10)
    zero_scores: bool = option(
        False, "A zero scores", "assumed", "A zero counts as the number that it stands for.")
    long_set_bonus: int = option(
        0, "Long set bonus", "assumed", "Points for each card of a set beyond three.", ge=0, le=100)
    same_suit_bonus: int = option(
        0, "Same suit bonus", "assumed", "Points for a set that is all one suit.", ge=0, le=100)
    going_out_bonus: int = option(
        0, "Going out bonus", "assumed", "Points for each player who goes out.", ge=0, le=100)
    hand_penalty: int = option(
        0, "Hand penalty", "assumed", "Points lost for each card left in your hand.", ge=0, le=100)
    reshuffles: int = option(
        2, "Reshuffles", "assumed", "How often the stock is refilled in one round.", ge=0, le=20)
    turn_limit: int = option(
        40, "Turn limit", "assumed", "A round ends after this many turns each.", ge=1, le=200)
    # fmt: on

    def first_set_size(self, round: int) -> int:
        """The fewest cards in a player's first set of this round. Rounds count from 1."""
        return self.min_set

    def hand_limit_in(self, round: int) -> int:
        return self.hand_limit

    def set_score(self, cards: Cards) -> int:
        """What one set is worth, before bonuses."""
        largest = max([card.number for card in cards])
        return max([largest, *map(abs, stand_ins(self, cards))]) if self.zero_scores else largest

    def score_lines(self, sets: Sequence[Cards], hand: Cards, went_out: bool) -> list[Line]:
        """One player's round, as (label, points) lines."""
        lines = []
        for cards in sets:
            lines.append(Line("Set", self.set_score(cards), cards))
            if self.long_set_bonus and len(cards) > 3:
                lines.append(Line("Long set", self.long_set_bonus * (len(cards) - 3)))
            if self.same_suit_bonus and len({card.suit for card in cards}) == 1:
                lines.append(Line("All one suit", self.same_suit_bonus))
        if self.going_out_bonus and went_out:
            lines.append(Line("Went out", self.going_out_bonus))
        if self.hand_penalty and hand:
            lines.append(Line(f"Cards left in hand: {len(hand)}", -self.hand_penalty * len(hand)))
        return lines

    def _points(self, sets: Sequence[Cards]) -> int:
        """What bots go by, so that they mind Poison Pill and any variant of a user's."""
        return sum([line[1] for line in self.score_lines(sets, (), False)])

    def lowest_score(self) -> int | None:
        """The least that a player's round can score, if there is such a floor."""
        return None

    def carried(self, sets: Sequence[Cards], won: bool) -> list[Card] | None:
        """The cards of their sets that a player must take into the next round, if this says."""
        return None

    def keep_limit(self) -> int:
        """How many cards the other players may choose to take, one from a set at most."""
        return 0

    def check(self, players: int) -> None:
        needed, held = players * self.hand_size + 2, len(self.cards())
        if needed > held:
            raise CardkitError(
                f"{players} hands of {self.hand_size}, a discard and a stock need {needed} cards, "
                f"but this deck has {held}. Deal fewer cards, or make the deck bigger."
            )

    def warnings(self) -> list[str]:
        return [why for round in range(1, self.rounds + 1) if (why := why_skipped(self, round))]


def why_skipped(rules: AbsoluteRules, round: int) -> str | None:
    """Why nobody could lay a set in this round. Until somebody has, there is nothing to swap."""
    size, limit = rules.first_set_size(round), rules.hand_limit_in(round)
    most = max(limit, rules.hand_size) + 1
    if size < most:
        return None
    return (
        f"Round {round} cannot be played, and is skipped: a first set of {size} cards"
        f"{rules.changed_by('first_set_size')} and a discard need {size + 1} cards, but with a hand "
        f"limit of {limit}{rules.changed_by('hand_limit_in')} a hand holds only {most} after the draw."
    )
