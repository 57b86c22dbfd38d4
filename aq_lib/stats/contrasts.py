"""One value of a slice against the others, within the other slices.

This is the least-squares coefficient of that value, beside a term for each value of the other slices.
It needs only each value's mean, and how many answers each two values share, so no cell of the crossing is
measured on its own.

Vendor 0 has 80% of language 2, which scores 0.2 less than language 3. Within each, it is 0.05 better:

>>> shared = np.array([[100.0, 0, 80, 20], [0, 100, 20, 80], [80, 20, 100, 0], [20, 80, 0, 100]])
>>> differences, _ = within_others(np.array([0.79, 0.86, 0.74, 0.91]), shared, np.array([0, 0, 1, 1]))
>>> differences.round(9).tolist()
[0.05, -0.05, -0.2, 0.2]
"""

import numpy as np

from .. import limits
from .arrays import Floats, Ints


def within_others(values: Floats, shared: Floats, slices: Ints) -> tuple[Floats, Floats]:
    """Each value's difference from the rest, and how many times as uncertain that is as the plain one."""
    sizes, n_values = shared.diagonal(), np.bincount(slices)
    totals = np.bincount(slices, sizes)[slices]
    # A metric that is not quite a mean has its own overall value in each slice.
    sums = sizes * (values - np.bincount(slices, sizes * values)[slices] / totals)
    differences, widening = np.full((2, len(values)), np.nan)
    for number in np.unique(slices):
        others = [each for each in np.argsort(n_values, kind="stable") if each != number]
        is_own = slices == number
        is_other = np.isin(slices, np.array(others)[n_values[others].cumsum() <= limits.MAX_ADJUSTING_VALUES])
        if is_other.any():
            crossing = shared[np.ix_(is_own, is_other)]
            explained = crossing @ np.linalg.pinv(shared[np.ix_(is_other, is_other)], 1e-10, hermitian=True)
            plain = (sizes * (1 - sizes / totals))[is_own]
            information = np.maximum(sizes[is_own] - (explained * crossing).sum(1), 1e-6 * plain + 1e-12)
            differences[is_own] = (sums[is_own] - explained @ sums[is_other]) / information
            widening[is_own] = np.sqrt(plain / information)
    return differences, np.maximum(widening, 1)
