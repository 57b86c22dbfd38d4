"""Runs dbt as a user would, in a directory of its own, and reads the tables it leaves."""

import io
import json
import os
import socket
import subprocess
import sys
import tarfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

import warm_dbt

ROOT = Path(__file__).resolve().parents[2]
HOST = "127.0.0.1"
DBT = Path(os.environ.get("AQ_TEST_DBT") or Path(sys.executable).with_name("dbt"))


@dataclass
class Build:
    """One finished dbt command."""

    returncode: int
    output: str
    directory: Path
    _tables: dict[str, pd.DataFrame] = field(default_factory=dict, repr=False)

    @property
    def database(self) -> Path:
        return self.directory / "annotation_quality.duckdb"

    def query(self, sql: str) -> pd.DataFrame:
        # Closed at once: an open connection would lock the next build out.
        with duckdb.connect(self.database, read_only=True) as connection:
            return connection.sql(sql).df()

    def table(self, name: str) -> pd.DataFrame:
        if name not in self._tables:
            self._tables[name] = self.query(f"select * from {name} order by all")
        return self._tables[name].copy()

    def rows(self, name: str, **equal: object) -> pd.DataFrame:
        """The rows of a table whose columns have these values; None stands for NULL."""
        rows = self.table(name)
        for column, value in equal.items():
            rows = rows[rows[column].isna() if value is None else rows[column] == value]
        return rows

    def row(self, name: str, **equal: object) -> "pd.Series[Any]":
        rows = self.rows(name, **equal)
        assert len(rows) == 1, f"{name} has {len(rows)} rows with {equal}"
        return rows.iloc[0]

    def metric(
        self, project: str, comparison: str, metric: str, label: str | None = None, period: str = "all"
    ) -> "pd.Series[Any]":
        return self.row(
            "aq_metrics", project=project, comparison=comparison, metric=metric, label=label, period=period
        )

    def outcomes(self, project: str) -> dict[str, int]:
        """How many of a project's rows met each outcome."""
        report = self.rows("aq_input_report", project=project)
        return {outcome: n for outcome, n in zip(report["outcome"], report["n"], strict=True) if n}

    def status(self, node: str) -> str:
        """What dbt recorded for a model or test: success, pass, warn, fail, error or skipped."""
        results = json.loads((self.directory / "target" / "run_results.json").read_text())["results"]
        (status,) = (result["status"] for result in results if node in result["unique_id"].split("."))
        return str(status)

    def succeeded(self) -> "Build":
        assert self.returncode == 0, self.output
        return self


def free_port() -> str:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return str(probe.getsockname()[1])


def write_profile(directory: Path, output: dict[str, Any], name: str = "annotation_quality") -> list[str]:
    """Gives the options that make dbt use it."""
    (directory / "profiles.yml").write_text(json.dumps({name: {"target": "db", "outputs": {"db": output}}}))
    return ["--profiles-dir", str(directory)]


def environment_for(directory: Path) -> dict[str, str]:
    """Puts the database, target and logs under `directory`."""
    return {
        **os.environ,
        "AQ_DATABASE": str(directory / "annotation_quality.duckdb"),
        "DBT_TARGET_PATH": str(directory / "target"),
        "DBT_LOG_PATH": str(directory / "logs"),
        "DBT_LOG_LEVEL_FILE": "none",
        "DBT_USE_COLORS": "false",
        "DO_NOT_TRACK": "1",
    }


def started_dbt(directory: Path, arguments: Sequence[str], project: Path = ROOT) -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [str(DBT), *arguments],
        cwd=project,
        env=environment_for(directory),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )


def run_dbt(directory: Path, arguments: Sequence[str], project: Path = ROOT, *, cold: bool = False) -> Build:
    """`cold` starts the dbt command itself, which sees nothing of the tests' import path."""
    directory = directory.resolve()
    if not cold and "AQ_TEST_DBT" not in os.environ:
        return Build(*warm_dbt.run(arguments, project, environment_for(directory)), directory)
    with started_dbt(directory, arguments, project) as process:
        output, _ = process.communicate()
    return Build(process.returncode, output, directory)


def released(commit: str, folder: Path) -> Path:
    """Unpacks the package as it was at a commit."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, check=True, capture_output=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def build(
    directory: Path, command: Sequence[str] = ("build",), project: Path = ROOT, **variables: object
) -> Build:
    """Runs the package stand-alone. A var that holds a DataFrame is passed as the path of a CSV file."""
    directory = directory.resolve()
    directory.mkdir(parents=True, exist_ok=True)
    for name, value in variables.items():
        if isinstance(value, pd.DataFrame):
            path = directory / f"{name}.csv"
            value.to_csv(path, index=False)
            variables[name] = path
    settings = json.dumps(variables, default=str, ensure_ascii=False)
    return run_dbt(
        directory, [*command, "--target-path", str(directory / "target"), "--vars", settings], project
    )
