"""Comparisons, sweeps and tournaments in plain sentences, with the verdict first."""

import json
from collections import Counter
from itertools import pairwise
from math import asin, isfinite, sqrt
from typing import TYPE_CHECKING, Any

from cardkit.analysis import estimates
from cardkit.analysis.estimates import Estimate
from cardkit.analysis.findings import (
    FAIR,
    MOST_NAMED,
    SHARE,
    against_random,
    changes,
    fairness,
    number,
    said,
    same_bots,
    span,
    stopped,
    undeclared_teams,
    unmade_moves,
    who,
    why_unplayable,
)
from cardkit.core.decks import LONGEST_NAME, Deck
from cardkit.core.words import counted, listed

if TYPE_CHECKING:
    from cardkit.analysis.comparisons import Comparison, Sweep, Tournament

MOST_CHANGES, MOST_WITH_SEVERAL = 5, 2


def of_comparison(comparison: "Comparison") -> list[str]:
    base, *others = comparison.reports
    first, found = comparison.reports[base], []
    for name in others:
        pair = _Pair(comparison, base, name)
        # Among several, each rule set keeps its sentences together.
        found += (
            [" ".join(pair.findings(MOST_WITH_SEVERAL))]
            if others[1:]
            else pair.findings(MOST_CHANGES)
        )
    if others[1:] and (overall := _overall(comparison)):
        found.insert(0, overall)
    found[1:1] = [
        *_unlike(comparison),
        *stopped(comparison.reports[others[-1]]),
        *_warnings(comparison),
    ]
    found = _unless_blind(comparison, found)
    how = {who(report, "deal") for report in comparison.reports.values()}
    if len(how) == 1 and len({report.setup.day for report in comparison.reports.values()}) == 1:
        found.append(who(first, "deal", " under each rule set"))
    else:
        found += [
            f"“{comparison.label(name)}”, of {report.setup.day}: {who(report, 'deal')}"
            for name, report in comparison.reports.items()
        ]
    tests = counted(comparison.tests, "comparison")
    method = f"A change's interval is 95% sure together with the others, over {tests}."
    if comparison.primary:
        method = (
            "The measure that was named beforehand is 95% sure by itself, over all rule sets. The "
            f"rest are exploratory, and their intervals are 95% sure all together, over {tests}."
        )
    if not comparison.paired:
        method += " The deals differ, so chance cancels out less."
    return [*found, method]


def _unless_blind(results: "Comparison | Sweep", found: list[str]) -> list[str]:
    """These findings, after what must be said first if some bots are no better than chance."""
    blind = [name for name, report in results.reports.items() if report.blind]
    if not blind:
        return found
    under = listed(f"“{results.label(name)}”" for name in blind[:MOST_NAMED])
    said = against_random(results.reports[blind[0]])
    verdict = f"Under {under}, t{said[1:]}" if len(blind) < len(results.reports) else said
    return [verdict, *(f"For these bots only: {one}" for one in found[:1]), *found[1:]]


def _unlike(comparison: "Comparison") -> list[str]:
    setups = [report.setup for report in comparison.reports.values()]
    ways: dict[str, set[object]] = {
        "bots": {str(setup.bots) for setup in setups},
        "starting points": {(setup.start, setup.moves_before) for setup in setups},
        "move limits": {setup.move_limit for setup in setups},
    }
    odd = listed(way for way, kinds in ways.items() if len(kinds) > 1)
    return [f"Their {odd} differ too, so a change may not be the rules' doing."] if odd else []


def _warnings(results: "Comparison | Sweep") -> list[str]:
    found = []
    for name, report in results.reports.items():
        label = f"“{results.label(name)}”"
        found += [f"Warning, under {label}: {warning}" for warning in report.setup.warnings]
        if report.groups and not any("teams = " in sentence for sentence in found):
            found.append(undeclared_teams(report))
        if not report.playable:
            found.append(
                f"{label} does not work, so it cannot be fair or best: {why_unplayable(report)}."
            )
    if len(found) > MOST_NAMED:
        found[MOST_NAMED:] = [f"There are {len(found) - MOST_NAMED} more warnings like these."]
    return found


