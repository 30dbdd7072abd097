"""What happens in Ultimate Awesome, and its sentences."""

from typing import NamedTuple

from cardkit.core.events import Event, Names
from cardkit.games.awesome.deck import Card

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
