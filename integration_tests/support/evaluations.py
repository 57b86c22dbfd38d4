"""Simulated pairwise answers, spans and model judges, whose truth is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

SPAN_LABELS = np.array(["LOC", "ORG", "PER"], object)


def _workers(rng: np.random.Generator, n_workers: int, tasks: int, votes: int) -> NDArray[np.int64]:
    """Distinct ones for each task."""
    steps = rng.integers(1, (n_workers - 1) // max(votes - 1, 1) + 1, (tasks, votes))
    steps[:, 0] = rng.integers(n_workers, size=tasks)
    return np.asarray(steps.cumsum(1).ravel() % n_workers)


def _named(prefix: str, numbers: NDArray[Any]) -> NDArray[Any]:
    return np.take(np.array([f"{prefix}{number:03}" for number in range(numbers.max() + 1)], object), numbers)


def simulate_pairs(
    scores: NDArray[np.float64],
    tasks: int,
    votes: int = 3,
    workers: int = 12,
    guessers: int = 0,
    seed: int = 0,
) -> pd.DataFrame:
    """Item m000 has the first score.

    The first workers guess. A task's answers are often copies of one opinion.
    """
    rng = np.random.default_rng(seed)
    left = rng.integers(len(scores), size=tasks)
    right = (left + rng.integers(1, len(scores), tasks)) % len(scores)
    task, worker = np.arange(tasks).repeat(votes), _workers(rng, workers, tasks, votes)
    chance = np.where(worker < guessers, 0.5, 1 / (1 + np.exp(scores[right] - scores[left]))[task])
    draw = np.where(
        (rng.random(len(task)) < 0.6) & (worker >= guessers), rng.random(tasks)[task], rng.random(len(task))
    )
    # Ties take as much from either side, so half a win for each keeps the model true.
    ties = 0.4 * chance * (1 - chance)
    label = np.select([draw < chance - ties, draw < chance + ties], ["left", "tie"], "right")
    columns = {"task_id": _named("t", task), "worker_id": _named("w", worker), "label": label}
    return pd.DataFrame(columns | {"left": _named("m", left)[task], "right": _named("m", right)[task]})


def swapped(answers: pd.DataFrame) -> pd.DataFrame:
    label = answers["label"].replace({"left": "right", "right": "left"})
    return answers.assign(left=answers["right"], right=answers["left"], label=label)


@dataclass(frozen=True)
class Marker:
    """The chances of each error on a span. `slack` is how far each end may then be off."""

    misses: float = 0.05
    mislabels: float = 0.03
    shifts: float = 0.03
    adds: float = 0.03
    slack: int = 1


def simulate_spans(
    markers: Sequence[Marker], tasks: int, votes: int = 3, length: int = 3, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The answers and the truth, with a row per span.

    A text has four places, of which about half hold one.
    """
    rng = np.random.default_rng(seed)
    is_true, true_label = rng.random((tasks, 4)) < 0.5, rng.integers(3, size=(tasks, 4))
    true_start = length * (1 + 4 * np.arange(4)) + rng.integers(length, size=(tasks, 4))
    task, worker = np.arange(tasks).repeat(votes), _workers(rng, len(markers), tasks, votes)
    habits = {name: own.to_numpy()[worker, None] for name, own in pd.DataFrame(markers).items()}
    errs = {
        name: rng.random((len(task), 4)) < habits[name] for name in ("misses", "mislabels", "shifts", "adds")
    }
    slips = errs["shifts"] * rng.integers(-habits["slack"], habits["slack"] + 1, (2, len(task), 4))

    def rows(ids: Mapping[str, Any], is_marked: Any, start: Any, end: Any, label: Any) -> pd.DataFrame:
        answer, place = np.nonzero(is_marked)
        spans = pd.DataFrame(
            {"start": start[answer, place], "end": end[answer, place]}, answer, dtype="Int64"
        )
        return (
            pd.DataFrame(ids)
            .join(spans.assign(label=SPAN_LABELS[label[answer, place] % 3]))
            .reset_index(drop=True)
        )

    answers = rows(
        {"task_id": _named("t", task), "worker_id": _named("w", worker)},
        np.where(is_true[task], ~errs["misses"], errs["adds"]),
        true_start[task] + slips[0],
        true_start[task] + length + slips[1],
        true_label[task] + errs["mislabels"] * rng.integers(1, 3, (len(task), 4)),
    )
    return answers, rows(
        {"task_id": _named("t", np.arange(tasks))}, is_true, true_start, true_start + length, true_label
    )


def simulate_judged(
    recalls: Mapping[str, tuple[float, float]], tasks: int, share: float = 0.7, seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The answers and the truth.

    Each worker has a recall of `fail` and of `pass`; one named judge... is a model.
    """
    rng = np.random.default_rng(seed)
    passes, ids = rng.random(tasks) < share, _named("t", np.arange(tasks))

    def labelled(is_pass: Any) -> pd.DataFrame:
        return pd.DataFrame({"task_id": ids, "label": np.where(is_pass, "pass", "fail")})

    answers = (
        labelled(passes == (rng.random(tasks) < np.where(passes, own[1], own[0]))).assign(
            worker_id=name, worker_kind="model" if name.startswith("judge") else "human"
        )
        for name, own in recalls.items()
    )
    return pd.concat(answers, ignore_index=True), labelled(passes)
