"""The array types of this package, and grouping without the cost of pandas."""

import itertools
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
