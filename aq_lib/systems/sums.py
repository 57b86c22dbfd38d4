"""Sums by cluster, from which a mean or a paired difference gets its standard error."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..stats.arrays import Floats, Ints, Runs, numbered, ranges

# Over the clusters: of a cluster's total and its size, and of their squares and product.
TERMS = ["total", "n", "squares", "products", "n_squares"]
CELLS_PER_STEP = 2_000_000


class Means(NamedTuple):
    value: Floats
    variance: Floats
    n: Floats
    # How many equal clusters they are worth.
    n_draws: Floats

    @classmethod
    def of(cls, sums: Floats) -> "Means":
        """`sums` has the TERMS first. Values of 1, 2 and 6 have the mean 3, with a variance of 7 / 3:

        >>> np.round(Means.of(np.array([9.0, 3, 41, 9, 3])), 3).tolist()
        [3.0, 2.333, 3.0, 3.0]
        """
        total, n, squares, products, n_squares = sums[: len(TERMS)]
        with np.errstate(divide="ignore", invalid="ignore"):
            value, n_draws = total / n, n**2 / n_squares
            scatter = np.maximum(squares - 2 * value * products + value**2 * n_squares, 0)
            return cls(value, scatter / n**2 * n_draws / np.maximum(n_draws - 1, 0.5), n, n_draws)


def _terms(total: NDArray[Any], n: NDArray[Any]) -> list[Floats]:
    return [total, n, total**2, total * n, n**2]


def system_sums(cluster: Ints, system: Ints, values: Floats, n_systems: int) -> pd.DataFrame:
    """A row per system, with the squares of the values after the TERMS."""
    cell, first = numbered(cluster, system)
    terms = [*_terms(np.bincount(cell, values), np.bincount(cell) * 1.0), np.bincount(cell, values**2)]
    return pd.DataFrame(
        np.column_stack([np.bincount(system[first], each, n_systems) for each in terms]), dtype=float
    )


def pair_sums(cluster: Ints, prompt: Ints, system: Ints, values: Floats, n_systems: int) -> pd.DataFrame:
    """A row for each system against each other, of its lead on the prompts that both have."""
    cell, first = numbered(cluster, prompt, system)
    values, prompts = np.bincount(cell, values) / np.bincount(cell), Runs(cluster[first], prompt[first])
    is_shared = prompts.sizes[prompts.of_row] > 1
    sums = np.zeros((len(TERMS), n_systems, n_systems))
    if is_shared.any():
        rows, values = first[is_shared], values[is_shared]
        clusters, prompt, system = Runs(cluster[rows]), Runs(prompts.of_row[is_shared]).of_row, system[rows]
        place = prompt - prompt[clusters.starts][clusters.of_row]
        sizes = np.maximum.reduceat(place, clusters.starts) + 1
        # Clusters of one size are one stack of matrices.
        for size in np.unique(sizes).tolist():
            alike = np.flatnonzero(sizes == size)
            step = max(CELLS_PER_STEP // (max(size, n_systems) * n_systems), 1)
            for some in np.split(alike, range(step, len(alike), step)):
                owner, own = ranges(clusters.starts[some], clusters.sizes[some])
                given, is_in = np.zeros((2, len(some), size, n_systems))
                given[owner, place[own], system[own]], is_in[owner, place[own], system[own]] = values[own], 1
                totals = given.transpose(0, 2, 1) @ is_in
                terms = _terms(totals - totals.transpose(0, 2, 1), is_in.transpose(0, 2, 1) @ is_in)
                sums += [each.sum(0) for each in terms]
    return pd.DataFrame(sums.reshape(len(TERMS), -1).T)
