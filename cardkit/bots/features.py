"""Describing a seat's view and its moves by features that any game has, for a bot that learns.

A feature is a small tuple, such as ("play", "hand", "suit", 2): a card is played whose suit the
hand holds twice. They are worked out from the view alone, and from what the class declares.
They hold only numbers and text, so that they are quick to send to another process.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cache, cached_property, lru_cache
from statistics import quantiles
from typing import Any, NamedTuple

from cardkit.core.cards import Card
from cardkit.core.declarations import EVERYBODY, OTHERS, OWNER
from cardkit.core.engine import Engine
from cardkit.core.events import RoundEnded, Shown
from cardkit.core.machinery import declared_by, new_engine, open_teams
from cardkit.core.rules import Rules
from cardkit.core.sightings import Sighting

Features = list[Hashable]
Part = tuple[str, str, Any]  # of a move: its verb, which part, and that part's value
SMALL_DECK = 20  # different cards
FEW = 10  # cards in a pile, for each of them to be a feature
RECALLED = 3  # of the latest moves that named a card, and of the latest cards shown
MOVES_RECALLED = 40


class Traits(NamedTuple):
    """A card's fields. `all` has its name too."""

    numbers: tuple[tuple[str, float], ...]
    kinds: tuple[tuple[str, Any], ...]
    all: tuple[tuple[str, Any], ...]


@lru_cache(maxsize=8192)
def traits_of(card: Any) -> Traits:
    if isinstance(card, Card):
        fields = dict(card._fields)
    elif isinstance(card, int):
        fields = {"number": card}
    else:
        fields = (
            dict(zip(getattr(card, "_fields", ()), card, strict=False))
            if isinstance(card, tuple)
            else {}
        )
        fields = fields or getattr(card, "__dict__", {})
    numbers = tuple((name, value) for name, value in fields.items() if type(value) in (int, float))
    kinds = tuple((name, value) for name, value in fields.items() if type(value) in (str, bool))
    return Traits(numbers, kinds, (*numbers, *kinds, ("", str(card))))


class Summary:
    """What is worth knowing of some cards."""

    def __init__(self, cards: tuple[Any, ...]) -> None:
        self.size, self.top = len(cards), dict(traits_of(cards[-1]).numbers)
        self.counts = Counter([trait for card in cards for trait in traits_of(card).all])
        self.totals = defaultdict[str, float](int)
        self.highest: dict[tuple[str, Any], float] = {}  # of each number, among each kind
        for card in cards:
            traits = traits_of(card)
            for name, value in traits.numbers:
                self.totals[name] += value
                for kind in (None, *traits.kinds):
                    self.highest[name, kind] = max(value, self.highest.get((name, kind), value))


summary_of = lru_cache(maxsize=4096)(Summary)


def coarse(number: float) -> int:
    """One of a few sizes, with a sign: 0, 1, 2 to 3, 4 to 7, and so on."""
    size = int(abs(number) + 0.5).bit_length()
    return size if number > 0 else -size


