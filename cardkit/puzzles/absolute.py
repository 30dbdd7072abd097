"""The puzzle of Absolute: the best-scoring sets in a hand."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, ClassVar

from cardkit.core.dealing import new_game
from cardkit.core.game import Game
from cardkit.core.machinery import usual_engine
from cardkit.core.rules import Rules
from cardkit.core.words import counted, listed
from cardkit.games.absolute import GENTLE
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.moves import written
from cardkit.games.absolute.options import MOST_IN_HAND
from cardkit.games.absolute.sets import Cards, Picks, without
from cardkit.puzzles.base import Puzzle, Sketch, Verdict

# For each level: cards in the hand, zeros among them, and sets in the best answer.
SHAPES = {1: (6, 0, 1), 2: (8, 0, 2), 3: (10, 1, 3)}


def layouts(sets: Sequence[Cards], room: int) -> Iterator[tuple[Cards, ...]]:
    """Every choice of these sets that shares no card, and holds `room` cards at most."""
    yield ()
    for index, first in enumerate(sets):
        if len(first) <= room:
            apart = [other for other in sets[index + 1 :] if set(first).isdisjoint(other)]
            yield from ((first, *rest) for rest in layouts(apart, room - len(first)))


class BestSets(Puzzle):
    kind = "sets"
    title = "The best sets"
    question = (
        "Which sets score most? A set is 3 or more cards that add up to zero. It scores by its "
        "card furthest from zero, so −7, +2 and +5 score 7. Keep one card back. Hard hands have a "
        "wild card, which scores nothing: +0 can be 0 to +10, and −0 can be 0 to −10."
    )
    how = "Lay the sets that score most. Then discard a card to finish."
    example = (
        "Example: in −6, +2, +4, +9, +1, start at 0 and hop −6, +2, +4. You land on −6, −4 and 0, "
        "so they are a set. −6 is furthest from zero, and the set scores 6."
    )
    reach = 10
    shapes: ClassVar[dict[int, tuple[int, int, int]]] = SHAPES
    options: ClassVar[dict[str, Any]] = {}

    @classmethod
    def goes_with(cls, rules: Rules) -> bool:
        gentle = all(getattr(rules, name) == GENTLE[name] for name in ("min_set", "highest"))
        return gentle == bool(cls.options)

    def _draft(self, rng: Random) -> Game:
        size, zeros, _ = self.shapes[self.level]
        deck = sorted(
            usual_engine(AbsoluteRules, **self.options).cards(), key=lambda _: rng.random()
        )
        numbers = [str(card) for card in deck if card.number]
        hand = [str(card) for card in deck if not card.number][:zeros] + numbers[zeros:size]
        position = {"hands": [hand[:-1], []], "top": numbers[-1], "stock": [hand[-1], numbers[-2]]}
        game = new_game(
            "absolute",
            seed=0,
            position=position,
            swaps=False,
            hand_limit=MOST_IN_HAND,
            **self.options,
        )
        game.play("draw stock")
        return game

    def _suits(self, game: Game) -> bool:
        hand, rules = game.view(0).hand, game.view().ask
        sets = Picks(rules, hand, len(hand) - 1).completing((), rules.min_set)
        scores = {way: sum(map(rules.set_score, way)) for way in layouts(sets, len(hand) - 1)}
        self.best = max(scores.values())
        ways = [way for way, score in scores.items() if score == self.best]
        way = self._way = min(ways, key=lambda way: (sum(map(len, way)), str(sorted(way))))
        spare = without(hand, (card for held in way for card in held))[0]
        self.solution = [*(f"lay {written(held)}" for held in way), f"discard {spare}"]
        said = listed(f"{written(held)} ({rules.set_score(held)})" for held in way)
        self.answer = f"The best is {counted(self.best, 'point')}: {said}."
        # There must be a worse answer to fall for, and an easy one needs only three cards.
        tempting = any(0 < score < self.best for score in scores.values())
        short = self.level > 1 or all(len(held) == rules.min_set for held in way)
        return min(map(len, ways)) == self.shapes[self.level][2] and tempting and short

    def judge(self, game: Game) -> Verdict:
        sets = game.view().sets[0]
        score = sum(map(game.view().ask.set_score, sets))
        if score == self.best:
            return Verdict(True, f"{counted(score, 'point')} is the most that this hand can score.")
        tip = "Try a set with a card further from zero."
        if len(sets) < len(self._way):
            tip = (
                f"Look for {counted(len(self._way), 'set')} of {game.rules.min_set} or more cards."
            )
        return Verdict(False, f"You scored {score}, and {self.best} can be done. {tip}")

    def sketch(self) -> Sketch:
        return Sketch([str(card) for card in self.start.view(0).hand])


class GentleSets(BestSets):
    kind = "gentle"
    title = "The best sets, gently"
    question = (
        "Which sets score most? A set is 2 or more cards that add up to zero. It scores by its "
        "card furthest from zero, so −3 and +3 score 3. Keep one card back."
    )
    example = (
        "Example: in −4, +1, +4, +2, start at 0 and hop −4, +4. You land on −4 and then 0, so they "
        "are a set. Both are 4 from zero, and the set scores 4."
    )
    shapes: ClassVar = {1: (5, 0, 1), 2: (6, 0, 2), 3: (8, 0, 3)}
    options = GENTLE
