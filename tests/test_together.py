"""Secrets, teams, reactions and fractions: what a designer can say, and what follows from it."""

from collections import Counter
from pathlib import Path

import pytest
from helpers import moves, played, refused, wander

import cardkit
from cardkit.bots import BotPlayers, find_bot
from cardkit.core.catalog import GAMES
from cardkit.ui.local_controller import LocalController
from cardkit.ui.stills import still_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def games(examples):
    cardkit.load_code(Path(__file__).with_name("secret_games.py"))


def base():
    return GAMES["on_top"].engine.__base__


class TestSecretMoves:
    @pytest.mark.parametrize("move", ["give 7", "tuck 7", "under 7"])
    def test_a_card_that_stays_hidden_is_not_named(self, move):
        game = played(cardkit.new_game("tuck", position={"hands": [[7, 2], [3, 4]]}), move)
        assert game.log == ["Player 1 has moved."]
        assert (game.engine.hands[1][-1] if move == "give 7" else game.engine.stock[0]) == 7

    @pytest.mark.parametrize("spelling", ["tuck {}", "tuck #{}", "tuck ({})", "tuck_{}!", "tuck{}"])
    @pytest.mark.parametrize("top", [1, 2])
    def test_nor_is_it_whatever_is_drawn_and_however_it_is_spelt(self, spelling, top):
        position = {"hands": [[1], [3]], "stock": [top, 3], "spelling": spelling}
        game = cardkit.new_game("twins", position=position)
        assert played(game, spelling.format(1)).log == ["Player 1 has moved."]

    @pytest.mark.parametrize("kept", [False, True], ids=["from the pile", "from secret state"])
    @pytest.mark.parametrize("verb", ["take", "bury", "pocket", "flash", "leave", "guess"])
    def test_a_card_that_is_picked_from_a_hidden_pile_is_not_named(self, verb, kept):
        @cardkit.add_game
        class Tutor(base()):
            seen = cardkit.State((), seen_by=cardkit.OWNER)

            def moves(self, seat):
                cards = self.seen if kept else self.stock[-2:]
                return [cardkit.Move(verb, c) for c in (self.cards() if verb == "guess" else cards)]

            def play(self, seat, move):
                hand, stock = self.hands[seat], self.stock
                if verb in ("take", "bury"):
                    self.transfer(move.card, stock, hand if verb == "take" else stock, bottom=True)
                elif verb == "pocket":
                    stock.remove(move.card)
                    hand.append(move.card)
                elif verb == "flash":
                    self.show(move.card, to=seat)
                elif verb == "guess":
                    self.deal(stock, hand)
                self.finish()

            def set_up(self):
                super().set_up()
                self.seen = tuple(self.stock[-2:]) if kept else ()

        game = cardkit.new_game("tutor", seed=1)
        game.play(move := f"{verb} {game.engine.stock[-1]}")
        # If a guess were hidden just when that card is drawn, that would give the card away.
        assert game.log == [f"Player 1: {move}." if verb == "guess" else "Player 1 has moved."]

    def test_a_clue_is_heard_by_the_seat_that_it_is_for(self):
        position = {"hands": [["blue 4"], ["red 1"], ["blue 2"]]}
        game = played(cardkit.new_game("lighthouse", position=position), "show red 1 player 2")
        heard = [game.tree.now.events[0].seen_by(seat).move for seat in (0, 1, 2, None)]
        assert [str(move) for move in heard] == ["show red 1 player 2"] * 2 + ["None"] * 2

    def test_a_peek_at_an_equal_card_does_not_tell_what_was_buried(self):
        @cardkit.add_game
        class Bury(base()):
            def cards(self):
                return [1, 2] * 4

            def moves(self, seat):
                return [cardkit.Move("bury", card) for card in self.hands[seat]]

            def play(self, seat, move):
                self.transfer(move.card, self.hands[seat], self.stock, bottom=True)
                self.show(self.stock[-1], to=1)

        position = {"hands": [[1, 2], [2]], "stock": [1, 1]}
        game = played(cardkit.new_game("bury", position=position), "bury 1")
        assert game.tree.now.events[0].seen_by(1).move is None

    @pytest.mark.parametrize("by_hand", [False, True])
    @pytest.mark.parametrize("verb", ["peek", "trade", "bid", "guess"])
    def test_an_equal_card_does_not_make_a_move_secret(self, verb, by_hand):
        @cardkit.add_game
        class Letters(base()):
            played = cardkit.Pile()

            def cards(self):
                return [1, 2] * 4

            def moves(self, seat):
                if verb in ("bid", "guess"):
                    return [cardkit.Move(verb, target=1)]
                return [cardkit.Move(verb, card) for card in self.hands[seat]]

            def play(self, seat, move):
                hand = self.hands[seat]
                if verb == "bid":
                    self.transfer(hand[0], hand, self.stock)
                elif verb == "guess":
                    hand.sort()
                elif by_hand:
                    self.played.append(hand.pop(hand.index(1)))
                else:
                    self.transfer(1, hand, self.played)
                if verb == "peek":
                    self.show(self.hands[1], to=0)
                elif verb == "trade":
                    self.exchange(0, 1)

        for hands in ([[1, 1], [2]], [[1, 2], [1]], [[2, 1], [2]]):
            game = played(cardkit.new_game("letters", position={"hands": hands}), f"{verb} 1")
            assert "has moved" not in game.log[0]

    @pytest.mark.parametrize(
        "move",
        [
            cardkit.Move("give 7", seat=1),
            cardkit.Move("give", "7"),
            cardkit.Move("give", target="7"),
        ],
    )
    def test_a_card_is_named_by_any_part_of_a_move(self, move):
        @cardkit.add_game
        class Gift(base()):
            def moves(self, seat):
                return [move] if 7 in self.hands[seat] else ["rest"]

            def play(self, seat, move):
                self.transfer(7, self.hands[0], self.hands[1])

        game = played(cardkit.new_game("gift", position={"hands": [[7], [3]]}), move)
        assert game.log == ["Player 1 has moved."]

    def test_the_last_of_those_who_choose_at_once_is_not_named_either(self):
        game = played(cardkit.new_game("auction"), "bid 3", "bid 0", "bid 2")
        assert game.log[-1] == "The bids came to 5."
        assert game.tree.now.events[0].seen_by(0).move is None

    @pytest.mark.parametrize("move", ["lay 7", "boast 7", "last 7"])
    def test_one_that_is_laid_open_or_only_named_is(self, move):
        game = played(cardkit.new_game("tuck", position={"hands": [[7, 2], [3, 4]]}), move)
        assert game.log == [f"Player 1: {move}."]

    @pytest.mark.parametrize(
        ("method", "leak", "found"),
        [
            ("to_move", lambda game: [int(game.hands[1][0] > 6)], "Who is waited for"),
            ("forbids", lambda game, _, move: move == "b" and f"{game.stock[0]}!", "refusal of"),
            ("forbids", lambda game, _, move: move == "b" and game.stock[0] > 6, "legal moves"),
            ("standings", lambda game: [hand[0] for hand in game.hands], "standings"),
        ],
    )
    def test_check_finds_a_leak(self, method, leak, found):
        class Leaky(base()):
            def moves(self, seat):
                return ["a", "b"]

            def play(self, seat, move):
                self.end_turn()
                self.finish([0])

        setattr(Leaky, method, leak)
        cardkit.add_game(Leaky)
        with pytest.raises(cardkit.CheckFailed, match=found):
            cardkit.check("leaky", games=8, bots="random")


