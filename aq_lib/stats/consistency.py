"""The guide's consistency of each task: the posterior probability that its verdict is the true label."""

import numpy as np

from .arrays import Flags, Floats, Ints, Runs


def posterior(tasks: Runs, log_odds: Floats, n_votes: Ints, is_verdict: Flags, n_classes: Ints) -> Floats:
    """A softmax over each task's classes. A row is a voted label, with the sum of its workers' log odds.

    In the guide's example two workers vote for the verdict and one against it, each right 90% of the time:

    >>> votes = np.array([2, 1])
    >>> posterior(Runs(np.ones(2)), votes * np.log(9), votes, votes > 1, np.array([2])).round(4).tolist()
    [0.9]
    """
    # How much likelier the votes are if this label is true than if an unvoted one is.
    log_ratio = log_odds + n_votes * np.log(np.maximum(n_classes - 1, 1).astype(float))[tasks.of_row]
    n_unvoted = np.maximum(n_classes - tasks.sizes, 0)
    # Subtracting each task's peak keeps thousands of votes from overflowing.
    peak = np.maximum(np.maximum.reduceat(log_ratio, tasks.starts), np.where(n_unvoted > 0, 0.0, -np.inf))
    weight = np.exp(log_ratio - peak[tasks.of_row])
    return np.asarray(weight[is_verdict] / (tasks.sum(weight) + n_unvoted * np.exp(-np.maximum(peak, 0))))
