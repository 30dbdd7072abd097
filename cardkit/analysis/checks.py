"""Checking a user's own rules and bots against what every game promises."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from random import Random
from typing import Any

from cardkit.analysis.running import deals
from cardkit.analysis.simulate import Made, Trial, noting, play
from cardkit.analysis.trials import Bots, make_trial
from cardkit.bots import find_bot
from cardkit.bots.simple import Greedy
from cardkit.core.catalog import find_game
from cardkit.core.errors import CardkitError, whole_number
from cardkit.core.game import Game
from cardkit.core.history import Step
from cardkit.core.memory import CannotImagine
from cardkit.core.piles import census
from cardkit.core.replaying import from_bytes
from cardkit.core.saving import to_bytes
from cardkit.core.tracing import described
from cardkit.core.views import memory_in
from cardkit.core.words import listed

MOVES_SHOWN = 30
MOVES_TRIED = 8
FIRST_MOMENTS, MOMENTS = 3, 3  # at which other deals are tried: the first few, and more spread out


class CheckFailed(CardkitError):
    """A new game of `players` and `seed`, and then `moves`, as (seat, notation), show it."""

    def __init__(self, problem: str, players: int, seed: int, moves: list[tuple[int, str]]) -> None:
        super().__init__(problem, players, seed, moves)
        self.problem, self.players, self.seed, self.moves = problem, players, seed, moves

    def __str__(self) -> str:
        shown = "; ".join(move for _, move in self.moves[-MOVES_SHOWN:]) or "none"
        which = f"the last {MOVES_SHOWN} of " if len(self.moves) > MOVES_SHOWN else ""
        return (
            f"{self.problem}\nTo see it: players={self.players}, seed={self.seed}, and {which}"
            f"{len(self.moves)} moves: {shown}"
        )


def check(
    game: str,
    players: int | None = None,
    games: int = 5,
    *,
    bots: Bots = "greedy",
    seed: int = 0,
    **settings: Any,
) -> str:
    """Play `games` games with these bots and as many at random, at each number of players.

    Raises CheckFailed at the first broken promise. `settings` are as for `playtest`.
    """
    spec, games = find_game(game), whole_number(games, "games", 1, 100_000)
    if players is None and isinstance(bots, list | tuple):
        players = len(bots)
    trials, refusals = [], []
    for count in spec.players if players is None else [players]:
        try:
            trials.append(make_trial(game, count, bots=bots, **settings))
        except CardkitError as error:
            refusals.append(error)
    if not trials:
        raise refusals[0]
    for trial in map(_without_practice, trials):
        at_random = replace(trial, bots=(find_bot("random", spec),) * trial.players)
        seats: set[int] = set()
        for deal in deals(seed, games):
            seats |= _check_game(trial, deal) | _check_game(at_random, deal)
        if len(seats) == 1 < trial.players and not trial.line[0].warnings():
            problem = "No turn ever ended, so only one seat played. Is end_turn() called?"
            raise CheckFailed(problem, trial.players, deal, [])
    counts = ", ".join(str(trial.players) for trial in trials)
    whom = "1 player" if counts == "1" else f"{counts} players"
    return f"All checks passed in {2 * games * len(trials)} games of {spec.title} ({whom})."


def _without_practice(trial: Trial) -> Trial:
    """Checking needs no good play, and learning would take far longer than the checks."""
    bots = list(trial.bots)
    for seat, bot in enumerate(bots):
        if isinstance(bot, Greedy):
            bots[seat] = bot.unpractised(trial.rules, trial.players)
    return replace(trial, bots=tuple(bots))


def _check_game(trial: Trial, seed: int) -> set[int]:
    """Returns the seats that played, or all of them if a turn ended."""
    made: Made = []
    again: Made = []
    try:
        trial.game_of(seed, [])
        state, _ = play(trial, seed, noting(made))
        _expect(state.outcome, f"The game had not ended after {trial.move_limit} moves.")
        play(trial, seed, noting(again))
        if made != again:
            del made[next((n for n, m in enumerate(made) if [m] != again[n : n + 1]), -1) :]
        _expect(
            made == again,
            "The same seed led to another game. A bot takes all randomness from its rng, and a "
            "game from self.shuffled(cards). Neither may keep anything from one game to the next.",
        )
        game = trial.game_of(seed, [])
        made.clear()
        for seat, move in again:
            rng = Random(len(made))
            _check_moment(game, rng)
            if len(made) < FIRST_MOMENTS or rng.random() * len(again) < MOMENTS:
                for looker in {seat, rng.randrange(game.players)}:
                    _check_secrets(game, looker, [move for _, move in again], rng)
            before = Counter(census(game.engine))
            made.append((seat, move))
            game.play(move, seat)
            after = Counter(census(game.engine))
            odd = listed((after - before) + (before - after))
            _expect(after == before, f"A card was lost or doubled: {odd}.")
            seen = _everything(game)
            game.undo()
            game.play(move, seat)
            _expect(_everything(game) == seen, "Undoing a move and playing it again differs.")
        _expect(all(game.log), "A move has no sentence.")
        loaded = from_bytes(to_bytes(game), trial.rules.variants)
        _expect(_everything(loaded) == _everything(game), "The saved game loads differently.")
    except Exception as error:
        problem = described(error)
        moves = [(seat, str(move)) for seat, move in made]
    else:
        return {*state.seats} if state.turns else {seat for seat, _ in made}
    raise CheckFailed(problem, trial.players, seed, moves)


def _check_moment(game: Game, rng: Random) -> None:
    legal = game.legal_moves()
    _expect(legal, "The player to move has no legal move.")
    _expect(len(set(legal)) == len(legal), "A legal move is listed twice.")
    for move in rng.sample(legal, min(len(legal), MOVES_TRIED)):
        why = game.why_not(move)
        _expect(not why, f"The move '{move}' is listed as legal, but refused: {why}")
        _expect(deepcopy(move) == move, f"'{move}' changes when it is copied.")


def _check_secrets(game: Game, seat: int, moves: list[Any], rng: Random) -> None:
    """Deals that differ only in what a seat cannot see must look the same to it."""
    others = [_with_hidden_cards_swapped(game, seat, rng)]
    with suppress(CannotImagine):
        others.append(game.view(seat).sample(rng))
    listed_now = list(game.engine.moves(seat)) if seat in game.to_move else []
    tried = [
        move
        for some in (listed_now, moves)
        for move in rng.sample(some, min(len(some), MOVES_TRIED))
    ]
    for other in others:
        _expect(
            other.to_move == game.to_move,
            "Who is waited for depends on hidden cards, and so gives them away. For a move out of "
            "turn, use reactions().",
        )
        _expect(
            set(other.legal_moves(seat)) == set(game.legal_moves(seat)),
            "The legal moves depend on cards that the player cannot see.",
        )
        _expect(
            other.engine.standings() == game.engine.standings(),
            "The standings depend on hidden cards, but everybody sees them. Use outlook().",
        )
        for move in tried:
            _expect(
                other.why_not(move, seat) == game.why_not(move, seat),
                f"The refusal of '{move}' depends on cards that the player cannot see.",
            )


def _with_hidden_cards_swapped(game: Game, seat: int, rng: Random) -> Game:
    """The game now, with the cards that this seat has never seen in other places.

    A sample would hide a leak through `to_move`, since it fits whatever the seat was shown.
    """
    memory = memory_in(game.view(seat))
    assert memory
    with suppress(CannotImagine):
        return Game([Step(memory.quick_guess(rng))])
    return game


def _everything(game: Game) -> object:
    return [game.view(seat) for seat in range(game.players)], game.scores, game.outcome


def _expect(holds: object, problem: str) -> None:
    if not holds:
        raise CardkitError(problem)
