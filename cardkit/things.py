"""The store: all that one person has typed, played or computed, a file for each thing.

A file is a line of JSON that describes the thing, and then its bytes. The browser is sent only
ids, since a game's bytes hold every hidden card.
"""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from cardkit.core.errors import CardkitError, short_text
from cardkit.core.record import write_file

OWN = "own"  # the folder of the computer's owner
FOLDER_VARIABLE = "CARDKIT_DATA_DIR"
MOST_THINGS = 1_000
MOST_SPARE = 50
RECOUNT_SECONDS = 2
VISITORS_BYTES = 10**9  # of all visitors and pupils together
LONGEST_NAME = 60
ENDINGS = {"game": "json", "deck": "txt", "story": "txt", "report": "report", "file": "thing"}


def data_folder() -> Path:
    """Where cardkit keeps what it stores."""
    from platformdirs import user_data_path  # which the static site has not

    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen) if chosen else user_data_path("cardkit", appauthor=False)


def file_stem(words: str) -> str:
    """Somebody's words as a file's name, safe on any system."""
    return re.sub(r"\W+", "-", words).strip("-")


def new_id() -> str:
    return secrets.token_hex(8)


class Thing(BaseModel):
    format: Literal["cardkit-thing"] = "cardkit-thing"
    version: Literal[1] = 1
    id: str = Field(default_factory=new_id)
    kind: Literal["game", "deck", "story", "report", "memo", "file"]
    title: str = ""
    name: str = ""  # what its owner calls it
    rules: str = ""
    players: str = ""
    progress: str = ""
    notes: int = 0
    spare: bool = False  # nobody has worked on it: it is kept for a reload, and not listed
    state: dict[str, Any] = {}  # what its page needs, beyond the bytes
    series: str = ""  # of a game: its stories' ids are made from this, which its copies share
    parent: str = ""  # the address of the lesson that a game was opened from
    part: str = ""  # which go at that lesson a game, or a story about it, belongs to
    saved: float = 0
    digest: str = ""  # of the bytes, as they were last read or written

    @property
    def label(self) -> str:
        return self.name or self.title

    @property
    def when(self) -> str:
        moment = time.localtime(self.saved)
        return f"{moment.tm_mday} {time.strftime('%b %Y, %H:%M', moment)}"


