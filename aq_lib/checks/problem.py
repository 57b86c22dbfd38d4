"""What a check is given, and what it finds."""

from collections.abc import Iterable
from typing import NamedTuple

from ..figures import Question
from ..records import grouped

# An error stops the build before any mart is replaced. A doubt blocks a pass, a warning only warns, and a
# hint is only printed.
ERROR, DOUBT, WARNING, HINT = "error", "doubt", "warning", "hint"

# Those that `aq_accept_warnings` takes.
WARNING_CODES = (
    *("repeated_answers", "empty_answers", "missing_ids", "work_set_aside", "no_first_round", "stray_times"),
    *("unknown_status", "targeted_in_later_round", "late_repeats", "no_periods", "undeclared_labels"),
    *("no_answer_as_label", "label_of_one_worker", "control_label_unused", "expert_label_unused"),
    *("unmatched_expert_labels", "conflicting_expert_labels", "audit_not_random", "relabelled_beside_audit"),
    *("unmatched_skills", "unmatched_labels", "partial_scale", "numeric_scale", "unmatched_question_labels"),
    *(
        "id_spellings",
        "label_spellings",
        "labels_of_one_team",
        "rounded_ids",
        "republished_tasks",
        "worker_in_two_sets",
        "layout_in_doubt",
    ),
    *("bad_spans", "unnamed_items", "expert_order_unknown", "split_clusters"),
    *("incomplete_export", "hidden_drafts", "joined_by_content", "predictions_shown", "edited_by_others"),
    *("id_with_several_texts", "worker_meets_nobody", "unclear_silence", "empty_expert_labels"),
    *("judge_label_unused", "off_scale_values", "unclear_numbers", "looks_like_spans", "fixed_ticks"),
    *("unmarked_balanced_check", "tasks_without_system", "bad_rankings"),
    *("bad_boxes", "bad_shapes", "mixed_units", "unnamed_workers"),
)


class Problem(NamedTuple):
    """The message names the cause and the fix. Without a project or a question, it concerns them all."""

    code: str
    severity: str
    message: str
    n_rows: int = 0
    project: str | None = None
    question: str | None = None
    is_accepted: bool = False
    blocks_pass: bool = False

    def concerns(self, project: str, question: str) -> bool:
        return self.project in (None, project) and self.question in (None, question)

    def of(self, question: Question) -> "Problem":
        return self._replace(project=question.project, question=question.question)


class Tally(NamedTuple):
    """A row of stg_aq__tallies, which says what the columns of each fact hold."""

    fact: str
    n: int = 0
    n_among: int = 0
    n_all: int = 0
    name: str = ""
    example: str = ""
    question_key: int | None = None
    project: str | None = None
    question: str | None = None


class Tallies:
    """By fact. One that was not counted is 0."""

    def __init__(self, rows: Iterable[Tally] = ()) -> None:
        self._by_fact = grouped(rows, lambda row: row.fact)

    def all(self, fact: str) -> list[Tally]:
        return self._by_fact[fact]

    def one(self, fact: str) -> Tally:
        return next(iter(self.all(fact)), Tally(fact))

    def outcome(self, *names: str) -> int:
        """The rows with these outcomes, or all."""
        return sum(row.n for row in self.all("outcome") if row.name in names or not names)
