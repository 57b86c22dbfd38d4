"""A block of tasks with their votes, as arrays. A label is here the number of its class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...stats.arrays import Columns, Flags, Floats, Ints, Runs
from ...stats.consistency import posterior
from ...stats.dawid_skene.batches import BASE, Batch, batches_of


@dataclass(frozen=True)
class Lookups:
    """Arrays by key. A label that is no class has a number after those of the classes."""

    class_of: Ints
    is_class: Flags
    # By question.
    n_classes: Ints
    first_place: Ints
    # In the order of question and class.
    labels: Ints
    label_questions: Ints
    # By worker: those of their smoothed accuracy. One without a first-round answer is as likely right as
    # wrong.
    log_odds: Floats
    question_of: Ints

    @classmethod
    def of(cls, labels: pd.DataFrame, workers: pd.DataFrame) -> Self:
        def by_key(keys: pd.Series, values: object, kind: type) -> np.ndarray:
            found: np.ndarray = np.zeros(int(keys.to_numpy().max(initial=0)) + 1, kind)
            found[keys.to_numpy(np.int64)] = values
            return found

        labels = labels.sort_values(["question_key", "class_index"])
        accuracy = workers["smoothed_accuracy"].astype(float).fillna(0.5)
        return cls(
            by_key(labels["label_key"], labels["class_index"], np.int16),
            by_key(labels["label_key"], labels["is_class"], bool),
            by_key(labels["question_key"], labels["n_classes"], np.int16),
            by_key(labels["question_key"], np.arange(len(labels)) - labels["class_index"], np.int64),
            labels["label_key"].to_numpy(np.int32),
            labels["question_key"].to_numpy(np.int32),
            by_key(workers["worker_key"], np.log(accuracy / (1 - accuracy)), float),
            by_key(workers["worker_key"], workers["question_key"], np.int32),
        )

    def label_key(self, question: Ints, classes: Ints) -> Ints:
        return np.asarray(self.labels[self.first_place[question] + classes])


@dataclass(frozen=True)
class Ballots:
    """`tasks` has a row per task and round. Votes are in the order of those rows, and then of their class."""

    tasks: Columns
    worker: Ints
    given: Ints
    # Of each task's voted classes in turn: how many they are, and each one's class and votes.
    n_voted: Ints
    voted: Ints
    n_votes: Ints
    # [slice, vote]: the scope.
    slices: Ints

    @classmethod
    def of(cls, votes: pd.DataFrame, verdicts: pd.DataFrame, lookups: Lookups) -> Self:
        """The votes may be of more tasks than the verdicts are."""
        n_rounds = int(votes["round"].to_numpy().max(initial=0)) + 1
        keys = [
            rows["task_key"].to_numpy(np.int64) * n_rounds + rows["round"].to_numpy()
            for rows in (verdicts, votes)
        ]
        task = pd.Index(keys[0]).get_indexer(pd.Index(keys[1]))
        kept = np.flatnonzero(task >= 0)
        answers = task[kept] * BASE + lookups.class_of[votes["label_key"].to_numpy()[kept]]
        # One sort of packed numbers is far quicker than finding an order and applying it.
        n_workers = len(lookups.log_odds)
        packed = answers * n_workers + votes["worker_key"].to_numpy()[kept]
        slices = votes.filter(like="slice_").to_numpy(np.int32).T
        slices = slices[:, kept[np.argsort(packed)]] if len(slices) else slices
        answers, worker = np.divmod(np.sort(packed), n_workers)
        labels = Runs(answers)
        owner, voted = np.divmod(answers[labels.starts], BASE)

        tasks = {
            name: verdicts[name].to_numpy(bool) for name in ("is_as_submitted", "is_audited", "is_sampled")
        }
        tasks |= {name: verdicts[name].to_numpy(np.int32) for name in ("question_key", "round", "n_votes")}
        tasks |= {name: verdicts[name].fillna(0).to_numpy(np.int32) for name in ("expert_key", "known_key")}
        tasks["weight"] = verdicts["weight"].astype(float).fillna(1).to_numpy()
        tasks["task_key"] = verdicts["task_key"].to_numpy()
        tasks["verdict"] = lookups.class_of[verdicts["verdict_key"].to_numpy(np.int64)]
        tasks["consistency"] = (
            np.zeros(0)
            if not len(verdicts)
            else posterior(
                Runs(owner),
                labels.sum(lookups.log_odds[worker]),
                labels.sizes,
                voted == tasks["verdict"][owner],
                lookups.n_classes[tasks["question_key"]],
            )
        )
        counts = (
            np.bincount(owner, minlength=len(verdicts)).astype(np.int16),
            voted.astype(np.int16),
            labels.sizes.astype(np.int32),
        )
        return cls(tasks, worker.astype(np.int32), (answers % BASE).astype(np.int16), *counts, slices)

    def per_vote(self, values: np.ndarray) -> np.ndarray:
        return np.repeat(values, self.tasks["n_votes"])

    def batches(self, lookups: Lookups) -> list[Batch]:
        """Of the work as it was submitted. A task's key is here its row."""
        rows = np.flatnonzero(self.tasks["is_as_submitted"])
        if not len(rows):
            return []
        tasks, is_in = (
            {name: column[rows] for name, column in self.tasks.items()},
            self.per_vote(self.tasks["is_as_submitted"]),
        )
        known = np.where(lookups.is_class[tasks["known_key"]], lookups.class_of[tasks["known_key"]], np.nan)
        votes = {
            "task_key": np.repeat(rows, tasks["n_votes"]),
            "worker_key": self.worker[is_in],
            "given_class": self.given[is_in],
        }
        truths = {
            "task_key": rows,
            "verdict_class": tasks["verdict"],
            "known_class": known,
            "n_classes": lookups.n_classes[tasks["question_key"]].astype(np.int64),
            "is_audited": tasks["is_audited"],
            "sample_class": np.where(tasks["is_sampled"], known, np.nan),
        }
        return batches_of(pd.DataFrame(votes, copy=False), pd.DataFrame(truths, copy=False))
