"""A table at this screen. Its game is one of the things that are kept."""

from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from cardkit.core import saving
from cardkit.core.bot import Bot
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.referee import read_move
from cardkit.core.stopping import Stop
from cardkit.core.tracing import is_own
from cardkit.looks import spelled
from cardkit.rooms import limits
from cardkit.things import Thing, id_of, new_id
from cardkit.ui import forms, links, saved_games
from cardkit.ui.actions import File, Form, perishable
from cardkit.ui.local_controller import LocalController, Peek, Seats
from cardkit.ui.pages.base import Query
from cardkit.ui.pages.printer import PrintPage
from cardkit.ui.pages.room import RoomPage
from cardkit.ui.pages.table import TablePage
from cardkit.ui.turning import Turn, Turning

if TYPE_CHECKING:
    from cardkit.ui.router import Router

BRANCHES_SHOWN = 50


class Noted(NamedTuple):
    number: int
    text: str
    branch: int | None = None  # if it is on another line


class LocalPage(TablePage):
    template = "local.html"
    panels = (*TablePage.panels, "file")
    controller: LocalController

    def __init__(
        self, router: "Router", controller: LocalController, thing: Thing | None = None
    ) -> None:
        """With no `thing`, the game is listed only once somebody has worked on it."""
        super().__init__(router)
        self.controller, self.thing = controller, thing or Thing(kind="game", spare=True)
        self.title, self.unsaved, self.acting = (
            controller.game.spec.title,
            not self.thing.digest,
            False,
        )
        if self.unsaved:
            self.thing.series = new_id()
        self.looking: Stop | None = None
        platform = self.platform
        own = filter(is_own, self.game.rules.variants)
        platform.variants = tuple(dict.fromkeys([*platform.variants, *own]))
        seats = zip(controller.labels, controller.seats, strict=True)
        platform.bots |= {label: who for label, who in seats if isinstance(who, Bot)}
        self.game.seats = list(controller.labels)
        self.game.watch(self._game_changed)

    @classmethod
    def at(cls, router: "Router", query: Query) -> Self:
        if "game" not in query:
            controller = saved_games.seated(router.platform, *links.opened(query))
            # A moment must be seen before a bot moves on from it.
            controller.live = not (controller.at and controller.ticking)
            return cls(router, controller)
        kept = router.things.open(query["game"], "game")
        return cls(router, *saved_games.reopen(router.platform, *kept))

    @property
    def place(self) -> str:  # type: ignore[override]
        return f"game={self.thing.id}"

    @property
    def series(self) -> str:  # type: ignore[override]
        return self.thing.series

    @property
    def part(self) -> str:  # type: ignore[override]
        return self.thing.part

    @property
    def parent(self) -> str:  # type: ignore[override]
        return self.thing.parent

    @property
    def wait(self) -> float | None:
        # Of several tables that show parts of one game, only the board's moves the bots.
        due = self.controller.autoplay or (self.controller.ticking and "board" in self.parts)
        return self.controller.pace if due and not self.panel else None

    def _game_changed(self) -> None:
        self.controller.refresh()
        self.moved_on()
        self.unsaved, self.notice = True, None
        if not self.acting:  # It was a notebook's cell.
            self.thing.spare = False
            self.platform.redraw()

    def write(self, about: str, words: str, restored: bool = False) -> None:
        super().write(about, words, restored)
        if words and self.thing.spare:  # The way back to a story's box is through its game.
            self.thing.spare, self.unsaved = False, True

    def act(self, action: str, arg: str, form: Form) -> File | bool:
        self.acting = True
        try:
            return super().act(action, arg, form)
        finally:
            self.acting = False

    def keep(self) -> None:
        super().keep()
        if self.unsaved or self.thing.state != saved_games.state_of(self.controller):
            before = self.thing.id
            saved_games.describe(self.thing, self.controller)
            self.things.save(self.thing, saved_games.record_of(self.game))
            self.unsaved = False
            if before != self.thing.id:
                self.tell("hint", "Another tab has played on, so My things now has both games.")

    def leave(self) -> None:
        super().leave()
        self.controller.conceal()
        self._stop_looking()

    def _replace(self, controller: LocalController, spare: bool = False) -> None:
        thing = Thing(kind="game", spare=spare, parent=self.parent)
        if controller.game.spec is self.game.spec:
            thing.part = self.part
        page = LocalPage(self.router, controller, thing)
        page.look, page.projector = self.look, self.projector
        page.moved_on()
        self.router.open(page, replace=not controller.earlier)

    def deal(self, game: Game) -> None:
        controller = LocalController(game, self.controller.seats, self.controller.aids)
        if controller.secretive and game.seed == self.game.seed:
            controller.peeks.append(Peek(0, 0, False, "replayed"))
        worked_on = self.controller.length or self.controller.notes()
        if game.rules != self.game.rules and worked_on:
            controller.earlier, self.thing.spare, self.unsaved = self.place, False, True
        self._replace(controller, spare=game.rules == self.game.rules)

    def put_out(self, game: Game, seats: Seats) -> None:
        """A notebook has given the table another game."""
        self._replace(LocalController(game, seats, self.controller.aids), spare=True)

    @perishable
    def do_tick(self) -> None:
        try:
            self.controller.tick()
        except Exception:
            # A bot that failed would fail again at every tick.
            self.controller.live = False
            raise

    def do_note(self, *, note: str, mark: str) -> None:
        super().do_note(note=note, mark=mark)
        self.unsaved = True

    @perishable
    def do_claim(self, seat: int) -> None:
        self.controller.claim(seat)
        self.moved_on()  # A tick that is on its way must not move a bot now.

    @perishable
    def do_let_go(self) -> None:
        self.controller.let_go()

    def do_step(self, by: int) -> None:
        self.controller.go_to(self.controller.at + by)

    def do_go(self, move: int) -> None:
        self.controller.go_to(move)

    def do_autoplay(self) -> None:
        self.controller.toggle_autoplay()

    def do_resume(self) -> None:
        self.controller.live = True

    @perishable
    def do_follow(self, branch: int, move: int | None = None) -> None:
        self.game.follow(branch)
        self.controller.go_to(self.controller.length if move is None else move)

    @perishable
    def do_again(self, deal: Literal["same", "new"] = "new") -> None:
        self.deal(forms.dealt_again(self.game, self.game.rules, same_deal=deal == "same"))

    def do_players(self, *, form: Form) -> None:
        game, seats, aids = forms.seating_from(form, self.controller, self.platform.bots)
        if game is self.game:
            self.panel, self.thing.spare = "", False
            self.controller.change(seats, aids)
            game.seats = list(self.controller.labels)
            self.moved_on()
        else:
            self._replace(LocalController(game, seats, aids))

    def do_upload(self, *, form: forms.Upload) -> None:
        game = forms.uploaded_game(form, self.platform.variants)
        aids = self.controller.aids._replace(open_hands=False)
        self._replace(saved_games.seated(self.platform, game, aids))

    def do_download(self) -> File:
        return File(f"{self.game.name}-game.json", saving.to_bytes(self.game))

    def do_print(self) -> None:
        self.router.open(PrintPage(self.router, self.game))

    def do_host(self) -> None:
        game = forms.dealt_again(self.game, self.game.rules, same_deal=False)
        self.router.open(RoomPage.hosting(self.router, game))

    @property
    def _turning_id(self) -> str:
        return id_of(f"turning {self.thing.id} {self.controller.marks()[self.game.tree.line[-1]]}")

    @property
    def turning(self) -> Turning | None:
        """This line's blunders, if they have been looked for."""
        if not self.game.tree.line[-1].engine.outcome:
            return None
        if not (found := self.things.find(self._turning_id, "memo")):
            return None
        return Turning([Turn(*turn) for turn in found[0].state["turns"]], found[0].state["left"])

    def _stop_looking(self) -> None:
        stop, self.looking = self.looking, None
        if stop:
            stop.set()

    def do_turning(self) -> None:
        """Look for the people's blunders, or for the bots' if only bots played."""
        game, stop, id = self.game.copy(), Stop(limits.TURNING_SECONDS), self._turning_id
        so_far = self.turning or Turning([], self.controller.length)
        if self.looking or not so_far.left or not game.tree.line[-1].engine.outcome:
            return
        self.platform.take_a_share()
        seats = self.controller.humans or list(range(game.players))

        def found(turning: Turning | None) -> None:
            if self.looking is stop:
                self.looking = None
                with suppress(CardkitError):  # The page says that it cannot save.
                    if turning:
                        kept = Thing(id=id, kind="memo", spare=True, state=turning._asdict())
                        self.things.save(kept, b"")

        self.looking = stop
        self.platform.redraw()  # The site has one thread, and is about to be busy.
        self.router.start(self, lambda: so_far.further(game, seats, stop), found)

    @perishable
    def do_better(self, move: int) -> None:
        """Go back to a blunder, and make the better move in its place."""
        turning = self.turning
        for turn in turning.turns if turning else ():
            if turn.move == move:
                self.controller.go_to(move - 1)
                self.game.play(turn.better, turn.seat)
                self.controller.live = True

    def context(self) -> dict[str, Any]:
        controller, game = self.controller, self.game
        forks = list(game.tree.forks())
        noted = [Noted(*note) for note in controller.notes().items()] + [
            Noted(number, step.note, branch)
            for branch, fork in enumerate(forks)
            for number, step in enumerate(fork.steps, fork.after + 1)
            if step.note
        ]
        sharing = self.panel == "file" and self.platform.site
        return super().context() | {
            "links": (links.to_deal(controller), links.to_moment(controller)) if sharing else None,
            "noted": noted,
            "turning": self.turning,
            "read_move": read_move,
            "branches": [
                f"Move {fork.after + 1}: {spelled(game.spec, game.sentence(fork.steps[0]))}"
                for fork in islice(forks, BRANCHES_SHOWN)
            ],
            "choices": forms.seat_choices(game, self.platform.bots),
        }
