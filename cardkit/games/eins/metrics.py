"""What a playtest of Eins measures beyond the usual."""

from collections.abc import Sequence

from cardkit.core.events import Event
from cardkit.core.metric import Metric
from cardkit.games.eins.engine import EinsRules
from cardkit.games.eins.events import Drew, Reversed

METRICS = (
    Metric("reversals", "Reversals", "Plays in a game that turn play round or give another turn."),
    Metric("draws", "Cards drawn", "Cards drawn from the stock in a game."),
)
MEASURED = frozenset({Drew, Reversed})


def tally(game: EinsRules, events: Sequence[Event]) -> dict[str, float]:
    draws = sum([event.count for event in events if type(event) is Drew])
    return {"reversals": list(map(type, events)).count(Reversed), "draws": draws}
