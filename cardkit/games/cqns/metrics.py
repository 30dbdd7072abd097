"""What a playtest of C-QNS measures beyond the usual."""

from collections.abc import Sequence

from cardkit.core.events import Event
from cardkit.core.metric import Metric
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.cqns.events import Placed

# fmt: off
METRICS = (
    Metric("strength", "Sequence strength",
           "The strength at a turn's first card, over all turns in which a card was placed.",
           "strengths", "sequences"),
    Metric("strong_sequences", "Sequences of strength 2 or more",
           "Their share of the turns in which a card was placed.", per="sequences", share=True),
    Metric("locked_cells", "Locked spaces", "Spaces that no number fits when the game ends."),
)
# fmt: on
MEASURED = frozenset({Placed})


def tally(state: CqnsRules, events: Sequence[Event]) -> dict[str, float]:
    strengths = [e.strength for e in events if type(e) is Placed and e.place == 1]
    return {
        "sequences": len(strengths),
        "strengths": sum(strengths),
        "strong_sequences": len(strengths) - strengths.count(1),
        "locked_cells": list(state.table.open.values()).count(frozenset()),
    }
