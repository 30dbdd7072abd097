import csv
import subprocess
import sys
import zipfile
from collections import Counter
from io import BytesIO
from pathlib import Path

import matplotlib
import pdfplumber
import pytest
from PIL import Image
from taps import do, downloaded, text

import cardkit
from cardkit.core.catalog import GAMES, rules_in_words
from cardkit.core.declarations import options_of
from cardkit.core.machinery import usual_engine
from cardkit.looks import signs_and_suits

MM = 72 / 25.4
SUITS = ["spades", "hearts", "diamonds", "clubs"]


@pytest.fixture
def printed(tmp_path):
    def pages(*words, **settings):
        cardkit.print_and_play(tmp_path / "kit.pdf", *words, **settings)
        return opened((tmp_path / "kit.pdf").read_bytes())

    return pages


def opened(data):
    return pdfplumber.open(BytesIO(data)).pages


def words_of(page):
    return " ".join(page.extract_text().split())


def cards_on(pages):
    """The letters inside each rectangle of 63 by 88 mm, in the order of drawing."""
    for page in pages:
        for edge in page.rects:
            if (round(edge["width"] / MM, 2), round(edge["height"] / MM, 2)) == (63, 88):
                spec = edge["x0"], edge["top"], edge["x1"], edge["bottom"]
                yield edge, page.within_bbox(spec).chars


def texts_on(pages):
    return ["".join(c["text"] for c in chars).replace(" ", "") for _, chars in cards_on(pages)]


@pytest.mark.parametrize(("paper", "size"), [("A4", (210, 297)), ("US Letter", (216, 279))])
def test_sheets_hold_nine_real_size_cards_with_cut_marks(printed, paper, size):
    pages = printed("cqns", 3, paper=paper, only="cards", deck=[1, 2, 2, 7])
    assert {(round(p.width / MM), round(p.height / MM)) for p in pages} == {size}
    numbers = Counter((card[0], card[2:7]) for card in texts_on(pages)[1:])
    assert numbers == Counter((n, f"deck{seat}") for n in "1227" for seat in "123")
    assert "centre" in texts_on(pages)[0]
    edges = [edge for edge, _ in cards_on(pages[:1])]
    assert len(edges) == 9 and min(min(e["x0"], e["top"]) for e in edges) > 7 * MM
    for low, high in (("x0", "x1"), ("top", "bottom")):
        marks = {round(line[low]) for line in pages[0].lines if line[low] == line[high]}
        assert marks == {round(edge[side]) for edge in edges for side in (low, high)}


def test_the_signed_deck_is_whole_and_needs_no_colour(printed):
    pages = printed("eins", only=["cards"])
    cards = texts_on(pages)
    wanted = [
        f"{sign}{number}{symbol}{suit}"
        for symbol, suit in zip("♠♥♦♣", SUITS, strict=True)
        for sign in "+−"
        for number in range(11)
    ]
    assert len(cards) == 88
    assert all(sum(card.startswith(face) for card in cards) == 1 for face in wanted)
    assert {len(set(c["non_stroking_color"])) for c in pages[0].chars} == {1}
    assert len(texts_on(printed("absolute", only="cards", suits=2, highest=4, zeros=1))) == 18


def test_a_teachers_text_stays_text_and_fits_its_card(printed):
    ideas = ["W" * 200, "llama " * 33, "<b>Ma\u0304ui</b> & <font size=99>", "007", "x"]
    with pytest.warns(UserWarning, match="lacks 14 Awesome cards"):
        pages = printed("awesome", deck=["awesome: A hero", *(f"idea: {i}" for i in ideas)])
    wanted = [idea.replace(" ", "").replace("a\u0304", "ā") for idea in ideas]
    assert texts_on(pages) == ["★AwesomeAhero", *(f"✎Idea{idea}" for idea in wanted)]
    for edge, chars in cards_on(pages):
        inside = [min(c["x0"] - edge["x0"], edge["x1"] - c["x1"], edge["bottom"] - c["bottom"])
                  for c in chars]  # fmt: skip
        assert min(inside) > 5 * MM and min(c["size"] for c in chars) > 8


def test_a_letter_that_the_font_lacks_is_refused(printed):
    deck = [f"awesome: {n}" for n in range(15)] + [f"idea: \U0001d49c {n}" for n in range(41)]
    with pytest.raises(cardkit.CardkitError, match=r"card '. 0' cannot.*lacks . \(U\+1D49C\)"):
        printed("awesome", deck=deck)
    font = Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneralItalic.ttf")
    assert len(texts_on(printed("awesome", deck=deck, font=font))) == 56


