"""Forms made from a game's options, and the game that a filled one asks for."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Base64Bytes, BaseModel

from cardkit.bots import bot_names
from cardkit.core import record
from cardkit.core.bot import Bot
from cardkit.core.catalog import GameSpec, rules_in_words
from cardkit.core.dealing import set_up
from cardkit.core.declarations import Option, options_of
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.core.piles import piles_of
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import (
    Rules,
    Variant,
    variant_help,
    variant_name,
    variant_source,
    variant_title,
)
from cardkit.core.variants import by_their_names, make_rules
from cardkit.core.words import plain, quoted
from cardkit.ui.actions import Form
from cardkit.ui.controller import PACES, Aids
from cardkit.ui.local_controller import LocalController

Pace = Literal["slow", "steady", "quick"]


class Upload(BaseModel):
    """Of a file that is too big, the browser sends only the size."""

    size: int
    data: Base64Bytes


def typed_number(text: str) -> Any:
    """A whole number, or else the text, for the message that will refuse it."""
    typed = plain(text)
    whole = len(typed) < 40 and re.fullmatch(r"[+-]?(\d+|\d{1,3}(,\d{3})+)(\.0{1,2})?", typed)
    return int(typed.replace(",", "").partition(".")[0]) if whole else text.strip()


def uploaded_game(file: Upload, own: Sequence[Variant]) -> Game:
    if file.size > record.MAX_BYTES:
        raise record.too_big()
    return from_bytes(file.data, own)


def offered(spec: GameSpec, own: Sequence[Variant]) -> list[Variant]:
    """The game's variants, and the user's own that belong to it, which win a clash of names."""
    return [
        *by_their_names([*spec.variants, *(v for v in own if issubclass(v, spec.engine))]).values()
    ]


def variants_of(spec: GameSpec, rules: Rules, own: Sequence[Variant]) -> list[dict[str, Any]]:
    """Each that is offered, with the options that it adds and their values."""
    usual = {option.name for option in options_of(spec.engine)}
    return [
        {
            "name": variant_name(variant),
            "title": variant_title(variant),
            "help": variant_help(variant, rules),
            "source": variant_source(variant),
            "on": variant in rules.variants,
            "options": [
                (option, dict(rules).get(option.name, option.default))
                for option in options_of(variant)
                if option.name not in usual
            ],
        }
        for variant in offered(spec, own)
    ]


def rules_panel(game: Game, own: Sequence[Variant]) -> dict[str, Any]:
    spec = game.spec
    return {
        "options": [
            (option, getattr(game.rules, option.name)) for option in options_of(spec.engine)
        ],
        "variants": variants_of(spec, game.rules, own),
        "in_force": rules_in_words(game.tree.line[0].engine),
        "changes": game.rules.changes(),
    }


def rules_from(form: Form, spec: GameSpec, old: Rules, own: Sequence[Variant]) -> Rules:
    known = offered(spec, own)
    ticked = [variant for variant in known if f"variant:{variant_name(variant)}" in form]
    used = {option.name for kind in (spec.engine, *ticked) for option in options_of(kind)}
    for variant in known:
        for option in options_of(variant):
            usual = option.default, dict(old).get(option.name, option.default)
            if option.name in form.keys() - used and _filled_in(form, option, old) not in usual:
                title = variant_title(variant)
                raise CardkitError(
                    f"“{option.label}” needs {title}. Tick it, or put the value back."
                )
    fields = [option for kind in (spec.engine, *ticked) for option in options_of(kind)]
    options = {option.name: _filled_in(form, option, old) for option in fields}
    labels = {option.name: f"“{option.label}”" for option in fields}
    return make_rules(spec, options | {"variants": ticked}, known, labels)


def _filled_in(form: Form, option: Option, old: Rules) -> Any:
    if isinstance(option.default, bool):
        return option.name in form  # A browser leaves unticked boxes out of a form.
    if option.name not in form:
        return dict(old).get(option.name, option.default)
    if option.low is None or option.high is None:
        return form[option.name]
    low, high = map(option.on_screen, (option.low, option.high))
    number = whole_number(typed_number(form[option.name]), f"“{option.label}”", low, high)
    return number - option.seat


def dealt_again(game: Game, rules: Rules, same_deal: bool) -> Game:
    def dealt(rules: Rules, position: dict[str, Any] | None) -> Game:
        seed = game.seed if same_deal else None
        return set_up(rules, game.players, seed, position, game.names)

    fresh = dealt(rules, None)
    if not (same_deal and game.position):
        return fresh
    # A position lays out its own cards, and so would overrule a rule that changes the deal.
    alike = piles_of(fresh.engine) == piles_of(dealt(game.rules, None).engine)
    return dealt(rules, game.position) if alike else fresh


def seat_choices(game: Game, own: Mapping[str, Bot]) -> dict[str, str | Bot]:
    """Who can take a seat, by the label that the form and the record use."""
    return {**{name: name for name in ("human", *bot_names(game.spec))}, **own}


def seating_from(
    form: Form, controller: LocalController, own: Mapping[str, Bot]
) -> tuple[Game, list[str | Bot], Aids]:
    """The same game in other hands, or a new deal if the number of players has changed."""
    game, old, choices = controller.game, controller.aids, seat_choices(controller.game, own)
    if form["players"] not in map(str, game.spec.players):
        raise CardkitError(f"{game.spec.title} cannot have {quoted(form['players'])} players.")
    players = int(form["players"])
    names = [form.get(f"name:{seat}", "") for seat in range(players)]
    seats = [choices[form.get(f"seat:{seat}", "greedy")] for seat in range(players)]
    arithmetic = "arithmetic" in form if controller.board.has_arithmetic else old.arithmetic
    if players == game.players:
        game.names = names
    else:
        game = set_up(game.rules, players, None, None, names)
    pace = PACES.get(form.get("pace", ""), old.pace)
    return game, seats, Aids("open_hands" in form, arithmetic, pace=pace)
