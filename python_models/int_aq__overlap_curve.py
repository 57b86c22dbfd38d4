"""How often a verdict of 1 to 15 votes would be right, task by task.

With enough real votes on a task, it is the exact chance that a random subset of them elects the true label.
With too few, more are foreseen by a Polya urn that starts from the real ones: a task that split its voters
goes on splitting them, so hard tasks level the curve off. Ties are shared.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

COLUMNS = {"project_key": "integer", "n_votes": "integer", "is_measured": "boolean"} | dict.fromkeys(
    ["n", "value", "variance"], "double"
)
MAX_VOTES = 15
MAX_UNVOTED_RIVALS = 4
MIN_MEASURED_TASKS = 30
# Tasks with extra votes are often the hard ones, so a row is measured only when most tasks have enough.
MIN_MEASURED_SHARE = 0.8
SHAPES_PER_STEP = 500
DRAWN = np.arange(MAX_VOTES + 1)
# A tie of d rivals is won 1 / (d + 1) of the time, which is the integral of y^d from 0 to 1.
NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(8)


def product(first: Floats, second: Floats) -> Floats:
    """Of polynomials along the last axis, up to MAX_VOTES."""
    shifts = DRAWN[None, :] - DRAWN[:, None]
    return np.asarray(first @ np.where(shifts >= 0, second[..., shifts], 0))


def win_chances(ways: Floats) -> Floats:
    """ways[shape, label, i] weighs a draw with i votes for the label; label 0 is true. Gives [shape, votes]."""
    own = DRAWN[1:, None, None]
    kept = ((own > DRAWN) + (own == DRAWN) * (NODES[:, None] + 1) / 2).reshape(-1, len(DRAWN))
    winning = (ways[:, 0, None, :] * np.repeat(DRAWN[1:, None] == DRAWN, len(NODES), 0)).astype(float)
    total = ways[:, 0, None, :]
    for rival in ways.transpose(1, 0, 2)[1:]:
        total = product(total, rival)
        limited = rival[:, None, :] * kept
        winning = sum((np.pad(winning[..., : len(DRAWN) - i], ((0, 0), (0, 0), (i, 0))) * limited[..., i, None] for i in DRAWN), np.zeros(1))
    won = np.tile(NODE_WEIGHTS / 2, MAX_VOTES) @ winning
    return np.asarray(won / np.maximum(total[:, 0], 1e-300))[:, 1:]


def subset_ways(counts: Floats) -> Floats:
    steps = np.maximum(counts[..., None] - DRAWN[:-1], 0) / DRAWN[1:]
    return np.concatenate([np.ones((*counts.shape, 1)), steps.cumprod(-1)], -1)


def urn_ways(counts: Floats, prior: Floats) -> Floats:
    added = DRAWN - counts[..., None]
    steps = np.where(added > 0, (prior[..., None] + DRAWN - 1) / np.maximum(added, 1), 1)
    return np.asarray(steps.cumprod(-1) * (added >= 0))


def urn_prior(counts: Floats, weights: Floats) -> Floats:
    """A Dirichlet prior with the tasks' mean share of right votes, and their spread beyond chance."""
    right, size = counts[:, 0], counts.sum(1)
    mean = (weights @ (right / size) + 0.5) / (weights.sum() + 1)
    shared = weights * (size > 1)
    both_right = shared @ (right * (right - 1) / np.maximum(size * (size - 1), 1))
    shared_mean = shared @ (right / size) / max(shared.sum(), 1e-9)
    spread = both_right / max(shared.sum(), 1e-9) - shared_mean**2
    strength = 1 / np.clip(spread / max(shared_mean * (1 - shared_mean), 1e-9), 1e-3, 0.999) - 1
    rivals = counts.shape[1] - 1
    return np.asarray(strength * np.array([mean] + [(1 - mean) / max(rivals, 1)] * rivals))


def curve(counts: Floats, weights: Floats, is_audited: bool) -> pd.DataFrame:
    """counts[shape] is a task's votes for the true label, then for its rivals."""
    prior = urn_prior(counts, weights)
    has_enough = counts.sum(1)[:, None] >= DRAWN[1:]
    chances = np.empty(has_enough.shape)
    for start in range(0, len(counts), SHAPES_PER_STEP):
        step = slice(start, start + SHAPES_PER_STEP)
        chances[step] = win_chances(subset_ways(counts[step]))
        if not has_enough[step].all():
            chances[step] = np.where(has_enough[step], chances[step], win_chances(urn_ways(counts[step], prior)))
    enough = weights @ has_enough
    is_measured = is_audited & (enough >= max(MIN_MEASURED_TASKS, MIN_MEASURED_SHARE * weights.sum()))
    used = weights[:, None] * (has_enough | ~is_measured)
    n = used.sum(0)
    value = (used * chances).sum(0) / n
    variance = (used * (chances - value) ** 2).sum(0) / n
    columns = {"n_votes": DRAWN[1:], "is_measured": is_measured, "n": n, "value": value.clip(0, 1)}
    return pd.DataFrame(columns | {"variance": variance})


def shapes(patterns: pd.DataFrame) -> tuple[Floats, Floats]:
    """A project's distinct vote counts, true label first, and how many tasks have each.

    A best label is true with its probability. Otherwise its strongest rival is.
    """
    patterns = patterns.sort_values(["unit_key", "n_votes"], ascending=[True, False])
    unit = pd.factorize(patterns["unit_key"])[0]
    is_true, votes = patterns["is_true"].to_numpy(bool), patterns["n_votes"].to_numpy()
    column = np.where(is_true, 0, pd.Series(~is_true).groupby(unit).cumsum())
    rivals = max(int(column.max()), min(int(patterns["n_classes"].iloc[0]) - 1, MAX_UNVOTED_RIVALS), 1)
    counts = np.zeros((unit.max() + 1, rivals + 1))
    counts[unit, column] = votes
    overruled = np.column_stack([counts[:, 1], -np.sort(-np.delete(counts, 1, 1))])
    tasks = patterns.groupby("unit_key")[["n_tasks", "n_true"]].first().to_numpy(float)
    distinct, index = np.unique(np.vstack([counts, overruled]), axis=0, return_inverse=True)
    weights = np.bincount(index.ravel(), np.append(tasks[:, 1], tasks[:, 0] - tasks[:, 1]))
    return distinct[weights > 1e-9], weights[weights > 1e-9]


def model(dbt: Any, session: Any) -> Any:
    patterns = dbt.ref("int_aq__truth_patterns")
    found = [
        curve(*shapes(rows), bool(rows["is_audited"].iloc[0])).assign(project_key=project)
        for project, rows in dbt.collect(patterns).groupby("project_key")
    ]
    return dbt.table(session, pd.concat(found or [pd.DataFrame()]), COLUMNS)
