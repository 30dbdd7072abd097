"""What programs could rely on in release 30cadeb still holds.

`samples/30cadeb.pins` is what `python tests/test_release.py` printed under that release.
"""

import dataclasses
import hashlib
import inspect
import json
from pathlib import Path
from random import Random

import pytest

import cardkit

PINS = Path(__file__).with_name("samples") / "30cadeb.pins"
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
            digest.update(repr([getattr(view, field) for field in fields]).encode())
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


def members(thing):
    """Each public member, with a function's arguments."""
    found = {}
    for name in (name for name in dir(thing) if not name.startswith("_")):
        member = getattr(thing, name)
        found[name] = (
            list(inspect.signature(member).parameters) if inspect.isfunction(member) else []
        )
    return found


def surface():
    return {"cardkit": members(cardkit), **{
        kind.__name__: members(kind) for kind in (cardkit.Game, cardkit.Bot, cardkit.SmallGame)
    }}  # fmt: skip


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


def test_every_name_and_argument_is_still_there(pins):
    for owner, now in surface().items():
        for name, arguments in pins["surface"][owner].items():
            assert [one for one in now[name] if one in arguments] == arguments


def test_rules_are_still_values():
    rules = cardkit.new_game("eins", hand_size=5, variants=[Near]).rules
    assert isinstance(rules, Near) and rules.variants == (Near,)
    assert dict(rules)["hand_size"] == rules.model_dump()["hand_size"] == 5
    assert len({cardkit.EinsRules(), cardkit.new_game("eins").rules}) == 1
    assert rules.model_copy(update={"hand_size": 7}).changes() == {}
    with pytest.raises(ValueError):
        rules.hand_size = 6


if __name__ == "__main__":
    names = {name for name, *_ in GAMES.values()}
    fields = {
        name: [f.name for f in dataclasses.fields(cardkit.new_game(name).view())][1:]
        for name in sorted(names)
    }
    games = {g: [trace(g, seed, fields[GAMES[g][0]]) for seed in range(4)] for g in GAMES}
    print(
        json.dumps({"fields": fields, "games": games, "puzzles": puzzles(), "surface": surface()})
    )
