"""The M step: each worker's confusion matrix and each question's class mix, from expected counts."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints, totals
from .batches import BASE, OTHER

# Imagined answers that pull a worker towards the pooled matrix, per class and overall.
CLASS_PRIOR_ANSWERS = 3
ABILITY_PRIOR_ANSWERS = 5


def exact(values: Floats) -> Floats:
    """Round to a binary grid. Sums are then exact, so row order and block size cannot steer the fit."""
    return np.asarray(np.rint(values * 2.0**24) / 2.0**24)


def numbered(groups: Ints, classes: Ints) -> Ints:
    """A number for each distinct pair."""
    return pd.factorize(groups.astype(np.int64) * BASE + classes)[0].astype(np.int32)


@dataclass(frozen=True)
class Fit:
    """Per cell: how likely its answer is, and how common its true class."""

    log_likelihood: Floats
    log_prior: Floats


class Cells:
    """All cells of all questions, in the order of their keys."""

    def __init__(self, keys: Ints, workers: pd.DataFrame) -> None:
        # A thousand classes give millions of cells, so each array has the narrowest type.
        self.keys, self.worker = keys, keys // BASE**2
        self.given, self.true = (keys // BASE % BASE).astype(np.int16), (keys % BASE).astype(np.int16)
        known = workers.set_index("worker_key")
        self.question = known["question_key"].astype(np.int32).reindex(self.worker).to_numpy()
        self.k = known["n_classes"].astype(np.int16).reindex(self.worker).to_numpy()
        self.is_right, self.is_other = self.given == self.true, self.true == OTHER
        self.pooled_row = numbered(self.question, self.true)
        self.pooled_cell = numbered(self.pooled_row, self.given)
        self.worker_row = numbered(self.worker, self.true)

    def strength(self) -> Floats:
        """With many classes a task's own votes fill their cells and would confirm any guess, so it grows."""
        k = self.k.astype(float)
        return np.maximum(CLASS_PRIOR_ANSWERS, k**2 / 8 * np.maximum(k / 12, 1))

    def own_log_prior(self, mixes: pd.DataFrame) -> Floats:
        """The log share of each cell's true class among its worker's tasks, where `mixes` gives one."""
        if mixes.empty:
            return np.broadcast_to(np.nan, len(self.keys))
        keys = mixes["worker_key"].to_numpy(np.int64) * BASE + mixes["class_index"].to_numpy(np.int64)
        logs = pd.Series(exact(np.log(mixes["share"].to_numpy(float))), keys)
        return np.asarray(logs.reindex(self.worker * BASE + self.true), float)

    def row_weight(self, counts: Floats) -> Floats:
        """The real and imagined answers of each cell's worker on its true class."""
        return totals(self.worker_row, counts) + self.strength()

    def usual_accuracy(self, counts: Floats) -> Floats:
        right, n = (np.bincount(self.question, amounts) for amounts in (counts * self.is_right, counts))
        return np.asarray(((right + 1.5) / (n + 2))[self.question], float)

    def ability(self, counts: Floats) -> Floats:
        """The accuracy of each cell's worker, shrunk towards the question's."""
        right = ABILITY_PRIOR_ANSWERS * self.usual_accuracy(counts)
        right += totals(self.worker, counts * self.is_right)
        return np.divide(right, totals(self.worker, counts) + ABILITY_PRIOR_ANSWERS, out=right)

    def prior_likelihood(self, counts: Floats) -> Floats:
        """What each cell's likelihood is shrunk towards."""
        # The pooled matrix starts from one right answer and one guess per class.
        k = np.maximum(self.k, 2)
        class_total = totals(self.pooled_row, counts) + 2
        recall = (totals(self.pooled_row, counts * self.is_right) + 1 + 1 / k) / class_total
        even_errors = np.clip((self.k - 5) / 4, 0, 5)
        error_share = totals(self.pooled_cell, counts) + 1 / k + even_errors
        error_share /= class_total * (1 - recall) + even_errors * (k - 1)
        del class_total, even_errors
        usual, ability = self.usual_accuracy(counts), self.ability(counts)
        odds = recall / (1 - recall) * ability / (1 - ability) * (1 - usual) / usual
        del recall, usual, ability
        return np.asarray(np.where(self.is_right, odds, error_share) / (1 + odds))

    def maximise(self, counts: Floats, task_counts: Floats) -> Fit:
        """`counts` are expected answers. `task_counts` are expected tasks, each in one cell of its class."""
        likelihood = (self.prior_likelihood(counts) * self.strength() + counts) / self.row_weight(counts)
        if self.is_other.any():
            any_error = (1 - self.ability(counts)) / np.maximum(self.k - 1, 1)
            likelihood = np.where(self.is_other, any_error, likelihood)

        n_tasks = totals(self.question, task_counts * ~self.is_other)
        shares = np.where(self.is_other, 1, (totals(self.pooled_row, task_counts) + 1) / (n_tasks + self.k))
        return Fit(exact(np.log(likelihood)), exact(np.log(shares)))
