"""What each question's audit stands for, from the rows of stg_aq__audit_parts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from math import log, sqrt

import numpy as np
import pandas as pd

from .. import limits
from ..blocks import Blocks
from ..figures import Audit, Unaudited, UnauditedPart
from ..stats.arrays import Columns, Flags, Floats, groups
from ..stats.sums import named_totals
from . import parts
from .signs import OTHER_MIX, Alike, audit_difference
from .weights import FACTOR, LEVEL, level_sums, raked, task_sums, task_weights

Counts = dict[int, float]
SIGNS = ("votes", "margin", "verdict")
PLACE = ["question_key", "period_key", "factor", "level", "title", "name"]


@dataclass
class Spread:
    """One question's audit over its work. `levels` are by factor, of the periods that it has reached."""

    question_key: int
    n_audited: int
    # Fewer than that, where whole clusters were audited.
    n_draws: float
    levels: dict[str, Columns]
    left_out: list[UnauditedPart] = field(default_factory=list)
    unaudited: list[Unaudited] = field(default_factory=list)

    def covered(self) -> Iterator[tuple[str, Columns]]:
        """The factors that divide the work, each with two or more levels that the audit has reached."""
        for factor, levels in self.levels.items():
            is_in = ~np.isin(levels["level"], [each.level for each in self.left_out if each.factor == factor])
            if levels["title"][0] and is_in.sum() > 1:
                yield factor, {name: column[is_in] for name, column in levels.items()}


@dataclass(frozen=True)
class Audits:
    audits: list[Audit]
    left_out: list[UnauditedPart]
    unaudited: list[Unaudited]
    weights: Blocks[pd.DataFrame] | pd.DataFrame


def audits_of(rest: pd.DataFrame, audited: Blocks[pd.DataFrame], is_accepted: bool) -> Audits:
    """`rest` has the sums of the tasks that are not audited."""
    sums = named_totals(audited, lambda rows: [(0, _summed(rows))])
    if not sums:
        return Audits([], [], [], pd.DataFrame())
    rows = pd.concat([sums[0].assign(audited=sums[0]["work"]), _summed(rest).assign(audited=0.0)])
    rows = rows.groupby(PLACE).sum().round(4).reset_index()
    spreads = [spread_of(own) for own in groups(rows, ["question_key"]) if own["audited"].any()]
    uneven = _uneven_levels(audited, spreads)
    weights: Blocks[pd.DataFrame] | pd.DataFrame = pd.DataFrame()
    weighed: dict[object, pd.DataFrame] = {}
    if len(uneven):
        logs = raked(audited, uneven)
        weights = audited.map(partial(task_weights, log_weights=logs))
        weighed = dict(iter(level_sums(audited, logs).groupby("question_key")))
    titles = uneven.groupby("question_key")["title"].agg(lambda own: " and ".join(sorted(set(own))))
    return Audits(
        [
            _audit(each, weighed.get(each.question_key), is_accepted)._replace(
                weighed_by=titles.get(each.question_key)
            )
            for each in spreads
        ],
        [part for each in spreads for part in each.left_out],
        [share for each in spreads for share in each.unaudited],
        weights,
    )


def _summed(rows: pd.DataFrame) -> pd.DataFrame:
    """Only a part of the work has a title."""
    rows = rows.fillna({"title": "", "name": ""}).astype({"title": object, "name": object, "n_tasks": float})
    return rows.groupby(PLACE)["n_tasks"].sum().to_frame("work")


def _levels(rows: Columns, is_in: Flags) -> Columns:
    """Periods and days are in the order of time, and other levels in that of their size."""
    own = np.flatnonzero(is_in)
    levels, first, place = np.unique(rows["level"][own], return_index=True, return_inverse=True)
    found = {name: np.bincount(place, rows[name][own]).round(4) for name in ("work", "audited")}
    found |= {name: rows[name][own[first]] for name in ("level", "title", "name")}
    found["order"] = levels if rows["factor"][own[0]] in ("period", "day") else found["work"]
    return {name: column[np.lexsort((levels, found["order"]))] for name, column in found.items()}


def spread_of(rows: Columns) -> Spread:
    """`rows` have the `work` and the `audited` tasks of each period, factor and level of one question."""
    factor, question = rows["factor"], int(rows["question_key"][0])
    periods = _levels(rows, factor == "period")
    n_audited, n_tasks = round(periods["audited"].sum()), periods["work"].sum()
    n_draws = len(set(rows["level"][factor == "cluster"].tolist())) or n_audited
    is_early = ~np.isin(
        rows["period_key"], periods["level"][parts.left_out(periods["work"], periods["audited"], n_draws)]
    )
    spread = Spread(
        question,
        n_audited,
        n_draws,
        {name: _levels(rows, is_early & (factor == name)) for name in sorted(set(factor))},
    )

    # By period. Factors overlap, as a vendor and its workers do, so the largest gap stands for all.
    missed: Floats = np.zeros(len(periods["level"]))
    place = np.searchsorted(periods["level"], rows["period_key"])
    for name, levels in (spread.levels | {"period": periods}).items():
        if levels["title"][0]:
            gaps = np.flatnonzero(parts.left_out(levels["work"], levels["audited"], n_draws))
            is_gap = (factor == name) & np.isin(rows["level"], levels["level"][gaps])
            missed = np.maximum(missed, np.bincount(place, rows["work"] * is_gap, len(missed)))
            spread.left_out += [
                UnauditedPart(
                    levels["title"][gap],
                    levels["name"][gap],
                    levels["work"][gap],
                    0,
                    name,
                    int(levels["level"][gap]),
                    question,
                )
                for gap in gaps
            ]
    if missed.any():
        rate = min(n_audited / max(n_tasks - missed.sum(), 1), limits.COVERING_AUDIT_TASKS / n_tasks)
        spread.left_out = [each._replace(rate=round(rate, 9)) for each in spread.left_out]
        shares = [
            (question, missed.sum() / n_tasks),
            *zip(periods["level"].tolist(), missed / periods["work"], strict=True),
        ]
        spread.unaudited = [Unaudited(key, round(share, 6)) for key, share in shares if share]
    return spread


