"""The answers to one question, in runs of whole tasks, and the scopes that they count in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Columns, Flags, Floats, Ints, groups

# Bounds the memory of a question with many options.
ANSWERS_PER_PART = 100_000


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


@dataclass(frozen=True)
class Answers:
    """Columns of `graded_answers` in macros/formulas/kinds.sql, in the order of task and round."""

    columns: Columns

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self["task_key"])

    def where(self, rows: Flags | Ints | slice) -> "Answers":
        return Answers({name: column[rows] for name, column in self.columns.items()})

    @property
    def question(self) -> int:
        return int(self["question_key"][0])

    @property
    def is_first_vote(self) -> Flags:
        return np.asarray((self["round"] == 1) & ~self["is_control"])

    @property
    def is_checkable(self) -> Flags:
        """Whether another vote, a sound control or an expert says something about the answer."""
        is_vote, is_shared = self["is_as_submitted"], self.tasks.sizes[self.tasks.of_row] > 1
        return np.asarray((is_vote & is_shared) | (self["is_known"] & (is_vote | self["is_control"])))

    @cached_property
    def tasks(self) -> Runs:
        """Each round of a task. Its answers as a control are a run of their own."""
        return Runs(self["task_key"], self["is_control"], self["round"])


def parts_of(rows: pd.DataFrame) -> list[Answers]:
    keys = ["question_key", "task_key", "is_control", "round", "worker_key"]
    optional = dict.fromkeys(["slice_key", "truth_key"], 0)
    rows = rows.fillna(optional).astype(
        dict.fromkeys(optional, "int64") | {"rating": float, "true_rating": float}
    )
    parts = []
    for columns in groups(rows.sort_values(keys), ["question_key"]):
        answers = Answers(columns)
        starts = np.unique(np.searchsorted(answers["task_key"], answers["task_key"][::ANSWERS_PER_PART]))
        parts += [answers.where(slice(*ends)) for ends in zip(starts, [*starts[1:], None], strict=True)]
    return parts


class Scopes:
    """A `division` splits a question's rows without overlap: the whole, the periods, or a slice."""

    def __init__(self, members: pd.DataFrame) -> None:
        self._divisions: dict[int, list[Columns]] = {}
        keys = ["question_key", "division"]
        for division in groups(members.sort_values([*keys, "member_key"]), keys):
            self._divisions.setdefault(int(division["question_key"][0]), []).append(division)
        self.questions = dict(zip(members["scope_key"], members["question_key"], strict=True))

    def of(self, answers: Answers, with_slices: bool = True) -> Iterator[Ints]:
        """Each row's scope, once for every division."""
        for division in self._divisions[answers.question]:
            is_slice = division["is_slice"][0]
            if with_slices or not is_slice:
                members = answers["slice_key" if is_slice else "period_key"]
                yield division["scope_key"][np.searchsorted(division["member_key"], members)].astype(np.int64)
