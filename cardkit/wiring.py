"""What the engine is told from outside: how to show its objects, read decks and check rules.

The pages are imported only when something is shown, so a script never needs them.
"""

from typing import Any

from cardkit.authoring.audit import check_step
from cardkit.authoring.class_checks import check_class
from cardkit.authoring.trial_games import likely_mistakes
from cardkit.core.catalog import Checks
from cardkit.core.decks import Deck
from cardkit.core.game import Game
from cardkit.core.variants import READERS
from cardkit.decks import reading, spreadsheets
from cardkit.games.awesome import deck as awesome
from cardkit.puzzles.base import Puzzle, Verdict


def _game(game: Game) -> str:
    from cardkit.ui.picture import picture

    return picture(game)


def _game_plainly(game: Game, **_: Any) -> dict[str, Any]:
    from cardkit.ui.picture import plain_picture

    return plain_picture(game, game.current_player)


def _verdict(verdict: Verdict) -> str:
    from cardkit.ui.picture import still

    return still("verdict.html", verdict=verdict)


def _puzzle(puzzle: Puzzle, **_: Any) -> Any:
    from cardkit.ui.table import puzzle_table, shown_as

    return shown_as(puzzle, puzzle_table(puzzle))


def register() -> None:
    Game._repr_html_ = _game  # type: ignore[attr-defined]
    Game._repr_mimebundle_ = _game_plainly  # type: ignore[attr-defined]
    Verdict._repr_html_ = _verdict  # type: ignore[attr-defined]
    Puzzle._repr_mimebundle_ = _puzzle  # type: ignore[attr-defined]
    READERS[awesome.Deck], READERS[Deck] = reading.deck_from, spreadsheets.deck_from
    Deck.read = spreadsheets.named_in_code
    Checks.of_class, Checks.of_step = check_class, check_step
    Checks.likely_mistakes = likely_mistakes
