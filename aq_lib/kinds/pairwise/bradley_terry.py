"""The Bradley-Terry model: an item beats another with odds of e to the difference of their scores.

A tie is half a win for each. An item that wins three times in four is about ln 3 = 1.1 ahead:

>>> scores, _ = fit(np.array([[0.0, 300], [100, 0]]))
>>> round(float(scores[0] - scores[1]), 2)
1.1
"""

from math import erfc
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...stats.arrays import Floats, Ints
from ...stats.bootstrap import Bootstrap

# Each item has tied this many imagined games with one of score 0, so that one that never wins has a finite
# score.
PRIOR_GAMES = 0.5
MAX_NEWTON_STEPS = 100
# In log odds. Longer steps overshoot where an item hardly ever wins.
MAX_STEP = 2.0


def win_chance(lead: Floats) -> Floats:
    return np.asarray((1 + np.tanh(lead / 2)) / 2)


def fit(wins: Floats) -> tuple[Floats, Floats]:
    """The scores and their information matrix. wins[i, j] is how often item i beat item j."""
    games, scores = wins + wins.T, np.zeros(len(wins))
    for _ in range(MAX_NEWTON_STEPS):
        chances, imagined = win_chance(scores[:, None] - scores), win_chance(scores)
        slope = (wins - games * chances).sum(1) + PRIOR_GAMES * (0.5 - imagined)
        pairs = games * chances * (1 - chances)
        information = np.diag(pairs.sum(1) + PRIOR_GAMES * imagined * (1 - imagined)) - pairs
        step = np.linalg.solve(information, slope)
        size = np.abs(step).max()
        scores = scores + step * min(1, MAX_STEP / max(size, 1e-300))
        if size < 1e-10:
            break
    return scores, information


def connected_groups(is_compared: NDArray[np.bool_]) -> Ints:
    """Each item's group, numbered from 1 by size.

    >>> connected_groups(np.array([[0, 0, 0], [0, 0, 1], [0, 1, 0]], bool)).tolist()
    [2, 1, 1]
    """
    roots = np.full(len(is_compared), -1)
    for item in range(len(roots)):
        reached = np.array([item] if roots[item] < 0 else [], int)
        while len(reached):
            roots[reached] = item
            reached = np.flatnonzero(is_compared[reached].any(0) & (roots < 0))
    _, group, sizes = np.unique(roots, return_inverse=True, return_counts=True)
    return np.asarray(np.argsort(np.argsort(-sizes, kind="stable"))[group] + 1)


def resampled(
    scores: Floats, information: Floats, surprises: Floats, n_bundles: Floats, bootstrap: Bootstrap
) -> Floats:
    """[item, resample], with the data in column 0. Each resample of the tasks takes one Newton step from the
    fit.

    surprises[item, bundle] is the item's wins less those due, on a bundle of tasks, and `n_bundles` how many
    bundles each item is in.
    """
    generator = bootstrap.generator(5)
    # The fit has already absorbed part of each surprise, and more so for an item with few tasks.
    inflation = np.sqrt((n_bundles + 1) / np.maximum(n_bundles - 1, 1))[:, None]
    nudges = inflation * surprises @ generator.standard_normal((surprises.shape[1], bootstrap.samples))
    # The imagined games could have gone either way, which keeps an item that never wins from looking certain.
    nudges += np.sqrt(PRIOR_GAMES) / 2 * generator.standard_normal(nudges.shape)
    return np.column_stack([scores, scores[:, None] + np.linalg.solve(information, nudges)])


def ranks_of(draws: Floats, group: Ints, bootstrap: Bootstrap) -> dict[str, NDArray[Any]]:
    """Scores and ranks with their intervals, each within the item's own group."""
    draws, ranks = draws.copy(), np.empty(draws.shape, np.int64)
    for members in (group == number for number in np.unique(group)):
        own = draws[members] - draws[members].mean(0)
        places = (-own).argsort(0).argsort(0) + 1
        # Equal scores share a rank.
        places[:, 0] = (own[:, 0] > own[:, :1] + 1e-8).sum(1) + 1
        draws[members], ranks[members] = own, places
    tails = [(1 - bootstrap.confidence) / 2, (1 + bootstrap.confidence) / 2]
    low, high = np.quantile(draws[:, 1:], tails, axis=1)
    best, worst = np.quantile(ranks[:, 1:], tails, axis=1, method="nearest")
    rank = ranks[:, 0]
    ends = {"rank_low": np.minimum(best, rank), "rank_high": np.maximum(worst, rank)}
    return {"score": draws[:, 0], "ci_low": low, "ci_high": high, "rank": rank, **ends}


def rivals(draws: Floats, group: Ints, bootstrap: Bootstrap) -> dict[str, Floats]:
    """For each item, the one against which another answer is worth most, unless all its orders are settled.

    The worth is the chance that their order is wrong, times the share of their gap's variance that an answer
    removes. Linking a group to the largest one is worth more than any.
    """
    scores, covariance = draws[:, 0], np.atleast_2d(np.cov(draws[:, 1:]))
    lead = scores[:, None] - scores
    variance = np.maximum(covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance, 1e-12)
    doubt = np.vectorize(erfc)(np.abs(lead) / np.sqrt(2 * variance)) / 2
    gain = variance * win_chance(lead) * win_chance(-lead)
    is_open = (
        (doubt > (1 - bootstrap.confidence) / 2) & (group[:, None] == group) & ~np.eye(len(group), dtype=bool)
    )
    is_link = (group[:, None] > 1) & (group == 1)
    worth = np.where(is_link, 1 + 1 / (1 + np.abs(lead)), is_open * doubt * gain / (1 + gain)).round(9)
    best = np.arange(len(group)), worth.argmax(1)
    return {
        "rival": np.where(worth[best] > 0, best[1], np.nan),
        "rival_worth": worth[best],
        "rival_doubt": np.where(is_link[best], np.nan, doubt[best]),
    }
