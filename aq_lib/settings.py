"""Every var of the package, with its default and the values that it takes. docs/reference/settings.md
explains them.

A field's var is its name after `aq_`. `make generate` hands the rules to the macro `setting`, which checks a
project's vars before any model runs.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import nan
from typing import Any, NamedTuple, Self

from .vocabulary.text import normalised

# The names that aq_columns maps.
ANNOTATION_COLUMNS = (
    *(
        "project",
        "task_id",
        "worker_id",
        "label",
        "control_label",
        "batch",
        "round",
        "status",
        "assignment_id",
    ),
    *("started_at", "submitted_at", "duration_seconds", "worker_kind", "sample", "task_text"),
)


def _var(kind: str, default: Any = None, **rule: Any) -> Any:
    return field(default_factory=lambda: default, metadata={"kind": kind, "default": default, **rule})


def _number(default: float | None, lowest: float, highest: float) -> Any:
    return _var("number", default, min=lowest, max=highest)


def _count(default: int | None, lowest: int, highest: int) -> Any:
    return _var("whole number", default, min=lowest, max=highest)


class Limit(NamedTuple):
    """One limit of `aq_gates`, or a built-in one. A threshold of None switches its gate off."""

    name: str
    threshold: float | None
    label: str | None = None
    project: str | None = None
    question: str | None = None
    is_built_in: bool = False


class Asked(NamedTuple):
    """What `aq_questions`, or an export, says of one question."""

    kind: str = "choice"
    blank: str = "missing"
    separator: str = "|"
    min: float | None = None
    max: float | None = None
    weighting: bool = True
    subjective: bool = False
    lower_is_better: bool = False
    ends: str = "exclusive"
    min_iou: float = 0.5
    # What written answers mean. A meaning of None is no answer.
    answers: Mapping[str, Any] | None = None
    says_blank: bool = False
    is_declared: bool = False
    # Those of aq_missing_labels, as they are matched.
    missing: Sequence[str] = ()


class Build(NamedTuple):
    """This run of dbt, with its times in UTC, and the stored tables that there are so far."""

    build_id: str = ""
    built_at: str = "1970-01-01"
    read_at: str | None = None
    history: str | None = None
    history_columns: Sequence[str] = ()
    notices: str | None = None


@dataclass(frozen=True)
class Settings:
    annotations: str | None = _var("text")
    expert_labels: str | None = _var("text")
    labels: str | None = _var("text")
    worker_skills: str | None = _var("text")
    columns: Mapping[str, Any] = _var("mapping", {})
    questions: Mapping[str, Mapping[str, Any]] = _var("mapping", {}, word="auto")
    slices: Sequence[str] = _var("list", [])
    deliveries: Sequence[str] = _var("list", [])
    missing_labels: Sequence[str] = _var("list", [])
    date_order: str | None = _var("choice", of=["day_first", "month_first"])
    period: str | None = _var("choice", of=["batch", "day", "week", "month"])
    # The macro fills in the day of the run.
    as_of: str = _var("date")
    round_gap_days: float | None = _number(None, 0.001, 10_000)
    accept_warnings: Sequence[str] = _var("list", [])
    tempering: float = _number(0.6, 0, 1)
    target_accuracy: float = _number(0.9, 0, 1)
    costs: Mapping[str, float] = _var("mapping", {})
    beta: float = _number(2, 0.01, 100)
    skill_metric: str = _var("choice", "mcc", of=["mcc", "accuracy", "balanced_accuracy", "macro_f1"])
    min_control_answers: int = _count(5, 1, 1_000_000)
    confidence: float = _number(0.95, 0.5, 0.999)
    bootstrap_samples: int = _count(2000, 100, 100_000)
    seed: int = _count(0, 0, 2**32 - 1)
    # The macro lists them from the widest to the narrowest.
    gates: Sequence[Limit] = _var("mapping", {})
    gate_period: str = _var("choice", "all", of=["all", "latest"])
    stand_in_margin: float = _number(0.1, 0, 1)
    max_age_days: int | None = _count(None, 0, 100_000)
    strict: bool = _var("flag", False)
    baseline_periods: int = _count(4, 1, 100)
    false_alert_rate: float = _number(0.01, 0.0001, 0.5)
    fail_on_alert: bool = _var("flag", False)
    audit_rate: float | None = _number(None, 0, 1)
    reannotation_rate: float = _number(0.05, 0, 1)
    reannotation_days: int = _count(60, 0, 10_000)
    relabel_budget: float = _number(0.05, 0, 1)
    min_shared_tasks: int = _count(20, 1, 1_000_000)
    metricflow: bool = _var("flag", False)
    time_spine: bool = _var("flag", True)
    print_summary: bool = _var("flag", True)
    # The inputs that name files, by their vars.
    files: Mapping[str, str] = field(default_factory=dict)
    build: Build = field(default_factory=Build)

    @classmethod
    def from_json(cls, text: str) -> Self:
        """What the macro `python_settings` writes."""
        given = json.loads(text)
        gates = [Limit(**limit) for limit in given["gates"]]
        return cls(**given | {"gates": gates, "build": Build(**given.get("build", {}))})

    def limits_acceptance(self, project: str, question: str) -> bool:
        own = [
            each
            for each in self.gates
            if each.project in (None, project) and each.question in (None, question)
        ]
        return {each.name: each.threshold for each in own}.get("acceptance_rate") is not None

    def price(self, name: str) -> float:
        return float(self.costs.get(name, nan))

    def asked(self, question: str) -> Asked:
        """The key "*" stands for the questions that are not named.

        >>> settings = Settings(questions={"stars": {"kind": "rating", "column": "c"}, "*": {}})
        >>> settings.asked("stars").kind, settings.asked("other").kind, Settings().asked("other").is_declared
        ('rating', 'choice', False)
        """
        given = self.questions.get(question, self.questions.get("*"))
        if given is None:
            return Asked()
        return Asked(
            **{key: given[key] for key in Asked._fields if key in given},
            is_declared=True,
            missing=[*map(normalised, self.missing_labels)],
        )
