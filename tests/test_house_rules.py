"""The house rules, as the rules page gives them."""

import pytest
from gatherings import follow, gather, logged, play, play_until
from helpers import hand, moves, played, refused
from taps import do, text

import cardkit


def cqns(hands, decks=None, **options):
    position = {"hands": hands, "decks": decks or [[] for _ in hands]}
    return cardkit.new_game("cqns", position=position, seed=1, **options)


def eins(*hands, top="+7H", **options):
    position = {
        "hands": [one.split() for one in hands],
        "top": top,
        "stock": ["+1C", "+2C", "+3C", "+4C"],
    }
    return cardkit.new_game("eins", position=position, seed=1, **options)


def test_equal_turns_lets_the_last_seat_finish_too():
    game = played(cqns([[1], [2, 2], [3]], equal_turns=True), "place 1 at 1,0", "place 2 at 2,0")
    assert game.current_player == 2
    game.play("place 3 at -1,0")
    assert (game.outcome, game.winners) == ("tied", [0, 2])
    assert played(
        cqns([[1, 1], [2]], equal_turns=True), "place 1 at 1,0", "place 2 at 2,0"
    ).winners == [1]


def test_equal_turns_with_mistakes_drops_a_winner_who_is_called():
    game = played(
        cqns([[1], [5]], equal_turns=True, honour=True), "place 1 at 1,0", "place 5 at 2,0"
    )
    assert game.to_move == [0, 1]
    played(game, "call 2,0", "accept")
    assert game.winners == [0]


def test_one_fewer_leaves_out_the_bottom_card():
    usual, game = (cardkit.new_game("cqns", 3, seed=4, variants=v) for v in ([], ["one_fewer"]))
    assert game.view().deck_sizes == (5, 4, 4) and hand(game, 1) == hand(usual, 1)
    assert game.engine.left_out == [[], usual.engine.decks[1][:1], usual.engine.decks[2][:1]]
    assert game.engine.decks[1] == usual.engine.decks[1][1:]


def test_the_pie_rule():
    game = cqns([[1, 2], [4, 5]], [[3], [4, 4]], variants=["pie_rule"], hand_size=2)
    refused(game, "swap", "Pie Rule")
    played(game, "place 1 at 1,0", "swap")
    assert (hand(game, 0), hand(game, 1), game.view().deck_sizes) == (
        ["4", "5"],
        ["2", "3"],
        (2, 0),
    )
    assert (game.current_player, game.view().table.cards[1, 0].owner) == (0, 1)
    assert "swap" not in moves(played(game, "place 4 at 0,1"))
    with pytest.raises(cardkit.CardkitError, match="for 2 players"):
        cardkit.new_game("cqns", 3, variants=["pie_rule"])


def test_a_new_move_gets_a_button_and_greedy_takes_it():
    game = cardkit.new_game("cqns", seed=1, variants=["pie_rule"])
    game.play(game.legal_moves()[0])
    assert str(cardkit.hint(game).move) == "swap"
    table = cardkit.table(game, ["greedy", "human"])
    assert 'data-arg="swap">Swap<' in table._html
    do(table, "move", "swap")
    assert "Player 2 swapped" in text(table)


def test_a_small_board():
    game = played(cqns([[1, 3], [2, 2]], variants=["small_board"], radius=1), "place 1 at 1,0")
    assert {move[-4:].strip() for move in moves(game)} == {"1,1", "1,-1", "0,1", "0,-1", "-1,0"}
    refused(game, "place 2 at 2,0", "off the board", "no more than 1 space")
    with pytest.raises(cardkit.CardkitError, match="variant 'small_board', which is not on"):
        cardkit.new_game("cqns", radius=1)


def test_playing_to_a_total():
    game = played(eins("+7S", "-9H +0C", "+2D", play_to=50), "play +7S")
    assert (game.scores, game.is_over, game.current_player) == ([31, 0, 0], False, 1)
    assert game.view().hand_sizes == (7, 7, 7)
    assert played(eins("+7S", "-9H +0C", "+2D", play_to=31), "play +7S").winners == [0]


@pytest.mark.parametrize(
    ("hands", "move", "victim", "after"),
    [
        (3, "play +9H", 1, 2),
        (3, "play -9H", 2, 1),
        (2, "play +9H", 1, 0),
        (2, "play -9H", 1, 0),
        (3, "play +0S as 9", None, 1),
    ],
)
def test_draw_two(hands, move, victim, after):
    game = played(eins(*["+9H -9H +0S", "+1D", "+2D"][:hands], variants=["draw_two"]), move)
    sizes = [2, *(3 if seat == victim else 1 for seat in range(1, hands))]
    assert (list(game.view().hand_sizes), game.current_player) == (sizes, after)


