"""The arithmetic help: some cards as an equation, as hops on a number line, and in words."""

from dataclasses import dataclass
from itertools import accumulate, pairwise

from cardkit.core.words import counted, listed
from cardkit.games.absolute.engine import AbsoluteRules
from cardkit.games.absolute.refusals import with_sign
from cardkit.games.absolute.rules import goal
from cardkit.games.absolute.sets import Cards, stand_ins, total, without, zeros_in


@dataclass(frozen=True)
class Sum:
    purpose: str  # "lay", "swap" or "add"
    terms: list[tuple[str, bool]]  # each value, and whether a zero stands for it
    result: int
    hops: list[tuple[int, int, bool]]  # from, to, and whether a zero makes it
    reach: int  # the number line runs this far each way
    verdict: str
    good: bool


def minus(number: float) -> str:
    return with_sign(number).replace("-", "−")


def add_up(rules: AbsoluteRules, cards: Cards, purpose: str = "lay", size: int = 0) -> Sum:
    zeros, wild = zeros_in(cards), stand_ins(rules, cards)
    values = [card.value for card in without(cards, zeros)] + wild
    by_zero = [index >= len(values) - len(wild) for index in range(len(values))]
    stops = [0, *accumulate(values)]
    result, short = total(cards) + sum(wild), max(size, rules.min_set) - len(cards)
    said, made = [], goal(rules).replace("-", "−")
    if zeros:
        stand = "The zero stands" if len(zeros) == 1 else "The zeros stand"
        said.append(f"{stand} for {listed(map(minus, wild))}.")
    if too_wild := len(zeros) > rules.zeros_per_set:
        said = [f"A set holds {counted(rules.zeros_per_set, 'zero')} at most."]
    elif result != rules.target:
        said.append(f"Still missing: {minus(rules.target - result)}.")
    elif short > 0:
        said.append(f"That is {made}, but the set needs {counted(short, 'more card')}.")
    else:
        said.append(f"A set! It scores {rules.set_score(cards)}.")
    return Sum(
        purpose,
        terms=list(zip(map(minus, values), by_zero, strict=True)),
        result=result,
        hops=[(a, b, zero) for (a, b), zero in zip(pairwise(stops), by_zero, strict=True)],
        reach=max(10, -(-max(map(abs, stops)) // 10) * 10),
        verdict=" ".join(said),
        good=not (too_wild or result != rules.target or short > 0),
    )
