"""A report whose games can be opened, and the playtest lab that makes one from two rule sets."""

import time
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from markupsafe import Markup

from cardkit.analysis.pages import report_markup, report_page, title_of
from cardkit.analysis.running import Watcher
from cardkit.core.catalog import GAMES, GameSpec, find_game
from cardkit.core.errors import CardkitError
from cardkit.core.stopping import Stop
from cardkit.core.words import counted, listed
from cardkit.rooms import limits
from cardkit.things import Thing, Things
from cardkit.ui import saved_games
from cardkit.ui.actions import File, Form
from cardkit.ui.controller import Aids
from cardkit.ui.lab_form import QUESTIONS, LabForm
from cardkit.ui.local_controller import LocalController, usual_seats
from cardkit.ui.pages.base import Page, Query
from cardkit.ui.pages.local import LocalPage

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results
    from cardkit.ui.router import Router

REDRAW_SECONDS = 0.3
RUNS_SHOWN = 6


class Shown(NamedTuple):
    """Results, drawn and described."""

    results: "Results"
    markup: Markup
    thing: Thing

    @classmethod
    def of(cls, results: "Results", live: bool = True) -> Self:
        reports = results.by_name.values()
        first, thing = next(iter(reports)), Thing(kind="report", title=title_of(results))
        changes = [report.setup.changes or "the usual rules" for report in reports]
        thing.rules = " against ".join(dict.fromkeys(changes))
        bots = listed(dict.fromkeys(bot.name for bot in first.setup.bots))
        thing.players = counted(first.setup.players, f"{bots} bot")
        deals = counted(len(first.games), "deal")
        deals = f"stopped at {deals}" if len(first.games) < first.asked else deals
        thing.progress = f"{deals}, seed {first.seed}"
        return cls(results, report_markup(results, live), thing)

    @classmethod
    def reopened(cls, things: Things, id: str, live: bool = True) -> Self:
        from cardkit.analysis.files import from_bytes

        thing, data = things.open(id, "report")
        results = from_bytes(data)
        return cls(results, report_markup(results, live), thing)

    def keep(self, things: Things) -> None:
        from cardkit.analysis.files import to_bytes

        if not self.thing.saved:
            # Whoever has stopped a slow run should not wait while its games are played again.
            whole = all(len(one.games) == one.asked for one in self.results.by_name.values())
            things.save(self.thing, to_bytes(self.results, stories=whole))


class ReportPage(Page):
    template, title = "lab.html", "Report"

    def __init__(self, router: "Router", results: "Results | None" = None) -> None:
        super().__init__(router)
        self.shown = None if results is None else Shown.of(results)

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        page = cls(router)
        page.shown = Shown.reopened(page.things, query["report"])
        return page

    @property
    def address(self) -> str:
        return f"report={self.shown.thing.id}" if self.shown and self.shown.thing.saved else ""

    @property
    def results(self) -> "Results":
        if self.shown is None:
            raise CardkitError("There is no report yet.")
        return self.shown.results

    def results_shown(self) -> "Results | None":
        return self.shown.results if self.shown else None

    def do_notable(self, report: int, row: int) -> None:
        game = list(self.results.by_name.values())[report].replay(row)
        game.go_to(0)
        controller = saved_games.seated(self.platform, game, Aids(open_hands=True))
        self.router.open(LocalPage(self.router, controller))

    def do_download(
        self, name: Literal["report.html", "playtest.report", "summary.csv", "games.csv"]
    ) -> File:
        from cardkit.analysis.files import to_bytes

        if name.endswith(".csv"):
            return File(name, self.results.csv_bytes(games=name == "games.csv"))
        return File(name, (report_page if name == "report.html" else to_bytes)(self.results))


class LabPage(ReportPage):
    """Each game has its own form and its own latest report, and every run is kept."""

    title, way_back = "Playtest lab", "Back to the lab"

    def __init__(self, router: "Router", spec: GameSpec) -> None:
        super().__init__(router)
        self.spec, memo = spec, self.things.recall(f"lab {spec.name}")
        self.form = LabForm(spec, self.platform.guest)
        self.watcher: Watcher | None = None
        self.done, self.total, self.began = 0, 1, 0.0
        with suppress(CardkitError):  # The game's options may have changed since.
            self.form.read(memo.get("form", {}))
        try:
            if self.things.find(report := memo.get("report", ""), "report"):
                self.shown = Shown.reopened(self.things, report)
        except CardkitError as error:
            self.refuse(error)

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        last = router.things.recall("lab").get("game")
        name = query.get("lab") or (last if last in GAMES else next(iter(GAMES)))
        return cls(router, find_game(name))

    @property
    def address(self) -> str:
        return f"lab={self.spec.name}"

    def is_at(self, query: Query) -> bool:
        return query.get("lab") in ("", self.spec.name)

    def keep(self) -> None:
        super().keep()
        if self.shown:
            self.shown.keep(self.things)
        report = self.shown.thing.id if self.shown else ""
        self.things.remember(f"lab {self.spec.name}", {"form": self.form.typed, "report": report})
        self.things.remember("lab", {"game": self.spec.name})

    def do_choose(self, game: str) -> None:
        self.router.go(f"lab={game}", replace=True)

    def do_show(self, report: str) -> None:
        self.shown = Shown.reopened(self.things, report)
        with suppress(CardkitError):
            self.form.read(self.shown.thing.state["form"])

    def do_cancel(self) -> None:
        if self.watcher:
            self.watcher.stop.set()

    def do_use(self, what: Literal["run", "A", "B"], *, form: Form) -> None:
        """Run the playtest, or play one side's rules."""
        self.form.read(form)
        if what != "run":
            game = self.form.game(what)
            self.router.open(LocalPage(self.router, LocalController(game, usual_seats(game))))
        elif not self.watcher:
            self.platform.take_a_share()
            self._start()

    def _start(self) -> None:
        drawn, self.began = 0.0, time.monotonic()

        def progress(done: int, total: int) -> None:
            nonlocal drawn
            self.done, self.total = done, total
            if self.watcher and self.watcher.doing:
                self.began = time.monotonic()
            if time.monotonic() - drawn > REDRAW_SECONDS:
                drawn = time.monotonic()
                self.platform.redraw()

        stop = Stop(limits.PLAYTEST_SECONDS) if self.platform.guest else Stop()
        self.watcher, self.done = Watcher(progress, stop), 0
        compare, state = self.form.comparison(self.watcher), {"form": self.form.typed}

        def run() -> Shown:
            import_module("cardkit.analysis.charts")  # Now, so that Stop need not wait for it.
            return Shown.of(compare())

        def finished(shown: Shown | None) -> None:
            self.watcher, self.shown = None, shown or self.shown
            if shown:
                shown.thing.state = state | {"game": self.spec.name}

        self.router.start(self, run, finished)

    def time_left(self) -> str:
        spent = time.monotonic() - self.began
        minutes = round(spent * (self.form.games / max(self.done, 1) - 1) / 60)
        return f", about {counted(minutes, 'minute')} left" if minutes and spent > 4 else ""

    def context(self) -> dict[str, Any]:
        reports = (thing for thing in self.things.listed() if thing.kind == "report")
        runs = [thing for thing in reports if thing.state.get("game") == self.spec.name]
        return {
            "form": self.form,
            "seconds": limits.PLAYTEST_SECONDS,
            "specs": GAMES.values(),
            "questions": QUESTIONS,
            "runs": runs[:RUNS_SHOWN],
        }
