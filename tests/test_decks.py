import base64
import csv
import datetime
import io
import json
import zipfile
from pathlib import Path

import openpyxl
import pytest
from helpers import record
from hypothesis import given
from hypothesis import strategies as st
from taps import do, downloaded, text

import cardkit
from cardkit.core.replaying import from_bytes
from cardkit.decks import reading, writing
from cardkit.decks.reading import deck_from
from cardkit.decks.rows import checked_face
from cardkit.games.awesome.deck import Deck

SAMPLE = Path(__file__).with_name("samples") / "deck.csv"
AWESOME = ["The hero, at last", "007"]
IDEAS = ["Kākāpō 🦜", "NA", 'Say "cheese"; run']
ROWS = [["awesome", card] for card in AWESOME] + [["idea", card] for card in IDEAS]


def texts(deck):
    return [face.text for face in deck.awesome], [face.text for face in deck.ideas]


def saved(rows, separator=",", **dialect):
    file = io.StringIO()
    csv.writer(file, delimiter=separator, **dialect).writerows(rows)
    return file.getvalue()


def workbook(*sheets, formats=(), names=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet() if index else book.active
        for row in rows:
            sheet.append(row)
    for named, name in zip(book, names, strict=False):
        named.title = name
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    book.save(file)
    return file.getvalue()


def test_our_deck():
    awesome, ideas = texts(cardkit.new_game("awesome").rules.deck)
    assert len(set(awesome)) == len(awesome) >= 40 and len(set(ideas)) == len(ideas) >= 160


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    "rows",
    [
        [["type", "text"], *ROWS],
        [["Room 5's deck", ""], [], [" Type", "TEXT "], ["", ""], *ROWS[:2], [], *ROWS[2:]],
        [["Text", "By", "Type"], *([card, "Ana", kind.upper()] for kind, card in ROWS)],
        [["Awesome", "Idea"], *zip([*AWESOME, ""], IDEAS, strict=True)],
        [["", "Ideas", "Awesome cards"], *zip([""] * 3, IDEAS, [*AWESOME, ""], strict=True)],
        ROWS,
    ],
    ids=["clean", "titled", "reordered", "two columns", "indented", "no header"],
)
def test_a_deck_as_spreadsheets_save_it(rows, separator):
    forms = [
        saved(rows, separator).encode("utf-8-sig"),
        saved(rows, separator, lineterminator="\n", quoting=csv.QUOTE_ALL).encode(),
        saved(rows, separator, lineterminator="\r").encode(),
        workbook(rows),
    ]
    for data in forms[:3] if rows is ROWS else forms:
        assert texts(reading.from_bytes(data)) == (AWESOME, IDEAS)


@pytest.mark.parametrize(
    "lines",
    [
        [f"{kind.title()}: {card}" for kind, card in ROWS],
        ["Our deck", "", "AWESOME CARDS", *AWESOME, "", "Ideas:", *IDEAS],
    ],
)
def test_pasted_lines(lines):
    for source in (lines, "\r\n".join(lines)):
        assert texts(reading.deck_from(source)) == (AWESOME, IDEAS)


