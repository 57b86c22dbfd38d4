"""Inputs of test size fit in one block. Cut into many, they must give every Python model the same rows."""

import pandas as pd
import pytest

from aq_lib.engines import base
from aq_lib.engines.duckdb import DuckDBEngine
from aq_lib.kinds.choice import evidence, shown
from aq_lib.steps import changes
from engines import AWKWARD_SETTINGS, assert_same_rows, awkward_inputs, with_designs
from harness import ROOT, build
from readings import run_model

MODELS = sorted(path.stem for path in ROOT.glob("python_models/*/*.py") if path.parent.name != "read")
SMALL_PROBLEMS = ("problems", "outcomes", "layouts", "audits", "unaudited", "unaudited_parts", "escalations")
SMALL_PROBLEMS += ("reviewed", "unreviewed", "unreviewed_parts", "audited_shares", "reviewed_shares")
# These grow with the votes, but for the rows that a step reads with the condition beside them.
LARGE = {
    **dict.fromkeys(["stg_aq__votes", "int_aq__verdicts", "int_aq__answers"], ()),
    **dict.fromkeys(["int_aq__vote_patterns", "int_aq__unit_cells"], ()),
    **dict.fromkeys(["int_aq__worker_classes", "int_aq__queued_tasks"], ()),
    "stg_aq__audit_parts": [{"is_audited": False, "is_review": each} for each in (False, True)],
    "stg_aq__problems": [{"part": name} for name in SMALL_PROBLEMS]
    + [{"part": "problems", "blocks_pass": True}],
    "stg_aq__spellings": [{"source": "declared"}],
    "stg_aq__vocabulary": [{"part": "tallies"}, {"part": "problems"}],
    "int_aq__labels": [{"is_named": True}, {"is_class": True}],
    "int_aq__control_health": [{"is_suspect": True}],
    "int_aq__fit": [{"part": name} for name in ("evidence", "metrics", "scores", "side_bias")]
    + [{"part": name} for name in ("standings", "habits", "camps", "leads", "severities", "systems")]
    + [{"part": name} for name in ("judge_turnouts", "judge_classes", "check_designs", "rank_widenings")]
    + [
        {"part": "rankings", "judge_key": 0},
        {"part": "rankings", "item_group": 1},
        {"part": "overlap", "n": 1},
        {"part": "controls", "is_suspect": True},
    ],
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("blocks"), **with_designs(awkward_inputs(200)), **AWKWARD_SETTINGS)


def merged(rows, name):
    """Each block has its own cells of pairs and of judges, and members of sets, which SQL puts together."""
    if name == "int_aq__pair_cells":
        return rows.groupby([column for column in rows if column != "n"], as_index=False)["n"].sum()
    if name == "int_aq__fit":
        is_cell, keys = rows["part"] == "judge_cells", [column for column in rows if column != "n_alike"]
        cells = rows[is_cell].round(9).groupby(keys, as_index=False, dropna=False)["n_alike"].sum()
        rows = pd.concat([cells.sort_values(keys), rows[~is_cell]])
    return rows[~(rows.duplicated() & (rows["part"] == "members"))]


@pytest.mark.parametrize("name", MODELS)
def test_small_blocks_give_the_rows_of_one_and_nothing_large_is_read_whole(built, name, monkeypatch):
    read = base.Engine.read

    def read_if_small(engine, table, columns, **equal):
        assert "_aq__" in table.alias and equal in LARGE.get(table.alias, [equal])
        return read(engine, table, columns, **equal)

    monkeypatch.setattr(base.Engine, "read", read_if_small)
    monkeypatch.setattr(base, "ROWS_PER_BLOCK", 900)
    monkeypatch.setattr(evidence, "CELLS_PER_BATCH", 50)
    monkeypatch.setattr(changes, "ROWS_AT_ONCE", 100)
    monkeypatch.setattr(shown, "VOTES_AT_ONCE", 200)
    expected = built.table(name)
    assert len(expected) > 0
    assert_same_rows(merged(run_model(built, name), name), merged(expected, name))


@pytest.mark.parametrize("name", ["int_aq__fit", "int_aq__pair_cells"])
def test_task_keys_may_be_as_wide_as_sparks(built, name, monkeypatch):
    """Spark numbers each partition's rows from 0, and puts the partition's number above bit 33."""
    fetch, partitions = DuckDBEngine.fetch, 7

    def fetch_wide(engine, table):
        rows = fetch(engine, table)
        if "task_key" in rows:
            number, partition = divmod(rows["task_key"].astype("int64"), partitions)
            rows["task_key"] = partition * 2**33 + number
        return rows

    monkeypatch.setattr(DuckDBEngine, "fetch", fetch_wide)
    found = run_model(built, name)
    if "task_key" in found:
        found["task_key"] = found["task_key"] % 2**33 * partitions + found["task_key"] // 2**33
    assert_same_rows(merged(found, name), merged(built.table(name), name))
