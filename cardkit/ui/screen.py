"""What is on the screen, and what each button does. Nothing here knows about widgets."""

import base64
import json
import threading
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from cardkit.core import record, saving
from cardkit.core.box import BOXES
from cardkit.core.errors import CardkitError, IllegalMove
from cardkit.core.game import Game, new_game
from cardkit.core.rules import Rules
from cardkit.ui import forms
from cardkit.ui.boards import board_for
from cardkit.ui.boards.base import Editor
from cardkit.ui.markup import render
from cardkit.ui.shelf import Shelf
from cardkit.ui.sitting import Aids, Sitting

if TYPE_CHECKING:
    from cardkit.analysis.reports import Results
    from cardkit.ui.lab import Lab

PACES = {"slow": 2.2, "steady": 1.1, "quick": 0.35}
PANELS = ("help", "rules", "players", "file", "editor")
LOG_LINES = 60
EARLIER_GAMES = 5
Form = Mapping[str, Any]


class Screen:
    """A table, or else the lobby or the lab. A button `data-do="x"` calls `do_x`."""

    def __init__(self, sitting: Sitting | None, pace: float, changed: Callable[[], None]) -> None:
        self.has_lobby = sitting is None
        self.lab: Lab | None = None
        self.in_lab = False
        self.pace = pace
        self.changed = changed
        self.own_variants: tuple[type[Rules], ...] = sitting.game.rules.variants if sitting else ()
        self.sitting: Sitting | None = None
        self.earlier: list[Sitting] = []
        self.shelf = Shelf()
        # Counts changes of the game, so that a tap meant for an older one can be dropped.
        self.revision = 0
        self.unsaved = False
        self.panel = ""
        self.notice: dict[str, str] | None = None
        self.warned: list[str] = []
        self.show_graph = True
        self.show(sitting)

    @property
    def table(self) -> Sitting:
        if self.sitting is None:
            raise CardkitError("Choose a game first.")
        return self.sitting

    def show(self, sitting: Sitting | None) -> None:
        old = self.sitting
        if old and not (sitting and sitting.game is old.game):
            old.game._unwatch(self._game_changed)
            if old.length or len(old.humans) > 1:
                self.earlier.insert(0, old)
        self.sitting, self.panel = sitting, ""
        self.editor: Editor | None = None
        self.earlier = [other for other in self.earlier if other is not sitting][:EARLIER_GAMES]
        self.revision += 1
        if sitting:
            sitting.game._watch(self._game_changed)
            sitting.game._seats = sitting.labels
            sitting.refresh()
            self.unsaved = True

    def _game_changed(self) -> None:
        self.table.refresh()
        self.revision += 1
        self.unsaved, self.notice = True, None
        self.changed()

    def act(self, action: str, arg: str = "", form: Form | None = None) -> None:
        if action != "tick":
            self.notice = None
        try:
            getattr(self, f"do_{action}")(arg, form or {})
        except IllegalMove as refusal:
            self.tell("refusal", refusal.reason, refusal.rule, refusal.standing)
        except CardkitError as error:
            self.tell("refusal", str(error))

    def tell(self, kind: str, text: str, rule: str = "", standing: str = "") -> None:
        text = self.sitting.board.spell(text) if self.sitting else text
        self.notice = {"kind": kind, "text": text, "rule": rule, "standing": standing}

    def do_tap(self, arg: str, form: Form) -> None:
        what, _, which = arg.partition(":")
        self.table.board.tap(what, form.get("words", which), self.table.chair())

    def do_move(self, move: str, form: Form) -> None:
        self.table.chair().play(move)

    def do_tick(self, arg: str, form: Form) -> None:
        try:
            self.table.tick()
        except Exception:
            # A bot that failed would fail again at every tick.
            self.table.live = False
            raise

    def do_hint(self, arg: str, form: Form) -> None:
        self.tell("hint", self.table.hint())

    def do_carry_on(self, arg: str, form: Form) -> None:
        self.table.paused = False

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

    def do_panel(self, arg: str, form: Form) -> None:
        self.panel = arg if arg in PANELS else ""
        if arg == "editor" and not self.editor and (editor := self.table.board.editor):
            self.editor = editor(self.table.game)

    def do_edit(self, arg: str, form: Form) -> None:
        game = self.table.game
        if self.editor and (options := self.editor.act(arg, form)):
            self._deal(forms.dealt_again(game, game.rules.model_copy(update=options), False))

    def download(self, arg: str) -> tuple[str, bytes]:
        source, _, which = arg.partition(":")
        if source == "lab" and self.lab:
            return self.lab.download(which)
        game = self.table.game
        if source == "editor" and self.editor:
            return self.editor.download(which)
        if source == "board":
            return self.table.board.download(which, game)
        return f"{game.name}-game.json", saving.to_bytes(game)

    def do_graph(self, arg: str, form: Form) -> None:
        self.show_graph = not self.show_graph

    def do_again(self, arg: str, form: Form) -> None:
        game = self.table.game
        self._deal(forms.dealt_again(game, game.rules, same_deal=arg == "same"))

    def do_rules(self, arg: str, form: Form) -> None:
        old = self.table.game
        rules = forms.rules_from(form, old._box, old.rules, self.own_variants)
        game = forms.dealt_again(old, rules, same_deal=arg == "same")
        if game.warnings and game.warnings not in (self.warned, self.table.game.warnings):
            self.warned = game.warnings
            raise CardkitError(f"{game.warnings[0]} Tap the button again to play all the same.")
        self._deal(game)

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

    def open_lab(self, results: "Results | None" = None) -> "Lab":
        from cardkit.ui.lab import Lab

        self.lab, self.in_lab = self.lab or Lab(self.changed, results), True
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
            self.changed()

        threading.Thread(target=draw, daemon=True).start()

    def do_earlier(self, arg: str, form: Form) -> None:
        self.show(self.earlier[int(arg)])

    def do_upload(self, arg: str, form: Form) -> None:
        if form["size"] > record.MAX_BYTES:
            raise record.too_big()
        game = saving.from_bytes(base64.b64decode(form["data"]), self.own_variants)
        self.show(self._seated(game))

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

    def _deal(self, game: Game) -> None:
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
            return render("lobby.html", boxes=BOXES.values(), emblems=emblems, **shared)
        sitting, game = self.sitting, self.sitting.game
        scene = sitting.scene() | {"notice": None if self.panel else self.notice}
        steps, side = game._history.line, sitting.board.side
        numbers = range(sitting.at, max(0, sitting.at - LOG_LINES), -1)
        return render(
            "table.html",
            sitting=sitting,
            box=game._box,
            names=game.names,
            felt=Markup(render(sitting.board.template, **scene, still=False, emblem=False)),
            side=Markup(render(side, **scene, show_graph=self.show_graph) if side else ""),
            said=f"{scene['last_move']} {scene['ending']}",
            log=[(number, sitting.sentence(number), steps[number].note) for number in numbers],
            note=game._history.now.note,
            deal_note=steps[0].note,
            branches=sitting.branches(),
            rating=next(iter(game.ratings), None),
            over=game.is_over,
            warnings=game.warnings,
            rules=game.rules,
            wait=round(1000 * self.pace) if sitting.ticking and not self.panel else None,
            panel=self._panel(sitting),
            editor=self.editor,
            limits=record,
            **shared,
        )

    def _panel(self, sitting: Sitting) -> dict[str, Any]:
        if self.panel in ("rules", "help"):
            return forms.rules_panel(sitting, self.own_variants)
        nearest = min(PACES, key=lambda name: abs(PACES[name] - self.pace))
        return {"choices": forms.seat_choices(sitting), "paces": PACES, "pace": nearest}


def usual_seats(game: Game) -> list[str]:
    """Whoever played this game before, or else one human against greedy bots."""
    return game._seats or ["human", *["greedy"] * (game.players - 1)]
