"""The E step: how likely each of a task's candidate classes is, and the sums of that per cell."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .batches import OTHER, Batch
from .cells import Fit, exact


def softmax(logs: Floats) -> Floats:
    """Over the candidates, which are the last axis but one."""
    weights = np.exp(logs - logs.max(-2, keepdims=True))
    return np.asarray(weights / weights.sum(-2, keepdims=True))


def log_posterior(batch: Batch, fit: Fit) -> Floats:
    evidence = fit.log_likelihood[batch.cells].take(batch.vote_cells, mode="clip")
    # Each of a task's votes has a cell for every candidate, so the first vote's will do.
    prior = fit.log_prior[batch.cells].take(batch.vote_cells[0], mode="clip")
    if batch.own_prior is not None:
        prior = np.where(np.isnan(batch.own_prior), prior, batch.own_prior)
    return np.asarray(evidence.sum(0) + prior)


def expected_counts(batch: Batch, fit: Fit | None) -> Floats:
    """Per cell: the expected answers, and the expected tasks. The first guess is the vote shares."""
    if fit is not None:
        truth = softmax(log_posterior(batch, fit))
    else:
        votes = batch.is_right.take(batch.vote_cells).sum(0) + (len(batch.classes) == 1)
        truth = votes / votes.sum(0)
    truth = exact(truth)
    typical = truth if batch.own_prior is None else truth * np.isnan(batch.own_prior).all(0)
    return np.stack([_sums(batch, batch.vote_cells, truth), _sums(batch, batch.vote_cells[0], typical)])


def held_out_sums(batch: Batch, fit: Fit) -> Floats:
    """Per cell: the sums of the posterior without the vote, of its square, and of the doubt left with it."""
    logs = log_posterior(batch, fit)
    others, truth = softmax(logs - fit.log_likelihood[batch.cells].take(batch.vote_cells)), softmax(logs)
    parts = others, others**2, truth * (1 - truth)
    return np.stack([_sums(batch, batch.vote_cells, exact(part)) for part in parts])


def best_labels(batch: Batch, fit: Fit) -> pd.DataFrame:
    truth = softmax(log_posterior(batch, fit)).round(9)
    is_verdict = batch.classes == batch.verdicts
    # The verdict wins a tie.
    best = (
        np.where(batch.classes == OTHER, -1, truth + 1e-10 * is_verdict).argmax(0),
        np.arange(truth.shape[1]),
    )
    columns = {
        "task_key": batch.task_keys,
        "best_class": batch.classes[best],
        "best_probability": truth[best],
        "verdict_probability": (truth * is_verdict).sum(0),
    }
    return pd.DataFrame(columns)


def _sums(batch: Batch, cells: Ints, amounts: Floats) -> Floats:
    weights = np.broadcast_to(amounts, cells.shape).ravel()
    return np.asarray(np.bincount(cells.ravel(), weights, len(batch.cells)), float)
