"""The board of any game, from its declarations: pick cards, and then tap a target or a button."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from cardkit.core.cards import Face, checked_face
from cardkit.core.catalog import GameSpec
from cardkit.core.chance import Chance
from cardkit.core.declarations import EVERYBODY, OTHERS, OWNER
from cardkit.core.errors import CardkitError
from cardkit.core.machinery import declared_by, new_engine
from cardkit.core.rules import Rules
from cardkit.core.tracing import explained
from cardkit.core.views import filled_in, piles_in
from cardkit.core.words import counted, shown
from cardkit.decks.images import for_screens
from cardkit.looks import faces
from cardkit.markup import offer_to_templates
from cardkit.ui.boards.base import Board, SeatControls

LONGEST_SPREAD = 13
offer_to_templates(image_url=for_screens)


class Spot(NamedTuple):
    """Where a card lies: its pile's number on the table, and its own in that pile."""

    pile: int
    at: int


class Shown(NamedTuple):
    name: str
    seat: int | None
    cards: list[Any]  # None for each that is face down
    stacked: bool
    hand: bool = False


class PlainBoard(Board):
    template, side = "own/board.html", "own/side.html"
    styles = ("signed", "own/board")
    answers = ("bright",)
    how = "Tap a bright card, and then where it goes or a button. Other moves have buttons."

    def __init__(self) -> None:
        super().__init__()
        self.picked: list[Spot] = []

    @classmethod
    def emblem(cls, spec: GameSpec) -> dict[str, Any]:
        deck: list[Face] = []
        with suppress(CardkitError):  # Its table will say what is wrong.
            deck = faces(Rules(spec.engine), spec.players[-1])
        step = 1 + sum(map(ord, spec.name)) % 7 + len(deck) // 4
        return {"faces": [deck[(n * step - 1) % len(deck)] for n in range(3) if deck]}

    def tap(self, what: str, which: str, controls: SeatControls) -> None:
        piles = _piles(controls.view)
        ready = self._ready(controls.moves, piles)
        if what == "cancel":
            self.picked = []
        elif what == "card":
            self._tap_card(Spot(*map(int, which.split(":"))), controls, piles, ready)
        else:
            aimed = _aimed(ready, piles[int(which)]) if what == "pile" else _at(ready, int(which))
            if len(aimed) != 1:
                raise CardkitError("Tap one of the buttons, to say which move you mean.")
            controls.play(str(aimed[0]))

    def _tap_card(
        self, spot: Spot, controls: SeatControls, piles: list[Shown], ready: list[Any]
    ) -> None:
        card, view = piles[spot.pile].cards[spot.at], controls.view
        onto = _onto(ready, card) if spot not in self.picked and self.picked else []
        if len(moves := ready if self.picked == [spot] else onto) == 1:
            return controls.play(str(moves[0]))
        if spot in self.picked:
            return self.picked.remove(spot)
        for picked in ([*self.picked, spot], [spot]):
            cards = Counter(piles[pile].cards[at] for pile, at in picked)
            if any(cards <= _cards(move, piles) for move in controls.moves):
                self.picked = picked
                return None
            if sum(cards.values()) > 2:
                raise CardkitError("That card cannot join the others. Tap one to put it back.")
        for move in _listed_with(view, card)[:1]:
            controls.check(move)
        controls.check(str(next(iter(controls.moves), "")))
        raise CardkitError("No move uses that card now.")

    def _ready(self, moves: Sequence[Any], piles: list[Shown]) -> list[Any]:
        """The moves that need just the cards that are picked."""
        picked = Counter(piles[pile].cards[at] for pile, at in self.picked)
        return [move for move in moves if _cards(move, piles) == picked]

    def show(self, move: Any, view: Any) -> None:
        piles = _piles(view)
        self.hinted, self.picked = move, []
        for card, count in _cards(move, piles).items():
            self.picked += sorted(_playable(piles, {card}, view.seat))[-count:]

    def holds(self, view: Any, before: Any) -> bool:
        same = all(_piles(view)[n] == _piles(before)[n] for n, _ in self.picked)
        return same and view.seat in view.to_move and view.seat in before.to_move

    def private(self, view: Any) -> bool:
        plan = declared_by(view.rules)
        audiences = {pile.seen_by for pile in plan.piles.values()}
        audiences |= {state.seen_by for state in plan.state.values()}
        return OWNER in audiences or OTHERS in audiences

    @explained
    def scene(self, view: Any, moves: Sequence[Any]) -> dict[str, Any]:
        piles, engine = _piles(view), new_engine(view.rules, view.players)
        ready = self._ready(moves, piles)
        picked = Counter(piles[pile].cards[at] for pile, at in self.picked)
        wanted = [_cards(move, piles) for move in moves]
        more = [cards - picked for cards in wanted if cards > picked]
        playable = {card for cards in more or wanted for card in cards}
        return {
            "prompt": _prompt(
                sorted({cards.total() for cards in more}), ready, piles, bool(picked)
            ),
            "piles": piles,
            "face": explained(lambda card: checked_face(engine.face(card))),
            "playable": (spots := _playable(piles, playable, view.seat)),
            "bright": spots,
            "several": bool(more),
            "ready": ready,
            "lit_piles": [n for n, pile in enumerate(piles) if len(_aimed(ready, pile)) == 1],
            "lit_seats": [seat for seat in engine.seats if len(_at(ready, seat)) == 1],
            "onto": lambda card: bool(picked) and len(_onto(ready, card)) == 1,
            "counters": counters(view, None),
            "seat_counters": [counters(view, seat) for seat in engine.seats],
            "scored": view.keeps_score or any(view.scores),
            "longest": LONGEST_SPREAD,
        }


