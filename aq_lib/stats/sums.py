"""Frames of sums, whose index holds the keys that they were summed by."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..blocks import Blocks
from .arrays import Floats, Ints

Block = TypeVar("Block")
Name = TypeVar("Name")


def summed(terms: Floats, first: Ints, second: Ints) -> pd.DataFrame:
    """The sums of the terms, indexed by two keys.

    >>> summed(np.array([[1.0], [2.0], [4.0]]), np.array([5, 3, 5]), np.array([1, 1, 1]))[0].tolist()
    [2.0, 5.0]
    """
    return pd.DataFrame(terms).groupby([first, second]).sum()


def tallied(keys: Mapping[str, Ints], **terms: NDArray[Any]) -> pd.DataFrame:
    """The same with names, and any number of keys.

    >>> tallied({"worker": np.array([5, 3, 5])}, n=np.array([1, 2, 4]))["n"].tolist()
    [2.0, 5.0]
    """
    return (
        pd.DataFrame({**keys, **{name: np.asarray(each, float) for name, each in terms.items()}}, copy=False)
        .groupby(list(keys))
        .sum()
    )


def added(sums: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(sums).groupby(level=list(range(sums[0].index.nlevels))).sum()


def named_totals(
    blocks: Blocks[Block], work: Callable[[Block], Iterable[tuple[Name, pd.DataFrame]]]
) -> dict[Name, pd.DataFrame]:
    """`work` gives named frames of sums. Those of one name are added up, within and over the blocks.

    >>> from aq_lib.blocks import MemoryBlocks
    >>> def count(words):
    ...     return ((len(word), pd.DataFrame({"n": 1}, index=[word])) for word in words)
    >>> found = named_totals(MemoryBlocks([["a", "to", "a"], ["a", "b"]]), count)
    >>> found[1]["n"].to_dict(), found[2]["n"].to_dict()
    ({'a': 3, 'b': 1}, {'to': 1})
    """
    return blocks.total(
        lambda block: _by_name(work(block)), {}, lambda one, other: _by_name([*one.items(), *other.items()])
    )


def _by_name(named: Iterable[tuple[Name, pd.DataFrame]]) -> dict[Name, pd.DataFrame]:
    parts: dict[Name, list[pd.DataFrame]] = {}
    for name, sums in named:
        parts.setdefault(name, []).append(sums)
    return {name: added(sums) for name, sums in parts.items()}
