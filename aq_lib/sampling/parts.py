"""How an audit is spread over the levels of one factor, such as the workers or the periods.

Levels are in their natural order. `work` is each one's number of tasks, and `audited` its audited ones.
"""

import numpy as np

from .. import limits
from ..stats.arrays import Flags, Floats, Ints

# Multiples of the audit's size, at which Chernoff's bound is tried.
TILTS = 2.0 ** np.arange(-4, 6)


def left_out(work: Floats, audited: Floats, n_draws: float) -> Flags:
    """The levels without an audited task, if they hold more work than a random audit would have missed.

    A hundred random checks cannot miss a fifth of the work, but they do miss a third of a hundred workers:

    >>> left_out(np.array([800, 200]), np.array([100, 0]), 100).tolist()
    [False, True]
    >>> bool(left_out(np.ones(100), np.arange(100) % 3, 100).any())
    False
    """
    n, shares, is_missed = min(n_draws, limits.COVERING_AUDIT_TASKS), work / work.sum(), audited == 0
    if not is_missed.any():
        return np.asarray(is_missed)
    log_missed, tilts = n * np.log1p(-shares), n * TILTS[:, None]
    log_moments = np.logaddexp(np.log(-np.expm1(log_missed)), log_missed + tilts * shares).sum(1)
    log_chance = (log_moments - tilts[:, 0] * shares[is_missed].sum()).min()
    # Many small levels in a row, such as all casual workers, can be missed together and yet be too few to
    # show.
    run = (~is_missed).cumsum()
    run_shares = np.bincount(run, shares * is_missed)[run]
    log_run_chance = np.log(min(n + 1, len(work))) + n * np.log1p(-run_shares)
    return np.asarray(
        is_missed & (np.minimum(log_chance, log_run_chance) < np.log(limits.UNAUDITED_FALSE_RATE))
    )


def bands_of(work: Floats, audited: Floats) -> Ints:
    """Runs of neighbouring levels that each have enough audited tasks, or should have, to get a weight.

    >>> bands_of(np.array([10.0, 10, 10, 10, 960]), np.array([2.0, 3, 5, 0, 10])).tolist()
    [0, 0, 1, 2, 2]
    """
    due, bands = work * audited.sum() / work.sum(), np.empty(len(work), np.int64)
    band, n_due, n = 0, 0.0, 0.0
    for level, (more_due, more) in enumerate(zip(due.tolist(), audited.tolist(), strict=True)):
        bands[level], n_due, n = band, n_due + more_due, n + more
        if n and round(max(n, n_due), 4) >= limits.MIN_BAND_TASKS:
            band, n_due, n = band + 1, 0.0, 0.0
    return np.minimum(bands, max(band - 1, 0))


def _least_z(is_by_day: bool) -> float:
    return limits.UNEVEN_DAYS_Z if is_by_day else limits.UNEVEN_AUDIT_Z


def is_uneven(work: Floats, audited: Floats, n_draws: float, is_by_day: bool = False) -> bool:
    """Whether the bands' shares of the audit are further from those of the work than chance has them."""
    bands = bands_of(work, audited)
    due, found = (np.bincount(bands, each) / each.sum() for each in (work, audited))
    if len(due) < 2:
        return False
    # Wilson and Hilferty's cube root makes a chi-square normal.
    freedom = len(due) - 1
    root = (n_draws * (2 * (found - due) ** 2 / (found + due)).sum() / freedom) ** (1 / 3)
    return bool((root - 1 + 2 / (9 * freedom)) / (2 / (9 * freedom)) ** 0.5 > _least_z(is_by_day))


def is_quota(work: Floats, audited: Floats) -> bool:
    """Whether levels of different sizes got one and the same number of checks.

    >>> [is_quota(np.array([90, 60, 40, 30]), np.array(each)) for each in ([9, 9, 9, 9], [10, 9, 9, 8])]
    [True, False]
    """
    counts, n = np.unique(audited.round(4), return_counts=True)
    quota = counts[n.argmax()]
    sizes = work[audited.round(4) == quota]
    return bool(
        quota >= limits.MIN_QUOTA
        and n.max() >= max(limits.QUOTA_SHARE * len(work), limits.MIN_QUOTA_PARTS)
        and sizes.max() > limits.QUOTA_SIZE_RATIO * sizes.min()
    )


def centred_ranks(work: Floats, order: Floats) -> Floats:
    """Each level's mid-rank among the tasks, from -0.5 to 0.5. Levels that are equal in `order` share one.

    >>> centred_ranks(np.array([1, 1, 2]), np.array([7, 7, 9])).tolist()
    [-0.25, -0.25, 0.25]
    """
    places = np.unique(order, return_inverse=True)[1]
    tied = np.bincount(places, work) / work.sum()
    return np.asarray((tied.cumsum() - tied / 2 - 0.5)[places])


def has_trend(n: float, total: float, squares: float, n_draws: float, is_by_day: bool = False) -> bool:
    """Whether the audit leans to one end of the levels. The sums are of its `n` tasks' centred ranks."""
    mean, z = total / n, _least_z(is_by_day)
    return n_draws >= limits.AUDIT_MIN_TASKS and abs(mean) > 1e-9 + z * (squares / n / n_draws) ** 0.5
