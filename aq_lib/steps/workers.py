"""The step that flags workers, and decides what to do about each."""

from collections.abc import Iterator, Mapping, Sequence
from math import isnan, nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..engines import Engine, Part, Table
from ..figures import Evidence, Scope, Team, Worker
from ..kinds import KINDS
from ..kinds.kind import RESULTS, WORKER_SCORES
from ..people.records import EXPERTS, Habit, Standing
from ..records import frame, grouped, records, schema_of, stacked
from ..review import actions, drift, flags, signs
from ..review.periods import baselines_of, most_windows, windows_of
from ..review.todos import Person
from ..review.witnesses import Case, Conduct, Crew, borne_out_by
from ..settings import Settings
from ..stats.intervals import wilson, z_of
from .tables import names_of, scopes_of

OWN = ["scope_key", "worker_key"]
SIDES = {"control": "vote_vs_control", "mv": "vote_vs_verdict", "expert": "vote_vs_expert"}
SKILLS = [f"{side}_{name}" for side in ("control", "mv") for name in ("n_answers", "n_right", "accuracy")]
SKILLS += ["n_votes", "n_other_answers", "n_others_due", "own_n_answers", "own_accuracy"]
ACTIVITY = ["n_timed", "seconds_per_task", "n_pages", "n_expired", "n_reviewed", "n_approved", "n_decisions"]
PROFILES = (
    dict.fromkeys(OWN, "integer")
    | {f"{side}_{name}": "double" for side in SIDES for name in ("n", "pair_accuracy", *WORKER_SCORES[1:])}
    | dict.fromkeys([*flags.RED_FLAGS, "is_volume_outlier"], "boolean")
    | {"drift": "string", "n_reviewed": "bigint"}
    | dict.fromkeys(["seconds_per_task", "acceptance_rate", "ci_low", "ci_high"], "double")
)


class Action(NamedTuple):
    worker_key: int
    action: str
    action_reason: str
    n_to_review: int
    # Where nothing is ever rejected, approval is a formality and shows nothing.
    is_approval_telling: bool
    is_lenient_or_harsh: bool
    varies_too_little: bool
    ci_low: float
    ci_high: float
    informedness: float
    n_checked: int
    camp: str | None
    is_right_against_rest: bool
    # Differing from the crowd shows nothing about them.
    may_differ: bool
    form_action: str | None = None
    weak_questions: str | None = None


def judge_workers(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    labels: Table,
    workers: Table,
    skills: Table,
    classes: Table,
    activity: Table,
    fit: Table,
) -> Table:
    listed = {scope.scope_key: scope for scope in scopes_of(engine, scopes) if not scope.slice}
    people = {worker.worker_key: worker for worker in engine.records(workers, Worker)}
    evidence, scores = (
        engine.records(fit, Evidence, part="evidence"),
        engine.read(fit, RESULTS["scores"], part="scores"),
    )
    rows = _profiles(
        engine.read(skills, [*OWN, *SKILLS]),
        scores,
        engine.read(activity, [*OWN, *ACTIVITY]),
        listed,
        settings,
    )
    moved = _drifts(engine, classes, rows, scores, evidence, list(listed.values()), settings)
    biases = engine.read(fit, [*OWN, "is_biased"], part="side_bias").rename(
        columns={"is_biased": "is_position_biased"}
    )
    for more in (
        drift.latest_drift(moved, names_of(engine, labels, "label_key", "label", is_named=True)),
        biases,
    ):
        rows = rows.merge(more.astype(dict.fromkeys(OWN, "int64")), how="left")

    fitted = {each.worker_key: each for each in evidence}
    standings = grouped(engine.records(fit, Standing, part="standings"), lambda each: each.worker_key)
    habits = {each.worker_key: each for each in engine.records(fit, Habit, part="habits")}
    cases = (
        Case(each, fitted.get(key), {own.against: own for own in standings[key]}, habits.get(key))
        for each in records(rows[rows["is_whole_project"]].fillna({"n_votes": 0}), Conduct)
        for key in [each.worker_key]
    )
    teams = grouped(cases, lambda each: people[each.conduct.worker_key].question_key)
    decided = [each for key, team in teams.items() for each in _actions(team, listed[key], settings)]
    decided = list(_over_forms(decided, people, listed))
    rows = rows.merge(
        frame(decided, Action).drop(columns=["ci_low", "ci_high"]).astype({"worker_key": "int64"}), how="left"
    )
    rows = rows.assign(
        is_drifting=rows["drift"].notna(),
        is_single_answer=rows["is_single_answer"] | rows["varies_too_little"],
        is_control_gamer=rows["is_control_gamer"].mask(
            rows["may_differ"] & rows["is_control_gamer"].notna(), False
        ),
    )
    rows["is_flagged"] = rows[flags.RED_FLAGS].astype("boolean").any(axis=1)
    counts = {
        "n_flagged": rows["is_flagged"],
        "n_to_remove": rows["action"] == actions.REMOVE,
        "n_lenient_or_harsh": rows["is_lenient_or_harsh"],
        "n_right_against_rest": rows["is_right_against_rest"],
    }
    return engine.write(
        Part("profiles", rows, PROFILES),
        Part.of("actions", decided, Action),
        Part(
            "teams",
            pd.DataFrame(counts).astype(int).groupby(rows["scope_key"]).sum().reset_index(),
            schema_of(Team),
        ),
        Part.of("people", _people(rows[rows["is_whole_project"]], people), Person),
    )