class TestViews:
    def test_a_hand_that_the_others_see(self):
        game = cardkit.new_game("lighthouse", 3, seed=1)
        hands, view = game.engine.hands, game.view(1)
        assert view.hands == (tuple(hands[0]), (None,) * 3, tuple(hands[2]))
        assert (view.hand, game.view().hands) == ((), ((None,) * 3,) * 3)

    def test_each_seats_secret_state(self):
        game = played(cardkit.new_game("auction"), "bid 3")
        assert [game.view(seat).chips for seat in (0, 1, None)] == [
            (8, None, None),
            (None, 11, None),
            (None, None, None),
        ]
        game.undo()
        assert game.view(0).chips[0] == 11

    def test_only_its_seat_hears_what_was_shown(self):
        game = played(cardkit.new_game("peek", position={"hands": [[1], [9]]}), "peek")
        (shown,) = (e for e in game.tree.now.events if isinstance(e, cardkit.Shown))
        assert [shown.seen_by(seat).cards for seat in (0, 1, None)] == [(9,), (None,), (None,)]
        texts = [str(still_of(game, seat, 1)) for seat in (0, 1, None)]
        assert ["You saw, at move 1: 9" in text for text in texts] == [True, False, False]

    def test_only_cards_are_shown_and_a_tuple_may_be_one(self):
        @cardkit.add_game
        class Pairs(GAMES["peek"].engine):
            def cards(self):
                return [("red", number) for number in range(12)]

            def play(self, seat, move):
                self.show("the stock" if self.peeked else self.hands[1][0], to=0)
                self.peeked = True

        game = played(cardkit.new_game("pairs", seed=1), "peek")
        (shown,) = (e for e in game.tree.now.events if isinstance(e, cardkit.Shown))
        assert shown.cards == (game.engine.hands[1][0],)
        with pytest.raises(cardkit.CardkitError, match="'the stock' is not one of this game's"):
            game.play(game.legal_moves()[0])


