"""The best label of each task and the evidence on each worker, from a Dawid-Skene model fitted by EM.

Each worker has a confusion matrix. It is shrunk towards the project's pooled matrix, shifted by the worker's
overall ability, so a worker with few answers keeps the usual kinds of error at their own rate. Control
answers and expert labels are tasks whose truth is known. Classes are as likely beforehand as they are common
in the project, but on the tasks of the workers in int_aq__unusual_mixes.

Blocks of tasks stay where the engine put them. Only cells (worker, given class, true class) travel.
The result has a row per task and a row per worker, since a dbt model returns one table.
"""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

COLUMNS = (
    {
        "task_key": "bigint",
        "best_class": "integer",
        "best_probability": "double",
        "verdict_probability": "double",
    }
    | dict.fromkeys(["worker_key", "confused_true_class", "confused_given_class"], "integer")
    | dict.fromkeys(
        ["n_judged", "n_effective", "accuracy", "informedness", "information", "confused_rate"], "double"
    )
)
CLASS_PRIOR_ANSWERS = 3
ABILITY_PRIOR_ANSWERS = 5
MAX_ROUNDS = 50
TOLERANCE = 1e-4
# With more classes, a task's candidates are its most voted labels and OTHER, which stands for the rest.
MAX_CANDIDATES = 12
OTHER = 8191
BASE = OTHER + 1
CELLS_PER_BATCH = 1_000_000


def exact(values: Floats) -> Floats:
    """Round to a binary grid. Sums are then exact, so row order and block size cannot steer the fit."""
    return np.asarray(np.rint(values * 2.0**24) / 2.0**24)


def softmax(logs: Floats) -> Floats:
    """Over the candidates, which are the last axis but one."""
    weights = np.exp(logs - logs.max(-2, keepdims=True))
    return np.asarray(weights / weights.sum(-2, keepdims=True))


@dataclass(frozen=True)
class Batch:
    """Tasks with equal numbers of votes and of candidate classes, so that a step is one array operation."""

    task_keys: Ints
    verdicts: Ints
    teaches: bool  # a lone, unchecked vote says nothing about its worker
    classes: Ints  # [candidate, task]
    class_keys: Ints  # [candidate, task]
    vote_cells: Ints  # [vote, candidate, task]: a place in `cells`
    cells: Ints  # keys of worker, given class and true class; later, places in the list of all cells
    is_right: NDArray[np.bool_]  # per cell
    own_prior: Floats | None = None  # [candidate, task]: a log prior in place of the project's, or NaN


