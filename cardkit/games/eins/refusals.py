"""Why an Eins move is refused."""

from typing import TYPE_CHECKING

from cardkit.core.rulebook import Breach
from cardkit.core.words import listed
from cardkit.games.eins import rules as book
from cardkit.games.eins.moves import DRAW, PASS, Move
from cardkit.games.signed_deck import SUITS, Card

if TYPE_CHECKING:
    from cardkit.games.eins.engine import EinsRules


def why_not(game: "EinsRules", seat: int, move: Move) -> Breach | None:
    hand, card = game.hands[seat], move.card
    if card and card not in hand:
        return book.HAND.broken(f"You do not have {card} in your hand.")
    if game.drawn and move != PASS and card is not game.drawn:
        advice = "" if game.forbids(seat, Move("play", game.drawn)) else "Play it or pass."
        if card:
            return book.DRAW.broken(f"You drew {game.drawn}, so you cannot play {card}.", advice)
        return book.DRAW.broken(f"You drew {game.drawn}, so you cannot draw again.", advice)
    if card:
        return _card(game, move, card)
    matching = [held for held in hand if held.number and game.matches(held, game.top)]
    allowed = listed((one for one in matching if not game.forbids(seat, Move("play", one))), "or")
    if move == PASS and not game.drawn:
        fact = "You can pass only after drawing a card."
        if allowed:
            return book.DRAW.broken(fact, f"Play {allowed}.")
        return book.DRAW.broken(
            fact, "" if matching or game.forbids(seat, DRAW) else "Draw a card."
        )
    if move == DRAW and matching and game.must_play:
        if allowed:
            return book.MUST_PLAY.broken(
                f"You cannot draw, because {allowed} can go on {_top(game)}."
            )
        return book.MUST_PLAY.broken("You cannot draw while you hold a match.")
    return None


def _card(game: "EinsRules", move: Move, card: Card) -> Breach | None:
    top = game.top
    if card.number and move.number is not None:
        return book.ZERO.broken(f"Only a zero names a number, and {card} is not a zero.")
    if card.number:
        needed = f"You need the number {top.number} or the suit {SUITS[top.suit]}."
        fact = f"{card} cannot go on {_top(game)}."
        return None if game.matches(card, top) else book.MATCH.broken(fact, needed)
    if move.number is None:
        return book.ZERO.broken(f"Name a number for {card}, like this: play {card} as 1.")
    if not 1 <= move.number <= game.highest:
        fact = f"{card} can name a number from 1 to {game.highest}, not {move.number}."
        return book.ZERO_RANGE.broken(fact)
    if move.sign and game.zero_sign == "printed":
        fact = f"{card} keeps its own sign. Name only a number: play {card} as {move.number}."
        return book.ZERO_SIGN.broken(fact)
    return None


def _top(game: "EinsRules") -> str:
    if game.discards and not game.discards[-1].number:
        return f"{game.discards[-1]}, which stands for {game.top.number}"
    return str(game.top)
