"""The sums on which a judge is scored: groups of tasks on which it did alike, and a person in its place."""

from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd

from ..kinds.graded.answers import scopes_of
from ..kinds.kind import Kind
from ..records import stacked
from .design import EXPERT, PEOPLE
from .runs import BLANK, Runs

SINGLE_VOTE = "single_vote"
# The reference of the cells that hold every answer once, beside the labels of the two samples.
EVERY_ANSWER = "none"
KEYS = ["reference_key", "model_key", "verdict_key"]
VALUES = [
    *("model_score", "human_score", "model_value", "reference_value"),
    *("human_value", "human_square", "human_product", "reference_square"),
    *("weight", "verdict_weight", "bundle"),
]
CELLS = (
    dict.fromkeys(["scope_key", "worker_key", *KEYS], "integer")
    | dict.fromkeys([*VALUES, "n_alike"], "double")
    | {"reference": "string"}
)


def sharing_judges(runs: Runs) -> frozenset[int]:
    """Those that meet several people on some task."""
    return frozenset(runs.models["worker_key"][runs.models["n_votes"] > 1].tolist())


def checks_of(runs: Runs, kind: Kind, sharing: Collection[int]) -> pd.DataFrame:
    """A row per run and reference that it has."""
    rows = runs.models.assign(
        model_key=runs.models["label_key"],
        model_value=runs.models["rating"],
        human_value=runs.models["mean"],
        human_square=runs.models["mean_square"],
        bundle=runs.models["bundle_0"].astype(float).where(runs.models["bundle_0"] >= 0),
    )
    voted, audited = (rows[rows[f"{name}_weight"].notna()] for name in (PEOPLE, EXPERT))
    n, mean, square, truth = voted["n_votes"], voted["mean"], voted["mean_square"], audited["true_rating"]
    is_single = (n == 1) & voted["worker_key"].isin(sharing) & kind.is_choice
    others = (n - 1).where(n > 1)
    voted = voted.assign(
        reference=np.where(is_single, SINGLE_VOTE, PEOPLE),
        reference_key=voted["verdict_key"],
        reference_value=mean,
        # The moments of the mean of the others, as each person is held out.
        human_product=(n * mean**2 - square) / others,
        reference_square=((n - 2) * n * mean**2 + square) / others**2,
    )
    audited = audited.assign(
        reference=EXPERT,
        reference_key=audited["truth_key"],
        reference_value=truth,
        human_product=audited["mean"] * truth,
        reference_square=truth**2,
    )
    found = stacked(
        own.assign(
            model_score=own[f"{name}_model"], human_score=own[f"{name}_human"], weight=own[f"{name}_weight"]
        )
        for name, own in ((PEOPLE, voted), (EXPERT, audited))
    ).assign(verdict_weight=np.nan)
    return found.assign(**dict.fromkeys(KEYS, np.nan)) if kind.likeness else found


def in_scopes(rows: pd.DataFrame, with_slices: bool = True) -> Iterator[pd.DataFrame]:
    names = [
        name for name in rows.columns if name in ("question_key", "period_key") or name.startswith("slice_")
    ]
    return (
        rows.assign(scope_key=scope)
        for scope in scopes_of({name: rows[name].to_numpy() for name in names}, with_slices)
    )


def cells_of(runs: Runs, kind: Kind, sharing: Collection[int]) -> pd.DataFrame:
    rows = runs.models
    given = rows.assign(
        reference=EVERY_ANSWER,
        model_key=rows["label_key"],
        reference_key=rows["truth_key"].where(rows["expert_weight"].notna()),
        verdict_key=rows["verdict_key"].mask(rows["is_picked"]),
        weight=rows["expert_weight"],
    )
    # Only single labels have shares.
    scoped = [
        *in_scopes(checks_of(runs, kind, sharing)),
        *(in_scopes(given, False) if kind.is_choice else ()),
    ]
    keys = [name for name in CELLS if name != "n_alike"]
    return stacked(
        own.groupby([name for name in keys if name in own], dropna=False)["share"]
        .sum()
        .reset_index(name="n_alike")
        for own in scoped
    )


def turnout_sums(runs: Runs) -> Iterator[tuple[int, pd.DataFrame]]:
    """By question, scope and model. A period's tasks are also counted apart from those of other scopes."""
    rows, share = runs.models, runs.models["share"]
    terms = {
        "n_asked": share,
        "n_answered": share * (rows["label_key"] != BLANK),
        "n_repeated": share * rows["self_agreement"].notna(),
        "n_agreeing": share * rows["self_agreement"].fillna(0),
    }
    for own in in_scopes(rows.assign(**terms)):
        own["n_in_period"] = share * (own["scope_key"] == own["period_key"])
        yield 0, own.groupby(["question_key", "scope_key", "worker_key"])[[*terms, "n_in_period"]].sum()
