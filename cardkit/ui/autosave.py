"""Games in progress, kept on the server so that a reload finds them.

The browser holds only a ticket: a record would show it every hidden card.
"""

import hashlib
import os
import re
import secrets
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

from cardkit.core.errors import CardkitError
from cardkit.core.folders import data_folder
from cardkit.core.game import Game
from cardkit.core.saving import Variants, load
from cardkit.rooms.visitor import Visitor

KEEP_DAYS = 30
KEEP_GAMES = 500
# Whose it is, by network address and by browser, and then the secret.
_TICKET = r"(?:([0-9a-f]{8})-([0-9a-f]{8})-)?[0-9a-f]{32}"


def folder() -> Path:
    return data_folder() / "tables"


class Autosave:
    def __init__(self, visitor: Visitor | None = None) -> None:
        owner = (visitor.address, visitor.device) if visitor else ()
        self._owner = [hashlib.sha256(part.encode()).hexdigest()[:8] for part in owner]
        self._tickets: WeakKeyDictionary[Game, str] = WeakKeyDictionary()
        self._written: set[str] = set()
        self.unopened: dict[str, str] = {}  # why not, by ticket

    def keep(self, game: Game) -> None:
        # A fetched game gets a ticket of its own, since a duplicated tab may hold the old one.
        ticket = self._tickets.get(game, "")
        if ticket not in self._written:
            ticket = "-".join([*self._owner, secrets.token_hex(16)])
            with suppress(OSError):  # Saving says what is wrong with the folder.
                folder().mkdir(mode=0o700, parents=True, exist_ok=True)
                _tidy()
        game.save(folder() / f"{ticket}.json")
        self._tickets[game] = ticket
        self._written.add(ticket)

    def tickets(self, games: Iterable[Game]) -> list[str]:
        """Theirs, and those that could not be opened this time."""
        return [*(self._tickets[game] for game in games if game in self._tickets), *self.unopened]

    def fetch(self, tickets: Iterable[object], variants: Variants) -> list[Game]:
        """The games that are still there, and that open."""
        games = []
        for ticket in map(str, tickets):
            path = folder() / f"{ticket}.json"
            # Unlike Path.exists, this does not raise for a folder that may not be read.
            if re.fullmatch(_TICKET, ticket) and os.path.exists(path):  # noqa: PTH110
                try:
                    games.append(load(path, variants=variants))
                    self._tickets[games[-1]] = ticket
                except CardkitError as error:
                    self.unopened[ticket] = str(error)
        return games


def _tidy() -> None:
    """Make room for one more game. Whoever has the most gives way, with their oldest."""
    oldest, kept = time.time() - KEEP_DAYS * 86400, {}
    for changed, path in sorted((path.stat().st_mtime, path) for path in folder().glob("*.json")):
        if ticket := re.fullmatch(_TICKET, path.stem):
            if changed < oldest:
                path.unlink(missing_ok=True)
            else:
                kept[path] = ticket.groups()
    while len(kept) >= KEEP_GAMES:
        browsers, networks = Counter(kept.values()), Counter(owner[0] for owner in kept.values())
        path = max(kept, key=lambda path: (networks[kept[path][0]], browsers[kept[path]]))
        path.unlink(missing_ok=True)
        del kept[path]