def id_of(text: str) -> str:
    """The id of a thing that is found by what it is about."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


class Things:
    """One person's folder, which is `name` inside `root`."""

    def __init__(self, root: Path, name: str = OWN) -> None:
        self.root, self.name, self.folder = root, name, root / name
        self.own = Path(name).parts[0] == OWN
        self.met_damage = False  # whether something that was looked for turned out to be damaged
        self.worked_on = False  # whether anything worth keeping has been saved
        self._memos: dict[str, dict[str, Any]] = {}
        self._used, self._counted = 0, -inf  # by all visitors, and when that was last counted

    def _path(self, id: str) -> Path:
        return self.folder / f"{id if re.fullmatch('[0-9a-f]{16}', id) else 'none'}.thing"

    def _described(self, path: Path) -> Thing | None:
        try:
            with path.open("rb") as file:
                return Thing.model_validate_json(file.readline())
        except ValidationError:
            return _damaged(path)
        except OSError:
            return None

    def read(self, id: str) -> tuple[Thing, bytes] | None:
        """A thing and its bytes. One that is damaged comes whole, as the kind "file"."""
        path = self._path(id)
        with _explained():
            try:
                whole = path.read_bytes()
            except (FileNotFoundError, NotADirectoryError):
                return None
        description, _, data = whole.partition(b"\n")
        with suppress(ValidationError):
            thing = Thing.model_validate_json(description)
            if thing.digest == hashlib.sha256(data).hexdigest():
                return thing, data
        return _damaged(path), whole

    def all(self) -> list[Thing]:
        """With the memos and the spare things, in no order."""
        with suppress(OSError):
            return list(filter(None, map(self._described, self.folder.glob("*.thing"))))
        return []

    def listed(self) -> list[Thing]:
        """The latest first."""
        shown = (thing for thing in self.all() if thing.kind != "memo" and not thing.spare)
        return sorted(shown, key=lambda thing: -thing.saved)

    def find(self, id: str, kind: str) -> tuple[Thing, bytes] | None:
        """None if there is no such thing, or if it is damaged, which `met_damage` then tells."""
        found = self.read(id)
        if found and found[0].kind == "file":
            self.met_damage = True
        return found if found and found[0].kind == kind else None

    def open(self, id: str, kind: str = "") -> tuple[Thing, bytes]:
        """With no `kind`, a damaged thing is given too."""
        found = self.read(id)
        if found and kind in ("", found[0].kind):
            return found
        if found and found[0].kind == "file":
            raise CardkitError(
                f"That {kind} is damaged, or is from a newer cardkit. What is left of it can be "
                "downloaded from My things."
            )
        raise CardkitError("That is not among your things. It was deleted, or is somebody else's.")

    def save(self, thing: Thing, data: bytes) -> None:
        """If another tab has changed it since it was read, `thing` becomes a copy with a new id."""
        found, digest = self.read(thing.id), hashlib.sha256(data).hexdigest()
        stored = found[0] if found else None
        if stored and stored.kind == "file":  # What is left of it may still be wanted.
            with _explained():
                self._path(thing.id).rename(self._path(new_id()))
            stored = None
        if stored and stored.digest not in (thing.digest, digest):
            if digest == thing.digest:  # This tab has only looked.
                return
            thing.id, stored = new_id(), None
        with _explained():
            if stored:
                thing.name = stored.name
            else:
                self._make_room(thing.spare, len(data))
        # One that is dated but has never been read is moving in, and keeps its date.
        when = thing.saved if thing.saved and thing.digest in ("", digest) else time.time()
        spare = thing.spare and not thing.name
        self._write(
            thing.model_copy(update={"saved": when, "digest": digest, "spare": spare}), data
        )
        thing.saved, thing.digest = when, digest
        self.worked_on = self.worked_on or not spare

    def _write(self, thing: Thing, data: bytes) -> None:
        write_file(self._path(thing.id), thing.model_dump_json().encode() + b"\n" + data)

    def _make_room(self, for_a_spare: bool, size: int) -> None:
        """Only spare things make way, the oldest first."""
        for folder in (self.root, self.folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Reading every description is slow, so it is done only where a limit may be reached.
        full = len(os.listdir(self.folder)) >= MOST_THINGS  # noqa: PTH208
        things = self.all() if full or for_a_spare else []
        spare = sorted((thing for thing in things if thing.spare), key=lambda one: one.saved)
        while spare and (len(spare) >= MOST_SPARE or len(things) >= MOST_THINGS):
            oldest = spare.pop(0)
            self.delete(oldest.id)
            things.remove(oldest)
        if len(things) >= MOST_THINGS:
            raise CardkitError(f"My things holds {MOST_THINGS:,} at most. Delete some.")
        if not self.own:
            self._make_room_on_the_server(size)

    def _make_room_on_the_server(self, size: int) -> None:
        self._used += size
        if self._used < VISITORS_BYTES / 2 and time.monotonic() < self._counted + RECOUNT_SECONDS:
            return
        sizes = _visitors_files(self.root)
        self._used, self._counted = sum(sizes.values()) + size, time.monotonic()
        excess = sum(sizes.values()) - VISITORS_BYTES
        if excess <= 0:
            return
        described = ((self._described(path), path) for path in sizes)
        for _, path in sorted((one.saved, path) for one, path in described if one and one.spare):
            path.unlink(missing_ok=True)
            excess -= sizes[path]
            if excess <= 0:
                return
        raise CardkitError("This server has no more room for its visitors' things.")

    def rename(self, id: str, name: str) -> None:
        thing, data = self.open(id)
        thing.name = short_text(name, "A name", LONGEST_NAME)
        if thing.kind != "file":
            self._write(thing, data)

    def delete(self, id: str) -> None:
        with _explained():
            self._path(id).unlink(missing_ok=True)

    def delete_all(self) -> None:
        """The folder stays only if other people's are inside it."""
        with _explained(), suppress(FileNotFoundError):
            for path in self.folder.iterdir():
                if path.is_file():
                    path.unlink()
            if not any(self.folder.iterdir()):
                self.folder.rmdir()
        self._memos.clear()

    def take_copies(self, other: "Things") -> dict[str, str]:
        """Copy another folder's things here, and replace none. Returns each one's id here."""
        ids = {}
        with _explained():
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for listed in other.all():
            thing, data = other.open(listed.id)
            if self.read(thing.id):
                if thing.kind == "memo":
                    continue
                thing.id = id_of(f"{other.name} {thing.id}")
            if thing.kind == "file":
                write_file(self._path(thing.id), data)
            else:
                self._write(thing, data)
            ids[listed.id] = thing.id
        return ids

    def files(self) -> Iterator[tuple[str, bytes]]:
        """A name and the bytes for each thing that is listed, to go in a download."""
        for listed in self.listed():
            thing, data = self.open(listed.id)
            yield f"{thing.kind}-{thing.id}.{ENDINGS[thing.kind]}", data

    def recall(self, name: str) -> dict[str, Any]:
        """What a page has asked to be remembered under this name."""
        found = None
        with suppress(CardkitError):  # The page opens all the same, and says if it cannot save.
            found = self.find(id_of(f"memo {name}"), "memo")
        self._memos[name] = found[0].state if found else {}
        return dict(self._memos[name])

    def remember(self, name: str, state: dict[str, Any]) -> None:
        if state == self._memos.get(name):
            return
        memo = Thing(id=id_of(f"memo {name}"), kind="memo", state=state)
        if state:
            self.save(memo, b"")
        else:
            self.delete(memo.id)
        self._memos[name] = state


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise CardkitError(f"The data folder cannot be used: {error.strerror}.") from None


def _damaged(path: Path) -> Thing:
    title = "A file that is damaged, or from a newer cardkit"
    return Thing(id=path.stem, kind="file", title=title, saved=path.stat().st_mtime)


def _visitors_files(root: Path) -> dict[Path, int]:
    """The size of each, leaving out the computer's owner's."""
    sizes = {}
    for folder in root.iterdir():
        if folder.name != OWN:
            for path in folder.rglob("*.thing"):
                with suppress(FileNotFoundError):  # Its owner has just deleted it.
                    sizes[path] = path.stat().st_size
    return sizes
