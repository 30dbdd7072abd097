"""The Absolute board: pick cards in the hand and on the table, see their sum, then act."""

from collections.abc import Sequence
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.core.events import Event
from cardkit.core.rules import variant_title
from cardkit.core.words import counted, listed
from cardkit.games.absolute import plays
from cardkit.games.absolute.engine import AbsoluteView
from cardkit.games.absolute.moves import Move, Played, regrouping, written
from cardkit.games.absolute.rules import OUT, SCORE, goal
from cardkit.games.absolute.sets import Cards, lacking, stand_ins, tidy, without
from cardkit.games.signed_deck import SUITS, Card
from cardkit.ui.boards.base import Board, Journey, SeatControls
from cardkit.ui.boards.sums import Sum, add_up, minus

IN_HAND = -1


class Regrouping:
    """A player's sets and hand, being dealt into new groups. Nothing is played until it is done."""

    def __init__(self, view: AbsoluteView) -> None:
        self.sets = view.sets[view.to_move[0]]
        self.held = len(view.hand)
        # Cards are known by their place in this list, the hand first, since zeros can be twins.
        self.cards: list[Card] = [*view.hand, *(card for held in self.sets for card in held)]
        self.homes = [IN_HAND] * self.held + [n for n, held in enumerate(self.sets) for _ in held]

    def groups(self) -> dict[int, list[int]]:
        homes = sorted(set(self.homes) - {IN_HAND})
        return {home: [i for i, at in enumerate(self.homes) if at == home] for home in homes}

    def put(self, picked: set[int], home: str) -> None:
        if not picked:
            raise CardkitError("Tap the cards to move first, then tap where they go.")
        if home == "hand" and max(picked) >= self.held:
            raise CardkitError("A card from one of your sets has to stay on the table.")
        number = {"hand": IN_HAND, "new": max(self.homes) + 1}.get(home)
        for index in picked:
            self.homes[index] = int(home) if number is None else number

    def move(self) -> Move:
        groups = [tidy(self.cards[i] for i in group) for group in self.groups().values()]
        if not (changed := [group for group in groups if group not in self.sets]):
            raise CardkitError("Nothing has moved yet. Move some cards, or tap Cancel.")
        return regrouping(*changed)


