"""Our bots against those of another checkout: python benchmarks/strength.py FOLDER. Prints JSON.

Each side keeps the game in a process of its own, and they pass moves in notation. Every deal is
played with our bot in each seat. Both searches have their default budgets, and their CPU times
are compared. Further words choose matches: search cqns.
"""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import cardkit
from cardkit.analysis.estimates import wilson
from cardkit.bots import BotPlayers, find_bot

# The bot, the game, and its players and deals.
MATCHES = [
    ("greedy", "eins", 4, 1500),
    ("greedy", "cqns", 4, 750),
    ("greedy", "absolute", 4, 100),
    ("search", "cqns", 2, 70),
    ("search", "eins", 2, 150),
    ("search", "absolute", 2, 50),
]
THEIRS = """
import json, sys, time, cardkit
for line in sys.stdin:
    new, moves, bot = json.loads(line)
    game = cardkit.new_game(new[0], new[1], seed=new[2], **new[3]) if new else game
    for move in moves:
        game.play(move)
    start = time.process_time()
    move = cardkit.hint(game, bot).move
    print(json.dumps([str(move), time.process_time() - start]), flush=True)
"""


@contextmanager
def opponent(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = os.environ | {"PYTHONPATH": folder}
    with subprocess.Popen([sys.executable, "-c", THEIRS], cwd=folder, env=env, **pipes) as process:

        def ask(*message):
            print(json.dumps(message), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask


def match(ask, bot, name, players, deals):
    options = {"rounds": 1} if (bot, name) == ("search", "absolute") else {}
    won, seconds = 0, [0, 0]
    for seed in range(deals):
        for seat in range(players):
            game, told = cardkit.new_game(name, players, seed=seed, **options), None
            ours = find_bot(bot, game.spec)
            bots = BotPlayers(game, [ours if other == seat else None for other in range(players)])
            while not game.is_over:
                start = time.process_time()
                if game.current_player == seat:
                    bots.play(1)
                    seconds[0] += time.process_time() - start
                    continue
                new = told is None and [name, players, seed, options]
                move, spent = ask(new, [str(one.move) for one in game.history[told:]], bot)
                told, seconds[1] = len(game.history), seconds[1] + spent
                game.play(move)
            won += (seat in game.winners) / len(game.winners) if game.winners else 1 / players
    share = [round(part, 3) for part in wilson(won / deals / players, deals * players)]
    timed = {"our_time_over_theirs": round(seconds[0] / seconds[1], 2)} if bot == "search" else {}
    return {"games": deals * players, "even": 1 / players, "share": share, **timed}


if __name__ == "__main__":
    with opponent(sys.argv[1]) as ask:
        for one in (one for one in MATCHES if set(sys.argv[2:]) <= set(one[:2])):
            print(json.dumps({" ".join(one[:2]): match(ask, *one)}), flush=True)
