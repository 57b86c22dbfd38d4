"""A scope's status, what decided it, and the evidence that it rests on."""

from collections.abc import Sequence
from math import isnan
from typing import NamedTuple

from .. import limits
from ..figures import Figures, Finding, Gate
from ..words import rounded
from .gates import FAIL, INCONCLUSIVE, MAX_AGE, PASS
from .sampling import is_held_for_unaudited, is_overturned

STRONGEST_FIRST = ("audit", "reviews", None, "controls", "agreement")


class Decision(NamedTuple):
    status: str
    # A gate's name, or the code of a warning or a finding. None where there is no gate.
    decided_by: str | None = None
    # The gate that weighs most, whether or not it decided.
    gate: Gate | None = None


def decision_of(figures: Figures, doubts: Sequence[str] = (), missed: Finding | None = None) -> Decision:
    """The worst of the gates that decide, unless something holds a pass back.

    `doubts` are the codes of the warnings that block one, and `missed` is about a class that may be missed.
    """
    gates = sorted((gate for gate in figures.gates if gate.is_decisive), key=_weight)
    is_promising = any(_is_promising(gate.as_lower_limit(), figures) for gate in gates)
    for gate in gates:
        if gate.status == FAIL and not (gate.stands_in_for_accuracy and is_promising):
            return Decision(FAIL, gate.gate, gate)
    unsettled = next((gate for gate in gates if gate.status == INCONCLUSIVE), None)
    overturned = next((gate for gate in gates if is_overturned(figures, gate)), None)
    is_hollow = figures.is_like_constant and any(gate.is_built_in and gate.role == "audit" for gate in gates)
    code = missed.code if missed else None
    reasons = [
        *doubts,
        _lacking(figures, is_open=bool(unsettled or not gates)),
        "unaudited_work" if is_held_for_unaudited(figures) else None,
        code if code == "missed_class" and not figures.is_low_on("audit") else None,
        "no_better_than_constant" if is_hollow else None,
        unsettled.gate if unsettled else None,
        "possible_clusters" if overturned else None,
        code,
    ]
    if not gates or any(reasons):
        weightiest = unsettled or overturned or min(gates, key=_telling, default=None)
        return Decision(INCONCLUSIVE, next(filter(None, reasons), None), weightiest)
    strongest = min(gates, key=_telling)
    return Decision(PASS, strongest.gate, strongest)


def _telling(gate: Gate) -> tuple[bool, bool]:
    """Checks say most of the labels, and their age nothing."""
    return gate.role not in ("audit", "reviews"), gate.gate == MAX_AGE


def _lacking(figures: Figures, is_open: bool) -> str | None:
    """Why the evidence cannot decide. One answer for all may hide a class that a small audit has not met."""
    is_lightly_audited = (
        0 < figures.size("best_vs_expert") < min(limits.COVERING_AUDIT_TASKS, figures.scope.n_tasks)
    )
    if figures.is_one_answer and (is_open or is_lightly_audited):
        return "one_answer"
    if figures.has_only_models:
        return None if figures.gates else "only_models"
    return "thin_evidence" if is_open and figures.is_thin else None


def _weight(gate: Gate) -> tuple[bool, bool, bool, int, bool, str]:
    """A user's limits come first, and then the stronger evidence. Kappa says more than consistency."""
    return (
        gate.is_built_in,
        gate.gate == MAX_AGE,
        isnan(gate.value),
        STRONGEST_FIRST.index(gate.role),
        gate.gate == "consistency",
        gate.gate,
    )


def _is_promising(gate: Gate, figures: Figures) -> bool:
    """An audit that is not yet conclusive says more than low agreement only if a pass is in reach."""
    slack = limits.PROMISING_AUDIT_SLACK * (1 - gate.threshold)
    return (
        gate.role == "audit"
        and figures.size("best_vs_expert") >= limits.EVIDENCE_MIN_AUDITED
        # Within about one standard error, or good labels would often fail by bad luck.
        and rounded((gate.value + gate.ci_high) / 2) >= gate.threshold
        and rounded(gate.ci_low + slack) >= gate.threshold
    )


def evidence_of(figures: Figures) -> str:
    conclusive = {gate.role for gate in figures.gates if gate.is_decisive and gate.status != INCONCLUSIVE}
    n_judged = 0 if figures.n_answers else figures.metric("worst_judge", "accuracy").n
    if "audit" in conclusive or max(n_judged, figures.size("best_vs_expert")) >= limits.EVIDENCE_MIN_AUDITED:
        return "experts"
    has_reviews = figures.size("reviews") >= limits.EVIDENCE_MIN_AUDITED
    if "reviews" in conclusive or (has_reviews and figures.limits_reviews):
        return "reviews"
    if "controls" in conclusive or figures.size("vote_vs_control") >= limits.EVIDENCE_MIN_CONTROLS:
        return "controls"
    return "agreement"
