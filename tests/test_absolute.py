"""The base game and its variants, from positions."""

from itertools import combinations, product

import pytest
from helpers import hand, moves, played, refused
from hypothesis import given
from hypothesis import strategies as st

import cardkit

THREE_SETS = "+5S +2H -7D | +9S -4H -5H | +1S +1H -2D"


def game_at(*seats, top="+10C", stock="-10C -9C -8C -7C -6C", round=1, scores=None, **options):
    """Each seat is "hand" or "hand / set | set"."""
    parts = [seat.partition("/") for seat in (*seats, "+9D +8D")[: max(2, len(seats))]]
    position = {
        "hands": [cards.split() for cards, _, _ in parts],
        "sets": [
            [held.split() for held in sets.split("|") if held.strip()] for _, _, sets in parts
        ],
        "top": top,
        "stock": stock.split(),
        "round": round,
        "scores": scores,
    }
    return cardkit.new_game("absolute", position=position, seed=1, **options)


def drawn(*seats, **options):
    """After the first seat has drawn -10C."""
    return played(game_at(*seats, **options), "draw stock")


def sets(game, seat):
    return sorted(sorted(map(str, held)) for held in game.view().sets[seat])


def scored(*seats, **options):
    """After a round in which everybody draws and discards once."""
    game = game_at(*seats, turn_limit=1, stock="-10C -9C -8C -7C -6C +10D", **options)
    for card in ["-10C", "-9C", "-8C", "-7C", "-6C"][: game.players]:
        played(game, "draw stock", f"discard {card}")
    return game


def carried(game, seat):
    return sorted(map(str, game.view().sheets[0].carried[seat]))


