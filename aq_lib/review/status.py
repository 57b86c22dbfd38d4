"""A scope's status, and the evidence that it rests on."""

from .. import limits
from ..figures import Figures
from .gates import FAIL, INCONCLUSIVE, PASS


def status_of(figures: Figures, is_input_in_doubt: bool = False) -> str:
    """The worst of the gates that decide."""
    gates = [gate for gate in figures.gates if gate.is_decisive]
    audits, failed = (
        [gate for gate in gates if gate.role == "audit"],
        [gate for gate in gates if gate.status == FAIL],
    )
    is_well_audited = bool(audits) and figures.size("best_vs_expert") >= limits.OUTRANKING_AUDIT_TASKS
    if any(not (gate.stands_in_for_accuracy and is_well_audited) for gate in failed):
        return FAIL
    is_hollow = figures.is_like_constant and any(gate.is_built_in for gate in audits)
    all_pass = bool(gates) and all(gate.status == PASS for gate in gates)
    return PASS if all_pass and not is_input_in_doubt and not is_hollow else INCONCLUSIVE


def evidence_of(figures: Figures) -> str:
    conclusive = {gate.role for gate in figures.gates if gate.is_decisive and gate.status != INCONCLUSIVE}
    n_judged = 0 if figures.n_answers else figures.size("worst_judge")
    if "audit" in conclusive or max(n_judged, figures.size("best_vs_expert")) >= limits.EVIDENCE_MIN_AUDITED:
        return "experts"
    if "controls" in conclusive or figures.size("vote_vs_control") >= limits.EVIDENCE_MIN_CONTROLS:
        return "controls"
    return "agreement"
