"""Each question's calibration, learned from its sample of audited tasks."""

import operator
from functools import partial

import numpy as np

from ...blocks import Blocks
from ..arrays import Floats
from .batches import OTHER, UNSAMPLED, Batch
from .calibration import N_SLOTS, Calibration, bias_slots, features_of, learned
from .cells import Cells, Fit
from .posterior import left_out_log_posterior, vote_counts

# By question: the two weights, and the biases.
Corrections = dict[int, tuple[Floats, Floats]]


def calibrate(
    blocks: Blocks[list[Batch]], cells: Cells, fit: Fit, row_weight: Floats, tempering: float
) -> Calibration:
    """A question without an audit gets no correction."""
    sample = partial(_sample, cells=cells, fit=fit, row_weight=row_weight, tempering=tempering)
    sampled = blocks.merged(sample, np.zeros((0, 2 + 3 * N_SLOTS)), partial(np.append, axis=0))
    corrections: Corrections = sampled.total(_learned_by_question, {}, operator.or_)
    # Constants take no memory.
    constant = np.full if corrections else lambda size, value: np.broadcast_to(value, size)
    calibration = Calibration(*(constant(len(cells.keys), value) for value in (1.0, 0.0, 0.0)))
    for question, (slopes, biases) in corrections.items():
        own = cells.question == question
        calibration.posterior_weight[own], calibration.share_weight[own] = slopes
        calibration.class_bias[own] = biases[bias_slots(cells.true[own], cells.k[own])]
    return calibration


def _learned_by_question(rows: Floats) -> Corrections:
    # Sorted by content, so that the order of the blocks cannot steer the fit.
    rows = rows[np.lexsort(rows.T[::-1])]
    found = {}
    for tasks in np.split(rows, np.flatnonzero(np.diff(rows[:, 0], prepend=-1)))[1:]:
        *features, slots = tasks[:, 2:].T.reshape(3, N_SLOTS, -1)
        found[int(tasks[0, 0])] = learned(np.stack(features), tasks[:, 1].astype(int), slots)
    return found


def _sample(batches: list[Batch], cells: Cells, fit: Fit, row_weight: Floats, tempering: float) -> Floats:
    """Per sampled task: its question, its true candidate, and the candidates' features and bias slots."""
    found = [np.zeros((0, 2 + 3 * N_SLOTS))]
    for batch in batches:
        if batch.is_audited and not batch.is_known:
            logs = left_out_log_posterior(batch, fit, row_weight)
            features = features_of(logs, vote_counts(batch), len(batch.vote_cells), tempering)
            first_cell = batch.cells[batch.vote_cells[0, 0]]
            padded = np.full((3, N_SLOTS, logs.shape[1]), np.nan)
            padded[:, : len(logs)] = [*features, bias_slots(batch.classes, cells.k[first_cell])]
            # OTHER comes last, so it is the truth only when no listed class is.
            truths = ((batch.classes == batch.samples) | (batch.classes == OTHER)).argmax(0)
            rows = np.vstack([cells.question[first_cell], truths, *padded]).T
            found.append(rows[batch.samples != UNSAMPLED])
    return np.concatenate(found)
