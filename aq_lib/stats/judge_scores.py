"""A model's scores against one reference, beside those of a person in its place.

A row of `cells` stands for `n` tasks that are alike. judging/cells.py says what its columns hold.
Those with a `weight` or a `bundle` count for as many independent tasks as they are worth.
"""

from math import hypot, isnan, nan, sqrt
from typing import Any

import numpy as np

from ..words import known
from .arrays import Columns, Floats
from .bootstrap import MIN_DRAWS, effective_size
from .intervals import mean_interval, ratio

LEAST_VARIANCE = 1e-9


def judge_scores(cells: Columns, z: float, floor: float = nan) -> dict[str, Any]:
    """The figures of `JudgeScores`. Scores that can be partly right have a `floor`, where skill is 0."""
    n, model, human = cells["n"] * cells.get("weight", 1), cells["model_score"], cells["human_score"]
    is_paired, error = ~np.isnan(human), cells["model_value"] - cells["reference_value"]
    counts = {"n": round(cells["n"].sum()), "n_paired": round(cells["n"][is_paired].sum())}
    effect = design_effect(cells, model if np.isnan(error).all() else np.nan_to_num(error))
    size, n_paired = (count / effect for count in counts.values())
    accuracy, difference, human_accuracy = _mean(model, n), _mean(model - human, n), _mean(human, n)
    kappa, kappa_variance, chance, human_chance = cohen_kappa(
        cells["reference_key"], cells["model_key"], n * size / n.sum()
    )
    # A miss costs kappa more, the rarer the class.
    miss = max(known(ratio(0.25, 1 - chance), 0), 0.5)
    if not isnan(floor):
        kappa, chance, human_chance = nan, floor, floor
    # A blank is a miss, but has no place on a scale.
    own, reference, rated = cells["model_value"], cells["reference_value"], n * ~np.isnan(error)
    leniency, spearman = _mean(error, n), rank_correlation(own, reference, rated)
    concordance = known(_concordance(rated, own, reference, own * reference, own**2, reference**2), 0)
    margin = z * sqrt(_variance(error, n) / max(size - 1, 1))

    def interval(
        name: str, value: float, variance: float, count: float, lowest: float = -1, miss: float = 0.5
    ) -> dict[str, float]:
        ends = (nan, nan) if isnan(value) else mean_interval(value, variance, count, z, lowest, miss)
        return {f"{name}ci_low": float(ends[0]), f"{name}ci_high": float(ends[1])}

    found = {
        **counts,
        "design_effect": effect,
        "accuracy": accuracy,
        "human_accuracy": human_accuracy,
        "difference": difference,
        "verdict_agreement": _mean(
            np.where(np.isnan(cells["verdict_key"]), nan, cells["verdict_key"] == cells["model_key"]), n
        ),
        "cohen_kappa": kappa,
        "spearman": spearman,
        "leniency": leniency,
        "leniency_ci_low": leniency - margin,
        "leniency_ci_high": leniency + margin,
        "mae": _mean(np.abs(error), n),
        "spread": sqrt(_variance(cells["reference_value"], n)),
        **interval("", difference, _variance(model - human, n), n_paired),
        **interval("accuracy_", accuracy, _variance(model, n), size, lowest=0),
        **interval("cohen_kappa_", kappa, kappa_variance, size, miss=miss),
        # Bonett and Wright's variance.
        **interval("spearman_", spearman, (1 + spearman**2 / 2) * (1 - spearman**2) ** 2, size),
        **interval("concordance_", concordance, (1 - concordance**2) ** 2, size),
    }
    if isnan(leniency):
        lead = ratio(human_accuracy + difference - chance, 1 - chance) - ratio(
            human_accuracy - human_chance, 1 - human_chance
        )
        return found | {
            "lead": lead,
            "lead_margin": ratio((found["ci_high"] - found["ci_low"]) / 2, 1 - human_chance),
        }
    weights = rated * is_paired
    of_model = known(
        _concordance(weights, own, reference, own * reference, own**2, cells["reference_square"]), 0
    )
    moments = (cells[name] for name in ("human_product", "human_square", "reference_square"))
    of_person = _concordance(weights, cells["human_value"], reference, *moments)
    lead_margin = z * hypot(1 - of_model**2, 1 - of_person**2) / sqrt(max(n_paired - 3, 1))
    return found | {"lead": of_model - of_person, "lead_margin": lead_margin}


