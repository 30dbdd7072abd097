"""Absolute with real cards."""

from collections.abc import Callable

from cardkit.core.paper import Section
from cardkit.core.words import counted, listed
from cardkit.games.absolute.rules import AbsoluteRules
from cardkit.games.signed_deck import deck_in_words


def _by_round(rules: AbsoluteRules, method: Callable[[int], int]) -> str:
    numbers = [method(round) for round in range(1, rules.rounds + 1)]
    if len(set(numbers)) == 1:
        return f"{numbers[0]}{rules.changed_by(method.__name__)}"
    said = listed(f"{number} in round {round}" for round, number in enumerate(numbers, 1))
    return f"{said}{rules.changed_by(method.__name__)}"


def summary(rules: AbsoluteRules, players: int) -> list[Section]:
    starters = {
        "rotate": "The next player in turn starts each new round.",
        "first": "The same player starts every round.",
        "lowest": "Whoever has the lowest total starts a new round.",
    }
    first_set = _by_round(rules, rules.first_set_size)
    sign = "in its own sign" if rules.zero_keeps_sign else "in either sign"
    taken = "as many" if rules.even_swaps else "1 or 2"
    extras = {
        "for each card of a set beyond three": rules.long_set_bonus,
        "for a set that is all one suit": rules.same_suit_bonus,
        "for going out": rules.going_out_bonus,
    }
    # fmt: off
    return [
        ("Set up", [
            deck_in_words(rules),
            f"For each round, deal {counted(rules.hand_size, 'card')} each. The rest are the "
            f"stock. Turn up one card to start the discards. {starters[rules.starter]}",
        ]),
        ("Sets", [
            f"A set is {rules.min_set} or more cards that add up to zero.",
            f"The fewest cards in your first set of a round: {first_set}."
            * (first_set != str(rules.min_set)),
            f"A set may hold {counted(rules.zeros_per_set, 'zero')}. A zero stands for whatever "
            f"the set needs, from 0 to {rules.highest}, {sign}."
            if rules.zeros_per_set else "A set may not hold a zero.",
        ]),
        ("Your turn, in this order", [
            "Draw the top card of the stock or of the discards.",
            f"If you like, swap 1 or 2 of your cards for {taken} from any one set, unless its "
            "owner is out. It must still be a set." * rules.swaps,
            "Make any plays: lay a set, add cards to "
            f"{'any set' if rules.add_to_others else 'a set of yours'}, or regroup your sets with "
            "cards from your hand. Keep one card back.",
            "If you played, discard a card. If not, you may discard or hold. Then discard down to "
            f"the hand limit: {_by_round(rules, rules.hand_limit_in)}.",
        ]),
        ("The end of a round", [
            f"Discard your last card with {counted(rules.sets_to_go_out, 'set')} or more, and you "
            "are out. Everyone else gets one more turn.",
            "Refill an empty stock with all discards but the top one, "
            f"{counted(rules.reshuffles, 'time')} a round. After that, or after "
            f"{counted(rules.turn_limit, 'turn')} each, the round ends.",
            f"For your next hand you may keep one card from each of your sets: {rules.keep_limit()}"
            f" at most, and no zeros{rules.changed_by('keep_limit')}." * bool(rules.keep_limit()),
        ]),
        ("Scoring", [
            "A set scores its biggest number, whatever the sign. A zero counts as "
            f"{'the number that it stands for' if rules.zero_scores else 'nothing'}.",
            *(f"Add {points} {reason}." for reason, points in extras.items() if points),
            f"Take off {rules.hand_penalty} for each card in your hand." * bool(rules.hand_penalty),
            f"The highest total after {counted(rules.rounds, 'round')} wins.",
        ]),
    ]
    # fmt: on
