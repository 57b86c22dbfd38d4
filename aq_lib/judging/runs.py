"""Each run of a model, beside what the people and the expert said of its task.

A task counts once, so each of a model's runs on it has a `share`. Scores against the people start with
`verdict_`, and those against the expert with `expert_`.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..kinds.kind import Kind
from ..people.seen import pairs_in
from ..settings import Asked

# The label key of a run that gave no usable answer.
BLANK = 0
TURN = ["task_key", "worker_key"]


class Runs(NamedTuple):
    models: pd.DataFrame
    # The people's votes on those tasks, as they were submitted, in the order of the tasks.
    votes: pd.DataFrame


def runs_of(rows: pd.DataFrame, kind: Kind, asked: dict[int, Asked]) -> Runs:
    """`rows` are those of int_aq__answers that are evaluated. Later rounds count only in `self_agreement`."""
    models = rows[rows["is_model"]]
    n_runs, n_alike = (
        models.groupby(keys)["round"].transform("size") for keys in (TURN, [*TURN, "label_key"])
    )
    models = models.assign(self_agreement=(n_alike - 1) / (n_runs - 1).where(n_runs > 1))
    models["self_agreement"] = models.groupby(TURN)["self_agreement"].transform("mean")
    models = models[models["round"] == 1].reset_index(drop=True)
    models = models.astype(dict.fromkeys(["truth_key", "verdict_key", "rating", "true_rating"], float))
    for name in ("is_random", "is_balanced", "is_picked"):
        models[name] = models[name].astype("boolean").fillna(False).astype(bool)
    models["share"] = 1 / models.groupby(TURN)["round"].transform("size")
    votes = rows[rows["is_as_submitted"] & rows["task_key"].isin(models["task_key"])]
    votes = votes.sort_values(["task_key", "worker_key"], ignore_index=True).astype({"rating": float})
    moments = votes.assign(square=votes["rating"] ** 2).groupby("task_key")[["rating", "square"]].mean()
    task = models["task_key"]
    models["n_votes"] = task.map(votes.groupby("task_key").size()).fillna(0)
    models["mean"], models["mean_square"] = task.map(moments["rating"]), task.map(moments["square"])
    scores = _near(models, votes, kind, asked) if kind.likeness else _equal(models, votes)
    return Runs(models.assign(**scores), votes)


def _equal(models: pd.DataFrame, votes: pd.DataFrame) -> dict[str, "pd.Series[float]"]:
    """Each vote is held out in turn, and the labels that then lead share the verdict."""
    counts = votes.groupby(["task_key", "label_key"]).size()
    behind = counts.groupby(level=0).transform("max") - counts
    top, n_first, n_second = (
        models["task_key"].map(each.groupby(level=0).agg(how))
        for each, how in ((counts, "max"), (behind == 0, "sum"), (behind == 1, "sum"))
    )

    def n_for(key: str) -> "pd.Series[float]":
        places = pd.MultiIndex.from_arrays([models["task_key"], models[key].fillna(BLANK).astype("int64")])
        return pd.Series(counts.reindex(places, fill_value=0).to_numpy(float), models.index)

    n, own = models["n_votes"].where(models["n_votes"] > 0), n_for("label_key")
    # Without one of its votes, a lone leader is level with those that were one behind.
    upheld = (top / (n_second + 1)).where(n_first == 1, 0)
    of_leader = (n - n_first * top) / n_first + upheld.where(n_first == 1, top)
    return {
        "verdict_model": of_leader.where(own == top, upheld * (own == top - 1) * (own > 0)) / n,
        "verdict_human": (upheld / n).where(n > 1),
        "expert_model": (models["label_key"] == models["truth_key"]).astype(float),
        "expert_human": n_for("truth_key") / n,
    }


def _near(
    models: pd.DataFrame, votes: pd.DataFrame, kind: Kind, asked: dict[int, Asked]
) -> dict[str, "pd.Series[float]"]:
    """Answers that are hardly ever equal: a model and a person are each set against every other person."""

    def likeness(rows: pd.DataFrame, reference: str, given: str) -> "pd.Series[float]":
        found, known = pd.Series(0.0, rows.index), rows.dropna(subset=[reference, given])
        for question, own in known.groupby("question_key"):
            found[own.index] = kind.compare_texts(
                list(own[reference]), list(own[given]), asked[int(str(question))]
            )
        return found

    task, theirs = models["task_key"], votes[["question_key", "task_key", "text"]]
    crossed = models[["task_key", "text"]].reset_index().merge(theirs, on="task_key", suffixes=("_model", ""))
    one, other = np.hstack([np.zeros((2, 0), np.int64), *pairs_in(votes["task_key"].to_numpy())])
    pairs = theirs.iloc[one].reset_index(drop=True).assign(other=votes["text"].to_numpy()[other])
    audited = theirs.merge(models[["task_key", "true_text"]].dropna().drop_duplicates("task_key"))
    both_ways = (likeness(pairs, "text", "other") + likeness(pairs, "other", "text")) / 2
    return {
        "verdict_model": likeness(crossed, "text", "text_model").groupby(crossed["index"]).mean(),
        "verdict_human": task.map(both_ways.groupby(pairs["task_key"]).mean()),
        "expert_model": likeness(models, "true_text", "text"),
        "expert_human": task.map(likeness(audited, "true_text", "text").groupby(audited["task_key"]).mean()),
    }
