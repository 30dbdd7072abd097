"""The greedy C-QNS bot: as many cards as it can this turn, awkward numbers first."""

from collections.abc import Sequence
from random import Random

from cardkit.bots.simple import Greedy
from cardkit.core.words import counted
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.layout import Layout, Placed
from cardkit.games.cqns.moves import Move
from cardkit.games.cqns.refusals import cards_at

# A player with no fitting card must still place one. If every such mistake were called,
# a game on a locked table would never end.
NOTICES = 0.85
SHORTLIST = 16


class GreedyCqns(Greedy[CqnsView, Move]):
    def pick(self, view: CqnsView, moves: Sequence[Move], rng: Random) -> Move:
        calls = [move for move in moves if move.verb == "call" and _worth_calling(view, move)]
        if calls and rng.random() < NOTICES:
            return calls[0]
        places = [move for move in moves if move.verb == "place"]
        if honest := [move for move in places if _fits(view, move)]:
            return _ranked(view, honest, rng)[0]
        stops = [move for move in moves if move.verb not in ("place", "call")]
        return stops[0] if stops else rng.choice(places or moves)

    def shortlist(self, view: CqnsView, moves: Sequence[Move], rng: Random) -> list[Move]:
        honest = [move for move in moves if move.verb == "place" and _fits(view, move)]
        return _ranked(view, honest, rng)[:SHORTLIST]

    def explain(self, view: CqnsView, move: Move) -> str:
        if move.verb == "call":
            return f"It does not fit {cards_at(view.table, view.table.mistakes(move.cell), 'or')}."
        if move.verb == "accept":
            return "Check the table first, and accept if you find no mistake."
        if move.verb != "place":
            return "You have no card that is worth placing."
        if not _fits(view, move):
            return "Nothing fits, but you have to place a card."
        if len(view.hand) == 1 and not view.deck_sizes[view.to_move[0]]:
            return "It is your last card."
        if more := _more_cards(view, view.table.honest(), move):
            return f"From there you may be able to place {counted(more, 'more card')} this turn."
        if view.sequence:
            return "It carries your sequence on, so you are rid of one more card."
        return "It fits there. You have no sequence now, so use up a number that is hard to place."


def _fits(view: CqnsView, move: Move) -> bool:
    table = view.table
    return not (view.rules.honour and table.misfits(move.number, table.touching(move.cell)))


def _worth_calling(view: CqnsView, move: Move) -> bool:
    return view.table.cards[move.cell].owner != view.seat and bool(view.table.mistakes(move.cell))


def _ranked(view: CqnsView, places: list[Move], rng: Random) -> list[Move]:
    """Best first: most cards this turn, then the number with the fewest partners."""
    rules, table = view.rules, view.table.honest()
    deck = rules.cards()
    partners = {n: len([m for m in deck if rules.fits(n, m)]) for n in set(view.hand)}
    # Where no second card could follow, there is nothing to look for.
    cells = {move.cell for move in places}
    roomy = {
        cell for cell in cells if view.sequence or rules.turn == "any" or table.strength(cell) > 1
    }
    # Among equals it stays near the centre, as people do, which keeps the table on a phone.
    return sorted(
        places,
        key=lambda move: (
            -_more_cards(view, table, move) if move.cell in roomy else 0,
            partners[move.number],
            max(map(abs, move.cell)) - 2 * rng.random(),
        ),
    )


def _more_cards(view: CqnsView, table: Layout, move: Move) -> int:
    """How many more cards could follow `move` this turn, taking the nearest number each time."""
    rules = view.rules
    room = len(view.hand) - 1 if rules.turn == "any" else 0
    if rules.turn == "sequence":
        room = (view.strength or view.table.strength(move.cell)) - len(view.sequence) - 1
    if not (room := min(room, len(view.hand) - 1)):
        return 0
    rising = _run(view, table.copy(), move, room, 1)
    return room if rising == room else max(rising, _run(view, table.copy(), move, room, -1))


def _run(view: CqnsView, table: Layout, move: Move, room: int, way: int) -> int:
    rules, rest = view.rules, list(view.hand)
    rest.remove(move.number)
    older = {(0, 0), *table.cards}.difference(view.sequence)
    table.put(move.cell, Placed(move.number, view.seat))
    placed = [*view.sequence, move.cell]
    for number in sorted(rest, key=lambda number: way * number):
        so_far = [table.cards[cell].number for cell in placed]
        free = rules.turn == "any"
        if not free and ((number - so_far[-1]) * way < 0 or not rules.continues(so_far, number)):
            continue
        for cell, takes in table.open.items():
            if number in takes and (free or not older.isdisjoint(rules.neighbours(cell))):
                table.put(cell, Placed(number, view.seat))
                placed.append(cell)
                break
    return min(room, len(placed) - len(view.sequence) - 1)
