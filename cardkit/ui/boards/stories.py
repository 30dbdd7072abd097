"""What each player has to write about when the game is over, and help with writing it."""

from cardkit.core.game import Game
from cardkit.games.awesome.engine import AwesomeView
from cardkit.games.awesome.rules import STORY_PAIRS

Pairs = list[tuple[str, str]]
FRAME = (
    "Somebody: who is it about, and where are they?",
    "Wanted: what do they want?",
    "But: what goes wrong?",
    "So: what do they do about it?",
    "Then: how does it end?",
)
CHECKLIST = (
    "Does each pair matter to the story?",
    "Does somebody have a problem?",
    "Does one thing cause the next?",
    "Does the ending settle the problem?",
)


def own_pairs(game: Game, seat: int) -> Pairs:
    """Those that the seat won in the last game, made up to three with its other answers."""
    view: AwesomeView = game.view()
    pairs = [(won.awesome.text, won.idea.text) for won in view.pairs(seat) if won.idea]
    moves = [played.move for played in game.history if played.seat == seat]
    mine = {card for move in moves if move.verb == "submit" for card in move.cards}
    answered = [
        (one.awesome.text, idea.text)
        for one in view.rounds[::-1]
        for idea in one.ideas
        if idea in mine and one.winner != seat and idea != one.idea
    ]
    return pairs + answered[: max(0, STORY_PAIRS - len(pairs))]


def about(pairs: Pairs) -> str:
    return "; ".join(f"{awesome} + {idea}" for awesome, idea in pairs)
