"""How each period differs from those before it, and why. docs/reference/alerts.md explains the method."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import hypot, isnan, nan
from typing import NamedTuple

from .. import catalogue, limits
from ..figures import Estimate, Finding, Scope
from ..records import grouped
from ..settings import Settings
from ..stats.intervals import normal_quantile, ratio, wilson, z_of
from ..words import known, rounded
from .causes import Effects
from .judges import JudgeLabel, JudgeScores


class Watched(NamedTuple):
    """A metric whose changes raise alerts. A level, such as a share, is no better for being higher."""

    comparison: str
    metric: str
    label_key: int | None = None
    # 0 for the people.
    judge_key: int = 0
    phrase: str = ""
    is_level: bool = False


class Measure(NamedTuple):
    value: float
    n: int
    # From the value to each end of its interval.
    below: float
    above: float


class Change(NamedTuple):
    comparison: str = "votes"
    metric: str = "fleiss_kappa"
    label_key: int | None = None
    judge_key: int = 0
    phrase: str = ""
    is_level: bool = False
    scope_key: int = 1
    value: float = nan
    baseline: float = nan
    difference: float = nan
    ci_low: float = nan
    ci_high: float = nan
    is_alert: bool = False
    is_from_overlap: bool = False
    cause: str | None = None
    turnover_effect: float = nan
    drift_effect: float = nan
    class_mix_effect: float = nan
    people: str | None = None
    is_unrecovered: bool = False

    @property
    def is_worse(self) -> bool:
        return catalogue.sign_of(self.metric) * self.difference < 0

    @property
    def needs_action(self) -> bool:
        return self.is_worse or self.is_level


@dataclass(frozen=True)
class Period:
    scope: Scope
    measures: Mapping[Watched, Measure]
    # By comparison.
    effects: Mapping[str, Effects] = field(default_factory=dict)
    # By label: the sum over tasks of its share of their votes.
    vote_shares: Mapping[int, float] = field(default_factory=dict)


def measures_of(
    scope: Scope,
    estimates: Iterable[Estimate],
    judges: Iterable[JudgeScores],
    shares: Iterable[JudgeLabel],
    z: float,
) -> Iterator[tuple[Watched, Measure]]:
    for each in estimates:
        watch = catalogue.watch_of(scope.kind, each.comparison, each.metric)
        if (
            watch
            and not isnan(each.ci_low + each.ci_high)
            and (watch.witness is None or each.label_key is None)
        ):
            watched = Watched(
                each.comparison, each.metric, each.label_key, 0, watch.phrase, watch.witness is None
            )
            yield watched, Measure(each.value, each.n, each.value - each.ci_low, each.ci_high - each.value)
    for judge in judges:
        metrics = ("cohen_kappa", "spearman", "leniency") if isnan(judge.floor) else ("accuracy",)
        for metric in metrics if judge.n >= limits.THIN_TASKS else ():
            value, low, high = (getattr(judge, metric + end) for end in ("", "_ci_low", "_ci_high"))
            # On a scale, kappa would count a near miss as a full one.
            if not isnan(value) and (metric != "cohen_kappa" or isnan(judge.leniency)):
                is_level = metric == "leniency"
                phrase = "the leniency of" if is_level else "the agreement of"
                watched = Watched(
                    f"judge_vs_{judge.reference}", metric, None, judge.worker_key, phrase, is_level
                )
                yield watched, Measure(value, judge.n, value - low, high - value)
    # A model's own shares show its drift in a period that no person has checked.
    for row in shares:
        low, high = (wilson(row.share, row.n_tasks, side) for side in (-z, z))
        watched = Watched("judge", "share", row.label_key, row.worker_key, "the share of", True)
        yield watched, Measure(row.share, row.n_tasks, row.share - low, high - row.share)


def difference_of(now: Measure, before: Sequence[Measure]) -> Measure:
    """From the mean of the earlier ones by their sizes, with Newcombe's interval."""
    n = sum(each.n for each in before)
    below, above = (hypot(*(each.n * each[side] for each in before)) / n for side in (2, 3))
    baseline = sum(each.n * each.value for each in before) / n
    return Measure(now.value - baseline, now.n, hypot(now.below, above), hypot(now.above, below))


