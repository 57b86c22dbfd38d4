"""Whether a model can stand in for a person. docs/judges.md explains the rules."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf, isnan, nan
from typing import NamedTuple

from .. import catalogue, limits
from ..figures import Estimate
from ..sampling.check_sets import BALANCED, EITHER, PER_LABEL, UNEVEN
from ..stats.intervals import wilson
from ..words import figure, known, percent, rounded

YES, NO, UNCLEAR = "yes", "no", "unclear"
BEST_REFERENCE_FIRST = ("expert", "verdict", "single_vote")
UNMARKED = (
    "Its checks seem to hold so many tasks of each true label. If so, give them as expert labels with the "
    'sample "balanced".'
)
WEIGHED = {
    BALANCED: "Its figures are weighed by the true labels' shares.",
    **dict.fromkeys(
        [PER_LABEL, EITHER], "The checks were drawn per label of a model, and are weighed for that."
    ),
    UNEVEN: "The checked tasks have other labels than the rest, and are weighed for that.",
}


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
    # A skill is kappa, or on a scale a concordance. This is the model's less a person's.
    lead: float = nan
    lead_margin: float = nan
    concordance_ci_low: float = nan
    concordance_ci_high: float = nan
    # Of answers that can be partly right: the accuracy that is no skill, and one that is good.
    floor: float = nan
    good_accuracy: float = nan
    # The tasks that it has a row for, and those that it was meant to have one for.
    n_asked: float = 0
    n_due: float = 0
    coverage: float = nan
    coverage_ci_low: float = nan
    coverage_ci_high: float = nan
    # The most that its coverage could be, if it was never given the tasks that have no row.
    most_answered: float = nan
    self_agreement: float = nan
    # How its checks were drawn, if not at random.
    drawn: str | None = None
    is_marked: bool = False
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

    def skill(self) -> tuple[float, float, float]:
        """The ends of its interval, and the skill that is good where no second person sets the bar."""
        if not isnan(self.floor):
            accuracies = self.accuracy_ci_low, self.accuracy_ci_high, self.good_accuracy
            low, high, good = ((each - self.floor) / (1 - self.floor) for each in accuracies)
            return low, high, good
        _, low, high = self.interval("cohen_kappa" if isnan(self.leniency) else "spearman")
        if not isnan(self.leniency):
            low, high = min(low, self.concordance_ci_low), min(high, self.concordance_ci_high)
        return low, high, limits.JUDGE_GOOD_SKILL


class JudgeLabel(NamedTuple):
    """A model's share of one label, over all its answers in a scope."""

    scope_key: int
    worker_key: int
    label_key: int
    n_tasks: int
    share: float


class JudgeClass(NamedTuple):
    """A model's recall of one class or part of a scale, over a whole project. Cases count for their worth."""

    name: str
    n_cases: float = 0
    recall: float = nan
    human_recall: float = nan
    # Of the checked tasks.
    share: float = 1
    is_given: bool = True

    @property
    def bar(self) -> float:
        """A class that people miss too, or that the reference mostly has by mistake, sets a lower one."""
        return min(limits.MIN_CLASS_RECALL, known(self.human_recall - limits.JUDGE_CLASS_MARGIN, 1))

    def end(self, z: float) -> float:
        return rounded(wilson(self.recall, self.n_cases, z))


def on_classes(classes: Sequence[JudgeClass], is_sure: bool) -> tuple[str, str] | None:
    """Why it cannot stand in yet. A reference that `is_sure` holds no more misses than a person has."""
    known_ones = (
        each
        for each in classes
        if each.share >= limits.MIN_KNOWN_CLASS_SHARE or each.n_cases >= limits.THIN_CLASS_CASES
    )
    classes = sorted(known_ones, key=lambda each: (rounded(each.recall), each.name))

    def found(each: JudgeClass) -> str:
        person = "" if isnan(each.human_recall) else f", where a person finds {percent(each.human_recall)}"
        return f"It finds {percent(each.recall)} of the tasks {each.name}{person}."

    def needed(each: JudgeClass) -> float:
        return rounded(max(each.bar, known(each.human_recall - limits.JUDGE_CLASS_MARGIN, 0)))

    for each in classes:
        if each.end(limits.SOUND_Z) < needed(each) and (is_sure or not each.is_given):
            return NO, found(each)
    for each in classes:
        is_thick = rounded(each.n_cases) >= limits.THIN_CLASS_CASES
        is_telling = rounded(each.n_cases) >= limits.JUDGE_MIN_CLASS_CASES or not each.is_given
        is_low = rounded(each.recall) < (needed(each) if is_thick else each.bar)
        if (is_low and is_telling) or (is_thick and each.end(-limits.CLEARING_Z) < each.bar):
            return UNCLEAR, f"{found(each)} More checked tasks of that kind will tell."
    # One of many thin classes would always be in doubt, so they are judged together.
    thin = [each for each in classes if rounded(each.n_cases) < limits.THIN_CLASS_CASES]
    if n := sum(each.n_cases for each in thin):
        recall, bar = (
            sum(each.n_cases * getattr(each, name) for each in thin) / n for name in ("recall", "bar")
        )
        if JudgeClass("", n, recall).end(-limits.CLEARING_Z) < rounded(bar):
            return UNCLEAR, f"Too few of the tasks {thin[0].name} are checked to show that it finds them."
    return None


