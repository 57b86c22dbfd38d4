"""The Bayesian bootstrap of tasks, on patterns.

Each metric is a function of a few totals over tasks. A resample gives every task a random weight (Rubin's
Bayesian bootstrap), so no resample loses a class, and a pattern of n equal tasks needs one Gamma(n) draw.
Half an imagined right task and half a wrong one join each resample, as in Jeffreys' interval: without them
10 right of 10 would look certain. Arrays of totals have one column per resample; column 0 is the data itself.

With 80 tasks right and 20 wrong, Jeffreys' interval is 0.71 to 0.87:

>>> bootstrap = Bootstrap(samples=20_000)
>>> right, wrong = bootstrap.weights(np.array([80, 20])) + bootstrap.imagined()[:2]
>>> np.ravel(bootstrap.interval((right / (right + wrong))[None], n=100, lowest=0)).round(2).tolist()
[0.71, 0.87]
"""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .. import limits
from ..settings import Settings
from .arrays import Columns, Floats, Ints

# Past this many patterns, the rare ones are drawn in bundles.
MAX_DRAWS = 1000
# A sample that is worth fewer draws, as one task or one cluster is, shows nothing of how they vary.
MIN_DRAWS = 1.5


class Resampled(NamedTuple):
    """A metric's value on the data and on each resample. One that is per label has a row for each."""

    metric: str
    labels: Ints | None
    values: Floats


