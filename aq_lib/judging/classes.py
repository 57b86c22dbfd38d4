"""How often a judge, and a person in its place, finds each class or comes near on each part of a scale."""

from collections.abc import Collection, Iterator, Mapping
from math import inf

import numpy as np
import pandas as pd

from .. import limits
from ..kinds.kind import Kind
from .cells import checks_of
from .design import EXPERT
from .runs import Runs

# By question: the lowest and the highest value that people or experts give.
Ranges = dict[int, tuple[float, float]]
CLASS = ["question_key", "worker_key", "reference", "label_key"]


def ranges_of(runs: Runs) -> Ranges:
    values = pd.concat([runs.votes["rating"], runs.models["true_rating"]])
    questions = pd.concat([rows["question_key"] for rows in (runs.votes, runs.models)]).to_numpy()
    ends = values.groupby(questions).agg(["min", "max"]).dropna()
    return {key: (low, high) for key, low, high in ends.itertuples()}


def joint_ranges(one: Ranges, other: Ranges) -> Ranges:
    both = {key: [each.get(key, (inf, -inf)) for each in (one, other)] for key in one | other}
    return {key: (min(ends)[0], max(high for _, high in ends)) for key, ends in both.items()}


def class_sums(
    runs: Runs, kind: Kind, sharing: Collection[int], ranges: Ranges, keys: Mapping[int, Mapping[str, int]]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The `cases` of each CLASS, and how often each label is `given`. A band's label key is not above 0."""
    checks, given = checks_of(runs, kind, sharing), runs.models
    if kind.is_set:
        given, cases = _members(given, "text", kind, keys), _in_sets(checks, runs.votes, kind, keys)
    else:
        is_scale = checks["reference_value"].notna()
        labels = checks[~is_scale].assign(label_key=checks["reference_key"])
        cases = pd.concat([labels, _in_bands(checks[is_scale], runs.votes, ranges)])
    mass, is_paired = cases["share"] * cases["weight"], cases["human_score"].notna()
    terms = {
        "mass": mass,
        "squares": mass * cases["weight"],
        "found": mass * cases["model_score"],
        "paired": mass * is_paired,
        "human": mass * cases["human_score"].fillna(0),
        "level": mass * cases["reference_value"].fillna(0),
    }
    yield "cases", cases.assign(**terms).astype({"label_key": "int64"}).groupby(CLASS)[list(terms)].sum()
    if kind.is_set or kind.is_choice:
        yield "given", given.groupby(["worker_key", "label_key"])[["share"]].sum()


def _in_bands(checks: pd.DataFrame, votes: pd.DataFrame, ranges: Ranges) -> pd.DataFrame:
    low, high = (checks["question_key"].map({key: ends[at] for key, ends in ranges.items()}) for at in (0, 1))
    span, reference = (high - low).astype(float), checks["reference_value"]
    checks = checks.assign(near=limits.NEAR_POINT_SHARE * span + 1e-9)
    own = checks[["task_key", "reference", "reference_value", "n_votes", "near"]].reset_index()
    own = own.merge(votes[["task_key", "rating"]])
    # A person is set against the mean of the others.
    stretch = (own["n_votes"] / (own["n_votes"] - 1).where(own["n_votes"] > 1)).where(
        own["reference"] != EXPERT, 1
    )
    gap = (own["rating"] - own["reference_value"]).abs() * stretch
    band = ((reference - low) / span * limits.SCALE_BANDS).astype(float).round(9).fillna(0)
    return checks.assign(
        label_key=-np.floor(band).clip(0, limits.SCALE_BANDS - 1),
        model_score=((checks["model_value"] - reference).abs() <= checks["near"]) * 1.0,
        human_score=((gap <= own["near"]) * 1.0).where(gap.notna()).groupby(own["index"]).mean(),
    )


def _members(
    rows: pd.DataFrame, text: str, kind: Kind, keys: Mapping[int, Mapping[str, int]]
) -> pd.DataFrame:
    """A row for each label in each row's set."""
    sets = rows[["question_key", text]].dropna().drop_duplicates()
    found = [
        (*each, key)
        for each in sets.itertuples(False, None)
        for key in kind.labels_in(each[1], keys[each[0]])
    ]
    members = pd.DataFrame(found, columns=[*sets.columns, "label_key"]).astype(
        dict(sets.dtypes) | {"label_key": "int64"}
    )
    return rows.drop(columns="label_key").merge(members)


def _in_sets(
    checks: pd.DataFrame, votes: pd.DataFrame, kind: Kind, keys: Mapping[int, Mapping[str, int]]
) -> pd.DataFrame:
    """A case is a task on which the expert, or most people, use a label."""
    checks = checks.assign(check=np.arange(len(checks)))
    backing = (
        _members(votes, "text", kind, keys)
        .groupby(["task_key", "label_key"])
        .size()
        .reset_index(name="n_for")
    )
    audited = _members(checks[checks["reference"] == EXPERT], "true_text", kind, keys).merge(
        backing, how="left"
    )
    voted = checks[checks["reference"] != EXPERT].drop(columns="label_key").merge(backing)
    voted = voted[2 * voted["n_for"] > voted["n_votes"]]
    cases = pd.concat(
        own.assign(
            human_score=(own["n_for"].fillna(0) - out) / (own["n_votes"] - out).where(own["n_votes"] > out)
        )
        for own, out in ((audited, 0), (voted, 1))
    )
    said = _members(checks, "text", kind, keys)[["check", "label_key"]].assign(model_score=1.0)
    return cases.drop(columns="model_score").merge(said, how="left").fillna({"model_score": 0})
