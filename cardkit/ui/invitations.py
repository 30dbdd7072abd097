"""A link for others to open, and its QR code."""

from functools import lru_cache
from typing import NamedTuple

from cardkit.rooms.visitor import Visitor


class Invitation(NamedTuple):
    link: str
    qr: str  # an image's address


@lru_cache(maxsize=64)
def invitation(visitor: Visitor, query: str = "") -> Invitation:
    import segno

    link = visitor.link + (f"{'&' if '?' in visitor.link else '?'}{query}" if query else "")
    return Invitation(link, segno.make_qr(link).svg_data_uri(scale=4, light="#fff", border=3))
