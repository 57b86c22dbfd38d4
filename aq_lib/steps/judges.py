"""The part of the metrics' step that scores the models."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..engines import Engine, Part, Table
from ..figures import Estimate, Scope
from ..kinds import KINDS
from ..records import frame, grouped, schema_of, stacked
from ..review.judges import NO, JudgeLabel, JudgeScores, judged, worst_judge
from ..sampling.allowances import stretched
from ..settings import Settings
from ..stats.arrays import groups
from ..stats.intervals import wilson, z_of
from ..stats.judge_scores import judge_scores

MODEL = ["scope_key", "worker_key"]
AGAINST = [*MODEL, "reference"]
KEYS = ["reference_key", "model_key", "verdict_key"]
VALUES = [
    *("model_score", "human_score", "model_value", "reference_value"),
    *("human_value", "human_square", "human_product", "reference_square"),
    *("weight", "bundle"),
]
LABELS = (
    schema_of(JudgeLabel)
    | {"reference": "string", "n": "bigint"}
    | dict.fromkeys(
        ["precision", "recall", "recall_ci_low", "recall_ci_high", "value", "ci_low", "ci_high"], "double"
    )
)
# The reference of the rows that hold every answer once.
EVERY_ANSWER = "none"
# Corrects the shares of each group of strata.
Correct = Callable[[pd.DataFrame, list[str]], pd.DataFrame]


class Found(NamedTuple):
    scores: list[JudgeScores]
    models: list[tuple[int, int]]
    # These are of single labels alone, and so small: every answer, and the answers that are checked.
    given: list[pd.DataFrame]
    checked: list[pd.DataFrame]
    # The scopes whose tasks are in clusters.
    clustered: list[int]

    def __add__(self, other: Any) -> "Found":
        return Found(*(own + more for own, more in zip(self, other, strict=True)))


def score_judges(
    engine: Engine, settings: Settings, cells: Table, scopes: Sequence[Scope], correct: Correct
) -> tuple[list[Part], list[Estimate]]:
    """The judges' parts, and the worst judge of each scope."""
    z, by_key = z_of(settings.confidence), {scope.scope_key: scope for scope in scopes}
    choices = [scope.scope_key for scope in scopes if KINDS[scope.kind].is_choice and not scope.slice]
    prepare = partial(_of_block, z=z, scopes=list(by_key), choices=choices)
    blocks = engine.split([engine.select(cells, [*AGAINST, *KEYS, *VALUES, "n"])], prepare, "scope_key")
    found = blocks.total(lambda own: own, Found([], [], [], [], []))
    scores = [each for own in grouped(found.scores, lambda each: each[:2]).values() for each in judged(own)]
    mains = grouped((each for each in scores if each.is_main), lambda each: each.scope_key)
    n_models = Counter(scope for scope, _ in found.models)
    worst = [each for scope, n in n_models.items() for each in worst_judge(scope, mains[scope], n)]
    given = stacked(found.given)
    effects = frame(scores, JudgeScores)[[*AGAINST, "design_effect"]]
    labels = (
        _labels(given, pd.concat(found.checked), effects, found.clustered, correct, z)
        if len(given)
        else given
    )
    return [
        Part.of("judges", _with_weak_slices(scores, by_key), JudgeScores),
        Part("judge_labels", labels, LABELS),
    ], worst


def _of_block(cells: pd.DataFrame, z: float, scopes: list[int], choices: list[int]) -> Found:
    cells = cells[cells["scope_key"].isin(scopes)].astype(dict.fromkeys([*KEYS, *VALUES], float))
    given, checked = cells[cells["reference"] == EVERY_ANSWER], cells[cells["reference"] != EVERY_ANSWER]
    scores = [
        JudgeScores(int(own["scope_key"][0]), int(own["worker_key"][0]), own["reference"][0])._replace(
            **judge_scores(own, z)
        )
        for own in groups(checked.sort_values(AGAINST), AGAINST)
    ]
    models = list(given[MODEL].drop_duplicates().itertuples(index=False, name=None))
    given, checked = (
        rows[rows["scope_key"].isin(choices)]
        .groupby([*AGAINST, *KEYS, "weight"], as_index=False, dropna=False)[["n"]]
        .sum()
        for rows in (given, checked)
    )
    return Found(
        scores, models, [given], [checked], cells["scope_key"][cells["bundle"].notna()].unique().tolist()
    )


