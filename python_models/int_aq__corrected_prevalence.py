"""Each class's share of all tasks, corrected for the errors of verdicts by the random expert sample.

The share is the sum, over verdicts, of the verdict's share of all tasks times the class's share of the
audited tasks with that verdict. Both parts are resampled, so the interval includes the sampling of tasks.
"""

from typing import Any

import numpy as np
import pandas as pd

COLUMNS = {"period_key": "integer", "label_key": "integer", "n": "bigint"} | dict.fromkeys(
    ["value", "ci_low", "ci_high"], "double"
)


def corrected(
    tasks: pd.DataFrame, classes: pd.Series, confidence: float, samples: int, seed: int
) -> pd.DataFrame:
    """`tasks` counts one period's tasks by verdict_key and audit_key, which is NULL when unaudited."""
    audited = tasks.dropna(subset="audit_key").sort_values(["verdict_key", "audit_key"])
    labels = np.unique(np.concatenate([classes, audited["audit_key"].to_numpy(int)]))
    k, generator = len(labels), np.random.default_rng(seed)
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
    return pd.DataFrame(columns).assign(n=audited["n_tasks"].sum())


def model(dbt: Any, session: Any) -> Any:
    settings = dbt.ref("stg_aq__settings")
    strata = dbt.ref("int_aq__audit_strata")
    classes = dbt.ref("int_aq__period_classes")
    given = dbt.collect(settings).iloc[0]
    options = float(given["confidence"]), int(given["bootstrap_samples"]), int(given["seed"])
    labels = dbt.collect(classes).groupby("period_key")["label_key"]
    found = [
        corrected(rows, labels.get_group(period), *options).assign(period_key=period)
        for period, rows in dbt.collect(strata).groupby("period_key")
    ]
    return dbt.table(session, pd.concat(found or [pd.DataFrame()]), COLUMNS)
