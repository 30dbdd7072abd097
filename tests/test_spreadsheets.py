"""Any game's cards from a spreadsheet: reading, keeping, comparing and printing them."""

import base64
import csv
import json
import pickle
import re
import shlex
import shutil
import subprocess
import sys
from io import BytesIO, StringIO
from pathlib import Path

import openpyxl
import pdfplumber
import pytest
from helpers import MARKET, record, run_examples
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from taps import do, text
from test_docs import ROOT

import cardkit
from cardkit.cli import _options
from cardkit.core.replaying import from_bytes
from cardkit.decks import as_cell, spreadsheets
from cardkit.lessons.story import story_time
from cardkit.ui import links
from cardkit.ui.pages.base import query_of

CLEAN = "name,count,power,rules\nWolf,2,3,Bites.\nLamb,1,-1.5,\n"
GAME = """
import cardkit

class Pack(cardkit.Engine):
    deck = cardkit.Deck("cards.csv")
    lead = cardkit.option(1)
    stock = cardkit.Pile(seen_by=cardkit.NOBODY)
    hands = cardkit.Pile(each_seat=True, seen_by=cardkit.OWNER)
    shown = cardkit.Pile()
    player_counts = (2,)

    def set_up(self):
        self.stock = self.shuffled(self.deck)
        for hand in self.hands:
            self.deal(self.stock, hand)

    def moves(self, seat):
        return [cardkit.Move("play", card) for card in self.hands[seat]]

    def play(self, seat, move):
        self.transfer(move.card, self.hands[seat], self.shown)
        self.score(seat, move.card.power)
        self.end_turn()
        if seat:
            self.finish()
"""


@pytest.fixture
def pack(tmp_path, own_games):
    """Loads the game, with these cards beside it."""

    def load(cards=CLEAN, code=GAME):
        (tmp_path / "cards.csv").write_text(cards, encoding="utf-8")
        (tmp_path / "pack.py").write_text(code, encoding="utf-8")
        cardkit.load_code(tmp_path / "pack.py")

    return load


def read(typed):
    return spreadsheets.uploaded(typed if isinstance(typed, bytes) else typed.encode(), [])


class TestReading:
    def test_rows_become_cards(self):
        wolf, twin, lamb = read(CLEAN)
        assert wolf is twin and (wolf.name, wolf.power, lamb.power) == ("Wolf", 3, -1.5)
        assert type(wolf.power) is int and wolf.face == cardkit.Face("Wolf", rules="Bites.")

    @pytest.mark.parametrize(
        "typed",
        [
            "\ufeffMine\r\n\r\n Name ;QTY;Power;Rules\r\nWolf;2;3;Bites.\r\n;;;\r\nLamb;;−1,5\r\n",
            "name\tcount\tpower\trules\nWolf\t2.0\t+3\t Bites. \nLamb\t1\t-1.50\t\n",
        ],
    )
    def test_a_file_as_people_save_it_gives_the_same(self, typed):
        assert read(typed) == read(CLEAN)

    def test_a_workbook_gives_the_same(self):
        book, file = openpyxl.Workbook(), BytesIO()
        for row in (
            ["name", "count", "power", "rules"],
            ["Wolf", 2, 3, "Bites."],
            ["Lamb", 1, -1.5],
        ):
            book.active.append(row)
        book.active["C3"].number_format = "0.00"
        book.create_sheet("Notes").append(["Try fewer wolves"])
        book.save(file)
        assert read(file.getvalue()) == read(CLEAN)

    def test_a_workbook_is_read_as_it_looks(self):
        book, file = openpyxl.Workbook(), BytesIO()
        for row in (
            ["name", "power", "odds", "label"],
            ["Wolf", 3, 0.07, 0.07],
            ["Cub"],
            ["Owl", 1],
        ):
            book.active.append(row)
        book.active.merge_cells("B2:B3")
        book.active["C2"].number_format = book.active["D2"].number_format = "0%"
        book.save(file)
        deck = read(file.getvalue())
        assert [card.power for card in deck] == [3, 3, 1]
        assert (deck[0].odds, deck[0].face.label) == (0.07, "7%")
        assert deck == read("name,power,odds,label\nWolf,3,7%,7%\nCub,3,,\nOwl,1,,")

    def test_a_column_may_mix_numbers_and_words(self):
        cards = sorted(read("name,rank,code\nJ,J,007\nTen,10,1\nTwo,2,\n"))
        assert [(card.rank, card.code) for card in cards] == [(2, ""), (10, 1), ("J", "007")]

    @pytest.mark.parametrize(
        ("typed", "cause"),
        [
            ("title,power\nWolf,3", "'title' and 'power', but no column is headed 'name'"),
            ("name,power\nWolf,3\nwolf,4", "Row 3 has the name of row 2"),
            ("name,power\n,3", "Row 2 has no name"),
            ("name,power\nWolf,3,4", "Row 2 has '4' in a column with no heading"),
            ("name,power,Power\nWolf,3,4", "both mean power"),
            ("name,power\na,1\nb,1O\nc,3", "Row 3 has '1O' among the numbers of power"),
            ("name,count\nWolf,many", "Row 2.*count is 'many'"),
            ("name,count\nWolf,2\nTotal,2", "Row 3 looks like a total"),
            ("name,count,power\nWolf,2,1\nTotal cards,2,", "Row 3 looks like a total"),
            ("name,power\nWolf,1\nLamb,2\nAverage,1.5", "Row 4 looks like a total"),
            ("name,count\na,2\nb,\nc,4\nInsgesamt,7", "Row 5 looks like a total"),
            ("name,count,power\nBEASTS,,\nWolf,2,3", "Row 2 has only a name"),
            ("name,power\na,1\nb,2\nc,3\nd,1O\ne,2O", "Row 5 has '1O' among the numbers"),
            ("name;power\nWolf;1.000", "thousands or a fraction"),
            ("name,colour\nWolf,mauve", "Row 2.*no colour called 'mauve'"),
            ("name,power\nWolf,#REF!", "Row 2 holds the error #REF!"),
            ("name,count\nWolf,2000\nLamb,1", "2,000 cards at most"),
            ("name,image\nWolf,/etc/hostname", "Row 2.*not known here"),
        ],
    )
    def test_what_is_unclear_is_refused(self, typed, cause):
        with pytest.raises(cardkit.CardkitError, match=cause):
            read(typed)

    @given(
        st.dictionaries(
            st.from_regex("[a-r]{1,5}", fullmatch=True), st.integers(-999, 999), min_size=1
        ),
        st.sampled_from(",;\t"),
    )
    def test_no_row_is_lost(self, powers, separator):
        csv.writer(file := StringIO(), delimiter=separator).writerows(
            [("name", "power"), *powers.items()]
        )
        assert {card.name: card.power for card in read(file.getvalue())} == powers


