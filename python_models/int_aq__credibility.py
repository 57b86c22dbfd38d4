"""The paper's credibility of a data set: how each label's prevalence moves when votes and tasks are redrawn.

A task's redrawn verdict is a label with a known chance, so the label's count is a sum of binomials. Its
distribution is worked out rather than sampled: the bootstrap with endless resamples.
"""

import itertools
import math
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Floats = NDArray[np.float64]

COLUMNS = {"period_key": "integer", "label_key": "integer", "resampling": "string"} | dict.fromkeys(
    ["prevalence", "mean", "ci_low", "ci_high"], "double"
)
MAX_LISTED_OUTCOMES = 20_000
SAMPLED_OUTCOMES = 4_000


@cache
def win_chances(counts: tuple[int, ...]) -> dict[int, float]:
    """For a task's sorted vote counts: the chance that a label with each count wins a redraw, sharing ties."""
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


def count_quantiles(trials: Floats, chances: Floats, tails: Floats) -> Floats:
    """Quantiles of a sum of binomials, from its characteristic function on a window around the mean."""
    reach = int(8 * math.sqrt(trials @ (chances * (1 - chances)))) + 12
    start, size = max(0, int(trials @ chances) - reach), 2 * reach + 1
    angles = -2j * np.pi * np.arange(reach + 1) / size
    log_function = trials @ np.log(1 + np.outer(chances, np.expm1(angles)))
    probabilities = np.fft.irfft(np.exp(log_function - angles * start), size)
    below = probabilities.cumsum().round(7)
    return np.asarray(start + (below >= tails[:, None].round(7)).argmax(1), float)


def with_chances(patterns: pd.DataFrame) -> pd.DataFrame:
    ordered = patterns.sort_values(["period_key", "unit_key", "n_votes"])
    starts = np.flatnonzero(~ordered.duplicated(["period_key", "unit_key"]))
    votes = ordered["n_votes"].tolist()
    chances: list[float] = []
    for start, end in itertools.pairwise([*starts, len(votes)]):
        counts = tuple(votes[start:end])
        chances.extend(map(win_chances(counts).__getitem__, counts))
    return ordered.assign(chance=np.round(chances, 12))


def credibility(patterns: pd.DataFrame, confidence: float) -> pd.DataFrame:
    tails = np.array([1 - confidence, 1 + confidence]) / 2
    patterns = with_chances(patterns)
    patterns["n_verdicts"] = patterns["n_tasks"].where(patterns["label_key"] == patterns["verdict_key"], 0)
    sizes = patterns.groupby("period_key")["n_verdicts"].sum().to_dict()
    terms = patterns.groupby(["period_key", "label_key", "chance"], as_index=False)[["n_tasks", "n_verdicts"]].sum()
    starts = np.flatnonzero(~terms.duplicated(["period_key", "label_key"]))
    rows = []
    for block in np.split(terms.to_numpy(float), starts)[1:]:
        period, label, chances, trials, verdicts = block.T
        n_tasks = sizes[int(period[0])]
        mean = min(trials @ chances / n_tasks, 1.0)
        draws = {"votes": (trials, chances), "votes_and_tasks": (np.array([float(n_tasks)]), np.array([mean]))}
        for resampling, draw in draws.items():
            low, high = count_quantiles(*draw, tails) / n_tasks
            rows.append((period[0], label[0], resampling, verdicts.sum() / n_tasks, mean, low, high))
    return pd.DataFrame(rows, columns=list(COLUMNS))


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("stg_aq__settings")
    patterns = dbt.ref("int_aq__vote_patterns")
    confidence = dbt.collect(settings)["confidence"].iloc[0]
    return dbt.table(session, credibility(dbt.collect(patterns), confidence), COLUMNS)
