"""The first page: the lobby, a table at this screen, or the playtest lab."""

import json
import threading
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from markupsafe import Markup

from cardkit.core import record, saving
from cardkit.core.box import BOXES, find_box
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game, new_game
from cardkit.core.puzzle import kinds, puzzle
from cardkit.rooms import doors, limits
from cardkit.rooms.store import Store
from cardkit.rooms.visitor import Visitor, current
from cardkit.ui import forms
from cardkit.ui.boards import board_for
from cardkit.ui.lessons import lesson_links
from cardkit.ui.markup import render
from cardkit.ui.pages.base import PACES, Form, GamePage, Window, pace_name
from cardkit.ui.pages.coach import GuidePage, PuzzlePage
from cardkit.ui.pages.printer import PrintPage
from cardkit.ui.pages.room import RoomPage
from cardkit.ui.pages.setup import usual_game
from cardkit.ui.shelf import Shelf
from cardkit.ui.sitting import Aids, Sitting

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results
    from cardkit.ui.lab import Lab

EARLIER_GAMES = 5


class Home(GamePage):
    panels = (*GamePage.panels, "file")

    def __init__(self, window: Window, sitting: Sitting | None, pace: float) -> None:
        super().__init__(window)
        self.has_lobby = sitting is None
        self.visitor = current()
        self.lab: Lab | None = None
        self.in_lab = False
        self.pace = pace
        self.own_variants = sitting.game.rules.variants if sitting else ()
        self.earlier: list[Sitting] = []
        self.shelf = Shelf()
        self.unsaved = False
        self.show_graph = True
        self.show(sitting)

    def show(self, sitting: Sitting | None) -> None:
        old = self.sitting
        if old and not (sitting and sitting.game is old.game):
            old.game._unwatch(self._game_changed)
            if old.length or len(old.humans) > 1:
                self.earlier.insert(0, old)
        self.sitting, self.panel = sitting, ""
        self.editor = None
        self.earlier = [other for other in self.earlier if other is not sitting][:EARLIER_GAMES]
        self.moved_on()
        if sitting:
            sitting.game._watch(self._game_changed)
            sitting.game._seats = sitting.labels
            sitting.refresh()
            self.unsaved = True

    def _game_changed(self) -> None:
        self.table.refresh()
        self.moved_on()
        self.unsaved, self.notice = True, None
        self.window._redraw()

    def do_tick(self, arg: str, form: Form) -> None:
        try:
            self.table.tick()
        except Exception:
            # A bot that failed would fail again at every tick.
            self.table.live = False
            raise

    def do_reveal(self, arg: str, form: Form) -> None:
        self.table.reveal()

    def do_step(self, arg: str, form: Form) -> None:
        self.table.go_to(self.table.at + int(arg))

    def do_go(self, arg: str, form: Form) -> None:
        self.table.go_to(int(arg))

    def do_autoplay(self, arg: str, form: Form) -> None:
        self.table.toggle_autoplay()

    def do_resume(self, arg: str, form: Form) -> None:
        self.table.live = True

    def do_follow(self, arg: str, form: Form) -> None:
        self.table.game.follow(int(arg))

    def do_note(self, arg: str, form: Form) -> None:
        # The note belongs to the move that it was begun on, though a bot may have moved since.
        line, at = self.table.game._history.line, int(arg)
        self.table.game._write_note(line[min(at, len(line) - 1)], form["note"])
        self.unsaved = True

    def do_rate(self, arg: str, form: Form) -> None:
        self.table.game.rate(int(form["stars"]), form["comment"])

    def download(self, arg: str) -> tuple[str, bytes]:
        source, _, which = arg.partition(":")
        if source == "lab" and self.lab:
            return self.lab.download(which)
        if source:
            return super().download(arg)
        return f"{self.table.game.name}-game.json", saving.to_bytes(self.table.game)

    def do_again(self, arg: str, form: Form) -> None:
        game = self.table.game
        self.deal(forms.dealt_again(game, game.rules, same_deal=arg == "same"))

    def do_players(self, arg: str, form: Form) -> None:
        self.show(forms.seated_from(form, self.table))
        self.pace = PACES.get(form.get("pace", ""), self.pace)

    def do_start(self, name: str, form: Form) -> None:
        game = new_game(name)
        self.show(Sitting(game, usual_seats(game)))

    def do_friends(self, name: str, form: Form) -> None:
        self.show(Sitting(new_game(name), "human"))
        self.panel = "players"

    def do_lobby(self, arg: str, form: Form) -> None:
        """One step back: from a table to the lab that opened it, or else to the lobby."""
        self.in_lab = self.in_lab and (self.sitting is not None or not self.has_lobby)
        self.show(None)

    @cached_property
    def store(self) -> Store:
        return Store()

    @property
    def guest(self) -> Visitor:
        if self.visitor is None:
            raise CardkitError("Rooms need cardkit's own server. Run: cardkit serve")
        return self.visitor

    def arrive(self, asked: Mapping[str, str]) -> None:
        """Open what the page's address asks for."""
        if "room" in asked:
            self.act("enter", form={"code": asked["room"]})
        elif "class" in asked:
            self.act("teach", asked["class"])
        elif "lab" in asked:
            self.open_lab()
        elif "learn" in asked:
            self.act("learn", asked["learn"])
        elif "puzzle" in asked:
            self.act("puzzle", asked["puzzle"], asked)

    def do_learn(self, name: str, form: Form) -> None:
        self.window._go(GuidePage(self, find_box(name)))

    def do_puzzle(self, kind: str, form: Form) -> None:
        level, seed = (forms.typed_number(form.get(name, "1")) for name in ("level", "seed"))
        self.window._go(PuzzlePage(self, puzzle(kind, level, seed)))

    def do_print(self, name: str, form: Form) -> None:
        """Print this game, or with no name, the one that is on the table."""
        self.panel = ""
        self.window._go(PrintPage(self, usual_game(name) if name else self.table.game))

    def do_host(self, name: str, form: Form) -> None:
        """A room for this game, or with no name, under the rules that are on the table."""
        old = None if name else self.table.game
        game = forms.dealt_again(old, old.rules, False) if old else usual_game(name)
        self.panel = ""
        self.window._go(RoomPage(self.window, doors.open_room(self.store, self.guest, game), self))

    def do_enter(self, code: str, form: Form) -> None:
        room = doors.enter(self.store, self.guest, form.get("code", code))
        self.window._go(RoomPage(self.window, room, self))

    def do_teach(self, arg: str, form: Form) -> None:
        from cardkit.ui.pages.teacher import TeacherPage

        self.window._go(TeacherPage(self.window, self.store, self.guest, arg))

    @property
    def rationed(self) -> bool:
        return self.visitor is not None and self.visitor.shared and not self.visitor.teacher

    def _take_a_share(self) -> None:
        if self.rationed:
            self.store.spend((limits.PLAYTESTS, self.guest.device), (limits.PLAYTESTS_IN_ALL, ""))

    def open_lab(self, results: "Results | None" = None) -> "Lab":
        from cardkit.ui.lab import Lab

        self.lab, self.in_lab = self.lab or Lab(self.window._redraw, results, self.rationed), True
        return self.lab

    def do_lab(self, arg: str, form: Form) -> None:
        lab, (action, _, which) = self.open_lab(), arg.partition(":")
        if action == "cancel":
            lab.cancel()
        elif action == "choose" and not lab.watcher:
            lab.choose(which)
        elif action in ("run", "play") and not lab.watcher:
            lab.read(form)
            if action == "run":
                self._take_a_share()
                lab.start()
            else:
                self.show(Sitting(game := lab.game(which), usual_seats(game)))

    def do_notable(self, arg: str, form: Form) -> None:
        game = self.open_lab().notable(arg)
        self.own_variants = game.rules.variants
        game.go_to(0)
        self.show(Sitting(game, self._seated(game).seats, Aids(open_hands=True)))

    def do_chances(self, arg: str, form: Form) -> None:
        sitting, revision, game = self.table, self.revision, self.table.game.copy()
        self._take_a_share()
        sitting.chances = ""

        def draw() -> None:
            from cardkit.analysis.charts import draw_chances
            from cardkit.ui.lab import picture_url

            try:
                chart = picture_url(draw_chances(game)._repr_svg_())  # type: ignore[attr-defined]
                sitting.chances = chart if revision == self.revision else None
            except Exception as error:
                sitting.chances = None
                self.tell("refusal", f"The chart could not be made: {error}")
            self.window._redraw()

        threading.Thread(target=draw, daemon=True).start()

    def do_earlier(self, arg: str, form: Form) -> None:
        self.show(self.earlier[int(arg)])

    def do_upload(self, arg: str, form: Form) -> None:
        self.show(self._seated(forms.uploaded_game(form, self.own_variants)))

    def do_hello(self, arg: str, form: Form) -> None:
        """A page has loaded. `tab` is the memo it left before a reload; `last`, any tab's."""
        memo = form.get("tab") or (form.get("last") if self.has_lobby else None) or {}
        games = self.shelf.fetch(memo.get("tickets", [])[: 1 + EARLIER_GAMES], self.own_variants)
        self.earlier = [self._seated(game) for game in games]
        if games and form.get("tab") and memo.get("playing"):
            self.earlier[0].aids = Aids(*map(bool, memo.get("aids", ())))
            self.pace = min(max(float(memo.get("pace", self.pace)), 0), 10)
            self.show(self.earlier[0])
            self.unsaved = False

    def deal(self, game: Game) -> None:
        self.show(Sitting(game, self.table.seats, self.table.aids))

    def _seated(self, game: Game) -> Sitting:
        """A game from a file, with the players that it was saved with."""
        now = self.sitting or Sitting(game, "human")
        own = {label: who for label, who in forms.seat_choices(now).items() if who != label}
        choices = forms.seat_choices(Sitting(game, "human")) | own
        seats = [choices.get(who, "greedy") for who in usual_seats(game)]
        return Sitting(game, seats, now.aids)

    def keep(self) -> str:
        """Put the game on the shelf. Returns the memo by which a reloaded page will find it."""
        now = [self.sitting] if self.sitting else []
        if self.unsaved and self.sitting:
            self.unsaved = False
            self.shelf.keep(self.sitting.game)
        return json.dumps(
            {
                "tickets": self.shelf.tickets(sitting.game for sitting in now + self.earlier),
                "playing": bool(now),
                "aids": now[0].aids if now else (),
                "pace": self.pace,
            }
        )

    def html(self) -> str:
        shared = {"screen": self, "notice": self.notice, "max_bytes": record.MAX_BYTES}
        if self.sitting is None and self.lab and self.in_lab:
            return render("lab.html", **self.lab.scene(), **shared)
        if self.sitting is None:
            emblems = {
                name: Markup(render(board_for(name).template, emblem=True)) for name in BOXES
            }
            rooms = doors.rooms_of(self.store, self.guest)[:EARLIER_GAMES] if self.visitor else []
            on_offer = {"boxes": BOXES.values(), "puzzles": kinds(), "lessons": lesson_links()}
            return render("lobby.html", emblems=emblems, rooms=rooms, **on_offer, **shared)
        sitting, game = self.sitting, self.sitting.game
        return render(
            "table.html",
            branches=sitting.branches(),
            rating=next(iter(game.ratings), None),
            over=game.is_over,
            wait=round(1000 * self.pace) if sitting.ticking and not self.panel else None,
            choices=forms.seat_choices(sitting),
            pace=pace_name(self.pace),
            **self.felt({number: step.note for number, step in enumerate(game._history.line)}),
            **self.around() | shared,
        )


def usual_seats(game: Game) -> list[str]:
    """Whoever played this game before, or else one human against greedy bots."""
    return game._seats or ["human", *["greedy"] * (game.players - 1)]
