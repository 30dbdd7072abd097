"""One playtest in plain sentences, with the verdict first."""

from collections import Counter
from collections.abc import Container
from math import isfinite
from typing import TYPE_CHECKING

from cardkit.analysis.estimates import Estimate, widening, wilson
from cardkit.analysis.measures import ratio_of
from cardkit.analysis.metrics import Metric
from cardkit.core.words import counted, listed

if TYPE_CHECKING:
    from cardkit.analysis.reports import Report

MOST_NAMED = 6
DISAGREEING = 5  # how many times wider the luck of learning makes an interval, to be worth a word
FAIR = 0.05  # the widest gap between seats that is called fair
SHARE = Metric("share", "", "", share=True)
HARDLY_EVER, OFFERS = 0.01, 30  # a move that was made so seldom, of at least so many times
ENDINGS = {
    "lost": "are lost",
    "tied": "are tied",
    "blocked": "end blocked",
    "cut_off": "hit the move limit",
}


def number(value: float, metric: Metric, change: bool = False) -> str:
    """A change in a share, or a gap between shares, is in percentage points and has no % sign."""
    if not isfinite(value):
        return "unknown"
    sign, unit = "+" if change else "", "" if change or metric.name == "seat_gap" else "%"
    if metric.share:
        return f"{100 * value:{sign}.{2 if 0 < abs(value) < 0.001 else 1}f}{unit}"
    return f"{value:{sign},.{1 if abs(value) >= 10 else 2}f}"


def span(found: Estimate, metric: Metric, change: bool = False) -> str:
    value, low, high = (number(part, metric, change) for part in found)
    if not isfinite(found.estimate):
        return value
    if metric.share and (change or metric.name == "seat_gap"):
        value = f"{value} points"
    if not (isfinite(found.low) and isfinite(found.high)):
        return f"{value} (too few games for an interval)"
    if found.low == found.high:
        return f"{value} (no spread)"
    return f"{value} ({low} to {high})"


def said(report: "Report", name: str) -> str:
    return span(report.estimates[name], report.metrics[name])


def who(report: "Report", games: str, more: str = "", bots: str = "") -> str:
    """How it was played."""
    setup, first = report.setup, report.setup.bots[0]
    if not bots and all(bot == first for bot in setup.bots):
        bots = counted(setup.players, f"{first.name} bot") + first.budget
    count = len(report.games)
    played = f"{count:,} {games if count == 1 else games + 's'}{more}, seed {report.seed}"
    starts = {
        "position": "Every game starts from one position.",
        "moment": f"Every game goes on from move {setup.moves_before} of one saved game, with the "
        "cards as they lay: only the bots' choices and later shuffles vary.",
    }
    sentences = [
        f"{setup.title}, played by {bots or f'the bots {listed(setup.bots)}'}: {played}.",
        starts.get(setup.start),
        "The bots learnt by practice." if setup.learners else "",
        "People may play differently.",
        setup.caveat,
    ]
    return " ".join(filter(None, sentences))


def stopped(report: "Report") -> list[str]:
    short = f"The run was stopped early, at {len(report.games):,} of {report.asked:,} deals."
    return [f"{short} {report.failure}".strip()] if len(report.games) < report.asked else []


def changes(report: "Report") -> str:
    return report.setup.changes or "the usual rules"


def why_unplayable(report: "Report") -> str:
    """For a report whose games mostly have no winner."""
    outcomes = report.games["outcome"][report.games["winners"].map(len) == 0].value_counts()
    shares = (f"{n / len(report.games):.0%} {ENDINGS[str(o)]}" for o, n in outcomes.items() if n)
    return f"most games have no winner ({listed(shares)})"


def fairness(report: "Report") -> str:
    """Either "fair" or "not fair", or empty if that is not known."""
    gap = report.estimates["seat_gap"]
    if report.blind or report.groups or not (report.playable and same_bots(report)):
        return ""
    return "fair" if gap.high <= FAIR else "not fair" if gap.low > 0 else ""


def same_bots(report: "Report") -> bool:
    return all(bot == report.setup.bots[0] for bot in report.setup.bots)


def _seats(report: "Report") -> str:
    found, players = report.estimates, report.setup.players
    if not isfinite(found["win_share_0"].estimate):
        return "No game finished, so nothing can be said about who wins."
    if not report.playable:
        return f"These rules do not work: {why_unplayable(report)}."
    if players == 1:
        return f"The bot wins {said(report, 'win_share_0')} of its games."
    if report.groups:
        return undeclared_teams(report)
    if report.together:
        return f"The players win {said(report, 'won')} of their games together."
    gap, alike = found["seat_gap"], same_bots(report)
    if teams := _teams(report):
        verdict = f"are {fairness(report)}" if fairness(report) else "do not clearly differ"
        return f"The teams {'differ' if gap.low > 0 and not alike else verdict}: {teams}."
    most = f"{100 * gap.high:.1f} points"
    if fairness(report) == "fair":
        return f"The seats are fair: the gap between the best and the worst is {most} at most."
    if gap.low <= 0:
        whom = "the seats" if alike else "the seats, with their bots"
        return (
            f"There is no clear difference between {whom}: "
            f"the gap between the best and the worst could be up to {most}."
        )
    seats = sorted(range(players), key=lambda seat: found[f"win_share_{seat}"])
    worst, best = (
        f"seat {s + 1} wins {said(report, f'win_share_{s}')}" for s in (seats[0], seats[-1])
    )
    if not alike:
        return f"The seats, with their bots, differ: {best}, and {worst}."
    if report.setup.start != "deal":
        return f"The seats are not fair from here: {best}, and {worst}."
    return f"The seats are not fair: {best}, and {worst}."


