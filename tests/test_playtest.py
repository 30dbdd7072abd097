import csv
import json
import re
import statistics
import subprocess
import sys
from random import Random

import numpy as np
import pandas as pd
import pytest
from servers import wait_until
from taps import do, downloaded, text

import cardkit
from cardkit.analysis import estimates
from cardkit.analysis.estimates import Ratio
from cardkit.analysis.running import Watcher
from cardkit.core.catalog import GAMES


def quick(game="eins", games=200, **settings):
    return cardkit.playtest(
        game, games=games, **{"seed": 1, "bots": "random", "workers": 1} | settings
    )


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("bots", ["random", "greedy"])
@pytest.mark.slow
def test_a_row_is_the_game_that_it_replays(name, bots):
    report = quick(name, 6, players=3, bots=bots)
    for row in report.games.itertuples():
        game = report.replay(row.Index)
        assert (game.seed, len(game.history), game.turns) == (row.seed, row.moves, row.turns)
        assert (tuple(game.winners), game.outcome) == (row.winners, row.outcome)
    turns = [report.replay(row).turns for row in range(6)]
    half = 2.5706 * statistics.stdev(turns) / 6**0.5  # Student's t, for 5 degrees of freedom
    found = report.summary.loc["turns", ["estimate", "high"]]
    assert list(found) == pytest.approx([np.mean(turns), np.mean(turns) + half], abs=0.01)
    assert all(definition.endswith(".") for definition in report.summary.definition)
    assert f"3 {bots} bots" in report.findings[-1]


def test_metrics_agree_with_counts_made_from_the_games():
    def reversals(game):
        return sum("sign changed" in sentence for sentence in game.log)

    def choices(game):
        total = 0
        for move in range(len(game.history)):
            game.go_to(move)
            total += len(game.legal_moves())
        return total

    def margin(game):
        return sorted(game.view().hand_sizes)[1]

    mine = {"my_reversals": reversals, "my_choices": choices, "my_margin": margin}
    report = quick(games=30, players=3, metrics=mine)
    for name in ("reversals", "choices", "margin"):
        assert list(report.games[name]) == list(report.games[f"my_{name}"])
    total = report.games.sum(numeric_only=True)
    assert report.summary.estimate["choices"] == pytest.approx(total["choices"] / total["moves"])


def test_lead_changes_and_comebacks():
    state = cardkit.new_game("eins", position={"hands": [["+1S"], ["+2S", "+3S"]], "top": "+4S"})
    state.play("play +1S")
    drama = cardkit.analysis.simulate._drama
    assert drama(state.engine, [[-5, -6], [-5, -4], [-3, -3], [-2, -3]]) == (2, 2, True)
    assert drama(state.engine, [[-5, -5], [-4, -5], [-3, -3]]) == (2, 0, False)


def test_each_variants_bite_is_counted_only_under_it():
    bites = dict(
        zip(
            GAMES["absolute"].variants,
            ["held_back", "carried", "squeezed", "penalties", "carried"],
            strict=True,
        )
    )
    for variant, bite in {None: None, **bites}.items():
        found = quick("absolute", 12, bots="greedy", variants=variant).summary.estimate
        assert {name for name in bites.values() if found[name]} == {bite} - {None}


def test_a_game_that_is_cut_off_is_no_draw():
    report = quick(move_limit=30)
    cut, found = report.games.outcome == "cut_off", report.summary.estimate
    assert 0 < cut.sum() < 200 and (report.games.moves[cut] == 30).all()
    assert (found["tied"], found["blocked"], found["cut_off"]) == (0, 0, cut.mean())
    assert found["win_share_0"] + found["win_share_1"] == pytest.approx(1)
    assert "No game finished" in quick(move_limit=1, games=1)._repr_html_()


class TestIntervals:
    @pytest.mark.slow
    def test_they_cover_known_values_95_times_in_100(self):
        def first_card(game):
            return game.tree.line[0].engine.hands[0][0]

        metrics = {"card": first_card}
        games = quick("cqns", 400 * 40, metrics=metrics, move_limit=1).games
        cards = games["card"].to_numpy().reshape(400, 40)
        ones = np.ones(40)
        # The deck 1 2 2 3 3 4 4 5 has a mean of 3. The 3s are a quarter, and half the odd ones.
        truths = [
            (3, lambda c: Ratio(c, ones)),
            (1 / 4, lambda c: Ratio((c == 3) * 1.0, ones, share=True)),
            (1 / 2, lambda c: Ratio((c == 3) * 2.0, c % 2 * 2, share=True)),
        ]
        for truth, ratio in truths:
            found = [estimates.estimate(ratio(sample)) for sample in cards]
            assert 0.915 <= np.mean([low <= truth <= high for _, low, high in found]) <= 0.985

    def test_paired_ones_cover_too_and_are_narrower(self):
        rng, ones, covered = np.random.default_rng(1), np.ones(100), []
        for _ in range(1000):
            deal = rng.normal(30, 10, 100)
            found = estimates.difference(
                Ratio(deal + rng.normal(2, 1, 100), ones), Ratio(deal, ones)
            )
            covered.append(found.low <= 2 <= found.high)
            assert found.high - found.low < 1
        assert 0.93 <= np.mean(covered) <= 0.97

    def test_fair_seats_are_seldom_called_unfair(self):
        rng, ones = np.random.default_rng(2), np.ones(200)
        alarms = 0
        for winners in rng.integers(0, 4, (400, 200)):
            seats = [Ratio((winners == seat) * 1.0, ones, True) for seat in range(4)]
            alarms += estimates.widest_gap(seats).low > 0
        assert alarms <= 400 * 0.06

    def test_what_never_happened_is_not_certain(self):
        assert quick(games=50).summary.high["blocked"] > 0.05


