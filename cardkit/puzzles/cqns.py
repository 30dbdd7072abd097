"""The puzzles of C-QNS: the longest sequence, and the card that does not fit."""

from collections.abc import Container, Iterator, Sequence
from random import Random
from typing import Any

from cardkit.core.dealing import new_game
from cardkit.core.engine import Engine
from cardkit.core.game import Game
from cardkit.core.machinery import usual_engine
from cardkit.core.words import counted, listed
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.cqns.layout import CENTRE, Layout, Placed
from cardkit.games.cqns.moves import Cell, Move, spot
from cardkit.games.cqns.refusals import cards_at
from cardkit.puzzles.base import Puzzle, Sketch, Verdict, pick

REACH = 3  # so that a table fits a phone and a worksheet
NEAR = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if (x, y) != CENTRE]


def grown(rng: Random, cards: int, gaps: Container[Cell] = ()) -> Layout:
    """A table of cards that all fit, packed round the centre, with these spaces left empty."""
    rules = usual_engine(CqnsRules)
    table = Layout(rules, rules.deck)
    for _ in range(cards):
        spaces = sorted(
            cell
            for cell, fits in table.open.items()
            if fits and cell not in gaps and max(map(abs, cell)) <= REACH
        )
        if spaces:
            cell = max(pick(rng, spaces), pick(rng, spaces), key=table.strength)
            table.put(cell, Placed(pick(rng, sorted(table.open[cell])), None))
    return table


def game_on(table: Layout, hand: Sequence[int], **options: Any) -> Game:
    cards = {spot(cell): card.number for cell, card in table.cards.items()}
    position = {"table": cards, "hands": [hand, [3]], "decks": [[3], []]}
    return new_game("cqns", seed=0, position=position, **options)


def sketch(game: Game, hand: Sequence[int]) -> Sketch:
    grid = {cell: str(card.number) for cell, card in game.view().table.cards.items()}
    return Sketch([str(number) for number in sorted(hand)], {CENTRE: "✦", **grid})


def sequences(state: Engine) -> Iterator[tuple[Move, ...]]:
    """Every way to place cards until the turn ends by itself."""
    if state.turns:
        yield ()
        return
    for move in sorted(move for move in state.moves(0) if move.verb == "place"):
        after = state.copy()
        after.play(0, move)
        yield from ((move, *rest) for rest in sequences(after))


class LongestSequence(Puzzle):
    kind = "sequence"
    title = "The longest sequence"
    question = (
        "How many cards can you place in one turn? Each must be 1 more or 1 less than every number "
        "that it touches, and must touch a card that is there now. You may place as many cards as "
        "your first one touches, ✦ included. Their numbers must only rise, or only fall."
    )
    how = "Place as many cards as you can in one turn. Where you start decides how many."

    def _draft(self, rng: Random) -> Game:
        gaps = {pick(rng, NEAR) for _ in range(2 * self.level - 2)}
        table = grown(rng, {1: 6, 2: 12, 3: 20}[self.level], gaps)
        return game_on(
            table, [pick(rng, usual_engine(CqnsRules).deck) for _ in range(3 + (self.level > 2))]
        )

    def _suits(self, game: Game) -> bool:
        table, hand = game.view().table, game.view(0).hand
        wanted = 2 if self.level == 1 else 3
        starts = [move for move in game.legal_moves() if move.verb == "place"]
        strong = {move for move in starts if table.strength(move.cell) >= wanted}
        # Solving is the slow part, so it waits for a table with a strong start, or several.
        if len(set(hand)) < wanted or len(strong) < (3 if self.level == 3 else 1):
            return False
        ways = list(sequences(game.engine))
        way = max(ways, key=len)
        self.best, self.solution = len(way), [str(move) for move in way]
        steps = ", then ".join(f"{move.number} at {spot(move.cell)}" for move in way)
        self.answer = f"The longest is {counted(self.best, 'card')}: {steps}."
        good = {other[0] for other in ways if len(other) == self.best}
        # On a hard table most of the strong starts are traps.
        return self.best >= wanted and len(good) <= (1 if self.level == 3 else 2)

    def judge(self, game: Game) -> Verdict:
        placed = [played.move for played in game.history if played.move.verb == "place"]
        if len(placed) == self.best:
            return Verdict(True, f"No sequence here is longer than {counted(self.best, 'card')}.")
        said = f"You placed {counted(len(placed), 'card')}, and {self.best} can be done."
        touched = self.start.view().table.strength(placed[0].cell) if placed else 0
        if touched < self.best:
            return Verdict(False, f"{said} Start in a space that touches {self.best} cards.")
        return Verdict(
            False,
            f"{said} Your start was strong enough, but the numbers must keep rising or keep "
            "falling, and each needs a space.",
        )

    def sketch(self) -> Sketch:
        return sketch(self.start, self.start.view(0).hand)


