"""Each value of a slice against the others. The rest is the mean of their figures, weighed by tasks."""

from collections.abc import Iterable, Iterator
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import catalogue, limits
from ..figures import Finding, Scope
from ..stats.intervals import normal_quantile, z_of
from ..words import figure, rounded

HEADLINES = {(each.comparison, each.metric): each for each in catalogue.HEADLINES.values()}
SHOWN = [("votes", "prevalence"), *HEADLINES]


class Sliced(NamedTuple):
    scope_key: int
    comparison: str
    metric: str
    label_key: int | None = None
    value: float = nan
    n: int = 0
    ci_low: float = nan
    ci_high: float = nan
    difference: float = nan
    is_different: bool = False

    @property
    def is_weak(self) -> bool:
        headline = HEADLINES.get((self.comparison, self.metric))
        shows_quality = bool(headline and headline.role) and self.label_key is None
        return shows_quality and self.is_different and self.difference < 0


def compared(rows: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """`rows` are measured metrics, each with its scope's `project`, `question_key` and `slice`."""
    n, value = rows["n"], rows["value"]
    peers = [
        rows[name].fillna(0) if name == "label_key" else rows[name]
        for name in ("question_key", "slice", "comparison", "metric", "label_key")
    ]

    def of_rest(values: "pd.Series[float]") -> "pd.Series[float]":
        return values.groupby(peers).transform("sum") - values

    n_rest = of_rest(n).where(lambda found: found > 0)
    difference = value - of_rest(n * value) / n_rest
    below, above = value - rows["ci_low"], rows["ci_high"] - value
    rest_below, rest_above = (np.sqrt(of_rest((n * side) ** 2).abs()) / n_rest for side in (below, above))
    margin = np.where(difference > 0, np.hypot(below, rest_above), np.hypot(above, rest_below))
    # Bonferroni: all of a project's tests share the chance of a false mark. Two values are one test.
    is_tested = np.minimum(n, n_rest) >= limits.THIN_TASKS
    tests = (
        pd.Series(is_tested * np.where(n.groupby(peers).transform("size") == 2, 0.5, 1))
        .groupby(rows["project"])
        .transform("sum")
    )
    widening = normal_quantile(limits.SLICE_FALSE_RATE / 2 / np.maximum(tests, 1)) / z_of(confidence)
    return rows.assign(
        difference=difference, is_different=is_tested & ((difference.abs() - margin * widening).round(10) > 0)
    )


def weakest_slice(weak: Iterable[tuple[Scope, Sliced]]) -> Iterator[Finding]:
    ordered = sorted(
        (
            rounded(row.difference),
            scope.slice,
            scope.slice_value,
            HEADLINES[row.comparison, row.metric].title.lower(),
            row,
        )
        for scope, row in weak
    )
    for _, name, value, title, row in ordered[:1]:
        yield Finding(
            "weak_slice",
            f'The weakest slice is {name} "{value}": {title} is {figure(row.value)}, against '
            f"{figure(row.value - row.difference)} for the rest.",
            "Start with that slice; aq_slices has the others.",
        )
