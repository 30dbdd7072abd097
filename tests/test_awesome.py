"""Ultimate Awesome has no positions, so these games are steered by choosing who wins each round."""

import re

import pytest
from helpers import moves, played, record, refused
from taps import do, downloaded, text
from taps import markup as without_id

import cardkit
from cardkit.core.replaying import from_bytes
from cardkit.core.saving import to_bytes

# Who wins each round. The Judges are 0, 1, 2, (3,) 0, 1, ...
LEADER = [1, 0, 0, 1, 0, 0, 1, 2, 0]  # 5, 3, 1
EQUAL = [1, 2, 0] * 3
TWO_OF_THREE = [1, 0, 0, 1, 0, 0, 1, 2, 1]  # 4, 4, 1
TWO_OF_FOUR = [1, 0, 0, 0, 1, 0, 0, 1, 1, 2, 1, 2]  # 5, 5, 2, 0
THREE_OF_FOUR = [1, 2, 0, 0, 1, 2, 0, 1, 2, 0, 1, 2]  # 4, 4, 4, 0


def until(game, step):
    while game.view().step != step:
        game.play(game.legal_moves()[0])
    return game


def prefer(game, seat):
    game.play(f"choose {until(game, 'choose').engine.answers[seat][0]}")
    return game


def steered(winners, game=None, **options):
    if len(winners) > 9:
        options |= {"players": 4, "short_hands": "deal_nine"}
    game = game or cardkit.new_game("awesome", seed=1, **options)
    for seat in winners:
        prefer(game, seat)
    return game


def claim(game, story=""):
    return played(game, f"{game.legal_moves()[0]}: {story}")


@pytest.mark.parametrize(
    ("players", "reading", "ideas"),
    [(3, "sit_out", 6), (3, "deal_nine", 6), (4, "stop", 6), (4, "deal_nine", 9)],
)
def test_the_deal(players, reading, ideas):
    view = cardkit.new_game("awesome", players, short_hands=reading).view(0)
    assert (len(view.hand), len(view.on_offer)) == (ideas, 3 * players)


def test_the_draft_and_switching_go_round_from_the_judge():
    game = until(cardkit.new_game("awesome", 3, seed=1, first_judge=1), "present")
    assert [played.seat for played in game.history] == [1, 2, 0] * 4
    assert game.to_move == [1] and [len(cards) for cards in game.view().drafted] == [3, 3, 3]
    with pytest.raises(cardkit.CardkitError, match="Player 4, but only 3"):
        cardkit.new_game("awesome", 3, first_judge=3)


def test_switching():
    game = until(cardkit.new_game("awesome", seed=1), "switch")
    a, b, c, *kept = game.view(0).hand
    assert len(moves(game)) == 1 + 6 + 15
    refused(game, f"switch {a} {b} {c}", "2 Ideas at most", "(printed)")
    refused(game, f"switch {a} {a}", "twice")
    refused(game, f"switch {game.view(1).hand[0]}", "not in your hand")
    refused(game, "switch I999", "no card I999")
    refused(game, f"submit {a}", "time to switch")
    game.play(f"SWITCH {b}, {a}".lower())
    now = set(game.view(0).hand)
    assert len(now) == 6 and {c, *kept} < now and not {a, b} & now


def test_a_round():
    game = until(cardkit.new_game("awesome", seed=1), "present")
    refused(game, f"present {game.view().drafted[1][0]}", "not one of your Awesome cards")
    assert until(game, "submit").to_move == [1, 2]
    refused(game, f"submit {game.view(0).hand[0]}", "has to wait", seat=0)
    refused(game, "sit out", "6 Ideas for 6 rounds")
    ideas = {seat: game.view(seat).hand[0] for seat in (2, 1)}
    for seat, idea in ideas.items():
        assert game.view().shown == ()
        game.play(f"submit {idea}", seat=seat)
    assert set(game.view().shown) == set(ideas.values())
    refused(game, f"choose {game.view(0).hand[0]}", "not one of the Ideas shown")
    game.play(f"choose {ideas[2]}")
    assert (game.scores, game.to_move, len(game.view(1).hand)) == ([0, 0, 1], [1], 5)


class TestFourPlayers:
    def play(self, reading, pick):
        game = cardkit.new_game("awesome", 4, seed=1, short_hands=reading, tournament_games=2)
        while game.view().game == 1:
            game.play(game.legal_moves()[pick])
        return game, [one for one in game.view().rounds if one.game == 1]

    @pytest.mark.parametrize("pick", [0, -1])
    def test_everybody_sits_out_exactly_three(self, pick):
        game, rounds = self.play("sit_out", pick)
        out = [played.seat for played in game.history if str(played.move) == "sit out"]
        assert len(rounds) == 12 and sorted(out) == sorted([0, 1, 2, 3] * 3)
        unanswered = [one for one in rounds if not one.ideas]
        assert len(unanswered) == 4 and sum(game.scores) == 8

    @pytest.mark.parametrize(("reading", "length"), [("deal_nine", 12), ("stop", 8)])
    def test_the_other_readings(self, reading, length):
        _, rounds = self.play(reading, -1)
        assert [len(one.ideas) for one in rounds] == [3] * length


