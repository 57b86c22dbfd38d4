"""The best label of each task and the evidence on each worker, from a Dawid-Skene model fitted by EM.

Each worker has a confusion matrix. It is shrunk towards the project's pooled matrix, shifted by the worker's
overall ability, so a worker with few answers keeps the usual kinds of error at their own rate. Control answers
and expert labels are tasks whose truth is known.

Blocks of tasks stay where the engine put them. Only cells, one per worker, given class and true class, travel.
The result has a row per task and a row per worker, since a dbt model returns one table.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]

COLUMNS = (
    {"task_key": "bigint", "best_class": "integer", "best_probability": "double", "verdict_probability": "double"}
    | dict.fromkeys(["worker_key", "confused_true_class", "confused_given_class"], "integer")
    | dict.fromkeys(["n_judged", "n_effective", "accuracy", "informedness", "information", "confused_rate"], "double")
)
CLASS_PRIOR_ANSWERS = 3
ABILITY_PRIOR_ANSWERS = 5
MAX_ROUNDS = 50
TOLERANCE = 1e-4
# With more classes, a task's candidates are its most voted labels and OTHER, which stands for the rest.
MAX_CANDIDATES = 12
OTHER = 8191
BASE = OTHER + 1


def exact(values: Floats) -> Floats:
    """Round to a binary grid. Sums are then exact, so row order and block size cannot steer the fit."""
    return np.asarray(np.rint(values * 2.0**24) / 2.0**24)


def starts_of(sizes: Ints) -> Ints:
    return np.asarray(sizes.cumsum() - sizes)


def runs(firsts: Ints, sizes: Ints) -> Ints:
    """The ranges from each first, joined."""
    return np.asarray(np.repeat(firsts - starts_of(sizes), sizes) + np.arange(sizes.sum()))


def softmax(logs: Floats, sizes: Ints) -> Floats:
    """Over consecutive runs. Runs of one length, the usual case, take a faster path."""
    if len(sizes) and sizes.min() == sizes.max():
        columns = np.ascontiguousarray(logs.reshape(-1, sizes[0]).T)
        weights = np.exp(columns - columns.max(0))
        return np.asarray((weights / weights.sum(0)).T.ravel())
    starts = starts_of(sizes)
    weights = np.exp(logs - np.repeat(np.maximum.reduceat(logs, starts), sizes))
    return np.asarray(weights / np.repeat(np.add.reduceat(weights, starts), sizes))


@dataclass(frozen=True)
class Block:
    """Tasks, their candidate classes, and a pair for each vote and candidate of its task."""

    task_keys: Ints
    verdicts: Ints
    widths: Ints
    classes: Ints  # per candidate
    class_keys: Ints  # per candidate: project and class
    first_guess: NDArray[np.float32]  # per candidate: its share of the votes
    teaches: NDArray[np.bool_]  # per candidate: a lone, unchecked vote says nothing about its worker
    vote_widths: Ints
    pair_candidates: Ints
    pair_cells: Ints
    cells: Ints  # worker, given class and true class; later, places in the list of all cells


def candidates(tasks: pd.DataFrame, vote_tasks: Ints, given: Ints) -> tuple[Ints, Ints, Floats]:
    """Each task's number of candidates, and each candidate's class and share of the votes."""
    n_classes, anchors = tasks["n_classes"].to_numpy(), tasks["anchor_class"].to_numpy()
    is_listed = (n_classes > MAX_CANDIDATES) & (anchors < 0)
    is_open = is_listed[vote_tasks]
    keys, counts = np.unique(vote_tasks[is_open].astype(np.int64) * BASE + given[is_open], return_counts=True)
    voted = pd.DataFrame({"task": keys // BASE, "label": keys % BASE, "n": counts})
    voted = voted.sort_values(["task", "n"], ascending=[True, False], kind="stable").groupby("task").head(MAX_CANDIDATES)
    n_voted = np.bincount(voted["task"], minlength=len(tasks))

    widths = np.where(anchors >= 0, 1, np.where(is_listed, n_voted + 1, n_classes))
    starts = starts_of(widths)
    classes = runs(np.maximum(anchors, 0), widths)
    is_plain = ~is_open & (anchors < 0)[vote_tasks]
    votes = np.bincount(starts[vote_tasks[is_plain]] + given[is_plain], minlength=len(classes))
    listed = runs(starts, n_voted)
    classes[listed], votes[listed] = voted["label"], voted["n"]
    classes[(starts + n_voted)[is_listed]] = OTHER
    votes[starts[anchors >= 0]] = 1
    return widths, classes, votes / np.repeat(np.add.reduceat(votes, starts), widths)


def prepare(rows: pd.DataFrame) -> Block:
    is_task = rows["worker_key"].to_numpy() < 0
    tasks = rows[is_task]
    task_keys = tasks["task_key"].to_numpy()
    place = np.zeros(task_keys.max() - task_keys.min() + 1, np.int32)
    place[task_keys - task_keys.min()] = np.arange(len(tasks))
    vote_tasks = place[rows["task_key"].to_numpy()[~is_task] - task_keys.min()]
    workers, given = (rows[name].to_numpy()[~is_task] for name in ("worker_key", "given_class"))

    widths, classes, shares = candidates(tasks, vote_tasks, given)
    vote_widths = widths[vote_tasks]
    pair_candidates = runs(starts_of(widths)[vote_tasks], vote_widths)
    answers = np.repeat((workers.astype(np.int64) * BASE + given) * BASE, vote_widths)
    pair_cells, cells = pd.factorize(answers + classes[pair_candidates])
    teaches = (np.bincount(vote_tasks, minlength=len(tasks)) > 1) | (tasks["anchor_class"].to_numpy() >= 0)
    return Block(
        task_keys=task_keys,
        verdicts=tasks["given_class"].to_numpy(),
        widths=widths.astype(np.int16),
        classes=classes.astype(np.int16),
        class_keys=np.repeat(tasks["first_class_key"].to_numpy(np.int32), widths)
        + np.minimum(classes, np.repeat(tasks["n_classes"].to_numpy(), widths)).astype(np.int32),
        first_guess=exact(shares).astype(np.float32),
        teaches=np.repeat(teaches, widths),
        vote_widths=vote_widths.astype(np.int16),
        pair_candidates=pair_candidates.astype(np.int32),
        pair_cells=pair_cells.astype(np.int32),
        cells=cells,
    )


@dataclass(frozen=True)
class Fit:
    log_likelihood: Floats  # per cell
    log_prior: Floats  # per class key
    accuracy: Floats  # per worker key


def log_posterior(block: Block, fit: Fit) -> Floats:
    evidence = fit.log_likelihood[block.cells].take(block.pair_cells)
    return np.bincount(block.pair_candidates, evidence, len(block.classes)) + fit.log_prior.take(block.class_keys)


def expect(block: Block, fit: Fit | None) -> tuple[Ints, Floats, Floats]:
    """The expected count of each of the block's cells, and of each class."""
    truth = block.first_guess if fit is None else exact(softmax(log_posterior(block, fit), block.widths))
    taught = (truth * block.teaches).astype(float, copy=False)
    counts = np.bincount(block.pair_cells, taught.take(block.pair_candidates), len(block.cells))
    # Controls are picked by hand, so they say nothing about how common a class is.
    is_real = np.repeat(block.task_keys >= 0, block.widths)
    return block.cells, counts, np.asarray(np.bincount(block.class_keys, taught * is_real), float)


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
        self.true_key = self.project + np.minimum(self.true, self.k)
        self.pooled_cell = pd.factorize(self.true_key.astype(np.int64) * BASE + self.given)[0]
        self.worker_row = pd.factorize(self.worker * BASE + self.true)[0]
        sizes = workers.groupby("first_class_key")["n_classes"].first()
        self.n_class_keys = int((sizes.index + sizes).max()) + 1
        self.class_project = np.searchsorted(sizes.index, np.arange(self.n_class_keys), "right") - 1
        self.class_k = sizes.to_numpy()[self.class_project]
        self.is_other_key = np.arange(self.n_class_keys) - sizes.index.to_numpy()[self.class_project] >= self.class_k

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
        error_share = (totals(self.pooled_cell, counts) + 1 / k) / class_total / (1 - recall)
        odds = recall / (1 - recall) * ability / (1 - ability) * (1 - usual) / usual
        prior = np.where(self.is_right, odds, error_share) / (1 + odds)
        likelihood = (counts + CLASS_PRIOR_ANSWERS * prior) / (totals(self.worker_row, counts) + CLASS_PRIOR_ANSWERS)
        likelihood = np.where(self.is_other, (1 - ability) / (k - 1), likelihood)

        seen = np.where(self.is_other_key, 0, class_counts + 1)
        shares = np.where(self.is_other_key, 1, seen / totals(self.class_project, seen))
        accuracy = np.zeros(self.worker.max() + 1)
        accuracy[self.worker] = ability
        return Fit(exact(np.log(likelihood)), exact(np.log(shares)), accuracy)


