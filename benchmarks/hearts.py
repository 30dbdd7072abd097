"""Our learnt bot beside OpenSpiel's ISMCTS, each in its own Hearts against three random players.

Needs `pip install open-spiel`. Each plays one round of
each deal, in each seat by turns. No cards are passed, since OpenSpiel's bot crashes in a round
with passing. Fewer points are better. Prints JSON.
"""

import json
import statistics
import time
from collections import defaultdict
from pathlib import Path
from random import Random

import pyspiel

import cardkit
from cardkit.bots.practice import practice_of
from cardkit.bots.simple import GreedyForAny
from cardkit.core.catalog import GAMES

SECONDS = defaultdict(list)  # of each decision that was not forced
DEALS = 800
SIMULATIONS = 100  # for each of OpenSpiel's moves
DECK = sorted(cardkit.standard_deck())  # by rank and then suit, as OpenSpiel numbers them


def timed(name, choose):
    def choosing(*given):
        start = time.process_time()
        move = choose(*given)
        SECONDS[name].append(time.process_time() - start)
        return move

    return choosing


def ours(seed, order, seat):
    hands = [[DECK[card] for card in order[n::4]] for n in range(4)]
    position = {"hands": hands, "current": order.index(0) % 4}
    game = cardkit.new_game("no_passing", position=position, play_to=1, seed=seed)
    practice_of(game.rules, 4, seed // 4 % 4).go_on()  # Practice is timed in learning.py.
    bot = GreedyForAny().as_learner(game.rules, 4, seed // 4)
    bot.choose = timed("cardkit", bot.choose)
    return cardkit.play_out(game, [bot if n == seat else "random" for n in range(4)]).scores[seat]


def theirs(exploration):
    def play(seed, order, seat):
        state, rng = pyspiel.load_game("hearts").new_initial_state(), Random(seed)
        for action in (0, *order):
            state.apply_action(action)
        bot = pyspiel.ISMCTSBot(
            seed, pyspiel.RandomRolloutEvaluator(1, seed), exploration, SIMULATIONS, -1,
            pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT, False, False,
        )  # fmt: skip
        step = timed(f"OpenSpiel, c={exploration}", bot.step)
        while not state.is_terminal():
            mine = state.current_player() == seat and len(state.legal_actions()) > 1
            state.apply_action(step(state) if mine else rng.choice(state.legal_actions()))
        return 26 - state.returns()[seat]

    return play


def mean(values):
    half = 1.96 * statistics.stdev(values) / len(values) ** 0.5
    return [round(statistics.mean(values) + way * half, 2) for way in (0, -1, 1)]


if __name__ == "__main__":
    cardkit.load_code(Path(__file__).parents[1] / "notebooks" / "examples" / "games.py")

    @cardkit.add_game
    class NoPassing(GAMES["hearts"].engine):
        """So that our bot practises the game that it is measured in."""

        def set_up(self):
            super().set_up()
            self.way = "none"
            self.start_tricks()

    deals = [(n, Random(n).sample(range(52), 52), n % 4) for n in range(DEALS)]
    players = {"cardkit": ours}
    players |= {f"OpenSpiel, c={c}": theirs(c) for c in (2, 5, 10, 20, 40)}
    points = {name: mean([play(*deal) for deal in deals]) for name, play in players.items()}
    times = {name: round(1000 * statistics.mean(some), 2) for name, some in SECONDS.items()}
    print(json.dumps({"deals": DEALS, "points": points, "ms a move": times}))
