"""Whether the labels that ship find every class. Accuracy alone hides a rare one that they miss."""

from collections.abc import Sequence
from math import ceil, exp, factorial, isnan

from .. import limits
from ..figures import ClassCheck, Figures, Finding
from ..kinds import KINDS
from ..records import grouped
from ..stats.intervals import wilson
from ..words import counted, known, percent, rounded

# The gates with which a user sets a class's limit themselves.
OWN_LIMITS = ("recall", "shipped_recall", "expert_recall", "control_recall")


def class_holds(scopes: Sequence[Figures], z: float) -> list[Finding | None]:
    """Of a whole project, and then its periods, whose few cases cannot clear a class that it misses."""
    of_project = class_hold(scopes[0], z)
    return [of_project, *(class_hold(each, z) or of_project for each in scopes[1:])]


def class_hold(figures: Figures, z: float) -> Finding | None:
    """Only a clear miss counts in a period, which has few cases, and where the labels are poor overall."""
    limited = {
        gate.gate.partition(":")[2] for gate in figures.gates if gate.gate.partition(":")[0] in OWN_LIMITS
    }
    roles = {gate.role for gate in figures.gates if not isnan(gate.value)}
    if "audit" not in roles:
        return _missed_on_controls(figures, limited) if "controls" in roles else None
    checks = sorted(
        (
            each
            for each in figures.classes
            if _is_class(each, figures) and figures.labels[each.label_key] not in limited
        ),
        key=lambda each: (
            rounded(known(each.value, limits.MIN_CLASS_RECALL)),
            -rounded(each.n_cases),
            figures.labels[each.label_key],
        ),
    )
    if not (figures.scope.is_whole_project or figures.scope.is_delivery) or figures.is_low_on("audit"):
        doubted = [each for each in checks if rounded(each.ci_high) < limits.MIN_CLASS_RECALL]
    elif not KINDS[figures.scope.kind].has_classes:
        doubted = [each for each in checks if _is_low(each) and each.n_cases >= limits.MIN_MISSED_POINT_CASES]
    else:
        alone, pools = _alone_and_pooled(checks, figures)
        unproven = [each for each in alone if not _is_shown_found(each, figures)]
        doubted = sorted(
            [*unproven, *(each for own in pools for each in _singled_out(own, figures))], key=checks.index
        )
        for own in () if doubted else pools:
            if not _is_shown_found(pool := _pool(own, z), figures):
                names = '", "'.join(
                    figures.labels[each.label_key] for each in own[: limits.MAX_LISTED_ERRORS]
                )
                return _finding(pool, f'one of {len(own)} rarer classes, such as "{names}",', figures, z)
    return _finding(doubted[0], f'"{figures.labels[doubted[0].label_key]}"', figures, z) if doubted else None


def _alone_and_pooled(
    checks: Sequence[ClassCheck], figures: Figures
) -> tuple[list[ClassCheck], list[list[ClassCheck]]]:
    """Thin classes are pooled with their like, since those with a dozen cases would drown one with two."""
    n_audited = figures.size("best_vs_expert")

    def tier(check: ClassCheck) -> int:
        if rounded(check.n_cases) >= limits.THIN_CLASS_CASES:
            return 0
        return 1 + (rounded(known(check.prevalence * n_audited, check.n_cases)) < limits.RARE_CLASS_CASES)

    tiers = grouped(checks, tier)
    pools = {key: own for key, own in sorted(tiers.items()) if key and len(own) >= limits.MIN_POOLED_CLASSES}
    return [each for each in checks if tier(each) not in pools], list(pools.values())


def _is_class(check: ClassCheck, figures: Figures) -> bool:
    """One that no expert has met counts until the audit is large enough to have met any that matters."""
    share = max(known(check.vote_share, 0), known(check.prevalence, 0))
    is_known = check.is_declared or share >= limits.MIN_KNOWN_CLASS_SHARE
    return check.n_cases > 0 or (is_known and figures.size("best_vs_expert") < limits.COVERING_AUDIT_TASKS)


def _is_low(check: ClassCheck) -> bool:
    return rounded(check.value) < limits.MIN_CLASS_RECALL


def _is_shown_found(check: ClassCheck, figures: Figures) -> bool:
    """Once every task is audited, there is nothing left to be unsure of."""
    if figures.size("best_vs_expert") >= figures.scope.n_tasks:
        return not _is_low(check)
    return rounded(check.ci_low) >= limits.MIN_CLASS_RECALL


