"""How fast Absolute lists its moves, and how well its greedy bot plays. Prints JSON."""

import json
import statistics
import sys
import time

import cardkit
from cardkit.core.rules import variant_name
from cardkit.games.absolute.variants import VARIANTS

GAMES = int(sys.argv[1]) if len(sys.argv) > 1 else 200


def listing_times():
    """Just after a draw, when there is most to list, with four or more sets on the table."""
    times = []
    for seed in range(30):
        game = cardkit.play_out(cardkit.new_game("absolute", 4, seed=seed))
        for move in range(len(game.history)):
            game.go_to(move)
            view = game.view()
            if view.step == "swap" and sum(map(len, view.sets)) >= 4:
                start = time.perf_counter()
                game.legal_moves()
                times.append(1000 * (time.perf_counter() - start))
    p95 = statistics.quantiles(times, n=20)[-1]
    return {
        "positions": len(times),
        "median": round(statistics.median(times), 3),
        "p95": round(p95, 3),
    }


def strength(variants):
    wins, endings = 0, {}
    for seed in range(GAMES):
        bots = ["greedy" if seat == seed % 4 else "random" for seat in range(4)]
        game = cardkit.play_out(cardkit.new_game("absolute", 4, seed=seed, variants=variants), bots)
        wins += game.winners == [seed % 4]
        players = 2 + seed % (4 if "rising_tides" in variants else 5)
        game = cardkit.play_out(cardkit.new_game("absolute", players, seed=seed, variants=variants))
        endings.setdefault(players, []).extend(s.ending == "out" for s in game.view().sheets)
    return {
        "wins_against_three_random": wins / GAMES,
        "rounds_ending_out_by_players": {
            n: round(statistics.mean(e), 3) for n, e in endings.items()
        },
    }


if __name__ == "__main__":
    results = {"legal_moves_ms": listing_times(), "base": strength([])}
    results |= {variant_name(v): strength([variant_name(v)]) for v in VARIANTS}
    print(json.dumps(results, indent=2))