class TestAnOption:
    def test_a_record_keeps_its_cards_when_the_file_changes(self, pack):
        pack()
        saved = json.dumps(record(game := cardkit.play_out(cardkit.new_game("pack", seed=1))))
        pack(CLEAN.replace(",3,", ",7,") + "Owl,4,2,\n")
        assert from_bytes(saved.encode()).scores == game.scores
        assert len(cardkit.new_game("pack").rules.deck) == 7
        assert pickle.loads(pickle.dumps(game.rules.deck)) == game.rules.deck

    def test_a_record_opens_no_file(self, pack, tmp_path):
        pack()
        saved = record(cardkit.new_game("pack"))
        for deck in (str(tmp_path / "cards.csv"), [{"name": "a", "cells": {"image": "x.png"}}]):
            with pytest.raises(cardkit.CardkitError):
                from_bytes(json.dumps(saved | {"options": {"deck": deck}}).encode())

    def test_a_comparison_names_the_cards_that_changed(self, pack, tmp_path):
        pack()
        (tmp_path / "v2.csv").write_text("name,count,power,rules\nWolf,2,4,Bites.\nOwl,1,2,\n")
        versions = {"v1": {}, "v2": {"deck": tmp_path / "v2.csv"}}
        said = "The cards that changed: Lamb is gone, Wolf's power from 3 to 4, Owl is new."
        assert said in cardkit.compare("pack", versions, games=20, seed=1).findings

    def test_one_cards_number_can_be_swept(self, pack):
        pack()
        deck, goal = cardkit.new_game("pack").rules.deck, {"seat_score_0": "max"}
        found = cardkit.sweep("pack", {"deck.Wolf.power": [1, 9]}, goal, games=20)
        assert found.best == {"deck.Wolf.power": 9} and "Wolf's power: 9" in found.findings[0]
        decks = [deck.changed("Wolf", power=power) for power in (1, 9)]
        assert cardkit.sweep("pack", {"deck": decks}, goal, games=20).best == {"deck": decks[1]}
        assert cardkit.new_game("pack", **_options(["deck.Wolf.power=9"])).rules.deck == decks[1]

    def test_a_rule_file_holds_it(self, pack, tmp_path):
        pack('name,power,rules\n#1 fan,1,"Two\nlines # here"\n;-),2,\n')
        rules = cardkit.new_game("pack").rules
        cardkit.save_rules(tmp_path / "r", "pack")
        pack()
        assert cardkit.new_game(**cardkit.load_rules(tmp_path / "r")).rules.deck == rules.deck
        (tmp_path / "r").write_text("game = pack\ndeck = cards.csv\ndeck.Wolf.Power = 8")
        assert cardkit.load_rules(tmp_path / "r")["deck"][0].power == 8
        (tmp_path / "r").write_text("deck.Wolf.power: 9\ngame: pack")
        assert cardkit.load_rules(tmp_path / "r")["deck"][0].power == 9

    def test_the_rules_panel_takes_a_file(self, pack):
        pack()
        do(table := cardkit.table(cardkit.new_game("pack")), "panel", "rules")
        assert "3 cards. Open a file" in text(table)
        data = b"name,count,power,rules\n<b>Owl,5,2,<i>Hoots\n"
        do(table, "cards_file", "deck", size=len(data), data=base64.b64encode(data).decode())
        assert len(table.game.rules.deck) == 5 and "&lt;i&gt;Hoots" in table._html

    def test_a_link_keeps_the_rules_that_it_was_made_under(self, pack):
        def link(game):
            return links.to_deal(cardkit.table(game)._router.page.controller)

        plain = GAME.replace('deck = cardkit.Deck("cards.csv")', "def cards(self): return [1, 2]")
        for code in (GAME, plain.replace("self.deck", "self.cards()")):
            pack(code=code)
            address = link(game := cardkit.new_game("pack", seed=1))
            pack(CLEAN + "Owl,1,1,\n", code.replace("option(1)", "option(2)"))
            assert dict(links.opened(query_of(address))[0].rules) == dict(game.rules)
        assert link(cardkit.new_game("awesome", seed=1)).startswith("play=awesome")


