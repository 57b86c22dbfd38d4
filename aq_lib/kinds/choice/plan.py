"""How often a verdict of 1 to 15 votes would be right.

Truth is the random expert sample when it is large enough. Otherwise it is the best label, unless a smaller
audit or the controls show that single votes are clearly worse than that assumes.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ... import limits
from ...blocks import Blocks
from ...records import grouped, stacked
from ...settings import Settings
from ...stats.arrays import Flags, Floats, groups
from ...stats.intervals import mean_interval, z_of
from ...stats.overlap import curve, with_rivals
from ...stats.sums import named_totals
from ...words import rounded
from .ballots import Ballots, Lookups

# A question, a task's votes for its true label, and then those for each rival. Each has its number of tasks,
# and for how many of them that label is indeed true.
Shapes = dict[tuple[int, ...], Floats]


def audit_sizes(blocks: Blocks[Ballots]) -> pd.DataFrame:
    """By question: its `n` audited tasks, the `n_shared` with several votes, and their squared weights."""

    def sizes(ballots: Ballots) -> Iterator[tuple[int, pd.DataFrame]]:
        own = {name: column[ballots.tasks["is_audited"]] for name, column in ballots.tasks.items()}
        rows = pd.DataFrame({"n": 1, "n_shared": own["n_votes"] > 1, "squares": own["weight"] ** 2})
        yield 0, rows.groupby(own["question_key"]).sum()

    return named_totals(blocks, sizes).get(0, pd.DataFrame(columns=["n", "n_shared", "squares"]))


class Truth(NamedTuple):
    """What stands for it. `n_known` tasks have it from a person, each `worth` so many random ones."""

    reference: str = "best_label"
    n_known: int = 0
    # Only known answers to tasks with several votes show how often workers err together.
    is_correlation_known: bool = False
    worth: float = 1


def overlap_plan(
    blocks: Blocks[Ballots],
    controls: Blocks[pd.DataFrame],
    audits: pd.DataFrame,
    lookups: Lookups,
    settings: Settings,
) -> pd.DataFrame:
    audited = {
        int(question): Truth("expert", int(n), bool(n_shared), n / squares)
        for question, n, n_shared, squares in audits[audits["n"] >= limits.AUDIT_MIN_TASKS].itertuples()
    }
    full = [question for question, truth in audited.items() if truth.n_known >= limits.PLAN_MIN_AUDITED_TASKS]

    def shapes(with_audit: Iterable[int]) -> dict[int, Shapes]:
        has_audit = np.isin(np.arange(len(lookups.n_classes)), list(with_audit))
        return _by_question(blocks.total(partial(_shapes, lookups=lookups, has_audit=has_audit), {}, _merged))

    of_small = shapes(audited) if len(audited) > len(full) else {}
    of_controls = _by_question(controls.total(_control_shapes, {}, _merged))

    def plan(question: int, own: Shapes) -> pd.DataFrame:
        of = partial(plan_of, n_classes=int(lookups.n_classes[question]), settings=settings)
        if question in full:
            return of(own, audited[question])
        usual = of(own, Truth())
        checks = (
            [of(of_small[question], audited[question])]
            if question in audited and question in of_small
            else []
        )
        checks += [of(*each) for each in _of_controls(of_controls.get(question, {}))]
        return next((each for each in checks if rounded(each["ci_high"][0] - usual["value"][0]) < 0), usual)

    return stacked(plan(key, own).assign(question_key=key) for key, own in shapes(full).items())


def _by_question(shapes: Shapes) -> dict[int, Shapes]:
    found = grouped(sorted(shapes), lambda key: key[0])
    return {question: {key[1:]: shapes[key] for key in keys} for question, keys in found.items()}


def plan_of(shapes: Shapes, truth: Truth, n_classes: int, settings: Settings) -> pd.DataFrame:
    # The tasks that must have a number of votes for it to count as measured.
    enough = max(limits.PLAN_MIN_AUDITED_TASKS, limits.PLAN_MIN_MEASURED_SHARE * truth.n_known)
    is_assumed = settings.tempering and not truth.is_correlation_known
    found = curve(
        *with_rivals(shapes, n_classes),
        enough if truth.n_known else np.inf,
        limits.PLAN_MIN_CORRELATION if is_assumed else 0,
    )
    z = z_of(settings.confidence)
    low, high = mean_interval(found["value"], found["variance"], found["n"] * truth.worth, z)
    return found.assign(
        n=found["n_votes"],
        n_tasks=np.floor(found["n"] + 0.5),
        ci_low=low,
        ci_high=high,
        basis=np.where(found["is_measured"], "measured", "modelled"),
        reference=truth.reference,
        is_ceiling=~(found["is_measured"] | truth.is_correlation_known),
    )


def _control_shapes(answers: pd.DataFrame) -> Shapes:
    """Suspect controls count too, as they do in control_accuracy."""
    counts = (
        answers.groupby(["question_key", "task_key", "truth_key", "label_key"]).size().reset_index(name="n")
    )
    found: Shapes = {}
    for task in groups(counts, ["task_key"]):
        is_true = task["label_key"] == task["truth_key"]
        rivals = sorted(task["n"][~is_true].tolist(), reverse=True)
        shape = int(task["question_key"][0]), int(task["n"][is_true].sum()), *rivals
        found[shape] = found.get(shape, 0) + np.ones(2)
    return found


def _of_controls(shapes: Shapes) -> Iterator[tuple[Shapes, Truth]]:
    """If there are enough. Each weighs as its answers do, so that one vote has control_accuracy."""
    n, sizes = np.array([each[0] for each in shapes.values()]), np.array(list(map(sum, shapes)))
    if n.sum() >= limits.EVIDENCE_MIN_CONTROLS:
        weights = sizes * n.sum() / (n @ sizes)
        truth = Truth("control", int(n.sum()), bool(sizes.max() > 1), n.sum() / (n @ weights**2))
        yield {shape: shapes[shape] * weight for shape, weight in zip(shapes, weights, strict=True)}, truth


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
    weight = np.where(has_audit[question[rows]], tasks["weight"][rows], 1)
    totals = np.column_stack([np.bincount(shape, weight), np.bincount(shape, weight * probability[rows])])
    found = {}
    for task, sums in zip(examples, totals, strict=True):
        own = slice(ends[task] - ballots.n_voted[task], ends[task])
        votes, is_own = ballots.n_votes[own], is_true[own]
        found[
            int(question[task]), int(votes[is_own].sum()), *sorted(votes[~is_own].tolist(), reverse=True)
        ] = sums
    return found


def _merged(one: Shapes, other: Shapes) -> Shapes:
    return one | {key: sums + one.get(key, 0) for key, sums in other.items()}
