"""A judge's numbers, corrected for its errors on each system.

A stratum is a system's tasks with one answer of the judge. Each task gets what people say of its stratum,
and a checked one also its own surprise, weighed up to the whole stratum. The mean of these numbers is the
corrected figure, and since each belongs to a task, two systems can still be paired by prompt. A rating has
one stratum, and a slope on the judge's value. Blanks are a stratum of their own.
"""

import numpy as np
import pandas as pd

from ..judging.runs import BLANK
from ..stats.arrays import Floats
from .values import MEAN, Scored

STRATUM = ["worker_key", "system_id", "stratum"]
# A judge that squeezes the scale is stretched, but not by more, since few checks could make any slope.
MOST_SLOPE = 2


def _runs(scored: Scored, label: int) -> pd.DataFrame:
    runs, x = scored.runs, scored.of(scored.runs, label)
    answer = runs["label_key"] if scored.kind.is_choice else 1 + x * (label != MEAN)
    return runs[["task", "worker_key", "system_id", "share"]].assign(
        stratum=np.where(runs["label_key"] == BLANK, BLANK, answer).astype(np.int64),
        x=x,
        y=np.nan_to_num(scored.people(label)[runs["task"]]),
        weight=runs["check_weight"].fillna(0),
    )


def stratum_sums(scored: Scored, label: int) -> pd.DataFrame:
    rows = _runs(scored, label)
    n, x, y, w = rows["share"], rows["x"], rows["y"], rows["share"] * rows["weight"]
    terms = {"n": n, "all_x": n * x, "all_xx": n * x**2, "m": n * (w > 0), "w": w, "ww": w * rows["weight"]}
    terms |= {"x": w * x, "y": w * y, "xx": w * x**2, "xy": w * x * y, "yy": w * y**2}
    return pd.DataFrame(terms).groupby([rows[name] for name in STRATUM]).sum()


def corrections(sums: pd.DataFrame, label: int, n_classes: int) -> pd.DataFrame:
    """By STRATUM. `doubt` is the variance that a few checks, or none, leave beside what they show."""

    def over(values: "pd.Series[float]", *keys: str) -> "pd.Series[float]":
        return values.groupby(list(keys)).transform("sum")

    stratum, n = sums.index.get_level_values("stratum"), sums["n"]
    is_blank, is_checked, w = stratum == BLANK, sums["w"] > 0, sums["w"].where(sums["w"] > 0)
    xx, xy, yy = (
        sums[one + other] - sums[one] * sums[other] / w for one, other in [("x", "x"), ("x", "y"), ("y", "y")]
    )
    of_x = over(xx, "worker_key")
    slope = (over(xy, "worker_key") / of_x.where(of_x > 1e-9)).fillna(1).clip(0, MOST_SLOPE)
    raw = over(sums["all_x"], *STRATUM[:2]) / over(n * ~is_blank, *STRATUM[:2])
    mean = over(sums["all_x"], "worker_key") / over(n * ~is_blank, "worker_key")
    spread = over(sums["all_xx"], "worker_key") / over(n * ~is_blank, "worker_key") - mean**2
    if label == MEAN:
        imagined = unknown = np.fmax(spread, over(yy, "worker_key") / over(w, "worker_key"))
    else:
        # Half a miss for each of the judge's answers, which is spread over the other classes.
        imagined, unknown = np.where(is_blank | (stratum == label), 0.5, 0.5 / max(n_classes - 1, 1)), 0.25
    size, scatter = w**2 / sums["ww"], (yy - 2 * slope * xy + slope**2 * xx) / w
    of_checked = (1 - sums["m"] / n) * (scatter + imagined) / (size + 1) ** 2
    # A judge that nobody checked is taken at its word, and is said to be.
    of_unchecked = unknown * (is_blank | (over(w, "worker_key") > 0))
    as_said = ((1 - slope) * sums["all_x"] / n).mask(is_blank, raw.fillna(mean))
    return pd.DataFrame(
        {
            "slope": slope,
            "offset": ((sums["y"] - slope * sums["x"]) / w).where(is_checked, as_said),
            "scale": (n / w).fillna(0),
            "doubt": (n / over(n, *STRATUM[:2])) ** 2 * of_checked.where(is_checked, of_unchecked),
            "raw": raw,
            "n_checked": sums["m"],
        }
    )


def corrected(scored: Scored, label: int, table: pd.DataFrame) -> dict[int, Floats]:
    """By judge, for each task. NaN where it has no run."""
    rows = _runs(scored, label).join(table, STRATUM)
    due = rows["slope"] * rows["x"] + rows["offset"]
    values = rows["share"] * (due + rows["weight"] * rows["scale"] * (rows["y"] - due))
    return {
        int(str(judge)): own.groupby(rows["task"]).sum().reindex(range(len(scored.tasks))).to_numpy(float)
        for judge, own in values.groupby(rows["worker_key"])
    }
