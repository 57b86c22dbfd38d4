"""What the way of sampling does to figures that were measured without it.

Rows are metrics with their `scope_key`, `comparison`, `metric`, `label_key`, `value`, `ci_low` and `ci_high`.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import hypot, isnan, nan, sqrt

import numpy as np
import pandas as pd

from .. import catalogue, limits
from ..figures import Audit, Estimate, Scope, Widening
from ..records import records
from ..words import known

ENDS = ["value", "ci_low", "ci_high"]
KEYS = ["scope_key", "comparison", "metric", "label_key"]
# In place of a metric, for the widening of a table of systems or items.
RANKS = "ranks"
AUDITED = ("best_vs_expert", "verdict_vs_expert", "vote_vs_expert")
# The figures that an allowance for the experts' error applies to: each kind's own score.
SCORES = ("accuracy", "closeness", "micro_f1", "span_f1", "box_f1", "word_error_rate")
# A rating that is guessed has this closeness, although none is the least.
GUESSED_CLOSENESS = -1
GUESSED_ERRORS = dict.fromkeys(["word_error_rate", "character_error_rate"], 1)
# Intervals that have a formula, and the resampled metrics whose widening by clusters they take.
KINDRED = {"consistency": "credibility", "position_bias": "prevalence", "corrected_prevalence": "prevalence"}


def with_checked(rows: pd.DataFrame, shares: Mapping[int, float], comparisons: Sequence[str]) -> pd.DataFrame:
    """A delivery is accepted for what it holds, and its checked share is not in doubt.

    >>> rows = pd.DataFrame([Estimate(0.9, 0.8, 0.96, 100, "reviews", "acceptance_rate")])
    >>> with_checked(rows, {1: 0.75}, ["reviews"])[ENDS].round(2).to_numpy().tolist()
    [[0.9, 0.85, 0.93]]
    """
    share = rows["scope_key"].map(shares).where(rows["comparison"].isin(comparisons)).astype(float)
    ends = {name: rows["value"] + np.sqrt(1 - share) * (rows[name] - rows["value"]) for name in ENDS[1:]}
    return rows.assign(**{name: end.where(share.notna(), rows[name]) for name, end in ends.items()})


def with_unaudited(
    rows: pd.DataFrame, shares: Mapping[int, float], comparisons: Sequence[str] = AUDITED
) -> pd.DataFrame:
    """The work that has no audit may be as bad or as good as can be. An end without a bound is NaN.

    >>> rows = pd.DataFrame([Estimate(0.9, 0.8, 0.96, 100, "best_vs_expert", "accuracy")])
    >>> with_unaudited(rows, {1: 0.25})[ENDS].round(2).to_numpy().tolist()
    [[0.9, 0.6, 0.97]]
    """
    share = rows["scope_key"].map(shares).where(rows["comparison"].isin(comparisons)).astype(float)
    ends = {}
    for end, side in (("ci_low", "lowest"), ("ci_high", "highest")):
        bounds = {name: getattr(each, side) for name, each in catalogue.METRICS.items()}
        bound = rows["metric"].map(
            bounds | ({"closeness": GUESSED_CLOSENESS} if side == "lowest" else GUESSED_ERRORS)
        )
        moved = rows[end] + share * (bound.replace([-np.inf, np.inf], nan) - rows[end])
        ends[end] = rows[end].where(share.isna(), np.minimum(moved, rows[end]) if side == "lowest" else moved)
    return rows.assign(**ends)


def can_allow_for_experts(audit: Audit, agreement: float, metric: str, n_classes: int) -> bool:
    return (
        audit.n_paired >= limits.MIN_EXPERT_PAIRS
        and not (audit.is_paired_on_dispute or audit.has_unequal_experts)
        and expert_quality(agreement, metric, n_classes) >= limits.MIN_EXPERT_QUALITY
    )


def expert_quality(agreement: float, metric: str, n_classes: int) -> float:
    """One expert's score against the truth, if two err independently.

    >>> [round(expert_quality(*each, 2), 9) for each in [(0.9**2 + 0.1**2, "accuracy"), (0.81, "span_f1")]]
    [0.9, 0.9]
    """
    if metric == "closeness" or isnan(agreement):
        return agreement
    chance = 1 / max(n_classes, 2) if metric == "accuracy" else 0
    return chance + sqrt(max(agreement - chance, 0) * (1 - chance))


def against_truth(observed: float, agreement: float, metric: str, n_classes: int, audit: Audit) -> float:
    """Labels that are 95% right match an expert who is 90% right 86% of the time:

    >>> round(against_truth(0.86, 0.82, "accuracy", 2, Audit()), 9)
    0.95
    """
    error = 1 - max(expert_quality(agreement, metric, n_classes), limits.MIN_EXPERT_QUALITY)
    if metric != "accuracy":
        # What most of three experts say is taken as right.
        return observed / (1 - error * (1 - audit.panel_share))
    rivals = max(n_classes, 2) - 1
    # The chance that the audit's label is wrong, by how many experts it leads. Ties occur only if one of two
    # erred.
    of_two = 1 - (1 - error) ** 2 - error**2 / rivals
    tied = 1 - (1 - error) * error / of_two if error else 0
    clear = error**2 / (error**2 + rivals * (1 - error) ** 2)
    wrong = min(error, audit.tied_share * tied + audit.narrow_share * error + audit.clear_share * clear)
    return (observed - wrong / rivals) / (1 - wrong - wrong / rivals)


def without_expert_error(found: Estimate, agreement: Estimate, n_classes: int, audit: Audit) -> Estimate:
    """The interval has the uncertainty of both figures, and its lower end a doubt of the allowance itself."""

    def allowed(observed: float, agreed: float) -> float:
        return against_truth(observed, known(agreed, agreement.value), found.metric, n_classes, audit)

    value = allowed(found.value, agreement.value)
    moves = [allowed(found.value, end) - value for end in (agreement.ci_low, agreement.ci_high)]
    # An expert who checked tasks alone may be the better one, and then those need no allowance.
    alone = 1 - audit.n_paired / max(audit.n_audited, 1)
    doubt = max(limits.SHARED_EXPERT_ERROR, alone) * (value - found.value)
    low = value - hypot(value - allowed(found.ci_low, agreement.value), min(moves), max(doubt, 0))
    high = value + hypot(allowed(found.ci_high, agreement.value) - value, max(moves))
    # Were the experts right after all, the measured lower end would hold.
    ends = np.clip(
        [value, max(low, found.ci_low) if value > found.value else low, high],
        catalogue.METRICS[found.metric].lowest,
        1,
    )
    return found._replace(**dict(zip(ENDS, ends.tolist(), strict=True)))


def _turned(found: Estimate) -> Estimate:
    """A rate of errors as the share that is right, and back. Any other figure is as it was."""
    if not catalogue.METRICS[found.metric].is_error:
        return found
    return found._replace(value=1 - found.value, ci_low=1 - found.ci_high, ci_high=1 - found.ci_low)


def with_expert_error(
    rows: pd.DataFrame, scopes: Mapping[int, Scope], audits: Mapping[int, Audit]
) -> pd.DataFrame:
    """Each scope takes its whole project's agreement of experts."""
    agreements = {
        each.scope_key: each for each in records(rows[rows["metric"] == "expert_agreement"], Estimate)
    }
    is_score = rows["comparison"].isin(AUDITED) & rows["metric"].isin(SCORES) & rows["label_key"].isna()
    scores = rows[is_score & rows["value"].notna() & bool(agreements)]
    ends = rows[ENDS].to_numpy(float, copy=True)
    estimates = map(_turned, records(scores, Estimate))
    for place, found in zip(rows.index.get_indexer(scores.index), estimates, strict=True):
        # More errors than words leave no share that is right.
        if found.ci_low < catalogue.METRICS[found.metric].lowest:
            continue
        scope = scopes[found.scope_key]
        audit, agreement = audits[scope.question_key], agreements.get(scope.question_key, Estimate())
        if audit.n_paired >= limits.MIN_EXPERT_PAIRS and not isnan(agreement.value):
            allowed = without_expert_error(found, agreement, scope.n_classes, audit)
            # An allowance that cannot be trusted earns no pass, but experts' errors should not fail the
            # labels.
            if not can_allow_for_experts(audit, agreement.value, found.metric, scope.n_classes):
                allowed = found._replace(ci_high=max(found.ci_high, allowed.ci_high))
            ends[place] = _turned(allowed)[:3]
    return rows.assign(**dict(zip(ENDS, ends.T, strict=True)))


