import subprocess
import sys
from pathlib import Path

import pytest
from gatherings import arrive, gather, logged
from servers import wait_until

import cardkit

pytestmark = pytest.mark.slow


def test_racing_processes_that_die_in_mid_write_lose_and_double_nothing():
    room, *_ = gather(cardkit.new_game("absolute", 4, seed=1, turn_limit=15), "ABCD")

    def race(*fatal_writes):
        script = [sys.executable, Path(__file__).with_name("racer.py"), room.code]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        racers = [subprocess.Popen([*script, str(write)], **pipes) for write in fatal_writes]
        for racer in racers:
            racer.stdin.close()
        return racers

    def confirmed_by(racers):
        lines = [line.strip().split(" ", 1) for racer in racers for line in racer.stdout]
        return [(int(number), move) for number, move in lines]

    doomed = race(3, 8, 15, 24)
    confirmed = confirmed_by(doomed)
    assert all(racer.wait() for racer in doomed)
    assert len(logged(room)) == 2 + 7 + 14 + 23

    # One killed from outside may have written a move that it had no time to print.
    shot = race(-1, -2)
    wait_until(lambda: len(logged(room)) > 70)
    for racer in shot:
        racer.kill()
    survivors = race(-3, -4, -5)
    confirmed += confirmed_by(shot + survivors)
    assert [racer.wait() for racer in survivors] == [0, 0, 0]

    written = list(enumerate(logged(room), 1))
    assert len({number for number, _ in confirmed}) == len(confirmed) >= len(written) - len(shot)
    assert set(confirmed) <= set(written)
    assert arrive(room.code, "A", join=False).game.is_over
    assert room.store.value("PRAGMA integrity_check") == "ok"
