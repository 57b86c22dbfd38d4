"""How much more often each worker, model and team chose the item shown left than the one shown right."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ... import limits
from ...blocks import Blocks
from ...stats.intervals import mean_interval
from ...stats.sums import named_totals
from ..graded.answers import scopes_of

# The worker key of all people together.
TEAM = 0


def side_biases(blocks: Blocks[pd.DataFrame], z: float) -> pd.DataFrame:
    """The blocks hold evaluated rows of int_aq__answers."""
    sums = named_totals(blocks, _sums).get(0)
    return pd.DataFrame() if sums is None else judged(sums.reset_index(names=["scope_key", "worker_key"]), z)


def _sums(rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
    rows = rows[rows["n_shown"] > 0].drop_duplicates(["task_key", "worker_key"]).reset_index(drop=True)
    is_person, n, side = ~rows["is_model"], rows["n_shown"], rows["side"]
    # What the other people on the task would have chosen in this order. The better item may often be on one
    # side.
    people = (
        rows[["n_shown", "turned_side"]].mul(is_person, axis=0).groupby(rows["task_key"]).transform("sum")
    )
    n_others = people["n_shown"] - is_person
    due = ((people["turned_side"] * rows["turn"] - is_person * side) / n_others).where(n_others > 0)
    own = _terms(n, side).assign(n_alone=n * due.isna(), excess=side - due.fillna(0), n_by_person=is_person)
    columns = {
        str(name): column.to_numpy()
        for name, column in rows.items()
        if name in ("question_key", "period_key", "task_key", "worker_key") or str(name).startswith("slice_")
    }
    for scope in scopes_of(columns, with_slices=False):
        yield 0, own.groupby([scope, columns["worker_key"]]).sum()
    for scope in scopes_of(columns):
        tasks = (
            rows.loc[is_person, ["n_shown", "side"]]
            .groupby([scope[is_person], columns["task_key"][is_person]])
            .sum()
        )
        team = _terms(tasks["n_shown"], tasks["side"]).assign(n_alone=0, excess=0, n_by_person=0)
        yield 0, team.groupby([tasks.index.get_level_values(0), np.full(len(tasks), TEAM)]).sum()


def _terms(n: pd.Series, side: pd.Series) -> pd.DataFrame:
    """Per task."""
    return pd.DataFrame(
        {"n": 1, "n_shown": n, "side": side, "side_side": side**2, "side_n": side * n, "n_n": n**2}
    )


def judged(sums: pd.DataFrame, z: float) -> pd.DataFrame:
    """`sums` has a row per scope and worker, of the terms above."""
    n, n_shown, scope, is_team = sums["n"], sums["n_shown"], sums["scope_key"], sums["worker_key"] == TEAM
    value = sums["side"] / n_shown
    variance = (
        (sums["side_side"] - 2 * value * sums["side_n"] + value**2 * sums["n_n"]).abs() * n / n_shown**2
    )
    # Where nobody else saw the task, the team's own lean is what is due.
    team_lean = value.where(is_team).groupby(scope).transform("max").fillna(0)
    lean = value.where(is_team, (sums["excess"] - sums["n_alone"] * team_lean) / n_shown)
    # One worker who leans far would make all the others seem to lean the other way.
    is_person, has_enough = sums["n_by_person"] > 0, n >= limits.JUDGE_MIN_ANSWERS
    lean -= lean.where(is_person & has_enough).groupby(scope).transform("median").fillna(0) * is_person
    notable = np.maximum(
        limits.NOTABLE_POSITION_BIAS, limits.POSITION_BIAS_Z * np.sqrt((variance + 1 / n) / n)
    )
    is_clear = (np.minimum(value.abs(), lean.abs()) - notable).round(10) > 0
    low, high = mean_interval(value, variance, n, z, lowest=-1)
    return sums.assign(
        value=value, ci_low=low, ci_high=high, is_biased=has_enough & (value * lean > 0) & is_clear
    )
