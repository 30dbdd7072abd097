import networkx as nx
import pytest
from helpers import hand, moves, played, refused, wander
from hypothesis import given
from hypothesis import strategies as st

import cardkit

CORNER = {"1,0": 3, "0,1": 3}
WALLED = {"1,0": 5, "0,1": 5, "-1,0": 5, "0,-1": 5}


def game_at(table, mine, theirs=(1, 2, 5), decks=((5,), (4,)), **options):
    position = {"table": table, "hands": [mine, theirs], "decks": decks}
    return cardkit.new_game("cqns", position=position, seed=1, **options)


def count_lines(state, depth):
    options = [] if state.outcome else state.moves(state.current)
    if depth == 1:
        return len(options)
    total = 0
    for move in options:
        after = state.copy()
        after.play(state.current, move)
        total += count_lines(after, depth - 1)
    return total


@pytest.mark.parametrize(
    ("setup", "counts"),
    [
        (({}, [1, 2, 3], [2, 3, 4], [[2, 3, 4, 4, 5], [1, 2, 3, 4, 5]]), [12, 156, 1612, 20840]),
        ((CORNER, [2, 3, 4]), [16, 166, 1720, 18448]),
    ],
)
def test_move_counts_match_a_separate_program(setup, counts):
    assert [count_lines(game_at(*setup).engine, depth) for depth in (1, 2, 3, 4)] == counts


def test_the_deal():
    view = cardkit.new_game("cqns", 4, hand_size=2, deck="1; 2 3,4").view(3)
    assert (view.hand_sizes, view.deck_sizes) == ((2,) * 4, (2,) * 4)


def test_refusals_name_the_cards():
    game = game_at({"1,0": 2, "0,1": 5}, [1, 3, 4])
    refused(game, "place 3 at 1,1", "does not fit the 5 at 0,1", "locked", "(printed)")
    refused(game, "place 4 at 2,0", "the 2 at 1,0", "takes 1 or 3")
    refused(game, "place 5 at -1,0", "no 5", "1, 3 and 4")
    refused(game, "place 3 at 1,0", "The 2 is already there")
    refused(game, "place 3 at 0,0", "centre")
    refused(game, "place 3 at -1,-1", "does not touch")
    refused(game, "pass", "your 1 can go at", "(assumed)")
    refused(game, "done", "cannot end your turn")
    refused(game, "call 1,0", "Mistakes are off")
    refused(game, "accept", "nothing to accept")
    refused(game, "place 1 at 2,0", "Player 1's turn", seat=1)
    refused(game, "put 1 there", "not a C-QNS move")


@pytest.mark.parametrize("typed", ["PLACE 2 at −1,0", " place  +2 at ( -1 , +0 )"])
def test_notation_as_typed(typed):
    assert str(played(game_at({}, [2]), typed).history[0].move) == "place 2 at -1,0"


def test_a_turn_ends_at_full_strength_and_draws():
    game = played(game_at(CORNER, [2, 3, 4]), "place 2 at 1,1")
    assert game.current_player == 0 and "done" in moves(game)
    refused(game, "pass", "done")
    game.play("place 4 at 2,0")
    assert (game.current_player, hand(game, 0), game.turns) == (1, ["3", "5"], 1)


def test_a_turn_ends_when_nothing_more_can_be_placed():
    assert played(game_at(CORNER, [2, 2]), "place 2 at 1,1").current_player == 1


def test_a_sequence_builds_on_older_cards():
    game = played(game_at(CORNER, [2, 3, 4]), "place 2 at 1,1")
    refused(game, "place 3 at 2,1", "only the 2 at 1,1", "there before")


THREE_SIDES = {"1,0": 3, "0,1": 3, "2,0": 4, "2,1": 3}


@pytest.mark.parametrize(
    ("first", "second", "third", "word"), [(2, 4, 3, "rising (2, 4)"), (4, 2, 3, "falling (4, 2)")]
)
def test_a_sequence_keeps_its_direction(first, second, third, word):
    game = game_at(THREE_SIDES, [1, 2, 3, 4, 5])
    played(game, f"place {first} at 1,1", f"place {second} at -1,0")
    refused(game, f"place {third} at 0,-1", word)


