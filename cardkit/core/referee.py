"""Which moves are legal once the variants have had their say, and why the others are not."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from cardkit.core.engine import Engine
from cardkit.core.errors import IllegalMove, RulesError
from cardkit.core.events import Moved, Names
from cardkit.core.moves import AnyMove, Move
from cardkit.core.rulebook import refusal_under
from cardkit.core.rules import Rules, variant_name, variant_title
from cardkit.core.secrecy import Whereabouts
from cardkit.core.tracing import answered, error_in
from cardkit.core.words import listed, plain, quoted

MAX_MOVE_TEXT = 5_000
NOT_NOW = "That is not allowed now."
MOVES_NAMED = 12  # in a refusal


class Stuck(RulesError):
    """A seat is waited for, and has no move."""


def waited_for(engine: Engine) -> tuple[int, ...]:
    """The seats that are waited for. There are none once the game is over."""
    return () if engine.outcome else tuple(engine.to_move())


def interrupts(engine: Engine, move: AnyMove) -> bool:
    """Whether this kind of move may be made out of turn."""
    return engine._interrupts(move)


def is_usual(rules: Rules, move: object) -> bool:
    """Whether a move is of the game's own kind, and not one that a variant has added."""
    return type(move) is rules.game._move_type


def legal_moves(engine: Engine, seat: int) -> list[Any]:
    """What this seat may do now."""
    if seat in waited_for(engine):
        return moves_in_turn(engine, seat)
    return [move for move in _listed(engine, seat) if not engine.forbids(seat, move)]


def reactions(engine: Engine, seat: int) -> list[Any]:
    """What this seat may do out of turn, leaving out any call on another player's mistake."""
    if not engine._has_reactions or seat in waited_for(engine):
        return []
    return [move for move in legal_moves(engine, seat) if not engine._interrupts(move)]


def is_legal(engine: Engine, seat: int, move: Any) -> bool:
    """Whether a move, which is not text, may be played. It is quicker than `checked_move`."""
    if engine.outcome:
        return False
    names = [""] * engine.players
    if seat in engine.to_move():
        if not engine._own_moves:
            return not engine._why_not(seat, move, names)
        if move in engine.moves(seat) and not engine.forbids(seat, move):
            return True
    if type(move) is Move:
        return move in legal_moves(engine, seat)
    try:
        checked_move(engine, seat, move, names)
    except IllegalMove:
        return False
    return True


def moves_in_turn(engine: Engine, seat: int) -> list[Any]:
    """The legal moves of a seat that is waited for. There is always one."""
    if not engine._own_moves:
        return engine.moves(seat)  # type: ignore[return-value]  # Ours need no tidying.
    moves = [move for move in _listed(engine, seat) if not engine.forbids(seat, move)]
    if all(map(engine._interrupts, moves)):
        moves = [*_tidied(engine, engine.last_resort(seat)), *moves]
    if not moves:
        text = (
            f"The game is not finished, but it gives seat {seat} nothing to do. Offer a move such "
            "as 'pass', or in play(), call self.end_turn() or self.finish()."
        )
        raise Stuck(text, error_in(type(engine), text, "moves", "forbids").place)
    return moves


def _listed(engine: Engine, seat: int) -> list[Any]:
    """The moves that the rules list, before any is forbidden."""
    if engine.outcome:
        return []
    if seat not in engine.to_move():
        return _tidied(engine, answered(engine, "reactions", engine._interruptions(seat)))
    return _tidied(engine, answered(engine, "moves", engine.moves(seat)))


def _tidied(engine: Engine, given: Sequence[Any]) -> list[Any]:
    """Each move once, and as a move, though it was given in words."""
    kind, found = engine._move_type, {}
    for one in given:
        move: Any = one if type(one) is kind else read_move(engine, one)
        problem = ""
        if type(move) is not kind and not engine.rules.overriding("play"):
            problem = f"It offers {quoted(str(move))}. Override play() to make it."
        elif type(move) is Move and move.seat is not None and move.seat not in engine.seats:
            problem = f"A move's seat is from 0 to {engine.players - 1}."
        try:
            found[tuple(move)] = move
        except TypeError:
            problem = "A move holds a list. Give several cards as a tuple."
        if problem:
            raise error_in(type(engine), problem, "moves")
    return list(found.values())


def read_move(engine: Engine, move: object) -> Any:
    """A move in the game's own notation is the game's own move, however it was given."""
    with suppress(IllegalMove):
        return engine._parse(str(move))
    return move if isinstance(move, Move) else Move(str(move))


