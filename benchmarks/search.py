"""The search bot against greedy, and how long it thinks. Prints JSON."""

import json
import time

import cardkit

GAMES = {"cqns": 100, "eins": 400, "absolute": 60}


def slowest_answer(name, players):
    slowest, game = 0, cardkit.new_game(name, players, seed=1)
    while not game.is_over and len(game.history) < 40:
        start = time.perf_counter()
        move = cardkit.hint(game, "search").move
        slowest = max(slowest, time.perf_counter() - start)
        game.play(move)
    return slowest


def measure(name, games):
    report = cardkit.playtest(name, 2, games, skill=("search", "greedy"), seed=1)
    share = report.summary.loc["skill", ["estimate", "low", "high"]].astype(float).round(3)
    slowest = max(slowest_answer(name, players) for players in (2, 4, 6))
    return {"games": games, **share.to_dict(), "slowest_answer_s": round(slowest, 2)}


if __name__ == "__main__":
    print(json.dumps({name: measure(name, games) for name, games in GAMES.items()}, indent=2))