@pytest.mark.parametrize(
    ("order", "allowed"),
    [("strict", {1, 3, 4}), ("repeats", {1, 2, 3, 4}), ("consecutive", {1, 3})],
)
def test_order(order, allowed):
    game = played(game_at(CORNER, [1, 2, 2, 3, 4], order=order), "place 2 at 1,1")
    assert {n for n in range(1, 6) if not game.why_not(f"place {n} at -1,0")} == allowed


def test_a_repeat_does_not_set_the_direction():
    game = game_at(THREE_SIDES, [1, 2, 2, 3], order="repeats")
    played(game, "place 2 at 1,1", "place 2 at -1,0")
    assert {"place 1 at 0,-1", "place 3 at 0,-1"} <= moves(game)


@pytest.mark.parametrize(("counts", "next_player"), [(True, 0), (False, 1)])
def test_the_centre_adds_strength(counts, next_player):
    game = game_at({"0,1": 3, "1,1": 2}, [1, 3, 4], centre_counts=counts)
    assert played(game, "place 3 at 1,0").current_player == next_player


def test_single_and_any_turns():
    assert played(game_at(CORNER, [2, 4], turn="single"), "place 2 at 1,1").current_player == 1
    game = game_at({}, [2, 3, 2, 1], turn="any")
    played(game, "place 2 at 1,0", "place 3 at 2,0", "place 2 at 3,0")
    assert game.current_player == 0


def test_wrap_and_diagonals():
    refused(game_at({"1,0": 5}, [1]), "place 1 at 2,0", "the 5 at 1,0")
    assert "place 1 at 2,0" in moves(game_at({"1,0": 5}, [1], wrap=True))
    game = game_at({"1,0": 3}, [1, 2], diagonals=True)
    assert {"place 1 at -1,-1", "place 2 at 2,1"} <= moves(game)
    refused(game, "place 1 at 0,1", "the 3 at 1,0")


def test_the_last_card_wins():
    game = played(game_at({}, [2], decks=[[], []]), "place 2 at 1,0")
    assert (game.winners, game.scores, game.outcome) == ([0], [1, 0], "won")
    refused(game, "pass", "over")


@pytest.mark.parametrize(
    ("blocked", "theirs", "winners"),
    [("draw", [1, 1], []), ("fewest_cards", [1, 1], [0]), ("fewest_cards", [2], [0, 1])],
)
def test_a_circle_of_passes_blocks(blocked, theirs, winners):
    game = game_at(WALLED, [1], theirs, [[], []], blocked=blocked)
    assert moves(game) == {"pass"}
    played(game, "pass", "pass")
    assert (game.outcome, game.winners) == ("blocked", winners)


def test_a_pass_that_draws_does_not_count():
    game = played(game_at(WALLED, [1], [1], [[2], []]), "pass", "pass")
    assert not game.is_over
    assert played(game, "pass").is_over


def test_passing_by_choice():
    assert "pass" in moves(game_at({}, [1], must_place=False))


