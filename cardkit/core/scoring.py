"""Teams, and scores that are fractions."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from cardkit.core.tracing import error_at
from cardkit.core.words import quoted

if TYPE_CHECKING:
    from cardkit.core.engine import Engine

Team = tuple[int, ...]


def exact(number: float) -> Any:
    """The nearest simple fraction, so that 0.1 + 0.2 is 0.3. A whole number becomes an int."""
    if type(number) is int or not abs(number) < 10**9:
        return number
    fraction = Fraction(float(number)).limit_denominator(10**6)
    return int(fraction) if fraction.denominator == 1 else float(fraction)


def teams_of(engine: "Engine") -> list[Team]:
    """Every team, secret or not. A seat that is in none is a team by itself."""
    given: Any = engine.teams() if callable(engine.teams) else engine.teams
    try:
        teams = [tuple(team) for team in given or () if len(team)]
    except TypeError:
        teams = [(-1,)]
    members = [seat for team in teams for seat in team]
    if not all(seat in engine.seats and members.count(seat) == 1 for seat in members):
        text = (
            f"teams is {quoted(given)}. Give groups of seats from 0 to {engine.players - 1}, with "
            "no seat twice, such as ((0, 2), (1, 3))."
        )
        raise error_at(type(engine), text, "teams")
    return teams + [(seat,) for seat in engine.seats if seat not in members]


def team_of(engine: "Engine", seat: int) -> Team:
    """The seat and its partners."""
    return next(team for team in teams_of(engine) if seat in team)


def team_totals(engine: "Engine") -> list[int]:
    """For each seat, the sum of its team's standings."""
    totals = list(standings := engine.standings())
    for team in teams_of(engine) if engine.teams else ():
        for seat in team:
            totals[seat] = exact(sum(standings[partner] for partner in team))
    return totals


def leads(engine: "Engine") -> list[float]:
    """For each seat, how far its team is ahead of the others' average."""
    totals, found = team_totals(engine), []
    for seat in engine.seats:
        team = team_of(engine, seat) if engine.teams else (seat,)
        others = [total for other, total in enumerate(totals) if other not in team]
        found.append(totals[seat] - sum(others) / max(1, len(others)))
    return found
