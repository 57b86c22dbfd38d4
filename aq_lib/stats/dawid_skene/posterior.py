"""The E step: how likely each of a task's candidate classes is, and the sums of that per cell."""

import numpy as np

from ..arrays import Floats, Ints
from .batches import OTHER, Batch
from .cells import Fit, exact

LEFT_OUT_ROUNDS = 3


def softmax(logs: Floats) -> Floats:
    """Over the candidates, which are the last axis but one."""
    weights = np.exp(logs - logs.max(-2, keepdims=True))
    return np.asarray(weights / weights.sum(-2, keepdims=True))


def log_posterior(batch: Batch, fit: Fit) -> Floats:
    evidence = fit.log_likelihood[batch.cells].take(batch.vote_cells, mode="clip")
    prior = batch.per_candidate(fit.log_prior)
    if batch.own_prior is not None:
        prior = np.where(np.isnan(batch.own_prior), prior, batch.own_prior)
    return np.asarray(evidence.sum(0) + prior)


def expected_counts(batch: Batch, fit: Fit | None) -> Floats:
    """Per cell: the expected answers, and the expected tasks. The first guess is the vote shares."""
    if fit is not None:
        truth = softmax(log_posterior(batch, fit))
    else:
        votes = vote_counts(batch) + (len(batch.classes) == 1)
        truth = votes / votes.sum(0)
    truth = exact(truth if batch.copies is None else truth * batch.copies)
    typical = truth if batch.own_prior is None else truth * np.isnan(batch.own_prior).all(0)
    return np.stack(
        [cell_sums(batch, batch.vote_cells, truth), cell_sums(batch, batch.vote_cells[0], typical)]
    )


def held_out_sums(batch: Batch, fit: Fit) -> Floats:
    """Per cell: the sums of the posterior without the vote, of its square, and of the doubt left with it."""
    logs = log_posterior(batch, fit)
    others, truth = softmax(logs - fit.log_likelihood[batch.cells].take(batch.vote_cells)), softmax(logs)
    parts = others, others**2, truth * (1 - truth)
    return np.stack([cell_sums(batch, batch.vote_cells, exact(part)) for part in parts])


def left_out_log_posterior(batch: Batch, fit: Fit, row_weight: Floats) -> Floats:
    """Of sampled tasks, as if they had not been audited and were counted by their posterior."""
    evidence, weight = (
        per_cell[batch.cells].take(batch.vote_cells) for per_cell in (fit.log_likelihood, row_weight)
    )
    prior = log_posterior(batch, fit) - evidence.sum(0)
    is_known = batch.classes == batch.samples
    guess = np.zeros(is_known.shape)
    for _ in range(LEFT_OUT_ROUNDS):
        # The floor absorbs the rounding of the fit.
        count = np.maximum(np.exp(evidence) * weight - is_known + guess, 1e-9)
        logs = prior + exact(np.log(count / (weight - is_known + guess))).sum(0)
        guess = softmax(logs) * (batch.classes != OTHER) * (len(batch.vote_cells) > 1)
    return np.asarray(logs)


def vote_counts(batch: Batch) -> Floats:
    """[candidate, task]"""
    return np.asarray(batch.is_right.take(batch.vote_cells).sum(0), float)


def cell_sums(batch: Batch, cells: Ints, amounts: Floats) -> Floats:
    weights = np.broadcast_to(amounts, cells.shape).ravel()
    return np.asarray(np.bincount(cells.ravel(), weights, len(batch.cells)), float)
