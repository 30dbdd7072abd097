"""The greedy C-QNS bot: as many cards as it can this turn, awkward numbers first."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any
from zlib import crc32

from cardkit.bots.simple import CasualBot, Greedy
from cardkit.core.bot import Bot
from cardkit.core.words import counted, listed
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.layout import Layout
from cardkit.games.cqns.moves import Cell, Move
from cardkit.games.cqns.refusals import cards_at

# A player with no fitting card must still place one. If every such mistake were called,
# a game on a locked table would never end.
NOTICES = 0.85
SHORTLIST, ALIKE = 11, 3
ORDERS = 16
# Against a cost of 1 for leaving corners that every card of the next player's fits.
OWN_CORNER, A_PARTNER, A_TWIN = 0.2, 0.02, 0.05


class GreedyCqns(Greedy[CqnsView, Move]):
    reads = ("hand", "table", "sequence", "anchored", "strength")
    cunning = False  # whether it minds which corners it leaves

    def for_playouts(self) -> Bot:
        return CunningCqns()

    def pick(self, view: CqnsView, moves: Sequence[Move], rng: Random) -> Move:
        honest = places = [move for move in moves if move.number]
        if view.rules.honour:
            calls = [move for move in moves if move.verb == "call" and _worth_calling(view, move)]
            if calls and rng.random() < NOTICES:
                return calls[0]
            honest = [move for move in places if _fits(view, move)]
        if honest:
            return _best(view, honest, rng, self.cunning)
        stops = [move for move in moves if move.verb not in ("place", "call")]
        return stops[0] if stops else rng.choice(places or moves)

    def shortlist(self, view: CqnsView, moves: Sequence[Move], rng: Random) -> list[Move]:
        table = view.table.honest()
        honest, cost = (
            [move for move in moves if move.number and _fits(view, move)],
            costs(view, table),
        )
        honest.sort(key=lambda move: (-_more_cards(view, table, move), cost(move), rng.random()))
        # Many spaces come to the same thing, and would crowd out the other numbers.
        alike: Counter[tuple[int, float]] = Counter()
        kept = []
        for move in honest:
            alike[kind := (move.number, cost(move))] += 1
            if alike[kind] <= ALIKE:
                kept.append(move)
        return kept[:SHORTLIST]

    def describe(self, view: CqnsView, move: Any) -> str:
        if move.verb != "place":
            return super().describe(view, move)
        table = view.table.honest()
        if view.sequence or len(view.hand) == 1 or _more_cards(view, table, move):
            return self.reason(view, move)
        if not (fitting := table.fitting_corners_after(move, table.corners())):
            return "It leaves no corner from which anybody could start a sequence."
        said = f"After it, only a {listed(sorted(fitting), 'or')} can start a sequence."
        kept = Counter(view.hand) - Counter([move.number])
        return said if fitting.isdisjoint(kept) else f"{said} You hold one."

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


def _best(view: CqnsView, places: list[Move], rng: Random, cunning: bool) -> Move:
    """Most cards this turn, then the number with the fewest partners."""
    table, partners = view.table.honest(), view.ask.partners
    # Among equals it stays near the centre, as people do, which keeps the table on a phone.
    near = _orders(int(rng.random() * ORDERS))
    keyed = [(partners[move.number], near[move.cell], move) for move in places]
    best, most, starting = min(keyed)[2], 0, not view.sequence and view.rules.turn != "any"
    corners = view.table.corners() if starting and view.hand[1:] else {}
    room = _room(view, max(corners.values()) if corners else 1)
    hopeful = [one for one in keyed if not starting or one[2].cell in corners] if room else []
    for _, _, move in sorted(hopeful):
        longer = not starting or corners[move.cell] > most + 1
        if longer and (more := _more_cards(view, table, move)) > most:
            best, most = move, more
            if most == room:
                break
    if cunning and not most:
        return min((move for _, _, move in sorted(keyed)), key=costs(view, table))
    return best


class _Order(dict[Cell, float]):
    """Each space's distance from the centre, blurred in one of several ways."""

    def __init__(self, way: int) -> None:
        self.way = way

    def __missing__(self, cell: Cell) -> float:
        blur = crc32(f"{self.way} {cell}".encode()) % 1000 / 500
        return self.setdefault(cell, max(map(abs, cell)) - blur)


_orders = cache(_Order)


def _room(view: CqnsView, strength: int) -> int:
    """How many cards the turn and the hand have after the next, if it starts at this strength."""
    if view.rules.turn != "sequence":
        return len(view.hand) - 1 if view.rules.turn == "any" else 0
    return min((view.strength or strength) - len(view.sequence), len(view.hand)) - 1


def _more_cards(view: CqnsView, table: Layout, move: Move) -> int:
    """How many more cards could follow `move` this turn, taking the nearest number each time."""
    if not (room := _room(view, view.table.strength(move.cell))):
        return 0
    rest = sorted(view.hand)
    rest.remove(move.number)
    rising = _run(view, table, move, room, rest)
    return room if rising == room else max(rising, _run(view, table, move, room, rest[::-1]))


def _run(view: CqnsView, table: Layout, move: Move, room: int, numbers: list[int]) -> int:
    rules, made = view.ask, [move]
    so_far = [table.cards[cell].number for cell in view.sequence] + [move.number]
    anchored = view.anchored if view.sequence and rules.turn != "any" else table.open
    for number in numbers:
        if len(made) > room or not rules.continues(so_far, number):
            continue
        for space, place in table.places[number].items():
            if space in anchored and not any(table.spoils(m, place) for m in made):
                made.append(place)
                so_far.append(number)
                break
    return len(made) - 1


def costs(view: CqnsView, table: Layout) -> Callable[[Move], float]:
    """A placing is good if it leaves corners that this hand fits, and the next player's may not."""
    rival = ((view.seat or 0) + 1) % view.players
    theirs = list(view.ask.cards())
    for card in table.cards.values():
        if card.owner == rival and card.number in theirs:
            theirs.remove(card.number)
    corners, held, partners = table.corners(), Counter(view.hand), view.ask.partners
    known: dict[tuple[int, frozenset[int]], float] = {}

    def cost(move: Move) -> float:
        key = number, fitting = move.number, table.fitting_corners_after(move, corners)
        if key not in known:
            danger = sum(map(fitting.__contains__, theirs)) / (len(theirs) or 1)
            mine = any(held[other] > (other == number) for other in fitting)
            known[key] = danger + A_PARTNER * partners[number]
            if mine:
                known[key] -= OWN_CORNER
            if held[number] > 1:
                known[key] -= A_TWIN
        return known[key]

    return cost


class CunningCqns(GreedyCqns):
    """It stands for a thinking player in the search bot's playouts."""

    cunning = True


class CasualCqns(CasualBot):
    """There are many spaces, and it looks at few."""

    notices, careless = 0.25, 0.2
