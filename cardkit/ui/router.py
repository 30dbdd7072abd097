"""The router: which page is shown, the way back from it, and what becomes of a tap."""

import base64
import itertools
import logging
from collections import deque
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, TypeVar

from pydantic import BaseModel

from cardkit.core.errors import CardkitError
from cardkit.rooms.store import StoreFailed
from cardkit.things import Things
from cardkit.ui import arrivals, saved_games
from cardkit.ui.actions import File, Form, is_perishable
from cardkit.ui.owners import Owner, Stranger
from cardkit.ui.pages.base import Page, Query, query_of
from cardkit.ui.platform import Platform

T = TypeVar("T")
Route = Callable[["Router", Query], Page]
LONGEST_TRAIL = 20
# By the word in an address that asks for it. Each is imported when it is first opened.
ROUTES = {
    "play": "local.LocalPage",
    "moment": "local.LocalPage",
    "game": "local.LocalPage",
    "room": "room.RoomPage",
    "class": "teacher.TeacherPage",
    "lab": "lab.LabPage",
    "report": "lab.ReportPage",
    "learn": "coach.GuidePage",
    "puzzle": "puzzle.PuzzlePage",
    "print": "printer.PrintPage",
    "things": "things.ThingsPage",
    "story": "things.StoryPage",
}


class Message(BaseModel):
    do: str
    arg: str | None = None
    form: Form = {}
    revision: int = 0


