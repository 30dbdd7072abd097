"""Bots learn a game that they have never seen, and a report says only what is true of it."""

import os
import pickle
import signal
import subprocess
import sys
from collections import Counter
from itertools import permutations
from pathlib import Path

import numpy as np
import psutil
import pytest
from helpers import record
from servers import wait_until
from taps import do, text

import cardkit
from cardkit.analysis.estimates import Ratio, estimate
from cardkit.analysis.playtests import _orders
from cardkit.bots import practice
from cardkit.core.stopping import Stop

RUN = {"seed": 1, "workers": 1}
slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def games(own_games):
    cardkit.load_code(Path(__file__).with_name("learnt_games.py"))


class Steal(cardkit.EinsRules):
    """Once, you may put three of your cards under the stock."""

    used = ()

    def moves(self, seat):
        may = seat not in self.used and len(self.hands[seat]) > 3 and seat == self.current
        return [*super().moves(seat), "dump"] if may else super().moves(seat)

    def play(self, seat, move):
        if move != "dump":
            return super().play(seat, move)
        self.used += (seat,)
        for card in self.hands[seat][:3]:
            self.transfer(card, self.hands[seat], self.stock, bottom=True)


class Resign(cardkit.EinsRules):
    """You may give up."""

    def moves(self, seat):
        return [*super().moves(seat), "resign"]

    def play(self, seat, move):
        return self.finish(1 - seat) if move == "resign" else super().play(seat, move)


class TestLearning:
    @slow
    def test_it_pushes_its_luck_sensibly(self, full_practice):
        report = cardkit.playtest("luck", games=200, skill=True, **RUN)
        assert report.summary.low["skill"] > 0.8 and "clearly beat random" in str(report)
        # Banking at about 17 makes 11 points a turn, and so about ten turns in all.
        assert 7 < report.summary.estimate["turns"] < 14

    def test_it_learns_the_same_however_often_it_is_interrupted(self):
        rules = cardkit.new_game("draft", odd=5).rules
        straight, broken = practice.Practice(rules, 3, 1), practice.Practice(rules, 3, 1)
        with Stop(0).applied():
            assert not broken.go_on().weights
            broken.step()
        assert broken.go_on().weights == straight.go_on().weights != {}
        assert practice.Practice(rules, 3, 2).go_on().weights != straight.policy.weights

    def test_a_table_has_a_move_and_a_hint_with_no_time_to_practise(self, monkeypatch):
        monkeypatch.setattr("cardkit.bots.THINKING_SECONDS", 0)
        table = cardkit.table(cardkit.new_game("draft", odd=7), ["human", "greedy", "search"])
        do(table, "hint")
        assert "Try: " in text(table)
        table.game.play(table.game.legal_moves()[0])
        do(table, "tick")
        do(table, "tick")
        assert len(table.game.history) == 3

    def test_what_it_has_learnt_travels(self):
        policy = practice.Practice(cardkit.new_game("eins", variants=[Steal]).rules, 2, 0).go_on()
        assert pickle.loads(pickle.dumps(policy)).weights == policy.weights != {}

    @slow
    def test_workers_give_the_same_games(self, some_practice):
        one, two = (cardkit.playtest("draft", games=400, odd=3, seed=1, workers=n) for n in (1, 2))
        assert one.games.equals(two.games) and one.findings == two.findings

    @slow
    def test_workers_learn_the_same(self, full_practice, examples, monkeypatch):
        monkeypatch.setattr("cardkit.analysis.running.SLOW_PRACTICE", 0)
        apart = cardkit.playtest("kuhn", games=200, seed=1, workers=2)
        rules = cardkit.new_game("kuhn").rules
        assert practice.practice_of(rules, 2, 3).games == 0  # None were played here.
        assert apart.setup.learners == 4
        practice.practice_of.cache_clear()
        assert apart.games.equals(cardkit.playtest("kuhn", games=200, **RUN).games)

    def test_a_check_does_not_wait_for_practice(self, full_practice, examples):
        cardkit.check("kuhn")
        assert practice.practice_of.cache_info().currsize == 0

    @slow
    def test_a_stand_off_ends(self, some_practice):
        @cardkit.add_game
        class Summit(cardkit.Engine):
            """Whoever takes the last step wins, so nobody wants to take the one before it."""

            height = 0

            def cards(self):
                return []

            def set_up(self):
                pass

            def moves(self, seat):
                return ["climb", "rest"]

            def play(self, seat, move):
                self.height += move == "climb"
                if self.height == 2:
                    self.finish(seat)
                self.end_turn()

        rules = cardkit.new_game("summit").rules
        for learner in range(4):  # It has come to think that resting is far better.
            practice.practice_of(rules, 2, learner).go_on().weights["rest", ()] = 10
            practice.practice_of(rules, 2, learner).policy.looks_ahead = False
        assert set(cardkit.playtest("summit", 2, 40, **RUN).games.outcome) == {"won"}

    @slow
    def test_a_good_new_move_is_made(self, some_practice):
        report = cardkit.playtest("eins", 2, 60, variants=[Steal], **RUN)
        assert report.moves().chosen["dump"] > 80  # of the 120 that there could be

    @slow
    def test_a_comparison_says_that_a_bad_one_is_not(self, some_practice):
        found = cardkit.compare("eins", {"a": {}, "b": {"variants": [Resign]}}, 2, 60, **RUN)
        assert "the move “resign” was " in str(found) and "“pass”" not in str(found)

    def test_progress_is_told(self, some_practice):
        seen = []
        watcher = cardkit.analysis.running.Watcher(lambda *at: seen.append((watcher.doing, *at)))
        cardkit.playtest("draft", games=5, odd=2, progress=watcher, **RUN)
        assert ("The bots are practising…", 0, 400) in seen and seen[-1] == ("", 5, 5)

    def test_an_interval_allows_for_the_luck_of_learning(self):
        rng, learner, covered = np.random.default_rng(0), np.arange(400.0) % 4, Counter()
        for _ in range(300):
            values = 10 + rng.normal(size=4)[learner.astype(int)] + rng.normal(size=400)
            for told in (None, learner):
                found = estimate(Ratio(values, np.ones(400), learner=told))
                covered[told is None] += found.low < 10 < found.high
        assert covered[False] > 270 and covered[True] < 100


