"""Lesson 5: find a fault in a game, then write a variant, a bot and a game."""

from collections.abc import Mapping
from itertools import product
from math import floor
from typing import Any

from cardkit.analysis.checks import check
from cardkit.analysis.playtests import playtest
from cardkit.analysis.reports import Report
from cardkit.core.bot import Bot
from cardkit.core.catalog import find_game
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.core.machinery import usual_engine
from cardkit.games.awesome.engine import AwesomeRules
from cardkit.games.eins.engine import EinsRules
from cardkit.lessons.base import Lesson, Notes
from cardkit.lessons.blocks import Reading
from cardkit.lessons.exercises import Exercise, number
from cardkit.puzzles.base import Verdict

PRINTED, PLAYERS = usual_engine(AwesomeRules), 4
CARDS = PRINTED.awesome_each * PLAYERS
TO_ANSWER = CARDS - PRINTED.awesome_each
TEST_GAMES, MARGIN = 300, 0.15


def unjudged(report: Report) -> tuple[int, int]:
    """In its first game, the Awesome cards that were never judged, and those that were drafted."""
    if not isinstance(report, Report) or report.setup.game != "awesome":
        raise CardkitError('Give this the result of cardkit.playtest("awesome", ...).')
    view = report.replay(0).view()
    judged = [one for one in view.rounds if not one.tie_break and one.game == view.game]
    return len(view.turned_up) - len(judged), len(view.turned_up)


def rounds(*reports: Report) -> Reading:
    lines = []
    for report in reports:
        left, drafted = unjudged(report)
        ending = f"Then the Ideas ran out, with {left} still waiting." if left else "All is well."
        lines.append(
            f"{report.setup.players} players drafted {drafted} Awesome cards, and judged "
            f"{drafted - left}. {ending}"
        )
    return Reading(*lines)


def judge_fix(options: object) -> Verdict:
    if not isinstance(options, Mapping):
        raise CardkitError('Give options as a dict, like {"hand_size": 7}.')
    settings = {"short_hands": "stop", **options, "players": PLAYERS, "games": 1, "seed": 1}
    if (report := playtest("awesome", **settings)).trial.rules.short_hands == "sit_out":
        return Verdict(False, "Sitting out hides the shortage. Can everybody answer every card?")
    left, drafted = unjudged(report)
    if left:
        return Verdict(
            False,
            f"{left} of the {drafted} cards are never judged. Deal more Ideas with hand_size, or "
            "draft fewer cards with awesome_each.",
        )
    return Verdict(True, f"All {drafted} Awesome cards are judged.")


def judge_variant(variant: Any) -> Verdict:
    rules: Any
    rules, usual = new_game("eins", variants=[variant]).engine, usual_engine(EinsRules)
    cards = [card for card in usual.cards() if card.number]
    for card, top in product(cards, cards):
        goes, ten = rules.matches(card, top), card.number + top.number == usual.highest
        if goes is None and (ten or usual.matches(card, top)):
            return Verdict(
                False, f"For {card} on {top}, your method gives None. Is a return missing?"
            )
        if goes and not (ten or usual.matches(card, top)):
            return Verdict(False, f"Your rule lets {card} go on {top}, and it should not.")
        if ten and not goes:
            return Verdict(
                False,
                f"{card} should go on {top}, since {card.number} + {top.number} = {usual.highest}. "
                "card.number is a card's number without its sign.",
            )
        if usual.matches(card, top) and not goes:
            return Verdict(
                False, f"{card} no longer goes on {top}. Keep the old matches, with super()."
            )
    return Verdict(True, f"It is right for all {len(cards) ** 2:,} pairs of cards.")


def skill(game: str, bot: str | Bot) -> tuple[bool, str]:
    """Whether a bot beats random players by a wide margin, and the figures."""
    report = playtest(game, games=TEST_GAMES, bots="random", skill=(bot, "random"), seed=1)
    (share, low, high), even = report.estimates["skill"], 1 / report.setup.players
    # Whole games, since two shares that round alike may lie on either side of the mark.
    won, mark = floor(round(share * TEST_GAMES, 6)), round((even + MARGIN) * TEST_GAMES)
    return won >= mark, (
        f"won {won} of {TEST_GAMES} games against random play, which is {share:.0%} ({low:.0%} to "
        f"{high:.0%}). An even share is {round(even * TEST_GAMES)} games, and the mark is {mark}"
    )