def _teams(report: "Report") -> str:
    return "; ".join(
        f"{_together(team)} {said(report, f'team_wins_{number}')}"
        for number, team in enumerate(report.setup.teams)
    )


def _together(seats: tuple[int, ...]) -> str:
    numbers = listed(str(seat + 1) for seat in seats)
    return f"seats {numbers} win" if seats[1:] else f"seat {numbers} wins"


def undeclared_teams(report: "Report") -> str:
    """For a game whose winners always come in the same groups."""
    wins, games = Counter(report.games["winners"]), len(report.games)
    if len(report.groups[0]) == report.setup.players:
        tied = span(wilson(wins[report.groups[0]] / games, games), SHARE)
        return (
            f"All the players share the win in {tied} of the games, and nobody ever beats another. "
            f"If they play together against the game, write teams = {tuple(report.groups)} in the "
            "class's body. If they are rivals, those games are draws."
        )
    shares = "; ".join(
        f"{_together(group)} {span(wilson(wins[group] / games, games), SHARE)}"
        for group in report.groups
    )
    return (
        f"Winners always come in the same groups: {shares}. If they are teams, write "
        f"teams = {tuple(report.groups)} in the class's body, so that the bots play as partners."
    )


def against_random(report: "Report") -> str:
    """How the bots did beside a random player. Empty if that was not measured."""
    if not (strength := report.setup.strength):
        return ""
    how = (
        f"in {counted(strength.deals, 'deal')}, a bot's share of the wins was {strength.won:.0%}, "
        f"and a random player's in its place {strength.random_won:.0%}"
    )
    if report.blind:
        return (
            f"The bots play no better than random ones: {how}. So this report cannot say whether "
            "skill pays, nor how long or how balanced good play is. Choices may not matter in this "
            "game, or it may need a better bot."
        )
    if not strength.better:
        return f"There were too few games to show that the bots beat random play: {how}."
    in_points = "" if strength.won > strength.random_won else ", but the bot scored more"
    return f"The bots clearly beat random play: {how}{in_points}."


def unmade_moves(report: "Report", but: Container[str] = ()) -> list[str]:
    """A sentence for each kind of move that the bots hardly ever chose."""
    found = []
    for kind, (offered, chosen) in report.setup.kinds.items():
        seldom = not chosen or (offered >= OFFERS and chosen < HARDLY_EVER * offered)
        if seldom and kind not in but:
            made = f"made only {counted(chosen, 'time')}" if chosen else "never made"
            found.append(f"The move “{kind}” was {made} in {counted(offered, 'chance')}.")
    return found[:MOST_NAMED]


def _learners(report: "Report") -> list[str]:
    ratios = (ratio_of(report.games, report.metrics[name]) for name in ("win_share_0", "turns"))
    if any(one.per.any() and widening(one.pull(), one.learner) > DISAGREEING for one in ratios):
        return [
            "The bots' learners came to play in different ways, so the intervals are wide, and "
            "more games would not narrow them. An outlook or the search bot may do better."
        ]
    return []


def _comebacks(report: "Report") -> list[str]:
    if not report.splits or not (report.games["winners"].map(len) == 1).any():
        return []
    if isfinite(report.estimates["comeback"].estimate):
        return [f"{said(report, 'comeback')} of winners were behind halfway through."]
    return ["Comebacks cannot be measured, since all the players are level until late in a game."]


def _skill(report: "Report") -> list[str]:
    if not report.setup.skill:
        return []
    (better, weaker), found = report.setup.skill, report.estimates["skill"]
    wins = f"wins {said(report, 'skill')}"
    if report.setup.players == 1:
        return [f"The bot {better} {wins} of its games."]
    if report.together:  # Its share of a win says nothing.
        return []
    even = 1 / report.setup.players
    verdict = "Skill pays" if found.low > even else "Skill does not clearly pay"
    if found.high < even:
        verdict = "The bot that should be better clearly loses"
    return [
        f"{verdict}: one {better.name} bot{better.budget} among {weaker.name} bots{weaker.budget} "
        f"{wins}, where an even share is {even:.0%}."
    ]


def of_report(report: "Report", of_cards: list[str]) -> list[str]:
    setup, how = report.setup, who(report, "game")
    method = f"{how} It used {changes(report)}. Brackets hold 95% intervals."
    if report.blind:
        groups = [undeclared_teams(report)] if report.groups else []
        return [against_random(report), *groups, *setup.warnings, method]
    found = [_seats(report), *stopped(report), *setup.warnings, *_skill(report)]
    found += [
        *filter(None, [against_random(report)]),
        *_learners(report),
        *of_cards,
        *unmade_moves(report),
    ]
    found += [f"{report.metrics[name].label}: {said(report, name)}." for name in setup.own_metrics]
    if scores := [
        name
        for name in report.metrics
        if name[:-1] == "seat_score_" and name not in setup.own_metrics
    ]:
        found.append(f"Mean scores, by seat: {'; '.join(said(report, name) for name in scores)}.")
    length = "turns" if report.estimates["turns"].estimate else "moves"
    found.append(
        f"{length.capitalize()} in a game: {said(report, length)}. Choices at a decision: "
        f"{said(report, 'choices')}. Decisions that are forced: {said(report, 'forced')}."
    )
    endings = ["cut_off"] if report.together or report.groups else ["tied", "blocked", "cut_off"]
    odd = [f"{said(report, n)} {ENDINGS[n]}" for n in endings if report.estimates[n].estimate]
    if odd and report.playable:
        found.append(f"Of the games, {listed(odd)}.")
    return [*found, *_comebacks(report), method]
