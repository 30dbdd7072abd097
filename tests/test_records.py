import json
import os
from pathlib import Path

import pytest
from helpers import record, wander
from hypothesis import given, reject
from hypothesis import strategies as st

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.core.replaying import from_bytes
from cardkit.core.rules import Rules
from cardkit.core.saving import to_bytes

SAMPLES = sorted(Path(__file__).with_name("samples").glob("*.json"))


@pytest.fixture
def game():
    return wander(cardkit.new_game("eins", seed=1, names=["Māia", "😀"]), 8)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_saved_samples_open_whole(path):
    saved, again = json.loads(path.read_bytes()), record(cardkit.load(path))
    for part in ("names", "seed", "shuffles", "moves", "branches", "ratings"):
        assert again[part] == saved[part]
    assert saved["options"].items() <= again["options"].items()
    assert saved["version"] == 1 or again["result"] == saved["result"]


def test_every_game_has_a_sample():
    assert {cardkit.load(path).name for path in SAMPLES} == set(GAMES)


def test_every_option_is_spelled_out(game):
    assert set(record(game)["options"]) == {*dict(Rules(cardkit.EinsRules)), "variants"}


def test_a_record_replays_by_its_shuffles_and_not_its_seed():
    game = cardkit.play_out(
        cardkit.new_game("eins", seed=2, suits=2, highest=5, hand_size=9, must_play=False), "random"
    )
    saved = record(game)
    assert any("shuffles" in move for move in saved["moves"])
    assert from_bytes(json.dumps(saved | {"seed": 99}).encode()).log == game.log


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(game, encoding):
    text = to_bytes(game).decode().replace("\n", "\r\n\r\n").replace('"play ', '"Play  ')
    assert record(from_bytes(text.encode(encoding))) == record(game)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "newer cardkit"),
        ({"format": "other"}, "not a saved game"),
        ({"game": "snap"}, "'snap', which is not part"),
        ({"players": 9}, "number of players"),
        ({"options": {"jokers": 2}}, "no option called 'jokers'"),
        ({"shuffles": [["+1S"]]}, "shuffle"),
        ({"shuffles": []}, "1 shuffles, not 0"),
        ({"moves": [{"seat": 1, "move": "draw"}]}, "Move 1, 'draw'.*turn"),
        ({"moves": [{"seat": 0}]}, "move of entry 1 of moves is missing"),
        (
            {"moves": [{"seat": 0, "move": "draw"}] * 20_001},
            "^This game is too long to open: it has 20,001 moves. The limit is 20,000.$",
        ),
        ({"branches": [{"line": 3, "after": 0, "moves": [{"seat": 0, "move": "x"}]}]}, "Branch 1"),
        ({"seed": [{"a": 1}]}, "seed is a list of 1, but it should be a whole number"),
        ({"at": 99}, "move number"),
        ({"seats": ["human"]}, "1 seats"),
    ],
)
def test_a_wrong_part_is_named(game, change, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        from_bytes(json.dumps(record(game) | change).encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{"format": "cardkit-re', "line 1"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe", "not UTF-8"),
        (b"[" * 100_000, "nested"),
        (b"[1, 2]", "not a saved game"),
        (b" " * 5_000_001, "too big"),
    ],
    ids=range(6),
)
def test_a_file_that_is_no_record(tmp_path, data, cause):
    (tmp_path / "g.json").write_bytes(data)
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.load(tmp_path / "g.json")


def test_a_missing_file_or_folder(tmp_path, game):
    with pytest.raises(cardkit.CardkitError, match="Cannot read"):
        cardkit.load(tmp_path / "none.json")
    with pytest.raises(cardkit.CardkitError, match="Cannot save"):
        game.save(tmp_path / "none" / "g.json")


def test_a_failed_save_leaves_the_old_file(tmp_path, game, monkeypatch):
    path = tmp_path / "g.json"
    path.write_text("old")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(cardkit.CardkitError, match="No space"):
        game.save(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


def test_a_save_waits_for_a_virus_scanner(tmp_path, game, monkeypatch):
    replace, refusals = os.replace, [PermissionError(13, "Access is denied")] * 3

    def held(*paths):
        if refusals:
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(Path, "replace", held)
    game.save(tmp_path / "g.json")
    assert cardkit.load(tmp_path / "g.json").log == game.log


@pytest.mark.parametrize(
    ("names", "shown"),
    [
        (["Player 2", ""], ("Player 2", "Player 2 (2)")),
        (["\u200b", "Player 1"], ("Player 1 (2)", "Player 1")),
        (["Ma\u0304ia", "\u202eSam\u3164"], ("M\u0101ia", "Sam")),
        (["Sam", "sam"], ("Sam", "sam")),
        (["👩\u200d🚀", "\u200d"], ("👩\u200d🚀", "Player 2")),
    ],
)
def test_every_seat_has_a_name_of_its_own(names, shown):
    assert cardkit.new_game("eins", names=names).names == shown


@pytest.mark.parametrize("names", [["Player 2"] * 2, ["Māia", "Ma\u0304ia"], ["Sam", "Sam\u200b"]])
def test_names_that_look_alike_are_refused_but_a_record_with_them_opens(game, names):
    with pytest.raises(cardkit.CardkitError, match="Two players are called"):
        cardkit.new_game("eins", names=names)
    opened = from_bytes(json.dumps(record(game) | {"names": names}).encode())
    assert opened.names == (names[0], f"{names[0]} (2)") and opened.history == game.history


PIECES = [
    "Player ",
    "1",
    "2",
    " (2)",
    "\u0958" * 8,
    "\u200b",
    "\u200d",
    "\u0304",
    "a",
    "\ud83d",
    "\n",
]
TYPED = st.lists(st.sampled_from(PIECES), max_size=4).map("".join) | st.text(max_size=5)


@given(st.lists(TYPED, min_size=3, max_size=3), TYPED)
def test_whatever_is_saved_loads(names, words):
    try:
        game = cardkit.new_game("eins", 3, seed=1, names=names)
    except cardkit.CardkitError:
        reject()
    game.note(words)
    game.rate(3, words)
    assert record(from_bytes(to_bytes(game))) == record(game)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
@given(data=st.data())
def test_any_damage_gives_a_game_or_our_error(path, data):
    saved = part = json.loads(path.read_bytes())
    while True:
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and data.draw(st.booleans())):
            break
        part = part[key]
    part[key] = data.draw(JSON)
    try:
        game = from_bytes(json.dumps(saved).encode())
    except cardkit.CardkitError as error:
        assert len(str(error)) < 600
    else:
        assert from_bytes(to_bytes(game)).log == game.log
