"""Why a C-QNS move is refused."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardkit.core.errors import IllegalMove
from cardkit.core.state import Names
from cardkit.core.words import listed
from cardkit.games.cqns import rules as book
from cardkit.games.cqns.layout import CENTRE, Layout
from cardkit.games.cqns.moves import Move, spot
from cardkit.games.cqns.rules import Cell, CqnsRules

if TYPE_CHECKING:
    from cardkit.games.cqns.engine import Cqns


def cards_at(table: Layout, cells: Iterable[Cell], joint: str = "and") -> str:
    return listed((f"the {table.cards[cell].number} at {spot(cell)}" for cell in cells), joint)


def refusal(state: "Cqns", move: Move, seat: int, names: Names) -> IllegalMove | None:
    refuse = state.rules.refuse
    if move.verb == "call":
        return _call(state, move.cell, names)
    if state.claimant is not None:
        if move.verb == "accept":
            return None
        winner = names[state.claimant]
        return refuse(
            book.ACCEPT, f"{winner} has no cards left. Call a mistake, or accept the win."
        )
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
    if state.rules.must_place and (places := state.placements()):
        example = f"your {places[0].number} can go at {spot(places[0].cell)}"
        # With mistakes on, naming a space would suggest that the card fits there.
        example = "you have a card to place" if state.rules.honour else example
        return refuse(book.MUST_PLACE, f"You cannot end your turn yet: {example}.")
    if move.verb == "done":
        return refuse(book.MUST_PLACE, "You have placed no card, so end your turn with pass.")
    return None


def _call(state: "Cqns", cell: Cell, names: Names) -> IllegalMove | None:
    refuse, card = state.rules.refuse, state.table.cards.get(cell)
    if not state.rules.honour:
        return refuse(book.MISTAKE, "Mistakes are off in this game, so there is nothing to call.")
    if state.sequence:
        return refuse(book.CALL, f"Wait until {names[state.turn]} has finished this turn.")
    if cell == CENTRE:
        return refuse(book.CALL, "The centre card at 0,0 has no number, so it cannot be a mistake.")
    if card is None:
        return refuse(book.CALL, f"There is no card at {spot(cell)} to call.")
    if card.called:
        return refuse(
            book.CALL, f"The {card.number} at {spot(cell)} was called before, and it fits."
        )
    return None


def _place(state: "Cqns", number: int, cell: Cell) -> IllegalMove | None:
    rules, table, hand = state.rules, state.table, state.hands[state.turn]
    cannot = f"Your {number} cannot go at {spot(cell)}"
    if number not in hand:
        held = listed(sorted(hand)) or "no cards"
        return rules.refuse(book.HAND, f"You have no {number} to place: you hold {held}.")
    if cell == CENTRE or cell in table.cards:
        there = "the centre card" if cell == CENTRE else f"the {table.cards[cell].number}"
        return rules.refuse(book.PLACE, f"{cannot}: {there} is already there.")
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
        if type(rules).fits is not CqnsRules.fits:
            return IllegalMove(reason, book.FIT.name, "changed")
        takes = listed(sorted(table.open[cell]), "or")
        advice = f"That space takes {takes}." if takes else "No number fits there: it is locked."
        return rules.refuse(book.FIT, f"{reason} Neighbours must be exactly 1 apart. {advice}")
    return None


def out_of_order(rules: CqnsRules, so_far: list[int], number: int) -> IllegalMove:
    last, trend = so_far[-1], so_far[-1] - so_far[0]
    cannot = f"Your {number} cannot follow your {last}"
    if (number - last) * trend < 0:
        way, next_one = ("rising", "lower") if trend > 0 else ("falling", "higher")
        run = ", ".join(map(str, so_far))
        return rules.refuse(
            book.ORDER, f"{cannot}: the sequence was {way} ({run}), and {number} is {next_one}."
        )
    if number == last:
        return rules.refuse(book.STEPS, f"{cannot}: a sequence may not repeat a number.")
    if rules.order == "consecutive":
        return rules.refuse(book.STEPS, f"{cannot}: in this game a sequence goes in steps of 1.")
    return IllegalMove(f"{cannot} in this variant.", book.STEPS.name, "changed")
