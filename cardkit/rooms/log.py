"""One deal's moves in the database, and the game that they make."""

import json
import time
from collections import Counter
from typing import Any, NamedTuple

from cardkit.core import record, saving
from cardkit.core.errors import CardkitError
from cardkit.core.game import Game
from cardkit.core.replaying import changed_code, from_bytes
from cardkit.core.rules import fingerprint
from cardkit.rooms.roster import Roster
from cardkit.rooms.store import Store, StoreFailed
from cardkit.things import new_id

# A longer wait is a break, such as lunch or a night, and is not counted.
LONGEST_THINK = 600
Player = int | str  # a person of the roster, or a bot's name


class Deal(NamedTuple):
    id: int
    stage: str
    people: list[int | None]
    rewrites: int
    moved: float
    series: str

    @property
    def ended(self) -> bool:
        return self.stage in ("over", "stopped")


def deals(store: Store, code: str, limit: int = -1) -> list[Deal]:
    """The newest first."""
    sql = "SELECT id, stage, people, rewrites, moved, series FROM deals WHERE room = ?"
    rows = store.run(f"{sql} ORDER BY id DESC LIMIT ?", code, limit)
    return [Deal(row[0], row[1], json.loads(row[2]), *row[3:]) for row in rows]


def add_deal(store: Store, code: str, game: Game) -> None:
    store.run("DELETE FROM deals WHERE room = ? AND stage = 'waiting'", code)
    nobody = json.dumps([None] * game.players)
    store.run("INSERT INTO deals (room, people, series) VALUES (?, ?, ?)", code, nobody, new_id())
    store.run("INSERT INTO starts VALUES (last_insert_rowid(), ?)", saving.to_bytes(game))


def save_roster(store: Store, code: str, roster: Roster) -> None:
    """It also notes who sits in each seat of a game that has not ended."""
    (deal,) = deals(store, code, limit=1)
    if not deal.ended:
        waiting = deal.stage == "waiting"
        if waiting:
            roster.seat_everyone(len(deal.people))
        seated = {person.id for person in roster.present if person.seat is not None}
        # A seat that is left empty is still its last sitter's, unless they have taken another.
        sitters = [
            one.id if (one := roster.at(seat)) else None if waiting or last in seated else last
            for seat, last in enumerate(deal.people)
        ]
        if sitters != deal.people:
            store.run("UPDATE deals SET people = ? WHERE id = ?", json.dumps(sitters), deal.id)
    sql = "UPDATE rooms SET roster = ?, version = version + 1, touched = ? WHERE code = ?"
    store.run(sql, roster.model_dump_json(), time.time(), code)


def start(store: Store, deal: Deal) -> bytes:
    """The record that its moves go on from."""
    return bytes(store.value("SELECT record FROM starts WHERE deal = ?", deal.id))


def replayed(store: Store, deal: Deal) -> Game:
    game = from_bytes(start(store, deal))
    try:
        catch_up(store, deal, game)
    except CardkitError as error:
        if game.code == fingerprint(game.rules) or isinstance(error, StoreFailed):
            raise
        raise changed_code(game.spec.title, error) from None
    return game


def catch_up(store: Store, deal: Deal, game: Game) -> None:
    sql = "SELECT seat, move, shuffles, seconds FROM moves WHERE deal = ? AND number > ?"
    for seat, move, shuffles, seconds in store.run(f"{sql} ORDER BY number", deal.id, game.tree.at):
        game.advance(move, seat, json.loads(shuffles)).seconds = seconds


def append(
    store: Store, deal: Deal, game: Game, move: Any, seat: int, by: Player, words: str
) -> None:
    """Write a move, and any `words` in it. `game` gets it as others do: by reading it back."""
    step = game.advance(move, seat)
    number = game.tree.at
    game.tree.take_back()
    shuffles = json.dumps(step.script)
    waited = time.time() - deal.moved
    seconds = round(waited, 1) if 0 < waited < LONGEST_THINK else 0
    person, bot = (None, by) if isinstance(by, str) else (by, "")
    row = deal.id, number, seat, str(step.move), shuffles, seconds, not bot, words, person, bot
    store.run("INSERT INTO moves VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?)", *row)
    set_stage(store, deal, "over" if step.engine.outcome else "playing")


def set_stage(store: Store, deal: Deal, stage: str) -> None:
    """It also starts the clock for the next move. A game that has ended keeps its date."""
    if not deal.ended:
        store.run("UPDATE deals SET stage = ?, moved = ? WHERE id = ?", stage, time.time(), deal.id)


def take_back(store: Store, deal: Deal) -> int | None:
    """Forget the last move that a person made, and the bots' since. Returns its number."""
    sql = "SELECT max(number) FROM moves WHERE deal = ? AND by_person"
    number: int | None = store.value(sql, deal.id)
    if number is not None:
        store.run("DELETE FROM moves WHERE deal = ? AND number >= ?", deal.id, number)
        # Notes on the moves that are gone join the note on the last move that is left.
        later = "FROM notes WHERE deal = ? AND number >= ?"
        sql = f"SELECT seat, group_concat(text, ' '), person {later} GROUP BY seat, person"
        notes = store.run(sql, deal.id, number - 1)
        store.run(f"DELETE {later}", deal.id, number - 1)
        for note in notes:
            store.run("INSERT INTO notes VALUES (?, ?, ?, ?, ?)", deal.id, number - 1, *note)
        store.run("UPDATE deals SET rewrites = rewrites + 1 WHERE id = ?", deal.id)
        set_stage(store, deal, "playing")
    return number


def players(store: Store, deal: Deal) -> list[dict[Player, int]]:
    """For each seat, how many moves each of its players made, the busiest first."""
    made: list[Counter[Player]] = [Counter() for _ in deal.people]
    sql = "SELECT seat, person, bot FROM moves WHERE deal = ? ORDER BY number"
    for seat, person, bot in store.run(sql, deal.id):
        made[seat][bot if person is None else person] += 1
    return [
        dict(moves.most_common()) or {"bot" if sitter is None else sitter: 0}
        for moves, sitter in zip(made, deal.people, strict=True)
    ]


def whole(store: Store, deal: Deal, roster: Roster) -> Game:
    """The game with its notes and ratings. A seat is named for whoever made most of its moves."""
    with store.reading():
        game = replayed(store, deal)
        chief = [next(iter(seat)) for seat in players(store, deal)]
        game.names = roster.names([None if isinstance(who, str) else who for who in chief])
        game.seats = [who if isinstance(who, str) else "human" for who in chief]
        sql = "SELECT number, person, text FROM notes WHERE deal = ? ORDER BY number, seat"
        for number, person, text in store.run(sql, deal.id):
            step = game.tree.line[number]
            name = "Somebody" if person is None else roster.people[person].name
            step.note = f"{step.note} {name}: {text}".strip()[: record.MAX_NOTE]
        for rating in ratings(store, deal):
            game.rate(**rating)
    return game


def ratings(store: Store, deal: Deal) -> list[dict[str, Any]]:
    rows = store.run(
        "SELECT stars, comment, seat FROM ratings WHERE deal = ? ORDER BY seat", deal.id
    )
    return [{"stars": stars, "comment": comment, "seat": seat} for stars, comment, seat in rows]
