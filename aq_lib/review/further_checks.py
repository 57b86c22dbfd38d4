"""How many more random checks would probably decide a scope. docs/deliveries.md explains the method."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from math import ceil, inf, isnan, sqrt
from statistics import NormalDist
from typing import NamedTuple

from .. import catalogue, limits
from ..figures import Figures, Finding, Gate
from ..sampling.allowances import AUDITED
from ..words import figure, known
from .gates import FAIL, INCONCLUSIVE
from .status import Decision

NORMAL = NormalDist()
OF_CHECKS = (*AUDITED, "reviews")
ASKING_FOR_CHECKS = ("weighed_audit", "unaudited_work")


class Need(NamedTuple):
    """`n_to_check` counts tasks. It is None where the figure of `gate` is too near its limit."""

    n_to_check: int | None = 0
    is_of_reviews: bool = False
    gate: str | None = None
    scope_key: int = 1


def first_checks(threshold: float, z: float) -> int:
    """Enough to refuse work that is clearly under a limit on a share, and to pass faultless work.

    >>> [first_checks(threshold, 1.96) for threshold in (0.75, 0.8, 0.9, 0.99)]
    [121, 105, 64, 571]
    """
    poor = max(threshold - limits.FIRST_CHECKS_GAP, 0)
    spread = z * sqrt(threshold * (1 - threshold)) + limits.FIRST_CHECKS_Z * sqrt(poor * (1 - poor))
    perfect = limits.PERFECT_RECORDS * z**2 * threshold / max(1 - threshold, 1e-9)
    return ceil(min(max((spread / limits.FIRST_CHECKS_GAP) ** 2, perfect), limits.AFFORDABLE_CHECKS))


def chance_to_decide(gap: float, left: float, z: float) -> float:
    """Of a figure that is `gap` standard errors from its limit, once only `left` of its variance remains.

    The truth is taken to lie about the figure as its interval says, and the figure to move towards it.

    >>> round(chance_to_decide(0, 1 / 9.45, 1.96), 2), chance_to_decide(1, 0, 1.96)
    (0.5, 1.0)
    """
    bar, move = z * sqrt(left), sqrt(1 - left)
    return NORMAL.cdf((gap - bar) / move) + NORMAL.cdf((-gap - bar) / move)


def more_checks(gate: Gate, n: int, n_all: float, z: float) -> int:
    """After `n` of `n_all` tasks. It is over AFFORDABLE_CHECKS if no such number will do."""
    limit = -gate.threshold if gate.is_upper_limit and gate.value < 0 else gate.threshold
    reach = abs((gate.ci_low if gate.value >= limit else gate.ci_high) - gate.value)
    gap = known(z * abs(gate.value - limit) / reach, 0) if reach else 0

    def is_enough(more: int) -> bool:
        left = max(1 / (n + more) - 1 / n_all, 0) / (1 / n - 1 / n_all)
        return chance_to_decide(gap, left, z) >= limits.PROBABLY

    least = min(max(limits.LEAST_CHECKS, ceil(limits.LEAST_CHECKS_SHARE * n)), limits.AFFORDABLE_CHECKS)
    return bisect_left(range(limits.AFFORDABLE_CHECKS + 1), True, lo=least, key=is_enough)


def _for_gate(figures: Figures, gate: Gate, z: float) -> Need:
    scope, is_of_reviews = figures.scope, gate.role == "reviews"
    if is_of_reviews:
        reviewed = figures.reviewed
        n, gap = round(scope.n_tasks * reviewed.n / max(reviewed.n_all, 1)), figures.unreviewed_share
    else:
        n, gap = figures.size("best_vs_expert"), figures.unaudited_share
    # A delivery is judged for what it holds, and a project also for the work to come.
    n_all = max(scope.n_tasks, n + 1) if scope.is_delivery else inf
    n_left = figures.unchecked[is_of_reviews] if figures.unchecked else max(scope.n_tasks - n, 0)
    metric = catalogue.METRICS[catalogue.gate_rules()[gate.gate.partition(":")[0]].metric]
    is_share = (metric.lowest, metric.highest, metric.is_error) == (0, 1, False)
    first = first_checks(gate.threshold if is_share else limits.USUAL_LIMIT, z)
    first = max(round(first / (1 + first / n_all)), limits.EVIDENCE_MIN_AUDITED)
    if not n_left:
        more = None if n and not isnan(gate.value) and not gap else 0
    elif n < first / 2:
        more = first - n
    elif gap:
        more = _covering(figures, first, is_of_reviews)
    elif isnan(gate.value):
        more = max(limits.COVERING_AUDIT_TASKS - n, 0)
    else:
        more = more_checks(gate, n, n_all, z)
        more = None if more > limits.AFFORDABLE_CHECKS and n >= limits.TOO_NEAR_CHECKS else more
    return Need(more and min(more, n_left, limits.AFFORDABLE_CHECKS), is_of_reviews, gate.gate)


def _covering(figures: Figures, first: int, is_of_reviews: bool = False) -> int:
    """The queue starts with the parts that a project's audit has left out. Other gaps are met by chance."""
    if is_of_reviews or figures.scope.is_delivery or not figures.unaudited_parts:
        return first
    n = figures.unaudited_parts[0].rate * figures.unaudited_share * figures.scope.n_tasks
    return max(ceil(round(n, 6)), limits.LEAST_CHECKS, 0 if figures.scope.is_whole_project else first)