@pytest.mark.parametrize("name", GAMES)
def test_every_option_changes_the_summary(name):
    spec = GAMES[name]
    usual = rules_in_words(usual_engine(spec.engine))

    def texts(rules):
        return [rule.text for rule in rules]

    for option in options_of(spec.engine):
        others = [choice for choice in option.choices if choice != option.default]
        if isinstance(option.default, int):
            others = [not option.default if option.low is None else option.default + 1]
        for value in others:
            assert texts(
                rules_in_words(usual_engine(spec.engine, **{option.name: value}))
            ) != texts(usual), option.name


@pytest.mark.filterwarnings("ignore:Round")
def test_the_summary_is_one_page_of_the_rules_in_force(printed):
    variants = [variant.__name__ for variant in GAMES["absolute"].variants]
    options = {"rounds": 10, "going_out_bonus": 7, "min_set": 4}
    (page,) = printed(
        "absolute", only="rules", variants=list(GAMES["absolute"].variants), **options
    )
    said = words_of(page)
    for phrase in ("5 in round 1, 6 in round 2", "Add 7 for going out", "Tony Diaz", "unofficial"):
        assert phrase in said
    assert all(name in said.replace(" ", "") for name in variants)
    assert max(c["bottom"] for c in page.chars) < page.height - 5 * MM


def test_worksheets_come_with_their_answers(printed):
    sheet, answers = printed("absolute", only="puzzles", seed=40)
    for level, name in enumerate(["Easy", "Medium", "Hard"], 1):
        puzzle = cardkit.puzzle("sets", level, 41)
        assert f"{name} 41. The best is {puzzle.best} points" in words_of(answers)
        for card in puzzle.game.view(0).hand:
            assert signs_and_suits(str(card))[:-1] in words_of(sheet)
    assert "The best is" not in words_of(sheet)
    assert len(printed("cqns", only="puzzles")) == 3


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"paper": "a3"}, "no paper called"),
        ({"only": "card"}, "Did you mean 'cards'"),
        ({"only": "puzzles"}, "no puzzles"),
        ({"font": __file__}, "TrueType"),
        ({"players": 9}, "from 2 to 6"),
        ({"hand_sise": 3}, "hand_size"),
    ],
)
def test_bad_requests_leave_the_old_file(tmp_path, settings, cause):
    (tmp_path / "old.pdf").write_text("old")
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.print_and_play(tmp_path / "old.pdf", "eins", **settings)
    assert (tmp_path / "old.pdf").read_text() == "old"


@pytest.mark.parametrize(
    ("card", "script"),
    [("किताब", "Devanagari"), ("கொடு", "Tamil"), ("قطة", "Arabic"), ("שלום", "Hebrew")],
)
def test_writing_that_needs_shaping_is_refused(tmp_path, card, script):
    with pytest.raises(cardkit.CardkitError, match=f"The card '{card}' cannot.* in {script}"):
        cardkit.print_and_play(tmp_path / "x.pdf", "awesome", deck=[f"idea: {card}", "idea: ẹ́ ā"])
    assert not (tmp_path / "x.pdf").exists()


def test_the_command(tmp_path):
    (tmp_path / "d.csv").write_text("type,text\nawesome,A hero\nidea,Māui\n", encoding="utf-8")
    words = ["print", "awesome", "--deck", "d.csv", "--out", "x.pdf", "--paper", "letter"]
    command = [sys.executable, "-m", "cardkit", *words]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    data = (tmp_path / "x.pdf").read_bytes()
    assert "lacks" in said.stderr and len(texts_on(opened(data))) == 2
    assert matplotlib.get_data_path().encode() not in data


def test_the_button_prints_the_rules_on_the_table():
    table = cardkit.table(cardkit.new_game("eins", suits=1, hand_size=4))
    do(table, "print")
    assert "22 cards" in text(table)
    do(table, "paper", "letter")
    pages = opened(downloaded(table, "all"))
    assert "Deal 4 cards" in words_of(pages[0]) and len(texts_on(pages)) == 22
    assert round(pages[0].width) == 612
    do(table, "back")
    assert "Your turn" in text(table)


