"""The teacher's and the pupils' pages, together."""

import csv
import html
import json
import re
from itertools import combinations

import pytest
from gatherings import TEACHER, lesson, play_until
from taps import do, downloaded, markup, page, text

import cardkit
from cardkit.rooms.visitor import Visitor

SUM = "What do these cards add up to?"


class School:
    def __init__(self, monkeypatch):
        self.monkeypatch, self.tables = monkeypatch, []

    def open(self, visitor, address=""):
        self.monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", json.dumps(visitor))
        do(table := cardkit.lobby(), "hello", address)
        self.tables.append(table)
        return table

    def begin(self, game="eins", tables="2"):
        self.teacher = self.open(TEACHER, "class=")
        do(self.teacher, "choose", game)
        do(self.teacher, "open", name="5B", tables=tables)
        return self.teacher

    def pupil(self, name, device=None):
        table = self.open(Visitor(device or name))
        do(table, "enter", code=page(self.teacher).register.code.lower())
        do(table, "join", name=name)
        return table

    def do(self, table, /, *action, **form):
        """Everybody catches up before and after."""
        self.follow()
        reply = do(table, *action, **form)
        self.follow()
        return reply

    def follow(self):
        for table in self.tables:
            table._router.follow()

    def grid(self, task):
        for action in ("view", "work"), ("task", task):
            self.do(self.teacher, *action)
        return [
            *csv.reader(
                downloaded(self.teacher, task, "download_grid").decode("utf-8-sig").splitlines()
            )
        ]


@pytest.fixture
def school(monkeypatch):
    return School(monkeypatch)


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_class_is_sent_a_whole_lesson_without_its_answers(school, number):
    teacher, ana = school.begin(), school.pupil("Ana")
    school.do(teacher, "send", activity=f"lesson={number}")
    assert cardkit.lesson(number).title in text(ana) and "ck-exercise" in ana._html
    assert not re.search("Teacher|Shift|import|lobby.ipynb", text(ana))
    for name in re.findall(r'data-do="open" data-arg="(.*?)"', ana._html):
        school.do(ana, "open", name)
        assert "ck-felt" in ana._html
        school.do(ana, "back")


def test_the_grid_has_first_answers_later_tries_help_and_the_commonest_slip(school):
    teacher, (ana, bo, cy) = school.begin(), map(school.pupil, ["Ana", "Bo", "Cy"])
    school.do(teacher, "send", activity="lesson=1")
    for pupil, *action, words in [
        (ana, "answer", "sum", "what?"),
        (ana, "answer", "sum", "-3"),
        (bo, "answer", "sum", "15"),
        (bo, "help", "sum:hint", ""),
        (bo, "answer", "sum", "minus 3"),
        (cy, "answer", "sum", "+15"),
        (cy, "answer", "sum", "7777"),
        (cy, "help", "sum:reveal", ""),
    ]:
        school.do(pupil, *action, words=words)
    assert school.grid("Adding to zero") == [
        ["5B: Adding to zero", SUM],
        ["Ana", "✓ -3"],
        ["Bo", "✗ 15, then ✓ minus 3; 1 hint"],
        ["Cy", "✗ +15, then ✗ 7777; answer shown"],
        ["Commonest wrong answers", "15 (by 2), 7777 (by 1)"],
    ]
    school.do(teacher, "hide_names", "on")
    assert "7777" in text(teacher) and not re.search(r"\b(Ana|Bo|Cy)\b", teacher._html)
    # The next child at Cy's tablet sees none of it.
    school.do(cy, "step_aside")
    school.do(cy, "join", name="Di")
    assert SUM in text(cy) and "7777" not in markup(cy) + markup(ana)


def test_a_pupil_who_went_back_to_the_lobby_is_fetched(school):
    teacher, ana = school.begin(), school.pupil("Ana")
    school.do(ana, "arrive", "")
    assert "Back to 5B, as Ana" in text(ana)
    school.do(teacher, "send", activity="cards")
    assert "Write a card" in text(ana)


def test_a_puzzle_and_a_game_are_counted_too(school):
    teacher, ana = school.begin("absolute", "1"), school.pupil("Ana")
    school.do(teacher, "send", activity="gentle", level="1", seed="7")
    for move in cardkit.puzzle("gentle", 1, 7).solution:
        school.do(ana, "move", move)
    assert school.grid("The best sets, gently")[1][1].startswith("✓ lay")
    school.do(teacher, "begin")
    school.do(ana, "move", "draw stock")
    cards = [card for card in page(ana).game.view(0).hand if card.number]
    wrong = next(three for three in combinations(cards, 3) if sum(card.value for card in three))
    for action in ("move", f"lay {' '.join(map(str, wrong))}"), ("hint",):
        school.do(ana, *action)
    head, row, _ = school.grid("Absolute")
    assert head[1:] == ["Rule: what a set adds up to", "Hints"] and row[1:] == [
        "1 refused",
        "1 hint",
    ]