def test_a_planted_unfair_rule_is_found():
    rule_sets = {"usual": {}, "one card a turn": {"turn": "single"}}
    found = cardkit.compare("cqns", rule_sets, games=300, seed=1, bots="random", workers=1)
    row = found.summary.loc["one card a turn", "win_share_0"]
    assert row.clear and row.low > 0.1
    assert "not fair: seat 1" in found.reports["one card a turn"].findings[0]


@pytest.mark.slow
def test_rule_sets_that_differ_in_nothing_that_matters_are_not_called_different():
    # The same cards in another order shuffle differently, so the games are not the same.
    rule_sets = {"usual": {}, "reordered": {"deck": [3, 5, 2, 4, 1, 3, 4, 2]}}
    found = [
        cardkit.compare("cqns", rule_sets, games=150, seed=seed, bots="random", workers=1)
        for seed in range(40)
    ]
    quiet = [one for one in found if not one.summary.clear.any()]
    # At the promised rate of 5%, six or more alarms in forty would be a 1.4% chance.
    assert len(quiet) > 34 and "no clear difference" in quiet[0].findings[0]
    assert quiet[0].summary.estimate.abs().sum() > 0


def test_skill():
    report = quick("cqns", 100, skill=True)
    assert report.summary.low["skill"] > 0.5 and "Skill pays" in report.findings[1]
    assert "not clearly" in quick(skill=["random", "random"]).findings[1]
    assert "clearly loses" in quick(skill=["random", "greedy"]).findings[1]


def test_a_sweep_ranks_and_confirms_on_fresh_deals():
    grid = {"hand_size": [7, 2, 30], "players": [2, 4]}
    found = cardkit.sweep(
        "eins", grid, {"turns": "min"}, games=100, seed=1, bots="random", workers=1
    )
    assert found.best["hand_size"] == 2 and list(found.summary["rank"]) == [1, 2, 3, 4, 5]
    first = found.reports[found.summary.index[0]]
    assert set(first.games.seed).isdisjoint(found.confirmation.games.seed)
    assert "Left out, “Cards dealt: 30; Players: 4”" in found.findings[-2]
    assert found.comparisons[2].summary.loc[("hand_size = 2, players = 2", "turns"), "clear"]
    assert "All settings" in found._repr_html_()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: quick(games=0), "games"),
        (lambda: quick(workers=0), "workers"),
        (lambda: quick(handsize=3), "hand_size"),
        (lambda: quick("awesome", bots="search"), "does not play"),
        (lambda: quick(metrics={"turns": len}), "already a metric"),
        (lambda: quick(metrics={"mine": len}), r"seed \d+: the metric mine raised"),
        (lambda: quick().replay(200), "row"),
        (lambda: cardkit.compare("eins", {"a": {}}), "2 to 200"),
        (lambda: cardkit.compare("eins", {"a": {}, "b": {"wrap": True}}), "Rule set 'b'"),
        (lambda: cardkit.sweep("eins", {"hand_size": 5}), "a list"),
        (lambda: cardkit.sweep("eins", {"hand_size": [5]}, {"turn": 3}), "Did you mean 'turns'"),
    ],
)
def test_bad_requests(call, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        call()


def own_classes():
    """Defined in a function, they can only be pickled by value, like those of a notebook cell."""

    class Anything(cardkit.EinsRules):
        def matches(self, card, top):
            return card.sign == top.sign or super().matches(card, top)

    class Last(cardkit.Bot):
        def choose(self, view, moves, rng):
            return moves[-1] if rng.random() < 0.5 else moves[0]

    return {"variants": [Anything], "bots": [Last(), "greedy"], "metrics": {"n": lambda g: g.turns}}


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_results():
    settings = own_classes()
    pd.testing.assert_frame_equal(quick(**settings).games, quick(workers=2, **settings).games)


@pytest.mark.slow
def test_a_cluster_gives_the_same_results():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **local) as cluster, Client(cluster) as client:
        found = quick(workers=client, **own_classes()).games
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    pd.testing.assert_frame_equal(found, quick(**own_classes()).games)


class Fragile(cardkit.Bot):
    def choose(self, view, moves, rng):
        return moves[0] if len(view.hand) < 12 else 1 / 0


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.slow
def test_a_bot_that_raises_names_its_game_and_seed(workers):
    with pytest.raises(cardkit.CardkitError, match=r"Eins, seed \d+.*Fragile.*ZeroDivisionError"):
        quick(bots=Fragile(), games=3000, workers=workers)


