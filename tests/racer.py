"""A process that plays every seat of a room as fast as it can, and prints what was confirmed.

With a number after the code, it kills itself at that write, with the transaction still open.
"""

import itertools
import sys
from random import Random

import psutil
from gatherings import arrive, follow

from cardkit import IllegalMove
from cardkit.rooms import log

code, fatal = sys.argv[1], int(sys.argv[2])
append, writes = log.append, itertools.count(1)


def dying(*args, **keywords):
    append(*args, **keywords)
    if next(writes) == fatal:
        psutil.Process().kill()


log.append = dying
rooms = [arrive(code, name, join=False) for name in "ABCD"]
sys.stdin.readline()
while not (game := follow(rooms)[0].game).is_over:
    room = rooms[game.current_player]
    if moves := room.game.legal_moves(room.seat):
        move, seen = Random(f"{fatal} {room.moment}").choice(moves), room.moment
        try:
            room.play(move, seen)
        except IllegalMove:
            continue
        sys.stdout.write(f"{seen.moves + 1} {move}\n")
        sys.stdout.flush()