def _uneven_levels(audited: Blocks[pd.DataFrame], spreads: list[Spread]) -> pd.DataFrame:
    """Of the factors that an audit must be weighed by, with their bands."""
    factors = [(each, name, levels) for each in spreads for name, levels in each.covered()]
    columns = ["question_key", "factor", "level", "title", "work", "audited", "band", "rank"]
    found = pd.DataFrame(
        [
            (each.question_key, name, *level)
            for each, name, own in factors
            for level in zip(
                *(own[column] for column in columns[2:6]),
                parts.bands_of(own["work"], own["audited"]),
                parts.centred_ranks(own["work"], own["order"]),
                strict=True,
            )
        ],
        columns=columns,
    ).set_index(LEVEL)
    if not factors:
        return found
    trends = named_totals(audited, partial(_rank_sums, ranks=found["rank"]))[0]
    sums = dict(zip(trends.index, trends.to_numpy().tolist(), strict=True))
    uneven = [
        (each.question_key, name)
        for each, name, own in factors
        if parts.is_uneven(own["work"], own["audited"], each.n_draws, is_by_day=name == "day")
        or parts.is_quota(own["work"], own["audited"])
        or parts.has_trend(*sums[each.question_key, name], n_draws=each.n_draws, is_by_day=name == "day")  # type: ignore[misc]
    ]
    has_bands = found.groupby(FACTOR)["band"].transform("max") > 0
    return found[pd.MultiIndex.from_frame(found.index.to_frame()[FACTOR]).isin(uneven) & has_bands]


def _rank_sums(rows: pd.DataFrame, ranks: "pd.Series[float]") -> Iterator[tuple[int, pd.DataFrame]]:
    own = task_sums(rows, ranks, [*FACTOR, "task_key"])
    yield 0, pd.DataFrame({"n": 1.0, "total": own, "squares": own**2}).groupby(FACTOR).sum()


def _audit(spread: Spread, weighed: pd.DataFrame | None, is_accepted: bool) -> Audit:
    """`weighed` has the `level_sums` of an audit with weights."""
    n_effective, signs = float(spread.n_audited), []
    if weighed is not None:
        total, squares = weighed.xs("period", level="factor").to_numpy().sum(0)
        n_effective = total**2 / squares
    for name in SIGNS:
        levels = spread.levels[name]
        n = levels["audited"]
        if weighed is not None:
            n = (
                weighed.xs(name, level="factor")["weight"]
                .droplevel(0)
                .reindex(levels["level"], fill_value=0)
                .to_numpy()
            )
        n = n * (min(n_effective, spread.n_draws) / n.sum())
        signs.append(list(map(Alike, levels["level"].tolist(), n.tolist(), levels["work"].tolist())))
    difference = audit_difference(*signs)
    return with_panels(
        Audit(
            spread.question_key,
            spread.n_audited,
            not difference or is_accepted,
            difference in (None, OTHER_MIX) or is_accepted,
            difference,
            n_effective=round(n_effective, 3),
            is_clustered="cluster" in spread.levels,
        ),
        *(
            dict(zip(own["level"].tolist(), own["audited"].tolist(), strict=True)) if own else {}
            for own in map(spread.levels.get, ("experts", "ahead", "upheld", "split", "sided"))
        ),
    )


def with_panels(
    audit: Audit, experts: Counts, ahead: Counts, upheld: Counts, split: Counts, sided: Counts
) -> Audit:
    """Audited tasks by their experts, by their label's lead, and by their experts if the verdict stood.

    The last two are by expert: the tasks on which they were split, and those where this one gave the verdict.
    """
    n, n_alone = audit.n_audited, experts.get(1, 0)
    n_paired, n_upheld = n - n_alone, sum(upheld.values())
    # A second expert who is called where the first overrules the workers sees only the doubtful labels.
    gap = upheld.get(1, 0) / max(n_alone, 1) - (n_upheld - upheld.get(1, 0)) / max(n_paired, 1)
    error = sqrt(n_upheld * (n - n_upheld) / max(n * n_alone * n_paired, 1))
    usual = sum(sided.values()) / max(sum(split.values()), 1)
    z = sqrt(limits.UNEQUAL_EXPERTS_Z**2 + 2 * log(max(len(split) / 2, 1)))
    return audit._replace(
        has_unequal_experts=any(
            abs(sided.get(each, 0) - usual * k) > z * sqrt(usual * k / 2) for each, k in split.items()
        ),
        n_paired=round(n_paired),
        is_paired_on_dispute=bool(n_alone and n_paired and gap > limits.AUDIT_Z * error),
        panel_share=(n_paired - experts.get(2, 0)) / n,
        tied_share=ahead.get(0, 0) / n,
        narrow_share=ahead.get(1, 0) / n,
        clear_share=ahead.get(2, 0) / n,
    )