def test_a_vote_interrupts_is_tallied_and_ends_with_the_move(school):
    teacher, (ana, bo) = school.begin(), map(school.pupil, ["Ana", "Bo"])
    school.do(teacher, "send", activity="lesson=2")
    school.do(screen := school.open(TEACHER), "start", "cqns")
    for action in ("project", "on"), ("suggest",), ("ask_class",):
        school.do(screen, *action)
    second = page(screen).projector.marked[1]
    for pupil, letter in (ana, "A"), (ana, "B"), (bo, "B"):
        school.do(pupil, "vote", letter)
    assert "2 of 2 voted" in text(screen) and "2 votes" not in text(screen)
    school.do(screen, "tally")
    assert f"B{second}2 votes" in text(screen)
    school.do(screen, "play_marked", "B")
    assert screen.game.history[0].move == second and "square locked" in text(ana)


def test_approved_cards_make_a_deck_that_ours_just_fills(school):
    teacher, ana = school.begin(), school.pupil("Ana")
    school.do(teacher, "send", activity="cards")
    for words in ("A <b>brave</b> snail", "Something rude", "Something rude", " "):
        school.do(ana, "send_card", kind="idea", words=words)
    assert "Type the card's words" in text(ana) and "Cards (2 new)" in text(teacher)
    school.do(teacher, "approve", re.findall(r'"approve" data-arg="(\d+:on)', teacher._html)[-1])
    school.do(teacher, "use_cards")
    school.do(teacher, "open", table="1")
    usual, ours = (room.game for room in page(teacher).klass.rooms)
    ideas = [face.text for face in ours.rules.deck.ideas]
    assert ideas[0] == "A <b>brave</b> snail" and "Something rude" not in ideas
    # Four players need 15 Awesome cards and 41 Ideas.
    assert (len(ours.rules.deck.awesome), len(ideas), usual.name) == (15, 41, "eins")


def test_everybody_writes_at_the_end_and_the_teacher_gets_it(school):
    klass, (rooms,) = lesson(cardkit.new_game("awesome", 3, awesome_each=2), ["Ana", "Bo", "Cy"])
    play_until(rooms)
    school.teacher = school.open(TEACHER, f"class={klass.number}")
    for name in ("Ana", "Bo", "Cy"):
        table = school.open(Visitor(f"device of {name}"), f"room={klass.register.code}")
        school.do(table, "claim", str(page(table).member.holder.id))
        about = html.unescape(re.search(r'hidden" name="about" value="(.*?)"', table._html)[1])
        assert about.count(" + ") >= 3 and "Play again" not in text(table)
        for words in ("Once", f"Once, {name} won."):
            school.do(table, "write", about=about, words=words)
    assert [row[1] for row in school.grid("Ultimate Awesome")[1:-1]] == [
        f"Once, {name} won." for name in ("Ana", "Bo", "Cy")
    ]
    assert b"Once, Cy won." in downloaded(table, "2", "board_file")
    assert "Ana won" not in table._html + downloaded(table, "0", "board_file").decode()


@pytest.mark.parametrize("seed", range(4))
def test_a_child_alone_always_gets_a_story_box(seed):
    table = cardkit.table(
        cardkit.play_out(cardkit.new_game("awesome", 4, seed=seed), "random"),
        ["human", *["random"] * 3],
    )
    assert table._html.count("<textarea") == 1


def test_the_end_of_a_lesson_sends_pupils_away_and_deleting_takes_their_things(school, data_folder):
    teacher, ana = school.begin(), school.pupil("Ana")
    school.do(teacher, "send", activity="lesson=1")
    school.do(ana, "answer", "sum", words="umpteen")
    school.do(teacher, "lesson", "off")
    assert "The lesson has ended" in text(ana) and "Back to 5B" not in text(ana)
    school.do(teacher, "delete")
    files = [
        path for path in data_folder.rglob("*") if path.is_file() and path.suffix != ".sqlite3-shm"
    ]
    assert not any(b"umpteen" in path.read_bytes() for path in files if "things" in path.parts)
