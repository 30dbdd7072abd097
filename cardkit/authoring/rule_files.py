"""A rule set as a small file that a person can edit."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from cardkit.core import record
from cardkit.core.catalog import GAMES, find_game
from cardkit.core.decks import Deck
from cardkit.core.errors import CardkitError
from cardkit.core.rules import Variant, variant_name
from cardkit.core.variants import rules_from_keywords
from cardkit.core.words import option_key, quoted, shown
from cardkit.decks.writing import as_lines
from cardkit.games.awesome import deck as awesome

VERSION = 1
QUOTES = "\"'“”‘’„«»"  # noqa: RUF001
MAX_BYTES = 1_000_000


def save_rules(path: record.FilePath, game: str, **options: Any) -> None:
    """Write a game's rules, with every option and its help. Keywords are as for `new_game`."""
    spec = find_game(game)
    rules = rules_from_keywords(spec, options)
    variants = ", ".join(map(variant_name, rules.variants))
    lines = [f"# Rules for {spec.title}, from cardkit.", f"version = {VERSION}"]
    lines += [f"game = {spec.name}", f"variants = {variants}"]
    for option in rules.options():
        value = getattr(rules, option.name)
        others = f" One of: {', '.join(option.choices)}." if option.choices else ""
        text = None
        if isinstance(value, Deck):  # It is always written, since its file may be edited.
            text = "\n".join(json.dumps(row, ensure_ascii=False) for row in value.as_data())
        elif isinstance(value, awesome.Deck):
            if value == option.default:
                continue
            text = as_lines(value)
        text = "\n  " + text.replace("\n", "\n  ") if text else shown(value)
        lines += ["", f"# {option.help}{others}", f"{option.name} = {text}"]
    record.write_file(path, _within_limit("\n".join([*lines, ""]).encode()))


def load_rules(path: record.FilePath, *, variants: Iterable[Variant] = ()) -> dict[str, Any]:
    """Keywords for `new_game` or `playtest`. If the file names variants of yours, pass them."""
    values = _read(record.read_file(path, MAX_BYTES))
    if (version := values.pop("version", str(VERSION))) != str(VERSION):
        raise CardkitError(
            f"This rule file has version {quoted(version)}, and this cardkit reads {VERSION}."
        )
    if "game" not in values:
        raise CardkitError("This rule file names no game. Add a line such as: game = eins")
    spec = find_game(values.pop("game"))
    names = [name.strip(f"[]() {QUOTES}") for name in re.split(r"[,;]", values.get("variants", ""))]
    options: dict[str, Any] = {
        **values,
        "variants": [name for name in names if name.lower() not in ("", "none")],
    }
    for name, value in values.items():  # A deck's file is looked for beside the rule file first.
        if (
            re.fullmatch(r".{1,200}\.(csv|tsv|txt|xlsx)", value, re.I)
            and (beside := Path(path).parent / value).is_file()
        ):
            options[name] = beside
    rules = rules_from_keywords(spec, options, [*spec.variants, *variants])
    given = [name.partition(".")[0] for name in values if name != "variants"]
    kept = {name: getattr(rules, name) for name in given}
    return {
        "game": spec.name,
        **kept,
        **({"variants": list(rules.variants)} if names != [""] else {}),
    }


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_BYTES:
        raise CardkitError(f"A rule file is {MAX_BYTES // 10**6} MB at most.")
    return data


def _read(data: bytes) -> dict[str, str]:
    try:
        lines = _within_limit(data).decode("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise CardkitError("This rule file is not UTF-8 text. Save it as UTF-8.") from None
    values: dict[str, list[str]] = {}
    name, depth, titled = "", 0, False
    for number, line in enumerate(lines, 1):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        goes_on = name and indent > depth
        # Among a deck's lines, "#1 fan" and ";-)" are cards.
        if not text or re.match(r"[#;]+( |$)" if goes_on else r"[#;]|\[DEFAULT]$", text):
            continue
        if goes_on:
            values[name].append(text)
            continue
        if text[0] == "[":
            raise CardkitError(f"A rule file has no sections, so take out line {number}.")
        key, *value = re.split("[=:]", text, maxsplit=1)
        if not (values or titled) and _is_a_title(text):
            titled = True
            continue
        if not value:
            raise CardkitError(
                f"Line {number}, {quoted(text)}, gives no value. Write name = value, or start a "
                "remark with #."
            )
        if (name := option_key(key.strip(f" {QUOTES}"))) in values:
            raise CardkitError(f"This rule file sets {quoted(name)} twice.")
        values[name], depth = value, indent
    return {name: _value(*parts) for name, parts in values.items()}


def _is_a_title(line: str) -> bool:
    """A first line is one, unless some of its words are near the name of a rule."""
    known = {"version", "variants"}
    for spec in GAMES.values():
        known |= {*spec.option_names(), *map(variant_name, spec.variants)}
    words = re.findall(r"[^\W_]+", line[:200].lower())
    if "=" in line or re.fullmatch(r"\W*game\W*(:.*|\W\S+)?", line[:200], re.I):
        return False
    runs = ("_".join(words[at : at + size]) for at in range(len(words)) for size in range(1, 5))
    return not any(get_close_matches(run, known, 1, 0.85) for run in runs)


def _value(first: str, *more: str) -> str:
    return (
        "\n".join([first.strip(), *more])
        if more
        else first.partition(" #")[0].strip(f" \t{QUOTES}")
    )
