"""One moment of any game as one seat sees it, as labels and cards: for a picture or a text."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cardkit.core.cards import Face
from cardkit.core.game import Game
from cardkit.core.machinery import declared_by
from cardkit.core.tracing import explained
from cardkit.core.views import piles_in, view_of
from cardkit.core.words import counted, listed, shown
from cardkit.games.cqns.engine import CqnsView
from cardkit.games.cqns.moves import spot
from cardkit.looks import face_of, spelled
from cardkit.ui.boards import board_for
from cardkit.ui.boards.plain import counters
from cardkit.ui.boards.plan import Plan, plan_of

LONGEST_ROW = 13


class Group(NamedTuple):
    """Cards that lie together. A face of None is a card's back."""

    label: str
    faces: Sequence[Face | None]


class Still(NamedTuple):
    title: str
    seats: Sequence[tuple[str, str, bool]]  # a name, how it stands, and whether it is to move
    last: str  # the last move, and the ending
    counters: Mapping[str, str]
    groups: Sequence[Group]
    plan: Plan | None  # the C-QNS table

    def __str__(self) -> str:
        lines = [self.title, self.last]
        lines += [f"{name}: {has}{', to move' if due else ''}" for name, has, due in self.seats]
        lines += [f"{label}: {value}" for label, value in self.counters.items()]
        if self.plan:
            cards = [f"{node.value} at {spot(node.cell)}" for node in self.plan.nodes[1:]]
            lines.append(f"On the table: {listed(cards) or 'only the centre'}")
        for label, faces in self.groups:
            cards = [_in_words(face) for face in faces if face]
            lines.append(f"{label}: {', '.join(cards)}" if cards else label)
        return "\n".join(lines)


def _in_words(face: Face) -> str:
    return face.text + face.mark if face.corner else face.text


@explained
def still_of(game: Game, seat: int | None, at: int, open_hands: bool = False) -> Still:
    """The game after so many moves. It holds no card that this seat has not seen."""
    step, names = game.tree.line[at], game.names
    engine, view = step.engine, view_of(step.engine, seat)
    seats = []
    for other, standing in enumerate(engine.standings()):
        has = [engine.standing_text(standing)] if view.keeps_score or standing else []
        if "hand_sizes" in vars(view) and "card" not in "".join(has):
            has.append(counted(view.hand_sizes[other], "card"))
        has += [f"{label} {value}" for label, value in counters(view, other).items()]
        seats.append((names[other], ", ".join(has), other in view.to_move))
    piles = [*_piles(view, names), *board_for(game.spec).beside_piles(view, names)]
    order = {card: place for place, card in enumerate(engine.cards())}
    for other in engine.seats:
        if (open_hands or other == seat) and (hand := view_of(engine, other).hand):
            in_order = sorted(hand, key=lambda card: order.get(card, 0))
            piles.append((f"{names[other]}'s hand", in_order))
    for number, cards in game.tree.shown_to(seat, at):
        piles.append((f"You saw, at move {number}", cards))
    groups = [
        Group(label, [None if card is None else face_of(engine, card) for card in cards])
        for label, cards in piles
    ]
    last = game.sentence(step) if at else "The cards are dealt."
    return Still(
        f"{game.spec.title}, move {at}",
        seats,
        spelled(game.spec, f"{last} {game.ending(at)}".strip()),
        counters(view, None),
        groups,
        plan_of(view) if isinstance(view, CqnsView) else None,
    )


def _piles(view: Any, names: Sequence[str]) -> list[tuple[str, Sequence[Any]]]:
    """Those that a table shows, apart from the hands that their owners see."""
    found: list[tuple[str, Sequence[Any]]] = []
    for name, held in piles_in(view).items():
        pile = declared_by(view.rules).piles[name]
        for owner, cards in enumerate(held) if pile.each_seat else [(None, held)]:
            is_hand = name == "hands" and not pile.seen_by.includes(1, 0)
            face_down = all(card is None for card in cards)
            if not cards or pile.layout == "none" or is_hand:
                continue
            if face_down and owner not in (None, view.seat):
                continue
            label = shown(name).capitalize()
            if owner is not None:
                label = f"{names[owner]}'s {shown(pile.own_name)}"
            stacked = (
                pile.layout == "stack" or (face_down and name != "hands") or name == "discards"
            )
            most = 1 if stacked else LONGEST_ROW
            found.append(
                (f"{label} ({len(cards)})" if stacked or cards[most:] else label, cards[-most:])
            )
    return found
