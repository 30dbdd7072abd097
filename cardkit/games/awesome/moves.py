"""The moves of Ultimate Awesome, and their notation."""

import re
from typing import NamedTuple

from cardkit.core.errors import CardkitError, IllegalMove, short_text
from cardkit.core.moves import equal_to_its_notation
from cardkit.core.words import plain, quoted
from cardkit.games.awesome.deck import Card, Deck
from cardkit.games.awesome.rules import MAX_STORY


@equal_to_its_notation
class Move(NamedTuple):
    """A move of Ultimate Awesome."""

    verb: str
    cards: tuple[Card, ...] = ()
    story: str = ""  # empty when it is told aloud

    def __repr__(self) -> str:
        text = " ".join([self.verb, *map(str, self.cards)])
        return f"{text}: {self.story}" if self.story else text


SIT_OUT, CONCEDE, ACCEPT, REJECT = map(Move, ("sit out", "concede", "accept", "reject"))
_CARD = r" ?[ai] ?\d{1,4}"
_FORMS = (
    rf"(take|present|submit|choose)({_CARD})|(switch|claim)((?:{_CARD})*)"
    r"|(sit out|concede|accept|reject)()"
)


def parse(text: str, deck: Deck) -> Move:
    head, _, story = text.partition(":")
    found = re.fullmatch(_FORMS, plain(head.replace(",", " ")))
    if not found or (story.strip() and found[3] != "claim"):
        raise IllegalMove(
            f"{quoted(text)} is not an Ultimate Awesome move. Moves look like: take A12; "
            "switch I3 I40; present A12; submit I3; sit out; choose I3; claim A1 A2 A3: the story; "
            "concede; accept; reject."
        )
    verb, names = (part for part in found.groups() if part is not None)
    cards = []
    for kind, number in re.findall(r"([AI]) ?(\d+)", names.upper()):
        if not 1 <= int(number) <= len(deck.cards[kind]):
            raise IllegalMove(f"There is no card {kind}{number} in this deck of {deck}.")
        cards.append(deck.cards[kind][int(number) - 1])
    try:
        story = short_text(story.strip().replace("\r\n", "\n"), "A story", MAX_STORY)
    except CardkitError as error:
        raise IllegalMove(str(error)) from None
    return Move(verb, tuple(sorted(cards)), story)
