"""How much each worker's answers count in a ranking.

A worker's slope says how closely their answers follow the ranking of the others: 1 for a usual worker, and 0
for one who guesses or always picks one side. It needs no shared tasks. Slopes are shrunk together by as much
as their differences could be chance, and unless workers clearly differ, all count the same.

>>> information = np.full(6, 100.0)
>>> worker_weights(information * np.array([1, 1, 1, 1, 0, 0]), information, information).round(1).tolist()
[1.0, 1.0, 1.0, 1.0, 0.0, 0.0]
>>> worker_weights(information * np.array([1, 1, 1, 1, 0.9, 1.1]), information, information).tolist()
[1.0, 1.0, 1.0, 1.0, 1.0, 1.0]
"""

import numpy as np

from ..stats.arrays import Floats

# With fewer, a difference of taste cannot be told from carelessness.
MIN_WORKERS = 5
# Standard errors by which the slopes must vary more than chance.
UNLIKE_Z = 4
# Nobody's answers count for nothing, since they may be all that connects an item.
LEAST_WEIGHT = 0.01


def worker_weights(products: Floats, squares: Floats, noises: Floats) -> Floats:
    """Per worker, the sums of answer times expectation, of its square, and of that times the noise."""
    is_known = squares > 1e-9
    if is_known.sum() < MIN_WORKERS or products.sum() <= 0:
        return np.ones(len(products))
    slopes = products / np.maximum(squares, 1e-9)
    precision = is_known * squares**2 / np.maximum(noises, 1e-9)
    usual = precision @ slopes / precision.sum()
    freedom = is_known.sum() - 1
    excess = precision @ (slopes - usual) ** 2 - freedom
    if excess < UNLIKE_Z * np.sqrt(2 * freedom) or usual <= 0:
        return np.ones(len(products))
    variance = excess / (precision.sum() - precision @ precision / precision.sum())
    shrunk = usual + (slopes - usual) * variance * precision / (1 + variance * precision)
    # Nobody counts for more than a usual worker, so that a few cannot take the ranking over.
    return np.asarray(np.clip(shrunk / usual, LEAST_WEIGHT, 1))
