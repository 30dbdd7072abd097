import os
from math import inf
from random import Random

import pytest
from helpers import EXAMPLE_GAMES, restored
from hypothesis import settings

import cardkit
from cardkit.bots import practice
from cardkit.core.catalog import GAMES

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARDKIT_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def seeded_chance(request, monkeypatch):
    """Deals with no seed, ids and codes repeat. Set CARDKIT_TEST_SEED to try others."""
    chance = Random(request.node.nodeid + os.environ.get("CARDKIT_TEST_SEED", ""))
    monkeypatch.setattr("secrets.randbits", chance.getrandbits)
    monkeypatch.setattr("secrets.choice", chance.choice)
    monkeypatch.setattr("secrets.token_hex", lambda size=32: chance.randbytes(size).hex())


@pytest.fixture(autouse=True)
def short_practice(request, monkeypatch):
    """Most tests need only some bot. With `full_practice`, it learns and is measured as usual."""
    monkeypatch.setattr("cardkit.analysis.running.SLOW_PRACTICE", inf)  # Workers are not patched.
    if "full_practice" not in request.fixturenames:
        for name, most in {"CHOICES": 60, "MOVES": 300, "GAMES": 30, "MATCH_GAMES": 0}.items():
            monkeypatch.setattr(practice, name, most)
        monkeypatch.setattr("cardkit.analysis.strength.strength_of", lambda trial, games: None)


@pytest.fixture
def full_practice():
    """No test may inherit another's practice, or its result would depend on their order."""
    practice.practice_of.cache_clear()
    yield
    practice.practice_of.cache_clear()


@pytest.fixture
def some_practice(full_practice, monkeypatch):
    """Enough to learn what is plain."""
    monkeypatch.setattr(practice, "CHOICES", 1_000)
    monkeypatch.setattr(practice, "GAMES", 150)


@pytest.fixture
def own_games():
    """Takes away the games that a test adds."""
    with restored():
        yield


@pytest.fixture
def examples(own_games):
    GAMES.update(EXAMPLE_GAMES)


@pytest.fixture
def quick_search(monkeypatch):
    monkeypatch.setattr("cardkit.ui.controller.SearchBot", lambda: cardkit.SearchBot(2))
