"""The kinds of thing that a lesson shows."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from markupsafe import Markup

from cardkit.core.game import Game
from cardkit.lessons.exercises import Exercise
from cardkit.markup import part
from cardkit.ui.controller import Aids
from cardkit.ui.local_controller import LocalController
from cardkit.ui.pages.base import Page
from cardkit.ui.pages.local import LocalPage
from cardkit.ui.picture import still
from cardkit.ui.router import Router


def picture(name: str, *things: object) -> Markup:
    return part("lesson_parts.html", name, *things)


class Reading:
    """Paragraphs and pictures."""

    def __init__(self, *blocks: str) -> None:
        self.blocks = blocks

    def _repr_html_(self) -> str:
        return still("reading.html", blocks=self.blocks)

    def __repr__(self) -> str:
        return "\n".join(block for block in self.blocks if not isinstance(block, Markup))


class Toy(NamedTuple):
    """Shows `make(0)`, and the next each time that its button is tapped."""

    name: str
    make: Callable[[int], Reading]


class Asked(NamedTuple):
    name: str
    exercise: Exercise


class Practice(NamedTuple):
    """As many questions as are wanted. `make` is given a level, from 1 to 3."""

    name: str
    make: Callable[[int, Random], Exercise]


class Play(NamedTuple):
    """A page of its own, such as a table."""

    name: str
    open: Callable[[Router], Page]


Block = Reading | Toy | Asked | Practice | Play


def play(game: Game, bot: str = "greedy", arithmetic: bool = True) -> Play:
    def seated(router: Router) -> Page:
        seats = ["human", *[bot] * (game.players - 1)]
        controller = LocalController(game.copy(), seats, Aids(arithmetic=arithmetic))
        controller.paused = False
        return LocalPage(router, controller)

    return Play(f"Play {game.spec.title}", seated)
