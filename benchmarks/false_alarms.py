"""How often compare calls two rule sets different when they are not. Prints JSON.

The same C-QNS deck in another order shuffles differently, and is the same game.
"""

import json

import cardkit

RUNS = 1000
RULE_SETS = {"usual": {}, "reordered": {"deck": [3, 5, 2, 4, 1, 3, 4, 2]}}

if __name__ == "__main__":
    alarms = 0
    for seed in range(RUNS):
        found = cardkit.compare("cqns", RULE_SETS, games=150, seed=seed, bots="random", workers=1)
        alarms += bool(found.summary["clear"].any())
    print(json.dumps({"comparisons": RUNS, "called_different": alarms}))
