"""Fitting the model, and applying a fit to tasks.

Worker 1 is outvoted on both tasks. But controls show that worker 1 is right and that the others toss coins:

>>> from aq_lib.blocks import MemoryBlocks
>>> votes = {"task_key": [1, 1, 1, 2, 2, 2], "worker_key": [1, 2, 3] * 2, "given_class": [0, 1, 1, 1, 0, 0]}
>>> tasks = pd.DataFrame({"task_key": [1, 2], "verdict_class": [1, 0], "known_class": None, "n_classes": 2})
>>> cells = pd.MultiIndex.from_product([[1, 2, 3], [0, 1], [0, 1]])
>>> controls = cells.to_frame(index=False, name=["worker_key", "given_class", "true_class"]).assign(n=20)
>>> controls = controls.query("worker_key > 1 or given_class == true_class")
>>> workers = pd.DataFrame({"worker_key": [1, 2, 3], "question_key": 1, "n_classes": 2})
>>> mixes = pd.DataFrame(columns=["worker_key", "class_index", "share"])
>>> blocks = MemoryBlocks([batches_of(pd.DataFrame(votes), tasks)])
>>> fitted = FittedCells.of(fit_cells(blocks, controls, workers, mixes))
>>> task_posteriors(pd.DataFrame(votes), tasks, fitted)["best_class"].tolist()
[0, 1]
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ..arrays import Floats, Ints, totals
from .batches import Batch, batches_of, cell_keys, keys_of, placed
from .cells import Cells, Fit
from .posterior import best_labels, expected_counts, held_out_sums

MAX_ROUNDS = 50
# A question has settled when a round moves less than this share of its answers between cells.
TOLERANCE = 1e-4


def fit_cells(
    blocks: Blocks[list[Batch]], controls: pd.DataFrame, workers: pd.DataFrame, mixes: pd.DataFrame
) -> pd.DataFrame:
    """One row per cell. `controls` counts control answers per cell: their truth needs no estimate."""
    keys = np.unique(np.concatenate([cell_keys(controls), *blocks.gather(keys_of)]))
    if not len(keys):
        return pd.DataFrame()
    cells = Cells(keys, workers)
    own_log_prior = cells.own_log_prior(mixes)
    blocks = blocks.map(partial(placed, keys=keys, own_log_prior=own_log_prior))
    known = np.bincount(np.searchsorted(keys, cell_keys(controls)), controls["n"], len(keys)).astype(float)

    fit, counts = _settled_fit(blocks, cells, known)
    held_out, held_out_square, doubt = _summed(blocks, partial(held_out_sums, fit=fit), (3, len(keys)))
    return pd.DataFrame(
        {
            "worker_key": cells.worker,
            "given_class": cells.given,
            "true_class": np.where(cells.is_other, np.nan, cells.true),
            "log_likelihood": fit.log_likelihood,
            "log_prior": fit.log_prior,
            "own_log_prior": own_log_prior,
            "worker_accuracy": cells.ability(counts),
            "n": counts,
            "held_out": held_out + known,
            "held_out_square": held_out_square + known,
            "doubt": doubt,
        }
    )


def _settled_fit(blocks: Blocks[list[Batch]], cells: Cells, known: Floats) -> tuple[Fit, Floats]:
    """Each question stops when its own counts settle, so that no other one changes its result."""
    counts, is_moving = np.zeros((2, len(known))), np.ones(len(known), bool)
    fit = None
    for _ in range(MAX_ROUNDS):
        new = _summed(blocks, partial(expected_counts, fit=fit), counts.shape)
        # Controls are picked by hand, so they count as answers but say nothing of how common a class is.
        new[0] += known
        change = totals(cells.question, np.abs(new[0] - counts[0]))
        counts = np.where(is_moving, new, counts)
        fit = cells.maximise(*counts)
        is_moving &= change > TOLERANCE * totals(cells.question, counts[0])
        if not is_moving.any():
            break
    assert fit is not None
    return fit, counts[0]


def _summed(
    blocks: Blocks[list[Batch]], per_cell: Callable[[Batch], Floats], shape: tuple[int, ...]
) -> Floats:
    def of_block(batches: list[Batch]) -> Floats:
        sums = np.zeros(shape)
        for batch in batches:
            if batch.teaches:
                sums[:, batch.cells] += per_cell(batch)
        return sums

    return sum(blocks.gather(of_block), np.zeros(shape))


@dataclass(frozen=True)
class FittedCells:
    """What a task's posterior needs of the rows of `fit_cells`."""

    keys: Ints
    fit: Fit
    own_log_prior: Floats

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        keys = cell_keys(rows)
        order = np.argsort(keys)
        likelihood, prior, own_prior = (
            rows[name].to_numpy(float)[order] for name in ("log_likelihood", "log_prior", "own_log_prior")
        )
        return cls(keys[order], Fit(likelihood, prior), own_prior)


def task_posteriors(votes: pd.DataFrame, tasks: pd.DataFrame, fitted: FittedCells) -> pd.DataFrame:
    """One row per task: its likeliest class, and the probabilities of that and of its verdict."""
    batches = placed(batches_of(votes, tasks), fitted.keys, fitted.own_log_prior)
    return pd.concat(best_labels(batch, fitted.fit) for batch in batches)
