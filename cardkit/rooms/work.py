"""What pupils have done, and the grid in which the teacher sees it."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from cardkit.core.errors import CardkitError
from cardkit.core.words import counted
from cardkit.rooms import limits
from cardkit.rooms.seating import Pupil
from cardkit.rooms.store import Store

VOTES, CARDS = "Votes", "Cards"
WRONG_ANSWERS_SHOWN = 3
_COLUMNS = "task, question, kind, text, correct, item, position, meaning, thing"


class Entry(NamedTuple):
    task: str
    question: str
    kind: str  # "answer", "hint", "reveal", "refusal", "story", "vote" or "card"
    text: str = ""
    correct: bool | None = None
    item: str = ""
    position: int = 0  # of the question in its task
    meaning: str = ""  # of an answer that can be spelt in several ways, such as "minus 6"
    thing: str = ""  # a story's id among the pupil's things
    id: int = 0
    pupil: int = 0
    at: float = 0


def add(store: Store, pupil: int, entry: Entry) -> None:
    if entry.kind == "vote":  # The latest stands.
        sql = "DELETE FROM work WHERE pupil = ? AND kind = 'vote' AND question = ?"
        store.run(sql, pupil, entry.question)
    if entry.kind == "story":  # It stays under the task that it was begun in.
        sql = "SELECT id FROM work WHERE pupil = ? AND thing = ?"
        if earlier := store.value(sql, pupil, entry.thing):
            sql = "UPDATE work SET text = ?, at = ? WHERE id = ?"
            store.run(sql, entry.text, time.time(), earlier)
            return
    sent = "SELECT 1 FROM work WHERE pupil = ? AND kind = 'card' AND question = ? AND text = ?"
    if entry.kind == "card" and store.value(sent, pupil, entry.question, entry.text):
        return
    kinds = dict(store.run("SELECT kind, count(*) FROM work WHERE pupil = ? GROUP BY 1", pupil))
    if entry.kind == "card" and kinds.get("card", 0) >= limits.CARDS_PER_PUPIL:
        raise CardkitError(f"You have sent {limits.CARDS_PER_PUPIL} cards, which is the most.")
    if sum(kinds.values()) >= limits.WORK_PER_PUPIL:
        raise CardkitError("The class has no room for more of your work. Tell the teacher.")
    sql = f"INSERT INTO work ({_COLUMNS}, pupil, at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    store.run(sql, *entry[:9], pupil, time.time())


def entries(store: Store, of_class: int, task: str | None = None) -> list[Entry]:
    """The oldest first."""
    sql = f"""SELECT {_COLUMNS}, work.id, pupil, at
        FROM work JOIN pupils ON pupils.id = pupil
        WHERE class = ? AND task = coalesce(?, task) ORDER BY work.id"""
    return [Entry(*row) for row in store.run(sql, of_class, task)]


def votes(store: Store, of_class: int, title: str) -> dict[int, str]:
    """The letter that each pupil has voted for."""
    cast = entries(store, of_class, VOTES)
    return {one.pupil: one.text[0] for one in cast if one.question == title}


def tasks(store: Store, of_class: int) -> list[str]:
    """Those that have a grid, the one that was begun last first."""
    sql = "SELECT task FROM work JOIN pupils ON pupils.id = pupil WHERE class = ? AND task != ?"
    rows = store.run(f"{sql} GROUP BY task ORDER BY min(work.id) DESC", of_class, CARDS)
    return [task for (task,) in rows]


class Cell(NamedTuple):
    text: str = ""
    mark: str = ""  # "right" at once, right "later", or "wrong" so far


def cell_of(done: Sequence[Entry]) -> Cell:
    kinds = Counter(entry.kind for entry in done)
    answers = [entry for entry in done if entry.kind == "answer"]
    helps = [counted(kinds["hint"], "hint")] if kinds["hint"] else []
    if kinds["reveal"]:
        helps.append("answer shown")
    if not answers:
        words = [entry.text for entry in done if entry.kind in ("story", "vote")]
        refused = [f"{kinds['refusal']} refused"] if kinds["refusal"] else []
        return Cell("\n\n".join([*words, *refused, *helps]))
    if answers[0].item:
        firsts = {entry.item: entry.correct for entry in answers[::-1]}
        right = sum(map(bool, firsts.values()))
        mark = "right" if right == len(firsts) else "later" if 2 * right >= len(firsts) else "wrong"
        return Cell("; ".join([f"{right} of {len(firsts)} right first time", *helps]), mark)
    tries = ", then ".join(f"{'✓' if entry.correct else '✗'} {entry.text}" for entry in answers)
    mark = "right" if answers[0].correct else "later" if answers[-1].correct else "wrong"
    return Cell("; ".join([tries, *helps]), mark)


class Grid(NamedTuple):
    questions: list[str]
    rows: list[tuple[Pupil, list[Cell]]]
    commonest: list[str]  # for each question: the wrong answers, and how many pupils gave each


def grid(pupils: Iterable[Pupil], done: Sequence[Entry]) -> Grid:
    by_cell: dict[tuple[int, str], list[Entry]] = {}
    positions: dict[str, int] = {}
    for entry in done:
        positions[entry.question] = max(entry.position, positions.get(entry.question, 0))
    questions = sorted(positions, key=lambda question: positions[question])
    wrong: dict[str, Counter[str]] = {question: Counter() for question in questions}
    counted_already = set()
    for entry in done:
        by_cell.setdefault((entry.pupil, entry.question), []).append(entry)
        text = entry.meaning or " ".join(entry.text.replace("-", "−").removeprefix("+").split())
        slip = entry.kind == "answer" and not entry.correct and not entry.item
        if slip and (entry.pupil, entry.question, text) not in counted_already:
            counted_already.add((entry.pupil, entry.question, text))
            wrong[entry.question][text] += 1
    return Grid(
        list(wrong),
        [(p, [cell_of(by_cell.get((p.id, question), [])) for question in wrong]) for p in pupils],
        [
            ", ".join(f"{text} (by {n})" for text, n in slips.most_common(WRONG_ANSWERS_SHOWN))
            for slips in wrong.values()
        ],
    )
