"""Each class's share of all tasks, corrected for the errors of verdicts by the random expert sample.

The share is the sum, over verdicts, of the verdict's share of all tasks times the class's share of the
audited tasks with that verdict. Both parts are resampled, so the interval includes the sampling of tasks.
"""

from typing import Any

import numpy as np
import pandas as pd

from .arrays import Floats
from .bootstrap import Bootstrap
from .intervals import wilson

# Of all resampled tables together.
MOST_CELLS = 4_000_000


def corrected(tasks: pd.DataFrame, classes: pd.Series, bootstrap: Bootstrap) -> pd.DataFrame:
    """`tasks` counts one scope's tasks by verdict_key and audit_key, which is NULL when unaudited.

    Audited tasks may have a `weight`.

    In the paper's example 3% of the verdicts are 1, and the experts' labels make it 4%:

    >>> tasks = {"verdict_key": [0, 0, 1, 1], "audit_key": [0, 1, 0, 1], "n_tasks": [950, 20, 10, 20]}
    >>> corrected(pd.DataFrame(tasks), pd.Series([0, 1]), Bootstrap())["value"].round(4).tolist()
    [0.96, 0.04]
    """
    confidence, samples = bootstrap.confidence, bootstrap.samples
    audited = tasks.dropna(subset="audit_key")
    n_audited, weight = audited["n_tasks"].sum(), audited.get("weight", 1.0)
    audited = audited.assign(n_tasks=audited["n_tasks"] * weight, squares=audited["n_tasks"] * weight**2)
    audited = audited.groupby(["verdict_key", "audit_key"], as_index=False)[["n_tasks", "squares"]].sum()
    # Weighed tasks count for as many as they are worth.
    sums = audited.groupby("verdict_key")[["n_tasks", "squares"]].transform("sum")
    audited["n_tasks"] = (audited["n_tasks"] * sums["n_tasks"] / sums["squares"]).round(6)
    labels = np.unique(np.concatenate([classes, tasks["verdict_key"], audited["audit_key"].to_numpy(int)]))
    k, generator = len(labels), np.random.default_rng(bootstrap.seed)
    verdicts, experts = (
        np.searchsorted(labels, audited[name].to_numpy(int)) for name in ("verdict_key", "audit_key")
    )

    def draws(counts: Any, imagined: float = 0.0) -> Any:
        """Column 0 is the data. Imagined tasks (Jeffreys' halves) join only the resamples."""
        return np.column_stack(
            [counts, generator.standard_gamma(counts[:, None] + imagined, (len(counts), samples))]
        )

    sizes = draws(np.bincount(np.searchsorted(labels, tasks["verdict_key"]), tasks["n_tasks"], k), 1 / k)
    cells = draws(audited["n_tasks"].to_numpy(float))
    upheld, overruled = draws(np.zeros(k), 0.5), draws(np.zeros(k), 0.5)
    # Verdicts of a class that no expert has seen stand as they are, and widen the interval.
    upheld[np.setdiff1d(np.arange(k), verdicts), 0] = 1

    audits = upheld + overruled
    np.add.at(audits, verdicts, cells)
    weights = sizes / sizes.sum(0) / audits
    spilled = weights * overruled
    shares = weights * upheld + ((spilled.sum(0) - spilled) / (k - 1) if k > 1 else 0)
    np.add.at(shares, experts, weights[verdicts] * cells)
    low, high = np.quantile(shares[:, 1:], [(1 - confidence) / 2, (1 + confidence) / 2], axis=1).clip(0, 1)
    columns = {"label_key": labels, "value": shares[:, 0].clip(0, 1), "ci_low": low, "ci_high": high}
    return pd.DataFrame(columns).assign(n=n_audited)


def true_shares(checked: Floats, work: Floats) -> Floats:
    """[draw, class], from checks by [draw, label, class] and all tasks by [draw, label] (Rogan and Gladen).

    A model that finds 90% of one class and 80% of the other, and gives the first label to 27% of all:

    >>> true_shares(np.array([[[45.0, 10], [5, 40]]]), np.array([[270.0, 730]])).round(3).tolist()
    [[0.1, 0.9]]
    """
    rates, given = checked / checked.sum(1, keepdims=True), work / work.sum(1, keepdims=True)
    turned = rates.transpose(0, 2, 1)
    shares = np.linalg.solve(turned @ rates + 1e-9 * np.eye(rates.shape[2]), turned @ given[..., None])[
        ..., 0
    ]
    shares = np.maximum(shares, 1e-12)
    return np.asarray(shares / shares.sum(1, keepdims=True))


def corrected_by_class(tasks: pd.DataFrame, bootstrap: Bootstrap) -> pd.DataFrame:
    """As `corrected`, for a check that took so many tasks of each true class."""
    table = (
        tasks.fillna({"audit_key": 0})
        .groupby(["verdict_key", "audit_key"])["n_tasks"]
        .sum()
        .unstack(fill_value=0)
    )
    work, checked = (
        table.sum(axis=1).to_numpy(float).round(6),
        table.drop(columns=0, errors="ignore").round(6),
    )
    generator, samples = (
        np.random.default_rng(bootstrap.seed),
        min(bootstrap.samples, 40 + MOST_CELLS // checked.size),
    )
    imagined = 1 / max(len(work), 2)
    draws = true_shares(
        generator.standard_gamma(checked.to_numpy(float) + imagined, (samples, *checked.shape)),
        generator.standard_gamma(work + imagined, (samples, len(work))),
    )
    low, high = np.quantile(draws, [(1 - bootstrap.confidence) / 2, (1 + bootstrap.confidence) / 2], axis=0)
    # With fewer labels than classes, as of a constant model, any shares would give what is seen.
    is_shown = (checked.sum(axis=1) > 0).sum() >= checked.shape[1] > 1
    value = true_shares(checked.to_numpy(float)[None], work[None])[0].round(7)
    columns = {
        "value": value,
        "ci_low": np.minimum(low.round(7), value),
        "ci_high": np.maximum(high.round(7), value),
    }
    return pd.DataFrame(columns if is_shown else {}, range(len(value))).assign(
        label_key=checked.columns.astype(int)
    )


def with_unanswered(
    shares: pd.DataFrame, part: float, n_all: float, checks: pd.Series, z: float
) -> pd.DataFrame:
    """The shares of all tasks, where `part` of them have no answer. `checks` count those by their class.

    A fifth that nobody checked could be of any class:

    >>> shares = pd.DataFrame({"label_key": [1], "value": 0.5, "ci_low": 0.5, "ci_high": 0.5})
    >>> with_unanswered(shares, 0.2, 100, pd.Series(), 1.96).iloc[0, 1:].round(9).tolist()
    [0.5, 0.4, 0.6]
    """
    if not part or "value" not in shares:
        return shares
    value, n = shares["value"], checks.sum()
    own = shares["label_key"].map(checks).fillna(0) / n if n else value
    ends = {}
    for name, sign in (("ci_low", -1), ("ci_high", 1)):
        of_answered = (1 - part) * (shares[name] - value).abs()
        of_blanks = part * ((wilson(own, n, sign * z) if n else float(sign > 0)) - own).abs()
        of_part = z * (own - value) * (part * (1 - part) / n_all) ** 0.5
        ends[name] = sign * (
            np.sqrt(of_answered**2 + of_blanks**2 + of_part**2) if n else of_answered + of_blanks
        )
    value = (1 - part) * value + part * own
    return shares.assign(value=value, **{name: (value + gap).clip(0, 1) for name, gap in ends.items()})
