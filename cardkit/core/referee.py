"""Which moves are legal once the variants have had their say, and why the others are not."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from cardkit.core.engine import Engine, Move
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.events import Moved, Names
from cardkit.core.rules import Variant, variant_title
from cardkit.core.words import listed, plain, quoted

MAX_MOVE_TEXT = 5_000


def waited_for(engine: Engine) -> tuple[int, ...]:
    return () if engine.outcome else tuple(engine.to_move())


def legal_moves(engine: Engine, seat: int) -> list[Any]:
    moves = _offered(engine, seat)
    if not is_open(engine):
        return moves
    moves = [move for move in moves if not engine.forbids(seat, move)]
    stuck = seat in waited_for(engine) and all(map(engine.interrupts, moves))
    return [*engine.last_resort(seat), *moves] if stuck else moves


def is_open(engine: Engine) -> bool:
    """Whether a user's code has a say in which moves there are."""
    return engine.varies_moves or engine.move_type is Move


def _offered(engine: Engine, seat: int) -> list[Any]:
    if engine.outcome:
        return []
    moves = engine.moves(seat) if seat in engine.to_move() else engine.interruptions(seat)
    if not is_open(engine):
        return list(moves)
    if moves is None:
        raise CardkitError("moves() gave nothing. Is a return missing?")
    read = [m if type(m) is engine.move_type else read_move(engine, m) for m in moves]
    if (added := [m for m in read if type(m) is not engine.move_type]) and not engine.overriding(
        "play"
    ):
        raise CardkitError(f"moves() offers {quoted(str(added[0]))}. Override play() to make it.")
    return list(dict.fromkeys(read))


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
    if is_open(engine):
        offered = _offered(engine, seat)
        by_text = {plain(str(move)): move for move in offered} | {str(m): m for m in offered}
        move = by_text.get(text) or by_text.get(plain(text)) or read_move(engine, text)
    else:
        move = engine.parse(text)
    if seat not in engine.to_move() and not engine.interrupts(move):
        waited = listed(f"{names[other]}'s" for other in engine.to_move())
        rule = "players take turns"
        raise IllegalMove(f"It is {waited} turn, so {names[seat]} has to wait.", rule, "printed")
    if not is_open(engine):
        refusal = engine.why_not(seat, move, names)
    elif move in engine.last_resort(seat) and move in legal_moves(engine, seat):
        refusal = None
    else:
        refusal = None if move in offered else _not_offered(engine, seat, move, offered, names)
        if not refusal and (reason := engine.forbids(seat, move)):
            variants = engine.overriding("forbids")
            titles = listed(map(variant_title, variants))
            refusal = IllegalMove(str(reason), titles, "changed" * bool(titles))
            refusal = refusal if isinstance(reason, str) else _not_allowed(engine, variants, move)
    if refusal:
        raise refusal
    return move


def _not_offered(
    engine: Engine, seat: int, move: Any, offered: list[Any], names: Names
) -> IllegalMove | None:
    variants = engine.overriding("moves")
    if type(move) is engine.move_type:
        # The game's own answer holds unless a variant has changed which of its moves there are.
        changed = _changed_moves(engine, seat, offered) if variants else set()
        refusal = engine.why_not(seat, move, names)
        if not changed or not (refusal or getattr(move, "verb", "") in {m.verb for m in changed}):
            return refusal
    return _not_allowed(engine, variants or engine.variants, move)


def _changed_moves(engine: Engine, seat: int, offered: list[Any]) -> set[Any]:
    """Those of the game's own kind that variants have added or taken away."""
    if seat not in engine.to_move():
        return set()
    game: Any = next(base for base in type(engine).__mro__ if "rulebook" in vars(base))
    own = {move for move in offered if type(move) is engine.move_type}
    return own ^ {read_move(engine, move) for move in game.moves(engine, seat)}


def _not_allowed(engine: Engine, variants: Sequence[Variant], move: Any) -> IllegalMove:
    return engine.refuse_under(variants, f"{quoted(str(move))} is not allowed now")


def make_move(engine: Engine, seat: int, move: Any) -> None:
    """Play a legal move, for an engine that is being listened to."""
    engine.tell(Moved, seat, move, engine.is_secret(seat, move))
    engine.play(seat, move)
    check_state(engine)


def check_state(engine: Engine) -> None:
    """Undo, views and search know only of declared state, so there may be no other."""
    for name in vars(engine):
        if not isinstance(getattr(type(engine), name, None), cached_property):
            raise CardkitError(
                f"self.{name} is not declared. In the class's body, give it a name that starts "
                "with a small letter, and its first value or `cardkit.Pile()`."
            )
    if engine.current not in engine.seats:
        raise CardkitError(
            f"The turn went to {quoted(engine.current)}, but next_seat() must give a seat from 0 "
            f"to {engine.players - 1}."
        )
    for name in engine.plan.state:
        if isinstance(getattr(engine, name), list | dict | set) and name not in engine.plan.mutable:
            raise CardkitError(f"self.{name} holds a list, dict or set, so declare it as one.")
