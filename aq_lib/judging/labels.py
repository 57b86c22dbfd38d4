"""A judge's precision, recall and corrected share of each label."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ..records import schema_of, stacked
from ..review.judges import JudgeLabel
from ..sampling.allowances import stretched
from ..sampling.check_sets import BALANCED
from ..stats.bootstrap import Bootstrap
from ..stats.corrected_prevalence import corrected_by_class, with_unanswered
from ..stats.intervals import wilson, z_of
from .design import EXPERT, PEOPLE
from .runs import BLANK

MODEL = ["scope_key", "worker_key"]
AGAINST = [*MODEL, "reference"]
LABELS = (
    schema_of(JudgeLabel)
    | {"reference": "string", "n": "bigint"}
    | dict.fromkeys(
        ["precision", "recall", "recall_ci_low", "recall_ci_high", "value", "ci_low", "ci_high"], "double"
    )
)
# Corrects the shares of each group of strata.
Correct = Callable[[pd.DataFrame, list[str]], pd.DataFrame]


def label_rows(
    given: pd.DataFrame,
    checked: pd.DataFrame,
    about: pd.DataFrame,
    clustered: Sequence[int],
    correct: Correct,
    bootstrap: Bootstrap,
) -> pd.DataFrame:
    """A row per scope, model, reference and label that the model or its references ever use."""

    def counts(rows: pd.DataFrame, keys: list[str], label: str, name: str) -> pd.DataFrame:
        sums = rows[rows[label] != BLANK].groupby([*keys, label])["n"].sum()
        return sums.rename(name).rename_axis([*keys, "label_key"]).reset_index()

    z = z_of(bootstrap.confidence)
    own, due = counts(given, MODEL, "model_key", "n_given"), counts(checked, AGAINST, "reference_key", "n")
    used = pd.concat([rows[["worker_key", "label_key"]] for rows in (own, due)]).drop_duplicates()
    rows = own.groupby(MODEL)["n_given"].sum().rename("n_tasks").reset_index().merge(used)
    weighed = checked.assign(n=checked["n"] * checked["weight"])
    found = [
        checked[AGAINST].drop_duplicates().merge(about[[*AGAINST, "design_effect"]]),
        own,
        due,
        counts(weighed, AGAINST, "reference_key", "n_due"),
        counts(weighed.assign(n=weighed["n"] * weighed["weight"]), AGAINST, "reference_key", "squares"),
        counts(weighed, AGAINST, "model_key", "n_assigned"),
        counts(weighed[weighed["model_key"] == weighed["reference_key"]], AGAINST, "model_key", "n_right"),
        _shares(given, about, correct, bootstrap),
    ]
    for more in found:
        if len(more):
            rows = rows.merge(more, how="left")
    n, n_given, n_due, squares, n_assigned, n_right, effect = (
        rows.reindex(columns=[name])[name].fillna(0)
        for name in ("n", "n_given", "n_due", "squares", "n_assigned", "n_right", "design_effect")
    )
    # A class's cases have weights of their own, and the corrected share has allowed for all. Neither knows
    # clusters.
    effect = effect.where(rows["scope_key"].isin(clustered), 1)
    recall = n_right / n_due
    low, high = (np.clip(wilson(recall, n_due**2 / squares / effect, side), 0, 1) for side in (-z, z))
    return stretched(rows, np.sqrt(effect)).assign(
        n=(n + 1e-6).round(),
        n_tasks=(rows["n_tasks"] + 1e-6).round(),
        share=n_given / rows["n_tasks"],
        precision=n_right / n_assigned,
        recall=recall,
        recall_ci_low=low,
        recall_ci_high=high,
    )


def _shares(given: pd.DataFrame, about: pd.DataFrame, correct: Correct, bootstrap: Bootstrap) -> pd.DataFrame:
    """They are corrected as the verdicts' are, by the experts' sample and by the people's."""
    strata = pd.concat(
        given.assign(reference=name, audit_key=given[key], weight=given[weight].fillna(1))
        for name, key, weight in (
            (EXPERT, "reference_key", "weight"),
            (PEOPLE, "verdict_key", "verdict_weight"),
        )
    )
    strata = strata.assign(verdict_key=strata["model_key"].astype(int))
    counts = (
        strata.groupby([*AGAINST, "verdict_key", "audit_key", "weight"], dropna=False)["n"].sum().round(6)
    )
    found, z = [], z_of(bootstrap.confidence)
    for _, own in counts.reset_index(name="n_tasks").merge(about).groupby(AGAINST):
        is_blank, first, n_all = own["verdict_key"] == BLANK, own.iloc[0], own["n_tasks"].sum()
        if first["drawn"] == BALANCED and own["audit_key"].notna().any():
            shares = corrected_by_class(own, bootstrap).assign(**first[AGAINST])
        else:
            checks = own[is_blank].groupby("audit_key")["n_tasks"].sum()
            shares = correct(own[~is_blank], AGAINST).drop(columns="n", errors="ignore")
            shares = with_unanswered(shares, own["n_tasks"][is_blank].sum() / n_all, n_all, checks, z)
        found.append(with_unanswered(shares, 1 - first["n_asked"] / first["n_due"], n_all, pd.Series(), z))
    return stacked(found)
