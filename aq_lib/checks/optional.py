"""The inputs aq_labels and aq_worker_skills: what they say of each question and worker, and their faults."""

from collections.abc import Iterator, Sequence
from math import isnan
from typing import NamedTuple

import numpy as np

from ..figures import Question, Worker
from ..records import grouped
from ..vocabulary.matches import Declared
from ..vocabulary.text import number, tidy
from .problem import ERROR, WARNING, Problem, Tally


class LabelRow(NamedTuple):
    """A row of aq_labels, as written. One without a project or a question is for all."""

    label: str
    position: str | None = None
    project: str | None = None
    question: str | None = None

    def is_for(self, question: Question) -> bool:
        return self.project in (None, question.project) and self.question in (None, question.question)


class GivenSkill(NamedTuple):
    worker_key: int
    skill: float


def _positions(rows: Sequence[LabelRow]) -> dict[str, list[str]]:
    by_label = grouped(rows, lambda row: tidy(row.label))
    return {label: sorted(row.position for row in alike if row.position) for label, alike in by_label.items()}


def declared_labels(rows: Sequence[LabelRow]) -> list[Declared]:
    return [
        Declared(label, number(written[0]) if written else np.nan)
        for label, written in _positions(rows).items()
    ]


def scale_problems(question: Question, rows: Sequence[LabelRow]) -> Iterator[Problem]:
    for label, written in _positions(rows).items():
        if any(isnan(number(text)) for text in written) or len(set(map(number, written))) > 1:
            message = f'aq_labels gives "{label}" the position {" and ".join(written)}. Give one number.'
            yield Problem("unclear_position", ERROR, message)
    if len({bool(written) for written in _positions(rows).values()}) > 1:
        yield Problem(
            "partial_scale",
            WARNING,
            f'aq_labels gives only some labels of project "{question.project}" a position, so it has no '
            "ordered metrics.",
            sum(not row.position for row in rows),
        )


def unmatched_labels(questions: Sequence[Question], rows: Sequence[LabelRow]) -> Iterator[Problem]:
    if rows and not any(row.is_for(question) for row in rows for question in questions):
        message = "No row of aq_labels matches a project. Check its project column."
        yield Problem("unmatched_labels", WARNING, message, len(rows))
    asked = {each.question for each in questions}
    if names := [row.question for row in rows if row.question and row.question not in asked]:
        message = (
            f'aq_labels has labels for the question "{min(names)}", which no row answers. Check its spelling.'
        )
        yield Problem("unmatched_question_labels", WARNING, message, len(names))


def _skills_of(workers: Sequence[Worker], rows: Sequence[Tally]) -> Iterator[tuple[Worker, set[float]]]:
    """A row for the project overrides a row for all projects."""
    given = grouped(rows, lambda row: (row.name, row.project))
    for worker in workers if rows else ():
        if own := given.get((worker.worker_id, worker.project)) or given.get((worker.worker_id, None)):
            yield worker, {number(row.example) for row in own}


def given_skills(workers: Sequence[Worker], rows: Sequence[Tally]) -> list[GivenSkill]:
    return [GivenSkill(worker.worker_key, min(skills)) for worker, skills in _skills_of(workers, rows)]


def skill_problems(workers: Sequence[Worker], rows: Sequence[Tally]) -> Iterator[Problem]:
    for row in rows:
        if not 0 <= number(row.example) <= 1:
            yield Problem(
                "skill_out_of_range",
                ERROR,
                f'aq_worker_skills gives worker "{row.name}" the skill {row.example}. A skill is an '
                "accuracy from 0 to 1: write 85% as 0.85.",
            )
    matched = list(_skills_of(workers, rows))
    for worker, skills in matched:
        if len(skills) > 1:
            message = f'aq_worker_skills gives worker "{worker.worker_id}" several skills. Keep one.'
            yield Problem("several_skills", ERROR, message)
    if rows and not matched:
        message = "No row of aq_worker_skills matches a worker. Check its worker_id and project."
        yield Problem("unmatched_skills", WARNING, message, len(rows))
