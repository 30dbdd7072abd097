"""Children, tablets, tabs, lessons, restarts, failed writes and clock jumps, in any order.

Every piece of work holds a mark of its maker, so two things can be checked after every step:
nobody is shown another's work, and what a page has acknowledged is never lost.
"""

import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from tabs import Tab, Teacher

from cardkit import CardkitError
from cardkit.hosting.server import _tidy
from cardkit.rooms import work
from cardkit.rooms.store import Store

CHILDREN = ["Sam", "Sam T", "Ana"]
children, tablets = st.sampled_from(CHILDREN), st.sampled_from(["red", "blue"])
some = st.integers(0, 99)


def marks(text):
    """Each is a child's number, and a number of its own."""
    return set(re.findall(r"(?<![\w.])7\d0\d{3}\b", text))


class Homework(RuleBasedStateMachine):
    """The static site. Each tablet has its own storage."""

    def __init__(self):
        super().__init__()
        self.stack = ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory()))
        self.skew, now = 0, time.time
        self.stack.enter_context(patch("time.time", lambda: now() + self.skew))
        self.tabs = []  # with the tablet that each is on
        self.holder = {}  # the child who has each tablet
        self.made, self.acknowledged = 0, set()

    def teardown(self):
        self.stack.close()

    def new_tab(self, tablet):
        return Tab(self.folder / tablet, address="lesson=3")

    def say_who(self, tab, child):
        tab.do("resend")  # A question that was asked a while ago may not list this child.
        if f"Carry on as {child}" in tab.buttons():
            tab.press(f"Carry on as {child}")
        elif "or somebody else?" in tab.text:
            tab.do("somebody_else", name=child)
        elif f"{child}'s work" not in tab.text:
            tab.do("sign", name=child)

    def pick_up(self, number):
        """The tablet's holder turns to one of its tabs, and answers any question."""
        tablet, tab = self.tabs[number % len(self.tabs)]
        tab.do("ping")
        self.say_who(tab, self.holder[tablet])
        return self.holder[tablet], tab

    def mark(self, child):
        self.made += 1
        return f"7{CHILDREN.index(child)}0{self.made:03}"

    def send(self, tab, mark, fault, sending):
        with ExitStack() as stack:
            if fault == "disk":
                full = CardkitError("No space left on device")
                stack.enter_context(patch("cardkit.things.write_file", side_effect=full))
            elif fault == "database" and tab.visitor:
                tab.router.platform.rooms.run("PRAGMA query_only=1")
                stack.callback(tab.router.platform.rooms.run, "PRAGMA query_only=0")
            if sending():
                self.acknowledged.add(mark)

    faults = st.sampled_from(["", "", "disk", "database"])

    @initialize()
    def begin(self):
        self.arrive("Sam", "red")

    @rule(child=children, tablet=tablets)
    def arrive(self, child, tablet):
        tab = self.new_tab(tablet)
        assert not marks(tab.text)
        self.say_who(tab, child)
        self.holder[tablet] = child
        self.tabs = [*self.tabs[-3:], (tablet, tab)]

    @rule(number=some, fault=faults, again=st.booleans())
    def write(self, number, fault, again):
        child, tab = self.pick_up(number)
        tab.do("goto", "lesson=3")
        mark = self.mark(child)
        words = f"{tab.story} {mark}"
        self.send(tab, mark, fault, lambda: tab.write(words))
        if again:
            self.send(tab, mark, "", lambda: tab.write(words))

    @rule(number=some, fault=faults)
    def answer(self, number, fault):
        child, tab = self.pick_up(number)
        tab.do("goto", "lesson=1")
        mark = self.mark(child)
        self.send(tab, mark, fault, lambda: tab.do("answer", "sum", words=mark)["done"])

    @rule(number=some, address=st.sampled_from(["", "things", "lesson=1", "lesson=3"]))
    def go_back(self, number, address):
        self.tabs[number % len(self.tabs)][1].do("arrive", address)

    @rule(number=some)
    def reload(self, number):
        self.tabs[number % len(self.tabs)][1].reload()

    @rule(days=st.sampled_from([-400, 42, 400]))
    def the_clock_jumps(self, days):
        self.skew += 86_400 * days

    @invariant()
    def nobody_is_shown_anothers_work(self):
        for tablet, tab in self.tabs:
            tab.do("ping")
            makers = {CHILDREN[int(mark[1])] for mark in marks(tab.text)}
            assert makers <= {self.holder[tablet]}

    @invariant()
    def acknowledged_work_is_kept_in_its_makers_folder(self):
        kept = set()
        for folder in {path.parent for path in self.folder.rglob("*.thing")}:
            own = marks(" ".join(path.read_text() for path in folder.glob("*.thing")))
            assert len({mark[1] for mark in own}) <= 1
            kept |= own
        assert self.acknowledged <= kept


