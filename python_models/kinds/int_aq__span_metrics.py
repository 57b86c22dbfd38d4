"""One row per scope, comparison, metric and label of a question of spans, with its interval."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.spans import measure_spans

    settings = dbt.ref("stg_aq__settings")
    answers = dbt.ref("int_aq__span_answers")
    sides = dbt.ref("int_aq__span_sides")
    scopes = dbt.ref("int_aq__graded_scopes")
    tasks = dbt.ref("stg_aq__tasks")
    return measure_spans(session, settings, answers, sides, scopes, tasks)
