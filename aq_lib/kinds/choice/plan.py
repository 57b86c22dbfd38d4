"""How often a verdict of 1 to 15 votes would be right.

Truth is the random expert sample when it is large enough, and otherwise the best label.
"""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np
import pandas as pd

from ... import limits
from ...blocks import Blocks
from ...records import grouped, stacked
from ...settings import Settings
from ...stats.arrays import Flags, Floats
from ...stats.intervals import mean_interval, z_of
from ...stats.overlap import curve, with_rivals
from ...stats.sums import named_totals
from .ballots import Ballots, Lookups

# A question, a task's votes for its true label, and then those for each rival. Each has its number of tasks,
# and for how many of them that label is indeed true.
Shapes = dict[tuple[int, ...], Floats]


def audit_sizes(blocks: Blocks[Ballots]) -> pd.DataFrame:
    """By question: its `n` audited tasks, and the `n_shared` of them that have several votes."""

    def sizes(ballots: Ballots) -> Iterator[tuple[int, pd.DataFrame]]:
        tasks = ballots.tasks
        rows = pd.DataFrame({"n": 1, "n_shared": tasks["n_votes"][tasks["is_audited"]] > 1})
        yield 0, rows.groupby(tasks["question_key"][tasks["is_audited"]]).sum()

    return named_totals(blocks, sizes).get(0, pd.DataFrame(columns=["n", "n_shared"]))


def overlap_plan(
    blocks: Blocks[Ballots], audits: pd.DataFrame, lookups: Lookups, settings: Settings
) -> pd.DataFrame:
    audits = audits[audits["n"] >= limits.PLAN_MIN_AUDITED_TASKS]
    has_audit = np.isin(np.arange(len(lookups.n_classes)), audits.index)
    shapes: Shapes = blocks.total(partial(_shapes, lookups=lookups, has_audit=has_audit), {}, _merged)
    return stacked(
        plan_of(
            {key[1:]: shapes[key] for key in keys},
            int(lookups.n_classes[question]),
            int(audits["n"].get(question, 0)),
            bool(audits["n_shared"].get(question, 0)),
            settings,
        ).assign(question_key=question)
        for question, keys in grouped(sorted(shapes), lambda key: key[0]).items()
    )


def plan_of(
    shapes: Mapping[tuple[int, ...], Floats],
    n_classes: int,
    n_audited: int,
    is_correlation_known: bool,
    settings: Settings,
) -> pd.DataFrame:
    """Only an audit of shared tasks shows how often workers err together."""
    # The tasks that must have a number of votes for it to count as measured.
    enough = (
        max(limits.PLAN_MIN_AUDITED_TASKS, limits.PLAN_MIN_MEASURED_SHARE * n_audited)
        if n_audited
        else np.inf
    )
    least_correlation = limits.PLAN_MIN_CORRELATION if settings.tempering and not is_correlation_known else 0
    found = curve(*with_rivals(shapes, n_classes), enough, least_correlation)
    low, high = mean_interval(found["value"], found["variance"], found["n"], z_of(settings.confidence))
    return found.assign(
        n=found["n_votes"],
        n_tasks=np.floor(found["n"] + 0.5),
        ci_low=low,
        ci_high=high,
        basis=np.where(found["is_measured"], "measured", "modelled"),
        reference="expert" if n_audited else "best_label",
        is_ceiling=~(found["is_measured"] | is_correlation_known),
    )


def _shapes(ballots: Ballots, lookups: Lookups, has_audit: Flags) -> Shapes:
    tasks, question = ballots.tasks, ballots.tasks["question_key"]
    probability = np.where(
        has_audit[question],
        np.where(tasks["is_audited"] & (tasks["expert_key"] > 0), 1, np.nan),
        tasks["probability"],
    )
    rows = np.flatnonzero(~np.isnan(probability))
    if not len(rows):
        return {}
    true_key = np.where(has_audit[question], tasks["expert_key"], np.nan_to_num(tasks["best_key"])).astype(
        np.int64
    )
    is_true = ballots.voted == np.repeat(lookups.class_of[true_key], ballots.n_voted)
    # A sum of hashes is the same in any order of the labels.
    ends = ballots.n_voted.cumsum(dtype=np.int64)
    hashes = np.add.reduceat(
        pd.util.hash_array(2 * ballots.n_votes.astype(np.int64) + is_true), ends - ballots.n_voted
    )
    shape, _ = pd.factorize(hashes[rows] + question[rows].astype(np.uint64))
    examples = np.empty(shape.max() + 1, np.int64)
    examples[shape] = rows
    found = {}
    for task, sums in zip(
        examples, np.column_stack([np.bincount(shape), np.bincount(shape, probability[rows])]), strict=True
    ):
        own = slice(ends[task] - ballots.n_voted[task], ends[task])
        votes, is_own = ballots.n_votes[own], is_true[own]
        found[
            int(question[task]), int(votes[is_own].sum()), *sorted(votes[~is_own].tolist(), reverse=True)
        ] = sums
    return found


def _merged(one: Shapes, other: Shapes) -> Shapes:
    return one | {key: sums + one.get(key, 0) for key, sums in other.items()}
