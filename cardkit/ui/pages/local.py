"""A table at this screen, with the games that were left and the way back to them."""

import json

from cardkit.core import record, saving
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.markup import render
from cardkit.rooms.visitor import current
from cardkit.ui import forms
from cardkit.ui.autosave import Autosave
from cardkit.ui.pages.base import PACES, Form, GamePage, Window, pace_name
from cardkit.ui.sitting import Aids, Sitting

EARLIER_GAMES = 5


class LocalPage(GamePage):
    panels = (*GamePage.panels, "file")

    def __init__(self, window: Window, sitting: Sitting | None, pace: float) -> None:
        super().__init__(window)
        self.has_lobby = sitting is None
        self.pace = pace
        self.own_variants = sitting.game.rules.variants if sitting else ()
        self.earlier: list[Sitting] = []
        self.visitor = current()
        self.autosave = Autosave(self.visitor)
        self.unsaved, self.not_kept = False, ""
        self.show_graph = True
        self.show(sitting)

    def show(self, sitting: Sitting | None) -> None:
        old = self.sitting
        if old and not (sitting and sitting.game is old.game):
            old.game.unwatch(self._game_changed)
            if old.length or len(old.humans) > 1:
                self.earlier.insert(0, old)
        self.sitting, self.panel = sitting, ""
        self.editor = None
        self.earlier = [other for other in self.earlier if other is not sitting][:EARLIER_GAMES]
        self.moved_on()
        if sitting:
            sitting.game.watch(self._game_changed)
            sitting.game.seats = sitting.labels
            sitting.refresh()
            self.unsaved = True

    def _game_changed(self) -> None:
        self.table.refresh()
        self.moved_on()
        self.unsaved, self.notice = True, None
        self.window.redraw()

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
        line, at = self.table.game.tree.line, int(arg)
        self.table.game.write_note(line[min(at, len(line) - 1)], form["note"])
        self.unsaved = True

    def do_rate(self, arg: str, form: Form) -> None:
        self.table.game.rate(int(form["stars"]), form["comment"])

    def download(self, arg: str) -> tuple[str, bytes]:
        if arg:
            return super().download(arg)
        return f"{self.table.game.name}-game.json", saving.to_bytes(self.table.game)

    def do_again(self, arg: str, form: Form) -> None:
        game = self.table.game
        self.deal(forms.dealt_again(game, game.rules, same_deal=arg == "same"))

    def do_players(self, arg: str, form: Form) -> None:
        self.show(forms.seated_from(form, self.table))
        self.pace = PACES.get(form.get("pace", ""), self.pace)

    def do_earlier(self, arg: str, form: Form) -> None:
        self.show(self.earlier[int(arg)])

    def do_upload(self, arg: str, form: Form) -> None:
        self.show(self._seated(forms.uploaded_game(form, self.own_variants)))

    def do_hello(self, arg: str, form: Form) -> None:
        """A page has loaded. `tab` is the memo it left before a reload; `last`, any tab's."""
        memo = form.get("tab") or (form.get("last") if self.has_lobby else None) or {}
        tickets = memo.get("tickets", [])[: 1 + EARLIER_GAMES]
        games = self.autosave.fetch(tickets, self.own_variants)
        self.earlier = [self._seated(game) for game in games]
        same_game = games and self.autosave.tickets(games)[0] == tickets[0]
        if same_game and form.get("tab") and memo.get("playing"):
            self.earlier[0].aids = Aids(*map(bool, memo.get("aids", ())))
            self.pace = min(max(float(memo.get("pace", self.pace)), 0), 10)
            self.show(self.earlier[0])
            self.unsaved = False
        for why in self.autosave.unopened.values():
            self.tell("refusal", f"One of your earlier games could not be opened. {why}")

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
        """Save the game. Returns the memo by which a reloaded page will find it."""
        now = [self.sitting] if self.sitting else []
        if self.unsaved and self.sitting:
            try:
                self.autosave.keep(self.sitting.game)
                self.unsaved, self.not_kept = False, ""
            except CardkitError as error:
                self.not_kept = str(error)
        return json.dumps(
            {
                "tickets": self.autosave.tickets(sitting.game for sitting in now + self.earlier),
                "playing": bool(now),
                "aids": now[0].aids if now else (),
                "pace": self.pace,
            }
        )

    def html(self) -> str:
        sitting, game = self.table, self.table.game
        return render(
            "table.html",
            branches=sitting.branches(),
            rating=next(iter(game.ratings), None),
            over=game.is_over,
            wait=round(1000 * self.pace) if sitting.ticking and not self.panel else None,
            choices=forms.seat_choices(sitting),
            pace=pace_name(self.pace),
            **self.felt({number: step.note for number, step in enumerate(game.tree.line)}),
            **self.around(),
            max_bytes=record.MAX_BYTES,
        )


def usual_seats(game: Game) -> list[str]:
    """Whoever played this game before, or else one human against greedy bots."""
    return game.seats or ["human", *["greedy"] * (game.players - 1)]