class TestTeams:
    def test_a_variant_may_change_only_the_teams(self):
        class Partners(cardkit.EinsRules):
            teams = ((0, 2), (1, 3))

        position = {"hands": [["+7S"], ["+1H"], ["+2H"], ["+3H"]], "top": "+7D"}
        game = cardkit.new_game("eins", position=position, variants=[Partners])
        assert played(game, "play +7S").winners == [0, 2]
        with pytest.raises(cardkit.CardkitError, match="In the class Partners: teams is"):
            cardkit.new_game("eins", 2, variants=[Partners])

    def test_a_misspelt_teams_is_an_error(self):
        class Pairs(cardkit.EinsRules):
            team = ((0, 2), (1, 3))

        with pytest.raises(cardkit.CardkitError, match="Did you mean teams"):
            cardkit.new_game("eins", 4, variants=[Pairs])

    def test_partners_win_by_their_total(self):
        hands = [["AS", "2H", "2D"], ["KS", "AH", "3D"], ["2S", "3H", "AD"], ["3S", "4H", "4D"]]
        game = cardkit.new_game("whist", position={"hands": hands, "trumps": ["2C"]})
        played(
            game,
            *(
                f"play {card}"
                for card in ["AS", "KS", "2S", "3S", "2H", "AH", "3H", "4H", "3D", "AD", "4D", "2D"]
            ),
        )
        assert (game.scores, game.winners, game.outcome) == ([1, 1, 1, 0], [0, 2], "won")
        assert game.ending() == "Player 1 and Player 3 win together."

    @pytest.mark.parametrize(("card", "winners", "outcome"), [(1, [0, 1], "won"), (4, [], "lost")])
    def test_a_co_operative_game_is_won_or_lost(self, card, winners, outcome):
        position = {"hands": [[f"red {card}"], ["blue 2"]], "lives": 1}
        game = played(cardkit.new_game("lighthouse", position=position, to_build=1), "build card 1")
        assert (game.winners, game.outcome, game.teams) == (winners, outcome, [(0, 1)])

    def test_secret_sides_are_told_only_at_the_end(self):
        hands = [["crew"], ["crew"], ["stowaway"], ["crew"]]
        game = cardkit.new_game("stowaway", position={"hands": hands})
        assert game.teams == []
        assert "teams" not in vars(game.view(0))
        assert game.after("accuse player 2").winners == [2]
        assert game.after("accuse player 3").teams == [(0, 1, 3), (2,)]
        assert game.after("accuse player 3").winners == [0, 1, 3]

    def test_teams_that_are_set_in_play_stay_out_of_views(self):
        @cardkit.add_game
        class Sides(GAMES["spy"].engine):
            def set_up(self):
                super().set_up()
                self.teams = ([seat for seat in self.seats if self.hands[seat] == ["a"]],)
                self.teams = tuple(map(tuple, self.teams))

        game = cardkit.new_game("sides")
        assert (game.teams, "teams" in vars(game.view(0))) == ([], False)

    def test_a_seat_in_two_teams_is_an_error(self):
        @cardkit.add_game
        class Muddle(GAMES["spy"].engine):
            teams = ((0, 1), (1, 2))

        with pytest.raises(cardkit.CardkitError, match="no seat twice"):
            cardkit.new_game("muddle")

    def test_search_acts_on_a_clue(self):
        position = {"hands": [["blue 4", "red 4"], ["red 3", "red 1", "blue 3"]], "lives": 1}
        game = cardkit.new_game("lighthouse", position=position, to_build=1)
        game.play("show red 1 player 2")
        assert cardkit.hint(game, "search").move == "build card 2"


