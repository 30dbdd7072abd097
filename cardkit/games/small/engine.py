"""An engine and a bot for any small game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, ClassVar, Self

from cardkit.core.bot import Bot
from cardkit.core.chance import Chance
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.rules import Rules
from cardkit.core.state import Names, State, View
from cardkit.core.words import listed, plain, quoted
from cardkit.games.small.game import Card, SmallGame

MOVES_NAMED = 12


class SmallRules(Rules):
    game: ClassVar[type[SmallGame]]

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process gets the user's class, and makes this one from it.
        return _rules_of, (self.game, self.model_dump())


def _rules_of(game: type[SmallGame], values: dict[str, Any]) -> Rules:
    from cardkit.games.small import box_for

    return box_for(game).rules(**values)


@dataclass(slots=True)
class SmallView(View[SmallRules]):
    hand_sizes: tuple[int, ...]
    stock_size: int
    piles: dict[str, tuple[Card, ...]]
    counters: dict[str, int | str]
    points: tuple[int, ...]
    news: str  # what `play` said of the last move


class Small(State[SmallRules, str]):
    def __init__(self, rules: SmallRules, players: int, chance: Chance) -> None:
        super().__init__(rules, players, chance)
        self.table = rules.game(rules, players, chance)
        self.hands, self.news = self.table.hands, ""

    def deal(self) -> None:
        cards = list(self.table.deck())
        if odd := [card for card in cards if not isinstance(card, str | int)]:
            raise CardkitError(f"A card is a whole number or a text, not {quoted(odd[0])}.")
        self.table._shuffle_in(cards)
        self.table.set_up()
        self._catch_up()

    def _catch_up(self) -> None:
        table = self.table
        for name, value in table.counters.items():
            if not isinstance(value, str | int | float):
                raise CardkitError(f"The counter '{name}' holds {quoted(value)}, not a number.")
        self.hands, self.turn, self.turns = table.hands, table.turn, table._turns
        if (winners := table._winners) is not None:
            self.finish({0: "blocked", 1: "won"}.get(len(winners), "tied"), winners)
        elif not self.legal_moves(self.turn):
            raise CardkitError(
                f"The game is not finished, but moves() gives seat {self.turn} nothing to do. "
                "Offer a move such as 'pass', or call self.finish()."
            )

    def parse(self, text: str) -> str:
        legal = self.legal_moves(self.turn)
        return text if text in legal else next((m for m in legal if plain(m) == plain(text)), text)

    def legal_moves(self, seat: int) -> list[str]:
        return list(dict.fromkeys(map(str, self.table.moves(seat)))) if seat == self.turn else []

    def refusal(self, move: str, seat: int, names: Names) -> IllegalMove | None:
        if move in (legal := self.legal_moves(seat)):
            return None
        if why := self.table._copy().why_not(seat, move):
            return IllegalMove(why)
        some = [*legal[:MOVES_NAMED], *["others"] * bool(legal[MOVES_NAMED:])]
        return IllegalMove(f"{quoted(move)} is not a move now. You can: {listed(some, 'or')}.")

    def apply(self, move: str, seat: int) -> None:
        self.table._chance = self.chance
        self.news = str(self.table.play(seat, move) or "")
        self._catch_up()

    def scores(self) -> list[int]:
        return self.table.points[:] if any(self.table.points) else super().scores()

    def standings(self) -> list[int]:
        return [self.table.standing(seat) for seat in range(self.players)]

    def census(self) -> list[Card]:
        table = self.table
        return [c for pile in (*table.hands, table.stock, *table.piles.values()) for c in pile]

    @classmethod
    def imagine(cls, view: SmallView, hands: Mapping[int, Sequence[Card]], rng: Random) -> Self:
        state = cls(view.rules, view.players, Chance(rng.getrandbits(32)))
        table = state.table
        seen = [card for pile in (*view.piles.values(), *hands.values()) for card in pile]
        unseen = list((Counter(table.deck()) - Counter(seen)).elements())
        rng.shuffle(unseen)
        for seat, size in enumerate(view.hand_sizes):
            dealt = 0 if seat in hands else size
            table.hands[seat], unseen = [*hands.get(seat, ()), *unseen[:dealt]], unseen[dealt:]
        table.stock = unseen[: view.stock_size]
        table.piles = {name: list(pile) for name, pile in view.piles.items()}
        table.counters, table.points = dict(view.counters), list(view.points)
        state.turn = table.turn = view.to_move[0]
        return state

    def view(self, seat: int | None) -> SmallView:
        table = self.table
        return SmallView(
            *self.seen_by(seat),
            hand_sizes=tuple(map(len, table.hands)),
            stock_size=len(table.stock),
            piles={name: tuple(pile) for name, pile in table.piles.items()},
            counters=dict(table.counters),
            points=tuple(table.points),
            news=self.news,
        )

    def copy(self) -> Self:
        twin = super().copy()
        twin.table = self.table._copy()
        twin.hands = twin.table.hands
        return twin


class GreedySmall(Bot):
    """Imagines the hidden cards once, and makes the move that leaves it furthest ahead."""

    def choose(self, view: SmallView, moves: Sequence[str], rng: Random) -> str:
        seat = view.to_move[0]
        world = Small.imagine(view, {seat: view.hand}, rng)

        def worth(move: str) -> tuple[int, int, float]:
            after = world.copy()
            after.apply(move, seat)
            standings = after.standings()
            result = (1 if seat in after.winners else -1) if after.outcome else 0
            return result, standings.pop(seat) - max(standings), rng.random()

        return max(moves, key=worth)

    def reason(self, view: SmallView, move: str) -> str:
        return "No other move leaves you further ahead."
