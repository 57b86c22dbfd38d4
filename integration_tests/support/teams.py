"""Simulated teams in which disagreement has another cause than poor work, and some in which it has not.

Each design takes a random generator and gives a `Team`. A worker's id starts with what they are.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

YES_NO = np.array(["no", "yes"])


class Team(NamedTuple):
    answers: pd.DataFrame
    experts: pd.DataFrame = pd.DataFrame(columns=["task_id", "label"])


def named(**sizes):
    return np.array([f"{role} {n}" for role, size in sizes.items() for n in range(size)])


def is_a(ids, role):
    return np.char.startswith(ids.astype(str), role)


def dealt(rng, n_workers, tasks, votes):
    """The task and the worker of each vote."""
    return np.arange(tasks).repeat(votes), rng.random((tasks, n_workers)).argsort(1)[:, :votes].ravel()


def team_of(task, ids, labels, truth=None, audited=(), **columns):
    answers = pd.DataFrame({"task_id": task, "worker_id": ids, "label": labels, **columns})
    experts = pd.DataFrame({"task_id": list(audited), "label": [truth[n] for n in audited]})
    return Team(answers.astype(str), experts.astype(str))


def yes_or_no(rng, task, ids, truth, accuracy, seen=None, audit=0, **columns):
    """`seen` is what each vote would be without a slip."""
    given = (truth[task] if seen is None else seen) ^ (rng.random(len(task)) > accuracy)
    audited = rng.choice(len(truth), audit, replace=False)
    return team_of(task, ids, YES_NO[given * 1], YES_NO[truth * 1], audited, **columns)


def careful(rng, audit=100, tasks=1200):
    """A fifth of the tasks are subtle positives, which two of twelve workers see."""
    task, worker = dealt(rng, 12, tasks, 3)
    ids, sort = named(careful=2, usual=10)[worker], rng.choice(3, tasks, p=[0.6, 0.2, 0.2])
    sees = rng.random(len(task)) < np.where(is_a(ids, "careful"), 0.98, 0.1)
    return yes_or_no(rng, task, ids, sort > 0, 0.97, (sort[task] == 1) | (sort[task] == 2) & sees, audit)


def hard_tasks(rng, votes=3, n_seniors=1, audit=0, tasks=1600, is_sliced=False):
    """Three seniors do only the hard quarter, and cast `n_seniors` of each such task's votes."""
    task, worker = dealt(rng, 9, tasks, votes)
    is_hard = task < tasks // 4
    is_senior = is_hard & (np.arange(len(task)) % votes < n_seniors) & (votes > 1 or task % 2 == 0)
    ids = np.where(is_senior, named(senior=3)[dealt(rng, 3, tasks, votes)[1]], named(usual=9)[worker])
    columns = {"queue": np.where(is_hard, "hard", "easy")} if is_sliced else {}
    truth = rng.random(tasks) < 0.4
    return yes_or_no(rng, task, ids, truth, np.where(is_hard, 0.7, 0.93), audit=audit, **columns)


def weak(rng, votes=3, audit=0, tasks=800, n_weak=2):
    """Workers of 68% among others of 92%."""
    task, worker = dealt(rng, 12, tasks, votes)
    ids = named(weak=n_weak, usual=12 - n_weak)[worker]
    return yes_or_no(
        rng, task, ids, rng.random(tasks) < 0.4, np.where(is_a(ids, "weak"), 0.68, 0.92), audit=audit
    )


def weak_intake(rng, tasks=1600):
    """Halfway, workers of 68% replace half of a team of 92%."""
    task, worker = dealt(rng, 12, tasks, 3)
    ids = np.where((task >= tasks // 2) & (worker < 6), named(weak=12)[worker], named(usual=12)[worker])
    return yes_or_no(rng, task, ids, rng.random(tasks) < 0.4, np.where(is_a(ids, "weak"), 0.68, 0.92))


def _with_thresholds(rng, ids, thresholds, noise, votes, tasks):
    task, worker = dealt(rng, len(ids), tasks, votes)
    felt = rng.normal(size=tasks)[task] + noise[worker] * rng.normal(size=len(task))
    return team_of(task, ids[worker], YES_NO[(felt > thresholds[worker]) * 1])


def two_camps(rng, sizes=(7, 5), votes=3, tasks=1200):
    """One camp says yes to 16% of the tasks and the other to 46%. Workers vary a little within each."""
    ids = named(strict=sizes[0], lenient=sizes[1])
    thresholds = np.where(is_a(ids, "strict"), 1.05, 0.1) + 0.05 * rng.normal(size=len(ids))
    return _with_thresholds(rng, ids, thresholds, rng.uniform(0.25, 0.4, len(ids)), votes, tasks)


def no_camps(rng):
    """Any size and overlap. Workers differ in care and in their threshold, by degrees."""
    size = rng.choice([4, 5, 6, 8, 12, 20, 40])
    spread = rng.normal(size=size) if rng.random() < 0.5 else np.linspace(-2, 2, size)
    thresholds = rng.uniform(0, 1) + rng.choice([0, 0.15, 0.3]) * spread
    noise = rng.uniform(0.2, rng.choice([0.4, 1.2]), size)
    votes = min(rng.choice([2, 3, 5, 8]), size)
    return _with_thresholds(rng, named(usual=size), thresholds, noise, votes, rng.choice([200, 600, 1500]))
