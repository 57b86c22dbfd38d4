"""One row per task, round and span that someone marked or that the fit chose."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.spans import fit_spans

    settings = dbt.ref("stg_aq__settings")
    answers = dbt.ref("int_aq__span_answers")
    marks = dbt.ref("int_aq__span_marks")
    labels = dbt.ref("int_aq__span_labels")
    workers = dbt.ref("int_aq__worker_questions")
    tasks = dbt.ref("stg_aq__tasks")
    return fit_spans(session, settings, answers, marks, labels, workers, tasks)
