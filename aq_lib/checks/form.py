"""What can be wrong with a form's questions and slices, and with the names that gates give."""

from collections.abc import Iterator, Sequence

from .. import limits
from ..figures import Question
from ..records import grouped
from ..settings import Settings
from .problem import ERROR, Problem, Tallies


def question_names(questions: Sequence[Question], settings: Settings) -> Iterator[Problem]:
    names = {each.question for each in questions}
    if len(names) > limits.MAX_QUESTIONS:
        yield Problem(
            "too_many_questions",
            ERROR,
            f'The column of questions holds {len(names)} names, such as "{min(names)[:80]}", and the limit '
            f"is {limits.MAX_QUESTIONS}. Is it free text? Name the right one with aq_columns: {{question: "
            '"its name"}.',
        )
    for name in settings.questions.keys() - names - {"*"}:
        message = (
            f'aq_questions names "{name}", but no row answers it. Spell it as the column of questions does.'
        )
        yield Problem("absent_question", ERROR, message)
    for alike in grouped(names, str.lower).values():
        if len(alike) > 1:
            yield Problem(
                "question_spellings",
                ERROR,
                f'The questions "{min(alike)}" and "{max(alike)}" differ only in case. Name one in '
                "aq_questions, and both count as that.",
            )


def names_in_gates(questions: Sequence[Question], settings: Settings) -> Iterator[Problem]:
    for side in ("project", "question"):
        known = {getattr(each, side) for each in questions}
        for name in {getattr(limit, side) for limit in settings.gates} - known - {None}:
            message = (
                f'aq_gates sets limits for {side} "{name}", which is not in aq_annotations. Correct the name.'
            )
            yield Problem(f"unknown_{side}", ERROR, message)


def too_many_slice_values(question: Question, tallies: Tallies) -> Iterator[Problem]:
    for row in tallies.all("slice_values"):
        is_delivery = row.name == "aq_deliveries"
        if row.n > (most := limits.MAX_DELIVERIES if is_delivery else limits.MAX_SLICE_VALUES):
            what, var = (
                ("deliveries", row.name) if is_delivery else (f"values of the slice {row.name}", "aq_slices")
            )
            yield Problem(
                "too_many_slice_values",
                ERROR,
                f'Project "{question.project}" has {row.n} {what}, and the limit is {most}. Group them, or '
                f"take the column out of {var}.",
            )
