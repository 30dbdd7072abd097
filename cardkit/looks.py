"""How each game's cards look: on paper, and in a sentence."""

import re
from typing import Any

from cardkit.core.cards import Face, checked_face
from cardkit.core.catalog import GameSpec, spec_of
from cardkit.core.engine import Engine
from cardkit.core.machinery import new_engine
from cardkit.core.rules import Rules
from cardkit.core.tracing import answered, explained
from cardkit.games.awesome.engine import AwesomeRules
from cardkit.games.cqns.engine import CqnsRules
from cardkit.games.signed_deck import SUITS, SYMBOLS, DeckRules

SEAT_COLOURS = ("#b8352c", "#1c62b5", "#8a5a00", "#7a3fb0", "#0b7268", "#b02a75")  # as on the felt
SHAPES = "●▲■◆✚▼"  # of each seat's C-QNS cards, as on the screen


def spelled(spec: GameSpec, sentence: str) -> str:
    """A sentence with this game's cards as they look."""
    return signs_and_suits(sentence) if issubclass(spec.engine, DeckRules) else sentence


def signs_and_suits(sentence: str) -> str:
    def card(found: re.Match[str]) -> str:
        suit = SYMBOLS[found[3]] + "\ufe0e" if found[3] else ""  # a glyph, not an emoji
        return found[1].replace("-", "−") + found[2] + suit

    return re.sub(r"(?<!\w)([+-])(\d+)([SHDCMT]?)\b", card, sentence)


@explained
def faces(rules: Rules, players: int) -> list[Face]:
    """Every card to print."""
    engine = new_engine(rules, players)
    cards = answered(engine, "cards", engine.cards())
    if isinstance(engine, DeckRules):
        in_order = sorted(cards, key=lambda card: (list(SUITS).index(card.suit), card))
        return [_signed(card) for card in in_order]
    if isinstance(engine, CqnsRules):
        numbers = [_numbered(number, seat) for seat in engine.seats for number in sorted(cards)]
        return [Face("✦", "centre", framed=True), *numbers]
    if isinstance(engine, AwesomeRules):
        return [_worded(card) for card in cards]
    return [checked_face(engine.face(card)) for card in cards]


@explained
def named_faces(rules: Rules, players: int) -> list[tuple[str, Face]]:
    """The same, each with a name to call it by."""
    if spec_of(rules.game).credit:
        return [(face.text, face) for face in faces(rules, players)]
    engine = new_engine(rules, players)
    return [(str(card), checked_face(engine.face(card))) for card in engine.cards()]


def face_of(engine: Engine, card: Any) -> Face:
    """How one card of any game looks."""
    if isinstance(engine, DeckRules):
        return _signed(card)._replace(colour="red" if card.suit in "HD" else "black")
    if isinstance(engine, AwesomeRules):
        return _worded(card)
    return checked_face(engine.face(card))


def _signed(card: Any) -> Face:
    text, suit = signs_and_suits(card.face), SUITS[card.suit]
    label = suit if card.number else f"{suit} · wild"
    return Face(text, label, text, SYMBOLS[card.suit], framed=card.sign < 0, back="±")


def _numbered(number: int, seat: int) -> Face:
    shape = SHAPES[seat]
    return Face(str(number), f"deck {seat + 1}", str(number), shape, back=f"{shape} C-QNS")


def _worded(card: Any) -> Face:
    if card.kind == "A":
        return Face(card.text, "Awesome", mark="★", framed=True, back="★ Awesome")
    return Face(card.text, "Idea", mark="✎", back="✎ Idea")
