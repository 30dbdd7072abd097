"""The Game: it checks each move, plays it on a copy of the engine, and keeps them all."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import Any, NamedTuple
from weakref import WeakMethod

from cardkit.core import record, referee
from cardkit.core.catalog import Checks, spec_of
from cardkit.core.chance import Chance, Script
from cardkit.core.engine import Engine
from cardkit.core.errors import CardkitError, IllegalMove, short_text, whole_number
from cardkit.core.events import Said, narrated
from cardkit.core.history import History, Step
from cardkit.core.machinery import going_on, open_teams, scores_of
from cardkit.core.memory import Memory
from cardkit.core.names import checked_names
from cardkit.core.rules import Rules, fingerprint
from cardkit.core.saving import to_bytes
from cardkit.core.scoring import teams_of
from cardkit.core.sightings import sighting
from cardkit.core.tracing import answered, explained
from cardkit.core.views import remembering, view_of
from cardkit.core.words import counted, listed, quoted


class Played(NamedTuple):
    """A move in a game's history."""

    seat: int
    move: Any
    note: str
    seconds: float | None


class Branch(NamedTuple):
    """A line that was left: `moves` go on from move number `after`."""

    after: int
    moves: list[Any]


class Game:
    """One game, from its deal to now. Make one with `new_game` or `load`."""

    def __init__(self, line: list[Step], position: dict[str, Any] | None = None) -> None:
        deal = line[0].engine
        self.spec, self.position = spec_of(deal.rules.game), position
        self.seats: list[str] | None = None  # "human" or a bot's name for each, if that is known
        self.surprise = ""  # how a loaded game's code or result differs from what was saved
        self.code = fingerprint(deal.rules)  # as it was when the game was dealt
        self.tree = History(line)
        self._names = tuple(f"Player {seat + 1}" for seat in deal.seats)
        self.made: list[Step] = []  # each move in the order of making, whatever its line
        self._memories: dict[int | None, Memory] = {}
        self._ratings: dict[int | None, record.Rating] = {}
        self._watchers: list[WeakMethod[Callable[[], None]]] = []

    @property
    def engine(self) -> Engine:
        """The whole state now, hidden cards too. It must not be changed."""
        return self.tree.now.engine

    @property
    def name(self) -> str:
        """The game's name in code, such as "eins"."""
        return self.spec.name

    @property
    def rules(self) -> Rules:
        """The options in force, as attributes."""
        return self.engine.rules

    @property
    def players(self) -> int:
        """How many seats there are."""
        return self.engine.players

    @property
    def seed(self) -> int:
        """The number that decides every shuffle."""
        return self.engine._chance.seed

    @property
    def names(self) -> tuple[str, ...]:
        """What the log and the table call each seat."""
        return self._names

    @names.setter
    def names(self, names: Sequence[str]) -> None:
        self._names = checked_names(names, self.players)
        self.notify()

    @property
    def to_move(self) -> list[int]:
        """The seats that are waited for."""
        return list(referee.waited_for(self.engine))

    @property
    def current_player(self) -> int | None:
        """The first seat that is waited for; None once the game is over."""
        return next(iter(self.to_move), None)

    @property
    def is_over(self) -> bool:
        """Whether it has ended, at the move that is being looked at."""
        return self.engine.outcome is not None

    @property
    def outcome(self) -> str | None:
        """How it ended: "won", "tied", "blocked" or "lost". None while the game is on."""
        return self.engine.outcome

    @property
    def winners(self) -> list[int]:
        """The seats that won. It is empty until the end."""
        return list(self.engine.winners)

    @property
    def scores(self) -> list[int]:
        """Points by seat. In a game without points, 1 for a winner and 0 for the others."""
        return scores_of(self.engine)

    @property
    def teams(self) -> list[tuple[int, ...]]:
        """The seats that win together. It is empty if none do, and until the end if they vary."""
        if self.is_over and self.engine.teams:
            return teams_of(self.engine)
        return open_teams(self.rules, self.players)

    @property
    def turns(self) -> int:
        """How many turns have been finished, by all players together."""
        return self.engine.turns

    @property
    @explained
    def warnings(self) -> list[str]:
        """What cannot work under these rules, and any result that they no longer give."""
        deal = self.tree.line[0].engine
        found = [self.surprise] if self.surprise else []
        found += answered(deal, "warnings", deal.warnings())
        if not self.spec.credit and not self.rules.variants:
            found += Checks.likely_mistakes(self.rules, self.players)
        return found

    @explained
    def view(self, seat: int | None = None) -> Any:
        """What `seat` may know; with no seat, what everybody knows."""
        seat = None if seat is None else self.checked_seat(seat)
        return remembering(view_of(self.engine, seat), self.memory(seat, self.tree.at))

    @explained
    def legal_moves(self, seat: int | None = None) -> list[Any]:
        """What `seat` may do now. By default that is the `current_player`."""
        return referee.legal_moves(self.engine, self.checked_seat(seat))

    def why_not(self, move: object, seat: int | None = None) -> str | None:
        """None if the move may be played, or else the reason and the rule."""
        try:
            self.checked_move(move, self.checked_seat(seat))
        except IllegalMove as refusal:
            return str(refusal)
        return None

    def play(self, move: object, seat: int | None = None) -> None:
        """Make a move, given as a move or its notation. After `go_to`, this starts a branch."""
        self.advance(move, self.checked_seat(seat))
        self.notify()

    def after(self, move: object, seat: int | None = None) -> "Game":
        """A new game, with the moves that led here and then this one. This game is unchanged."""
        twin = self._with(History([step.alone() for step in self.tree.line[: self.tree.at + 1]]))
        twin.advance(move, self.checked_seat(seat))
        return twin

    def undo(self) -> None:
        """Take back the move that led here. It leaves the record, with all that followed it.

        A move that `play` has only retraced stays in the record, as it was before.
        """
        if not self.tree.at:
            raise CardkitError("There is no move to undo.")
        self.tree.take_back()
        self.notify()

    @property
    def history(self) -> list[Played]:
        """The moves from the deal to here. Unlike the log, it holds secret moves too."""
        steps = self.tree.line[1 : self.tree.at + 1]
        return [Played(step.seat, step.move, step.note, step.seconds) for step in steps]

    @property
    def log(self) -> list[str]:
        """A sentence that everybody may read for each move from the deal to here."""
        return [self.sentence(step) for step in self.tree.line[1 : self.tree.at + 1]]

    def go_to(self, move: int) -> None:
        """Show the game after so many moves, keeping the later ones. -1 is the end."""
        length = len(self.tree.line)
        self.tree.go_to(whole_number(move, "The move number", -length, length - 1) % length)
        self.notify()

    @property
    def branches(self) -> list[Branch]:
        """The lines that were played and left."""
        return [Branch(f.after, [step.move for step in f.steps]) for f in self.tree.forks()]

    def follow(self, branch: int) -> None:
        """Go to the end of `branches[branch]`. The line that is left becomes a branch."""
        if not (count := len(self.branches)):
            raise CardkitError("This game has no branches.")
        self.tree.follow(whole_number(branch, "The branch", 0, count - 1))
        self.notify()

    def note(self, text: str) -> None:
        """Write a note on the move that led here, or on the deal. Empty text removes it."""
        self.write_note(self.tree.now, text)
        self.notify()

    def rate(self, stars: int, comment: str = "", seat: int | None = None) -> None:
        """Rate the game from 1 to 5, for one seat or for the whole table."""
        seat = None if seat is None else self.checked_seat(seat)
        self._ratings[seat] = record.Rating(
            seat=seat,
            stars=whole_number(stars, "A rating", 1, 5),
            comment=short_text(comment, "A comment", record.MAX_NOTE),
        )
        self.notify()

    @property
    def ratings(self) -> list[dict[str, Any]]:
        """Each rating so far: its `seat`, `stars` and `comment`."""
        return [rating.model_dump() for rating in self._ratings.values()]

    def copy(self) -> "Game":
        """An independent game, with the same moves, branches and notes."""
        return self._with(self.tree.copy())

    def _with(self, tree: History) -> "Game":
        twin = object.__new__(Game)
        twin.__dict__.update(self.__dict__)
        twin.tree, twin._ratings, twin._watchers = tree, copy(self._ratings), []
        twin._memories, twin.made = copy(self._memories), []
        return twin

    def save(self, path: record.FilePath) -> None:
        """Write the record. It holds every secret of the game."""
        record.write_file(path, to_bytes(self))

    __copy__ = copy

    def __repr__(self) -> str:
        now = self.outcome or f"{listed(self.names[seat] for seat in self.to_move)} to move"
        played = counted(self.tree.at, "move")
        return f"<{self.spec.title}, {counted(self.players, 'player')}, {played}, {now}>"

    def checked_seat(self, seat: int | None) -> int:
        """`seat`, if it is one of this game's. None stands for the `current_player`."""
        if seat is None:
            return self.current_player or 0
        return whole_number(seat, "The seat", 0, self.players - 1)

    @explained
    def checked_move(self, move: object, seat: int) -> Any:
        """The move that `move` means, or raise the IllegalMove that `play` would."""
        if self.is_over:
            raise IllegalMove(f"The game is over. {self.ending()}")
        return referee.checked_move(self.engine, seat, move, self.names)

    @explained
    def advance(self, move: object, seat: int, script: Script | None = None) -> Step:
        """Play a move, and tell no watcher. One from a record comes with its shuffles."""
        parsed = self.checked_move(move, seat)
        step = self.tree.find(seat, parsed)
        if step is None:
            if self.tree.size >= record.MAX_MOVES:
                raise CardkitError(f"A game holds {record.MAX_MOVES:,} moves at most.")

            def played(chance: Chance) -> Engine:
                engine = going_on(self.engine, chance, listening=True)
                referee.make_move(engine, seat, parsed)
                return engine

            step = Step(played(Chance(self.seed, script or ())), seat, parsed)
            Checks.of_step(step.engine, played if script is None else None, "play", self.engine)
        self.tree.advance(step)
        self.made.append(step)
        return step

    def memory(self, seat: int | None, at: int) -> Memory:
        """All that a seat had seen after so many moves."""
        line = self.tree.line[: at + 1]
        for step in line:
            if seat not in step.sightings:
                step.sightings[seat] = sighting(step.engine, seat, step.events)
        earlier = self._memories.get(seat) or Memory(view_of(line[0].engine, seat), Game)
        seen = tuple([step.sightings[seat] for step in line])
        self._memories[seat] = earlier.of(seen, lambda number: view_of(line[number].engine, seat))
        return self._memories[seat]

    def sentence(self, step: Step) -> str:
        """What the log says of one move."""
        return narrated(step.events, self.names, bool(self.spec.credit))

    def ending(self, at: int | None = None) -> str:
        """A sentence on who has won now, or after so many moves. It is empty until the end."""
        engine = self.engine if at is None else self.tree.line[at].engine
        return Said(engine.ending, {"seats": engine.winners}).sentence(self.names)

    def write_note(self, step: Step, text: str) -> None:
        """As `note`, for any move, and telling no watcher."""
        step.note = short_text(text, "A note", record.MAX_NOTE)

    def watch(self, method: Callable[[], None]) -> None:
        """Have a method called whenever the game changes. That does not keep its object alive."""
        self.unwatch(method)
        self._watchers.append(WeakMethod(method))

    def unwatch(self, method: Callable[[], None]) -> None:
        """Stop calling it."""
        self._watchers = [ref for ref in self._watchers if ref() not in (None, method)]

    def notify(self) -> None:
        """Tell the watchers that the game has changed."""
        for ref in self._watchers:
            if watcher := ref():
                watcher()


def checked_game(game: object) -> Game:
    """`game`, if it is a `Game`."""
    if not isinstance(game, Game):
        raise CardkitError(f"Pass a game from new_game or load, not {quoted(game)}.")
    return game
