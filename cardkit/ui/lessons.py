"""The lessons, as the lobby lists them."""

import os

from cardkit.hosting import notebooks
from cardkit.rooms.visitor import current


def lesson_links() -> dict[str, str]:
    """Each lesson's address, by its title. One that cannot be opened from here has none."""
    # Another Voila, such as Binder's, serves the lessons beside the lobby.
    folder = "/voila/render/" if current() else ""
    pages = notebooks.served() if "VOILA_KERNEL_ID" in os.environ else []
    return {
        about["title"]: folder + name if name in pages else ""
        for name, about in notebooks.described().items()
        if name.startswith("lesson-")
    }