def checked_move(engine: Engine, seat: int, given: object, names: Names) -> Any:
    """The move that `given` means, or raise the IllegalMove that says why it cannot be played."""
    if not isinstance(given, str | tuple) or len(text := str(given)) > MAX_MOVE_TEXT:
        raise IllegalMove(f"{quoted(given)} is not a move.")
    # Going through the notation means that whatever is played can be read from a record.
    # A built-in game can judge a move without listing them all, which may be thousands.
    in_turn = seat in engine.to_move()
    listing = engine._own_moves if in_turn else engine._own_moves or engine._has_reactions
    offered = _listed(engine, seat) if listing else []
    move = _among(engine, offered, text)
    if move is None:
        move = read_move(engine, text) if listing else engine._parse(text)
    if not (in_turn or move in offered or engine._interrupts(move)):
        waited = listed(f"{names[other]}'s" for other in engine.to_move())
        reason = f"It is {waited} turn, so {names[seat]} has to wait."
        if variants := engine.rules.overriding("reactions"):
            raise refusal_under(engine.rules, variants, reason)
        raise IllegalMove(reason, "players take turns", "printed", "turns")
    refusal = None if move in offered else _not_listed(engine, seat, move, offered, names)
    refusal = refusal or _forbidden(engine, seat, move)
    if refusal and not _is_last_resort(engine, seat, move):
        raise refusal
    return move


def _is_last_resort(engine: Engine, seat: int, move: Any) -> bool:
    return move in _tidied(engine, engine.last_resort(seat)) and move in legal_moves(engine, seat)


def _among(engine: Engine, offered: list[Any], text: str) -> Any:
    """The move that is spelt so: exactly, or as people type, or with its cards in any order."""
    exact = [move for move in offered if str(move) == text]
    if len(exact) > 1:
        problem = (
            f"Different moves are spelt {quoted(text)}, so a saved game would mix them up. Give "
            "each of their cards its own name."
        )
        raise error_in(type(engine), problem, "moves")
    if exact:
        return exact[0]
    several = [move for move in offered if isinstance(move, Move) and len(move.cards) > 1]
    for moves, spelling in ((offered, plain), (several, _in_order)):
        wanted = spelling(text)
        for move in moves:
            if spelling(str(move)) == wanted:
                return move
    return None


def _in_order(text: str) -> str:
    return " ".join(sorted(plain(text).split()))


def _not_listed(
    engine: Engine, seat: int, move: Any, offered: list[Any], names: Names
) -> IllegalMove | None:
    """Why a move that is not listed is refused. A list need not hold every form of a move."""
    rules = engine.rules
    variants = rules.overriding("moves")
    if is_usual(rules, move):
        # The game's own answer holds unless a variant has changed which of its moves there are.
        changed = _changed_moves(engine, seat, offered) if variants else set()
        if type(move) is Move and move not in changed:
            return _not_a_move(move, legal_moves(engine, seat))
        breach = engine._why_not(seat, move, names)
        if breach and not changed:
            return breach.refusal(rules)
        if not breach and move.verb not in {other.verb for other in changed}:
            return None
    return refusal_under(rules, variants or rules.variants, NOT_NOW)


def _changed_moves(engine: Engine, seat: int, offered: list[Any]) -> set[Any]:
    """Those of the game's own kind that variants have added or taken away."""
    if seat not in engine.to_move():
        return set()
    usual = {move for move in offered if is_usual(engine.rules, move)}
    return usual ^ set(_tidied(engine, engine.rules.game.moves(engine, seat)))


def _not_a_move(move: Any, legal: list[Any]) -> IllegalMove:
    some = legal[:MOVES_NAMED]
    if len(legal) > MOVES_NAMED:
        some.append("others")
    return IllegalMove(f"{quoted(str(move))} is not a move now. You can: {listed(some, 'or')}.")


def _forbidden(engine: Engine, seat: int, move: Any) -> IllegalMove | None:
    if not (reason := engine.forbids(seat, move)):
        return None
    variants = engine.rules.overriding("forbids")
    if not isinstance(reason, str):
        return refusal_under(engine.rules, variants, NOT_NOW)
    if not variants:
        return IllegalMove(reason)
    titles, ids = listed(map(variant_title, variants)), " ".join(map(variant_name, variants))
    return IllegalMove(reason, titles, "changed", ids)


def make_move(engine: Engine, seat: int, move: Any) -> None:
    """Play a legal move, and tell whoever is listening."""
    told, secret = len(engine._events), engine.is_secret(seat, move)
    engine._tell(Moved, seat, move, secret)
    if not (engine.listening and isinstance(move, Move)):
        engine.play(seat, move)
        return
    before = None if secret else Whereabouts(engine, seat, move, is_legal)
    others = [other for other in engine.to_move() if other != seat]
    in_turn = seat in engine.to_move()
    engine.play(seat, move)
    if in_turn:
        engine._choosing = tuple(other for other in waited_for(engine) if other in others)
    events = engine._events[told:]
    if before and before.went_unseen(engine, events):
        engine._events[told] = Moved(seat, move, True, before.shown_to(engine, events))
