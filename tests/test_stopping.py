"""Long work ends when it is told to. How soon is measured in benchmarks/limits.py."""

import os
import threading
from itertools import count

import pytest
from servers import wait_until
from taps import do, text

import cardkit
from cardkit.analysis.running import Watcher
from cardkit.core import stopping
from cardkit.rooms import limits

CROWDED = {"deck": [1, 2, 3, 4, 5] * 6, "diagonals": True, "honour": True}
GUEST = '["device", "", false, "link", true]'


def test_under_the_largest_rules_a_hint_and_a_bots_move_come():
    game = cardkit.new_game("cqns", 6, seed=1, **CROWDED)
    table = cardkit.table(game, ["human", *[cardkit.SearchBot(1_000_000)] * 5])
    do(table, "hint")
    assert "Try: place" in text(table)
    game.play(cardkit.hint(game).move)
    do(table, "tick")
    assert [played.seat for played in game.history] == [0, 1]


def test_a_search_that_had_no_time_claims_none(monkeypatch):
    monkeypatch.setattr("cardkit.bots.THINKING_SECONDS", 0)
    game = cardkit.new_game("absolute", seed=1)
    game.play("draw stock")
    table = cardkit.table(game)
    do(table, "hint")
    assert cardkit.hint(game, "greedy").reason in text(table)


def test_a_slow_clock_does_not_change_a_seeded_playtest(monkeypatch):
    def turns():
        settings = {"bots": cardkit.SearchBot(8), "hand_size": 3, "seed": 1, "workers": 1}
        return list(cardkit.playtest("eins", games=4, **settings).games["turns"])

    usual = turns()
    monkeypatch.setattr(stopping, "monotonic", clock := count(10**9).__next__)
    monkeypatch.setattr("cardkit.bots.loop.monotonic", clock)
    assert turns() == usual


def test_moves_without_number_are_not_all_listed_but_any_is_taken():
    sets = [[f"+{n}{suit}", f"-{n}{suit}"] for n in range(1, 7) for suit in "SHDC"]
    position = {"hands": [["+9S"], ["+9H"]], "top": "+9D", "sets": [sets, []]}
    options = {"variants": ["starter_pack"], "min_set": 2, "hand_size": 12, "turn_limit": 1}
    game = cardkit.new_game("absolute", position=position, seed=1, **options)
    for move in ("draw stock", "hold") * 2:
        game.play(move)
    assert len(game.legal_moves()) == 50_000
    game.play("keep +6C -6D")
    assert {"+6C", "-6D"} <= set(map(str, game.view(0).hand))


class Endless(cardkit.Bot):
    """Plays in the process that made it. In a worker, it does what `there` says."""

    def __init__(self, there):
        self.home, self.there = os.getpid(), there

    def choose(self, view, moves, rng):
        if os.getpid() != self.home:
            self.there()
        return moves[-1]


def test_stop_does_not_wait_for_a_workers_game(tmp_path):
    def hang():
        (tmp_path / "begun").touch()
        threading.Event().wait()

    watcher = Watcher()
    stop = lambda: (wait_until((tmp_path / "begun").exists), watcher.stop.set())  # noqa: E731
    threading.Thread(target=stop).start()
    report = cardkit.playtest("cqns", games=10**5, bots=Endless(hang), workers=2, progress=watcher)
    assert len(report.games) and "stopped early" in report.findings[1]


def test_a_killed_worker_leaves_the_games_so_far():
    report = cardkit.playtest("cqns", games=10**5, bots=Endless(lambda: os._exit(9)), workers=2)
    assert len(report.games) and "A worker process was ended" in report.findings[1]
    assert len(cardkit.playtest("eins", games=500, bots="random", workers=2).games) == 500


def test_a_visitors_time_runs_out_within_a_game(monkeypatch):
    monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", GUEST)
    monkeypatch.setattr(limits, "PLAYTEST_SECONDS", 0)
    table = cardkit.lab()
    do(table, "use", "run", players="2", bots="random", games="2", seed="1")
    wait_until(lambda: "The run ended before its first deal did" in text(table))


@pytest.mark.parametrize("leaves", [True, False])
def test_looking_for_blunders_ends_on_leaving_or_at_its_limit(leaves, monkeypatch):
    monkeypatch.setattr(limits, "TURNING_SECONDS", 10**6 if leaves else 0)
    game = cardkit.play_out(cardkit.new_game("absolute", 6, seed=1, rounds=10))
    table, before = cardkit.table(game), set(threading.enumerate())
    do(table, "turning")
    started = set(threading.enumerate()) - before
    if leaves:
        do(table, "back")
    wait_until(lambda: not any(thread.is_alive() for thread in started), 30)
    assert ("None of the last moves" in text(table)) != leaves


def test_a_chart_that_is_cut_short_says_what_it_rests_on(monkeypatch):
    game = cardkit.play_out(cardkit.new_game("eins", seed=1))
    monkeypatch.setattr(stopping, "monotonic", clock := count().__next__)
    monkeypatch.setattr("cardkit.bots.loop.monotonic", clock)
    with stopping.Stop(3000).applied():
        (axes,) = cardkit.draw_chances(game, playouts=100_000).axes
    assert 0 < int(axes.get_xlabel().split("(")[1].split()[0]) < 3000 / 20
