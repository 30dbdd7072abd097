"""Questions that check an answer, and explain a wrong one."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from cardkit.core.errors import CardkitError
from cardkit.core.verdict import Verdict
from cardkit.core.words import listed, plain

LONGEST = 3_000


class Exercise(NamedTuple):
    question: str
    answer: str  # for the teacher
    judge: Callable[[Any], Verdict]
    choices: Sequence[str] = ()
    picture: Markup = Markup()
    lines: int = 1

    def check(self, answer: object) -> Verdict:
        try:
            return self.judge(answer)
        except CardkitError as error:
            return Verdict(False, str(error))


def numbers_in(answer: object) -> list[float]:
    """The numbers that were typed, with or without signs, suits, commas or words around them."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain(str(answer)[:LONGEST]))
    return [float(n.replace(" ", "")) for n in re.findall(r"(?:- ?)?\d{1,9}(?:\.\d+)?", text)]


def number(
    question: str,
    right: int,
    why: str,
    slips: Mapping[float, str],
    otherwise: Callable[[float], str],
    picture: Markup = Markup(),  # noqa: B008
    leeway: int = 0,
) -> Exercise:
    """`slips` explains the wrong answers that are common, and `otherwise` any other."""

    def judge(answer: object) -> Verdict:
        if len(given := numbers_in(answer)) != 1:
            raise CardkitError("Type one number, in digits.")
        if abs(given[0] - right) <= leeway:
            return Verdict(True, why)
        return Verdict(False, slips.get(given[0]) or otherwise(given[0]))

    return Exercise(question, f"{right}. {why}".replace("-", "−", right < 0), judge, (), picture)


def choice(
    question: str,
    right: str,
    replies: Mapping[str, str],
    picture: Markup = Markup(),  # noqa: B008
) -> Exercise:
    """`replies` has what to say to each choice."""

    def judge(answer: object) -> Verdict:
        for option, reply in replies.items():
            if plain(option) == plain(str(answer)):
                return Verdict(option == right, reply)
        raise CardkitError(f"Choose {listed((f'“{option}”' for option in replies), 'or')}.")

    return Exercise(question, f"{right}. {replies[right]}", judge, list(replies), picture)
