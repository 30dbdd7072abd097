"""Games written on `cardkit.Engine`: the examples' rules, positions, bots' memory and the table."""

import pickle
import re
from fractions import Fraction
from random import Random

import own_variants as own
import pytest
from helpers import moves, played, refused
from hypothesis import given
from hypothesis import strategies as st
from taps import do, lit, markup, tap, text

import cardkit
from cardkit.core.piles import census

pytestmark = pytest.mark.usefixtures("examples")


def hearts(*hands, **more):
    position = {"hands": [hand.split() for hand in hands], "passed": True, **more}
    return cardkit.new_game("hearts", position=position, play_to=1)


class TestCards:
    def test_the_standard_deck(self):
        deck = cardkit.standard_deck()
        suits = ("clubs", "diamonds", "hearts", "spades")
        assert [(c.suit, c.rank) for c in deck] == [(s, n) for s in suits for n in range(2, 15)]
        assert [str(min(deck)), str(max(deck))] == ["2♣", "A♠"]
        assert {card.suit for card in deck if card.face.colour == "red"} == {"diamonds", "hearts"}

    def test_a_card_is_a_value(self):
        wolf = cardkit.Card("wolf", power=3)
        assert pickle.loads(pickle.dumps(wolf)) == cardkit.Card("wolf", power=3) == wolf
        assert wolf != cardkit.Card("wolf", power=4)
        with pytest.raises(cardkit.CardkitError, match="cannot be changed"):
            wolf.power = 4
        with pytest.raises(AttributeError, match=r"no field pwer. This one has power"):
            assert wolf.pwer


class TestExamples:
    def test_random_kuhn_gives_the_first_seat_an_eighth(self):
        def worth(game):
            legal = game.legal_moves()
            after = [worth(played(game.copy(), move)) for move in legal]
            return Fraction(sum(after), len(legal)) if legal else game.scores[0]

        deals = [[[f"{a}S"], [f"{b}S"]] for a in "JQK" for b in "JQK" if a != b]
        games = [cardkit.new_game("kuhn", position={"hands": hands}) for hands in deals]
        assert sum(map(worth, games)) / 6 == Fraction(1, 8)
        found = cardkit.playtest("kuhn", games=4000, bots="random", seed=1, workers=1).summary
        assert 0 < found.low["seat_score_0"] < 0.125 < found.high["seat_score_0"]

    def test_a_bid_is_secret_until_all_are_in(self):
        game = cardkit.new_game("goofspiel", position={"hands": [[2, 5]] * 2, "prize": [9]})
        game.play("bid 5", seat=1)
        assert game.log == ["Player 2 has moved."] and game.to_move == [0]
        assert (game.view(0).bid, game.view(0).bid_sizes) == ((), (0, 1))
        played(game, "bid 2")
        assert game.scores == [0, 9] and "the bids were 2 and 5" in game.log[-1]

    def test_a_tie_at_nothing_scores_nothing(self):
        game = cardkit.new_game("goofspiel", position={"hands": [[3], [3]]})
        assert (played(game, "bid 3", "bid 3").scores, game.winners) == ([0, 0], [0, 1])

    def test_go_fish(self):
        position = {"hands": [[1, 1, 2], [1, 1, 3], [4]], "stock": [5, 6]}
        game = cardkit.new_game("go_fish", position=position, names=["Ana", "Bo", "Cy"])
        assert moves(game) == {f"ask for {n} player {seat}" for n in (1, 2) for seat in (2, 3)}
        played(game, "ask for 1 player 2", "ask for 2 player 3")
        assert (game.scores, game.view(0).hand, game.current_player) == ([1, 0, 0], (2, 5), 1)
        assert game.log[1] == "Ana: ask for 2 → Cy. Go fish!"

    def test_hearts_passes_in_secret_and_in_any_spelling(self):
        game = cardkit.new_game("hearts", seed=1)
        threes = [game.view(seat).hand[:3] for seat in range(4)]
        for three in threes:
            typed = " ".join(f"{card.face.text}{card.suit[0]}" for card in three[::-1])
            game.play(f"PASS {typed}")
        assert all(set(threes[seat - 1]) <= set(game.view(seat).hand) for seat in range(4))
        assert not re.search("[♣♦♥♠]", str(game.log)) and moves(game) == {"play 2♣"}

    def test_hearts_tricks_and_the_lowest_score(self):
        game = hearts("2C 3H 9D", "AC QS 4H", "5D KH 6D", "3C 4C 2D")
        played(game, "play 2C")
        refused(game, "play QS", "You must follow suit")
        played(game, "play AC")
        refused(game, "play KH", "points in the first trick")
        played(game, "play 5D", "play 3C")
        refused(game, "play 4H", "cannot lead a heart")
        played(game, "play QS", "play KH", "play 4C", "play 9D")
        played(game, "play 4H", "play 6D", "play 2D", "play 3H")
        assert (game.scores, game.winners) == ([0, 16, 0, 0], [0, 2, 3])

    def test_shooting_the_moon(self):
        game = hearts("AH", "2C", "3C", "4C", taken=[25, 0, 0, 0], scores=[25, 0, 0, 0])
        assert cardkit.play_out(game).scores == [0, 26, 26, 26]

    @pytest.mark.slow
    @pytest.mark.parametrize("name", ["goofspiel", "hearts"])
    def test_the_greedy_bot_plays_to_win(self, name, some_practice):
        short = {"play_to": 1} if name == "hearts" else {"highest": 7}
        found = cardkit.playtest(name, None, 100, bots="random", skill=True, seed=1, **short)
        assert found.summary.estimate["skill"] > 1.2 / found.trial.players
        assert found.games["margin"].min() > 0


