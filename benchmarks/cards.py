"""How often a playtest's findings name a planted card, and how often one of a deck of equals.

Each run is 1,000 games of a small drafting game, with bots that have practised afresh. In a planted
run, the four `odd` cards score 3 more than the others. Prints JSON.
"""

import json
from pathlib import Path

import cardkit

PLANTED_RUNS, EQUAL_RUNS = 20, 60


def named(odd, run):
    report = cardkit.playtest("draft", odd=odd, order=run, seed=run, workers=1)
    return [sentence for sentence in report.findings if "“" in sentence]


if __name__ == "__main__":
    cardkit.load_code(Path(__file__).parents[1] / "tests" / "learnt_games.py")
    planted = [" ".join(named(4, run)) for run in range(PLANTED_RUNS)]
    found = sum("Far too strong" in said and "“odd”" in said for said in planted)
    alarms = sum(bool(named(1, run)) for run in range(EQUAL_RUNS))
    print(json.dumps({"found": [found, PLANTED_RUNS], "false alarms": [alarms, EQUAL_RUNS]}))
