"""A fitted question of ratings."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ... import limits
from ...catalogue import CASES, FOUND
from ...stats.alpha import telling_variance, variance_alpha, variance_terms
from ...stats.arrays import Columns, Floats, Ints, Runs, groups
from ...stats.bootstrap import Bootstrap
from ..graded.answers import Answers
from ..graded.model import NO_LABEL, Score, Side, Terms, Totals
from ..graded.vectors import VectorModel
from . import reliability

# Imagined answers of the usual disagreement, beside a task's own. Some tasks are harder than others.
TASK_PRIOR_ANSWERS = 4
# Of the ratings' variance, so that tasks differ a little even where workers only guess.
LEAST_SIGNAL = 0.01


def near_of(spread: float) -> float:
    """How far a rating may be from its reference and still match, in a figure that is easy to say.

    >>> near_of(1.2**2), near_of(31**2)
    (0.7, 20.0)
    """
    return float(f"{limits.NEAR_RATING_DEVIATIONS * spread**0.5:.1g}")


class RatingModel(VectorModel):
    """`workers` are a question's rows of `fit_workers`, and `points` those of its scale, if it has few."""

    # Of `reliability.designs_of`.
    designs: pd.DataFrame

    def __init__(self, workers: Columns, points: Columns | None) -> None:
        self.workers, self.points = workers, points
        self.spread = float(workers["spread"][0])
        self.scale = float(workers["mean"][0]), self.spread**0.5 or 1
        self.dimensions, self.unit, self.near = (
            np.array([NO_LABEL]),
            1 / (self.spread or 1),
            near_of(self.spread),
        )
        keys = np.zeros(0, np.int64) if points is None else points["label_key"]
        self.vote_labels = keys if len(keys) <= limits.MAX_CHECKED_POINTS else keys[:0]
        # The squared distance of the imagined ratings that keep a small sample from looking certain.
        self.far = max(
            self.spread, float(telling_variance(workers["spread"][0], workers["fourth_moment"][0]))
        )

    @classmethod
    def by_question(cls, workers: pd.DataFrame, points: pd.DataFrame) -> dict[int, "RatingModel"]:
        def split(rows: pd.DataFrame, *order: str) -> dict[int, Columns]:
            found = groups(rows.sort_values(["question_key", *order]), ["question_key"])
            return {int(columns["question_key"][0]): columns for columns in found}

        scales = split(points, "rating", "label")
        return {key: cls(fitted, scales.get(key)) for key, fitted in split(workers, "worker_key").items()}

    def worker_scores(self, sums: pd.DataFrame) -> pd.DataFrame:
        return sums.assign(mae=sums["absolute_error"] / sums["n"])

    def given(self, answers: Answers) -> Floats:
        return np.asarray(answers["rating"][:, None])

    def labelled(self, answers: Answers) -> Floats:
        return np.asarray(answers["label_key"][:, None] == self.vote_labels, float)

    def truth(self, answers: Answers) -> Floats:
        return np.asarray(np.nan_to_num(answers["true_rating"])[:, None])

    def verdicts(self, means: Floats) -> Floats:
        return means

    def _fitted(self, name: str, workers: Ints) -> Floats:
        return np.asarray(self.workers[name][np.searchsorted(self.workers["worker_key"], workers)], float)

    def _corrected(self, answers: Answers, fit: str = "") -> tuple[Floats, Floats]:
        """Each rating without its worker's leniency, and its weight."""
        leniency, noise = (self._fitted(fit + name, answers["worker_key"]) for name in ("leniency", "noise"))
        return answers["rating"] - leniency, 1 / noise

    def _on_scale(self, values: Floats) -> Floats:
        return np.asarray(values.clip(self.workers["low"][0], self.workers["high"][0]))

    def blind_best(self, answers: Answers) -> Floats:
        corrected, weight = self._corrected(answers, "blind_")
        return self._on_scale(answers.tasks.sum(weight * corrected) / answers.tasks.sum(weight))[:, None]

    def described(self, answers: Answers) -> pd.DataFrame:
        tasks, (corrected, weight) = answers.tasks, self._corrected(answers)
        precision = tasks.sum(weight)
        value = tasks.sum(weight * corrected) / precision
        misfit = tasks.sum(weight * (corrected - value[tasks.of_row]) ** 2)
        hardness = (TASK_PRIOR_ANSWERS + misfit) / (TASK_PRIOR_ANSWERS + tasks.sizes - 1)
        unsure = (
            tasks.sum(weight**2 * self._fitted("leniency_variance", answers["worker_key"])) / precision**2
        )
        error = np.sqrt(hardness / precision + unsure + self.workers["shared_variance"][0])
        error = error if self.workers["is_informed"][0] else error * np.nan

        is_known, mean = answers["is_known"][tasks.starts], tasks.mean(self.given(answers))[:, 0]
        best = np.where(is_known, answers["true_rating"][tasks.starts], self._on_scale(value))
        columns = {
            "verdict": self._labels(mean),
            "is_tie": False,
            "mean_value": mean,
            "best_label": self._labels(best),
            "value": best,
            "value_error": np.where(is_known, 0, error),
            "doubt": np.where(is_known, np.nan, error),
        }
        return pd.DataFrame(columns)

    def _labels(self, values: Floats) -> NDArray[Any]:
        """The nearest point of the scale, the lower of two; on a fine scale, the number itself."""
        if self.points is None:
            distinct, places = np.unique(values.round(9).round(4), return_inverse=True)
            return np.array([f"{value + 0:.12g}" for value in distinct.tolist()], object)[places]
        ratings = self.points["rating"]
        return self.points["label"][np.searchsorted((ratings[1:] + ratings[:-1]) / 2 + 1e-9, values)]

    def held_out(self, answers: Answers) -> tuple[Floats, Floats]:
        tasks, (corrected, weight) = answers.tasks, self._corrected(answers)
        usual_error = self.workers["usual_error"][0]
        prior = 1 / max(self.spread - usual_error, LEAST_SIGNAL * self.spread, 1e-12)
        precision = tasks.sum(weight)[tasks.of_row] - weight + prior
        others = tasks.sum(weight * corrected)[tasks.of_row] - weight * corrected
        implied = (others + prior * self.workers["mean"][0]) / precision
        is_known = answers["is_known"]
        return np.where(is_known, answers["true_rating"], implied)[
            :, None
        ], usual_error + ~is_known / precision

    def noise_bound(self, own: Floats, usual: Floats) -> Floats:
        return np.maximum(own, usual)

    def traits(self, workers: Ints) -> dict[str, Floats]:
        return {
            "leniency": self._fitted("leniency", workers),
            "noise": np.sqrt(self._fitted("noise", workers)),
            "spread": self._fitted("spread", workers),
        }

    def compare(self, answers: Answers, reference: Side, assigned: Side) -> Terms:
        """What ships on a short scale also has terms for each point: its cases, and those found."""
        terms = super().compare(answers, reference, assigned)
        if (
            assigned.name != "blind"
            or self.points is None
            or len(self.points["rating"]) > limits.MAX_CHECKED_POINTS
        ):
            return terms
        ratings, own = self.points["rating"], np.zeros(terms.values.shape)
        near = max(
            limits.NEAR_POINT_SHARE * np.ptp(ratings), np.diff(np.unique(ratings), prepend=ratings[0]).max()
        )
        own[:, 0], own[:, 1] = 1, terms.values[:, 0].round(9) <= near
        of_points = Terms(terms.owner, answers["truth_key"][reference.rows], own)
        return Terms._make(map(np.concatenate, zip(terms, of_points, strict=True)))

    def scores(self, source: str, totals: Totals, bootstrap: Bootstrap) -> Iterator[Score]:
        yield from super().scores(source, totals, bootstrap)
        if len(totals.labels) > 1:
            (cases, found), (hit, miss, *_) = totals.terms[:2, 1:], bootstrap.imagined()
            yield from [
                (CASES, totals.labels[1:], cases),
                (FOUND, totals.labels[1:], (found + hit) / (cases + hit + miss)),
            ]

    def comparison_terms(self, reference: Floats, assigned: Floats) -> Floats:
        error, centred = assigned - reference, reference - self.workers["mean"][0]
        return np.hstack([np.abs(error), error**2, centred, centred**2])

    def comparison_scores(
        self, comparison: str, n: Floats, totals: Floats, imagined: Floats, bootstrap: Bootstrap
    ) -> Iterator[Score]:
        absolute, squared, sums, squares = totals
        hit, miss, *_ = imagined
        yield "mae", None, (absolute + miss * np.sqrt(self.far)) / (n + hit + miss)
        mean_square = (squared + miss * self.far) / (n + hit + miss)
        yield "rmse", None, np.sqrt(mean_square)
        variance = squares / n - (sums / n) ** 2
        if comparison == "vote_vs_control":
            # Controls are picked by hand, so the variance is that of all ratings, with its own uncertainty.
            kurtosis = self.workers["fourth_moment"][0] / max(self.spread**2, 1e-300)
            relative_error = np.sqrt(max(kurtosis - 1, 0) / self.workers["n_tasks"][0])
            variance = self.spread * np.exp(relative_error * bootstrap.normal())
        yield "closeness", None, 1 - mean_square / (variance if variance[0] > 1e-12 else np.nan)

    def contrasts(self, counts: pd.DataFrame) -> Floats:
        """The ordinal distance is the difference of mid-ranks."""
        tied = counts.groupby("rating")["n"].sum()
        midranks = (tied.cumsum() - tied / 2) / tied.sum() - 0.5
        return np.asarray(midranks.loc[counts["rating"]], float)[:, None]

    def _standard(self, ratings: Floats) -> Floats:
        return (ratings - self.scale[0]) / self.scale[1]

    def agree(self, answers: Answers, rows: Ints, tasks: Runs, scope: Ints) -> Terms:
        terms = super().agree(answers, rows, tasks, scope)
        own = reliability.task_terms(
            self._standard(answers["rating"][rows]), tasks, scope[rows], self.designs
        )
        return terms._replace(values=np.hstack([terms.values, own]))

    def agreement_terms(self, given: Floats, contrasts: Floats, tasks: Runs) -> Floats:
        values = np.hstack([self._standard(given), contrasts])
        return np.hstack([variance_terms(values, tasks), values**4])

    def agreement_scores(self, n: Floats, totals: Floats, imagined: Floats) -> Iterator[Score]:
        far = telling_variance(totals[4:6, :1], totals[6:8, :1])
        interval, ordinal = variance_alpha(n, totals[:6], 2 * far, imagined)
        one, mean = reliability.correlations(totals[8:], far[0, 0], imagined)
        yield from [("interval_alpha", None, interval), ("ordinal_alpha", None, ordinal)]
        yield from [("icc", None, one), ("icc_of_mean", None, mean)]

    def level_terms(self, means: Floats, verdicts: Floats) -> Floats:
        return means

    def level_scores(self, n: Floats, totals: Floats, bootstrap: Bootstrap) -> Iterator[Score]:
        above, below, *_ = bootstrap.imagined()
        mean, deviation = totals[0, 0] / n[0], np.sqrt(self.far)
        yield (
            "mean_rating",
            None,
            (totals[0] + above * (mean + deviation) + below * (mean - deviation)) / (n + above + below),
        )
