"""Spark gives DuckDB's marts: the demo in dbt's own session, and awkward and real data through Spark Connect.

Only `make test-spark` runs this.
"""

from contextlib import ExitStack

import duckdb
import pytest

from cases import MARTS
from engines import (
    AWKWARD_SETTINGS,
    assert_same_rows,
    awkward_inputs,
    project_with,
    with_designs,
)
from harness import ROOT, build, run_dbt
from reports import content_of, report, written
from spark_cluster import ENVIRONMENT, WORKERS, connect_server, running_cluster, spark_profile
from webhook import lines_of, webhook

QUICK_START = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m -XX:+UseSerialGC"
# On so few rows, compiling and planning take longer than they save. The benchmark keeps Spark's defaults.
FOR_FEW_ROWS = {
    "spark.driver.extraJavaOptions": QUICK_START,
    "spark.executor.extraJavaOptions": QUICK_START,
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.maxPlanStringLength": "1000",
    "spark.sql.ui.explainMode": "simple",
}
# The larger project fills every mart.
NOT_IN_THE_DEMO = [
    "aq_boxes",
    "aq_systems",
    "aq_system_differences",
    "aq_deliveries",
    "aq_input_warnings",
    "aq_judge_confusion",
    "aq_judge_labels",
    "aq_judges",
    "aq_rankings",
    "aq_slices",
    "aq_spans",
]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        running_cluster(tmp_path_factory.mktemp("cluster")) as running,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        yield running


def tell_and_export(directory, project):
    options = ["--project-dir", project, "--profiles-dir", directory, "--notices"]
    with webhook() as server:
        run = report(
            directory, *options, "--output", "own.html", "--export", "own", AQ_WEBHOOK_URL=server.url
        )
    (directory / "errors.txt").write_text(run.stderr if run.returncode else "")
    (directory / "posted.txt").write_text("\n".join(lines_of(server)))


def on_spark(directory, cluster, project, through_connect):
    spark = cluster.settings(directory) | FOR_FEW_ROWS
    with ExitStack() as stack:
        if through_connect:
            spark = {"spark.remote": stack.enter_context(connect_server(cluster, spark))}
        built = run_dbt(directory, ["build", *spark_profile(directory, spark)], project, cold=True)
        # The catalogue of tables lasts only as long as the server.
        if through_connect:
            tell_and_export(directory, project)
    # The workers name a folder of logs after each application, and the names follow time.
    return built, max(path.name for path in cluster.directory.glob("worker*/app-*"))


@pytest.fixture(scope="module")
def demo(tmp_path_factory, cluster):
    directory = tmp_path_factory.mktemp("demo")
    return build(directory / "duckdb"), *on_spark(directory, cluster, ROOT, through_connect=False)


@pytest.fixture(scope="module")
def larger(tmp_path_factory, cluster):
    """A consumer's project, with a missed gate."""
    directory, inputs = tmp_path_factory.mktemp("larger"), with_designs(awkward_inputs(400))
    for name, rows in inputs.items():
        rows.to_parquet(directory / f"{name}.parquet", index=False)
    project = project_with(
        directory / "project",
        {f"models/my_{name}.sql": f"select * from parquet.`{directory / name}.parquet`" for name in inputs},
        vars={name: f"my_{name}" for name in inputs} | AWKWARD_SETTINGS,
    )
    on_duckdb = build(directory / "duckdb", **inputs, **AWKWARD_SETTINGS)
    return on_duckdb, *on_spark(directory, cluster, project, through_connect=True)


@pytest.mark.parametrize("mart", MARTS)
@pytest.mark.parametrize("project", ["demo", "larger"])
def test_mart_equals_duckdbs(request, project, mart):
    on_duckdb, built, _ = request.getfixturevalue(project)
    assert built.status(mart) == "success", built.output[-20000:]
    folder = built.directory / "warehouse" / "aq.db" / mart
    found, expected = duckdb.read_parquet(f"{folder}/*.parquet").df(), on_duckdb.table(mart)
    assert (len(expected) == 0) == (project == "demo" and mart in NOT_IN_THE_DEMO)
    assert_same_rows(found, expected)


def test_the_demo_passes(demo):
    assert "paper_example, period all: PASS" in demo[1].succeeded().output


def test_a_missed_gate_fails_the_build(larger):
    assert larger[1].returncode == 1
    assert larger[1].status("aq_gates_hold") == "fail"


def test_the_report_the_export_and_the_notices_are_duckdbs(larger):
    on_duckdb, folder = larger[0], larger[1].directory
    assert (folder / "errors.txt").read_text() == ""
    assert content_of(folder / "own.html") == content_of(written(on_duckdb.directory))
    for mart in MARTS:
        assert_same_rows(duckdb.read_parquet(f"{folder}/own/{mart}.parquet").df(), on_duckdb.table(mart))
    assert len((folder / "posted.txt").read_text().splitlines()) == len(on_duckdb.table("aq_notices"))


@pytest.mark.parametrize("project", ["demo", "larger"])
def test_both_workers_ran_python(request, cluster, project):
    application = request.getfixturevalue(project)[2]
    for number in range(WORKERS):
        logs = (cluster.directory / f"worker{number}" / application).glob("*/stderr")
        assert any("Starting Python task" in path.read_text() for path in logs)