def _on_skill(judge: JudgeScores, margin: float) -> tuple[str, str]:
    skill_low, skill_high, good = judge.skill()
    has_peer, notable = judge.n_paired >= limits.THIN_TASKS, limits.NOTABLE_LENIENCY * judge.spread
    if judge.n < limits.THIN_TASKS:
        return (
            UNCLEAR,
            f"Only {judge.n} of its answers can be checked." if judge.n else "Nobody has checked it.",
        )
    if skill_high < limits.JUDGE_MIN_SKILL and isnan(judge.floor):
        return NO, "It is hardly better than one constant answer."
    if judge.leniency_ci_low > notable or judge.leniency_ci_high < -notable:
        side = "higher" if judge.leniency > 0 else "lower"
        return NO, f"It rates {figure(abs(judge.leniency))} {side} than the reference."
    if has_peer and judge.lead + judge.lead_margin < -margin:
        return NO, "It is clearly further from the reference than a person is."
    if not has_peer and judge.reference == "expert" and skill_high < good:
        return NO, "It clearly disagrees with the experts too often."
    is_plausible = skill_low >= limits.JUDGE_MIN_SKILL and not abs(judge.leniency) > notable
    if has_peer:
        if is_plausible and judge.lead - judge.lead_margin >= -margin:
            return YES, "It is about as close to the reference as a person is, or closer."
        return UNCLEAR, "It is not yet shown to match a person. More checked tasks will tell."
    if is_plausible and skill_low >= good:
        return YES, "It agrees well with the reference."
    remedy = (
        "Have experts check more tasks of each of its labels."
        if judge.reference == "expert"
        else "Give some of its tasks to a second person or an expert."
    )
    return UNCLEAR, f"It is not yet shown to agree well. {remedy}"


def _on_coverage(judge: JudgeScores) -> tuple[str, str] | None:
    if not rounded(judge.coverage) < limits.JUDGE_GOOD_COVERAGE:
        return None
    text = f"It answers only {percent(judge.coverage)} of the tasks"
    if rounded(judge.most_answered) < limits.JUDGE_POOR_COVERAGE:
        return NO, f"{text}."
    if judge.n_due > judge.n_asked:
        return UNCLEAR, f"{text}, and has no row for others. Run it on those too."
    return UNCLEAR, f"{text}."


def stand_in(judge: JudgeScores, margin: float, classes: Sequence[JudgeClass] = ()) -> tuple[str, str]:
    """The worst answer that its coverage, its skill or its classes give, and the reason."""
    is_sure = judge.reference == "expert" or judge.n_paired >= limits.THIN_TASKS
    found = [
        _on_coverage(judge),
        _on_skill(judge, margin),
        on_classes(classes, is_sure) if judge.n >= limits.THIN_TASKS else None,
        (UNCLEAR, UNMARKED) if judge.drawn in (BALANCED, EITHER) and not judge.is_marked else None,
    ]
    answer, reason = min(filter(None, found), key=lambda each: (NO, UNCLEAR, YES).index(each[0]))
    return answer, f"{reason} {WEIGHED[judge.drawn]}" if judge.drawn else reason


def judged(
    references: Sequence[JudgeScores], margin: float, classes: Mapping[str, Sequence[JudgeClass]]
) -> Iterator[JudgeScores]:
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
        answer, reason = stand_in(each, margin, classes.get(each.reference, ()))
        yield each._replace(is_main=each is main, can_stand_in=answer, stand_in_reason=reason)


def worst_judge(scope_key: int, mains: Sequence[JudgeScores]) -> Iterator[Estimate]:
    """A limit on judges holds for each. One that cannot be scored may be as bad as can be."""
    for metric in ("accuracy", "cohen_kappa", "spearman", "coverage"):
        found = [each.interval(metric) for each in mains]
        if values := [value for value, _, _ in found if not isnan(value)]:
            low = min(known(low, catalogue.METRICS[metric].lowest) for _, low, _ in found)
            high = min(known(high, 1) for _, _, high in found)
            n = min(round(each.n_due) if metric == "coverage" else each.n or inf for each in mains)
            yield Estimate(min(values), low, high, int(n), "worst_judge", metric, None, scope_key)
