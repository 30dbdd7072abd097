"""What a playtest of Eins measures beyond the usual."""

from cardkit.core.metric import Metric
from cardkit.games.eins.engine import Eins

METRICS = (
    Metric("reversals", "Reversals", "Plays in a game that turn play round or give another turn."),
    Metric("draws", "Cards drawn", "Cards drawn from the stock in a game."),
)


def tally(state: Eins) -> dict[str, float]:
    return {"reversals": state.reversals, "draws": state.cards_drawn}