def _overall(comparison: "Comparison") -> str:
    """Which of several rule sets stands out, on the primary measure or else on fairness."""
    key = comparison.primary or "seat_gap"
    reports = {
        n: r for n, r in comparison.reports.items() if r.playable and isfinite(r.estimates[key][0])
    }
    ranked = sorted(reports, key=lambda name: reports[name].estimates[key])
    if not ranked or (key == "seat_gap" and not all(map(same_bots, reports.values()))):
        return ""
    lowest, highest = (
        f"“{comparison.label(name)}”, at {said(reports[name], key)}"
        for name in (ranked[0], ranked[-1])
    )
    if not comparison.summary["clear"].xs(key, level="metric").any() and key != "seat_gap":
        return f"{reports[ranked[0]].metrics[key].label}: no rule set clearly changes it."
    if key != "seat_gap":
        return (
            f"{reports[ranked[0]].metrics[key].label}: lowest under {lowest}, and highest under "
            f"{highest}."
        )
    least = reports[ranked[0]].estimates[key]
    close = [n for n in ranked[1:] if reports[n].estimates[key].low <= least.high]
    sentences = [f"The smallest gap between the seats is under {lowest}."]
    if close:
        rivals = listed(f"“{comparison.label(name)}”" for name in close)
        sentences.append(f"{rivals} may have one as small.")
    verdicts = {f"“{comparison.label(name)}”": fairness(report) for name, report in reports.items()}
    return " ".join([*sentences, _which_fair(verdicts)])


def _which_fair(verdicts: dict[str, str]) -> str:
    kinds, two = set(verdicts.values()), len(verdicts) == 2
    if kinds == {"not fair"}:
        return "Neither is fair." if two else "None is fair."
    if kinds == {"fair"}:
        return "Both are fair." if two else "All are fair."
    words = {"fair": "fair", "not fair": "not fair", "": "not shown to be fair or unfair"}
    groups = {kind: [name for name in verdicts if verdicts[name] == kind] for kind in words}
    said = [f"{listed(n)} {'are' if n[1:] else 'is'} {words[k]}" for k, n in groups.items() if n]
    return f"{'; '.join(said)}."


