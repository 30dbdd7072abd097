"""Compiling the site's Python, and splitting it by when it is needed.

The build runs this in Pyodide, under Node. It plays through the pages, to see which modules each
stage imports, and so that a user's game which cannot run there fails now.
"""

import gzip
import json
import marshal
import re
import sys
import sysconfig
import warnings
from collections.abc import Iterator, Mapping
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cardkit import markup
from cardkit.bots import play_out
from cardkit.core.catalog import GAMES
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.hosting.site import app, boot
from cardkit.puzzles import kinds
from cardkit.ui import notebooks
from cardkit.ui.boards import board_for
from cardkit.ui.guides import GUIDES

LIBRARY = Path("/python")  # where the worker looks for the standard library
FIRST, REST = "games", "rest"  # the stage that a first move waits for, and modules in none
READ_THEIR_DOCSTRINGS = ("cardkit", "pyodide", "_pyodide")
# What is needed besides compiled modules. A user's code is loaded from its source.
DATA = (
    "added.json",
    "own/*/*",
    "cardkit/**/*.css",  # for a hand-in
    "cardkit/**/*.csv",
    "cardkit/**/*.sql",
    "**/*.ipynb",
    "pydantic_core/*.so",
)


class Rehearsal:
    def __init__(self) -> None:
        self.page = ""
        self.answer = app.start("./", "/rehearsal", lambda page: setattr(self, "page", page))

    def do(self, action: str, arg: str = "") -> None:
        message = {"do": action, "arg": arg, "revision": sys.maxsize}
        if error := json.loads(self.answer(json.dumps(message))).get("error"):
            raise CardkitError(error)

    def games(self) -> None:
        for name, spec in GAMES.items():
            self.do("arrive", f"play={name}&seed=1")
            for action in ("hint", "tick", "panel:rules", "panel:file", "download"):
                self.do(*action.split(":"))
            play_out(new_game(name, seed=1), "greedy" if spec.credit else "random")
            if GUIDES.get(spec.name):
                self.do("arrive", f"learn={name}")
        for address in (*(f"puzzle={kind}" for kind in kinds()), "things"):
            self.do("arrive", address)
        self.do("arrive", "puzzle=sets")
        self.do("hand_in")

    def lessons(self) -> None:
        for number, _ in enumerate(notebooks.paged_lessons(), 1):
            self.do("arrive", f"lesson={number}")

    def workbooks(self) -> None:
        for editor in filter(None, (board_for(spec).editor for spec in GAMES.values())):
            data = editor.to_file(editor.example, ".xlsx")
            editor.from_file(data, len(data))


def _rehearsed(out: Path) -> dict[str, str]:
    """The stage at which each module is first imported. The lobby is drawn on the way."""
    rehearsal, stages = Rehearsal(), dict[str, str]()
    rehearsal.do("hello")
    (out / "lobby.html").write_text(rehearsal.page, encoding="utf-8")
    plays = {FIRST: rehearsal.games, "lessons": rehearsal.lessons, "workbooks": rehearsal.workbooks}
    for stage, play in plays.items():
        play()
        used = (getattr(module, "__spec__", None) for module in list(sys.modules.values()))
        stages = {spec.name: stage for spec in used if spec} | stages
    return stages


def _sources() -> Iterator[tuple[Path, str, bytes]]:
    """For each module: the folder that it is imported from, its path in that, and its text."""
    with ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as library:
        yield from ((LIBRARY, n, library.read(n)) for n in library.namelist() if n.endswith(".py"))
    for file in sorted(set(app.HOME.rglob("*.py")) - set(app.HOME.glob("own/*/*"))):
        yield app.HOME, file.relative_to(app.HOME).as_posix(), file.read_bytes()


def _compiled(root: Path, path: str, source: bytes) -> bytes:
    level = 0 if path.startswith(READ_THEIR_DOCSTRINGS) else 2
    # By their paths, `slips` tells a library's lines from a user's.
    folder = root if path.startswith("cardkit/") else sysconfig.get_path("stdlib")
    code = compile(source, f"{folder}/{path}", "exec", dont_inherit=True, optimize=level)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _write_bundle(path: Path, files: Mapping[str, bytes]) -> None:
    """A line of JSON with each file's size, and then their bytes. A browser unpacks it quickly."""
    sizes = json.dumps({name: len(data) for name, data in files.items()}).encode()
    path.write_bytes(gzip.compress(b"".join([sizes, b"\n", *files.values()]), mtime=0))


def _write_zip(path: Path, files: Mapping[str, bytes]) -> None:
    with ZipFile(path, "w") as archive:
        for name, data in files.items():
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED, 9)  # undated, so that it repeats


def pack(out: Path) -> None:
    """Write lobby.html, two bundles with all that the games need, and zip files of the rest."""
    warnings.simplefilter("ignore")
    markup.compile_to(app.TEMPLATES)
    stages, index = _rehearsed(out), {}
    first: dict[Path, dict[str, bytes]] = {LIBRARY: {}, app.HOME: {}}
    later: dict[str, dict[str, bytes]] = {}
    for root, path, source in _sources():
        module = re.sub(r"(/__init__)?\.py$", "", path).replace("/", ".")
        stage = stages.get(module, REST)
        if stage == FIRST or (root / path).parent == app.TEMPLATES:
            first[root][f"{root}/{path}c"] = _compiled(root, path, source)
            continue
        index[module] = part = f"{stage}.zip"
        if stage == REST:
            later.setdefault(part, {})[path] = source
        else:
            later.setdefault(part, {})[f"{path}c"] = _compiled(root, path, source)
    data = (file for pattern in DATA for file in sorted(app.HOME.glob(pattern)))
    first[app.HOME] |= {str(file): file.read_bytes() for file in data}
    first[app.HOME][str(boot.INDEX)] = json.dumps(index).encode()
    _write_bundle(out / "python.bundle", first[LIBRARY])
    _write_bundle(out / "cardkit.bundle", first[app.HOME])
    for part, files in later.items():
        _write_zip(out / part, files)


def main(out: str) -> str:
    """Returns why the site cannot be packed, if it cannot."""
    try:
        pack(Path(out))
    except CardkitError as error:
        return str(error)
    return ""
