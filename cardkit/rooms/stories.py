"""The stories that people tell in a room's moves, which a teacher can hide or erase."""

from typing import NamedTuple

from cardkit.rooms.log import Deal, deals, replayed
from cardkit.rooms.roster import Roster
from cardkit.rooms.store import Store

HIDDEN = "(The teacher has hidden this story.)"


class Story(NamedTuple):
    deal: int
    number: int
    teller: str
    text: str
    hidden: bool
    person: int


def story_in(move: object) -> str:
    """The words that a move carries, if any."""
    return str(getattr(move, "story", ""))


def stories_in(store: Store, code: str, roster: Roster) -> list[Story]:
    """Those that people typed in this room, the oldest first."""
    rows = store.run(
        "SELECT deal, number, story, hidden, person FROM deals JOIN moves ON deal = id "
        "WHERE room = ? AND story != '' AND person IS NOT NULL ORDER BY deal, number",
        code,
    )
    return [
        Story(deal, number, roster.people[person].name, text, bool(hidden), person)
        for deal, number, text, hidden, person in rows
    ]


def hide_story(store: Store, deal: Deal, story: Story, hidden: bool) -> None:
    """The move itself is rewritten, so no page, log or record has a hidden story."""
    _retell(store, deal, story.number, HIDDEN if hidden else story.text)
    sql = "UPDATE moves SET hidden = ? WHERE deal = ? AND number = ?"
    store.run(sql, hidden, deal.id, story.number)


def _retell(store: Store, deal: Deal, number: int, text: str) -> None:
    move = replayed(store, deal).tree.line[number].move._replace(story=text)
    store.run("UPDATE moves SET move = ? WHERE deal = ? AND number = ?", str(move), deal.id, number)
    store.run("UPDATE deals SET rewrites = rewrites + 1 WHERE id = ?", deal.id)


def erase_words(store: Store, code: str, person: int) -> None:
    """Delete a person's stories, notes and ratings. Their moves stay, for the others' games."""
    for deal in deals(store, code):
        theirs = "WHERE deal = ? AND person = ?"
        sql = f"SELECT number FROM moves {theirs} AND story != ''"
        for (number,) in store.run(sql, deal.id, person):
            _retell(store, deal, number, "")
        store.run(f"UPDATE moves SET story = '' {theirs}", deal.id, person)
        store.run(f"DELETE FROM notes {theirs}", deal.id, person)
        if person in deal.people:
            seat = deal.people.index(person)
            store.run("DELETE FROM ratings WHERE deal = ? AND seat = ?", deal.id, seat)
