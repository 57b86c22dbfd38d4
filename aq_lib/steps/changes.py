"""The step behind aq_changes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from .. import catalogue
from ..engines import Engine, Part, Table
from ..figures import Estimate, Scope
from ..records import frame, grouped
from ..review.causes import KEYS, Effects, effects_of, error_sums
from ..review.changes import Change, Period, changes_of, measures_of, with_lasting_falls
from ..review.judges import JudgeLabel, JudgeScores
from ..review.periods import baselines_of, most_windows, windows_of
from ..settings import Settings
from ..stats.arrays import groups
from ..stats.intervals import ratio, z_of
from ..stats.sums import added
from ..words import known
from .tables import Estimates, estimates_of, names_of, scopes_of

ERRORS = [*KEYS, "worker_key", "label_key", "n", "n_errors"]
# A block holds whole labels, each of whose rows stands in several windows. So it takes the windows in pieces.
ROWS_AT_ONCE = 1_000_000


def find_changes(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    workers: Table,
    classes: Table,
    fit: Table,
    metrics: Table,
) -> Table:
    series = [scope for scope in scopes_of(engine, scopes) if scope.period_number]
    baselines = baselines_of(series, settings.baseline_periods)
    if not baselines:
        return engine.write(Part.of("changes", [], Change))
    estimates, z = estimates_of(engine, metrics, is_reviewed=True), z_of(settings.confidence)
    judges = grouped(engine.records(metrics, JudgeScores, part="judges"), lambda each: each.scope_key)
    shares = grouped(engine.records(metrics, JudgeLabel, part="judge_labels"), lambda each: each.scope_key)
    votes = grouped(
        engine.read(metrics, ["scope_key", "label_key", "value"], part="vote_shares").to_numpy().tolist(),
        lambda row: row[0],
    )
    graded = engine.read(fit, [*KEYS, "worker_key", "n", "squared_error"], part="scores")
    witnesses = list(_witnesses(series, estimates, graded))
    sums = _error_sums(engine, classes, graded, witnesses, windows_of(baselines))
    effects = _effects(sums, witnesses, names_of(engine, workers, "worker_key", "worker_id"))

    periods = {
        key: Period(
            scope,
            dict(measures_of(scope, estimates[key].values(), judges[key], shares[key], z)),
            effects[key],
            {int(label): share for _, label, share in votes[key]},
        )
        for key, scope in ((scope.scope_key, scope) for scope in series)
    }
    changes: list[Change] = []
    for own in grouped(series, lambda scope: scope.question_key).values():
        found = [
            change
            for scope in own[1:]
            for change in changes_of(
                periods[scope.scope_key],
                [periods[each.scope_key] for each in baselines[scope.scope_key]],
                settings,
            )
        ]
        (latest,) = (scope.scope_key for scope in own if scope.is_latest)
        changes += with_lasting_falls(
            (each for each in found if each.scope_key < latest), periods[latest].measures
        )
        changes += (each for each in found if each.scope_key >= latest)
    return engine.write(Part.of("changes", changes, Change))


class Witness(NamedTuple):
    """The comparison of single answers whose errors show which workers are behind a watched metric."""

    scope_key: int
    comparison: str
    witness: str
    # Workers' errors are scaled by this, so that they add up to the metric's own.
    scale: float
    per_error: float


def _witnesses(
    series: Sequence[Scope], estimates: Mapping[int, Estimates], graded: pd.DataFrame
) -> Iterator[Witness]:
    sums = graded.groupby(KEYS)[["n", "squared_error"]].sum()
    losses = (sums["squared_error"] / sums["n"]).to_dict()
    for scope in series:
        own = estimates[scope.scope_key]
        for (comparison, metric, label_key), found in own.items():
            watch = catalogue.watch_of(scope.kind, comparison, metric)
            if watch and watch.witness and label_key is None:
                if (scope.scope_key, watch.witness) in losses:
                    error_rate, scale = losses[scope.scope_key, watch.witness], 1.0
                else:
                    plain = own[comparison, "percent_agreement", None] if metric == "fleiss_kappa" else found
                    witnessed = own.get((watch.witness, "accuracy", None), Estimate())
                    error_rate = 1 - plain.value
                    scale = known(ratio(error_rate, 1 - witnessed.value), 0)
                yield Witness(
                    scope.scope_key,
                    comparison,
                    watch.witness,
                    scale,
                    known(ratio((catalogue.sign_of(metric) > 0) - found.value, error_rate), 1),
                )


def _error_sums(
    engine: Engine, classes: Table, graded: pd.DataFrame, witnesses: Sequence[Witness], windows: pd.DataFrame
) -> list[pd.DataFrame]:
    scales = frame(witnesses, Witness)

    def summed(rows: pd.DataFrame) -> list[pd.DataFrame]:
        rows = rows[rows["n"] > 0].rename(columns={"comparison": "witness"}).merge(scales)
        if rows.empty:
            return []
        errors = rows.assign(n_errors=rows["n_errors"] * rows["scale"])[ERRORS]
        n_pieces = len(errors) * most_windows(windows) // ROWS_AT_ONCE + 1
        pieces = windows.groupby(windows["scope_key"] % n_pieces)
        return [pd.concat(error_sums(errors, own) for _, own in pieces)]

    columns = [*KEYS, "worker_key", "label_key", "n_reference", "n_right"]
    blocks = engine.split(
        [engine.select(classes, columns, is_whole_project=False)],
        lambda rows: summed(
            rows.assign(n=rows["n_reference"], n_errors=rows["n_reference"] - rows["n_right"])
        ),
        "label_key",
        growth=most_windows(windows),
    )
    of_graded = summed(graded.assign(label_key=0, n_errors=graded["squared_error"])) if len(graded) else []
    return blocks.total(
        list, of_graded, lambda one, other: [added(one + other)] if one and other else one + other
    )


def _effects(
    sums: list[pd.DataFrame], witnesses: Sequence[Witness], names: Mapping[int, str]
) -> defaultdict[int, dict[str, Effects]]:
    """By scope and comparison."""
    per_error = {each[:2]: each.per_error for each in witnesses}
    found: defaultdict[int, dict[str, Effects]] = defaultdict(dict)
    for team in groups(added(sums).reset_index(), KEYS) if sums else ():
        scope, comparison = int(team["scope_key"][0]), team["comparison"][0]
        found[scope][comparison] = effects_of(team, per_error.get((scope, comparison), 1), names)
    return found
