"""Learning Absolute by playing."""

from cardkit.core.guide import Guide, Lead

# fmt: off
GUIDE = Guide(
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
# fmt: on
