"""What reports conclude, the further questions that they answer, and their files."""

import json
import re
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import pytest
from helpers import played, restored
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.formatters import DisplayFormatter
from taps import do, downloaded, text

import cardkit
from cardkit.analysis import estimates
from cardkit.analysis.estimates import Ratio
from cardkit.core.piles import census

RUN = {"seed": 1, "workers": 1}
USUAL, BLOCKING = (1, 2, 2, 3, 3, 4, 4, 5), (1, 1, 1, 3, 3, 5, 5, 5)
SAMPLE = Path(__file__).with_name("samples") / "comparison-v1.report"
# Either 7 changes the sign, which gives seat 1 another turn for the other.
FORK = {"hands": [["-7S", "-7H"], ["+1H"]], "top": "+7D", "stock": ["+5C", "+6C"]}


class TestVerdicts:
    def test_a_setting_with_no_winners_is_never_best_or_fair(self):
        found = cardkit.sweep("cqns", {"deck": [BLOCKING, USUAL]}, players=2, games=60, **RUN)
        assert found.best == {"deck": USUAL} and list(found.summary.playable) == [True, False]
        assert "the best is “Each player's deck: 1, 2, 2" in found.findings[0]
        assert "no winner (100% end blocked)" in found.findings[1] and "deck =" not in str(found)
        alone = cardkit.sweep("cqns", {"deck": [BLOCKING]}, games=20, **RUN)
        assert alone.best is None and "No setting can be recommended" in alone._repr_html_()
        assert "do not work" in cardkit.playtest("cqns", games=20, deck=BLOCKING, **RUN).findings[0]
        both = cardkit.compare("cqns", {"a": {}, "b": {"deck": BLOCKING}}, games=60, **RUN)
        assert "breaks the game" in both.findings[0] and "fairer" not in str(both)

    def test_an_advantage_that_moves_is_not_called_fair(self):
        found = cardkit.compare("cqns", {"A": {}, "B": {"diagonals": True}}, 4, 500, **RUN)
        assert "Corners touch: on" in found.findings[0] and "Neither is fair" in found.findings[0]
        assert found.findings[1].startswith("Seat 2's win share")
        gap = found.summary.loc["B", "seat_gap"]
        assert gap.low < gap.estimate == pytest.approx(gap.value - gap.baseline)

    def test_the_fairer_rule_set_is_named_whichever_comes_first(self):
        sets = {"printed": {}, "corners": {"diagonals": True}}
        for order, verdict in ((1, "is fairer than"), (-1, "is less fair than")):
            found = cardkit.compare("cqns", dict([*sets.items()][::order]), games=300, **RUN)
            assert verdict in found.findings[0]

    @pytest.mark.parametrize(
        ("old", "new"), [([0.25] * 4, [0.25] * 4), ([0.4, 0.2, 0.2, 0.2], [0.25, 0.35, 0.2, 0.2])]
    )
    def test_the_gaps_change_covers_the_truth(self, old, new):
        rng, ones, truth = np.random.default_rng(1), np.ones(300), np.ptp(new) - np.ptp(old)

        def seats(shares):
            winners = rng.choice(4, 300, p=shares)
            return [Ratio((winners == seat) * 1.0, ones, True) for seat in range(4)]

        found = [estimates.gap_change(seats(new), seats(old)) for _ in range(300)]
        assert np.mean([low <= truth <= high for _, low, high in found]) >= 0.94
        assert max(high - low for _, low, high in found) < 0.45

    @pytest.mark.filterwarnings("ignore:Round")
    def test_unplayable_rules_are_warned_of_on_either_side_by_name(self):
        sets = {"hard": {"variants": ["rising_tides", "not_enough_fishies"]}, "usual": {}}
        for order in (1, -1):
            found = cardkit.compare("absolute", dict([*sets.items()][::order]), games=2, **RUN)
            assert found.findings[1].startswith("Warning, under “hard”: Round 3")

    def test_what_is_not_the_rules_doing_is_not_put_down_to_them(self):
        class Mixed(cardkit.GreedyBot):
            def __init__(self, wild):
                self.wild = wild

            def choose(self, view, moves, rng):
                return rng.choice(moves) if self.wild else super().choose(view, moves, rng)

        run = {"games": 40, "bots": [Mixed(False), Mixed(True)], **RUN}
        assert "with their bots, differ" in cardkit.playtest("cqns", **run).findings[0]
        assert "not fair" not in str(cardkit.sweep("cqns", {"hand_size": [3]}, **run))
        short = cardkit.playtest("eins", games=9, move_limit=40, position=FORK, **RUN)
        assert "no difference to any game" in str(cardkit.compare("eins", {"a": short, "b": {}}))
        found = cardkit.compare("eins", {"a": short, "b": cardkit.playtest("eins", games=9)})
        assert "starting points and move limits differ" in found.findings[1]

    def test_two_equal_changes_are_not_clear_and_twenty_are(self):
        for games, clear in ((2, False), (20, True)):
            old, ones = np.arange(games, dtype=float), np.ones(games)
            assert estimates.difference(Ratio(old + 2, ones), Ratio(old, ones)).clear == clear

    def test_a_shares_target_is_not_a_percentage(self):
        with pytest.raises(cardkit.CardkitError, match="from 0 to 1"):
            cardkit.sweep("eins", {"hand_size": [3]}, {"win_share_0": 50})

    def test_a_users_metric_reaches_the_findings(self):
        run = {"games": 20, "metrics": {"zeros_left": lambda game: game.seed % 2}, **RUN}
        assert "Zeros left: 0.50" in str(cardkit.playtest("eins", **run))
        sets = {"a": {}, "b": {"hand_size": 5}}
        assert "Zeros left (not clear): from 0.50" in str(cardkit.compare("eins", sets, **run))

    def test_a_few_people_are_not_certain_and_take_no_negative_time(self):
        games = [cardkit.play_out(cardkit.new_game("eins", seed=seed)) for seed in range(4)]
        for game, seconds in zip(games, (6, 6, 6, 600), strict=True):
            game.rate(4)
            game.tree.now.seconds = seconds
        found = cardkit.review(games, games=5, **RUN)
        assert "exactly" not in str(found) and found.people.summary.low["minutes"] == 0
        assert 1 < found.people.summary.low["stars"] < 4 < found.people.summary.high["stars"] <= 5
        assert found.people.moves()["chosen"].sum() == sum(len(game.history) for game in games)

    def test_the_primary_metric_has_a_plain_95_percent_interval(self):
        sets = {"a": {}, "b": {"hand_size": 5}}
        found = cardkit.compare("eins", sets, games=101, primary="turns", bots="random", **RUN)
        change = found.reports["b"].games.turns - found.reports["a"].games.turns
        rows = found.summary.loc["b"]
        half = 1.984 * change.std() / 101**0.5  # Student's t, for 100 degrees of freedom
        assert rows.high["turns"] == pytest.approx(change.mean() + half, abs=0.01)
        assert list(rows.index[~rows.exploratory]) == ["turns"] and "Turns" in found.findings[0]
        assert "(exploratory" in str(found)
        with pytest.raises(cardkit.CardkitError, match="Did you mean 'turns'"):
            cardkit.compare("eins", sets, games=10**6, primary="turn")


