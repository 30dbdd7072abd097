"""What the screen shows and hides: hands, the graph, the projector view and travelling cards."""

import base64
import html
import json
import re

import networkx as nx
import pytest
from helpers import wander
from taps import do, lit, page, text

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.core.saving import to_bytes
from cardkit.ui.guides import GUIDES

EINS = {"hands": [["+7S", "+3H", "-0H"], ["-2S", "+9C"]], "top": "+7D", "stock": ["+1C", "+2C"]}
# No number is beside both a 3 and a 4, so 1,1 is locked.
CQNS = {"table": {"1,0": 3, "0,1": 4}, "hands": [[2, 5], [1, 4]], "decks": [[], []]}


def two_people(**more):
    return cardkit.table(cardkit.new_game("eins", position=EINS), "human", **more)


def cqns():
    return cardkit.table(cardkit.new_game("cqns", position=CQNS))


def journeys(table):
    found = re.findall(r"data-journey='(.*?)'[^>]*>(.*?)</span>", table._html, re.S)
    return [(json.loads(html.unescape(ends)), face) for ends, face in found]


class TestHands:
    @pytest.mark.parametrize(
        "actions", [[("conceal",)], [("goto", "things"), ("back",)], [("project", "on")]]
    )
    def test_a_hand_is_hidden_again(self, actions):
        do(table := two_people(), "reveal")
        do(table, "tap", "card:+7S")
        assert "+3H" in table._html
        for action in actions:
            do(table, *action)
        assert "+3H" not in table._html and "Play here" not in text(table)

    def test_an_opened_file_does_not_inherit_open_hands(self):
        table, game = two_people(open_hands=True), cardkit.new_game("eins", position=EINS)
        game.seats = ["human", "human"]
        do(table, "upload", size=1, data=base64.b64encode(to_bytes(game)).decode())
        assert "Show my cards" in text(table) and "plus 9 of clubs" not in table._html

    def test_a_judge_who_chooses_again_is_warned_and_everybody_is_told_for_good(self):
        game = cardkit.new_game("awesome", seed=1, names=["Ana", "Bo", "Cy"])
        while game.view().step != "choose":
            game.play(cardkit.hint(game).move)
        table, (first, second) = cardkit.table(game, "human"), game.legal_moves()
        told = f"went back to move {len(game.history)}, and made another move for Ana"
        for choice in (first, first, second):
            assert told not in text(table)
            do(table, "move", str(choice))
            do(table, "step", "-1")
            assert "If you play from here, everybody is told" in text(table)
        do(table, "players", players="3", **{"name:0": "Ana", "seat:0": "human", "seat:1": "human"})
        do(again := cardkit.lobby(), "hello", page(table).address)
        assert told in text(table) and told in text(again)


@pytest.mark.parametrize(("size", "same"), [("3", False), ("7", True)])
def test_after_a_guide_a_rule_that_changes_the_deal_is_dealt(size, same):
    guided = cardkit.new_game("eins", **GUIDES["eins"].deal)
    do(table := cardkit.table(guided), "rules", "same", hand_size=size)
    assert (table.game.view(0).hand == guided.view(0).hand) == same
    assert same or table.game.view().hand_sizes == (3,) * guided.players


class TestGraph:
    def nodes(self, table):
        found = re.findall(r'aria-label="Node (\S+),(\S+): .*?fill="(.*?)"', table._html)
        return {(int(x), int(y)): colour for x, y, colour in found}

    @pytest.mark.parametrize("colours", ["owner", "parity", "degree"])
    def test_nodes_share_a_colour_just_when_they_should(self, colours):
        game = wander(cardkit.new_game("cqns", 4, seed=2), 20)
        do(table := cardkit.table(game), "look", f"colours:{colours}")
        graph, drawn = cardkit.graph(game), self.nodes(table)
        kinds = {
            "owner": nx.get_node_attributes(graph, "owner"),
            "parity": {cell: value and value % 2 for cell, value in graph.nodes("value")},
            "degree": dict(graph.degree),
        }[colours]
        assert drawn.keys() == set(graph)
        pairs = {(kinds[cell], drawn[cell]) for cell in graph}
        assert len(pairs) == len(set(kinds.values())) == len(set(drawn.values())) > 2

    def test_a_node_tells_its_neighbours(self):
        do(table := cqns(), "look", "node:0,0")
        assert "The centre at 0,0 has degree 2: it touches 3 and 4." in text(table)


class TestProjector:
    def test_answers_are_hidden_until_revealed_and_again_after_a_move(self):
        do(table := cqns(), "project", "on")
        do(table, "tap", "card:0")
        secrets = r"ck-lit|ck-playable|ck-locked|Locked|can be placed|can go here"
        assert not re.search(secrets, table._html)
        do(table, "look", "filling:on")
        assert "<rect" not in table._html and "locked" not in table._html
        do(table, "answers", "on")
        assert "1 locked space" in table._html
        do(table, "look", "filling:")
        assert "Locked space 1,1" in table._html and "cell:2,0" in lit(table)
        do(table, "tap", "cell:2,0")
        assert table.game.history and not re.search(secrets, table._html)

    def test_sums_are_hidden(self):
        position = {"hands": [["+3S", "-4H", "+5D"], ["-2H"]], "top": "+8C"}
        table = cardkit.table(cardkit.new_game("absolute", position=position))
        for action in ("move", "draw discard"), ("project", "on"), ("tap", "card:0"):
            do(table, *action)
        assert "ck-sum" not in table._html
        do(table, "answers", "on")
        assert "ck-sum" in table._html

    def test_marked_moves_wait_outlast_a_reload_and_one_is_played(self):
        do(table := cqns(), "project", "on")
        do(table, "marking", "on")
        for tap in ("card:0", "cell:2,0", "card:1", "cell:0,2"):
            do(table, "tap", tap)
        assert table.game.history == []
        do(again := cardkit.lobby(), "hello", page(table).address)
        assert "Aplace 2 at 2,0 Bplace 5 at 0,2" in text(again)
        do(again, "play_marked", "B")
        assert again.game.log == ["Player 1 placed 5 at 0,2."] and "ck-ballot" not in again._html

    @pytest.mark.parametrize("name", GAMES)
    def test_suggestions_are_legal_and_differ(self, name):
        do(table := cardkit.table(cardkit.new_game(name, seed=4)), "project", "on")
        do(table, "suggest")
        marked, legal = page(table).projector.marked, table.game.legal_moves()
        assert len(set(marked)) == min(3, len(legal)) and set(marked) <= set(legal)


class TestJourneys:
    def test_a_bots_draw_travels_face_down_and_a_play_face_up(self):
        table = cardkit.table(cardkit.new_game("eins", position=EINS | {"top": "+5H"}))
        do(table, "move", "play +3H")
        ((ends, face),) = journeys(table)
        assert ends == [["hands", 0], ["discards", None]] and "+3" in face
        do(table, "tick")
        ((ends, face),) = journeys(table)
        assert ends == [["stock", None], ["hands", 1]] and "ck-back" in face

    def test_a_swap_goes_both_ways(self):
        game = cardkit.play_out(cardkit.new_game("absolute", 3, seed=1))
        at, played = next((n, p) for n, p in enumerate(game.history, 1) if p.move.verb == "swap")
        do(table := cardkit.table(game), "go", str(at))
        ways = [(source[0], target[0]) for (source, target), _ in journeys(table)]
        given, taken = len(played.move.cards), len(played.move.taken)
        assert ways == [("hands", "sets")] * given + [("sets", "hands")] * taken