def _profiles(
    skills: pd.DataFrame,
    scores: pd.DataFrame,
    activity: pd.DataFrame,
    scopes: Mapping[int, Scope],
    settings: Settings,
) -> pd.DataFrame:
    """A row per scope and worker who has a used or rejected answer, or whose pages often expired."""
    rows = skills.assign(has_answers=1.0).merge(activity, how="outer", on=OWN)
    for side, comparison in SIDES.items():
        own = scores.loc[scores["comparison"] == comparison, [*OWN, "n", *WORKER_SCORES]]
        own = own.set_index(OWN).rename(columns={"accuracy": "pair_accuracy"}).add_prefix(f"{side}_")
        rows = rows.merge(own.reset_index(), how="outer", on=OWN)
    rows = (
        rows[rows["scope_key"].isin(scopes)]
        .astype(float)
        .astype(dict.fromkeys(OWN, "int64"))
        .reset_index(drop=True)
    )
    question = rows["scope_key"].map({key: scope.question_key for key, scope in scopes.items()})
    # Without one approval, nothing shows how much of a question's work was reviewed.
    n_reviewed = rows["n_reviewed"].where(rows["n_approved"].groupby(question).transform("sum") > 0)
    rate, z = rows["n_approved"] / n_reviewed, z_of(settings.confidence)
    low, high = (np.clip(wilson(rate, rows["n_decisions"], side), 0, 1) for side in (-z, z))
    rows = rows.assign(
        is_whole_project=question == rows["scope_key"],
        n_reviewed=n_reviewed.fillna(0),
        acceptance_rate=rate,
        ci_low=low,
        ci_high=high,
    )
    rows = rows.assign(
        is_too_fast=flags.is_too_fast(rows),
        is_often_overdue=flags.is_often_overdue(rows),
        is_volume_outlier=flags.is_volume_outlier(rows),
        is_single_answer=flags.is_single_answer(rows),
        is_control_gamer=flags.is_control_gamer(rows, settings.min_control_answers),
    )
    has_answers = rows[["has_answers", *(f"{side}_n" for side in SIDES)]].notna().any(axis=1)
    return rows[has_answers | rows["is_often_overdue"] | (rate < 1)]


