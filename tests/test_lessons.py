"""The lessons' exercises. test_hosting.py runs their notebooks."""

import json
import re
from pathlib import Path

import nbformat
import pytest
from taps import do, text

import cardkit
from cardkit.core.catalog import rules_in_words
from cardkit.lessons import locked

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("lesson-*.ipynb"))
STORY = "A llama kept a lighthouse. One day meatballs fell on it. {} the llama ate well."
FAIR = [{"diagonals": True}, {"hand_size": 4}]


class MakeTen(cardkit.EinsRules):
    def matches(self, card, top):
        return card.number + top.number == 10 or super().matches(card, top)


class OnlyTen(cardkit.EinsRules):
    def matches(self, card, top):
        return card.number + top.number == 10


class Corners(cardkit.Bot):
    def choose(self, view, moves, rng):
        return max(moves, key=lambda m: m.verb == "place" and view.table.strength(m.cell))


class Coin(cardkit.Bot):
    def choose(self, view, moves, rng):
        return rng.choice(moves)


# A right answer, a wrong one, and some of what that is told.
ANSWERS = {
    (1, "opposite"): ("+6", "-6", "owing 6 more"),
    (1, "order"): ("−8°C, −1°C, 3°C, 5°C", "-1 3 5 -8", "by distance from zero"),
    (2, "fewest"): ("2", "1", "any one card"),
    (1, "sum"): ("−3", "15", "hops left"),
    (1, "missing"): (" + 5 ", "4", "land on −1"),
    (1, "furthest"): ("-9", "+6", "6 steps"),
    (1, "match"): ("+6♣", "−5♠", "not 6"),
    (1, "score"): (8, -8, "never negative"),
    (1, "own_set"): ("9−4 − 5 = 0", "9 -10 1", "scores 10"),
    (2, "degree"): ("4 edges", "2", "number on the card"),
    (2, "edges"): ("14", "28", "twice"),
    (2, "locked"): ("c", "A", "touches 1 and 3, and 2 fits"),
    (2, "path"): ("Odd", "It could be either", "either way"),
    (2, "all_odd"): ("yes", "no", "a 1 and a 5"),
    (2, "triangle"): ("No", "Yes", "touches both"),
    (3, "setting"): ("A volcano full of custard", "A vampire dentist", "a character"),
    (3, "problem"): (
        "The lighthouse lamp went out, and the llama was afraid of the dark",
        "At last the llama fell asleep, safe and warm",
        "an ending",
    ),
    (3, "link"): ("so", "because", "turns it round"),
    (4, "share"): ("70%", "0.7", "Multiply by 100"),
    (4, "meaning"): ("We cannot tell yet", "No", "34% of the time"),  # 2 × 176 of 1,024
    (4, "more"): ("400", "1,000", "1000 games give about 6 points"),
    (4, "fairer"): (*FAIR, "level race"),
    (5, "ideas"): (9, 12, "you judge"),
    (5, "fix"): ({"awesome_each": 2}, {"hand_size": 8}, "never judged"),
    (5, "variant"): (MakeTen, OnlyTen, "super()"),
    (5, "bot"): (Corners(), Coin(), "strength"),
}


# No notebook has these, but one that was copied from a release may.
RETIRED = {"match", "guess", "eins", "edges", "story_time"}


def cells(number, kind):
    found = nbformat.read(NOTEBOOKS[number - 1], 4).cells
    return [cell.source for cell in found if cell.cell_type == kind]


@pytest.mark.parametrize(("number", "name"), ANSWERS)
@pytest.mark.slow
def test_an_exercise_takes_the_right_answer_and_explains_a_wrong_one(number, name):
    lesson, (right, wrong, why) = cardkit.lesson(number), ANSWERS[number, name]
    assert lesson.check(name, right)
    assert not (verdict := lesson.check(name, wrong)) and why in verdict.text
    for nonsense in (None, "", "<b>", "9" * 5000, [1, 2]):
        assert not lesson.check(name, nonsense)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        (
            "sum",
            ["minus 3", "Negative 3.", "3 below zero", "it's —3", "−\uff13"],
            ["plus 3", "3 above 0"],
        ),
        (
            "missing",
            ["plus 5", "positive 5", "i think...5", "+5♠", "5 steps above zero"],
            ["minus 5", "minus5"],
        ),
        (
            "own_set",
            [
                "9 minus 4 minus 5",
                "9 + (-4) + -5",
                "neg 9, 4 and 5",
                "9-4-5 equals 0",
                "9 -4 -5 scores 9",
            ],
            ["9 plus 4 minus 5"],
        ),
    ],
)
def test_a_sign_can_be_a_word(name, right, wrong):
    for answer in [*right, *wrong]:
        verdict = cardkit.lesson(1).check(name, answer)
        assert repr(verdict).startswith("Right!" if answer in right else "Not yet."), answer


@pytest.mark.parametrize(
    "answer",
    [
        "not 5",
        "my answer - 5",
        "5 less than zero",
        "5-",
        "--5",
        "menos 5",
        "minus 5 below zero",
        "5²",
        "1/5",
        "fivish",
    ],
)
def test_what_is_not_understood_is_not_marked(answer):
    verdict = cardkit.lesson(1).check("missing", answer)
    assert not verdict and repr(verdict).startswith("I could not read that.")


