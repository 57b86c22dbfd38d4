"""Whether each delivery is accepted, on its own answers alone. docs/deliveries.md explains the rules."""

from collections.abc import Iterator, Sequence
from math import isnan, nan
from typing import NamedTuple

from .. import catalogue
from ..figures import Figures, Gate, Scope
from ..settings import Limit
from ..words import counted
from .classes import class_hold
from .findings import Outcome, deciding_code, diagnosis_of, on_evidence, on_gates, on_status
from .further_checks import Need, need_of, too_near
from .gates import INCONCLUSIVE, Applied, applied_limits, columns_of
from .sampling import possible_clusters, unchecked_work
from .status import decision_of, evidence_of

# What the built-in limits need, to see a class that is missed.
OF_HOLDS = [
    *(("best_vs_expert", name) for name in ("recall", "mcc", catalogue.CASES)),
    ("vote_vs_control", "recall"),
]


class Delivery(NamedTuple):
    """A row of aq_deliveries."""

    project: str = "default"
    question: str = "label"
    delivery: str = ""
    status: str = "pass"
    decided_by: str | None = None
    evidence: str = "experts"
    gate: str | None = None
    value: float = nan
    ci_low: float = nan
    ci_high: float = nan
    threshold: float = nan
    is_built_in: bool = False
    n_tasks: int = 0
    n_checked: int = 0
    n_to_check: int | None = 0
    diagnosis: str = ""
    is_tested: bool = True


def deciding_metrics(given: Sequence[Limit], questions: Sequence[Scope]) -> set[tuple[str, str]]:
    """The comparisons and metrics that a delivery's status may rest on. Intervals for all would be slow.

    A limit on one label may miss a question, so it does not stand for that question's contract here.
    """
    applied = applied_limits([limit for limit in given if limit.label is None], questions, {})
    used = [*given, *(each.limit for own in applied.values() for each in delivery_limits(own))]
    rules = {catalogue.gate_rules()[limit.name][:2] for limit in used}
    # The audit's size is that of its accuracy.
    rules |= {("best_vs_expert", "accuracy"), *(OF_HOLDS if any(limit.is_built_in for limit in used) else ())}
    return {rule for rule in rules if catalogue.is_of_deliveries(*rule)}


def delivery_limits(applied: Sequence[Applied]) -> list[Applied]:
    """A contract's limits decide alone. Without one, the built-in limits do."""
    own = [
        each for each in applied if catalogue.is_of_deliveries(*catalogue.gate_rules()[each.limit.name][:2])
    ]
    return [each for each in own if not each.limit.is_built_in] or own


def judged_delivery(
    figures: Figures, doubts: Sequence[str], z: float, audit_gate: Gate | None = None
) -> tuple[Delivery, Need]:
    scope, has_contract = figures.scope, any(not gate.is_built_in for gate in figures.gates)
    hold = None if has_contract else class_hold(figures, z)
    decision = decision_of(figures, doubts, hold)
    need = need_of(figures, decision, hold, z, None if has_contract else audit_gate)
    outcome, gate = Outcome(decision, evidence_of(figures), doubts), decision.gate
    found = [
        *filter(None, [hold, possible_clusters(figures, gate)]),
        *on_status(figures, outcome),
        *on_evidence(figures),
        *on_gates(figures, decision),
    ]
    # Under a contract, what its limit lacks says more than that the evidence is thin.
    is_unmeasured = has_contract and decision.decided_by == "thin_evidence" and gate and isnan(gate.value)
    told = [
        each
        for each in found
        if each.code == ("unmeasured_gate" if is_unmeasured else deciding_code(outcome))
    ]
    told += [*unchecked_work(figures), *too_near(figures, need)]
    words = [diagnosis_of(outcome, told, otherwise="")]
    if need.n_to_check:
        words.append(f"About {counted(need.n_to_check, 'more check', 'more checks')} would probably decide.")
    elif decision.status == INCONCLUSIVE and not scope.n_tasks:
        words.append("It has no answers of the first round, and only those are judged.")
    elif decision.status == INCONCLUSIVE and figures.unchecked and not figures.unchecked[need.is_of_reviews]:
        words.append(
            "None of its tasks is left to check. An audit scores a task as it was before any rework."
        )
    is_of_reviews = gate is not None and gate.role == "reviews"
    row = Delivery(
        scope.project,
        scope.question,
        str(scope.slice_value),
        decision.status,
        decision.decided_by,
        outcome.evidence,
        *columns_of(gate),
        not has_contract,
        scope.n_tasks,
        figures.size("reviews" if is_of_reviews else "best_vs_expert"),
        need.n_to_check,
        " ".join(filter(None, words)),
        scope.is_tested,
    )
    return row, need


def with_deliveries(figures: Figures, own: Need, deliveries: Sequence[Need]) -> Iterator[Need]:
    """Checks are bought for the decisions that are taken, and those are the deliveries'.

    Only a first audit is still the project's, where no delivery asks for one.
    """
    wanted = [each for each in deliveries if each.n_to_check]
    is_first = not (wanted or figures.size("best_vs_expert") or figures.size("reviews"))
    yield from wanted if deliveries and not is_first else [own]
