"""How long a visitor waits under the largest rules that the forms allow. Prints JSON."""

import json
import sys
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from taps import do

import cardkit

HUGE = {"suits": 6, "highest": 20, "zeros": 6, "hand_size": 12, "hand_limit": 12,
        "sets_to_go_out": 10, "turn_limit": 200, "reshuffles": 20, "rounds": 10}  # fmt: skip
WILD = {"highest": 5, "zeros_per_set": 8, "add_to_others": True, "min_set": 2}
CROWDED = {"deck": [1, 2, 3, 4, 5] * 6, "diagonals": True, "honour": True}
GAMES = {
    "cqns": ("cqns", 6, CROWDED),
    "cqns, any cards": ("cqns", 6, CROWDED | {"hand_size": 12, "turn": "any"}),
    "eins": ("eins", 6, {"suits": 6, "highest": 20, "zeros": 6, "hand_size": 39}),
    "absolute": ("absolute", 2, HUGE | {"rounds": 2, "variants": ["starter_pack"]}),
    "absolute, wild": ("absolute", 6, HUGE | WILD | {"rounds": 1}),
}
MOVES, HINT_EVERY = 200, 20


def timed(action, *arguments, **form):
    start = time.perf_counter()
    action(*arguments, **form)
    return time.perf_counter() - start


def at_the_table(name, players, options):
    """The slowest hint, and the slowest move by a greedy bot, with the page that follows each."""
    game = cardkit.new_game(name, players, seed=1, **options)
    bots, hints, moves = cardkit.table(game, "greedy"), [], []
    while not game.is_over and len(moves) < MOVES:
        if len(moves) % HINT_EVERY == 0 or getattr(game.view(), "step", "") == "keep":
            hints.append(timed(do, cardkit.table(game.copy(), "human", open_hands=True), "hint"))
        moves.append(timed(do, bots, "tick"))
    return {"hint_s": round(max(hints), 2), "bot_s": round(max(moves), 2)}


def work_ends():
    while any(thread.name.endswith(("(long_work)",)) for thread in threading.enumerate()):
        time.sleep(0.01)


def stopping(name, bots, options, after):
    """From Stop until the lab shows its report, or says that there is none."""
    lab = cardkit.lab()
    do(lab, "goto", f"lab={name}")
    form = {f"{side}:{key}": str(value) for side in "AB" for key, value in options.items()}
    do(lab, "use", "run", players="6", games="100000", seed="1", bots=bots, **form)
    time.sleep(after)
    return round(timed(lambda: (do(lab, "cancel"), work_ends())), 2)


def charting():
    table = cardkit.table(cardkit.play_out(cardkit.new_game("absolute", 6, seed=1, rounds=10)))
    return round(timed(lambda: (do(table, "turning"), work_ends())), 1)


if __name__ == "__main__":
    found = {label: at_the_table(*game) for label, game in GAMES.items()}
    found["chart_s"] = charting()
    found["stop_s"] = {
        "eins, greedy": stopping("eins", "greedy", {}, 5),
        "absolute, random": stopping("absolute", "random", HUGE | {"swaps": "on"}, 15),
        "cqns, search": stopping("cqns", "search", CROWDED, 5),
    }
    print(json.dumps(found, indent=2))
