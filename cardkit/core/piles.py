"""Finding, copying and filling the piles and state that an engine declares."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import TYPE_CHECKING, Any

from cardkit.core.cards import Card
from cardkit.core.events import Place

if TYPE_CHECKING:
    from cardkit.core.engine import Engine


def piles_of(engine: "Engine") -> dict[Place, list[Any]]:
    """Every pile, by its name and its seat."""
    found: dict[Place, list[Any]] = {}
    for name, one in engine._declared.piles.items():
        if one.each_seat:
            for seat, pile in enumerate(getattr(engine, name)):
                found[name, seat] = pile
        else:
            found[name, None] = getattr(engine, name)
    return found


def hand_of(engine: "Engine", seat: int) -> list[Any]:
    """The seat's pile of `hands`, if the game has those."""
    hands = engine._declared.piles.get("hands")
    return getattr(engine, hands.name)[seat] if hands and hands.each_seat else []


def census(engine: "Engine") -> list[Any]:
    """Every card, wherever it is. No move may change how many there are of each."""
    return [card for pile in (*piles_of(engine).values(), engine.laid_out()) for card in pile]


def copied(value: Any) -> Any:
    """A copy of mutable state that shares nothing which can change."""
    if value is None or isinstance(value, list | dict | set):
        return _deep(value)
    return value.copy()


def _deep(value: Any) -> Any:
    """As deepcopy, which is too slow for a playtest."""
    if type(value) is list:
        return [_deep(item) for item in value]
    if type(value) is dict:
        return {key: _deep(item) for key, item in value.items()}
    return value if isinstance(value, int | str | Card) else deepcopy(value)


def shuffled_with(engine: "Engine", pile: list[Any]) -> set[Any]:
    """The cards that a deal has just put in a pile, and all that were shuffled with them."""
    cards = set(pile)
    return cards.union(*(one for one in engine._chance.outcomes if not cards.isdisjoint(one)))


def fill_usual_gaps(engine: "Engine", dealt: "Engine | None") -> None:
    """Fill each pile from the cards that its like in `dealt` was dealt from, or else from any."""
    deck, alike = engine.cards(), defaultdict(list)
    for place, pile in piles_of(engine).items():
        usual = shuffled_with(dealt, piles_of(dealt)[place]) if dealt else ()
        alike[frozenset(usual or deck)].append(pile)
    for usual_cards in sorted(alike, key=len):
        piles = alike[usual_cards]
        unseen = Counter(deck) - Counter(census(engine))
        cards = [card for card in unseen.elements() if card in usual_cards]
        if len(cards) < sum(pile.count(None) for pile in piles):
            cards = list(unseen.elements())
        fill_gaps(engine, piles, cards)


def fill_gaps(engine: "Engine", piles: Sequence[list[Any]], unseen: Iterable[Any]) -> None:
    """Shuffle the `unseen` cards, and deal one in the place of each None."""
    gaps = [(pile, at) for pile in piles for at, card in enumerate(pile) if card is None]
    cards = list(unseen)
    while len(cards) < len(gaps):  # A position may hold more cards than the deck has.
        cards += engine.cards()
    for (pile, at), card in zip(gaps, engine.shuffled(cards) if gaps else (), strict=False):
        pile[at] = card
