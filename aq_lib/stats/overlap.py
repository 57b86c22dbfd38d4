"""How often a verdict of 1 to 15 votes would be right, task by task.

With enough real votes on a task, it is the exact chance that a random subset of them elects the true label.
With too few, more are foreseen by a Polya urn that starts from the real ones: a task that split its voters
goes on splitting them, so hard tasks level the curve off. Ties are shared.
"""

from collections.abc import Mapping
from functools import reduce
from itertools import accumulate

import numpy as np
import pandas as pd

from .arrays import Floats

MAX_VOTES = 15
MAX_UNVOTED_RIVALS = 4
SHAPES_PER_STEP = 500
NUDGE = 0.01
NUDGES = 1 - NUDGE * np.array([[0, 0], [1, 0], [0, 1]])
DRAWN = np.arange(MAX_VOTES + 1)
# A tie of d rivals is won 1 / (d + 1) of the time, which is the integral of y^d from 0 to 1.
NODES, NODE_WEIGHTS = np.polynomial.legendre.leggauss(8)


def product(first: Floats, second: Floats) -> Floats:
    """Of polynomials along the first axis, up to MAX_VOTES."""
    return np.stack([(first[: n + 1] * second[n::-1]).sum(0) for n in DRAWN])


def win_chances(ways: Floats) -> Floats:
    """ways[shape, label, i] weighs a draw of i votes for a label; label 0 is true. Gives [shape, votes]."""
    true, *rivals = ways.transpose(1, 2, 0)
    won = np.zeros(true.shape)
    for own in DRAWN[1:]:
        # Per node y: a rival's draws count in full below `own` votes, times y at a tie, and not above.
        drawn = DRAWN[:, None, None]
        kept = (drawn < own) + (drawn == own) * (NODES + 1) / 2
        unbeaten = reduce(product, (rival[..., None] * kept for rival in rivals)) @ NODE_WEIGHTS / 2
        won[own:] += true[own] * unbeaten[:-own]
    return np.asarray(won / np.maximum(reduce(product, rivals, true), 1e-300))[1:].T


