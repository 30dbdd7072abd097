"""Templates and styles. All markup is made here, where users' text is escaped."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, ModuleLoader, StrictUndefined
from markupsafe import Markup

from cardkit.core.names import MAX_NAME
from cardkit.core.rules import changes_of
from cardkit.core.words import counted, listed, shown

STATIC = Path(__file__).with_name("static")

_templates = Environment(
    loader=FileSystemLoader(STATIC.with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(changes_of=changes_of, counted=counted, listed=listed, MAX_NAME=MAX_NAME)
_templates.filters.update(shown=shown)


def offer_to_templates(**things: object) -> None:
    """Let every template use these by name."""
    _templates.globals.update(things)


def render(template: str, /, **context: Any) -> str:
    return _templates.get_template(template).render(context)


def part(template: str, macro: str, *things: object) -> Markup:
    return Markup(getattr(_templates.get_template(template).module, macro)(*things))


def compile_to(folder: Path) -> None:
    """Write each template as a module, for the static site, where compiling is slow."""
    _templates.compile_templates(folder, ["html"], zip=None, ignore_errors=False)


def use_compiled(folder: Path) -> None:
    _templates.loader = ModuleLoader(folder)


@cache
def styles(*names: str) -> str:
    paths = (STATIC / f"{name}.css" for name in names)
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def script() -> str:
    return joined(*sorted(STATIC.glob("script/*.js")))


def joined(*paths: Path) -> str:
    """A script's modules as one, since a widget can load no other. Their names are distinct."""
    modules = (path.read_text(encoding="utf-8") for path in paths)
    return re.sub(r"(?m)^import [^;]*;$", "", "\n".join(modules))
