"""`load_code` and `--load`, and rooms and records whose code has gone or changed."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from io import BytesIO
from pathlib import Path

import pytest
from gatherings import arrive, follow, gather, lesson, logged, play, play_until
from helpers import EXAMPLES, restored
from taps import do, text

import cardkit
from cardkit.authoring import loading
from cardkit.core.catalog import GAMES
from cardkit.rooms.host import Host
from cardkit.ui.actions import BadAction

pytestmark = pytest.mark.usefixtures("own_games")
ROOT = Path(__file__).parents[1]
SOURCE = EXAMPLES.read_text(encoding="utf-8")
MORE = '''

class NoBluffs(Kuhn):
    """You may not bet with the jack."""

    def forbids(self, seat, move):
        if move.verb == "bet" and self.hands[seat][0].rank == 11:
            return "Not with the jack."


class Anything(cardkit.EinsRules):
    """Any card matches."""

    def matches(self, card, top):
        return True


class Timid(cardkit.Bot):
    for_games = ("kuhn",)

    def choose(self, view, moves, rng):
        return "fold" if view.pot == 3 else "check"
'''
JACK = {"hands": [["JS"], ["KS"]]}


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "our games ā.py").write_text(SOURCE + MORE, encoding="utf-8")
    return path


def changed(file, old, new):
    file.write_text((SOURCE + MORE).replace(old, new), encoding="utf-8")
    cardkit.load_code(file)


def test_games_variants_and_bots_are_known_by_name(file, tmp_path):
    names = ["kuhn", "goofspiel", "go_fish", "hearts", "no_bluffs", "anything", "timid"]
    assert cardkit.load_code(file) == cardkit.load_code(file) == names
    game = cardkit.new_game("kuhn", position=JACK, variants=["No bluffs"])
    assert game.why_not("bet").startswith("Not with the jack.")
    cardkit.play_out(game, "timid").save(tmp_path / "g.json")
    assert cardkit.load(tmp_path / "g.json").scores == [-1, 1]
    with pytest.raises(cardkit.CardkitError, match="no bot called 'timid'"):
        cardkit.hint(cardkit.new_game("eins"), "timid")
    lobby = cardkit.lobby()
    assert "Play Go Fish" in text(lobby)
    do(lobby, "goto", "lab=kuhn")
    assert "timid" in text(lobby) and "No Bluffs" in text(lobby)
    do(lobby, "back")
    do(lobby, "start", "eins")
    do(lobby, "panel", "rules")
    assert text(lobby).count("Variant. Any card matches.") == 1


@pytest.mark.parametrize("spelt", [lambda s: s.replace("\n", "\r\n"), lambda s: "\ufeff" + s])
def test_a_file_as_windows_saves_it_is_the_same_code(file, spelt):
    cardkit.load_code(file)
    before = cardkit.new_game("kuhn").code
    file.write_bytes(spelt(f"# A new comment\n{SOURCE}{MORE}").encode())
    cardkit.load_code(file)
    assert cardkit.new_game("kuhn").code == before != ""


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no game, variant or bot"),
        (SOURCE.encode("utf-16"), "not UTF-8"),
        (b"x = 1\nif x\n", "Line 2, “if x”: expected ':'"),
        (f"{SOURCE}{MORE}\n1 / 0".encode(), r"line \d+ of .*1 / 0.*ZeroDivisionError"),
        (f"{SOURCE}\nclass Greedy(cardkit.Bot): choose = min".encode(), "called 'greedy' already"),
        (f"{SOURCE}\nclass Lazy(cardkit.Bot): pass".encode(), r"needs a choose\(\)"),
        (f"{SOURCE}\nclass Half(cardkit.Engine): pass".encode(), r"Half needs cards\(\)"),
        (b"#" * 1_000_001, "1 MB at most"),
    ],
    ids=range(8),
)
def test_a_bad_file_says_why_and_adds_nothing(file, data, cause):
    before = {name: spec.variants[:] for name, spec in GAMES.items()}
    file.write_bytes(data)
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.load_code(file)
    assert {name: spec.variants for name, spec in GAMES.items()} == before


@pytest.mark.slow
def test_every_command_takes_load(file, tmp_path):
    def run(*words):
        command = [sys.executable, "-X", "utf8", "-m", "cardkit", *map(str, words), "--load", file]
        return subprocess.run(
            command, capture_output=True, encoding="utf-8", check=True, cwd=tmp_path
        ).stdout

    cardkit.load_code(file)
    cardkit.play_out(cardkit.new_game("kuhn", position=JACK), "timid").save(tmp_path / "g.json")
    assert "2. Player 2: check." in run("replay", "g.json")
    found = json.loads(run("playtest", "kuhn", "--bots", "timid", "--games", 20, "--json"))
    assert "2 timid bots" in found["findings"][-1]
    assert "No Bluffs" in run("compare", "kuhn", "variants=no_bluffs", "--games", 20)
    run("print", "kuhn", "--backs", "--bleed", 3, "--images", "cards")
    assert len(list((tmp_path / "cards").glob("front-*.png"))) == 3


def test_a_server_keeps_the_code_that_it_started_with(file, monkeypatch):
    monkeypatch.setenv(loading.VARIABLE, "")
    undo = loading.undoable()
    with loading.served([file]):
        undo()
        file.write_text("half saved (")
        loading.load_served.cache_clear()
        assert "Play Kuhn" in text(cardkit.lobby())


def test_no_page_record_or_address_loads_code(file, tmp_path, monkeypatch):
    with restored():
        cardkit.load_code(file)
        cardkit.new_game("kuhn").save(tmp_path / "g.json")
    saved = json.loads((tmp_path / "g.json").read_bytes())
    (tmp_path / "g.json").write_text(json.dumps(saved | {"code": str(file)}))
    with pytest.raises(cardkit.CardkitError, match="--load FILE"):
        cardkit.load(tmp_path / "g.json")
    monkeypatch.setenv("QUERY_STRING", f"load={file}")
    with pytest.raises(BadAction):
        do(cardkit.lobby(), "load", str(file))
    assert "kuhn" not in GAMES


class TestRooms:
    def test_playtesters_notes_and_ratings_come_back(self, file, tmp_path):
        cardkit.load_code(file)
        ana, bo = rooms = gather(cardkit.new_game("go_fish", 3, highest=6))
        play_until(rooms)
        bo.note(2, "Too much luck")
        bo.rate(2, "Long")
        ana.rate(5, "")
        Host(ana).game(*Host(ana).ended()).save(tmp_path / "g.json")
        review = cardkit.review([tmp_path / "g.json"], games=3, workers=1)
        assert list(review.notes["text"]) == ["Bo: Too much luck", "Long"]
        assert review.people.summary.estimate["stars"] == 3.5

    def test_missing_or_changed_code_is_said_and_loses_nothing(self, file):
        with restored():
            cardkit.load_code(file)
            ana, _ = gather(cardkit.new_game("kuhn"))
            play(ana, "bet")
        with pytest.raises(cardkit.CardkitError, match=r"nothing in it is lost.*'kuhn'.*--load"):
            arrive(ana.code, "Bo")
        changed(file, '["check", "bet"]', '["check", "raise"]')
        with pytest.raises(cardkit.CardkitError, match=r"is lost. The code of Kuhn has changed"):
            arrive(ana.code, "Bo")
        changed(file, "self.pot // 2", "self.pot")
        assert "code of Kuhn has changed" in arrive(ana.code, "Bo").game.warnings[0]
        changed(file, "", "")
        play(bo := arrive(ana.code, "Bo"), "fold")
        assert (logged(bo), bo.game.scores, bo.game.warnings) == (["bet", "fold"], [1, -1], [])

    def test_a_loaded_bot_plays_and_greedy_stands_in_for_a_missing_one(self, file):
        with restored():
            cardkit.load_code(file)
            (ana,) = gather(cardkit.new_game("kuhn", position=JACK), ["Ana"])
            Host(ana).settle("timid", 0, True, True)
            play(ana, "bet")
            assert ana.move_bot() and logged(ana) == ["bet", "fold"] and not ana.lacks_bot
        cardkit.load_code(EXAMPLES)
        (ana := arrive(ana.code, "Ana")).play_again(ana.deal.id)
        assert ana.lacks_bot and play_until([ana]).is_over

    def test_a_class_downloads_the_games_that_still_open(self, file):
        with restored():
            cardkit.load_code(file)
            group, (rooms,) = lesson(cardkit.new_game("kuhn"), ["Ana", "Bo"], start=False)
            for game in (cardkit.new_game("eins"), None):
                group.start()
                play_until(follow(rooms))
                game and group.set_up(game, False)
        names = zipfile.ZipFile(BytesIO(group.archive())).namelist()
        assert "records/table-1-game-2.json" in names
        assert re.match("Game 1 of table 1 is left out.*kuhn", *group.left_out)


@pytest.mark.slow
def test_a_game_with_its_own_board_is_added_as_the_manual_says(tmp_path):
    """As docs/architecture.md has it."""
    shutil.copytree(ROOT / "cardkit", tmp_path / "cardkit")
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    files = re.findall(r"`(cardkit/[\w/.]+)`:\n\n```\w+\n(.*?)```", page, re.S)
    assert len(files) == 5
    for name, content in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        with (tmp_path / name).open("a", encoding="utf-8") as written:
            written.write(content)
    script = (
        "import cardkit; print(cardkit.check('summit')); t = cardkit.lobby(); print(t._css)\n"
        "for action in ('start', 'summit'), ('move', 'climb'): t._router.page.act(*action, {})\n"
        "print(t._router.page.html())"
    )
    shown = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script], cwd=tmp_path)
    assert b"All checks passed" in shown and b".summit-height {" in shown
    assert re.search(rb'summit-height">[1-6] m<', shown)
