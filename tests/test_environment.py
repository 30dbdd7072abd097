"""Every game is a PettingZoo environment."""

from pathlib import Path
from random import Random

import numpy as np
import pytest
from helpers import EXAMPLE_GAMES
from pettingzoo.test import api_test, seed_test

import cardkit
from cardkit.core.catalog import GAMES

pytestmark = [
    pytest.mark.usefixtures("examples"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]
EVERY = [
    pytest.param(name, marks=[] if name in ("eins", "stowaway") else [pytest.mark.slow])
    for name in (*GAMES, *EXAMPLE_GAMES)
]


@pytest.mark.parametrize("name", EVERY)
@pytest.mark.slow
def test_it_passes_pettingzoos_own_tests(name):
    api_test(cardkit.pettingzoo_env(name), num_cycles=100)
    seed_test(lambda: cardkit.pettingzoo_env(name), num_cycles=50)


@pytest.mark.parametrize("name", EVERY)
def test_the_actions_are_the_legal_moves_and_nothing_hidden_is_observed(name):
    env, rng = cardkit.pettingzoo_env(name), Random(0)
    env.reset(seed=3)
    assert env.game.view(0) == cardkit.new_game(name, seed=3).view(0)
    for step, agent in enumerate(env.agent_iter(30)):
        seen, _, over, _, _ = env.last()
        if over:
            break
        game, seat = env.game, env.possible_agents.index(agent)
        moves = env.moves()
        assert set(np.flatnonzero(seen["action_mask"])) == set(moves)
        if None not in moves.values():
            assert set(moves.values()) - {"wait"} == set(game.legal_moves(seat))
        if step % 6 == 0:
            env.game = game.view(seat).sample(rng)
            assert np.array_equal(env.observe(agent)["observation"], seen["observation"])
            env.game = game
        env.step(rng.choice([*moves]))


@pytest.mark.slow
def test_moves_that_are_too_many_come_a_page_at_a_time():
    env, offered = cardkit.pettingzoo_env("hearts"), set()
    env.reset(seed=1)
    for _ in range(5):
        offered |= set(env.moves().values())
        env.step(env.action_space("player_0").n - 1)
    assert offered - {None} == set(env.game.legal_moves()) and len(offered) == 286 + 1


def test_a_peek_is_observed_by_its_seat_alone():
    cardkit.load_code(Path(__file__).with_name("secret_games.py"))
    env = cardkit.pettingzoo_env("peek", position={"hands": [[1], [9]]})
    env.reset(seed=1)
    env.step(*env.moves())
    place = env.encoding.features["last peek", "9"]
    assert [env.observe(agent)["observation"][place] for agent in env.agents] == [1, 0]


def test_a_variants_winner_is_rewarded_and_a_masked_action_is_refused():
    env, rewards = cardkit.pettingzoo_env("eins", 2, variants=["draw_two"], hand_size=3), {}
    env.reset(seed=1)
    with pytest.raises(cardkit.CardkitError, match="action_mask"):
        env.step(env.action_space("player_0").n - 1)
    for agent in env.agent_iter():
        _, rewards[agent], over, _, _ = env.last()
        env.step(None if over else max(env.moves()))
    (winner,) = env.game.winners
    assert rewards == {f"player_{winner}": 1, f"player_{1 - winner}": -1}
