"""The teacher's tables, and people's games in a report."""

import csv
import io
import shutil
import time
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from gatherings import TEACHER, at_table, come, follow, lesson, logged, play, play_until
from helpers import wander
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import cardkit
from cardkit import CardkitError, IllegalMove
from cardkit.core.catalog import GAMES
from cardkit.core.replaying import from_bytes
from cardkit.core.saving import to_bytes
from cardkit.rooms import joining
from cardkit.rooms import pupils as teaching
from cardkit.rooms.classes import Class, open_class
from cardkit.rooms.host import Host
from cardkit.rooms.register import end_idle_lesson, open_lesson
from cardkit.rooms.room import RoomGone
from cardkit.rooms.roster import Roster
from cardkit.rooms.store import FILE, Store
from cardkit.rooms.visitor import Visitor
from cardkit.rooms.work import Entry


def sheet(klass, name):
    text = zipfile.ZipFile(io.BytesIO(klass.archive())).read(name).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def test_tables_share_rules_but_not_deals_and_an_empty_one_waits():
    klass, _ = lesson(cardkit.new_game("eins", 4, hand_size=5), ["Ana"], ["Bo"], [])
    assert [room.deal.stage for room in klass.rooms] == ["playing", "playing", "waiting"]
    assert {room.game.rules.hand_size for room in klass.rooms} == {5}
    assert len({room.game.seed for room in klass.rooms}) == 3


def test_every_table_can_start_from_one_moment_of_a_record():
    game = wander(cardkit.new_game("cqns", seed=1, names=["Old", "Names"]), 8)
    game.go_to(5)
    _, ((ana,), (bo,)) = lesson(game, ["Ana"], ["Bo"], same=True)
    assert ana.game.view(0) == bo.game.view(0) == game.view(0)
    assert "Old" not in " ".join(ana.game.log)


def test_a_table_that_is_added_starts_from_the_same_moment():
    game = wander(cardkit.new_game("cqns", seed=1), 5)
    klass, _ = lesson(game, ["Ana"], same=True)
    klass.add_table()
    assert klass.rooms[1].game.view(0) == game.view(0)


def test_only_the_teacher_opens_a_class():
    klass, ((ana,),) = lesson(cardkit.new_game("eins"), ["Ana"])
    with pytest.raises(CardkitError, match="Only the teacher"):
        Class(Store(), ana.visitor, klass.number)
    with pytest.raises(CardkitError, match="Only the teacher"):
        open_class(klass.store, Visitor("pupil"), "Mine", 1, ana.game, Roster(), False)
    assert klass.store.value("SELECT count(*) FROM classes") == 1 and not ana.hosting


def test_a_pause_stops_people_and_bots_and_the_bell_keeps_the_scores():
    klass, ((ana,), (bo,)) = lesson(cardkit.new_game("absolute"), ["Ana"], ["=Bo()"])
    play_until([ana], lambda game: any(game.scores) and game.current_player == 1)
    klass.pause(True)
    with pytest.raises(IllegalMove, match="paused"):
        play(bo, "draw stock")
    assert not follow([ana])[0].move_bot()
    klass.pause(False)
    play(bo, "draw stock")
    klass.ring_bell()
    with pytest.raises(IllegalMove, match="over"):
        play(bo, "hold")
    with pytest.raises(CardkitError, match="Only the host"):
        bo.play_again(bo.deal.id)
    rows = sheet(klass, "results.csv")
    assert [row["name"] for row in rows] == ["Ana", "Bot 2", "'=Bo()", "Bot 2"]
    assert {row["ending"] for row in rows} == {"stopped"}
    assert int(rows[0]["score"].split()[0]) >= ana.game.scores[0]
    record = zipfile.ZipFile(io.BytesIO(klass.archive())).read("records/table-2-game-1.json")
    assert [str(played.move) for played in from_bytes(record).history] == logged(bo)


