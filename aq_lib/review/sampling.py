"""What there is to say of how the work was drawn and checked. docs/reference/sampling.md explains it."""

from collections.abc import Iterator, Sequence
from math import isnan

from .. import catalogue, limits
from ..figures import Estimate, Figures, Finding, Gate, Scope, UnauditedPart, Widening
from ..records import grouped
from ..sampling.allowances import RANKS, can_allow_for_experts
from ..words import figure, percent, rounded
from .gates import PASS, status_of


def unchecked_work(figures: Figures) -> Iterator[Finding]:
    """Platforms approve by default, so the reviews' gaps matter only to a limit on them."""
    yield from filter(None, [unaudited_work(figures)])
    if figures.unreviewed_share and figures.limits_reviews:
        yield Finding(
            "unreviewed_work",
            f"The reviews leave out {percent(figures.unreviewed_share)} of the work, so they cannot speak "
            f"for that part: {_named(figures.scope, figures.unreviewed_parts)}.",
            "Review some of that part, drawn at random.",
        )


def unaudited_work(figures: Figures) -> Finding | None:
    if not figures.unaudited_share or not figures.size("best_vs_expert"):
        return None
    return Finding(
        "unaudited_work",
        f"The audit leaves out {percent(figures.unaudited_share)} of the work, so it cannot speak for "
        f"that part: {_named(figures.scope, figures.unaudited_parts)}.",
        "Have an expert label the expert_audit queue, which starts with that part.",
    )


def _named(scope: Scope, left_out: Sequence[UnauditedPart]) -> str:
    parts, named = [each for each in left_out if scope.period == "all" or each.factor != "period"], []
    # A vendor or a week says more than the list of its workers.
    for title, own in grouped(
        sorted(
            parts, key=lambda each: (each.factor == "worker", each.factor, -rounded(each.n_tasks), each.level)
        ),
        lambda each: each.title,
    ).items():
        names, more = (
            [f'"{each.name}"' for each in own[: limits.MAX_LISTED_ERRORS]],
            len(own) - limits.MAX_LISTED_ERRORS,
        )
        named.append(f"{title} {', '.join(names)}" + (f" and {more} more" if more > 0 else ""))
    return "; ".join(named)


def is_held_for_unaudited(figures: Figures) -> bool:
    """A smaller part only widens the audit's intervals."""
    has_gate = any(gate.comparison and gate.comparison.endswith("_expert") for gate in figures.gates)
    return (
        has_gate and bool(unaudited_work(figures)) and figures.unaudited_share >= limits.MAX_UNAUDITED_SHARE
    )


def widening_of(figures: Figures, gate: Gate) -> Widening | None:
    """The column that would widen the gate's interval most."""
    name, _, label = gate.gate.partition(":")
    rule = catalogue.gate_rules().get(name)
    found = [
        each
        for each in figures.widenings
        if rule
        and (each.comparison, each.metric.replace(RANKS, "rank_reliability")) == rule[:2]
        and figures.labels.get(each.label_key or 0, "") == label
    ]
    return max(found, key=lambda each: (each.times, each.name), default=None)


def is_overturned(figures: Figures, gate: Gate) -> bool:
    """Whether a gate passes only if its tasks are independent."""
    if gate.status != PASS or not gate.is_decisive or not (found := widening_of(figures, gate)):
        return False
    low, high = (gate.value + found.times * (end - gate.value) for end in (gate.ci_low, gate.ci_high))
    return status_of(Estimate(gate.value, low, high), gate.threshold, gate.is_upper_limit) != PASS


def possible_clusters(figures: Figures, gate: Gate | None) -> Finding | None:
    if not gate or not (found := widening_of(figures, gate)):
        return None
    fate = ", and no longer meet its limit" if is_overturned(figures, gate) else ""
    sign = (
        f'The audited tasks share only a few values of "{found.name}". As they seem to be drawn together'
        if found.is_bound
        else f'Tasks with the same "{found.name}" fare alike. If they were drawn together'
    )
    return Finding(
        "possible_clusters",
        f"{sign}, the deciding interval {'could' if found.is_bound else 'would'} be "
        f"{figure(found.times, 1)} times as wide{fate}.",
        f'Set aq_columns: {{cluster: "{found.name}"}}, or {{cluster: null}} if the tasks were drawn one '
        "by one.",
    )


def on_sampling(figures: Figures) -> Iterator[Finding]:
    audit = figures.audit
    if figures.escalation:
        is_calibrated = audit.is_random and audit.n_audited >= limits.FULL_AUDIT_TASKS
        yield Finding(
            "votes_follow_disagreement",
            "Tasks get more votes when the first ones disagree, so agreement is measured on the first "
            f"{figures.escalation.n_first}."
            + " The probabilities of the best labels may be far too high."
            * (not is_calibrated),
            "Rely on the audit for how often the labels are right."
            if is_calibrated
            else f"Audit {limits.FULL_AUDIT_TASKS} random tasks before you rely on the probabilities.",
        )
    if not figures.scope.is_whole_project or not figures.size("best_vs_expert"):
        return
    if audit.weighed_by:
        yield Finding(
            "weighed_audit",
            f"The audit is uneven by {audit.weighed_by}, so it is weighed to the work. Its "
            f"{audit.n_audited} tasks are worth "
            f"about {audit.n_effective:.0f} random ones.",
            "Checks from the expert_audit queue narrow its intervals fastest.",
        )
    yield from _on_experts(figures)


def _on_experts(figures: Figures) -> Iterator[Finding]:
    audit, agreement = figures.audit, figures.metric("expert_vs_expert", "expert_agreement").value
    if isnan(agreement) or rounded(agreement) >= 1:
        return
    (metric,) = (
        each.metric
        for each in catalogue.HEADLINES.values()
        if each.role == "audit" and figures.scope.kind in catalogue.METRICS[each.metric].kinds
    )
    fate, advice = (
        "Their errors count against the labels, since ",
        "Go over the tasks on which the experts differ.",
    )
    if can_allow_for_experts(audit, agreement, metric, figures.scope.n_classes):
        fate = "The audit's main figure allows for their errors."
    elif audit.n_paired < limits.MIN_EXPERT_PAIRS:
        fate += "too few tasks measure them."
        advice = (
            f"Have a second expert check {limits.MIN_EXPERT_PAIRS} or more audited tasks, drawn at random."
        )
    elif audit.has_unequal_experts or audit.is_paired_on_dispute:
        fate += "one expert is better than another, or the second saw mainly disputed labels."
        advice = "Keep only the better expert's labels, or have an equal one check audited tasks at random."
    else:
        fate += "they differ too much to be a reference."
    yield Finding("experts_disagree", f"The agreement of two experts is {figure(agreement)}. {fate}", advice)
