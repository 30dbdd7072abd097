"""The C-QNS board: pick a card, then tap a space."""

from collections.abc import Mapping, Sequence
from typing import Any

from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.events import Event
from cardkit.core.words import counted
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.layout import CENTRE
from cardkit.games.cqns.moves import CardPlaced, Cell, Move, read_cell, spot
from cardkit.games.cqns.refusals import out_of_order
from cardkit.games.cqns.rules import STRENGTH
from cardkit.ui.boards.base import Board, Journey, SeatControls
from cardkit.ui.boards.plan import COLOURINGS, Frame, places_of, plan_of


class CqnsBoard(Board):
    template = "cqns/board.html"
    styles = ("cqns/board",)
    how = "Tap a card in your hand, and then a space on the table."
    figure = "cqns/graph.html"
    answers = ("lit", "playable", "locked")
    picked: int | None = None  # a place in the sorted hand, since numbers repeat
    suspect: Cell | None = None
    clashes: Sequence[Cell] = ()

    def tap(self, what: str, which: str, controls: SeatControls) -> None:
        view: CqnsView = controls.view
        self.clashes, self.suspect = (), None
        if what == "card":
            self._pick(int(which), controls)
            return
        cell = read_cell(which) or CENTRE
        if self.picked is not None:
            number = sorted(view.hand)[self.picked]
            try:
                controls.play(f"place {number} at {spot(cell)}")
            except IllegalMove:
                if cell in view.table.open and not view.rules.honour:
                    self.clashes = view.table.misfits(number, view.table.touching(cell))
                raise
        elif view.rules.honour and cell not in view.table.open:
            controls.check(f"call {spot(cell)}")
            self.suspect = cell
        else:
            self._check_turn(controls)
            raise CardkitError("Tap a card in your hand first, then tap where it should go.")

    def _pick(self, index: int, controls: SeatControls) -> None:
        view: CqnsView = controls.view
        self._check_turn(controls)
        number = sorted(view.hand)[index]
        self.picked = None if index == self.picked else index
        if self.picked is None or any(move.number == number for move in controls.moves):
            return
        so_far = [view.table.cards[cell].number for cell in view.sequence]
        if so_far and not view.ask.continues(so_far, number):
            raise out_of_order(so_far, number).refusal(view.rules)
        raise CardkitError(f"There is no space for your {number} now. Tap a space to see why not.")

    def _check_turn(self, controls: SeatControls) -> None:
        if controls.view.seat not in controls.view.to_move or controls.view.claimant is not None:
            controls.check("pass")

    def holds(self, view: CqnsView, before: CqnsView) -> bool:
        # Somebody who is waiting can only be calling a mistake, which takes two taps.
        waiting = view.seat not in before.to_move and view.calls == before.calls
        return waiting and view.rules.honour and view.seat not in view.to_move

    def show(self, move: Move, view: CqnsView) -> None:
        self.hinted, self.clashes, self.suspect = move, (), None
        self.picked = sorted(view.hand).index(move.number) if move.verb == "place" else None

    def scene(self, view: CqnsView, moves: Sequence[Move]) -> dict[str, Any]:
        number = None if self.picked is None else sorted(view.hand)[self.picked]
        places = [move for move in moves if move.verb == "place"]
        lit = {move.cell for move in places if move.number == number}
        cells = [CENTRE, *view.table.cards, *view.table.open]
        at = places_of(view, cells)
        return {
            "prompt": self._prompt(view, bool(places), number, bool(lit)),
            "cells": sorted(cells, key=lambda cell: (-at[cell][1], at[cell][0])),
            "places": at,
            "frame": Frame.round(at.values(), least=1),
            "square": all(cell == place for cell, place in at.items()),
            "lit": lit,
            "locked": {cell for cell, numbers in view.table.open.items() if not numbers},
            "playable": {move.number for move in places},
            "marked": view.sequence or view.last_sequence,
            "called_out": {call.cell for call in view.calls if call.removed},
            "verbs": {move.verb for move in moves},
            "spot": spot,
        }

    def _prompt(self, view: CqnsView, can_place: bool, number: int | None, lit: bool) -> str:
        if self.suspect:
            return f"Do you think that the card at {spot(self.suspect)} is a mistake?"
        if view.claimant is not None:
            return "Last chance! Tap a card that does not fit, or accept the win."
        if lit:
            return f"Now tap a bright space for your {number}."
        if view.sequence and view.rules.turn == "sequence" and not STRENGTH.replaced_by(view.rules):
            room = counted(view.strength - len(view.sequence), "more card")
            return f"A sequence of strength {view.strength}! Place {room}, or end your turn."
        if view.sequence:
            return "Place another card, or end your turn."
        if not can_place:
            return "You have no card to place."
        if view.rules.honour and view.table.cards:
            return "Tap a card in your hand. Or tap one on the table to call a mistake."
        return "Tap a card in your hand."

    def drawn(self, view: CqnsView, answers: bool, look: Mapping[str, str]) -> dict[str, Any]:
        colours = look.get("colours", "")
        plan = plan_of(view, colours if colours in COLOURINGS else "owner", answers)
        chosen = next((node for node in plan.nodes if spot(node.cell) == look.get("node")), None)
        return {"plan": plan, "chosen": chosen, "colourings": COLOURINGS}

    def journeys_of(self, event: Event) -> list[Journey]:
        if isinstance(event, CardPlaced):
            return [Journey(event.number, ("hands", event.seat), (spot(event.cell), None))]
        return super().journeys_of(event)