class TestEndings:
    def test_a_plain_claim(self):
        game = steered(LEADER)
        assert (game.scores, game.to_move, len(moves(game))) == ([5, 3, 1], [0], 10 + 1)
        first, second, _ = game.legal_moves()[0].cards
        refused(game, f"claim {first} {second}", "3 of your pairs")
        refused(game, f"claim {first} {second} {game.view().pairs(1)[0].awesome}", "that you won")
        refused(game, f"{game.legal_moves()[0]}: {'x' * 3001}", "3,000")
        claim(game, "At 9:00, Māia\nsaid A1.")
        assert played(game, "reject").to_move == [2]
        assert played(game, "accept").winners == [0]
        assert from_bytes(to_bytes(game)).view().stories[0].text == "At 9:00, Māia\nsaid A1."

    def test_a_failed_claim_is_passed_on(self):
        game = played(claim(steered(LEADER)), "reject", "reject")
        assert game.to_move == [1]
        assert played(claim(game), "accept", "accept").winners == [1]

    def test_nobody_is_able(self):
        game = played(steered(LEADER), "concede", "concede")
        assert (game.outcome, game.winners) == ("tied", [])

    def test_nobody_has_three_pairs(self):
        assert steered([1, 0, 0], awesome_each=1).outcome == "tied"

    def test_equal_points_claim_in_seat_order_from_the_first_judge(self):
        game = steered([0, 0, 1, 0, 0, 1, 3, 0, 1, 0, 3, 3], first_judge=2)
        assert game.scores == [6, 3, 0, 3]
        assert played(game, "concede").to_move == [3]
        assert played(game, "concede").to_move == [1]

    @pytest.mark.parametrize(("rejections", "wins"), [(1, True), (2, False)])
    def test_most_of_three_must_reject(self, rejections, wins):
        game = claim(prefer(steered(THREE_OF_FOUR), 2))
        played(game, *["reject"] * rejections, *["accept"] * (3 - rejections))
        assert (game.winners == [2]) == wins

    def test_all_equal(self):
        game = steered(EQUAL)
        assert (game.outcome, game.winners, game.scores) == ("tied", [], [3, 3, 3])

    @pytest.mark.parametrize(
        ("winners", "tied", "judge"), [(TWO_OF_THREE, [0, 1], 2), (THREE_OF_FOUR, [0, 1, 2], 3)]
    )
    def test_a_tie_break_with_one_judge(self, winners, tied, judge):
        game = steered(winners)
        assert game.to_move == tied and game.view().awesome not in game.view().turned_up
        assert all(len(moves(game, seat)) == 3 for seat in tied)
        assert until(game, "choose").to_move == [judge]
        assert (prefer(game, 1).scores[1], game.to_move) == (5, [1])

    def test_old_ideas_are_dropped_for_a_tie_break(self):
        game = steered(TWO_OF_THREE[:-1], hand_size=8)
        old = set(game.view(0).hand)
        assert len(new := prefer(game, 1).view(0).hand) == 3 and old.isdisjoint(new)

    def test_split_judges_try_again(self):
        game = steered(TWO_OF_FOUR)
        first = game.view().awesome
        assert prefer(game, 0).to_move == [3] and "“" not in game.log[-1]
        prefer(game, 1)
        assert game.view().awesome != first and len(game.view(0).hand) == 2
        assert (prefer(prefer(game, 1), 1).scores, game.to_move) == ([5, 6, 2, 0], [1])

    def test_three_splits_are_a_tie(self):
        game = steered([0, 1] * 3, steered(TWO_OF_FOUR))
        assert (game.outcome, game.winners) == ("tied", [])

    def test_a_tournament_carries_points_and_can_be_resumed(self):
        game = claim(steered(TWO_OF_THREE, tournament_games=2))
        assert (game.view().game, game.to_move, game.scores) == (2, [1], [4, 4, 1])
        assert game.view().pairs(0) == [] and len(game.view(0).hand) == 6
        assert "Standings PlayerG1G2Total Player 1 40 4" in text(cardkit.table(game))
        game = steered([2, 1, 2, 2, 1, 2, 2, 0, 2], from_bytes(to_bytes(game)))
        assert (played(game, "concede").scores, game.winners) == ([5, 6, 7], [2])

    def test_a_tied_tournament(self):
        game = claim(steered([2, 0, 1] * 3, claim(steered(EQUAL, tournament_games=2))))
        assert (game.outcome, game.winners) == ("tied", [])


