import pytest
from helpers import record, refused
from taps import do, markup, text

import cardkit
from cardkit.core.catalog import GAMES


@pytest.fixture
def high(own_games):
    class HighCard(cardkit.Engine):
        """Play a card, and score it.

        The most points after a card each wins."""

        player_counts = (2, 3)
        hand_size, double = cardkit.option(2), cardkit.option(False)
        wins = cardkit.option(("high", "low"))
        hands = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)
        stock = cardkit.Pile(seen_by=cardkit.NOBODY)
        left = cardkit.State(0, "<i>left")

        def cards(self):
            return range(101, 113)

        def set_up(self):
            self.stock, self.left = self.shuffled(self.cards()), self.players
            for hand in self.hands:
                self.deal(self.stock, hand, self.hand_size)

        def moves(self, seat):
            return [f"Play {card}" for card in self.hands[seat]]

        def play(self, seat, move):
            card = int(move.verb[5:])
            self.hands[seat].remove(card)
            self.stock = self.shuffled([*self.stock, card])
            self.score(seat, card * (2 if self.double else 1))
            self.left -= 1
            self.end_turn()
            if not self.left:
                self.finish()

        def standings(self):
            return [score if self.wins == "high" else -score for score in self.scores]

    return cardkit.add_game(HighCard)


def test_it_plays_refuses_undoes_and_saves(high, tmp_path):
    game = cardkit.new_game("High Card", seed=1, double="on")
    mine, theirs = (game.view(seat).hand for seat in (0, 1))
    refused(game, f"play {theirs[0]}", f"You can: Play {mine[0]} or Play {mine[1]}.")
    refused(game, f"play {theirs[0]}", "has to wait", seat=1)
    game.play(f"play  {mine[1]}")
    game.undo()
    game.play(f"PLAY {mine[0]}")
    game.play(f"Play {theirs[0]}")
    assert game.scores == [2 * mine[0], 2 * theirs[0]]
    assert game.winners == [int(theirs[0] > mine[0])]
    assert game.log[0] == "Player 1 has moved."  # The card went back into the stock.
    game.save(tmp_path / "g.json")
    assert record(cardkit.load(tmp_path / "g.json")) == record(game)
    del GAMES["high_card"]
    with pytest.raises(cardkit.CardkitError, match="run the cell that adds it"):
        cardkit.load(tmp_path / "g.json")


@pytest.mark.parametrize("bot", ["greedy", "search"])
@pytest.mark.parametrize(("wins", "best"), [("high", max), ("low", min)])
def test_bots_play_it_well(high, bot, wins, best):
    game = cardkit.new_game("high_card", seed=2, hand_size=4, wins=wins)
    assert cardkit.hint(game, bot).move == f"Play {best(game.view(0).hand)}"


@pytest.mark.slow
def test_playtests_are_the_same_in_worker_processes(high):
    assert "All checks passed" in cardkit.check("high_card")
    one, two = (
        cardkit.playtest(
            "high_card", games=200, bots=[cardkit.SearchBot(20), "random"], seed=1, workers=n
        )
        for n in (1, 2)
    )
    assert one.games.equals(two.games)
    # The higher of two cards beats a third card two times in three.
    assert one.summary.low["win_share_0"] < 2 / 3 < one.summary.high["win_share_0"]


def test_its_table_shows_only_what_a_seat_may_see(high):
    game = cardkit.new_game("high_card", seed=1)
    table, mine = cardkit.table(game), game.view(0).hand
    assert {n for n in range(101, 113) if str(n) in markup(table)} == set(mine)
    assert "<i>left" in text(table) and "<i>left" not in table._html
    do(table, "panel", "help")
    assert "The most points after a card each wins." in text(table)
    do(table, "rules", "same", hand_size="3", wins="low")
    do(table, "move", f"Play {table.game.view(0).hand[0]}")
    do(table, "tick")
    assert table.game.is_over and table.game.rules.hand_size == 3
    assert "Play High Card" in text(cardkit.lobby()) and "ck-small" in game._repr_html_()


def test_running_its_cell_again_leaves_older_games_working(high):
    old = cardkit.new_game("high_card", seed=1)
    cardkit.add_game(type("HighCard", (high,), {"cards": lambda self: range(20)}))
    assert max(cardkit.new_game("high_card").view(0).hand) < 20
    assert min(cardkit.play_out(old, "search").scores) > 100


@pytest.mark.parametrize(
    ("name", "changes", "cause"),
    [
        ("Eins", {}, "called 'eins' already"),
        ("Odd", {"moves": cardkit.Engine.moves}, r"needs moves\(\)"),
        ("Odd", {"player_counts": (2, 4)}, "range"),
        ("Odd", {"player_counts": 7}, "from 1 to 6"),
        ("Odd", {"seed": cardkit.option(1)}, "cannot be called 'seed'"),
        ("Odd", {"moves": lambda self, seat: []}, "nothing to do"),
        ("Odd", {"set_up": lambda self: self.finish([5])}, "must be seats"),
    ],
)
def test_a_beginners_slips_are_named(high, name, changes, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.add_game(type(name, (high,), changes))
        cardkit.new_game(name)


def test_check_finds_a_turn_that_never_ends_and_shows_a_faulty_line(high):
    cardkit.add_game(type("Selfish", (high,), {"end_turn": lambda self: None}))
    with pytest.raises(cardkit.CheckFailed, match="No turn ever ended"):
        cardkit.check("selfish", players=2)
    cardkit.add_game(type("Faulty", (high,), {"end_turn": lambda self: self.hands[9]}))
    with pytest.raises(cardkit.CheckFailed, match=r"line \d+ of .*hands\[9\].*IndexError"):
        cardkit.check("faulty")


def test_check_finds_a_lost_card(high):
    def play(self, seat, move):
        self.hands[seat].clear()
        self.finish()

    cardkit.add_game(type("Leaky", (high,), {"play": play}))
    with pytest.raises(cardkit.CheckFailed, match="lost or doubled"):
        cardkit.check("leaky")