def fit_model(blocks: Any, cells: Cells) -> tuple[Fit, Floats]:
    """Each project stops when its own counts settle, so that no other project changes its result."""
    counts, class_counts = np.zeros(len(cells.worker)), np.zeros(cells.n_class_keys)
    is_moving, is_moving_class = np.ones(len(counts), bool), np.ones(cells.n_class_keys, bool)
    fit = None
    for _ in range(MAX_ROUNDS):
        new, new_classes = np.zeros(len(counts)), np.zeros(cells.n_class_keys)
        for places, found, found_classes in blocks.map(lambda block, fit=fit: expect(block, fit)).collect():
            new[places] += found
            new_classes[: len(found_classes)] += found_classes
        change = totals(cells.project, np.abs(new - counts))
        counts, class_counts = np.where(is_moving, new, counts), np.where(is_moving_class, new_classes, class_counts)
        fit = cells.maximise(counts, class_counts)
        is_moving &= change > TOLERANCE * totals(cells.project, counts)
        is_moving_class = np.isin(cells.class_project, cells.class_project[np.unique(cells.project[is_moving])])
        if not is_moving.any():
            break
    assert fit is not None
    return fit, counts


def best_labels(block: Block, fit: Fit) -> pd.DataFrame:
    truth = softmax(log_posterior(block, fit), block.widths).round(9)
    starts = starts_of(block.widths)
    is_verdict = block.classes == np.repeat(block.verdicts, block.widths)
    # The verdict wins a tie, and then the first class. The class rides along in the low digits.
    order = (np.rint(truth * 1e9).astype(np.int64) * 2 + is_verdict) * BASE + OTHER - block.classes
    best = np.maximum.reduceat(np.where(block.classes == OTHER, 0, order), starts)
    columns = {
        "task_key": block.task_keys,
        "best_class": OTHER - best % BASE,
        "best_probability": best // (2 * BASE) / 1e9,
        "verdict_probability": np.add.reduceat(truth * is_verdict, starts),
    }
    return pd.DataFrame(columns)[block.task_keys >= 0]


