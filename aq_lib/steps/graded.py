"""The steps of ratings and of multi-select answers. After its fit, each kind takes the same four."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..blocks import Blocks
from ..catalogue import GRADED_COLUMNS
from ..engines import Table, engine_for
from ..engines.base import Engine
from ..stats.graded.answers import Answers, Scopes, parts_of
from ..stats.graded.kind import Kinds
from ..stats.graded.leniency import Ratings, fit_workers
from ..stats.graded.metrics import scope_metrics
from ..stats.graded.options import MultiSelect
from ..stats.graded.ratings import Rating
from ..stats.graded.ticks import NO_OPTION, fit_options, option_sets
from ..stats.graded.workers import worker_evidence, worker_scores
from .metrics import bootstrap_of
from .truth import CELLS

RATING_FIT = (
    dict.fromkeys(["worker_key", "question_key"], "integer")
    | dict.fromkeys(["leniency", "noise", "leniency_variance", "blind_leniency", "blind_noise"], "double")
    | dict.fromkeys(
        ["usual_error", "shared_variance", "mean", "spread", "fourth_moment", "low", "high", "n_tasks"],
        "double",
    )
    | {"is_informed": "boolean"}
)
BEST = ["best_label", "best_probability", "best_value", "best_value_error", "doubt"]


def fit_ratings(session: Any, answers: Table, workers: Table, tasks: Table) -> Table:
    engine = engine_for(session)
    return engine.write(
        fit_workers(engine.split([answers], Ratings.of, tasks), engine.read(workers)), RATING_FIT
    )


def fit_ticks(
    session: Any, settings: Table, answers: Table, options: Table, workers: Table, tasks: Table
) -> Table:
    engine = engine_for(session)
    tempering = float(engine.read(settings)["tempering"].iloc[0])
    blocks = engine.split([answers], parts_of, tasks)
    cells = fit_options(blocks, option_sets(engine.read(options)), engine.read(workers), tempering)
    return engine.write(cells, CELLS | {"worker_key": "bigint", "question_key": "integer"})


@dataclass(frozen=True)
class Fitted:
    """The answers of one kind, and each question's fitted model."""

    engine: Engine
    blocks: Blocks[list[Answers]]
    kinds: Kinds
    # What its workers' scores have no meaning for.
    void_score: str

    def tasks(self) -> Table:
        kinds = self.kinds

        def described(parts: list[Answers]) -> pd.DataFrame:
            found = []
            for part in parts:
                votes = part.where(~part["is_control"] & (part["round"] > 0))
                if len(votes) and part.question in kinds:
                    keys = {name: votes[name][votes.tasks.starts] for name in ("task_key", "round")}
                    found.append(kinds[part.question].described(votes).assign(**keys))
            rows = pd.concat(found or [pd.DataFrame()], ignore_index=True).reindex(
                columns=list(GRADED_COLUMNS["tasks"])
            )
            return rows.assign(**{name: rows[name].where(rows["round"] == 1) for name in BEST})

        return self.engine.write_blocks(self.blocks.map(described), GRADED_COLUMNS["tasks"])

    def metrics(self, settings: Table, scopes: Table) -> Table:
        bootstrap = bootstrap_of(self.engine.read(settings).iloc[0])
        found = scope_metrics(self.blocks, self.kinds, Scopes(self.engine.read(scopes)), bootstrap)
        return self.engine.write(found[found["label_key"] != NO_OPTION], GRADED_COLUMNS["metrics"])

    def scores(self, scopes: Table) -> Table:
        found = worker_scores(self.blocks, self.kinds, Scopes(self.engine.read(scopes)))
        return self.engine.write(found.drop(columns=self.void_score), GRADED_COLUMNS["scores"])

    def evidence(self) -> Table:
        return self.engine.write(worker_evidence(self.blocks, self.kinds), GRADED_COLUMNS["evidence"])


def ratings(session: Any, answers: Table, fit: Table, points: Table, tasks: Table) -> Fitted:
    engine = engine_for(session)
    kinds = Rating.by_question(engine.read(fit), engine.read(points))
    return Fitted(engine, engine.split([answers], parts_of, tasks), kinds, "micro_f1")


def ticks(session: Any, settings: Table, answers: Table, fit: Table, options: Table, tasks: Table) -> Fitted:
    engine = engine_for(session)
    tempering, sets = float(engine.read(settings)["tempering"].iloc[0]), option_sets(engine.read(options))
    fitted = {
        int(cells["question_key"].iloc[0]): cells for _, cells in engine.read(fit).groupby("question_key")
    }
    kinds = {key: MultiSelect(sets[key], cells, tempering) for key, cells in fitted.items()}
    return Fitted(engine, engine.split([answers], parts_of, tasks), kinds, "mae")
