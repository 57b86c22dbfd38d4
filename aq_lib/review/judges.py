"""Whether a model can stand in for a person. docs/judges.md explains the rules."""

from collections.abc import Iterator, Sequence
from math import isnan, nan
from typing import NamedTuple

from .. import catalogue, limits
from ..figures import Estimate
from ..words import figure, known

YES, NO, UNCLEAR = "yes", "no", "unclear"
BEST_REFERENCE_FIRST = ("expert", "verdict", "single_vote")


class JudgeScores(NamedTuple):
    """A model against one reference in one scope, beside a person on the same tasks."""

    scope_key: int = 1
    worker_key: int = 1
    reference: str = "expert"
    n: int = 0
    # The tasks on which a person can be scored too.
    n_paired: int = 0
    # How many of its tasks are worth one that is drawn at random.
    design_effect: float = 1
    accuracy: float = nan
    accuracy_ci_low: float = nan
    accuracy_ci_high: float = nan
    human_accuracy: float = nan
    difference: float = nan
    ci_low: float = nan
    ci_high: float = nan
    verdict_agreement: float = nan
    cohen_kappa: float = nan
    cohen_kappa_ci_low: float = nan
    cohen_kappa_ci_high: float = nan
    # These are of answers on a scale. `spread` is the reference's standard deviation.
    spearman: float = nan
    spearman_ci_low: float = nan
    spearman_ci_high: float = nan
    leniency: float = nan
    leniency_ci_low: float = nan
    leniency_ci_high: float = nan
    mae: float = nan
    spread: float = nan
    # A skill is kappa, or on a scale a correlation. This is the model's less a person's.
    lead: float = nan
    lead_margin: float = nan
    is_main: bool = False
    can_stand_in: str | None = None
    stand_in_reason: str | None = None
    weak_slices: str | None = None

    def interval(self, metric: str) -> tuple[float, float, float]:
        """A constant answer has no correlation, and no skill."""
        constant = 0 if metric == "spearman" and self.spread > 1e-9 else nan
        value, low, high = (
            known(getattr(self, metric + end), constant) for end in ("", "_ci_low", "_ci_high")
        )
        return value, low, high


class JudgeLabel(NamedTuple):
    """A model's share of one label, over all its answers in a scope."""

    scope_key: int
    worker_key: int
    label_key: int
    n_tasks: int
    share: float


def stand_in(judge: JudgeScores) -> tuple[str, str]:
    """The answer, and its reason."""
    _, skill_low, skill_high = judge.interval("cohen_kappa" if isnan(judge.leniency) else "spearman")
    has_peer, notable = judge.n_paired >= limits.THIN_TASKS, limits.NOTABLE_LENIENCY * judge.spread
    if judge.n < limits.THIN_TASKS:
        return UNCLEAR, f"Only {judge.n} of its answers can be checked."
    if skill_high < limits.JUDGE_MIN_SKILL:
        return NO, "It is hardly better than one constant answer."
    if judge.leniency_ci_low > notable or judge.leniency_ci_high < -notable:
        side = "higher" if judge.leniency > 0 else "lower"
        return NO, f"It rates {figure(abs(judge.leniency))} {side} than the reference."
    if has_peer and judge.lead + judge.lead_margin < -limits.JUDGE_MARGIN:
        return NO, "It is clearly further from the reference than a person is."
    if not has_peer and judge.reference == "expert" and skill_high < limits.JUDGE_GOOD_SKILL:
        return NO, "It clearly disagrees with the experts too often."
    is_plausible = skill_low >= limits.JUDGE_MIN_SKILL and not abs(judge.leniency) > notable
    if has_peer:
        if is_plausible and judge.lead - judge.lead_margin >= -limits.JUDGE_MARGIN:
            return YES, "It is about as close to the reference as a person is, or closer."
        return UNCLEAR, "It is not yet shown to match a person. More checked tasks will tell."
    if is_plausible and skill_low >= limits.JUDGE_GOOD_SKILL:
        return YES, "It agrees well with the reference."
    return (
        UNCLEAR,
        "It is not yet shown to agree well. Give some of its tasks to a second person or an expert.",
    )


def judged(references: Sequence[JudgeScores]) -> Iterator[JudgeScores]:
    """Of one model in one scope. The main reference is the one that gates, alerts and the summary use."""

    def preference(each: JudgeScores) -> tuple[int, int, str]:
        is_thin = each.n < limits.EVIDENCE_MIN_AUDITED
        return (
            len(BEST_REFERENCE_FIRST) if is_thin else BEST_REFERENCE_FIRST.index(each.reference),
            -each.n,
            each.reference,
        )

    main = min(references, key=preference)
    for each in references:
        answer, reason = stand_in(each)
        yield each._replace(is_main=each is main, can_stand_in=answer, stand_in_reason=reason)


def worst_judge(scope_key: int, mains: Sequence[JudgeScores], n_models: int) -> Iterator[Estimate]:
    """A limit on judges holds for each. One that cannot be scored may be as bad as can be."""
    for metric in ("accuracy", "cohen_kappa", "spearman"):
        found = [each.interval(metric) for each in mains] + [(nan, nan, nan)] * (n_models - len(mains))
        if values := [value for value, _, _ in found if not isnan(value)]:
            low = min(known(low, catalogue.METRICS[metric].lowest) for _, low, _ in found)
            high = min(known(high, 1) for _, _, high in found)
            yield Estimate(
                min(values), low, high, min(each.n for each in mains), "worst_judge", metric, None, scope_key
            )
