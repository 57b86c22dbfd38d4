"""The steps of spans: one finds the best spans, and the others measure."""

from typing import Any

import numpy as np

from ..catalogue import GRADED_COLUMNS
from ..engines import Table, engine_for
from ..stats.arrays import groups
from ..stats.graded.answers import Scopes
from ..stats.spans.best import best_spans
from ..stats.spans.metrics import scope_metrics
from ..stats.spans.sets import Block
from ..stats.spans.workers import worker_evidence, worker_scores
from .metrics import bootstrap_of

SPANS = (
    {"task_key": "bigint"}
    | dict.fromkeys(["round", "span_start", "span_end", "label_key", "n_votes"], "integer")
    | dict.fromkeys(["probability", "task_probability"], "double")
    | dict.fromkeys(["is_verdict", "is_best", "is_blind", "is_tie"], "boolean")
)


def fit_spans(
    session: Any, settings: Table, answers: Table, marks: Table, labels: Table, workers: Table, tasks: Table
) -> Table:
    engine = engine_for(session)
    tempering = float(engine.read(settings)["tempering"].iloc[0])
    questions = groups(engine.read(labels).sort_values(["question_key", "label_key"]), ["question_key"])
    keys = {int(own["question_key"][0]): own["label_key"].astype(np.int64) for own in questions}
    blocks = engine.split([answers, marks], Block.of_marks, tasks)
    return engine.write_blocks(best_spans(blocks, keys, engine.read(workers), tempering), SPANS)


def measure_spans(
    session: Any, settings: Table, answers: Table, sides: Table, scopes: Table, tasks: Table
) -> Table:
    engine = engine_for(session)
    blocks, bootstrap = (
        engine.split([answers, sides], Block.of_sides, tasks),
        bootstrap_of(engine.read(settings).iloc[0]),
    )
    return engine.write(
        scope_metrics(blocks, Scopes(engine.read(scopes)), bootstrap), GRADED_COLUMNS["metrics"]
    )


def score_workers(session: Any, answers: Table, sides: Table, scopes: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    blocks = engine.split([answers, sides], Block.of_sides, tasks)
    return engine.write(worker_scores(blocks, Scopes(engine.read(scopes))), GRADED_COLUMNS["scores"])


def weigh_workers(session: Any, answers: Table, sides: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    return engine.write(
        worker_evidence(engine.split([answers, sides], Block.of_sides, tasks)), GRADED_COLUMNS["evidence"]
    )
