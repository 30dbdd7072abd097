"""Reading a user's games, variants and bots from a file of Python."""

import ast
import hashlib
import inspect
import json
import linecache
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib.util import decode_source
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any

from cardkit.authoring import add_game, unwritten
from cardkit.bots import BUILT_IN
from cardkit.core.bot import BOTS, Bot
from cardkit.core.catalog import GAMES, GameSpec, register, spec_behind
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, RulesError
from cardkit.core.record import FilePath, read_file
from cardkit.core.rules import variant_name
from cardkit.core.tracing import described, is_own
from cardkit.core.variants import make_rules
from cardkit.core.words import listed, quoted
from cardkit.decks import images, spreadsheets

MAX_BYTES = 1_000_000
VARIABLE = "CARDKIT_CODE"  # names the server's copy of its --load files, for its kernels


def load_code(path: FilePath) -> list[str]:
    """Run a file of Python, and make its games, variants and bots known. Returns their names.

    It can do whatever you can, so load only what you trust.
    """
    return _run(*_read(path))


def _read(path: FilePath) -> tuple[str, str]:
    data = read_file(path, MAX_BYTES)
    file = Path(path).resolve()
    if len(data) > MAX_BYTES:
        raise CardkitError(f"A file of code is {MAX_BYTES // 10**6} MB at most.")
    if file.suffix == ".ipynb":
        raise CardkitError(f"{file.name} is a notebook. Copy its classes into a .py file.")
    try:
        return str(file), decode_source(data)
    except (SyntaxError, UnicodeDecodeError):
        raise CardkitError(f"{file.name} is not UTF-8 text. Save it as UTF-8.") from None


def undoable() -> Callable[[], None]:
    """A way back to the games, variants and bots that are known now."""
    specs, bots = [(spec, spec.variants[:]) for spec in GAMES.values()], dict(BOTS)

    def undo() -> None:
        GAMES.clear()
        for spec, variants in specs:
            spec.variants[:] = variants
            register(spec)
        BOTS.clear()
        BOTS.update(bots)

    return undo


def _run(file: str, source: str) -> list[str]:
    """All of a file is added, or none of it."""
    undo = undoable()
    try:
        return _added(*_classes(file, source), file)
    except Exception as error:
        undo()
        if isinstance(error, SyntaxError):
            told = f"Line {error.lineno}, “{(error.text or '').strip()}”: {error.msg}."
        else:
            told = described(error)
    raise RulesError.told(f"{Path(file).name} cannot be loaded. {told}")


