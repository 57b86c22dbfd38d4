"""The same models on a Spark cluster give DuckDB's marts. Only `make test-spark` runs this."""

import json
from dataclasses import replace

import duckdb
import pandas as pd
import pytest
from cluster import ENVIRONMENT, HOST, WORKERS, running_cluster

from cases import MARTS
from harness import ROOT, run_dbt
from simulator import Controls, Period, Reannotation, Worker, crowd, simulate

DIALECTS = "{{ \"'%s'\" if target.type == 'duckdb' else 'parquet.`%s`' }}"
AWKWARD_LABELS = {"it's": 0.5, "Café \\ ${x}": 0.3, "1.0": 0.2}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with (
        running_cluster(tmp_path_factory.mktemp("cluster")) as running,
        pytest.MonkeyPatch.context() as patch,
    ):
        for name, value in ENVIRONMENT.items():
            patch.setenv(name, value)
        yield running


def on_both_engines(directory, cluster, project, *options):
    """Builds the project on DuckDB and on the cluster."""
    quick_start = "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=512m"
    spark = {
        "spark.master": cluster.url,
        "spark.driver.host": HOST,
        "spark.driver.memory": "3g",
        "spark.executor.memory": "2g",
        "spark.driver.extraJavaOptions": quick_start,
        "spark.executor.extraJavaOptions": quick_start,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.locality.wait": "0",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": str(WORKERS),
        "spark.sql.catalogImplementation": "in-memory",
        "spark.sql.warehouse.dir": str(directory / "warehouse"),
    }
    outputs = {
        "duckdb": {"type": "duckdb", "path": "{{ env_var('AQ_DATABASE') }}"},
        "spark": {
            "type": "aqspark",
            "method": "session",
            "host": HOST,
            "schema": "aq",
            "server_side_parameters": spark,
        },
    }
    (directory / "profiles.yml").write_text(
        json.dumps({"annotation_quality": {"target": "duckdb", "outputs": outputs}})
    )
    builds = []
    for target in outputs:
        (directory / target).mkdir()
        arguments = ["build", "--profiles-dir", str(directory), "--target", target, *options]
        builds.append(run_dbt(directory / target, arguments, project, cold=True))
    return builds


@pytest.fixture(scope="module")
def demo(tmp_path_factory, cluster):
    return on_both_engines(tmp_path_factory.mktemp("demo"), cluster, ROOT)


@pytest.fixture(scope="module")
def larger(tmp_path_factory, cluster):
    """A consumer's project: ties, many classes, a scale, a judge, relabels, odd text and a missed gate."""
    directory = tmp_path_factory.mktemp("larger")
    pool = [*crowd(40, 0.7, 0.95), Worker("judge"), Worker("spammer", bias=1, bias_label="it's", seconds=2)]
    week = Period(pool, 5000, 4, AWKWARD_LABELS)
    weeks = [week] * 5 + [replace(week, workers=crowd(40, 0.6, 0.8))]
    options = {
        "controls": Controls(),
        "page_size": 5,
        "expert_rate": 0.05,
        "reannotation": Reannotation(days=14),
    }
    scale = simulate(weeks, project="scale", **options)
    usual = Period(crowd(20), 1500, 3, {f"c{n}": 1 / n for n in range(1, 31)})
    other_team = Period(crowd(4, first=21), 300, 2, {"c1": 0.1, "c2": 0.9})
    many = simulate([usual, usual, other_team], project="many")
    answers = pd.concat([scale.annotations, many.annotations, many.annotations.head(50)], ignore_index=True)
    answers["worker_kind"] = answers["worker_id"].eq("judge").map({True: "model", False: "human"})
    answers.loc[::7, "label"] = answers["label"][::7].str.upper().str.normalize("NFD")
    answers["submitted_at"] = pd.to_datetime(answers["submitted_at"]).dt.strftime("%a %b %d %H:%M:%S PST %Y")
    answers["started_at"] = pd.to_datetime(answers["started_at"]).dt.strftime("%d.%m.%Y %H:%M:%S -08:00")
    answers.loc[answers.index[::11], "sample"] = "targeted"
    labels = pd.DataFrame({"project": "scale", "label": list(AWKWARD_LABELS), "position": [1, 2, 3]})
    inputs = {"aq_annotations": answers, "aq_expert_labels": scale.expert_labels, "aq_labels": labels}

    project = directory / "project"
    (project / "models").mkdir(parents=True)
    for name, rows in inputs.items():
        path = directory / f"{name}.parquet"
        rows.to_parquet(path, index=False)
        (project / "models" / f"my_{name}.sql").write_text("select * from " + DIALECTS % (path, path))
    variables = {name: f"my_{name}" for name in inputs} | {
        "aq_gates": {"fleiss_kappa": 0.99, "mv_recall": {"it's": 0.5}}
    }
    settings = {"name": "shop", "version": "1.0.0", "profile": "annotation_quality", "vars": variables}
    (project / "dbt_project.yml").write_text(json.dumps(settings))
    (project / "packages.yml").write_text(json.dumps({"packages": [{"local": str(ROOT)}]}))
    run_dbt(project, ["deps"], project).succeeded()
    return on_both_engines(directory, cluster, project)


def in_order(rows):
    keys = [name for name in rows if not pd.api.types.is_float_dtype(rows[name])]
    return rows.sort_values(keys).reset_index(drop=True)


@pytest.mark.parametrize("mart", MARTS)
@pytest.mark.parametrize("project", ["demo", "larger"])
def test_mart_equals_duckdbs(request, project, mart):
    on_duckdb, on_spark = request.getfixturevalue(project)
    assert on_spark.status(mart) == "success", on_spark.output[-20000:]
    folder = on_spark.directory.parent / "warehouse" / "aq.db" / mart
    found, expected = duckdb.read_parquet(f"{folder}/*.parquet").df(), on_duckdb.table(mart)
    assert len(expected) > 0 or (project, mart) in [("demo", "aq_judges"), ("demo", "aq_input_warnings")]
    pd.testing.assert_frame_equal(in_order(found), in_order(expected), check_dtype=False, rtol=0, atol=1e-9)


def test_the_demo_passes_and_a_missed_gate_fails_the_build(demo, larger):
    assert "paper_example, period all: PASS" in demo[1].succeeded().output
    assert larger[1].returncode == 1
    assert larger[1].status("aq_gates_hold") == "fail"


def test_both_workers_ran_executors(cluster, demo):
    for number in range(WORKERS):
        logs = "".join(
            path.read_text() for path in (cluster.directory / f"worker{number}").glob("*/*/stderr")
        )
        assert "PythonRunner" in logs
