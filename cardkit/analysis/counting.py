"""Counting a game's moves and its luck of the deal. Worker processes import this."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from cardkit.core.declarations import NOBODY
from cardkit.core.engine import Engine
from cardkit.core.machinery import chance_of, declared_by, has_reactions
from cardkit.core.moves import Move
from cardkit.core.piles import piles_of
from cardkit.core.referee import legal_moves, reactions
from cardkit.core.rules import Rules

Name = tuple[str, str]  # a kind of move, and a card of it, or else ""


class Counted(NamedTuple):
    """One game. Each count is of times offered and times chosen, by seat and name."""

    moves: int
    finished: bool
    winners: tuple[int, ...]
    counts: dict[tuple[int, Name], list[int]]
    picks: dict[str, list[int]]  # by card: the same, at decisions where it could have been left
    luck: dict[tuple[int, str], float]  # how many more copies a seat was dealt than chance expects
    own: set[str]  # the kinds of move that are a user's or a variant's, and not a built-in game's


class MoveCounter:
    """Watches one game after another. A move is named by its kind, such as "play", and cards."""

    def __init__(self, engine: Engine) -> None:
        self.deck = {str(card) for card in engine.cards()}
        self.rules, self.reacts = engine.rules, has_reactions(engine.rules)
        self._known: dict[str, tuple[str, list[str]]] = {}
        self._written: set[str] = set()
        self._begin()

    def _begin(self) -> None:
        self.made: list[tuple[int, Any]] = []
        self.counts = defaultdict[tuple[int, Name], list[int]](lambda: [0, 0])
        self.picks = defaultdict[str, list[int]](lambda: [0, 0])
        self.luck = Luck(self.rules)

    def finished(self, engine: Engine, moves: int) -> Counted:
        """The game that has just ended. It is then ready for the next."""
        self.luck.look(engine)
        counts = dict(self.counts), dict(self.picks), dict(self.luck.extra)
        own = {self._split(verb)[0] for verb in self._written}
        self._begin()
        return Counted(moves, bool(engine.outcome), engine.winners, *counts, own)

    def names(self, moves: Iterable[Any]) -> dict[Name, int]:
        """Each name, and how many of these moves have it."""
        cards_by_verb = defaultdict[str, list[Any]](list)
        for move in moves:
            if type(move) is Move:
                self._written.add(move.verb)
            cards_by_verb[move.verb] += ("", *move.cards)
        found = defaultdict[Name, int](int)
        for verb, cards in cards_by_verb.items():
            kind, in_words = self._split(verb)
            for card, count in Counter([*cards, *in_words]).items():
                found[kind, str(card)] += count
        return found

    def _split(self, verb: str) -> tuple[str, list[str]]:
        """A move that is all words may have its cards and numbers among them."""
        if verb not in self._known:
            words = verb.split()
            kept = [w for w in words if w not in self.deck and not w.lstrip("+-").isdigit()]
            self._known[verb] = " ".join(kept) or "a card", [w for w in words if w in self.deck]
        return self._known[verb]

    def __call__(self, engine: Engine, seat: int, move: Any, offered: list[Any]) -> None:
        self.made.append((seat, move))
        self.luck.look(engine)
        if seat not in engine.to_move() or not offered:
            offered = legal_moves(engine, seat)
        chosen, names = self.names([move]), self.names(offered)
        self._count(seat, names | chosen, chosen)
        uses = defaultdict[str, int](int)
        for (_, card), count in names.items():
            uses[card] += count
        taken = {card for _, card in chosen}
        for card, count in uses.items():
            if card and not (card in taken and count >= len(offered)):
                self.picks[card][0] += 1
                self.picks[card][1] += card in taken
        for other in engine.seats if self.reacts else ():
            if other != seat:
                self._count(other, self.names(reactions(engine, other)), ())

    def _count(self, seat: int, offered: Iterable[Name], chosen: Iterable[Name]) -> None:
        for name in offered:
            self.counts[seat, name][0] += 1
        for name in chosen:
            self.counts[seat, name][1] += 1


class Luck:
    """Credits each card that chance turns up to the seat that gets it, or may take it first."""

    def __init__(self, rules: Rules) -> None:
        piles = declared_by(rules).piles
        self._face_down = {name for name, pile in piles.items() if pile.seen_by is NOBODY}
        self.extra = defaultdict[tuple[int, str], float](float)
        self._piles: dict[Any, list[Any]] = {}
        self._round, self._shuffles, self._can_draw = -1, 0, True

    def look(self, engine: Engine) -> None:
        """Call it after the deal, and after each move."""
        before, shuffles = self._piles, chance_of(engine).outcomes
        if (
            engine.rounds_played == self._round
            and len(shuffles) == self._shuffles
            and not self._can_draw
        ):
            return
        now = self._piles = {place: pile[:] for place, pile in piles_of(engine).items()}
        hidden = [place for place in now if place[0] in self._face_down]
        if engine.rounds_played != self._round:
            pool = [card for pile in shuffles[self._shuffles :] for card in pile]
            self._credit(engine, pool, [card for place in hidden for card in now[place]], {})
        elif len(shuffles) == self._shuffles:  # If not, what a pile held at the draw is not known.
            for place in hidden:
                if len(now[place]) < len(before[place]):
                    self._credit(engine, before[place], now[place], before)
        self._round, self._shuffles = engine.rounds_played, len(shuffles)
        self._can_draw = any(now[place] for place in hidden)

    def _credit(self, engine: Engine, pool: list[Any], kept: list[Any], before: Any) -> None:
        odds, got = Counter(pool), [list[Any]() for _ in engine.seats]
        left = odds - Counter(kept)
        # Seats' piles come first, since a card in a shared one may only equal one that was dealt.
        for place in sorted(self._piles, key=lambda place: place[1] is None):
            if place[0] not in self._face_down:
                new = (Counter(self._piles[place]) - Counter(before.get(place, ()))) & left
                left -= new
                got[engine.current if place[1] is None else place[1]] += new.elements()
        for seat, cards in enumerate(got):
            for card in cards:
                self.extra[seat, str(card)] += 1
            for card, copies in odds.items() if cards else ():
                self.extra[seat, str(card)] -= len(cards) * copies / len(pool)
