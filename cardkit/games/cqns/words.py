"""C-QNS in plain sentences."""

from cardkit.core.state import Names, winning
from cardkit.core.words import counted
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.moves import Move, spot
from cardkit.games.cqns.refusals import cards_at
from cardkit.games.cqns.rules import CqnsRules


def narrate(before: CqnsView, seat: int, move: Move, after: CqnsView, names: Names) -> str:
    name = names[seat]
    if move.verb == "call":
        return f"{name} called {cards_at(before.table, [move.cell])}. " + _verdict(
            before, move, after, names
        )
    if before.claimant is not None:
        return f"{name} accepted {names[before.claimant]}'s win."
    if move.verb != "place":
        return f"{name} {'passed' if move.verb == 'pass' else 'ended the turn'}."
    text = f"{name} placed {move.number} at {spot(move.cell)}"
    strength = before.table.strength(move.cell)
    if before.rules.turn == "sequence" and before.sequence:
        text += f", card {len(before.sequence) + 1} of the sequence"
    elif before.rules.turn == "sequence" and strength > 1:
        text += f", starting a sequence of strength {strength}"
    if not after.hand_sizes[seat]:
        return f"{text}. That was their last card!"
    return f"{text}."


def _verdict(before: CqnsView, move: Move, after: CqnsView, names: Names) -> str:
    table = before.table
    if not (removed := after.calls[-1].removed):
        older = table.older_neighbours(move.cell)
        why = f"it fits {cards_at(table, older)}" if older else "no number was beside it first"
        return f"No mistake: {why}."
    text = f"A mistake! It does not fit {cards_at(table, table.mistakes(move.cell), 'or')}, so it "
    text += "leaves the table."
    if removed > 1:
        text += f" It takes along {counted(removed - 1, 'card')} cut off from the centre."
    if before.claimant is not None and after.claimant is None:
        text += f" {names[before.claimant]} has cards again, and play goes on."
    return text


def ending(view: CqnsView, names: Names) -> str:
    if not view.winners:
        return "Everybody passed, so the game is blocked and nobody wins."
    if not view.hand_sizes[view.winners[0]]:
        return f"{names[view.winners[0]]} placed every card, and wins."
    return f"Everybody passed. {winning(view, names)} with the fewest cards left."


def how_to_play(rules: CqnsRules) -> list[str]:
    wrap = f" {max(rules.deck)} also fits {min(rules.deck)}." if rules.wrap else ""
    steps = [
        "Be the first to place all your cards: your hand and your deck.",
        "Tap a card in your hand, then tap a space beside a card on the table.",
        "Your card must be 1 more or 1 less than every number it touches. "
        f"Anything fits beside the centre.{wrap}",
    ]
    if rules.turn == "sequence":
        steps += [
            "If your first card touches 2 cards, you may place 2 this turn; if 3, then 3. "
            "That is a sequence, and the number is its strength.",
            "A sequence goes only up or only down, and each card must touch one that was there "
            "before it began.",
        ]
    else:
        many = "as many cards as you can" if rules.turn == "any" else "one card"
        steps.append(f"You may place {many} each turn.")
    if rules.honour:
        steps.append(
            "Mistakes are on: nothing stops a card that does not fit. Between turns, tap a card "
            "on the table to call it. If it was wrong, it goes back under its owner's deck."
        )
    return steps
