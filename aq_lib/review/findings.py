"""The findings that every kind can have, and their order. docs/reference/findings.md lists them."""

from collections.abc import Iterable, Iterator, Sequence
from math import isnan
from typing import NamedTuple

from .. import catalogue, limits
from ..figures import Figures, Finding, Gate
from ..kinds import KINDS
from ..people.records import Camps
from ..words import counted, figure, percent
from .gates import FAIL, INCONCLUSIVE, MAX_AGE, PASS, has_better
from .leaders import on_comparisons
from .sampling import on_sampling, possible_clusters, unchecked_work
from .status import Decision

MOST_URGENT_FIRST = (
    *("input_in_doubt", "stale_data", "latest_period_fails", "unaudited_work", "unreviewed_work"),
    *("unconnected_items", "systems_share_no_prompts", "raters_differ_by_system"),
    *("one_answer", "only_models", "thin_evidence", "suspect_controls", "crowd_against_controls"),
    *("low_control_accuracy", "controls_easier_than_tasks", "low_shipped_accuracy"),
    *(
        "no_better_than_constant",
        "minority_is_right",
        "camps",
        "low_agreement",
        "rare_class",
        "weak_slice",
        "weak_options",
    ),
    *(
        "span_errors",
        "box_errors",
        "text_errors",
        "position_bias",
        "low_expert_accuracy",
        "missed_class",
        "unchecked_class",
    ),
    *("possible_clusters", "unstable_verdicts", "changed", "flagged_workers", "guessing_workers"),
    *(
        "uneven_leniency",
        "many_ties",
        "close_items",
        "open_ranks",
        "controls_too_easy",
        "controls_overexposed",
    ),
    *("controls_unlike_tasks", "slices_not_comparable", "votes_follow_disagreement", "experts_disagree"),
    *("weighed_audit", "accuracy_unmeasured", "audit_outranks_agreement"),
    *("failed_gate", "unmeasured_gate", "open_gate", "too_near_the_limit"),
)

# These take disagreement for a fault.
OF_DISAGREEMENT = ("rare_class", "weak_options", "many_ties", "controls_easier_than_tasks")


class Outcome(NamedTuple):
    """A scope's status, and what it has beside its own figures."""

    decision: Decision
    evidence: str = "experts"
    blocking_codes: Sequence[str] = ()
    # Of a whole project.
    failing_recent_periods: Sequence[str] = ()


def findings_of(figures: Figures, outcome: Outcome, others: Iterable[Finding] = ()) -> list[Finding]:
    """The most urgent first. Of two with one code, that among the `others` stands."""
    kind = KINDS[figures.scope.kind]
    found = [
        *others,
        *on_evidence(figures),
        *on_controls(figures),
        *on_workers(figures),
        *on_sampling(figures),
        *unchecked_work(figures),
        *filter(None, [possible_clusters(figures, outcome.decision.gate)]),
        *kind.notes(figures),
        *on_comparisons(figures),
    ]
    found += [*on_status(figures, outcome), *on_gates(figures, outcome.decision)]
    if figures.can_be_judged:
        found += [
            *kind.findings(figures),
            *missed_class(figures),
            *accuracy_unmeasured(figures, outcome.evidence),
        ]
    once = {finding.code: finding for finding in reversed(found)}
    if figures.is_subjective:
        dropped = {*OF_DISAGREEMENT, *([] if figures.is_low_on("agreement") else ["low_agreement"])}
        once = {code: finding for code, finding in once.items() if code not in dropped}
    elif figures.is_leaderboard and not any(
        gate.role == "agreement" and not gate.is_built_in for gate in figures.gates
    ):
        once = {
            code: finding for code, finding in once.items() if code not in (*OF_DISAGREEMENT, "low_agreement")
        }
    return sorted(once.values(), key=lambda finding: MOST_URGENT_FIRST.index(finding.code))


def deciding_code(outcome: Outcome) -> str | None:
    status, decided_by, gate = outcome.decision
    if decided_by in outcome.blocking_codes:
        return "input_in_doubt"
    if not gate or decided_by != gate.gate or status == PASS:
        return decided_by
    if status == FAIL:
        return "stale_data" if gate.gate == MAX_AGE else "failed_gate"
    return "unmeasured_gate" if isnan(gate.value) else "open_gate"