def test_a_hidden_story_leaves_every_view_and_record_but_the_teacher_keeps_it():
    deal = cardkit.new_game("awesome", 3, seed=2)
    klass, (rooms,) = lesson(deal, ["Ana", "Bo", "Cy"], same=True)
    game = play_until(rooms, lambda game: game.view().step == "claim")
    teller = rooms[game.current_player]
    play(teller, f"{teller.game.legal_moves()[0]}: =Something unkind")
    klass.follow()
    ((_, story),) = klass.stories()
    Host(klass.rooms[0]).hide(story.deal, story.number, True)
    play_until(rooms)
    assert "unkind" not in repr([rooms[1].game.view(1), rooms[1].game.log])
    assert b"unkind" not in to_bytes(klass.games()[0][2])
    assert sheet(klass, "stories.csv") == [
        {"table": "1", "name": teller.me.name, "story": "'=Something unkind", "hidden": "yes"}
        | {"task": "", "about": ""}
    ]
    Host(klass.rooms[0]).hide(story.deal, story.number, False)
    assert follow(rooms)[1].game.view().stories[0].text == "=Something unkind"


def test_renaming_changes_the_log_and_deleting_leaves_no_trace(data_folder):
    klass, ((ana,),) = lesson(cardkit.new_game("eins"), ["Rude"])
    play(ana, ana.game.legal_moves()[0])
    teaching.rename(klass.register, ana.me.pupil, "Wiremu")
    come(klass, "Bo").hand_in(Entry("Wiremu's task", "Wiremu?", "answer", "Wiremu!"))
    assert follow([ana])[0].game.log[0].startswith("Wiremu")
    klass.delete()
    with pytest.raises(RoomGone):
        ana.follow()
    assert not any(b"Wiremu" in path.read_bytes() for path in data_folder.glob("rooms*"))


def test_peoples_games_stand_beside_the_bots(tmp_path):
    games = [cardkit.play_out(cardkit.new_game("eins", seed=seed)) for seed in (1, 2)]
    games.append(wander(cardkit.new_game("eins", seed=3), 4))
    for game, minutes, stars in zip(games, (2, 4, 9), (5, 3, 1), strict=True):
        game.tree.now.seconds = 60 * minutes
        game.rate(stars, f"<i>{stars}</i>")
    games[0].note("Close!")
    games[0].save(tmp_path / "first.json")
    report = cardkit.review([tmp_path / "first.json", *games[1:]], 50, seed=1, workers=1)
    people = report.summary.loc["people", "estimate"]
    assert (people["minutes"], people["stars"], people["cut_off"]) == (5, 3, 1 / 3)
    assert people["turns"] == pytest.approx(sum(game.turns for game in games) / 3)
    assert f"finished games took {(games[0].turns + games[1].turns) / 2:.1f}" in repr(report)
    assert "Finish a game" in repr(cardkit.review(games[2:], 5))
    assert len(report.bots.games) == 50 and "Close!" in list(report.notes["text"])
    assert "&lt;i&gt;5" in report._repr_html_()
    with pytest.raises(CardkitError, match="Game 2 is Eins for 3"):
        cardkit.review([games[0], cardkit.new_game("eins", 3)])


