"""Which of several things are shown to differ, when every two of them are compared."""

from functools import cache

import numpy as np
import pandas as pd

from .. import limits
from ..sampling.allowances import is_beyond_chance
from .arrays import Flags, Floats, Ints
from .intervals import normal_quantile

# Student's t hardly changes beyond it.
MOST_FREEDOM = 2000
ANGLES = np.linspace(np.pi / 2, 0, 20_001)


@cache
def _t_quantile(tail: float, freedom: int) -> float:
    """As an angle, whose tangent is t over the root of the freedom, t has a cosine's power as its density."""
    density = np.cos(ANGLES) ** (freedom - 1)
    above = np.append(0, (density[1:] + density[:-1]).cumsum())
    return float(np.tan(np.interp(2 * tail * above[-1], above, ANGLES)) * freedom**0.5)


def critical(confidence: float, n_draws: Floats, n_comparisons: int = 1) -> Floats:
    """The standard errors within which so many intervals all hold, by Student's t and Bonferroni's rule.

    >>> critical(0.95, np.array([5.0, 11.0])).round(3).tolist()
    [2.776, 2.228]
    """
    freedom = np.clip(np.nan_to_num(n_draws).round(6) - 1, 1, MOST_FREEDOM).astype(np.int64)
    # Beyond a hundred, tens are fine enough.
    distinct, places = np.unique(np.where(freedom > 100, freedom // 10 * 10, freedom), return_inverse=True)
    tail = (1 - confidence) / 2 / max(n_comparisons, 1)
    return np.array([_t_quantile(tail, each) for each in distinct.tolist()])[places].reshape(freedom.shape)


def ranks_of(scores: Floats, is_ahead: Flags) -> dict[str, Ints]:
    """`is_ahead[i, j]` says that i is shown to beat j. Equal scores share a rank.

    >>> found = ranks_of(np.array([3.0, 2.0, 1.0]), np.array([[0, 0, 1], [0, 0, 0], [0, 0, 0]], bool))
    >>> found["rank_low"].tolist(), found["rank_high"].tolist()
    ([1, 1, 2], [2, 3, 3])
    """
    rank = (scores > scores[:, None] + 1e-8).sum(1) + 1
    low, high = is_ahead.sum(0) + 1, len(scores) - is_ahead.sum(1)
    return {"rank": rank, "rank_low": np.minimum(low, rank), "rank_high": np.maximum(high, rank)}


def n_to_tell(gap: Floats, error: Floats, n: Floats, confidence: float, n_comparisons: int) -> Floats:
    """The further observations that would probably show a gap of this size, to two digits. NaN if too many.

    With one comparison it takes 2.8 standard errors, so a gap of one error needs 7.8 times as many:

    >>> n_to_tell(np.array([1.0, 0.0]), np.ones(2), np.full(2, 100.0), 0.95, 1).tolist()
    [690.0, nan]
    """
    z = normal_quantile((1 - confidence) / 2 / max(n_comparisons, 1)) + limits.TELLING_Z
    with np.errstate(divide="ignore", invalid="ignore"):
        more = np.maximum(n * ((z * error / gap) ** 2 - 1), np.maximum(n / 2, limits.LEAST_CHECKS)).round(3)
        step = 10 ** np.floor(np.log10(more) - 1)
        return np.where(more <= limits.MOST_TO_TELL, np.ceil(more / step) * step, np.nan)


def widening(own: pd.DataFrame, tried: pd.DataFrame) -> float:
    """How many times as wide the gaps' intervals would be under other clusters. NaN if it may be chance.

    Each frame has a `residual` and its `size`, by thing and cluster.
    """

    def variance(sums: pd.DataFrame) -> tuple[float, int]:
        totals, n = sums.groupby(level=0).transform("sum"), sums.index.get_level_values(1).nunique()
        gaps = sums["residual"] - totals["residual"] * sums["size"] / totals["size"]
        return float(((gaps / totals["size"]) ** 2).sum()) * n / max(n - 1, 1), n

    (usual, _), (wider, n_clusters) = variance(own), variance(tried)
    times = (wider / usual) ** 0.5 if usual > 1e-18 else 1
    # Every thing but one shows it anew.
    n_signs = (n_clusters - 1) * max(tried.index.get_level_values(0).nunique() - 1, 1)
    return round(times, 6) if is_beyond_chance(times, n_signs + 1) else np.nan
