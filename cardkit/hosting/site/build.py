"""Putting the static site together in a folder."""

import ast
import hashlib
import json
import shutil
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from cardkit import markup
from cardkit.authoring.loading import decks_read, load_code
from cardkit.core.catalog import GAMES
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.core.record import write_file
from cardkit.core.rules import Rules
from cardkit.decks import images, spreadsheets
from cardkit.hosting.site import paper, supplies
from cardkit.looks import faces
from cardkit.things import LONGEST_NAME
from cardkit.ui import notebooks
from cardkit.ui.boards import BOARDS
from cardkit.ui.picture import all_styles

SCRIPTS = markup.STATIC / "site"
CONTENTS = "cardkit-site.txt"  # lists what the build wrote, and so what the next may take away
ICONS = (192, 512)


def build(folder: Path, code: Sequence[Path] = (), deck_file: Path | None = None) -> list[str]:
    """Build it, in place of an earlier one. Returns the names of the user's files that it holds."""
    try:
        earlier = _earlier(folder)
        with TemporaryDirectory(prefix="cardkit-") as scratch:
            sources, packed, site = (Path(scratch, name) for name in ("sources", "packed", "site"))
            for made in (sources, packed, site):
                made.mkdir()
            spreadsheets.NAMED.clear()  # Only those of this code are to be published.
            images.FOR_SCREENS.clear()
            added: dict[str, Any] = {"code": _add_code(code, sources)}
            for spec in GAMES.values():
                for face in faces(Rules(spec.engine), spec.players[-1]):
                    if face.image:
                        images.for_screens(face.image)
            added["decks"] = decks_read() | {"files": {}}
            deck, added["deck"] = _deck(deck_file) if deck_file else (None, None)
            (sources / "added.json").write_text(json.dumps(added), encoding="utf-8")
            command = _packing(sources, packed)
            with ThreadPoolExecutor() as meanwhile:
                packing = meanwhile.submit(supplies.run, command, "This cannot run in a browser:")
                paper.write_pdfs(site / "print", deck)
                packing.result()
            _assemble(packed, site)
            _publish(site, folder, earlier)
            theirs = [*sorted(sources.glob("own/*/*")), *filter(None, [deck_file])]
            decks = [key.partition(" ")[2] for key in spreadsheets.NAMED]
            return [*(file.name for file in theirs), *decks]
    except OSError as error:
        raise CardkitError(f"Cannot build the site. {error}") from None


def _earlier(folder: Path) -> list[str]:
    """The files of the build that is there."""
    if (folder / CONTENTS).is_file():
        listed = (folder / CONTENTS).read_text(encoding="utf-8").splitlines()
        return [name for name in _names(folder) if name in listed]
    if folder.exists() and any(path.name[0] != "." for path in folder.iterdir()):
        raise CardkitError(f"{folder} holds other files. Name a new or empty folder for the site.")
    return []


def _add_code(files: Sequence[Path], sources: Path) -> list[str]:
    """Copy each file, with those beside it that it imports. Returns where they went."""
    copies, folders = [], list(dict.fromkeys(file.resolve().parent for file in files))
    for file in map(Path.resolve, files):
        load_code(file)
        folder = Path("own", str(folders.index(file.parent)))
        (sources / folder).mkdir(parents=True, exist_ok=True)
        wanted = [file]
        for one in wanted:
            shutil.copyfile(one, sources / folder / one.name)
            beside = (file.with_name(f"{name}.py") for name in _imported(one))
            wanted += [other for other in beside if other.is_file() and other not in wanted]
        copies.append((folder / file.name).as_posix())
    return copies


def _imported(file: Path) -> Iterator[str]:
    with suppress(SyntaxError):  # Importing it will say so.
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield node.module


def _deck(file: Path) -> tuple[Any, dict[str, str]]:
    """The deck in a file, and what the site is told of it."""
    name, editor = next((name, board.editor) for name, board in BOARDS.items() if board.editor)
    option: dict[str, Any] = {editor.option: file}
    deck = getattr(new_game(name, **option).rules, editor.option)
    return deck, {"game": name, "name": file.stem[:LONGEST_NAME], "text": editor.write(deck)}


