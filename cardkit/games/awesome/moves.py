"""The moves of Ultimate Awesome and their notation, and the events that they lead to."""

import re
from typing import NamedTuple

from cardkit.core.errors import CardkitError, IllegalMove, short_text
from cardkit.core.events import Event, Names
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


Cards = tuple[Card, ...]


class Round(NamedTuple):
    """A judged Awesome card. It may have no winner, as when nobody answered."""

    game: int
    awesome: Card
    ideas: Cards  # as they were shown
    idea: Card | None
    winner: int | None
    tie_break: bool
    split: bool  # whether the Judges voted for different Ideas


def pairs_won(rounds: tuple[Round, ...], game: int, seat: int) -> list[Round]:
    return [one for one in rounds if one.winner == seat and one.game == game]


class Story(NamedTuple):
    game: int
    teller: int
    pairs: tuple[Round, ...]
    text: str  # empty if it was told aloud
    accepted: bool | None = None  # None until the vote is in, and in a tournament


class Judged(Event):
    round: Round
    points: int

    def sentence(self, names: Names) -> str:
        idea, winner = self.round.idea, self.round.winner
        if idea and winner is not None:
            points = "a point" if self.points == 1 else f"{self.points} points"
            return f"“{idea.text}” wins {points} for {names[winner]}."
        return no_winner(self.round)


def no_winner(judged: Round) -> str:
    """Why nobody won a round."""
    if not judged.ideas:
        return "Nobody answered, so nobody scores."
    return "The Judges disagree." if judged.split else "No Idea wins, so nobody scores."
