"""What programs could rely on in each release still holds.

`samples/30cadeb.pins` holds what `trace` and `puzzles` gave under that release.
"""

import hashlib
import json
import re
import shutil
from pathlib import Path
from random import Random

import pytest
from helpers import run_examples
from test_playthroughs import FOLDER, playthrough

import cardkit

SAMPLES = Path(__file__).with_name("samples")
PINS = SAMPLES / "30cadeb.pins"
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


class Near(cardkit.EinsRules):
    def matches(self, card, top):
        return abs(card.number - top.number) == 1 or super().matches(card, top)

    def reverses(self, card, top):
        return card.number == 9


class Hexagons(cardkit.CqnsRules):
    def neighbours(self, cell):
        return [*super().neighbours(cell), (cell[0] + 1, cell[1] + 1), (cell[0] - 1, cell[1] - 1)]

    def fits(self, number, neighbour):
        return abs(number - neighbour) <= 1


class LongSets(cardkit.AbsoluteRules):
    def set_score(self, cards):
        return len(cards) * self.min_set

    def score_lines(self, sets, hand, went_out):
        return [*super().score_lines(sets, hand, went_out), ("Held", -len(hand))]


GAMES = {
    "cqns": ("cqns", 2, {}),
    "cqns mistakes": ("cqns", 3, {"honour": True, "deck": [1, 2, 3, 4], "hand_size": 2}),
    "cqns any": ("cqns", 4, {"turn": "any", "must_place": False, "blocked": "fewest_cards"}),
    "cqns blocked": ("cqns", 2, {"deck": [1, 1, 3, 3, 5, 5], "blocked": "fewest_cards"}),
    "cqns own": ("cqns", 3, {"variants": [Hexagons], "order": "repeats", "hand_size": 5}),
    "eins": ("eins", 2, {}),
    "eins small": ("eins", 3, {"suits": 2, "highest": 4, "zeros": 4, "hand_size": 4,
                               "must_play": False, "draw": "until_playable",
                               "zero_sign": "declared"}),
    "eins own": ("eins", 5, {"variants": [Near]}),
    "absolute": ("absolute", 2, {"turn_limit": 12, "suits": 2, "starter": "lowest"}),
    "absolute all": ("absolute", 3, {"turn_limit": 14, "sets_to_go_out": 1, "variants": [
        "rising_tides", "blue_shell", "not_enough_fishies", "poison_pill", "starter_pack"]}),
    "absolute own": ("absolute", 2, {"variants": [LongSets], "turn_limit": 8, "rounds": 2}),
    "awesome": ("awesome", 4, {}),
    "awesome short": ("awesome", 4, {"awesome_each": 1, "first_judge": 2}),
    "awesome tournament": ("awesome", 4, {"tournament_games": 2, "short_hands": "stop"}),
}  # fmt: skip
# These rested on standings that left Poison Pill and bonuses out.
CORRECTED = {"lead_changes", "comeback"}


def trace(label, seed, fields):
    """A digest of a random game's moves, views and scores, and that game's row in a report."""
    name, players, options = GAMES[label]
    game, rng = cardkit.new_game(name, players, seed=seed, **options), Random(seed)
    digest = hashlib.sha256()
    while True:
        for seat in [None, *range(players)]:
            view = game.view(seat)
            seen = repr([getattr(view, field.replace("reshuffles", "refills")) for field in fields])
            digest.update(re.sub(", split=(True|False)", "", seen).encode())
        legal = game.legal_moves()
        digest.update(repr([legal, game.scores, game.turns, game.outcome]).encode())
        if game.is_over:
            break
        game.play(legal[int(rng.random() * len(legal))])
    row = cardkit.review([game], games=1, seed=1, workers=1).people.games.iloc[0]
    return digest.hexdigest()[:16], {k: str(v) for k, v in row.items() if k not in CORRECTED}


def puzzles():
    made = [cardkit.puzzle(k, n, 7) for k in ("sets", "sequence", "mistake") for n in (1, 2, 3)]
    return [[one.solution, repr(one.game.view(0).hand)] for one in made]


@pytest.fixture(scope="module")
def pins():
    return json.loads(PINS.read_text(encoding="utf-8"))


@pytest.mark.parametrize("label", GAMES)
def test_a_seed_gives_the_same_moves_views_scores_and_columns(label, pins):
    for seed, (digest, row) in enumerate(pins["games"][label]):
        found = trace(label, seed, pins["fields"][GAMES[label][0]])
        assert found[0] == digest and row.items() <= found[1].items(), seed


def test_a_number_gives_the_same_puzzle(pins):
    assert puzzles() == pins["puzzles"]


def test_the_released_manuals_examples_run(tmp_path, monkeypatch, own_games):
    monkeypatch.chdir(tmp_path)
    run_examples((SAMPLES / "d6d60e4-examples.md").read_text(encoding="utf-8"))


def test_the_released_example_games_play_as_they_did(tmp_path, own_games):
    shutil.copy(SAMPLES / "d6d60e4-games.txt", tmp_path / "games.py")
    for name in cardkit.load_code(tmp_path / "games.py"):
        moves = [line for line in playthrough(name).splitlines() if line.startswith("Plays")]
        assert moves and all(line in (FOLDER / f"{name}.txt").read_text("utf-8") for line in moves)


def test_a_small_games_record_opens_under_the_class_in_the_changelog(own_games):
    run_examples((SAMPLES.parents[1] / "CHANGELOG.md").read_text(encoding="utf-8"))
    game = cardkit.load(SAMPLES / "high_card-v2.small")
    assert (game.scores, game.winners, game.warnings) == ([6, 19, 15], [1], [])
