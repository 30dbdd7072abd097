"""The platform that a browser's worker is. This runs in Pyodide."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from cardkit import lessons, markup
from cardkit.authoring.loading import load_code, use_decks
from cardkit.core.catalog import find_game
from cardkit.core.errors import CardkitError
from cardkit.things import Things, id_of
from cardkit.ui import decks, notebooks
from cardkit.ui.decks import draft_for
from cardkit.ui.pages.base import Page, Query
from cardkit.ui.pages.lobby import LobbyPage
from cardkit.ui.platform import Platform
from cardkit.ui.router import Router

HOME = Path(__file__).parents[3]  # Beside the package is what the build has added.
TEMPLATES = HOME / "templates"
ON_A_SERVER = ("room", "class", "lab", "report", "print")


def _needs_a_server(router: Router, query: Query) -> Page:
    raise CardkitError("That page needs a server, which this site has not. Run: python start.py")


def _add_deck(things: Things, game: str, name: str, text: str) -> None:
    """The site's deck arrives as one of the visitor's things, and is then theirs to change."""
    id, draft = id_of(f"deck {text}"), draft_for(things, find_game(game))
    if draft and not things.read(id):
        for old in things.listed():  # An earlier build's deck goes, unless it has been changed.
            found = things.find(old.id, "deck") if old.kind == "deck" else None
            if found and old.id == id_of(f"deck {found[1].decode()}"):
                things.delete(old.id)
        draft.begin(draft.editor.read(text))
        draft.thing.id, draft.thing.name = id, name
        draft.keep()


def start(site: str, folder: str, show: Callable[[str], None]) -> Callable[[str], str]:
    """Returns what answers the page's messages, in JSON. `show` is given each new page."""
    markup.use_compiled(TEMPLATES)
    added = json.loads((HOME / "added.json").read_bytes())
    use_decks(added["decks"])
    for file in added["code"]:
        load_code(HOME / file)
    titles = (notebooks.described()[name]["title"] for name in notebooks.paged_lessons())
    links = {title: f"#lesson={number}" for number, title in enumerate(titles, 1)}
    platform = Platform(Path(folder), site=site, lessons=links)
    if added["deck"]:
        platform.welcome = partial(_add_deck, **added["deck"])
        decks.make_usual(added["deck"]["game"], added["deck"]["text"])
    routes = {**lessons.LESSON_ROUTES, **dict.fromkeys(ON_A_SERVER, _needs_a_server)}
    router = Router(platform, LobbyPage, routes)
    platform.redraw = lambda: show(router.page.html())

    def answer(message: str) -> str:
        reply = router.reply(json.loads(message))
        return json.dumps(reply | {"worked": router.things.worked_on})

    return answer