def test_the_button_prints_a_deck_that_is_too_small_to_play():
    table = cardkit.lobby()
    do(table, "print", "awesome")
    do(table, "panel", "editor")
    do(table, "deck", "use", lines="awesome: A hero\nidea: cat")
    do(table, "count", "3")
    assert "lacks 9 Awesome cards" in text(table)
    assert texts_on(opened(downloaded(table, "cards"))) == ["★AwesomeAhero", "✎Ideacat"]
    do(table, "panel", "editor")
    do(table, "deck", "use", lines="awesome: A hero\nidea: 猫")
    do(table, "download", "cards")
    assert "U+732B" in text(table)


def test_a_childs_device_gets_no_answers(monkeypatch):
    monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", '["device", "", false, "link", true]')
    table = cardkit.lobby()
    do(table, "goto", "puzzle=sets")
    (sheet,) = opened(downloaded(table, "a4"))
    assert "Easy 6" in words_of(sheet)


def backs_on(page):
    """Each back's words, by the middle of its panel."""
    panels = [c for c in page.curves if round(c["width"] / MM) == 44]
    boxes = [(c["x0"], c["top"], c["x1"], c["bottom"]) for c in panels]
    return {middle(*box): page.within_bbox(box).extract_text() for box in boxes}


def middle(left, top, right, bottom):
    return round((left + right) / 2, 1), round((top + bottom) / 2, 1)


@pytest.mark.parametrize(("paper", "bleed", "each"), [("a4", 0, 9), ("a4", 3, 9), ("letter", 3, 6)])
def test_each_back_lies_behind_its_front(printed, paper, bleed, each):
    pages = printed("cqns", 2, paper=paper, bleed=bleed, backs=True, only="rules,cards")
    assert pages[1].extract_text() == "" and len(pages) == 2 + 2 * -(-17 // each)
    seen = Counter()
    for front, back in zip(pages[2::2], pages[3::2], strict=True):
        frames = [c for c in front.curves if round(c["width"] / MM) == 55]
        lefts = sorted({round(frame["x0"], 2) for frame in frames})
        assert (lefts[1] - lefts[0]) / MM == pytest.approx(63 + 2 * bleed, abs=0.01)
        for frame in frames:
            left, top, right, bottom = (frame[side] for side in ("x0", "top", "x1", "bottom"))
            behind = backs_on(back)[middle(back.width - right, top, back.width - left, bottom)]
            words = front.within_bbox((left, top, right, bottom)).extract_text()
            assert "centre" in words or behind[0] in words
            seen[behind] += 1
    assert seen == {"C-QNS": 1, "● C-QNS": 8, "▲ C-QNS": 8}


@pytest.mark.filterwarnings("ignore:6 hands of 5")
def test_answers_are_not_printed_behind_a_worksheet(printed):
    pages = [words_of(page) for page in printed("absolute", backs=True, suits=1, highest=4)]
    assert "Name __" in pages[-3] and pages[-2] == "" and pages[-1].startswith("Answers")
    assert len(pages) % 2 == 1


def test_images_of_a_game_of_ones_own(examples, tmp_path):
    folder = tmp_path / "images"
    cardkit.print_and_play(tmp_path / "g.pdf", "goofspiel", 2, highest=2, bleed=3, images=folder)
    rows = list(csv.reader((folder / "cards.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row[1:4] for row in rows[1:]] == [
        [f"back-{1 + (mark != '★')}.png", number, mark] for mark in "★●▲" for number in "12"
    ]
    pictures = [Image.open(folder / name) for name in {n for row in rows[1:] for n in row[:2]}]
    assert len({picture.tobytes() for picture in pictures}) == 8
    for picture in pictures:
        assert picture.size == pytest.approx((69 / 25.4 * 300, 94 / 25.4 * 300), abs=1)
    with pytest.raises(cardkit.CardkitError, match="has files in it"):
        cardkit.print_and_play(tmp_path / "g.pdf", "kuhn", images=folder)
    with pytest.raises(cardkit.CardkitError, match="bleed is from 0 to 6"):
        cardkit.print_and_play(tmp_path / "g.pdf", "kuhn", bleed=-1)


def test_the_page_offers_backs_and_images(examples):
    do(table := cardkit.lobby(), "print", "kuhn")
    do(table, "backs", "on")
    assert len(opened(downloaded(table, "cards"))) == 2
    assert len(zipfile.ZipFile(BytesIO(downloaded(table, "images"))).namelist()) == 5
