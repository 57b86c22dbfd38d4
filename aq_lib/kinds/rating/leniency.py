"""The model of ratings: a rating is its task's value, plus its worker's leniency, plus that worker's noise.

Only answers to the same task are set against each other, so a worker whose tasks are good is not taken for
lenient. Leniencies and noises are shrunk together by as much as the workers turn out to be alike, and then
the best value is the plain mean. Controls and experts show how lenient the team is as a whole.

Worker 2 always rates two points above worker 1:

>>> from aq_lib.blocks import MemoryBlocks
>>> task, worker = np.arange(80) // 2, np.arange(80) % 2 + 1
>>> rows = pd.DataFrame({"task_key": task, "worker_key": worker, "rating": task % 5 + 2.0 * worker})
>>> rows = rows.assign(true_rating=np.nan, is_as_submitted=True, is_audited=False)
>>> rows = rows.assign(is_control=False, is_known=False)
>>> workers = pd.DataFrame({"worker_key": [1, 2], "question_key": 1})
>>> fit_workers(MemoryBlocks([Ratings.of(rows)]), workers)["leniency"].round(2).tolist()
[-1.0, 1.0]
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...stats.arrays import Flags, Floats, Ints, totals

MAX_ROUNDS = 60
# A question has settled when no leniency or noise moves by this share of the ratings' standard deviation.
TOLERANCE = 1e-3
# Two workers who each move all the way towards the other would only change places.
DAMPING = 0.6
# Imagined answers of the usual noise: the fewest, for workers who differ most, and the most.
NOISE_PRIOR_ANSWERS = (4, 10_000)
# Of the ratings' variance. It keeps a worker who never disagrees from having all the weight.
LEAST_VARIANCE = 1e-4
EXTENT = {"low": "min", "high": "max", "n_tasks": "sum"}


@dataclass(frozen=True)
class Ratings:
    """A block's ratings as submitted, and its answers to sound controls. `truth` is per task, or NaN."""

    task: Ints
    worker: Ints
    rating: Floats
    truth: Floats
    is_audited: Flags

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        rows = rows[rows["is_as_submitted"] | (rows["is_control"] & rows["is_known"])]
        task, _ = pd.factorize(rows["task_key"].to_numpy(np.int64) * 2 + rows["is_control"].to_numpy())
        tasks = rows.groupby(task)
        return cls(
            task,
            rows["worker_key"].to_numpy(np.int64),
            rows["rating"].to_numpy(float),
            tasks["true_rating"].mean().to_numpy(float),
            tasks["is_audited"].any().to_numpy(bool),
        )


@dataclass(frozen=True)
class Fit:
    """Per worker key. All but the first three are those of the worker's question."""

    offset: Floats
    noise: Floats
    offset_variance: Floats
    usual_noise: Floats
    offsets_variance: Floats
    team_gap: Floats
    team_leniency: Floats
    shared_variance: Floats


def fit_workers(blocks: Blocks[Ratings], workers: pd.DataFrame) -> pd.DataFrame:
    """One row per worker of a question with ratings. `noise` is a variance."""
    question = np.zeros(int(workers["worker_key"].to_numpy().max(initial=0)) + 1, np.int64)
    question[workers["worker_key"].to_numpy(np.int64)] = workers["question_key"]
    ends = blocks.total(partial(_ends, question=question), pd.DataFrame(), _joint_ends)
    if ends.empty:
        return pd.DataFrame()
    scale = ends.reindex(question)
    mean, _, _ = _moments(blocks, question, np.zeros(len(question)))
    _, spread, fourth_moment = _moments(blocks, question, mean)

    fit, is_informed = _settled_fit(blocks, question, spread, is_blind=False)
    has_audit = blocks.total(lambda ratings: int(ratings.is_audited.sum()), 0) > 0
    blind = _settled_fit(blocks, question, spread, is_blind=True)[0] if has_audit else fit
    columns = {
        "worker_key": np.arange(len(question)),
        "question_key": question,
        "leniency": fit.offset + fit.team_leniency,
        "noise": fit.noise,
        "leniency_variance": fit.offset_variance,
        "blind_leniency": blind.offset + blind.team_leniency,
        "blind_noise": blind.noise,
        "usual_error": fit.usual_noise + fit.offsets_variance,
        "shared_variance": fit.shared_variance,
        "mean": mean - fit.team_leniency,
        "n_tasks": scale["n_tasks"].to_numpy(),
        "spread": spread,
        "fourth_moment": fourth_moment,
        "low": scale["low"].to_numpy(),
        "high": scale["high"].to_numpy(),
        "is_informed": is_informed,
    }
    return pd.DataFrame(columns).dropna(subset="low")


def _ends(ratings: Ratings, question: Ints) -> pd.DataFrame:
    truth = ratings.truth[ratings.task]
    ends = pd.DataFrame({"low": np.fmin(ratings.rating, truth), "high": np.fmax(ratings.rating, truth)})
    ends["n_tasks"] = 1 / np.bincount(ratings.task)[ratings.task]
    return ends.groupby(question[ratings.worker]).agg(EXTENT)


