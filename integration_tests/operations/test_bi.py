"""What BI tools and schedulers use: exports, MetricFlow metrics, selectors and the freshness gate."""

import csv
import json
import os
import subprocess

import duckdb
import pandas as pd
import pytest

from cases import MARTS, projects, stack, votes
from consumer import consumer
from harness import DBT, ROOT, build, run_dbt
from simulator import Controls, Period, crowd, simulate

FORMULAS = {"=1+1": "'=1+1", "@x": "'@x", "+a": "'+a", "-a": "'-a", "a;=b": "a;'=b", "-1": "-1", "a-b": "a-b"}
RATIOS = ["control_accuracy", "mv_accuracy", "expert_accuracy"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    directory = tmp_path_factory.mktemp("bi")
    weeks = simulate([Period(crowd(8), 100)] * 3, project="fresh", controls=Controls(), expert_rate=0.3)
    stale = votes("ab,aa").assign(submitted_at=pd.Timestamp("2026-01-01"))
    others = projects({"stale": stale, "formulas": votes([[label] for label in FORMULAS])})
    stack(weeks.annotations, others).to_csv(directory / "answers.csv", index=False)
    weeks.expert_labels.to_csv(directory / "experts.csv", index=False)
    variables = {"aq_annotations": "answers.csv", "aq_expert_labels": "experts.csv", "aq_metricflow": True}
    variables |= {"aq_max_age_days": 7, "aq_as_of": "2026-01-27"}
    return run_dbt(directory, ["build"], consumer(directory, {"local": str(ROOT)}, **variables), cold=True)


def export(built, **arguments):
    command = ["run-operation", "aq_export", "--args", json.dumps(arguments, default=str)]
    run_dbt(built.directory, command, built.directory).succeeded()
    return arguments["directory"]


def test_an_old_newest_vote_fails_the_build(built):
    gates = built.rows("aq_gates", gate="max_age_days").set_index("project")
    assert gates["status"].to_dict() == {"fresh": "pass", "stale": "fail", "formulas": "inconclusive"}
    assert gates["value"]["stale"] == 26
    assert built.returncode == 1
    assert "Failure in test aq_gates_hold" in built.output


def test_metricflow_gives_the_marts_own_values(built):
    names = ",".join(f"aq_{name}" for name in [*RATIOS, "task_count"])
    scorecard = built.rows("aq_scorecard", project="fresh").sort_values("period")
    for group, expected in [("aq_project", scorecard[-1:]), ("aq_project,metric_time__week", scorecard[:-1])]:
        command = [DBT.with_name("mf"), "query", "--metrics", names, "--group-by", group, "--order", group]
        environment = os.environ | {"AQ_DATABASE": str(built.database), "DO_NOT_TRACK": "1"}
        subprocess.run([*command, "--csv", "found.csv"], cwd=built.directory, env=environment, check=True)
        found = pd.read_csv(built.directory / "found.csv").query("aq_project == 'fresh'")
        for name in RATIOS:
            assert list(found[f"aq_{name}"]) == pytest.approx(list(expected[name]), abs=1e-9)
        assert list(found["aq_task_count"]) == list(expected["n_tasks"])


def test_parquet_export_replaces_files_whole(built):
    folder = export(built, directory=built.directory / "it's new" / "out")
    with (folder / "aq_tasks.parquet").open("rb") as being_read:
        export(built, directory=folder)
        assert os.fstat(being_read.fileno()).st_ino != (folder / "aq_tasks.parquet").stat().st_ino
    assert sorted(path.stem for path in folder.iterdir()) == sorted(["aq_build", *MARTS])
    found = duckdb.read_parquet(str(folder / "aq_tasks.parquet")).df().sort_values(["project", "task_id"])
    assert list(found["verdict"]) == list(
        built.table("aq_tasks").sort_values(["project", "task_id"])["verdict"]
    )


def test_csv_export_disarms_formulas(built):
    with (export(built, directory=built.directory / "csv", format="csv") / "aq_tasks.csv").open() as file:
        verdicts = {row["verdict"] for row in csv.DictReader(file) if row["project"] == "formulas"}
    assert verdicts == set(FORMULAS.values())


@pytest.mark.parametrize(
    ("selector", "wanted", "unwanted"),
    [("aq_workers", "aq_worker_pairs", "aq_gates_hold"), ("aq_gates", "aq_gates_hold", "aq_queue")],
)
def test_a_selector_picks_its_facet(tmp_path, selector, wanted, unwanted):
    listed = build(tmp_path, ["ls", "--selector", selector, "--output", "name"]).succeeded().output.split()
    assert wanted in listed and "stg_aq__rows" in listed
    assert unwanted not in listed
