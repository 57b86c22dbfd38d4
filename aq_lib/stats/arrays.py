"""The array types of this package, and grouping without the cost of pandas."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Columns = dict[str, NDArray[Any]]


def groups(rows: pd.DataFrame, keys: list[str]) -> Iterator[Columns]:
    """The columns of each run of equal keys, as arrays: slicing a frame costs more than the statistics.

    >>> [group["n"].tolist() for group in groups(pd.DataFrame({"key": [1, 1, 2], "n": [3, 4, 5]}), ["key"])]
    [[3, 4], [5]]
    """
    columns = {str(name): rows[name].to_numpy() for name in rows.columns}
    for start, end in itertools.pairwise([*np.flatnonzero(~rows.duplicated(keys)), len(rows)]):
        yield {name: column[start:end] for name, column in columns.items()}


def totals(group: Ints, amounts: NDArray[Any]) -> Floats:
    """For each element, the sum over its group.

    >>> totals(np.array([0, 0, 1]), np.array([3, 4, 5])).tolist()
    [7.0, 7.0, 5.0]
    """
    return np.asarray(np.bincount(group, amounts)[group], float)


def distinct(*keys: Ints) -> Ints:
    """The keys of all the arrays, sorted and once each. np.unique hashes, which is far slower on millions.

    >>> distinct(np.array([5, 0, 5]), np.array([3, 0])).tolist()
    [0, 3, 5]
    """
    ordered = np.sort(np.concatenate([np.zeros(0, np.int64), *keys]))
    return np.asarray(ordered[np.diff(ordered, prepend=ordered[:1] - 1) != 0])


def order_of(*keys: NDArray[Any]) -> Ints:
    """The stable order by several keys. Where they fit in one number, sorting that is far quicker.

    >>> [order_of(np.array([size, 0, size]), np.array([size, 1, 0])).tolist() for size in (9, 2**40)]
    [[1, 2, 0], [1, 2, 0]]
    """
    keys = tuple(key.astype(np.int64) - int(key.min(initial=0)) for key in keys)
    sizes = [int(key.max(initial=0)) + 1 for key in keys]
    if math.prod(sizes) >= 2**63:
        return np.lexsort(keys[::-1])
    return np.argsort(np.ravel_multi_index(keys, sizes), kind="stable")


def numbered(*keys: NDArray[Any]) -> tuple[Ints, Ints]:
    """Each row's place among the sorted distinct rows, and the first row of each of those."""
    order = order_of(*keys)
    is_first = np.ones(len(order), bool)
    is_first[1:] = np.any([np.diff(key[order]) != 0 for key in keys], axis=0)
    places = np.empty(len(order), np.int64)
    places[order] = is_first.cumsum() - 1
    return places, order[is_first]


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Each range's number, and each of its places.

    >>> [part.tolist() for part in ranges(np.array([5, 0]), np.array([2, 1]))]
    [[0, 0, 1], [5, 6, 0]]
    """
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.asarray(np.arange(len(owner)) + (starts - (sizes.cumsum() - sizes))[owner], np.int64)


class Runs:
    """Rows in which equal keys stand together.

    >>> runs = Runs(np.array([7, 7, 9]))
    >>> runs.mean(np.array([[1.0], [2.0], [5.0]])).tolist(), runs.of_row.tolist()
    ([[1.5], [5.0]], [0, 0, 1])
    """

    def __init__(self, *keys: NDArray[Any]) -> None:
        self.is_first = np.ones(len(keys[0]), bool)
        self.is_first[1:] = np.any([key[1:] != key[:-1] for key in keys], axis=0)
        self.starts = np.flatnonzero(self.is_first)
        self.of_row = self.is_first.cumsum() - 1
        self.sizes = np.diff(self.starts, append=len(self.is_first))

    def sum(self, values: NDArray[Any]) -> Floats:
        return np.asarray(np.add.reduceat(values, self.starts, dtype=float))

    def mean(self, values: Floats) -> Floats:
        return self.sum(values) / self.sizes[:, None]
