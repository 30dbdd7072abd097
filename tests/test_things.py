"""The store, and the pages that keep their work in it. A new widget stands for a reload."""

import base64
import json
import os
import re
from functools import partial
from pathlib import Path

import pytest
from helpers import record, wander
from hypothesis import given, settings
from hypothesis import strategies as st
from servers import wait_until
from taps import do, downloaded, page, text

import cardkit
from cardkit import things
from cardkit.core.saving import to_bytes
from cardkit.decks import reading
from cardkit.things import Thing, Things
from cardkit.ui.actions import BadAction
from cardkit.ui.pages.lobby import LobbyPage
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.platform import Platform
from cardkit.ui.router import Message, Router

SAMPLES = Path(__file__).with_name("samples")
DECK = (SAMPLES / "deck.csv").read_text(encoding="utf-8")
LAB = {"players": "2", "bots": "random", "games": "20", "seed": "1"}


def at(address=""):
    table = cardkit.lobby()
    do(table, "hello", address)
    return table


def reloaded(table):
    return at(page(table).address)


def listed(table):
    return page(table).things.listed()


def move(table):
    do(table, "move", str(table.game.legal_moves(0)[0]))


def playing(name="eins"):
    do(table := at(), "start", name)
    move(table)
    return table


def mark(table):
    return re.search(r'name="mark" value="(.*?)"', table._html)[1]


class TestStore:
    def test_version_1_opens(self, tmp_path):
        (tmp_path / "own").mkdir()
        sample = (SAMPLES / "game-v1.thing").read_bytes()
        (tmp_path / "own" / "0123456789abcdef.thing").write_bytes(sample)
        thing, data = Things(tmp_path).open("0123456789abcdef", "game")
        assert (thing.name, thing.notes, json.loads(data)["game"]) == ("Monday", 1, "eins")

    @settings(max_examples=30)
    @given(st.lists(st.tuples(st.integers(0, 2), st.binary(max_size=9)), min_size=1, max_size=8))
    def test_no_tab_overwrites_what_another_saved_last(self, tmp_path_factory, writes):
        store, last = Things(tmp_path_factory.mktemp("things")), {}
        store.save(first := Thing(kind="deck"), b"first")
        tabs = [store.open(first.id)[0] for _ in range(3)]
        for tab, data in writes:
            last[tab] = bytes([tab]) + data + b"\n"
            store.save(tabs[tab], last[tab])
        assert {tab: store.open(tabs[tab].id)[1] for tab in last} == last

    def test_a_damaged_file_is_listed_and_can_be_downloaded(self, data_folder):
        table = playing()
        (data_folder / "things" / "own" / f"{'a' * 16}.thing").write_bytes(b"{oops\nmore")
        do(table, "goto", "things")
        assert "damaged" in text(table) and "Eins" in text(table)
        assert downloaded(table, "a" * 16) == b"{oops\nmore"

    def test_a_full_store_refuses_and_loses_nothing(self, monkeypatch):
        monkeypatch.setattr(things, "MOST_THINGS", 4)
        tables = [playing() for _ in range(5)]
        assert "not being saved" in text(tables[-1]) and "data-at-risk" in tables[-1]._html
        do(tables[-1], "goto", "things")
        assert "data-at-risk" in tables[-1]._html
        do(tables[-1], "back")
        assert record(reloaded(tables[0]).game) == record(tables[0].game)
        page(tables[0]).things.delete(page(tables[0]).thing.id)
        page(tables[1]).things.delete(page(tables[1]).thing.id)
        do(tables[-1], "ping")
        assert record(reloaded(tables[-1]).game) == record(tables[-1].game)

    def test_visitors_share_a_limit_that_spares_the_owner(self, tmp_path, monkeypatch):
        monkeypatch.setattr(things, "VISITORS_BYTES", 500)
        Things(tmp_path, "one").save(Thing(kind="deck"), b"x" * 500)
        with pytest.raises(cardkit.CardkitError, match="no more room"):
            Things(tmp_path, "another").save(Thing(kind="deck"), b"x")
        Things(tmp_path).save(Thing(kind="deck"), b"x")

    @pytest.mark.parametrize("address", ["game={}", "game=../own/{}", "story={}", "report={}"])
    def test_nobody_else_opens_a_game(self, address, monkeypatch):
        mine = page(playing()).thing.id
        monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", '["stranger"]')
        table = at(address.format(mine))
        assert table.game is None and "not among your things" in text(table)