def _drifts(
    engine: Engine,
    classes: Table,
    profiles: pd.DataFrame,
    scores: pd.DataFrame,
    evidence: Sequence[Evidence],
    scopes: Sequence[Scope],
    settings: Settings,
) -> pd.DataFrame:
    sizes = profiles[OWN].assign(n=profiles["mv_n_answers"].fillna(profiles["mv_n"])).dropna()
    of_periods = windows_of(baselines_of(scopes, settings.baseline_periods))
    windows = drift.comparable(sizes, of_periods)
    periods = frame(scopes, Scope).set_index("scope_key")[
        ["question_key", "period_number", "n_classes", "is_recent"]
    ]
    # A rating's unit is the standard deviation of all.
    units = {
        each.worker_key: 1 if isnan(each.leniency) else each.spread**0.5
        for each in evidence
        if each.spread > 0
    }
    graded = scores[(scores["comparison"] == SIDES["mv"]) & scores["worker_key"].isin(units)]
    unit = graded["worker_key"].map(units).astype(float)
    leans = graded[OWN].assign(
        label_key=0, surplus=graded["surplus"] / unit, n_disputed=graded["squared_surplus"] / unit**2
    )
    found = [drift.drifts(leans, windows, periods)]

    def of_labels(rows: pd.DataFrame) -> list[pd.DataFrame]:
        given, due = rows["n_assigned"], rows["n_reference"]
        own = rows[[*OWN, "label_key"]].assign(
            surplus=given - due, n_disputed=given + due - 2 * rows["n_right"]
        )
        return [drift.drifts(own, windows, periods)]

    if len(windows):
        columns = [*OWN, "label_key", "n_right", "n_reference", "n_assigned"]
        counts = engine.select(classes, columns, comparison=SIDES["mv"], is_whole_project=False)
        found += engine.split([counts], of_labels, "label_key", most_windows(of_periods)).total(list, [])
    return stacked(found).reindex(columns=found[0].columns)


def _actions(team: Sequence[Case], question: Scope, settings: Settings) -> Iterator[Action]:
    kind = KINDS[question.kind]
    team = [case._replace(habit=(case.fit and kind.habit(case.fit)) or case.habit) for case in team]
    crew = Crew(
        kind,
        team,
        question.n_classes,
        settings.asked(question.question).subjective,
        question.has_suspect_controls,
    )
    found = zip(team, actions.decisions(crew), actions.right_against_the_rest(crew), strict=True)
    for case, decision, is_right in found:
        own, conduct, is_reviewed = case.fit, case.conduct, crew.is_reviewed(case)
        n_judged = max(own.n_judged if own else 0, conduct.n_decisions if is_reviewed else 0)
        yield Action(
            conduct.worker_key,
            *decision,
            actions.reviews_wanted(decision.action, n_judged, conduct.n_votes + conduct.n_reviewed),
            is_reviewed,
            bool(own and crew.peers.finds_lenient_or_harsh(own)),
            bool(own and signs.varies_too_little(own, crew.peers)),
            *(signs.accuracy_interval(own, len(crew.fits)) if own else (nan, nan)),
            float(np.clip(own.informedness, -1, 1)) if own else nan,
            max(case.standings.get(EXPERTS, Standing()).n, conduct.n_reviewed * is_reviewed),
            case.camp,
            is_right,
            crew.is_subjective or bool(case.camp) or borne_out_by(case, kind) is not None,
        )


def _over_forms(
    decided: Sequence[Action], people: Mapping[int, Worker], scopes: Mapping[int, Scope]
) -> Iterator[Action]:
    for own in grouped(
        decided, lambda each: (people[each.worker_key].project, people[each.worker_key].worker_id)
    ).values():
        weak = (each for each in own if each.action in (actions.REMOVE, actions.RETRAIN))
        names = ", ".join(sorted(scopes[people[each.worker_key].question_key].question for each in weak))
        action = actions.over_form([each.action for each in own])
        yield from (each._replace(form_action=action, weak_questions=names or None) for each in own)


def _people(wholes: pd.DataFrame, people: Mapping[int, Worker]) -> list[Person]:
    """Those of whom there is something to say."""
    named = wholes.merge(
        frame(people.values(), Worker)[["worker_key", "project", "worker_id"]].astype({"worker_key": "int64"})
    )
    summed = {
        "n_votes": ("n_votes", "sum"),
        "action": ("form_action", "first"),
        "is_flagged": ("is_flagged", "any"),
    }
    rows = named.groupby(["project", "worker_id"], as_index=False).agg(**summed)
    return records(rows[rows["is_flagged"] | rows["action"].isin([actions.REMOVE, actions.RETRAIN])], Person)
