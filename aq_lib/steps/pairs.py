"""The step behind aq_worker_pairs."""

from functools import partial

import numpy as np
import pandas as pd

from .. import limits
from ..engines import Engine, Part, Table
from ..settings import Settings
from ..stats import pairs
from ..stats.arrays import Ints

PAIR_CELLS = dict.fromkeys(pairs.KEYS, "integer") | {"n": "bigint"}


def count_pair_cells(
    engine: Engine, settings: Settings, *, scopes: Table, skills: Table, votes: Table
) -> Table:
    sizes = engine.read(scopes, ["question_key", "n_votes", "n_vote_pairs"], is_whole_project=True)
    workers = engine.read(
        skills, ["question_key", "worker_key", "n_votes", "mv_n_answers"], is_whole_project=True
    )
    paired = within_budget(workers[workers["mv_n_answers"] >= settings.min_shared_tasks], sizes)
    if len(paired):
        first = engine.select(votes, ["task_key", "worker_key", "label_key"], round=1)
        blocks = engine.split([first], lambda rows: pairs.in_order(rows[np.isin(rows["worker_key"], paired)]))
        if (is_full := pairs.full_slots(blocks, settings.min_shared_tasks, len(paired))).any():
            return engine.write(Part("cells", blocks.map(partial(pairs.cells, is_full=is_full)), PAIR_CELLS))
    return engine.write(Part("cells", pd.DataFrame(), PAIR_CELLS))


def within_budget(workers: pd.DataFrame, sizes: pd.DataFrame) -> Ints:
    """A task with n votes has n (n - 1) / 2 pairs, so past a budget only the busiest workers are paired."""
    n_votes, n_pairs = (
        sizes.set_index("question_key")[name].astype(float) for name in ("n_votes", "n_vote_pairs")
    )
    budget = n_votes * np.sqrt(
        np.maximum(limits.PAIR_BUDGET, limits.PAIR_BUDGET_PER_VOTE * n_votes) / np.maximum(n_pairs, 1)
    )
    ordered = workers.sort_values(["n_votes", "worker_key"], ascending=[False, True])
    before = ordered.groupby("question_key")["n_votes"].cumsum() - ordered["n_votes"]
    return ordered["worker_key"][before < ordered["question_key"].map(budget)].to_numpy(np.int64)