def design_effect(cells: Columns, values: Floats) -> float:
    """How many times the variance of their mean is that of as many independent tasks, and at least 1.

    Two clusters of ten tasks, one all right and one all wrong, are worth less than two tasks:

    >>> cells = {"n": np.array([10, 10]), "bundle": np.array([3.0, 7.0])}
    >>> design_effect(cells, np.array([1.0, 0.0])) > 10
    True
    """
    n, weight = cells["n"], cells.get("weight", np.ones(len(values)))
    of_weights = n.sum() / effective_size(weight, n)
    if "bundle" not in cells or np.isnan(cells["bundle"][0]):
        return float(of_weights)
    bundle, mass = np.unique(cells["bundle"], return_inverse=True)[1], n * weight
    n_draws, variance = effective_size(np.bincount(bundle, mass).astype(float)), _variance(values, mass)
    if n_draws < MIN_DRAWS:
        return float(n.sum())
    gaps = np.bincount(bundle, mass * (values - _mean(values, mass))) / mass.sum()
    # Where all tasks score alike, a cluster lies between one task and all of its own.
    effect = (gaps**2).sum() * n.sum() / variance if variance > LEAST_VARIANCE else sqrt(n.sum() / n_draws)
    return float(np.clip(effect * (n_draws + 2) / (n_draws - 1), of_weights, n.sum()))


def cohen_kappa(reference: Floats, assigned: Floats, n: Floats) -> tuple[float, float, float, float]:
    """With one task's variance, and the chance agreement of the two sides and of the reference with itself.

    >>> round(cohen_kappa(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), np.array([20, 5, 10, 15]))[0], 9)
    0.4
    """
    labels, classes = np.unique(np.append(reference, assigned), return_inverse=True)
    due, given = np.split(classes, 2)
    due_shares, given_shares = (np.bincount(side, n, len(labels)) / n.sum() for side in (due, given))
    chance = float(due_shares @ given_shares)
    kappa = ratio(_mean((due == given) * 1.0, n) - chance, 1 - chance)
    # How much a task in each cell moves kappa (Fleiss, Cohen and Everitt). Half an imagined miss keeps two
    # cases of a rare class from making kappa look certain.
    influence = (due == given) - (1 - kappa) * (given_shares[due] + due_shares[given])
    variance = ratio(_variance(influence, n) + 0.5 / n.sum(), (1 - chance) ** 2)
    return kappa, variance, chance, float(due_shares @ due_shares)


def rank_correlation(one: Floats, other: Floats, n: Floats) -> float:
    """Spearman's, of values that each stand for `n`.

    >>> round(rank_correlation(np.array([1.0, 2, 3]), np.array([1.0, 3, 2]), np.ones(3)), 9)
    0.5
    """

    def midranks(values: Floats) -> Floats:
        places = np.unique(values.round(10), return_inverse=True)[1]
        tied = np.bincount(places, n)
        return np.where(np.isnan(one + other), nan, (tied.cumsum() - tied / 2)[places])

    first, second = midranks(one), midranks(other)
    return _correlation(n, first, second, first * second, first**2, second**2)


def _mean(values: Floats, n: Floats) -> float:
    is_known = ~np.isnan(values)
    return ratio(float(n[is_known] @ values[is_known]), float(n[is_known].sum()))


def _variance(values: Floats, n: Floats) -> float:
    return _mean((values - _mean(values, n)) ** 2, n)


def _correlation(n: Floats, *terms: Floats) -> float:
    """Pearson's, from each row's two values, their product and their squares."""
    one, other, product, square, other_square = (_mean(values, n) for values in terms)
    variances = square - one**2, other_square - other**2
    if all(variance > LEAST_VARIANCE for variance in variances):
        return float(np.clip((product - one * other) / sqrt(variances[0] * variances[1]), -1, 1))
    return nan


def _concordance(n: Floats, *terms: Floats) -> float:
    """Lin's, from the same. Unlike a correlation, it falls when one side uses only a part of the scale."""
    one, other, product, square, other_square = (_mean(values, n) for values in terms)
    apart = square + other_square - 2 * one * other
    return float(np.clip(2 * (product - one * other) / apart, -1, 1)) if apart > LEAST_VARIANCE else nan
