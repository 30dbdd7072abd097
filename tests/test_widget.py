"""The table as an ipywidget, the graph as a tool, and pictures that need no kernel."""

import io
import json
from random import Random

import ipywidgets
import networkx as nx
import pytest
from helpers import played, wander
from matplotlib.figure import Figure
from PIL import Image, ImageChops
from taps import do, markup, text

import cardkit
from cardkit.core.catalog import GAMES
from cardkit.lessons.exercises import numbers_in

pytestmark = pytest.mark.usefixtures("examples")
EINS = {"hands": [["+7S", "+3H"], ["-2H", "+9C", "+7C"]], "top": "-7D"}


class Hexagons(cardkit.CqnsRules):
    """Hexagons."""

    def neighbours(self, cell):
        x, y = cell
        return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1), (x + 1, y - 1), (x - 1, y + 1)]

    def cell_centre(self, cell):
        return 2 * cell[0] + cell[1], cell[1] * 3**0.5


def finished(name="cqns", **options):
    return cardkit.play_out(cardkit.new_game(name, seed=1, **options))


class TestTraits:
    def test_a_slider_follows_and_leads_after_a_new_deal_too(self):
        table, slider = cardkit.table(game := finished(), "human"), ipywidgets.IntSlider()
        ipywidgets.link((table, "move"), (slider, "value"))
        slider.value = 3
        assert len(game.history) == 3
        do(table, "step", "1")
        assert slider.value == 4
        game.go_to(6)
        assert (slider.value, table.move) == (6, 6)
        games = []
        table.observe(lambda change: games.append(change.new), "game")
        do(table, "again")
        assert (games, slider.value) == ([table.game], 0)
        assert table.game is not game
        wander(table.game, 2)
        assert slider.value == 2
        slider.value = 1
        assert len(table.game.history) == 1

    def test_a_game_can_be_set_and_linked(self):
        one, other = cardkit.table(finished()), cardkit.table(finished("eins"), show=["log"])
        ipywidgets.link((one, "game"), (other, "game"))
        one.game = game = finished("kuhn")
        assert other.game is game
        assert "Kuhn" in text(one)
        assert (one.move, other.length) == (len(game.history),) * 2
        with pytest.raises(cardkit.CardkitError, match="Pass a game"):
            one.game = "eins"
        assert one.game is game

    def test_each_move_is_heard_once_and_no_step_back(self):
        table, heard = cardkit.table(game := cardkit.new_game("eins", seed=1)), []
        table.on_move(heard.append)
        do(table, "move", str(game.legal_moves()[0]))
        cardkit.play_out(game)
        table.move = 2
        table.move = -1
        assert [one[:2] for one in heard] == [one[:2] for one in game.history]

    def test_an_observer_that_fails_loses_no_move(self):
        table = cardkit.table(game := cardkit.new_game("eins", position=EINS))
        table.on_move(lambda move: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            do(table, "move", "play +7S")
        assert (len(game.history), table.move) == (1, 1)

    def test_a_tapped_node_reaches_python(self):
        table = cardkit.table(finished(), show=["graph"])
        do(table, "look", "node:0,0")
        assert table.node == (0, 0)
        table.node = None
        assert "has degree" not in text(table)

    def test_a_game_that_is_refused_changes_nothing(self):
        table = cardkit.table(game := finished(), show=["graph"])
        for wrong in (None, cardkit.new_game("eins")):
            with pytest.raises(cardkit.CardkitError):
                table.game = wrong
            assert table.game is game

    @pytest.mark.parametrize("part", ["board", "log"])
    def test_its_picture_has_a_hand_only_if_its_screen_has(self, part):
        table = cardkit.table(cardkit.new_game("eins", position=EINS), show=[part])
        assert ("+7♠" in table._repr_mimebundle_()[0]["text/plain"]) == (part == "board")

    def test_a_node_is_a_cell_as_either_graph_names_it(self):
        table = cardkit.table(finished(), show=["graph"])
        table.node = "0,0"
        assert table.node == (0, 0)
        for wrong in (5, "centre", (1, 2, 3)):
            with pytest.raises(cardkit.CardkitError, match="A node is a cell"):
                table.node = wrong
        assert table.node == (0, 0)

    @pytest.mark.parametrize("part", ["board", "graph", "log", "controls"])
    def test_a_part_comes_alone(self, part):
        marks = {"board": "ck-felt", "graph": "ck-graph", "log": "ck-log", "controls": "ck-steps"}
        page = str(markup(cardkit.table(finished(), show=[part])))
        assert [name for name, mark in marks.items() if mark in page] == [part]


class TestRulesForm:
    def test_its_value_is_keywords(self):
        form, heard = cardkit.rules_form("cqns", variants=[Hexagons]), []
        form.observe(heard.append, "value")
        fields = {child.description: child for child in form.children}
        assert fields["Board radius"].layout.display == "none"
        fields["Small Board"].value = fields["Hexagons"].value = True
        fields["Board radius"].value = 3
        rules = cardkit.new_game("cqns", **form.value).rules
        assert (rules.radius, len(rules.variants), len(heard)) == (3, 2, 3)
        form.value = {"hand_size": 2}
        assert (fields["Cards in hand"].value, fields["Hexagons"].value) == (2, False)

    def test_a_bad_entry_is_told_and_changes_nothing(self):
        form = cardkit.rules_form("cqns")
        before = form.value
        next(one for one in form.children if "deck" in one.description).value = "1, x"
        assert form.value == before
        assert "cannot be set" in form.children[-1].value

    @pytest.mark.parametrize("name", ["absolute", "awesome", "eins", "hearts"])
    def test_it_starts_at_the_usual_rules(self, name):
        assert cardkit.new_game(name, **cardkit.rules_form(name).value).rules.changes() == {}


class TestGraph:
    def test_a_plain_one_goes_into_every_format(self, tmp_path):
        game = finished()
        plain, full = cardkit.graph(game, plain=True), cardkit.graph(game)
        for kind in ("graphml", "gexf", "gml"):
            getattr(nx, f"write_{kind}")(plain, tmp_path / kind)
            back = getattr(nx, f"read_{kind}")(tmp_path / kind)
            assert nx.utils.edges_equal(back.edges, plain.edges)
            assert all(
                back.nodes[f"{x},{y}"].get("value") == v for (x, y), v in full.nodes("value")
            )
        assert json.dumps(nx.node_link_data(plain, edges="edges"))

    def test_it_is_drawn_on_given_axes(self):
        game, (left, right) = finished(), Figure().subplots(1, 2)
        graph = cardkit.graph(game)
        assert cardkit.draw_graph(game, ax=left) is left
        cardkit.draw_graph(game, ax=right, nodes=["0,0"], edges=graph.edges((0, 0)), spaces=False)
        assert any("×" in label.get_text() for label in left.texts)
        assert not any("×" in label.get_text() for label in right.texts)
        with pytest.raises(cardkit.CardkitError, match="not a node"):
            cardkit.draw_graph(game, nodes=[(40, 40)])

    def test_hexagons_lie_where_the_variant_says(self):
        position = {"table": {"0,1": 3}, "hands": [[2], [1]], "decks": [[], []]}
        game = cardkit.new_game("cqns", position=position, variants=[Hexagons])
        node = cardkit.graph(game, plain=True).nodes["0,1"]
        assert (node["x"], node["y"]) == (0.5, 0.866)
        assert "translate(32.0 -55.424)" in cardkit.table(game)._html


class TestPictures:
    @pytest.mark.parametrize("name", [*GAMES, "hearts", "lighthouse", "stowaway", "goofspiel"])
    def test_a_picture_holds_nothing_that_its_seat_cannot_see(self, name):
        game = wander(cardkit.new_game(name, seed=2), 3)
        twin = game.view(game.current_player).sample(Random(1))
        bundle = game._repr_mimebundle_()
        assert bundle == twin._repr_mimebundle_()
        assert Image.open(io.BytesIO(bundle["image/png"])).width == 640
        assert game.log[-1][:8] in bundle["text/plain"]

    def test_a_game_that_is_wound_back_shows_the_movers_hand(self):
        game = played(
            cardkit.new_game("eins", position=EINS, reverse="never"), "play +7S", "play +7C"
        )
        game.go_to(1)
        assert "plus 9 of clubs" in game._repr_html_()
        assert "Player 2's hand: −2♥, +7♣, +9♣" in game._repr_mimebundle_()["text/plain"]

    def test_a_curtain_hides_the_hand_from_a_saved_notebook(self):
        game = cardkit.new_game("eins", position=EINS)
        shared, alone = cardkit.table(game, "human"), cardkit.table(game, ["human", "greedy"])
        assert "hand" not in shared._repr_mimebundle_()[0]["text/plain"]
        assert "Player 1's hand" in alone._repr_mimebundle_()[0]["text/plain"]

    def test_all_else_has_a_png_and_words(self):
        report = cardkit.playtest("eins", games=20, seed=1, workers=1, progress=False)
        assert report._repr_png_()[1:4] == b"PNG"
        assert cardkit.draw_graph(finished())._repr_png_()[1:4] == b"PNG"
        assert repr(cardkit.draw_graph(finished())).startswith("The graph has")
        data, _ = cardkit.puzzle("sequence")._repr_mimebundle_()
        assert data["image/png"][1:4] == b"PNG"
        assert "hand" in data["text/plain"]

    @pytest.mark.parametrize(
        "address", ["", "things", "lab", "lesson=1", "print=eins", "play=eins"]
    )
    def test_every_page_can_be_shown_in_a_cell(self, address):
        table = cardkit.lobby()
        table._router.go(address)
        assert "object at" not in table._repr_mimebundle_()[0]["text/plain"]

    @pytest.mark.parametrize("graph", [False, True])
    def test_an_animation_has_a_frame_for_each_move_and_holds_still(self, graph, tmp_path):
        game = wander(cardkit.new_game("cqns", seed=1), 6)
        cardkit.animate(game, tmp_path / "x.gif", graph=graph)
        with Image.open(tmp_path / "x.gif") as gif:
            first = gif.convert("L").point(lambda shade: 255 * (shade > 200))
            assert gif.n_frames == 7
            gif.seek(1)
            second = gif.convert("L").point(lambda shade: 255 * (shade > 200))
        if graph:  # One card and its spaces have come, and the rest has not moved.
            left, _, right, _ = ImageChops.difference(first, second).getbbox()
            assert right - left < 0.6 * first.width


class TestClassroom:
    def test_the_game_before_a_change_of_rules_is_one_tap_away(self):
        table = cardkit.table(game := wander(cardkit.new_game("eins", seed=1), 2))
        do(table, "rules", "new:Ten minutes", **{"variant:draw_two": "on", "must_play": "on"})
        assert (table.game.rules.hand_size, len(table.game.rules.variants)) == (5, 1)
        assert "The game before the rules changed" in text(table)
        do(table, "back")
        assert table.game is game

    def test_open_hands_and_a_replayed_deal_leave_a_notice(self):
        table = cardkit.table(cardkit.new_game("eins", seed=1), "human")
        seats = {"players": "2", "seat:0": "human", "seat:1": "human"}
        do(table, "players", open_hands="on", **seats)
        do(table, "players", **seats)
        assert "so that hands could be seen" in text(table)
        do(table, "again", "same")
        assert "This deal has been played before" in text(table)

    def test_a_notes_draft_stays_with_its_line(self):
        table = cardkit.table(game := wander(cardkit.new_game("cqns", seed=1), 2), "human")

        def key():
            return table._html.split('data-do="note" data-key="')[1].split('"')[0]

        first = key()
        wander(game, 1)
        assert key() == first
        game.go_to(0)
        game.play(next(m for m in game.legal_moves() if m != game.tree.line[1].move))
        assert key() != first
        game.follow(0)
        assert key() == first

    def test_a_seats_rating_is_not_called_yours(self):
        game = finished()
        game.rate(2, "Too long", seat=0)
        page = text(cardkit.table(game))
        assert "Too long" in page
        assert "Your rating" not in page

    def test_house_rules_speak_in_words(self):
        game = wander(cardkit.new_game("cqns", seed=1, variants=["pie_rule"]), 1)
        assert played(game, "swap").log[-1].startswith("Player 2 swapped sides")
        position = {"hands": [["+7S", "+7H", "+0C"], ["-2H"]], "top": "+7D"}
        game = played(
            cardkit.new_game("eins", position=position, variants=["stacking"]), "play +7S"
        )
        assert "as 1" not in game.why_not("play +0C as 1")

    @pytest.mark.parametrize(
        ("typed", "numbers"),
        [
            ("six", [6]),
            ("6 coins", [6]),
            ("add 6", [6]),
            ("minus twenty-one", [-21]),
            ("four below zero", [-4]),
            ("-8 then -1 then 3", [-8, -1, 3]),
        ],
    )
    def test_answers_are_read_as_children_give_them(self, typed, numbers):
        assert numbers_in(typed) == numbers
