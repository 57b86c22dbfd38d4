"""How a sample of checks lies over each question's work, from the rows of stg_aq__audit_parts.

An audit is such a sample, and so are the reviews. Here both are called an audit, and what they check a task.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from .. import limits
from ..blocks import Blocks
from ..figures import Checked, Unaudited, UnauditedPart
from ..stats.arrays import Columns, Flags, Floats, groups
from ..stats.sums import named_totals
from . import parts
from .weights import FACTOR, LEVEL, level_sums, raked, task_sums

PLACE = ["question_key", "delivery_key", "period_key", "factor", "level", "title", "name"]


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
class Sample:
    spreads: list[Spread] = field(default_factory=list)
    # Of each delivery that it has reached, whose scope stands for the question.
    of_deliveries: list[Spread] = field(default_factory=list)
    # Those of `raked`, and their `level_sums` by question, where it is uneven.
    log_weights: "pd.Series[float] | None" = None
    weighed: dict[object, pd.DataFrame] = field(default_factory=dict)
    weighed_by: dict[object, str] = field(default_factory=dict)
    # The `work` and the `audited` tasks, with the columns of PLACE.
    sums: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def left_out(self) -> list[UnauditedPart]:
        return [part for each in self.spreads + self.of_deliveries for part in each.left_out]

    @property
    def unaudited(self) -> list[Unaudited]:
        """A delivery's periods are no scopes."""
        of_deliveries = (share for each in self.of_deliveries for share in each.unaudited[:1])
        return [*(share for each in self.spreads for share in each.unaudited), *of_deliveries]

    def checked(self) -> Iterator[Checked]:
        """Unequal weights leave more of a delivery unknown than the count of its checks says."""
        if not self.of_deliveries:
            return
        own = self.sums[
            (self.sums["level"] == self.sums["delivery_key"]) & self.sums["factor"].str.startswith("slice")
        ]
        rows = own.groupby(LEVEL)[["work", "audited"]].sum().query("audited > 0")
        worth = rows["audited"]
        if self.weighed:
            sums = pd.concat(self.weighed.values()).reindex(rows.index)
            worth = (sums["weight"] ** 2 / sums["squares"]).fillna(worth)
        shares = (worth / rows["work"]).where(rows["audited"] < rows["work"] - 0.01, 1).round(6)
        yield from map(Checked, rows.index.get_level_values("level").tolist(), shares.tolist())


def sample_of(rest: pd.DataFrame, audited: Blocks[pd.DataFrame]) -> Sample:
    """`rest` has the sums of the tasks that are not audited."""
    sums = named_totals(audited, lambda rows: [(0, _summed(rows))])
    if not sums:
        return Sample()
    rows = pd.concat([sums[0].assign(audited=sums[0]["work"]), _summed(rest).assign(audited=0.0)])
    rows = rows.groupby(PLACE).sum().round(6).reset_index()
    spreads = {
        int(own["question_key"][0]): spread_of(own)
        for own in groups(rows, ["question_key"])
        if own["audited"].any()
    }
    of_deliveries = [
        spread_of(own | {"question_key": own["delivery_key"]}, whole.n_draws / whole.n_audited)
        for own in groups(_dividing_deliveries(rows), ["delivery_key"])
        if own["audited"].any() and (whole := spreads[own["question_key"][0]])
    ]
    uneven = _uneven_levels(audited, list(spreads.values()), _uneven_within(of_deliveries, rows))
    logs = raked(audited, uneven) if len(uneven) else None
    return Sample(
        list(spreads.values()),
        of_deliveries,
        logs,
        {} if logs is None else dict(iter(level_sums(audited, logs).groupby("question_key"))),
        {key: " and ".join(sorted(set(own))) for key, own in uneven.groupby("question_key")["title"]},
        rows,
    )


def _dividing_deliveries(rows: pd.DataFrame) -> pd.DataFrame:
    """A factor with one level in a delivery leaves nothing of it out."""
    own = rows[rows["delivery_key"] > 0]
    levels = own.groupby(["delivery_key", "factor"])["level"]
    return own[(own["factor"] == "period") | (levels.transform("min") < levels.transform("max"))]


