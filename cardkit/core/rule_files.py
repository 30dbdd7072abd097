"""A rule set as a small file that a person can edit."""

import configparser
import re
from collections.abc import Iterable
from typing import Any

from cardkit.core import record
from cardkit.core.box import find_box
from cardkit.core.errors import CardkitError
from cardkit.core.rules import Rules, make_rules, option_key, variant_name
from cardkit.core.words import quoted, shown

VERSION = 1
MAX_BYTES = 1_000_000


def save_rules(path: record.FilePath, game: str, **options: Any) -> None:
    """Write a game's rules, with every option and its help. Keywords are as for `new_game`."""
    box = find_box(game)
    rules = make_rules(box.rules, box.variants, box.rules._from_keywords(options))
    variants = ", ".join(map(variant_name, rules.variants))
    lines = [f"# Rules for {box.title}, from cardkit.", f"version = {VERSION}"]
    lines += [f"game = {box.name}", f"variants = {variants}"]
    for option in box.rules.options():
        value = getattr(rules, option.name)
        others = f" One of: {', '.join(option.choices)}." if option.choices else ""
        text = value.as_lines() if hasattr(value, "as_lines") else None
        if text and value == option.default:
            continue
        text = "\n  " + text.replace("\n", "\n  ") if text else shown(value)
        lines += ["", f"# {option.help}{others}", f"{option.name} = {text}"]
    record.write_file(path, "\n".join([*lines, ""]).encode())


def load_rules(path: record.FilePath, *, variants: Iterable[type[Rules]] = ()) -> dict[str, Any]:
    """Keywords for `new_game` or `playtest`. If the file names variants of yours, pass them."""
    values = _read(record.read_file(path, MAX_BYTES))
    if (version := values.pop("version", str(VERSION))) != str(VERSION):
        raise CardkitError(
            f"This rule file has version {quoted(version)}, and this cardkit reads {VERSION}."
        )
    if "game" not in values:
        raise CardkitError("This rule file names no game. Add a line such as: game = eins")
    box = find_box(values.pop("game"))
    names = [name.strip("[]\"' ") for name in re.split(r"[,;]", values.get("variants", ""))]
    options = {**values, "variants": [name for name in names if name not in ("", "none")]}
    rules = make_rules(box.rules, [*box.variants, *variants], box.rules._from_keywords(options))
    kept = {name: getattr(rules, name) for name in values if name != "variants"}
    return {
        "game": box.name,
        **kept,
        **({"variants": list(rules.variants)} if names != [""] else {}),
    }


def _read(data: bytes) -> dict[str, str]:
    if len(data) > MAX_BYTES:
        raise CardkitError(f"A rule file is {MAX_BYTES // 10**6} MB at most.")
    parser = configparser.ConfigParser(interpolation=None, allow_no_value=True)
    parser.optionxform = option_key  # type: ignore[method-assign, assignment]
    try:
        lines = data.decode("utf-8-sig").splitlines()
        parser.read_string("\n".join(["[DEFAULT]", *lines]))
    except UnicodeDecodeError:
        raise CardkitError("This rule file is not UTF-8 text. Save it as UTF-8.") from None
    except configparser.DuplicateOptionError as error:
        raise CardkitError(f"This rule file sets {quoted(error.option)} twice.") from None
    except (configparser.Error, AttributeError):
        raise CardkitError(
            "Each line of a rule file is like hand_size = 5, not indented."
        ) from None
    if parser.sections():
        raise CardkitError(f"A rule file has no sections, so take out [{parser.sections()[0]}].")
    values = {}
    for place, (name, value) in enumerate(parser.defaults().items()):
        if value is None and place:
            raise CardkitError(f"The line {quoted(name)} gives no value. Write: name = value")
        if value is not None:  # A first line without one is a title.
            values[name] = value if "\n" in value else value.partition(" #")[0].strip(" \"'")
    return values
