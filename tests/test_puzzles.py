"""Puzzles against brute force, worked from the rules and not from the engines."""

from itertools import combinations, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from taps import do, downloaded, text

import cardkit

levels, seeds = st.integers(1, 3), st.integers(0, 10**18)


def is_set(cards):
    zeros, short = [c for c in cards if not c.number], -sum(c.value for c in cards)
    if len(cards) < 3 or len(zeros) > 1:
        return False
    return 0 <= short * zeros[0].sign <= 10 if zeros else short == 0


def most_points(cards, spare=1):
    if len(cards) - spare < 3:
        return 0
    first, *rest = cards
    best = most_points(rest, 0)
    for size in range(2, len(rest) + 1 - spare):
        for others in combinations(rest, size):
            if is_set([first, *others]):
                left = [card for card in rest if card not in others]
                points = max(card.number for card in (first, *others))
                best = max(best, points + most_points(left, spare))
    return best


def sides(cell):
    x, y = cell
    return [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]


def table_of(puzzle):
    return dict(cardkit.graph(puzzle.game).nodes(data="value"))


def fits(table, cell, number):
    return all(abs(table[other] - number) == 1 for other in sides(cell) if table.get(other))


def longest(table, hand):
    spaces = {side for cell in table for side in sides(cell)} - set(table)

    def goes(now, numbers, strength=0):
        return not numbers or any(
            goes({**now, cell: numbers[0]}, numbers[1:])
            for cell in spaces - set(now)
            if fits(now, cell, numbers[0]) and sum(s in table for s in sides(cell)) >= strength
        )

    return max(
        size
        for size in range(len(hand) + 1)
        for run in permutations(set(hand), size)
        if list(run) in (sorted(run), sorted(run)[::-1]) and goes(table, run, size)
    )


@settings(max_examples=45)
@given(levels, seeds)
def test_the_best_sets(level, seed):
    puzzle = cardkit.puzzle("sets", level, seed)
    hand = puzzle.game.view(0).hand
    assert len(set(hand)) == 4 + 2 * level
    assert puzzle.best == most_points(list(hand))
    assert sum(move.startswith("lay") for move in puzzle.solution) >= level
    assert puzzle.check(puzzle.solution)
    assert f"{puzzle.best} can be done" in puzzle.check(puzzle.solution[1:]).text


@settings(max_examples=45)
@given(levels, seeds)
@pytest.mark.slow
def test_the_longest_sequence(level, seed):
    puzzle = cardkit.puzzle("sequence", level, seed)
    table = table_of(puzzle)
    assert all(fits(table, cell, number) for cell, number in table.items() if number)
    assert puzzle.best == longest(table, puzzle.game.view(0).hand) >= min(3, level + 1)
    assert puzzle.check(puzzle.solution)
    assert not puzzle.check([*puzzle.solution[:-1], "done"])


@given(levels, seeds)
def test_spot_the_mistake(level, seed):
    puzzle = cardkit.puzzle("mistake", level, seed)
    table, right = table_of(puzzle), []
    for (x, y), number in table.items():
        rest = {cell: n for cell, n in table.items() if cell != (x, y)}
        mends = bool(number) and all(fits(rest, cell, n) for cell, n in rest.items() if n)
        assert puzzle.check(f"call {x},{y}").right == mends
        right += [f"call {x},{y}"] * mends
    assert right == puzzle.solution


def test_a_number_names_one_puzzle_for_good():
    """A printed worksheet must still match the screen after an upgrade."""
    assert "-8C +2H +6S" in cardkit.puzzle("sets", 1, 39).answer
    assert "5 at -1,0, then 3 at -3,0" in cardkit.puzzle("sequence", 2, 1).answer
    assert "the 3 at 0,2" in cardkit.puzzle(" Mistake", 3, 1).answer
    assert len({cardkit.puzzle("sets", 2, seed).answer for seed in range(20)}) == 20


def test_answers_that_are_no_answers():
    puzzle = cardkit.puzzle("mistake")
    assert "no answer here" in puzzle.check("place 3 at -1,0").text
    assert "not a C-QNS move" in puzzle.check("banana").text
    assert "complete" in puzzle.check([*puzzle.solution, "pass"]).text
    assert not puzzle.check([]) and not puzzle.game.history


@pytest.mark.parametrize(
    ("asked", "cause"),
    [(["set"], "Did you mean 'sets'"), (["sets", 4], "1 to 3"), (["sets", 1, "x"], "number")],
)
def test_bad_requests(asked, cause):
    with pytest.raises(cardkit.CardkitError, match=cause):
        cardkit.puzzle(*asked)


@pytest.mark.parametrize("kind", ["sets", "sequence", "mistake"])
def test_at_the_table(kind, monkeypatch):
    monkeypatch.setenv("QUERY_STRING", f"puzzle={kind}&level=2&seed=5")
    table, puzzle = cardkit.lobby(), cardkit.puzzle(kind, 2, 5)
    assert "Medium 5" in text(table) and "Hint" not in text(table)
    for move in puzzle.solution:
        assert "Right!" not in text(table)
        do(table, "move", move)
    assert "Right!" in text(table)
    do(table, "next")
    assert "Medium 6" in text(table)
    do(table, "answer")
    assert "The answer" in text(table) and "Right!" not in text(table)
    do(table, "choose", "sets:1", seed="many")
    assert "whole number" in text(table)
    assert downloaded(table, "letter").startswith(b"%PDF")
