"""What can be wrong with the expert labels."""

from collections.abc import Iterator, Sequence

import pandas as pd

from .. import limits
from ..figures import Audit, Question
from ..records import grouped
from ..sampling.check_sets import BALANCED, EITHER, PER_LABEL, CheckSet
from .problem import DOUBT, ERROR, HINT, WARNING, Problem, Tallies, Tally


def audit_not_random(audit: Audit) -> Iterator[Problem]:
    if difference := audit.difference:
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
    for name in sorted(
        {row.name for row in everything.all("expert_sample")} - {"random", "targeted", "balanced"}
    ):
        yield Problem(
            "unknown_sample",
            ERROR,
            f'aq_expert_labels: sample holds "{name}". Write random, targeted or balanced.',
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
            "project, question and any system in aq_expert_labels as aq_annotations does.",
            n,
        )


def unusable_expert_labels(tallies: Tallies) -> Iterator[Problem]:
    for row in tallies.all("experts_conflict"):
        message = (
            f'Expert labels conflict on {row.n} tasks, such as "{row.example}", and are set aside. '
            "Keep one per task, or give aq_expert_labels a column expert_id."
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


def unmarked_balanced_check(tallies: Tallies) -> Iterator[Problem]:
    """A check that was drawn per label of one model can look balanced for another."""
    found = {
        CheckSet.of(
            pd.DataFrame(
                [(row.n_among, row.n_all, row.n) for row in own], columns=["label_key", "truth_key", "n"]
            )
        ).drawn()
        for own in grouped(tallies.all("judged"), lambda row: row.name).values()
    }
    if found & {BALANCED, EITHER} and PER_LABEL not in found:
        yield Problem(
            "unmarked_balanced_check",
            DOUBT,
            "The experts checked about as many tasks of each true label, and the model's labels on them "
            "differ "
            "from those on the rest. If the tasks were picked by their true label, give them the sample "
            '"balanced". '
            "If they were drawn per label of the model, list this code in aq_accept_warnings.",
            sum(row.n for row in tallies.all("expert_sample")),
        )
