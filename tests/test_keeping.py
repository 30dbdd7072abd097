"""No clock deletes work, damage is told, and what the releases stored opens whole."""

import base64
import io
import json
import time
import zipfile
from pathlib import Path

import pytest
from tabs import Tab, Teacher

import cardkit
from cardkit import CardkitError, things
from cardkit.hosting.server import _tidy
from cardkit.rooms import limits
from cardkit.rooms.store import FILE, Store
from cardkit.things import Thing, Things

SAMPLES = Path(__file__).with_name("samples")


@pytest.fixture
def move_clock(monkeypatch):
    def move(days):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + 86_400 * days)
        _tidy(Store())

    return move


@pytest.fixture
def taught(data_folder):
    teacher = Teacher(data_folder).open_class()
    teacher.do("send", activity="lesson=3")
    teacher.pupil("Wiremu", "tablet").write("A llama")
    teacher.press("End the lesson")
    return teacher


def unzipped(reply):
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(reply["data"])))
    return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("days", [42, 400, -400])
def test_a_class_and_a_visitors_story_outlast_any_clock(taught, data_folder, move_clock, days):
    visitor = Tab(data_folder, "phone", "lesson=3")
    visitor.write("A dragon")
    move_clock(days)
    assert ("not been used for a year" in Teacher(data_folder).text) == (days == 400)
    assert taught.reload().stories() == [("Wiremu", "A llama")]
    assert visitor.reload().story == "A dragon"


def test_an_unused_class_can_be_downloaded_kept_or_deleted(taught, data_folder, move_clock):
    move_clock(366)
    teacher = Teacher(data_folder)
    assert b"A llama" in unzipped(teacher.press("Download 5B"))
    teacher.press("Keep 5B")
    assert "for a year" not in teacher.text
    move_clock(366)
    teacher.reload().press("Delete 5B")
    assert "The class is deleted" in teacher.text
    for path in filter(Path.is_file, data_folder.rglob("*")):
        assert b"llama" not in path.read_bytes() and b"Wiremu" not in path.read_bytes()


def test_a_clock_that_is_set_back_locks_nobody_out(data_folder, move_clock):
    store, rate = Store(), limits.WRONG_CODES
    for _ in range(rate.tries):
        store.spend((rate, "phone"))
    with pytest.raises(CardkitError, match="too many"):
        store.check_rate(rate, "phone")
    move_clock(-365)
    store.spend((rate, "phone"))


def test_a_full_server_sheds_only_what_nobody_has_touched(tmp_path, monkeypatch):
    one, other = Things(tmp_path, "one"), Things(tmp_path, "other")
    one.save(story := Thing(kind="story"), b"x" * 1000)
    one.save(untouched := Thing(kind="game", spare=True), b"x" * 1000)
    other.save(Thing(kind="story"), b"x")
    assert one.read(untouched.id)
    monkeypatch.setattr(things, "VISITORS_BYTES", 2500)
    other.save(Thing(kind="story"), b"x" * 1000)
    assert not one.read(untouched.id)
    with pytest.raises(CardkitError, match="no more room"):
        other.save(Thing(kind="story"), b"x")
    assert one.read(story.id)


@pytest.mark.parametrize("keep", [-1, -4, 30, 0])
def test_a_truncated_story_says_so_and_is_not_written_over(tmp_path, keep):
    tab = Tab(tmp_path, address="lesson=3")
    tab.write("The llama met Zoë")
    (path,) = tmp_path.glob("things/own/*.thing")
    path.write_bytes(left := path.read_bytes()[:keep])
    assert "damaged" in tab.reload().text and tab.story == ""
    tab.do("arrive", f"story={path.stem}")
    assert "That story is damaged" in tab.text
    tab.do("arrive", "lesson=3")
    assert tab.write("Anew") and tab.reload().story == "Anew"
    assert left in [one.read_bytes() for one in path.parent.iterdir()]


def test_an_emptied_database_is_reported_and_left_alone(taught, data_folder):
    (data_folder / FILE).write_bytes(b"")
    with pytest.raises(CardkitError, match="has been emptied"):
        Store()
    assert (data_folder / FILE).read_bytes() == b""


def test_the_data_folder_of_d6d60e4_opens_whole(data_folder):
    zipfile.ZipFile(SAMPLES / "data-d6d60e4.zip").extractall(data_folder)
    teacher = Teacher(data_folder)
    assert b"A story with no class." in unzipped(teacher.press("Download it"))
    teacher.press("Back to 5B")
    stories = [("Ana", "Ana's llama kept a lighthouse."), ("Bo", "Bo's dragon lost a sock.")]
    assert teacher.stories() == stories
    assert "8642" in [row["text"] for row in teacher.sheet("work.csv")]
    ana, bo, cy = (Tab(data_folder, name, teacher.link) for name in ("Ana", "Bo", "Cy"))
    for tab, name in ((ana, "Ana"), (bo, "Bo"), (cy, "Cy")):
        tab.press(f"Yes, I am {name}")
    assert "Ana's note" in ana.text and "Ana's note" not in bo.text and "taken Cy out" in cy.text
    bo.do("goto", "")
    bo.do("goto", f"game={next(one.id for one in bo.page.things.listed() if one.kind == 'game')}")
    assert bo.story == stories[1][1]
    teacher.do("send", activity="lesson=3")
    assert "llama kept" in ana.text and ana.write("Longer")
    assert teacher.stories() == [("Ana", "Longer"), stories[1]]
    visitor = Tab(data_folder, "visitor", "lesson=3")
    visitor.press("Carry on as Guest")
    assert visitor.story == "A visitor's story."


def test_the_sites_storage_of_d6d60e4_opens_whole(tmp_path):
    (folder := tmp_path / "things" / "own").mkdir(parents=True)
    for name, text in json.loads((SAMPLES / "site-v1.storage").read_bytes()).items():
        (folder / name).write_bytes(text.encode())
    tab = Tab(tmp_path, address="lesson=3")
    tab.press("Carry on as Zoë")
    assert tab.story == "Zoë's llama lost its clipboard."
    tab.do("goto", "lesson=1")
    assert "8642</b> <i>Not right." in tab.hand_in()
    tab.do("goto", f"game={tab.page.things.listed()[0].id}")
    assert tab.page.game.seed == 1 and isinstance(tab.page.game, cardkit.Game)
