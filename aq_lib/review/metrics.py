"""Every metric that a scope should have, with the reason where it has no value."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import catalogue

KEYS = ["scope_key", "comparison", "metric", "label_key"]
NO_LABEL = 0


def completed(
    measured: pd.DataFrame, scopes: pd.DataFrame, classes: pd.DataFrame, unlisted: Sequence[int] = ()
) -> pd.DataFrame:
    """`scopes` have a `kind` and `has_scale`. `classes` has a row per scope and class.

    The `unlisted` scopes are in no mart, and so keep only what is measured.
    """
    is_listed = ~scopes["scope_key"].isin(unlisted)
    expected = scopes[is_listed].merge(pd.DataFrame(catalogue.metric_rows()), on="kind")
    classes = classes[~classes["scope_key"].isin(unlisted)]
    expected = expected[expected["has_scale"] | ~expected["needs_scale"]]
    measured = measured[measured["scope_key"].isin(scopes["scope_key"])].fillna({"label_key": NO_LABEL})
    # A metric that is measured for one label has a row for every class, used or not.
    per_label = measured.loc[measured["label_key"] != NO_LABEL, [*KEYS[:3], "n"]].drop_duplicates()
    unmeasured = [
        expected.loc[expected["is_expected"], KEYS[:3]].assign(label_key=NO_LABEL, n=0),
        per_label.merge(classes[["scope_key", "label_key"]]),
    ]
    rows = (
        pd.concat([measured, *unmeasured])
        .astype({"scope_key": "int64", "label_key": "int64"})
        .drop_duplicates(KEYS)
    )
    rows = rows.merge(expected[[*KEYS[:3], "no_data_reason", "undefined_reason"]], how="left")
    value = rows["value"]
    return rows[[*KEYS[:3], "value", "n"]].assign(
        label_key=rows["label_key"].where(rows["label_key"] != NO_LABEL),
        # Resamples lean away from a value at the edge of its range, such as 10 right of 10.
        ci_low=np.minimum(rows["ci_low"], value),
        ci_high=np.maximum(rows["ci_high"], value),
        null_reason=rows["no_data_reason"]
        .where(rows["n"] == 0, rows["undefined_reason"])
        .where(value.isna()),
    )