def widenings(tested: Sequence[Watched], settings: Settings) -> dict[Watched, float]:
    """Bonferroni: the metrics share the chance of a false alert, and labels share their metric's.

    Two labels are one test, and each judge has a chance of its own.
    """
    n_labels = Counter(each._replace(label_key=None) for each in tested)
    n_metrics = Counter(each.judge_key for each in n_labels)
    by_metric = {
        metric: float(
            normal_quantile(settings.false_alert_rate / 2 / n_metrics[metric.judge_key] / (n if n > 2 else 1))
        )
        for metric, n in n_labels.items()
    }
    return {each: by_metric[each._replace(label_key=None)] / z_of(settings.confidence) for each in tested}


def overlap_change(now: Period, before: Sequence[Period]) -> tuple[float, dict[int | None, float]]:
    """The ratio of the votes per task if it is far from 1, and how each label's share of the votes moved.

    Other overlap alone moves the verdicts, but not those shares.
    """
    n_tasks, n_votes = sum(each.scope.n_tasks for each in before), sum(each.scope.n_votes for each in before)
    times = ratio(now.scope.n_votes * n_tasks, now.scope.n_tasks * n_votes)
    labels = {label for period in (now, *before) for label in period.vote_shares}
    if not labels or not rounded(abs(times - 1)) > limits.OVERLAP_CHANGE:
        return nan, {}
    return times, {
        label: now.vote_shares.get(label, 0) / now.scope.n_tasks
        - sum(each.vote_shares.get(label, 0) for each in before) / n_tasks
        for label in labels
    }


def changes_of(now: Period, before: Sequence[Period], settings: Settings) -> Iterator[Change]:
    differences = {
        watched: difference_of(measure, earlier)
        for watched, measure in now.measures.items()
        if (earlier := [period.measures[watched] for period in before if watched in period.measures])
    }
    overlap_ratio, share_changes = overlap_change(now, before)
    disagreement = _workers_change(differences, now.effects.get("votes", Effects()))
    for watched, widening in widenings(list(differences), settings).items():
        difference, n, below, above = differences[watched]
        below, above, share_change = (
            widening * below,
            widening * above,
            share_changes.get(watched.label_key, nan),
        )
        if watched.metric == "prevalence":
            is_from_overlap = rounded(ratio(share_change, difference)) < limits.CAUSE_MIN_SHARE
        else:
            is_from_overlap = (
                watched.comparison == "verdict_vs_expert" and (overlap_ratio - 1) * difference > 0
            )
        # A period that is not over is small, and its tasks may still wait for votes. Neither is a change in
        # quality.
        is_unfinished = now.scope.may_be_open and (
            n < limits.THIN_TASKS or is_from_overlap or -above < share_change < below
        )
        is_alert = (rounded(difference - below) > 0 or rounded(difference + above) < 0) and not is_unfinished
        effects, value = now.effects.get(watched.comparison, Effects()), now.measures[watched].value
        cause = cause_of(watched, difference, effects, disagreement, is_from_overlap) if is_alert else None
        turnover, drift = (nan, nan) if watched.is_level else (effects.turnover, effects.drift)
        yield Change(
            *watched,
            now.scope.scope_key,
            value,
            value - difference,
            difference,
            difference - below,
            difference + above,
            is_alert,
            is_alert and is_from_overlap,
            cause,
            turnover,
            drift,
            difference - turnover - drift,
            people_behind(cause, effects),
        )


def _workers_change(differences: Mapping[Watched, Measure], effects: Effects) -> float:
    """The change in disagreement that the workers made, when it is more than noise."""
    size = abs(effects.turnover + effects.drift)
    is_clear = any(
        watched.comparison == "votes" and not watched.is_level and size > max(each.below, each.above)
        for watched, each in differences.items()
    )
    return known(ratio(size, effects.per_error), 0) if is_clear else 0


