"""The steps of the Dawid-Skene model: one fits it, and one applies it to every task."""

from functools import partial
from typing import Any

from ..engines import Table, engine_for
from ..stats.dawid_skene.batches import batches_of
from ..stats.dawid_skene.fit import fit_cells
from ..stats.dawid_skene.labels import FittedCells, task_posteriors

CELLS = (
    dict.fromkeys(["worker_key", "given_class", "true_class"], "integer")
    | dict.fromkeys(["log_likelihood", "log_prior", "blind_log_likelihood", "blind_log_prior"], "double")
    | dict.fromkeys(
        ["own_log_prior", "row_weight", "posterior_weight", "share_weight", "class_bias"], "double"
    )
    | dict.fromkeys(["worker_accuracy", "calibrated_accuracy", "n", "n_known"], "double")
    | dict.fromkeys(["held_out", "held_out_square", "doubt"], "double")
)
POSTERIORS = {
    "task_key": "bigint",
    "best_class": "integer",
    "best_probability": "double",
    "blind_class": "integer",
    "audit_gain": "double",
}


def fit_confusions(
    session: Any,
    settings: Table,
    votes: Table,
    truths: Table,
    controls: Table,
    workers: Table,
    mixes: Table,
    tasks: Table,
) -> Table:
    engine = engine_for(session)
    blocks = engine.split([votes, truths], batches_of, tasks)
    own_mixes = engine.read(mixes).query("~may_be_escalated")
    tempering = float(engine.read(settings)["tempering"].iloc[0])
    cells = fit_cells(blocks, engine.read(controls), engine.read(workers), own_mixes, tempering)
    return engine.write(cells, CELLS)


def infer_labels(
    session: Any, settings: Table, votes: Table, truths: Table, confusions: Table, tasks: Table
) -> Table:
    engine = engine_for(session)
    tempering = float(engine.read(settings)["tempering"].iloc[0])
    infer = partial(task_posteriors, fitted=FittedCells.of(engine.read(confusions)), tempering=tempering)
    return engine.write_blocks(engine.split([votes, truths], infer, tasks), POSTERIORS)
