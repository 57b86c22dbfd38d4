"""Spans as arrays, and which of them each answer holds."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Ints
from ..graded.answers import Answers, parts_of

# Above every offset and key, so that two of them fit in one number.
WIDTH = 2**31


class Spans(NamedTuple):
    """`owner` numbers what a span belongs to, such as an answer or a task. The end is excluded."""

    owner: Ints
    start: Ints
    end: Ints
    label: Ints

    def where(self, rows: NDArray[Any]) -> "Spans":
        return Spans(*(column[rows] for column in self))


def ranges(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """Each range's number, and each of its places.

    >>> [part.tolist() for part in ranges(np.array([5, 0]), np.array([2, 1]))]
    [[0, 0, 1], [5, 6, 0]]
    """
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.asarray(np.arange(len(owner)) + (starts - (sizes.cumsum() - sizes))[owner], np.int64)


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


class Shelf:
    """Spans that are found by their task and a second key."""

    def __init__(self, rows: pd.DataFrame, key: str) -> None:
        task, owner, *columns = (
            rows[name].to_numpy(np.int64) for name in ("task_key", key, "span_start", "span_end", "label_key")
        )
        self.tasks, task = np.unique(task, return_inverse=True)
        spans = Spans(task * WIDTH + owner, *columns)
        self.spans = spans.where(order_of(task, owner, *columns))

    def of(self, tasks: Ints, keys: Ints) -> Spans:
        """Their owner is the place in `tasks`."""
        places = pd.Index(self.tasks).get_indexer(pd.Index(tasks)).astype(np.int64) * WIDTH + keys
        first, last = (np.searchsorted(self.spans.owner, places + step) for step in (0, 1))
        owner, rows = ranges(first, last - first)
        return self.spans.where(rows)._replace(owner=owner)


@dataclass(frozen=True)
class Block:
    """The answers of a block of tasks, and its spans by side:

    `set`, and after the fit `verdict`, `best` and `blind`.
    """

    parts: list[Answers]
    shelves: dict[str, Shelf]

    @classmethod
    def of_marks(cls, answers: pd.DataFrame, marks: pd.DataFrame) -> "Block":
        return cls(parts_of(answers), {"set": Shelf(marks, "set_key")})

    @classmethod
    def of_sides(cls, answers: pd.DataFrame, sides: pd.DataFrame) -> "Block":
        names = ("set", "verdict", "best", "blind")
        return cls(
            parts_of(answers), {name: Shelf(sides[sides["side"] == name], "owner_key") for name in names}
        )

    def spans(self, answers: Answers, side: str) -> Spans:
        """Per answer: `given` or `truth`, or what the fit chose for its task and round."""
        if side in ("given", "truth"):
            return self.shelves["set"].of(
                answers["task_key"], answers["label_key" if side == "given" else "truth_key"]
            )
        return self.shelves[side].of(answers["task_key"], answers["round"])
