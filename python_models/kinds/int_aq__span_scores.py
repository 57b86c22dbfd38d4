"""One row per scope, worker and comparison of a question of spans."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.spans import score_workers

    answers = dbt.ref("int_aq__span_answers")
    sides = dbt.ref("int_aq__span_sides")
    scopes = dbt.ref("int_aq__graded_scopes")
    tasks = dbt.ref("stg_aq__tasks")
    return score_workers(session, answers, sides, scopes, tasks)
