"""A fitted multi-select question."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...catalogue import CASES, ERRORS
from ...stats.alpha import alpha, set_distances, variance_alpha, variance_terms
from ...stats.arrays import Flags, Floats, Ints, Runs
from ...stats.bootstrap import Bootstrap
from ...stats.confusion import class_scores
from ...stats.dawid_skene.batches import batches_of
from ...stats.dawid_skene.labels import FittedCells, task_posteriors
from ...vocabulary.text import NOTHING
from ..graded.answers import Answers
from ..graded.model import Score
from ..graded.vectors import VectorModel
from .ticks import SLOTS, OptionSets, as_choices

PAIRS_AT_ONCE = 1_000_000
# The largest variance of a yes or no.
TICK_VARIANCE = 0.25


class TickModel(VectorModel):
    """`cells` are a question's rows of `fit_options`."""

    def __init__(self, sets: OptionSets, cells: pd.DataFrame, tempering: float) -> None:
        self.sets, self.fitted, self.tempering = sets, FittedCells.of(cells), tempering
        self.dimensions = self.vote_labels = sets.label_keys
        workers, self.workers = pd.factorize(cells["worker_key"] // SLOTS)
        option = cells["worker_key"].to_numpy(np.int64) % SLOTS
        given, true = (cells[name].to_numpy(np.int64) for name in ("given_class", "true_class"))
        k = len(sets.labels)
        # The last row is for workers whom the fit has not met.
        likelihood, prior, counts = (
            np.zeros((len(self.workers) + 1, k, 2, 2)),
            np.zeros((k, 2)),
            np.zeros((k, 2, 2)),
        )
        likelihood[workers, option, given, true], prior[option, true] = (
            cells["log_likelihood"],
            cells["log_prior"],
        )
        np.add.at(counts, (option, given, true), cells["n"].to_numpy())
        self.log_ratios, self.prior_odds = likelihood[..., 1] - likelihood[..., 0], prior[:, 1] - prior[:, 0]
        self.is_informed = counts.sum() > 0
        self.usual_ticks = counts[:, 1] / np.maximum(counts.sum(1), 1e-9)
        shares = counts[:, 1].sum(1) / np.maximum(counts.sum((1, 2)), 1e-9)
        self.spread = float((shares * (1 - shares)).sum())

    def worker_scores(self, sums: pd.DataFrame) -> pd.DataFrame:
        right, reference, assigned = sums[["right", "reference", "assigned"]].to_numpy().T
        return sums.assign(micro_f1=class_scores(right, reference, assigned, beta=1)["f1"])

    def given(self, answers: Answers) -> Floats:
        return self.sets.ticks(answers["label_key"]).astype(float)

    def truth(self, answers: Answers) -> Floats:
        return self.sets.ticks(answers["truth_key"]).astype(float)

    def verdicts(self, means: Floats) -> Floats:
        return (means > 0.5).astype(float)

    def _posteriors(self, answers: Answers, *names: str) -> list[Floats]:
        """Columns of `task_posteriors`, as [task, option]."""
        found = task_posteriors(
            batches_of(*as_choices(answers, self.sets)), self.fitted, self.tempering
        ).sort_values("task_key")
        return [found[name].to_numpy(float).reshape(-1, len(self.sets.labels)) for name in names]

    def blind_best(self, answers: Answers) -> Floats:
        return self._posteriors(answers, "blind_class")[0]

    def described(self, answers: Answers) -> pd.DataFrame:
        tasks = answers.tasks
        means, best = tasks.mean(self.given(answers)), self.truth(answers.where(tasks.starts))
        is_open = answers["is_as_submitted"] & ~answers["is_known"]
        is_estimated, probability = is_open[tasks.starts], np.ones(len(best))
        if is_open.any():
            best[is_estimated], chances = self._posteriors(
                answers.where(is_open), "best_class", "best_probability"
            )
            probability[is_estimated] = chances.prod(1) if self.is_informed else np.nan
        columns = {
            "verdict": self._labels(self.verdicts(means) > 0),
            "is_tie": (means == 0.5).any(1),
            "best_label": self._labels(best > 0),
            "probability": probability,
            "doubt": np.where(is_estimated, 1 - probability, np.nan),
        }
        return pd.DataFrame(columns)

    def _labels(self, ticks: Flags) -> NDArray[Any]:
        packed = np.packbits(ticks, axis=1)
        _, firsts, places = np.unique(packed.view(f"V{packed.shape[1]}").ravel(), True, True)
        labels = np.array(self.sets.labels, object)
        return np.array(["|".join(labels[row]) or NOTHING for row in ticks[firsts]], object)[places]

    def held_out(self, answers: Answers) -> tuple[Floats, Floats]:
        tasks, ratios = (
            answers.tasks,
            self.log_ratios[self.workers.get_indexer(pd.Index(answers["worker_key"]))],
        )
        own = np.where(self.sets.ticks(answers["label_key"]), ratios[..., 1], ratios[..., 0])
        odds = self.prior_odds + tasks.sum(own)[tasks.of_row] - own
        implied = np.where(answers["is_known"][:, None], self.truth(answers), (1 + np.tanh(odds / 2)) / 2)
        ticked = implied * self.usual_ticks[:, 1] + (1 - implied) * self.usual_ticks[:, 0]
        return implied, (ticked * (1 - implied) ** 2 + (1 - ticked) * implied**2).sum(1)

    def noise_bound(self, own: Floats, usual: Floats) -> Floats:
        return np.full(len(own), TICK_VARIANCE)

    def traits(self, workers: Ints) -> dict[str, Floats]:
        return {"spread": np.full(len(workers), self.spread)}

    def comparison_terms(self, reference: Floats, assigned: Floats) -> Floats:
        return np.hstack([reference * assigned, reference, assigned])

    def comparison_scores(
        self, comparison: str, n: Floats, totals: Floats, imagined: Floats, bootstrap: Bootstrap
    ) -> Iterator[Score]:
        right, reference, assigned = np.split(totals, 3)
        hit, miss, false_alarm, _ = imagined
        scores = class_scores(right + hit, reference + hit + miss, assigned + hit + false_alarm, beta=1)
        for metric in ("precision", "recall", "f1"):
            yield metric, self.sets.label_keys, scores[metric]
        yield CASES, self.sets.label_keys, reference
        yield ERRORS, None, ((reference + assigned - 2 * right).sum(0) + miss) / (n + hit + miss)
        pooled = (
            right.sum(0) + hit,
            reference.sum(0) + hit + miss / 2,
            assigned.sum(0) + hit + false_alarm / 2,
        )
        yield "micro_f1", None, class_scores(*pooled, beta=1)["f1"]
        # With one option to an answer, this is the MCC of single labels.
        covariance = (right - reference * assigned / n).sum(0) + hit / 2
        spreads = [(side - side**2 / n).sum(0) + (hit + miss) / 2 for side in (reference, assigned)]
        mcc = np.where(spreads[1] > 1e-9, covariance / np.sqrt(spreads[0] * spreads[1]), 0)
        yield "mcc", None, mcc if spreads[0][0] > 1e-9 else mcc * np.nan

    def contrasts(self, counts: pd.DataFrame) -> Floats:
        """Each set's mean distance from all answers."""
        ticks = self.sets.ticks(counts["label_key"].to_numpy()).astype(float)
        sizes, shares = ticks.sum(1), counts["n"].to_numpy() / counts["n"].sum()
        rows = np.array_split(np.arange(len(ticks)), len(ticks) ** 2 // PAIRS_AT_ONCE + 1)
        return np.hstack(
            [set_distances(ticks[some] @ ticks.T, sizes[some, None], sizes) @ shares for some in rows]
        ).T

    def agreement_terms(self, given: Floats, contrasts: Floats, tasks: Runs) -> Floats:
        sizes, observed = given.sum(1), np.zeros((2, len(given)))
        rows, ends = np.arange(len(given)), (tasks.starts + tasks.sizes)[tasks.of_row]
        for lag in range(1, int(tasks.sizes.max())):
            rows = rows[rows + lag < ends[rows]]
            shared = np.einsum("ij,ij->i", given[rows], given[rows + lag])
            observed[:, rows] += 2 * set_distances(shared, sizes[rows], sizes[rows + lag])
        observed /= tasks.sizes[tasks.of_row] - 1
        return np.hstack([observed.T, contrasts, variance_terms(given, tasks)])

    def agreement_scores(self, n: Floats, totals: Floats, imagined: Floats) -> Iterator[Score]:
        # Both answers of a pair are resampled, so chance moves twice as far as one side's mean does.
        one_sided = totals[2:4] / n
        chance = np.maximum(one_sided**2 / one_sided[:, :1], 0)
        jaccard, masi = alpha(n, totals[:2], chance, 2 * TICK_VARIANCE, imagined)
        yield from [("jaccard_alpha", None, jaccard), ("masi_alpha", None, masi)]
        yield (
            "krippendorff_alpha",
            self.sets.label_keys,
            variance_alpha(n, totals[4:], 2 * TICK_VARIANCE, imagined),
        )

    def level_terms(self, means: Floats, verdicts: Floats) -> Floats:
        return verdicts

    def level_scores(self, n: Floats, totals: Floats, bootstrap: Bootstrap) -> Iterator[Score]:
        inside, outside, *_ = bootstrap.imagined()
        yield "prevalence", self.sets.label_keys, (totals + inside) / (n + inside + outside)
