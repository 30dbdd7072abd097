"""Games in progress, kept on the server so that a reload finds them.

The browser holds only a ticket: a record would show it every hidden card.
"""

import re
import secrets
import time
from collections.abc import Iterable
from pathlib import Path
from weakref import WeakKeyDictionary

from cardkit.core.folders import data_folder
from cardkit.core.game import Game
from cardkit.core.saving import Variants, load

KEEP_DAYS = 30
KEEP_GAMES = 500


def folder() -> Path:
    return data_folder() / "tables"


class Shelf:
    def __init__(self) -> None:
        self._tickets: WeakKeyDictionary[Game, str] = WeakKeyDictionary()
        self._written: set[str] = set()

    def keep(self, game: Game) -> None:
        # A fetched game gets a ticket of its own, since a duplicated tab may hold the old one.
        if self._tickets.get(game) not in self._written:
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            _tidy()
            self._tickets[game] = secrets.token_hex(16)
            self._written.add(self._tickets[game])
        game.save(folder() / f"{self._tickets[game]}.json")

    def tickets(self, games: Iterable[Game]) -> list[str]:
        return [self._tickets[game] for game in games if game in self._tickets]

    def fetch(self, tickets: Iterable[object], variants: Variants) -> list[Game]:
        """The games that are still there."""
        games = []
        for ticket in map(str, tickets):
            path = folder() / f"{ticket}.json"
            if re.fullmatch(r"[0-9a-f]{32}", ticket) and path.exists():
                games.append(load(path, variants=variants))
                self._tickets[games[-1]] = ticket
        return games


def _tidy() -> None:
    oldest = time.time() - KEEP_DAYS * 86400
    try:
        saved = [(path.stat().st_mtime, path) for path in folder().glob("?" * 32 + ".json")]
    except FileNotFoundError:
        return  # Another table is tidying at this moment.
    for rank, (changed, path) in enumerate(sorted(saved, reverse=True), 1):
        if rank >= KEEP_GAMES or changed < oldest:
            path.unlink(missing_ok=True)
