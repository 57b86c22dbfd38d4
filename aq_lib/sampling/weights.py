"""Weights for audited tasks, under which each band of each factor has its share of the work (raking).

The blocks hold the audited rows of stg_aq__audit_parts, in which a task may stand for `size` like ones.
Only sums by level travel.

One worker did 90% of the work and another 10%, and each had one task checked:

>>> from aq_lib.blocks import MemoryBlocks
>>> rows = pd.DataFrame({"question_key": 1, "factor": "worker", "level": [1, 2], "task_key": [7, 8]})
>>> blocks = MemoryBlocks([rows.assign(n_tasks=1.0, size=1)])
>>> levels = rows.assign(band=[0, 1], work=[90, 10], audited=1).set_index(LEVEL)
>>> task_weights(*blocks, raked(blocks, levels))["weight"].tolist()
[1.8, 0.2]
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..blocks import Blocks
from ..stats.sums import named_totals

FACTOR = ["question_key", "factor"]
LEVEL = [*FACTOR, "level"]
TASK = ["question_key", "task_key"]
MAX_ROUNDS = 40
# Of a band's share.
TOLERANCE = 0.005


def task_sums(rows: pd.DataFrame, values: "pd.Series[float]", keys: list[str]) -> "pd.Series[float]":
    """The mean over each task's parts of a value that is given by level. Other levels are left out."""
    amounts = (
        rows["n_tasks"] / rows["size"] * values.reindex(pd.MultiIndex.from_frame(rows[LEVEL])).to_numpy()
    )
    return amounts.groupby([rows[name] for name in keys]).sum(min_count=1).dropna()


def task_weights(rows: pd.DataFrame, log_weights: "pd.Series[float]") -> pd.DataFrame:
    """Of the tasks whose question has any `log_weights`."""
    logs = task_sums(rows, log_weights, TASK)
    return pd.DataFrame({"weight": np.exp(logs).round(6)}).reset_index()


def level_sums(blocks: Blocks[pd.DataFrame], log_weights: "pd.Series[float]") -> pd.DataFrame:
    """By level, of the questions that have weights: the `weight` of its tasks, and their `squares`."""

    def of_block(rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
        rows = rows.merge(task_weights(rows, log_weights))
        sums = pd.DataFrame({"weight": rows["n_tasks"] * rows["weight"]})
        yield (
            0,
            sums.assign(squares=sums["weight"] * rows["weight"])
            .groupby([rows[name] for name in LEVEL])
            .sum(),
        )

    return named_totals(blocks, of_block)[0]


def raked(blocks: Blocks[pd.DataFrame], levels: pd.DataFrame) -> "pd.Series[float]":
    """Each level's part in the logarithm of a weight. `levels` have a `band`, `work` and `audited` tasks.

    Each question stops when its own bands fit, so that no other one changes its weights. Their mean is 1.
    """
    question, factor = (levels.index.get_level_values(name) for name in FACTOR)

    def shares(amounts: "pd.Series[float]") -> "pd.Series[float]":
        of_band = amounts.groupby([question, factor, levels["band"]]).transform("sum")
        return of_band / amounts.groupby([question, factor]).transform("sum")

    due, n_factors = (
        shares(levels["work"]),
        pd.Series(factor, levels.index).groupby(question).transform("nunique"),
    )
    logs = pd.Series(0.0, levels.index)
    for number in range(MAX_ROUNDS + 1):
        found = level_sums(blocks, logs)["weight"].reindex(levels.index, fill_value=0)
        gap = pd.Series(np.log(due / shares(found)))
        is_moving = gap.abs().groupby(question).transform("max") > TOLERANCE
        if number == MAX_ROUNDS or not is_moving.any():
            break
        logs += gap * is_moving / n_factors
    n_audited, total = (
        each.groupby([question, factor]).transform("sum") for each in (levels["audited"], found)
    )
    return logs + pd.Series(np.log(n_audited / total)) / n_factors
