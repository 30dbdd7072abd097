"""The docs' examples run, and their tables are the ones that the rules give.

`python tests/test_docs.py` rewrites the tables.
"""

import re
from pathlib import Path

import pytest
from helpers import run_examples

from cardkit.core.catalog import GAMES
from cardkit.core.declarations import options_of
from cardkit.core.machinery import usual_engine
from cardkit.core.rules import Rules, variant_help, variant_name, variant_source

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ON = {"honour": True, "equal_turns": True, "play_to": 50, "tournament_games": 3}
TABLES = re.compile(r"(?<=<!-- rules -->\n).*(?=<!-- /rules -->)", re.S)


def tables(spec):
    lines = ["## Rules", "", "| Rule | Source | Options | Id |", "|---|---|---|---|"]
    usual = Rules(spec.engine)
    for rule in (rule for rules in spec.rulebook.values() for rule in rules):
        on = usual_engine(spec.engine)
        if rule.when and not getattr(on, rule.when):
            on = usual_engine(spec.engine, **ON)
        options = ", ".join(
            f"`{o}`" for o in dict.fromkeys([*rule.options, rule.when]) if o in dict(usual)
        )
        if text := rule.text(on):
            lines.append(f"| {text} | {rule.source} | {options} | `{rule.id}` |")
    lines += ["", "## Options", "", "| Option | Default | Source | Other values | Meaning |"]
    lines.append("|---|---|---|---|---|")
    for o in options_of(spec.engine):
        others = ", ".join(f"`{choice!r}`" for choice in o.choices if choice != o.default)
        others = others if o.low is None else f"{o.low} to {o.high}"
        others += ", as seats count from 0" * o.seat
        lines.append(
            f"| `{o.name}` | `{o.default!r}` | {o.source} | {others} | {o.label}. {o.help} |"
        )
    if spec.variants:
        lines += ["", "## Variants", "", "| Name | Source | Rule |", "|---|---|---|"]
    for variant in spec.variants:
        text = variant_help(variant)
        for o in (o for o in options_of(variant) if o.name not in dict(usual)):
            text += f" Its option `{o.name}` is {o.default}, or {o.low} to {o.high}."
        lines.append(f"| `{variant_name(variant)}` | {variant_source(variant)} | {text} |")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", GAMES)
def test_a_games_page_has_its_rules(name):
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    assert TABLES.search(page)[0] == tables(GAMES[name])


LONG = ("tutorial.md", "lecturers.md")


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(one, id=one.name, marks=[pytest.mark.slow] * (one.name in LONG))
        for one in PAGES
    ],
)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, own_games):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    if page.name != "spreadsheet.md":  # That one is run with the slow tests.
        run_examples(text)
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()


if __name__ == "__main__":
    for name, spec in GAMES.items():
        path = ROOT / "docs" / f"{name}.md"
        before, after = TABLES.split(path.read_text(encoding="utf-8"))
        path.write_text(before + tables(spec) + after, encoding="utf-8")
