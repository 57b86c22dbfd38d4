"""The answers to one question, in runs of whole tasks, and the scopes that they count in."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.arrays import Columns, Flags, Ints, Runs, groups

# Bounds the memory of a question with many options.
ANSWERS_PER_PART = 100_000


@dataclass(frozen=True)
class Answers:
    """Columns of int_aq__answers, in the order of task and round."""

    columns: Columns

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    def __len__(self) -> int:
        return len(self["task_key"])

    def where(self, rows: Flags | Ints | slice) -> "Answers":
        return Answers({name: column[rows] for name, column in self.columns.items()})

    def apart(self, rows: Ints, tasks: Ints) -> "Answers":
        """These rows as if they were the only answers to these tasks, which are in order."""
        return Answers(self.where(rows).columns | {"task_key": tasks})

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

    @property
    def has_truth(self) -> Flags:
        """Suspect controls count too."""
        return np.asarray(self["is_known"] | self["is_control"])

    def set_texts(self) -> dict[int, str]:
        """The `match_text` of each set that is an answer or a truth, by its key."""
        found: dict[int, str] = {}
        for key, text in (("label_key", "text"), ("truth_key", "true_text")):
            keys, first = np.unique(self[key], return_index=True)
            found |= dict(zip(keys.tolist(), self[text][first], strict=True))
        return {key: text for key, text in found.items() if key}

    @cached_property
    def tasks(self) -> Runs:
        """Each round of a task. Its answers as a control are a run of their own."""
        return Runs(self["task_key"], self["is_control"], self["round"])


def parts_of(rows: pd.DataFrame) -> list[Answers]:
    keys = ["question_key", "task_key", "is_control", "round", "worker_key"]
    rows = rows.fillna({"truth_key": 0}).astype({"truth_key": "int64", "rating": float, "true_rating": float})
    parts = []
    for columns in groups(rows.sort_values(keys), ["question_key"]):
        answers = Answers(columns)
        starts = np.unique(np.searchsorted(answers["task_key"], answers["task_key"][::ANSWERS_PER_PART]))
        parts += [answers.where(slice(*ends)) for ends in zip(starts, [*starts[1:], None], strict=True)]
    return parts


def scopes_of(columns: Columns, with_slices: bool = True, with_deliveries: bool = False) -> Iterator[Ints]:
    """Each row's scope, once for each way to divide a question: whole, by period, and by each slice."""
    slices = [name for name in columns if name.startswith("slice_") and with_slices]
    slices += ["delivery"] * (with_deliveries and "delivery" in columns)
    return (columns[name].astype(np.int64) for name in ("question_key", "period_key", *slices))
