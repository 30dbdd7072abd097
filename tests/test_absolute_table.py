import re

import pytest
from taps import do, lit, text
from test_absolute import drawn, scored

import cardkit


def pick(table, *cards):
    for card in cards:
        do(table, "tap", re.search(rf'data-key="{re.escape(card)}".*?"(card:\d+)"', table._html)[1])


@pytest.mark.parametrize(
    ("cards", "shown"),
    [
        ("+5S +2H", ["(+2) + (+5) = +7", "Still missing: −7"]),
        ("+5S -5H", ["= 0", "needs 1 more card"]),
        ("+5S +2H -7D", ["(−7) + (+2) + (+5) = 0", "It scores 7"]),
        ("+5S +2H -0S", ["zero stands for −7", "It scores 5"]),
        ("-10C -5H -0S", ["zero stands for 0", "Still missing: +15"]),
    ],
)
def test_the_running_sum(cards, shown):
    table = cardkit.table(drawn("+5S +2H -7D -5H -0S"))
    pick(table, *cards.split())
    assert all(part in text(table) for part in shown) and "number line" in table._html


def test_arithmetic_help_can_be_turned_off():
    table = cardkit.table(drawn("+7S", "/ +7D -2D -5D"))
    pick(table, "+7S")
    assert "Still missing" in text(table) and "table:1,0,2" in lit(table)
    do(table, "players", **{"players": "2", "seat:0": "human"})
    pick(table, "+7S")
    assert "Still missing" not in text(table) and "table:1,0,2" not in lit(table)


def test_a_swap_and_a_regrouping_can_be_cancelled():
    table = cardkit.table(drawn("+7S +1H / +7D -2D -5D"))
    before = table._html
    for taps in (["card:1", "table:0,0,0"], ["regroup", "card:0", "card:4", "put:new"]):
        for tap in taps:
            do(table, "tap", tap)
        assert table._html != before
        do(table, "tap", "cancel")
        assert table._html == before


def test_the_score_sheet_explains_and_bots_wait_for_it():
    game = scored("/ +5S +2H -0D", variants=["poison_pill", "blue_shell"])
    table = cardkit.table(game)
    for line in ("Set +2+5−0+5", "Poison Pill −0−10", "never scores below 0 +5", "next round +2"):
        assert line in text(table)
    assert "data-wait" not in table._html
    do(table, "carry_on")
    assert "data-wait" in table._html


def test_a_warning_shows_before_a_rule_change_is_dealt():
    table = cardkit.table(cardkit.new_game("absolute", seed=1))
    old, form = table.game, {"variant:rising_tides": "on", "variant:not_enough_fishies": "on"}
    do(table, "panel", "rules")
    do(table, "rules", "same", **form)
    assert table.game is old and "Round 3 cannot be played" in text(table)
    do(table, "rules", "same", **form)
    assert table.game is not old and "Round 3 cannot be played" in text(table)


@pytest.mark.usefixtures("quick_search")
@pytest.mark.slow
def test_every_hint_can_be_followed_with_one_tap():
    game = cardkit.new_game("absolute", 3, seed=0, variants=["starter_pack"], zeros=4, rounds=2)
    table = cardkit.table(game, "human", open_hands=True)
    while not game.is_over:
        do(table, "carry_on")
        do(table, "hint")
        advice = table._router.page.controller.board.hinted
        (button,) = re.findall(r'ck-hinted"[^>]*data-do="(\w+)" data-arg="(.*?)"', table._html)
        do(table, *button)
        assert game.history[-1].move == advice