def _classes(file: str, source: str) -> tuple[list[Any], str]:
    """Those that the file defines, and a fingerprint that comments and spacing do not change."""
    tree = ast.parse(source, file)
    code = hashlib.sha256(ascii(_shape(tree)).encode()).hexdigest()[:12]
    linecache.cache[file] = len(source), None, source.splitlines(True), file
    if (folder := str(Path(file).parent)) not in sys.path:
        sys.path.append(folder)
    module = ModuleType(f"loaded_{code}")
    module.__file__ = file
    # Dataclasses look their module up. Once it is gone, worker processes are sent whole classes.
    sys.modules[module.__name__] = module
    try:
        exec(compile(tree, file, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    found = [one for one in vars(module).values() if isinstance(one, type)]
    return [one for one in dict.fromkeys(found) if one.__module__ == module.__name__], code


def _shape(node: object) -> object:
    """A syntax tree without its empty fields, which differ from one Python to the next."""
    if isinstance(node, ast.AST):
        fields = {name: _shape(one) for name, one in ast.iter_fields(node) if one not in (None, [])}
        return type(node).__name__, fields
    return [*map(_shape, node)] if isinstance(node, list) else node


def _added(classes: Sequence[Any], code: str, file: str) -> list[str]:
    names = []
    for cls in classes:
        if not issubclass(cls, Engine | Bot):
            continue
        cls._code, cls._file = code, file
        bot = issubclass(cls, Bot)
        unfinished = inspect.isabstract(cls) if bot else unwritten(cls)
        if cls.__name__[0] == "_" or (unfinished and cls.__subclasses__()):
            continue
        _check_name(cls, file)
        if bot:
            _add_bot(cls)
        elif (spec := spec_behind(cls)) and spec.engine is not cls:
            _add_variant(spec, cls)
        else:
            add_game(cls)
        names.append(variant_name(cls))
    if not names:
        raise CardkitError(
            "It has no game, variant or bot: no subclass of cardkit.Engine, of a game or of "
            "cardkit.Bot."
        )
    return names


def _check_name(cls: type, file: str) -> None:
    """A file may be loaded again, but may not take the place of another file's class."""
    spec = spec_behind(cls)
    rivals: list[type] = [one.engine for one in GAMES.values()]
    if issubclass(cls, Bot):
        rivals = list(BOTS.values())
    elif spec and spec.engine is not cls:
        rivals = list(spec.variants)
    for rival in rivals:
        theirs = vars(rival).get("_file", file)
        if variant_name(rival) == variant_name(cls) and theirs != file:
            raise CardkitError(f"{theirs} and {file} both have a class {cls.__name__}. Rename one.")


def bot_in(path: FilePath) -> Any:
    """Run a file, and give the class of its one bot. Nothing is made known by name."""
    bots = [cls for cls in _classes(*_read(path))[0] if issubclass(cls, Bot)]
    bots = [cls for cls in bots if cls.__name__[0] != "_" and not cls.__subclasses__()]
    if not bots:
        raise CardkitError("It has no bot: no class that extends cardkit.Bot.")
    if bots[1:]:
        names = listed(cls.__name__ for cls in bots)
        raise CardkitError(f"It has the bots {names}. Start the names of all but one with _.")
    return bots[0]


def _add_variant(spec: GameSpec, variant: type[Engine]) -> None:
    name = variant_name(variant)
    others = [v for v in spec.variants if not (variant_name(v) == name and is_own(v))]
    make_rules(spec, {"variants": [variant]}, others)
    spec.variants[:] = [*others, variant]


def _add_bot(bot: type[Bot]) -> None:
    if (name := variant_name(bot)) in ("human", *BUILT_IN):
        raise CardkitError(f"cardkit has a player called '{name}' already. Rename your class.")
    try:
        bot()
    except TypeError as error:
        raise CardkitError(
            f"The bot {quoted(name)} needs a choose(), and a default for each argument: {error}."
        ) from None
    BOTS[name] = bot


def decks_read() -> dict[str, Any]:
    """The decks and images that code has named, as plain data for `use_decks`."""
    files = {key: str(path) for key, path in images.FILES.items()}
    return {"decks": spreadsheets.NAMED, "images": images.FOR_SCREENS, "files": files}


def use_decks(read: dict[str, Any]) -> None:
    """Let code that is loaded here have these, in place of reading their files."""
    spreadsheets.GIVEN.update(read["decks"])
    images.FOR_SCREENS.update(read["images"])
    images.FILES.update({key: Path(path) for key, path in read["files"].items()})


@contextmanager
def served(paths: Sequence[FilePath]) -> Iterator[None]:
    """Let a server's kernels load these files as they are now, however they are edited later."""
    files = [_read(path) for path in paths]
    for file in files:
        _run(*file)
    with TemporaryDirectory(prefix="cardkit-") if files else nullcontext("") as folder:
        if files:
            Path(folder, "code.json").write_text(
                json.dumps([decks_read(), files]), encoding="utf-8"
            )
        os.environ[VARIABLE] = folder and str(Path(folder, "code.json"))
        yield


@cache
def load_served() -> None:
    if copy := os.environ.get(VARIABLE):
        decks, files = json.loads(Path(copy).read_bytes())
        use_decks(decks)
        for file in files:
            _run(*file)
