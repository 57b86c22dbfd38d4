"""How surprising a count is, alone and among the many that are tested with it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np


def z_above(count: Any, n: Any, chance: Any) -> Any:
    """Standard errors by which a count of n lies above its chance. Unlike Wilson's, it holds in far tails.

    It is the signed root of the binomial deviance. With half a count taken off, 11 of 12 at a chance of 0.3
    has about the z of its exact tail, 1.54e-5:

    >>> round(float(z_above(10.5, 12, 0.3)), 1)
    4.2
    """
    share, chance = np.clip(count / n, 1e-12, 1 - 1e-12), np.clip(chance, 1e-9, 1 - 1e-9)
    deviance = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    return np.sign(share - chance) * np.sqrt(2 * n * np.maximum(deviance, 0))


def tail_above(z: float) -> float:
    """
    >>> round(tail_above(1.96), 4)
    0.025
    """
    return math.erfc(z / math.sqrt(2)) / 2


def discovery_limit(tails: Sequence[float], false_share: float) -> float:
    """The largest tail that counts, so that at most this share of those that do is expected to be false.

    Benjamini and Hochberg's (1995) example, in which four of fifteen count:

    >>> tails = [0.0001, 0.0004, 0.0019, 0.0095, 0.0201, 0.0278, 0.0298, 0.0344, 0.0459, 0.324]
    >>> discovery_limit([*tails, 0.4262, 0.5719, 0.6528, 0.759, 1], 0.05)
    0.0095
    """
    ranked = enumerate(sorted(tails), 1)
    return max((tail for rank, tail in ranked if tail <= false_share * rank / len(tails)), default=-1.0)
