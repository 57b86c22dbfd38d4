"""Intervals that have a formula. Each function takes numbers, or arrays of them."""

import math
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

Numbers = TypeVar("Numbers", bound=Any)


def normal_quantile(tail: Numbers) -> Numbers:
    """The z with `tail` above it (Abramowitz and Stegun 26.2.23, within 0.00045).

    >>> round(float(normal_quantile(0.025)), 2)
    1.96
    """
    t = np.sqrt(-2 * np.log(tail))
    z: Numbers = t - (2.515517 + t * (0.802853 + t * 0.010328)) / (
        1 + t * (1.432788 + t * (0.189269 + t * 0.001308))
    )
    return z


def z_of(confidence: float) -> float:
    return float(normal_quantile((1 - confidence) / 2))


def wilson(share: Numbers, n: Any, z: Any) -> Numbers:
    """An end of Wilson's interval for a share: the lower for a negative z.

    Newcombe's (1998) example of 81 in 263:

    >>> [round(wilson(81 / 263, 263, z), 4) for z in (-1.96, 1.96)]
    [0.2553, 0.3662]
    """
    weight = z**2 / n
    end: Numbers = (share + weight / 2 + z * (abs(share * (1 - share) + weight / 4) / n) ** 0.5) / (
        1 + weight
    )
    return end


def mean_interval(
    value: Numbers, variance: Any, n: Any, z: Any, lowest: Any = 0, miss: float = 0.5
) -> tuple[Numbers, Numbers]:
    """Of the mean of n numbers from `lowest` to 1, with their population variance.

    It is Wilson's interval at the number of yes-or-no answers that would be as precise. Half an observation
    at each end of the range keeps a small, uniform sample from looking certain. The low one weighs `miss`:

    >>> [round(float(end), 2) for end in mean_interval(1.0, 0.0, 10, 1.96)]
    [0.69, 1.0]
    """
    span = 1 - lowest
    share = (value - lowest) / span
    steadied = variance / span**2 + (share**2 + (1 - share) ** 2) / (2 * n)
    n_effective = n * (n * share + 0.5) * (n * (1 - share) + miss) / (n + 1) ** 2 / steadied
    low, high = (lowest + span * wilson(share, n_effective, side) for side in (-z, z))
    return np.fmax(lowest, np.fmin(value, low)), np.fmin(1, np.fmax(value, high))


def median(values: Iterable[float]) -> float:
    """Of those that are known.

    >>> median([1, math.nan, 2]), median([])
    (1.5, nan)
    """
    found = [value for value in values if not math.isnan(value)]
    return float(np.median(found)) if found else math.nan


def ratio(numerator: float, denominator: float) -> float:
    """NaN, and no error, over zero."""
    return numerator / denominator if denominator else math.nan
