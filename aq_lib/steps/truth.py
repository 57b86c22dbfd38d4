"""The steps of the Dawid-Skene model: one fits it, and one applies it to every task."""

from functools import partial
from typing import Any

from ..engines import Table, engine_for
from ..stats.dawid_skene.batches import batches_of
from ..stats.dawid_skene.fit import FittedCells, fit_cells, task_posteriors

CELLS = (
    dict.fromkeys(["worker_key", "given_class", "true_class"], "integer")
    | dict.fromkeys(["log_likelihood", "log_prior", "own_log_prior", "worker_accuracy"], "double")
    | dict.fromkeys(["n", "held_out", "held_out_square", "doubt"], "double")
)
POSTERIORS = {
    "task_key": "bigint",
    "best_class": "integer",
    "best_probability": "double",
    "verdict_probability": "double",
}


def fit_confusions(
    session: Any, votes: Table, truths: Table, controls: Table, workers: Table, mixes: Table, tasks: Table
) -> Table:
    engine = engine_for(session)
    blocks = engine.split([votes, truths], batches_of, tasks)
    own_mixes = engine.read(mixes).query("~may_be_escalated")
    return engine.write(fit_cells(blocks, engine.read(controls), engine.read(workers), own_mixes), CELLS)


def infer_labels(session: Any, votes: Table, truths: Table, confusions: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    infer = partial(task_posteriors, fitted=FittedCells.of(engine.read(confusions)))
    return engine.write_blocks(engine.split([votes, truths], infer, tasks), POSTERIORS)
