"""From a Game to its record, and back by replaying every move."""

from collections.abc import Iterable, Sequence

from cardkit.core import record
from cardkit.core.box import BOXES, box_of
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, set_up
from cardkit.core.history import Step
from cardkit.core.names import distinct
from cardkit.core.rules import Rules, checked_variant, make_rules, variant_name
from cardkit.core.words import quoted

Variants = Iterable[type[Rules]]


def load(path: record.FilePath, *, variants: Variants = ()) -> Game:
    """Open a saved game. If it was played with variants of your own, pass their classes."""
    return from_bytes(record.read_file(path), variants)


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
            seed=game.seed,
            position=game.position,
            shuffles=deal.script,
            note=deal.note,
            moves=_saved(steps),
            at=history.at if history.at < len(steps) else None,
            branches=[
                record.Branch(line=fork.line, after=fork.after, moves=_saved(fork.steps))
                for fork in history.forks()
            ],
            ratings=[record.Rating(**rating) for rating in game.ratings],
        )
    )


def from_bytes(data: bytes, variants: Variants = ()) -> Game:
    saved = record.decode(data)
    try:
        rules = _rules(saved, variants)
    except CardkitError as error:
        raise CardkitError(f"This saved game cannot be opened here. {error}") from None
    try:
        return _replayed(saved, rules)
    except CardkitError as error:
        raise CardkitError(f"This saved game is damaged. {error}") from None


def _rules(saved: record.Record, variants: Variants) -> Rules:
    if saved.game not in BOXES:
        raise CardkitError(
            f"It is a game of {quoted(saved.game)}, which is not part of cardkit. If it is a game "
            "of your own, first run the cell that adds it."
        )
    box = BOXES[saved.game]
    own = variants if isinstance(variants, Iterable) else [variants]
    known = [*box.variants, *(checked_variant(box.rules, variant) for variant in own)]
    wanted = saved.options.get("variants")
    order = wanted if isinstance(wanted, list) else []
    names = [variant_name(variant) for variant in known]
    for name in order:
        if name not in names:
            raise CardkitError(
                f"It needs the variant {quoted(name)}, which is not part of cardkit. Define its "
                "class in a notebook, and pass it: cardkit.load(path, variants=[...])."
            )
    # Variants override each other, so they combine in the order that they were played in.
    used = sorted((v for v in known if variant_name(v) in order),
                  key=lambda variant: order.index(variant_name(variant)))  # fmt: skip
    return make_rules(box.rules, used, saved.options)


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
