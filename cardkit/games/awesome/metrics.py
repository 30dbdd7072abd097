"""What a playtest of Ultimate Awesome measures beyond the usual."""

from cardkit.core.metric import Metric
from cardkit.games.awesome.engine import AwesomeRules

# fmt: off
METRICS = (
    Metric("tie_breaks", "Games with a tie-break", "Their share of all games.", share=True),
    Metric("unanswered", "Unanswered Awesome cards",
           "The share of the cards presented for which everybody sat out.", per="rounds",
           share=True),
)
# fmt: on


def tally(state: AwesomeRules, events: object) -> dict[str, float]:
    return {
        "rounds": len(state.rounds),
        "tie_breaks": any(one.tie_break for one in state.rounds),
        "unanswered": sum(not one.ideas for one in state.rounds),
    }
