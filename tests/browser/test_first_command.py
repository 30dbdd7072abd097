"""The README's first command, in a fresh copy, on this Python and on the newest."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from clicks import press, quicken, take_turn
from servers import running

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[2]
# From 3.14, an annotation may name what only a type checker imports.
TYPED = """
from typing import TYPE_CHECKING
import cardkit

if TYPE_CHECKING:
    from cardkit.games.signed_deck import Card

class Memory(cardkit.EinsRules):
    last: Card | None = None

    def reverses(self, card: Card, top: Card) -> bool:
        return False

@cardkit.add_game
class Cut(cardkit.Engine):
    last: Card | None = None

    def cards(self) -> list[Card]:
        return []

    def set_up(self) -> None:
        pass

    def moves(self, seat: int) -> list[Card]:
        return ["cut"]

    def play(self, seat: int, move: Card) -> None:
        self.finish(seat)

assert cardkit.play_out(cardkit.new_game("eins", seed=1, variants=[Memory])).is_over
assert cardkit.play_out(cardkit.new_game("cut")).winners == [0]
"""


@pytest.mark.parametrize("which", ["this", "newest"])
def test_it_ends_in_a_played_game(which, visit, tmp_path):
    python = sys.executable if which == "this" else os.environ.get("CARDKIT_NEWEST_PYTHON")
    if not python:
        pytest.skip("Name a Python of 3.14 or later in CARDKIT_NEWEST_PYTHON.")
    for name in ("cardkit", "notebooks"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("start.py", "pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, tmp_path)
    with running([], tmp_path, program=[python, "start.py"], patience=600) as server:
        page = visit(server.link)
        press(page, "Play Eins")
        quicken(page)
        while take_turn(page):
            pass
        assert "Deprecat" not in server.printed()
    if which == "newest":
        installed = next((tmp_path / ".venv").glob("[bS]*/python*"))
        strict = "error::DeprecationWarning"
        code = f"{TYPED}\nfrom cardkit.rooms.store import Store\nStore()"
        subprocess.run([installed, "-P", "-W", strict, "-c", code], check=True)