def lead_chances(ways: Floats) -> Floats:
    """[shape, lead, votes]: the chance that after so many votes, a label is ahead by more than the lead."""
    labels = list(ways.transpose(1, 2, 0))
    nothing = (DRAWN == 0)[:, None] * np.ones(len(ways))
    found = np.zeros((MAX_VOTES, *nothing.shape))
    for most in range(MAX_VOTES // 2 + 1):
        capped = [each * (most >= DRAWN)[:, None] for each in labels]
        before = accumulate(capped, product, initial=nothing)
        after = list(accumulate(reversed(capped), product, initial=nothing))[-2::-1]
        for own, one, other in zip(labels, before, after, strict=False):
            others = product(one, other)
            # The last round also takes all larger caps, since the others have too few votes to reach them.
            for n in DRAWN[most + 1 :]:
                leads = slice(0 if most == MAX_VOTES // 2 else n - most - 1, n - most)
                found[leads, n:] += own[n] * others[:-n]
    return np.asarray(found / np.maximum(reduce(product, labels), 1e-300)).transpose(2, 0, 1)


def votes_bought(leads: Floats) -> Floats:
    """[shape, votes]: the mean, if voting stops once the votes that are left cannot even tie the leader.

    Where a task's three votes are a, a and b, the first two agree a third of the time:

    >>> votes_bought(lead_chances(subset_ways(np.array([[2.0, 1.0]]))))[0, :3].round(4).tolist()
    [1.0, 2.0, 2.6667]
    """
    return np.column_stack([n - leads[:, n - DRAWN[1:n], DRAWN[1:n]].sum(1) for n in DRAWN[1:]])


def subset_ways(counts: Floats) -> Floats:
    steps = np.maximum(counts[..., None] - DRAWN[:-1], 0) / DRAWN[1:]
    return np.concatenate([np.ones((*counts.shape, 1)), steps.cumprod(-1)], -1)


def urn_ways(counts: Floats, prior: Floats) -> Floats:
    added = DRAWN - counts[..., None]
    steps = np.where(added > 0, (prior[..., None] + DRAWN - 1) / np.maximum(added, 1), 1)
    return np.asarray(steps.cumprod(-1) * (added >= 0))


def urn_moments(counts: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The mean share of right votes and their correlation within a task, and how each shape moves the two."""
    right, size = counts[:, 0], counts.sum(1)
    share, both_right = right / size, right * (right - 1) / np.maximum(size * (size - 1), 1)
    mean = (weights @ share + 0.5) / (weights.sum() + 1)
    shared = (size > 1) / max(weights @ (size > 1), 1e-9)
    first, second = weights @ (shared * share), weights @ (shared * both_right)
    spread = max(first * (1 - first), 1e-9)
    correlation = (second - first**2) / spread
    influence = both_right - second - (share - first) * (2 * first + correlation * (1 - 2 * first))
    influences = np.column_stack([share - mean, influence * shared * weights.sum() / spread])
    return np.array([mean, np.clip(correlation, 1e-3, 0.999)]), influences


def foreseen_ways(counts: Floats, mean: float, correlation: float) -> Floats:
    rivals = counts.shape[1] - 1
    return urn_ways(counts, (1 / correlation - 1) * np.array([mean] + [(1 - mean) / rivals] * rivals))


def curve(counts: Floats, weights: Floats, min_measured: float, min_correlation: float = 0) -> pd.DataFrame:
    """counts[shape] is a task's votes for the true label, then for its rivals.

    A number of votes is measured, and not modelled, when `min_measured` tasks have that many. If two of
    each task's three votes are right, so are two thirds of single votes, and every verdict of three:

    >>> curve(np.array([[2.0, 1.0]]), np.array([100.0]), 30)["value"].round(4).tolist()[:3]
    [0.6667, 0.6667, 1.0]
    """
    moments, influences = urn_moments(counts, weights)
    if moments[1] < min_correlation:
        moments[1], influences[:, 1] = min_correlation, 0
    has_enough = counts.sum(1)[:, None] >= DRAWN[1:]
    chances, slopes = np.empty(has_enough.shape), np.zeros((2, MAX_VOTES))
    bought = np.empty(has_enough.shape)
    for start in range(0, len(counts), SHAPES_PER_STEP):
        step = slice(start, start + SHAPES_PER_STEP)
        subsets = subset_ways(counts[step])
        chances[step], leads = win_chances(subsets), lead_chances(subsets)
        if not has_enough[step].all():
            ways = [foreseen_ways(counts[step], *(moments * scale)) for scale in NUDGES]
            foreseen, *nudged = map(win_chances, ways)
            leads = np.where(counts[step].sum(1)[:, None, None] >= DRAWN, leads, lead_chances(ways[0]))
            chances[step] = np.where(has_enough[step], chances[step], foreseen)
            slopes += weights[step] @ ((foreseen - nudged) * ~has_enough[step]) / (NUDGE * moments[:, None])
        bought[step] = votes_bought(leads)
    enough = weights @ has_enough
    is_measured = enough >= min_measured
    used = weights[:, None] * (has_enough | ~is_measured)
    n = used.sum(0)
    value = (used * chances).sum(0) / n
    # The urn is fitted to these same tasks, so each also moves a modelled row through it (the delta method).
    deviations = chances - value + influences @ slopes / n * ~is_measured
    variance = (used * deviations**2).sum(0) / n
    columns = {"n_votes": DRAWN[1:], "is_measured": is_measured, "n": n, "value": value.clip(0, 1)}
    return pd.DataFrame(columns | {"variance": variance, "adaptive_votes": (used * bought).sum(0) / n})


def with_rivals(shapes: Mapping[tuple[int, ...], Floats], n_classes: int) -> tuple[Floats, Floats]:
    """The `counts` and `weights` that `curve` takes.

    A shape is a task's votes for its best label, and then for each rival, the most first. It has its number
    of tasks, and for how many of them the best label is true. For the others the strongest rival is.

    >>> [part.tolist() for part in with_rivals({(2, 1): np.array([10, 9.0])}, n_classes=3)]
    [[[1.0, 2.0, 0.0], [2.0, 1.0, 0.0]], [1.0, 9.0]]
    """
    rivals = max(max(map(len, shapes)) - 1, min(n_classes - 1, MAX_UNVOTED_RIVALS), 1)
    counts = np.array([[*shape, *[0] * (rivals + 1 - len(shape))] for shape in shapes], float)
    overruled = np.column_stack([counts[:, 1], -np.sort(-np.delete(counts, 1, 1))])
    n_tasks, n_true = np.array(list(shapes.values())).round(9).T
    distinct, index = np.unique(np.vstack([counts, overruled]), axis=0, return_inverse=True)
    weights = np.bincount(index.ravel(), np.append(n_true, n_tasks - n_true))
    return distinct[weights > 1e-9], weights[weights > 1e-9].astype(float)
