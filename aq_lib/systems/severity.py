"""What raters of different severity do to the difference of two systems.

A vote is its prompt's level, plus its system's effect, plus its rater's. Raters are taken to differ by
USUAL_SEVERITY until the votes show otherwise, so those who share no system leave a doubt of that size.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Flags, Floats, Ints, Runs, order_of
from .sums import CELLS_PER_STEP


class Shifts(NamedTuple):
    """For each system against each other: how much its raters add, and the standard error of that."""

    value: Floats
    error: Floats

    def matter(self, error: Floats) -> tuple[Flags, Flags]:
        """Where they are shown to move a difference with this `error`, and where they may."""
        is_shown = np.abs(self.value) > np.maximum(
            limits.SEVERITY_Z * self.error, limits.NOTABLE_ADJUSTMENT * error
        )
        return is_shown, is_shown | (self.error > limits.UNKNOWN_SEVERITY_ERRORS * error)


def uneven_raters(counts: pd.DataFrame) -> pd.DataFrame | None:
    """`counts` has a row per rater and a column per system. Gives the busiest ones' shares of each system's
    votes, unless raters may have been dealt to the systems at random.
    """
    n = counts.to_numpy(float)
    due, freedom = np.outer(n.sum(1), n.sum(0)) / n.sum(), (len(n) - 1) * ((n.sum(0) > 0).sum() - 1)
    excess = ((n - due) ** 2 / np.where(due, due, 1)).sum() - freedom
    if not freedom or excess < limits.UNEVEN_RATERS_Z * np.sqrt(2 * freedom):
        return None
    busiest = counts.sum(axis=1).sort_values(ascending=False, kind="stable").index[: limits.MAX_SEVERE_RATERS]
    return (counts / counts.sum().clip(lower=1)).loc[busiest]


def normal_sums(
    prompt: Ints, system: Ints, rater: Ints, values: Floats, shape: tuple[int, int]
) -> pd.DataFrame:
    """The products of systems, raters and values within prompts. Raters outside the `shape` are -1.

    A last row counts the degrees of freedom.
    """
    size, order = sum(shape) + 1, order_of(prompt)
    prompts, sums = Runs(prompt[order]), np.zeros((size + 1, size))
    starts = np.unique(prompts.starts[prompts.of_row[:: CELLS_PER_STEP // size]])
    for rows in np.split(order, starts[1:]):
        design, own, places = np.zeros((len(rows), size)), Runs(prompt[rows]), np.arange(len(rows))
        design[places, shape[1] + rater[rows]] = rater[rows] >= 0
        design[places, system[rows]], design[:, -1] = 1, values[rows]
        design -= own.mean(design)[own.of_row]
        sums[:-1] += design.T @ design
    sums[-1] = len(order) - len(prompts.starts)
    return pd.DataFrame(sums)


def shifts_of(sums: Floats, shares: Floats, spread: float) -> Shifts:
    """`shares` is [rater, system], and `spread` the variance of the values."""
    n_systems, products, of_values = shares.shape[1], sums[:-2, :-1], sums[:-2, -1]
    noise, usual = max(sums[-2, -1] / max(sums[-1, 0], 1), 1e-9), max(limits.USUAL_SEVERITY**2 * spread, 1e-9)
    priors = np.append(np.full(n_systems, 1e-4), np.full(len(shares), noise / usual))
    inverse = np.linalg.inv(products + np.diag(priors))[n_systems:]
    shift, covariance = shares.T @ inverse @ of_values, noise * shares.T @ inverse[:, n_systems:] @ shares
    variance = covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance
    return Shifts(shift[:, None] - shift, np.sqrt(np.maximum(variance, 0).round(14)))