def _cards(move: Any, piles: list[Shown]) -> Counter[Any]:
    """A move's cards, if all are in sight."""
    in_sight = all(any(card in pile.cards for pile in piles) for card in move.cards)
    return Counter(move.cards if in_sight else ())


def _prompt(needed: list[int], ready: list[Any], piles: list[Shown], picked: bool) -> str:
    cards = counted(needed[0], "more card" if picked else "card") if len(needed) == 1 else "cards"
    if not ready:
        return "Tap a bright card." if needed == [1] and not picked else f"Choose {cards}."
    if needed:
        return f"Choose {cards}, or tap a button."
    if all(move.seat is not None for move in ready):
        return "Now tap a player."
    if any(_aimed(ready, pile) for pile in piles):
        return (
            "Now tap a bright pile, or a button." if picked else "Tap a bright pile, or a button."
        )
    return "Now tap a gold button." if picked else "Choose a move."


def _piles(view: Any) -> list[Shown]:
    plan, found = declared_by(view.rules), []
    deck = new_engine(view.rules, view.players).cards()
    order = {card: place for place, card in enumerate(deck)}
    for name, held in piles_in(view).items():
        pile = plan.piles[name]
        is_hands = pile.seen_by in (OWNER, OTHERS) and name in ("hand", "hands")
        for seat, cards in enumerate(held) if pile.each_seat else [(None, held)]:
            if pile.layout != "none" and (pile.counted or pile.seen_by is EVERYBODY or cards):
                # A hand that its owner cannot see keeps its order, and the others' lie open.
                hand = is_hands and (pile.seen_by is OWNER or None in cards or seat == view.seat)
                if hand and pile.seen_by is OWNER:
                    cards = sorted(cards, key=lambda card: order.get(card, 0))
                face_down = None in cards and (seat is None or len(cards) > 3)
                stacked = pile.layout == "stack" or face_down
                found.append(Shown(name, seat, cards, stacked, hand))
    return found


def counters(view: Any, seat: int | None) -> dict[str, str]:
    """The labelled state of one seat, or of the table, that is in sight and has a value."""
    found = {}
    for name, one in declared_by(view.rules).state.items():
        if one.label and name in vars(view) and one.each_seat == (seat is not None):
            value = vars(view)[name] if seat is None else vars(view)[name][seat]
            if value is not None and value != "":
                is_number = isinstance(value, int | float)
                found[one.label] = shown(value).replace("-", "−") if is_number else shown(value)
    return found


def _listed_with(view: Any, card: Any) -> list[str]:
    """The moves with this card that the game lists, though it may forbid them."""
    with suppress(Exception):  # It will be reported if the move is made.
        listed = filled_in(view, Chance(0)).moves(view.seat)
        return [str(move) for move in listed if card in getattr(move, "cards", ())]
    return []


def _playable(piles: list[Shown], cards: set[Any], seat: int) -> set[Spot]:
    """Where each of these cards lies: in the hand, or else among the seat's, or anywhere."""
    spots: set[Spot] = set()
    for fits in (lambda p: p.hand and p.seat == seat, lambda p: p.seat == seat, lambda p: True):
        found = {
            Spot(number, at): card
            for number, pile in enumerate(piles)
            for at, card in enumerate(pile.cards if fits(pile) else ())
            if card in cards
        }
        spots, cards = spots | found.keys(), cards - {*found.values()}
    return spots


def _aimed(moves: Sequence[Any], pile: Shown) -> list[Any]:
    aimed = [move for move in moves if move.target == pile.name]
    return [move for move in aimed if pile.seat is None or move.seat == pile.seat]


def _at(moves: Sequence[Any], seat: int) -> list[Any]:
    return [move for move in moves if move.seat == seat]


def _onto(moves: Sequence[Any], card: Any) -> list[Any]:
    return [move for move in moves if card is not None and move.target == card]