def diagnosis_of(outcome: Outcome, found: Sequence[Finding], otherwise: str = "No sign of trouble.") -> str:
    """It starts with what decided the status, which for a pass is no finding."""
    decision, first = outcome.decision, deciding_code(outcome)
    found = sorted(found, key=lambda finding: finding.code != first)
    opening = (
        [f"Meets the limit: {_stated(decision.gate)}."] if decision.status == PASS and decision.gate else []
    )
    return " ".join([*opening, *([each.diagnosis for each in found] or [otherwise])]).strip()


def on_evidence(figures: Figures) -> Iterator[Finding]:
    if figures.is_one_answer:
        yield Finding(
            "one_answer",
            "Everyone gave one and the same answer, so agreement says nothing about quality.",
            "Check the form and the export, and add control tasks of the other classes.",
        )
    if figures.has_only_models:
        yield Finding(
            "only_models",
            "Only models have answered, so there are no figures about people.",
            "To test the models in the build, set a limit such as judge_accuracy in aq_gates."
            if figures.metric("worst_judge", "accuracy").n
            else "Have people label a hundred of the tasks, drawn at random, to show how far the models "
            "can be trusted.",
        )
    elif figures.is_thin:
        yield Finding(
            "thin_evidence",
            f"There is too little evidence to judge: fewer than {limits.THIN_TASKS} tasks have several "
            "votes, a control label or an expert label that is scored.",
            "Collect more: give tasks to several reviewers, or add control tasks or expert labels.",
        )
    if figures.is_like_constant:
        yield Finding(
            "no_better_than_constant",
            "The best labels are hardly better than giving every task the commonest answer.",
            "Do not rely on their accuracy. Set a limit on the rarer classes, such as shipped_recall.",
        )


def missed_class(figures: Figures) -> Iterator[Finding]:
    missed = [
        (recall.value, label)
        for label, recall in figures.per_label("verdict_vs_expert", "recall").items()
        if recall.value <= limits.MISSED_CLASS_RECALL and recall.ci_high < limits.MISSED_CLASS_CEILING
    ]
    if missed:
        recall, label = min(missed)
        yield Finding(
            "missed_class",
            f'The verdicts miss {percent(1 - recall)} of the tasks that experts call "{label}".',
            "Cover that class in the guidelines and the controls.",
            is_of_verdicts=True,
        )


def accuracy_unmeasured(figures: Figures, evidence: str) -> Iterator[Finding]:
    if evidence == "agreement":
        extent = (
            "barely measured"
            if figures.size("vote_vs_control") or figures.size("best_vs_expert")
            else "unmeasured"
        )
        yield Finding(
            "accuracy_unmeasured",
            f"Accuracy is {extent}, so the status rests on agreement alone. Workers can agree on a wrong "
            "label.",
            "Have an expert label the expert_audit queue, or add control tasks.",
        )


def on_controls(figures: Figures) -> Iterator[Finding]:
    scope = figures.scope
    if scope.has_suspect_controls:
        yield Finding(
            "suspect_controls",
            f"The controls are suspect: the crowd contradicts {scope.n_suspect} of {scope.n_controls}.",
            "Check the labels of the suspect controls. Until then, nobody is named for missing controls.",
        )
    if scope.n_too_easy > limits.TOO_EASY_CONTROLS_SHARE * scope.n_controls:
        yield Finding(
            "controls_too_easy",
            "Everyone gets most of the controls right, so they tell workers apart poorly.",
            "Replace some with harder ones.",
        )
    if scope.n_overexposed > limits.OVEREXPOSED_CONTROLS_SHARE * scope.n_controls:
        diagnosis = f"The same workers meet {scope.n_overexposed} controls again and again."
        yield Finding("controls_overexposed", diagnosis, "Rotate the controls.")


def camps_found(camps: Iterable[Camps], is_subjective: bool) -> Iterator[Finding]:
    advice = (
        "Keep both views: use the shares in aq_task_labels, since a verdict follows whoever voted."
        if is_subjective
        else "Settle the difference in the guidelines. If people may differ, set subjective: true in "
        "aq_questions."
    )
    return (Finding("camps", each.message, advice) for each in camps)


def on_workers(figures: Figures) -> Iterator[Finding]:
    if n := figures.team.n_right_against_rest:
        yield Finding(
            "minority_is_right",
            f"The right answers side with {counted(n, 'worker', 'workers')} against the rest of the team.",
            "The rest, or the guidelines, need the attention: read the tasks on which they part.",
        )
    if n := figures.team.n_flagged:
        diagnosis = f"{counted(n, 'worker shows', 'workers show')} a red flag."
        yield Finding(
            "flagged_workers", diagnosis, "Talk to the workers with a red flag, which is no proof in itself."
        )
    if n := figures.team.n_to_remove:
        diagnosis = f"{counted(n, 'worker', 'workers')} cannot be told from guessing."
        yield Finding("guessing_workers", diagnosis, "Read a worker's answers before you remove them.")


