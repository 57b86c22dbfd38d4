"""The share of each scope's answers that reviewers accepted, weighed to the work as an audit is."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from ..blocks import Blocks
from ..figures import Reviewed
from ..records import records
from ..stats.intervals import wilson
from ..stats.sums import named_totals
from .allowances import with_checked
from .samples import Sample
from .weights import task_weights

COLUMNS = ["is_approved", "n_beside", "n_approved_beside"]
PICKED = {"picked_rejections": 0, "picked_approvals": 1}


def _by_scope(rows: pd.DataFrame, amounts: pd.DataFrame) -> pd.DataFrame:
    """The level of a period or of a slice is its scope."""
    is_period, is_slice = rows["factor"] == "period", rows["factor"].str.startswith("slice")
    wholes = amounts[is_period].groupby(rows["question_key"]).sum()
    return pd.concat([wholes, amounts[is_period | is_slice].groupby(rows["level"]).sum()])


def acceptance(sample: Sample, reviewed: Blocks[pd.DataFrame], rest: pd.DataFrame) -> list[Reviewed]:
    """The `rest` of the work has the reviews that were targeted."""
    logs = sample.log_weights

    def sums(rows: pd.DataFrame) -> Iterator[tuple[int, pd.DataFrame]]:
        rows = rows.assign(weight=1.0) if logs is None else rows.merge(task_weights(rows, logs), how="left")
        n, weight, is_approved = (
            rows[name].astype(float).fillna(1) for name in ("n_tasks", "weight", "is_approved")
        )
        terms = {"n": n, "weight": n * weight, "squares": n * weight**2}
        terms |= {name: rows[name].astype(float) * weight**2 for name in COLUMNS[1:]}
        terms |= {f"approved_{name}": own * is_approved for name, own in terms.items()}
        yield 0, _by_scope(rows, pd.DataFrame(terms))

    if not sample.spreads:
        return []
    found = named_totals(reviewed, sums)[0]
    share = found["approved_weight"] / found["weight"]
    n_all, outcome = (
        _by_scope(sample.sums, sample.sums[["work"]])["work"].round(),
        rest["is_approved"].astype(float),
    )
    picked = {name: rest["n_tasks"].astype(float) * (outcome == value) for name, value in PICKED.items()}
    rows = (
        found.join(_by_scope(rest, pd.DataFrame(picked)).div(n_all, axis=0))
        .fillna(dict.fromkeys(PICKED, 0))
        .assign(
            n_all=n_all,
            value=share.round(12),
            n_effective=(found["weight"] ** 2 / found["squares"] / _design_effect(found, share)).round(6),
        )
    )
    return records(rows.rename_axis("scope_key").reset_index(), Reviewed)


def _design_effect(sums: pd.DataFrame, share: "pd.Series[float]") -> "pd.Series[float]":
    """How many answers count as one, since those of a page are judged alike.

    It is the variance by pages over that by answers. One imagined page is rejected whole, so where nothing
    varies, a page counts once.
    """
    by_answers = sums["approved_squares"] * (1 - 2 * share) + share**2 * sums["squares"]
    by_pages = sums["approved_n_approved_beside"] - share * sums["approved_n_beside"]
    by_pages -= share * (sums["n_approved_beside"] - share * sums["n_beside"])
    size, imagined = sums["n_beside"] / sums["squares"], sums["squares"] / sums["n"]
    return pd.Series(np.clip((by_pages + size * imagined) / (by_answers + imagined), 1, size))


def estimates(reviewed: pd.DataFrame, checked: Mapping[int, float], z: float) -> pd.DataFrame:
    """From rows of `Reviewed`. The ends allow for the targeted reviews, which the others may have avoided.

    >>> rows = pd.DataFrame([Reviewed(1, 10**9, 10**12, 0.9, 10**9, picked_rejections=0.2)])
    >>> estimates(rows, {}, 1.96)[["value", "ci_low", "ci_high"]].round(3).to_numpy().tolist()
    [[0.9, 0.72, 0.9]]
    """
    share, n, rejected, approved = (
        reviewed[name].astype(float) for name in ("value", "n_effective", *PICKED)
    )
    ends = {"ci_low": wilson(share, n, -z).clip(0, 1), "ci_high": wilson(share, n, z).clip(0, 1)}
    rows = with_checked(
        reviewed.assign(comparison="reviews", metric="acceptance_rate", **ends), checked, ["reviews"]
    )
    known = {name: rows[name] * (1 - rejected - approved) + approved for name in ends}
    return rows.assign(
        ci_low=np.minimum(rows["ci_low"], known["ci_low"]),
        ci_high=np.maximum(rows["ci_high"], known["ci_high"]),
    )