class TestLessons:
    def test_an_ended_lesson_admits_nobody_and_no_tablet_is_anybodys(self):
        klass, ((ana,),) = lesson(cardkit.new_game("eins"), ["Ana"])
        code, store = klass.register.code, Store()
        assert joining.lesson_of(store, ana.visitor) == code
        lesson(cardkit.new_game("cqns"), ["Bo"])  # The next class comes in.
        assert not joining.lesson_of(store, ana.visitor) and not joining.rooms_of(
            store, ana.visitor
        )
        with pytest.raises(CardkitError, match="no room"):
            joining.checked_code(store, ana.visitor, code)
        with pytest.raises(RoomGone):
            ana.follow()

    def test_a_forgotten_lesson_ends(self):
        klass, _ = lesson(cardkit.new_game("eins"), ["Ana"])
        for table, is_open in (("classes", klass.number), ("rooms", None)):
            klass.store.run(f"UPDATE {table} SET touched = touched - 3601")
            end_idle_lesson(klass.store)
            assert open_lesson(klass.store) == is_open

    def test_on_tuesday_seats_come_back_the_absent_give_way_and_the_night_is_not_timed(self):
        klass, ((ana, _),) = lesson(cardkit.new_game("eins", seed=1), ["Ana", "Bo"], same=True)
        hand = ana.game.view(0).hand
        klass.register.end_lesson()
        klass.store.run("UPDATE deals SET moved = moved - 86400")
        klass.begin_lesson()
        cy, ana = come(klass, "Cy"), at_table(come(klass, "ana", "device of Ana"))
        assert (ana.seat, ana.game.view(0).hand, cy.table()) == (0, hand, None)
        klass.seat_everybody(anywhere=True)
        assert at_table(cy).seat == 1
        klass.pause(False)
        klass.store.run("UPDATE deals SET moved = moved - 86400")
        play(ana, ana.game.legal_moves()[0])
        assert ana.game.history[0].seconds == 0

    def test_a_name_that_is_here_moves_only_if_the_teacher_agrees(self):
        klass, ((ana,),) = lesson(cardkit.new_game("eins"), ["Ana"])
        other = come(klass, "ANA", device="phone")
        assert other.me is None and other.claimed.name == "Ana" and follow([ana])[0].seat == 0
        teaching.answer_claim(klass.register, "phone", ana.me.pupil, True)
        assert at_table(other).seat == 0
        with pytest.raises(RoomGone):
            ana.follow()

    def test_a_pupil_has_one_seat_and_a_wrong_one_can_be_put_right(self):
        klass, ((ana,), (bo,)) = lesson(cardkit.new_game("eins"), ["Ana"], ["Bo"])
        pupils = ana.me.pupil, bo.me.pupil
        klass.seat(pupils[0], 1, 0)
        klass.follow()
        assert [[p.name for p in room.roster.present] for room in klass.rooms] == [["Bo"], ["Ana"]]
        for table, pupil in enumerate(pupils):
            klass.seat(pupil, table, 0)
        klass.follow()
        assert [room.roster.at(0).name for room in klass.rooms] == ["Ana", "Bo"]

    def test_chance_fills_as_few_tables_as_it_can_evenly(self):
        klass, _ = lesson(cardkit.new_game("eins", 4), [*"ABCD"], ["E"], ["F"], start=False)
        klass.shuffle()
        klass.follow()
        assert [len(room.roster.present) for room in klass.rooms] == [3, 3, 0]

    def test_one_who_has_left_can_be_renamed_and_removed_and_stays_out(self):
        klass, _ = lesson(cardkit.new_game("eins"), [], [], start=False)
        pupil = (rude := come(klass, "Rude")).me.id
        rude.leave()
        teaching.rename(klass.register, pupil, "Sam")
        teaching.remove(klass.register, pupil)
        with pytest.raises(CardkitError, match="taken Sam out"):
            come(klass, "sam")
        teaching.remove(klass.register, pupil, False)
        assert come(klass, "Sam", "device of Rude").table()

    def test_a_rating_reaches_its_game_though_another_has_been_dealt(self):
        klass, ((ana, bo),) = lesson(cardkit.new_game("eins", hand_size=2), ["Ana", "Bo"])
        play_until([ana, bo])
        ana.play_again(ana.deal.id)
        bo.rate(5, "late")
        assert [row["comment"] for row in sheet(klass, "results.csv")] == ["", "late"]


LATER = {
    "remove": lambda klass, pupil: teaching.remove(klass.register, pupil),
    "let in": lambda klass, pupil: teaching.remove(klass.register, pupil, False),
    "bot": lambda klass, pupil: Host(klass.rooms[0]).settle("random", 0, False, False),
    "move": lambda klass, pupil: klass.seat(pupil, 0, pupil % 2),
    "shuffle": lambda klass, pupil: klass.shuffle(),
    "deal": lambda klass, pupil: klass.start(),
    "pause": lambda klass, pupil: klass.pause(bool(pupil % 2)),
    "bell": lambda klass, pupil: klass.ring_bell(),
    "game": lambda klass, pupil: klass.set_up(cardkit.new_game("cqns", 3), False),
    "take back": lambda klass, pupil: Host(klass.rooms[0]).take_back(klass.rooms[0].moment),
    "end": lambda klass, pupil: klass.register.end_lesson(),
    "begin": lambda klass, pupil: klass.begin_lesson(open_lesson(klass.store)),
    "come": lambda klass, pupil: come(klass, f"New {pupil}", f"device {klass.number}"),
}


