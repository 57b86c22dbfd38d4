"""The workers whose tasks have another class mix than their question's.

Without this, a team on a queue with few positives seems to miss them all. Only other people's votes decide
who is listed, so no habit of their own makes a worker's tasks unusual.
"""

from functools import partial

import numpy as np
import pandas as pd

from ... import limits
from ...blocks import Blocks
from ...stats.arrays import Flags, Floats, Ints, totals
from .ballots import Ballots, Lookups


def is_unusual(here: Floats, overall: Floats, n: Floats) -> Flags:
    """Of a class's share of the others' votes on a worker's n tasks, and of their votes on all tasks.

    >>> is_unusual(np.array([0.1, 0.1, 0.45]), np.array([0.5] * 3), np.array([100, 10, 10_000])).tolist()
    [True, False, False]
    """
    gap = np.maximum(limits.UNUSUAL_MIN_GAP, limits.UNUSUAL_Z * np.sqrt(overall * (1 - overall) / n))
    odds = here * (1 - overall), overall * (1 - here)
    return np.asarray(
        (np.abs(here - overall) > gap) & (np.maximum(*odds) > limits.UNUSUAL_ODDS_RATIO * np.minimum(*odds))
    )


def unusual_mixes(blocks: Blocks[Ballots], lookups: Lookups) -> pd.DataFrame:
    """One row per such worker and common class, with its `share` of their tasks."""
    n_given = blocks.total(partial(_class_counts, lookups=lookups), np.zeros(len(lookups.labels)))
    question = lookups.label_questions
    n_all = totals(question, n_given)
    common = np.flatnonzero(n_given / np.maximum(n_all, 1) >= limits.UNUSUAL_MIN_CLASS_SHARE)
    if not len(common):
        return pd.DataFrame(columns=["worker_key", "class_index", "share", "may_be_escalated"]).astype(
            {"may_be_escalated": bool}
        )
    # Each common class has a slot among those of its question, and all others share the last.
    slots = np.arange(len(common)) - np.searchsorted(question[common], question[common])
    slot_of = np.full(len(n_given), slots.max() + 1)
    slot_of[common] = slots
    nothing = np.zeros((3, len(lookups.question_of), slot_of.max() + 1))
    assigned, reference, met = blocks.total(
        partial(_worker_counts, lookups=lookups, slot_of=slot_of), nothing
    )

    n, n_met = assigned.sum(1), met.sum(1)
    workers = pd.DataFrame({"worker_key": np.flatnonzero(n), "question": lookups.question_of[n > 0]})
    rows = workers.merge(pd.DataFrame({"question": question[common], "place": common, "slot": slots}))
    worker, place, slot = (rows[name].to_numpy() for name in ("worker_key", "place", "slot"))
    with np.errstate(divide="ignore", invalid="ignore"):
        # Tasks that got an extra vote may have been picked for their first votes, not for their class.
        usual_overlap = totals(lookups.question_of, n_met) / totals(lookups.question_of, n)
        may_be_escalated = n_met / n > limits.ESCALATED_OVERLAP_RATIO * usual_overlap
        overall = (n_given[place] - assigned[worker, slot]) / (n_all[place] - n[worker])
        has_gap = is_unusual(met[worker, slot] / n_met[worker], overall, n[worker])
    imagined = limits.UNUSUAL_PRIOR_TASKS
    return rows.assign(
        class_index=place - lookups.first_place[rows["question"]],
        share=(reference[worker, slot] + imagined * n_given[place] / n_all[place]) / (n[worker] + imagined),
        may_be_escalated=may_be_escalated[worker],
    )[np.isin(worker, worker[has_gap])]


def _is_shared(ballots: Ballots) -> Flags:
    return np.asarray((ballots.tasks["round"] == 1) & (ballots.tasks["n_votes"] > 1))


def _class_counts(ballots: Ballots, lookups: Lookups) -> Floats:
    first = np.repeat(lookups.first_place[ballots.tasks["question_key"]], ballots.n_voted)
    is_shared = np.repeat(_is_shared(ballots), ballots.n_voted)
    return np.bincount(first + ballots.voted, ballots.n_votes * is_shared, len(lookups.labels)).astype(float)


def _worker_counts(ballots: Ballots, lookups: Lookups, slot_of: Ints) -> Floats:
    """[count, worker, slot] on shared tasks: their own votes, the verdicts, and the votes of the others."""
    shape, is_shared = (len(lookups.question_of), int(slot_of.max()) + 1), _is_shared(ballots)
    first, is_in = lookups.first_place[ballots.tasks["question_key"]], ballots.per_vote(is_shared)
    task, row = (
        ballots.per_vote(np.arange(len(first)))[is_in],
        ballots.worker[is_in].astype(np.int64) * shape[1],
    )

    def counted(rows: Ints, slots: Ints, amounts: Ints | None = None) -> Floats:
        return np.bincount(rows + slots, amounts, shape[0] * shape[1]).reshape(shape).astype(float)

    assigned = counted(row, slot_of[first[task] + ballots.given[is_in]])
    reference, met = counted(row, slot_of[first + ballots.tasks["verdict"]][task]), -assigned
    voted_slots = slot_of[np.repeat(first, ballots.n_voted) + ballots.voted]
    ends = ballots.n_voted.cumsum(dtype=np.int64)
    place, end = (ends - ballots.n_voted)[task], ends[task]
    # The first voted class of every task, then the second of those that have one, and so on.
    while len(place):
        met = met + counted(row, voted_slots[place], ballots.n_votes[place])
        left = np.flatnonzero(place + 1 < end)
        row, place, end = row[left], place[left] + 1, end[left]
    return np.stack([assigned, reference, met])
