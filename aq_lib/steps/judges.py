"""The part of the metrics' step that scores the models."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import nan
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..engines import Engine, Part, Table
from ..figures import Estimate, Scope
from ..judging.cells import CELLS, EVERY_ANSWER, KEYS, VALUES
from ..judging.labels import AGAINST, LABELS, MODEL, Correct, label_rows
from ..kinds import KINDS
from ..kinds.kind import Likeness
from ..records import frame, grouped, records, stacked
from ..review.judges import NO, JudgeClass, JudgeScores, judged, worst_judge
from ..settings import Settings
from ..stats.arrays import groups
from ..stats.bootstrap import Bootstrap
from ..stats.intervals import ratio, wilson, z_of
from ..stats.judge_scores import judge_scores
from ..words import figure
from .evaluation import SCHEMAS

EXACT = Likeness(nan, nan)


class Found(NamedTuple):
    scores: list[JudgeScores]
    # These are of single labels alone, and so small: every answer, and the answers that are checked.
    given: list[pd.DataFrame]
    checked: list[pd.DataFrame]
    # The scopes whose tasks are in clusters.
    clustered: list[int]

    def __add__(self, other: Any) -> "Found":
        return Found(*(own + more for own, more in zip(self, other, strict=True)))


def score_judges(
    engine: Engine, settings: Settings, fit: Table, scopes: Sequence[Scope], correct: Correct
) -> tuple[list[Part], list[Estimate]]:
    """The judges' parts, and the worst judge of each scope."""
    z, by_key = z_of(settings.confidence), {scope.scope_key: scope for scope in scopes}
    turnouts, classes, designs = (
        engine.read(fit, SCHEMAS[name], part=name)
        for name in ("judge_turnouts", "judge_classes", "check_designs")
    )
    if turnouts.empty:
        return [Part.of("judges", [], JudgeScores), Part("judge_labels", pd.DataFrame(), LABELS)], []
    choices = [scope.scope_key for scope in scopes if KINDS[scope.kind].is_choice and not scope.slice]
    likeness = {key: KINDS[scope.kind].likeness or EXACT for key, scope in by_key.items()}
    prepare = partial(_of_block, z=z, likeness=likeness, choices=choices)
    blocks = engine.split([engine.select(fit, CELLS, part="judge_cells")], prepare, "scope_key")
    found = blocks.total(lambda own: own, Found([], [], [], []))
    turnouts = _coverage(turnouts, by_key, z)
    checks, of_classes = grouped(found.scores, lambda each: each[:2]), _classes(classes)
    drawn = {
        (key, name): {"drawn": how, "is_marked": bool(is_marked)}
        for key, name, how, is_marked in designs.to_numpy()
    }
    scores: list[JudgeScores] = []
    for row in turnouts.to_dict("records"):
        scope, worker = by_key[row["scope_key"]], row["worker_key"]
        turnout = {str(name): value for name, value in row.items() if name in JudgeScores._fields}
        own = [
            each._replace(
                **turnout,
                **drawn.get((scope.question_key, each.reference.replace("single_vote", "verdict")), {}),
            )
            for each in checks[scope.scope_key, worker] or [JudgeScores(reference=EVERY_ANSWER)]
        ]
        scores += judged(own, settings.stand_in_margin, {} if scope.slice else of_classes.get(worker, {}))
    mains = grouped((each for each in scores if each.is_main), lambda each: each.scope_key)
    given = stacked(found.given)
    if len(given):
        about = frame(scores, JudgeScores)[[*AGAINST, "design_effect", "drawn", "n_asked", "n_due"]]
        given = label_rows(
            given, pd.concat(found.checked), about, found.clustered, correct, Bootstrap.of(settings)
        )
    # A model that nobody has checked stands once.
    listed = [each for each in scores if each.n or by_key[each.scope_key].is_whole_project]
    return [
        Part.of("judges", _with_weak_slices(listed, by_key), JudgeScores),
        Part("judge_labels", given, LABELS),
    ], [each for scope, own in mains.items() for each in worst_judge(scope, own)]


def _coverage(rows: pd.DataFrame, scopes: Mapping[int, Scope], z: float) -> pd.DataFrame:
    """A model that has rows for most of a period's tasks was meant to have one for each."""
    rows = rows.astype(float).round(6).astype(dict.fromkeys(["question_key", *MODEL], "int64"))
    n_tasks = rows["scope_key"].map({key: scope.n_tasks for key, scope in scopes.items()}).fillna(0)
    n_all, n = np.maximum(n_tasks, rows.groupby("scope_key")["n_asked"].transform("max")), rows["n_asked"]
    absent = (n_all - n).where((rows["n_in_period"] > 0) & (n > limits.WHOLE_RUN_SHARE * n_all), 0)
    n_due = n + absent.groupby(rows["worker_key"]).transform("sum").where(
        rows["scope_key"] == rows["question_key"], absent
    )
    coverage = rows["n_answered"] / n_due
    return rows.assign(
        n_due=n_due,
        coverage=coverage,
        coverage_ci_low=np.clip(wilson(coverage, n_due, -z), 0, coverage),
        coverage_ci_high=np.clip(wilson(coverage, n_due, z), coverage, 1),
        most_answered=wilson(rows["n_answered"] / n, n, z),
        self_agreement=rows["n_agreeing"] / rows["n_repeated"].where(rows["n_repeated"] > 0),
    )[rows["scope_key"].isin(scopes)]


class ClassSums(NamedTuple):
    worker_key: int
    reference: str
    label: str | None
    is_given: bool
    mass: float
    squares: float
    found: float
    paired: float
    human: float
    level: float


def _classes(rows: pd.DataFrame) -> dict[int, dict[str, list[JudgeClass]]]:
    """By model and reference."""
    found: dict[int, dict[str, list[JudgeClass]]] = {}
    for (worker, reference), own in grouped(records(rows, ClassSums), lambda each: each[:2]).items():
        total = sum(each.mass for each in own)
        found.setdefault(worker, {})[reference] = [
            JudgeClass(
                f"rated about {figure(each.level / each.mass, 1)}"
                if each.label is None
                else f'that are "{each.label}"',
                each.mass**2 / each.squares,
                each.found / each.mass,
                ratio(each.human, each.paired),
                each.mass / total,
                each.is_given,
            )
            for each in own
        ]
    return found


def _of_block(cells: pd.DataFrame, z: float, likeness: Mapping[int, Likeness], choices: list[int]) -> Found:
    cells = cells[cells["scope_key"].isin(list(likeness))].rename(columns={"n_alike": "n"})
    cells = cells.astype(dict.fromkeys([*KEYS, *VALUES, "n"], float) | dict.fromkeys(MODEL, "int64"))
    given, checked = cells[cells["reference"] == EVERY_ANSWER], cells[cells["reference"] != EVERY_ANSWER]
    scores = []
    for own in groups(checked.sort_values(AGAINST), AGAINST):
        scope, worker = (int(own[name][0]) for name in MODEL)
        floor, good = likeness[scope]
        judge = JudgeScores(scope, worker, own["reference"][0], floor=floor, good_accuracy=good)
        scores.append(judge._replace(**judge_scores(own, z, floor)))
    given, checked = (
        rows[rows["scope_key"].isin(choices)]
        .groupby([*AGAINST, *KEYS, "weight", "verdict_weight"], as_index=False, dropna=False)[["n"]]
        .sum()
        for rows in (given, checked)
    )
    return Found(scores, [given], [checked], cells["scope_key"][cells["bundle"].notna()].unique().tolist())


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
