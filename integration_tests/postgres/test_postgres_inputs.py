"""PostgreSQL reads written values as DuckDB does, and refuses bad ones with the same words."""

import pandas as pd
import pytest

from cases import declared, projects, stack, votes
from engines import assert_same_rows, project_with
from harness import run_dbt, write_profile
from made_up_files import TIMES
from postgres_server import load, query
from readings import WRITTEN_LABELS

GOOD = {
    "submitted_at": [*TIMES, "2024-02-29 23:59:59.9999999", "NA"],
    "duration_seconds": ["12.5", "1,234.5", "1 234", "0:20:34", "1e3", ".5", "-"],
    "round": ["1", "2.0", " 3 "],
    "label": ["É", "e\u0301", "\u00a0ß ", "SS", "İ", "i", "ΟΔΟΣ", "οδος", "2,50", "1.00", "a\\1"],
}
BAD = {
    "submitted_at": [
        "2026-02-29",
        "2026-04-31 10:00:00",
        "2026-13-01",
        "31.02.2026",
        "2026-01-01 25:00:00",
        "1e999",
        "soon",
    ],
    "duration_seconds": ["1e999", "inf", "12 s", "9" * 400],
    "round": ["0", "1.5", "99999999999", "first"],
    "worker_kind": ["robot"],
}


def rows_with(values):
    """A project per value."""
    return projects(
        {
            f"{column} {place}": votes(["a"]).assign(**{column: value})
            for column, written in values.items()
            for place, value in enumerate(written)
        }
    )


@pytest.fixture(scope="module")
def read(server, tmp_path_factory):
    """Runs staging on both engines, and gives a function that queries both."""
    directory = tmp_path_factory.mktemp("inputs")
    spellings = votes([[label] for label in GOOD["label"]]).assign(project="labels")
    inputs = {
        "aq_annotations": stack(
            rows_with(GOOD), rows_with(BAD).assign(project=lambda rows: "bad " + rows["project"]), spellings
        ),
        "aq_labels": declared("ab").assign(project="round 0", position=["1", "high"]),
        "aq_worker_skills": pd.DataFrame({"worker_id": ["w0"], "project": "round 0", "skill": ["85%"]}),
    }
    files = {}
    for name, rows in inputs.items():
        load(server, name, rows)
        rows.to_parquet(directory / f"{name}.parquet")
        table = f"{{{{ 'raw.{name}' if target.type == 'postgres' else \"'{directory / name}.parquet'\" }}}}"
        files[f"models/my_{name}.sql"] = f"select * from {table}"
    project = project_with(
        directory / "project",
        files,
        vars={name: f"my_{name}" for name in inputs} | {"aq_date_order": "month_first"},
    )
    duckdb = {"type": "duckdb", "path": "{{ env_var('AQ_DATABASE') }}"}
    return [
        run_dbt(
            directory,
            ["run", "-s", "+stg_aq__problems", *write_profile(directory, output)],
            project,
            cold=True,
        )
        for output in (server, duckdb)
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "select project, task_id, round, answered_at, seconds, fault from {}stg_aq__rows",
        WRITTEN_LABELS,
    ],
)
def test_values_are_read_alike(server, read, sql):
    assert_same_rows(query(server, sql.format("aq.")), read[1].query(sql.format("")))


def test_each_bad_value_is_a_fault_and_no_good_one_is(server, read):
    rows = query(server, "select project, fault from aq.stg_aq__rows")
    assert list(rows["fault"].notna()) == list(rows["project"].str.startswith("bad"))


def test_the_build_stops_with_the_same_message(read):
    on_postgres, on_duckdb = (
        run.output.partition("annotation_quality: ")[2].partition("> in macro")[0] for run in read
    )
    assert "85%" in on_duckdb and "high" in on_duckdb
    assert on_postgres == on_duckdb
    assert "Database Error" not in read[0].output
