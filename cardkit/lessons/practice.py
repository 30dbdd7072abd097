"""Fresh questions on adding integers, at three levels."""

from random import Random

from cardkit.core.machinery import usual_engine
from cardkit.core.words import listed
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.signed_deck import read_cards
from cardkit.lessons.blocks import picture
from cardkit.lessons.exercises import Exercise, number
from cardkit.ui.boards.sums import add_up
from cardkit.ui.boards.sums import minus as said

# For each level: how many numbers, and how far from zero they go.
SHAPES = {1: (2, 5), 2: (3, 10), 3: (4, 10)}


def question(level: int, rng: Random) -> Exercise:
    count, most = SHAPES[level]
    signs = [1, -1, *rng.choices([1, -1], k=count - 2)]
    values = [sign * rng.randint(1, most) for sign in rng.sample(signs, count)]
    cards = tuple(read_cards([f"{value:+}S" for value in values]))
    end, line = sum(values), picture("hops", add_up(usual_engine(AbsoluteRules), cards), False)
    terms = " + ".join(f"({said(value)})" for value in values)
    stops = listed(said(sum(values[: n + 1])) for n in range(count))
    if level > 1 and rng.random() < 0.5:
        return number(
            f"{terms} + ? = 0. What is the missing number?",
            -end,
            f"The hops land on {said(end)}, and its opposite brings you back to zero.",
            {end: "That is where the hops land. Which hop gets you from there back to zero?"},
            lambda given: f"With {said(given)} you would not land on zero.",
            hint=line,
        )
    size = sum(map(abs, values))
    return number(
        f"What is {terms}?",
        end,
        f"The hops land on {stops}.",
        {
            -end: "That is the right distance from zero. Which side do you land on?",
            size: "You hopped right every time. A minus number hops left.",
            -size: "You hopped left every time. A plus number hops right.",
        },
        lambda _: "Start on zero, and go a hop at a time.",
        hint=line,
    )