class TestTurn:
    def test_the_deal(self):
        view = cardkit.new_game("absolute", 4).view()
        assert (view.hand_sizes, len(view.discards), view.stock_size) == ((5,) * 4, 1, 67)

    def test_a_turn_starts_with_one_draw(self):
        game = game_at("+5S +2H -7D")
        assert moves(game) == {"draw stock", "draw discard"}
        refused(game, "lay +5S +2H -7D", "Start your turn by drawing")
        assert "+10C" in hand(played(game, "draw discard"), 0)
        refused(game, "draw stock", "have drawn")

    def test_an_empty_pile_cannot_be_drawn_from(self):
        refused(played(game_at("+5S"), "draw discard", "hold"), "draw discard", "no discard")
        assert moves(game_at("+5S", stock="")) == {"draw discard"}

    def test_a_refusal_does_the_sum(self):
        game = drawn("+5S +2H -6D -5H +0S")
        refused(game, "lay +5S +2H -6D", "add up to +1", "1 above zero", "-1 more", "(published)")
        refused(game, "lay -10C +2H +5S", "add up to -3", "3 below zero")
        refused(game, "lay +5S -5H", "at least 3 cards")
        refused(game, "lay +5S +2H +0S", "add up to +7", "+0S can only stand for 0 to +10")
        refused(game, "lay +5S +5S -10C", "+5S twice")
        refused(game, "discard +1S", "do not have +1S")

    @pytest.mark.parametrize(
        ("cards", "options", "allowed"),
        [
            ("-6D -4H +0S", {}, True),
            ("-6D -5H +0S", {}, False),
            ("-6D +6H +0S", {}, True),
            ("-6D +6H -0S", {}, True),
            ("-6D +5H -0S", {}, False),
            ("-6D +5H -0S", {"zero_keeps_sign": False}, True),
            ("-6D +0S +0H", {}, False),
            ("-6D -9H +0S +0H", {"zeros_per_set": 2}, True),
            ("-6D +6H +0S", {"zeros_per_set": 0}, False),
            ("-6D +6H", {"min_set": 2}, True),
        ],
    )
    def test_what_is_a_set(self, cards, options, allowed):
        assert (drawn(cards, **options).why_not(f"lay {cards}") is None) == allowed

    def test_a_play_needs_a_discard(self):
        refused(drawn("+4S +6H"), "lay +4S +6H -10C", "empty your hand")
        game = played(drawn("+4S +6H +1S"), "LAY 6♥, −10♣  4s")
        assert moves(game) == {"discard +1S"}
        refused(game, "hold", "have to discard")

    def test_the_hand_limit(self):
        assert "hold" in moves(drawn("+1S +2S +3S +4S +5S +6S"))
        game = drawn("+1S +2S +3S +4S +5S +6S +7S +8S")
        refused(game, "hold", "9 cards", "limit is 7")
        game.play("discard +1S")
        refused(game, "lay +4S +6S -10C", "Discard 1 more")
        assert played(game, "discard +2S").current_player == 1

    def test_swaps(self):
        game = drawn("+3S +4H +7S -7H", "+9D / +7D -2D -5D | +1D +2D -3D")
        refused(game, "swap +3S for +7D", "add up to -4", "4 below zero")
        refused(game, "swap +3S for +1D +7D", "No one set")
        refused(game, "swap +3S +4H -7H for +7D", "at most 2")
        refused(game, "swap -7H for -2D -5D", "at least 3 cards")
        game.play("swap +4H +3S for +7D")
        assert hand(game, 0) == ["+7D", "+7S", "-10C", "-7H"]
        assert ["+3S", "+4H", "-2D", "-5D"] in sets(game, 1)
        refused(game, "swap +7S for +3S +4H", "only once")
        assert "hold" in moves(game)

    def test_swap_options_and_order(self):
        seats = "+3S +4H +6S +7S", "+9D / +7D -2D -5D"
        refused(drawn(*seats, swaps=False), "swap +7S for +7D", "off")
        refused(drawn(*seats, even_swaps=True), "swap +3S +4H for +7D", "equal")
        refused(played(drawn(*seats), "lay +4H +6S -10C"), "swap +7S for +7D", "before any play")

    def test_twin_zeros_are_told_apart_by_their_sets(self):
        game = drawn("+3S", "+9D / +0H -1D -2D | +0H -1S -2S", zeros=4)
        assert {"swap +3S for +0H from -2D", "swap +3S for +0H from -2S"} <= moves(game)
        assert ["+3S", "-1S", "-2S"] in sets(played(game, "swap +3S for +0H from -1S"), 1)

    def test_adding(self):
        seats = "+3S -3H +1C / +5S +2H -7D", "+9D / +7S -2D -5D"
        game = drawn(*seats)
        refused(game, "add +3S to +5S", "add up to +3")
        refused(game, "add +3S -3H to +7S", "belongs to Player 2", "(assumed)")
        refused(game, "add +3S -3H to +1H", "No set")
        assert len(sets(played(game, "add +3S -3H to +2H"), 0)[0]) == 5
        assert len(sets(played(drawn(*seats, add_to_others=True), "add +3S -3H to +7S"), 1)[0]) == 5

    def test_regrouping(self):
        game = drawn("+4C -9H +5D / +5S +2H -7D | +1S +1H -2D", "+9D / +7S -2S -5D")
        refused(game, "regroup +5S +4C -9H", "needs a place", "-7D and +2H")
        refused(game, "regroup +5S +2H -7D +1S +1H -2D", "one card from your hand")
        refused(game, "regroup +5D +4C -9H", "your own sets")
        refused(game, "regroup +5S +2H -7D +7S -2S -5D", "do not have")
        refused(game, "regroup +5S +5D -9H | +2H +4C -7D", "add up to")
        assert "regroup -7D +2H +5D | -9H +4C +5S" in moves(game)
        game.play("regroup +5S +4C -9H | +2H +5D -7D")
        assert sets(game, 0) == [
            ["+1H", "+1S", "-2D"],
            ["+2H", "+5D", "-7D"],
            ["+4C", "+5S", "-9H"],
        ]
        assert moves(game) == {"discard -10C"}

    def test_a_regrouping_that_is_not_listed_is_accepted(self):
        game = drawn("+4C -4D / +5S +2H -7D | +1S +1H -2D")
        move = "regroup +5S +1S +1H -7D | +2H -2D +4C -4D"
        assert len(sets(played(game, move), 0)) == 2