def on_status(figures: Figures, outcome: Outcome) -> Iterator[Finding]:
    if outcome.blocking_codes:
        yield Finding(
            "input_in_doubt",
            f"The input may not have been read as you mean it ({', '.join(outcome.blocking_codes)}), so it "
            "cannot pass.",
            "Follow the messages in aq_input_warnings or, if the reading is right, list the codes in "
            "aq_accept_warnings.",
        )
    if outcome.failing_recent_periods and outcome.decision.status != FAIL:
        yield Finding(
            "latest_period_fails",
            f"The newest work fails, in {' and '.join(outcome.failing_recent_periods)}.",
            "Hold those labels back. To test the latest period in the build, set aq_gate_period: latest.",
        )
    for gate in figures.gates:
        if gate.gate == MAX_AGE and gate.status == FAIL:
            diagnosis = f"The newest vote is {gate.value:.0f} days old."
            yield Finding("stale_data", diagnosis, "Check that new labels still arrive.")


def _names(gates: Iterable[Gate]) -> str:
    return ", ".join(sorted(gate.gate for gate in gates))


def figure_of(gate: Gate, least_digits: int = 2) -> str:
    """With as many digits as it takes to see on which side of the limit each figure lies."""
    ends = [end for end in (gate.value, gate.ci_low, gate.ci_high) if not isnan(end)]
    digits = 3 if any(0 < abs(end - gate.threshold) < 0.01 for end in ends) else least_digits
    value, *interval = (figure(end, 0 if gate.gate == MAX_AGE else digits) for end in ends)
    within = f" ({' to '.join(interval)})" if len(set(interval)) > 1 else ""
    return value + within


def _stated(gate: Gate) -> str:
    return f"{gate.gate} is {figure_of(gate)}, against {gate.threshold:g}"


def _led_by(first: Gate | None, gates: Sequence[Gate]) -> str:
    others = [gate for gate in gates if gate is not first]
    if first is None or len(others) == len(gates):
        return _names(gates)
    return _stated(first) + (f"; also {_names(others)}" if others else "")


def _needs(gates: Iterable[Gate], between: str) -> str:
    needs = {
        catalogue.COMPARISONS[gate.comparison].needs if gate.comparison else "votes with a time"
        for gate in gates
    }
    return between.join(sorted(needs))


def on_gates(figures: Figures, decision: Decision) -> Iterator[Finding]:
    status = decision.status
    failed = [gate for gate in figures.gates if gate.status == FAIL]
    if status == FAIL:
        advice = "Hold the labels back until that is explained."
        if all(gate.is_built_in for gate in failed):
            advice += " A built-in limit does not fail the build; to make it, set the limit in aq_gates."
        missed = _led_by(decision.gate, [gate for gate in failed if gate.is_decisive])
        yield Finding("failed_gate", f"Misses the limit: {missed}.", advice)
    outranked = [
        gate
        for gate in failed
        if not gate.is_decisive and not has_better(gate, figures.gates, figures.scope.is_ordered)
    ]
    if outranked and status == PASS:
        yield Finding(
            "audit_outranks_agreement",
            f"Agreement misses its built-in limit ({_names(outranked)}), but the audit shows that the best "
            "labels meet theirs.",
            "Ship best_label, not the verdict.",
        )
    if unmeasured := sorted((gate.gate, gate.null_reason) for gate in figures.gates if isnan(gate.value)):
        listed = ", ".join(f"{name} ({reason})" for name, reason in unmeasured)
        yield Finding(
            "unmeasured_gate",
            f"A limit cannot be checked: {listed}.",
            f"It takes {_needs([gate for gate in figures.gates if isnan(gate.value)], ' and ')}. Otherwise "
            "drop it from aq_gates.",
        )
    unsettled = [
        gate
        for gate in figures.gates
        if gate.is_decisive and gate.status == INCONCLUSIVE and not isnan(gate.value)
    ]
    if (
        unsettled
        and status != FAIL
        and (figures.can_be_judged or deciding_code(Outcome(decision)) == "open_gate")
    ):
        needs = _needs(unsettled, " and more ")
        yield Finding(
            "open_gate",
            f"Not yet shown to meet the limit: {_led_by(decision.gate, unsettled)}.",
            f"More {needs} will narrow the "
            f"intervals{', if they come from more clusters' * figures.audit.is_clustered}.",
        )
