"""Snowflake's SQL and Python give DuckDB's marts on stand-ins. Only `make test-snowflake` runs this."""

import json
import re
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from dialect_rules import foreign_syntax, functions, inexact_quotients

from cases import MARTS
from engines import AGE_GATE, AWKWARD_SETTINGS, assert_same_rows, awkward_inputs, project_with, with_designs
from harness import HOST, ROOT, Build, build, environment_for, write_profile

ENVIRONMENT = ROOT / ".venv" / "snowflake"
# Snowpark offers these under other names, as pow and date_part.
WITHOUT_WRAPPER = {"power", "extract", "dayofweekiso"}
MOST_BYTES = 60_000


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Sources with upper-case names, in a consumer's project. Snowflake cannot compose accents."""
    directory, inputs = tmp_path_factory.mktemp("snowflake"), with_designs(awkward_inputs(400, "NFC"))
    (directory / "raw").mkdir()
    for name, rows in inputs.items():
        rows.astype("string").rename(columns=str.upper).to_parquet(directory / "raw" / f"raw_{name}.parquet")
    sources = [{"name": "raw", "schema": "aq", "tables": [{"name": f"raw_{name}"} for name in inputs]}]
    project = project_with(
        directory / "project",
        {"models/sources.yml": json.dumps({"sources": sources})},
        vars={name: f"{{{{ source('raw', 'raw_{name}') }}}}" for name in inputs}
        | AWKWARD_SETTINGS
        | AGE_GATE,
    )
    output = dict.fromkeys(["account", "user", "password"], "unused")
    output |= {"type": "snowflake", "host": HOST, "database": "shop", "schema": "aq"}
    command = [ENVIRONMENT / "bin" / "python", Path(__file__).with_name("stand_in.py"), directory, "build"]
    done = subprocess.run(
        [*command, *write_profile(directory, output)],
        cwd=project,
        env=environment_for(directory) | {"DBT_SEND_ANONYMOUS_USAGE_STATS": "false"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    on_duckdb = build(directory / "duckdb", **inputs, **AWKWARD_SETTINGS, **AGE_GATE)
    return Build(done.returncode, done.stdout, directory), on_duckdb


@pytest.fixture(scope="module")
def queries(builds):
    found = {path.stem: path.read_text() for path in builds[0].directory.glob("target/compiled/**/*.sql")}
    assert set(MARTS) < set(found)
    return found


@pytest.mark.parametrize("mart", MARTS)
def test_mart_equals_duckdbs(builds, mart):
    built, on_duckdb = builds
    assert built.status(mart) == "success", built.output[-6000:]
    assert_same_rows(pd.read_parquet(built.directory / f"{mart}.parquet"), on_duckdb.table(mart))


def test_the_summary_is_printed_and_a_missed_gate_fails_the_build(builds):
    assert "scale, period all: FAIL" in builds[0].output
    assert builds[0].status("aq_gates_hold") == "fail"


def test_each_procedure_is_small_and_declares_its_packages_and_version(builds):
    procedures = {path.stem: path.read_text() for path in builds[0].directory.glob("*.procedure")}
    # Files are read only beside DuckDB.
    assert set(procedures) == {path.stem for path in (ROOT / "python_models").rglob("*.py")} - {
        "stg_aq__files"
    }
    for text in procedures.values():
        assert "RUNTIME_VERSION = '3.11'" in text and "'numpy', 'pandas'" in text
        assert len(text.encode()) < MOST_BYTES


def test_every_function_is_one_that_snowflakes_own_client_knows(queries):
    (source,) = ENVIRONMENT.glob("lib/*/site-packages/snowflake/snowpark")
    text = "".join(path.read_text() for path in [source / "functions.py", *source.glob("_functions/*.py")])
    known = set(re.findall(r"^(?:def )?(\w+)(?:\(| = )", text, re.MULTILINE))
    assert set().union(*map(functions, queries.values())) - known == WITHOUT_WRAPPER


def test_no_query_has_foreign_syntax_or_an_inexact_quotient(builds, queries):
    columns = json.loads((builds[0].directory / "columns.json").read_text())
    found = {name: foreign_syntax(sql) + inexact_quotients(sql, columns) for name, sql in queries.items()}
    assert {name: faults for name, faults in found.items() if faults} == {}


def test_the_rules_find_what_they_look_for():
    sql = "select t.start, n / m, x / m, list_sum(n), row_number() over () from shop.aq.t anti join u on true"
    assert len(foreign_syntax(sql)) == 3 and "list_sum" in functions(sql)
    assert len(foreign_syntax(r"select regexp_replace(a, '[\\x00]'), regexp_replace(a, '\\d\\.')")) == 1
    columns = {"T": {"N": "NUMBER", "M": "NUMBER", "X": "FLOAT"}}
    assert len(inexact_quotients("select n / m, x / m, avg(n) from shop.aq.t", columns)) == 2