class TestVerdicts:
    def test_bots_that_are_no_better_than_chance_claim_nothing(self, some_practice):
        report = cardkit.playtest("pointless", games=200, skill=True, **RUN)
        assert report.findings[0].startswith("The bots play no better than random")
        assert not any(word in str(report) for word in ("not fair", "Skill", "Moves in a game"))
        found = cardkit.compare("pointless", {"a": {}, "b": {"odds": 5}}, games=50, **RUN)
        assert found.findings[0].startswith("The bots play no better than random")

    def test_a_cooperative_game_may_be_hard(self):
        report = cardkit.playtest("crew", games=400, **RUN)
        assert report.summary.low["won"] < 0.4 < report.summary.high["won"]
        assert "of their games together" in report.findings[0] and "work" not in str(report)
        assert cardkit.sweep("crew", {"odds": [1, 3, 7]}, {"won": 0.3}, **RUN).best == {"odds": 3}

    def test_teams_have_win_rates(self, tmp_path):
        report = cardkit.playtest("pairs", games=400, odds=2, **RUN)
        assert report.summary.low["team_wins_1"] < 0.8 < report.summary.high["team_wins_1"]
        assert report.findings[0].startswith("The teams are not fair: seats 1 and 3 win")
        assert "tied" not in str(report) and "Win share" in report._repr_html_()
        report.save(tmp_path / "a.report")
        assert cardkit.load_report(tmp_path / "a.report").findings == report.findings

    @pytest.mark.parametrize(
        ("name", "teams"),
        [("untold_pairs", "((0, 2), (1, 3))"), ("untold_crew", "((0, 1, 2, 3),)")],
    )
    def test_groups_that_are_not_declared_are_pointed_out(self, name, teams):
        report = cardkit.playtest(name, games=100, **RUN)
        assert f"teams = {teams}" in report.findings[0]
        assert "tied" not in str(report) and "not work" not in str(report)

    def test_a_draw_is_half_a_win(self, some_practice):
        @cardkit.add_game
        class Level(cardkit.Engine):
            """Each says high or low. High beats low."""

            def cards(self):
                return []

            def set_up(self):
                pass

            def moves(self, seat):
                return ["high", "low"]

            def play(self, seat, move):
                self.score(seat, int(move == "high"))
                self.end_turn()
                if self.turns == 2:
                    self.finish()

        report = cardkit.playtest("level", games=20, **RUN)
        assert report.findings[0].startswith("All the players share the win in 100.0%")
        assert report.setup.strength.won == 0.5 and report.setup.strength.better

    def test_what_cannot_be_measured_is_left_out(self):
        report = cardkit.playtest("draft", games=30, bots="random", **RUN)
        assert "Comebacks cannot be measured" in str(report) and "behind" not in str(report)
        assert report.summary.estimate[["comeback", "lead_changes"]].isna().all()

    @pytest.mark.parametrize("seats", range(2, 7))
    def test_any_two_bots_have_any_two_seats_equally_often(self, seats):
        orders = _orders(tuple("abcdef"[:seats]))
        places = Counter((order.index("a"), order.index("b")) for order in orders)
        assert places.keys() == set(permutations(range(seats), 2)) and len({*places.values()}) == 1
        assert len(orders) <= 60

    def test_no_bot_always_follows_the_generous_one(self):
        def always(move):
            return type("Always", (cardkit.Bot,), {"choose": lambda *_: move})()

        bots = {"giver": always("give"), "b": always("keep"), "c": always("keep")}
        found = cardkit.tournament("helping", bots, games=2, **RUN)
        assert found.summary.estimate.to_dict() == {"b": 0.5, "c": 0.5, "giver": 0}
        assert ",," not in str(found)

    def test_the_same_rules_are_no_fairer(self):
        found = cardkit.compare("cqns", {"A": {}, "B": {}}, 2, 100, primary="seat_gap", **RUN)
        assert found.findings[0].endswith("no fairer and no less fair. Neither is fair.")

    def test_a_game_that_was_saved_twice_is_reviewed_once(self):
        game = cardkit.play_out(cardkit.new_game("eins", seed=1, names=["Ana", "Bo"]))
        game.rate(4, "Fun", seat=1)
        other = cardkit.play_out(cardkit.new_game("eins", seed=1, names=["Cy", "Di"]))
        found = cardkit.review([game, other, game.copy()], games=5, **RUN)
        assert [record(one) for one in found.people.records] == [record(game), record(other)]
        assert found.notes[["text", "stars", "author"]].values.tolist() == [["Fun", 4, "Bo"]]
        assert "4 stars from <bdi>Bo" in found._repr_html_()


