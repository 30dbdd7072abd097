"""From a record to its Game, by replaying every move."""

import copyreg
import warnings
from collections.abc import Iterable, Sequence

from cardkit.core import record
from cardkit.core.catalog import GAMES, GameSpec, spec_behind
from cardkit.core.dealing import set_up
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.history import Step
from cardkit.core.names import distinct
from cardkit.core.rules import Rules, Variant, fingerprint, variant_source
from cardkit.core.saving import result_of, to_bytes
from cardkit.core.tracing import is_own
from cardkit.core.variants import by_their_names, checked_variant, make_rules
from cardkit.core.words import listed, quoted

Variants = Iterable[Variant]


def load(path: record.FilePath, *, variants: Variants = ()) -> Game:
    """The `Game` in a saved file. If it was played with variants of yours, pass their classes."""
    game = from_bytes(record.read_file(path), variants)
    if game.surprise:
        warnings.warn(game.surprise, stacklevel=2)
    return game


class NeedsCode(CardkitError):
    """A record is whole, but the user's code that it was played with is missing or has changed."""


def from_bytes(data: bytes, variants: Variants = ()) -> Game:
    """As `load`, from a record's bytes."""
    saved, rules = record.decode(data), None
    try:
        return _replayed(saved, rules := _rules(saved, variants))
    except NeedsCode:
        raise
    except CardkitError as error:
        spec = GAMES[saved.game]
        if saved.code and (rules is None or saved.code != fingerprint(rules)):
            raise changed_code(spec.title, error) from None
        if rules is None:
            raise CardkitError(f"This saved game cannot be opened here. {error}") from None
        raise CardkitError(f"This saved game is damaged. {error}") from None


# A game is pickled as its record, since a long line of moves is too deep for pickle.
copyreg.pickle(Game, lambda game: (from_bytes, (to_bytes(game), game.rules.variants)))


def changed_code(title: str, error: CardkitError) -> NeedsCode:
    """The error for a game that does not fit its code as that is now."""
    return NeedsCode(
        f"The code of {title} has changed, and this game does not fit it. Load the code as it "
        f"was, and the game will open. {error}"
    )


def _rules(saved: record.Record, variants: Variants) -> Rules:
    if saved.game not in GAMES:
        raise NeedsCode(
            f"This is a game of {quoted(saved.game)}, which is not part of cardkit. If it is a "
            "game of your own, start cardkit with --load FILE, or run the cell that adds it."
        )
    spec = GAMES[saved.game]
    own = variants if isinstance(variants, Iterable) else [variants]
    ours = by_their_names(variant for variant in spec.variants if not is_own(variant))
    given = [checked_variant(spec, one) for one in own if not _of_another_game(one, spec)]
    theirs = by_their_names([*filter(is_own, spec.variants), *given])
    wanted, used = saved.options.get("variants"), []
    for name in wanted if isinstance(wanted, list) else []:
        variant = ours.get(name) if isinstance(name, str) else None
        # When version 1 was written, there were no house rules but users' own.
        house = saved.version == 1 and variant and variant_source(variant) == "house"
        if not variant or house or name in saved.own_variants:
            variant = theirs.get(str(name))
        if not variant:
            raise NeedsCode(
                f"This game needs the variant {quoted(name)}, as its player wrote it. Start "
                "cardkit with --load FILE, or pass its class: cardkit.load(path, variants=[...])."
            )
        used.append(variant)
    # Variants override each other, so they combine in the order that they were played in.
    return make_rules(spec, saved.options, used)


def _of_another_game(variant: object, spec: GameSpec) -> bool:
    return isinstance(variant, type) and spec_behind(variant) not in (None, spec)


def _telling(result: record.Result) -> object:
    """What a result says. Scores of 1 for a winner, or of nothing at all, add nothing to it."""
    for_winning = [int(seat in result.winners) for seat in range(len(result.scores))]
    has_points = any(result.scores) and result.scores != for_winning
    return result.outcome, result.winners, result.scores if has_points else None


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
    game = set_up(rules, saved.players, saved.seed, saved.position, names, saved.shuffles)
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
    if saved.code and fingerprint(rules) not in ("", saved.code):
        game.surprise = (
            f"The code of {game.spec.title} has changed since this game was dealt. Its moves are "
            "still legal, but may now do other things."
        )
    now = result_of(history.now)
    if saved.result and _telling(saved.result) != _telling(now):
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
    if len(step.script) != len(saved):
        raise CardkitError(f"It should have {len(step.script)} shuffles, not {len(saved)}.")
