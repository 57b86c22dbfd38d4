"""Votes and control answers, as the comparison of workers sees them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...people.seen import Marks, Seen
from ...stats.arrays import Flags, Ints
from .ballots import Ballots, Lookups

# The comparison holds some 200 bytes for each vote, so it takes a block in pieces of whole tasks.
VOTES_AT_ONCE = 400_000


def shown_votes(ballots: Ballots, lookups: Lookups) -> Iterator[Seen]:
    """The best labels must be there."""
    tasks = ballots.tasks
    is_known = tasks["known_key"] > 0
    is_in = tasks["is_as_submitted"] & (is_known | (tasks["n_votes"] > 1))
    verdict = lookups.label_key(tasks["question_key"], tasks["verdict"])
    team = np.where(np.isnan(tasks["best_key"]), verdict, tasks["best_key"]).astype(np.int32)
    due, piece = np.where(is_known, tasks["known_key"], team), tasks["n_votes"].cumsum() // VOTES_AT_ONCE
    for number in np.unique(piece):
        is_own = is_in & (piece == number)
        rows, task = ballots.per_vote(is_own), np.repeat(np.flatnonzero(is_own), tasks["n_votes"][is_own])
        question = tasks["question_key"][task]
        yield seen_labels(
            question,
            ballots.worker[rows],
            task,
            lookups.label_key(question, ballots.given[rows]),
            due[task],
            is_known[task],
            [scopes[rows] for scopes in ballots.slices],
            is_control=False,
        )


def control_answers(answers: pd.DataFrame) -> pd.DataFrame:
    return answers[answers["is_control"]].sort_values("task_key")


def shown_controls(controls: pd.DataFrame) -> Iterator[Seen]:
    question, worker, task, given, truth = (
        controls[name].to_numpy(np.int64)
        for name in ("question_key", "worker_key", "task_key", "label_key", "truth_key")
    )
    slices = list(controls.filter(like="slice_").to_numpy(np.int64).T)
    yield seen_labels(question, worker, task, given, truth, np.ones(len(task), bool), slices, is_control=True)


def seen_labels(
    question: Ints,
    worker: Ints,
    task: Ints,
    given: Ints,
    due: Ints,
    is_known: Flags,
    slices: list[Ints],
    is_control: bool,
) -> Seen:
    rows = np.arange(len(task), dtype=np.int32)
    marks = Marks.of_labels(rows, given), Marks.of_labels(rows, due)
    controls, is_right = np.full(len(task), is_control), given == due
    # Two different labels differ in two marks.
    return Seen(
        question, worker, task, controls, is_known, due, slices, *marks, 1.0 - is_right, is_right, unit=0.5
    )