class TestCards:
    def test_a_report_of_version_2_opens(self):
        report = cardkit.load_report(Path(__file__).with_name("samples") / "playtest-v2.report")
        assert report.setup.strength.better and report.cards().index[0] == "odd"

    @slow
    def test_a_planted_card_is_named(self, some_practice, tmp_path):
        report = cardkit.playtest("draft", games=500, odd=5, **RUN)
        cards = report.cards()
        assert cards.index[0] == "odd" and cards.pick_rate["odd"] > 0.9
        assert "Far too strong, by what being dealt one adds to a win: “odd”" in str(report)
        assert "Nearly always taken, when there was a choice: “odd”" in str(report)
        assert "What each card is worth" in report._repr_html_()
        report.save(tmp_path / "a.report")
        assert cardkit.load_report(tmp_path / "a.report").cards().equals(cards)

    @slow
    def test_equal_cards_are_not(self, some_practice):
        report = cardkit.playtest("draft", games=500, **RUN)
        assert "“" not in str(report) and report.cards().worth.abs().max() < 0.08

    def test_worth_is_what_the_deal_adds(self, examples):
        """In Kuhn poker with no folding, the king always wins. Another card wins 1 time in 4."""

        class Caller(cardkit.Bot):
            def choose(self, view, moves, rng):
                return moves[0]

        cards = cardkit.playtest("kuhn", games=600, bots=Caller(), **RUN).cards()
        for card, worth in {"K♠": 0.75, "Q♠": 0, "J♠": -0.75}.items():
            assert cards.worth[card] == pytest.approx(worth, abs=0.08)

    def test_a_built_in_game_has_them_too(self):
        assert len(cardkit.playtest("eins", games=30, **RUN).cards()) > 20


@slow
@pytest.mark.skipif(sys.platform == "win32", reason="It needs SIGKILL.")
def test_workers_end_with_a_playtest_that_is_killed():
    code = "import cardkit; cardkit.playtest('absolute', 4, 100_000, workers=2)"
    parent = subprocess.Popen([sys.executable, "-c", code])
    wait_until(lambda: len(psutil.Process(parent.pid).children()) > 2, 30)
    children = psutil.Process(parent.pid).children()
    os.kill(parent.pid, signal.SIGKILL)
    parent.wait()

    def running(process):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    wait_until(lambda: not any(map(running, children)), 30)