class TestMoves:
    def test_the_counts_are_those_of_the_games(self):
        report, offered, chosen = cardkit.playtest("eins", games=15, bots="random", **RUN), [], []
        for game in map(report.replay, range(15)):
            for at, move in enumerate(game.history):
                game.go_to(at)
                offered += {legal.verb for legal in game.legal_moves()}
                chosen.append(move.move.verb)
        table = report.moves()
        assert dict(table.offered) == {verb: offered.count(verb) for verb in offered}
        assert dict(table.chosen) == {verb: chosen.count(verb) for verb in offered}
        assert "association" in str(table) and table.equals(report.moves(workers=2))

    def test_a_card_that_wins_goes_with_winning(self):
        position = {"hands": [["-7S", "+7H"], ["+1H"]], "top": "+7D", "stock": ["+5C", "+6C"]}
        report = cardkit.playtest("eins", games=80, position=position, bots="random", **RUN)
        table = report.moves("card")
        assert table.estimate["play -7S"] == 1 > table.low["play -7S"]
        assert table.otherwise["play -7S"] == 0 and table.clear["play -7S"]


class TestTournament:
    @pytest.mark.parametrize(("players", "seatings"), [(2, 6), (3, 6), (4, 36)])
    @pytest.mark.slow
    def test_every_bot_gets_every_seat_on_the_same_deals(self, players, seatings):
        bots = {"a": "greedy", "b": "casual", "c": "random"}
        found = cardkit.tournament("cqns", bots, players, 30, **RUN)
        assert len({tuple(report.games.seed) for report in found.reports.values()}) == 1
        sat = {
            sum(one[seat] == n for one in found.seatings)
            for n, seat in product(bots, range(players))
        }
        assert sat == {seatings // 3} and list(found.summary.index) == ["a", "b", "c"]
        assert found.summary.estimate.mean() == pytest.approx(1 / players, abs=0.02)
        assert "matters" in found.findings[0] and "Share of wins" in found._repr_html_()

    def test_equal_bots_and_a_search_bots_budget(self):
        found = cardkit.tournament("eins", {"a": "greedy", "b": "greedy"}, games=20, **RUN)
        assert list(found.summary.estimate) == [0.5, 0.5] and "No bot is clearly" in str(found)
        found = cardkit.tournament("eins", ["random", cardkit.SearchBot(4)], games=2, **RUN)
        assert "search (4 simulations a move)" in str(found)
        assert "(4 simulations" in str(cardkit.playtest("eins", games=1, bots=cardkit.SearchBot(4)))
        with pytest.raises(cardkit.CardkitError, match="a name of its own"):
            cardkit.tournament("eins", ["greedy", "greedy"])


class TestStarts:
    def test_from_a_position(self):
        report = cardkit.playtest("eins", position=FORK, games=10, **RUN)
        assert report.summary.estimate["win_share_0"] == 1 and "one position" in str(report)
        assert str(report.replay(3).history[0].move) in ("play -7S", "play -7H")

    def test_from_a_moment_of_a_saved_game(self, tmp_path):
        game = cardkit.play_out(cardkit.new_game("eins", 3, seed=4, hand_size=5))
        game.go_to(6)
        game.save(tmp_path / "g.json")
        report = cardkit.playtest(
            "eins", position=tmp_path / "g.json", games=40, bots="random", **RUN
        )
        assert report.games.equals(
            cardkit.playtest(game, games=40, bots="random", seed=1, workers=2).games
        )
        assert report.games.moves.nunique() > 1 and "from move 6" in str(report)
        for row in range(5):
            again = report.replay(row)
            assert (len(again.history), again.turns) == (
                report.games.moves[row],
                report.games.turns[row],
            )
            again.go_to(6)
            assert census(again.engine) == census(game.engine)
        with pytest.raises(cardkit.CardkitError, match=r"Rule set 'b'.*cannot reach that moment"):
            cardkit.compare(game, {"a": {}, "b": {"suits": 3}})
        with pytest.raises(cardkit.CardkitError, match="is over"):
            cardkit.playtest(cardkit.play_out(game))


MAKERS = {
    "playtest": lambda: cardkit.playtest(
        "awesome", games=5, metrics={"none": lambda g: None}, **RUN
    ),
    "comparison": lambda: cardkit.compare(
        "eins", {"a": {}, "b": {"hand_size": 3}}, games=20, primary="turns", **RUN
    ),
    "sweep": lambda: cardkit.sweep("cqns", {"deck": [USUAL, BLOCKING, ()]}, games=9, **RUN),
    "tournament": lambda: cardkit.tournament("eins", ["greedy", "casual"], games=9, **RUN),
    "review": lambda: cardkit.review([cardkit.play_out(cardkit.new_game("eins", seed=1))], 5),
}


class TestFiles:
    @pytest.mark.parametrize("kind", MAKERS)
    def test_results_come_back_whole(self, kind, tmp_path):
        (made := MAKERS[kind]()).save(tmp_path / "monday.report")
        loaded = cardkit.load_report(tmp_path / "monday.report")
        pd.testing.assert_frame_equal(loaded.summary, made.summary)
        assert (loaded.findings, loaded.csv_bytes(True)) == (made.findings, made.csv_bytes(True))
        assert getattr(loaded, "best", None) == getattr(made, "best", None)
        ours, theirs = (next(iter(one.by_name.values())) for one in (made, loaded))
        assert theirs.replay(0).log == ours.replay(0).log and theirs.moves().equals(ours.moves())

    def test_version_1_opens(self):
        loaded = cardkit.load_report(SAMPLE)
        assert list(loaded.reports) == ["printed", "short"] and loaded.primary == "turns"
        turns = json.loads(SAMPLE.read_bytes())["reports"]["short"]["columns"]["turns"]
        assert loaded.summary.value["short", "turns"] == pytest.approx(np.mean(turns))
        assert "26 December 2026" in loaded._repr_html_()

    def test_it_needs_none_of_the_games_code(self, tmp_path):
        with restored():
            cardkit.load_code(Path(__file__).parents[1] / "notebooks/examples/games.py")
            cardkit.playtest("kuhn", games=9, **RUN).save(tmp_path / "k.report")
        loaded = cardkit.load_report(tmp_path / "k.report")
        assert "room to bluff" in loaded._repr_html_() and "Player 1: " in loaded._repr_html_()
        with pytest.raises(cardkit.CardkitError, match=r"cannot be played again.*--load"):
            loaded.replay(0)

    def test_a_game_that_now_plays_differently_is_not_passed_off(self, tmp_path):
        cardkit.playtest("eins", games=3, **RUN).save(path := tmp_path / "e.report")
        path.write_text(path.read_text().replace('"greedy"', '"random"'))
        with pytest.raises(cardkit.CardkitError, match="comes out differently"):
            cardkit.load_report(path).moves()

    def test_last_weeks_compares_with_todays(self, tmp_path):
        run = {"bots": "random", "workers": 1}
        cardkit.playtest("eins", 3, 60, seed=7, **run).save(tmp_path / "monday.report")
        monday = cardkit.load_report(tmp_path / "monday.report")
        found = cardkit.compare("eins", {"monday": monday, "today": {"hand_size": 3}})
        fresh = cardkit.compare(
            "eins", {"monday": {}, "today": {"hand_size": 3}}, 3, 60, seed=7, **run
        )
        pd.testing.assert_frame_equal(found.summary, fresh.summary)
        today = cardkit.playtest("eins", 3, 400, seed=8, **run)
        apart = cardkit.compare("eins", {"monday": monday, "today": today}, primary="turns")
        error = np.hypot(*(one.games.turns.sem() for one in (monday, today)))
        row = apart.summary.loc["today", "turns"]
        assert row.high - row.estimate == pytest.approx(1.96 * error, rel=0.03)
        assert "The deals differ" in str(apart)
        with pytest.raises(cardkit.CardkitError, match="one number of players"):
            cardkit.compare("eins", {"a": monday, "b": cardkit.playtest("eins", 2, 2)})

    @pytest.mark.parametrize(
        ("old", "new", "cause"),
        [
            ('"version":1', '"version":3', "newer cardkit"),
            ("cardkit-report", "cardkit-record", "not a saved report"),
            ('"turns":[', '"turns":[1,', "do not fit together"),
            ('"seed":1', '"seed":"x"', "seed of printed"),
        ],
    )
    def test_a_bad_file_says_why(self, old, new, cause, tmp_path):
        (path := tmp_path / "bad.report").write_text(SAMPLE.read_text().replace(old, new, 1))
        with pytest.raises(cardkit.CardkitError, match=cause):
            cardkit.load_report(path)

    @given(data=st.data())
    def test_any_damage_opens_or_is_refused(self, data, tmp_path_factory):
        saved = place = json.loads(SAMPLE.read_bytes())
        while True:
            key = data.draw(
                st.sampled_from([*place] if isinstance(place, dict) else range(len(place)))
            )
            if not (
                isinstance(place[key], dict | list) and place[key] and data.draw(st.integers(0, 4))
            ):
                break
            place = place[key]
        place[key] = data.draw(st.sampled_from([None, -1, 99, "x", [], {}]))
        (path := tmp_path_factory.getbasetemp() / "damaged.report").write_text(json.dumps(saved))
        try:
            assert cardkit.load_report(path).findings[0].endswith(".")
        except cardkit.CardkitError as error:
            assert "report" in str(error) or "metric" in str(error)


def test_a_page_has_a_title_a_date_the_verdict_the_moves_and_the_rules(tmp_path):
    found = MAKERS["comparison"]()
    found.to_html(tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    longest = found.reports["b"].replay(found.reports["b"].notable["longest"])
    wanted = [
        "<title>Eins: a comparison",
        str(found.reports["a"].setup.day.year),
        "named beforehand",
        "Findings",
        longest.ending(),
        "The rules",
        "3 cards",
    ]
    assert re.search(".*".join(map(re.escape, wanted)), page, re.S)
    shown, _ = DisplayFormatter().format(found)
    assert set(shown) == {"text/plain", "text/html", "image/png"}
    table = cardkit.lab(found)
    assert json.loads(downloaded(table, "playtest.report"))["kind"] == "comparison"
    do(table, "notable", "1:0")
    assert table.game.rules.hand_size == 3


class TestBots:
    def test_greedy_but_hoard_zeros(self):
        class Hoarder(cardkit.GreedyBot):
            def choose(self, view, moves, rng):
                kept = [move for move in moves if all(card.number for card in move.cards)]
                return super().choose(view, kept or moves, rng)

        for name in ("eins", "absolute"):
            game = cardkit.play_out(cardkit.new_game(name, seed=2), [Hoarder(), "random"])
            for at, (seat, move, *_) in enumerate(game.history):
                if not seat and not all(card.number for card in move.cards):
                    game.go_to(at)
                    assert all(m.cards and not m.cards[0].number for m in game.legal_moves())
        same = (
            cardkit.playtest("absolute", games=2, bots=b, **RUN)
            for b in ("greedy", cardkit.GreedyBot())
        )
        assert next(same).games.equals(next(same).games)

    @pytest.mark.parametrize(("name", "games"), [("eins", 250), ("absolute", 12)])
    def test_casual_lies_between_random_and_greedy_and_is_the_easy_one(self, name, games):
        short = {"rounds": 1, "turn_limit": 12} if name == "absolute" else {}
        found = cardkit.tournament(
            name, ["random", "casual", "greedy"], games=games, **RUN, **short
        )
        assert list(found.summary.index) == ["greedy", "casual", "random"]
        do(table := cardkit.table(cardkit.new_game(name)), "panel", "players")
        assert "casual bot (easy)" in text(table)

    def test_search_remembers_a_card_that_was_taken_and_a_card_that_was_lacking(self):
        position = {"hands": [["+1S", "+2S"], ["+3S", "+4S"]], "top": "+9D"}
        game = played(
            cardkit.new_game("absolute", position=position), "draw discard", "discard +1S"
        )
        for seed in range(5):
            assert "+9D" in map(str, game.view(1).sample(Random(seed)).engine.hands[0])
        position = {
            "hands": [["+7H", "+7S", "+7C", "+3D"], ["+2S"]],
            "top": "+7D",
            "stock": ["+4S", "+5C"],
        }
        game = played(cardkit.new_game("eins", position=position), "play +7H", "draw")
        assert any(isinstance(e, cardkit.LookedFor) and not e.found for e in game.tree.now.events)

    def test_search_finds_a_line_that_its_rule_of_thumb_never_plays(self, own_games):
        @cardkit.add_game
        class Lock(cardkit.Engine):
            player_counts, tried = (1,), ()

            def cards(self):
                return []

            def set_up(self):
                pass

            def moves(self, seat):
                return [*"abc"]

            def play(self, seat, move):
                self.tried += (move.verb,)
                if len(self.tried) == 3:
                    self.finish([0] if self.tried == (*"cab",) else [])

        # One line of 27 wins, and the tree stays on it.
        hint = cardkit.hint(cardkit.new_game("lock", seed=1), cardkit.SearchBot(400))
        won, deals = map(int, re.search(r"won (\d+) of (\d+)", hint.reason).groups())
        assert str(hint.move) == "c" and won > deals / 2

    def test_a_hint_says_what_the_move_does_and_how_it_fared(self):
        position = {"hands": [["-7S", "+7H"], ["+1H"]], "top": "+7D", "stock": ["+5C"]}
        game = cardkit.new_game("eins", position=position, seed=1)
        reason = cardkit.hint(game, cardkit.SearchBot(40)).reason
        assert re.fullmatch(
            r"You go again.* won 20 of 20 imagined games.*“play \+7H”, won 1?\d\.", reason
        )
