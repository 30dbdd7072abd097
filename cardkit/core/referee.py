"""Which moves are legal once the variants have had their say, and why the others are not."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardkit.core.engine import Engine, Move
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.events import Moved, Names
from cardkit.core.rules import variant_title
from cardkit.core.words import listed, plain, quoted

MAX_MOVE_TEXT = 5_000


def waited_for(engine: Engine) -> tuple[int, ...]:
    return () if engine.outcome else tuple(engine.to_move())


def legal_moves(engine: Engine, seat: int) -> list[Any]:
    moves = _offered(engine, seat)
    if not _is_open(engine):
        return moves
    moves = [move for move in moves if not engine.forbids(seat, move)]
    stuck = seat in waited_for(engine) and all(map(engine.interrupts, moves))
    return [*engine.last_resort(seat), *moves] if stuck else moves


def _is_open(engine: Engine) -> bool:
    """Whether a user's code has a say in which moves there are."""
    return engine.varies_moves or engine.move_type is Move


def _offered(engine: Engine, seat: int) -> list[Any]:
    if engine.outcome:
        return []
    moves = engine.moves(seat) if seat in engine.to_move() else engine.interruptions(seat)
    if not _is_open(engine):
        return list(moves)
    if moves is None:
        raise CardkitError("moves() gave nothing. Is a return missing?")
    return list(
        dict.fromkeys(m if type(m) is engine.move_type else read_move(engine, m) for m in moves)
    )


def read_move(engine: Engine, move: object) -> Any:
    """A move in the game's own notation is the game's own move, however it was given."""
    with suppress(IllegalMove):
        return engine.parse(str(move))
    return move if isinstance(move, Move) else Move(str(move))


def checked_move(engine: Engine, seat: int, given: object, names: Names) -> Any:
    """The move that `given` means, or raise the IllegalMove that says why it cannot be played."""
    if not isinstance(given, str | tuple) or len(text := str(given)) > MAX_MOVE_TEXT:
        raise IllegalMove(f"{quoted(given)} is not a move.")
    # Going through the notation means that whatever is played can be read from a record.
    if _is_open(engine):
        offered = _offered(engine, seat)
        by_text = {plain(str(move)): move for move in offered} | {str(m): m for m in offered}
        move = by_text.get(text) or by_text.get(plain(text)) or read_move(engine, text)
    else:
        move = engine.parse(text)
    if seat not in engine.to_move() and not engine.interrupts(move):
        waited = listed(f"{names[other]}'s" for other in engine.to_move())
        rule = "players take turns"
        raise IllegalMove(f"It is {waited} turn, so {names[seat]} has to wait.", rule, "printed")
    if not _is_open(engine):
        refusal = engine.why_not(seat, move, names)
    elif move in engine.last_resort(seat) and move in legal_moves(engine, seat):
        refusal = None
    else:
        refusal = None if move in offered else _not_offered(engine, seat, move, offered, names)
        if not refusal and (reason := engine.forbids(seat, move)):
            titles = listed(map(variant_title, engine.overriding("forbids")))
            refusal = IllegalMove(str(reason), titles, "changed" * bool(titles))
    if refusal:
        raise refusal
    return move


def _not_offered(
    engine: Engine, seat: int, move: Any, offered: list[Any], names: Names
) -> IllegalMove | None:
    variants = engine.overriding("moves")
    if not variants and type(move) is engine.move_type:
        return engine.why_not(seat, move, names)
    if variants and type(move) is engine.move_type:
        game = next(base for base in type(engine).__mro__ if "rulebook" in vars(base))
        usual: Sequence[Any] = game.moves(engine, seat) if seat in engine.to_move() else offered  # type: ignore[attr-defined]
        # The game's own answer holds where no variant has touched the moves of this kind.
        differing: set[Any] = set(usual) ^ set(offered)
        if getattr(move, "verb", "") not in {other.verb for other in differing}:
            refusal = engine.why_not(seat, move, names)
            if refusal is None or not differing:
                return refusal
    return engine.refuse_under(
        variants or engine.variants, f"{quoted(str(move))} is not allowed now"
    )


def make_move(engine: Engine, seat: int, move: Any) -> None:
    """Play a legal move, for an engine that is being listened to."""
    engine.tell(Moved, seat, move, engine.is_secret(seat, move))
    engine.play(seat, move)
    check_state(engine)


def check_state(engine: Engine) -> None:
    """Undo, views and search know only of declared state, so there may be no other."""
    for name in vars(engine):
        if not hasattr(type(engine), name):
            raise CardkitError(
                f"self.{name} is not declared. In the class's body, write `{name} = ` and its "
                f"first value, or `{name} = cardkit.Pile()` for cards."
            )
    for name in engine.plan.state:
        if isinstance(getattr(engine, name), list | dict | set) and name not in engine.plan.mutable:
            raise CardkitError(f"self.{name} holds a list, dict or set, so declare it as one.")
