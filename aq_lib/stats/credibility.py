"""The paper's credibility of a data set: how each label's prevalence moves when votes and tasks are redrawn.

A task's redrawn verdict is a label with a known chance, so the distribution of the label's count
is worked out rather than sampled: the bootstrap with endless resamples.
"""

import itertools
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .arrays import Floats

Complex = NDArray[np.complex128]

COLUMNS = ["scope_key", "label_key", "resampling", "prevalence", "mean", "ci_low", "ci_high"]
MAX_LISTED_OUTCOMES = 20_000
SAMPLED_OUTCOMES = 4_000
FOURIER_TERMS = 64


@cache
def win_chances(counts: tuple[int, ...]) -> dict[int, float]:
    """For sorted vote counts: the chance that a label with each count wins a redraw, sharing ties.

    One vote of three wins when it is drawn at least twice, which is 7 times in 27:

    >>> round(27 * win_chances((1, 2))[1], 6)
    7.0
    """
    n, width = sum(counts), len(counts)
    # A lead of eight standard deviations is never overturned.
    if width == 1 or (counts[-1] - counts[-2]) ** 2 > 64 * (counts[-1] + counts[-2]):
        return {count: float(count == counts[-1]) for count in counts}
    shares = np.array(counts) / n
    if math.comb(n + width - 1, width - 1) <= MAX_LISTED_OUTCOMES:
        bars = np.array(list(itertools.combinations(range(n + width - 1), width - 1)))
        outcomes = np.diff(bars, prepend=-1, append=n + width - 1) - 1
        log_factorial = np.append(0, np.log(np.arange(1, n + 1)).cumsum())
        weights = np.exp(log_factorial[n] - log_factorial[outcomes].sum(1) + outcomes @ np.log(shares))
    else:
        outcomes = np.random.default_rng(counts).multinomial(n, shares, SAMPLED_OUTCOMES)
        weights = np.full(SAMPLED_OUTCOMES, 1 / SAMPLED_OUTCOMES)
    leads = outcomes == outcomes.max(1, keepdims=True)
    chances = weights @ (leads / leads.sum(1, keepdims=True))
    return {count: float(chances[np.equal(counts, count)].mean()) for count in set(counts)}


def distribution(
    mean: Any, variance: Any, characteristic: Callable[[Complex], Complex]
) -> tuple[Floats, Floats]:
    """A count's likely values and their chances, by inverting its characteristic function around the mean.

    `characteristic` takes exp(iw) - 1. On a window this wide, all but its first terms are nothing.
    """
    reach = int(8 * math.sqrt(variance)) + 12
    start, size = max(0, int(mean) - reach), 2 * reach + 1
    angles = -2j * np.pi * np.arange(min(reach + 1, FOURIER_TERMS)) / size
    chances = np.fft.irfft(characteristic(np.expm1(angles)) * np.exp(-angles * start), size)
    return start + np.arange(size, dtype=float), chances


def after_votes(trials: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Step 1: each task's verdict is redrawn, so the label's count is a sum of binomials."""
    variance = trials @ (chances * (1 - chances))
    return distribution(
        trials @ chances, variance, lambda z: np.exp(trials @ np.log(1 + np.outer(chances, z)))
    )


def after_tasks(counts: Floats, chances: Floats, n_tasks: int) -> tuple[Floats, Floats]:
    """Step 2: the tasks are redrawn with the verdicts of step 1, which gives a mixture of binomials."""
    is_likely = (chances > 1e-11) & (counts <= n_tasks)
    # A wide bell is fixed by a few dozen of its points.
    stride = max(1, int(is_likely.sum()) // 40)
    counts, chances = counts[is_likely][::stride], chances[is_likely][::stride]
    chances, shares = chances / chances.sum(), counts / n_tasks
    mean = chances @ counts
    variance = chances @ ((counts - mean) ** 2 + counts * (1 - shares))
    return distribution(mean, variance, lambda z: chances @ np.exp(n_tasks * np.log(1 + np.outer(shares, z))))


def quantiles(counts: Floats, chances: Floats, tails: Floats) -> Floats:
    return np.asarray(counts[(chances.cumsum().round(7) >= tails[:, None].round(7)).argmax(1)])


def with_chances(patterns: pd.DataFrame) -> pd.DataFrame:
    ordered = patterns.sort_values(["scope_key", "unit_key", "n_votes"])
    starts = np.flatnonzero(~ordered.duplicated(["scope_key", "unit_key"]))
    votes = ordered["n_votes"].tolist()
    chances: list[float] = []
    for start, end in itertools.pairwise([*starts, len(votes)]):
        counts = tuple(votes[start:end])
        chances.extend(map(win_chances(counts).__getitem__, counts))
    return ordered.assign(chance=np.round(chances, 12))


def credibility(patterns: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """Each label's share of the verdicts under both resamplings.

    With 100 unanimous tasks of each label, only redrawing the tasks moves the share, as a binomial does:

    >>> patterns = pd.DataFrame({"unit_key": [0, 1], "label_key": [0, 1], "verdict_key": [0, 1]})
    >>> found = credibility(patterns.assign(scope_key=1, n_votes=3, n_tasks=100), 0.95)
    >>> found[["resampling", "ci_low", "ci_high"]].head(2).to_numpy().tolist()
    [['votes', 0.5, 0.5], ['votes_and_tasks', 0.43, 0.57]]
    """
    tails = np.array([1 - confidence, 1 + confidence]) / 2
    patterns = with_chances(patterns)
    patterns["n_verdicts"] = patterns["n_tasks"].where(patterns["label_key"] == patterns["verdict_key"], 0)
    sizes = patterns.groupby("scope_key")["n_verdicts"].sum().to_dict()
    terms = patterns.groupby(["scope_key", "label_key", "chance"], as_index=False)[
        ["n_tasks", "n_verdicts"]
    ].sum()
    starts = np.flatnonzero(~terms.duplicated(["scope_key", "label_key"]))
    rows = []
    for block in np.split(terms.to_numpy(float), starts)[1:]:
        scope, label, chances, trials, verdicts = block.T
        n_tasks = sizes[int(scope[0])]
        mean = min(trials @ chances / n_tasks, 1.0)
        first = after_votes(trials, chances)
        for resampling, counts in (("votes", first), ("votes_and_tasks", after_tasks(*first, n_tasks))):
            low, high = quantiles(*counts, tails) / n_tasks
            rows.append((scope[0], label[0], resampling, verdicts.sum() / n_tasks, mean, low, high))
    return pd.DataFrame(rows, columns=COLUMNS)
