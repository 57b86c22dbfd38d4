"""Parquet files of simulated answers, in each shape and of each kind that is timed."""

import json
import multiprocessing
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from contests import rated_systems
from evaluations import Marker, simulate_pairs, simulate_spans
from forms import QUESTIONS, simulate_form, team
from media import drawn_boxes, transcripts
from runner import write_parquet
from simulator import Period, crowd, simulate


@dataclass(frozen=True)
class Shape:
    votes: int
    workers: int
    votes_per_task: int = 5
    classes: int = 4
    periods: int = 12
    period_days: int = 7
    projects: int = 1


def usual_shape(votes: int) -> Shape:
    return Shape(votes, workers=max(votes // 2000, 5))


def awkward_shapes(votes: int) -> dict[str, Shape]:
    usual = usual_shape(votes)
    return {
        "usual shape": usual,
        "1,000 classes": replace(usual, classes=1000),
        "200,000 workers": replace(usual, workers=200_000),
        "500 votes a task": replace(usual, votes_per_task=500, workers=max(usual.workers, 2000)),
        "1,000 projects": replace(usual, projects=1000, workers=20),
        "10 projects, all 200 on each task": replace(
            usual, projects=10, workers=200, votes_per_task=200, periods=1
        ),
        "365 daily periods": replace(usual, periods=365, period_days=1),
    }


def write_votes(shape: Shape, path: Path) -> None:
    """Period by period, so that 50,000,000 votes need not fit in memory."""
    shares = {f"class_{number}": 1 / number for number in range(1, shape.classes + 1)}
    pool = crowd(shape.workers, 0.7, 0.95)
    with duckdb.connect(path.with_suffix(".duckdb")) as connection:
        connection.execute("set enable_progress_bar = false")
        connection.execute(
            "create table votes (project text, task_id text, worker_id text,"
            " label text, submitted_at timestamp)"
        )
        for index in range(shape.periods):
            tasks = (shape.votes // shape.votes_per_task + index) // shape.periods
            start = str(np.datetime64("2026-01-05") + index * shape.period_days)
            period = Period(pool, tasks, shape.votes_per_task, shares)
            rows = simulate([period], seed=index, start=start, period_days=shape.period_days).annotations
            connection.from_df(rows).project(
                f"'project_' || task_id[2:]::integer % {shape.projects}, 'p{index}_' || task_id,"
                " worker_id, label, submitted_at"
            ).insert_into("votes")
        connection.table("votes").order("submitted_at").write_parquet(str(path))
    path.with_suffix(".duckdb").unlink()


@contextmanager
def votes_file(shape: Shape) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name, "votes.parquet")
        # Generated in another process, since a child's peak memory starts at its parent's.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_votes, (shape, path))
        yield path


def write_form(votes: int, path: Path) -> None:
    """The usual shape, with ten options and, as `score`, a rating of nearly continuous values."""
    shape, options = usual_shape(votes), {f"option_{number}": 0.4 / number for number in range(1, 11)}
    rows = simulate_form(
        team(shape.workers), votes // shape.votes_per_task, shape.votes_per_task, options=options
    ).answers
    weeks = np.arange(len(rows)) // shape.votes_per_task % shape.periods
    rows["submitted_at"] = np.datetime64("2026-01-05T12:00:00") + weeks * np.timedelta64(7, "D")
    rows["score"] = (20 * rows["stars"] - 20 * np.random.default_rng(0).random(len(rows))).round(2)
    write_parquet(rows[["task_id", "worker_id", "submitted_at", "score", "stars", "issues"]], path)


def write_evaluation(votes: int, path: Path, kind: str) -> None:
    """As many comparisons of 200 items, or about as many spans."""
    shape = usual_shape(votes)
    tasks, overlap = votes // shape.votes_per_task, shape.votes_per_task
    if kind == "pairwise":
        rows = simulate_pairs(np.linspace(2, -2, 200), tasks, overlap, shape.workers, shape.workers // 10)
    else:
        rows = simulate_spans([Marker(0.1, 0.1, 0.1)] * shape.workers, int(tasks / 1.86), overlap)[0]
    _write_weekly(rows, shape.periods, path)


def write_long_form(votes: int, path: Path) -> dict[str, Any]:
    """As many answers in all, to questions of three kinds in turn."""
    rows = simulate_form(team(100), votes // 100, 5).answers
    names = {f"q{number}": list(QUESTIONS)[number % 3] for number in range(20)}
    rows = rows[["task_id", "worker_id", "language", "vendor"]].assign(
        site=rows.index // 5 % 4, **{name: rows[source] for name, source in names.items()}
    )
    write_parquet(rows, path)
    return {name: QUESTIONS[source] for name, source in names.items()}


def write_label_studio(answers: int, path: Path) -> None:
    labels = np.random.default_rng(0).choice(["cat", "dog", "bird"], (answers // 5, 5)).tolist()
    tasks = [
        {
            "id": task,
            "data": {"text": f"The text of task {task}"},
            "annotations": [
                {
                    "id": 5 * task + place,
                    "completed_by": (task + 97 * place) % 500,
                    "created_at": "2026-03-04T21:05:00Z",
                    "result": [{"from_name": "pet", "type": "choices", "value": {"choices": [label]}}],
                }
                for place, label in enumerate(given)
            ],
        }
        for task, given in enumerate(labels)
    ]
    path.write_text(json.dumps(tasks))


def write_systems(votes: int, path: Path) -> None:
    write_parquet(rated_systems(np.linspace(1, -1, 100), votes // 300, 3, usual_shape(votes).workers), path)


def write_media(size: int, path: Path, kind: str) -> None:
    """About as many boxes, or as many transcripts."""
    shape = usual_shape(size)
    rates = np.random.default_rng(0).uniform(0.02, 0.15, (shape.workers, 4))
    if kind == "boxes":
        rows = drawn_boxes(rates.tolist(), round(size / 3.75 / shape.votes_per_task), shape.votes_per_task)[0]
    else:
        rows = transcripts((rates[:, :3] / 2).tolist(), size // shape.votes_per_task, shape.votes_per_task)[0]
    _write_weekly(rows, shape.periods, path)


def _write_weekly(rows: pd.DataFrame, periods: int, path: Path) -> None:
    weeks = pd.factorize(rows["task_id"])[0] % periods
    write_parquet(
        rows.assign(submitted_at=np.datetime64("2026-01-05T12:00:00") + weeks * np.timedelta64(7, "D")), path
    )
