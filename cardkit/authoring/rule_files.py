"""A rule set as a small file that a person can edit."""

import re
from collections.abc import Iterable
from typing import Any

from cardkit.core import record
from cardkit.core.catalog import find_game
from cardkit.core.errors import CardkitError
from cardkit.core.rules import Variant, variant_name
from cardkit.core.variants import rules_from_keywords
from cardkit.core.words import option_key, quoted, shown
from cardkit.decks.writing import as_lines
from cardkit.games.awesome.deck import Deck

VERSION = 1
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
        text = as_lines(value) if isinstance(value, Deck) else None
        if text and value == option.default:
            continue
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
    names = [name.strip("[]\"' ") for name in re.split(r"[,;]", values.get("variants", ""))]
    options = {**values, "variants": [name for name in names if name not in ("", "none")]}
    rules = rules_from_keywords(spec, options, [*spec.variants, *variants])
    kept = {name: getattr(rules, name) for name in values if name != "variants"}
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
        if not text or text[0] in "#;" or text == "[DEFAULT]":
            continue
        if name and indent > depth:
            values[name].append(text)
            continue
        if text[0] == "[":
            raise CardkitError(f"A rule file has no sections, so take out line {number}.")
        key, *value = re.split("[=:]", text, maxsplit=1)
        if not value and not (values or titled):
            titled = True
            continue
        if not value:
            raise CardkitError(
                f"Line {number}, {quoted(text)}, gives no value. Write: name = value"
            )
        if (name := option_key(key)) in values:
            raise CardkitError(f"This rule file sets {quoted(name)} twice.")
        values[name], depth = value, indent
    return {name: _value(*parts) for name, parts in values.items()}


def _value(first: str, *more: str) -> str:
    return "\n".join([first.strip(), *more]) if more else first.partition(" #")[0].strip(" \t\"'")
