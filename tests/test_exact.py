"""What each move is worth, where a game turned, and its tree."""

from io import BytesIO
from random import Random

import nbformat
import networkx as nx
import pytest
from helpers import played, wander
from servers import wait_until
from taps import do, text
from test_docs import ROOT

import cardkit

pytestmark = pytest.mark.usefixtures("examples")


@pytest.fixture
def nim(own_games):
    @cardkit.add_game
    class Nim(cardkit.Engine):
        """Take 1 or 2. Whoever takes the last wins, so a multiple of 3 loses."""

        player_counts = (2, 3)
        start = cardkit.option(7)
        left = 0

        def cards(self):
            return [1]

        def set_up(self):
            self.left = self.start

        def moves(self, seat):
            return [f"take {n}" for n in (1, 2) if n <= self.left]

        def play(self, seat, move):
            self.left -= int(move.verb[-1])
            self.end_turn() if self.left else self.finish(seat)


def minimax(game, seat):
    if game.is_over:
        return (seat in game.winners) / len(game.winners) if game.winners else 0.5
    values = [minimax(game.after(move), seat) for move in game.legal_moves()]
    return max(values) if game.current_player == seat else min(values)


def ending(seed, cards):
    """Of two-player C-QNS at random, with so many cards left in all, or fewer."""
    game, rng = cardkit.new_game("cqns", seed=seed), Random(seed)
    while sum(map(len, game.engine.hands + game.engine.decks)) > cards and not game.is_over:
        game.play(rng.choice(game.legal_moves()))
    return game


class TestValues:
    @pytest.mark.parametrize("seed", range(4))
    def test_they_agree_with_plain_minimax(self, seed):
        game = ending(seed, 4)
        found = cardkit.move_values(game, open_hands=True)
        wanted = {str(m): minimax(game.after(m), game.current_player) for m in game.legal_moves()}
        assert found.value.to_dict() == wanted and found.exact.all()
        assert found.low.equals(found.value) and found.value.is_monotonic_decreasing

    def test_an_ending_with_three_cards_each_is_exact_for_the_seat_too(self):
        games = (ending(seed, 6) for seed in range(50))
        game = next(one for one in games if one.view().hand_sizes == (3, 3))
        assert cardkit.move_values(game).exact.all()

    def test_a_guess_is_never_exact_and_uses_no_hidden_card(self):
        hands = (["Q♠"], ["K♠"]), (["Q♠"], ["J♠"])
        games = [cardkit.new_game("kuhn", position={"hands": list(two)}) for two in hands]
        one, other = (cardkit.move_values(played(game, "check", "bet")) for game in games)
        assert one.equals(other) and not one.exact.any()
        assert one.low["call"] < 0.5 < one.high["call"] and one.value["fold"] == 0
        seen = [cardkit.move_values(game, open_hands=True).value["call"] for game in games]
        assert seen == [0, 1]

    @pytest.mark.filterwarnings("ignore:.*deals were all the same")
    @pytest.mark.parametrize(("blanks", "known"), [(0, True), (99, False)])
    def test_a_hand_is_known_only_if_no_other_is_possible(self, blanks, known):
        @cardkit.add_game
        class Raffle(cardkit.Engine):
            """The second seat gets one card, and the rest leave the game. Is it the prize?"""

            hands = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)

            def cards(self):
                return ["prize"] + ["blank"] * blanks

            def set_up(self):
                self.hands[1] = self.shuffled(self.cards())[:1]

            def moves(self, seat):
                return ["prize", "blank"]

            def play(self, seat, move):
                self.finish(0 if move == self.hands[1][0] else 1)

        found = cardkit.move_values(cardkit.new_game("raffle", seed=1), budget=50)
        assert found.exact.tolist() == [known, known]

    def test_a_game_with_no_secrets_is_exact_within_its_budget(self, nim):
        game = cardkit.new_game("nim")
        assert cardkit.move_values(game).value.to_dict() == {"take 1": 1, "take 2": 0}
        assert not cardkit.move_values(game, budget=2).exact.any()

    def test_it_is_not_exact_where_a_third_player_picks_the_winner(self, nim):
        # From 4 the next player cannot win, and so is free to let either of the others win.
        found = cardkit.move_values(cardkit.new_game("nim", 3, start=5))
        assert found.exact.to_dict() == {"take 1": False, "take 2": True}

    @pytest.mark.slow
    def test_a_shuffle_to_come_is_not_known_even_with_open_hands(self):
        game = wander(cardkit.new_game("hearts", seed=1), 4 + 47)
        assert not cardkit.move_values(game, open_hands=True, budget=2_000).exact.any()

    def test_a_finished_game_is_refused(self):
        with pytest.raises(cardkit.CardkitError, match="go_to"):
            cardkit.move_values(cardkit.play_out(cardkit.new_game("eins")))