class Router:
    def __init__(
        self,
        platform: Platform,
        first: Callable[["Router"], Page],
        routes: Mapping[str, Route] = {},
    ) -> None:
        """`routes` add to the usual ones, or take their place."""
        self.platform, self.first, self.routes = platform, first, routes
        self.owner = Owner(platform)
        self.revisions = itertools.count(1)
        self.visits = 0  # The browser adds to its history whenever this grows.
        self.working: list[Page] = []  # an entry for each piece of long work
        self.unsaved: dict[Page, str] = {}  # why not. They are held, and tried again at each tap
        self.left: deque[Page] = deque(maxlen=5)  # Words that were typed in them may still come.
        self.trail: list[Page] = []
        self.trail.append(first(self))
        if self.page.is_home:
            self.greet("")
            self.visits = 0

    @property
    def page(self) -> Page:
        return self.trail[-1]

    @property
    def address(self) -> str:
        return next((page for page in self.trail if page.keeps_address), self.page).address

    @property
    def things(self) -> Things:
        return self.owner.things

    @property
    def live(self) -> bool:
        return self.owner.in_class or self.page.live

    def greet(self, address: str, reloaded_by: str = "", always_ask: bool = False) -> None:
        """Go to an address, once it is known who is at this tab."""
        try:
            arrivals.greet(self, address, reloaded_by, always_ask)
        except CardkitError as error:
            arrivals.greet(self, "", reloaded_by, always_ask)
            self.page.refuse(error)

    def become(self, owner: Owner) -> None:
        """From now on the work here is this owner's. No way leads back to another's pages."""
        same = type(owner) is type(self.owner) and owner.id == self.owner.id
        if same and owner.known and not owner.in_class:
            return
        if not self.owner.is_deleted():
            self._leave()
        self.owner = owner
        self.trail = [self.first(self)]

    def _check_owner(self) -> bool:
        """Ask again if the browser has changed hands. Returns whether it had."""
        gone = self.owner
        if not self.trail[0].is_home or gone.is_here():
            return False
        address = gone.way_in(self.address)
        self.become(Stranger(self.platform))
        self.greet(address)
        if gone.farewell:
            self.page.tell("refusal", gone.farewell)
        return True

    def open(self, page: Page, replace: bool = False) -> None:
        """Show a page. Unless it replaces the one that is there, Back leads to that."""
        self._leave()
        if page in self.trail:
            del self.trail[self.trail.index(page) :]
        elif replace:
            self.trail.pop()
        self.trail.append(page)
        del self.trail[1:-LONGEST_TRAIL]
        if not replace:
            self.visits += 1
        page.enter()

    def _leave(self) -> None:
        self.keep()
        self.page.leave()
        self.left.append(self.page)

    def forget(self, query: Query) -> None:
        """Back must not lead to something that has been deleted."""
        self.trail[1:] = [page for page in self.trail[1:] if not page.is_at(query)]

    def visit(self) -> None:
        """The page has changed its address, and Back is to undo that."""
        self.visits += 1

    def back(self) -> None:
        self.open(self.trail[-2:][0])

    def go(self, address: str, replace: bool = False) -> None:
        if not self.owner.known:
            self.greet(address)
            return
        query = query_of(address)
        page = self.page_for(query)
        # A game that was opened from a lesson leads back to it, after a reload too.
        parent = query_of(page.parent)
        if self.has_route(parent) and not any(one.is_at(parent) for one in self.trail):
            self.open(self.page_for(parent), replace)
            replace = False
        self.open(page, replace)
        page.arrive(query)

    def has_route(self, query: Query) -> bool:
        return any(word in query for word in [*ROUTES, *self.routes])

    def page_for(self, query: Query) -> Page:
        """This owner's page for an address, if one is open or is waiting to be saved."""
        for page in [*self.trail, *self.working, *self.unsaved]:
            if page.owner.id == self.owner.id and page.is_at(query):
                return page
        return self._new_page(query)

    def _new_page(self, query: Query) -> Page:
        """A new page for an address, or the first page if it asks for none."""
        word = next((word for word in [*ROUTES, *self.routes] if word in query), None)
        if word is None:
            if query and self.platform.site:  # A server's address may hold only its token.
                raise CardkitError("This link names no page here. Check that it came whole.")
            return self.trail[0]
        if word in self.routes:
            return self.routes[word](self, query)
        module, name = ROUTES[word].split(".")
        kind: type[Page] = getattr(import_module(f"cardkit.ui.pages.{module}"), name)
        return kind.at(self, query)

    def arrive(self, address: str, by_link: bool = False, reloaded_by: str = "") -> None:
        """The browser is at this address, after a link, a reload, Back or Forward."""
        visits = self.visits
        try:
            if self.trail[0].is_home and (by_link or not self.owner.known):
                self.greet(address, reloaded_by)
            elif address != self.address:
                self.go(address)
        except CardkitError as error:
            self.open(self.trail[0])
            self.page.refuse(error)
        self.visits = visits

    def start(self, page: Page, work: Callable[[], T], done: Callable[[T | None], None]) -> None:
        """Run long work. `done` gets what it gave, or None once the page has told of a failure."""

        def run() -> Callable[[], None]:
            try:
                result = work()
            except Exception as error:
                why = reported(error)
                return lambda: finish(None, why)
            return lambda: finish(result, "")

        def finish(result: T | None, failure: str) -> None:
            self.working.remove(page)
            done(result)
            if failure:
                page.tell("refusal", failure)
            self.keep(page)

        self.working.append(page)
        self.platform.run(run)

    def keep(self, page: Page | None = None) -> None:
        for one in dict.fromkeys([*self.unsaved, page or self.page]):
            try:
                if not one.owner.is_deleted():
                    one.keep()
                self.unsaved.pop(one, None)
            except CardkitError as error:
                self.unsaved[one] = str(error)

    @property
    def not_kept(self) -> str:
        return next(iter(self.unsaved.values()), "")

    def follow(self) -> bool:
        """Let a live page catch up. Returns whether it is worth trying again soon."""
        try:
            led = self._check_owner() or self.owner.lead(self)
            if self.page.follow() or led:
                self.platform.redraw()
        except StoreFailed as error:
            self.page.refuse(error)
            self.platform.redraw()
            return False
        return self.live

    def reply(self, message: Mapping[str, Any]) -> dict[str, Any]:
        """What goes back to the browser, whatever it has sent."""
        reply = {"answers": message.get("do"), "number": message.get("number")}
        try:
            return reply | self.answer(Message.model_validate(message))
        except Exception as error:
            return reply | {"error": reported(error)}

    def answer(self, message: Message) -> dict[str, Any]:
        """Do what the browser asks. `done` in the reply lets it forget what was typed."""
        reply: dict[str, Any] = {}
        changed_hands = False
        try:
            changed_hands = self._check_owner()
            reply = self._act(message)
        finally:
            if changed_hands or message.do != "ping":
                self.platform.redraw()
            # Saving comes second, so that a tap is not kept waiting for the disk.
            before = self.not_kept, self.address, self.page.notice
            self.keep()
            if before != (self.not_kept, self.address, self.page.notice):
                self.platform.redraw()
        return reply | {"done": reply.get("done", False) and not self.not_kept}

    def _act(self, message: Message) -> dict[str, Any]:
        page, action = self.page, message.do
        if action in ("hello", "arrive"):
            adopted = saved_games.adopt(self.platform, message.form.get("tickets", ()))
            if message.arg is not None:
                self._return_to(message.arg, message.form, reloaded=action == "hello")
            elif adopted:
                page.enter()
        elif action in ("ping", "resend"):
            pass
        elif message.revision < page.entered:
            return {"done": self._pass_back(message)}
        elif is_perishable(page, action) and message.revision < page.oldest_good:
            page.too_late()
        else:
            result = page.act(action, message.arg or "", message.form)
            if isinstance(result, File):
                return result._asdict() | {"data": base64.b64encode(result.data).decode()}
            return {"done": result}
        return {}

    def _pass_back(self, message: Message) -> bool:
        """A tap that was meant for an earlier page is dropped, but typed words are kept."""
        for page in self.left:
            if page.entered <= message.revision <= page.revision:
                taken = page.take_typing(message.form)
                if taken:
                    self.keep(page)
                return taken
        return False

    def _return_to(self, address: str, form: Form, reloaded: bool) -> None:
        self.arrive(address, bool(form.get("link")), str(form.get("owner", "")))
        first = self.trail[0]
        # A reload has run the notebook again. The game that was played takes its table's place.
        if reloaded and type(self.page) is type(first) and not first.is_home:
            self.trail = [self.page]


def reported(error: Exception) -> str:
    if isinstance(error, CardkitError):
        return str(error)
    logging.getLogger("cardkit").error("The page could not do what was asked", exc_info=error)
    return f"{type(error).__name__}: {error}"
