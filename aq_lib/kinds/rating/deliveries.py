"""A delivery's closeness to the experts, which must not fall because its tasks are much alike."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

KEYS = ["scope_key", "comparison"]


def on_the_projects_scale(metrics: pd.DataFrame, questions: Mapping[int, int], z: float) -> pd.DataFrame:
    """Its squared error is set against the variance of the whole audit. `questions` are by delivery."""
    is_own = (
        metrics["scope_key"].isin(list(questions))
        & (metrics["metric"] == "closeness")
        & metrics["comparison"].str.endswith("_expert")
    )
    if not is_own.any():
        return metrics
    own = metrics.loc[is_own, KEYS]

    def of(metric: str, scopes: "pd.Series[int]") -> pd.DataFrame:
        rows = own.assign(scope_key=scopes).merge(metrics[metrics["metric"] == metric], how="left")
        return rows.set_axis(own.index)

    wholes = own["scope_key"].map(questions)
    squared = of("rmse", own["scope_key"])[["value", "ci_low", "ci_high"]] ** 2
    whole, error = of("closeness", wholes), squared["value"]
    variance = of("rmse", wholes)["value"] ** 2 / (1 - whole["value"])
    # That variance is itself measured on the audit.
    doubt = np.exp(z * np.sqrt(2 / whole["n"]))
    errors = {
        "value": error,
        "ci_low": error + np.hypot(squared["ci_high"] - error, error * (doubt - 1)),
        "ci_high": np.maximum(error - np.hypot(error - squared["ci_low"], error * (1 - 1 / doubt)), 0),
    }
    # Where the whole audit has no error, its variance does not show, and the delivery's own stands.
    is_known = (variance > 0).reindex(metrics.index, fill_value=False)
    return metrics.assign(
        **{name: metrics[name].mask(is_known, 1 - each / variance) for name, each in errors.items()}
    )
