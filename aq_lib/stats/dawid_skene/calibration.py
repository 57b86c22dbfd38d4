"""From the model's log posteriors to probabilities that hold on real data.

Workers share errors, so n votes carry less evidence than n independent ones. The log posterior is divided by
n to the power `tempering`, which changes no label. A random audit then teaches a small correction: a softmax
over that tempered posterior, the log vote counts and a bias per class, held near no correction by a ridge.

Here the model gives class 1 a probability of 0.99 on 400 tasks, and experts confirm three in four:

>>> logs = np.log([[0.01], [0.99]]).repeat(400, 1)
>>> features = features_of(logs, np.zeros((2, 400)), n_votes=1, tempering=0)
>>> slopes, biases = learned(features, truths=np.tile([0, 1, 1, 1], 100), slots=np.array([[0], [1]]))
>>> softmax(np.tensordot(slopes, features, 1) + biases[:2, None])[1, 0].round(2).tolist()
0.75
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .batches import MAX_CANDIDATES, OTHER, Batch
from .cells import exact
from .posterior import softmax, vote_counts

# How strongly each weight is held at no correction. Results hardly change between 1 and 10.
RIDGE = 4.0
MAX_NEWTON_STEPS = 50
N_SLOTS = MAX_CANDIDATES + 1
NO_CORRECTION = np.eye(2 + N_SLOTS)[0]


@dataclass(frozen=True)
class Calibration:
    """Per cell: the weights of its question, and the bias of its true class."""

    posterior_weight: Floats
    share_weight: Floats
    class_bias: Floats


def features_of(log_posterior: Floats, votes: Floats, n_votes: int, tempering: float) -> Floats:
    """[feature, candidate, task]: the tempered log posterior, and the log of the smoothed votes."""
    tempered = (log_posterior - log_posterior.max(0)) / n_votes**tempering
    return np.stack([tempered, np.log(votes + 0.5)])


def probabilities(batch: Batch, log_posterior: Floats, calibration: Calibration, tempering: float) -> Floats:
    """[candidate, task]"""
    tempered, shares = features_of(log_posterior, vote_counts(batch), len(batch.vote_cells), tempering)
    return softmax(
        tempered * batch.per_candidate(calibration.posterior_weight)
        + shares * batch.per_candidate(calibration.share_weight)
        + batch.per_candidate(calibration.class_bias)
    )


def bias_slots(classes: Ints, n_classes: Ints | int) -> Ints:
    """Which bias a class has. An audit is too small to learn many, so then only OTHER stands apart."""
    return np.where(n_classes > MAX_CANDIDATES, classes == OTHER, classes).astype(int)


def learned(features: Floats, truths: Ints, slots: Floats) -> tuple[Floats, Floats]:
    """The two weights and the biases, by Newton's method. A candidate that a task lacks has NaN features."""
    is_absent = np.isnan(features[0])
    biases = np.broadcast_to(slots == np.arange(N_SLOTS)[:, None, None], (N_SLOTS, *is_absent.shape))
    design, true = np.concatenate([np.nan_to_num(features), biases]), (truths, np.arange(len(truths)))

    def chances_at(weights: Floats) -> Floats:
        return softmax(np.where(is_absent, -np.inf, np.tensordot(weights, design, 1)))

    def loss_at(weights: Floats) -> float:
        surprise = -np.log(np.maximum(chances_at(weights)[true], 1e-300)).sum()
        return float(surprise + RIDGE / 2 * ((weights - NO_CORRECTION) ** 2).sum())

    weights = NO_CORRECTION
    for _ in range(MAX_NEWTON_STEPS):
        weighted = design * chances_at(weights)
        expected = weighted.sum(1)
        slope = (expected - design[:, *true]).sum(1) + RIDGE * (weights - NO_CORRECTION)
        curvature = np.tensordot(weighted, design, ([1, 2], [1, 2])) - expected @ expected.T
        step = np.linalg.solve(curvature + RIDGE * np.eye(len(weights)), slope)
        limit = loss_at(weights) + 1e-9
        while loss_at(weights - step) > limit:
            step /= 2
        weights = weights - step
        if np.abs(step).max() < 1e-9:
            break
    return exact(weights[:2]), exact(weights[2:])
