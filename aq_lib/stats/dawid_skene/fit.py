"""Fitting the model.

Worker 1 is outvoted on both tasks. But controls show that worker 1 is right and that the others toss coins:

>>> from aq_lib.blocks import MemoryBlocks
>>> from aq_lib.stats.dawid_skene.batches import batches_of
>>> from aq_lib.stats.dawid_skene.labels import FittedCells, task_posteriors
>>> votes = {"task_key": [1, 1, 1, 2, 2, 2], "worker_key": [1, 2, 3] * 2, "given_class": [0, 1, 1, 1, 0, 0]}
>>> tasks = pd.DataFrame({"task_key": [1, 2], "verdict_class": [1, 0], "known_class": None, "n_classes": 2})
>>> tasks = tasks.assign(is_audited=False, sample_class=np.nan)
>>> cells = pd.MultiIndex.from_product([[1, 2, 3], [0, 1], [0, 1]])
>>> controls = cells.to_frame(index=False, name=["worker_key", "given_class", "true_class"]).assign(n=20)
>>> controls = controls.query("worker_key > 1 or given_class == true_class")
>>> workers = pd.DataFrame({"worker_key": [1, 2, 3], "question_key": 1, "n_classes": 2})
>>> mixes = pd.DataFrame(columns=["worker_key", "class_index", "share"])
>>> blocks = MemoryBlocks([batches_of(pd.DataFrame(votes), tasks)])
>>> fitted = FittedCells.of(fit_cells(blocks, controls, workers, mixes, tempering=0))
>>> task_posteriors(*blocks, fitted, tempering=0)["best_class"].tolist()
[0, 1]
"""

import operator
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...progress import Progress
from ..arrays import Floats, distinct
from .audit import calibrate
from .batches import Batch, cell_keys, keys_of, placed
from .calibration import Calibration, probabilities
from .cells import Cells, Fit, exact
from .posterior import cell_sums, expected_counts, held_out_sums, log_posterior

MAX_ROUNDS = 50
# A question has settled when a round moves less than this share of its answers between cells.
TOLERANCE = 1e-4


def fit_cells(
    blocks: Blocks[list[Batch]],
    controls: pd.DataFrame,
    workers: pd.DataFrame,
    mixes: pd.DataFrame,
    tempering: float,
    model: type[Cells] = Cells,
) -> pd.DataFrame:
    """One row per cell. `controls` counts control answers per cell: their truth needs no estimate."""
    keys = blocks.total(keys_of, distinct(cell_keys(controls)), distinct)
    if not len(keys):
        return pd.DataFrame()
    cells = model(keys, workers)
    own_log_prior = cells.own_log_prior(mixes)
    blocks = blocks.map(partial(placed, keys=keys, own_log_prior=own_log_prior))
    known = np.bincount(np.searchsorted(keys, cell_keys(controls)), controls["n"], len(keys)).astype(
        float, copy=False
    )

    fit, counts = _settled_fit(blocks, cells, known, is_blind=False)
    has_audit = blocks.total(lambda batches: sum(batch.is_audited for batch in batches), 0) > 0
    blind = _settled_fit(blocks, cells, known, is_blind=True)[0] if has_audit else fit
    held_out, held_out_square, doubt = _summed(
        blocks, partial(held_out_sums, fit=fit), (3, len(keys)), is_blind=False
    )
    row_weight = cells.row_weight(counts)
    calibration = calibrate(blocks, cells, fit, row_weight, tempering)
    evidence = partial(_calibrated_counts, fit=fit, calibration=calibration, tempering=tempering)
    (calibrated,) = _summed(blocks, evidence, (1, len(keys)), is_blind=False)
    (n_known,) = _summed(blocks, _known_counts, (1, len(keys)), is_blind=False)
    for of_controls_too in (held_out, held_out_square, calibrated, n_known):
        of_controls_too += known
    del known
    return pd.DataFrame(
        {
            "worker_key": cells.worker,
            "given_class": cells.given,
            "true_class": np.where(cells.is_other, np.float32(np.nan), cells.true),
            **vars(fit),
            **vars(calibration),
            "blind_log_likelihood": blind.log_likelihood,
            "blind_log_prior": blind.log_prior,
            "own_log_prior": own_log_prior,
            "row_weight": row_weight,
            "worker_accuracy": cells.ability(counts),
            "calibrated_accuracy": cells.ability(calibrated),
            "n": counts,
            "n_known": n_known,
            "held_out": held_out,
            "held_out_square": held_out_square,
            "doubt": doubt,
        },
        copy=False,
    )


def _calibrated_counts(batch: Batch, fit: Fit, calibration: Calibration, tempering: float) -> Floats:
    """Per cell: the answers under calibrated probabilities."""
    truth = probabilities(batch, log_posterior(batch, fit), calibration, tempering)
    return cell_sums(batch, batch.vote_cells, exact(truth))[None]


def _known_counts(batch: Batch) -> Floats:
    """Per cell: the answers whose truth is known."""
    cells = batch.vote_cells if batch.is_known else batch.vote_cells[:0]
    return cell_sums(batch, cells, np.ones(1))[None]


def _settled_fit(
    blocks: Blocks[list[Batch]], cells: Cells, known: Floats, is_blind: bool
) -> tuple[Fit, Floats]:
    """Each question stops when its own counts settle, so that no other one changes its result."""
    counts, is_moving = np.zeros((2, len(known))), np.ones(cells.question.max() + 1, bool)
    fit, progress = None, Progress("Best labels without the audit" if is_blind else "Best labels")
    for number in range(1, MAX_ROUNDS + 1):
        new = _summed(blocks, partial(expected_counts, fit=fit), counts.shape, is_blind)
        # Controls are picked by hand, so they count as answers but say nothing of how common a class is.
        new[0] += known
        change = np.bincount(cells.question, np.abs(new[0] - counts[0]))
        np.copyto(counts, new, where=is_moving[cells.question])
        del new, fit
        fit, n_answers = cells.maximise(*counts), np.bincount(cells.question, counts[0])
        is_moving &= change > TOLERANCE * n_answers
        moved = np.max(change / np.maximum(n_answers, 1))
        progress.tell(f"round {number} of at most {MAX_ROUNDS} moved {moved:.2%} of the answers")
        if not is_moving.any():
            break
    assert fit is not None
    return fit, counts[0].copy()


def _summed(
    blocks: Blocks[list[Batch]], per_cell: Callable[[Batch], Floats], shape: tuple[int, ...], is_blind: bool
) -> Floats:
    def of_block(batches: list[Batch]) -> Floats:
        sums = np.zeros(shape)
        for batch in batches:
            if batch.teaches(is_blind):
                # Row by row, since indexing both axes at once takes several times as long.
                for row, amounts in zip(sums, per_cell(batch), strict=True):
                    row[batch.cells] += amounts
        return sums

    return blocks.total(of_block, np.zeros(shape), operator.iadd)