def judge_bot(bot: Any) -> Verdict:
    if not isinstance(bot, Bot):
        raise CardkitError("Give an instance of your bot: its class's name, and then ().")
    better, figures = skill("cqns", bot)
    tip = (
        " Choose among the placing moves alone, since done is not a space and ends your turn. Try "
        "the one whose space has the greatest strength."
    )
    return Verdict(better, f"Your bot {figures}.{'' if better else tip}")


def judge_game(name: Any) -> Verdict:
    spec = find_game(name)
    if spec.credit:
        raise CardkitError(f"{spec.title} is not yours. Give the name of the game that you added.")
    if spec.players[0] == 1:
        raise CardkitError("This exercise sets bots against each other, so it needs two players.")
    check(spec.name, games=2)
    better, figures = skill(spec.name, "greedy")
    tip = " Next, playtest it: are the seats fair?"
    if not better:
        tip = " Make choices matter more. If every card is played in the end, the deal decides."
    return Verdict(better, f"{spec.title} passes the checks. A greedy bot {figures}.{tip}")


NOTES = Notes(
    ages=range(14, 19),
    aims=[
        "Find a fault in a set of rules by testing, and explain it by counting.",
        "Change a rule by overriding a method, and write a player as a function of what it sees.",
        "Make a small game, and improve it on evidence.",
    ],
    before="Python's functions, lists and classes.",
    plan=[
        (5, "Put pupils in pairs, and run the first cells."),
        (15, "Find the fault in Ultimate Awesome, and mend it."),
        (15, "Write the variant."),
        (20, "Write the bot. Compare win shares round the room."),
        (15, "After a break, read and play Tightrope, and find why its choices do not matter."),
        (35, "Change it, or write a new game. Swap with another pair, and play theirs."),
    ],
    closing="",
    misconceptions=[
        "“My bot won, so it is better.” Look at the interval.",
        "“A method that I override adds to the rule.” It replaces it, unless it calls super().",
    ],
    support="Work in pairs, and change one number in the example before writing anything new.",
    extension="Give the new game a hidden pile and a bot of its own, and hand it to another "
    "pair to playtest.",
    curriculum=["CSTA 2-AP-17 (2017): testing a program on a range of cases, and improving it."],
)

LESSON = Lesson(
    "Be the designer",
    NOTES,
    {"rounds": rounds},
    {
        "ideas": number(
            f"With {PLAYERS} players, each drafts {PRINTED.awesome_each} Awesome cards, and "
            "answers everybody else's. How many Ideas does each player need?",
            TO_ANSWER,
            f"That is {PLAYERS - 1} × {PRINTED.awesome_each}, and the sheet deals "
            f"{PRINTED.hand_size}.",
            {
                CARDS: "That is all the cards, but you do not answer those that you judge.",
                PRINTED.hand_size: "That is what the sheet deals, and it is not enough.",
            },
            lambda _: "Count the other players, and the cards that each of them presents.",
        ),
        "fix": Exercise(
            "Find options under which four players judge every card.",
            f'{{"hand_size": {TO_ANSWER}}}, or '
            f'{{"awesome_each": {PRINTED.hand_size // (PLAYERS - 1)}}}.',
            judge_fix,
        ),
        "variant": Exercise(
            "Let an Eins card also go on one whose number adds up with its own to ten.",
            f"return card.number + top.number == {usual_engine(EinsRules).highest} or "
            "super().matches(card, top)",
            judge_variant,
        ),
        "bot": Exercise(
            "Write a C-QNS bot that beats random play by a wide margin.",
            "return max(places, key=lambda move: view.table.strength(move.cell))",
            judge_bot,
        ),
        "game": Exercise(
            "Make a game in which choices matter.",
            "In Tightrope nearly every card is played in the end, so the deal decides. With a "
            "lower target, such as 25, it becomes a race. The first seat has an edge either "
            "way, which pupils can go on to mend.",
            judge_game,
        ),
    },
)
