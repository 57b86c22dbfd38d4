"""Time `dbt build` on the demo and on a Parquet file of simulated votes.

PYTHONPATH=integration_tests .venv/bin/python benchmarks/speed.py --votes 1000000
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import duckdb
import pandas as pd

from simulator import Period, crowd, simulate

ROOT = Path(__file__).resolve().parents[1]
DATABASE = "benchmark.duckdb"


@dataclass(frozen=True)
class Shape:
    votes: int
    workers: int
    votes_per_task: int = 5
    classes: int = 4
    weeks: int = 12


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gib: float


def usual_shape(votes: int) -> Shape:
    return Shape(votes, workers=max(votes // 2000, 5))


def generate(shape: Shape) -> pd.DataFrame:
    shares = {f"class_{number}": 1 / number for number in range(1, shape.classes + 1)}
    tasks = shape.votes // shape.votes_per_task
    pool = crowd(shape.workers, 0.7, 0.95)
    weeks = [
        Period(pool, (tasks + week) // shape.weeks, shape.votes_per_task, shares)
        for week in range(shape.weeks)
    ]
    return simulate(weeks).annotations


def write_parquet(rows: pd.DataFrame, path: Path) -> None:
    with duckdb.connect() as connection:
        connection.from_df(rows).write_parquet(str(path))


def write_votes(shape: Shape, path: Path) -> None:
    write_parquet(generate(shape), path)


def timed_build(directory: Path, **variables: object) -> Cost:
    """One cold `dbt build`, which leaves its database, logs and compiled files in `directory`."""
    command = [
        str(Path(sys.executable).with_name("dbt")),
        "build",
        "--vars",
        json.dumps(variables, default=str),
    ]
    command += ["--target-path", str(directory / "target"), "--log-path", str(directory / "logs")]
    environment = os.environ | {"AQ_DATABASE": str(directory / DATABASE), "DO_NOT_TRACK": "1"}
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=ROOT, env=environment, stdout=output, stderr=output) as process:
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            output.seek(0)
            raise SystemExit(f"dbt build failed:\n{output.read()}")
    # macOS counts bytes, Linux kibibytes.
    return Cost(seconds, usage.ru_maxrss / 2 ** (30 if sys.platform == "darwin" else 20))


def report(title: str, cost: Cost) -> None:
    print(f"{title:<30}{cost.seconds:7.1f} s{cost.peak_gib:7.2f} GiB at peak", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--votes", type=int, default=1_000_000)
    shape = usual_shape(parser.parse_args().votes)

    with tempfile.TemporaryDirectory() as name:
        report("demo", timed_build(Path(name)))
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "votes.parquet")
        # Generated in another process, since a child's peak memory starts at its parent's.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_votes, (shape, path))
        report(f"{shape.votes:,} simulated votes", timed_build(Path(name), aq_annotations=path))


if __name__ == "__main__":
    main()
