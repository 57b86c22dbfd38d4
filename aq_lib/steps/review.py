"""The step that gives each scope its status and diagnosis, and each project its to-dos."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from .. import catalogue
from ..checks.problem import Problem
from ..engines import Engine, Part, Table
from ..figures import (
    ClassMix,
    Escalation,
    Evidence,
    Figures,
    Finding,
    Gate,
    Lead,
    Ranked,
    Scope,
    Severity,
    SideBias,
    Team,
)
from ..kinds import KINDS
from ..kinds.graded.chain import error_rates
from ..people.records import Camps
from ..records import frame, grouped, records, schema_of, stacked
from ..review import todos
from ..review.changes import Change, changed
from ..review.classes import class_holds
from ..review.deliveries import Delivery
from ..review.findings import Outcome, camps_found, diagnosis_of, findings_of
from ..review.further_checks import Need, too_near, without_idle_advice
from ..review.gates import FAIL
from ..review.history import Judged
from ..review.judges import JudgeScores
from ..review.leaders import Contestant, leaders_of
from ..review.notices import Standing
from ..review.reasons import next_step, reason_of, remarks_of
from ..review.slices import Sliced, entangled_slice, weakest_slice
from ..review.status import decision_of, evidence_of
from ..review.summary import Card, Entry, Summary, summary_of
from ..settings import Settings
from ..stats.intervals import z_of
from ..stats.sums import named_totals
from . import checks
from .figures import figures_of
from .history import named_workers, parts_to_keep
from .tables import estimates_of, names_of, scopes_of

FIGURES = dict.fromkeys([*catalogue.HEADLINES, "control_mix_distance"], "double")


class RankedTodo(NamedTuple):
    """One about a whole form stands under its first question."""

    project: str
    question: str
    rank: int
    code: str
    n: int
    todo: str
    is_of_form: bool
    cost: float


def review_scopes(
    engine: Engine,
    settings: Settings,
    *,
    scopes: Table,
    labels: Table,
    workers: Table,
    problems: Table,
    controls: Table,
    fit: Table,
    metrics: Table,
    actions: Table,
    changes: Table,
    gates: Table,
    queue: Table,
) -> Table:
    suspects = grouped(_suspect_controls(engine, controls, fit), lambda each: each.question_key)
    places = {
        scope.scope_key: scope._replace(n_suspect=len(suspects[scope.scope_key]))
        if scope.is_whole_project
        else scope
        for scope in scopes_of(engine, scopes)
    }
    biases = {
        (each.scope_key, each.worker_key): each for each in engine.records(fit, SideBias, part="side_bias")
    }
    known = _figures(
        engine, settings, list(places.values()), biases, labels, problems, fit, metrics, actions, gates
    )
    names, doubts = (
        names_of(engine, workers, "worker_key", "worker_id"),
        engine.records(problems, Problem, part="problems"),
    )
    alerts = grouped(
        engine.records(changes, Change, is_alert=True), lambda each: places[each.scope_key].question_key
    )
    sliced = (each for each in engine.records(metrics, Sliced, part="slices") if each.is_behind)
    behind = grouped(((places[each.scope_key], each) for each in sliced), lambda each: each[0].question_key)
    judges = grouped(
        engine.records(metrics, JudgeScores, part="judges", is_main=True), lambda each: each.scope_key
    )
    outcomes = grouped(engine.records(problems, checks.Outcome, part="outcomes"), lambda each: each[:2])
    camps = grouped(engine.records(fit, Camps, part="camps"), lambda each: each.question_key)

    needs = {each.scope_key: each for each in engine.records(gates, Need, part="needs")}
    deliveries = grouped(sorted(engine.records(gates, Delivery, part="deliveries")), lambda each: each[:2])
    reviewing = {
        places[key].project
        for key in engine.read(gates, ["scope_key"], part="checks", is_of_reviews=True)["scope_key"]
    }
    advice = names_of(engine, fit, "question_key", "advice", part="overlap", n=1) if settings.costs else {}
    named = grouped(named_workers(engine, workers, actions), lambda each: each.question_key)

    contestants = _contestants(engine, fit, [each.lead for each in known if each.lead])
    questions: list[Standing] = []
    entries: list[Entry] = []
    work: defaultdict[str, list[todos.Todo]] = defaultdict(list)
    for key, own in grouped(known, lambda each: each.scope.question_key).items():
        name = places[key].project, places[key].question
        blocking = [each for each in doubts if each.blocks_pass and each.concerns(*name)]
        weak = [each for each in behind[key] if each[1].is_weak]
        marked = {scope.scope_key for scope, _ in weak}
        entangled = (each for each in behind[key] if each[1].confounder and each[0].scope_key not in marked)
        of_groups = [
            *weakest_slice(weak),
            *entangled_slice(entangled),
            *camps_found(camps[key], own[0].is_subjective),
        ]
        found = list(
            _cards(
                own, blocking, alerts[key], of_groups, places, names, needs, bool(deliveries[name]), settings
            )
        )
        lead, table = own[0].lead, contestants.get(key, [])
        leaders = lead and leaders_of(lead, table, names.get(lead.judge_key))
        found[0] = found[0]._replace(card=found[0].card._replace(leaders=leaders))
        questions.append(Standing(found, alerts[key], named[key], own[0].labels, deliveries[name]))
        listed = [
            *todos.mend_input(blocking),
            *todos.refuse_deliveries(deliveries[name]),
            *todos.hold_labels([each.scope for each in found if each.card.is_held]),
            *(
                todo
                for each in found
                if each.scope.is_tested
                for todo in todos.lift_hold(each.scope, each.card.next_step)
            ),
            *todos.check_controls(suspects[key]),
            *todos.look_into_changes(alerts[key], places),
            *todos.look_into_slices(scope for scope, _ in weak),
        ]
        work[name[0]] += [each._replace(question=name[1]) for each in listed]
        models = [
            (names[each.worker_key], each, biases.get((key, each.worker_key), SideBias()))
            for each in judges[key]
        ]
        counts = {each.outcome: each.n_rows for each in outcomes[name]}
        entries += [
            Entry(
                judged.card, each, own[0], counts, models, deliveries[name], advice.get(key), leaders, table
            )
            for judged, each in zip(found, own, strict=True)
            if each.scope.is_tested
        ]

    people = grouped(engine.records(actions, todos.Person, part="people"), lambda each: each.project)
    queued = grouped(_queued(engine, queue), lambda each: each.project)
    wholes = grouped(
        (scope for scope in places.values() if scope.is_whole_project), lambda each: each.project
    )
    prices = {project: todos.prices_of(settings, own) for project, own in wholes.items()}
    ordered = {
        project: todos.in_order(
            [
                *own,
                # Nobody is named on an input that may be misread.
                *todos.talk_to_workers(
                    [] if any(each.code == "mend_input" for each in own) else people[project]
                ),
                *todos.send_queues(
                    queued[project], prices[project], project in reviewing and settings.audit_rate is None
                ),
            ]
        )
        for project, own in work.items()
    }
    firsts = {scope.project: scope.question for scope in reversed(places.values()) if scope.is_whole_project}
    ranked = [
        RankedTodo(
            project, each.question or firsts[project], rank, *each[:3], each.question is None, each.cost
        )
        for project, own in ordered.items()
        for rank, each in enumerate(own, 1)
    ]
    layouts = "; ".join(sorted(engine.read(problems, ["message"], part="layouts")["message"]))
    level = f"{100 * settings.confidence:g}%"
    title = f"Annotation quality of {settings.annotations} (layout: {layouts}), with {level} intervals"
    cards = [judged.card for each in questions for judged in each.judged]
    return engine.write(
        *parts_to_keep(engine, settings.build, questions, doubts, names),
        Part("cards", frame(cards, Card).merge(_headlines(known)), schema_of(Card) | FIGURES),
        Part.of("todos", ranked, RankedTodo),
        Part.of("summary", [summary_of(title, entries, ordered, doubts)], Summary),
    )


def _figures(
    engine: Engine,
    settings: Settings,
    scopes: Sequence[Scope],
    biases: Mapping[tuple[int, int], SideBias],
    labels: Table,
    problems: Table,
    fit: Table,
    metrics: Table,
    actions: Table,
    gates: Table,
) -> list[Figures]:
    """Of the scopes that the scorecard lists."""
    limits = grouped(engine.records(gates, Gate, part="gates"), lambda each: each.scope_key)
    teams = {each.scope_key: each for each in engine.records(actions, Team, part="teams")}
    evidence = grouped(engine.records(fit, Evidence, part="evidence"), lambda each: each.question_key)
    ranking = grouped(
        engine.records(fit, Ranked, part="rankings", judge_key=0), lambda each: each.question_key
    )
    leads = {each.question_key: each for each in engine.records(fit, Lead, part="leads")}
    severities = {each.question_key: each for each in engine.records(fit, Severity, part="severities")}
    rules = {each.question_key: each for each in engine.records(problems, Escalation, part="escalations")}
    listed, estimates = (
        [scope for scope in scopes if not scope.slice],
        estimates_of(engine, metrics, is_reviewed=True),
    )
    known = figures_of(
        engine, settings, listed, estimates, limits, labels=labels, problems=problems, metrics=metrics
    )
    return [
        replace(
            each,
            team=teams.get(key, Team()),
            side_bias=biases.get((key, 0), SideBias()),
            escalation=rules.get(each.scope.question_key),
            workers=evidence[key],
            ranking=ranking[key],
            lead=leads.get(key),
            severity=severities.get(key),
        )
        for key, each in ((each.scope.scope_key, each) for each in known)
    ]


def _suspect_controls(engine: Engine, controls: Table, fit: Table) -> list[todos.SuspectControl]:
    """SQL has found those whose answers can be equal, and their kind's fit the others."""
    found = engine.records(controls, todos.SuspectControl, is_suspect=True)
    fitted = engine.read(fit, ["task_key", "value"], part="controls", is_suspect=True)
    if len(fitted):
        tasks = engine.select(controls, ["task_key", "task_id", "question_key"], is_suspect=False)
        named = engine.split([tasks], lambda rows: rows.merge(fitted.rename(columns={"value": "accuracy"})))
        found += named.total(partial(records, record=todos.SuspectControl), [])
    return found


