"""The greedy Ultimate Awesome bot. It understands no jokes: it goes by tags and by taste."""

import re
from collections.abc import Sequence
from random import Random
from zlib import crc32

from cardkit.bots.simple import Greedy, RandomBot
from cardkit.games.awesome.deck import Card
from cardkit.games.awesome.engine import AwesomeView
from cardkit.games.awesome.moves import ACCEPT, SIT_OUT, Move

PRIME = 1009
SCATTERED = [crc32(str(n).encode()) % 1000 / 2200 for n in range(PRIME)]  # each less than a half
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


def fits(view: AwesomeView, awesomes: Sequence[Card], ideas: Sequence[Card]) -> list[list[float]]:
    """For each Idea, how well it suits each card: 1 for a shared tag, and less for taste."""
    # The cards turned up come from the seed, and so give each seat a taste that lasts the game.
    taste = 131 * (view.seat or 0) + 37 * view.turned_up[0].number + 17 * view.turned_up[-1].number
    cards, table = [(card.tags, 59 * card.number) for card in awesomes], []
    for idea in ideas:
        mixed, tags = taste + 101 * idea.number, idea.tags
        liking = SCATTERED[mixed % PRIME]
        table.append(
            [len(tags & theirs) + liking + SCATTERED[(mixed + n) % PRIME] for theirs, n in cards]
        )
    return table


class GreedyAwesome(Greedy[AwesomeView, Move]):
    reads = ("step", "hand", "turned_up", "drafted", "awesome", "rounds", "game")

    def pick(self, view: AwesomeView, moves: Sequence[Move], rng: Random) -> Move:
        if view.step == "take":
            table = fits(view, [move.cards[0] for move in moves], view.hand)
            best = [max(answers) for answers in zip(*table, strict=True)] or [0]
            return moves[best.index(min(best))]
        if view.step == "switch":
            uses = dict(zip(view.hand, map(max, fits(view, view.coming, view.hand)), strict=True))
            enough = 0.8 * sum(uses.values()) / len(uses)
            return max(moves, key=lambda move: sum([enough - uses[idea] for idea in move.cards]))
        if view.step == "submit":
            return _answer(view, moves)
        if view.step == "choose" and (awesome := view.awesome):
            table = fits(view, [awesome], [move.cards[0] for move in moves])
            return moves[table.index(max(table))]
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
    reads = ("rounds", "game")

    def choose(self, view: AwesomeView, moves: Sequence[Move], rng: Random) -> Move:
        return _spoken(view, super().choose(view, moves, rng), rng)


def _spoken(view: AwesomeView, move: Move, rng: Random) -> Move:
    if move.verb != "claim":
        return move
    pairs = [pair for pair in view.pairs(view.seat or 0) if pair.awesome in move.cards]
    sentences = [
        rng.choice(forms).format(_mid_sentence(pair.awesome), _mid_sentence(pair.idea))
        for forms, pair in zip((OPENINGS, MIDDLES, CLOSINGS), pairs, strict=True)
        if pair.idea
    ]
    return move._replace(story=" ".join(sentences))


def _answer(view: AwesomeView, moves: Sequence[Move]) -> Move:
    """Hand out Ideas to this card and those to come, best fits first, and play this card's."""
    assert view.awesome
    table = fits(view, [view.awesome, *view.coming], view.hand)
    pairs = [(fit, idea, card) for idea, row in enumerate(table) for card, fit in enumerate(row)]
    answered, used = set(), set()
    for _, idea, card in sorted(pairs, reverse=True):
        if card not in answered and idea not in used:
            if card == 0:
                return Move("submit", (view.hand[idea],))
            answered.add(card)
            used.add(idea)
    if SIT_OUT in moves and (view.ask.runs_short(view.players) or not view.hand):
        return SIT_OUT
    return Move("submit", (view.hand[table.index(max(table))],))


def _mid_sentence(card: Card) -> str:
    # Only a word that cannot be a name loses its capital.
    small = "A|An|The|Your|All|Every|Everyone|Someone|Somebody's|Three|Nine|What|Why|Where"
    return re.sub(rf"^({small})\b", lambda word: word[0].lower(), card.text).rstrip(".")