def test_stacking():
    game = played(eins("+3H -3S +3D +8H", "+1D", "+2D", variants=["stacking"]), "play +3H")
    assert moves(game) == {"play -3S", "play +3D", "pass"}
    refused(game, "play +8H", "Stacking")
    assert played(game.copy(), "play -3S", "pass").current_player == 2
    assert played(game, "play -3S", "play +3D").current_player == 1
    assert game.turns == 1


def test_nines_that_end_a_hand_are_forgotten_in_the_next():
    game = eins("+9H +9S", "+1D", variants=["draw_two", "stacking"], play_to=50)
    assert played(game, "play +9H", "play +9S").view().nines == 0


def test_sets_that_add_up_to_ten():
    position = {
        "hands": [["+2S", "+3H", "+5D", "-5C", "+0S"], ["+1S"]],
        "top": "+9C",
        "stock": ["+1C", "+1H"],
    }
    game = played(cardkit.new_game("absolute", position=position, target=10), "draw stock")
    assert {"lay +2S +3H +5D", "lay +2S +3H +0S"} <= moves(game)
    refused(game, "lay +2S +3H -5C", "add up to 0, which is 10 below +10")
    table = cardkit.table(game)
    do(table, "panel", "help")
    assert "add up to +10" in text(table) and "up to zero" not in text(table)


def test_refill_gives_a_new_idea_to_those_who_answered():
    game = cardkit.new_game("awesome", 4, seed=1, variants=["refill"])
    while game.view().step != "submit":
        game.play(game.legal_moves()[0])
    assert "Nobody sits out in this game" in game.why_not("sit out")
    while not game.view().rounds:
        game.play(game.legal_moves()[0])
    assert [len(game.view(seat).hand) for seat in range(4)] == [6, 6, 6, 6]
    assert all(len(one.ideas) == 3 for one in cardkit.play_out(game).view().rounds[1:12])


@pytest.mark.parametrize(
    ("name", "options"),
    [("eins", {"variants": ["draw_two", "stacking"]}), ("absolute", {"target": 10, "rounds": 1})],
)
def test_greedy_beats_random_under_them(name, options):
    games = 400 if name == "eins" else 12
    report = cardkit.playtest(
        name, 2, games, bots=["random", "greedy"], seed=1, workers=1, **options
    )
    assert report.summary.low["win_share_1"] > 0.5


def test_a_variants_option_reaches_forms_files_and_sweeps(tmp_path):
    table = cardkit.table(cardkit.new_game("cqns"))
    do(table, "rules", "new", radius="3", **{"variant:small_board": "on"})
    do(table, "panel", "rules")
    assert table.game.rules.radius == 3 and 'name="radius" value="3"' in table._html
    table.game.save(tmp_path / "g.json")
    assert cardkit.load(tmp_path / "g.json").rules == table.game.rules
    do(table, "rules", "new", radius="3")
    assert not table.game.rules.variants
    cardkit.save_rules(tmp_path / "r", "cqns", variants=["small_board"], radius=1)
    assert cardkit.new_game(**cardkit.load_rules(tmp_path / "r")).rules.radius == 1
    run = {"games": 20, "seed": 1, "workers": 1, "variants": ["small_board"]}
    assert cardkit.sweep("cqns", {"radius": [1, 3]}, {"blocked": "min"}, **run).best == {
        "radius": 3
    }
    assert 'name="B:radius"' in cardkit.lab()._html


def test_a_room_plays_a_new_move_and_several_hands():
    rooms = gather(cardkit.new_game("cqns", variants=["pie_rule", "small_board"], radius=3))
    first = rooms[0].game.view(0).hand
    play(rooms[0], f"place {first[0]} at 1,0")
    held = follow(rooms)[0].game.view(0).hand
    play(rooms[1], "swap")
    assert logged(rooms[0])[1] == "swap" and follow(rooms)[1].game.view(1).hand == held
    assert rooms[1].game.rules.radius == 3
    game = play_until(gather(cardkit.new_game("eins", variants=["stacking"], play_to=60)))
    assert game.scores[game.winners[0]] >= 60