class TestRounds:
    def test_going_out_gives_everyone_else_one_turn(self):
        game = played(drawn(f"/ {THREE_SETS}", "+5D", "+6D"), "discard -10C", "draw stock")
        refused(game, "swap +5D for +5S", "Player 1 is out")
        played(game, "hold", "draw stock")
        assert game.scores == [0, 0, 0]
        game.play("hold")
        view = game.view()
        assert (game.scores, view.round, game.current_player) == ([7 + 9 + 2, 0, 0], 2, 1)
        assert (view.sets, view.out, view.hand_sizes) == (((),) * 3, (), (5, 5, 5))

    def test_too_few_sets_is_not_out(self):
        game = played(drawn("/ +5S +2H -7D"), "discard -10C", "draw stock", "hold")
        assert (game.view().out, game.current_player, hand(game, 0)) == ((), 0, [])

    def test_going_out_in_the_last_turns(self):
        game = game_at("/ +5S +2H -7D", "/ +9S -4H -5H", "+9D", sets_to_go_out=1, going_out_bonus=5)
        played(game, "draw stock", "discard -10C", "draw stock", "discard -9C", "draw stock")
        refused(game, "swap +9D for +9S", "Player 2 is out")
        assert played(game, "hold").scores == [12, 14, 0]

    @pytest.mark.parametrize(
        ("options", "points"),
        [
            ({}, 4 + 6),
            ({"zero_scores": True}, 7 + 6),
            ({"long_set_bonus": 2}, 10 + 2),
            ({"same_suit_bonus": 5}, 10 + 5),
            ({"hand_penalty": 6}, 10 - 12),
        ],
    )
    def test_scoring(self, options, points):
        game = scored("+9H +8H / +3D +4H -0D | +1S +2S +3S -6S", **options)
        assert game.scores[0] == points

    def test_the_third_empty_stock_ends_the_round(self):
        game = game_at("+1S", "+2S", stock="-10C")
        for _ in range(3):
            assert game.view().round == 1
            game.play("draw stock")
            game.play(f"discard {game.view(game.current_player).drawn}")
        assert game.view().sheets[0].ending == "stock"

    def test_nothing_to_refill_ends_the_round(self):
        assert played(drawn("+1S", stock="-10C"), "hold").view().round == 2

    def test_the_turn_limit(self):
        game = game_at("+1S")
        for _ in range(80):
            assert game.view().round == 1
            played(game, "draw discard", "discard +10C")
        assert game.view().round == 2

    @pytest.mark.parametrize(("starter", "seat"), [("rotate", 2), ("first", 0), ("lowest", 1)])
    def test_who_starts(self, starter, seat):
        game = scored("+1S", "+2S", "+3S", round=2, scores=[5, 1, 3], starter=starter)
        assert game.current_player == seat

    @pytest.mark.parametrize(("theirs", "winners"), [(16, [0]), (17, [0, 1]), (18, [1])])
    def test_totals_decide(self, theirs, winners):
        game = scored("/ +5S +2H -7D", round=3, scores=[10, theirs])
        assert (game.scores, game.winners) == ([17, theirs], winners)

    def test_totals_miss_no_round(self):
        game = cardkit.play_out(cardkit.new_game("absolute", 3, seed=1))
        sheets = game.view().sheets
        assert [sheet.round for sheet in sheets] == [1, 2, 3]
        for seat, score in enumerate(game.scores):
            laid = [line.cards for sheet in sheets for line in sheet.lines[seat]]
            assert score == sum(max(card.number for card in cards) for cards in laid)

    def test_later_deals_do_not_depend_on_play(self):
        def last_deal(bot):
            game = cardkit.play_out(cardkit.new_game("absolute", seed=1), bot)
            return next(s.engine.hands for s in game.tree.line if s.engine.round == 3)

        assert last_deal("random") == last_deal("greedy")

    @pytest.mark.parametrize(
        ("change", "cause"), [({"round": 4}, "no round 4"), ({"scores": [1]}, "2 entries")]
    )
    def test_bad_positions(self, change, cause):
        with pytest.raises(cardkit.CardkitError, match=cause):
            game_at("+1S", **change)
        with pytest.raises(cardkit.CardkitError, match=r"is no set.*add up to \+6"):
            game_at("/ +1S +2S +3S")


