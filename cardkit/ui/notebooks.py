"""Where the notebooks are, and what Jupyter needs to know to run them."""

import json
import os
import shutil
from functools import cache
from pathlib import Path
from typing import Any

from cardkit.core.errors import CardkitError

PACKAGE = Path(__file__).parents[1]


def shipped() -> Path:
    """A wheel carries the notebooks inside the package; a checkout has them beside it."""
    inside = PACKAGE / "notebooks"
    return inside if inside.is_dir() else PACKAGE.parent / "notebooks"


@cache
def described() -> dict[str, Any]:
    """Each notebook's metadata, by its file name."""
    paths = sorted(shipped().glob("*.ipynb"))
    return {path.name: json.loads(path.read_bytes())["metadata"] for path in paths}


def served() -> list[str]:
    """The notebooks that work as pages. The others have code for the reader to change."""
    return [name for name, about in described().items() if "voila" in about]


def paged_lessons() -> list[str]:
    """The lessons that work as pages, from the first on."""
    return [name for name in served() if name.startswith("lesson-")]


def use_our_jupyter_files() -> None:
    """Put our page template first, and a kernel that is this Python, where cardkit is."""
    ours = str(PACKAGE / "hosting" / "jupyter")
    os.environ["JUPYTER_PATH"] = os.pathsep.join(filter(None, [ours, os.getenv("JUPYTER_PATH")]))


def copy_to(folder: Path) -> list[str]:
    """Copy the notebooks that `folder` lacks. Returns the names of those that differ from ours."""
    kept = []
    try:
        for notebook in sorted([*shipped().glob("*.ipynb"), *shipped().glob("examples/*.*")]):
            copy = folder / notebook.relative_to(shipped())
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not os.path.lexists(copy):
                shutil.copyfile(notebook, copy)
            elif not copy.is_file() or copy.read_bytes() != notebook.read_bytes():
                kept.append(notebook.name)
    except OSError as error:
        raise CardkitError(f"Cannot put the notebooks in {folder}: {error.strerror}.") from None
    return kept
