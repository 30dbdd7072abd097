"""Bots that work for any game, and the ways to ask a bot for its move."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from random import Random
from typing import Any, NamedTuple

from cardkit.bots.search import SearchBot, cannot_search
from cardkit.core.bot import Bot
from cardkit.core.box import Box
from cardkit.core.errors import CardkitError, unknown
from cardkit.core.game import Game, checked_game
from cardkit.core.stopping import Stop
from cardkit.core.words import quoted

THINKING_SECONDS = 0.8


def bot_names(box: Box) -> tuple[str, ...]:
    return ("greedy", "random", "search") if box.search_iterations else ("greedy", "random")


class RandomBot(Bot):
    def __init__(self, voice: Bot) -> None:
        self.voice = voice

    def choose(self, view: Any, moves: Sequence[Any], rng: Random) -> Any:
        return self.voice._spoken(view, rng.choice(moves), rng)

    def reason(self, view: Any, move: Any) -> str:
        return "It was picked by chance from the moves that are allowed."


class Hint(NamedTuple):
    move: Any
    reason: str


def find_bot(bot: object, box: Box, also: Sequence[str] = ()) -> Bot:
    if isinstance(bot, Bot):
        return bot
    if not isinstance(bot, str):
        raise CardkitError(f"A bot is a name or an instance of cardkit.Bot, not {quoted(bot)}.")
    match bot.strip().lower():
        case "greedy":
            return box.greedy
        case "random":
            return RandomBot(box.greedy)
        case "search" if box.search_iterations:
            return SearchBot()
        case "search":
            raise cannot_search(box)
    raise unknown("bot", bot, [*also, *bot_names(box)])


def per_seat(players: object, seats: int) -> list[Any]:
    """One entry for each seat, from a list or from one entry for all."""
    if not isinstance(players, list | tuple):
        return [players] * seats
    if len(players) != seats:
        raise CardkitError(f"This game has {seats} seats, but {len(players)} were given.")
    return list(players)


def luck(game: Game, seat: int) -> Random:
    """The same for the same seed and move number, and apart from the deal's own stream."""
    return Random(f"{game.seed}/bot {seat}/{game.tree.at}")


def bot_move(game: Game, bot: Bot, seat: int) -> Any:
    return bot.choose(game.view(seat), game.legal_moves(seat), luck(game, seat))


def thinking() -> AbstractContextManager[None]:
    """The time that a bot has while people are waiting for it."""
    return Stop(THINKING_SECONDS).applied()


def hint(game: Game, bot: str | Bot = "greedy", seat: int | None = None) -> Hint:
    """What a bot would play in this seat, and why."""
    seat, player = checked_game(game).checked_seat(seat), find_bot(bot, game.box)
    if seat not in game.to_move:
        why = "The game is over" if game.is_over else f"It is not {game.names[seat]}'s turn"
        raise CardkitError(f"{why}, so there is no move to suggest.")
    return Hint(*player._advise(game.view(seat), game.legal_moves(seat), luck(game, seat)))


def play_out(game: Game, bots: str | Bot | Sequence[str | Bot] = "greedy") -> Game:
    """Let bots play `game` to its end, and return it."""
    players = [find_bot(bot, game.box) for bot in per_seat(bots, checked_game(game).players)]
    try:
        while (seat := game.current_player) is not None:
            game.advance(bot_move(game, players[seat], seat), seat)
    finally:
        game.notify()
    return game
