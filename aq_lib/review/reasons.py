"""A scope's decision in a labelling lead's words: why, what lifts a hold, and what else is worth knowing."""

import json
from collections.abc import Sequence
from math import isnan

from .. import catalogue
from ..figures import Finding, Gate
from .findings import Outcome, deciding_code, figure_of
from .gates import FAIL, INCONCLUSIVE, PASS

ENDINGS = {
    PASS: "which meets the limit of {}",
    FAIL: "which misses the limit of {}",
    INCONCLUSIVE: "so it is unclear whether it meets the limit of {}",
}
# The limits, the evidence and the held periods are shown in places of their own.
OF_THE_DECISION = ("failed_gate", "open_gate", "accuracy_unmeasured", "latest_period_fails")
# Once an audit has passed the best labels, these say nothing of them.
OF_VOTES = ("rare_class", "low_agreement", "low_expert_accuracy", "many_ties", "controls_easier_than_tasks")


def stated(gate: Gate) -> str:
    """
    >>> stated(Gate("control_accuracy", FAIL, 0.8, 0.5, 0.4, 0.6))
    'Accuracy on controls is 0.500 (0.400 to 0.600), which misses the limit of at least 0.8.'
    """
    title = catalogue.gate_measure(gate.gate).title
    if isnan(gate.value):
        return f"{title} has a limit, but cannot be measured: {gate.null_reason}."
    limit = f"at {'most' if gate.is_upper_limit else 'least'} {gate.threshold:g}"
    return f"{title} is {figure_of(gate, 3)}, {ENDINGS[gate.status].format(limit)}."


def _deciding(outcome: Outcome, found: Sequence[Finding]) -> Finding | None:
    """Where no gate can be measured, the first finding says why."""
    code = deciding_code(outcome)
    return next((each for each in found if code in (None, each.code)), None)


def reason_of(outcome: Outcome, found: Sequence[Finding]) -> str:
    _, decided_by, gate = outcome.decision
    if gate and gate.gate == decided_by:
        return stated(gate)
    deciding = _deciding(outcome, found)
    return deciding.diagnosis if deciding else "No limit can be measured."


def next_step(outcome: Outcome, found: Sequence[Finding]) -> str | None:
    """What lifts a hold. A doubt about the input has a to-do of its own."""
    (status, _, gate), deciding = outcome.decision, _deciding(outcome, found)
    if status == PASS or outcome.blocking_codes:
        return None
    if status == FAIL and gate and deciding and deciding.code == "failed_gate":
        cause = next((each.advice for each in _others(outcome, found) if each.advice), "Improve the work.")
        audit = " An expert audit that passes would also lift it." * gate.stands_in_for_accuracy
        return f"Mend the cause of the hold, and build again. {cause}{audit}"
    if deciding and deciding.code == "open_gate":
        deciding = next((each for each in found if each.code == "too_near_the_limit"), deciding)
    advice = (deciding and deciding.advice) or "Have an expert label a random sample, or add control tasks."
    return advice if status == FAIL else f"Prove the labels before they ship. {advice}"


def _others(outcome: Outcome, found: Sequence[Finding]) -> list[Finding]:
    status, decided_by, gate = outcome.decision
    is_audited = status == PASS and gate is not None and gate.role == "audit"
    deciding = None if gate and gate.gate == decided_by else _deciding(outcome, found)
    return [
        each
        for each in found
        if each is not deciding
        and each.code not in (*OF_THE_DECISION, deciding_code(outcome))
        and not (is_audited and (each.is_of_verdicts or each.code in OF_VOTES))
    ]


def remarks_of(outcome: Outcome, found: Sequence[Finding]) -> str:
    """A JSON list of the other findings that bear on the labels that ship."""
    rows = [
        {"code": each.code, "diagnosis": each.diagnosis, "advice": each.advice}
        for each in _others(outcome, found)
    ]
    return json.dumps(rows, ensure_ascii=False)
