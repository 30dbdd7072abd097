"""Ultimate Awesome with real cards."""

from cardkit.core.paper import Face
from cardkit.games.awesome.engine import AwesomeRules


def faces(rules: AwesomeRules) -> list[Face]:
    return [
        Face(card.text, "Awesome", mark="★", framed=True)
        if card.kind == "A"
        else Face(card.text, "Idea", mark="✎")
        for card in rules.cards()
    ]
