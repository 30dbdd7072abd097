"""A game at one screen as one of the things that are kept, and back."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from cardkit.bots import bot_names
from cardkit.core import saving
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.record import read_file
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import changes_of
from cardkit.core.words import listed
from cardkit.things import Thing, id_of
from cardkit.ui.controller import Aids
from cardkit.ui.local_controller import LocalController, Peek, usual_seats
from cardkit.ui.platform import Platform

MOST_TICKETS = 200


def seated(platform: Platform, game: Game, aids: Aids) -> LocalController:
    """A game with the players that it was saved with. A bot that is not here becomes greedy."""
    known = {name: name for name in ("human", *bot_names(game.spec))} | platform.bots
    return LocalController(game, [known.get(who, "greedy") for who in usual_seats(game)], aids)


def describe(thing: Thing, controller: LocalController) -> None:
    game, steps = controller.game, controller.marks()
    who = zip(game.names, controller.labels, strict=True)
    thing.title, thing.rules = game.spec.title, changes_of(game.rules)
    thing.players = listed(
        name if label == "human" else f"{name} ({label} bot)" for name, label in who
    )
    over = game.tree.line[-1].engine.outcome is not None
    thing.progress = "finished" if over else f"move {controller.length}"
    thing.notes = sum(bool(step.note) for step in steps)
    worked_on = thing.notes or game.ratings or any(step.seconds is not None for step in steps)
    thing.spare = thing.spare and not worked_on
    thing.state = state_of(controller)


def state_of(controller: LocalController) -> dict[str, Any]:
    """What the table knows, and the game's record does not."""
    peeks = [list(peek) for peek in controller.peeks]
    return {
        "aids": controller.aids._asdict(),
        "peeks": peeks,
        "paused": controller.paused,
        "at": controller.at,
        "earlier": controller.earlier,
    }


def record_of(game: Game) -> bytes:
    """Without the move that is on show, so that a tab which only looks changes nothing."""
    tree, at = game.tree, game.tree.at
    tree.at = len(tree.line) - 1
    try:
        return saving.to_bytes(game)
    finally:
        tree.at = at


def reopen(platform: Platform, thing: Thing, data: bytes) -> tuple[LocalController, Thing]:
    game = from_bytes(data, platform.variants)
    game.go_to(min(thing.state.get("at", game.tree.at), len(game.tree.line) - 1))
    controller = seated(platform, game, Aids(**thing.state.get("aids", {})))
    controller.peeks = [Peek(*peek) for peek in thing.state.get("peeks", ())]
    controller.earlier = thing.state.get("earlier", "")
    controller.paused &= thing.state.get("paused", True)
    return controller, thing


def adopt(platform: Platform, tickets: Iterable[object]) -> bool:
    """Move in the games from before there were things, for which a browser still holds tickets."""
    adopted = False
    for ticket in list(map(str, tickets))[:MOST_TICKETS]:
        path = platform.folder / "tables" / f"{ticket}.json"
        if not re.fullmatch("[0-9a-f-]{32,50}", ticket):
            continue
        # One that cannot be moved now stays where it is, until the next visit.
        with suppress(CardkitError, OSError):
            data = read_file(path)
            thing = Thing(id=id_of(ticket), kind="game", title="A saved game")
            thing.saved = path.stat().st_mtime
            with suppress(CardkitError):  # Opening it will say why.
                describe(thing, seated(platform, from_bytes(data, platform.variants), Aids()))
            platform.things.save(thing, data)
            path.unlink()
            adopted = True
    return adopted