def test_workbook_cells_read_as_they_look():
    rows = [
        [datetime.date(2026, 1, 2)],
        ["type", "text"],
        ["idea", 7],
        ["idea", 42],
    ]
    data = workbook([["Read me"]], rows, formats=[("B3", "000")])
    assert texts(reading.from_bytes(data)) == ([], ["007", "42"])


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", "0" * 11_000_000)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "No cards"),
        (b"type,text\nidea,ok\nidae,oops", "Row 3 has the type 'idae'"),
        (b"type,text\n\n,oops", "Row 3 has no type"),
        (b"type,text\nidea,", "Row 2 has a type but no text"),
        (b"type,text\nidea,a cat,a hat", "Row 2 has 'a hat' in a column with no heading"),
        (b"idea, a cat, a hat", "Row 1 has 'a hat' in a column with no heading"),
        (b"type,text,tags\nidea,A big, red bus", "Row 2 has a comma that may be part of the card"),
        (b"A cat\nA dog\nA fish\nAwesome\nThe hero", "Row 2, 'A dog', has no type"),
        (b"- A cat\nAwesome\nThe hero", "Row 1, '- A cat', has no type"),
        (b"idae: A cat\nidea: A dog", "Row 1, 'idae: A cat', has no type"),
        (b"The hero,A cat\nAwesome,Idea\nThe end,A dog", "Row 1 holds a card, but is above"),
        (b"Awesome\nThe hero\nHere are the idea cards\nA cat", "Row 3.*is unclear"),
        (b"Awesome\nThe hero\n## Ideas for later\nA cat", "Row 3.*is unclear"),
        (b"Idea\nAwesome: the film", "Row 2.*is unclear"),
        (b"Awesome\nThe hero\nPart 2: Ideas\nA cat", "Row 3.*is unclear"),
        (b"## Ideas\n- A cat\n## Notes\nPrint on blue", "Row 4, 'Print on blue', has no type"),
        (b'Idea\n"Help\nA cat\nA 12"', "Row 2 opens a quotation mark"),
        (b"Awesome,Idea,More ideas\na,b,c", "Row 1 has a column 'More ideas'"),
        (workbook([["Idea"], ["A cat"]], [["A dog"]]), "Row 1, 'A dog', has no type.*hide it"),
        (b"type,text\nidea,#N/A", "Row 2 holds the error #N/A"),
        (b"awesome,idea" + b",idea" * 190_000, "fills over 50,000 cells"),
        (("idea: a" + "\u0301\u0323" * 240_000).encode(), "Row 1 has 480,001 characters"),
        (b"type,text" + b"," * 999_000, "No cards"),
        (workbook([["Idea"], ["=A1"]]), "Row 2 holds a formula that was never worked out"),
        (
            workbook([["Idea"], ["A cat"]], [["A dog"], ["A fish"]]),
            "Sheet 'Sheet1': Row 2, 'A fish'",
        ),
        (b'type,text\nidea,"open\nidea,b', "Row 2 has a quotation mark"),
        (b"type,text,text\nidea,a,b", "two columns headed 'text'"),
        (b"idea: a\nb", "Row 2, 'b', has no type"),
        (b"type,text\nidea," + b"x" * 201, "Row 2 has 201 characters"),
        ("type,text\nidea,a\nidea,café".encode("cp1252"), "Row 3 is not UTF-8.*CSV UTF-8"),
        ("type,text".encode("utf-16"), "not UTF-8"),
        (b"idea: a\n" * 2001, "Row 2001 is one card too many"),
        (b" " * 1_000_001, "too big"),
        (workbook([["type", "text"], ["idea", datetime.date(2026, 1, 2)]]), "Row 2 holds a date"),
        (workbook([["type", "text"]])[:500], "damaged"),
        (bomb(), "unpacks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_deck_names_the_row_and_the_cause(data, cause, tmp_path):
    (tmp_path / "deck").write_bytes(data)
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.new_game("awesome", deck=tmp_path / "deck")


def test_a_small_deck_says_what_it_lacks():
    with pytest.raises(cardkit.CardkitError, match="lacks 8 Awesome cards and 27 Idea cards"):
        cardkit.new_game("awesome", 3, deck=saved(ROWS))
    with pytest.raises(cardkit.CardkitError, match="lacks 5 Awesome cards and 11 Idea cards"):
        cardkit.new_game("awesome", 4, deck=SAMPLE)


def test_a_record_holds_its_deck_and_never_opens_a_file(tmp_path):
    copy = tmp_path / "deck.csv"
    copy.write_bytes(SAMPLE.read_bytes())
    saved_game = record(cardkit.new_game("awesome", deck=str(copy)))
    copy.unlink()
    assert from_bytes(json.dumps(saved_game).encode()).rules.deck == reading.deck_from(SAMPLE)
    saved_game["options"]["deck"] = str(SAMPLE)
    with pytest.raises(cardkit.CardkitError, match="should be a group of named parts"):
        from_bytes(json.dumps(saved_game).encode())


PIECES = [
    *"=+-@',;|\"[]: aā🦜",
    "[tags: x]",
    "idea",
    "type",
    "007",
    "awesome",
    "_x0041_",
    "#",
    "(3)",
]
WORDS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map("".join).filter(str.strip)


@given(
    cards=st.lists(st.tuples(WORDS, st.sampled_from(["", "big", "=x y]"])), min_size=1, max_size=4)
)
def test_a_deck_survives_being_written_out(cards):
    deck = Deck(awesome=(), ideas=[checked_face("", *card) for card in cards])
    assert reading.from_text(writing.as_lines(deck)) == deck
    assert reading.from_bytes(writing.as_csv(deck)) == deck
    book = writing.as_xlsx(deck)
    assert reading.from_bytes(book) == deck
    cells = [c for row in csv.reader(io.StringIO(writing.as_csv(deck).decode())) for c in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    sheet = openpyxl.load_workbook(io.BytesIO(book)).active
    assert not any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row)


@given(st.lists(st.sampled_from([*PIECES, "\n", "\r", "\t", "\0", "text", "awesome"])).map("".join))
def test_any_text_gives_a_deck_or_our_error(typed):
    try:
        assert reading.from_text(typed).cards
    except cardkit.CardkitError as error:
        assert "Row" in str(error) or "No cards" in str(error)


def test_the_deck_panel():
    table = cardkit.table(cardkit.new_game("awesome", seed=1))
    old = table.game
    do(table, "panel", "editor")
    assert texts(reading.from_bytes(downloaded(table, "template.xlsx", "deck_template")))[0]
    do(table, "deck_file", size=1, data=base64.b64encode(saved(ROWS).encode()).decode())
    assert "Preview: 2 Awesome cards and 3 Idea cards" in text(table) and "lacks 8" in text(table)
    do(table, "deck", "use", lines="idea: mine\noops")
    assert "Row 2" in text(table) and "idea: mine oops" in text(table) and table.game is old
    do(table, "deck", "use", lines=SAMPLE.read_text(encoding="utf-8"))
    assert table.game.rules.deck == reading.deck_from(SAMPLE)
    do(table, "rules", "same", switch_limit="1")
    assert table.game.rules.deck == reading.deck_from(SAMPLE)


def test_a_typed_list_loses_its_bullets_and_numbers():
    lines = [
        "Awesome",
        "1. The hero",
        "2) 3 bears",
        "Ideas",
        "- A llama",
        "•\t-5 degrees",
        "idea: - A dash",
    ]
    texts = [face.text for _, face in deck_from(lines).faces()]
    assert texts == ["The hero", "3 bears", "A llama", "-5 degrees", "- A dash"]


@pytest.mark.parametrize(
    ("typed", "awesome", "ideas"),
    [
        ('Idea/"A big, red bus"', [], ["A big, red bus"]),
        (
            'Idea/"Say ""hi"""/"A dog/in boots"/"Help!"',
            [],
            ['Say "hi"', "A dog in boots", '"Help!"'],
        ),
        ('"Idea"/"A cat"', [], ["A cat"]),
        (
            "Idea/Idea 2/100 ideas/Awesome (not really)/# 1 fan",
            [],
            ["Idea 2", "100 ideas", "Awesome (not really)", "# 1 fan"],
        ),
        (
            "Idea/- [ ] A cat/2. /Ideas that bite/awesome: The hero",
            ["The hero"],
            ["A cat", "Ideas that bite"],
        ),
        ('Room 5/""/Idea/A cat/""', [], ["A cat"]),
        ("```/| Awesome | Idea |/|---|:---:|/| The hero | A cat |/```", ["The hero"], ["A cat"]),
        ('Idea,,/"A big, red bus",,/A cat,,', [], ["A big, red bus", "A cat"]),
        (
            "Idea/Awesome, a dragon!/Idea; a light/Awesome!",
            [],
            ["Awesome, a dragon!", "Idea; a light", "Awesome!"],
        ),
        ("Awesome/The idea/Idea cards (30)/A cat", ["The idea"], ["A cat"]),
        ("10 Awesome cards/The hero/Ideas - 30/A cat", ["The hero"], ["A cat"]),
        (
            "# Room five/## Awesome/* The hero/---/**Ideas:**/### Pets/+ A cat/#1 fan",
            ["The hero"],
            ["A cat", "#1 fan"],
        ),
        (
            "Awesome cards/\uf0b7\tThe hero/Idea cards/o\tA cat/a)\tA dog/◦ o dear",
            ["The hero"],
            ["A cat", "A dog", "o dear"],
        ),
        ("- awesome: The hero/idea\tA cat\tpet", ["The hero"], ["A cat"]),
    ],
)
def test_a_list_is_read_as_written(typed, awesome, ideas):
    assert texts(reading.from_text(typed.replace("/", "\r\n"))) == (awesome, ideas)


@pytest.mark.parametrize(
    "data",
    [
        workbook([["Awesome"], ["The hero"]], [["Idea"], ["A dog_x000D_\nin boots"]]),
        workbook(
            [["The hero"]],
            [["Text", "Tags"], ["A dog in boots", "pet"]],
            names=["Awesome", "Idea cards"],
        ),
        workbook(
            [["Fill in"], ["both sheets"]],
            [["type", "text"], ["idea", "A dog in boots"]],
            [["type", "text"], ["awesome", "The hero"]],
            names=["Read me"],
            formats=[("A20000", "@"), ("XFD3", "@")],
        ),
    ],
    ids=["headed", "named", "formatted"],
)
def test_every_sheet_is_read(data):
    assert texts(reading.from_bytes(data)) == (["The hero"], ["A dog in boots"])


def test_workbooks_that_libreoffice_saved():
    deck = deck_from(SAMPLE.with_name("libreoffice.xlsx"))
    assert texts(deck) == (
        ["The hero, at last", "007"],
        ["A dog in boots", "Kākāpō 🦜", "A cat", "42"],
    )
    with pytest.raises(cardkit.CardkitError, match="Row 3 holds the error #N/A"):
        deck_from(SAMPLE.with_name("libreoffice-error.xlsx"))


def test_a_workbook_that_is_formatted_without_end_is_refused():
    data = workbook([["Idea"], ["A cat"]], formats=[(f"XFD{row}", "@") for row in range(1, 200)])
    with pytest.raises(cardkit.CardkitError, match="spans over 3,000,000 cells"):
        reading.from_bytes(data)
