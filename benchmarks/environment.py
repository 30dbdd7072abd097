"""Trains a linear policy at two-player Eins through the PettingZoo environment alone.

It learns by REINFORCE against a random player, and then plays fresh deals. Prints JSON.
"""

import json
import time

import numpy as np

import cardkit

TRAINING, TESTING, RATE = 20_000, 4_000, 0.05


def play(env, weights, seed, rng, best=False):
    """Our reward, and each of our choices: what was seen, the actions and their surprise."""
    env.reset(seed=seed)
    ours, choices, result = env.possible_agents[seed % 2], [], 0
    for agent in env.agent_iter():
        seen, reward, over, cut_off, _ = env.last()
        allowed, action = np.flatnonzero(seen["action_mask"]), None
        if over or cut_off:
            result = reward if agent == ours else result
        elif agent != ours or len(allowed) == 1:
            action = rng.choice(allowed)
        else:
            features = np.append(np.tanh(seen["observation"]) / 4, 1)
            scores = weights[allowed] @ features
            chances = np.exp(scores - scores.max()) / np.exp(scores - scores.max()).sum()
            action = allowed[scores.argmax()] if best else rng.choice(allowed, p=chances)
            choices.append((features, allowed, (allowed == action) - chances))
        env.step(action)
    return result, choices


if __name__ == "__main__":
    env, rng = cardkit.pettingzoo_env("eins", players=2), np.random.default_rng(0)
    size = env.observation_space("player_0")["observation"].shape[0]
    weights, start = np.zeros((env.action_space("player_0").n, size + 1)), time.perf_counter()
    for seed in range(TRAINING):
        reward, choices = play(env, weights, seed, rng)
        for features, allowed, surprise in choices:
            weights[allowed] += RATE * reward * np.outer(surprise, features)
    seconds = round(time.perf_counter() - start)
    wins = [(1 + play(env, weights, TRAINING + n, rng, True)[0]) / 2 for n in range(TESTING)]
    half = 1.96 * np.std(wins) / np.sqrt(TESTING)
    share = [round(np.mean(wins) + way * half, 3) for way in (0, -1, 1)]
    print(json.dumps({"training seconds": seconds, "wins against random": share}))