OF_SIZE = {
    3: "+1S +1H -2S",
    4: "+1S -1H +2S -2H",
    5: "+1S +1H +1D -1S -2S",
    6: "+1S -1S +2S -2S +3S -3S",
}


class TestRisingTides:
    @pytest.mark.parametrize(("round", "size"), [(1, 4), (2, 5), (3, 6), (4, 6)])
    def test_the_first_set(self, round, size):
        options = {"round": round, "rounds": 4, "variants": ["rising_tides"]}
        small, enough = OF_SIZE[size - 1], OF_SIZE[size]
        refused(drawn(small, **options), f"lay {small}", f"needs {size} cards (Rising Tides)")
        assert drawn(enough, **options).why_not(f"lay {enough}") is None

    def test_later_sets_need_three_whatever_others_have_laid(self):
        options = {"variants": "Rising Tides", "round": 3}
        assert not drawn("+4S +6H +1D / +5S +2H -7D", **options).why_not("lay +4S +6H -10C")
        assert drawn("+4S +6H +1D", "/ +5S +2H -7D", **options).why_not("lay +4S +6H -10C")

    def test_it_counts_from_min_set(self):
        assert not drawn(OF_SIZE[3], min_set=2, variants=["rising_tides"]).why_not(
            f"lay {OF_SIZE[3]}"
        )

    def test_five_players_at_most(self):
        assert cardkit.new_game("absolute", 5, variants=["rising_tides"]).players == 5
        with pytest.raises(cardkit.CardkitError, match="2 to 5 players"):
            cardkit.new_game("absolute", 6, variants=["rising_tides"])


SIX_SETS = "+1S +9S -10S | +2S +8S -10H | +3S +7S -10D | +4S +5S -9S | -3H -4H +7H | +4D +4H -8S"


class TestBlueShell:
    def test_the_winner_takes_the_lowest_of_each_set_but_no_zero(self):
        game = scored("/ +5S +2H -7D | +9S -4H -0H", "/ +1S +1H -2D", variants=["blue_shell"])
        assert (carried(game, 0), carried(game, 1)) == (["+2H", "-4H"], [])
        assert {"+2H", "-4H"} < set(hand(game, 0)) and game.view().hand_sizes == (5, 5)

    def test_it_is_the_round_that_is_won_and_a_tie_counts_for_all(self):
        seats = "/ +5S +2H -7D", "/ +7S -3H -4H", "/ +1S +1H -2D"
        game = scored(*seats, scores=[0, 0, 50], variants=["blue_shell"])
        assert [carried(game, seat) for seat in range(3)] == [["+2H"], ["-3H"], []]

    def test_of_equals_the_negative_and_then_by_suit(self):
        game = scored("/ +2S -2C +5H -5S | +1D +1H -2S", variants=["blue_shell"])
        assert carried(game, 0) == ["+1H", "-2C"]

    def test_five_at_most(self):
        game = scored(f"/ {SIX_SETS}", variants=["blue_shell"])
        assert hand(game, 0) == ["+1S", "+2S", "+3S", "+4S", "-3H"]


class TestNotEnoughFishies:
    @pytest.mark.parametrize(
        ("round", "base", "limit"), [(1, 7, 7), (2, 7, 6), (3, 7, 5), (4, 7, 5), (3, 9, 7)]
    )
    def test_the_limit(self, round, base, limit):
        options = {
            "round": round,
            "rounds": 4,
            "hand_limit": base,
            "variants": ["not_enough_fishies"],
        }
        cards = [f"+{n}S" for n in range(1, limit + 1)]
        assert "hold" in moves(drawn(" ".join(cards[1:]), **options))
        refused(drawn(" ".join(cards), **options), "hold", f"limit is {limit} (Not Enough Fishies)")


