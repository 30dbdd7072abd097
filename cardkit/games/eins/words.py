"""Eins in plain sentences."""

from cardkit.core.state import Names
from cardkit.core.words import counted
from cardkit.games.eins.engine import EinsView
from cardkit.games.eins.moves import Move
from cardkit.games.eins.rules import EinsRules


def narrate(before: EinsView, seat: int, move: Move, after: EinsView, names: Names) -> str:
    name = names[seat]
    if move.verb == "pass":
        return f"{name} kept the card and passed."
    if move.verb == "draw":
        drawn = after.hand_sizes[seat] - before.hand_sizes[seat]
        if not drawn:
            return f"{name} had nothing to draw."
        shuffled = len(after.discards) < len(before.discards)
        lead = "The discards were shuffled into a new stock. " if shuffled else ""
        return f"{lead}{name} drew {'a card' if drawn == 1 else counted(drawn, 'card')}."
    text = f"{name} played {str(move).removeprefix('play ')}."
    if after.winners:
        return f"{text} That was their last card!"
    if after.direction != before.direction:
        text += f" The sign changed, so play now goes {way_round(after.direction)}."
    elif after.to_move == (seat,):
        text += " The sign changed, which gives another turn."
    return f"{text} One card left!" if after.hand_sizes[seat] == 1 else text


def way_round(direction: int) -> str:
    return "clockwise" if direction > 0 else "anticlockwise"


def ending(view: EinsView, names: Names) -> str:
    if view.winners:
        return f"{names[view.winners[0]]} played every card, and wins."
    return "Nobody can play or draw, so the game is blocked and nobody wins."


def how_to_play(rules: EinsRules) -> list[str]:
    drawing = "take a card" if rules.draw == "one" else "take cards until you get one"
    steps = [
        "Be the first to play all your cards.",
        "Tap a card with the same number or the same suit as the top card, then tap the pile. "
        "The sign does not matter: +7 matches -7.",
        f"No match? Tap Draw to {drawing}. You may play the new card if it matches.",
    ]
    if rules.zeros:
        steps.append("A zero is wild. It goes on anything, and you choose the number it counts as.")
    if rules.reverse != "never":
        same = " on the same number" if rules.reverse == "same_number" else ""
        steps.append(
            f"Changing the sign{same}, from + to - or back, turns play around. "
            "With two players you go again instead."
        )
    return steps
