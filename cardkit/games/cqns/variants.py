"""House rules for C-QNS, each made as a user would make one."""

from collections.abc import Sequence
from typing import Any

from cardkit.core.declarations import NOBODY, Pile, option, stateless
from cardkit.core.errors import CardkitError
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.cqns.moves import Cell


class OneFewer(CqnsRules):
    """Every player but the first leaves the bottom card of their shuffled deck out of the game,
    unseen."""

    left_out: list[list[int]] = Pile(each_seat=True, seen_by=NOBODY)

    def set_up(self) -> None:
        super().set_up()
        for seat in self.seats[1:]:
            if deck := self.decks[seat]:
                self.transfer(deck[0], deck, self.left_out[seat])
            else:
                self.deal(self.hands[seat], self.left_out[seat])


class PieRule(CqnsRules):
    """For 2 players. In place of their first turn, the second player may swap: the two exchange
    hands, decks and placed cards, and the first player moves."""

    def moves(self, seat: int) -> Sequence[Any]:
        moves = list(super().moves(seat))
        if self.turns == 1 and not (self.sequence or self.checking):
            moves.append("swap")
        return moves

    def play(self, seat: int, move: Any) -> None:
        if move.verb != "swap":
            return super().play(seat, move)
        self.exchange(0, 1)
        self.say("{seat} swapped sides, and takes over the other's cards.", seat=seat)
        self.end_turn()

    def check(self, players: int) -> None:
        if players != 2:
            raise CardkitError(f"The Pie Rule is for 2 players, not {players}.")
        super().check(players)


class SmallBoard(CqnsRules):
    """Cards go no more than {radius:space} across, up or down from the centre."""

    radius: int = option(2, "Board radius", "How far from the centre cards may go.", low=1, high=30)

    @stateless
    def on_board(self, cell: Cell) -> bool:
        return max(map(abs, cell)) <= self.radius and super().on_board(cell)

    def warnings(self) -> list[str]:
        found = super().warnings()
        if self.honour and self.radius < 4:
            found.append(
                "With mistakes on, a board that is too small for every card may never be settled."
            )
        return found


VARIANTS = (OneFewer, PieRule, SmallBoard)