def _contestants(engine: Engine, fit: Table, leads: Sequence[Lead]) -> dict[int, list[Contestant]]:
    """By question: the table that its lead speaks of."""
    if not leads:
        return {}
    shared = ["question_key", "judge_key", "rank", "rank_low", "rank_high", "ci_low", "ci_high"]
    items = engine.read(fit, [*shared, "item", "score"], part="rankings", item_group=1)
    systems = engine.read(fit, [*shared, "system_id", "value", "raw_value", "label"], part="systems")
    rows = stacked(
        [
            items.rename(columns={"item": "name", "score": "value"}),
            systems.rename(columns={"system_id": "name"}),
        ]
    )
    labels = rows.reindex(columns=["label"])["label"].astype(object).fillna("")
    places = rows.groupby(["question_key", "judge_key", labels]).indices
    return {
        lead.question_key: records(
            rows.iloc[places[lead.question_key, lead.judge_key, lead.label or ""]], Contestant
        )
        for lead in leads
    }


def _cards(
    scopes: Sequence[Figures],
    blocking: Sequence[Problem],
    alerts: Sequence[Change],
    of_groups: Sequence[Finding],
    places: Mapping[int, Scope],
    names: Mapping[int, str],
    needs: Mapping[int, Need],
    has_deliveries: bool,
    settings: Settings,
) -> Iterator[Judged]:
    """Of one question: its whole project, and then its periods."""
    codes, holds = sorted(each.code for each in blocking), class_holds(scopes, z_of(settings.confidence))
    decisions = [decision_of(each, codes, hold) for each, hold in zip(scopes, holds, strict=True)]
    statuses = [(each.scope, decision.status) for each, decision in zip(scopes, decisions, strict=True)]
    failing = [scope.period for scope, status in statuses if scope.is_recent and status == FAIL]
    held = todos.held([scope for scope, status in statuses if status == FAIL])
    latest = next(((scope.period, status) for scope, status in statuses if scope.is_latest), (None, None))
    for figures, decision, hold in zip(scopes, decisions, holds, strict=True):
        scope, is_whole = figures.scope, figures.scope.is_whole_project
        outcome = Outcome(decision, evidence_of(figures), codes, failing if is_whole else ())
        is_told = hold and hold.code in ("missed_class", decision.decided_by)
        need = needs.get(scope.scope_key, Need(None))
        others = [
            *too_near(figures, need),
            *([hold] if hold and is_told else []),
            *changed(alerts, scope, places, figures.labels, names),
            *(of_groups if is_whole else ()),
        ]
        found = findings_of(figures, outcome, others)
        if scope.scope_key in needs and not need.n_to_check and settings.audit_rate is None:
            found = list(without_idle_advice(found, decision.gate, has_deliveries))
        card = Card(
            scope.scope_key,
            decision.status,
            outcome.evidence,
            diagnosis_of(outcome, found),
            " ".join(each.advice for each in found if each.advice)
            or "Carry on, and read the spot_check queue now and then.",
            ",".join(each.code for each in found) or None,
            decision.decided_by or next((each.code for each in found), None),
            latest_period=latest[0] if is_whole else None,
            latest_status=latest[1] if is_whole else None,
            n_to_check=need.n_to_check,
            reason=reason_of(outcome, found),
            next_step=next_step(outcome, found),
            remarks=remarks_of(outcome, found),
            is_held=scope in held,
            error_rates=json.dumps(rates)
            if (rates := error_rates(figures, KINDS[scope.kind].errors))
            else None,
        )
        yield Judged(scope, card, decision.gate, found)


def _headlines(known: Sequence[Figures]) -> pd.DataFrame:
    rows = [
        [
            each.scope.scope_key,
            *(each.headline(name).value for name in catalogue.HEADLINES),
            (each.mix or ClassMix()).control_mix_distance,
        ]
        for each in known
    ]
    return pd.DataFrame(rows, columns=["scope_key", *FIGURES])


def _queued(engine: Engine, queue: Table) -> list[todos.Queued]:
    """The queues grow with the tasks, so they are counted in blocks."""
    keys = ["project", "question", "queue"]
    blocks = engine.split(
        [engine.select(queue, [*keys, "rank"])], lambda rows: rows.groupby(keys).size().to_frame("n"), "rank"
    )
    counts = named_totals(blocks, lambda sizes: [(0, sizes)])
    return records(counts[0].reset_index(), todos.Queued) if counts else []
