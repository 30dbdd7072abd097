"""Lesson 4: chance, sample size and intervals, with the first seat of C-QNS."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb
from random import Random

from cardkit.analysis.estimates import Estimate, wilson
from cardkit.analysis.playtests import playtest
from cardkit.analysis.reports import Report
from cardkit.core.dealing import new_game
from cardkit.core.errors import CardkitError
from cardkit.core.words import counted
from cardkit.lessons.base import Lesson, Notes
from cardkit.lessons.blocks import Reading, Toy, picture, play
from cardkit.lessons.exercises import Exercise, choice, number
from cardkit.puzzles.base import Verdict

TOSSES, PUPILS = 10, 30
EVEN, CLOSE_ENOUGH, TEST_GAMES = 0.5, 0.05, 4_000


def first_seat(report: Report) -> Estimate:
    if not isinstance(report, Report):
        raise CardkitError("Give this the result of cardkit.playtest.")
    return report.estimates["win_share_0"]


def luck(wins: int, games: int) -> float:
    """The chance that a fair coin is at least this lopsided, either way."""
    far = [k for k in range(games + 1) if abs(2 * k - games) >= abs(2 * wins - games)]
    return float(sum(comb(games, k) for k in far) / 2**games)


def wins(report: Report) -> Reading:
    share, games = first_seat(report).estimate, len(report.games)
    won = round(share * games)
    return Reading(
        f"The first seat won {won} of {counted(games, 'game')}, or {share:.0%}. A fair coin, "
        f"tossed {games} times, is at least that lopsided {luck(won, games):.0%} of the time."
    )


def coins(tries: int) -> Reading:
    rng = Random(tries)
    heads = Counter(sum(rng.random() < EVEN for _ in range(TOSSES)) for _ in range(PUPILS))
    return Reading(
        picture("dots", heads, TOSSES),
        f"{PUPILS} people each tossed a fair coin {TOSSES} times. Only {heads[TOSSES // 2]} got "
        f"exactly {TOSSES // 2} heads. One got {min(heads)}, and one got {max(heads)}.",
    )


def repeats(reports: Sequence[Report]) -> Reading:
    found = [first_seat(report) for report in reports]
    shares, clear = [one.estimate for one in found], sum(one.low > EVEN for one in found)
    return Reading(
        picture("ladder", [(f"run {n}", one) for n, one in enumerate(found, 1)]),
        f"The same experiment gave anything from {min(shares):.0%} to {max(shares):.0%}. In "
        f"{clear} of the {len(found)} runs, the whole interval lies above {EVEN:.0%}. The others "
        "cannot tell this game from a fair one.",
    )


def sizes(reports: Sequence[Report]) -> Reading:
    rows = [(f"{len(report.games):,} games", first_seat(report)) for report in reports]
    (few, first), (many, last) = rows[0], rows[-1]
    verdict = "cannot tell it from a fair game"
    if not last.low <= EVEN <= last.high:
        verdict = f"leaves out {EVEN:.0%}: between these bots, the game is not fair"
    return Reading(
        picture("ladder", rows),
        f"With {few} the interval is {100 * (first.high - first.low):.0f} points wide, and with "
        f"{many} it is {100 * (last.high - last.low):.0f}. It then runs from {last.low:.0%} to "
        f"{last.high:.0%}, which {verdict}.",
    )


def share_exercise() -> Exercise:
    won, games = 14, 20
    share = 100 * won // games
    return number(
        f"The first seat wins {won} of {games} games. What percentage is that?",
        share,
        f"{won} ÷ {games} = {won / games}, which is {share} in every hundred.",
        {
            won: f"That is the number of wins. Divide by the {games} games, and multiply by 100.",
            won / games: "That is the fraction. Multiply by 100 for a percentage.",
            100 - share: "That is the second seat's share.",
        },
        lambda given: f"{given:g}% of {games} games would be {given * games / 100:g} wins.",
    )


def meaning_exercise() -> Exercise:
    won, games = 7, 10
    _, low, high = wilson(won / games, games)
    right = "We cannot tell yet"
    return choice(
        f"In another game, the first seat wins {won} of {games}. The interval runs from {low:.0%} "
        f"to {high:.0%}. Is that game fair?",
        right,
        {
            "Yes": f"{EVEN:.0%} is in the interval, but so is {high - 0.05:.0%}. Finding no proof "
            "of an edge is not proof that there is none.",
            "No": f"A fair coin is this lopsided {luck(won, games):.0%} of the time, and "
            f"{EVEN:.0%} is inside the interval.",
            right: "The interval holds a fair game and some very unfair ones. Play more.",
        },
    )


def more_exercise() -> Exercise:
    games = 100

    def width(count: float) -> str:
        _, low, high = wilson(EVEN, count)
        return f"{100 * (high - low):.0f} points"

    return number(
        f"A fair game's interval from {games} games is {width(games)} wide. About how many games "
        "make it half as wide? Look at the picture above for the pattern.",
        4 * games,
        f"Half the width takes four times the games, and gives about {width(4 * games)}.",
        {2 * games: f"Twice the games is not enough: that gives {width(2 * games)}."},
        lambda given: (
            f"{max(given, 1):g} games give about {width(max(given, 1))}. In the picture, how many "
            "times more games does each row have?"
        ),
        leeway=games // 2,
    )


def judge_fairer(options: object) -> Verdict:
    if not isinstance(options, Mapping):
        raise CardkitError('Give options as a dict, like {"hand_size": 4}.')
    report = playtest("cqns", **{**options, "players": 2, "games": TEST_GAMES, "seed": 4})
    (first, low, high), second = first_seat(report), report.estimates["win_share_1"].estimate
    said = f"In {TEST_GAMES:,} games the first seat won {first:.0%} ({low:.0%} to {high:.0%})"
    if max(abs(first - EVEN), abs(second - EVEN)) <= CLOSE_ENOUGH:
        rest = "cannot tell it from fair" if low <= EVEN <= high else "still show a small edge"
        return Verdict(
            True, f"{said}. That is far fairer, and these games {rest}. Is it still fun?"
        )
    return Verdict(
        False,
        f"{said}, and the second {second:.0%}. Get both within {100 * CLOSE_ENOUGH:.0f} points of "
        f"{EVEN:.0%}. The first seat wins every level race, so try a rule that gets players stuck.",
    )


NOTES = Notes(
    ages=range(13, 18),
    aims=[
        "Expect small samples to vary, even when a game is fair.",
        "Read an interval, and tell “no clear difference” from “no difference”.",
        "See that half the width takes four times the sample.",
    ],
    before="Percentages, and running a notebook's cells.",
    plan=[
        (
            10,
            "Pairs play C-QNS twice. Tally the first seat's wins, and vote on whether it is fair.",
        ),
        (10, "Run the ten games and the coins. Would anybody change their vote?"),
        (15, "Run the repeats and the larger samples. Pupils do the exercises."),
        (15, "Pupils look for a fairer rule. Bots play these games, and people may differ."),
        (5, "Ask: if you try twenty rules and keep the best, why should you test it again?"),
    ],
    closing="Some rules look fair by luck, and picking the best of twenty picks the "
    "luckiest too. Fresh games have no such luck in them.",
    misconceptions=[
        "“Seven wins in ten prove an edge.” A fair coin is that lopsided about a third "
        "of the time.",
        "“No clear difference means no difference.” It may only mean too few games.",
    ],
    support="Toss real coins first, and pool the class's results on the board.",
    extension="Find a rule that is fair for three players, and say how many games it takes to"
    " be sure.",
    curriculum=[
        "Common Core 7.SP.A.2: drawing conclusions from a random sample, and seeing how"
        " samples vary."
    ],
)

LESSON = Lesson(
    "Is it fair?",
    NOTES,
    {
        "play": lambda: play(new_game("cqns", seed=2)),
        "wins": wins,
        "coins": lambda: Toy("Toss them all again", coins),
        "repeats": repeats,
        "sizes": sizes,
    },
    {
        "share": share_exercise(),
        "meaning": meaning_exercise(),
        "more": more_exercise(),
        "fairer": Exercise(
            "Find options that make C-QNS nearly fair for two.",
            '{"diagonals": True} is one. It locks many spaces, so the race is seldom level.',
            judge_fairer,
        ),
    },
)
