"""Finding a deck's cards in rows of cells. With a header they are a table, and otherwise a list."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from cardkit.core.errors import CardkitError
from cardkit.core.words import listed, quoted
from cardkit.decks import LIKE_A_FORMULA
from cardkit.decks.tables import Cells, Rows, check_text
from cardkit.games.awesome.deck import MAX_TAG, MAX_TAGS, MAX_TEXT, Face

TAGS_AT_END = re.compile(r"\[tags:([^\[\]]*)\]$", re.I)
MAX_FILLED, MOST_HEADINGS = 50_000, 500
Entry = tuple[int, str, str, str]  # row number, type, text, tags

NOTES = r"read ?me|notes?|instructions"  # the names of sheets that hold no cards
_KIND = r"(awesome|idea)s?(?:[ _-]?cards?)?"
TYPED = re.compile(rf"{_KIND} *:\s*(\S.*)", re.I | re.S)
# With a number or a word round it, it must say "cards", since "Idea 2" may well be a card.
_HEADING = rf"(?:(?:our|\d+\.?) (?=\w+ cards))?{_KIND}(?:(?<=s)[ –-]+\d+| ?\([^()]*\d[^()]*\))?"
_NEARLY_A_HEADING = {
    "idea": r"awesome (cards|list)\b|awesome.{0,99}:$|^#+ .{0,99}awesome",
    "awesome": r"idea (cards|list)\b|^(\S+ ){0,2}ideas\b|idea.{0,99}:$|^#+ .{0,99}idea",
}
_COLUMN = r"(?:card[ _-]?)?(?:(?P<type>type|kind)|(?P<text>text)|(?P<tags>tags?))"
_MARKDOWN_LINE = r":?[-=_*]{3,}:?|```\w*"
# Word copies its bullets as private characters, or as letters before a tab.
_BULLET = (
    r"^([•◦▪■●○‣·➢➤❖✓\uf000-\uf0ff]|([-–—*+]( \[[ x]\])?|\(?\d{1,4}[.)]|[a-z]\))(\s|$)"
    r"|([ov§Øü]|\w{1,3}[.)])\t)\s*"
)
SHAPES = (
    "Put the cards under the headings Awesome and Idea, or in columns headed type and text. "
    "Or start each line with 'awesome:' or 'idea:'."
)


def tidy(text: str) -> str:
    visible = text.replace("\ufeff", "").replace("\u200b", "")
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def checked_face(where: str, text: str, tags: str) -> Face:
    """A card from its cells, or an error that starts with `where`."""
    if len(text + tags) > 50 * MAX_TEXT:  # Tidying a long run of accents takes quadratic time.
        raise CardkitError(f"{where} has {len(text + tags):,} characters; a card holds {MAX_TEXT}.")
    text = tidy(text)
    labels = tuple(dict.fromkeys(re.findall(r"[^\s,;|\[\]]+", tidy(tags).lower())))
    if not text:
        raise CardkitError(f"{where} has a type but no text.")
    check_text(where, text)
    check_text(where, "".join(labels))
    if len(text) > MAX_TEXT:
        raise CardkitError(f"{where} has {len(text)} characters; a card holds {MAX_TEXT}.")
    if len(labels) > MAX_TAGS or any(len(label) > MAX_TAG for label in labels):
        raise CardkitError(f"{where} may have {MAX_TAGS} tags of {MAX_TAG} letters at most.")
    return Face(text=text, tags=labels)


def _word(cell: str) -> str:
    return tidy(cell[:MAX_TEXT]).lower().lstrip("#*_ ").rstrip("#*_:").rstrip()


def kind_of(cell: str) -> str:
    """The kind of card that a heading such as "## Idea cards (30)" names, if it is one."""
    found = re.fullmatch(_HEADING, _word(cell))
    return found[1] if found else ""


def header_of(cells: Cells) -> dict[int, str]:
    """What each column holds, if this row is a header."""
    found = {at: re.fullmatch(_COLUMN, _word(cell)) for at, cell in cells.items()}
    names = {at: str(name.lastgroup) if name else kind_of(cells[at]) for at, name in found.items()}
    for needed in ({"type", "text"}, {"awesome", "idea"}):
        if needed <= set(names.values()):
            return {at: name if name in (*needed, "tags") else "" for at, name in names.items()}
    return {}


def sheet_entries(name: str, rows: Rows) -> Iterable[Entry]:
    """A sheet with no heading of its own has its name for one."""
    firsts = [cells[min(cells)] for cells in rows.values()]
    typed = any(map(header_of, rows.values())) or any(map(TYPED.match, firsts))
    titles = map(_word, (name, firsts[0]))
    if not typed and any(re.fullmatch(NOTES, one) for one in titles):
        return ()
    if (kind := kind_of(name)) and not (typed or any(map(kind_of, firsts))):
        if re.fullmatch(f"{_COLUMN}|cards?", _word(firsts[0])):
            top = min(rows)
            rows = {number: {-1: kind, **cells} for number, cells in rows.items()}
            rows[top] |= {-1: "type", min(rows[top].keys() - {-1}): "text"}
        else:
            rows = {0: {0: name}, **rows}
    return entries(rows, ["type", "text", "tags"])


def entries(rows: Rows, unheaded: list[str]) -> Iterator[Entry]:
    """`unheaded` is what the cells of a row hold where there is no header to say."""
    if sum(map(len, rows.values())) > MAX_FILLED:
        raise CardkitError(f"This is too much for a deck: it fills over {MAX_FILLED:,} cells.")
    rows = {number: cells for number, cells in rows.items() if not is_blank(cells)}
    start = next((number for number, cells in rows.items() if header_of(cells)), None)
    if start is None:
        _check_for_other_columns(rows)
        yield from _list(rows, unheaded)
        return
    header = header_of(rows[start])
    if twice := [name for name, count in Counter(header.values()).items() if name and count > 1]:
        raise CardkitError(f"Row {start} has two columns headed '{twice[0]}'. Keep one.")
    for at in (at for at, name in header.items() if not name and "idea" in header.values()):
        if re.search("awesome|idea", heading := rows[start][at], re.I):
            raise CardkitError(
                f"Row {start} has a column {quoted(heading)}. Keep one of each kind."
            )
    for number, cells in rows.items():
        if number < start and _holds_a_card(cells, header):
            raise CardkitError(f"Row {number} holds a card, but is above the header.")
        if number > start and cells != rows[start]:
            yield from _in_columns(number, cells, header)


def _check_for_other_columns(rows: Rows) -> None:
    """A row of several cells, before any heading or typed card, is a header that we cannot use."""
    for number, cells in rows.items():
        first = next(filter(None, cells.values()))
        if kind_of(first) or TYPED.match(first):
            return
        if len(cells) > 1:
            raise CardkitError(
                f"Row {number} has the columns {listed(map(quoted, list(cells.values())[:6]))}. "
                "Head them 'type' and 'text', or 'Awesome' and 'Idea'."
            )


def is_blank(cells: Cells) -> bool:
    return all(not cell or re.fullmatch(_MARKDOWN_LINE, cell) for cell in cells.values())


def _holds_a_card(cells: Cells, header: dict[int, str]) -> bool:
    if {"awesome", "idea"} <= {header.get(at) for at in cells}:
        return True
    return any(kind_of(cell) if len(cells) > 1 else TYPED.match(cell) for cell in cells.values())


def _in_columns(number: int, cells: Cells, header: dict[int, str]) -> Iterator[Entry]:
    if stray := [cell for at, cell in cells.items() if cell and at not in header]:
        raise CardkitError(
            f"Row {number} has {quoted(stray[0])} in a column with no heading. Add a header or, "
            "if that is part of the card, put the card's whole text in quotation marks."
        )
    row = {header[at]: unguarded(cell) for at, cell in cells.items() if at in header}
    # An empty cell is not in `row`. A formula that gives "" is, and makes no card.
    if row.get("text", row.get("type")):
        yield number, row.get("type", ""), row.get("text", ""), row.get("tags", "")
    for kind in filter(row.get, ("awesome", "idea")):
        yield number, kind, row[kind], row.get("tags", "")


def unguarded(cell: str) -> str:
    return re.sub(rf"^'(?={LIKE_A_FORMULA})", "", cell)


def _list(rows: Rows, unheaded: list[str]) -> Iterator[Entry]:
    """Lines such as "idea: A llama", or plain ones under a heading. The first may be a title."""
    kind, depth, title = "", 0, min(rows) if len(rows) > 1 else None
    lone = {number: cells[min(cells)] for number, cells in rows.items() if len(cells) == 1}
    headings = {number: kind_of(line) for number, line in lone.items() if kind_of(line)}
    if len(headings) > MOST_HEADINGS:
        raise CardkitError(f"A deck may have {MOST_HEADINGS} headings at most.")
    for number, cells in rows.items():
        line, *more = [cell for cell in cells.values() if cell]
        text = re.sub(_BULLET, "", line)
        typed, hashes = TYPED.match(text), re.match(r"#+(?= [^\W\d])", line)
        if more:
            columns = [""] if kind and not kind_of(line) else unheaded
            yield from _in_columns(number, cells, dict(enumerate(columns, min(cells))))
        elif kind_of(line):
            later = {other for at, other in headings.items() if at > number}
            again = any(at < number and other == kind_of(line) for at, other in headings.items())
            # Each pupil's page may have both headings. A heading that comes alone may be a card.
            if again and (kind == kind_of(line) or (kind not in later and len(headings) % 2)):
                raise CardkitError(
                    f"Row {number}, {quoted(line)}, may be a heading or a card. If it is a card, "
                    f"start its line with '{kind}:'. If not, take it out, or move its cards up."
                )
            kind, depth = kind_of(line), len(hashes[0]) if hashes else 0
        elif typed and (kind in ("", typed[1].lower()) or text[0].islower()):
            yield _tagged(number, typed[1], typed[2])
        elif kind and (typed or re.search(_NEARLY_A_HEADING[kind], line, re.I)):
            raise CardkitError(
                f"Row {number}, {quoted(line)}, is unclear. A heading is just Awesome or Idea. If "
                "it is a card, start its line with 'awesome:' or 'idea:', in small letters."
            )
        elif hashes:
            if len(hashes[0]) <= depth:  # A Markdown heading of the same level ends the list.
                kind = ""
        elif kind and text:
            yield _tagged(number, kind, unguarded(text))
        elif text and (number != title or text != line or re.match(r"\w+[:,;]|idea ", line)):
            raise CardkitError(f"Row {number}, {quoted(line)}, has no type. {SHAPES}")


def _tagged(number: int, kind: str, text: str) -> Entry:
    tags = TAGS_AT_END.search(text)
    return number, kind, TAGS_AT_END.sub("", text), tags[1] if tags else ""