class TestMistakes:
    def test_nothing_gives_a_mistake_away(self):
        right, wrong = (game_at({"1,0": 3, "2,0": n}, [1, 5], honour=True) for n in (4, 1))
        assert moves(right) == moves(wrong)
        assert cardkit.graph(right).graph == cardkit.graph(wrong).graph
        assert len([move for move in moves(wrong) if "place" in move]) == 2 * 8

    def test_strength_counts_every_touching_card(self):
        assert played(game_at(CORNER, [1, 5], honour=True), "place 5 at 1,1").current_player == 0

    def test_a_right_call_returns_all_that_is_cut_off(self):
        game = game_at({"1,0": 3}, [5, 1, 1, 1], [4, 1, 1, 1], [[2], [2]], honour=True)
        played(game, "place 5 at 2,0", "place 4 at 3,0")
        game.play("call 2,0", seat=1)
        assert set(cardkit.graph(game)) == {(0, 0), (1, 0)}
        assert game.engine.decks == [[5, 2], [4, 2]]  # top last
        assert (game.current_player, game.turns) == (0, 2)
        assert "does not fit the 3 at 1,0" in game.log[-1]
        assert cardkit.graph(game).graph["mistakes"] == [((2, 0), 5)]

    def test_only_the_later_card_is_wrong_and_a_wrong_call_is_free(self):
        game = game_at({"1,0": 3, "2,0": 4, "3,0": 1}, [1], honour=True)
        game.play("call 2,0")
        assert "No mistake: it fits the 3 at 1,0" in game.log[-1]
        assert game.current_player == 0 and len(cardkit.graph(game)) == 4
        refused(game, "call 2,0", "called before")
        refused(game, "call 0,0", "no number")
        refused(game, "call 5,5", "no card")

    def test_no_call_in_the_middle_of_a_turn(self):
        game = played(game_at(CORNER, [1, 5], honour=True), "place 5 at 1,1")
        refused(game, "call 1,1", "finished this turn", seat=1)

    def claim(self, number):
        position = {"table": {"1,0": 3}, "hands": [[number], [1], [1]], "decks": [[], [], []]}
        game = cardkit.new_game("cqns", position=position, honour=True)
        return played(game, f"place {number} at 2,0")

    def test_a_win_waits_for_everybody(self):
        game = self.claim(4)
        assert game.to_move == [1, 2]
        refused(game, "place 1 at 0,1", "accept the win")
        game.play("accept", seat=2)
        game.play("call 2,0", seat=1)
        assert game.to_move == [1]
        assert played(game, "accept").winners == [0]

    def test_a_win_falls_when_the_winner_gets_a_card_back(self):
        game = played(self.claim(5), "accept", "call 2,0")
        assert (game.is_over, game.to_move, game.view().deck_sizes) == (False, [1], (1, 0, 0))

    def test_greedy_bots_finish_on_a_locked_table(self):
        game = game_at(WALLED, [1], [1], [[], []], honour=True)
        assert cardkit.play_out(game).is_over


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"hands": [[1], [2]]}, "decks is missing"),
        ({"hands": [[1], [2]], "decks": [[]]}, "'decks' needs 2"),
        ({"hands": [[1], ["x"]], "decks": [[], []]}, "'x'"),
        ({"hands": [[1], [2]], "decks": [[], []], "table": {"0,0": 1}}, "0,0"),
        ({"hands": [[1], [2]], "decks": [[], []], "table": {"here": 1}}, "not a space"),
        ({"hands": [[1], [2]], "decks": [[], []], "tabel": {}}, "tabel"),
        ({"hands": [[1]], "decks": [[]]}, "number of players"),
        ([1, 2], "hands"),
    ],
)
def test_bad_positions(position, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.new_game("cqns", position=position)


def test_the_graph():
    graph = cardkit.graph(played(game_at({"1,0": 3, "0,1": 2}, [4]), "place 4 at 2,0"))
    assert dict(graph.nodes(data="value")) == {(0, 0): None, (1, 0): 3, (0, 1): 2, (2, 0): 4}
    assert graph.nodes[2, 0]["owner"] == 0
    assert sorted(map(sorted, graph.edges)) == [
        [(0, 0), (0, 1)],
        [(0, 0), (1, 0)],
        [(1, 0), (2, 0)],
    ]
    assert graph.graph["locked"] == [(1, 1)]
    assert graph.graph["open"][2, 1] == {"numbers": [3, 5], "strength": 1}
    with pytest.raises(cardkit.CardkitError, match="Only C-QNS"):
        cardkit.graph(cardkit.new_game("eins"))


def test_locks_follow_the_rules_in_force():
    table = {"1,0": 5, "0,1": 2}
    assert cardkit.graph(game_at(table, [1])).graph["locked"] == [(1, 1)]
    assert cardkit.graph(game_at(table, [1], wrap=True)).graph["open"][1, 1]["numbers"] == [1]


def test_the_drawing_labels_cards_and_spaces():
    game = game_at({"1,0": 3, "2,0": 1}, [2, 5], honour=True)
    played(game, "call 2,0", "place 2 at 0,1")
    labels = [text.get_text() for text in cardkit.draw_graph(game).axes[0].texts]
    assert {"3", "2", "P1", "1–5", "×2", "1!"} <= set(labels)


@given(seed=st.integers(0, 10**6), players=st.integers(2, 6))
def test_every_edge_fits_and_the_table_is_connected(seed, players):
    graph = cardkit.graph(wander(cardkit.new_game("cqns", players, seed=seed), 60, seed))
    assert nx.is_connected(graph) and nx.is_bipartite(graph)
    graph.remove_node((0, 0))
    assert all(abs(graph.nodes[a]["value"] - graph.nodes[b]["value"]) == 1 for a, b in graph.edges)


def test_greedy_starts_the_longest_sequence():
    assert cardkit.hint(game_at(CORNER, [2, 3, 4])).move.cell == (1, 1)
