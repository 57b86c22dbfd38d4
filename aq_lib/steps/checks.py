"""The step that checks the input."""

from typing import NamedTuple

import pandas as pd

from ..blocks import Blocks
from ..checks.everything import Input, with_consequence
from ..checks.optional import GivenSkill, given_skills
from ..checks.problem import Problem, Tally
from ..engines import Engine, Part, Table
from ..figures import Audit, Checked, Escalation, Reviewed, Unaudited, UnauditedPart, Worker
from ..records import grouped
from ..sampling.audits import audits_of, weights_of
from ..sampling.escalation import Overlap, escalation_of
from ..sampling.reviews import COLUMNS as OF_REVIEWS
from ..sampling.reviews import acceptance
from ..sampling.samples import PLACE, Sample, sample_of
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
    (audit, audited, _), (reviews, reviewed, unreviewed) = (
        _sample(engine, audit_parts, each) for each in (False, True)
    )
    audits = audits_of(audit, "audit_not_random" in settings.accept_warnings)
    uneven = grouped(engine.records(overlaps, Overlap), lambda each: each.question_key)
    given = Input(counted, questions_of(engine, calendar), engine.records(workers, Worker), settings, audits)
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
        Part.of("audits", audits, Audit),
        Part("weights", weights_of(audit, audited), {"task_key": "bigint", "weight": "double"}),
        Part.of("reviewed", acceptance(reviews, reviewed, unreviewed), Reviewed),
        *(
            part
            for name, sample in (("audited", audit), ("reviewed", reviews))
            for part in (
                Part.of(f"un{name}_parts", sample.left_out, UnauditedPart),
                Part.of(f"un{name}", sample.unaudited, Unaudited),
                Part.of(f"{name}_shares", sample.checked(), Checked),
            )
        ),
        Part.of("escalations", filter(None, map(escalation_of, uneven.values())), Escalation),
        Part.of("skills", given_skills(given.workers, given.everything.all("skill")), GivenSkill),
    )


def _sample(
    engine: Engine, parts: Table, is_review: bool
) -> tuple[Sample, Blocks[pd.DataFrame], pd.DataFrame]:
    """With the rows that it has checked, and the sums of the rest."""
    columns = [*PLACE, "n_tasks", *OF_REVIEWS * is_review]
    checked = engine.split(
        [engine.select(parts, [*columns, "task_key"], is_audited=True, is_review=is_review)],
        lambda rows: rows.assign(size=rows["n_tasks"].astype(float) if is_review else 1),
    )
    rest = engine.read(parts, columns, is_audited=False, is_review=is_review)
    return sample_of(rest, checked), checked, rest