def _wanted_gates(figures: Figures, audit_gate: Gate | None) -> list[Gate]:
    """Those that checks can decide. A first audit is wanted, unless the user has chosen other evidence."""
    gates = [gate for gate in figures.gates if gate.comparison in OF_CHECKS]
    return gates or ([audit_gate] if audit_gate else [])


def need_of(
    figures: Figures, decision: Decision, hold: Finding | None, z: float, audit_gate: Gate | None = None
) -> Need:
    """`audit_gate` is the built-in limit on an audit, as it stands before there is one."""
    gates = _wanted_gates(figures, audit_gate)
    is_decided = figures.scope.is_delivery and decision.status != INCONCLUSIVE
    if is_decided or any(gate.status == FAIL for gate in gates):
        return Need(scope_key=figures.scope.scope_key)
    needs = [_for_gate(figures, gate, z) for gate in gates if gate.status == INCONCLUSIVE]
    needs += _for_holds(figures, decision, hold, z)
    most = max(needs, key=lambda each: (each.n_to_check or 0, each.n_to_check is None), default=Need())
    return most._replace(scope_key=figures.scope.scope_key)


def _for_holds(figures: Figures, decision: Decision, hold: Finding | None, z: float) -> Iterator[Need]:
    n = figures.size("best_vs_expert")
    if decision.status == INCONCLUSIVE and n:
        wanted = {
            "one_answer": limits.COVERING_AUDIT_TASKS - n,
            "unaudited_work": _covering(figures, first_checks(limits.USUAL_LIMIT, z)),
        }
        more = max(wanted.get(str(decision.decided_by), 0), hold.n_to_check if hold else 0)
        n_left = figures.unchecked.n_unaudited if figures.unchecked else figures.scope.n_tasks - n
        yield Need(max(min(more, n_left, limits.AFFORDABLE_CHECKS), 0))


def too_near(figures: Figures, need: Need) -> Iterator[Finding]:
    for gate in figures.gates:
        if need.n_to_check is None and gate.gate == need.gate:
            yield Finding(
                "too_near_the_limit",
                f"At {figure(gate.value, 3)}, {gate.gate} is too near its limit for any affordable audit to "
                "decide.",
                "Decide by other means, or improve the work and check again.",
            )


def without_idle_advice(
    found: Iterable[Finding], gate: Gate | None, has_deliveries: bool
) -> Iterator[Finding]:
    """Of a scope for which no checks are queued. `gate` is the one that weighs most."""
    is_of_checks = gate is not None and gate.comparison in OF_CHECKS
    instead = (
        "Checks are queued only for deliveries that are not decided. An accepted delivery has met your "
        "limit on its own. To queue checks for the whole project, set aq_audit_rate."
    ) * has_deliveries
    for each in found:
        is_idle = (
            each.code in ASKING_FOR_CHECKS or each.n_to_check or (each.code == "open_gate" and is_of_checks)
        )
        yield each._replace(advice=instead) if is_idle else each
        instead *= not is_idle
