"""What a build said, as aq_history keeps it. docs/history.md states the format."""

import json
from collections.abc import Iterable, Sequence
from math import nan
from typing import NamedTuple

from ..checks.problem import HINT, Problem
from ..figures import Finding, Gate, Scope
from .gates import columns_of
from .summary import Card


class Judged(NamedTuple):
    """A scope's row of the scorecard, with the gate that weighs most and the findings behind its words."""

    scope: Scope
    card: Card
    gate: Gate | None = None
    findings: Sequence[Finding] = ()


class Named(NamedTuple):
    """A worker with `retrain` or `remove`, under the question that calls for it."""

    worker_id: str
    action: str
    reason: str = ""
    question_key: int = 1


class Said(NamedTuple):
    """A row of aq_history, less the columns that all rows of a build share."""

    project: str = "default"
    question: str = "label"
    period: str = "all"
    is_tested: bool = True
    status: str = "pass"
    decided_by: str | None = None
    evidence: str | None = None
    gate: str | None = None
    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    threshold: float = nan
    n_tasks: int = 0
    n_votes: int = 0
    diagnosis: str | None = None
    finding_codes: str | None = None
    warning_codes: str | None = None
    named_workers: str | None = None


def is_open(problem: Problem) -> bool:
    return problem.severity != HINT and not problem.is_accepted


def said_of(judged: Judged, problems: Iterable[Problem], named: Iterable[Named]) -> Said:
    scope, card, gate, _ = judged
    codes = {each.code for each in problems if is_open(each) and each.concerns(scope.project, scope.question)}
    actions = {each.worker_id: each.action for each in named}
    return Said(
        scope.project,
        scope.question,
        scope.period,
        scope.is_tested,
        card.status,
        card.decided_by,
        card.evidence,
        *columns_of(gate),
        scope.n_tasks,
        scope.n_votes,
        card.diagnosis,
        card.finding_codes,
        ",".join(sorted(codes)) or None,
        json.dumps(actions, ensure_ascii=False, sort_keys=True) if actions else None,
    )
