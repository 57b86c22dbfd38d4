"""Which limits apply to a question, and whether each is met. docs/gates.md explains them."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from math import ceil, isnan, nan
from typing import NamedTuple

from .. import catalogue, limits
from ..figures import Estimate, Gate, Label, Scope
from ..settings import Limit
from ..vocabulary.text import normalised
from ..words import rounded

PASS, FAIL, INCONCLUSIVE = "pass", "fail", "inconclusive"
MAX_AGE = "max_age_days"
BUILT_IN = [
    Limit(name, headline.built_in_limit, is_built_in=True)
    for name, headline in catalogue.HEADLINES.items()
    if headline.built_in_limit is not None
]
SECONDS_PER_DAY = 86_400


class Applied(NamedTuple):
    limit: Limit
    label_key: int | None = None


def status_of(found: Estimate, threshold: float, is_upper_limit: bool = False) -> str:
    """The whole interval decides. An error that has a sign is limited to either side."""
    if is_upper_limit:
        sizes = [end for end in (found.ci_high, -found.ci_low) if not isnan(end)]
        gaps = [end for end in (found.ci_low, -found.ci_high) if not isnan(end)]
        is_met = rounded(max(sizes, default=nan)) <= threshold
        is_missed = rounded(max(gaps, default=nan)) > threshold
    else:
        is_met, is_missed = rounded(found.ci_low) >= threshold, rounded(found.ci_high) < threshold
    return PASS if is_met else FAIL if is_missed else INCONCLUSIVE


def applied_limits(
    given: Sequence[Limit], questions: Sequence[Scope], labels: Mapping[int, Sequence[Label]]
) -> dict[int, list[Applied]]:
    """By question. A later limit overrides an earlier one.

    A limit skips the questions that lack its metric or its label. If all do, it may be a mistake, and stays
    in sight.
    """
    winners: dict[tuple[int, str, str | None], Applied | None] = {}
    for limit in [*BUILT_IN, *given]:
        found = [
            (question.question_key, applied, fits)
            for question in questions
            if limit.project in (None, question.project) and limit.question in (None, question.question)
            for applied, fits in _matches(limit, question, labels.get(question.question_key, ()))
        ]
        is_mistake = not limit.is_built_in and not any(fits for _, _, fits in found)
        for key, applied, fits in found:
            is_in_force = (fits or is_mistake) and limit.threshold is not None
            winners[key, limit.name, applied.limit.label] = applied if is_in_force else None
    by_question: dict[int, list[Applied]] = {question.question_key: [] for question in questions}
    for (key, _, _), winner in winners.items():
        by_question[key] += [winner] if winner else []
    return by_question


def _matches(limit: Limit, question: Scope, labels: Sequence[Label]) -> list[tuple[Applied, bool]]:
    rule = catalogue.gate_rules()[limit.name]
    if limit.label is None:
        return [(Applied(limit), question.measured_as in rule.kinds)]
    named = [each for each in labels if each.match_text in (normalised(limit.label), limit.label)]
    fits = question.measured_as in rule.label_kinds
    return [(Applied(limit._replace(label=each.label), each.label_key), fits) for each in named] or [
        (Applied(limit), False)
    ]


def gates_of(
    scope: Scope,
    limits: Sequence[Applied],
    estimates: Mapping[tuple[str, str, int | None], Estimate],
    is_subjective: bool = False,
    is_leaderboard: bool = False,
) -> list[Gate]:
    gates = list(_judged(scope, limits, estimates))
    if is_subjective or is_leaderboard:
        gates = [gate for gate in gates if not (gate.is_built_in and gate.gate == "consistency")]
        gates = [_of_views(gate) if is_subjective else gate for gate in gates]
        gates = [_of_close_items(gate) if is_leaderboard else gate for gate in gates]
    return [gate._replace(is_decisive=not is_outranked(gate, gates, scope.is_ordered)) for gate in gates]


def columns_of(gate: Gate | None) -> tuple[str | None, float, float, float, float]:
    """Its name, value, interval and limit, as the history and the deliveries list them."""
    if gate is None:
        return None, nan, nan, nan, nan
    return gate.gate, gate.value, gate.ci_low, gate.ci_high, gate.threshold


def awaited_audit(limits: Sequence[Applied]) -> Gate | None:
    """The built-in limit on an audit, as it stands before there is one."""
    found = (
        Gate(limit.name, INCONCLUSIVE, limit.threshold or 0, comparison="best_vs_expert", is_built_in=True)
        for limit, _ in limits
    )
    return next((gate for gate in found if gate.role == "audit"), None)


def _of_views(gate: Gate) -> Gate:
    """Where people may rightly differ, only the controls can fail a built-in limit."""
    if not gate.is_built_in or gate.role == "controls":
        return gate
    least = limits.SUBJECTIVE_MIN_AGREEMENT
    if gate.role == "agreement" and gate.gate != "rank_reliability":
        gate = gate._replace(threshold=1 - least if gate.is_upper_limit else least)
    is_met = (
        status_of(Estimate(gate.value, gate.ci_low, gate.ci_high), gate.threshold, gate.is_upper_limit)
        == PASS
    )
    return gate._replace(status=PASS if is_met else INCONCLUSIVE)


def _of_close_items(gate: Gate) -> Gate:
    """Nothing tells votes that split between level items from guesses, so agreement cannot fail."""
    if not gate.stands_in_for_accuracy:
        return gate
    return gate._replace(status=PASS if gate.status == PASS else INCONCLUSIVE, is_of_leaderboard=True)


def _judged(
    scope: Scope, limits: Sequence[Applied], estimates: Mapping[tuple[str, str, int | None], Estimate]
) -> Iterator[Gate]:
    for limit, label_key in limits:
        assert limit.threshold is not None
        rule, is_unknown_label = (
            catalogue.gate_rules()[limit.name],
            limit.label is not None and label_key is None,
        )
        found = (
            Estimate()
            if is_unknown_label
            else estimates.get((rule.comparison, rule.metric, label_key), Estimate())
        )
        if isnan(found.value) and limit.is_built_in:
            continue
        is_upper_limit = catalogue.METRICS[rule.metric].is_error
        # With one class the posterior is 1 whatever the workers do.
        is_void = limit.name == "consistency" and scope.n_classes < 2
        lacking = (
            "no data for this label"
            if limit.label is not None
            else catalogue.COMPARISONS[rule.comparison].no_data_reason
            if rule.comparison in ("expert_vs_expert", "reviews")
            or (scope.is_delivery and scope.measured_as in rule.kinds)
            else "this kind of question has no such metric"
        )
        yield Gate(
            limit.name if limit.label is None else f"{limit.name}:{limit.label}",
            INCONCLUSIVE if is_void else status_of(found, limit.threshold, is_upper_limit),
            limit.threshold,
            found.value,
            found.ci_low,
            found.ci_high,
            found.null_reason or lacking if isnan(found.value) else None,
            rule.comparison,
            limit.is_built_in,
            is_upper_limit,
            scope_key=scope.scope_key,
        )


def is_outranked(gate: Gate, gates: Sequence[Gate], is_ordered: bool) -> bool:
    """An audit that is conclusive outranks the built-in limits on agreement, which stand in for one."""
    has_audit = any(other.role == "audit" and other.status != INCONCLUSIVE for other in gates)
    return gate.stands_in_for_accuracy and (has_audit or has_better(gate, gates, is_ordered))


def has_better(gate: Gate, gates: Sequence[Gate], is_ordered: bool) -> bool:
    """What ships of ratings is their mean. On a scale, the others would count a near miss as a full one.

    A leaderboard needs either votes that agree or ranks that hold.
    """
    if gate.is_of_leaderboard:
        return gate.status != PASS and any(
            other.is_of_leaderboard and other.status == PASS for other in gates
        )
    best = "ordinal_alpha" if is_ordered else "icc_of_mean"
    return gate.gate != best and any(other.gate == best for other in gates)


def age_gate(scope_key: int, newest_second: float, as_of: str, max_days: int) -> Gate:
    age = (datetime.fromisoformat(as_of).replace(tzinfo=UTC).timestamp() - newest_second) / SECONDS_PER_DAY
    days = nan if isnan(age) else float(ceil(age))
    status = FAIL if days > max_days else PASS if days <= max_days else INCONCLUSIVE
    reason = "no vote has a time" if isnan(days) else None
    return Gate(MAX_AGE, status, max_days, days, days, days, reason, is_upper_limit=True, scope_key=scope_key)
