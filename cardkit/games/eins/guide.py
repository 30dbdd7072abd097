"""Learning Eins by playing."""

from cardkit.core.guide import Guide, Lead

# fmt: off
GUIDE = Guide(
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
# fmt: on
