"""The labels to ship, by Dawid-Skene."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ...stats.arrays import Flags
from ...stats.dawid_skene.batches import Batch
from ...stats.dawid_skene.fit import fit_cells
from ...stats.dawid_skene.labels import FittedCells, task_posteriors
from ...stats.sums import named_totals
from ..kind import Result, Work
from .ballots import Ballots, Lookups
from .evidence import worker_evidence
from .mixes import unusual_mixes
from .plan import audit_sizes, overlap_plan
from .shown import control_answers, shown_controls, shown_votes

CELL = ["worker_key", "given_class", "true_class"]


def fit_labels(work: Work) -> Iterator[Result]:
    if work.labels.empty:
        return
    lookups, tempering = Lookups.of(work.labels, work.workers), work.settings.tempering
    ballots = work.votes(partial(Ballots.of, lookups=lookups))
    mixes, audits = unusual_mixes(ballots, lookups), audit_sizes(ballots)
    on_controls = work.answers(control_answers)
    controls = named_totals(on_controls, lambda answers: [(0, _control_cells(answers, lookups))])
    known = controls[0].reset_index() if controls else pd.DataFrame(columns=[*CELL, "n"], dtype=int)
    workers = work.workers[work.workers["question_key"].isin(work.labels["question_key"])]
    workers = workers.assign(n_classes=lookups.n_classes[workers["question_key"]].astype(np.int64))

    blocks = ballots.map(lambda own: (own, own.batches(lookups)))
    cells = fit_cells(
        blocks.map(lambda block: block[1]), known, workers, mixes[~mixes["may_be_escalated"]], tempering
    )
    # Without shared tasks, controls or experts nothing shows how often workers err, so there is no
    # probability.
    is_informed = np.zeros(len(lookups.n_classes), bool)
    if len(cells):
        is_informed[lookups.question_of[cells["worker_key"][cells["n"] > 0]]] = True
        yield "evidence", worker_evidence(cells, mixes, audits, work)
    fitted, is_informed = FittedCells.of(cells) if len(cells) else None, is_informed & (lookups.n_classes > 1)
    del cells

    def labelled(own: Ballots, batches: list[Batch]) -> Ballots:
        posteriors = (
            task_posteriors(batches, fitted, tempering)
            if fitted and batches
            else pd.DataFrame({"task_key": []})
        )
        return _with_best_labels(own, posteriors, lookups, is_informed)

    done = blocks.map(lambda block: labelled(*block))
    yield "tasks", done.map(lambda own: pd.DataFrame({name: own.tasks[name] for name in SHIPPED}, copy=False))
    yield "overlap", overlap_plan(done, on_controls, audits, lookups, work.settings)
    yield from work.compared_workers(
        (done, partial(shown_votes, lookups=lookups)), (on_controls, shown_controls)
    )


SHIPPED = ("task_key", "round", "consistency", "best_key", "probability", "doubt", "blind_key", "audit_gain")


def _control_cells(answers: pd.DataFrame, lookups: Lookups) -> pd.DataFrame:
    """A suspect control teaches nothing."""
    sound = answers[answers["is_known"]]
    given, true = (
        lookups.class_of[sound[name].to_numpy(np.int64)].astype(np.int64)
        for name in ("label_key", "truth_key")
    )
    return (
        pd.DataFrame(dict(zip(CELL, [sound["worker_key"].to_numpy(), given, true], strict=True)))
        .value_counts()
        .to_frame("n")
    )


def _with_best_labels(
    ballots: Ballots, posteriors: pd.DataFrame, lookups: Lookups, is_informed: Flags
) -> Ballots:
    """An expert's label ships. The fit is of the work as submitted, and its label ships for round 1."""
    tasks, rows = ballots.tasks, posteriors["task_key"].to_numpy(np.int64)
    fitted = np.full((4, len(tasks["round"])), np.nan)
    names = ["best_class", "best_probability", "blind_class", "audit_gain"]
    fitted[:, rows] = posteriors.reindex(columns=names).to_numpy(float).T
    is_first, before_review = tasks["round"] == 1, np.flatnonzero(tasks["round"] == 0)
    reviewed = np.flatnonzero(is_first & ~tasks["is_as_submitted"])
    places = pd.Index(tasks["task_key"][before_review]).get_indexer(pd.Index(tasks["task_key"][reviewed]))
    fitted[:2, reviewed] = fitted[:2, before_review[places]]
    best, probability, blind, gain = fitted

    def keys(classes: np.ndarray) -> np.ndarray:
        return np.where(
            np.isnan(classes),
            np.nan,
            lookups.label_key(tasks["question_key"], np.nan_to_num(classes).astype(int)),
        )

    has_expert = tasks["expert_key"] > 0
    probability = np.where(is_first & is_informed[tasks["question_key"]], probability, np.nan)
    found = {
        "best_key": np.where(is_first, np.where(has_expert, tasks["expert_key"], keys(best)), np.nan),
        "probability": np.where(is_first & has_expert, 1, probability),
        "doubt": np.where(tasks["known_key"] > 0, np.nan, 1 - probability),
        "blind_key": keys(blind),
        "audit_gain": gain,
    }
    return replace(ballots, tasks=tasks | found)