@dataclass(frozen=True)
class Bootstrap:
    """The settings, and the random numbers. Every group gets the same ones, so none depends on another."""

    confidence: float = 0.95
    samples: int = 2000
    seed: int = 0
    # The weight of an imagined task, where real ones have weights or come in clusters.
    unit: float = 1.0
    # A trial only asks whether a column's groups differ, and so imagines no more than without them.
    is_trial: bool = False

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.confidence, settings.bootstrap_samples, settings.seed)

    def generator(self, stream: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, stream])

    @cached_property
    def _running_weights(self) -> Floats:
        weights = self.generator(0).standard_exponential((MAX_DRAWS, self.samples))
        return np.vstack([np.zeros(self.samples), weights.cumsum(0)])

    def weights(self, sizes: Ints) -> Floats:
        """A Gamma(size) weight per row and resample. Small groups reuse one table of running sums."""
        if sizes.sum() <= MAX_DRAWS:
            draws = np.diff(self._running_weights[np.append(0, sizes.cumsum())], axis=0)
        else:
            draws = self.generator(1).standard_gamma(sizes[:, None], (len(sizes), self.samples))
        return np.column_stack([sizes, draws])

    @cached_property
    def _halves(self) -> Floats:
        return np.pad(self.generator(2).standard_gamma(0.5, (4, self.samples)), ((0, 0), (1, 0)))

    def imagined(self, size: float = 1.0) -> Floats:
        """Four independent weights of half a task of `size` answers, which are 0 for the data itself."""
        return self._halves * (size * self.unit)

    def for_sample(self, weight: float, tasks_per_draw: float, n_draws: float) -> Self:
        """A cluster's tasks are neither independent nor one task: an imagined one lies between the two."""
        power = float(np.interp(n_draws, [limits.FEW_CLUSTERS, limits.MANY_CLUSTERS], [1, 0.5]))
        unit = weight * (1 if self.is_trial else tasks_per_draw**power)
        return self if unit == self.unit else replace(self, unit=unit)

    def normal(self) -> Floats:
        """A standard normal draw per resample, and 0 for the data itself."""
        return np.append(0, self.generator(4).standard_normal(self.samples))

    def interval(self, values: Floats, n: float, lowest: float, highest: float = 1) -> tuple[Floats, Floats]:
        """Percentiles of the resamples, widened as Student's t widens a normal interval."""
        if n < MIN_DRAWS:
            return np.full(len(values), lowest), np.full(len(values), highest)
        ordered = np.sort(values[:, 1:], axis=1)
        tail = int((1 - self.confidence) / 2 * self.samples)
        low, middle, high = ordered[:, tail], ordered[:, self.samples // 2], ordered[:, -1 - tail]
        z2, df = NormalDist().inv_cdf((1 + self.confidence) / 2) ** 2, n - 1
        t_over_z = 1 + (z2 + 1) / (4 * df) + (5 * z2**2 + 16 * z2 + 3) / (96 * df**2)
        stretch = t_over_z * np.sqrt((n + 1) / (n - 1))
        return np.maximum(middle - stretch * (middle - low), lowest), np.minimum(
            middle + stretch * (high - middle), highest
        )


def effective_size(weights: Floats, counts: Floats | float = 1.0) -> float:
    """How many equal draws these are worth (Kish).

    >>> effective_size(np.array([1.0, 1.0])), effective_size(np.array([3.0, 1.0]))
    (2.0, 1.6)
    """
    return float((counts * weights).sum() ** 2 / (counts * weights**2).sum())


class Resample:
    """Resampled totals over one group's rows, where each unit (a pattern) has consecutive rows.

    Rows may have a `weight`. Where they have a `bundle` of clusters, each bundle is drawn as one.
    """

    def __init__(self, rows: Columns, bootstrap: Bootstrap) -> None:
        self.is_first = np.diff(rows["unit_key"], prepend=-1) != 0
        self.unit = self.is_first.cumsum() - 1
        sizes = rows["n_tasks"][self.is_first]
        self.n_tasks = int(sizes.sum())
        self.row, self.draw = np.arange(len(self.unit)), self.unit
        self.scale = rows.get("weight", np.ones(len(self.unit)))
        weights = self.scale[self.is_first]
        self.mass, self.n_draws, tasks_per_draw = float(sizes @ weights), effective_size(weights, sizes), 1.0
        usual_weight = self.mass / self.n_draws
        if "bundle" in rows and not np.isnan(rows["bundle"][0]):
            bundles, self.draw = np.unique(rows["bundle"], return_inverse=True)
            self.scale, tasks_per_draw = self.scale * rows["n_tasks"], self.n_tasks / len(bundles)
            self.n_draws = effective_size(np.bincount(self.draw, self.scale * self.is_first).astype(float))
            sizes = np.ones(len(bundles), np.int64)
        elif len(sizes) > MAX_DRAWS:
            sizes = self._bundle(sizes, bootstrap.generator(3))
        self.weights = bootstrap.weights(sizes)
        self.bootstrap = bootstrap.for_sample(usual_weight, tasks_per_draw, self.n_draws)

    def _bundle(self, sizes: Ints, generator: np.random.Generator) -> Ints:
        """Deal the tasks of rare patterns into equal bundles, each drawn as one: the cost stops growing."""
        is_common = sizes * MAX_DRAWS >= 2 * self.n_tasks
        n_common, copies = int(is_common.sum()), np.where(is_common, 1, sizes)
        is_dealt = np.repeat(~is_common, copies)
        n_bundles = min(MAX_DRAWS, int(is_dealt.sum()))
        draws = np.empty(len(is_dealt), np.int64)
        draws[~is_dealt] = np.arange(n_common)
        draws[is_dealt] = n_common + generator.permutation(int(is_dealt.sum())) % n_bundles
        row_copies = copies[self.unit]
        self.row = np.repeat(self.row, row_copies)
        nth = np.arange(len(self.row)) - np.repeat(row_copies.cumsum() - row_copies, row_copies)
        self.draw = draws[(copies.cumsum() - copies)[self.unit[self.row]] + nth]
        return np.append(sizes[is_common], np.ones(n_bundles, np.int64))

    def by_class(self, amounts: NDArray[Any], classes: Ints, n_classes: int) -> Floats:
        n_draws = len(self.weights)
        sums = np.bincount(
            classes[self.row] * n_draws + self.draw, (amounts * self.scale)[self.row], n_classes * n_draws
        )
        return sums.reshape(n_classes, n_draws) @ self.weights

    def total(self, amounts: NDArray[Any]) -> Floats:
        return np.bincount(self.draw, (amounts * self.scale)[self.row], len(self.weights)) @ self.weights
