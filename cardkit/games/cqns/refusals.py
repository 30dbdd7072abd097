"""Why a C-QNS move is refused."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardkit.core.events import Names
from cardkit.core.rulebook import Breach
from cardkit.core.words import listed
from cardkit.games.cqns import rules as book
from cardkit.games.cqns.layout import CENTRE, Layout
from cardkit.games.cqns.moves import Cell, Move, spot

if TYPE_CHECKING:
    from cardkit.games.cqns.engine import CqnsRules


def cards_at(table: Layout, cells: Iterable[Cell], joint: str = "and") -> str:
    return listed((f"the {table.cards[cell].number} at {spot(cell)}" for cell in cells), joint)


def why_not(state: "CqnsRules", seat: int, move: Move, names: Names) -> Breach | None:
    if move.verb == "call":
        return _call(state, move.cell, names)
    if state.claimant is not None:
        if move.verb == "accept":
            return None
        winner = names[state.claimant]
        return book.ACCEPT.broken(f"{winner} has finished. Call a mistake, or accept the win.")
    if move.verb == "accept":
        return book.ACCEPT.broken("Nobody is about to win, so there is nothing to accept.")
    if move.verb == "place":
        return _place(state, move.number, move.cell)
    if state.sequence:
        if move.verb == "done":
            return None
        placed = cards_at(state.table, state.sequence)
        return book.MUST_PLACE.broken(f"You placed {placed}, so end your turn with done, not pass.")
    if state.must_place and (places := state.placements()):
        allowed = [place for place in places if not state.forbids(seat, place)]
        # With mistakes on, naming a space would suggest that the card fits there.
        if state.honour or not allowed:
            return book.MUST_PLACE.broken("You cannot end your turn yet: you have a card to place.")
        number, cell = allowed[0].number, spot(allowed[0].cell)
        return book.MUST_PLACE.broken(
            f"You cannot end your turn yet: your {number} can go at {cell}."
        )
    if move.verb == "done":
        return book.MUST_PLACE.broken("You have placed no card, so end your turn with pass.")
    return None


def _call(state: "CqnsRules", cell: Cell, names: Names) -> Breach | None:
    card = state.table.cards.get(cell)
    if not state.honour:
        return book.MISTAKE.broken("Mistakes are off in this game, so there is nothing to call.")
    if state.sequence:
        return book.CALL.broken(f"Wait until {names[state.current]} has finished this turn.")
    if cell == CENTRE:
        return book.CALL.broken("The centre card at 0,0 has no number, so it cannot be a mistake.")
    if card is None:
        return book.CALL.broken(f"There is no card at {spot(cell)} to call.")
    if card.called:
        return book.CALL.broken(
            f"The {card.number} at {spot(cell)} was called before, and it fits."
        )
    return None


def _place(state: "CqnsRules", number: int, cell: Cell) -> Breach | None:
    table, hand, at = state.table, state.hands[state.current], spot(cell)
    cannot = f"Your {number} cannot go at {at}."
    if number not in hand:
        held = listed(sorted(hand)) or "no cards"
        return book.HAND.broken(f"You have no {number} to place: you hold {held}.")
    if cell == CENTRE:
        return book.PLACE.broken(cannot, "The centre card is already there.")
    if cell in table.cards:
        return book.PLACE.broken(cannot, f"The {table.cards[cell].number} is already there.")
    if not state.on_board(cell):
        return book.EDGE.broken(f"{cannot} That is off the board.")
    if cell not in table.open and book.TOUCH.replaced_by(state.rules):
        return book.TOUCH.broken(cannot)
    if cell not in table.open:
        corners = "" if state.diagonals else "Corners do not count."
        return book.PLACE.broken(f"{cannot} That space does not touch any card.", corners)
    so_far = [table.cards[placed].number for placed in state.sequence]
    if so_far and not state.continues(so_far, number):
        return out_of_order(so_far, number)
    if so_far and state.turn != "any" and cell not in state.anchored:
        return book.ANCHOR.broken(
            cannot,
            f"It would touch only {cards_at(table, table.touching(cell))}, from this same "
            "sequence. It must touch a card that was there before.",
        )
    if number not in table.open[cell]:
        misfits = cards_at(table, table.misfits(number, table.touching(cell)), "or")
        advice = [] if state.wrap else ["Neighbours must be exactly 1 apart."]
        fitting = [Move("place", cell, other) for other in sorted(table.open[cell])]
        if takes := [move.number for move in fitting if not state.forbids(state.current, move)]:
            advice.append(f"That space takes {listed(takes, 'or')}.")
        elif not fitting:
            advice.append("No number fits there: it is locked.")
        return book.FIT.broken(f"{cannot} It does not fit {misfits}.", " ".join(advice))
    return None


def out_of_order(so_far: list[int], number: int) -> Breach:
    """Why a number cannot follow those that were placed this turn."""
    last, trend, run = so_far[-1], so_far[-1] - so_far[0], ", ".join(map(str, so_far))
    cannot = f"Your {number} cannot follow your {last}."
    if trend > 0 and number < last:
        return book.ORDER.broken(cannot, f"The sequence was rising ({run}), and {number} is lower.")
    if trend < 0 and number > last:
        return book.ORDER.broken(
            cannot, f"The sequence was falling ({run}), and {number} is higher."
        )
    if number == last:
        return book.STEPS.broken(cannot, "A sequence may not repeat a number.")
    return book.STEPS.broken(cannot, "In this game a sequence goes in steps of 1.")


def called(table: Layout, cell: Cell) -> str:
    """The log's words for a call of this card by {seat}."""
    text, older = f"{{seat}} called {cards_at(table, [cell])}.", table.older_neighbours(cell)
    if mistakes := table.mistakes(cell):
        misfits = cards_at(table, mistakes, "or")
        return f"{text} A mistake! It does not fit {misfits}, so it leaves the table."
    if older:
        return f"{text} No mistake: it fits {cards_at(table, older)}."
    return f"{text} No mistake: no number was beside it first."
