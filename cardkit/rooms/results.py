"""A class's games that have ended, and all of its results as files."""

import csv
import io
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from cardkit.core import saving
from cardkit.core.game import Game
from cardkit.decks import as_cell
from cardkit.rooms import log, work
from cardkit.rooms.register import Register
from cardkit.rooms.room import Room
from cardkit.rooms.stories import Story
from cardkit.things import file_stem

RESULTS = ("table", "code", "game", "title", "ending", "minutes", "seat", "name", "played_by",
           "score", "won", "stars", "comment", "moves", "class", "date")  # fmt: skip
WORK = ("class", "date", "name", "task", "question", "item", "kind", "text", "correct")
STORIES = ("table", "name", "story", "hidden", "task", "about")
YES = {None: "", False: "no", True: "yes"}
Rows = Iterable[Sequence[Any]]


class Ended(NamedTuple):
    table: int
    number: int  # at that table
    game: Game
    room: Room
    deal: log.Deal

    def rows(self) -> Iterator[Sequence[Any]]:
        """One for everybody who made a seat's moves. Its win is theirs who made most of them."""
        game, people = self.game, self.room.roster.people
        minutes = round(sum(played.seconds or 0 for played in game.history) / 60, 1)
        ratings = {one["seat"]: (one["stars"], one["comment"]) for one in game.ratings}
        about = self.table, self.room.code, self.number, game.spec.title, game.outcome or "stopped"
        for seat, players in enumerate(log.players(self.room.store, self.deal)):
            score = game.engine.standing_text(game.engine.standings()[seat])
            for rank, (who, moves) in enumerate(players.items()):
                bot = f"Bot {seat + 1}", who
                by = bot if isinstance(who, str) else (people[who].name, "human")
                won = "no" if seat not in game.winners else "partly" if rank else "yes"
                rating = ratings.get(seat) if who == self.deal.people[seat] else None
                yield *about, minutes, seat + 1, *by, score, won, *(rating or ("", "")), moves


def date(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))


def grid_rows(register: Register, task: str) -> Rows:
    grid = work.grid(register.pupils, work.entries(register.store, register.number, task))
    yield f"{register.name}: {task}", *grid.questions
    yield from ((pupil.name, *(cell.text for cell in cells)) for pupil, cells in grid.rows)
    yield "Commonest wrong answers", *grid.commonest


def archive(register: Register, ended: list[Ended], stories: list[tuple[int, Story]]) -> bytes:
    """A zip of the results, the stories, every pupil's work and things, and the records."""
    name, names = register.name, {pupil.id: pupil.name for pupil in register.pupils}
    results = [(*row, name, date(one.deal.moved)) for one in ended for row in one.rows()]
    entries = work.entries(register.store, register.number)
    told: list[Sequence[Any]] = [
        (table, story.teller, story.text, YES[story.hidden], "", "") for table, story in stories
    ]
    told += [
        ("", names[e.pupil], e.text, "", e.task, e.item)
        for e in entries
        if e.kind == "story" and e.text
    ]
    done = [
        (name, date(e.at), names[e.pupil], *e[:2], e.item, e.kind, e.text, YES[e.correct])
        for e in entries
    ]
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for one in ended:
            record = saving.to_bytes(one.game)
            zipped.writestr(f"records/table-{one.table}-game-{one.number}.json", record)
        zipped.writestr("results.csv", as_csv([RESULTS, *results]))
        zipped.writestr("stories.csv", as_csv([STORIES, *told]))
        zipped.writestr("work.csv", as_csv([WORK, *done]))
        for pupil in register.pupils:
            for file, content in register.store.things(pupil.folder).files():
                zipped.writestr(f"pupils/{file_stem(pupil.name)}-{pupil.id}/{file}", content)
    return data.getvalue()


def as_csv(rows: Rows) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows([as_cell(c) if isinstance(c, str) else c for c in r] for r in rows)
    return text.getvalue().encode("utf-8-sig")
