"""The rows that a build adds to aq_history and aq_notices, from its review and from what those two hold."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import pandas as pd

from .. import VERSION
from ..checks.problem import Problem
from ..engines import Engine, Part, Table
from ..figures import Worker
from ..records import frame, grouped, records, schema_of
from ..review.actions import REMOVE, RETRAIN
from ..review.history import Named, Said, said_of
from ..review.notices import Notice, Past, Standing, notices_of
from ..settings import Build
from .workers import Action


def parts_to_keep(
    engine: Engine,
    build: Build,
    questions: Sequence[Standing],
    problems: Sequence[Problem],
    names: Mapping[int, str],
) -> list[Part]:
    said = [said_of(row, problems, each.named) for each in questions for row in each.recorded]
    past = _past(engine, build, [each.name for each in questions])
    notices = notices_of(questions, problems, names, past, datetime.fromisoformat(build.built_at))
    shared = {
        "build_id": build.build_id,
        "built_at": build.built_at,
        "read_at": build.read_at,
        "package_version": VERSION,
    }
    types = dict.fromkeys(shared, "string")
    return [
        Part("history", frame(said, Said).assign(**shared), {**schema_of(Said), **types}),
        Part("notices", frame(notices, Notice).assign(**shared), {**schema_of(Notice), **types}),
    ]


def named_workers(engine: Engine, workers: Table, actions: Table) -> list[Named]:
    """Each stands once, under the first question whose action is that of the whole form."""
    people = {each.worker_key: each for each in engine.records(workers, Worker)}
    own = (
        (people[each.worker_key], each)
        for action in (REMOVE, RETRAIN)
        for each in engine.records(actions, Action, part="actions", action=action, form_action=action)
    )
    by_person = grouped(own, lambda each: (each[0].project, each[0].worker_id))
    firsts = (min(rows, key=lambda each: each[0].question_key) for rows in by_person.values())
    return [Named(who.worker_id, each.action, each.action_reason, who.question_key) for who, each in firsts]


def _past(engine: Engine, build: Build, names: Sequence[tuple[str, str]]) -> Past:
    """A table that an earlier release wrote may lack columns, which then count as NULL."""
    said: dict[tuple[str, str], list[Said]] = {}
    said_at, told_at, gone = {}, {}, []
    if build.history:
        history = engine.table(build.history)
        last = _newest(
            engine.read(history, ["project", "question", "build_id", "built_at"]), ["project", "question"]
        )
        newest = last[last["built_at"] == last["built_at"].max()]
        gone = sorted(set(zip(newest["project"], newest["question"], strict=True)) - set(names))
        last = last[pd.MultiIndex.from_frame(last[["project", "question"]]).isin(names)]
        said_at = dict(
            zip(zip(last["project"], last["question"], strict=True), last["built_at"], strict=True)
        )
        for build_id, own in last.groupby("build_id"):
            rows = engine.read(history, build.history_columns, build_id=str(build_id))
            said |= grouped(records(rows.merge(own[["project", "question"]]), Said), lambda each: each[:2])
    if build.notices:
        keys = ["project", "question", "code", "subject"]
        told = _newest(engine.read(engine.table(build.notices), [*keys, "built_at"]), keys)
        told_at = {
            each.thing: when for each, when in zip(records(told, Notice), told["built_at"], strict=True)
        }
    return Past(said, said_at, told_at, gone)


def _newest(rows: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    times = pd.to_datetime(rows["built_at"], utc=True, format="mixed").dt.tz_localize(None)
    return rows.assign(built_at=times).sort_values("built_at").drop_duplicates(list(keys), keep="last")
