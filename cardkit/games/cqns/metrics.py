"""What a playtest of C-QNS measures beyond the usual."""

from cardkit.core.metric import Metric
from cardkit.games.cqns.engine import Cqns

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


def tally(state: Cqns) -> dict[str, float]:
    return {
        "sequences": len(state.strengths),
        "strengths": sum(state.strengths),
        "strong_sequences": len(state.strengths) - state.strengths.count(1),
        "locked_cells": list(state.table.open.values()).count(frozenset()),
    }