class AbsoluteBoard(Board):
    template = "absolute/board.html"
    styles = ("signed", "absolute/board")
    how = (
        "Tap a pile to draw. Tap cards in your hand and then Lay, Discard, or the + beside a set. "
        "To swap, also tap cards in a set."
    )
    side = "absolute/side.html"
    has_arithmetic = True

    def __init__(self) -> None:
        super().__init__()
        self.picked: set[int] = set()  # places in the hand, or in a regrouping
        self.marked: set[tuple[int, int, int]] = set()  # cards on the table: seat, set, place
        self.regrouping: Regrouping | None = None

    def pauses(self, view: AbsoluteView) -> bool:
        return view.just_scored

    @classmethod
    def beside_piles(cls, view: Any, names: Sequence[str]) -> list[tuple[str, Sequence[Any]]]:
        owners = zip(names, view.sets, strict=True)
        return [(f"{name}'s set", cards) for name, sets in owners for cards in sets]

    def tap(self, what: str, which: str, controls: SeatControls) -> None:
        view: AbsoluteView = controls.view
        self.hinted = None
        if view.seat not in view.to_move or view.step == "draw":
            controls.check("hold")
        if what == "card":
            if view.step == "keep":
                raise CardkitError("You keep cards from your sets, not from your hand.")
            self.picked ^= {int(which)}
        elif what == "table":
            seat, index, place = map(int, which.split(","))
            self._mark(seat, index, place, view)
        elif what == "cancel":
            self.picked, self.marked, self.regrouping = set(), set(), None
        elif what == "regroup" and not self.regrouping:
            self.marked, self.regrouping = set(), Regrouping(view)
        elif what == "put" and self.regrouping:
            self.regrouping.put(self.picked, which)
            self.picked = set()
        else:
            controls.play(self._move(what, which, view))

    def _mark(self, seat: int, index: int, place: int, view: AbsoluteView) -> None:
        if view.step == "keep":
            if seat != view.seat or not view.sets[seat][index][place].number:
                raise CardkitError("You can keep only cards from your own sets, and no zeros.")
            others = {mark for mark in self.marked if mark[1] == index and mark[2] != place}
        else:
            others = {mark for mark in self.marked if mark[:2] != (seat, index)}
        self.marked = (self.marked - others) ^ {(seat, index, place)}

    def _move(self, verb: str, which: str, view: AbsoluteView) -> str:
        if self.regrouping:
            return str(self.regrouping.move())
        given, taken = self._given(view), self._taken(view)
        if verb == "keep":
            return f"keep {written(taken)}"
        if not given:
            raise CardkitError(f"First tap the cards in your hand that you want to {verb}.")
        if verb == "discard" and len(given) > 1:
            raise CardkitError(f"You discard one card at a time, and you picked {len(given)}.")
        if verb == "add":
            return f"add {written(given)} to {which}"
        if verb == "swap":
            return f"swap {written(given)} for {written(taken)} from {self._marked_set(view)[0]}"
        return f"{verb} {written(given)}"

    def _given(self, view: AbsoluteView) -> Cards:
        cards = self.regrouping.cards if self.regrouping else view.hand
        return tidy(cards[index] for index in self.picked)

    def _taken(self, view: AbsoluteView) -> Cards:
        return tidy(view.sets[seat][index][place] for seat, index, place in self.marked)

    def _marked_set(self, view: AbsoluteView) -> Cards:
        seat, index, _ = min(self.marked)
        return view.sets[seat][index]

    def show(self, move: Move, view: AbsoluteView) -> None:
        self.hinted, self.regrouping, self.marked = move, None, set()
        self.picked = set() if move.verb == "keep" else _places(view.hand, move.cards)
        for seat, sets in enumerate(view.sets):
            for index, held in enumerate(sets):
                if move.verb == "keep" or plays.place_of(view.sets, move) == (seat, index):
                    wanted = move.cards if move.verb == "keep" else move.taken
                    self.marked |= {(seat, index, place) for place in _places(held, wanted)}
        if move.verb == "regroup":
            self.regrouping = bench = Regrouping(view)
            # Of twin zeros, the one in a set that is broken up must move, and so comes first.
            broken = [bench.sets.index(held) for held in plays.broken_up(bench.sets, move)]
            free = [
                i for home in (*broken, IN_HAND) for i, at in enumerate(bench.homes) if at == home
            ]
            for group in move.groups:
                taken = {free[i] for i in _places([bench.cards[i] for i in free], group)}
                free = [i for i in free if i not in taken]
                bench.put(taken, "new")

    def scene(self, view: AbsoluteView, moves: Sequence[Move]) -> dict[str, Any]:
        given, taken, bench = self._given(view), self._taken(view), self.regrouping
        fitting = [move for move in moves if given and move.cards == given and not bench]
        swaps = [m for m in fitting if m.verb == "swap" and not lacking(taken, m.taken)]
        groups = {}
        if bench:
            for home, places in bench.groups().items():
                groups[home] = places, add_up(view.ask, tuple(bench.cards[i] for i in places))
        return {
            "prompt": self._prompt(view),
            "given": given,
            "taken": taken,
            "sum": self._sum(view, given, taken),
            "groups": groups,
            "ready": {move.verb for move in fitting if move.taken == taken},
            "takeable": {card for move in swaps for card in move.taken},
            "addable": {move.target for move in fitting if move.verb == "add" and not taken},
            "verbs": {move.verb for move in moves},
            "limit": view.ask.hand_limit_in(view.round),
            "look": self._look(view),
            "variants": [variant_title(variant) for variant in view.rules.variants],
            "laid_points": [view.ask.laid(sets) for sets in view.sets],
            "stands_for": lambda held: ", ".join(map(minus, stand_ins(view.ask, held))),
            "by_sum": view.ask.by_sum,
            "suits": SUITS,
            "usual_out": not OUT.replaced_by(view.rules),
            "usual_score": not SCORE.replaced_by(view.rules),
            "goal": goal(view.rules),
        }

    def _look(self, view: AbsoluteView) -> int | None:
        """Whose sets a phone should scroll to."""
        if self.regrouping or view.step == "keep":
            return view.seat if view.seat in view.to_move else None
        place = plays.place_of(view.sets, self.hinted) if self.hinted else None
        return place[0] if place else None

    def journeys_of(self, event: Event) -> list[Journey]:
        if not isinstance(event, Played):
            return super().journeys_of(event)
        hand, sets = ("hands", event.seat), ("sets", event.owner)
        given = event.move.cards or [card for group in event.move.groups for card in group]
        taken = [Journey(card, sets, hand) for card in event.move.taken]
        return [Journey(card, hand, sets) for card in given] + taken

    def say(self, move: Move, names: Sequence[str]) -> str:
        if move.verb == "add":
            return f"add {listed(move.cards)} to the set with {move.target}"
        return {
            "draw stock": "draw from the stock",
            "draw discard": "take the discard",
            "swap": f"swap {listed(move.cards)} for {listed(move.taken)}",
            "regroup": "regroup as shown",
            "keep": f"keep {listed(move.cards) or 'none'}",
        }.get(move.verb, str(move))

    def _sum(self, view: AbsoluteView, given: Cards, taken: Cards) -> Sum | None:
        if view.step in ("keep", "discard") or self.regrouping or not (given or taken):
            return None
        if taken:
            return add_up(view.ask, without(self._marked_set(view), taken) + given, "swap")
        if self.hinted and self.hinted.verb == "add":
            (seat, index), *_ = plays.places_of(view.sets, (self.hinted.target,))
            return add_up(view.ask, view.sets[seat][index] + given, "add")
        first = 0 if view.sets[view.to_move[0]] else view.ask.first_set_size(view.round)
        return add_up(view.ask, given, size=first)

    def _prompt(self, view: AbsoluteView) -> str:
        if view.step == "draw":
            return "Draw a card: tap one of the two piles."
        if view.step == "keep":
            return "Tap cards to start the next round with: one from each of your sets, no zeros."
        if self.regrouping:
            return "Tap cards, then where they should go."
        over = len(view.hand) - view.ask.hand_limit_in(view.round)
        if view.step == "discard":
            return f"You are over the hand limit. Discard {counted(over, 'more card')}."
        if self.marked:
            return "Tap the cards that you give, then Swap."
        if view.step == "swap" and view.rules.swaps and self.picked and any(view.sets):
            return "To swap, also tap cards in a set."
        if not view.ask.by_sum:
            return "Tap cards that make a set, or one to discard."
        if view.must_discard or over > 0:
            return f"Tap cards that add up to {goal(view.rules)}, or one to discard."
        if view.step == "swap" and view.rules.swaps and any(view.sets):
            return (
                f"Tap cards that add up to {goal(view.rules)}, or that you could swap. Or discard, "
                "or hold."
            )
        return f"Tap cards that add up to {goal(view.rules)}. Or discard, or hold."


def _places(cards: Sequence[Card], wanted: Cards) -> set[int]:
    places: set[int] = set()
    for card in wanted:
        places.update([i for i, held in enumerate(cards) if held is card and i not in places][:1])
    return places