def _pool(checks: Sequence[ClassCheck], z: float) -> ClassCheck:
    if not (n := sum(each.n_cases for each in checks)):
        return ClassCheck(0)
    found = sum(each.n_cases * known(each.value, 0) for each in checks) / n
    return ClassCheck(0, n, found, wilson(found, n, -z), wilson(found, n, z))


def _singled_out(checks: Sequence[ClassCheck], figures: Figures) -> list[ClassCheck]:
    """Those with far more misses than the others' recall lets one expect, for how often the class ships."""
    n_cases, n_found = (
        sum(each.n_cases for each in checks),
        sum(each.n_cases * known(each.value, 0) for each in checks),
    )

    def chance(check: ClassCheck) -> float:
        found = check.n_cases * check.value
        odds = (n_cases - n_found - check.n_cases + found + 0.5) / (n_found - found + 0.5)
        shipped = known(check.prevalence + 1 / figures.scope.n_tasks, (found + 1) / n_audited) * n_audited
        due = min(odds, 1) * shipped
        return 1 - sum(exp(-due) * due**n / factorial(n) for n in range(round(check.n_cases - found)))

    n_audited, bar = figures.size("best_vs_expert"), limits.MISSED_CLASS_FALSE_RATE / max(len(checks), 1)
    return [each for each in checks if _is_low(each) and chance(each) < bar]


def checks_to_settle(check: ClassCheck, n_audited: int, z: float) -> int:
    """The further random checks after which Wilson's interval would probably leave the limit out.

    A class that is found 9 times in 10 needs 7 cases. With 1 in 100 audited tasks, that is 600 more:

    >>> checks_to_settle(ClassCheck(1, 1, 1.0), 100, 1.96)
    600
    """
    # How often a class ships is known exactly, and a few cases say little. But one that is missed ships too
    # rarely.
    share = (
        check.prevalence
        if check.prevalence >= limits.MIN_KNOWN_CLASS_SHARE and not _is_low(check)
        else check.n_cases / n_audited
    )
    if not share:
        return limits.COVERING_AUDIT_TASKS - n_audited
    gap = min(
        max(abs(known(check.value, 1) - limits.MIN_CLASS_RECALL), limits.LEAST_RECALL_GAP),
        limits.MOST_RECALL_GAP,
    )
    return ceil(round(max(ceil((z / 2 / gap) ** 2) - check.n_cases, 1) / share, 6))


def _finding(check: ClassCheck, name: str, figures: Figures, z: float) -> Finding:
    n_audited = figures.size("best_vs_expert")
    n_more = min(checks_to_settle(check, n_audited, z), figures.scope.n_tasks - n_audited)
    more = f"About {counted(n_more, 'more check', 'more checks')} of random tasks would settle it."
    own_limit = (
        "If the class does not matter, give it a limit of 0 in the gate shipped_recall."
        * KINDS[figures.scope.kind].has_classes
    )
    if not _is_low(check):
        seen = "Too few audited tasks are" if check.n_cases else "No audited task is"
        return Finding(
            "unchecked_class",
            f"{seen} {name} to show that the best labels find them.",
            f"{more} {own_limit}".strip(),
            n_more,
        )
    is_settled = rounded(check.ci_high) < limits.MIN_CLASS_RECALL or n_more <= 0
    advice = "No more checks are needed to show it." if is_settled else more
    return Finding(
        "missed_class",
        f"The best labels miss {percent(1 - check.value)} of the tasks that experts call {name.rstrip(',')}.",
        f"{advice} Cover that class in the guidelines and the controls. {own_limit}".strip(),
        0 if is_settled else n_more,
    )


def _missed_on_controls(figures: Figures, limited: set[str]) -> Finding | None:
    missed = [
        (recall.value, label)
        for label, recall in figures.per_label("vote_vs_control", "recall").items()
        if rounded(recall.ci_high) < limits.MIN_CLASS_RECALL and label not in limited
    ]
    if not missed:
        return None
    recall, label = min(missed)
    return Finding(
        "missed_class",
        f'Workers miss {percent(1 - recall)} of the controls that are "{label}".',
        "Check those controls, and cover that class in the guidelines.",
    )