def held_out(block: Block, fit: Fit) -> tuple[Ints, Floats]:
    """Per cell: the sum and the sum of squares of the posterior without the vote, and the doubt left with it."""
    logs = log_posterior(block, fit)
    own = fit.log_likelihood[block.cells].take(block.pair_cells)
    others = softmax(logs.take(block.pair_candidates) - own, block.vote_widths) * block.teaches.take(block.pair_candidates)
    truth = softmax(logs, block.widths)
    doubt = (truth * (1 - truth) * block.teaches).take(block.pair_candidates)
    sums = [np.bincount(block.pair_cells, exact(amounts), len(block.cells)) for amounts in (others, others**2, doubt)]
    return block.cells, np.stack(sums)


def worker_evidence(cells: Cells, fit: Fit, counts: Floats, sums: Floats) -> pd.DataFrame:
    """Informedness is the slope of a worker's answers on what the others imply: 0 for guessing, 1 for perfect."""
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
        {"n": counts, "confused_true_class": cells.true, "confused_given_class": cells.given, "confused_rate": rate},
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
    prepared = dbt.blocks(rows).map(prepare).cache()
    keys = np.unique(np.concatenate([np.zeros(0, np.int64), *prepared.map(lambda block: block.cells).collect()]))
    if not len(keys):
        return dbt.table(session, pd.DataFrame(), COLUMNS)
    blocks = prepared.map(lambda block: replace(block, cells=np.searchsorted(keys, block.cells))).cache()
    cells = Cells(keys, dbt.collect(workers))
    fit, counts = fit_model(blocks, cells)
    sums = np.zeros((3, len(keys)))
    for places, found in blocks.map(lambda block: held_out(block, fit)).collect():
        sums[:, places] += found
    tasks = dbt.table(session, blocks.map(lambda block: best_labels(block, fit)), COLUMNS)
    return tasks.union(dbt.table(session, worker_evidence(cells, fit, counts, sums), COLUMNS))
