"""Runs `dbt build` or any other command in a process of its own, and measures it."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd

from harness import ROOT, build

DATABASE = "benchmark.duckdb"


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gib: float


def report(title: str, cost: Cost, remark: str = "") -> None:
    print(f"{title:<36}{cost.seconds:7.1f} s{cost.peak_gib:7.2f} GiB at peak  {remark}", flush=True)


def write_parquet(rows: pd.DataFrame, path: Path) -> None:
    with duckdb.connect() as connection:
        connection.from_df(rows).write_parquet(str(path))


def timed(command: list[str], project: Path = ROOT, /, **environment: str) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        env = os.environ | {"DO_NOT_TRACK": "1"} | environment
        with subprocess.Popen(command, cwd=project, env=env, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            output.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read()}")
    # macOS counts bytes, Linux kibibytes.
    return Cost(seconds, usage.ru_maxrss / 2 ** (30 if sys.platform == "darwin" else 20))


def timed_build(
    directory: Path,
    memory_limit: str | None = None,
    project: Path = ROOT,
    arguments: Sequence[str] = ("build",),
    /,
    **variables: object,
) -> Cost:
    """One cold `dbt build`, which leaves its database, logs and compiled files in `directory`."""
    command = [
        str(Path(sys.executable).with_name("dbt")),
        *arguments,
        "--vars",
        json.dumps(variables, default=str),
    ]
    command += ["--target-path", str(directory / "target"), "--log-path", str(directory / "logs")]
    limit = {"AQ_MEMORY_LIMIT": memory_limit} if memory_limit else {}
    return timed(command, project, AQ_DATABASE=str(directory / DATABASE), **limit)


def built_tables(tables: Sequence[str], command: str = "build", /, **variables: object) -> list[pd.DataFrame]:
    """These tables of one build that is not timed. A var that holds a DataFrame becomes a Parquet file."""
    with tempfile.TemporaryDirectory() as name:
        for var, value in variables.items():
            if isinstance(value, pd.DataFrame):
                variables[var] = path = Path(name, f"{var}.parquet")
                write_parquet(value, path)
        built = build(Path(name), [command], ROOT, aq_print_summary=False, **variables).succeeded()
        return [built.query(f"from {table}") for table in tables]


def built_projects(
    answers: Sequence[pd.DataFrame],
    experts: Sequence[pd.DataFrame] | None,
    tables: Sequence[str],
    **variables: object,
) -> list[pd.DataFrame]:
    """These tables of one build, in which each frame is a project."""
    for var, frames in {"aq_annotations": answers, "aq_expert_labels": experts}.items():
        if frames:
            variables[var] = pd.concat(rows.assign(project=str(n)) for n, rows in enumerate(frames))
    # A few random audits look otherwise by chance.
    return built_tables(tables, aq_accept_warnings=["audit_not_random"], **variables)