def _joint_ends(one: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    return pd.concat([one, other]).groupby(level=0).agg(EXTENT)


def _moments(blocks: Blocks[Ratings], question: Ints, centre: Floats) -> list[Floats]:
    """The first, second and fourth, of each worker's question."""

    def sums(ratings: Ratings) -> Floats:
        gaps = ratings.rating - centre[ratings.worker]
        squares = gaps**2
        return np.array(
            [np.bincount(ratings.worker, part, len(question)) for part in (None, gaps, squares, squares**2)]
        )

    n, *found = (totals(question, row) for row in blocks.total(sums, np.zeros((4, len(question)))))
    return [total / np.maximum(n, 1) for total in found]


def _settled_fit(
    blocks: Blocks[Ratings], question: Ints, spread: Floats, is_blind: bool
) -> tuple[Fit, Flags]:
    """Each question stops when it settles, so that no other one changes its result."""
    spread = np.where(spread > 1e-20, spread, 1)
    zero = np.zeros(len(question))
    fit = Fit(zero, spread / 2, zero, spread / 2, spread / 4, zero, zero, zero)
    is_moving = np.ones(len(question), bool)
    for _ in range(MAX_ROUNDS):
        sums = blocks.total(partial(_residual_sums, fit=fit, is_blind=is_blind), np.zeros(1))
        new = _with_team(
            _with_noises(_with_offsets(fit, sums, question, spread), sums, question, spread), sums, question
        )
        moves = [
            new.offset - fit.offset,
            np.sqrt(new.noise) - np.sqrt(fit.noise),
            new.team_gap - fit.team_gap,
        ]
        fit = Fit(
            *(np.where(is_moving, *pair) for pair in zip(vars(new).values(), vars(fit).values(), strict=True))
        )
        is_moving &= totals(question, np.abs(moves).max(0) > TOLERANCE * np.sqrt(spread)) > 0
        if not is_moving.any():
            break
    return fit, totals(question, sums[0]) > 1e-9


def _residual_sums(ratings: Ratings, fit: Fit, is_blind: bool) -> Floats:
    """Per worker: the degrees of freedom, residuals and squares; then their share of known errors."""
    task, worker = ratings.task, ratings.worker
    weight, corrected = 1 / fit.noise[worker], ratings.rating - fit.offset[worker]
    precision = np.bincount(task, weight)[task]
    share, value = weight / precision, np.bincount(task, weight * corrected)[task] / precision
    truth = np.where(ratings.is_audited & is_blind, np.nan, ratings.truth)[task]
    known = np.flatnonzero(~np.isnan(truth))
    error = value[known] - truth[known]

    freedom, residual = 1 - share, corrected - value
    freedom[known], residual[known] = 1, corrected[known] - truth[known] - fit.team_gap[worker[known]]
    size = len(fit.noise)
    own = [np.bincount(worker, part, size) for part in (freedom, residual, residual**2)]
    team = [
        np.bincount(worker[known], share[known] * part, size)
        for part in (1, error, error**2, 1 / precision[known])
    ]
    return np.array(own + team)


def _mean(values: Floats, weights: Floats, question: Ints) -> Floats:
    return totals(question, values * weights) / np.maximum(totals(question, weights), 1e-300)


def _with_offsets(fit: Fit, sums: Floats, question: Ints, spread: Floats) -> Fit:
    freedom, residual = np.maximum(sums[0], 1e-12), sums[1] * (sums[0] > 1e-9)
    unshrunk, error = fit.offset + residual / freedom, fit.noise / freedom
    variance = _mean(unshrunk**2 - error, (sums[0] > 1e-9) / (fit.offsets_variance + error) ** 2, question)
    variance = np.maximum(variance, LEAST_VARIANCE * spread)
    trust = variance / (variance + error)
    offset = fit.offset + DAMPING * (trust * unshrunk - fit.offset)
    offset -= trust * totals(question, offset) / np.maximum(totals(question, trust), 1e-9)
    return replace(fit, offset=offset, offsets_variance=variance, offset_variance=variance * (1 - trust))


def _with_noises(fit: Fit, sums: Floats, question: Ints, spread: Floats) -> Fit:
    freedom = np.maximum(sums[0] - (1 - fit.offset_variance / fit.offsets_variance), 0) * (sums[0] > 1e-9)
    own = sums[2] / np.maximum(freedom, 1e-9)
    usual = np.maximum(_mean(own, freedom, question), LEAST_VARIANCE * spread)
    # How much more the workers' noises vary than chance would make them.
    excess = _mean((own / usual - 1) ** 2 - 2 / np.maximum(freedom, 1e-9), freedom**2, question)
    imagined = np.clip(2 / np.maximum(excess, 1e-9), *NOISE_PRIOR_ANSWERS)
    return replace(fit, noise=(own * freedom + imagined * usual) / (freedom + imagined), usual_noise=usual)


def _with_team(fit: Fit, sums: Floats, question: Ints) -> Fit:
    """Each known task counts once, however many answered it. A gap that may be chance is shrunk away."""
    n, errors, squares, expected = (totals(question, part) for part in sums[3:])
    gap = errors / np.maximum(n, 1)
    variance = np.maximum(squares - n * gap**2, expected) / np.maximum(n - 1, 1)
    chance = variance / np.maximum(n, 1)
    leniency = gap * np.maximum(1 - 2 * chance / np.maximum(gap**2, 1e-300), 0) * (n > 2.5)
    shared = np.maximum(squares - n * leniency * (2 * gap - leniency) - expected, 0) / np.maximum(n, 1)
    return replace(fit, team_gap=gap, team_leniency=leniency, shared_variance=shared)