def test_stopping_keeps_what_is_done():
    watcher = Watcher(lambda done, total: done > 20 and watcher.stop.set())
    report = quick(games=10**6, progress=watcher)
    assert "stopped early" in report.findings[1]
    pd.testing.assert_frame_equal(report.games, quick(games=len(report.games)).games)


class TestCheck:
    def test_an_illegal_move(self):
        class Cheat(cardkit.Bot):
            def choose(self, view, moves, rng):
                return "draw"

        with pytest.raises(cardkit.CheckFailed, match="cannot draw") as caught:
            cardkit.check("eins", bots=Cheat())
        game = cardkit.new_game("eins", caught.value.players, seed=caught.value.seed)
        for seat, move in caught.value.moves:
            game.play(move, seat)
        assert game.why_not("draw")

    def test_a_bot_that_does_not_repeat(self):
        class Wild(cardkit.Bot):
            own = Random(1)

            def choose(self, view, moves, rng):
                return self.own.choice(moves)

        with pytest.raises(cardkit.CheckFailed, match="randomness from its rng"):
            cardkit.check("cqns", bots=Wild())

    def test_a_rule_that_never_ends_or_raises(self):
        class Stuck(cardkit.EinsRules):
            def matches(self, card, top):
                return False

        class Broken(cardkit.AbsoluteRules):
            def set_score(self, cards):
                return cards[7].number

        with pytest.raises(cardkit.CheckFailed, match="had not ended"):
            cardkit.check("eins", variants=[Stuck], zeros=0, move_limit=50)
        with pytest.raises(cardkit.CheckFailed, match=r"(?s)IndexError.*seed=\d+"):
            cardkit.check("absolute", variants=[Broken])


def test_search_sees_a_win_that_needs_planning():
    # Only starting with -3H gives a chain of sign changes through the whole hand.
    position = {"hands": [["-3H", "-5H", "+3S", "-9S", "+9H"], ["+1H"]], "top": "+7H"}
    game = cardkit.new_game("eins", position=position, seed=1)
    assert cardkit.play_out(game, ["search", "greedy"]).winners == [0]


def test_winning_chances_end_with_the_winner():
    game = cardkit.play_out(cardkit.new_game("eins", seed=1, names=["$a^$", "_b"]))
    figure = cardkit.draw_chances(game, playouts=5)
    assert [line.get_ydata()[-1] for line in figure.axes[0].lines] == game.scores
    assert "<svg" in figure.svg()


def test_exports_keep_text_as_text(tmp_path):
    names = ["=1+1", "<img src=x> $\\frac$"]
    found = cardkit.compare("eins", dict.fromkeys(names[::-1], {}), games=20, seed=1, workers=1)  # noqa: RUF024
    found.to_csv(tmp_path / "r.csv")
    found.to_html(tmp_path / "r.html")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        assert {row["rules"] for row in csv.DictReader(file)} == {"'=1+1"}
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "&lt;img src=x&gt;" in page and "<script" not in page
    assert {url[:11] for url in re.findall(r'<img src="(.*?)"', page)} == {"data:image/"}


def test_the_lab_runs_and_opens_a_game():
    table = cardkit.lab()
    do(table, "choose", "eins")
    form = {"players": "3", "bots": "random", "games": "50", "seed": "1", "B:hand_size": "99"}
    do(table, "use", "run", **form)
    assert "Rules B" in text(table)
    do(table, "use", "run", **form | {"B:hand_size": "2"})
    wait_until(lambda: "Findings" in text(table))
    rows = list(csv.DictReader(downloaded(table, "games.csv").decode("utf-8-sig").splitlines()))
    do(table, "notable", re.search(r'"notable" data-arg="(.*?)"', table._html)[1])
    table.game.go_to(-1)
    assert table.game.turns == max(int(row["turns"]) for row in rows if row["rules"] == "A")
    do(table, "back")
    do(table, "use", "B", **form | {"B:hand_size": "2"})
    assert table.game.view().hand_sizes == (2, 2, 2)


@pytest.mark.slow
def test_the_command_line(tmp_path):
    def command(*words):
        return subprocess.run(
            [sys.executable, "-m", "cardkit", *words], capture_output=True, text=True
        )

    run = ["--games", "300", "--seed", "1", "--bots", "random", "--json"]
    found = json.loads(command("playtest", "eins", "--set", "hand_size=3", *run).stdout)
    turns = next(row for row in found["summary"] if row["metric"] == "turns")
    assert turns["estimate"] == pytest.approx(quick(games=300, hand_size=3).games.turns.mean())
    cardkit.save_rules(tmp_path / "short.rules", "eins", hand_size=2)
    sets = ["usual", str(tmp_path / "short.rules"), "hand_size=2 reverse=never"]
    found = json.loads(command("compare", "eins", *sets, *run).stdout)
    assert [row["clear"] for row in found["summary"] if row["metric"] == "turns"] == [True, True]
    assert "Did you mean" in command("playtest", "eins", "--set", "handsize=3").stderr
