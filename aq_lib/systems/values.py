"""What the people and each run of a judge say of a task: a rating, or a 1 for each label that they give."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..judging.design import EXPERT, PEOPLE, Designs, weighed
from ..judging.runs import runs_of
from ..kinds.graded.metrics import TRIALS
from ..kinds.kind import Kind
from ..sampling.check_sets import BALANCED
from ..stats.arrays import Floats

# The key of the people as a scorer, and the label of a rating.
HUMANS = MEAN = 0
OF_TASK = [
    "system_id",
    "prompt_draw",
    "cluster_draw",
    "cluster_key",
    *(f"bundle_{trial}" for trial in TRIALS),
]


@dataclass(frozen=True)
class Scored:
    """One question's tasks that name a system. A vote or a run has the place of its `task`."""

    kind: Kind
    keys: Mapping[str, int]
    tasks: pd.DataFrame
    votes: pd.DataFrame
    # With a `check_weight` where people or an expert labelled the task at random.
    runs: pd.DataFrame

    @classmethod
    def by_question(
        cls, rows: pd.DataFrame, kind: Kind, keys: Mapping[int, Mapping[str, int]], designs: Designs
    ) -> dict[int, "Scored"]:
        found = {}
        for key, own in rows[rows["system_id"].notna() & (rows["round"] == 1)].groupby("question_key"):
            # A control that is no other system's real prompt may be made up, and leaving it out favours none.
            own = own[own["prompt_draw"].isin(own["prompt_draw"][~own["is_control"]])]
            if own.empty:
                continue
            question, (task, _) = int(str(key)), pd.factorize(own["task_key"], sort=True)
            own = own.assign(task=task).astype({"rating": float})
            tasks = own.drop_duplicates("task").sort_values("task", ignore_index=True)[OF_TASK]
            votes, runs = own[~own["is_model"]], own[own["is_model"]]
            if len(runs):
                runs = weighed(
                    runs_of(own.assign(is_as_submitted=~own["is_model"]), kind, {}), designs
                ).models
                # A sample that was drawn by its true labels says nothing of how common they are.
                is_random = {
                    name: getattr(designs.get((question, name)), "drawn", "") != BALANCED
                    for name in (EXPERT, PEOPLE)
                }
                votes = votes[~votes["task"].isin(runs["task"][runs["is_picked"]]) & is_random[PEOPLE]]
                of_experts = runs["expert_weight"].where(~runs["is_balanced"] & is_random[EXPERT])
                runs = runs.assign(
                    check_weight=runs["verdict_weight"].where(runs["task"].isin(votes["task"]), of_experts)
                )
            votes = votes[["task", "worker_key", "label_key", "rating", *["text"] * kind.is_set]]
            found[question] = cls(kind, keys[question], tasks, votes, runs)
        return found

    def of(self, rows: pd.DataFrame, label: int, is_truth: bool = False) -> Floats:
        """A blank is 0."""
        key, rating, text = (
            ("truth_key", "true_rating", "true_text") if is_truth else ("label_key", "rating", "text")
        )
        if label == MEAN:
            return np.asarray(rows[rating].astype(float).fillna(0))
        if not self.kind.is_set:
            return np.asarray(rows[key] == label, float)
        sets = [
            each for each in rows[text].dropna().unique() if label in self.kind.labels_in(each, self.keys)
        ]
        return np.asarray(rows[text].isin(sets), float)

    def people(self, label: int) -> Floats:
        """Per task: the mean rating, or the verdict, which a tie shares out.

        Else the expert's label, or NaN.
        """
        votes, size = self.votes, len(self.tasks)
        n = np.bincount(votes["task"], minlength=size)
        values: Any = np.bincount(votes["task"], self.of(votes, label), size) / np.where(n, n, np.nan)
        if label != MEAN and self.kind.is_set:
            values = (1 + np.sign(values.round(9) - 0.5)) / 2
        elif label != MEAN:
            counts = votes.groupby(["task", "label_key"]).size()
            first = counts[counts == counts.groupby(level=0).transform("max")].reset_index()
            values = (
                pd.Series(self.of(first, label))
                .groupby(first["task"])
                .mean()
                .reindex(range(size))
                .to_numpy(copy=True)
            )
        if len(self.runs):
            audited = self.runs[self.runs["check_weight"].notna() & (n[self.runs["task"]] == 0)]
            values[audited["task"]] = self.of(audited, label, is_truth=True)
        return np.asarray(values, float)
