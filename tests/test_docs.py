"""The docs' examples run, and their tables are the ones that the rules give.

`python tests/test_docs.py` rewrites the tables.
"""

import re
from pathlib import Path

import pytest

from cardkit.core.box import BOXES
from cardkit.core.rules import variant_help, variant_name

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ON = {"honour": True, "equal_turns": True, "play_to": 50, "tournament_games": 3}
TABLES = re.compile(r"(?<=<!-- rules -->\n).*(?=<!-- /rules -->)", re.S)


def tables(box):
    lines = ["## Rules", "", "| Rule | Standing | Options |", "|---|---|---|"]
    usual = box.rules()
    for rule in (rule for rules in usual.rulebook.values() for rule in rules):
        on = usual if not rule.when or getattr(usual, rule.when) else usual.model_copy(update=ON)
        options = ", ".join(
            f"`{o}`" for o in dict.fromkeys([*rule.options, rule.when]) if o in dict(usual)
        )
        if text := rule.text(on):
            lines.append(f"| {text} | {rule.standing} | {options} |")
    lines += ["", "## Options", "", "| Option | Default | Standing | Other values | Meaning |"]
    lines.append("|---|---|---|---|---|")
    for o in box.rules.options():
        others = ", ".join(f"`{choice!r}`" for choice in o.choices if choice != o.default)
        others = others if o.low is None else f"{o.low} to {o.high}"
        others += ", as seats count from 0" * o.seat
        lines.append(
            f"| `{o.name}` | `{o.default!r}` | {o.standing} | {others} | {o.label}. {o.help} |"
        )
    if box.variants:
        lines += ["", "## Variants", "", "| Name | Standing | Rule |", "|---|---|---|"]
    for variant in box.variants:
        text = variant_help(variant)
        for o in (o for o in variant.options() if o.name not in dict(usual)):
            text += f" Its option `{o.name}` is {o.default}, or {o.low} to {o.high}."
        lines.append(f"| `{variant_name(variant)}` | {variant.standing} | {text} |")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("name", BOXES)
def test_a_games_page_has_its_rules(name):
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    assert TABLES.search(page)[0] == tables(BOXES[name])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, own_games):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text(encoding="utf-8"), {"__name__": "example"}
    for example in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(example, names)
        # A line such as `code  # => value` promises that value.
        for code, value in re.findall(r"^(.+?)  # => (.+)$", example, re.M):
            assert eval(code, names) == eval(value)
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists()


if __name__ == "__main__":
    for name, box in BOXES.items():
        path = ROOT / "docs" / f"{name}.md"
        before, after = TABLES.split(path.read_text(encoding="utf-8"))
        path.write_text(before + tables(box) + after, encoding="utf-8")
