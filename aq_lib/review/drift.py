"""Workers who have grown more liberal or more conservative on a label.

A worker's lean is how much more often they give the label than the same tasks' verdicts do. A graded answer
leans as a whole, under the label key 0.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from .. import limits
from ..stats.intervals import normal_quantile

OWN = ["scope_key", "worker_key"]


def comparable(sizes: pd.DataFrame, windows: pd.DataFrame) -> pd.DataFrame:
    """The windows of each worker who has enough votes, `n`, both in a period and before it."""
    rows = sizes.rename(columns={"scope_key": "source_key"}).merge(windows)
    by_side = pd.DataFrame({"n_now": rows["n"] * rows["is_now"], "n_before": rows["n"] * ~rows["is_now"]})
    rows = rows.join(by_side.groupby([rows[name] for name in OWN]).transform("sum"))
    return rows[np.minimum(rows["n_now"], rows["n_before"]) >= limits.DRIFT_MIN_VOTES].drop(
        columns=["n", "is_first"]
    )


def drifts(leans: pd.DataFrame, windows: pd.DataFrame, scopes: pd.DataFrame) -> pd.DataFrame:
    """Of whole labels, each with a `surplus` and `n_disputed` per scope and worker. `scopes` is by key."""
    rows = leans.rename(columns={"scope_key": "source_key"}).merge(windows)
    n_now, n_before = rows["n_now"], rows["n_before"]
    rows["shift"] = rows["surplus"] / np.where(rows["is_now"], n_now, -n_before)
    summed = {"shift": "sum", "n_disputed": "sum", "n_now": "first", "n_before": "first"}
    rows = rows.groupby([*OWN, "label_key"], as_index=False).agg(summed).join(scopes, on="scope_key")
    n_now, n_before = rows["n_now"], rows["n_before"]
    error = np.sqrt((rows["n_disputed"] + 1) / (n_now + n_before) * (1 / n_now + 1 / n_before))
    rows["excess"] = (
        rows["shift"] - rows.groupby(["scope_key", "label_key"])["shift"].transform("median")
    ).round(10)
    # Two labels mirror each other, and are one test.
    tail = (
        limits.DRIFT_FALSE_FLAG_RATE
        / 2
        / rows["n_classes"].where((rows["n_classes"] > 2) & (rows["label_key"] > 0), 1)
    )
    # Over the whole project, old periods share one chance of a false flag, so that long service does not
    # collect them.
    n_tests = (
        rows.groupby(["worker_key", "label_key"])["shift"].transform("size").where(~rows["is_recent"], 1)
    )
    own, whole = (
        rows[rows["excess"].abs() >= np.maximum(limits.DRIFT_MIN_SHIFT, error * normal_quantile(each))]
        for each in (tail, tail / n_tests)
    )
    found: pd.DataFrame = pd.concat([own, whole.assign(scope_key=whole["question_key"])])
    return found[[*OWN, "label_key", "period_number", "excess"]]


def latest_drift(found: pd.DataFrame, labels: Mapping[int, str]) -> pd.DataFrame:
    """One per scope and worker, in words."""
    rows = found.assign(size=found["excess"].abs(), label=[labels.get(key, "") for key in found["label_key"]])
    rows = rows.sort_values(
        ["period_number", "size", "excess", "label"], ascending=[False, False, False, True]
    )
    rows = rows.drop_duplicates(OWN)
    words = [
        f"more {'liberal' if excess > 0 else 'conservative'}{f' on {label}' if label else ''}"
        for excess, label in zip(rows["excess"], rows["label"], strict=True)
    ]
    return rows[OWN].assign(drift=words)
