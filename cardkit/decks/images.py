"""The pictures on cards.

A deck holds only a key for each, such as "wolf.png#3fa1…", so that saved games stay small and can
never name a file to open. Reading a deck's file makes its keys known.
"""

import base64
import hashlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

from cardkit.core.errors import CardkitError
from cardkit.core.record import read_file
from cardkit.core.words import quoted

MAX_BYTES = 30_000_000
SCREEN_PIXELS = 200
FILES: dict[str, Path] = {}
FOR_SCREENS: dict[str, str] = {}  # as addresses. A server's kernels and a site are given these


def beside(folder: Path) -> Callable[[str], str]:
    """What makes the images of a deck in this folder known, and gives their keys."""

    def key_of(name: str) -> str:
        file = (folder / name).resolve()
        if not file.is_relative_to(folder.resolve()):
            raise CardkitError(
                f"The image {quoted(name)} must be in the deck's folder, or under it."
            )
        key = f"{name}#{hashlib.sha256(read_file(file, MAX_BYTES)).hexdigest()[:12]}"
        FILES[key] = file
        for_screens(key)  # so that a damaged one is told of now, with its row
        return key

    return key_of


def picture(key: str, pixels: int) -> Any:
    """A Pillow image on white, no wider or taller than this. A key with no # is a file's name."""
    from PIL import Image, ImageOps

    name = key.rpartition("#")[0] or key
    if "#" in key and key not in FILES:
        raise CardkitError(f"The image {quoted(name)} is not here. Open its deck's file again.")
    data = read_file(FILES.get(key, key), MAX_BYTES)
    try:
        image = ImageOps.exif_transpose(
            Image.open(BytesIO(data), formats=["PNG", "JPEG", "WEBP", "GIF"])
        )
        image.thumbnail((pixels, pixels))
        image = image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise CardkitError(
            f"{quoted(name)} is not a PNG, JPEG, WebP or GIF image of at most 30 MB."
        ) from None
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def for_screens(key: str) -> str:
    """A small copy, as an address for <img>. It is empty for an image that is not here."""
    if key not in FOR_SCREENS and (key in FILES or "#" not in key):
        picture(key, SCREEN_PIXELS).save(data := BytesIO(), "JPEG", quality=70)
        FOR_SCREENS[key] = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
    return FOR_SCREENS.get(key, "")
