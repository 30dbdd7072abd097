"""What pages are given: a place to keep things, a way to run long work, and who is looking."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from cardkit.core.bot import Bot
from cardkit.core.errors import CardkitError
from cardkit.core.rules import Variant
from cardkit.rooms import limits
from cardkit.rooms.store import Store
from cardkit.rooms.visitor import Visitor
from cardkit.things import OWN, Things, id_of

# Long work. It runs wherever it can, and what it returns is called where taps are handled.
Work = Callable[[], Callable[[], None]]
PARTS = ("board", "graph", "log", "controls")  # of a table


def at_once(work: Work) -> None:
    work()()


@dataclass
class Platform:
    folder: Path
    visitor: Visitor | None = None  # only under `cardkit serve`
    site: str = ""  # the static site's address, if this is one. It has no server behind it
    lessons: Mapping[str, str] = field(default_factory=dict)  # addresses, by title
    run: Callable[[Work], None] = at_once
    redraw: Callable[[], None] = lambda: None
    welcome: Callable[[Things], None] = lambda things: None  # gives a person what all start with
    # What a notebook has handed to a table. A saved game holds only their names.
    variants: tuple[Variant, ...] = ()
    parts: tuple[str, ...] = PARTS
    bots: dict[str, Bot] = field(default_factory=dict)

    @property
    def guest(self) -> bool:
        """Whether this is somebody else, on the teacher's computer."""
        return bool(self.visitor and self.visitor.guest)

    @property
    def shared(self) -> bool:
        """Whether several people may take turns at this browser."""
        return bool(self.site) or self.guest

    @cached_property
    def things(self) -> Things:
        """This browser's. Pages use their owner's."""
        visitor = self.visitor
        name = id_of(visitor.device) if visitor and not visitor.teacher else OWN
        return Things(self.folder / "things", name)

    @cached_property
    def rooms(self) -> Store:
        return Store(self.folder)

    @property
    def known_visitor(self) -> Visitor:
        if self.visitor is None:
            raise CardkitError("Rooms need cardkit's own server. Run: cardkit serve")
        return self.visitor

    def take_a_share(self) -> None:
        """A guest's long work is rationed."""
        if self.guest:
            mine = limits.PLAYTESTS, self.known_visitor.device
            self.rooms.spend(mine, (limits.PLAYTESTS_IN_ALL, ""))