class _Pair:
    """One rule set against the first."""

    def __init__(self, comparison: "Comparison", base: str, name: str) -> None:
        self.old, self.new = comparison.reports[base], comparison.reports[name]
        self.primary, self.rows = comparison.primary, comparison.summary.loc[name]
        self.playable = self.old.playable and self.new.playable
        self.short = [f"“{comparison.label(one)}”" for one in (base, name)]
        self.base, self.name = (
            label if label[1:-1] == changes(report) else f"{label} ({changes(report)})"
            for label, report in zip(self.short, (self.old, self.new), strict=True)
        )

    def findings(self, most: int) -> list[str]:
        unmade = unmade_moves(self.new, but=self.old.setup.kinds)
        unmade = [f"Under {self.short[1]}, t{sentence[1:]}" for sentence in unmade]
        played = [
            report.games.drop(columns="learner", errors="ignore") for report in (self.old, self.new)
        ]
        if played[0].equals(played[1]):
            same = f"Against {self.base}, {self.name} made no difference to any game."
            if self.primary == "seat_gap" and self.playable and same_bots(self.old):
                verdicts = dict.fromkeys(self.short, fairness(self.old))
                same += f" So it is no fairer and no less fair. {_which_fair(verdicts)}"
            return [same, *unmade, *self.cards(), *map(self.line, self.old.setup.own_metrics)]
        clear = [str(key) for key in self.rows.index[self.rows["clear"]]]
        clear.sort(key=self.size, reverse=True)
        seats = [key for key in clear if key.startswith(("win_share_", "team_wins_"))]
        own = [key for key in self.old.setup.own_metrics if key in self.rows.index]
        # These say again what another says.
        echoes = {"moves": {"turns"}, "won": {"tied", "blocked", "cut_off", "team_wins_0"}}
        rest = [key for key in clear if key not in (*seats, *own, "seat_gap", self.primary)]
        rest = [key for key in rest if echoes.get(key, set()).isdisjoint(clear)]
        fair = self.fairness()
        if fair and (
            self.primary == "seat_gap" or (not self.primary and (seats or "seat_gap" in clear))
        ):
            found = [fair]
        else:
            found = [f"Against {self.base}, {self.name} {self.headline(clear, rest)}", fair]
        found += [*unmade, *self.cards()]
        seats = [key for key in seats if self.old.metrics[key] in self.old.sides]
        seats = seats[: 1 if len(self.old.sides) < 3 else most] if self.playable else []
        found += [self.line(key) for key in (*seats, *rest[:most], *own) if key != self.primary]
        if left := [self.old.metrics[key].label for key in rest[most:]]:
            found.append(f"Smaller clear changes: {'; '.join(left)}.")
        return [sentence for sentence in found if sentence]

    def cards(self) -> list[str]:
        """How the two decks differ. They are read from the records, which need no game's code."""
        old, new = (json.loads(side.setup.record)["options"] for side in (self.old, self.new))
        said = []
        for name in old.keys() & new.keys():
            if old[name] != new[name] and all(decks := [_deck(old[name]), _deck(new[name])]):
                said.append(decks[1].changes_from(decks[0]))
        return [f"The cards that changed: {', '.join(sorted(said))}."] if said else []

    def headline(self, clear: list[str], rest: list[str]) -> str:
        if not self.new.playable:
            return f"{'does not work either' if not self.old.playable else 'breaks the game'}."
        if self.primary:
            change = self.change(self.primary)
            way = "raises" if change.estimate > 0 else "lowers"
            way = f"clearly {way}" if change.clear else "does not clearly change"
            return f"{way} the measure that was named beforehand. {self.line(self.primary)}"
        if not clear:
            return "makes no clear difference in anything measured."
        top = self.old.metrics[(rest or clear)[0]].label
        most = ", most of all" if clear[1:] else ""
        return f"clearly changes {counted(len(clear), 'measure')}{most}: {top}."

    def change(self, key: str) -> Estimate:
        row: Any = self.rows.loc[key]
        return Estimate(row.estimate, row.low, row.high)

    def size(self, key: str) -> float:
        """Cohen's h for a share, and otherwise the change as a part of the larger value."""
        old, new = (report.estimates[key].estimate for report in (self.old, self.new))
        if self.old.metrics[key].share:
            return 2 * abs(asin(sqrt(min(1, new))) - asin(sqrt(min(1, old))))
        return abs(new - old) / max(abs(old), abs(new))

    def line(self, key: str) -> str:
        metric, change = self.old.metrics[key], self.change(key)
        old, new = (
            number(report.estimates[key].estimate, metric) for report in (self.old, self.new)
        )
        marks = [] if self.primary in (None, key) else ["exploratory"]
        if not change.clear:
            marks.append("not clear")
        label = f"{metric.label} ({', '.join(marks)})" if marks else metric.label
        return f"{label}: from {old} to {new}, a change of {span(change, metric, change=True)}."

    def fairness(self) -> str:
        sides, change = (self.old, self.new), self.change("seat_gap")
        if not (isfinite(change.estimate) and self.playable and all(map(same_bots, sides))):
            return ""
        if any(side.together or side.groups for side in sides):
            return ""
        than = (
            "fairer"
            if change.high < 0
            else "less fair"
            if change.low > 0
            else "not clearly fairer or less fair"
        )
        which = _which_fair(dict(zip(self.short, map(fairness, sides), strict=True)))
        return f"{self.name} is {than} than {self.base}. {which} {self.line('seat_gap')}"


def _deck(value: Any) -> Any:
    """An option's value as a `Deck`, if it is one, or is a deck of Ultimate Awesome."""
    if isinstance(value, dict):
        texts = Counter(
            face["text"][: LONGEST_NAME - 2] for faces in value.values() for face in faces
        )
        value = [{"name": f"“{text}”", "count": n} for text, n in texts.items()]
    is_deck = isinstance(value, list) and all(isinstance(row, dict) for row in value)
    return Deck.of(value) if is_deck else None