class TestResults:
    @settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
    @given(st.lists(st.tuples(st.sampled_from(sorted(LATER)), st.integers(0, 1)), max_size=8))
    @pytest.mark.slow
    def test_no_later_action_changes_a_finished_games_rows(self, actions):
        Store().run("DELETE FROM tries")
        klass, (rooms,) = lesson(cardkit.new_game("eins", 3, hand_size=2), ["Sam", "Bo"])
        pupils = [room.me.pupil for room in rooms]
        play_until(rooms)
        klass.store.run("UPDATE deals SET moved = moved - 86400")
        before = sheet(klass, "results.csv")
        for action, who in actions:
            with suppress(CardkitError):
                LATER[action](klass, pupils[who])
            klass.follow()
        assert sheet(klass, "results.csv")[: len(before)] == before

    def test_rows_say_who_really_played(self):
        game = cardkit.new_game("eins", 3, seed=1)
        klass, ((ana, bo, cy),) = lesson(game, ["Ana", "Bo", "Cy"], same=True)
        teaching.remove(klass.register, cy.me.pupil)
        play(ana, ana.game.legal_moves()[0])
        klass.seat((di := come(klass, "Di")).me.id, 0, 0)
        game = play_until([at_table(di), bo])
        made = Counter(played.seat for played in game.history)
        rows = sheet(klass, "results.csv")
        assert [(row["name"], row["played_by"], int(row["moves"])) for row in rows] == [
            ("Di", "human", made[0] - 1),
            ("Ana", "human", 1),
            ("Bo", "human", made[1]),
            ("Bot 3", "greedy", made[2]),
        ]
        assert [int(row["seat"]) - 1 for row in rows if row["won"] == "yes"] == game.winners
        assert {(row["class"], row["date"][:4]) for row in rows} == {
            ("Room 5", time.strftime("%Y"))
        }

    def test_the_bots_start_where_the_class_did_and_only_peoples_moves_count(self):
        position = {"hands": [["+7S", "+7H"], ["+7C", "-3H", "-4H"]], "top": "+7D"}
        start = cardkit.new_game("eins", position=position, seed=1)
        start.play("play +7H")
        klass, (rooms,) = lesson(start, ["Ana"], same=True)
        play_until(rooms)
        ((games, moment),) = klass.alike()
        report = cardkit.review(games, 50, start=moment, seed=1, workers=1)
        assert report.bots.setup.moves_before == 1
        mine = sum(played.seat == 0 for played in games[0].history[1:])
        assert report.people.moves()["chosen"].sum() == mine
        assert report.findings[0].startswith("Playing against bots, people won")


def test_a_version_1_class_opens_whole(data_folder):
    data_folder.mkdir()
    shutil.copy(Path(__file__).with_name("samples") / "classes-v1.sqlite3", data_folder / FILE)
    klass = Class(Store(), TEACHER, 1)
    assert [pupil.name for pupil in klass.register.pupils] == ["Ana", "Bo", "Cy"]
    assert [
        (row["name"], row["played_by"], row["comment"]) for row in sheet(klass, "results.csv")
    ] == [
        ("Ana", "human", "Fun"),
        ("Bo", "human", ""),
        ("Bot 3", "greedy", ""),
    ]
    assert klass.register.code is None
    klass.begin_lesson()
    cy = come(klass, "Cy", "a new tablet")
    teaching.admit_all(klass.register, ["a new tablet"])
    cy = at_table(cy)
    assert (cy.table_number, cy.seat, cy.moment.moves) == (2, 0, 1)
    klass.pause(False)
    assert play_until([cy]).is_over


@pytest.mark.parametrize(
    ("name", "label"), [(name, label) for name, spec in GAMES.items() for label in spec.presets]
)
def test_a_presets_games_fit_ten_minutes_at_ten_seconds_a_move(name, label):
    options = GAMES[name].presets[label]
    report = cardkit.playtest(name, 4, 60, bots="casual", seed=1, workers=1, **options)
    assert report.games["moves"].mean() <= 60
