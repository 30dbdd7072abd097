"""Questions that check an answer, and explain a wrong one."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from cardkit.core.errors import CardkitError
from cardkit.core.words import listed, plain
from cardkit.puzzles.base import Verdict

LONGEST = 3_000
_MINUS = r"(?<![a-z])(minus|negative|neg|take away)|[\u2010-\u2014\uff0d]"
_PLUS = r"(?<![a-z])(plus|positive|add(?= ?\d))|\uff0b"
# Words that leave a number as it is. Any other word might not, so it is not skipped.
_HARMLESS = (
    r"i think|it['’]?s|it|is|are|the|a|an|my|answer|sum|total|score[sd]?|they|adds? up to|equals?|"
    r"about|around|roughly|and|each|has|needs?|you|degrees?|edges?|lines?|games?|wins?|ideas?|"
    r"cards?|points?|steps?|per ?cent|coins?|heads|nodes?|spaces?|players?|rounds?|turns?|times|"
    r"neighbours?|sets?|pairs?|then"
)
_UNITS = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_IN_WORDS = re.compile(
    rf"\b(?:({'|'.join(_TENS)})(?:[ -]({'|'.join(_UNITS[1:10])}))?|({'|'.join(_UNITS)}))\b"
)
_TERM = re.compile(
    r"(?:\+ ?\(? ?(?=[+-]))?(?P<sign>[+-])? ?"  # "+ (-4)" adds -4
    r"(?P<size>\d{1,9}(?:\.\d{1,9})?|(?<![\w.])\.\d{1,9})(?!\d)(?: ?[shdc]\b)?"
    r"(?: (?:steps? )?(?P<side>below|above) (?:zero|0)\b)?"
    rf"|(?<![a-z])(?:{_HARMLESS})\b|[ ,;:=%!?.()\[\]]"
)


class NotUnderstood(CardkitError):
    """An answer could not be read, so it is neither right nor wrong."""


class Exercise(NamedTuple):
    question: str
    answer: str  # for the teacher
    judge: Callable[[Any], Verdict]
    choices: Sequence[str] = ()
    picture: Markup = Markup()
    lines: int = 1
    hint: str = ""  # offered after a wrong try

    def check(self, answer: object) -> Verdict:
        try:
            return self.judge(answer)
        except CardkitError as error:
            return Verdict(False, str(error), marked=not isinstance(error, NotUnderstood))

    def meaning(self, answer: str) -> str:
        """One spelling for typed numbers, so that "−6" and "minus 6" are the same. Else empty."""
        try:
            numbers = [] if self.choices else numbers_in(answer)
        except NotUnderstood:
            return ""
        return ", ".join(f"{number + 0:.12g}".replace("-", "−") for number in numbers)


def numbers_in(answer: object) -> list[float]:
    """The numbers that were typed, with their signs. Raises NotUnderstood if anything is left."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain(str(answer)[:LONGEST]))
    text = _IN_WORDS.sub(_in_digits, text)
    text = re.sub(_PLUS, "+", re.sub(_MINUS, "-", text))
    terms = [term for term in _TERM.finditer(text) if term["size"]]
    dash = re.search(r"(answer|think|sum|total) - ", text)  # It may or may not be a sign.
    if dash or _TERM.sub("", text) or any(term["sign"] and term["side"] for term in terms):
        raise NotUnderstood("Give just the number, with − before it if it is negative.")
    return [
        float(term["size"]) * (-1 if term["sign"] == "-" or term["side"] == "below" else 1)
        for term in terms
    ]


def _in_digits(words: re.Match[str]) -> str:
    tens, unit = words[1], words[2] or words[3]
    return str((10 * (_TENS.index(tens) + 2) if tens else 0) + (_UNITS.index(unit) if unit else 0))


def number(
    question: str,
    right: int,
    why: str,
    slips: Mapping[float, str],
    otherwise: Callable[[float], str],
    picture: Markup = Markup(),  # noqa: B008
    leeway: int = 0,
    hint: str = "",
) -> Exercise:
    """`slips` explains the wrong answers that are common, and `otherwise` any other."""

    def judge(answer: object) -> Verdict:
        if len(given := numbers_in(answer)) != 1:
            raise NotUnderstood("Type one number.")
        if abs(given[0] - right) <= leeway:
            return Verdict(True, why)
        return Verdict(False, slips.get(given[0]) or otherwise(given[0]))

    answer = f"{right}. {why}".replace("-", "−", right < 0)
    return Exercise(question, answer, judge, (), picture, hint=hint)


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
        raise NotUnderstood(f"Choose {listed((f'“{option}”' for option in replies), 'or')}.")

    return Exercise(question, f"{right}. {replies[right]}", judge, list(replies), picture)