class TestPoisonPill:
    @pytest.mark.parametrize(
        ("laid", "points"),
        [
            ("+9S -4H -5H | +8S -1H -7H", 17),
            ("+9S -4H -5H | +8S -1H -0H", 7),
            ("+9S -4H -0S | +8S -1H -0H", 17),
            ("+9S -4H -0S | +8S -1H -0H | +2S +1S -0D", 19),
            ("+10S -4H -0S", 0),
            ("+9S -4H -0S", 0),
            ("+9S -4H -5H | +8S -1H -7H | +9H -0S -0H", 6),
        ],
    )
    def test_the_penalty(self, laid, points):
        game = scored(f"+0C / {laid}", scores=[20, 0], zeros_per_set=2, variants=["poison_pill"])
        assert game.scores[0] == 20 + points
        assert sum(line.points for line in game.view().sheets[0].lines[0]) == points

    def test_the_floor_covers_other_penalties(self):
        assert scored("+1S", hand_penalty=3, variants=["poison_pill"]).scores == [0, 0]


class TestStarterPack:
    def test_each_player_with_a_set_chooses_in_seat_order(self):
        game = scored(
            "/ +5S +2H -7D | +9S -4H -0H", "+1D", "/ +1S +1H -2D", variants=["starter_pack"]
        )
        assert (game.to_move, len(moves(game)), game.scores) == ([0], 4 * 3, [16, 0, 2])
        refused(game, "keep +5S +2H", "in one set")
        refused(game, "keep -0H", "zero")
        refused(game, "keep +1S", "do not hold +1S")
        refused(game, "draw stock", "round is over")
        assert played(game, "keep +5S -4H").to_move == [2]
        game.play("keep")
        assert {"+5S", "-4H"} < set(hand(game, 0)) and game.view().hand_sizes == (5, 5, 5)
        refused(game, "keep", "between rounds")

    def test_five_at_most(self):
        game = scored(f"/ {SIX_SETS}", variants=["starter_pack"])
        refused(game, "keep +1S +2S +3S +4S -3H +4D", "5 cards at most")
        assert hand(played(game, "keep +1S +2S +3S +4S -3H"), 0) == [
            "+1S",
            "+2S",
            "+3S",
            "+4S",
            "-3H",
        ]

    def test_not_after_the_last_round(self):
        assert scored("/ +5S +2H -7D", round=3, variants=["starter_pack"]).is_over

    @pytest.mark.parametrize("order", [1, -1])
    def test_blue_shell_governs_the_winner(self, order):
        variants = ["starter_pack", "blue_shell"][::order]
        game = scored("/ +5S +2H -7D", "/ +1S +1H -2D", variants=variants)
        assert (game.to_move, carried(game, 0)) == ([1], ["+2H"])


class TestRulesThatCannotWork:
    def test_tides_with_fishies_warns_and_skips_round_three(self):
        with pytest.warns(
            UserWarning, match=r"Round 3.*6 cards \(Rising Tides\).*Not Enough Fishies"
        ):
            game = cardkit.new_game("absolute", variants=["rising_tides", "not_enough_fishies"])
        assert len(game.warnings) == 1
        assert [s.ending == "skipped" for s in cardkit.play_out(game).view().sheets] == [0, 0, 1]

    @pytest.mark.parametrize(
        "options",
        [
            {"variants": ["rising_tides", "not_enough_fishies"], "hand_limit": 8},
            {"variants": ["rising_tides", "not_enough_fishies"], "hand_size": 6},
            {"variants": ["rising_tides", "not_enough_fishies"], "rounds": 2},
            {"min_set": 7},
        ],
    )
    def test_numbers_that_just_work(self, options):
        assert cardkit.new_game("absolute", **options).warnings == []

    def test_a_users_own_numbers(self):
        with pytest.warns(UserWarning, match="need 9 cards"):
            game = cardkit.new_game("absolute", min_set=8)
        assert (len(game.warnings), game.outcome) == (3, "blocked")