class SchoolYear(Homework):
    """A class on a server."""

    def __init__(self):
        super().__init__()
        self.teacher = Teacher(self.folder).open_class(tables="1")
        self.stack.enter_context(patch("cardkit.rooms.store.Store.spend"))

    def new_tab(self, tablet):
        if "Start a lesson" in self.teacher.buttons():
            self.teacher.press("Start a lesson")
        return Tab(self.folder, tablet, self.teacher.link)

    def say_who(self, tab, child):
        if f"{child}'s work" in tab.text and tab.router.owner.in_class:
            return
        tab.do("arrive", self.new_tab("spare").router.address, link=True)
        if f"Yes, I am {child}" not in tab.buttons():
            tab.do("deny")
            tab.do("join", name=child)
        if f"Yes, I am {child}" in tab.buttons():
            tab.press(f"Yes, I am {child}")
        elif "No, I am new" in tab.text:
            tab.do("enrol", name=child)
        if "Wait for the teacher" in tab.text:
            assert not marks(tab.text)
            self.teacher.press(f"Let {child} in")
        assert f"{child}'s work" in tab.text

    @rule(activity=st.sampled_from(["lesson=1", "lesson=3", "tables"]))
    def the_class_is_sent(self, activity):
        self.teacher.do("send", activity=activity)

    @rule()
    def the_lesson_ends(self):
        self.teacher.do("lesson", "off")

    @rule(number=some)
    def step_aside(self, number):
        self.pick_up(number)[1].do("step_aside")

    @rule()
    def the_server_restarts(self):
        _tidy(Store(self.folder))
        for tab in (self.teacher, *(tab for _, tab in self.tabs)):
            tab.reload()

    @invariant()
    def the_teacher_has_it_under_its_makers_name(self):
        klass, has = self.teacher.page.klass, set()
        klass.follow()
        for entry in work.entries(klass.store, klass.number):
            name = klass.register.pupil(entry.pupil).name
            assert {CHILDREN[int(mark[1])] for mark in marks(entry.text)} <= {name}
            has |= marks(entry.text)
        assert self.acknowledged <= has

    @invariant()
    def acknowledged_work_is_kept_in_its_makers_folder(self):
        """A class's answers are in the teacher's grid, so only stories need be here."""
        everything = self.acknowledged
        klass = self.teacher.page.klass
        answers = (one for one in work.entries(klass.store, klass.number) if one.kind == "answer")
        self.acknowledged = everything - {one.text for one in answers}
        super().acknowledged_work_is_kept_in_its_makers_folder()
        self.acknowledged = everything


@pytest.mark.parametrize("machine", [Homework, SchoolYear])
@pytest.mark.parametrize("runs", [4, pytest.param(25, marks=pytest.mark.slow)])
def test_work_is_its_makers_and_is_kept(machine, runs):
    run_state_machine_as_test(
        machine,
        settings=settings(max_examples=runs, stateful_step_count=25, phases=[Phase.generate]),
    )
