"""Eins with real cards."""

from cardkit.core.paper import Section
from cardkit.core.words import counted
from cardkit.games.eins.rules import EinsRules
from cardkit.games.signed_deck import deck_in_words


def summary(rules: EinsRules, players: int) -> list[Section]:
    drawing = {
        "one": "If you cannot play, draw one card. If it matches, you may play it at once.",
        "until_playable": "If you cannot play, draw until you get a match, which you may play.",
    }
    signs = {
        "any": "A card whose sign is not the top card's turns play around.",
        "same_number": "A card with the top card's number and the other sign turns play around.",
        "never": "Signs make no difference.",
    }
    own_sign = "It keeps its own sign." if rules.zero_sign == "printed" else "Name its sign too."
    # fmt: off
    return [
        ("Set up", [
            deck_in_words(rules),
            f"Deal {counted(rules.hand_size, 'card')} each. The rest are the stock. Turn up one "
            "card to start the pile, and another for as long as it is a zero. Play goes clockwise.",
        ]),
        ("Your turn", [
            "Play one card with the top card's suit, or its number in either sign.",
            drawing[rules.draw],
            "You may not draw while you hold a match, but you never have to play a zero."
            if rules.must_play else "You may draw even though you hold a match.",
            "When the stock is empty, shuffle all of the pile but its top card into a new one.",
        ]),
        ("Signs", [
            signs[rules.reverse],
            "With two players, you take another turn instead." * (rules.reverse != "never"),
        ]),
        ("Zeros", [
            f"A zero goes on anything. Name a number from 1 to {rules.highest}. {own_sign} The "
            "next card needs that number, or the zero's suit." * bool(rules.zeros),
        ]),
        ("The end", [
            "The first player with no cards wins. If nobody can play or draw, nobody wins.",
        ]),
    ]
    # fmt: on
