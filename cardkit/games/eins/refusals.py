"""Why an Eins move is refused."""

from typing import TYPE_CHECKING

from cardkit.core.errors import IllegalMove
from cardkit.core.words import listed
from cardkit.games.eins import rules as book
from cardkit.games.eins.moves import DRAW, PASS, Move
from cardkit.games.signed_deck import SUITS, Card

if TYPE_CHECKING:
    from cardkit.games.eins.engine import EinsRules


def why_not(game: "EinsRules", seat: int, move: Move) -> IllegalMove | None:
    hand, card = game.hands[seat], move.card
    if card and card not in hand:
        return game.refuse(book.HAND, f"You do not have {card} in your hand.")
    if game.drawn and move != PASS and card is not game.drawn:
        instead = f"play {card}" if card else "draw again"
        fact = f"You drew {game.drawn}, so you cannot {instead}. Play it or pass."
        return game.refuse(book.DRAW, fact)
    if card:
        return _card(game, move, card)
    matching = [held for held in hand if held.number and game.matches(held, game.top)]
    if move == PASS and not game.drawn:
        advice = f"Play {listed(matching, 'or')}." if matching else "Draw a card."
        return game.refuse(book.DRAW, f"You can pass only after drawing a card. {advice}")
    if move == DRAW and matching and game.must_play:
        fact = f"You cannot draw, because {listed(matching, 'or')} can go on {_top(game)}."
        return game.refuse(book.MUST_PLAY, fact)
    return None


def _card(game: "EinsRules", move: Move, card: Card) -> IllegalMove | None:
    top = game.top
    if card.number and move.number is not None:
        return game.refuse(book.ZERO, f"Only a zero names a number, and {card} is not a zero.")
    if card.number:
        needed = f": you need the number {top.number} or the suit {SUITS[top.suit]}."
        fact = f"{card} cannot go on {_top(game)}"
        return None if game.matches(card, top) else game.refuse(book.MATCH, fact, needed)
    if move.number is None:
        return game.refuse(book.ZERO, f"Name a number for {card}, like this: play {card} as 1.")
    if not 1 <= move.number <= game.highest:
        fact = f"{card} can name a number from 1 to {game.highest}, not {move.number}."
        return game.refuse(book.ZERO_RANGE, fact)
    if move.sign and game.zero_sign == "printed":
        fact = f"{card} keeps its own sign. Name only a number: play {card} as {move.number}."
        return game.refuse(book.ZERO_SIGN, fact)
    return None


def _top(game: "EinsRules") -> str:
    if game.discards and not game.discards[-1].number:
        return f"{game.discards[-1]}, which stands for {game.top.number}"
    return str(game.top)