class TestSecrets:
    def shown_to_the_judge(self, game):
        table, pages = cardkit.table(game), []
        for move in range(len(game.history), -1, -1):
            do(table, "go", str(move))
            pages.append((without_id(table), game.view(0), game.log, game.legal_moves(0)))
        return pages

    def test_who_submitted_what_and_who_sat_out_cannot_be_told(self):
        def answered(answers):
            game = until(cardkit.new_game("awesome", 4, seed=1), "submit")
            ideas = game.engine.idea_stock[:2]
            for seat, answer in zip((1, 2, 3), answers, strict=True):
                game.engine.hands[seat][0] = ideas[answer or 0]
                game.play("sit out" if answer is None else f"submit {ideas[answer]}")
            return self.shown_to_the_judge(game)

        assert answered([0, 1, None]) == answered([1, 0, None]) == answered([None, 1, 0])

    def test_the_order_of_the_ideas_says_nothing(self):
        firsts = 0
        for seed in range(200):
            game = until(cardkit.new_game("awesome", seed=seed), "choose")
            firsts += game.view().shown[0] == game.engine.answers[1][0]
        assert 75 < firsts < 125

    def test_stepping_back_on_a_shared_screen_shows_no_hand(self):
        game = until(cardkit.new_game("awesome", 4, seed=1), "choose")
        table = cardkit.table(game, "human")
        secret = [card.text for seat in range(4) for card in game.view(seat).hand]
        secret += [card.text for card in game.view().shown]
        while game.history:
            do(table, "step", "-1")
            do(table, "reveal")
            assert not any(idea in text(table) for idea in secret)
        for action in ("resume", "reveal"):
            do(table, action)
        do(table, "go", "99")
        assert "looked at Player 1's hand" in text(table)

    def test_a_forced_sit_out_is_behind_the_curtain_too(self):
        game = cardkit.new_game("awesome", 4, seed=1)
        table = cardkit.table(game, "human")
        while not game.is_over:
            do(table, "carry_on")
            if game.view().step == "submit":
                assert "Pass the screen" in text(table) and "no Ideas" not in text(table)
            do(table, "reveal")
            do(table, "move", str(game.legal_moves()[0]))


DECK = "\n".join(
    [f"awesome: <b>A{n}</b> $x^2$ {{{{7*7}}}}" for n in range(15)]
    + [f"idea: =1+{n} <img src=x>" for n in range(41)]
)


@pytest.mark.parametrize("bot", ["greedy", "random"])
def test_bots_play_a_deck_without_tags_and_tell_stories_with_their_pairs(bot):
    games = [cardkit.new_game("awesome", 4, seed=seed, deck=DECK) for seed in range(5)]
    stories = [story for game in games for story in cardkit.play_out(game, bot).view().stories]
    assert stories
    for story in stories:
        assert all(p.awesome.text in story.text and p.idea.text in story.text for p in story.pairs)


def test_greedy_drafts_what_it_cannot_answer_and_saves_its_best():
    lines = [f"awesome: a{n} [tags: {'odd' if n % 2 else 'even'}]" for n in range(10)]
    game = cardkit.new_game("awesome", deck=lines + [f"idea: i{n} [tags: odd]" for n in range(30)])
    assert cardkit.hint(game).move.cards[0].tags == {"even"}

    game = until(cardkit.new_game("awesome", 4, seed=1), "submit")
    state, view = game.engine, game.view()
    state.awesome = view.awesome._replace(tags=frozenset("a"))
    later = view.drafted[2][0]._replace(tags=frozenset("abc"))
    state.drafted = ((), (), (later,), ())
    best, fair = (
        c._replace(tags=frozenset(t)) for c, t in zip(state.hands[1], ["abc", "a"], strict=False)
    )
    state.hands[1] = [best, fair]
    assert cardkit.hint(game).move.cards == (fair,)
    state.hands[1] = [best]
    assert str(cardkit.hint(game).move) == "sit out"


def test_cards_names_and_stories_stay_text():
    game = steered(LEADER, deck=DECK, names=["<i>Al</i>", "=Bo", "$Cy$"])
    played(claim(game, "</p><script>alert(1)</script>"), "accept", "accept")
    table, pages = cardkit.table(game, open_hands=True), []
    page = downloaded(table, "0", "board_file").decode()
    assert page.count("=1+") == 5 and "&lt;script&gt;alert(1)" in page and "&lt;i&gt;Al" in page
    assert "&lt;script" not in downloaded(table, "2", "board_file").decode()
    for move in range(len(game.history) + 1):
        do(table, "go", str(move))
        pages += [table._html, game._repr_html_()]
    do(table, "panel", "editor")
    for markup in (page, table._html, *pages):
        assert not re.search(
            "<img src=x|<script|<b>A\\d|<i>Al|\\$ 49", markup.split("</style>")[-1]
        )
    assert record(game)["options"]["deck"]["ideas"][0]["text"] == "=1+0 <img src=x>"


@pytest.mark.parametrize(("players", "seed"), [(3, 0), (4, 1), (4, 2)])
@pytest.mark.slow
def test_every_hint_can_be_followed_with_one_tap(players, seed):
    game = cardkit.new_game("awesome", players, seed=seed)
    table = cardkit.table(game, "human", open_hands=True)
    while not game.is_over:
        do(table, "carry_on")
        do(table, "hint")
        advice = table._router.page.controller.board.hinted
        (button,) = re.findall(r'ck-hinted"(?: data-do="(\w+)")? data-arg="(.*?)"', table._html)
        do(table, button[0] or "tap", button[1])
        assert game.history[-1].move[:2] == advice[:2]
