"""Krippendorff's alpha, from totals over the answers to tasks that have two or more.

The tasks (1, 2), (3, 3) and (5, 4) have an interval alpha of 5/6:

>>> terms = variance_terms(np.array([[1.0], [2], [3], [3], [5], [4]]), Runs(np.array([1, 1, 2, 2, 3, 3])))
>>> variance_alpha(np.array([6.0]), terms.sum(0)[:, None], 1, np.zeros((2, 1))).round(4).tolist()
[[0.8333]]
"""

import numpy as np

from .arrays import Floats, Runs


def alpha(n: Floats, observed: Floats, chance: Floats, far: Floats | float, imagined: Floats) -> Floats:
    """`observed` sums each answer's mean distance from the others on its task. `chance` is that of any two.

    The imagined answers are `far` apart, and some of them on one task. Without them, three unanimous
    tasks among a thousand on which nobody ticks anything would make agreement look certain.
    """
    agreeing, guessed = imagined[:2]
    far = np.maximum(far, chance[..., :1])
    disagreement = (observed * (n - 1) / n + guessed * far) / (n * chance + (agreeing + guessed) * far)
    return np.where(chance[..., :1] > 1e-12, 1 - disagreement, np.nan)


def telling_variance(squares: Floats, fourths: Floats) -> Floats:
    """The variance of normal values that lie as far out as these do: large where those are rare."""
    return np.asarray(fourths / np.maximum(squares, 1e-300) / 3)


def variance_terms(values: Floats, tasks: Runs) -> Floats:
    """For the squared difference as the distance, which between 0 and 1 is the nominal one."""
    size = tasks.sizes[tasks.of_row, None]
    gaps = 2 * size / (size - 1) * (values - tasks.mean(values)[tasks.of_row]) ** 2
    return np.hstack([gaps, values, values**2])


def variance_alpha(n: Floats, totals: Floats, far: Floats | float, imagined: Floats) -> Floats:
    observed, sums, squares = np.split(totals, 3)
    return alpha(n, observed, 2 * (squares / n - (sums / n) ** 2), far, imagined)


def set_distances(shared: Floats, size: Floats, other_size: Floats) -> Floats:
    """Jaccard's distance and Passonneau's MASI, stacked. Two empty sets agree fully.

    >>> set_distances(np.array([1.0, 0]), np.array([1.0, 0]), np.array([2.0, 0])).round(3).tolist()
    [[0.5, 0.0], [0.667, 0.0]]
    """
    union = size + other_size - shared
    jaccard = np.where(union > 0, shared / np.maximum(union, 1), 1)
    monotonicity = (1.0 + (shared == size) + (shared == other_size)) / 3
    return np.stack([1 - jaccard, 1 - jaccard * monotonicity])