def most_voted(given: Ints) -> Ints:
    """[vote, task] to [candidate, task]: each task's labels, the most voted first, padded with OTHER."""
    keys, counts = np.unique(np.arange(given.shape[1]) * BASE + given, return_counts=True)
    keys = keys[np.lexsort((-counts, keys // BASE))]
    places = np.arange(len(keys)) - np.searchsorted(keys // BASE, keys // BASE)
    labels = np.full((MAX_CANDIDATES + 1, given.shape[1]), OTHER)
    is_kept = places < MAX_CANDIDATES
    labels[places[is_kept], keys[is_kept] // BASE] = keys[is_kept] % BASE
    return labels


def batch_of(tasks: pd.DataFrame, answers: Ints, classes: Ints) -> Batch:
    if (classes == classes[:, :1]).all():
        # When all tasks have the same candidates, numbering the answers numbers the cells.
        places, distinct = pd.factorize(answers.ravel(), sort=True)
        places = places.reshape(len(answers), 1, -1) * len(classes) + np.arange(len(classes))[:, None]
        cells = (distinct[:, None] * BASE + classes[:, 0]).ravel()
    else:
        places, cells = pd.factorize((answers[:, None, :] * BASE + classes).ravel(), sort=True)
    class_keys = tasks["first_class_key"].to_numpy() + np.minimum(classes, tasks["n_classes"].to_numpy())
    return Batch(
        task_keys=tasks["task_key"].to_numpy(),
        verdicts=tasks["given_class"].to_numpy(),
        teaches=len(answers) > 1 or tasks["anchor_class"].iloc[0] >= 0,
        classes=classes.astype(np.int16),
        class_keys=class_keys.astype(np.int32),
        vote_cells=places.astype(np.int32).reshape(len(answers), *classes.shape),
        cells=cells,
        is_right=cells // BASE % BASE == cells % BASE,
    )


def batches_of(rows: pd.DataFrame) -> list[Batch]:
    """A task's own row sorts before its votes, which follow in any order."""
    keys, workers = rows["task_key"].to_numpy(np.int64), rows["worker_key"].to_numpy(np.int64)
    order = np.argsort(2 * keys + (workers >= 0))
    answers = (workers * BASE + rows["given_class"].to_numpy())[order]
    starts = np.flatnonzero(answers < 0)
    tasks = rows.iloc[order[starts]].assign(start=starts + 1, n_votes=np.diff(starts, append=len(rows)) - 1)
    # 0 stands for a known class, and the widest for a list of the most voted labels.
    widths = np.where(tasks["anchor_class"] >= 0, 0, np.minimum(tasks["n_classes"], MAX_CANDIDATES + 1))
    batches = []
    for _, alike in tasks.assign(width=widths).groupby(["n_votes", "width"]):
        n_votes, width = alike["n_votes"].iloc[0], alike["width"].iloc[0]
        step = max(1, CELLS_PER_BATCH // (n_votes * max(width, 1)))
        for part in (alike.iloc[start : start + step] for start in range(0, len(alike), step)):
            votes = answers[part["start"].to_numpy() + np.arange(n_votes)[:, None]]
            if width > MAX_CANDIDATES:
                classes = most_voted(votes % BASE)
                n_listed = (classes != OTHER).sum(0)
                for n in np.unique(n_listed):
                    has_n = n_listed == n
                    batches.append(batch_of(part[has_n], votes[:, has_n], classes[: n + 1, has_n]))
            elif width:
                batches.append(batch_of(part, votes, np.arange(width)[:, None].repeat(len(part), 1)))
            else:
                batches.append(batch_of(part, votes, part["anchor_class"].to_numpy()[None, :]))
    return batches


def with_own_prior(batch: Batch, log_mix: Floats) -> Batch:
    """A task gets the mean mix of its unusual workers. `log_mix` is per cell, and NaN for other workers."""
    if np.isnan(log_mix[batch.cells]).all():
        return batch
    logs = log_mix[batch.cells].take(batch.vote_cells)
    n_unusual = (~np.isnan(logs)).sum(0)
    return replace(batch, own_prior=np.nansum(logs, 0) / np.where(n_unusual, n_unusual, np.nan))


@dataclass(frozen=True)
class Fit:
    log_likelihood: Floats  # per cell
    log_prior: Floats  # per class key
    accuracy: Floats  # per worker key


def log_posterior(batch: Batch, fit: Fit) -> Floats:
    evidence = fit.log_likelihood[batch.cells].take(batch.vote_cells, mode="clip")
    prior = fit.log_prior.take(batch.class_keys, mode="clip")
    if batch.own_prior is not None:
        prior = np.where(np.isnan(batch.own_prior), prior, batch.own_prior)
    return np.asarray(evidence.sum(0) + prior)


def cell_sums(batch: Batch, amounts: Floats) -> Floats:
    weights = np.broadcast_to(exact(amounts), batch.vote_cells.shape).ravel()
    return np.asarray(np.bincount(batch.vote_cells.ravel(), weights, len(batch.cells)), float)


def expect(batch: Batch, fit: Fit | None) -> tuple[Ints, Floats, Floats]:
    """The expected count of each cell and of each class. The first guess is the vote shares."""
    if fit is not None:
        truth = softmax(log_posterior(batch, fit))
    else:
        votes = batch.is_right.take(batch.vote_cells).sum(0) + (len(batch.classes) == 1)
        truth = votes / votes.sum(0)
    # Controls are picked by hand, so they say nothing about how common a class is.
    is_typical = batch.task_keys >= 0
    if batch.own_prior is not None:
        is_typical &= np.isnan(batch.own_prior).all(0)
    class_counts = np.bincount(batch.class_keys.ravel(), exact(truth * is_typical).ravel())
    return batch.cells, cell_sums(batch, truth), np.asarray(class_counts, float)


def totals(groups: Ints, amounts: NDArray[Any]) -> Floats:
    """For each element, the sum over its group."""
    return np.asarray(np.bincount(groups, amounts)[groups], float)


class Cells:
    """All cells of all projects. Each project has a class key per class, and one more for OTHER."""

    def __init__(self, keys: Ints, workers: pd.DataFrame) -> None:
        self.worker, self.given, self.true = keys // BASE**2, keys // BASE % BASE, keys % BASE
        known = workers.set_index("worker_key").loc[self.worker]
        self.project, self.k = known["first_class_key"].to_numpy(), known["n_classes"].to_numpy()
        self.is_right, self.is_other = self.given == self.true, self.true == OTHER
        # With many classes a task's own votes fill their cells and would confirm any guess, so shrink harder.
        self.strength = np.maximum(
            CLASS_PRIOR_ANSWERS, self.k.astype(float) ** 2 / 8 * np.maximum(self.k / 12, 1)
        )
        self.even_errors = np.clip((self.k - 5) / 4, 0, 5)
        self.true_key = self.project + np.minimum(self.true, self.k)
        self.pooled_cell = pd.factorize(self.true_key.astype(np.int64) * BASE + self.given)[0]
        self.worker_row = pd.factorize(self.worker * BASE + self.true)[0]
        sizes = workers.groupby("first_class_key")["n_classes"].first()
        self.n_class_keys = int((sizes.index + sizes).max()) + 1
        self.class_project = np.searchsorted(sizes.index, np.arange(self.n_class_keys), "right") - 1
        self.class_k = sizes.to_numpy()[self.class_project]
        self.is_other_key = (
            np.arange(self.n_class_keys) - sizes.index.to_numpy()[self.class_project] >= self.class_k
        )

    def log_mix(self, mixes: pd.DataFrame) -> Floats:
        keys = mixes["worker_key"].to_numpy(np.int64) * BASE + mixes["class_index"].to_numpy(np.int64)
        logs = pd.Series(exact(np.log(mixes["share"].to_numpy(float))), keys)
        return np.asarray(logs.reindex(self.worker * BASE + self.true), float)

    def maximise(self, counts: Floats, class_counts: Floats) -> Fit:
        right = counts * self.is_right
        usual = (totals(self.project, right) + 1.5) / (totals(self.project, counts) + 2)
        ability = (totals(self.worker, right) + ABILITY_PRIOR_ANSWERS * usual) / (
            totals(self.worker, counts) + ABILITY_PRIOR_ANSWERS
        )
        # The pooled matrix starts from one right answer and one guess per class.
        k = np.maximum(self.k, 2)
        class_total = totals(self.true_key, counts) + 2
        recall = (totals(self.true_key, right) + 1 + 1 / k) / class_total
        errors = class_total * (1 - recall) + self.even_errors * (k - 1)
        error_share = (totals(self.pooled_cell, counts) + 1 / k + self.even_errors) / errors
        odds = recall / (1 - recall) * ability / (1 - ability) * (1 - usual) / usual
        prior = np.where(self.is_right, odds, error_share) / (1 + odds)
        likelihood = (counts + self.strength * prior) / (totals(self.worker_row, counts) + self.strength)
        likelihood = np.where(self.is_other, (1 - ability) / (k - 1), likelihood)

        seen = np.where(self.is_other_key, 0, class_counts + 1)
        shares = np.where(self.is_other_key, 1, seen / totals(self.class_project, seen))
        accuracy = np.zeros(self.worker.max() + 1)
        accuracy[self.worker] = ability
        return Fit(exact(np.log(likelihood)), exact(np.log(shares)), accuracy)


def fit_model(batches: Any, cells: Cells) -> tuple[Fit, Floats]:
    """Each project stops when its own counts settle, so that no other project changes its result."""
    counts, class_counts = np.zeros(len(cells.worker)), np.zeros(cells.n_class_keys)
    is_moving, is_moving_class = np.ones(len(counts), bool), np.ones(cells.n_class_keys, bool)
    fit = None
    for _ in range(MAX_ROUNDS):
        new, new_classes = np.zeros(len(counts)), np.zeros(cells.n_class_keys)
        for places, found, found_classes in batches.map(partial(expect, fit=fit)).collect():
            new[places] += found
            new_classes[: len(found_classes)] += found_classes
        change = totals(cells.project, np.abs(new - counts))
        counts, class_counts = (
            np.where(is_moving, new, counts),
            np.where(is_moving_class, new_classes, class_counts),
        )
        fit = cells.maximise(counts, class_counts)
        is_moving &= change > TOLERANCE * totals(cells.project, counts)
        is_moving_class = np.isin(
            cells.class_project, cells.class_project[np.unique(cells.project[is_moving])]
        )
        if not is_moving.any():
            break
    assert fit is not None
    return fit, counts


def best_labels(batch: Batch, fit: Fit) -> pd.DataFrame:
    truth = softmax(log_posterior(batch, fit)).round(9)
    is_verdict = batch.classes == batch.verdicts
    # The verdict wins a tie.
    best = (
        np.where(batch.classes == OTHER, -1, truth + 1e-10 * is_verdict).argmax(0),
        np.arange(truth.shape[1]),
    )
    columns = {
        "task_key": batch.task_keys,
        "best_class": batch.classes[best],
        "best_probability": truth[best],
        "verdict_probability": (truth * is_verdict).sum(0),
    }
    return pd.DataFrame(columns)[batch.task_keys >= 0]


def held_out(batch: Batch, fit: Fit) -> tuple[Ints, Floats]:
    """Per cell: the sums of the posterior without the vote, of its square, and of the doubt left with it."""
    logs = log_posterior(batch, fit)
    others, truth = softmax(logs - fit.log_likelihood[batch.cells].take(batch.vote_cells)), softmax(logs)
    return batch.cells, np.stack(
        [cell_sums(batch, part) for part in (others, others**2, truth * (1 - truth))]
    )


def worker_evidence(cells: Cells, fit: Fit, counts: Floats, sums: Floats) -> pd.DataFrame:
    """Informedness is the slope of a worker's answers on what the others imply: 0 if guessed, 1 if right."""
    others, squares, doubt = sums
    n = np.maximum(totals(cells.worker, others), 1e-9)
    implied = totals(cells.worker_row, others) / n
    implied_given = pd.Series(implied, cells.worker * BASE + cells.true).groupby(level=0).first()
    implied_given = implied_given.reindex(cells.worker * BASE + cells.given, fill_value=0)
    parts = pd.DataFrame(
        {
            "n_judged": counts,
            "covariance": others * (cells.is_right - implied_given.to_numpy()),
            "information": squares - others * implied,
            "doubt": doubt * cells.is_right,
        }
    )
    workers = parts.groupby(cells.worker).sum().query("n_judged > 0.5")
    accuracy = fit.accuracy[workers.index]
    rate = counts / np.maximum(totals(cells.worker_row, counts), 1e-9)
    errors = pd.DataFrame(
        {
            "n": counts,
            "confused_true_class": cells.true,
            "confused_given_class": cells.given,
            "confused_rate": rate,
        },
        cells.worker,
    )[~cells.is_right & ~cells.is_other & (counts >= 1)]
    worst = errors.sort_values("n", ascending=False, kind="stable").groupby(level=0).head(1)
    return workers.join(worst).assign(
        worker_key=workers.index,
        n_judged=workers["n_judged"].round(),
        accuracy=accuracy,
        # Louis' formula: an answer tells less about its worker the more its task's truth is in doubt.
        n_effective=(workers["n_judged"] - workers["doubt"] / (accuracy * (1 - accuracy))).clip(lower=0.5),
        informedness=workers["covariance"] / workers["information"].where(workers["information"] > 1e-3),
    )


def model(dbt: Any, session: Any) -> Any:
    rows = dbt.ref("int_aq__truth_inputs")
    workers = dbt.ref("int_aq__truth_workers")
    mixes = dbt.ref("int_aq__unusual_mixes")
    tasks = dbt.ref("stg_aq__tasks")
    prepared = dbt.blocks(rows, tasks).flatMap(batches_of).cache()
    keys = pd.unique(
        np.concatenate([np.zeros(0, np.int64), *prepared.map(lambda batch: batch.cells).collect()])
    )
    if not len(keys):
        return dbt.table(session, pd.DataFrame(), COLUMNS)
    keys = np.sort(keys)
    cells = Cells(keys, dbt.collect(workers))
    numbered = prepared.map(lambda batch: replace(batch, cells=np.searchsorted(keys, batch.cells)))
    log_mix = cells.log_mix(dbt.collect(mixes.filter("not may_be_escalated")))
    batches = numbered.map(partial(with_own_prior, log_mix=log_mix)).cache()
    teaching = batches.filter(lambda batch: batch.teaches).cache()
    fit, counts = fit_model(teaching, cells)
    sums = np.zeros((3, len(keys)))
    for found_cells, found in teaching.map(partial(held_out, fit=fit)).collect():
        sums[:, found_cells] += found
    labelled = dbt.table(session, batches.map(partial(best_labels, fit=fit)), COLUMNS)
    return labelled.union(dbt.table(session, worker_evidence(cells, fit, counts, sums), COLUMNS))