class TestBlunders:
    MOVES = "take 2", "take 1", "take 1", "take 1", "take 2"  # from 7: 5, 4, 3, 2, 0

    def test_only_a_move_that_gave_the_win_away_is_listed(self, nim):
        found = cardkit.blunders(played(cardkit.new_game("nim"), *self.MOVES))
        assert found[["move", "seat", "better", "loss"]].values.tolist() == [
            [1, 0, "take 1", 1],
            [2, 1, "take 2", 1],
        ]

    def test_bad_luck_is_no_blunder(self):
        def listed(hands, *moves, **more):
            game = played(cardkit.new_game("kuhn", position={"hands": hands}), *moves)
            return cardkit.blunders(game, **more).query("seat == 1").better.tolist()

        assert listed([["J♠"], ["K♠"]], "bet", "fold") == ["call"]
        assert listed([["K♠"], ["Q♠"]], "bet", "call") == []

    def test_the_table_marks_it_and_tries_the_better_line(self, nim):
        table = cardkit.table(played(cardkit.new_game("nim"), *self.MOVES), ["human", "greedy"])
        do(table, "turning")
        wait_until(lambda: "Try: take 1" in text(table))
        assert "Move 1. Player 1: take 2. That gave away a sure win." in text(table)
        assert table._html.count('<i class="ck-blunder"') == 1
        do(table, "better", "1")
        assert [one.move for one in table.game.history] == ["take 1"] and table.game.branches

    def test_a_long_game_is_looked_at_a_part_at_a_time(self, nim, monkeypatch):
        monkeypatch.setattr("cardkit.rooms.limits.TURNING_SECONDS", 0)
        table = cardkit.table(played(cardkit.new_game("nim"), *self.MOVES), "human")
        do(table, "turning")
        wait_until(lambda: "None of the last moves" in text(table))
        assert "the 4 moves before" in text(table)


class TestTrees:
    def test_it_has_an_edge_for_each_move_and_one_best_line(self, nim):
        tree = cardkit.game_tree(cardkit.new_game("nim", start=4), depth=9)
        assert nx.is_arborescence(tree) and len(tree) == 12  # 1 + 2 + 4 + 4 + 1
        best = [edge["move"] for *_, edge in tree.edges(data=True) if edge["best"]]
        assert best[0] == "take 1" and len(best) == 3
        assert tree.nodes["take 2", "take 2"]["ending"] == "Player 2 wins."

    def test_a_big_one_is_drawn_in_part_and_a_huge_one_refused(self):
        game = ending(1, 6)
        game.names = ["$a_", "<b>"]
        figure = cardkit.draw_tree(cardkit.game_tree(game, 2))
        figure.savefig(BytesIO())
        assert len(figure.axes[0].texts) < 70
        with pytest.raises(cardkit.CardkitError, match="smaller depth"):
            cardkit.game_tree(ending(1, 7), 50)


@pytest.mark.slow
def test_the_lesson_reaches_the_value_of_kuhn_poker():
    names = {}
    for cell in nbformat.read(ROOT / "notebooks" / "lesson-6-solved.ipynb", 4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert names["value"] == pytest.approx(-1 / 18, abs=0.01)
    assert set(cardkit.move_values(names["ending"]).query("exact").value) == {0, 1}
