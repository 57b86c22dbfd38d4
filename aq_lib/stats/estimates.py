"""Every metric that tasks' patterns determine, with its interval, for each scope."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from .. import catalogue
from ..progress import Progress
from .agreement import agreement_metrics, prevalence
from .arrays import Columns, groups
from .bootstrap import Bootstrap, Resampled
from .confusion import comparison_metrics

GROUP = ["scope_key", "comparison"]
COLUMNS = [*GROUP, "metric", "label_key", "n", "value", "ci_low", "ci_high"]


def estimates(
    cells: pd.DataFrame, patterns: pd.DataFrame, classes: pd.DataFrame, bootstrap: Bootstrap, beta: float
) -> pd.DataFrame:
    """`classes` has a row per scope and class, with its `scale_rank` on an ordered scale."""
    ranks = classes.groupby("label_key")["scale_rank"].first().astype(float)
    cells = cells.assign(
        **{f"{side}_rank": cells[f"{side}_key"].map(ranks) for side in ("reference", "assigned")}
    )
    patterns = patterns.assign(comparison="votes", scale_rank=patterns["label_key"].map(ranks))
    shared = patterns[patterns["n_task_votes"] > 1]
    shared = shared.assign(n_classes=shared["scope_key"].map(classes.groupby("scope_key").size()))

    found: list[tuple[Any, ...]] = []
    progress = Progress("Intervals")
    with np.errstate(divide="ignore", invalid="ignore"):
        for group in groups(_in_content_order(cells, ["reference_key", "assigned_key"], "n"), GROUP):
            progress.tell(f"{len(found):,} figures so far")
            is_symmetric = group["comparison"][0] in catalogue.METRICS["fleiss_kappa"].comparisons
            found += _bounded(group, comparison_metrics(group, bootstrap, beta, is_symmetric), bootstrap)
        for group in groups(_in_content_order(shared, ["verdict_key", "label_key"], "n_votes"), GROUP):
            found += _bounded(group, agreement_metrics(group, bootstrap), bootstrap)
        for group in groups(_verdict_counts(patterns, classes), GROUP):
            found += _bounded(group, prevalence(group, bootstrap), bootstrap)
    return pd.DataFrame(found, columns=COLUMNS)


def _bounded(group: Columns, metrics: Iterable[Resampled], bootstrap: Bootstrap) -> Iterator[tuple[Any, ...]]:
    scope, comparison = (group[name][0] for name in GROUP)
    for metric, labels, values, n in metrics:
        values = np.atleast_2d(values)
        low, high = bootstrap.interval(values, n, catalogue.declared(comparison, metric).lowest)
        names = [None] if labels is None else labels.tolist()
        for label, *figures in zip(names, values[:, 0].tolist(), low.tolist(), high.tolist(), strict=True):
            yield scope, comparison, metric, label, n, *figures


def _verdict_counts(patterns: pd.DataFrame, classes: pd.DataFrame) -> pd.DataFrame:
    verdicts = patterns[patterns["label_key"] == patterns["verdict_key"]]
    verdicts = verdicts.groupby(["scope_key", "label_key"], as_index=False)[["n_tasks"]].sum()
    verdicts = classes[classes["scope_key"].isin(verdicts["scope_key"])].merge(verdicts, how="left")
    verdicts = verdicts.assign(comparison="votes", n_tasks=verdicts["n_tasks"].fillna(0).astype("int64"))
    return verdicts.sort_values(["scope_key", "label_key"])


def _in_content_order(rows: pd.DataFrame, label_columns: list[str], count: str) -> pd.DataFrame:
    """Order units by a hash of what they hold, so that keys, row order and other projects change no draw."""
    content = rows.groupby(GROUP)[label_columns].rank(method="dense").join(rows[[count, "n_tasks"]])
    hashes = pd.util.hash_pandas_object(content.astype("int64"), index=False).to_numpy() >> 24
    rows = rows.assign(order=hashes)
    rows["order"] = rows.groupby([*GROUP, "unit_key"])["order"].transform("sum")
    return rows.sort_values([*GROUP, "order", "unit_key", *label_columns])
