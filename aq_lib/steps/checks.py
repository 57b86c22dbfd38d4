"""The step that checks the input."""

from typing import NamedTuple

import pandas as pd

from ..checks.everything import Input, with_consequence
from ..checks.experts import Audit
from ..checks.optional import GivenSkill, given_skills
from ..checks.problem import Problem, Tally
from ..engines import Engine, Part, Table
from ..figures import Worker
from ..settings import Settings
from .tables import questions_of


class Outcome(NamedTuple):
    project: str
    question: str
    outcome: str
    n_rows: int


def check_input(
    engine: Engine, settings: Settings, tallies: Table, vocabulary: Table, calendar: Table, workers: Table
) -> Table:
    counted = engine.records(tallies, Tally) + engine.records(vocabulary, Tally, part="tallies")
    given = Input(counted, questions_of(engine, calendar), engine.records(workers, Worker), settings)
    problems = [*engine.records(vocabulary, Problem, part="problems"), *given.problems()]
    audits = [given.audit(question) for question, own in given.tallies.items() if own.all("audit_votes")]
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
        Part.of("audits", audits, Audit),
        Part.of("skills", given_skills(given.workers, given.everything.all("skill")), GivenSkill),
    )
