"""How well the default bot plays the example games with no `outlook`, and how long it practises.

One seat, or one team, plays against random bots, and against bots that look ahead with a written
`outlook`. Search with the learnt policy then plays search without it, at the same time a move.
Prints a line of JSON for each game.
"""

import json
import sys
import time
from pathlib import Path
from statistics import fmean, stdev

import cardkit
from cardkit.bots.policy import Policy
from cardkit.bots.practice import practice_of
from cardkit.bots.simple import LEARNERS, GreedyForAny
from cardkit.core.catalog import GAMES
from cardkit.core.machinery import open_teams

EXAMPLES = Path(__file__).parents[1] / "notebooks" / "examples"
SETTINGS = {
    "kuhn": (2, {}),
    "goofspiel": (2, {}),
    "go_fish": (3, {}),
    "hearts": (4, {"play_to": 1}),
    "whist": (4, {}),
    "lighthouse": (2, {}),
    "stowaway": (4, {}),
    "market": (3, {}),
}
DEALS = 400


def goofspiel(self, seat):
    return cardkit.Engine.outlook(self, seat) + sum(card.number for card in self.hands[seat])


def hearts(self, seat):
    following = [card for pile in self.played for card in pile if card.suit == self.led]
    risk = 3 if following and max(following) in self.played[seat] else 0
    return -self.scores[seat] - risk - sum(card.rank for card in self.hands[seat]) / 10


def share(name, ours, theirs, deals):
    """Our side's share of the wins, with its 95% interval. We take each side in turn."""
    players, options = SETTINGS[name]
    wins = []
    for seed in range(deals):
        game = cardkit.new_game(name, players, seed=seed, **options)
        sides = open_teams(game.rules, players) or [(seat,) for seat in range(players)]
        side = sides[seed // LEARNERS % len(sides)]
        cardkit.play_out(game, [ours if seat in side else theirs for seat in range(players)])
        wins.append((side[0] in game.winners) / (1 if game.teams else max(1, len(game.winners))))
    half = 1.96 * stdev(wins) / len(wins) ** 0.5
    return [round(fmean(wins) + way * half, 2) for way in (0, -1, 1)]


def measure(name, outlook):
    players, options = SETTINGS[name]
    rules, start = cardkit.new_game(name, players, **options).rules, time.process_time()
    policies = [practice_of(rules, players, learner).go_on() for learner in range(LEARNERS)]
    found = {"game": name, "seconds a learner": round((time.process_time() - start) / LEARNERS, 1)}
    found["looks ahead"] = sum(policy.looks_ahead for policy in policies)
    found["against random"] = share(name, "greedy", "random", DEALS)
    found["random against random"] = share(name, "random", "random", DEALS)
    if outlook:
        written = GreedyForAny()
        written.policy = Policy(rules, players, looks_ahead=True)
        # Only the written bot may use it, so it is put back only while that one chooses.
        written.choose = with_outlook(written.choose, rules.game, outlook)
        if name == "lighthouse":
            found["written"] = share(name, written, written, DEALS // 4)
        else:
            found["against written"] = share(name, "greedy", written, DEALS // 2)
    return found


def with_outlook(choose, game, outlook):
    def choosing(*given):
        game.outlook = outlook
        try:
            return choose(*given)
        finally:
            del game.outlook

    return choosing


class Timed(cardkit.Bot):
    """Search that keeps count of its time. A `blind` one has learnt nothing."""

    def __init__(self, iterations, blind):
        self.search, self.blind, self.times = cardkit.SearchBot(iterations), blind, []

    def choose(self, view, moves, rng):
        choose, start = self.search.choose, time.process_time()
        if self.blind:
            choose = with_outlook(choose, view.rules.game, lambda *given: usual_outlook(*given))
        move = choose(view, moves, rng)
        self.times.append(time.process_time() - start)
        return move


def search(name, deals):
    """The blind one's simulations are set, from a few games, to take as long as ours."""
    ours, blind = Timed(32, blind=False), Timed(32, blind=True)
    for _ in range(2):
        share(name, ours, blind, 8)
        simulations = round(blind.search.iterations * fmean(ours.times) / fmean(blind.times))
        ours, blind = Timed(32, blind=False), Timed(simulations, blind=True)
    found = {"game": name, "search against blind search": share(name, ours, blind, deals)}
    return found | {"ms a move": [round(1000 * fmean(bot.times)) for bot in (ours, blind)]}


if __name__ == "__main__":
    usual_outlook = cardkit.Engine.outlook
    for path in sorted(EXAMPLES.glob("*.py")):
        cardkit.load_code(path)
    outlooks = {"goofspiel": goofspiel, "hearts": hearts}
    for name in ("go_fish", "lighthouse"):
        outlooks[name] = GAMES[name].engine.outlook
        del GAMES[name].engine.outlook
    for name in sys.argv[1:] or SETTINGS:
        print(json.dumps(measure(name, outlooks.get(name))), flush=True)
        if name in ("hearts", "market"):
            print(json.dumps(search(name, 96)), flush=True)