class Describer:
    """Describes the moments of one rule set."""

    def __init__(self, rules: Rules, players: int) -> None:
        plan, self.players = declared_by(rules), players
        self.piles = plan.piles
        usual = vars(Engine)["_declarations"]
        self.state = [name for name in (*plan.public, *plan.turn_secrets) if name not in usual]
        self.each_seat = list(plan.each_seat)
        self.lowest_wins = rules.game.lowest_wins
        self.partners = {seat: team for team in open_teams(rules, players) for seat in team}
        self.by_name = {str(card): card for card in new_engine(rules, players).cards()}
        numbers = defaultdict[str, list[float]](list)
        for card in self.by_name.values():
            for name, value in traits_of(card).numbers:
                numbers[name].append(value)
        self._cuts = {name: quantiles(some) for name, some in numbers.items() if some[1:]}
        self.levels = cache(self._levels)
        self._parts: dict[Hashable, tuple[Part, ...]] = {}

    def _levels(self, card: Any) -> tuple[tuple[str, Any], ...]:
        """The deck's quartiles that its numbers are over, so that near numbers are learnt alike."""
        found = []
        for name, value in traits_of(card).numbers:
            found += [(f"{name} over", cut) for cut in self._cuts.get(name, ()) if value > cut]
        return tuple(found)

    def parts(self, move: Any) -> tuple[Part, ...]:
        """Its verb, each of its cards, and its target. A card or a number in its words is one."""
        key = tuple(move)
        if key not in self._parts:
            words, cards = [], list(move.cards)
            for word in move.verb.split():
                if word in self.by_name or word.lstrip("+-").isdecimal():
                    cards.append(self.by_name[word] if word in self.by_name else int(word))
                else:
                    words.append(word)
            verb, target = " ".join(words), getattr(move, "target", None)
            if type(target) is int or (target is not None and str(target) in self.by_name):
                cards.append(target)
            elif target is not None:
                verb = f"{verb} {target}"
            parts: list[Part] = [(verb, "verb", None)]
            parts += [(verb, "card", card) for card in cards]
            if not move.cards and cards:  # It is a choice of its own, as a bid is.
                parts.append((f"{verb} {cards}", "verb", None))
            if (seat := getattr(move, "seat", None)) is not None:
                parts.append((verb, "seat", (seat, *cards[:1])))
            self._parts[key] = tuple(parts)
        return self._parts[key]


describer_of = lru_cache(maxsize=64)(Describer)


