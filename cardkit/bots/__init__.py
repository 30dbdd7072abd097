"""Bots that work for any game, and the ways to ask a bot for its move."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from cardkit.bots.loop import first_reaction, luck, play_on, seated
from cardkit.bots.search import SearchBot, cannot_search
from cardkit.bots.simple import CasualBot, GreedyBot, GreedyForAny, RandomBot
from cardkit.core.bot import BOTS, Bot
from cardkit.core.catalog import GameSpec
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, unknown
from cardkit.core.game import Game, checked_game
from cardkit.core.moves import WAIT
from cardkit.core.record import MAX_MOVES
from cardkit.core.referee import reactions
from cardkit.core.stopping import Stop, Stopped
from cardkit.core.tracing import explained
from cardkit.core.words import option_key, quoted

THINKING_SECONDS = 0.8
BUILT_IN = ("greedy", "casual", "random", "search")


def bot_names(spec: GameSpec) -> list[str]:
    """The bots that can play a game."""
    loaded = [name for name, bot in BOTS.items() if spec.name in (bot.for_games or [spec.name])]
    return [name for name in BUILT_IN if name != "search" or spec.search_iterations] + loaded


class Hint(NamedTuple):
    move: Any
    reason: str


def find_bot(bot: object, spec: GameSpec, also: Sequence[str] = ()) -> Bot:
    """The bot that a user means. An error lists those, and the other choices that are `also`."""
    if isinstance(bot, Bot):
        return find_bot("greedy", spec) if type(bot) is GreedyBot else bot
    if isinstance(bot, type) and issubclass(bot, Bot):
        raise CardkitError(f"A bot is an instance, so write {bot.__name__}().")
    if not isinstance(bot, str):
        raise CardkitError(f"A bot is a name or an instance of cardkit.Bot, not {quoted(bot)}.")
    match name := option_key(bot):
        case "greedy":
            return spec.greedy or GreedyForAny()
        case "casual":
            return spec.casual or CasualBot()
        case "random":
            return spec.random or RandomBot()
        case "search" if spec.search_iterations:
            return SearchBot()
        case "search":
            raise cannot_search(spec)
        case _ if name in bot_names(spec):
            return BOTS[name]()
    raise unknown("bot", bot, [*also, *bot_names(spec)])


def per_seat(players: object, seats: int) -> list[Any]:
    """One entry for each seat, from a list or from one entry for all."""
    if not isinstance(players, list | tuple):
        return [players] * seats
    if len(players) != seats:
        raise CardkitError(f"This game has {seats} seats, but {len(players)} were given.")
    return list(players)


class BotPlayers:
    """The bots at a game. They hear all that has happened in it, whoever made the moves."""

    def __init__(self, game: Game, bots: Sequence[Bot | None]) -> None:
        self.game, self.bots = game, seated(bots, game.rules, game.seed)
        self._start_over()

    def _start_over(self) -> None:
        self.rng, self.at, self.heard = luck(self.game.seed, self.game.tree.at), -1, None

    def _catch_up(self) -> None:
        line = self.game.tree.line
        if self.at >= 0 and (self.at > self.game.tree.at or line[self.at].engine is not self.heard):
            self._start_over()
        for at in range(self.at + 1, self.game.tree.at + 1):
            for bot in self.bots.values():
                bot.hear(line[at].events, anew=not at)
        for seat, bot in self.bots.items():
            if bot.remembers:
                bot.memory = self.game.memory(seat, self.game.tree.at)
        self.at, self.heard = self.game.tree.at, self.game.engine  # type: ignore[assignment]

    def _step(self, seat: int, move: Any) -> Engine:
        self.game.advance(move, seat)
        self._catch_up()
        return self.game.engine

    @explained
    def play(self, moves: int) -> None:
        """Make so many moves, which must all fall to bots. No watcher is told."""
        self._catch_up()
        play_on(self.game.engine, self.bots, self.rng, moves, step=self._step)

    @explained
    def choose(self, seat: int) -> Any:
        """The move of the bot in this seat, which is not yet made."""
        self._catch_up()
        return self.bots[seat].decide(self.game.engine, luck(self.game.seed, self.game.tree.at), [])

    @explained
    def reaction(self, seats: Iterable[int]) -> tuple[int, Any] | None:
        """Which of these bots' seats would react now, and its move, which is not yet made."""
        self._catch_up()
        bots = {seat: self.bots[seat] for seat in seats}
        return first_reaction(self.game.engine, bots, luck(self.game.seed, self.game.tree.at))

    @explained
    def advise(self, seat: int, moves: Sequence[Any]) -> Hint:
        """What the bot in this seat would play of these moves, and why."""
        self._catch_up()
        bot, view = self.bots[seat].bot, self.game.view(seat)
        if isinstance(bot, SearchBot) and type(bot).choose is SearchBot.choose:
            return Hint(*bot.advise(view, moves, self.rng))
        move = bot.choose(view, moves, self.rng)
        return Hint(move, bot.reason(view, move))


@contextmanager
def thinking() -> Iterator[None]:
    """The time that a bot has while people are waiting for it. It moves all the same."""
    with suppress(Stopped), Stop(THINKING_SECONDS).applied():
        yield


def advice(game: Game, bot: Bot, seat: int, moves: Sequence[Any]) -> Hint:
    """As `hint`, but only among these moves."""
    alone = [bot if other == seat else None for other in range(game.players)]
    return BotPlayers(game, alone).advise(seat, moves)


def hint(game: Game, bot: str | Bot = "greedy", seat: int | None = None) -> Hint:
    """What a bot would play in this seat: a `move`, and a `reason` in a sentence."""
    seat, player = checked_game(game).checked_seat(seat), find_bot(bot, game.spec)
    if game.is_over:
        raise CardkitError("The game is over, so there is no move to suggest.")
    if seat in game.to_move:
        return advice(game, player, seat, game.legal_moves(seat))
    if not (moves := reactions(game.engine, seat)):
        raise CardkitError(f"It is not {game.names[seat]}'s turn, so there is no move to suggest.")
    return advice(game, player, seat, [*moves, WAIT])


def play_out(game: Game, bots: str | Bot | Sequence[str | Bot] = "greedy") -> Game:
    """Let bots play `game` to its end, and return it. `bots` is one bot, or one for each seat."""
    players = [find_bot(bot, game.spec) for bot in per_seat(bots, checked_game(game).players)]
    try:
        BotPlayers(game, players).play(MAX_MOVES + 1)
    finally:
        game.notify()
    return game