def stretched(
    rows: pd.DataFrame,
    times: "pd.Series[float]",
    lowest: "pd.Series[float] | float" = 0,
    centre: str = "value",
) -> pd.DataFrame:
    """Intervals so many times as wide, of figures up to 1."""
    if centre not in rows:
        return rows
    value, is_wider = rows[centre].astype(float), times > 1
    ends = {
        name: (value + times * (rows[name] - value)).clip(lowest, 1).where(is_wider, rows[name])
        for name in ENDS[1:]
    }
    return rows.assign(**ends)


def width_ratios(rows: pd.DataFrame, others: pd.DataFrame) -> pd.DataFrame:
    """The rows that both have, with how many `times` as wide as the other's their interval is."""
    one, other = (
        each.assign(width=each["ci_high"] - each["ci_low"]).astype(
            {"scope_key": float, "label_key": float, "width": float}
        )
        for each in (rows, others)
    )
    both = one.merge(
        other.loc[other["width"] > 1e-9, [*KEYS, "n", "width"]], on=KEYS, suffixes=("", "_other")
    )
    return both.assign(times=(both["width"] / both["width_other"]).round(6))


def cluster_effects(measured: pd.DataFrame, by_task: pd.DataFrame) -> dict[tuple[int, str], float]:
    """By scope and kindred metric: how many times as wide clusters make its interval."""
    ratios = width_ratios(measured[measured["metric"].isin(KINDRED.values())], by_task)
    times = ratios.groupby(["scope_key", "metric"])["times"].median()
    return {(int(scope), metric): value for (scope, metric), value in zip(times.index, times, strict=True)}


