"""The greedy Eins bot: it looks one move ahead in its own hand."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cardkit.bots.simple import Greedy
from cardkit.core.words import counted
from cardkit.games.eins.engine import EinsRules, EinsView
from cardkit.games.eins.moves import Move


class GreedyEins(Greedy[EinsView, Move]):
    reads = ("hand", "hand_sizes", "top", "direction")

    def pick(self, view: EinsView, moves: Sequence[Move], rng: Random) -> Move:
        # A zero is the one card that can always be played, so it is kept for last.
        moves = [move for move in moves if move.card and move.number is None] or _named(view, moves)
        if len(moves) == 1:
            return moves[0]
        best, most, ask, close = moves[0], -1000.0, view.ask, min(view.hand_sizes) < 3
        for move in moves:
            if (worth := _worth(view, ask, move, close) + rng.random() / 2) > most:
                best, most = move, worth
        return best

    def shortlist(self, view: EinsView, moves: Sequence[Move], rng: Random) -> list[Move]:
        # Of a zero's many numbers, only the best one for each sign.
        ranked = sorted(moves, key=lambda move: _worth(view, view.ask, move, True))
        return list({(move.verb, move.card, move.sign): move for move in ranked}.values())

    def describe(self, view: EinsView, move: Any) -> str:
        if move.verb == "play":
            return self.reason(view, move)
        saving = {
            "pass": "It saves a card for a later turn.",
            "draw": "It takes a card, and spends no zero.",
        }
        return saving.get(move.verb) or super().describe(view, move)

    def explain(self, view: EinsView, move: Move) -> str:
        if move.card is None:
            return "You have no good card to play." if move.verb == "draw" else "Keep it for later."
        if len(view.hand) == 1:
            return "It is your last card."
        goes_on = view.ask.ways_to_play(view.hand, move.counts_as())
        following = len([card for card in view.hand if card in goes_on and card is not move.card])
        if view.players == 2 and view.ask.reverses(move.counts_as(), view.top) and following:
            return "You go again, and you have a card to follow it."
        if _dodges_leader(view, view.ask, move) > 0:
            return "It turns play away from a player who has very few cards."
        if not move.card.number:
            return f"A zero goes on anything, and this way it suits {following} of your cards."
        if following:
            return f"You keep {counted(following, 'card')} that could follow it."
        return "It can be played, and leaves you with one card fewer."


def _named(view: EinsView, moves: Sequence[Move]) -> Sequence[Move]:
    """Under the usual match, a zero is best named for a number that is held."""
    held = {card.number for card in view.hand}
    return moves if view.rules.variants else [m for m in moves if m.number in held] or moves


def _worth(view: EinsView, ask: EinsRules, move: Move, close: bool) -> float:
    """Mostly, how many cards could follow it. The game is `close` if somebody is nearly out."""
    card, following = move.card, 0
    if card is None:
        return -100
    top = card if card.number else move.counts_as()
    goes_on = ask.ways_to_play(view.hand, top)
    for other in view.hand:
        if other in goes_on and other is not card:
            following += 1
    if view.players == 2:
        return (following + 6 if following else -1) if ask.reverses(top, view.top) else following
    return following + 3 * _dodges_leader(view, ask, move) if close else following


def _dodges_leader(view: EinsView, ask: EinsRules, move: Move) -> int:
    """1 if the move takes the turn from a player who is nearly out, -1 if it hands it to one."""
    if not ask.reverses(move.counts_as(), view.top):
        return 0
    ahead = view.hand_sizes[((view.seat or 0) + view.direction) % view.players]
    behind = view.hand_sizes[((view.seat or 0) - view.direction) % view.players]
    return (ahead <= 2) - (behind <= 2)
