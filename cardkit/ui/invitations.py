"""A room's link, and its QR code."""

from functools import lru_cache
from typing import NamedTuple

from cardkit.rooms.visitor import Visitor


class Invitation(NamedTuple):
    link: str
    qr: str  # an image's address


@lru_cache(maxsize=64)
def invitation(visitor: Visitor, code: str = "") -> Invitation:
    import segno

    link = visitor.link + (f"{'&' if '?' in visitor.link else '?'}room={code}" if code else "")
    return Invitation(link, segno.make_qr(link).svg_data_uri(scale=4, light="#fff", border=3))