def _packing(sources: Path, packed: Path) -> list[str | Path]:
    """Gather all the Python, and return the command that packs it."""
    node, pyodide = supplies.node_program("node"), supplies.pyodide()
    unwanted = shutil.ignore_patterns("__pycache__", "*.dist-info", "tests", "notebooks")
    for library in supplies.libraries():
        shutil.copytree(library, sources, ignore=unwanted, dirs_exist_ok=True)
    shutil.copytree(notebooks.PACKAGE, sources / "cardkit", ignore=unwanted)
    (lessons := sources / "cardkit" / "notebooks").mkdir()
    for name in notebooks.paged_lessons():
        shutil.copyfile(notebooks.shipped() / name, lessons / name)
    return [node, SCRIPTS / "pack.mjs", pyodide, sources, packed]


def _assemble(packed: Path, site: Path) -> None:
    pyodide, lobby = supplies.pyodide(), packed / "lobby.html"
    # Not every host knows that an .mjs file is a script.
    fixed = {
        "pyodide.js": (pyodide / "pyodide.mjs").read_bytes(),
        "pyodide.asm.js": (pyodide / "pyodide.asm.mjs").read_bytes(),
        "pyodide.wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
        "worker.js": markup.joined(SCRIPTS / "store.js", SCRIPTS / "worker.js").encode(),
        **{part.name: part.read_bytes() for part in sorted(packed.iterdir()) if part != lobby},
    }
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
    files: dict[str, Any] = {"lock": {"info": lock["info"], "packages": {}}}
    (site / "app").mkdir()
    for name, data in fixed.items():
        files[name] = {"url": f"app/{_digest(data)}-{name}", "size": len(data)}
        (site / files[name]["url"]).write_bytes(data)
    for size in ICONS:
        (site / f"icon-{size}.png").write_bytes(paper.icon(size))
    page = markup.render(
        "site.html",
        lobby=lobby.read_text(encoding="utf-8"),
        styles=all_styles() + markup.styles("site"),
        script=markup.script() + markup.joined(SCRIPTS / "page.js"),
        files=files,
    )
    (site / "index.html").write_bytes(page.encode())
    (site / "manifest.json").write_text(json.dumps(_manifest(), indent=1), encoding="utf-8")
    notices = (f"{'=' * 78}\n{what}\n\n{text}\n" for what, text in supplies.licences().items())
    # A plain host names no encoding for a text file.
    (site / "licences.txt").write_text("\n".join(notices), encoding="utf-8-sig")
    names = _names(site)
    version = _digest(b"".join((site / name).read_bytes() for name in names))
    kept = ["./" if name == "index.html" else name for name in names]
    head = f'const BUILD = "{version}";\nconst FILES = {json.dumps(kept)};\n'
    (site / "offline.js").write_text(head + markup.joined(SCRIPTS / "offline.js"), encoding="utf-8")


def _manifest() -> dict[str, Any]:
    icons = [
        {"src": f"icon-{n}.png", "sizes": f"{n}x{n}", "purpose": "any maskable"} for n in ICONS
    ]
    colours = {"background_color": "#f6f2e9", "theme_color": "#17624a"}
    return {"name": "cardkit", "start_url": ".", "display": "standalone", "icons": icons, **colours}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def _names(site: Path) -> list[str]:
    return sorted(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())


def _publish(site: Path, folder: Path, earlier: Sequence[str]) -> None:
    """A file that names others goes after them, since the folder may be being served."""
    names = sorted(_names(site), key=lambda name: (name == "offline.js", name == "index.html"))
    folder.mkdir(parents=True, exist_ok=True)
    # If this is cut short, the next build still knows all the files for its own.
    write_file(folder / CONTENTS, "\n".join([*earlier, *names]).encode())
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        write_file(folder / name, (site / name).read_bytes())
    for name in set(earlier) - set(names):
        (folder / name).unlink()
    write_file(folder / CONTENTS, "\n".join(names).encode())
