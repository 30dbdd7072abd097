"""The widget that carries pages to a browser and taps back, and the threads that they need."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from cardkit.bots import bot_names
from cardkit.core.errors import CardkitError, unknown
from cardkit.core.game import Game, Played, checked_game
from cardkit.core.words import quoted
from cardkit.games.cqns.moves import Cell, read_cell, spot
from cardkit.markup import script
from cardkit.ui import kernel
from cardkit.ui.controller import PACES, Aids
from cardkit.ui.graph import cqns_view
from cardkit.ui.local_controller import LocalController, Seats, usual_seats
from cardkit.ui.pages.base import Page
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.pages.puzzle import PuzzlePage
from cardkit.ui.pages.table import TablePage
from cardkit.ui.picture import all_styles, plain_picture
from cardkit.ui.platform import PARTS, Work
from cardkit.ui.router import Route, Router, reported

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results
    from cardkit.puzzles.base import Puzzle

_tables_made = itertools.count()
POLL_SECONDS = 0.1
# A browser that is open pings far more often. Without one, a kernel must fall idle to be ended.
HEARTBEAT_SECONDS = 15


class Table(anywidget.AnyWidget):
    """A table as a widget. `game`, `move` and `node` can be set, observed and linked.

    `move` is how many moves in the game stands, of the `length` of its line. `node` is the cell
    that is picked in the C-QNS graph.
    """

    game: Any = traitlets.Any()
    game.allow_none = False  # or else None would not be validated
    move = traitlets.Int()
    length = traitlets.Int(read_only=True)
    node: Any = traitlets.Any()
    _esm = script()
    _css = all_styles()
    _html = traitlets.Unicode().tag(sync=True)
    # Under Voila, the name by which the browser's history knows this widget's address.
    _slot = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        first: Callable[[Router], Page],
        address: str = "",
        routes: Mapping[str, Route] = {},
        parts: tuple[str, ...] = PARTS,
    ) -> None:
        # JupyterLab delivers taps on another thread than the one that runs cells.
        self._lock = threading.RLock()
        self._heard, self._follower = 0.0, threading.Thread()
        self._listeners: list[Callable[[Played], object]] = []
        self._told: tuple[Game | None, int] = None, 0  # how many of a game's moves they have heard
        self._busy = False  # with a tap, or with a change to a trait
        platform = kernel.this_kernel()
        platform.parts = parts
        self._router = Router(platform, first, routes)
        if address:
            self._router.arrive(address)
        platform.run, platform.redraw = self._run, self._redraw
        slot = f"table {next(_tables_made)}" if kernel.in_voila() else ""
        super().__init__(_html=self._router.page.html(), _slot=slot)
        self.on_msg(self._receive)
        self._publish()

    def on_move(self, listener: Callable[[Played], object], remove: bool = False) -> None:
        """Have a function called with each move that is made here, as `game.history` has it."""
        if not callable(listener):
            raise CardkitError(f"on_move() takes a function, not {quoted(listener)}.")
        if not remove:
            self._listeners.append(listener)
        elif listener in self._listeners:
            self._listeners.remove(listener)

    @property
    def _table(self) -> LocalPage | None:
        return next((p for p in self._router.trail[::-1] if isinstance(p, LocalPage)), None)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Observers are told afterwards, so that one which fails cannot spoil the change."""
        with self._lock:
            before, self._busy = self._busy, True
            try:
                yield
            finally:
                self._busy = before

    def _publish(self) -> None:
        """Bring the traits up to date with the table, and tell the listeners of new moves."""
        with self._lock:
            if self._busy or not (page := self._table):
                return
            game, (known, told) = page.game, self._told
            self._told = game, len(game.made)
            with self.hold_trait_notifications():
                self.set_trait("length", page.controller.length)
                self.game, self.move = game, page.controller.at
                self.node = read_cell(page.look.get("node", ""))
            for step in game.made[told:] if game is known else ():
                for listener in self._listeners[:]:
                    listener(Played(step.seat, step.move, step.note, step.seconds))

    @traitlets.validate("game")
    def _valid_game(self, proposal: Any) -> Game:
        if not self._table:
            raise CardkitError("No game is on this table, so start with cardkit.table(game).")
        if self._router.platform.parts == ("graph",):
            cqns_view(proposal.value)
        return checked_game(proposal.value)

    @traitlets.validate("move")
    def _valid_move(self, proposal: Any) -> int:
        """A slider may reach past the end. As in `go_to`, -1 is the end."""
        length = self._table.controller.length if self._table else 0
        return max(
            0, length + 1 + proposal.value if proposal.value < 0 else min(proposal.value, length)
        )

    @traitlets.validate("node")
    def _valid_node(self, proposal: Any) -> Cell | None:
        """A cell as either graph names it: (1, 0), or "1,0"."""
        node = proposal.value
        cell = read_cell(",".join(map(str, node)) if isinstance(node, tuple | list) else str(node))
        if node is not None and cell is None:
            raise CardkitError(f"A node is a cell such as (1, 0), or None, not {quoted(node)}.")
        return cell

    def notify_change(self, change: Any) -> None:
        """The table follows a trait before any observer hears of it."""
        if change["name"] in ("game", "move", "node") and (page := self._table):
            with self._changing():
                self._follow_trait(page, change["name"])
        super().notify_change(change)
        if change["name"] in ("game", "move", "node"):
            self._publish()

    def _follow_trait(self, page: LocalPage, name: str) -> None:
        if name == "game" and checked_game(self.game) is not page.game:
            alike = (self.game.spec, self.game.players) == (page.game.spec, page.game.players)
            self._router.open(page)
            page.put_out(self.game, page.controller.seats if alike else _usual_seats(self.game))
        elif name == "move" and self.move != page.controller.at:
            page.controller.go_to(self.move)
        elif name == "node":
            page.look["node"] = spot(self.node) if self.node else ""
        else:
            return
        self._redraw()

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """With a picture and a text too, for wherever the widget cannot run."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        page = self._router.page
        if kernel.in_voila():  # Nothing is saved there.
            return data, metadata
        if isinstance(page, TablePage) and "board" not in self._router.platform.parts:
            data |= plain_picture(page.game, None, False)  # No hand is on its screen.
        elif isinstance(page, TablePage):
            controller = page.controller
            data |= plain_picture(page.game, controller.viewer, controller.aids.open_hands)
        elif results := page.results_shown():
            data |= {"image/png": results._repr_png_(), "text/plain": repr(results)}
        return data, metadata

    def __repr__(self) -> str:
        return f"<{self._router.page.title or 'cardkit'}: run this cell to use it>"

    def _redraw(self) -> None:
        with self._lock:
            self._html = self._router.page.html()
            self._publish()

    def _run(self, work: Work) -> None:
        def long_work() -> None:
            finish = work()
            with self._lock:
                finish()
                self._redraw()

        threading.Thread(target=long_work, daemon=True).start()

    def _follow(self) -> None:
        """After a failure, the next ping tries again."""
        try:
            while time.monotonic() - self._heard < HEARTBEAT_SECONDS:
                with self._lock:
                    if not self._router.follow():
                        return
                time.sleep(POLL_SECONDS)
        except Exception as error:
            self.send({"error": reported(error)})

    def _receive(self, widget: object, message: dict[str, Any], buffers: object) -> None:
        with self._lock:
            with self._changing():
                reply = self._router.reply(message)
            if reply["answers"] == "resend":
                self.send_state("_html")
            self._heard = time.monotonic()
            if self._router.live and not self._follower.is_alive():
                self._follower = threading.Thread(target=self._follow, daemon=True)
                self._follower.start()
        self.send(reply)
        self._publish()


def table(
    game: Game,
    seats: Seats | None = None,
    *,
    open_hands: bool = False,
    arithmetic: bool = True,
    pace: float = PACES["steady"],
    show: Sequence[str] = PARTS,
) -> Table:
    """A playable table for `game`.

    Each of `seats` is "human" or a bot; the default is one human against greedy bots.
    `open_hands` shows every hand, `arithmetic` does Absolute's sums as cards are picked, and
    `pace` is the pause before a bot's move, in seconds. `show` picks the parts: "board", "graph",
    "log" and "controls".
    """
    checked_game(game)
    if not isinstance(pace, int | float) or not 0 <= pace <= 10:
        raise CardkitError(f"pace is from 0 to 10 seconds, not {quoted(pace)}.")
    parts = tuple(map(str, show if isinstance(show, list | tuple) else [show]))
    for part in parts or [""]:
        if part not in PARTS:
            raise unknown("part of a table", part, PARTS)
    if parts == ("graph",):
        cqns_view(game)
    seats = _usual_seats(game) if seats is None else seats
    controller = LocalController(game, seats, Aids(bool(open_hands), bool(arithmetic), pace=pace))
    return Table(lambda router: LocalPage(router, controller), parts=parts)


def _usual_seats(game: Game) -> list[str]:
    known = ("human", *bot_names(game.spec))
    return [who if who in known else "greedy" for who in usual_seats(game)]


def lab(results: "Results | None" = None) -> Table:
    """The playtest lab: compare two rule sets. Or show `results`, with buttons that open games."""
    from cardkit.ui.pages.lab import LabPage, ReportPage

    if results is None:
        return Table(lambda router: LabPage.at(router, {}))
    if not hasattr(results, "by_name"):
        raise CardkitError(f"Pass what a playtest gave, not {quoted(results)}.")
    return Table(lambda router: ReportPage(router, results))


def puzzle_table(puzzle: "Puzzle") -> Table:
    return Table(lambda router: PuzzlePage(router, puzzle))


def shown_as(thing: object, widget: Table) -> Any:
    """What a notebook needs to show `thing` as this widget."""
    data, metadata = widget._repr_mimebundle_()
    return data | {"text/plain": f"{thing!r}\n{data['text/plain']}"}, metadata
