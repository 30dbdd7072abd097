import pytest
from taps import do, lit, text

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.looks import spelled
from cardkit.ui.guides import GUIDES


def learning(name):
    table = cardkit.lobby()
    do(table, "goto", f"learn={name}")
    return table


@pytest.mark.parametrize("which", [0, -1])
@pytest.mark.parametrize("name", GAMES)
def test_a_guide_leads_into_a_real_game(name, which):
    table = learning(name)
    controller = table._router.page.controller
    for number, lead in enumerate(GUIDES[name].leads, 1):
        while "ck-coach" not in table._html.replace("ck-coached", ""):
            do(table, "carry_on" if controller.paused else "tick")
        assert f"Step {number} of" in text(table) and spelled(
            controller.game.spec, lead.say
        ) in text(table)
        do(table, "move", str(controller.seen()[1][which]))
    assert "You are ready!" in text(table) and "data-wait" not in table._html
    do(table, "play_on")
    assert table.game.history == controller.game.history
    assert cardkit.play_out(table.game).is_over


def test_a_wrong_move_gets_the_rule_and_another_legal_one_a_nudge():
    table = learning("eins")
    do(table, "tap", "card:+9C")
    assert "You need the number 7 or the suit hearts" in text(table)
    do(table, "tap", "card:-10H")
    assert "That is allowed, but" in text(table)
    do(table, "move", "play -10H")
    assert "Step 1 of" in text(table)


def test_only_the_guides_move_lights_up():
    table = learning("cqns")
    do(table, "tap", "card:1")
    assert lit(table) == {"cell:1,0"}
