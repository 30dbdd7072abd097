"""Lesson 1: integers and absolute value, with Absolute."""

import re
from itertools import pairwise
from random import Random

from markupsafe import Markup

from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.core.machinery import usual_engine
from cardkit.core.words import listed
from cardkit.games.absolute import GENTLE
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.sets import Cards, total
from cardkit.games.eins.engine import EinsRules
from cardkit.games.signed_deck import SUITS, read_cards
from cardkit.lessons import practice
from cardkit.lessons.base import Lesson, Notes
from cardkit.lessons.blocks import Play, Practice, Reading, Toy, picture, play
from cardkit.lessons.exercises import Exercise, NotUnderstood, choice, number, numbers_in
from cardkit.looks import signs_and_suits
from cardkit.puzzles import puzzle
from cardkit.puzzles.base import Verdict
from cardkit.ui.boards.sums import add_up
from cardkit.ui.boards.sums import minus as said
from cardkit.ui.pages.puzzle import PuzzlePage

RULES = usual_engine(AbsoluteRules)
OWN_SCORE = 9
UNORDERED = (3, -8, 5, -1)


def cards(names: str) -> Cards:
    return tuple(read_cards(names.split()))


def row(held: Cards) -> Markup:
    return picture("cards", held, SUITS)


def hops(held: Cards, added: bool = True) -> Markup:
    return picture("hops", add_up(RULES, held), added)


def opposites() -> Reading:
    up, down = pair = cards("+4H -4S")
    return Reading(
        f"It is 0°C at dawn. By noon it is {up.number} degrees warmer, and by night it is "
        f"{down.number} degrees colder again. You are back at 0°C.",
        row(pair),
        hops(pair),
        f"{said(up.value)} and {said(down.value)} are opposites: each undoes the other. Money "
        f"works the same way. Earn {up.number} coins and spend {down.number}, and you have "
        "gained nothing.",
    )


def order() -> Reading:
    held = cards("-7S -2D +5H")
    cold, cool, mild = (said(card.value) for card in held)
    return Reading(
        row(held),
        f"{cold}°C is colder than {cool}°C, which is colder than {mild}°C. A number further left "
        f"on the line is less, so {cold} < {cool} < {mild}.",
    )


def zeros() -> Reading:
    return Reading(
        row(cards("+0H -0S")),
        "+0 and −0 are one number: zero, which is its own opposite. In Absolute a zero card is "
        "wild, and its sign only says which side it may stand in for. It scores nothing, because "
        "the number on it is no steps from zero.",
    )


def opposite_exercise() -> Exercise:
    return number(
        "You owe 6 coins, so you have −6. What must you add, to have zero?",
        6,
        "+6 is the opposite of −6.",
        {-6: "That would be owing 6 more. You need to undo the debt.", 0: "That changes nothing."},
        lambda given: f"With {said(given)} you would have {said(given - 6)}.",
        hint=hops(cards("-6S"), added=False),
    )


def judge_order(answer: object) -> Verdict:
    given = numbers_in(re.sub("°c?|<", " ", str(answer).lower()))
    if sorted(given) != sorted(UNORDERED):
        raise NotUnderstood(f"Type all {len(UNORDERED)} numbers, with their signs.")
    if given == sorted(UNORDERED):
        return Verdict(True, "That is their order on the line, from left to right.")
    if given == sorted(UNORDERED, key=abs):
        return Verdict(False, "That is by distance from zero. Which is coldest, furthest left?")
    left, right = next(pair for pair in pairwise(given) if pair[0] > pair[1])
    return Verdict(False, f"Look again at {said(left)} and {said(right)}. Which is colder?")


def a_set() -> Reading:
    held = cards("+5S +2H -7D")
    up, down = held[:2], held[2]
    return Reading(
        row(held),
        hops(held),
        f"{listed(said(card.value) for card in up)} take you {total(up)} steps to the right. Then "
        f"{said(down.value)} takes you {down.number} steps to the left, and you are back at "
        f"{total(held)}. In Absolute, {RULES.min_set} or more cards that do this are a set.",
    )