def of_sweep(sweep: "Sweep") -> list[str]:
    best, *rest = [str(name) for name in sweep.summary.index]
    report, again = sweep.reports[best], sweep.confirmation
    metric = report.metrics[sweep.goal]
    aims = {"min": "as low as can be", "max": "as high as can be"}
    aim = f"{metric.label.lower()} {aims.get(str(sweep.target), f'near {sweep.target}')}"
    if again is None:
        found = [
            "No setting can be recommended: none both works and gives a figure for "
            f"{metric.label.lower()}."
        ]
        if report.together:
            found[0] += ' All win or lose together, so aim for a win rate: goal={"won": 0.5}.'
    else:
        found = [
            f"Of {counted(len(sweep.reports), 'setting')}, the best is “{sweep.label(best)}”. "
            f"{metric.label} on fresh deals: {said(again, metric.name)}."
        ]
        if metric.name == "seat_gap" and sweep.target == "min" and same_bots(again):
            verdicts = {
                "fair": f"That is fair: within {100 * FAIR:.0f} points.",
                "not fair": "That is still not fair.",
            }
            found[0] += (
                f" {verdicts.get(fairness(again), 'More games would show whether that is fair.')}"
            )
        if not again.playable:
            found.append(f"But on those deals {why_unplayable(again)}.")
        found.append(
            f"On the deals that it was picked for, it gave {said(report, metric.name)}, "
            "which may flatter it."
        )
        if rest and (second := sweep.reports[rest[0]]).playable:
            ours, theirs = again.estimates[metric.name], second.estimates[metric.name]
            found.append(f"Next came “{sweep.label(rest[0])}”: {said(second, metric.name)}.")
            if theirs.low <= ours.high and ours.low <= theirs.high:
                found[-1] += " It may be as good."
    found[1:1] = [*stopped(report), *_warnings(sweep)]
    found = _unless_blind(sweep, found)
    found += [f"Left out, “{sweep.label(name)}”: {why}" for name, why in sweep.refused.items()]
    played = dict.fromkeys(str(bot) for one in sweep.reports.values() for bot in one.setup.bots)
    bots = f"the {'bots' if len(played) > 1 else 'bot'} {listed(played)}"
    return [*found, f"{who(report, 'deal', ' under each setting', bots)} The goal: {aim}."]


def of_tournament(tournament: "Tournament") -> list[str]:
    ranked, shares = [str(name) for name in tournament.summary.index], tournament.shares
    report = next(iter(tournament.reports.values()))
    players, alpha = report.setup.players, estimates.ALPHA / (len(ranked) * (len(ranked) - 1) / 2)

    if not any(one.playable for one in tournament.reports.values()):
        return [f"These rules do not work: {why_unplayable(report)}.", *report.setup.warnings]

    def wins(name: str) -> str:
        return span(estimates.estimate(shares[name]), SHARE)

    def lead(upper: str, lower: str) -> Estimate:
        return estimates.difference(shares[upper], shares[lower], alpha)

    top, bottom = ranked[0], ranked[-1]
    ends = f"“{top}” wins {wins(top)} of its games, and “{bottom}” {wins(bottom)}."
    found = [f"No bot is clearly better than another: {ends}"]
    if lead(top, bottom).clear:
        found = [f"The choice of bot matters: {ends}"]
    if len(report.sides) > 1:
        found[0] += f" An even share is {1 / len(report.sides):.0%}."
    found += [*stopped(report), *report.setup.warnings]
    for upper, lower in pairwise(ranked):
        ahead = lead(upper, lower)
        found.append(
            f"“{upper}” is {'clearly' if ahead.clear else 'not clearly'} ahead of "
            f"“{lower}”: {span(ahead, SHARE, change=True)}."
        )
    bots = listed(
        name if name == bot else f"“{name}” ({bot})" for name, bot in tournament.players.items()
    )
    ways = counted(len(tournament.seatings), "seating")
    seatings = f" for {counted(players, 'player')}, each in {ways}"
    return [
        *found,
        f"{who(report, 'deal', seatings, bots)} It used {changes(report)}. Brackets "
        "hold 95% intervals.",
    ]
