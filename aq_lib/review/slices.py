"""Each value of a slice against the others. The rest is the mean of their figures, weighed by tasks.

A slice is not marked for its tasks: for another mix of classes, or for another mix of the other slices.
"""

from collections.abc import Iterable, Iterator, Mapping
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import catalogue, limits
from ..figures import Finding, Scope
from ..stats.contrasts import within_others
from ..stats.intervals import normal_quantile, z_of
from ..words import figure, rounded

HEADLINES = {(each.comparison, each.metric): each for each in catalogue.HEADLINES.values()}
SHOWN = [
    ("votes", "prevalence"),
    ("votes", "vote_share"),
    ("expert_vs_expert", "expert_agreement"),
    *HEADLINES,
]
FIGURE = ("question_key", "comparison", "metric", "label_key")
# What the answers are, and not how good.
LEVELS = ("prevalence", "vote_share", "mean_rating", "position_bias")
# These follow the number of raters, or say what alpha does, and so are only shown.
UNTESTED = ("icc", "icc_of_mean")
# A rare class or a narrow range lowers a figure that allows for chance, and a hard class lowers a plain one.
# So a difference counts only if a figure of the other sort agrees. Each is here with its comparison, if not
# the same.
WITNESSES: Mapping[tuple[str, str | None], tuple[str, ...]] = {
    ("percent_agreement", "votes"): ("fleiss_kappa", "krippendorff_alpha", "ordinal_alpha"),
    ("fleiss_kappa", "votes"): ("consistency", "credibility"),
    ("balanced_accuracy", None): ("accuracy", "mcc"),
    ("rmse", None): ("closeness",),
    ("rmse", "vote_vs_verdict"): ("ordinal_alpha", "interval_alpha"),
    (catalogue.ERRORS, None): ("micro_f1",),
    (catalogue.ERRORS, "vote_vs_verdict"): ("jaccard_alpha", "masi_alpha"),
}
# These need a witness only where the mix is seen to differ.
PLAIN = ("credibility", "accuracy")
MIX, OTHERS = "its mix of answers", "its mix of the other slices"
MAX_WIDENING = 100


class Sliced(NamedTuple):
    scope_key: int
    comparison: str
    metric: str
    label_key: int | None = None
    value: float = nan
    n: int = 0
    ci_low: float = nan
    ci_high: float = nan
    difference: float = nan
    is_different: bool = False
    # Whether the difference is taken within the other slices.
    is_adjusted: bool = False
    # What else could explain a difference that is not marked.
    confounder: str | None = None

    @property
    def is_behind(self) -> bool:
        headline = HEADLINES.get((self.comparison, self.metric))
        return (
            bool(headline and headline.role)
            and self.label_key is None
            and catalogue.sign_of(self.metric) * self.difference < 0
        )

    @property
    def is_weak(self) -> bool:
        return self.is_behind and self.is_different


