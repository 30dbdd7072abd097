"""The time to rank 30 simple bots at C-QNS, of which one hangs and one raises. Prints JSON."""

import json
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import cardkit

BOT = """import cardkit

class MyBot(cardkit.GreedyBot):
    def choose(self, view, moves, rng):
        {}
"""
SOMETIMES = "return super().choose(view, moves, rng) if rng.random() < {} else rng.choice(moves)"

if __name__ == "__main__":
    lines = [SOMETIMES.format(n / 27) for n in range(28)] + ["while True: pass", "return moves[99]"]
    with TemporaryDirectory() as folder:
        for number, line in enumerate(lines):
            Path(folder, f"bot{number:02}.py").write_text(BOT.format(line))
        start = time.perf_counter()
        found = cardkit.tournament("cqns", folder, seconds_per_move=0.2, seed=1, workers=2)
    seconds = round(time.perf_counter() - start)
    print(
        json.dumps({"seconds": seconds, "games": len(found.games), "order": [*found.summary.index]})
    )