class TestOnPaper:
    def words(self, path):
        with pdfplumber.open(path) as pdf:
            return pdf.pages[0].extract_words(extra_attrs=["size"])

    def test_rules_keep_their_lines_and_the_label_is_at_the_foot(self, pack, tmp_path):
        Image.new("RGB", (300, 200), "teal").save(tmp_path / "wolf.png")
        rules = "First\nSecond " + "word " * 40
        pack(f'name,power,corner,label,image,rules\nWolf,1,7,beast,wolf.png,"{rules}"\nb,1,,,,\n')
        cardkit.print_and_play(tmp_path / "p.pdf", "pack", only="cards")
        words = {word["text"]: word for word in self.words(tmp_path / "p.pdf")}
        tops = [words[word]["top"] for word in ("7", "Wolf", "First", "Second", "beast")]
        assert tops == sorted(set(tops)) and words["word"]["size"] >= 7
        with pdfplumber.open(tmp_path / "p.pdf") as pdf:
            assert len(pdf.pages[0].images) == 1
        table = cardkit.table(cardkit.new_game("pack", position={"hands": [["Wolf"], ["b"]]}))
        assert 'src="data:image/jpeg' in table._html and "First\nSecond" in table._html

    def test_a_print_that_fails_leaves_nothing(self, pack, tmp_path):
        folders = {"images": tmp_path / "i", "sheets": tmp_path / "s"}
        pack(f"name,power,rules\nWolf,1,{'Howls loudly ' * 76}\nLamb,1,\n")
        with pytest.raises(cardkit.CardkitError, match=r"card 'Wolf' cannot.*7 pt"):
            cardkit.print_and_play(tmp_path / "p.pdf", "pack", **folders)
        pack()
        with pytest.raises(cardkit.CardkitError, match="Cannot"):
            cardkit.print_and_play(tmp_path / "no" / "p.pdf", "pack", **folders)
        assert {path.name for path in tmp_path.iterdir()} == {"cards.csv", "pack.py"}
        cardkit.print_and_play(tmp_path / "p.pdf", "pack", **folders)
        assert len(list(folders["images"].glob("front-*"))) == 2

    def test_sheets_suit_a_virtual_tabletop(self, pack, tmp_path):
        pack("name,count,power\n" + "".join(f"c{n},{1 + n % 3},1\n" for n in range(75)))
        cardkit.print_and_play(tmp_path / "p.pdf", "pack", only="rules", sheets=tmp_path / "s")
        listed = (tmp_path / "s" / "cards.csv").read_text(encoding="utf-8-sig")
        rows = list(csv.DictReader(listed.splitlines()))
        assert {row["name"]: int(row["count"]) for row in rows} == {
            f"c{n}": 1 + n % 3 for n in range(75)
        }
        for name, across, down in {(r["sheet"], int(r["columns"]), int(r["rows"])) for r in rows}:
            wide, high = Image.open(tmp_path / "s" / name).size
            assert across <= 10 and down <= 7 and max(wide, high) <= 4096
            assert wide / across / (high / down) == pytest.approx(63 / 88, abs=0.005)


