"""A tournament among students' files, some of which go wrong."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random

import psutil
import pytest

import cardkit
from cardkit.analysis.remote import Remote

BOT = """import cardkit, os, sys, time

class MyBot(cardkit.GreedyBot):
    def choose(self, view, moves, rng):
        {}
"""
CLASS = {
    "good": "print('hello'); return super().choose(view, moves, rng)",
    "careless": "return rng.choice(moves)",
    "raises": "return moves[999]",
    "illegal": "return 'fly'",
    "forgets": "pass",
    "exits": "sys.exit()",
    "dies": "os._exit(1)",
    "loops": "while True: pass",
    "sleeps": "time.sleep(60)",
    "typo": "return moves[0",
}


def folder_of(tmp_path, bots):
    for name, line in bots.items():
        (tmp_path / f"{name}.py").write_text(BOT.format(line))
    return tmp_path


@pytest.mark.slow
def test_each_fault_forfeits_only_its_own_game(tmp_path):
    folder = folder_of(tmp_path, CLASS)
    found = cardkit.tournament("cqns", folder, games=2, seconds_per_move=0.1, seed=1)
    assert list(found.summary.index[:2]) == ["good", "careless"] and len(found.summary) == 10
    faults = found.faults.groupby("bot").first()
    assert set(faults.index) == CLASS.keys() - {"good", "careless"}
    assert faults.line[["raises", "exits", "typo"]].tolist() == [5, 5, 5]
    causes = {"raises": "IndexError", "illegal": "refused", "forgets": "return", "loops": "0.1 sec"}
    assert all(cause in faults.message[name] for name, cause in causes.items())
    assert found.matrix.loc["careless", "loops"] == 1 and found.matrix.loc["loops", "good"] == 0
    assert "“typo” cannot be loaded" in str(found) and "<img" in found._repr_html_()


@pytest.mark.slow
def test_a_bot_that_a_busy_computer_keeps_waiting_does_not_forfeit(tmp_path, monkeypatch):
    # The system says that it is waiting for a core, except for one moment.
    moments = iter([psutil.STATUS_SLEEPING])
    monkeypatch.setattr(psutil.Process, "status", lambda _: next(moments, psutil.STATUS_RUNNING))
    folder = folder_of(tmp_path, {"late": "time.sleep(1); return moves[-1]"})
    view = cardkit.new_game("cqns", seed=1).view(0)
    bot = Remote(folder / "late.py", view.rules, players=2, seconds=0.5)
    try:
        bot.start()
        assert bot.choose(view, ["first", "last"], Random(1)) == "last"
    finally:
        bot.stop()


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("eins", 3), ("hearts", 4), ("stowaway", 4)])
def test_a_bot_remembers_and_imagines_but_sees_only_its_seat(game, players, tmp_path, examples):
    line = (
        "world = view.sample(rng) if view.turns % 40 == 1 else None; "
        "assert not world or world.view(view.seat) == view; "
        "assert not hasattr(view, 'hands'); return rng.choice(moves)"
    )
    folder = folder_of(tmp_path, dict.fromkeys("ab", line))
    for file in folder.glob("*.py"):
        file.write_text(file.read_text().replace("GreedyBot", "Bot"))
    options = {"play_to": 14} if game == "hearts" else {}
    found = cardkit.tournament(game, folder, players, 1, seconds_per_move=30, **options)
    assert found.faults.empty and found.summary.games.min() >= players


@pytest.mark.slow
def test_neither_the_seating_nor_a_crash_favours_one_of_two_equal_bots(tmp_path, own_games):
    cardkit.load_code(Path(__file__).with_name("learnt_games.py"))
    lines = {"giver": "return 'give'", "y": "return 'keep'", "z": "return 'keep'", "crash": "1 / 0"}
    found = cardkit.tournament("helping", folder_of(tmp_path, lines), games=60, seed=1)
    y, z = found.summary.loc["y"], found.summary.loc["z"]
    assert y.low < z.high and z.low < y.high and found.summary.estimate["crash"] == 0
    assert found.summary.high["giver"] < min(y.estimate, z.estimate)


@pytest.mark.slow
def test_the_command_repeats_with_any_number_of_workers(tmp_path):
    folder = folder_of(tmp_path, {name: CLASS[name] for name in ("good", "careless", "raises")})
    words = [sys.executable, "-m", "cardkit", "tournament", "eins", folder, "--games=5", "--seed=1"]
    one, two = (subprocess.check_output([*words, "--json", f"--workers={n}"]) for n in (1, 2))
    assert one == two and json.loads(one)["summary"][-1]["bot"] == "raises"


def test_a_folder_needs_two_files(tmp_path):
    with pytest.raises(cardkit.CardkitError, match=r"has 1 \.py file\. Give 2 to 100"):
        cardkit.tournament("eins", folder_of(tmp_path, {"good": "pass", "_helper": "pass"}))


def test_two_loaded_classes_of_one_name_are_an_error(tmp_path, own_games):
    folder = folder_of(tmp_path, {"ana": "return moves[0]", "bo": "return moves[-1]"})
    cardkit.load_code(folder / "ana.py")
    cardkit.load_code(folder / "ana.py")
    with pytest.raises(cardkit.CardkitError, match=r"ana\.py and .*bo\.py both have a class MyBot"):
        cardkit.load_code(folder / "bo.py")
