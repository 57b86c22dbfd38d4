"""An ordinary user of PostgreSQL gets DuckDB's marts."""

import json

import pandas as pd
import pytest

from cases import MARTS, projects, stack
from engines import (
    AGE_GATE,
    AWKWARD_SETTINGS,
    assert_same_rows,
    awkward_inputs,
    project_with,
    with_designs,
    with_real_data,
)
from harness import ROOT, build, run_dbt, write_profile
from postgres_server import load, query


def on_postgres(directory, output, project=ROOT):
    return run_dbt(directory, ["build", *write_profile(directory, output)], project, cold=project == ROOT)


@pytest.fixture(scope="module")
def demo(server, tmp_path_factory):
    output, directory = server | {"schema": "demo"}, tmp_path_factory.mktemp("demo")
    return (
        output,
        on_postgres(directory, output).succeeded(),
        build(tmp_path_factory.mktemp("duckdb")).succeeded(),
    )


def in_a_consumer(server, directory, inputs, **variables):
    """From sources, in a project that makes every model a view and has a model of its own."""
    name = directory.name
    for var, rows in inputs.items():
        load(server, f"{name}_{var}", rows)
    sources = [{"name": "raw", "schema": "raw", "tables": [{"name": f"{name}_{var}"} for var in inputs]}]
    project = project_with(
        directory / "project",
        {
            "models/sources.yml": json.dumps({"sources": sources}),
            "models/own.sql": "select '{{ target.type }}' as type",
        },
        vars={var: f"{{{{ source('raw', '{name}_{var}') }}}}" for var in inputs} | variables,
        models={"+materialized": "view"},
    )
    output = server | {"schema": name}
    return output, on_postgres(directory, output, project), build(directory / "duckdb", **inputs, **variables)


@pytest.fixture(scope="module")
def awkward(server, tmp_path_factory):
    return in_a_consumer(
        server,
        tmp_path_factory.mktemp("awkward"),
        with_real_data(with_designs(awkward_inputs(1000))),
        **AWKWARD_SETTINGS,
    )


@pytest.fixture(scope="module")
def real(server, real_data, tmp_path_factory):
    def read(path):
        return pd.read_csv(real_data / path, dtype=str, keep_default_na=False)

    sets = ["dog", "music", "rte", "web"]
    judged = (
        read("forms/llmfao.csv.gz").drop(columns=["left", "right"]).rename(columns={"prompt": "task_text"})
    )
    answers = projects(
        {name: read(f"benchmarks/{name}/annotations.csv") for name in sets} | {"llmfao": judged}
    )
    inputs = {
        "aq_annotations": stack(
            answers, read("toloka_six_projects.csv"), read("reannotation/two_rounds.csv")
        ),
        "aq_expert_labels": projects(
            {name: read(f"benchmarks/{name}/expert_labels.csv").sample(200, random_state=0) for name in sets}
        ),
    }
    return in_a_consumer(server, tmp_path_factory.mktemp("real"), inputs, **AGE_GATE)


@pytest.mark.parametrize("mart", MARTS)
@pytest.mark.parametrize("case", ["demo", "awkward", "real"])
def test_mart_equals_duckdbs(request, case, mart):
    output, built, on_duckdb = request.getfixturevalue(case)
    assert built.status(mart) == "success", built.output[-6000:]
    expected = on_duckdb.table(mart)
    assert len(expected) > 0 or case != "awkward"
    assert_same_rows(query(output, f"select * from {output['schema']}.{mart}"), expected)


def test_no_table_is_scanned_once_for_each_row_of_another(awkward):
    output = awkward[0]
    scans = f"select max(seq_scan) as most from pg_stat_user_tables where schemaname = '{output['schema']}'"
    # Each of about a hundred models may read a table a few times.
    assert 0 < query(output, scans)["most"][0] < 500


def test_each_written_time_is_read_once(awkward):
    output, built, _ = awkward
    (compiled,) = built.directory.glob("target/compiled/**/stg_aq__rows.sql")
    plan = query(output, f"explain {compiled.read_text()}")["QUERY PLAN"]
    # Each cast to a timestamp is a subquery that ends in "offset 0".
    assert 0 < plan.str.fullmatch(r" *SubPlan \d+").sum() <= compiled.read_text().count("offset 0")


def test_the_server_is_as_awkward_as_users_are(server):
    facts = "select 'a' < 'Z' as is_english, not rolsuper as is_ordinary from pg_roles where rolname = user"
    assert query(server, facts).to_numpy().tolist() == [[True, True]]


def test_the_summary_is_printed_and_a_missed_gate_fails_the_build(demo, awkward):
    assert "paper_example, period all: PASS" in demo[1].output
    assert (awkward[1].returncode, awkward[1].status("aq_gates_hold")) == (1, "fail")


def test_the_consumers_own_model_is_left_alone(awkward):
    output = awkward[0]
    assert query(output, f"select type from {output['schema']}.own")["type"].tolist() == ["postgres"]
    assert (
        len(
            query(
                output, f"select 1 from pg_views where schemaname = '{output['schema']}' and viewname = 'own'"
            )
        )
        == 1
    )