def guess(tries: int) -> Reading:
    held = tuple(Random(tries).sample([card for card in RULES.cards() if card.number], 3))
    end = total(held)
    ending = f"One more card, {said(-end)}, would make a set."
    if abs(end) > RULES.highest:
        ending = f"No one card can undo that: they go only to {RULES.highest}."
    answer = [hops(held), f"You land on {said(end)}. {ending if end else 'It is a set!'}"]
    return Reading(row(held), picture("folded", "Show where they land", answer))


def distance() -> Reading:
    left, right = pair = cards("-7S +7H")
    held = cards("+5S +2H -7D")
    # Word joiners and no-break spaces keep each equation on one line.
    bars = [f"|\u2060{said(card.value)}|\u00a0=\u00a0{abs(card.value)}" for card in pair]
    return Reading(
        row(pair),
        f"{said(left.value)} and {said(right.value)} lie on opposite sides of zero, but both are "
        f"{left.number} steps from it. We write {bars[0]} and {bars[1]}.",
        "In Absolute, a set scores the absolute value of its card furthest from zero. So "
        f"{listed(said(card.value) for card in held)} score {RULES.set_score(held)}. That card is "
        "the least of the three: further from zero does not mean greater.",
    )


def sum_exercise() -> Exercise:
    held = cards("+4H -9S +2C")
    end, size = total(held), sum(card.number for card in held)
    first = held[0].value + held[1].value
    return number(
        "What do these cards add up to?",
        end,
        f"The hops land on {said(held[0].value)}, then {said(first)}, then {said(end)}.",
        {
            -end: "That is the right distance from zero. Which side do you land on?",
            size: "You hopped right every time. A minus card hops left.",
            -size: "You hopped left every time. A plus card hops right.",
        },
        lambda _: f"Go a hop at a time. The first two cards take you to {said(first)}. And then?",
        row(held),
        hint=hops(held, added=False),
    )


def missing_exercise() -> Exercise:
    held = cards("-8D +3S")
    end = total(held)
    return number(
        "Which number would make these cards a set?",
        -end,
        f"They land on {said(end)}, and its opposite brings you back to zero.",
        {end: "That is where these two land. Which hop gets you from there back to zero?"},
        lambda given: f"With {said(given)} you would land on {said(end + given)}, and not on zero.",
        row(held),
        hint=hops(held, added=False),
    )


def furthest_exercise() -> Exercise:
    held = cards("+6H -9C +2D")
    far = max(held, key=lambda card: card.number)
    replies = {
        said(card.value): f"{said(card.value)} is {card.number} steps from zero. "
        + ("The side does not matter." if card is far else "Is any card further, on either side?")
        for card in held
    }
    return choice("Which is furthest from zero?", said(far.value), replies)


def match_exercise() -> Exercise:
    top, *hand = cards("-6H -5S +6C +9D")
    (good,) = (card for card in hand if usual_engine(EinsRules).matches(card, top))
    replies = {
        signs_and_suits(str(card)): f"Both are {top.number} steps from zero."
        if card is good
        else f"It is {card.number} steps from zero, not {top.number}, and has another suit."
        for card in hand
    }
    return choice(
        "In Eins, which card goes on this one?", signs_and_suits(str(good)), replies, row((top,))
    )


def score_exercise() -> Exercise:
    held = cards("-8S +3H +5C")
    score, largest = RULES.set_score(held), max(card.value for card in held)
    return number(
        "In Absolute, what does this set score?",
        score,
        f"Its card furthest from zero is {score} steps away.",
        {
            largest: f"{said(largest)} is the furthest right. Which card is furthest from zero?",
            -score: "That is the right card, but a distance is never negative.",
            total(held): "That is what the cards add up to. The score is one card's distance.",
        },
        lambda _: "Find each card's distance from zero, and take the greatest.",
        row(held),
    )


