"""Red flags. Each takes a frame with a row per scope and worker, since a crowd has millions of those.

A flag that cannot be told is NA. A worker is set against the others in the same scope.
"""

from typing import Any

import numpy as np
import pandas as pd

from .. import limits
from ..stats.intervals import wilson

# Much work is no fault, so is_volume_outlier is not among them.
RED_FLAGS = [
    "is_too_fast",
    "is_single_answer",
    "is_often_overdue",
    "is_control_gamer",
    "is_drifting",
    "is_position_biased",
]
# Turns a median distance into a standard deviation.
NORMAL_MAD = 1.4826


def _usual(values: Any, rows: pd.DataFrame) -> "pd.Series[float]":
    return pd.Series(values).groupby(rows["scope_key"]).transform("median")


def is_too_fast(rows: pd.DataFrame) -> "pd.Series[Any]":
    seconds = rows["seconds_per_task"]
    is_fast = (rows["n_timed"] >= limits.FAST_MIN_TASKS) & (
        seconds < _usual(seconds, rows) / limits.FAST_SPEED_RATIO
    )
    return is_fast.astype("boolean").where(rows["n_timed"] > 0)


def is_often_overdue(rows: pd.DataFrame) -> "pd.Series[bool]":
    share = rows["n_expired"] / rows["n_pages"]
    allowed = np.maximum(limits.OVERDUE_MIN_SHARE, limits.OVERDUE_PEER_RATIO * _usual(share, rows))
    return (rows["n_expired"] >= limits.OVERDUE_MIN_PAGES) & (
        wilson(share, rows["n_pages"], -limits.OVERDUE_Z) > allowed
    )


def is_volume_outlier(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Over the whole project, volume is per period worked, so that joining late is no red flag."""
    n = rows["n_votes"].fillna(0) + rows["control_n_answers"].fillna(0)
    n_periods = ((n > 0) & ~rows["is_whole_project"]).groupby(rows["worker_key"]).transform("sum")
    volume = pd.Series(np.log(n.where(n > 0) / n_periods.where(rows["is_whole_project"], 1)))
    usual = _usual(volume, rows)
    distance = (volume - usual).abs()
    allowed = np.maximum(np.log(limits.VOLUME_RATIO), limits.VOLUME_Z * NORMAL_MAD * _usual(distance, rows))
    has_peers = volume.groupby(rows["scope_key"]).transform("count") >= limits.VOLUME_MIN_WORKERS
    is_sizeable = np.maximum(volume, usual) > np.log(limits.VOLUME_MIN_ANSWERS - 0.5)
    return pd.Series(has_peers & is_sizeable & ((distance - allowed).round(10) > 0))


def is_single_answer(rows: pd.DataFrame) -> "pd.Series[bool]":
    """By the answers that are not their favourite, and the tasks on which another was due."""
    due = rows["n_others_due"]
    return (due >= limits.SINGLE_ANSWER_MIN_DUE) & (
        rows["n_other_answers"] <= (limits.SINGLE_ANSWER_MAX_SHARE * due).round(9)
    )


def is_control_gamer(rows: pd.DataFrame, min_control_answers: int) -> "pd.Series[Any]":
    n_control, n_votes = rows["control_n_answers"], rows["mv_n_answers"]
    gap, has_enough = rows["control_accuracy"] - rows["mv_accuracy"], n_control >= min_control_answers
    excess = gap - np.fmax(_usual(gap.where(has_enough), rows), 0)
    pooled = (rows["control_n_right"] + rows["mv_n_right"] + 1) / (n_control + n_votes + 2)
    chance = limits.GAMER_Z * np.sqrt(pooled * (1 - pooled) * (1 / n_control + 1 / n_votes))
    return (
        pd.Series(has_enough & (excess.round(10) >= np.maximum(limits.GAMER_MIN_GAP, chance)))
        .astype("boolean")
        .where(gap.notna())
    )
