"""The rules of Absolute, in words."""

from typing import Any

from cardkit.core.rulebook import Rule
from cardkit.core.rules import changed_by
from cardkit.core.words import listed
from cardkit.games.signed_deck import DECK, SUITS_RULE


def goal(rules: Any) -> str:
    """What a set adds up to."""
    return f"{rules.target:+}" if rules.target else "zero"


def _by_round(game: Any, method: str) -> str:
    numbers = [getattr(game, method)(round) for round in range(1, game.rounds + 1)]
    said = listed(f"{number} in round {round}" for round, number in enumerate(numbers, 1))
    return f"{said if len(set(numbers)) > 1 else numbers[0]}{changed_by(game.rules, method)}"


def _first_set(game: Any) -> str:
    sizes = _by_round(game, "first_set_size")
    if sizes == str(game.min_set):
        return ""
    return f"The fewest cards in your first set of a round: {sizes}."


def _wild(game: Any) -> str:
    if not game.zeros_per_set:
        return ""
    signs = "its own sign" if game.zero_keeps_sign else "either sign"
    return (
        f"A zero is wild: it stands for what the set needs, from 0 to {game.highest}, in {signs}."
    )


def _keep(game: Any) -> str:
    if not game.keep_limit():
        return ""
    return (
        "For your next hand you may keep one card from each of your sets: "
        f"{game.keep_limit()} at most, and no zeros{changed_by(game.rules, 'keep_limit')}."
    )


# fmt: off
DEAL = Rule("deal", "the deal", "published",
            "For each round, deal {hand_size:card} each. The rest are the stock. Turn up one card "
            "to start the discards.")
STARTER = Rule("starter", "who starts", "assumed",
               ("starter", {"rotate": "The next player in turn starts each new round.",
                            "first": "The same player starts every round.",
                            "lowest": "Whoever has the lowest total starts a new round."}))
SET = Rule("set", "what a set adds up to", "published",
           lambda rules: f"A set is {rules.min_set} or more cards that add up to {goal(rules)}.",
           options=("min_set", "target"), basic=True)
SIZE = Rule("size", "the size of a set", "published",
            lambda game: "" if game.by_sum else f"A set has {game.min_set} cards or more.",
            options=("min_set",), basic=True)
FIRST_SET = Rule("first_set", "your first set of a round may need more cards", "printed",
                 _first_set,
                 computed=True, basic=True)
WILD = Rule("wild", "what a zero can stand for", "assumed",
            ("zeros_per_set", {0: "A set may not hold a zero.",
                               ...: "A set may hold {zeros_per_set:zero}."}),
            _wild, options=("highest", "zero_keeps_sign"), when="zeros", basic=True)
TURN = Rule("turn", "draw, swap, play, discard", "published",
            "Start your turn by drawing the top card of the stock or of the discards.", basic=True)
SWAP = Rule("swap", "swap one or two cards with one set", "published",
            "If you like, swap 1 or 2 of your cards for 1 or 2 from any one set, unless its owner "
            "is out. It must still be a set.", when="swaps", basic=True)
SWAP_SIZES = Rule("swap_sizes", "a swap leaves a set", "assumed",
                  ("even_swaps", {False: "The two counts may differ.",
                                  True: "Take as many cards as you give."}),
                  "A swap does not force a discard.", when="swaps")
PLAYS = Rule("plays", "lay, add or regroup", "published",
             "Then make any plays: lay a set, add cards to a set, or regroup your sets with cards "
             "from your hand.", basic=True)
OWN = Rule("own", "add only to your own sets", "assumed",
           ("add_to_others", {False: "You add only to your own sets.",
                              True: "You may add to anybody's set."}))
HAND = Rule("hand", "use cards from your own hand", "published",
            "The cards that you swap, play or discard come from your hand.")
DISCARD = Rule("discard", "discard after a play", "published",
               "If you played, discard a card, so keep one back. If not, discard or hold.",
               basic=True)
LIMIT = Rule("limit", "the hand limit", "published",
             lambda game: f"Discard down to the hand limit: {_by_round(game, 'hand_limit_in')}.",
             options=("hand_limit",), computed=True)
OUT = Rule("out", "going out", "published",
           "Discard your last card with {sets_to_go_out:set} or more, and you are out. Everyone "
           "else gets one more turn.", basic=True)
LATE_OUT = Rule("late_out", "going out late", "assumed",
                "Whoever goes out in those last turns is out too, and safe from swaps.")
STOCK = Rule("stock", "an empty pile cannot be drawn from", "assumed",
             "Refill an empty stock with all discards but the top one, {reshuffles:time} a round. "
             "After that, or with nothing to refill it, the round ends.")
TURN_LIMIT = Rule("turn_limit", "the turn limit", "assumed",
                  "A round also ends after {turn_limit:turn} each, since two players could pass "
                  "one discard back and forth for ever.")
KEEP = Rule("keep", "keep at most one card from each of your sets, and no zero", "printed", _keep,
            computed=True)
SCORE = Rule("score", "scoring", "published",
             "A set scores by its card furthest from zero: that card's distance, with no sign.",
             basic=True)
ZERO_SCORE = Rule("zero_score", "what a zero scores", "assumed",
                  ("zero_scores", {False: "+0 and −0 are one number, zero, so a wild zero scores "
                                          "nothing, whatever it stands for.",
                                   True: "A zero counts as the number that it stands for."}))
EXTRAS = Rule("extras", "bonuses", "assumed",
              ("long_set_bonus", {0: "", ...: "Add {long_set_bonus} for each card of a set beyond "
                                              "three."}),
              ("same_suit_bonus", {0: "", ...: "Add {same_suit_bonus} for a set that is all one "
                                               "suit."}),
              ("going_out_bonus", {0: "", ...: "Add {going_out_bonus} for going out."}),
              ("hand_penalty", {0: "", ...: "Take off {hand_penalty} for each card in your hand."}))
ROUNDS = Rule("rounds", "three rounds", "published", "The highest total after {rounds:round} wins.",
              methods=("finish", "standings"), basic=True)
SHARED = Rule("shared", "equal totals", "assumed",
              "Players with the same highest total share the win.",
              methods=("finish", "standings"))

RULEBOOK = {
    "Set up": [DECK, SUITS_RULE, DEAL, STARTER],
    "Sets": [SET, SIZE, FIRST_SET, WILD],
    "Your turn, in this order": [TURN, SWAP, SWAP_SIZES, PLAYS, OWN, HAND, DISCARD, LIMIT],
    "The end of a round": [OUT, LATE_OUT, STOCK, TURN_LIMIT, KEEP],
    "Scoring": [SCORE, ZERO_SCORE, EXTRAS, ROUNDS, SHARED],
}
# fmt: on
