"""Games in progress, kept on the server so that a reload finds them.

The browser holds only a ticket: a record would show it every hidden card.
"""

import os
import re
import secrets
import time
from pathlib import Path

from platformdirs import user_data_path

from cardkit.core import record

KEEP_DAYS = 30
KEEP_GAMES = 500


def folder() -> Path:
    chosen = os.environ.get("CARDKIT_DATA_DIR")
    return (Path(chosen) if chosen else user_data_path("cardkit", appauthor=False)) / "tables"


def new_ticket() -> str:
    return secrets.token_hex(16)


def put(ticket: str, data: bytes) -> None:
    path = folder() / f"{ticket}.json"
    if not path.exists():
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        _tidy()
    record.write_file(path, data)


def get(ticket: object) -> bytes | None:
    if not (isinstance(ticket, str) and re.fullmatch(r"[0-9a-f]{32}", ticket)):
        return None
    path = folder() / f"{ticket}.json"
    return record.read_file(path) if path.exists() else None


def _tidy() -> None:
    oldest = time.time() - KEEP_DAYS * 86400
    try:
        saved = [(path.stat().st_mtime, path) for path in folder().glob("?" * 32 + ".json")]
    except FileNotFoundError:
        return  # Another table is tidying at this moment.
    for rank, (changed, path) in enumerate(sorted(saved, reverse=True), 1):
        if rank >= KEEP_GAMES or changed < oldest:
            path.unlink(missing_ok=True)
