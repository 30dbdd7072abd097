"""The platform that a Jupyter kernel is, as its environment tells."""

import os
import posixpath

from cardkit.authoring.loading import load_served
from cardkit.rooms.visitor import current
from cardkit.things import data_folder
from cardkit.ui import notebooks
from cardkit.ui.platform import Platform


def this_kernel() -> Platform:
    load_served()
    return Platform(data_folder(), current(), lessons=_lesson_links())


def in_voila() -> bool:
    return "VOILA_KERNEL_ID" in os.environ


def asked_address() -> str:
    """Voila passes the query of the page's address on to its kernel."""
    return os.environ.get("QUERY_STRING", "")


def _lesson_links() -> dict[str, str]:
    """Each lesson's address, by its title. One that cannot be opened from here has none."""
    in_lab = ""
    # Binder's Voila serves the lessons beside the lobby, and its JupyterLab those with code.
    base, found, lobby = os.environ.get("SCRIPT_NAME", "").partition("/voila/render/")
    if found and not current():
        in_lab = posixpath.join(f"{base}/lab/tree", posixpath.dirname(lobby), "")

    def link(name: str) -> str:
        if (in_voila() or current()) and name in notebooks.served():
            return f"/voila/render/{name}" if current() else name
        return in_lab and in_lab + name

    lessons = {name: about for name, about in notebooks.described().items() if "lesson-" in name}
    return {about["title"]: link(name) for name, about in lessons.items()}
