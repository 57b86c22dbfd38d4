"""Every metric that tasks' patterns determine, with its interval, for each scope."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from .. import catalogue
from ..progress import Progress
from .agreement import agreement_metrics, prevalence, vote_share
from .arrays import Columns, Floats, Ints, groups
from .bootstrap import Bootstrap, Resample, Resampled
from .confusion import comparison_metrics

GROUP = ["scope_key", "comparison"]
COLUMNS = [*GROUP, "metric", "label_key", "n", "value", "ci_low", "ci_high"]
# The round of the patterns that hold only a task's first votes.
FIRST_VOTES = -1
# These describe the verdicts, and so take all votes.
OF_VERDICTS = ("credibility", "tie_rate")


def estimates(
    cells: pd.DataFrame,
    patterns: pd.DataFrame,
    classes: pd.DataFrame,
    bootstrap: Bootstrap,
    beta: float,
    only: Set[tuple[str, str]] | None = None,
) -> pd.DataFrame:
    """`classes` has a row per scope and class, with its `scale_rank` on an ordered scale.

    `only` names the comparisons and metrics that are wanted, and leaves out the labels' shares.
    """
    if only is not None:
        wanted = {comparison for comparison, _ in only}
        cells, patterns = (
            cells[cells["comparison"].isin(wanted)],
            patterns if "votes" in wanted else patterns.head(0),
        )
    ranks = classes.groupby("label_key")["scale_rank"].first().astype(float)
    cells = cells.assign(
        **{f"{side}_rank": cells[f"{side}_key"].map(ranks) for side in ("reference", "assigned")}
    ).astype({"weight": float, "bundle": float})
    # Only an audit has weights.
    patterns = patterns.assign(comparison="votes", scale_rank=patterns["label_key"].map(ranks), weight=1.0)
    patterns = patterns.astype({"bundle": float})
    shared = patterns[patterns["n_task_votes"] > 1]
    shared = shared.assign(n_classes=shared["scope_key"].map(classes.groupby("scope_key").size()))
    escalated = set(shared["scope_key"][shared["round"] == FIRST_VOTES])

    found: list[tuple[Any, ...]] = []
    progress = Progress("Intervals")

    def add(group: Columns, measure: Callable[[Columns, Resample], Iterable[Resampled]]) -> None:
        progress.tell(f"{len(found):,} figures so far")
        resample, (scope, comparison) = Resample(group, bootstrap), (group[name][0] for name in GROUP)
        own = measure(group, resample)
        if only is not None:
            names = {metric for each, metric in only if each == comparison}
            own = islice((each for each in own if each.metric in names), len(names))
        rows = bounded(comparison, own, resample.n_tasks, resample.n_draws, resample.bootstrap)
        found.extend((scope, *row) for row in rows)

    def agreement(group: Columns, resample: Resample) -> Iterator[Resampled]:
        is_first, is_split = group["round"][0] == FIRST_VOTES, group["scope_key"][0] in escalated
        return (
            each
            for each in agreement_metrics(group, resample)
            if not is_split or (each.metric in OF_VERDICTS) != is_first
        )

    with np.errstate(divide="ignore", invalid="ignore"):
        for group in groups(_in_content_order(cells, ["reference_key", "assigned_key"], "n"), GROUP):
            is_symmetric = group["comparison"][0] in catalogue.METRICS["fleiss_kappa"].comparisons
            add(group, partial(comparison_metrics, beta=beta, is_symmetric=is_symmetric))
        for number in (1, FIRST_VOTES):
            own = shared[shared["round"] == number]
            for group in groups(_in_content_order(own, ["verdict_key", "label_key"], "n_votes"), GROUP):
                add(group, agreement)
        if only is not None:
            return pd.DataFrame(found, columns=COLUMNS)
        for group in groups(_verdict_counts(patterns[patterns["round"] == 1], classes), GROUP):
            add(group, prevalence)
        labels = {scope: np.sort(own.to_numpy()) for scope, own in classes.groupby("scope_key")["label_key"]}
        own = patterns[(patterns["round"] == 1) & (not bootstrap.is_trial)]
        for group in groups(_in_content_order(own, ["verdict_key", "label_key"], "n_votes"), GROUP):
            add(group, partial(vote_share, labels=labels[group["scope_key"][0]]))
    return pd.DataFrame(found, columns=COLUMNS)


def bounded(
    comparison: str,
    metrics: Iterable[tuple[str, Ints | None, Floats]],
    n_tasks: int,
    n_draws: float,
    bootstrap: Bootstrap,
) -> Iterator[tuple[Any, ...]]:
    """Rows of COLUMNS without the scope. An infinite end is NaN. In a trial, `n` counts the clusters."""
    n = round(n_draws) if bootstrap.is_trial else n_tasks
    for metric, labels, values in metrics:
        if metric in catalogue.INTERNAL and comparison not in catalogue.INTERNAL[metric].comparisons:
            continue
        declared = catalogue.INTERNAL.get(metric) or catalogue.declared(comparison, metric)
        values = np.atleast_2d(values) / (bootstrap.unit if metric == catalogue.CASES else 1)
        ends = np.array(bootstrap.interval(values, n_draws, declared.lowest, declared.highest))
        low, high = np.where(np.isfinite(ends), ends, np.nan).tolist()
        names = [None] if labels is None else labels.tolist()
        for name, *figures in zip(names, values[:, 0].tolist(), low, high, strict=True):
            yield comparison, metric, name, n, *figures


def _verdict_counts(patterns: pd.DataFrame, classes: pd.DataFrame) -> pd.DataFrame:
    verdicts = patterns[patterns["label_key"] == patterns["verdict_key"]]
    verdicts = verdicts.groupby(["scope_key", "label_key", "bundle"], as_index=False, dropna=False)[
        ["n_tasks"]
    ].sum()
    verdicts = classes[classes["scope_key"].isin(verdicts["scope_key"])].merge(verdicts, how="left")
    return verdicts.assign(
        comparison="votes",
        n_tasks=verdicts["n_tasks"].fillna(0).astype("int64"),
        bundle=verdicts["bundle"].fillna(verdicts.groupby("scope_key")["bundle"].transform("min")),
        unit_key=np.arange(len(verdicts)),
    ).sort_values(["scope_key", "label_key"])


def _in_content_order(rows: pd.DataFrame, label_columns: list[str], count: str) -> pd.DataFrame:
    """Order units by a hash of what they hold, so that keys, row order and other projects change no draw."""
    content = rows.groupby(GROUP)[label_columns].rank(method="dense").join(rows[[count, "n_tasks"]])
    hashes = pd.util.hash_pandas_object(content.astype("int64"), index=False).to_numpy() >> 24
    rows = rows.assign(order=hashes)
    rows["order"] = rows.groupby([*GROUP, "unit_key"])["order"].transform("sum")
    return rows.sort_values([*GROUP, "order", "weight", "unit_key", *label_columns])