def cause_of(
    watched: Watched,
    difference: float,
    effects: Effects,
    workers_change: float = 0,
    is_from_overlap: bool = False,
) -> str:
    if watched.judge_key:
        return "judge"
    # Better tasks and a team that has grown lenient look alike.
    if is_from_overlap or watched.metric == "mean_rating":
        return "unclear"
    if watched.is_level:
        # Workers cannot move a label's share far without disagreeing more or less than before.
        if workers_change < limits.CLASS_MIX_MAX_WORKER_SHARE * abs(difference):
            return "class_mix"
        if workers_change < limits.CAUSE_MIN_SHARE * abs(difference):
            return "unclear"
        return "turnover" if abs(effects.turnover) > abs(effects.drift) else "drift"
    turnover, drift = rounded(effects.turnover / difference), rounded(effects.drift / difference)
    if turnover > max(limits.CAUSE_MIN_SHARE, drift, 1 - turnover - drift):
        return "turnover"
    if drift > max(limits.CAUSE_MIN_SHARE, 1 - turnover - drift):
        return "drift"
    return "class_mix" if turnover + drift < limits.CAUSE_MIN_SHARE else "unclear"


def people_behind(cause: str | None, effects: Effects) -> str | None:
    if cause == "turnover":
        return effects.turnover_people or "The same people share the work differently."
    if cause == "drift":
        return effects.drift_people or "No single worker stands out."
    both = " ".join(filter(None, [effects.turnover_people, effects.drift_people]))
    return both if both and cause == "unclear" else None


def with_lasting_falls(changes: Iterable[Change], latest: Mapping[Watched, Measure]) -> Iterator[Change]:
    """Of the periods before the latest, in order. The first of a fall's alerts stands for them all."""
    seen = set()
    for change in changes:
        watched = Watched._make(change[: len(Watched._fields)])
        if change.is_alert and change.is_worse and not change.is_level and watched in latest:
            floor = change.baseline + (1 - limits.RECOVERED_SHARE) * change.difference
            if (
                catalogue.sign_of(change.metric) * rounded(latest[watched].value - floor) < 0
                and (watched, change.cause) not in seen
            ):
                seen.add((watched, change.cause))
                change = change._replace(is_unrecovered=True)
        yield change


ADVICE = {
    "turnover": "Train and qualify the new workers. ",
    "drift": "Go over the guidelines with the workers again. ",
    "class_mix": "Check where the tasks come from; a new class mix is not the fault of the workers. ",
    "judge": "Check whether the model, its prompt or its tasks changed. ",
}


def changed(
    alerts: Iterable[Change],
    scope: Scope,
    periods: Mapping[int, Scope],
    labels: Mapping[int, str],
    judges: Mapping[int, str],
) -> Iterator[Finding]:
    """Of a question's alerts. The whole project tells of recent ones, and of falls that never recovered."""

    def move(alert: Change) -> str:
        words = [alert.phrase, labels.get(alert.label_key or 0)]
        if alert.judge_key:
            words += ["by" if alert.label_key else None, "the model", judges[alert.judge_key]]
        return " ".join([*filter(None, words), "rose" if alert.difference > 0 else "fell"])

    stories, causes = [], set()
    by_cause = grouped(alerts, lambda alert: (periods[alert.scope_key].period_number, str(alert.cause)))
    for (_, cause), own in sorted(by_cause.items()):
        period, is_lasting = (
            periods[own[0].scope_key],
            scope.is_whole_project and any(each.is_unrecovered for each in own),
        )
        if period.scope_key == scope.scope_key or is_lasting or (scope.is_whole_project and period.is_recent):
            remark = "; the votes per task changed" if any(each.is_from_overlap for each in own) else ""
            moves = ", ".join(sorted(map(move, own)))
            story = f"{moves} in {period.period} (cause: {cause.replace('_', ' ')}{remark})"
            stories.append(story + (", and has not recovered" if is_lasting else ""))
            causes |= {cause for each in own if each.needs_action}
    if stories:
        advice = "".join(text for cause, text in ADVICE.items() if cause in causes)
        yield Finding("changed", f"Changed: {'; '.join(stories)}.", f"{advice}The figures are in aq_changes.")