def judge_own_set(answer: object) -> Verdict:
    given = numbers_in(re.split(r"=|equal|add(?:s|ing)? up|total|score", str(answer).lower())[0])
    if len(given) < RULES.min_set:
        raise NotUnderstood(f"Type {RULES.min_set} or more numbers, with spaces between them.")
    if odd := [n for n in given if abs(n) not in range(1, RULES.highest + 1)]:
        raise CardkitError(f"Use cards from 1 to {RULES.highest} in either sign, not {odd[0]:g}.")
    if sum(given):
        return Verdict(False, f"Those add up to {said(sum(given))}, and a set adds up to zero.")
    if (score := max(map(abs, given))) != OWN_SCORE:
        return Verdict(False, f"That is a set, but it scores {score:g}.")
    return Verdict(True, f"They add up to zero, and the furthest is {OWN_SCORE} steps from it.")


NOTES = Notes(
    ages=range(10, 14),
    aims=[
        "See that a number and its opposite add up to zero, in temperature and in money.",
        "Put positive and negative whole numbers in order.",
        "Add them, as hops on a number line.",
        "Tell greater from further from zero, which is absolute value.",
    ],
    before="Adding and subtracting within 20, and having met numbers below zero, as on a "
    "thermometer.",
    plan=[
        (
            5,
            "Talk through the temperature and the money. Mark a number line on the floor, "
            "and walk both.",
        ),
        (5, "Pupils do the first exercises, on opposites and on order."),
        (15, "Walk the first set. Pupils do the sums, and then practise at their own level."),
        (10, "Introduce absolute value. Pupils do the other exercises, and then the puzzle."),
        (15, "Play gentle Absolute, on screens or with printed cards."),
        (5, "Ask: why must every set hold both a plus number and a minus number?"),
    ],
    closing="Plus cards alone only hop right, and minus cards alone only hop left, so "
    "neither can come back to zero. A wild zero counts as the number that it stands"
    " for.",
    misconceptions=[
        "“−7 is bigger than +5, because it scores more.” It is further from zero, and "
        "it is less. Ask which is the colder day.",
        "“Add the numbers, and then pick a sign.” Walk the hops: opposite signs undo each other.",
        "“−0 is less than +0.” They are one number. A zero card's sign only says what "
        "it may stand for.",
    ],
    support="Stay on the easy questions, with a number line to hand, and play the gentle "
    "game, in which a pair is a set.",
    extension="Take the hard questions, and play under the usual rules. Can a set of three "
    "score only 1? Of four?",
    curriculum=[
        "Common Core 6.NS.C.7: ordering, and absolute value as distance from zero.",
        "Common Core 7.NS.A.1a and 1b: opposites that make zero, and addition on a number line.",
    ],
)

LESSON = Lesson(
    "Adding to zero",
    NOTES,
    {
        "opposites": opposites,
        "order": order,
        "set": a_set,
        "practice": lambda: Practice("Practice", practice.question),
        "zeros": zeros,
        "absolute": lambda: play(
            new_game("absolute", seed=3, **GENTLE), "casual", arithmetic=False
        ),
        "guess": lambda: Toy("Deal other cards", guess),
        "puzzle": lambda: Play(
            "Open the puzzle", lambda router: PuzzlePage(router, puzzle("sets"))
        ),
        "distance": distance,
        "eins": lambda: play(new_game("eins", seed=3, hand_size=5)),
    },
    {
        "opposite": opposite_exercise(),
        "order": Exercise(
            f"Put these temperatures in order, coldest first: {', '.join(map(said, UNORDERED))}.",
            ", ".join(map(said, sorted(UNORDERED))),
            judge_order,
            hint="Picture a thermometer. The further below zero, the colder.",
        ),
        "sum": sum_exercise(),
        "missing": missing_exercise(),
        "furthest": furthest_exercise(),
        "match": match_exercise(),
        "score": score_exercise(),
        "own_set": Exercise(
            f"Make up a set that scores {OWN_SCORE}. Type its numbers, with their signs.",
            f"Any numbers that add up to zero and reach {OWN_SCORE}, such as "
            f"{said(-OWN_SCORE)} {said(OWN_SCORE - 1)} +1.",
            judge_own_set,
        ),
    },
)
