"""From a Game to its record."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cardkit.core import record
from cardkit.core.errors import CardkitError
from cardkit.core.events import Arranged, of_kind
from cardkit.core.history import Step
from cardkit.core.machinery import scores_of
from cardkit.core.rules import variant_name
from cardkit.core.tracing import is_own
from cardkit.core.variants import as_plain_data

if TYPE_CHECKING:
    from cardkit.core.game import Game


def to_bytes(game: "Game") -> bytes:
    """The game as a record file holds it."""
    history = game.tree
    deal, *steps = history.line
    if not game.position and of_kind(Arranged, deal.events):
        raise CardkitError("This game was imagined from a position, so it cannot be saved.")
    return record.encode(
        record.Record(
            format="cardkit-record",
            version=record.VERSION,
            game=game.name,
            players=game.players,
            names=list(game.names),
            seats=game.seats,
            options=as_plain_data(game.rules),
            own_variants=[variant_name(v) for v in game.rules.variants if is_own(v)],
            code=game.code,
            seed=game.seed,
            position=game.position,
            shuffles=deal.script,
            note=deal.note,
            moves=_saved(steps),
            result=result_of(history.line[-1]),
            at=history.at if history.at < len(steps) else None,
            branches=[
                record.Branch(line=fork.line, after=fork.after, moves=_saved(fork.steps))
                for fork in history.forks()
            ],
            ratings=[record.Rating(**rating) for rating in game.ratings],
        )
    )


def result_of(step: Step) -> record.Result:
    """How the game stands after a move."""
    engine = step.engine
    return record.Result(
        outcome=engine.outcome, winners=list(engine.winners), scores=[*scores_of(engine)]
    )


def _saved(steps: Sequence[Step]) -> list[record.SavedMove]:
    return [
        record.SavedMove(
            seat=step.seat,
            move=str(step.move),
            shuffles=step.script,
            note=step.note,
            seconds=step.seconds,
        )
        for step in steps
    ]
