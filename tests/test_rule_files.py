from pathlib import Path

import pytest
from test_game import Twins

import cardkit

SAMPLES = Path(__file__).with_name("samples")


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("cqns", {"deck": [1, 2, 2], "wrap": True, "blocked": "fewest_cards", "variants": [Twins]}),
        ("eins", {}),
        ("absolute", {"variants": ["poison_pill", "blue_shell"], "rounds": 2}),
        ("awesome", {}),
        ("awesome", {"deck": SAMPLES / "deck.csv"}),
    ],
)
def test_rules_come_back_as_they_were_saved(game, options, tmp_path):
    cardkit.save_rules(tmp_path / "my.rules", game, **options)
    loaded = cardkit.load_rules(tmp_path / "my.rules", variants=[Twins] * (game == "cqns"))
    assert cardkit.new_game(**loaded).rules == cardkit.new_game(game, **options).rules


def test_the_sample_opens():
    rules = cardkit.new_game(**cardkit.load_rules(SAMPLES / "absolute-v1.rules")).rules
    assert rules.changes() == {"hand_limit": 6, "swaps": False} and len(rules.variants) == 1


def test_a_file_as_a_person_types_it(tmp_path):
    typed = "Our rules\r\n\r\nGame: Eins\r\nHand Size = 5  # quick\r\n"
    typed += 'reverse="Same Number"\r\nmust-play: No'
    (tmp_path / "r").write_bytes(typed.encode("utf-8-sig"))
    expected = {"game": "eins", "hand_size": 5, "reverse": "same_number", "must_play": False}
    assert cardkit.load_rules(tmp_path / "r") == expected


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("hand_size = 5", "names no game"),
        ("game = eins\nversion = 2", "version '2'"),
        ("game = eins\nhandsize = 5", "Did you mean 'hand_size'"),
        ("game = eins\nhand_size 5", "gives no value"),
        ("game = eins\nzeros = 1\nZeros = 2", "twice"),
        ("game = eins\n[more]\nzeros = 1", "no sections"),
        pytest.param(f"game = eins\na{' ' * 900_000}b = 1", "no option called 'a_b'", id="spaces"),
        ("game = cqns\nvariants = twins", "no variant called 'twins'"),
    ],
)
def test_a_bad_file_names_the_cause(typed, cause, tmp_path):
    (tmp_path / "r").write_text(typed)
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.load_rules(tmp_path / "r")


def test_a_rule_file_that_could_not_be_opened_is_not_written(tmp_path):
    (tmp_path / "deck.csv").write_text("Idea\n" + f"{'猫' * 165}\n" * 2000, encoding="utf-8")
    with pytest.raises(cardkit.CardkitError, match="1 MB at most"):
        cardkit.save_rules(tmp_path / "r", "awesome", deck=tmp_path / "deck.csv")
    assert not (tmp_path / "r").exists()
