"""How much of a change is turnover, how much drift, and who is behind each.

An answer's excess is its error less the baseline's error on its class, so a new class mix leaves excess at 0.
Drift is the change in the excess of workers seen before. Turnover is the rest: who does the work now.
"""

from collections.abc import Mapping
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Columns, Flags, Floats
from ..stats.intervals import median, ratio
from ..words import counted, rounded, some_names

KEYS = ["scope_key", "comparison"]


class Effects(NamedTuple):
    """On a metric. `per_error` is what it loses for each point of workers' errors."""

    turnover: float = nan
    drift: float = nan
    per_error: float = nan
    turnover_people: str | None = None
    drift_people: str | None = None


def error_sums(errors: pd.DataFrame, windows: pd.DataFrame) -> pd.DataFrame:
    """Of whole labels, each with `n` answers and `n_errors` per scope, comparison and worker.

    The sums are per scope, comparison and worker, and add up over the labels.
    """
    rows = errors.rename(columns={"scope_key": "source_key"}).merge(windows)
    now, label = rows["is_now"], [rows[name] for name in (*KEYS, "label_key")]
    sides = {"n_now": rows["n"] * now, "n_before": rows["n"] * ~now}
    sides |= {"errors_now": rows["n_errors"] * now, "errors_before": rows["n_errors"] * ~now}
    terms = pd.DataFrame(sides)
    totals = terms.groupby(label).transform("sum")
    # A class that the baseline never saw sets its own rate: its arrival is class mix.
    rate = (totals["errors_before"] / totals["n_before"]).fillna(totals["errors_now"] / totals["n_now"])
    terms = terms.assign(
        due_now=terms["n_now"] * rate,
        due_before=terms["n_before"] * rate,
        n_at_start=rows["n"] * rows["is_first"],
    )
    return terms.groupby([rows[name] for name in (*KEYS, "worker_key")]).sum()


def effects_of(team: Columns, per_error: float, names: Mapping[int, str]) -> Effects:
    """`team` has the `error_sums` of one scope and comparison, in the order of the workers' ids."""
    n_now, n_before = team["n_now"], team["n_before"]
    if not n_now.any():
        return Effects()
    with np.errstate(divide="ignore", invalid="ignore"):
        now, before = (
            (team[f"errors_{side}"] - team[f"due_{side}"]) / team[f"n_{side}"] for side in ("now", "before")
        )
        # The variance of an error is at most its mean.
        variance = (team["errors_now"] + team["errors_before"] + 1) / (n_now + n_before)
        variance *= np.maximum(
            1 - np.fmin(team["errors_now"] / n_now, team["errors_before"] / n_before), 0.25
        )
        shift = (now - before).round(10)
        has_moved = np.abs(shift) > limits.MOVED_Z * np.sqrt(variance * (1 / n_now + 1 / n_before))

    def who(is_in: Flags, movement: str, sizes: Floats = n_now + n_before) -> str | None:
        keys = team["worker_key"][is_in][np.argsort(-sizes[is_in], kind="stable")].tolist()
        if keys:
            listed = some_names([names[key] for key in keys])
            return f"{counted(len(keys), 'worker', 'workers')} {movement}: {listed}."
        return None

    # New at any time since the baseline began.
    turnover = [who((n_now > 0) & ~has_moved & (team["n_at_start"] == 0), "joined"), who(n_now == 0, "left")]
    stayed = ~np.isnan(shift)
    mean_shift = ratio(float(n_now[stayed] @ shift[stayed]), float(n_now[stayed].sum()))
    movers = (
        who(has_moved & (shift > 0), "got worse", shift)
        if mean_shift > 0
        else who(has_moved & (shift < 0), "got better", -shift)
    )
    return Effects(
        -per_error * float(np.nansum(n_now * np.where(np.isnan(before), now, before)) / n_now.sum()),
        -per_error * float(np.nansum(n_now * (now - before)) / n_now.sum()),
        per_error,
        " ".join(filter(None, turnover)) or None,
        whole_team(shift[stayed], mean_shift) or movers,
    )


def whole_team(shifts: Floats, mean_shift: float) -> str | None:
    """If the middle worker moved as well, naming the few who crossed a line would blame them for all."""
    if (
        len(shifts) >= limits.TEAM_MIN_WORKERS
        and rounded(ratio(median(shifts.tolist()), mean_shift)) >= limits.TEAM_SHIFT_SHARE
    ):
        n, way = ((shifts > 0).sum(), "worse") if mean_shift > 0 else ((shifts < 0).sum(), "better")
        return f"The whole team moved: {n} of its {len(shifts)} workers got {way}."
    return None
