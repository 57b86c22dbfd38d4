"""Each class's share of all tasks, corrected for the errors of verdicts by the random expert sample.

The share is the sum, over verdicts, of the verdict's share of all tasks times the class's share of the
audited tasks with that verdict. Both parts are resampled, so the interval includes the sampling of tasks.
"""

from typing import Any

import numpy as np
import pandas as pd

from .bootstrap import Bootstrap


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
