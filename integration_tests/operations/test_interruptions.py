"""A build that is killed, or that meets a locked file, loses nothing. Mixed marts are noticed."""

import json
import shutil
import subprocess
import sys

import duckdb
import pandas as pd
import pytest

from cases import MARTS, votes
from harness import ROOT, build, started_dbt

HOLD_LOCK = (
    "import duckdb, sys; held = duckdb.connect(sys.argv[1], read_only=True); print(flush=True); input()"
)


def start_build(directory):
    variables = f"{{aq_annotations: '{directory / 'aq_annotations.csv'}'}}"
    return started_dbt(directory, ["build", "--vars", variables, "--log-level", "debug"])


def read_until(process, text):
    assert any(text in line for line in process.stdout), f"dbt ended without printing {text}"


def row_counts(database):
    with duckdb.connect(database) as marts:
        return {mart: len(marts.table(mart)) for mart in MARTS}


def export(directory, **arguments):
    arguments = json.dumps({"directory": str(directory / "out"), **arguments})
    return build(directory, ["run-operation", "aq_export", "--args", arguments])


def report(directory):
    page = directory / "report.html"
    command = [sys.executable, ROOT / "report", "--database", directory / "annotation_quality.duckdb"]
    subprocess.run([*command, "--output", page], check=True)
    return page.read_text()


@pytest.fixture(scope="module")
def passed(tmp_path_factory):
    built = build(tmp_path_factory.mktemp("passed"), aq_annotations=votes(["aaa", "bbb"] * 50)).succeeded()
    assert set(built.table("aq_scorecard")["status"]) == {"pass"}
    return built


@pytest.fixture
def copied(passed, tmp_path):
    shutil.copy(passed.database, tmp_path)
    shutil.copy(passed.directory / "aq_annotations.csv", tmp_path)
    return tmp_path


def test_new_gates_withdraw_an_old_pass(copied):
    # The state that a kill between the two marts leaves.
    variables = {"aq_annotations": copied / "aq_annotations.csv", "aq_gates": {"control_accuracy": 0.5}}
    built = build(copied, ["run", "--select", "aq_gates"], **variables).succeeded()
    assert set(built.table("aq_scorecard")["status"]) == {"inconclusive"}


def test_a_file_replaced_during_the_build_is_refused_and_nothing_looks_fresh(copied):
    path = copied / "votes.parquet"
    votes("aa,ab").to_parquet(path)
    staging = ["run", "--select", "+stg_aq__tasks"]
    build(copied, staging, aq_annotations=path).succeeded()
    votes("aa,ab,bb,bb").to_parquet(path)
    failed = build(copied, ["run", "--exclude", "+stg_aq__tasks"], aq_annotations=path)
    assert "changed while it was being read" in failed.output
    assert "dbt retry does not read the input again" in failed.output

    assert "failed, so nothing was exported" in export(copied).output
    export(copied, allow_stale=True).succeeded()
    stamps = pd.read_parquet(copied / "out" / "aq_build.parquet")
    assert sorted(stamps["mart"]) == MARTS
    assert stamps["input"].str.endswith("aq_annotations.csv").all()
    assert (stamps["built_at"] < stamps["exported_at"]).all() and not stamps["is_current"].any()


def test_an_export_that_cannot_be_written_replaces_no_file(copied):
    (copied / "out").mkdir()
    (copied / "out" / "aq_changes.parquet").write_text("old")
    # Like a full disk, this fails the write of a later mart.
    (copied / "out" / "tmp_aq_workers.parquet").mkdir()
    assert export(copied).returncode != 0
    assert (copied / "out" / "aq_changes.parquet").read_text() == "old"


def test_a_kill_and_a_lock_lose_nothing(copied, tmp_path):
    database = copied / "annotation_quality.duckdb"
    counts = row_counts(database)

    with start_build(tmp_path) as killed:
        # In the middle of the swap: the old mart is renamed, and the new one not yet committed.
        read_until(killed, 'rename to "aq_metrics__dbt_backup"')
        killed.kill()
    assert row_counts(database) == counts
    refused = export(tmp_path)
    assert refused.returncode != 0 and "was interrupted" in refused.output
    assert not (tmp_path / "out").exists()
    assert "was interrupted" in report(tmp_path)

    votes("aa,ab,bb,bb").to_csv(tmp_path / "aq_annotations.csv", index=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_LOCK, database], **pipes) as reader:
        reader.stdout.readline()
        with start_build(tmp_path) as waiting:
            read_until(waiting, "Acquiring new duckdb connection 'list_")
            with pytest.raises(subprocess.TimeoutExpired):
                waiting.wait(1)
            reader.communicate(b"\n")
            output, _ = waiting.communicate()
    assert waiting.returncode == 0, output
    assert row_counts(database)["aq_tasks"] == 4


def test_a_file_that_stays_locked_gets_a_short_message(copied):
    database, pipes = (
        copied / "annotation_quality.duckdb",
        {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE},
    )
    with subprocess.Popen([sys.executable, "-c", HOLD_LOCK, database], **pipes) as reader:
        reader.stdout.readline()
        refused = build(copied, aq_annotations=copied / "aq_annotations.csv")
        reader.communicate(b"\n")
    assert refused.returncode == 2 and "is still locked after 30 seconds" in refused.output
    assert "Traceback" not in refused.output and len(refused.output.splitlines()) < 20