def compared(rows: pd.DataFrame, crossed: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """`rows` are metrics, each with its scope's `project`, `question_key` and `slice`.

    `crossed` has the scopes of two values, and the number of answers that they share.
    """
    names = pd.MultiIndex.from_frame(rows[["comparison", "metric"]])
    is_witness = rows["metric"].isin([metric for metric, _ in WITNESSES]) & rows["label_key"].isna()
    rows = rows.assign(is_shown=names.isin(SHOWN))[(names.isin(SHOWN) | is_witness) & rows["value"].notna()]
    if rows.empty:
        return rows
    rows = _against_the_rest(rows.fillna({"label_key": 0}).reset_index(drop=True), confidence)
    is_plain = _is_clear(rows, rows["widening"]) & (
        rows["metric"].map(catalogue.sign_of) * rows["difference"] < 0
    )
    rows = _within_other_slices(rows, crossed, z_of(confidence))
    is_different, is_of_mix = _is_clear(rows, rows["widening"]), _may_be_of_mix(rows)
    # Consistency rests on the workers' skills, which hard tasks lower everywhere. Alone, it shows nothing.
    is_told = is_different & is_of_mix & (rows["metric"] != "consistency")
    confounder = pd.Series(
        np.select([is_told, is_plain & ~is_different & rows["is_entangled"]], [MIX, OTHERS], "")
    )
    return rows.assign(
        is_different=is_different & ~is_of_mix,
        confounder=confounder.where(confounder != ""),
        label_key=rows["label_key"].where(rows["label_key"] != 0),
    )[rows["is_shown"]]


def _is_clear(rows: pd.DataFrame, widening: "pd.Series[float] | float") -> "pd.Series[bool]":
    return rows["is_tested"] & ((rows["difference"].abs() - rows["margin"] * widening).round(10) > 0)


def _against_the_rest(rows: pd.DataFrame, confidence: float) -> pd.DataFrame:
    n, value, peers = rows["n"], rows["value"], [rows[name] for name in (*FIGURE, "slice")]

    def of_rest(values: "pd.Series[float]") -> "pd.Series[float]":
        return values.groupby(peers).transform("sum") - values

    n_rest = of_rest(n).where(lambda found: found > 0)
    difference = value - of_rest(n * value) / n_rest
    below, above = value - rows["ci_low"], rows["ci_high"] - value
    rest_below, rest_above = (np.sqrt(of_rest((n * side) ** 2).abs()) / n_rest for side in (below, above))
    # Bonferroni: all of a project's tests share the chance of a false mark. Two values are one test.
    is_tested = (np.minimum(n, n_rest) >= limits.THIN_TASKS) & ~rows["metric"].isin(UNTESTED)
    tests = (
        pd.Series((is_tested & rows["is_shown"]) * np.where(n.groupby(peers).transform("size") == 2, 0.5, 1))
        .groupby(rows["project"])
        .transform("sum")
    )
    return rows.assign(
        difference=difference,
        margin=np.where(difference > 0, np.hypot(below, rest_above), np.hypot(above, rest_below)),
        is_tested=is_tested,
        widening=normal_quantile(limits.SLICE_FALSE_RATE / 2 / np.maximum(tests, 1)) / z_of(confidence),
    )


def _within_other_slices(rows: pd.DataFrame, crossed: pd.DataFrame, z: float) -> pd.DataFrame:
    """Figures of quality are adjusted where that matters. A level, such as a label's share, is not."""
    difference, margin, is_entangled = (
        rows["difference"].to_numpy(copy=True),
        rows["margin"].to_numpy(copy=True),
        np.zeros(len(rows), bool),
    )
    adjusted = rows[~rows["metric"].isin(LEVELS) & rows["scope_key"].isin(crossed["n_all"])]
    for _, question in adjusted.groupby("question_key"):
        table = crossed[crossed["n_all"].isin(question["scope_key"])].pivot_table(
            "n", "n_among", "n_all", "sum", 0
        )
        for _, own in question.sort_values("scope_key").groupby(list(FIGURE)):
            shared, places = (
                table.loc[own["scope_key"], own["scope_key"]].to_numpy(float),
                own.index.to_numpy(),
            )
            within, times = within_others(own["value"].to_numpy(float), shared, pd.factorize(own["slice"])[0])
            is_entangled[places] = times >= limits.CONFOUNDED_WIDENING
            is_moved = np.abs(within - difference[places]) > limits.NOTABLE_ADJUSTMENT * margin[places] / z
            # Where two slices all but coincide, the plain difference stands, and shows nothing.
            is_known = times < MAX_WIDENING
            difference[places] = np.where(is_moved & is_known, within, difference[places])
            margin[places] *= np.where(is_moved | is_entangled[places], times, 1)
    is_adjusted = np.abs(difference - rows["difference"]) > 0
    return rows.assign(
        difference=difference, margin=margin, is_entangled=is_entangled, is_adjusted=is_adjusted
    )


def _may_be_of_mix(rows: pd.DataFrame) -> "pd.Series[bool]":
    """Whether a difference lacks a witness: a figure that a mix of classes moves another way."""
    has_other_mix = (
        (rows["metric"].isin(LEVELS) & _is_clear(rows, 1)).groupby(rows["scope_key"]).transform("any")
    )
    leans = (
        np.sign(rows["difference"])
        * _is_clear(rows, 1)
        * np.where(rows["metric"].isin(["rmse", catalogue.ERRORS]), -1, 1)
    )
    lean_of = dict(
        zip(rows[["scope_key", "comparison", "metric"]].itertuples(False, None), leans, strict=True)
    )
    found = []
    for scope, comparison, metric, lean, is_mixed in zip(
        rows["scope_key"], rows["comparison"], rows["metric"], leans, has_other_mix, strict=True
    ):
        places = [
            (scope, own or comparison, name)
            for (name, own), metrics in WITNESSES.items()
            if metric in metrics and (is_mixed or metric not in PLAIN)
        ]
        witness = next((lean_of[place] for place in places if place in lean_of), lean)
        found.append(witness != lean)
    return pd.Series(found, rows.index, bool)


def weakest_slice(weak: Iterable[tuple[Scope, Sliced]]) -> Iterator[Finding]:
    ordered = sorted(
        (
            -abs(rounded(row.difference)),
            scope.slice,
            scope.slice_value,
            HEADLINES[row.comparison, row.metric].title.lower(),
            row,
        )
        for scope, row in weak
    )
    for _, name, value, title, row in ordered[:1]:
        rest = (
            f"which is {figure(abs(row.difference))} {'less' if row.difference < 0 else 'more'} than the "
            "rest has on like tasks"
            if row.is_adjusted
            else f"against {figure(row.value - row.difference)} for the rest"
        )
        yield Finding(
            "weak_slice",
            f'The weakest slice is {name} "{value}": {title} is {figure(row.value)}, {rest}.',
            "Start with that slice; aq_slices has the others.",
        )


def entangled_slice(entangled: Iterable[tuple[Scope, Sliced]]) -> Iterator[Finding]:
    ordered = sorted(
        (rounded(row.difference), scope.slice, scope.slice_value, row.confounder) for scope, row in entangled
    )
    for _, name, value, confounder in ordered[:1]:
        yield Finding(
            "slices_not_comparable",
            f'The figures of {name} "{value}" differ from the rest, but so does {confounder}, and the '
            "two cannot be told apart.",
            "Give each side some of the same tasks before you compare them.",
        )
