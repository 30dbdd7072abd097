"""Work belongs to whoever made it: in a class, and at a browser that is shared."""

import re
from contextlib import contextmanager

import pytest
from gatherings import play_until
from tabs import Tab, Teacher, finish_game

import cardkit
from cardkit.lessons.blocks import Practice
from cardkit.rooms.store import FILE
from cardkit.ui.router import Message

PLAY = "Play Ultimate Awesome"


@pytest.fixture
def teacher(data_folder):
    teacher = Teacher(data_folder).open_class()
    teacher.do("send", activity="lesson=3")
    return teacher


def next_lesson(teacher, activity="lesson=3"):
    teacher.press("End the lesson", "Start a lesson")
    teacher.do("send", activity=activity)


def stored(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@contextmanager
def read_only(tab):
    tab.router.platform.rooms.run("PRAGMA query_only=1")
    yield
    tab.router.platform.rooms.run("PRAGMA query_only=0")


class TestATabletIsHandedOn:
    @pytest.mark.parametrize("address", ["{}", "", "lesson=3", "things", "puzzle=sets"])
    def test_every_arrival_is_asked_and_shown_no_work(self, teacher, data_folder, address):
        teacher.pupil("Ana", "tablet").write("Ana's llama")
        tab = Tab(data_folder, "tablet", address.format(teacher.link))
        assert "Are you Ana?" in tab.text and "llama" not in tab.text
        assert "Are you Ana?" in tab.reload().text
        tab.press("Yes, I am Ana")
        assert "Ana's work" in tab.text and "Ana's work" in tab.reload().text

    def test_a_typed_code_is_an_arrival(self, teacher):
        ana = teacher.pupil("Ana")
        ana.do("arrive", "")
        ana.do("enter", code=teacher.link[-5:])
        assert "Are you Ana?" in ana.text

    def test_each_child_keeps_their_story_and_the_old_tab_shows_neither(self, teacher):
        ana = teacher.pupil("Ana", "tablet")
        ana.write("A llama")
        bo = teacher.pupil("Bo", "tablet")
        assert bo.story == "" and bo.write("A dragon")
        assert ana.write("A llama slept")  # It was on its way as the tablet changed hands.
        assert "Are you Bo?" in ana.text and not re.search("llama|dragon", ana.text)
        assert teacher.stories() == [("Ana", "A llama slept"), ("Bo", "A dragon")]

    def test_a_lesson_from_the_lobby_is_still_the_pupils(self, teacher):
        ana = teacher.pupil("Ana", "tablet")
        ana.press("Back to the class", "All games", "3. From cards to a story")
        assert ana.write("A llama") and teacher.stories() == [("Ana", "A llama")]
        assert ana.reload().story == "A llama"
        teacher.do("send", activity="cards")
        assert "Write a card" in ana.text
        bo = teacher.pupil("Bo", "tablet")
        bo.press("All games", "3. From cards to a story")
        assert bo.story == ""

    def test_one_that_is_nobodys_stays_in_the_lesson_until_that_ends(self, teacher, data_folder):
        ana = teacher.pupil("Ana", "tablet")
        ana.press("I am not Ana")
        assert "All games" not in ana.buttons()
        assert "Are you Ana?" in Tab(data_folder, "tablet", "lesson=3").text
        teacher.press("End the lesson", "Start a lesson")
        assert "From cards to a story" in Tab(data_folder, "tablet", "lesson=3").text

    def test_a_tab_from_before_the_lesson_joins_it(self, teacher, data_folder):
        early = Tab(data_folder, "tablet")
        teacher.pupil("Ana", "tablet")
        early.do("goto", "lesson=3")
        assert "Are you Ana?" in early.text

    def test_words_that_are_on_their_way_when_the_class_is_sent_on_arrive(self, teacher):
        ana = teacher.pupil("Ana")
        form = {"about": ana.page.exercise("story").question, "words": "A llama"}
        late = Message(do="write", form=form, revision=ana.page.revision)
        teacher.do("send", activity="cards")
        assert "Write a card" in ana.text and ana.router.answer(late)["done"]
        assert teacher.stories() == [("Ana", "A llama")]


class TestNames:
    def test_the_last_device_gets_in_and_another_waits_for_the_teacher(self, teacher, data_folder):
        teacher.pupil("Sam", "first").write("A llama")
        teacher.pupil("Sam T", "second").write("A dragon")
        next_lesson(teacher)
        other = Tab(data_folder, "phone", teacher.link)
        other.do("join", name="sam")
        assert {"Yes, I am Sam", "Yes, I am Sam T"} < other.buttons().keys()
        other.press("Yes, I am Sam")
        assert "Wait for the teacher" in other.reload().text and "llama" not in other.text
        teacher.press("No")
        assert "You were not let in as Sam" in other.text
        other.do("join", name="Sam")
        other.press("Yes, I am Sam T")
        teacher.press("Let Sam T in")
        assert "Sam T's work" in other.text and other.story == "A dragon"
        sam = Tab(data_folder, "first", teacher.link)
        sam.press("Yes, I am Sam")
        assert sam.story == "A llama"

    def test_one_tap_lets_in_all_who_are_not_in_doubt(self, teacher, data_folder):
        for name in ("Ana", "Bo", "Cy", "Di"):
            teacher.pupil(name)
        next_lesson(teacher)
        Tab(data_folder, "Di's tablet", teacher.link).press("Yes, I am Di")
        tabs = []
        for number, name in enumerate(["Ana", "Bo", "Cy", "Cy", "Di"]):
            tabs.append(tab := Tab(data_folder, f"trolley {number}", teacher.link))
            tab.do("join", name=name)
            tab.press(f"Yes, I am {name}")
        teacher.press("Let them all in")
        assert ["Wait for" in tab.text for tab in tabs] == [False, False, True, True, True]

    @pytest.mark.parametrize("typed", ["Zoe", "zoë", "Zoey", "Zoë K"])
    def test_a_similar_name_is_offered(self, teacher, data_folder, typed):
        teacher.pupil("Zoë"), teacher.pupil("Bo")
        (tab := Tab(data_folder, "phone", teacher.link)).do("join", name=typed)
        assert [label for label in tab.buttons() if "I am" in label] == ["Yes, I am Zoë"]

    def test_merging_keeps_both_stories_and_the_seat(self, teacher, data_folder):
        teacher.pupil("Wiremu").write("A llama")
        next_lesson(teacher)
        double = teacher.pupil("Wirmeu", "phone")
        double.write("A dragon")
        teacher.press("Tables", "Deal at every table")
        assert "Your turn" in double.text
        hand = double.page.game.view(0).hand
        teacher.do("merge", teacher.id_of("Wirmeu"), into=teacher.id_of("Wiremu"))
        assert teacher.stories() == [("Wiremu", "A dragon"), ("Wiremu", "A llama")]
        double.press("Yes, I am Wiremu")
        assert double.page.controller.seen()[0].hand == hand
        double.do("goto", "things")
        assert "A llama" in double.text and "A dragon" in double.text
        assert len(list(data_folder.glob("things/pupil-*"))) == 1

    def test_deleting_a_pupil_leaves_nothing_of_theirs(self, teacher, data_folder):
        ana, bo = teacher.pupil("Wiremu"), teacher.pupil("Bo")
        ana.write("A llama"), bo.write("A dragon")
        teacher.press("Tables", "Deal at every table")
        assert "Your turn" in ana.text
        ana.page.room.note(0, "An alpaca")
        teacher.do("delete_pupil", teacher.id_of("Wiremu"))
        assert "What is your name" in ana.text and teacher.stories() == [("Bo", "A dragon")]
        assert not re.search(b"Wiremu[^']|llama|alpaca", stored(data_folder))

    def test_removing_bars_the_pupil_and_not_the_tablet_or_the_name(self, teacher):
        sam = teacher.pupil("Sam", "tablet")
        sam.write("A llama")
        teacher.do("remove", f"{teacher.id_of('Sam')}:on")
        assert "has taken Sam out" in sam.text
        sam.press("Yes, I am Sam")
        assert "has taken Sam out" in sam.text and "llama" not in sam.text
        assert teacher.pupil("Sam", "tablet").story == ""

    def test_a_new_database_gives_nobody_an_earlier_childs_things(self, teacher, data_folder):
        teacher.pupil("Ana", "tablet").write("A llama")
        (data_folder / FILE).rename(data_folder / "damaged")
        teacher = Teacher(data_folder)
        assert "the work of 1 pupil whose class is no longer here" in teacher.text
        teacher.open_class().do("send", activity="lesson=3")
        assert teacher.pupil("Bo", "tablet").story == "" and teacher.stories() == []


class TestAWriteFails:
    @pytest.mark.parametrize("reloads", [False, True])
    def test_the_same_story_sent_again_reaches_the_teacher(self, teacher, reloads):
        ana = teacher.pupil("Ana")
        ana.write("Old")
        with read_only(ana):
            assert not ana.write("New") and "not being saved" in ana.text
        assert (ana.reload() if reloads else ana).write("New")
        assert teacher.stories() == [("Ana", "New")] and "not being saved" not in ana.text

    def test_a_puzzles_answer_is_sent_when_it_can_be(self, teacher):
        ana = teacher.pupil("Ana")
        teacher.do("send", activity="gentle", level="1", seed="7")
        assert "Easy 7" in ana.text
        with read_only(ana):
            for move in cardkit.puzzle("gentle", 1, 7).solution:
                ana.do("move", move)
        ana.do("ping")
        assert [row["correct"] for row in teacher.sheet("work.csv")] == ["yes"]

    def test_words_that_waited_in_a_browser_do_not_replace_newer_ones(self, teacher):
        ana = teacher.pupil("Ana")
        ana.write("The newer story")
        assert ana.write("An old draft", restored=True)
        assert teacher.stories() == [("Ana", "An old draft"), ("Ana", "The newer story")]


class TestTables:
    @pytest.fixture
    def seated(self, teacher):
        pupils = teacher.pupil("Ana"), teacher.pupil("Bo")
        teacher.press("Tables", "Deal at every table")
        assert all("Eins" in tab.text for tab in pupils)
        for room in teacher.page.klass.rooms:
            with room.changing() as roster:
                roster.pace = 0
        return pupils

    def finished(self, seated):
        play_until([tab.page.room for tab in seated])
        for tab in seated:
            tab.do("read")
            assert "Play again" in tab.buttons()

    def test_a_game_waits_for_a_pupil_who_has_stepped_aside(self, teacher, seated):
        ana, bo = seated
        ana.press("I am not Ana")
        assert "Ana is not here" in bo.text and not bo.page.room.move_bot()
        bo.do("stand_in", "0")
        assert "waits for Ana" in bo.text and not bo.page.room.move_bot()
        ana.do("join", name="Ana")
        ana.press("Yes, I am Ana")
        assert "Your turn" in ana.text and ana.page.room.moment.moves == 0
        ana.press("I am not Ana")
        teacher.press("Let a bot play for Ana")
        assert "Ana" in bo.text and (bo.page.room.moment.moves or teacher.page.klass.follow())

    def test_a_win_stays_with_who_played(self, teacher, data_folder):
        ana, bo = teacher.pupil("Ana"), teacher.pupil("Bo")
        position = {"hands": [["+7S"], ["-2H", "+3C"]], "top": "+7D"}
        teacher.page.klass.set_up(cardkit.new_game("eins", position=position), same=True)
        teacher.press("Tables", "Deal at every table")
        assert "Your turn" in ana.text
        ana.do("move", "play +7S")
        teacher.do("seat", teacher.id_of("Bo"), place="0")
        assert "You win" in ana.text and "You win" not in bo.text
        cy = teacher.pupil("Cy")
        teacher.do("seat", teacher.id_of("Cy"), place="1")
        assert "Ana wins" in cy.text and "Your hand" not in cy.html
        teacher.do("seat", teacher.id_of("Cy"), place="0")
        assert "You win" not in cy.text and "★" not in teacher.text

    def test_a_note_stays_with_who_wrote_it(self, teacher, seated):
        ana, bo = seated
        ana.page.room.note(0, "A llama")
        teacher.do("seat", teacher.id_of("Bo"), place="0")
        assert "llama" not in bo.text
        bo.page.room.note(0, "A dragon")
        assert "llama" in ana.text and "dragon" not in ana.text

    def test_a_pause_holds_a_finished_table(self, teacher, seated):
        self.finished(seated)
        teacher.press("Pause all")
        assert "Paused" in seated[0].text
        seated[0].do("again")
        assert seated[0].page.room.deal.ended
        teacher.press("Play on")
        seated[0].press("Play again")
        assert not seated[0].page.room.deal.ended


class TestTheTeachersPages:
    def test_a_vote_keeps_the_moves(self, teacher, data_folder):
        ana, screen = teacher.pupil("Ana"), Teacher(data_folder, "play=cqns&seed=1")
        screen.press("Projector view", "Suggest three", "Ask the class")
        moves = screen.page.projector.options
        assert "Which move?" in ana.text
        ana.do("vote", "B")
        (row,) = teacher.sheet("work.csv")
        assert row["text"] == f"B: {moves[1]}" and all(move in row["item"] for move in moves)

    def test_the_grid_follows_the_lesson_and_knows_one_number_however_spelt(self, teacher):
        teacher.do("send", activity="lesson=1")
        for name, spelling in {"Ana": "−6", "Bo": "minus 6", "Cy": "it is -6.0"}.items():
            (tab := teacher.pupil(name)).do("answer", "score", words=spelling)
            tab.do("answer", "opposite", words="99")
        assert "−6 (by 3)" in teacher.text
        first, last = (tab.page.exercise(name).question for name in ("opposite", "score"))
        assert teacher.text.index(first) < teacher.text.index(last)

    def test_the_grid_is_of_what_was_sent_last(self, teacher):
        ana = teacher.pupil("Ana")
        ana.write("A llama")
        teacher.do("send", activity="lesson=1")
        assert "Adding to zero" in ana.text
        ana.do("answer", "opposite", words="99")
        assert "✗ 99" in teacher.text
        teacher.do("send", activity="lesson=3")
        assert "A llama" in teacher.text and "✗ 99" not in teacher.text

    def test_another_classes_lesson_ends_only_when_the_teacher_says(self, teacher, data_folder):
        ana, other = teacher.pupil("Ana"), Teacher(data_folder).open_class("6C")
        other.do("lesson", "on")
        assert "Ana's work" in ana.text and "5B has a lesson running. End it" in other.html
        other.press("Start a lesson")
        assert "The lesson has ended" in ana.text


@pytest.mark.parametrize("device", [None, "guest"], ids=["site", "server"])
class TestASharedBrowser:
    def somebody_else(self, folder, device, address, name="Bo"):
        tab = Tab(folder, device, address)
        assert "or somebody else?" in tab.text
        tab.do("somebody_else", name=name)
        return tab

    def test_a_second_child_is_asked_and_both_are_kept(self, data_folder, device):
        ana = Tab(data_folder, device, "lesson=3")
        ana.write("A llama"), ana.do("sign", name="Ana")
        assert "Ana's work" in ana.reload().text and ana.story == "A llama"
        assert "llama" not in Tab(data_folder, device, "lesson=3").text
        bo = self.somebody_else(data_folder, device, "lesson=3")
        assert bo.story == "" and bo.write("A dragon") and "Ana" not in bo.text + bo.hand_in()
        ana.do("ping")
        assert "Carry on as Bo, or somebody else?" in ana.text
        ana.press("Carry on as Ana")
        assert ana.story == "A llama"
        bo.reload().press("Carry on as Bo")
        assert bo.story == "A dragon"

    def test_the_next_person_is_not_sent_to_the_last_ones_game(self, data_folder, device):
        tab = Tab(data_folder, device, "play=eins&seed=1")
        tab.do("move", str(tab.page.game.legal_moves()[0]))
        tab.press("Somebody else?")
        assert tab.router.address.startswith("game=")
        tab.do("somebody_else", name="Bo")
        assert "Play Eins" in tab.buttons() and "not among your things" not in tab.text

    def test_a_link_in_the_same_tab_asks_and_back_does_not(self, data_folder, device):
        tab = Tab(data_folder, device, "lesson=3")
        tab.write("A llama")
        tab.do("arrive", "things")
        assert "llama" in tab.text
        tab.do("arrive", "lesson=3", link=True)
        assert "Carry on as Guest" in tab.text and "llama" not in tab.text

    @pytest.mark.slow
    def test_the_same_pairs_are_not_the_same_story(self, data_folder, device):
        def story_box(tab):
            tab.press(PLAY)
            finish_game(tab)
            return tab.story

        ana = Tab(data_folder, device, "lesson=3")
        assert story_box(ana) == "" and ana.write("A llama")
        ana.do("back")
        ana.press("Clear these answers")
        assert story_box(ana) == "" and ana.write("An alpaca")
        assert story_box(self.somebody_else(data_folder, device, "lesson=3")) == ""
        ana.reload().press("Carry on as Guest")
        ana.do("goto", "things")
        assert "A llama" in ana.text and "An alpaca" in ana.text

    def test_a_person_can_delete_their_own_work_and_no_other(self, data_folder, device):
        Tab(data_folder, device, "lesson=3").write("A llama")
        bo = self.somebody_else(data_folder, device, "lesson=3")
        bo.write("A dragon")
        bo.do("goto", "things")
        bo.press("Delete my name and all my work")
        assert b"dragon" not in stored(data_folder) and b"llama" in stored(data_folder)
        assert "Carry on as Guest" in bo.text and "Bo" not in bo.text


def test_people_who_share_a_browser_do_not_share_a_seat(data_folder):
    ana = Tab(data_folder, "tablet", "lesson=3")
    ana.do("sign", name="Ana")
    ana.do("goto", "")
    ana.do("host", "eins")
    ana.do("join", name="Ana")
    ana.do("begin")
    bo = Tab(data_folder, "tablet", ana.router.address)
    bo.do("somebody_else", name="Bo")
    assert "Your hand" in ana.html and "You are watching" in bo.text


def test_a_seat_is_there_to_come_back_to_after_somebody_else(data_folder):
    tab = Tab(data_folder, "tablet")
    tab.do("host", "eins")
    tab.do("join", name="Hana")
    tab.do("begin")
    tab.press("I am not Hana")
    tab.do("somebody_else", name="Cy")
    tab.press("I am not Cy", "Carry on as Hana")
    assert "Your hand" in tab.html and tab.page.room.hosting


class TestHandingIn:
    def sheet(self, page):
        return re.search(r'<div class="ck-homework">.*</ol>', page, re.S)[0]

    def tries(self, tab):
        assert self.sheet(tab.hand_in()) == self.sheet(tab.html)
        return re.findall(r'<b dir="auto">(.*?)</b> <i>(.*?)</i>', self.sheet(tab.html))

    def test_it_has_wrong_tries_help_practice_and_the_cards(self, tmp_path):
        tab = Tab(tmp_path, address="lesson=1")
        (practice,) = (name for name, one in tab.page.named.items() if isinstance(one, Practice))
        first = tab.page.exercise(practice)
        right = first.answer.split(".")[0]
        tab.do("answer", "sum", words="99")
        tab.do("help", "sum:hint")
        tab.do("answer", "sum", words="minus 3")
        tab.do("answer", practice, words=right)
        tab.do("another", practice)
        tab.do("jot", name="score", words="77")
        assert sorted(self.tries(tab.reload())) == sorted(
            [
                ("99", "Not right."),
                ("", "A hint was given."),
                ("minus 3", "Right."),
                (right, "Right."),
                ("77", "Not checked."),
            ]
        )
        page = tab.hand_in(name=" <Zoë> ")
        assert first.question in page and tab.page.exercise("sum").picture in page
        assert "&lt;Zoë&gt;" in page and tab.do("hand_in")["name"] == "adding-to-zero-zoë.html"

    def test_it_has_the_lessons_game_across_a_reload_and_no_other(self, tmp_path):
        tab = Tab(tmp_path, address="lesson=3")
        tab.press(PLAY)
        finish_game(tab.reload())
        tab.write("A llama")
        tab.do("goto", "play=awesome&seed=1")
        finish_game(tab)
        tab.write("A dragon")
        tab.do("goto", "lesson=3")
        assert self.tries(tab) == [("A llama", "")]
        tab.press(PLAY)
        assert tab.reload().story == "A llama"
        tab.press("Back to From cards to a story", "Clear these answers")
        assert self.tries(tab) == []

    def test_it_has_its_own_tabs_story_and_the_other_is_kept(self, tmp_path):
        one, other = (Tab(tmp_path, address="lesson=3") for _ in range(2))
        one.write("A llama"), other.write("A dragon")
        assert (self.tries(one), self.tries(other)) == ([("A llama", "")], [("A dragon", "")])
        assert len(one.page.things.listed()) == 2

    @pytest.mark.parametrize("kind", ["sets", "sequence", "mistake"])
    def test_a_puzzle_has_one(self, tmp_path, kind):
        tab, puzzle = Tab(tmp_path, address=f"puzzle={kind}&seed=7"), cardkit.puzzle(kind, 1, 7)
        for move in puzzle.solution:
            tab.do("move", move)
        tab.press("Next puzzle")
        tab.do("answer")
        assert [remark for _, remark in self.tries(tab.reload())] == [
            "Right.",
            "The answer was shown.",
        ]
        second = Tab(tmp_path, address=f"puzzle={kind}&seed=8")
        second.do("somebody_else", name="Bo")
        assert self.tries(second) == [] and not second.page.controller.finished
