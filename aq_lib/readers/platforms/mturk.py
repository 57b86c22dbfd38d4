"""MTurk's batch results with all answers as JSON in one column. Each gets an `Answer.` column."""

import json
from collections.abc import Iterator

from ..sheet import ReadError, folded
from .crowd_form import answers_of
from .export import Export, Number, Record, objects

NAME = "Amazon MTurk"
COLUMN = "Answer.taskAnswers"


def recognises(record: Record) -> bool:
    return any(map(_is_answers, record))


def _is_answers(name: str) -> bool:
    # The test of its end spares other files' many keys the folding.
    return name[-7:].lower() == "answers" and folded(name) == folded(COLUMN)


def rows(record: Record, export: Export) -> Iterator[Record]:
    forms = record[next(filter(_is_answers, record))] or "[]"
    try:
        forms = json.loads(forms, parse_int=Number, parse_float=Number) if isinstance(forms, str) else forms
    except json.JSONDecodeError as error:
        raise ReadError(f"has a value in {COLUMN} that is not JSON, or is cut short.") from error
    form = {name: value for each in objects(forms) for name, value in each.items()}
    yield {name: value for name, value in record.items() if not _is_answers(name)} | export.answers(
        answers_of(form), prefix="Answer."
    )
