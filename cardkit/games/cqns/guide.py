"""Learning C-QNS by playing."""

from cardkit.core.guide import Guide, Lead

# fmt: off
GUIDE = Guide(
    {"seed": 1, "position": {"hands": [[2, 3, 5], [2, 3, 4]],
                             "decks": [[4, 3, 1, 2, 4], [5, 2, 1, 3, 4]]}},
    [
        Lead("place 3 at 1,0",
             "Be first to place all your cards. Any number fits beside the star. Tap your 3, then "
             "the bright space."),
        Lead("place 5 at 3,0",
             "A card must be 1 more or 1 less than every number it touches. Put your 5 beside "
             "the 4."),
        Lead("place 2 at 1,1",
             "See the corner between the two 3s? Start beside two cards, and you may place two. "
             "Put your 2 there."),
        Lead("place 4 at 3,1",
             "That began a sequence, which must only rise or only fall. Your next card can go "
             "beside any older card. Put your 4 above the 5."),
    ],
    ["place 4 at 2,0", "place 3 at 0,1"],
    "Corners win games, so take them, and try not to leave any. A padlock marks a space that no "
    "number fits.",
)
# fmt: on
