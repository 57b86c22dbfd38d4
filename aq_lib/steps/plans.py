"""The step behind aq_overlap_plan."""

from typing import Any

import numpy as np
import pandas as pd

from ..engines import Table, engine_for
from ..stats.overlap import curve, shapes

CURVE = {"question_key": "integer", "n_votes": "integer", "is_measured": "boolean"} | dict.fromkeys(
    ["n", "value", "variance"], "double"
)


def plan_overlap(session: Any, patterns: Table) -> Table:
    return engine_for(session).write_by_key("question_key", [patterns], _curves, CURVE)


def _curves(patterns: pd.DataFrame) -> pd.DataFrame:
    found = []
    for key, rows in patterns.groupby("question_key"):
        min_measured, min_correlation = (
            rows[["min_measured", "min_correlation"]].astype(float).fillna(np.inf).iloc[0]
        )
        found.append(curve(*shapes(rows), min_measured, min_correlation).assign(question_key=key))
    return pd.concat(found or [pd.DataFrame()])
