"""A cluster hands these steps a few scopes at a time, so that no table of patterns reaches its driver."""

import numpy as np
import pandas as pd
import pytest

from aq_lib.engines.duckdb import DuckDBEngine
from aq_lib.steps import metrics, plans

SETTINGS = pd.DataFrame(
    {"confidence": [0.95], "bootstrap_samples": [200], "seed": [0], "beta": [1.0]},
)
CLASSES = pd.DataFrame({"scope_key": [1, 1, 2, 2, 3, 3], "label_key": [1, 2] * 3, "scale_rank": np.nan})
# Scope 2 has only lone votes, which fill no cell, and scope 3 only controls, which make no pattern.
PATTERNS = pd.DataFrame(
    [(1, 1, 1, 1, 3, 3, 40), (1, 2, 2, 1, 1, 3, 9), (1, 2, 2, 2, 2, 3, 9), (2, 3, 1, 1, 1, 1, 5)],
    columns=["scope_key", "unit_key", "verdict_key", "label_key", "n_votes", "n_task_votes", "n_tasks"],
).assign(round=1, is_slice=False)
CELLS = pd.DataFrame(
    [
        (1, "vote_vs_verdict", 1, 40, 1, 1, 3),
        (1, "vote_vs_verdict", 2, 9, 2, 1, 1),
        (1, "vote_vs_verdict", 2, 9, 2, 2, 2),
        (3, "vote_vs_control", 4, 1, 1, 1, 6),
        (3, "vote_vs_control", 5, 1, 2, 1, 2),
    ],
    columns=["scope_key", "comparison", "unit_key", "n_tasks", "reference_key", "assigned_key", "n"],
)
TRUTHS = PATTERNS.assign(
    question_key=PATTERNS["scope_key"],
    is_true=PATTERNS["label_key"] == PATTERNS["verdict_key"],
    n_true=0.9 * PATTERNS["n_tasks"],
    n_classes=2,
    min_measured=np.nan,
    min_correlation=0.0,
)


class AllAtOnce(DuckDBEngine):
    """Its tables are frames."""

    def read(self, table):
        return table

    def write(self, rows, schema):
        return rows[list(schema)].sort_values(list(schema), ignore_index=True)


class KeyByKey(AllAtOnce):
    def read(self, table):
        assert table is SETTINGS or table is CLASSES, "This table grows with the votes."
        return table

    def write_by_key(self, key, tables, work, schema):
        values = sorted({value for table in tables for value in table[key]})
        return self.write(
            pd.concat(work(*(table[table[key] == value] for table in tables)) for value in values), schema
        )


@pytest.mark.parametrize(
    ("module", "step", "tables", "keys"),
    [
        (metrics, metrics.estimate_metrics, [SETTINGS, CELLS, PATTERNS, CLASSES], {1, 2, 3}),
        (metrics, metrics.resample_prevalence, [SETTINGS, PATTERNS], {1, 2}),
        (plans, plans.plan_overlap, [TRUTHS], {1, 2}),
    ],
)
def test_one_key_at_a_time_gives_the_same_rows(monkeypatch, module, step, tables, keys):
    found = []
    for engine in (AllAtOnce, KeyByKey):
        monkeypatch.setattr(module, "engine_for", engine)
        found.append(step(None, *tables))
    assert set(found[0].iloc[:, 0]) == keys
    pd.testing.assert_frame_equal(*found, check_dtype=False)