class Moment:
    """One view, described. `context` is the features that do not depend on the move."""

    def __init__(self, describer: Describer, view: Any) -> None:
        self.describer, self.view, seat = describer, view, view.seat
        self.seen, self.scores = vars(view), [float(score) for score in view.scores]
        self.piles: list[tuple[Hashable, Summary]] = []
        self.own: Features = [("turn", coarse(view.turns // describer.players))]
        self.sizes: Features = []
        for name, pile in describer.piles.items():
            if pile.seen_by is OWNER:
                self._add(name, self.seen[pile.own_name], own=name != "hands")
            elif pile.seen_by is EVERYBODY and not pile.each_seat:
                self._add(name, self.seen[name])
            elif pile.seen_by in (EVERYBODY, OTHERS):
                piles, team = self.seen[name], describer.partners.get(seat, (seat,))
                if pile.seen_by is EVERYBODY:
                    self._add(name, piles[seat], own=True)
                self._add((name, "ours"), sum((piles[s] for s in team if s != seat), ()))
                self._add(
                    (name, "theirs"), sum((p for s, p in enumerate(piles) if s not in team), ())
                )
            elif pile.counted and not pile.each_seat:
                self.sizes.append((name, coarse(self.seen[pile.size_name])))
        self.words: list[tuple[str, Any]] = []  # state that a card's field might equal
        self.numbers: list[tuple[str, float]] = []
        values = [(name, self.seen[name]) for name in describer.state]
        values += [(name, self.seen[name][seat]) for name in describer.each_seat]
        for name, value in values:
            if type(value) in (int, float):
                self.numbers.append((name, value))
            elif value is None or type(value) in (str, bool):
                self.words.append((name, value))
            elif type(value) is Card:
                self.words.append((name, str(value)))

    def _add(self, label: Hashable, cards: tuple[Any, ...], own: bool = False) -> None:
        if cards:
            self.piles.append((label, summary := summary_of(cards)))
            if own:
                held = [(kind, n) for kind, n in summary.counts.items() if kind[0] == ""]
                self.own += [(label, kind, min(n, 4)) for kind, n in held[:FEW]]

    @cached_property
    def context(self) -> Features:
        view = self.view
        others = [score for seat, score in enumerate(self.scores) if seat != view.seat]
        best = (min if self.describer.lowest_wins else max)(others, default=0)
        found: Features = [(), ("seat", view.seat), ("waited for", view.seat in view.to_move)]
        found += [*self.own, *self.sizes, *self.words]
        numbers = [*self.numbers, ("lead", self.scores[view.seat] - best)]
        numbers += [("score", self.scores[view.seat]), ("best other score", best)]
        for label, summary in self.piles:
            found.append((label, "size", min(summary.size, 15)))
            found += [(label, "top", *one) for one in summary.top.items()]
            if summary.size <= FEW:
                found += [(label, kind, min(n, 3)) for kind, n in summary.counts.items()]
                numbers += [((label, name), total) for name, total in summary.totals.items()]  # type: ignore[misc]
        for name, value in numbers:
            found += [(name, value), (name, "thirds", value // 3), (name, "size", coarse(value))]
        return found

    def of_card(self, verb: str, card: Any) -> Features:
        """What it is, and how it compares with each pile and with the state."""
        traits = traits_of(card)
        levels = self.describer.levels(card)
        # Each card of a big deck comes too seldom to learn much about it alone.
        general = (*traits.kinds, *levels) or traits.all
        alone = traits.all[-1:] if len(self.describer.by_name) <= SMALL_DECK else general
        found: Features = [(verb, trait) for trait in (*traits.all, *levels)]
        found += [(verb, trait, one) for one in self.own for trait in alone]
        for label, summary in self.piles:
            counts, size = summary.counts, min(summary.size, 4)
            found += [
                (verb, label, one[0], min(counts[one], 4)) for one in traits.all if one in counts
            ]
            for name, value in traits.numbers:
                for kind in traits.kinds or (None,):
                    if (best := summary.highest.get((name, kind))) is None:
                        continue
                    beats = (value > best) - (value < best)
                    found.append((verb, label, name, "beats", beats))
                    found.append((verb, label, size, name, "beats", beats))
                    found.append((verb, label, name, "by", coarse(value - best)))
                    if size < 4:  # such as a trick
                        found += [(verb, label, "beats", beats, level) for level in levels]
        for name, word in self.words:
            fits = None if word is None else any(word == value for _, value in traits.all)
            found += [(verb, name, fits, trait) for trait in general]
        for name, number in self.numbers:
            found += [
                (verb, name, field, coarse(value - number)) for field, value in traits.numbers
            ]
        return found

    def of_seat(self, verb: str, seat: int) -> Features:
        """Who a move is aimed at."""
        view, mine = self.view, self.view.seat
        found: Features = [(verb, "places on", (seat - mine) % view.players)]
        found.append((verb, "ahead by", coarse(view.scores[seat] - view.scores[mine])))
        found.append((verb, "partner", seat in self.describer.partners.get(mine, ())))
        if sizes := self.seen.get("hand_sizes"):
            found += [
                (verb, "holds", coarse(sizes[seat])),
                (verb, "fewest", sizes[seat] == min(sizes)),
            ]
        return found


class Heard:
    """What one seat has lately heard of the cards that were named or shown in this round."""

    def __init__(self, sightings: Sequence[Sighting]) -> None:
        self.named: dict[Any, list[tuple[str, int | None, int | None]]] = {}  # verb, by, at
        self.shown: list[tuple[str, int | None]] = []  # each card, and who was last aimed at
        aimed_at = None
        for seen in sightings[-MOVES_RECALLED:]:
            if seen.move is not None:
                aim = getattr(seen.move, "seat", None)
                aimed_at = aimed_at if aim is None else aim
                for card in seen.move.cards:
                    self.named.setdefault(card, []).append((seen.move.verb, seen.mover, aim))
            for event in seen.events:
                if event[0] is Shown:
                    self.shown += [(str(card), aimed_at) for card in event[1] if card is not None]
                elif event[0] is RoundEnded:
                    self.named, self.shown = {}, []

    def of_verb(self, verb: str) -> Features:
        return [(verb, "shown", card) for card, _ in self.shown[-1:]]

    def of_seat(self, verb: str, mine: int, seat: int, *cards: Any) -> Features:
        """What has passed between this seat, that one and that card."""

        def who(other: int | None) -> str:
            return "them" if other == seat else "me" if other == mine else "another"

        found: Features = [(verb, "shown", card, who(aim)) for card, aim in self.shown[-RECALLED:]]
        for card in cards:
            latest = self.named.get(card, [])[::-1][:RECALLED]
            found += [(verb, n, did, who(by), who(aim)) for n, (did, by, aim) in enumerate(latest)]
            found.append((verb, "named", len(latest)))
        return found
