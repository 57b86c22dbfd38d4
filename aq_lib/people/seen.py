"""A block's answers as marks, and the distances between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..stats.arrays import Flags, Floats, Ints, Runs, numbered

# The place of a mark that is about the whole task, and the label of a rating.
NOWHERE = UNLABELLED = 0


class Marks(NamedTuple):
    """The numbers of some answers that are not 0. `owner` is the answer's row."""

    owner: Ints
    place: Ints
    label: Ints
    value: Floats

    @classmethod
    def of_labels(cls, owner: Ints, label: Ints) -> "Marks":
        return cls(owner, np.zeros(len(owner), np.int8), label, np.ones(len(owner)))

    def where(self, marks: Flags | Ints) -> "Marks":
        return Marks._make(column[marks] for column in self)

    def of(self, rows: Flags) -> "Marks":
        return self if rows.all() else self.where(rows[self.owner])

    def less(self, other: "Marks") -> "Marks":
        both = Marks._make(map(np.concatenate, zip(self, other._replace(value=-other.value), strict=True)))
        cell, first = numbered(*both[:3])
        net = both.where(first)._replace(value=np.bincount(cell, both.value, len(first)).astype(float))
        return net.where(net.value != 0)

    def squares(self, n_rows: int) -> Floats:
        return np.bincount(self.owner, self.value**2, n_rows).astype(float)


@dataclass(frozen=True)
class Seen:
    """Answers that another vote, an expert or a control can check, in runs of whole tasks.

    An answer's reference is the truth where that is known, and else the team's answer. A distance is the sum
    of squared differences, times `unit`. A suspect control counts as known: if its label is wrong, it is so
    for the others whom a worker is set against, and if it is right, it shows who is.
    """

    question: Ints
    worker: Ints
    task: Ints
    is_control: Flags
    is_known: Flags
    # The key of the true label, where an answer is one label and that is known.
    true_class: Ints
    # The scope of each slice.
    slices: Sequence[Ints]
    given: Marks
    reference: Marks
    # The distance from the reference, and whether that is near enough to count as a match.
    loss: Floats
    is_right: Flags
    unit: float = 1

    def __len__(self) -> int:
        return len(self.worker)

    @cached_property
    def tasks(self) -> Runs:
        return Runs(self.task)

    @cached_property
    def cells(self) -> tuple[Ints, Ints]:
        """Each given mark's number among the distinct ones of all tasks, and the first mark of each."""
        return numbered(self.task[self.given.owner], self.given.place, self.given.label)

    @cached_property
    def squares(self) -> Floats:
        return self.given.squares(len(self))

    @property
    def n_others(self) -> Ints:
        return np.asarray(self.tasks.sizes[self.tasks.of_row] - 1)

    @property
    def is_crowd(self) -> Flags:
        return np.asarray(~self.is_control & (self.n_others > 0))

    def on_task(self, values: Floats | Flags) -> Floats:
        """For each row, the sum over its task."""
        return np.asarray(self.tasks.sum(values)[self.tasks.of_row])

    def apart(self, among: Flags | None = None) -> Floats:
        """The sum of each answer's distances from its task's other answers, or from those `among` them."""
        marks, (cell, first) = self.given, self.cells
        weight = np.ones(len(self)) if among is None else among.astype(float)
        sums = np.bincount(cell, marks.value * weight[marks.owner], len(first))
        products = np.bincount(marks.owner, marks.value * sums[cell], len(self))
        total = self.on_task(weight) * self.squares - 2 * products + self.on_task(self.squares * weight)
        return np.asarray(np.maximum(self.unit * total, 0).round(9))


def pairs_in(groups: Ints) -> Iterator[tuple[Ints, Ints]]:
    """The places of every two rows of a run, in batches.

    >>> [(one.tolist(), other.tolist()) for one, other in pairs_in(np.array([4, 4, 4, 9]))]
    [([0, 1], [1, 2]), ([0], [2])]
    """
    runs = Runs(groups)
    rows, ends = np.arange(len(groups)), (runs.starts + runs.sizes)[runs.of_row]
    for lag in range(1, int(runs.sizes.max(initial=0))):
        rows = rows[rows + lag < ends[rows]]
        yield rows, rows + lag
