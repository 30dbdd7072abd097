"""Addresses that hold a deal, or a moment of a game, and so mean the same on any device."""

import hashlib
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from pydantic import BaseModel

from cardkit.bots import find_bot, per_seat
from cardkit.core import saving
from cardkit.core.catalog import find_game
from cardkit.core.dealing import moves_only, set_up
from cardkit.core.decks import Deck
from cardkit.core.declarations import options_of
from cardkit.core.errors import CardkitError, unknown
from cardkit.core.game import Game
from cardkit.core.machinery import declared_by
from cardkit.core.piles import piles_of
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import variant_name
from cardkit.core.variants import make_rules
from cardkit.core.words import option_key, quoted, shown
from cardkit.ui.controller import Aids
from cardkit.ui.decks import SITE_OPTIONS
from cardkit.ui.forms import typed_number
from cardkit.ui.local_controller import LocalController
from cardkit.ui.pages.base import LONGEST_ADDRESS

MOST_UNPACKED = 250_000  # bytes in a moment's record
WORDS = ("players", "seed", "variants", "seats", "arithmetic")  # besides a game's options


def to_deal(controller: LocalController) -> str:
    """In words if they can say it, as `play=eins&players=3&seed=7&hand_size=5&…`.

    Every option is named, so that the link keeps its rules when a default changes.
    """
    game, start = controller.game, _as_at(controller, 0)
    words = {"play": game.name, "players": game.players, "seed": game.seed}
    if variants := ",".join(map(variant_name, game.rules.variants)):
        words["variants"] = variants
    if declared_by(game.rules).decks and (packed := _packed(start, controller)):
        return packed  # A designer's deck is likely to be edited.
    words |= {name: _in_a_link(value) for name, value in game.rules}
    if controller.labels != ["human", *["greedy"] * (game.players - 1)]:
        words["seats"] = ",".join(controller.labels)
    address = urlencode(words | _aids(controller), safe=",")
    with suppress(CardkitError):
        again, _ = opened(dict(parse_qsl(address)))
        if again.rules == game.rules and piles_of(again.engine) == piles_of(start.engine):
            return address
    return _packed(start, controller)


def _in_a_link(value: object) -> str:
    """A deck is too long, so it is named by a digest of its cards."""
    if isinstance(value, Deck):
        return value.digest
    if isinstance(value, BaseModel):
        return hashlib.sha256(value.model_dump_json().encode()).hexdigest()[:12]
    return value if isinstance(value, str) else shown(value).replace(" ", "")


def to_moment(controller: LocalController) -> str:
    """The game up to the move on show, without names or notes. Empty if that is too long."""
    return _packed(_as_at(controller, controller.at), controller)


def _as_at(controller: LocalController, move: int) -> Game:
    game = moves_only(controller.game, move)
    game.seats = list(controller.labels)
    return game


def _aids(controller: LocalController) -> dict[str, str]:
    return {} if controller.aids.arithmetic else {"arithmetic": "off"}


def _packed(game: Game, controller: LocalController) -> str:
    data = saving.to_bytes(game)
    moment = urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    address = urlencode({"moment": moment} | _aids(controller))
    return address if len(address) <= LONGEST_ADDRESS and len(data) <= MOST_UNPACKED else ""


def opened(query: dict[str, str]) -> tuple[Game, Aids]:
    """The game that a link holds. Anybody may have written it."""
    words = {option_key(name): value for name, value in query.items() if name != "projector"}
    if (sums := words.pop("arithmetic", "on").lower()) not in ("on", "off"):
        raise CardkitError(f"In a link, arithmetic is on or off, not {quoted(sums)}.")
    aids = Aids(arithmetic=sums == "on")
    return _unpacked(words["moment"]) if "moment" in words else _dealt(words), aids


def _dealt(words: dict[str, str]) -> Game:
    spec = find_game(words.pop("play"))
    players, seed = (
        typed_number(words.pop(name)) if name in words else None for name in ("players", "seed")
    )
    variants, seats = (
        words.pop(name, "").lower().replace(",", " ").split() for name in ("variants", "seats")
    )
    for who in set(seats) - {"human"}:
        find_bot(who, spec, also=["human"])
    options = spec.option_names()
    for name in words.keys() - options:
        raise unknown("option", name, [*WORDS, *sorted(options)])
    usual = SITE_OPTIONS.get(spec.name, {})
    given: dict[str, Any] = {**usual, **words, "variants": variants}
    for option in options_of(spec.engine):
        if isinstance(option.default, Deck | BaseModel) and option.name in words:
            decks = {_in_a_link(deck): deck for deck in (option.default, *usual.values())}
            if words[option.name] not in decks:
                raise CardkitError("This link is for another deck. Ask for the game as a file.")
            given[option.name] = decks[words[option.name]]
    rules = make_rules(spec, given)
    game = set_up(rules, len(seats) or None if players is None else players, seed, None, None)
    if seats:
        game.seats = per_seat(seats, game.players)
    return game


def _unpacked(moment: str) -> Game:
    stream = zlib.decompressobj()
    with suppress(ValueError, zlib.error):
        data = stream.decompress(urlsafe_b64decode(f"{moment}=="), MOST_UNPACKED + 1)
        if len(data) > MOST_UNPACKED:
            raise CardkitError("This game is too long for a link. Ask for it as a file.")
        if stream.eof:
            return from_bytes(data)
    raise CardkitError("This link is damaged, or has been cut short. Ask for it again.")