def is_a_set(cards, zeros_per_set, keeps_sign):
    zeros = [card for card in cards if card[1:-1] == "0"]
    spans = [
        range(
            -10 if z[0] == "-" or not keeps_sign else 0, 11 if z[0] == "+" or not keeps_sign else 1
        )
        for z in zeros
    ]
    added = sum(int(card[:-1]) for card in cards)
    small = len(cards) >= 3 and len(zeros) <= zeros_per_set
    return small and any(added + sum(values) == 0 for values in product(*spans))


SPARE = [f"{sign}{n}{suit}" for sign in "+-" for n in (*range(11), 0) for suit in "SH"]


@given(
    cards=st.lists(st.sampled_from(SPARE), max_size=7, unique=True),
    zeros=st.integers(1, 2),
    keeps_sign=st.booleans(),
)
@pytest.mark.slow
def test_set_finding_agrees_with_brute_force(cards, zeros, keeps_sign):
    own, theirs = ["+3D", "+4D", "-0D"], ["+1C", "+2C", "+5C", "-8D"]
    seats = f"{' '.join(cards)} / {' '.join(own)}", f"/ {' '.join(theirs)}"
    game = drawn(*seats, zeros_per_set=zeros, zero_keeps_sign=keeps_sign)
    held = [*cards, "-10C"]

    def picks(pile, sizes):
        return [set(pick) for size in sizes for pick in combinations(pile, size)]

    tried = {}
    for pick in picks(held, range(1, len(held))):
        tried[f"lay {' '.join(pick)}"] = pick
        tried[f"add {' '.join(pick)} to +3D"] = pick | set(own)
    for laid in (own, theirs):
        for give, take in product(picks(held, (1, 2)), picks(laid, (1, 2))):
            tried[f"swap {' '.join(give)} for {' '.join(take)}"] = set(laid) - take | give
    expected = {move for move, result in tried.items() if is_a_set(result, zeros, keeps_sign)}
    assert {move for move in tried if not game.why_not(move)} == expected
    listed = [move for move in game.legal_moves() if move.verb in ("lay", "add", "swap")]
    assert sorted(map(str, listed)) == sorted(str(game.checked_move(move, 0)) for move in expected)
    assert not any(game.why_not(move) for move in game.legal_moves() if move.verb == "regroup")


class TestGreedy:
    def advice(self, game):
        return str(cardkit.hint(game).move)

    def test_takes_only_a_useful_discard(self):
        assert self.advice(game_at("-4S -6H +1S")) == "draw discard"
        assert self.advice(game_at("+4S +6H +1S")) == "draw stock"

    def test_swaps_for_a_zero_and_for_points(self):
        assert self.advice(drawn("+7S", "/ -3D -4D +0H")) == "swap +7S for +0H"
        assert self.advice(drawn("+9H / +1S -2D +1H")) == "swap -10C +9H for -2D +1H"

    def test_adds_and_regroups(self):
        assert self.advice(drawn("+10S +1D / +1S -2D +1H", swaps=False)).startswith("add")
        assert self.advice(drawn("+3H -3H / +1S +2S +3S -6S", swaps=False)).startswith("regroup")

    def test_minds_poison_pill(self):
        assert self.advice(drawn("+1S +2S -0H")).startswith("lay")
        assert self.advice(drawn("+1S +2S -0H", variants=["poison_pill"])) == "hold"

    def test_goes_out(self):
        assert self.advice(drawn(f"/ {THREE_SETS}", swaps=False)) == "discard -10C"

    def test_keeps_a_ready_set(self):
        game = scored(f"/ {THREE_SETS}", variants=["starter_pack"])
        assert self.advice(game) == "keep -7D -2D +9S"

    @pytest.mark.parametrize("variant", [[], *([v] for v in cardkit.games.absolute.VARIANTS)])
    @pytest.mark.slow
    def test_beats_random_players_and_ends_rounds(self, variant):
        for seed in range(4):
            bots = ["greedy" if seat == seed else "random" for seat in range(4)]
            game = cardkit.new_game("absolute", 4, seed=seed, variants=variant)
            assert cardkit.play_out(game.copy(), bots).winners == [seed]
            assert {sheet.ending for sheet in cardkit.play_out(game).view().sheets} == {"out"}