def _with_weak_slices(scores: Sequence[JudgeScores], scopes: Mapping[int, Scope]) -> Iterator[JudgeScores]:
    unfit = (each for each in scores if scopes[each.scope_key].slice and each.can_stand_in == NO)
    weak = grouped(unfit, lambda each: (each.worker_key, each.reference))
    for each in scores:
        if scopes[each.scope_key].is_whole_project:
            names = sorted(
                (scopes[own.scope_key].slice, scopes[own.scope_key].slice_value) for own in weak[each[1:3]]
            )
            yield each._replace(weak_slices=", ".join(f"{name} {value}" for name, value in names) or None)
        elif not scopes[each.scope_key].slice:
            yield each


def _labels(
    given: pd.DataFrame,
    checked: pd.DataFrame,
    effects: pd.DataFrame,
    clustered: Sequence[int],
    correct: Correct,
    z: float,
) -> pd.DataFrame:
    """A row per scope, model, reference and label that the model or its references ever use."""

    def counts(rows: pd.DataFrame, keys: list[str], label: str, name: str) -> pd.DataFrame:
        return (
            rows.groupby([*keys, label])["n"]
            .sum()
            .rename(name)
            .rename_axis([*keys, "label_key"])
            .reset_index()
        )

    own, due = counts(given, MODEL, "model_key", "n_given"), counts(checked, AGAINST, "reference_key", "n")
    used = pd.concat([rows[["worker_key", "label_key"]] for rows in (own, due)]).drop_duplicates()
    rows = own.groupby(MODEL)["n_given"].sum().rename("n_tasks").reset_index().merge(used)
    # A model's shares are corrected as the verdicts' are, by the experts' sample and by the people's.
    strata = pd.concat(
        given.assign(reference=name, audit_key=given[key], verdict_key=given["model_key"].astype(int)).assign(
            weight=given["weight"] if name == "expert" else 1.0
        )
        for name, key in (("expert", "reference_key"), ("verdict", "verdict_key"))
    )
    strata = (
        strata.groupby([*AGAINST, "verdict_key", "audit_key", "weight"], dropna=False)["n"]
        .sum()
        .rename("n_tasks")
        .reset_index()
    )
    weighed = checked.assign(n=checked["n"] * checked["weight"])
    found = [
        checked[AGAINST].drop_duplicates().merge(effects),
        own,
        due,
        counts(weighed, AGAINST, "reference_key", "n_due"),
        counts(weighed, AGAINST, "model_key", "n_assigned"),
        counts(weighed[weighed["model_key"] == weighed["reference_key"]], AGAINST, "model_key", "n_right"),
        correct(strata, AGAINST).drop(columns="n", errors="ignore"),
    ]
    for more in found:
        if len(more):
            rows = rows.merge(more, how="left")
    n, n_given, n_due, n_assigned, n_right, effect = (
        rows.reindex(columns=[name])[name].fillna(0)
        for name in ("n", "n_given", "n_due", "n_assigned", "n_right", "design_effect")
    )
    recall = n_right / n_due
    low, high = (np.clip(wilson(recall, n.where(n > 0) / effect, side), 0, 1) for side in (-z, z))
    # The corrected share has allowed for the weights, but not for clusters.
    is_clustered = rows["scope_key"].isin(clustered)
    return stretched(rows, np.sqrt(effect).where(is_clustered, 1)).assign(
        n=n,
        share=n_given / rows["n_tasks"],
        precision=n_right / n_assigned,
        recall=recall,
        recall_ci_low=low,
        recall_ci_high=high,
    )
