"""C-QNS with real cards."""

from cardkit.core.paper import Face, Section
from cardkit.core.words import counted, listed
from cardkit.games.cqns.rules import CqnsRules

SHAPES = "●▲■◆✚▼"  # as on the screen


def faces(rules: CqnsRules, players: int) -> list[Face]:
    return [Face("✦", "centre", framed=True)] + [
        Face(str(number), f"deck {seat + 1}", str(number), SHAPES[seat])
        for seat in range(players)
        for number in sorted(rules.deck)
    ]


def summary(rules: CqnsRules, players: int) -> list[Section]:
    steps = {
        "strict": "They may skip a number, but not repeat one.",
        "repeats": "They may skip or repeat a number.",
        "consecutive": "They go in steps of exactly 1.",
    }
    centre = "counts" if rules.centre_counts else "does not count"
    turns = {
        "single": ["Place one card."],
        "any": ["Place as many cards as you like, in any order."],
        "sequence": [
            f"Place a first card, and count the cards that it touches. The centre {centre}. That "
            "is the most cards that you may place this turn, the first included.",
            f"Their numbers must only rise, or only fall. {steps[rules.order]}",
            "Each must touch a card that was there before your turn. You may stop after any card.",
        ],
    }
    blocked = "nobody wins" if rules.blocked == "draw" else "the fewest cards left wins"
    # fmt: off
    return [
        ("Set up", [
            "Put the centre card on the table. Each player shuffles the deck with their own "
            f"shape ({listed(sorted(rules.deck))}), and draws {counted(rules.hand_size, 'card')}.",
        ]),
        ("Where a card may go", [
            "Cards lie in a grid. A new card must touch another, by "
            f"{'a side or a corner' if rules.diagonals else 'a side, not only a corner'}.",
            "It must be exactly 1 more or 1 less than every number that it touches. Anything fits "
            "beside the centre.",
            f"{max(rules.deck)} and {min(rules.deck)} fit each other too." * rules.wrap,
        ]),
        ("Your turn", [
            *turns[rules.turn],
            "You may pass only if no card can be placed." if rules.must_place else "You may pass.",
            f"Then draw until you hold {counted(rules.hand_size, 'card')}.",
        ]),
        ("Mistakes", [
            "Between turns, anybody may call a card. If it does not fit a neighbour that was there "
            "first, it leaves the table, with every card that is then cut off from the centre. "
            "Their owners shuffle them and put them under their decks. A wrong call costs nothing."
            * rules.honour,
        ]),
        ("The end", [
            "You win when your hand and your deck are empty.",
            "The others may first look for a mistake that gives you a card back." * rules.honour,
            f"If everybody passes in a row and nobody draws, {blocked}.",
        ]),
    ]
    # fmt: on
