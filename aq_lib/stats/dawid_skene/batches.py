"""Tasks as arrays of places in the list of cells, so that a step of the fit is a few array operations."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints, distinct

# With more classes, a task's candidates are its most voted labels and OTHER, which stands for the rest.
MAX_CANDIDATES = 12
OTHER = 8191
BASE = OTHER + 1
UNSAMPLED = OTHER + 1
CELLS_PER_BATCH = 1_000_000


def cell_keys(rows: pd.DataFrame) -> Ints:
    """One number for each row's worker, given class and true class."""
    worker, given = (rows[name].to_numpy(np.int64) for name in ("worker_key", "given_class"))
    return np.asarray((worker * BASE + given) * BASE + rows["true_class"].fillna(OTHER).to_numpy(np.int64))


@dataclass(frozen=True)
class Batch:
    """Tasks with equal numbers of votes and of candidate classes."""

    task_keys: Ints
    verdicts: Ints
    is_known: bool  # the one candidate is the true class
    is_audited: bool  # an audited task is in two batches: once as known, and once with all its candidates
    samples: Ints  # [task]: the expert's class where the task is in the calibration sample, else UNSAMPLED
    classes: Ints  # [candidate, task]
    vote_cells: Ints  # [vote, candidate, task]: a place in `cells`
    cells: Ints  # cell keys; once `placed`, places in the list of all cells
    is_right: Flags  # per cell
    own_prior: Floats | None = None  # [candidate, task]: a log prior in place of the question's, or NaN
    copies: Floats | None = None  # [task]: how many like tasks each stands for when the fit counts answers

    def teaches(self, is_blind: bool) -> bool:
        """Whether a fit learns from it. A lone, unchecked vote says nothing about its worker."""
        if self.is_audited and self.is_known == is_blind:
            return False
        return self.is_known or len(self.vote_cells) > 1

    def per_candidate(self, per_cell: Floats) -> Floats:
        """[candidate, task], of a figure that all cells of one question and true class share."""
        return np.asarray(per_cell[self.cells].take(self.vote_cells[0], mode="clip"))


def batches_of(votes: pd.DataFrame, tasks: pd.DataFrame) -> list[Batch]:
    """`tasks` has a row for each task of `votes`, and a `known_class` where the truth is known."""
    keys = votes["task_key"].to_numpy()
    order = np.argsort(keys)
    answers = (votes["worker_key"].to_numpy(np.int64) * BASE + votes["given_class"].to_numpy())[order]
    keys = keys[order]
    starts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    tasks = tasks.sort_values("task_key").assign(start=starts, n_votes=np.diff(starts, append=len(keys)))
    audited = tasks[tasks["is_audited"] & tasks["known_class"].notna()]
    if len(audited):
        tasks = pd.concat([tasks, audited.assign(known_class=np.nan)])
    # 0 stands for a known class, and the widest for a list of the most voted labels.
    widths = np.where(tasks["known_class"].notna(), 0, np.minimum(tasks["n_classes"], MAX_CANDIDATES + 1))
    batches = []
    for _, alike in tasks.assign(width=widths).groupby(["n_votes", "width", "is_audited"]):
        n_votes, width = alike["n_votes"].iloc[0], alike["width"].iloc[0]
        step = max(1, CELLS_PER_BATCH // (n_votes * max(width, 1)))
        for part in (alike.iloc[start : start + step] for start in range(0, len(alike), step)):
            given = answers[part["start"].to_numpy() + np.arange(n_votes)[:, None]]
            if width > MAX_CANDIDATES:
                classes = _most_voted(given % BASE)
                n_listed = (classes != OTHER).sum(0)
                for n in np.unique(n_listed):
                    has_n = n_listed == n
                    batches.append(_batch_of(part[has_n], given[:, has_n], classes[: n + 1, has_n]))
            elif width:
                batches.append(_batch_of(part, given, np.arange(width)[:, None].repeat(len(part), 1)))
            else:
                batches.append(_batch_of(part, given, part["known_class"].to_numpy(np.int64)[None, :]))
    return batches


def keys_of(batches: list[Batch]) -> Ints:
    return distinct(*(batch.cells for batch in batches))


def placed(batches: list[Batch], keys: Ints, own_log_prior: Floats) -> list[Batch]:
    """The batches, with their cells numbered by the sorted `keys` of all cells."""
    numbered = (replace(batch, cells=np.searchsorted(keys, batch.cells)) for batch in batches)
    return [_with_own_prior(batch, own_log_prior[batch.cells]) for batch in numbered]


def _with_own_prior(batch: Batch, own_log_prior: Floats) -> Batch:
    """A task gets the mean mix of its workers who have one. The cells of other workers hold NaN."""
    if np.isnan(own_log_prior).all():
        return batch
    logs = own_log_prior.take(batch.vote_cells)
    n_unusual = (~np.isnan(logs)).sum(0)
    return replace(batch, own_prior=np.nansum(logs, 0) / np.where(n_unusual, n_unusual, np.nan))


def _most_voted(given: Ints) -> Ints:
    """[vote, task] to [candidate, task]: each task's labels, the most voted first, padded with OTHER."""
    keys, counts = np.unique(np.arange(given.shape[1]) * BASE + given, return_counts=True)
    keys = keys[np.lexsort((-counts, keys // BASE))]
    places = np.arange(len(keys)) - np.searchsorted(keys // BASE, keys // BASE)
    labels = np.full((MAX_CANDIDATES + 1, given.shape[1]), OTHER)
    is_kept = places < MAX_CANDIDATES
    labels[places[is_kept], keys[is_kept] // BASE] = keys[is_kept] % BASE
    return labels


def _batch_of(tasks: pd.DataFrame, answers: Ints, classes: Ints) -> Batch:
    if (classes == classes[:, :1]).all():
        # When all tasks have the same candidates, numbering the answers numbers the cells.
        places, distinct = pd.factorize(answers.ravel(), sort=True)
        places = places.reshape(len(answers), 1, -1) * len(classes) + np.arange(len(classes))[:, None]
        cells = (distinct[:, None] * BASE + classes[:, 0]).ravel()
    else:
        places, cells = pd.factorize((answers[:, None, :] * BASE + classes).ravel(), sort=True)
    return Batch(
        task_keys=tasks["task_key"].to_numpy(),
        verdicts=tasks["verdict_class"].to_numpy(),
        is_known=bool(pd.notna(tasks["known_class"].iloc[0])),
        is_audited=bool(tasks["is_audited"].iloc[0]),
        samples=tasks["sample_class"].fillna(UNSAMPLED).to_numpy(np.int16),
        classes=classes.astype(np.int16),
        vote_cells=places.astype(np.int32).reshape(len(answers), *classes.shape),
        cells=cells,
        is_right=cells // BASE % BASE == cells % BASE,
        copies=tasks["copies"].to_numpy(float) if "copies" in tasks else None,
    )
