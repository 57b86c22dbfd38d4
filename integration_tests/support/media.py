"""Simulated boxes and transcripts, and plain ways to score them."""

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

CORNERS = ["x_min", "y_min", "x_max", "y_max"]


def edits(one: Sequence[str], other: Sequence[str]) -> int:
    """Levenshtein's distance, a row of the table at a time."""
    row = list(range(len(other) + 1))
    for n, word in enumerate(one, 1):
        above, row = row, [n]
        for m, theirs in enumerate(other):
            row.append(min(row[m] + 1, above[m + 1] + 1, above[m] + (word != theirs)))
    return row[-1]


def iou(one: Any, other: Any) -> Any:
    shared = np.prod([max(min(one[n + 2], other[n + 2]) - max(one[n], other[n]), 0) for n in (0, 1)])
    return shared / (sum((each[2] - each[0]) * (each[3] - each[1]) for each in (one, other)) - shared)


def n_matches(one: Any, other: Any) -> int:
    """Of two lists of corners and a label."""
    edges = [
        (n, -1 - m)
        for n, a in enumerate(one)
        for m, b in enumerate(other)
        if a[4] == b[4] and iou(a, b) >= 0.5
    ]
    return len(nx.max_weight_matching(nx.Graph(edges)))


def box_f1(pairs: Iterable[Any]) -> float:
    pairs = list(pairs)
    return 2 * sum(n_matches(*pair) for pair in pairs) / sum(len(one) + len(other) for one, other in pairs)


def boxes_by(rows: Any, keys: Any) -> Any:
    return rows.groupby(keys)[[*CORNERS, "label"]].apply(lambda own: own.dropna().to_numpy().tolist())


def pairs_of(answers: Any) -> list[Any]:
    """Of a series whose index starts with the task."""
    return [pair for _, own in answers.groupby(level=0) for pair in combinations(own, 2)]


def words_of(text: str) -> list[str]:
    return re.sub(r"[^\w']|_", " ", text.casefold().replace("\u2019", "'")).split()


def _turns(rng: np.random.Generator, n_workers: int, tasks: int, votes: int) -> Any:
    """[task, vote]: different workers."""
    return (
        rng.integers(n_workers, size=(tasks, 1))
        + np.arange(votes) * rng.integers(1, max(n_workers // votes, 1) + 1, (tasks, 1))
    ) % n_workers


def drawn_boxes(
    errors: Sequence[Sequence[float]], tasks: int, votes: int, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Answers and truth, of four objects a picture.

    A worker has chances to miss, add, mislabel and be loose.
    """
    rng, rates = np.random.default_rng(seed), np.array(errors, float)
    near = np.stack(
        [200 * np.arange(5) + rng.uniform(0, 60, (tasks, 5)), rng.uniform(-20, 400, (tasks, 5))], -1
    )
    sizes, labels = rng.uniform(40, 80, near.shape), rng.integers(3, size=(tasks, 5))
    task, vote, place = np.indices((tasks, votes, 5)).reshape(3, -1)
    worker = _turns(rng, len(rates), tasks, votes)[task, vote]
    misses, adds, mislabels, is_loose = (rng.random((len(task), 4)) < rates[worker]).T
    start = near[task, place] + rng.normal(0, 1.5, (len(task), 2))
    # The fifth place holds no object, so a box there is extra.
    start[place == 4, 1] = rng.uniform(0, 4000, (place == 4).sum())
    size = sizes[task, place] * np.where(is_loose, 1.6, 1)[:, None] + rng.normal(0, 1.5, start.shape)

    def table(task: Any, start: Any, size: Any, label: Any) -> pd.DataFrame:
        found = pd.DataFrame(np.hstack([start, start + size]).round(1), columns=CORNERS)
        return found.assign(task_id=task, label=np.array(["car", "bus", "it's"])[label % 3])

    answers = table(task, start, size, labels[task, place] + mislabels).assign(
        worker_id=[f"w{n}" for n in worker]
    )
    is_drawn = np.where(place == 4, adds, ~misses)
    # A row with no corner says that the worker saw the picture.
    is_empty = (place == 0) & ~is_drawn.reshape(-1, 5).any(1).repeat(5)
    answers.loc[is_empty, [*CORNERS, "label"]] = None
    truth = table(
        np.arange(tasks).repeat(4),
        near[:, :4].reshape(-1, 2),
        sizes[:, :4].reshape(-1, 2),
        labels[:, :4].ravel(),
    )
    return answers[is_drawn | is_empty].reset_index(drop=True), truth


def transcripts(
    errors: Sequence[Sequence[float]], tasks: int, votes: int, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Answers and truth, of twelve words. A worker has chances to drop a word, add one and change one."""
    rng, rates = np.random.default_rng(seed), np.array(errors, float)
    words = np.array(
        ["", *("".join(each) for each in rng.choice(list("aeioubdklmnprst"), (5000, 5)))], object
    )
    due, worker = rng.integers(1, len(words), (tasks, 12)), _turns(rng, len(rates), tasks, votes).ravel()
    drops, adds, changes = rng.random((3, len(worker), 12)) < rates[worker].T[..., None]
    other, added = rng.integers(1, len(words), (2, *drops.shape))
    given = np.stack([np.where(changes, other, due.repeat(votes, 0)) * ~drops, added * adds], -1)

    def rows(task: Any, codes: Any) -> pd.DataFrame:
        return pd.DataFrame({"task_id": task, "label": [" ".join(filter(None, own)) for own in words[codes]]})

    answers = rows(np.arange(tasks).repeat(votes), given.reshape(len(worker), -1))
    return answers.assign(worker_id=[f"w{n}" for n in worker]), rows(np.arange(tasks), due)
