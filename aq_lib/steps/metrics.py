"""The step that gives every scope's metrics their intervals."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from .. import catalogue
from ..checks.problem import Tally
from ..engines import Engine, Part, Table
from ..figures import Audit, Checked, ClassCheck, ClassMix, Estimate, Reviewed, Scope, Unaudited, Widening
from ..kinds import KINDS
from ..kinds.kind import RESULTS
from ..records import frame, schema_of, stacked
from ..review import slices
from ..review.deliveries import deciding_metrics
from ..review.metrics import KEYS, completed
from ..sampling import allowances, reviews
from ..settings import Settings
from ..stats.bootstrap import Bootstrap
from ..stats.class_mix import class_checks, class_mixes, vote_shares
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
    "is_partial",
    "trial",
    "bundle",
]
CELLS = [
    "scope_key",
    "comparison",
    "unit_key",
    "n_tasks",
    "reference_key",
    "assigned_key",
    "n",
    "weight",
    "trial",
    "bundle",
]
OF_LABEL = {"scope_key": "integer", "label_key": "integer"}
CREDIBILITY = (
    OF_LABEL | {"resampling": "string"} | dict.fromkeys(["prevalence", "mean", "ci_low", "ci_high"], "double")
)
Frames = Mapping[str, pd.DataFrame]
NONE = pd.DataFrame()


def measure_scopes(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    problems: Table,
    tallies: Table,
    labels: Table,
    patterns: Table,
    cells: Table,
    scores: Table,
    strata: Table,
    fit: Table,
) -> Table:
    listed = scopes_of(engine, scopes)
    places = frame(listed, Scope)[["scope_key", "question_key", "project", "kind", "slice"]]
    named = engine.read(
        labels, ["question_key", "label_key", "scale_rank", "is_declared"], is_class=True
    ).astype({"scale_rank": float})
    classes = places[["scope_key", "question_key"]].merge(named)
    places["has_scale"] = places["scope_key"].isin(classes.dropna()["scope_key"])

    tables = [engine.select(patterns, PATTERNS), engine.select(cells, CELLS)]
    wholes = [scope.scope_key for scope in listed if scope.is_whole_project]
    deliveries = [scope.scope_key for scope in listed if scope.is_delivery]
    is_delivery = places["scope_key"].isin(deliveries)
    questions = [scope for scope in listed if scope.is_whole_project]
    only = deciding_metrics(settings.gates, questions) if deliveries else set()
    prepare = partial(
        _of_patterns, classes=classes, wholes=wholes, deliveries=deliveries, only=only, settings=settings
    )
    blocks = engine.split(tables, prepare, "scope_key")
    found: Frames = blocks.total(dict, {}, _joined)
    correct = partial(
        _corrected, classes=dict(iter(classes.groupby("scope_key")["label_key"])), settings=settings
    )
    judges, worst = score_judges(
        engine, settings, fit, [each for each in listed if not each.is_delivery], correct
    )
    counted = engine.read(scores, [*KEYS, "value", "n", "variance"]).astype({"label_key": float})
    counted = counted[~counted["scope_key"].isin(deliveries)]
    shares = correct(
        engine.read(strata, ["scope_key", "verdict_key", "audit_key", "weight", "n_tasks"]), ["scope_key"]
    )
    biases = engine.read(fit, ["scope_key", "worker_key", *COLUMNS[4:]], part="side_bias")
    graded = engine.read(fit, RESULTS["metrics"], part="metrics")
    measured = _typed(
        _with_counted(_typed(found.get("estimates", NONE)), counted),
        _means(counted, settings),
        shares.assign(comparison="verdict_vs_expert", metric="corrected_prevalence"),
        frame(worst, Estimate),
        biases[biases["worker_key"] == 0].assign(comparison="votes", metric="position_bias"),
        graded[graded["trial"] == 0],
        reviews.estimates(
            engine.read(problems, Reviewed._fields, part="reviewed"),
            dict(engine.records(problems, Checked, part="reviewed_shares")),
            z_of(settings.confidence),
        ),
    )
    tried = stacked([found.get("tried", NONE), graded[graded["trial"] > 0]]).reindex(
        columns=[*COLUMNS, "trial"]
    )
    # Groups of unequal size count for fewer.
    columns = {
        (each.question_key or 0, each.n_all): (each.name, each.n**2 / each.n_among)
        for each in engine.records(tallies, Tally, fact="tried_cluster")
    }
    wider = list(allowances.widenings(tried, measured, columns)) if len(tried) else []
    wider += [
        Widening(columns[key, trial][0], "votes", allowances.RANKS, times, scope_key=key)
        for key, trial, times in engine.read(
            fit, RESULTS["rank_widenings"], part="rank_widenings"
        ).itertuples(False)
    ]
    delivered_to = {scope.scope_key: scope.question_key for scope in listed if scope.is_delivery}
    for name in sorted({scope.kind for scope in questions}):
        measured = KINDS[name].of_deliveries(measured, delivered_to, z_of(settings.confidence))
    effects = allowances.cluster_effects(measured, _typed(found.get("by_task", NONE)))
    measured = _with_allowances(engine, measured, problems, listed, effects)

    metrics = completed(measured[~measured["metric"].isin(catalogue.INTERNAL)], places, classes, deliveries)
    names = pd.MultiIndex.from_frame(metrics[["comparison", "metric"]])
    metrics["is_reviewed"] = names.isin(catalogue.REVIEWED) | (metrics["comparison"] == "worst_judge")
    sliced = stacked([metrics, measured[measured["metric"] == catalogue.ERRORS]]).merge(
        places[places["slice"].notna() & ~is_delivery]
    )
    crossed = engine.read(tallies, ["n_among", "n_all", "n"], fact="crossed_slices")
    credible, votes = found.get("credibility", NONE), found.get("vote_shares", NONE)
    times = (
        allowances.effects_on(credible, "prevalence", effects) if effects else pd.Series(1.0, credible.index)
    )
    return engine.write(
        Part("metrics", metrics, schema_of(Estimate) | {"is_reviewed": "boolean"}),
        Part("slices", slices.compared(sliced, crossed, settings.confidence), schema_of(slices.Sliced)),
        Part("credibility", _with_clusters(credible, times), CREDIBILITY),
        Part("mixes", found.get("mixes", NONE), schema_of(ClassMix)),
        Part("vote_shares", votes, OF_LABEL | {"value": "double"}),
        Part(
            "classes",
            class_checks(measured, votes, classes, places[places["slice"].isna() | is_delivery]),
            schema_of(ClassCheck),
        ),
        Part.of("widenings", wider, Widening),
        *judges,
    )


def _typed(*frames: pd.DataFrame) -> pd.DataFrame:
    types = dict.fromkeys(COLUMNS[3:], float) | dict.fromkeys(COLUMNS[1:3], object)
    return stacked(frames).reindex(columns=COLUMNS).astype(types | {"scope_key": "int64"})


def _of_patterns(
    patterns: pd.DataFrame,
    cells: pd.DataFrame,
    classes: pd.DataFrame,
    wholes: list[int],
    deliveries: list[int],
    only: Set[tuple[str, str]],
    settings: Settings,
) -> Frames:
    bootstrap, trials = Bootstrap.of(settings), sorted({*patterns["trial"], *cells["trial"]} - {0})
    cells = cells[(cells["trial"] == 0) | cells["scope_key"].isin(wholes)]
    tried = [
        estimates(
            cells[cells["trial"] == trial],
            patterns[patterns["trial"] == trial],
            classes,
            replace(bootstrap, is_trial=True),
            settings.beta,
        ).assign(trial=trial)
        for trial in trials
    ]
    patterns, cells = patterns[patterns["trial"] == 0], cells[cells["trial"] == 0]
    mixes, delivered = class_mixes(patterns, cells), NONE
    if deliveries:
        of_cells, of_patterns = (rows["scope_key"].isin(deliveries) for rows in (cells, patterns))
        delivered = estimates(cells[of_cells], patterns[of_patterns], classes, bootstrap, settings.beta, only)
        patterns, cells = patterns[~of_patterns], cells[~of_cells]
    own = patterns[(patterns["round"] == 1) & ~patterns["is_partial"]]
    clustered = patterns[patterns["bundle"].notna() & (patterns["round"] == 1)].assign(bundle=np.nan)
    return {
        "estimates": stacked([estimates(cells, patterns, classes, bootstrap, settings.beta), delivered]),
        "tried": stacked(tried),
        "by_task": estimates(cells.head(0), clustered, classes, bootstrap, settings.beta)
        if len(clustered)
        else NONE,
        "credibility": credibility(own, settings.confidence),
        "mixes": mixes,
        "vote_shares": vote_shares(own),
    }


def _with_allowances(
    engine: Engine,
    rows: pd.DataFrame,
    problems: Table,
    scopes: Sequence[Scope],
    effects: Mapping[tuple[int, str], float],
) -> pd.DataFrame:
    if effects:
        times = allowances.effects_on(rows, rows["metric"].map(allowances.KINDRED), effects)
        rows = allowances.stretched(rows, times, -1.0 * (rows["metric"] == "position_bias"))
    audits = {each.question_key: each for each in engine.records(problems, Audit, part="audits")}
    checked = dict(engine.records(problems, Checked, part="audited_shares"))
    rows = allowances.with_checked(rows, checked, allowances.AUDITED)
    rows = allowances.with_expert_error(rows, {scope.scope_key: scope for scope in scopes}, audits)
    for name, own in {"unaudited": allowances.AUDITED, "unreviewed": ("reviews",)}.items():
        rows = allowances.with_unaudited(rows, dict(engine.records(problems, Unaudited, part=name)), own)
    return rows


def _with_clusters(credible: pd.DataFrame, times: "pd.Series[float]") -> pd.DataFrame:
    """Only redrawing the tasks meets them."""
    if credible.empty:
        return credible
    return allowances.stretched(
        credible, times.where(credible["resampling"] == "votes_and_tasks", 1), centre="mean"
    )


def _joined(one: Frames, other: Frames) -> Frames:
    return {
        name: stacked([one[name], rows]) if name in one and len(one[name]) else rows
        for name, rows in {**one, **other}.items()
    }


def _with_counted(found: pd.DataFrame, counted: pd.DataFrame) -> pd.DataFrame:
    """SQL's value stands wherever there is one."""
    value = found[KEYS].merge(counted, how="left")["value"].to_numpy(float)
    # The labels that ship have also learned from the audit. What that may have gained them is no reason to
    # pass, so it raises only the upper end.
    gains = counted[counted["metric"] == "audit_gain"].assign(metric="accuracy")
    gain = found[KEYS].merge(gains, how="left")["value"].fillna(0).to_numpy(float)
    return found.assign(
        value=np.where(np.isnan(value), found["value"], value),
        ci_high=found["ci_high"].where(gain == 0, np.fmin(found["ci_high"] + gain, 1)),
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