class TestAsForTheBuiltInGames:
    @pytest.mark.parametrize(
        ("position", "cause"),
        [
            ({"hands": [["KS"], ["KS"]]}, "'KS' more often"),
            ({"hands": [["KS"], ["QS"]], "pott": 3}, "Did you mean 'pot'"),
            ({"hands": [["KS"], ["QS"]], "pot": "big"}, "pot is like 2"),
            ({"hands": [["KS"], ["QS"]], "scores": [1]}, "scores is like"),
            ({"hands": [["KS"], "QS"]}, "should be a list"),
            ({"hands": [["KS"], ["QS"]], "current": 2}, "a seat from 0 to 1"),
        ],
    )
    def test_a_bad_position_says_why(self, position, cause):
        with pytest.raises(cardkit.CardkitError, match=cause):
            cardkit.new_game("kuhn", position=position)

    def test_the_stock_takes_the_cards_that_a_position_leaves(self, tmp_path):
        game = cardkit.new_game("go_fish", position={"hands": [[1], [1, 2]]}, highest=6)
        assert sorted(census(game.engine)) == sorted([*range(1, 7)] * 4)
        cardkit.play_out(game).save(tmp_path / "g.json")
        assert sum(cardkit.load(tmp_path / "g.json").scores) == 6

    @pytest.mark.slow
    def test_a_variant_with_an_option_goes_to_workers(self):
        class Stakes(cardkit.new_game("kuhn").spec.engine):
            """Every chip is worth {stake}."""

            stake = cardkit.option(2)

            def score(self, seat, points):
                super().score(seat, points * self.stake)

        run = {"games": 3000, "bots": "random", "seed": 1, "variants": [Stakes], "stake": 10}
        one, two = (cardkit.playtest("kuhn", workers=n, **run).games for n in (1, 2))
        assert one.equals(two) and set(one["seat_score_0"]) == {-20, -10, 10, 20}

    @pytest.mark.slow
    def test_one_player(self, tmp_path, some_practice):
        cardkit.add_game(own.Patience)
        assert "All checks passed" in cardkit.check("patience")
        report = cardkit.playtest("patience", games=50, skill=True, seed=1, workers=1)
        assert "1 greedy bot" in report.findings[-1] and "seats" not in str(report)
        report.to_html(tmp_path / "report.html")
        sets = {"greedy": {}, "random": {"bots": "random"}}
        assert cardkit.compare("patience", sets, games=50, seed=1).summary["clear"].any()
        assert "Patience 1 player" in text(cardkit.lobby())


class TestMemory:
    def test_no_bot_imagines_a_prize_in_a_hand(self):
        game = played(cardkit.new_game("goofspiel", 3, seed=1), "bid 5", "bid 9", "bid 2", "bid 7")
        for seed in range(20):
            world = game.view(1).sample(Random(seed)).engine
            assert set(world.hands[0] + world.bid[0]) == {*game.view(0).hand, *game.view(0).bid}
            assert set(world.prizes) == set(game.engine.prizes)

    def test_what_was_asked_for_is_remembered(self):
        game = cardkit.new_game(
            "go_fish", position={"hands": [[1, 2, 3, 4, 5], [6, 6, 7, 8, 9], [1, 1, 1, 7, 8]]}
        )
        played(game, "ask for 1 player 2", "ask for 6 player 3")
        for seed in range(20):
            hands = game.view(2).sample(Random(seed)).engine.hands
            assert 1 in hands[0] and 6 in hands[1]
        assert str(cardkit.hint(game).move) == "ask for 1 player 1"

    def test_a_suit_that_was_not_followed_and_cards_that_were_passed(self):
        game = cardkit.new_game("hearts", seed=2)
        while not any(
            isinstance(e, cardkit.LookedFor) and not e.found for e in game.tree.now.events
        ):
            game.play(game.legal_moves()[0])
        (void,) = (e for e in game.tree.now.events if isinstance(e, cardkit.LookedFor))
        seat = (void.place[1] - 1) % 4
        passed = set(game.history[seat].move.cards) & set(game.view(void.place[1]).hand)
        for seed in range(20):
            hand = game.view(seat).sample(Random(seed)).engine.hands[void.place[1]]
            assert void.cards.isdisjoint(hand) and passed and passed <= set(hand)


