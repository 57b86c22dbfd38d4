"""The Bradley-Terry model: an item beats another with odds of e to the difference of their scores.

A tie is half a win for each. The item that is shown left gains a term for the side, which follows the scores.
An item that wins three times in four, in either order, is about ln 3 = 1.1 ahead:

>>> games = Games(*np.array([[0, 1], [1, 0], [1, 1]]), *np.array([[150.0, 50], [50, 150]]), size=2)
>>> scores, _ = fit(games)
>>> round(float(scores[0] - scores[1]), 2), round(float(abs(scores[2])), 2)
(1.1, 0.0)
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..stats.arrays import Floats, Ints

# Each item has tied this many imagined games with one of score 0, so that one that never wins has a finite
# score.
PRIOR_GAMES = 0.5
SIDE_PRECISION = limits.USUAL_SIDE_BIAS**-2
MAX_NEWTON_STEPS = 100
# In log odds. Longer steps overshoot where an item hardly ever wins.
MAX_STEP = 2.0


class Games(NamedTuple):
    """Among `size` items. `side` is 1 where they were shown as named, -1 where swapped, and 0 where both."""

    left: Ints
    right: Ints
    side: Ints
    won: Floats
    lost: Floats
    size: int

    def matrix(self, amounts: Floats) -> Floats:
        """Summed for each two items, in both orders."""
        cells = np.bincount(self.left * self.size + self.right, amounts, self.size**2).reshape(self.size, -1)
        return np.asarray(cells + cells.T, float)

    def net(self, amounts: Floats) -> Floats:
        """For each item, the sum where it is left less that where it is right."""
        return np.asarray(
            np.bincount(self.left, amounts, self.size) - np.bincount(self.right, amounts, self.size), float
        )


def win_chance(lead: Floats) -> Floats:
    return np.asarray((1 + np.tanh(lead / 2)) / 2)


def fit(games: Games, prior_games: float = PRIOR_GAMES) -> tuple[Floats, Floats]:
    """The scores and the side's term, and their information matrix."""
    scores, played, side = np.zeros(games.size + 1), games.won + games.lost, games.side
    for _ in range(MAX_NEWTON_STEPS):
        due, imagined = (
            win_chance(scores[games.left] - scores[games.right] + side * scores[-1]),
            win_chance(scores[:-1]),
        )
        surprise, variance = games.won - played * due, played * due * (1 - due)
        slope = np.append(
            games.net(surprise) + prior_games * (0.5 - imagined),
            side @ surprise - SIDE_PRECISION * scores[-1],
        )
        pairs, of_side = games.matrix(variance), games.net(side * variance)
        information = np.block(
            [
                [np.diag(pairs.sum(1) + prior_games * imagined * (1 - imagined)) - pairs, of_side[:, None]],
                [of_side, side**2 @ variance + SIDE_PRECISION],
            ]
        )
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
