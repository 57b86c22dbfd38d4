"""The metrics of the votes alone: agreement between workers, and the labels' shares."""

from collections.abc import Iterator

import numpy as np

from .arrays import Columns, Floats, Ints
from .bootstrap import Bootstrap, Resample, Resampled
from .chance import beyond_chance, closeness, is_ordered


def agreement_metrics(votes: Columns, resample: Resample) -> Iterator[Resampled]:
    """Over tasks with two or more votes. Unequal numbers of votes follow Gwet's generalisation.

    A row of `votes` is one label of one pattern. The tasks `aaa`, `ab` and `bb` are:

    >>> from aq_lib.stats.bootstrap import Bootstrap
    >>> votes = {"unit_key": [0, 1, 1, 2], "label_key": [0, 0, 1, 1], "verdict_key": [0, 0, 0, 1]}
    >>> votes |= {"n_votes": [3, 1, 1, 2], "n_task_votes": [3, 2, 2, 2]}
    >>> votes |= {"n_tasks": [1] * 4, "n_classes": [2] * 4}
    >>> votes = {name: np.array(votes[name]) for name in votes}
    >>> found = agreement_metrics(votes, Resample(votes, Bootstrap()))
    >>> scores = {metric: round(float(values[0]), 4) for metric, _, values in found}
    >>> scores["krippendorff_alpha"], scores["fleiss_kappa"]
    (0.5, 0.3333)
    """
    labels, classes = np.unique(votes["label_key"], return_inverse=True)
    n, size, k = votes["n_votes"], votes["n_task_votes"], len(labels)
    is_verdict = votes["label_key"] == votes["verdict_key"]
    agreeing = n * (n - 1) / (size * (size - 1))
    leads = n == n[is_verdict][resample.unit]
    is_tie = is_verdict & (np.bincount(resample.unit, leads)[resample.unit] > 1)

    # The imagined tasks: one unanimous and one without agreement, spread over the classes.
    unanimous, split, *_ = resample.bootstrap.imagined()
    mean_size = np.average(size[is_verdict], weights=votes["n_tasks"][is_verdict])
    tasks = resample.total(is_verdict) + unanimous + split
    shares = (resample.by_class(n / size, classes, k) + (unanimous + split) / k) / tasks
    agreement = (resample.total(agreeing) + unanimous) / tasks
    n_classes = votes["n_classes"][0]
    ac1_chance = (shares * (1 - shares)).sum(0) / (n_classes - 1)

    values = resample.by_class(n, classes, k) + mean_size * (unanimous + split) / k
    n_values = values.sum(0)
    matching = (resample.total(size * agreeing) + mean_size * unanimous) / n_values
    alpha_chance = ((values**2).sum(0) - n_values) / (n_values * (n_values - 1))

    for metric, estimates in {
        "percent_agreement": agreement,
        "fleiss_kappa": beyond_chance(agreement, (shares**2).sum(0)),
        "krippendorff_alpha": beyond_chance(matching, alpha_chance),
        "gwet_ac1": beyond_chance(agreement, ac1_chance if n_classes > 1 else np.ones(1)),
        "credibility": (resample.total(is_verdict * n / size) + unanimous + split / max(k, 2)) / tasks,
        "tie_rate": (resample.total(is_tie) + split) / tasks,
    }.items():
        yield Resampled(metric, None, estimates)
    if not is_ordered(votes, "scale_rank"):
        return

    def squared_gaps(scores: Floats) -> Floats:
        """Per row, its votes' part of the mean squared gap between two of the task's votes."""
        mean = (np.bincount(resample.unit, n * scores[classes])[resample.unit]) / size
        return np.asarray(2 * n * (scores[classes] - mean) ** 2 / (size - 1))

    ranks = np.empty(k)
    ranks[classes] = votes["scale_rank"]
    gaps = resample.total(squared_gaps(ranks)) + split * np.ptp(ranks) ** 2 / 2
    yield Resampled("quadratic_kappa", None, closeness(gaps / tasks, ranks, shares, shares))
    # Ordinal alpha scores a label by its mid-rank among all votes. Resamples keep the data's scores.
    midranks = (np.sign(ranks[:, None] - ranks) @ values[:, 0]) / n_values[0]
    gaps = resample.total(size * squared_gaps(midranks)) + mean_size * split * np.ptp(midranks) ** 2 / 2
    observed = gaps * (n_values - 1) / n_values**2
    yield Resampled("ordinal_alpha", None, closeness(observed, midranks, *[values / n_values] * 2))


def vote_share(votes: Columns, resample: Resample, labels: Ints) -> Iterator[Resampled]:
    """Each vote counts the same. `labels` are the scope's classes, in order."""
    counts = resample.by_class(votes["n_votes"], np.searchsorted(labels, votes["label_key"]), len(labels))
    yield Resampled(
        "vote_share", labels, share_of_votes(counts, counts.sum(0), resample.n_tasks, resample.bootstrap)
    )


def share_of_votes(counts: Floats, n_votes: Floats, n_tasks: float, bootstrap: Bootstrap) -> Floats:
    """A task's votes are neither independent nor one vote: the imagined tasks lie between the two."""
    inside, outside, *_ = bootstrap.imagined(np.sqrt(n_votes[0] / n_tasks))
    return np.asarray((counts + inside) / (n_votes + inside + outside))


def prevalence(verdicts: Columns, resample: Resample) -> Iterator[Resampled]:
    """`verdicts` has a row per bundle and class, and one for each class that is not used.

    >>> from aq_lib.stats.bootstrap import Bootstrap
    >>> verdicts = {"unit_key": np.arange(2), "label_key": np.arange(2), "n_tasks": np.array([970, 30])}
    >>> (found,) = prevalence(verdicts, Resample(verdicts, Bootstrap()))
    >>> found.values[:, 0].tolist()
    [0.97, 0.03]
    """
    labels, classes = np.unique(verdicts["label_key"], return_inverse=True)
    counts = resample.by_class(np.ones(len(classes)), classes, len(labels))
    inside, outside, *_ = resample.bootstrap.imagined()
    yield Resampled("prevalence", labels, (counts + inside) / (counts.sum(0) + inside + outside))
