"""Learning Ultimate Awesome by playing."""

from cardkit.core.guide import Guide, Lead

# fmt: off
GUIDE = Guide(
    {"seed": 1, "players": 3},
    [
        Lead("take",
             "An Awesome card is a part of a story, and your secret Ideas are answers. Tap any "
             "Awesome card, then Take it."),
        Lead("take",
             "You will be the Judge of the cards that you take, so leave those that your own "
             "Ideas would suit. Take another."),
        Lead("take", "Take your last one."),
        Lead("switch",
             "You get no more Ideas after this. Tap up to two that you do not like and switch "
             "them, or keep them all."),
        Lead("present", "You are the first Judge. Tap a card for the others to answer."),
        Lead("choose",
             "Here are their answers, and you cannot see whose is whose. Pick your favourite: its "
             "owner gets a point."),
        Lead("submit",
             "Now somebody else judges. Hand in the Idea that goes best with their card, or the "
             "funniest."),
    ],
    [],
    "Everybody judges in turn. At the end, whoever has most points wins by telling a story with "
    "three of their pairs.",
)
# fmt: on