class TestGames:
    def test_an_untouched_deal_outlasts_a_reload_but_is_not_listed(self):
        do(table := at(), "start", "eins")
        assert record(reloaded(table).game) == record(table.game) and listed(table) == []

    def test_an_annotated_game_outlasts_many_rule_changes_and_each_reads_differently(self):
        table = playing()
        do(table, "note", mark=mark(table), note="why?")
        for size in range(1, 7):
            do(table, "rules", "same", hand_size=str(size), must_play="on")
        assert [(one.rules, one.notes) for one in listed(table)] == [
            *((f"Cards dealt: {size}", 0) for size in range(6, 0, -1)),
            ("", 1),
        ]

    def test_naming_downloading_and_deleting(self):
        table = playing()
        id, game = page(table).thing.id, table.game
        do(other := at("things"), "rename", id, name="<b>Monday</b>")
        do(table, "tick")
        do(other, "more")
        assert "&lt;b&gt;Monday" in other._html and len(listed(table)) == 1
        assert do(other, "download", id)["name"] == "b-monday-b.json"
        assert downloaded(other, id) == to_bytes(game)
        do(other, "delete", id)
        assert "Nothing yet" in text(other)

    @pytest.mark.parametrize("address", ["play=absolute&variants=rising_tides", "play=eins"])
    def test_a_saved_game_opens_after_another_games_variant(self, address):
        class Backwards(cardkit.EinsRules):
            def reverses(self, card, top):
                return True

        saved = playing("awesome")
        table = at(address)
        table._router.platform.variants += (Backwards,)
        do(table, "goto", page(saved).address)
        assert record(table.game) == record(saved.game)

    def test_two_tabs_on_one_game_keep_both_lines(self):
        one = playing("cqns")
        other = reloaded(one)
        for table, note in ((one, "first"), (other, "second")):
            do(table, "note", mark=mark(table), note=note)
        assert "Another tab" in text(other)
        assert [reloaded(t).game.history[0].note for t in (one, other)] == ["first", "second"]

    def test_a_tab_that_only_looks_makes_no_copy(self):
        one = playing()
        other = reloaded(one)
        for table, action in ((other, ("step", "-1")), (one, ("tick",)), (other, ("step", "1"))):
            do(table, *action)
        assert len(listed(one)) == 1 and reloaded(other).game.log == one.game.log

    def test_a_game_that_a_notebook_plays_is_listed(self):
        table = cardkit.table(game := cardkit.new_game("eins"))
        game.play(game.legal_moves()[0])
        do(table, "ping")
        assert [one.progress for one in listed(table)] == ["move 1"]

    def test_the_releases_games_move_in_with_their_dates(self, data_folder):
        (old := data_folder / "tables").mkdir(parents=True)
        (old / f"{'a' * 32}.json").write_bytes((SAMPLES / "eins-v1.json").read_bytes())
        os.utime(old / f"{'a' * 32}.json", (10**9, 10**9))
        for ticket in "bc":
            (old / f"{ticket * 32}.json").write_text("{")
        do(table := cardkit.lobby(), "hello", tickets=["a" * 32, "b" * 32, "../tables/" + "c" * 32])
        damaged, whole = listed(table)
        assert whole.saved == 10**9 and [path.stem for path in old.iterdir()] == ["c" * 32]
        assert at(f"game={whole.id}").game.log == cardkit.load(SAMPLES / "eins-v1.json").log
        assert "damaged" in text(at(f"game={damaged.id}"))

    def test_a_note_goes_to_its_own_move_on_its_own_line(self):
        table = cardkit.table(cardkit.new_game("cqns", seed=1), "human", open_hands=True)
        first, second = table.game.legal_moves()[:2]
        do(table, "move", str(first))
        begun = mark(table)
        do(table, "go", "0")
        do(table, "move", str(second))
        do(table := reloaded(table), "note", mark=begun, note="mine")
        assert table.game.history[0].note == "" and "Move 1, on another line: mine" in text(table)
        do(table, "follow", "0:1")
        assert table.game.history[0][1:3] == (first, "mine")

    def test_an_early_note_is_listed_and_marked(self):
        game = wander(cardkit.new_game("absolute", seed=1), 90)
        game.write_note(game.tree.line[9], "early")
        table = cardkit.table(game)
        assert "Move 9: early" in text(table) and '--at:0.1"' in table._html