def effects_on(
    rows: pd.DataFrame, kindred: "pd.Series[str] | str", effects: Mapping[tuple[int, str], float]
) -> "pd.Series[float]":
    keys = rows.assign(kindred=kindred)[["scope_key", "kindred"]].itertuples(index=False, name=None)
    return pd.Series([effects.get(key, 1.0) for key in keys], rows.index, float)


def is_beyond_chance(times: float, n_clusters: int) -> bool:
    """Any few groups give an interval that is itself uncertain, and Student's t widens it too.

    >>> is_beyond_chance(1.5, 10), is_beyond_chance(1.5, 100)
    (False, True)
    """
    freedom = max(n_clusters - 1, 1)
    by_chance = (1 + limits.WIDENING_Z / sqrt(2 * freedom)) * (1 + 1.3 / freedom)
    return n_clusters > 1 and times > max(by_chance, limits.NOTABLE_WIDENING)


def widenings(
    tried: pd.DataFrame, measured: pd.DataFrame, columns: Mapping[tuple[int, int], tuple[str, float]]
) -> Iterator[Widening]:
    """Those of the trials that matter. `columns` have a name and a number of groups, by scope and trial."""
    rows = width_ratios(tried, measured)
    for found, trial, n_met, n_tasks in zip(
        records(rows, Widening), rows["trial"], rows["n"], rows["n_other"], strict=True
    ):
        name, n_groups = columns[found.scope_key, int(trial)]
        if is_beyond_chance(found.times, n_met):
            yield found._replace(name=name)
        elif found.comparison in AUDITED and n_met < min(
            limits.MANY_CLUSTERS, limits.WHOLE_CLUSTERS_RATIO / (1 / n_tasks + 1 / n_groups)
        ):
            yield found._replace(name=name, times=sqrt(n_tasks / n_met), is_bound=True)
