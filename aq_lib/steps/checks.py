"""The step that checks the input."""

from typing import NamedTuple

import pandas as pd

from ..checks.everything import Input, with_consequence
from ..checks.optional import GivenSkill, given_skills
from ..checks.problem import Problem, Tally
from ..engines import Engine, Part, Table
from ..figures import Audit, Escalation, Unaudited, UnauditedPart, Worker
from ..records import grouped
from ..sampling.audits import PLACE, audits_of
from ..sampling.escalation import Overlap, escalation_of
from ..settings import Settings
from .tables import questions_of


class Outcome(NamedTuple):
    project: str
    question: str
    outcome: str
    n_rows: int


def check_input(
    engine: Engine,
    settings: Settings,
    *,
    tallies: Table,
    audit_parts: Table,
    overlaps: Table,
    vocabulary: Table,
    calendar: Table,
    workers: Table,
) -> Table:
    counted = engine.records(tallies, Tally) + engine.records(vocabulary, Tally, part="tallies")
    audited = engine.select(audit_parts, [*PLACE, "task_key", "n_tasks"], is_audited=True)
    sampled = audits_of(
        engine.read(audit_parts, [*PLACE, "n_tasks"], is_audited=False),
        engine.split([audited], lambda rows: rows),
        "audit_not_random" in settings.accept_warnings,
    )
    uneven = grouped(engine.records(overlaps, Overlap), lambda each: each.question_key)
    given = Input(
        counted, questions_of(engine, calendar), engine.records(workers, Worker), settings, sampled.audits
    )
    problems = [*engine.records(vocabulary, Problem, part="problems"), *given.problems()]
    outcomes = (
        Outcome(question.project, question.question, row.name, row.n)
        for question, own in given.tallies.items()
        for row in own.all("outcome")
    )
    layouts = sorted({row.name for row in given.everything.all("layout")})
    return engine.write(
        Part.of("problems", (with_consequence(problem, settings) for problem in problems), Problem),
        Part.of("outcomes", outcomes, Outcome),
        Part("layouts", pd.DataFrame({"message": layouts}), {"message": "string"}),
        Part.of("audits", sampled.audits, Audit),
        Part.of("unaudited_parts", sampled.left_out, UnauditedPart),
        Part.of("unaudited", sampled.unaudited, Unaudited),
        Part("weights", sampled.weights, {"task_key": "bigint", "weight": "double"}),
        Part.of("escalations", filter(None, map(escalation_of, uneven.values())), Escalation),
        Part.of("skills", given_skills(given.workers, given.everything.all("skill")), GivenSkill),
    )