@pytest.mark.slow
def test_the_new_game_is_short_and_the_last_exercise_can_be_done(own_games, some_practice):
    (source,) = (cell for cell in cells(5, "code") if "add_game" in cell)
    assert len(source.splitlines()) < 80
    for target, right in ((100, False), (25, True)):
        exec(source.replace("option(100)", f"option({target})"), {"cardkit": cardkit})
        assert cardkit.lesson(5).check("game", "tightrope").right == right
    assert "not yours" in cardkit.lesson(5).check("game", "eins").text


@pytest.mark.parametrize("number", range(1, 6))
def test_a_notebook_asks_every_exercise_and_types_no_figure(number):
    lesson, code = cardkit.lesson(number), " ".join(cells(number, "code"))
    assert {*lesson._exercises} - {"game", "story"} == {name for n, name in ANSWERS if n == number}
    assert all(f'"{name}"' in code for name in {*lesson._exercises, *lesson._parts} - RETIRED)
    assert not re.search(r"\d", " ".join(cells(number, "markdown")))
    notes = lesson.teachers_notes()._repr_html_()
    assert re.search(
        r"ages \d+ to \d+, \d+ minutes.*Aims.*Prerequisites.*Plan.*"
        r"Misconceptions.*Support.*Extension.*Curriculum.*Answers",
        notes,
        re.S,
    )


def test_a_class_is_not_sent_the_teachers_notes(monkeypatch):
    for teacher in (True, False):
        monkeypatch.setenv("HTTP_X_CARDKIT_VISITOR", json.dumps(["d", "", teacher, "", True]))
        assert ("Answers" in cardkit.lesson(1).teachers_notes()._repr_html_()) == teacher


def test_a_quiz_keeps_its_answers_until_asked():
    quiz = cardkit.lesson(1).ask("sum", "furthest")
    assert "−3" not in text(quiz)
    do(quiz, "answer", "sum", words="a few")
    do(quiz, "answer", "furthest:−9")
    assert "I could not read that." in text(quiz) and "Right! −9 is 9 steps" in text(quiz)
    assert "<b>&" not in cardkit.lesson(5).check("game", "<b>&")._repr_html_()


@pytest.mark.parametrize(
    ("number", "name"), [(1, "guess"), (2, "colours"), (3, "deal"), (4, "coins")]
)
def test_things_to_try_come_out_differently(number, name):
    toy, seen = cardkit.lesson(number).show(name), set()
    for _ in range(8):
        seen.add(toy._html.partition("ck-tried")[2].partition(">")[2])
        do(toy, "another", re.search(r'"another" data-arg="(.*?)"', toy._html)[1])
    assert len(seen) == 8


def test_the_two_colours_are_odd_and_even():
    for seed in range(10):
        graph = cardkit.graph(cardkit.play_out(cardkit.new_game("cqns", 4, seed=seed)))
        parity = {cell: value % 2 for cell, value in graph.nodes(data="value") if value}
        assert locked.two_colours(graph) == parity


def test_four_players_run_out_of_ideas():
    """Each of the 4 plays 6 Ideas, and a round takes 3: that is 8 of the 12 rounds."""
    report = cardkit.playtest("awesome", players=4, games=2, short_hands="stop", seed=1)
    assert "drafted 12 Awesome cards, and judged 8" in repr(
        cardkit.lesson(5).show("rounds", report)
    )


@pytest.mark.parametrize("story", ["llama llama so llama", "The lamp went out. Dolores wept."])
def test_no_story_is_marked(story):
    verdict = cardkit.lesson(3).check("story", story)
    assert not verdict.marked and not re.search("Right|Not yet|could not read", repr(verdict))


@pytest.mark.parametrize(("level", "count", "most"), [(1, 2, 5), (2, 3, 10), (3, 4, 10)])
def test_practice_is_fresh_and_marked_and_its_help_waits(level, count, most):
    page, seen = cardkit.lesson(1).show("practice"), set()
    for _ in range(12):
        do(page, "another", f"Practice:{level}")
        seen.add(question := re.search(r'ck-question">(.*?)<', page._html)[1])
        terms = [int(n.replace("−", "-")) for n in re.findall(r"\((.\d+)\)", question)]
        assert len(terms) == count and max(map(abs, terms)) <= most
        right = -sum(terms) if "missing" in question else sum(terms)
        do(page, "help", "Practice:hint")
        assert "number line" not in page._html and "Have a try first" in text(page)
        do(page, "answer", "Practice", words=str(right + 1))
        do(page, "help", "Practice:hint")
        assert "number line" in page._html and "Not yet" in text(page)
        do(page, "answer", "Practice", words=str(right))
        assert "Right!" in text(page)
    assert len(seen) > 5


def test_one_edge_is_singular_and_no_rule_says_biggest():
    assert "With 1 there would be 2 ends" in cardkit.lesson(2).check("edges", 1).text
    rules = " ".join(rule.text for rule in rules_in_words(cardkit.new_game("absolute").engine))
    assert "furthest from zero" in rules and "one number" in rules and "biggest" not in rules
