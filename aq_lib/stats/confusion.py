"""The scores of a confusion matrix. They repeat macros/formulas/scores.sql for resampling, and a test holds
the two equal.
"""

from collections.abc import Iterator

import numpy as np

from ..catalogue import CASES
from .arrays import Columns, Floats
from .bootstrap import Resample, Resampled
from .chance import beyond_chance, closeness, is_ordered


def class_scores(right: Floats, reference: Floats, assigned: Floats, beta: float) -> dict[str, Floats]:
    f1, fbeta = ((1 + weight) * right / (weight * reference + assigned) for weight in (1, beta**2))
    return {"precision": right / assigned, "recall": right / reference, "f1": f1, "fbeta": fbeta}


def comparison_metrics(
    cells: Columns, resample: Resample, beta: float, is_symmetric: bool = False
) -> Iterator[Resampled]:
    """Every score of one comparison. A row of `cells` is `n` answers on each of a unit's `n_tasks` tasks.

    Where the two sides are symmetric, as two rounds are, they are also scored as two raters.
    The guide's example has 35 true positives, 15 false negatives, 5 false positives and 45 true negatives:

    >>> from aq_lib.stats.bootstrap import Bootstrap
    >>> cells = {"unit_key": [0, 1, 2, 3], "n_tasks": [35, 15, 5, 45], "n": [1, 1, 1, 1]}
    >>> cells |= {"reference_key": [1, 1, 0, 0], "assigned_key": [1, 0, 1, 0]}
    >>> cells = {name: np.array(cells[name]) for name in cells}
    >>> found = comparison_metrics(cells, Resample(cells, Bootstrap()), beta=2)
    >>> scores = {metric: values[..., 0].round(4).tolist() for metric, _, values in found}
    >>> scores["accuracy"], scores["mcc"], scores["fbeta"][1]
    (0.8, 0.6124, 0.7292)
    """
    labels, classes = np.unique(np.append(cells["reference_key"], cells["assigned_key"]), return_inverse=True)
    references, assignments = np.split(classes, 2)
    n, k = cells["n"], len(labels)
    right = resample.by_class(n * (references == assignments), references, k)
    reference, assigned = resample.by_class(n, references, k), resample.by_class(n, assignments, k)
    # A task's answers are neither independent nor one answer: the imagined task lies between the two.
    hit, miss, false_alarm, other_hit = resample.bootstrap.imagined(
        np.sqrt(reference[:, 0].sum() / resample.mass)
    )

    per_class = class_scores(right + hit, reference + hit + miss, assigned + hit + false_alarm, beta)
    for metric, values in per_class.items():
        yield Resampled(metric, labels, values)
    yield Resampled(CASES, labels, reference)
    accuracy = (right.sum(0) + hit) / (reference.sum(0) + hit + miss)
    yield Resampled("accuracy", None, accuracy)

    # The classes share the imagined tasks. Alternating the draws keeps two classes' cells independent.
    turn = np.arange(k) % 2
    hits, misses = (np.stack(pair)[turn] / k for pair in ((hit, other_hit), (miss, false_alarm)))
    is_reference = reference[:, 0] > 0
    right, reference, assigned = (
        right + hits,
        reference + hits + misses,
        assigned + hits + np.roll(misses, 1, 0),
    )
    total = reference.sum(0)
    scores = class_scores(right, reference, assigned, beta)
    overall = {"balanced_accuracy": scores["recall"][is_reference].mean(0)}
    for metric, values in scores.items():
        values[:, 0] = np.nan_to_num(values[:, 0])
        overall |= {
            f"macro_{metric}": values.mean(0),
            f"weighted_{metric}": (values * reference).sum(0) / total,
        }
    spread = (total**2 - (reference**2).sum(0)) * (total**2 - (assigned**2).sum(0))
    covariance = right.sum(0) * total - (reference * assigned).sum(0)
    overall["mcc"] = np.where(spread > 0, covariance / np.sqrt(spread), 0) * (
        1 if is_reference.sum() > 1 else np.nan
    )
    if is_symmetric:
        chance = (((reference + assigned) / (2 * total)) ** 2).sum(0)
        overall["fleiss_kappa"] = beyond_chance(right.sum(0) / total, chance)
    if is_ordered(cells, "reference_rank"):
        ranks = np.empty(k)
        ranks[references], ranks[assignments] = cells["reference_rank"], cells["assigned_rank"]
        gaps = resample.total(n * (cells["reference_rank"] - cells["assigned_rank"]) ** 2)
        gaps = gaps + (ranks - np.roll(ranks, -1)) ** 2 @ misses
        overall["quadratic_kappa"] = closeness(gaps / total, ranks, reference / total, assigned / total)
    for metric, values in overall.items():
        yield Resampled(metric, None, values)
