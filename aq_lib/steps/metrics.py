"""The step that gives every scope's metrics their intervals."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

from .. import catalogue
from ..engines import Engine, Part, Table
from ..figures import ClassMix, Estimate, Scope
from ..kinds.kind import RESULTS
from ..records import frame, schema_of, stacked
from ..review import slices
from ..review.metrics import KEYS, completed
from ..settings import Settings
from ..stats.bootstrap import Bootstrap
from ..stats.class_mix import class_mixes, vote_shares
from ..stats.corrected_prevalence import corrected
from ..stats.credibility import credibility
from ..stats.estimates import COLUMNS, estimates
from ..stats.intervals import mean_interval, z_of
from .judges import score_judges
from .tables import scopes_of

PATTERNS = [
    "scope_key",
    "round",
    "verdict_key",
    "unit_key",
    "n_tasks",
    "label_key",
    "n_votes",
    "n_task_votes",
    "is_slice",
]
CELLS = ["scope_key", "comparison", "unit_key", "n_tasks", "reference_key", "assigned_key", "n"]
OF_LABEL = {"scope_key": "integer", "label_key": "integer"}
CREDIBILITY = (
    OF_LABEL | {"resampling": "string"} | dict.fromkeys(["prevalence", "mean", "ci_low", "ci_high"], "double")
)
Frames = Mapping[str, pd.DataFrame]


def measure_scopes(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    labels: Table,
    patterns: Table,
    cells: Table,
    scores: Table,
    strata: Table,
    judge_cells: Table,
    fit: Table,
) -> Table:
    listed = scopes_of(engine, scopes)
    places = frame(listed, Scope)[["scope_key", "question_key", "project", "kind", "slice"]]
    named = engine.read(labels, ["question_key", "label_key", "scale_rank"], is_class=True).astype(
        {"scale_rank": float}
    )
    classes = places[["scope_key", "question_key"]].merge(named)
    places["has_scale"] = places["scope_key"].isin(classes.dropna()["scope_key"])

    tables = [engine.select(patterns, PATTERNS), engine.select(cells, CELLS)]
    blocks = engine.split(tables, partial(_of_patterns, classes=classes, settings=settings), "scope_key")
    found: Frames = blocks.total(dict, {}, _joined)
    correct = partial(
        _corrected, classes=dict(iter(classes.groupby("scope_key")["label_key"])), settings=settings
    )
    judges, worst = score_judges(engine, settings, judge_cells, listed, correct)
    counted = engine.read(scores, [*KEYS, "value", "n", "variance"]).astype({"label_key": float})
    shares = correct(engine.read(strata, ["scope_key", "verdict_key", "audit_key", "n_tasks"]), ["scope_key"])
    biases = engine.read(fit, ["scope_key", "worker_key", *COLUMNS[4:]], part="side_bias")
    measured = [
        _with_counted(found.get("estimates", pd.DataFrame(columns=COLUMNS)), counted),
        _means(counted, settings),
        shares.assign(comparison="verdict_vs_expert", metric="corrected_prevalence"),
        frame(worst, Estimate),
        biases[biases["worker_key"] == 0].assign(comparison="votes", metric="position_bias"),
        engine.read(fit, RESULTS["metrics"], part="metrics"),
    ]
    types = dict.fromkeys(["scope_key", *COLUMNS[3:]], float)
    metrics = completed(stacked(measured).reindex(columns=COLUMNS).astype(types), places, classes)
    names = pd.MultiIndex.from_frame(metrics[["comparison", "metric"]])
    sliced = metrics[names.isin(slices.SHOWN) & metrics["value"].notna()].merge(places.dropna(subset="slice"))
    metrics["is_reviewed"] = names.isin(catalogue.REVIEWED) | (metrics["comparison"] == "worst_judge")
    return engine.write(
        Part("metrics", metrics, schema_of(Estimate) | {"is_reviewed": "boolean"}),
        Part("slices", slices.compared(sliced, settings.confidence), schema_of(slices.Sliced)),
        Part("credibility", found.get("credibility", pd.DataFrame()), CREDIBILITY),
        Part("mixes", found.get("mixes", pd.DataFrame()), schema_of(ClassMix)),
        Part("vote_shares", found.get("vote_shares", pd.DataFrame()), OF_LABEL | {"value": "double"}),
        *judges,
    )


def _of_patterns(
    patterns: pd.DataFrame, cells: pd.DataFrame, classes: pd.DataFrame, settings: Settings
) -> Frames:
    first = patterns[patterns["round"] == 1]
    own = first[~first["is_slice"]]
    return {
        "estimates": estimates(cells, first, classes, Bootstrap.of(settings), settings.beta),
        "credibility": credibility(own, settings.confidence),
        "mixes": class_mixes(patterns, cells),
        "vote_shares": vote_shares(own),
    }


def _joined(one: Frames, other: Frames) -> Frames:
    return {
        name: stacked([one[name], rows]) if name in one and len(one[name]) else rows
        for name, rows in {**one, **other}.items()
    }


def _with_counted(found: pd.DataFrame, counted: pd.DataFrame) -> pd.DataFrame:
    """SQL's value stands wherever there is one."""
    found = found.astype({"scope_key": "int64"} | dict.fromkeys(COLUMNS[3:], float))
    value = found[KEYS].merge(counted, how="left")["value"].to_numpy(float)
    # The labels that ship have also learned from the audit. What that may have gained them is no reason to
    # pass, so it raises only the upper end.
    gains = counted[counted["metric"] == "audit_gain"].assign(metric="accuracy")
    gain = found[KEYS].merge(gains, how="left")["value"].fillna(0).to_numpy(float)
    return found.assign(
        value=np.where(np.isnan(value), found["value"], value), ci_high=np.fmin(found["ci_high"] + gain, 1)
    )


def _means(counted: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Those of numbers that patterns do not hold."""
    rows = counted[counted["comparison"] == "votes"]
    lowest = np.where(rows["metric"] == "mean_skill", catalogue.METRICS[settings.skill_metric].lowest, 0)
    low, high = mean_interval(rows["value"], rows["variance"], rows["n"], z_of(settings.confidence), lowest)
    return rows.assign(ci_low=low, ci_high=high)


def _corrected(
    strata: pd.DataFrame, keys: list[str], classes: Mapping[object, pd.Series], settings: Settings
) -> pd.DataFrame:
    """Of each group with an audit. Where only models have answered, their labels are the classes."""
    return stacked(
        corrected(rows, classes.get(key[0], rows["verdict_key"]), Bootstrap.of(settings)).assign(
            **rows[keys].iloc[0]
        )
        for key, rows in strata.groupby(keys)
        if rows["audit_key"].notna().any()
    )
