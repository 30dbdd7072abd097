"""From a Game to its record, and back by replaying every move."""

import warnings
from collections.abc import Iterable, Sequence

from cardkit.core import record
from cardkit.core.box import BOXES, Box, box_behind, box_of
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, scores_of, set_up
from cardkit.core.history import Step
from cardkit.core.names import distinct
from cardkit.core.rules import Rules, is_own, variant_name
from cardkit.core.variants import by_their_names, checked_variant, make_rules
from cardkit.core.words import listed, quoted

Variants = Iterable[type[Rules]]


def load(path: record.FilePath, *, variants: Variants = ()) -> Game:
    """Open a saved game. If it was played with variants of your own, pass their classes."""
    game = from_bytes(record.read_file(path), variants)
    if game.surprise:
        warnings.warn(game.surprise, stacklevel=2)
    return game


def to_bytes(game: Game) -> bytes:
    history = game.tree
    deal, *steps = history.line
    variants = [variant_name(variant) for variant in game.rules.variants]
    return record.encode(
        record.Record(
            format="cardkit-record",
            version=record.VERSION,
            game=game.name,
            players=game.players,
            names=list(game.names),
            seats=game.seats,
            options={**game.rules.model_dump(mode="json"), "variants": variants},
            own_variants=[variant_name(v) for v in game.rules.variants if is_own(v)],
            code=game.code,
            seed=game.seed,
            position=game.position,
            shuffles=deal.script,
            note=deal.note,
            moves=_saved(steps),
            result=_result(history.line[-1]),
            at=history.at if history.at < len(steps) else None,
            branches=[
                record.Branch(line=fork.line, after=fork.after, moves=_saved(fork.steps))
                for fork in history.forks()
            ],
            ratings=[record.Rating(**rating) for rating in game.ratings],
        )
    )


class NeedsCode(CardkitError):
    """A record is whole, but the user's code that it was played with is missing or has changed."""


def from_bytes(data: bytes, variants: Variants = ()) -> Game:
    saved, rules = record.decode(data), None
    try:
        return _replayed(saved, rules := _rules(saved, variants))
    except NeedsCode:
        raise
    except CardkitError as error:
        box = BOXES[saved.game]
        if saved.code and (rules is None or saved.code != rules.code()):
            raise changed_code(box.title, error) from None
        fault = "is damaged" if rules else "cannot be opened here"
        raise CardkitError(f"This saved game {fault}. {error}") from None


def changed_code(title: str, error: CardkitError) -> NeedsCode:
    return NeedsCode(
        f"The code of {title} has changed, and this game does not fit it. Load the code as it "
        f"was, and the game will open. {error}"
    )


def _rules(saved: record.Record, variants: Variants) -> Rules:
    if saved.game not in BOXES:
        raise NeedsCode(
            f"This is a game of {quoted(saved.game)}, which is not part of cardkit. If it is a "
            "game of your own, start cardkit with --load FILE, or run the cell that adds it."
        )
    box = BOXES[saved.game]
    own = variants if isinstance(variants, Iterable) else [variants]
    ours = by_their_names(variant for variant in box.variants if not is_own(variant))
    given = [checked_variant(box.rules, one) for one in own if not _of_another_game(one, box)]
    theirs = by_their_names([*filter(is_own, box.variants), *given])
    wanted, used = saved.options.get("variants"), []
    for name in wanted if isinstance(wanted, list) else []:
        variant = ours.get(name) if isinstance(name, str) else None
        # When version 1 was written, there were no house rules but users' own.
        house = saved.version == 1 and variant and variant.standing == "house"
        if not variant or house or name in saved.own_variants:
            variant = theirs.get(str(name))
        if not variant:
            raise NeedsCode(
                f"This game needs the variant {quoted(name)}, as its player wrote it. Start "
                "cardkit with --load FILE, or pass its class: cardkit.load(path, variants=[...])."
            )
        used.append(variant)
    # Variants override each other, so they combine in the order that they were played in.
    return make_rules(box.rules, used, saved.options)


def _of_another_game(variant: object, box: Box) -> bool:
    return isinstance(variant, type) and box_behind(variant) not in (None, box)


def _result(step: Step) -> record.Result:
    engine = step.engine
    return record.Result(
        outcome=engine.outcome, winners=list(engine.winners), scores=[*scores_of(engine)]
    )


def _surprise(then: record.Result, now: record.Result, names: Sequence[str]) -> str:
    def told(result: record.Result) -> str:
        winners = listed(name for seat, name in enumerate(names) if seat in result.winners)
        ending = f"won by {winners or 'nobody'}" if result.outcome else "not finished"
        return f"{ending}, with scores of {listed(result.scores)}"

    return (
        f"The rules have changed since this game was saved. It was {told(then)}. The same moves "
        f"now leave it {told(now)}."
    )


def _replayed(saved: record.Record, rules: Rules) -> Game:
    # A record may hold two names that look alike, and must still open.
    names = saved.names and distinct(saved.names)
    game = set_up(
        box_of(rules), rules, saved.players, saved.seed, saved.position, names, saved.shuffles
    )
    history = game.tree
    deal = history.now
    _check_shuffles(deal, saved.shuffles)
    deal.note = saved.note
    # Each line is kept as (the move number it starts at, its own steps).
    lines = [(0, [deal, *_replay(game, deal, saved.moves, 0, "")])]
    for number, branch in enumerate(saved.branches, 1):
        start, steps = lines[branch.line] if branch.line < number else (0, [])
        if not start <= branch.after < start + len(steps):
            raise CardkitError(f"Branch {number} starts from a move that is not in it.")
        fork, where = steps[branch.after - start], f" of branch {number}"
        lines.append((branch.after + 1, _replay(game, fork, branch.moves, branch.after, where)))
    history.line = lines[0][1]
    history.at = len(saved.moves)
    game.code = saved.code
    if saved.code and rules.code() and saved.code != rules.code():
        game.surprise = (
            f"The code of {game.box.title} has changed since this game was dealt. Its moves are "
            "still legal, but may now do other things."
        )
    if saved.result and saved.result != (now := _result(history.now)):
        game.surprise = _surprise(saved.result, now, game.names)
    if saved.at is not None:
        game.go_to(saved.at)
    for rating in saved.ratings:
        game.rate(rating.stars, rating.comment, rating.seat)
    if saved.seats is not None and len(saved.seats) != game.players:
        raise CardkitError(f"It lists {len(saved.seats)} seats for {game.players} players.")
    game.seats = saved.seats
    return game


def _replay(
    game: Game, start: Step, moves: list[record.SavedMove], played: int, where: str
) -> list[Step]:
    history = game.tree
    history.line, history.at = [start], 0
    for number, saved in enumerate(moves, played + 1):
        try:
            size = history.size
            step = game.advance(saved.move, game.checked_seat(saved.seat), saved.shuffles)
            if history.size == size:
                raise CardkitError("Another line holds it already.")
            _check_shuffles(step, saved.shuffles)
        except CardkitError as error:
            raise CardkitError(f"Move {number}{where}, {quoted(saved.move)}: {error}") from None
        step.note, step.seconds = saved.note, saved.seconds
    return history.line[1:]


def _check_shuffles(step: Step, saved: list[list[str]]) -> None:
    if len(step.shuffles) != len(saved):
        raise CardkitError(f"It should have {len(step.shuffles)} shuffles, not {len(saved)}.")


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
