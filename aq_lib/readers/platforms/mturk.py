"""MTurk's batch results with all answers as JSON in one column. Each gets an `Answer.` column."""

import json
from collections.abc import Iterator

from ..sheet import ReadError
from .crowd_form import answers_of
from .export import Export, Number, Record, objects

NAME = "Amazon MTurk"
COLUMN = "Answer.taskAnswers"


def recognises(record: Record) -> bool:
    return COLUMN in record


def rows(record: Record, export: Export) -> Iterator[Record]:
    forms = record[COLUMN] or "[]"
    try:
        forms = json.loads(forms, parse_int=Number, parse_float=Number) if isinstance(forms, str) else forms
    except json.JSONDecodeError as error:
        raise ReadError(f"has a value in {COLUMN} that is not JSON, or is cut short.") from error
    form = {name: value for each in objects(forms) for name, value in each.items()}
    yield {name: value for name, value in record.items() if name != COLUMN} | export.answers(
        answers_of(form), prefix="Answer."
    )
