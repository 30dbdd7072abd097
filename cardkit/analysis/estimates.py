"""Estimates and their intervals. The game is the unit of chance throughout."""

from itertools import permutations
from math import inf, isfinite, log2, nan, sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri, stdtrit

from cardkit.analysis.values import wilson_bounds

ALPHA = 0.05
Column = NDArray[np.float64]


class Estimate(NamedTuple):
    estimate: float
    low: float
    high: float

    @property
    def clear(self) -> bool:
        """Whether its interval leaves out 0."""
        return bool(self.low > 0 or self.high < 0)


UNKNOWN = Estimate(nan, nan, nan)


class Ratio(NamedTuple):
    """A metric's two parts in each game. Both are 0 in a game where it has no value."""

    of: Column
    per: Column
    share: bool = False
    scale: tuple[float, float] | None = None
    learner: Column | None = None  # which one played each game, if the bots learnt

    def value(self) -> float:
        return float(self.of.sum() / self.per.sum()) if self.per.any() else nan

    def pull(self) -> Column:
        """How each game moves the estimate, to first order (the delta method)."""
        return (self.of - self.value() * self.per) / float(self.per.mean())

    def by_game(self) -> bool:
        """Whether it is a share of games, and not of things inside them."""
        return self.share and bool(self.per.max() <= 1)


def _half_width(pull: Column, alpha: float) -> float:
    if len(pull) < 2:
        return inf
    return float(stdtrit(len(pull) - 1, 1 - alpha / 2) * pull.std(ddof=1) / sqrt(len(pull)))


def widening(pull: Column, learner: Column | None) -> float:
    """How much wider an interval must be, since learners differ by the luck of their practice.

    What they differ by beyond chance is added to the variance, with Satterthwaite's correction.
    That is worked out for 95%, since four learners say too little of the far tails.
    """
    groups = [] if learner is None else [pull[learner == one] for one in np.unique(learner)]
    groups = [group for group in groups if len(group)]
    if not 1 < len(groups) < len(pull) or not (within := float(pull.var(ddof=1))):
        return 1
    between = sum(len(one) * (one.mean() - pull.mean()) ** 2 for one in groups) / (len(groups) - 1)
    extra = max(0, between - within)
    freedom = (within + extra) ** 2 / (within**2 / (len(pull) - 1) + extra**2 / (len(groups) - 1))
    wider = stdtrit(freedom, 1 - ALPHA / 2) / stdtrit(len(pull) - 1, 1 - ALPHA / 2)
    return max(1, float(wider * sqrt(1 + extra / within)))


def wilson(share: float, count: float, alpha: float = ALPHA) -> Estimate:
    return Estimate(share, *wilson_bounds(share, count, float(ndtri(1 - alpha / 2))))


def estimate(ratio: Ratio, alpha: float = ALPHA) -> Estimate:
    value, games = ratio.value(), int(np.count_nonzero(ratio.per))
    if not isfinite(value):
        return UNKNOWN
    if ratio.scale:  # A few ratings that agree do not make it certain.
        least, most = ratio.scale
        share = wilson((value - least) / (most - least), games)
        return Estimate(value, *(least + part * (most - least) for part in share[1:]))
    wider = widening(ratio.pull(), ratio.learner)
    # A share that was always 0 or 1 has no spread, but is not certain.
    if ratio.by_game() or (ratio.share and value in (0, 1)):
        return wilson(value, games / wider**2, alpha)
    half = wider * _half_width(ratio.pull(), alpha) if games > 1 else inf
    # What was never negative, such as a length, has no negative bound.
    low = 0 if ratio.of.min() >= 0 and (ratio.share or isfinite(half)) else -inf
    high = 1 if ratio.share else inf
    return Estimate(value, max(low, value - half), min(high, value + half))


def difference(new: Ratio, old: Ratio, alpha: float = ALPHA) -> Estimate:
    """`new` less `old`, where each row is one deal."""
    value = new.value() - old.value()
    if not isfinite(value):
        return UNKNOWN
    pull = new.pull() - old.pull()
    wider = widening(pull, _learner_of(new, old))
    if (new.by_game() and old.by_game()) or (new.share and np.allclose(pull, 0)):
        # One imagined game each way, so that rare events do not look certain (Bonett and Price).
        pull = np.append(pull, [1, -1])
    half = wider * _half_width(pull, alpha)
    games = min(np.count_nonzero(new.per), np.count_nonzero(old.per))
    # A few equal changes have no spread, but are no more than a run of heads.
    if games < 2 or (value and np.isclose(half, 0) and games < 1 - log2(alpha)):
        half = inf
    limit = 1 if new.share else inf
    return Estimate(value, max(-limit, value - half), min(limit, value + half))


def _learner_of(new: Ratio, old: Ratio) -> Column | None:
    if new.learner is None or old.learner is None:
        return old.learner if new.learner is None else new.learner
    return np.fmax(new.learner, old.learner)  # One may lack a deal that the other has.


def widest_gap(shares: list[Ratio]) -> Estimate:
    """The largest less the smallest. Its interval holds if those of all pairs do (Bonferroni)."""
    pairs = list(permutations(shares, 2))
    gaps = [difference(a, b, ALPHA / (len(pairs) // 2)) for a, b in pairs]
    if not gaps or not isfinite(gaps[0].estimate):
        return UNKNOWN
    value, low, high = map(max, zip(*gaps, strict=True))
    return Estimate(value, max(0, low), high)


def gap_change(new: list[Ratio], old: list[Ratio], alpha: float = ALPHA) -> Estimate:
    """The widest gap among `new` less that among `old`.

    That is the most, over new pairs of seats, of the least, over old pairs, of one's gap less the
    other's. A bound can fail only with one side's true widest pair, so the other's are counted.
    """
    values = np.array([share.value() for share in (*new, *old)])
    if len(new) < 2 or not np.isfinite(values).all():
        return UNKNOWN
    seats, pulls = np.eye(len(values)), np.array([share.pull() for share in (*new, *old)])
    count = pulls.shape[1]
    gaps = [np.array([a - b for a, b in permutations(side, 2)]) for side in np.split(seats, 2)]
    contrasts = gaps[0][:, None] - gaps[1][None]
    # As in `difference`, one imagined game each way.
    squares = np.einsum("pqi,ij,pqj->pq", contrasts, pulls @ pulls.T, contrasts) + 2
    half = stdtrit(count + 1, 1 - alpha / len(gaps[0]) / 2) * np.sqrt(squares) / count
    middle, learner = contrasts @ values, _learner_of(new[0], old[0])
    for pair in np.ndindex(half.shape) if learner is not None else ():
        half[pair] *= widening(contrasts[pair] @ pulls, learner)
    value, low, high = (float((middle + way * half).min(1).max()) for way in (0, -1, 1))
    return Estimate(value, max(-1, low), min(1, high))