class TestOtherWork:
    def test_the_lobby_plays_prints_and_hosts_the_typed_deck(self, monkeypatch):
        monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", '["device"]')
        do(table := at(), "start", "awesome")
        do(table, "panel", "editor")
        do(table, "type_deck", lines=DECK)
        for action in ("start", "friends", "print", "host"):
            do(table := at(), action, "awesome")
            assert page(reloaded(table)).rules.deck == reading.from_text(DECK), action
        do(table := at(), "usual_deck", "awesome")
        do(table, "start", "awesome")
        assert not table.game.rules.changes() and [one.kind for one in listed(table)] == ["deck"]

    def test_a_deck_with_a_fault_is_kept_and_shown_in_place_of_a_game(self):
        do(table := at(), "print", "awesome")
        do(table, "panel", "editor")
        do(table, "type_deck", lines="idea: mine\noops")
        do(table := at(), "start", "awesome")
        assert "idea: mine oops" in text(table) and "Row 2" in text(table)
        file = downloaded(table, "deck.csv", "deck", lines="awesome: A hero\nidea: not previewed")
        assert reading.from_bytes(file).ideas[0].text == "not previewed"

    def test_no_damaged_file_stops_a_page(self, data_folder):
        do(table := at("print=awesome"), "panel", "editor")
        do(table, "type_deck", lines=DECK)
        do(table := at("lab=eins"), "use", "run", **LAB)
        wait_until(lambda: len(listed(table)) == 2)
        for thing, keep in zip(listed(table), (-9, 9), strict=True):
            path = data_folder / "things" / "own" / f"{thing.id}.thing"
            path.write_bytes(path.read_bytes()[:keep])
        assert "Pick a game" in text(at()) and "saved here is damaged" in text(at("lab=eins"))

    def test_a_story_told_aloud_keeps_its_words(self):
        table = cardkit.lesson(3).show("story_time")
        for won in table.game.view().pairs(0)[:3] if len(table.game.view().pairs(0)) > 3 else ():
            do(table, "tap", f"card:{won.awesome}")
        do(table, "tap", "aloud", words="Once")
        assert table.game.view().stories[0].text == "Once"

    @pytest.mark.slow
    def test_each_game_keeps_its_form_and_a_stopped_run_replaces_no_other(self):
        do(table := at("lab=eins"), "use", "run", **LAB, **{"B:hand_size": "2"})
        wait_until(lambda: listed(table))
        do(table, "use", "run", **LAB | {"games": "100000"}, **{"B:hand_size": "3"})
        assert "data-at-risk" in table._html
        wait_until(lambda: page(table).done)
        do(table, "cancel")
        wait_until(lambda: len(listed(table)) == 2)
        stopped, finished = listed(table)
        assert stopped.progress.startswith("stopped at") and finished.progress == "20 deals, seed 1"
        assert b'"stories":{}' in page(table).things.open(stopped.id)[1]
        do(table, "choose", "cqns")
        assert "Findings" not in text(table)
        do(table := at("lab=eins"), "show", finished.id)
        assert 'name="B:hand_size" aria-label="B: Cards dealt" value="2"' in table._html
        do(table, "notable", re.search(r'"notable" data-arg="(.*?)"', table._html)[1])
        assert table.game.name == "eins"

    def test_a_puzzle_comes_back_as_it_was_left_until_it_is_done(self):
        do(table := at("puzzle=sets&level=2&seed=5"), "answer")
        table = reloaded(table)
        assert "The answer" in text(table)
        do(table, "back")
        assert "ck-ending" not in at("puzzle=sets&level=2&seed=5")._html


class TestRouter:
    @pytest.mark.parametrize(
        ("action", "arg"), [("fly", ""), ("go", "far"), ("go", ""), ("hint", "1"), ("again", "old")]
    )
    def test_an_unknown_action_or_a_wrong_argument_is_an_error(self, action, arg):
        with pytest.raises(BadAction):
            do(playing(), action, arg)

    def test_a_tap_that_was_meant_for_the_page_before_is_dropped(self):
        table = at()
        tap = Message(do="start", arg="eins", revision=page(table).revision)
        for _ in range(2):
            table._router.answer(tap)
        assert len(table._router.trail) == 2

    def test_the_pages_need_no_thread_no_widget_and_no_environment(self, tmp_path, monkeypatch):
        monkeypatch.setattr("threading.Thread.start", None)
        monkeypatch.delenv("CARDKIT_DATA_DIR")
        router = Router(Platform(tmp_path), LobbyPage)
        data = base64.b64encode(to_bytes(cardkit.play_out(cardkit.new_game("cqns", seed=1))))
        for action, form in (("upload", {"size": 1, "data": data}), ("turning", {})):
            router.answer(Message(do=action, form=form, revision=router.page.revision))
        again = partial(LocalPage.at, query={"game": router.page.thing.id})
        assert "<h2>Where did it turn?" in Router(Platform(tmp_path), again).page.html()

    def test_no_page_starts_a_thread_or_reads_the_environment(self):
        ui = Path(cardkit.__file__).with_name("ui")
        sources = {path.name: path.read_text(encoding="utf-8") for path in ui.glob("*.py")}
        sources |= {str(path): path.read_text(encoding="utf-8") for path in ui.glob("pages/*.py")}
        machinery = r"threading|os\.environ|anywidget|current\(\)|data_folder"
        found = {name for name, source in sources.items() if re.search(machinery, source)}
        assert found == {"table.py", "kernel.py", "notebooks.py"}
