"""The greedy Ultimate Awesome bot. It understands no jokes: it goes by tags and by taste."""

import re
from collections.abc import Sequence
from random import Random
from zlib import crc32

from cardkit.bots.simple import Greedy, RandomBot
from cardkit.games.awesome.deck import Card
from cardkit.games.awesome.engine import AwesomeView
from cardkit.games.awesome.moves import ACCEPT, SIT_OUT, Move

OPENINGS = (
    "It all began with {}, which turned out to be {}.",
    "Nobody believes me about {}, but it really was {}.",
    "On a wet Tuesday we went looking for {}, and found {}.",
)
MIDDLES = (
    "We had hardly caught our breath when we learned about {}: {}!",
    "That would have been fine, if {} had not been {}.",
    "Things got stranger, because {} was {}.",
)
CLOSINGS = (
    "As for {}, that was {}, and we were home in time for tea.",
    "In the end it all came down to {}. Luckily, that was {}.",
    "And {}? That was {}, and the town still talks about it.",
)


def fit(view: AwesomeView, awesome: Card, idea: Card) -> float:
    """A point for each tag in common, and less than one for taste."""
    # The cards turned up come from the seed, and so give each seat a taste that lasts the game.
    deal = f"({view.turned_up[0].number}, {view.turned_up[-1].number})"
    liking = crc32(f"{view.seat} {deal} I{idea.number}".encode()) % 1000
    pairing = crc32(f"I{idea.number} A{awesome.number} {deal} {view.seat}".encode()) % 1000
    return len(awesome.tags & idea.tags) + (liking + pairing) / 2200


class GreedyAwesome(Greedy[AwesomeView, Move]):
    def pick(self, view: AwesomeView, moves: Sequence[Move], rng: Random) -> Move:
        def best_answer(awesome: Card) -> float:
            return max((fit(view, awesome, idea) for idea in view.hand), default=0)

        def use(idea: Card) -> float:
            return max(fit(view, awesome, idea) for awesome in view.coming)

        if view.step == "take":
            return min(moves, key=lambda move: best_answer(move.cards[0]))
        if view.step == "switch":
            uses = {idea: use(idea) for idea in view.hand}
            enough = 0.8 * sum(uses.values()) / len(uses)
            return max(moves, key=lambda move: sum(enough - uses[idea] for idea in move.cards))
        if view.step == "submit":
            return _answer(view, moves)
        if view.step == "choose" and (awesome := view.awesome):
            return max(moves, key=lambda move: fit(view, awesome, move.cards[0]))
        if view.step == "vote":
            return ACCEPT
        return _spoken(view, rng.choice([m for m in moves if m.cards] or moves), rng)

    def bare(self, move: Move) -> Move:
        return move._replace(story="")

    def explain(self, view: AwesomeView, move: Move) -> str:
        if move.verb == "switch":
            if not move.cards:
                return "Each of your Ideas suits a card that is coming."
            return "That leaves the Ideas that best suit the cards coming."
        return {
            "take": "Your Ideas suit it least, and you never have to answer your own card.",
            "present": "Any of your cards will do: you will judge them all in time.",
            "submit": "It is the best answer that you are not saving for a later card.",
            "sit out": "Your Ideas suit later cards better." if view.hand else "You have no Ideas.",
            "choose": "A bot would pick it by its tags. You get the jokes, so pick your favourite.",
            "claim": "Give each pair a sentence: a beginning, a middle and an end.",
            "accept": "A bot cannot judge a story. Did it use all three pairs?",
        }.get(move.verb, "It is the only move.")


class RandomAwesome(RandomBot):
    reads = None

    def choose(self, view: AwesomeView, moves: Sequence[Move], rng: Random) -> Move:
        return _spoken(view, super().choose(view, moves, rng), rng)


def _spoken(view: AwesomeView, move: Move, rng: Random) -> Move:
    if move.verb != "claim":
        return move
    pairs = [pair for pair in view.pairs(view.to_move[0]) if pair.awesome in move.cards]
    sentences = [
        rng.choice(forms).format(_mid_sentence(pair.awesome), _mid_sentence(pair.idea))
        for forms, pair in zip((OPENINGS, MIDDLES, CLOSINGS), pairs, strict=True)
        if pair.idea
    ]
    return move._replace(story=" ".join(sentences))


def _answer(view: AwesomeView, moves: Sequence[Move]) -> Move:
    """Hand out Ideas to this card and those to come, best fits first, and play this card's."""
    assert view.awesome
    cards, ideas = [view.awesome, *view.coming], list(view.hand)
    fits = sorted((fit(view, card, idea), card, idea) for card in cards for idea in ideas)
    for _, card, idea in reversed(fits):
        if card in cards and idea in ideas:
            if card == view.awesome:
                return Move("submit", (idea,))
            cards.remove(card)
            ideas.remove(idea)
    if SIT_OUT in moves and (view.ask.runs_short(view.players) or not view.hand):
        return SIT_OUT
    return Move("submit", (next(idea for _, card, idea in reversed(fits) if card == view.awesome),))


def _mid_sentence(card: Card) -> str:
    # Only a word that cannot be a name loses its capital.
    small = "A|An|The|Your|All|Every|Everyone|Someone|Somebody's|Three|Nine|What|Why|Where"
    return re.sub(rf"^({small})\b", lambda word: word[0].lower(), card.text).rstrip(".")