JUMP = {"hands": [["+7H", "+1C", "+2C"], ["-4H", "+5C"], ["+7C", "-7D", "+0S"]], "top": "+3H"}


def jumping(**changes):
    game = cardkit.new_game("eins", position=JUMP | changes, variants=["jump_in"], seed=1)
    return played(game, "play +7H")


class TestReactions:
    def test_a_player_jumps_in_and_play_goes_on_from_them(self):
        game = jumping()
        assert (game.to_move, moves(game, 2), moves(game, 0)) == ([1], {"play +7C"}, set())
        refused(game, "play -7D", "top card's number and sign", seat=2)
        refused(game, "play +0S as 7", "has to wait", seat=2)
        game.play("play +7C", seat=2)
        assert game.to_move == [0]
        assert game.log[-1] == "Player 3 jumped in! Player 3 played +7C."

    def test_nobody_can_tell_who_could(self):
        other = jumping(hands=[*JUMP["hands"][:2], ["+8C", "-7D", "+0S"]])
        assert all(other.view(seat).key == jumping().view(seat).key for seat in (0, 1, None))

    def test_bots_have_equal_chances_and_do_not_always_take_them(self):
        hands = [["+7H", "+1C"], ["-4H"], ["+7C", "+2C"], ["+7D", "+2D"]]
        first = Counter()
        for seed in range(200):
            game = cardkit.new_game(
                "eins", position=JUMP | {"hands": hands}, variants=["jump_in"], seed=seed
            )
            bots = [find_bot("random", game.spec)] * 4
            BotPlayers(played(game, "play +7H"), bots).play(1)
            first[game.history[-1].seat] += 1
        # Each jumps half the time: 3 in 8 for each, and 2 in 8 for neither.
        assert all(abs(first[seat] - due) < 22 for seat, due in {1: 50, 2: 75, 3: 75}.items())

    @pytest.mark.parametrize("bot", ["greedy", "search"])
    def test_a_hint_says_to_jump_in_with_a_last_card(self, bot):
        game = jumping(hands=[*JUMP["hands"][:2], ["+7C"]])
        assert cardkit.hint(game, bot, seat=2).move == "play +7C"

    def test_bots_wait_for_a_lone_person_who_could_react(self):
        table = LocalController(jumping(), ["greedy", "greedy", "human"])
        assert not table.ticking
        table.let_go()
        table.tick()
        assert table.game.history[-1].seat == 1

    def test_a_quick_tap_does_not_cheat_a_bot(self):
        table = LocalController(jumping(), ["human", "human", "greedy"])
        with pytest.raises(cardkit.CardkitError, match="got in first"):
            table.play("play -4H", 1)
        assert table.game.history[-1].seat == 2

    def test_a_shared_screen_offers_everybody_the_same(self):
        table = LocalController(jumping(), "human")
        assert (table.reactors, table.curtain) == ([0, 2], 1)
        table.claim(2)
        assert (table.viewer, table.curtain) == (None, 2)
        table.reveal()
        assert table.scene().reacting
        table.let_go()
        assert (table.viewer, table.curtain) == (None, 1)


def test_fractions_tie_and_are_short():
    @cardkit.add_game
    class Tenths(base()):
        def moves(self, seat):
            return ["tenths", "third"]

        def play(self, seat, move):
            if move == "third":
                self.score(0, 1 / 3)
                return self.say("Now {points:point}.", points=self.scores[0])
            for player, points in ((0, 0.1), (0, 0.2), (1, 0.3)):
                self.score(player, points)
            self.finish()

    assert played(cardkit.new_game("tenths"), "tenths").outcome == "tied"
    game = played(cardkit.new_game("tenths"), "third", "third", "third")
    assert game.log == ["Now 0.33 points.", "Now 0.67 points.", "Now 1 point."]


@pytest.mark.parametrize("name", ["whist", "lighthouse", "stowaway"])
@pytest.mark.slow
def test_an_example_is_short_and_sound(name):
    source = Path(__file__).parents[1] / "notebooks" / "examples" / "together.py"
    (text,) = (
        t for t in source.read_text("utf-8").split("@cardkit") if f"class {name.title()}" in t
    )
    assert len(text.strip().splitlines()) < 80
    assert cardkit.check(name, games=1).startswith("All checks passed")
    assert wander(cardkit.new_game(name), 200).outcome in ("won", "lost")
