"""dbt's everyday commands. The tests share a project, and run in order."""

import shutil

import duckdb
import pandas as pd
import pytest

from cases import MARTS, votes
from engines import assert_same_rows
from harness import build
from postgres_server import cursor_on
from reports import content_of, written

GOOD = votes([["=a", "=a", "=a"], ['é "b", c'] * 3, ["=a", "=a", 'é "b", c']] * 30)
GOOD["vendor"] = GOOD["worker_id"].map({"w0": "north"}).fillna("south")
GOOD["task_text"] = "Two\nlines of " + GOOD["task_id"]
SETTINGS = {"aq_slices": ["vendor"]}
WORSE = votes("ab,ba,ab,aa").assign(vendor="north")


@pytest.fixture(scope="module")
def built(site):
    site.load(GOOD)
    site.dbt("build", **SETTINGS).succeeded()
    shutil.copytree(site.directory / "target", site.directory / "state")
    return site


def n_entries(site):
    return site.table("aq_history")["build_id"].nunique()


def test_the_report_and_the_export_are_duckdbs(built, tmp_path):
    plain = build(tmp_path, aq_annotations=GOOD, **SETTINGS).succeeded()
    command = ["run-operation", "aq_export", "--args", f"{{directory: '{tmp_path / 'macro'}', format: csv}}"]
    build(tmp_path, command).succeeded()
    for limit in (["--project", "default"], ["--slice", "vendor=north"]):
        page = written(tmp_path, "--project-dir", built.project, *limit, name="own.html")
        assert content_of(page) == content_of(written(tmp_path, *limit))

    run = built.report("--export", tmp_path / "own", "--format", "csv")
    assert run.returncode == 0, run.stderr
    assert sorted(path.stem for path in (tmp_path / "own").iterdir()) == sorted(["aq_build", *MARTS])
    for mart in MARTS:
        assert_same_rows(*(pd.read_csv(tmp_path / folder / f"{mart}.csv") for folder in ("own", "macro")))
    assert "'=a" in set(pd.read_csv(tmp_path / "own" / "aq_tasks.csv")["verdict"]) - set(
        plain.table("aq_tasks")["verdict"]
    )
    assert duckdb.read_csv(tmp_path / "own" / "aq_build.csv").df()["is_current"].all()


def test_selecting_a_sources_children_checks_the_settings(built):
    run = built.dbt("run", "--select", "source:raw.labels+", aq_confidense=0.9, **SETTINGS)
    assert run.returncode == 1 and "aq_confidense is not a setting" in run.output


def test_old_figures_are_neither_stamped_as_new_nor_mixed_with_new_ones(built):
    before, n = {name: built.table(name) for name in ("aq_scorecard", "aq_queue")}, n_entries(built)
    built.load(WORSE)
    built.dbt("run", "--select", "+tag:aq_workers", **SETTINGS).succeeded()
    run = built.dbt("run", "--select", "annotation_quality.marts", **SETTINGS).succeeded()
    assert "would mix two readings" in run.output and "period all:" not in run.output
    for name, rows in before.items():
        pd.testing.assert_frame_equal(built.table(name), rows)
    assert n_entries(built) == n
    stamps = built.table("int_aq__stamps").set_index("mart")["read_at"]
    assert before["aq_scorecard"]["built_at"][0] == stamps["aq_scorecard"] < stamps["aq_workers"]

    limited = built.dbt("build", "--select", "aq_gates", aq_gates={"fleiss_kappa": 0.99}, **SETTINGS)
    assert limited.returncode == 1 and "aq_gates would mix" in limited.output


def test_a_build_that_fails_in_one_mart_is_recorded_by_its_retry(built):
    n = n_entries(built)
    built.load(GOOD)
    built.execute(f"drop table {built.schema}_raw.switch")
    failed = built.dbt("build", **SETTINGS)
    assert (failed.status("aq_queue"), failed.status("aq_scorecard"), n_entries(built)) == (
        "error",
        "success",
        n,
    )
    built.execute(f"create table {built.schema}_raw.switch (n integer)")
    built.dbt("retry", **SETTINGS).succeeded()
    assert n_entries(built) == n + 1


def test_a_changed_limit_builds_on_another_targets_tables(built):
    n, state = n_entries(built), ["--defer", "--state", built.directory / "state", "--target", "dev"]
    run = built.dbt(
        "run", "--select", "aq_gates+", *state, aq_gates={"fleiss_kappa": 0.99}, **SETTINGS
    ).succeeded()
    assert "period all: FAIL" in run.output
    assert set(built.table("aq_history", "_dev")["threshold"]) == {0.99} and n_entries(built) == n
    assert set(built.table("aq_scorecard", "_dev")["built_at"]) == set(
        built.table("aq_scorecard")["built_at"]
    )

    built.dbt(
        "build", "--select", "state:modified+", *state, aq_gates={"fleiss_kappa": 0.1}, **SETTINGS
    ).succeeded()
    assert set(built.table("aq_gates", "_dev").query("gate == 'fleiss_kappa'")["threshold"]) == {0.1}


def test_docs_generate(built):
    built.dbt("docs", "generate", **SETTINGS).succeeded()
    assert "aq_history" in (built.directory / "target" / "catalog.json").read_text()


def test_a_rebuild_on_postgres_keeps_views_grants_and_readers(built):
    if built.schema.startswith("duckdb"):
        pytest.skip("DuckDB has no grants, and no reader during a build.")
    mart = f"{built.schema}.aq_tasks"
    built.execute(
        f"create view {built.schema}.mine as select * from {mart}; grant select on {mart} to viewer"
    )
    built.load(WORSE)
    with cursor_on(built.output) as reader:
        reader.execute("set transaction isolation level repeatable read; select 1")
        built.dbt("build", "--full-refresh", **SETTINGS).succeeded()
        reader.execute(f"select count(*) from {mart}")
        assert reader.fetchone() == (90,)
    assert len(built.table("mine")) == 4
    assert built.query(f"select has_table_privilege('viewer', '{mart}', 'select') as may")["may"][0]


def test_an_empty_run_leaves_the_history_and_does_not_pass_for_a_build(built):
    n = n_entries(built)
    built.dbt("build", "--empty", **SETTINGS).succeeded()
    assert (len(built.table("aq_scorecard")), n_entries(built)) == (0, n)
    assert set(built.table("int_aq__stamps")["pending"]) == {"was run with --empty"}
