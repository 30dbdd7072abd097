"""Why a C-QNS move is refused."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardkit.core.errors import IllegalMove
from cardkit.core.events import Names
from cardkit.core.words import listed
from cardkit.games.cqns import rules as book
from cardkit.games.cqns.layout import CENTRE, Layout
from cardkit.games.cqns.moves import Cell, Move, spot

if TYPE_CHECKING:
    from cardkit.games.cqns.engine import CqnsRules


def cards_at(table: Layout, cells: Iterable[Cell], joint: str = "and") -> str:
    return listed((f"the {table.cards[cell].number} at {spot(cell)}" for cell in cells), joint)


def why_not(state: "CqnsRules", move: Move, names: Names) -> IllegalMove | None:
    refuse = state.refuse
    if move.verb == "call":
        return _call(state, move.cell, names)
    if state.claimant is not None:
        if move.verb == "accept":
            return None
        winner = names[state.claimant]
        return refuse(book.ACCEPT, f"{winner} has finished. Call a mistake, or accept the win.")
    if move.verb == "accept":
        return refuse(book.ACCEPT, "Nobody is about to win, so there is nothing to accept.")
    if move.verb == "place":
        return _place(state, move.number, move.cell)
    if state.sequence:
        if move.verb == "done":
            return None
        placed = cards_at(state.table, state.sequence)
        return refuse(
            book.MUST_PLACE, f"You placed {placed}, so end your turn with done, not pass."
        )
    if state.must_place and (places := state.placements()):
        example = f"your {places[0].number} can go at {spot(places[0].cell)}"
        # With mistakes on, naming a space would suggest that the card fits there.
        example = "you have a card to place" if state.honour else example
        return refuse(book.MUST_PLACE, f"You cannot end your turn yet: {example}.")
    if move.verb == "done":
        return refuse(book.MUST_PLACE, "You have placed no card, so end your turn with pass.")
    return None


def _call(state: "CqnsRules", cell: Cell, names: Names) -> IllegalMove | None:
    refuse, card = state.refuse, state.table.cards.get(cell)
    if not state.honour:
        return refuse(book.MISTAKE, "Mistakes are off in this game, so there is nothing to call.")
    if state.sequence:
        return refuse(book.CALL, f"Wait until {names[state.current]} has finished this turn.")
    if cell == CENTRE:
        return refuse(book.CALL, "The centre card at 0,0 has no number, so it cannot be a mistake.")
    if card is None:
        return refuse(book.CALL, f"There is no card at {spot(cell)} to call.")
    if card.called:
        return refuse(
            book.CALL, f"The {card.number} at {spot(cell)} was called before, and it fits."
        )
    return None


def _place(state: "CqnsRules", number: int, cell: Cell) -> IllegalMove | None:
    rules, table, hand = state, state.table, state.hands[state.current]
    cannot = f"Your {number} cannot go at {spot(cell)}"
    if number not in hand:
        held = listed(sorted(hand)) or "no cards"
        return rules.refuse(book.HAND, f"You have no {number} to place: you hold {held}.")
    if cell == CENTRE or cell in table.cards:
        there = "the centre card" if cell == CENTRE else f"the {table.cards[cell].number}"
        return rules.refuse(book.PLACE, f"{cannot}: {there} is already there.")
    if not rules.on_board(cell):
        return rules.refuse(book.EDGE, f"{cannot}: that is off the board.")
    if cell not in table.open and rules.replacing(book.TOUCH):
        return rules.refuse(book.TOUCH, cannot)
    if cell not in table.open:
        corners = "" if rules.diagonals else " Corners do not count."
        return rules.refuse(book.PLACE, f"{cannot}: that space does not touch any card.{corners}")
    so_far = [table.cards[placed].number for placed in state.sequence]
    if so_far and not rules.continues(so_far, number):
        return out_of_order(rules, so_far, number)
    if so_far and rules.turn != "any" and cell not in state.anchored:
        return rules.refuse(
            book.ANCHOR,
            f"{cannot}: it would touch only {cards_at(table, table.touching(cell))}, from this "
            "same sequence. It must touch a card that was there before.",
        )
    if number not in table.open[cell]:
        misfits = table.misfits(number, table.touching(cell))
        reason = f"{cannot}: it does not fit {cards_at(table, misfits, 'or')}."
        takes = listed(sorted(table.open[cell]), "or")
        advice = f"That space takes {takes}." if takes else "No number fits there: it is locked."
        apart = "" if rules.wrap else " Neighbours must be exactly 1 apart."
        return rules.refuse(book.FIT, reason, f"{apart} {advice}")
    return None


def out_of_order(rules: "CqnsRules", so_far: list[int], number: int) -> IllegalMove:
    last, trend = so_far[-1], so_far[-1] - so_far[0]
    cannot = f"Your {number} cannot follow your {last}"
    if (number - last) * trend < 0:
        way, next_one = ("rising", "lower") if trend > 0 else ("falling", "higher")
        run = ", ".join(map(str, so_far))
        why = f": the sequence was {way} ({run}), and {number} is {next_one}."
        return rules.refuse(book.ORDER, cannot, why)
    if number == last:
        return rules.refuse(book.STEPS, cannot, ": a sequence may not repeat a number.")
    return rules.refuse(book.STEPS, cannot, ": in this game a sequence goes in steps of 1.")


def called(table: Layout, cell: Cell) -> str:
    """The log's words for a call of this card by {seat}."""
    text, older = f"{{seat}} called {cards_at(table, [cell])}.", table.older_neighbours(cell)
    if mistakes := table.mistakes(cell):
        misfits = cards_at(table, mistakes, "or")
        return f"{text} A mistake! It does not fit {misfits}, so it leaves the table."
    why = f"it fits {cards_at(table, older)}" if older else "no number was beside it first"
    return f"{text} No mistake: {why}."
