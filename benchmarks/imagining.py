"""How long a sample takes, and how much better than chance search plays a co-operative game."""

import time
from pathlib import Path
from random import Random
from statistics import median

import cardkit

EXAMPLES = Path(__file__).parents[1] / "notebooks" / "examples"
GAMES = ("cqns", "eins", "absolute", "awesome", "go_fish", "hearts", "whist", "lighthouse")


def milliseconds(view, seed):
    start = time.process_time()
    view.sample(Random(seed))
    return 1000 * (time.process_time() - start)


if __name__ == "__main__":
    for file in EXAMPLES.glob("*.py"):
        cardkit.load_code(file)
    print("| Game | First sample | Slowest first | Each later one |\n|---|---|---|---|")
    for name in GAMES:
        first, later = [], []
        for seed in range(10):
            game = cardkit.play_out(cardkit.new_game(name, seed=seed), "random")
            game.go_to(min(100, len(game.history) // 2))
            view = game.view(0)
            first.append(milliseconds(view, 0))
            later += [milliseconds(view, number) for number in range(1, 6)]
        print(f"| {name} | {median(first):.0f} ms | {max(first):.0f} ms | {median(later):.0f} ms |")
    for bot in ("random", "greedy", "search"):
        games = [cardkit.play_out(cardkit.new_game("lighthouse", seed=n), bot) for n in range(40)]
        built = sum(sum(game.scores) for game in games) / len(games)
        print(f"Lighthouse, {bot}: {sum(bool(g.winners) for g in games)} of 40 won, {built} built")
