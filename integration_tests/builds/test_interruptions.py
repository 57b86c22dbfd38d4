"""A build that is killed, or that meets a locked file, loses nothing, and the next one succeeds."""

import subprocess
import sys

import duckdb
import pytest

from cases import MARTS, votes
from harness import build, started_dbt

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


def test_a_kill_and_a_lock_lose_nothing(tmp_path):
    first = build(tmp_path, aq_annotations=votes("ab,aa,bb")).succeeded()
    counts = row_counts(first.database)

    with start_build(tmp_path) as killed:
        # In the middle of the swap: the old mart is renamed, and the new one not yet committed.
        read_until(killed, 'rename to "aq_metrics__dbt_backup"')
        killed.kill()
    assert row_counts(first.database) == counts

    votes("aa,ab,bb,bb").to_csv(tmp_path / "aq_annotations.csv", index=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", HOLD_LOCK, first.database], **pipes) as reader:
        reader.stdout.readline()
        with start_build(tmp_path) as waiting:
            read_until(waiting, "Acquiring new duckdb connection 'list_")
            with pytest.raises(subprocess.TimeoutExpired):
                waiting.wait(1)
            reader.communicate(b"\n")
            output, _ = waiting.communicate()
    assert waiting.returncode == 0, output
    assert row_counts(first.database)["aq_tasks"] == 4
