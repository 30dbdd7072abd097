"""What every page has."""

import re
from typing import TYPE_CHECKING, Any, ClassVar
from urllib.parse import parse_qsl

from cardkit.core import record
from cardkit.core.catalog import GAMES
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.words import quoted
from cardkit.markup import render
from cardkit.rooms.work import Entry
from cardkit.ui import actions
from cardkit.ui.actions import File, Form
from cardkit.ui.scene import Notice

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results
    from cardkit.ui.router import Router

Query = dict[str, str]
LONGEST_ADDRESS = 32_000

TRACKERS = r"(utm|mc|pk|mtm)_\w+|\w+clid|igshid|_ga|_gl|_hs\w+|si|ref|ref_src|mkt_tok"


def query_of(address: str) -> Query:
    """The words of an address, in small letters, and their values."""
    if len(address) > LONGEST_ADDRESS:
        raise CardkitError(f"This link is too long: the limit is {LONGEST_ADDRESS:,} letters.")
    # Mail and chat add the end of a sentence, HTML's spelling of &, and trackers.
    address = re.sub(r"(&|%26)(amp(;|%3B))+|[?#]", "&", address, flags=re.I)
    address = re.sub(r"(%3E|%22)$", "", address.rstrip(".,;:!)]>\"'”’* "), flags=re.I)
    query: Query = {}
    for typed, value in parse_qsl(address, keep_blank_values=True):
        word = typed.lower()
        if re.fullmatch(TRACKERS, word) and not _is_an_option(word):
            continue
        if query.get(word, value) != value:
            if word != "variants":
                raise CardkitError(f"This link gives {quoted(word)} twice.")
            value = f"{query[word]},{value}"
        query[word] = value
    return query


def _is_an_option(word: str) -> bool:
    return any(word in spec.option_names() for spec in GAMES.values())


class Page:
    template: ClassVar[str]
    title = ""
    is_home = False  # whether it has the browser's address bar to itself, and those after it too
    keeps_address = False  # whether the pages after it show its address in place of their own
    parent = ""  # the address of a page that Back leads to, however this one was reached
    takes_homework = False
    live = False  # whether it changes by itself, so that `follow` must be called
    max_upload = record.MAX_BYTES

    def __init__(self, router: "Router") -> None:
        self.router, self.platform = router, router.platform
        self.owner, self.things = router.owner, router.things
        self.met_damage = False
        self.notice: Notice | None = None
        self.entered = self.revision = self.oldest_good = next(router.revisions)
        self._reports: list[Entry] = []  # those that have yet to reach the teacher

    # Its address.

    @property
    def address(self) -> str:
        """The query that leads here."""
        return ""

    @classmethod
    def at(cls, router: "Router", query: Query) -> "Page":
        """The page that an address asks for."""
        return cls(router)

    def is_at(self, query: Query) -> bool:
        own = parse_qsl(self.address, keep_blank_values=True)
        return bool(own) and all(
            query.get(key) == value for key, value in own if key not in ("projector", "graph")
        )

    def arrive(self, query: Query) -> None:
        """Take up what else the address says."""

    # What the router calls.

    def enter(self) -> None:
        self.entered = self.revision = self.oldest_good = next(self.router.revisions)

    def leave(self) -> None:
        self.notice, self.met_damage = None, False

    def keep(self) -> None:
        """Save whatever has changed. This is called after every tap."""
        if self._reports:
            with self.owner.sending():
                for entry in self._reports:
                    self.owner.send(entry)
            self._reports.clear()

    def follow(self) -> bool:
        """Catch up with the world. Returns whether there is anything new to show."""
        return False

    def act(self, action: str, arg: str, form: Form) -> File | bool:
        """False if the action was refused."""
        perform = actions.bound(self, action, arg, form)
        if action != "tick":
            self.notice = None
        try:
            return perform() or True
        except CardkitError as error:
            self.refuse(error)
            return False

    def too_late(self) -> None:
        """A tap was out of date, and has been dropped."""

    def html(self) -> str:
        context = self.context()
        self.met_damage, self.things.met_damage = self.met_damage or self.things.met_damage, False
        return render(self.template, page=self, router=self.router, **context)

    def context(self) -> dict[str, Any]:
        return {}

    # For its own use.

    def results_shown(self) -> "Results | None":
        """The playtest on this page, if it has one."""
        return None

    def tell(self, kind: str, text: str, rule: str = "", source: str = "") -> None:
        self.notice = Notice(kind, text, rule, source)

    def refuse(self, error: CardkitError) -> None:
        if isinstance(error, IllegalMove):
            self.tell("refusal", error.reason, error.rule, error.standing)
        else:
            self.tell("refusal", str(error))

    @property
    def way_back(self) -> str:
        """What the next page's Back button is called."""
        return f"Back to {self.title}"

    @property
    def toast(self) -> Notice | None:
        """The notice, unless the page has a place of its own for it."""
        return self.notice

    def report(self, question: str, kind: str, text: str = "", **more: Any) -> None:
        """Tell the teacher, if there is one, what has been done. `more` is as in an Entry."""
        if self.owner.in_class:
            self._reports.append(Entry(self.task, question, kind, text, **more))

    @property
    def task(self) -> str:
        """What the teacher's grid files this page's work under."""
        return self.title

    def take_typing(self, form: Form) -> bool:
        """Keep what was typed in this form, after the page was left. Returns whether any was."""
        return False

    def do_step_aside(self) -> None:
        self.owner.step_aside(self.router)

    def do_sign(self, *, name: str) -> None:
        self.owner.sign(name)

    def do_back(self) -> None:
        self.router.back()

    def do_goto(self, address: str = "") -> None:
        self.router.go(address)
