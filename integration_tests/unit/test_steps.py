"""The steps on a real DuckDB, without dbt: tables of any size come back typed, and blocks change nothing."""

from functools import partial

import duckdb
import numpy as np
import pandas as pd
import pytest
from crowdkit.aggregation import DawidSkene

from aq_lib import progress
from aq_lib.blocks import MemoryBlocks
from aq_lib.engines import Part, base, engine_for
from aq_lib.kinds.choice import Choice
from aq_lib.kinds.kind import Work
from aq_lib.settings import Settings
from aq_lib.stats import pairs
from aq_lib.stats.dawid_skene.batches import batches_of
from aq_lib.stats.dawid_skene.fit import fit_cells
from aq_lib.steps.pairs import count_pair_cells
from simulator import Period, crowd, simulate

pytestmark = pytest.mark.filterwarnings("ignore:The copy keyword::crowdkit.*")

RUN = simulate([Period(crowd(6, 0.55, 0.95), tasks=3000, votes=3, shares={"0": 0.5, "1": 0.3, "2": 0.2})])
VOTES = pd.DataFrame(
    {
        "task_key": RUN.annotations["task_id"].str[1:].astype(int),
        "worker_key": RUN.annotations["worker_id"].str[1:].astype(int),
        "given_class": RUN.annotations["label"].astype(int),
    }
)


@pytest.fixture
def session():
    with duckdb.connect() as connection:
        connection.from_df(VOTES).create("votes")
        yield connection


def fitted(session):
    engine = engine_for(session)
    verdicts = session.sql(
        "select task_key, 1 as round, 1 as question_key, count(*) as n_votes, min(given_class) + 1 as "
        "verdict_key, null::int as expert_key, null::int as known_key, true as is_as_submitted, false as "
        "is_audited, false as is_sampled, 1.0 as weight from votes group by 1"
    )
    votes = session.sql("select task_key, 1 as round, worker_key, given_class + 1 as label_key from votes")
    labels = pd.DataFrame({"label_key": [1, 2, 3], "label": list("012"), "class_index": range(3)})
    labels = labels.assign(question_key=1, is_class=True, n_classes=3)
    workers = pd.DataFrame({"worker_key": range(1, 7), "question_key": 1, "smoothed_accuracy": 0.7})
    no_controls = lambda _: MemoryBlocks([])  # noqa: E731
    work = Work(
        Settings(tempering=0),
        [],
        labels,
        workers,
        partial(engine.split, [votes, verdicts]),
        no_controls,
        no_controls,
        no_controls,
    )
    return pd.concat(dict(Choice().aggregate(work))["tasks"]).sort_values("task_key", ignore_index=True)


def test_best_labels_are_crowdkits_when_the_priors_hardly_count(session):
    theirs = DawidSkene(n_iter=100).fit_predict_proba(VOTES.set_axis(["task", "worker", "label"], axis=1))
    ours = fitted(session)
    assert (ours["best_key"].to_numpy() - 1 == theirs.idxmax(axis=1)).mean() > 0.99
    assert np.abs(ours["probability"].to_numpy() - theirs.max(axis=1)).mean() < 0.01


def test_the_size_of_blocks_does_not_move_the_fit(session, monkeypatch):
    whole = fitted(session)
    monkeypatch.setattr(base, "ROWS_PER_BLOCK", 2100)
    pd.testing.assert_frame_equal(fitted(session), whole, check_exact=True)


def test_pairs_are_counted_across_blocks(session, monkeypatch):
    # No pair meets 500 times within one block.
    monkeypatch.setattr(base, "ROWS_PER_BLOCK", 2100)
    votes = session.sql("select task_key, worker_key, given_class as label_key, 1 as round from votes")
    whole = "select 1 as question_key, true as is_whole_project, count(*) as n_votes"
    scopes = session.sql(f"{whole}, count(*) as n_vote_pairs from votes")
    skills = session.sql(f"{whole}, count(*) as mv_n_answers, worker_key from votes group by all")
    tables = {"scopes": scopes, "skills": skills, "votes": votes}
    cells = count_pair_cells(engine_for(session), Settings(min_shared_tasks=500), **tables).df()
    pairs = VOTES.merge(VOTES, on="task_key").query("worker_key_x < worker_key_y")
    expected = pairs.groupby(["worker_key_x", "worker_key_y"]).size()
    assert (
        cells.groupby(["worker_key", "other_key"])["n"].sum().to_dict() == expected[expected >= 500].to_dict()
    )


@pytest.mark.parametrize("rows", [pd.DataFrame(), pd.DataFrame({"key": [np.nan], "name": [None]})])
def test_columns_without_values_keep_their_types(session, rows):
    table = (
        engine_for(session)
        .write(Part("own", rows, {"key": "integer", "name": "string"}))
        .project("key, name")
    )
    assert (table.types, table.fetchall()) == (["INTEGER", "VARCHAR"], [(None, None)] * len(rows))


def test_pairs_counted_in_small_chunks_equal_a_join(monkeypatch):
    monkeypatch.setattr(pairs, "MEETINGS_AT_ONCE", 50)
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "task_key": np.arange(600) // 10,
            "worker_key": np.arange(600) % 13,
            "label_key": rng.integers(3, size=600),
        }
    )
    joined = rows.merge(rows, on="task_key").query("worker_key_x < worker_key_y")
    joined = joined[joined.groupby(["worker_key_x", "worker_key_y"]).transform("size") >= 35]
    expected = joined.value_counts(["worker_key_x", "worker_key_y", "label_key_x", "label_key_y"])
    votes = pairs.in_order(rows)
    found = pairs.cells(votes, pairs.slot_counts(votes, 35, pairs.MAX_SLOT_BITS) >= 35).set_index(pairs.KEYS)[
        "n"
    ]
    assert 0 < len(expected) < 78 * 9 and found.to_dict() == expected.to_dict()


def test_a_long_fit_tells_its_rounds(monkeypatch, capsys):
    votes = pd.DataFrame({"task_key": [1, 1], "worker_key": [1, 2], "given_class": [0, 1]})
    tasks = pd.DataFrame({"task_key": [1], "verdict_class": 0, "n_classes": 2, "is_audited": False})
    blocks = MemoryBlocks([batches_of(votes, tasks.assign(known_class=np.nan, sample_class=np.nan))])
    nothing = pd.DataFrame(
        columns=["worker_key", "given_class", "true_class", "n", "class_index", "share"], dtype=int
    )
    workers = votes.assign(question_key=1, n_classes=2)
    for seconds, is_told in [(60, False), (0, True)]:
        monkeypatch.setattr(progress, "QUIET_SECONDS", seconds)
        fit_cells(blocks, nothing, workers, nothing, tempering=0)
        assert ("Best labels: round 1 of" in capsys.readouterr().err) == is_told
