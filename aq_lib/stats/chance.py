"""Agreement corrected for chance, which both kappas and alphas are forms of."""

import numpy as np

from .arrays import Columns, Floats


def beyond_chance(observed: Floats, chance: Floats) -> Floats:
    """The share of the possible gain over chance that was reached.

    >>> float(beyond_chance(np.array(0.75), np.array(0.5)))
    0.5
    """
    return np.where(chance < 1 - 1e-12, (observed - chance) / (1 - chance), np.nan)


def closeness(observed: Floats, scores: Floats, shares: Floats, other_shares: Floats) -> Floats:
    """One less the mean squared gap between two raters' scores, over the gap that chance would give.

    Two raters who each give 1 and 3 equally often would by chance have a mean squared gap of 2:

    >>> halves = np.array([0.5, 0.5])
    >>> float(closeness(np.array(0.5), np.array([1.0, 3.0]), halves, halves))
    0.75
    """
    chance = scores**2 @ (shares + other_shares) - 2 * (scores @ shares) * (scores @ other_shares)
    return np.where(chance > 1e-9, 1 - observed / chance, np.nan)


def is_ordered(rows: Columns, rank: str) -> bool:
    """Labels on a scale all have a rank, and others have none."""
    return rank in rows and not np.isnan(rows[rank][0])
