"""One scorer's figures of one label, as rows: each system's value and rank, and every difference."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..figures import Severity
from ..stats.arrays import Floats
from ..stats.intervals import mean_interval, wilson
from ..stats.orders import critical, n_to_tell, ranks_of
from .severity import Shifts
from .sums import Means

# The weight of two systems' plain values in their order, beside that of a prompt that they share.
UNPAIRED_WEIGHT = 1e-6


class Figures(NamedTuple):
    """`doubt` is each system's variance beside that of its tasks."""

    means: Means
    pairs: Means
    doubt: Floats
    n_checked: Floats
    spread: float
    is_share: bool

    @classmethod
    def of(
        cls, systems: pd.DataFrame, pairs: pd.DataFrame, of_judge: pd.DataFrame, is_share: bool
    ) -> "Figures":
        own, size = systems.to_numpy().T, len(systems)
        spread = own[-1].sum() / own[1].sum() - (own[0].sum() / own[1].sum()) ** 2
        return cls(
            Means.of(own),
            Means.of(pairs.to_numpy().T.reshape(-1, size, size)),
            of_judge["doubt"].fillna(0).to_numpy(float),
            of_judge["n_checked"].fillna(0).to_numpy(float),
            max(spread, 0),
            is_share,
        )

    @property
    def errors(self) -> Floats:
        """Of the differences.

        One imagined prompt on which two systems part keeps a few from looking certain.
        """
        imagined = (1 if self.is_share else 2 * self.spread) / np.maximum(
            self.pairs.n * self.pairs.n_draws, 1
        )
        return np.asarray(np.sqrt(self.pairs.variance + imagined + self.doubt[:, None] + self.doubt))


class Tables(NamedTuple):
    systems: pd.DataFrame
    differences: pd.DataFrame
    # The two systems that their raters may set furthest apart.
    severity: Severity | None


def tables_of(
    figures: Figures, names: list[str], confidence: float, n_labels: int, sign: int, shifts: Shifts | None
) -> Tables:
    """`sign` is -1 where lower is better."""
    means, pairs, errors = figures.means, figures.pairs, figures.errors
    is_in, variance = means.n > 0, means.variance + figures.doubt
    n_comparisons, is_pair = (
        n_labels * is_in.sum() * (is_in.sum() - 1) // 2,
        np.outer(is_in, is_in) & ~np.eye(len(names), dtype=bool),
    )
    bar = np.where(
        pairs.n_draws.round(6) > limits.MIN_ORDERING_DRAWS - 1,
        critical(confidence, pairs.n_draws, n_comparisons),
        np.nan,
    )
    low, high, severity = pairs.value - bar * errors, pairs.value + bar * errors, None
    more = n_to_tell(pairs.value, errors, pairs.n, confidence, n_comparisons)
    if shifts:
        # The interval holds the difference both with the raters' part and without it.
        fair, reach = pairs.value - shifts.value, bar * np.hypot(errors, shifts.error)
        was_different, low, high = (
            low * high > 0,
            np.minimum(low, fair - reach),
            np.maximum(high, fair + reach),
        )
        is_shown, may_move = shifts.matter(errors)
        may_move |= was_different & (low * high <= 0)
        more, size = (
            np.where(may_move, np.nan, more),
            may_move * np.where(is_shown, shifts.value, 1e-6 * shifts.error),
        )
        if size.max() > 0:
            worst = np.unravel_index(size.round(12).argmax(), size.shape)
            severity = Severity(
                names[worst[0]], names[worst[1]], shifts.value[worst] if is_shown[worst] else np.nan
            )
    is_above, is_below = (is_pair & (end.round(10) > 0) for end in (low, -high))
    own = np.ix_(is_in, is_in)
    ranks = ranks_of(
        sign * _scores(means.value[is_in], pairs.value[own], pairs.n[own]),
        (is_above if sign > 0 else is_below)[own],
    )
    t = critical(confidence, means.n_draws)
    if figures.is_share:
        value, ends = means.value.clip(0, 1), (low.clip(-1, 1), high.clip(-1, 1))
        # A corrected share is as near to 0 or 1 as its checks can show, however many tasks the judge saw.
        steady = (figures.n_checked * value + 0.5) / (figures.n_checked + 1)
        corrected = (wilson(value, steady * (1 - steady) / variance, side) for side in (-t, t))
        plain = mean_interval(value, variance * means.n_draws, means.n_draws, t)
        interval = tuple(
            np.where((figures.n_checked > 0) & (figures.doubt > 0), list(corrected), plain).clip(0, 1)
        )
    else:
        reach = np.where(means.n_draws > 1, t, np.nan) * np.sqrt(
            variance + figures.spread / (means.n * means.n_draws)
        )
        value, ends, interval = means.value, (low, high), (means.value - reach, means.value + reach)
    systems = pd.DataFrame(
        {
            "system_id": names,
            "value": value,
            "ci_low": interval[0],
            "ci_high": interval[1],
            "n": means.n.round(),
        }
    )
    one, other = np.nonzero(is_pair)
    differences = {"difference": pairs.value, "ci_low": ends[0], "ci_high": ends[1], "n": pairs.n.round()}
    differences |= {"is_different": is_above | is_below, "n_to_tell": np.where(is_above | is_below, 0, more)}
    sides = {"system_id": np.array(names, object)[one], "other_system": np.array(names, object)[other]}
    return Tables(
        systems[is_in].assign(**ranks),
        pd.DataFrame(sides | {name: each[one, other] for name, each in differences.items()}),
        severity,
    )


def _scores(values: Floats, differences: Floats, n: Floats) -> Floats:
    """Those that fit the paired differences best. Where all share every prompt, they are the values' own.

    The first system is behind on the prompts that it shares, although its other prompts were easy:

    >>> _scores(np.array([0.9, 0.5]), np.array([[0, -0.2], [0.2, 0]]), np.ones((2, 2))).round(3).tolist()
    [-0.1, 0.1]
    """
    weights = np.where(n > 0, n, UNPAIRED_WEIGHT)
    leads = (weights * np.where(n > 0, differences, values[:, None] - values)).sum(1)
    return np.asarray(np.linalg.solve(np.diag(weights.sum(1)) - weights + weights.mean(), leads)).round(7)