class TestNothingIsDropped:
    @pytest.mark.parametrize(
        "first",
        [
            *("hand size 6", "handsize: 6", "Poison Pill", "variants blue_shell", "game eins"),
            *("swaps are off", "- swaps off", "hand_size 6 # shorter", "poison_pill rising_tides"),
        ],
    )
    def test_a_rule_is_not_taken_for_a_title(self, first, tmp_path):
        (tmp_path / "r").write_text(f"{first}\ngame = absolute")
        with pytest.raises(cardkit.CardkitError, match=f"Line 1, '{first}'|handsize"):
            cardkit.load_rules(tmp_path / "r")

    @pytest.mark.parametrize("title", ["Game night: our rules", "Class 6", "Rules for Friday: v2"])
    def test_a_rule_file_from_a_word_processor(self, title, tmp_path):
        (tmp_path / "r").write_text(
            f"{title}\ngame = “absolute”\nvariants = None", encoding="utf-8"
        )
        assert cardkit.load_rules(tmp_path / "r") == {"game": "absolute", "variants": []}

    def test_variants_that_are_set_twice_add_up(self):
        assert _options(["variants=a", "variants=b"]) == {"variants": ["a", "b"]}
        with pytest.raises(cardkit.CardkitError, match="set twice"):
            _options(["zeros=1", "zeros=2"])

    @pytest.mark.parametrize(
        ("typed", "cause"),
        [
            ("Awesome\nA\nAwesome\nB\nIdea\nC", "Row 3, 'Awesome', may be a heading or a card"),
            ("Awesome\nA\nIdea\nB\nAwesome\nC", "Row 5, 'Awesome', may be a heading or a card"),
            ("Sort,Words\nawesome,A\nidea,B", "columns 'Sort' and 'Words'.*'type' and 'text'"),
            ("Prompt;Answer\nA;B\nC;D", "columns 'Prompt' and 'Answer'"),
        ],
    )
    def test_an_awesome_deck(self, typed, cause):
        with pytest.raises(cardkit.CardkitError, match=cause):
            cardkit.new_game("awesome", deck=typed)

    @pytest.mark.parametrize(
        "passed_on",
        ["play=eins&amp;seed=7", "play=eins&seed=7).", "play=eins&seed=7?utm_source=x&fbclid=y"],
    )
    def test_a_link_from_mail_or_chat(self, passed_on):
        assert query_of(passed_on) == {"play": "eins", "seed": "7"}

    def test_an_option_that_is_named_like_a_tracker_stays_in_a_link(self, examples):
        @cardkit.add_game
        class Refereed(cardkit.core.catalog.GAMES["kuhn"].engine):
            ref = cardkit.option(False)

        game, _ = links.opened(query_of("play=refereed&ref=on&si=x"))
        assert game.rules.ref is True

    def test_a_number_stays_a_number_in_a_spreadsheet(self):
        assert list(map(as_cell, ["-3", "+2.5", "-3+A1", "=1"])) == ["-3", "+2.5", "'-3+A1", "'=1"]

    def test_a_sites_deck_is_its_usual_one(self, monkeypatch):
        lines = [f"awesome: Part {n}" for n in range(15)] + [f"idea: {n} owls" for n in range(41)]
        deck = cardkit.new_game("awesome", deck=lines).rules.deck
        ours = links.to_deal(cardkit.table(cardkit.new_game("awesome"))._router.page.controller)
        monkeypatch.setitem(links.SITE_OPTIONS, "awesome", {"deck": deck})
        assert links.opened({"play": "awesome"})[0].rules.deck == deck
        assert links.opened(query_of(ours))[0].rules.deck != deck
        assert story_time().open(cardkit.lobby()._router).game.rules.deck == deck


@pytest.mark.slow
def test_the_tutorial(tmp_path, monkeypatch, own_games, some_practice):
    for file in MARKET.parent.glob("market.*"):
        shutil.copy(file, tmp_path)
    monkeypatch.chdir(tmp_path)
    run_examples(page := (ROOT / "docs" / "spreadsheet.md").read_text(encoding="utf-8"))
    Path("market-2.csv").replace("market.csv")
    for command in re.findall(r"^cardkit .*", page, re.M):
        subprocess.run([sys.executable, "-m", *shlex.split(command)], check=True)
    for path in ("market.pdf", "market-site/print/market-a4.pdf"):
        with pdfplumber.open(path) as pdf:
            words = " ".join(page.extract_text() for page in pdf.pages)
        assert "Truffle" in words and "9 points" not in words
    assert Path("market-tabletop/sheet-1.png").exists()
