"""The database that all kernels of one server share."""

import errno
import re
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import ceil
from pathlib import Path
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.core.words import counted
from cardkit.rooms.limits import Rate
from cardkit.things import Things, data_folder, id_of, new_id

STEPS = (
    "schema.sql",
    "version-2.sql",
    "version-3.sql",
)  # Each makes the next version of the database.
VERSION = len(STEPS)
FILE = "rooms.sqlite3"
# No vowels, so a code spells no word.
LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
# Less than a page waits before it says that the connection is lost.
WAIT_SECONDS = 5
_SETTINGS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=1",  # On macOS, a plain fsync does not reach the disk.
    # Before 3.51.3, SQLite can corrupt a database that is checkpointed while others write.
    # Its own checkpoints do not keep them out, as `scrub` does.
    "wal_autocheckpoint=0",
    "foreign_keys=1",
    "secure_delete=1",
)
_START_AFRESH = (
    "Put a backup in its place, or move it out of the data folder to start with no classes and "
    "no rooms. Then start cardkit again."
)
_FAULTS = {
    (sqlite3.SQLITE_BUSY,): "Another program has locked the rooms, on the computer that runs "
    "cardkit. Close it, and try again. The games so far are safe.",
    (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR): "The disk is full or failing, on the computer "
    "that runs cardkit. Free some space, and try again. The games so far are safe.",
    (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN): "The data folder cannot be written to. "
    "Allow that, or start cardkit with another --data-dir. The games so far are safe.",
    (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB): f"{FILE} is damaged. {_START_AFRESH}",
}


class StoreFailed(CardkitError):
    """The database could not be read or written. What it held is unchanged."""


def _advice(error: BaseException) -> str:
    """What is wrong with the database, and what to do. Empty for a fault of our own."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if isinstance(error, OSError):
        code = sqlite3.SQLITE_FULL if error.errno == errno.ENOSPC else sqlite3.SQLITE_CANTOPEN
    return next((advice for codes, advice in _FAULTS.items() if code in codes), "")


class Store:
    """One connection. Its owner sees to it that one thread uses it at a time."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or data_folder()
        path = self.folder / FILE
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not path.exists():
                self._create(path)
            # SQLite would take an empty file for a new database, and delete its log.
            if not path.stat().st_size:
                raise StoreFailed(f"{FILE} has been emptied. {_START_AFRESH}")
            self._connect(path)
        except (OSError, sqlite3.Error, StoreFailed) as error:
            why = _advice(error.__cause__ or error) or error
            raise StoreFailed(f"Cannot open the rooms in {self.folder}. {why}") from None

    def _create(self, path: Path) -> None:
        """It is made under another name, so that a file of this name is never empty."""
        draft = path.with_name(f".{new_id()}.tmp")
        try:
            draft.touch(mode=0o600)
            self._connect(draft)
            self.close()
            if path.exists():
                return
            # The log of a database that was moved away must not be applied to this one.
            with suppress(FileNotFoundError):
                path.with_name(f"{FILE}-wal").rename(path.with_name(f"{FILE}-wal.{new_id()}"))
            path.with_name(f"{FILE}-shm").unlink(missing_ok=True)
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)

    def _connect(self, path: Path) -> None:
        """Open it, and bring it up to this version."""
        self._db = sqlite3.connect(
            path, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._db.create_function("id_of", 1, id_of)
        if (version := self.value("PRAGMA user_version")) > VERSION:
            raise CardkitError(
                f"{path} is from a newer cardkit (version {version}; this one reads up to "
                f"{VERSION}). Upgrade cardkit, or choose another --data-dir."
            )
        for setting in _SETTINGS:
            self.run(f"PRAGMA {setting}")
        if version < VERSION:
            with self.writing():
                for step in STEPS[self.value("PRAGMA user_version") :]:
                    script = Path(__file__).with_name(step).read_text(encoding="utf-8")
                    for statement in re.split(r";(?: +--.*)?\n", script):
                        self.run(statement)
                self.run(f"PRAGMA user_version={VERSION}")

    def run(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            if advice := _advice(error):
                raise StoreFailed(f"That was not done. {advice}") from error
            raise

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.run(sql, *values)), None)

    @contextmanager
    def reading(self, begin: str = "BEGIN") -> Iterator[None]:
        """Everything inside sees one moment."""
        if self._db.in_transaction:
            yield
            return
        self.run(begin)
        try:
            yield
            self.run("COMMIT")
        finally:
            self._db.rollback()

    def writing(self) -> Any:
        """Everything inside happens, or nothing does, and nobody else writes meanwhile."""
        return self.reading("BEGIN IMMEDIATE")

    def close(self) -> None:
        self._db.close()

    def things(self, name: str) -> Things:
        """A folder of things, beside the database."""
        return Things(self.folder / "things", name)

    def key(self, name: str, letters: int = 32) -> str:
        """A secret of this server's, which outlives a restart."""
        fresh = random_letters(letters).lower()
        self.run("INSERT OR IGNORE INTO keys VALUES (?, ?)", name, fresh)
        return str(self.value("SELECT secret FROM keys WHERE name = ?", name))

    def check_rate(self, rate: Rate, who: str) -> None:
        # A try that seems to lie in the future was made before the clock was set back.
        sql = "SELECT until FROM tries WHERE kind = ? AND who = ? AND until BETWEEN ? AND ?"
        now = time.time()
        recent = self.run(f"{sql} ORDER BY until", rate.name, who, now, now + 60 * rate.minutes)
        if len(recent) >= rate.tries:
            wait = counted(ceil((recent[0][0] - time.time()) / 60), "minute")
            raise CardkitError(
                f"That is too many {rate.name}: {rate.tries} in {rate.minutes} minutes is the "
                f"limit. Try again in {wait}."
            )

    def spend(self, *tries: tuple[Rate, str]) -> None:
        """Count one try against each rate, or refuse if any is used up."""
        with self.writing():
            self.run("DELETE FROM tries WHERE until < ?", time.time())
            for rate, who in tries:
                self.check_rate(rate, who)
                until = time.time() + 60 * rate.minutes
                self.run("INSERT INTO tries VALUES (?, ?, ?)", rate.name, who, until)

    def scrub(self) -> None:
        """Empty the write-ahead log, where deleted rows linger. Nobody can write meanwhile."""
        self.run("PRAGMA wal_checkpoint(TRUNCATE)")


def random_letters(count: int) -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(count))
