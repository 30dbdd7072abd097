"""Pupils' folders whose class is gone, as when a damaged database has been moved away."""

import io
import zipfile
from functools import cache

from cardkit.rooms.member import PUPILS_FOLDER
from cardkit.rooms.store import Store
from cardkit.things import Things, id_of


@cache
def _numbered_folders() -> frozenset[str]:
    """Before version 3 of the database, a pupil's folder was named for their row."""
    return frozenset(id_of(f"pupil {number}") for number in range(1, 10_000))


def find(store: Store) -> list[Things]:
    # The folders are listed first, so that a pupil who joins meanwhile is not taken for a stray.
    names = sorted(folder.name for folder in store.folder.glob("things/*"))
    known = {folder for (folder,) in store.run("SELECT folder FROM pupils")}
    return [
        store.things(name)
        for name in names
        if name not in known and (name.startswith(PUPILS_FOLDER) or name in _numbered_folders())
    ]


def archive(store: Store) -> bytes:
    """A zip of their stories, games and decks, in a folder for each pupil."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for number, things in enumerate(find(store), 1):
            for file, content in things.files():
                zipped.writestr(f"pupil-{number}/{file}", content)
    return data.getvalue()


def delete(store: Store) -> None:
    for things in find(store):
        things.delete_all()
