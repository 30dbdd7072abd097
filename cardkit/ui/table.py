"""The widget that carries pages to a browser and taps back, and the threads that they need."""

import itertools
import threading
import time
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from cardkit.bots import bot_names
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, checked_game
from cardkit.core.words import quoted
from cardkit.markup import script
from cardkit.ui import kernel
from cardkit.ui.controller import PACES, Aids
from cardkit.ui.local_controller import LocalController, Seats, usual_seats
from cardkit.ui.pages.base import Page
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.pages.puzzle import PuzzlePage
from cardkit.ui.picture import all_styles
from cardkit.ui.platform import Work
from cardkit.ui.router import Route, Router, reported

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results
    from cardkit.puzzles.base import Puzzle

_tables_made = itertools.count()
POLL_SECONDS = 0.1
# A browser that is open pings far more often. Without one, a kernel must fall idle to be ended.
HEARTBEAT_SECONDS = 15


class Table(anywidget.AnyWidget):
    _esm = script()
    _css = all_styles()
    _html = traitlets.Unicode().tag(sync=True)
    # Under Voila, the name by which the browser's history knows this widget's address.
    _slot = traitlets.Unicode().tag(sync=True)

    def __init__(
        self, first: Callable[[Router], Page], address: str = "", routes: Mapping[str, Route] = {}
    ) -> None:
        # JupyterLab delivers taps on another thread than the one that runs cells.
        self._lock = threading.RLock()
        self._heard, self._follower = 0.0, threading.Thread()
        self._router = Router(platform := kernel.this_kernel(), first, routes)
        if address:
            self._router.arrive(address)
        platform.run, platform.redraw = self._run, self._redraw
        slot = f"table {next(_tables_made)}" if kernel.in_voila() else ""
        super().__init__(_html=self._router.page.html(), _slot=slot)
        self.on_msg(self._receive)

    @property
    def game(self) -> Game | None:
        """The game on the table now. Playing again or opening a file puts a new one here."""
        tables = (page for page in self._router.trail[::-1] if isinstance(page, LocalPage))
        return next((page.game for page in tables), None)

    def _redraw(self) -> None:
        with self._lock:
            self._html = self._router.page.html()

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
            reply = self._router.reply(message)
            if reply["answers"] == "resend":
                self.send_state("_html")
            self._heard = time.monotonic()
            if self._router.live and not self._follower.is_alive():
                self._follower = threading.Thread(target=self._follow, daemon=True)
                self._follower.start()
        self.send(reply)


def table(
    game: Game,
    seats: Seats | None = None,
    *,
    open_hands: bool = False,
    arithmetic: bool = True,
    pace: float = PACES["steady"],
) -> Table:
    """A playable table for `game`.

    Each of `seats` is "human" or a bot; the default is one human against greedy bots.
    `open_hands` shows every hand, `arithmetic` does Absolute's sums as cards are picked, and
    `pace` is the pause before a bot's move, in seconds.
    """
    checked_game(game)
    if not isinstance(pace, int | float) or not 0 <= pace <= 10:
        raise CardkitError(f"pace is from 0 to 10 seconds, not {quoted(pace)}.")
    if seats is None:
        known = ("human", *bot_names(game.spec))
        seats = [who if who in known else "greedy" for who in usual_seats(game)]
    controller = LocalController(game, seats, Aids(bool(open_hands), bool(arithmetic), pace=pace))
    return Table(lambda router: LocalPage(router, controller))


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
    data, metadata = widget._repr_mimebundle_() or ({}, {})
    return data | {"text/plain": repr(thing)}, metadata
