"""C-QNS with real cards."""

from cardkit.core.paper import Face
from cardkit.games.cqns.engine import CqnsRules

SHAPES = "●▲■◆✚▼"  # as on the screen


def faces(rules: CqnsRules) -> list[Face]:
    return [Face("✦", "centre", framed=True)] + [
        Face(str(number), f"deck {seat + 1}", str(number), SHAPES[seat])
        for seat in rules.seats
        for number in sorted(rules.cards())
    ]
