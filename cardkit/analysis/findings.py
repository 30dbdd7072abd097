"""One playtest in plain sentences, with the verdict first."""

from math import isfinite
from typing import TYPE_CHECKING

from cardkit.analysis.estimates import Estimate
from cardkit.analysis.metrics import Metric
from cardkit.core.words import counted, listed

if TYPE_CHECKING:
    from cardkit.analysis.reports import Report

FAIR = 0.05  # the widest gap between seats that is called fair
ENDINGS = {"tied": "are tied", "blocked": "end blocked", "cut_off": "hit the move limit"}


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
    if not (report.playable and same_bots(report)):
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
    gap, alike = found["seat_gap"], same_bots(report)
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


def _skill(report: "Report") -> list[str]:
    if not report.setup.skill:
        return []
    (better, weaker), found = report.setup.skill, report.estimates["skill"]
    wins = f"wins {said(report, 'skill')}"
    if report.setup.players == 1:
        return [f"The bot {better} {wins} of its games."]
    even = 1 / report.setup.players
    verdict = "Skill pays" if found.low > even else "Skill does not clearly pay"
    if found.high < even:
        verdict = "The bot that should be better clearly loses"
    return [
        f"{verdict}: one {better.name} bot{better.budget} among {weaker.name} bots{weaker.budget} "
        f"{wins}, where an even share is {even:.0%}."
    ]


def of_report(report: "Report") -> list[str]:
    setup, found = report.setup, [_seats(report), *stopped(report), *report.setup.warnings]
    found += _skill(report)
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
    endings = {name: ENDINGS[name] for name in ENDINGS if setup.players > 1 or name == "cut_off"}
    odd = [f"{said(report, n)} {verb}" for n, verb in endings.items() if report.estimates[n][0]]
    if odd and report.playable:
        found.append(f"Of the games, {listed(odd)}.")
    if setup.players > 1 and isfinite(report.estimates["comeback"].estimate):
        found.append(f"{said(report, 'comeback')} of winners were behind halfway through.")
    how = who(report, "game")
    return [*found, f"{how} It used {changes(report)}. Brackets hold 95% intervals."]
