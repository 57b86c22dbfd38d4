"""What can be wrong with the expert labels."""

from collections.abc import Iterator, Sequence
from math import asin, log, sqrt
from typing import NamedTuple

import numpy as np

from .. import limits
from ..figures import Question
from .problem import DOUBT, ERROR, HINT, WARNING, Problem, Tallies, Tally

OTHER_MIX = "another mix of verdicts"


class Audit(NamedTuple):
    """A question's random expert labels, and whether they are taken as a random sample of its tasks."""

    question_key: int
    n_audited: int
    is_random: bool
    # Corrected prevalence works within each verdict, so it can use a sample that was drawn per verdict.
    is_random_per_verdict: bool


def audit_difference(tallies: Tallies) -> str | None:
    """How the audited tasks differ from the others, if they do by more than chance would have it."""
    by_votes, by_margin = tallies.all("audit_votes"), tallies.all("audit_margin")
    if sum(row.n for row in by_votes) < limits.AUDIT_MIN_TASKS:
        return None
    audited, usual, error = _means(by_votes, [row.n_all for row in by_votes])
    if audited > max(limits.AUDIT_OVERLAP_RATIO * usual, usual + limits.AUDIT_Z * error):
        return "more votes"
    by_margin = sorted(by_margin, key=lambda row: row.n_all)
    sizes = np.array([row.n_among for row in by_margin])
    audited, usual, error = _means(by_margin, ((sizes.cumsum() - sizes / 2) / sizes.sum()).tolist())
    if usual - audited > max(limits.AUDIT_HARDER_GAP, limits.AUDIT_Z * error):
        return "closer votes"
    if audited - usual > max(limits.AUDIT_EASIER_GAP, limits.AUDIT_Z * error):
        return "clearer votes"
    return OTHER_MIX if _has_other_mix(tallies.all("audit_verdict")) else None


def _means(rows: Sequence[Tally], values: Sequence[float]) -> tuple[float, float, float]:
    """Of the audited tasks and of all, and the standard error of the first."""
    audited, everything = [row.n for row in rows], [row.n_among for row in rows]
    usual = float(np.average(values, weights=everything))
    variance = float(np.average((np.array(values) - usual) ** 2, weights=everything))
    return float(np.average(values, weights=audited)), usual, sqrt(variance / sum(audited))


def _has_other_mix(rows: Sequence[Tally]) -> bool:
    """The arcsine gives a rare class the same standard error as a common one. The classes share one test."""
    n_audited, n_tasks = sum(row.n * row.n_all for row in rows), sum(row.n_among * row.n_all for row in rows)
    z = sqrt(limits.AUDIT_Z**2 + 2 * log(sum(row.n_all for row in rows)))
    return any(
        abs(audited - usual) > limits.AUDIT_CLASS_GAP
        and 2 * sqrt(n_audited) * abs(asin(sqrt(audited)) - asin(sqrt(usual))) > z
        for audited, usual in ((row.n / n_audited, row.n_among / n_tasks) for row in rows)
    )


def audit_of(question: Question, tallies: Tallies, is_accepted: bool) -> Audit:
    difference, n_audited = audit_difference(tallies), sum(row.n for row in tallies.all("audit_votes"))
    return Audit(
        question.question_key,
        n_audited,
        not difference or is_accepted,
        difference in (None, OTHER_MIX) or is_accepted,
    )


def audit_not_random(tallies: Tallies, audit: Audit) -> Iterator[Problem]:
    if difference := audit_difference(tallies):
        fate = (
            "They are scored because aq_accept_warnings says so."
            if audit.is_random
            else 'They fix labels, but measure no accuracy. Give them sample "targeted" or make them '
            "controls, and "
            "audit the expert_audit queue. In the JSON of Label Studio, aq_columns: {control_label: "
            "ground_truth.<question>} makes them controls."
        )
        yield Problem(
            "audit_not_random",
            DOUBT,
            f"The {audit.n_audited} audited tasks have {difference} than the others, so they do not look "
            "like a random sample. They may come from the relabel queue, or be gold tasks that everyone was "
            f"served. {fate}",
            audit.n_audited,
        )


def unknown_sample(everything: Tallies) -> Iterator[Problem]:
    for name in sorted({row.name for row in everything.all("expert_sample")} - {"random", "targeted"}):
        yield Problem(
            "unknown_sample", ERROR, f'aq_expert_labels: sample holds "{name}". Write random or targeted.'
        )


def unmatched_expert_labels(tallies: Tallies, unmatched: Sequence[Tally]) -> Iterator[Problem]:
    """`unmatched` are those that may have been meant for this question."""
    if n := sum(row.n for row in unmatched):
        n_matched = sum(row.n for row in tallies.all("expert_sample"))
        yield Problem(
            "unmatched_expert_labels",
            DOUBT if n > limits.MAX_FOREIGN_SHARE * (n + n_matched) else WARNING,
            f"{n} expert labels match no task, such as "
            f'"{min((row.example for row in unmatched if row.example), default="")}". Spell their task_id, '
            "project and question in aq_expert_labels as aq_annotations does.",
            n,
        )


def unusable_expert_labels(tallies: Tallies) -> Iterator[Problem]:
    for row in tallies.all("experts_conflict"):
        message = (
            f'Expert labels conflict on {row.n} tasks, such as "{row.example}", and are set aside. '
            "Keep one per task."
        )
        yield Problem("conflicting_expert_labels", WARNING, message, row.n)
    for row in tallies.all("expert_order_unknown"):
        yield Problem(
            "expert_order_unknown",
            DOUBT,
            f"{row.n} expert labels say left or right of a pair that workers saw in both orders. Give them "
            "the columns of the two items, or the name of the winner.",
            row.n,
        )


def relabelled_beside_audit(
    question: Question, tallies: Tallies, is_project_audited: bool
) -> Iterator[Problem]:
    if is_project_audited and (n := tallies.one("relabelled").n):
        yield Problem(
            "relabelled_beside_audit",
            HINT,
            f'Project "{question.project}" has answers to the relabel queue, which skips audited tasks. So '
            "the audit may not show what relabelling gained.",
            n,
        )