class TestTable:
    def test_several_cards_and_a_refusal_in_the_games_words(self):
        table = cardkit.table(game := cardkit.new_game("hearts", seed=1))
        hand = game.view(0).hand
        tap(table, *(f"{card.face.text} of {card.suit}" for card in hand[:2]))
        assert "Choose 1 more card" in text(table) and not lit(table)
        tap(table, *(f"{card.face.text} of {card.suit}" for card in hand[2:4]))
        assert "cannot join the others" in text(table)
        do(table, "move", *lit(table))
        assert set(game.view(0).passing) == set(hand[:3])
        table = cardkit.table(hearts("2C 3H", "AC QS", "5D KH", "3C 4C"))
        tap(table, "3 of hearts")
        assert "The 2♣ leads." in text(table)

    def test_a_card_and_then_a_seat(self):
        game = cardkit.new_game("go_fish", position={"hands": [[1, 2], [3], [2]]})
        tap(cardkit.table(game), "2", "Choose Player 3")
        assert game.view(0).hand == (1, 2, 2)

    def test_a_card_and_then_a_pile_with_the_bookkeeping_unseen(self):
        cardkit.add_game(own.Patience)
        game = cardkit.new_game("patience", position={"row": ["ant", "<i>cat", "wolf"]})
        table = cardkit.table(game)
        assert "3Lives" in text(table) and "4321" not in markup(table)
        assert "<i>cat" not in table._html
        tap(table, "wolf", "herd", "ant")
        assert "pile:" in str(lit(table)) and "build ant herd" not in lit(table)
        tap(table, "waste")
        assert (str(game.view().herd), str(game.view().waste)) == ("(wolf,)", "(ant,)")

    def test_the_score_sheet_has_each_round(self):
        game = cardkit.play_out(cardkit.new_game("hearts", seed=1, play_to=27), "random")
        rows = re.findall(r"<tr><th>\d+</th>(.*?)</tr>", cardkit.table(game)._html)
        rounds = [[int(n) for n in re.findall(r"\d+", row)] for row in rows]
        assert rounds[1:] and {sum(points) for points in rounds} <= {26, 78}
        assert [*map(sum, zip(*rounds, strict=True))] == game.scores

    @pytest.mark.parametrize("name", ["kuhn", "goofspiel", "go_fish", "hearts"])
    @pytest.mark.slow
    def test_every_hint_lights_its_move(self, name, quick_search):
        game = cardkit.new_game(name, seed=1)
        table = cardkit.table(game, "human", open_hands=True)
        while not game.is_over and len(game.history) < 12:
            do(table, "hint")
            (move,) = re.findall(r'ck-hinted" data-do="move" data-arg="(.*?)"', table._html)
            do(table, "move", move)
            assert str(game.history[-1].move) == move


class Trader(cardkit.Engine):
    stock = cardkit.Pile(seen_by=cardkit.NOBODY)
    hands = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)
    waste = cardkit.Pile(layout="stack")
    together = cardkit.option(False)

    def cards(self):
        return [*range(101, 121)]

    def set_up(self):
        self.stock = self.shuffled(self.cards())
        for pile in (*self.hands, self.waste):
            self.deal(self.stock, pile, 3)

    def to_move(self):
        return self.seats if self.together else [0]

    def moves(self, seat):
        first, second, third = self.hands[seat][:3]
        swap, take = cardkit.Move("swap", first, second), cardkit.Move("take", self.waste[0])
        return [swap, take, cardkit.Move("keep", third), "rock"]

    def forbids(self, seat, move):
        return "That one stays." if move.verb == "keep" else None

    def play(self, seat, move):
        if move.verb == "swap":
            self.transfer(move.card, self.hands[seat], self.waste)
            self.transfer(move.target, self.hands[seat], self.stock)
        self.finish([])


class TestAnyGame:
    @pytest.fixture(autouse=True)
    def added(self, own_games):
        cardkit.add_game(Trader)

    def test_a_hidden_target_and_a_choice_made_at_once_are_secret(self):
        game = cardkit.new_game("trader", seed=1)
        assert played(game, game.legal_moves()[0]).log == ["Player 1 has moved."]
        assert played(cardkit.new_game("trader"), "rock").log == ["Player 1: rock."]
        assert played(cardkit.new_game("trader", together=True), "rock").log == [
            "Player 1 has moved."
        ]

    @given(seed=st.integers(0, 999))
    def test_a_position_leaves_the_other_piles_their_size(self, seed):
        position = {"hands": [[101, 102, 103, 104, 105], [106, 107, 108, 109]]}
        engine = cardkit.new_game("trader", position=position, seed=seed).engine
        assert len(engine.waste) == 3 and sorted(census(engine)) == engine.cards()

    def test_a_forbidden_card_says_why_and_a_buried_one_can_be_tapped(self):
        position = {"hands": [[101, 102, 103], [104, 105, 106]], "waste": [107, 108, 109]}
        table = cardkit.table(game := cardkit.new_game("trader", position=position))
        tap(table, "103")
        assert "That one stays." in text(table)
        tap(table, "107", "107")
        assert game.log == ["Player 1: take 107."]
