"""Pyodide and the wheels that the site is made of, fetched once through the user's npm and pip."""

import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from platformdirs import user_cache_path

from cardkit.core.errors import CardkitError
from cardkit.things import id_of

PYODIDE = "314.0.8"
PYTHON, PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"  # as that Pyodide has them
WHEELS = (
    "annotated-types==0.8.0",
    "defusedxml==0.7.1",
    "et-xmlfile==2.0.0",
    "jinja2==3.1.6",
    "mistune==3.4.0",
    "networkx==3.6.1",
    "openpyxl==3.1.5",
    "pydantic==2.14.4",
    "pydantic-core==2.50.5",
    "typing-extensions==4.16.0",
    "typing-inspection==0.4.5",
)
# It has no wheel for Pyodide, and works without its C part, so any other will do.
MARKUPSAFE = "markupsafe==3.0.4"
# Pyodide's npm package lacks the text of its licence. This one, by the same makers, has it.
MICROPIP = "micropip==0.7.2"


def node_program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise CardkitError(
        f"Building the site needs {name}, which is not on PATH. Install Node.js, which has it."
    )


def run(command: Sequence[str | Path], failure: str, folder: Path | None = None) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        last_words = (line[:500] for line in done.stderr.strip().splitlines()[-8:])
        raise CardkitError("\n".join([failure, *last_words]))


def _cached(name: str, fetch: Callable[[Path], None]) -> Path:
    """A folder that `fetch` fills. It is there whole, or not at all."""
    cache = user_cache_path("cardkit", appauthor=False, ensure_exists=True)
    if not (cache / name).is_dir():
        with TemporaryDirectory(dir=cache) as scratch:
            (folder := Path(scratch, name)).mkdir()
            fetch(folder)
            if not (cache / name).is_dir():  # Another build may have been quicker.
                folder.rename(cache / name)
    return cache / name


def pyodide() -> Path:
    def fetch(folder: Path) -> None:
        command = [node_program("npm"), "pack", f"pyodide@{PYODIDE}", "--ignore-scripts"]
        run(command, f"npm could not fetch pyodide {PYODIDE}. It said:", folder)
        (packed,) = folder.glob("*.tgz")
        with tarfile.open(packed) as archive:
            for member in archive:
                if file := member.isfile() and archive.extractfile(member):
                    (folder / Path(member.name).name).write_bytes(file.read())
        packed.unlink()

    return _cached(f"pyodide-{PYODIDE}", fetch)


def _wheels(platform: str, *wanted: str) -> Path:
    def fetch(folder: Path) -> None:
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        command += [f"--platform={platform}", f"--python-version={PYTHON}", f"--dest={folder}"]
        run([*command, *wanted], "pip could not fetch the wheels that the site needs. It said:")
        for wheel in list(folder.glob("*.whl")):
            with ZipFile(wheel) as archive:
                archive.extractall(folder)
            wheel.unlink()

    return _cached(f"wheels-{id_of(' '.join([PYTHON, platform, *wanted]))}", fetch)


def libraries() -> list[Path]:
    """Folders of unpacked wheels."""
    return [_wheels(PLATFORM, *WHEELS), _wheels("win_amd64", MARKUPSAFE)]


def licences() -> dict[str, str]:
    """The text that goes with each thing on the site that is not ours."""
    import matplotlib

    def text(about: Path) -> str:
        files = sorted(about.rglob("LICEN[CS]E*"))
        return "\n".join(file.read_text(encoding="utf-8") for file in files if file.is_file())

    found = {
        about.stem.replace("-", " "): text(about)
        for folder in libraries()
        for about in sorted(folder.glob("*.dist-info"))
    }
    (mozilla,) = _wheels(PLATFORM, MICROPIP).glob("*.dist-info")
    pythons = next(licence for name, licence in found.items() if "typing_extensions" in name)
    font = Path(matplotlib.get_data_path(), "fonts", "ttf", "LICENSE_DEJAVU")
    return {
        f"Pyodide {PYODIDE}. Its source is at https://github.com/pyodide/pyodide": text(mozilla),
        f"Python {PYTHON}, which is part of Pyodide. Its library is compiled and split here, and "
        "otherwise unchanged. What it incorporates is listed at "
        f"https://docs.python.org/{PYTHON}/license.html": pythons,
        **found,
        "The DejaVu font, in the PDFs": font.read_text(encoding="utf-8"),
    }
