"""How the tasks were drawn on which a model is checked, from its labels on those and on all."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Floats
from ..stats.corrected_prevalence import true_shares
from . import parts

# So many of each of its labels, so many of each true label, either of those, or otherwise unlike the rest.
PER_LABEL, BALANCED, EITHER, UNEVEN = "per_label", "balanced", "either", "uneven"


class CheckSet(NamedTuple):
    """One model's tasks by its label, and the checked ones by that label and the true one."""

    work: "pd.Series[float]"
    checked: pd.DataFrame

    @classmethod
    def of(cls, rows: pd.DataFrame) -> "CheckSet":
        """`rows` count `n` tasks by `label_key`, and by a `truth_key` that is 0 where they are unchecked."""
        table = rows.groupby(["label_key", "truth_key"])["n"].sum().unstack(fill_value=0).round(6)
        work = table.sum(axis=1).sort_values(kind="stable")
        return cls(work, table.drop(columns=0, errors="ignore").loc[work.index])

    @property
    def by_label(self) -> "pd.Series[float]":
        return self.checked.sum(axis=1)

    @property
    def _sizes(self) -> tuple[Floats, Floats]:
        return np.asarray(self.work, float), np.asarray(self.by_label, float)

    def drawn(self) -> str | None:
        """None where the check looks random."""
        n = self.by_label.sum()
        if n < limits.THIN_TASKS or not parts.is_uneven(*self._sizes, n):
            return None
        # A label that ran out cannot fill its quota, and a blank has none.
        is_open = (self.by_label > 0) & (self.by_label < self.work) & (self.work.index > 0)
        of_labels, of_truth = _unevenness(self.by_label[is_open]), _unevenness(self.checked.sum())
        if min(of_labels, of_truth) > limits.QUOTA_SLACK:
            return UNEVEN
        # With hardly a mistake, both ways of weighing give the same.
        if of_labels <= limits.QUOTA_SLACK and self.mean_recall >= limits.FLAWLESS_RECALL:
            return PER_LABEL
        return PER_LABEL if of_labels < of_truth else BALANCED if of_truth < of_labels else EITHER

    @property
    def mean_recall(self) -> float:
        right = self.checked.reindex(self.checked.columns, fill_value=0).to_numpy().diagonal()
        return float(np.mean(right / self.checked.sum()))

    def label_weights(self) -> Mapping[int, float]:
        """Labels with few checks share a weight."""
        bands = parts.bands_of(*self._sizes)
        due, found = (
            each.groupby(bands).transform("sum") / each.sum() for each in (self.work, self.by_label)
        )
        return dict((due / found).round(6))

    def truth_weights(self) -> Mapping[int, float]:
        n = self.checked.sum()
        shares = true_shares(self.checked.to_numpy(float)[None], self._sizes[0][None])[0]
        # A class that was found for the check is not absent.
        shares = np.maximum(shares, np.minimum(n / self.work.sum(), 1 / len(n)))
        return dict((shares / shares.sum() * n.sum() / n).round(6))


def _unevenness(counts: "pd.Series[float]") -> float:
    return round(float(np.ptp(counts) / counts.mean()), 6) if len(counts) > 1 else inf