class SpotTheMistake(Puzzle):
    kind = "mistake"
    title = "Spot the mistake"
    question = (
        "Cards that share a side must be exactly 1 apart, and anything fits beside ✦. One card is "
        "wrong: without it, all the others fit. Which is it?"
    )
    how = "Neighbours must be exactly 1 apart. One card is wrong. Tap it, then call it."

    def _draft(self, rng: Random) -> Game:
        table = grown(rng, {1: 7, 2: 15, 3: 27}[self.level], {pick(rng, NEAR)})
        # A card that clashes with two neighbours is the only one whose leaving mends the table.
        wrong = [
            (cell, number)
            for cell in sorted(table.open)
            for number in sorted(set(usual_engine(CqnsRules).deck))
            if len(table.misfits(number, table.touching(cell))) > 1 and max(map(abs, cell)) <= REACH
        ]
        subtle = [one for one in wrong if self._hidden(table, *one)]
        if subtle:
            cell, number = pick(rng, subtle)
            table.put(cell, Placed(number, None))
        return game_on(table, [3], honour=True)

    def _hidden(self, table: Layout, cell: Cell, number: int) -> bool:
        """An easy mistake is any. Harder ones are no twin of a neighbour, and lie among more."""
        around = [table.cards[other].number for other in table.touching(cell)]
        return self.level == 1 or (number not in around and len(around) >= self.level)

    def _suits(self, game: Game) -> bool:
        table = game.view().table
        clashes = {cell: _clashes(table, cell) for cell in table.cards}
        pairs = sum(map(len, clashes.values())) // 2
        culprits = [cell for cell, others in clashes.items() if others and len(others) == pairs]
        if len(culprits) != 1:
            return False
        (self._cell,) = culprits
        self.best, self.solution = 1, [f"call {spot(self._cell)}"]
        misfits = cards_at(table, clashes[self._cell], "or")
        self.answer = f"It is {cards_at(table, culprits)}, which does not fit {misfits}."
        return True

    def allows(self, move: Move) -> bool:
        return move.verb == "call"

    def answered(self, game: Game) -> bool:
        return bool(game.history)

    def judge(self, game: Game) -> Verdict:
        if not game.history:
            return Verdict(False, "Call a card, like this: call 1,0")
        table, cell = self.start.view().table, game.history[0].move.cell
        if cell == self._cell:
            return Verdict(True, self.answer)
        card = cards_at(table, [cell]).capitalize()
        if _clashes(table, cell):
            said = "does clash with a neighbour, but without it there would still be a clash"
        elif around := [table.cards[other].number for other in table.touching(cell)]:
            said = f"touches {listed(around)}, and is 1 away from {'each' if around[1:] else 'it'}"
        else:
            said = "touches only the centre, where anything fits"
        return Verdict(False, f"{card} {said}.")

    def sketch(self) -> Sketch:
        return sketch(self.start, ())


def _clashes(table: Layout, cell: Cell) -> list[Cell]:
    return table.misfits(table.cards[cell].number, table.touching(cell))