def _summed(rows: pd.DataFrame) -> pd.DataFrame:
    """Only a part of the work has a title."""
    rows = rows.fillna({"title": "", "name": "", "delivery_key": 0})
    rows = rows.astype({"title": object, "name": object, "n_tasks": float, "delivery_key": "int64"})
    return rows.groupby(PLACE)["n_tasks"].sum().to_frame("work")


def _levels(rows: Columns, is_in: Flags) -> Columns:
    """Periods and days are in the order of time, and other levels in that of their size."""
    own = np.flatnonzero(is_in)
    levels, first, place = np.unique(rows["level"][own], return_index=True, return_inverse=True)
    found = {name: np.bincount(place, rows[name][own]).round(4) for name in ("work", "audited")}
    found |= {name: rows[name][own[first]] for name in ("level", "title", "name")}
    found["order"] = levels if rows["factor"][own[0]] in ("period", "day") else found["work"]
    return {name: column[np.lexsort((levels, found["order"]))] for name, column in found.items()}


def spread_of(rows: Columns, draws_per_task: float = 1) -> Spread:
    """`rows` have the `work` and the `audited` tasks of each period, factor and level of one question."""
    codes, names = pd.factorize(rows["factor"], sort=True)
    of_factor, question = (
        {name: codes == code for code, name in enumerate(names)},
        int(rows["question_key"][0]),
    )
    periods = _levels(rows, of_factor["period"])
    n_audited, n_tasks = round(periods["audited"].sum()), periods["work"].sum()
    n_draws = (
        len(set(rows["level"][of_factor.get("cluster", slice(0))].tolist())) or n_audited * draws_per_task
    )
    is_early = ~np.isin(
        rows["period_key"], periods["level"][parts.left_out(periods["work"], periods["audited"], n_draws)]
    )
    spread = Spread(
        question,
        n_audited,
        n_draws,
        {name: _levels(rows, is_early & is_own) for name, is_own in of_factor.items()},
    )

    # By period. Factors overlap, as a vendor and its workers do, so the largest gap stands for all.
    missed: Floats = np.zeros(len(periods["level"]))
    place = np.searchsorted(periods["level"], rows["period_key"])
    for name, levels in (spread.levels | {"period": periods}).items():
        if levels["title"][0]:
            gaps = np.flatnonzero(parts.left_out(levels["work"], levels["audited"], n_draws))
            if not len(gaps):
                continue
            is_gap = of_factor[name] & np.isin(rows["level"], levels["level"][gaps])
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


def _uneven_within(deliveries: list[Spread], rows: pd.DataFrame) -> set[tuple[int, str]]:
    """The questions and factors by which some delivery's audit is uneven. The whole audit may hide that."""
    questions = rows.groupby("delivery_key")["question_key"].first()
    found: set[tuple[int, str]] = set()
    for each in (each for each in deliveries if each.n_audited >= limits.EVIDENCE_MIN_AUDITED):
        question = int(questions[each.question_key])
        found |= {
            (question, name)
            for name, own in each.covered()
            if (question, name) not in found and _is_uneven(each, name, own)
        }
    return found


def _is_uneven(spread: Spread, factor: str, levels: Columns) -> bool:
    work, audited = levels["work"], levels["audited"]
    return parts.is_uneven(work, audited, spread.n_draws, is_by_day=factor == "day") or parts.is_quota(
        work, audited
    )


def _uneven_levels(
    audited: Blocks[pd.DataFrame], spreads: list[Spread], known: set[tuple[int, str]]
) -> pd.DataFrame:
    """Of the factors that an audit must be weighed by, with their bands. Some are `known` to be such."""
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
        if (each.question_key, name) in known
        or _is_uneven(each, name, own)
        or parts.has_trend(*sums[each.question_key, name], n_draws=each.n_draws, is_by_day=name == "day")  # type: ignore[misc]
    ]
    has_bands = found.groupby(FACTOR)["band"].transform("max") > 0
    return found[pd.MultiIndex.from_frame(found.index.to_frame()[FACTOR]).isin(uneven) & has_bands]


def _rank_sums(rows: pd.DataFrame, ranks: "pd.Series[float]") -> Iterator[tuple[int, pd.DataFrame]]:
    own = task_sums(rows, ranks, [*FACTOR, "task_key", "size"])
    n = own.index.get_level_values("size").to_numpy(float)
    yield 0, pd.DataFrame({"n": n, "total": n * own, "squares": n * own**2}).groupby(FACTOR).sum()
