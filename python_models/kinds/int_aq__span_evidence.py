"""One row per worker of a question of spans with an answer that can be checked."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.spans import weigh_workers

    answers = dbt.ref("int_aq__span_answers")
    sides = dbt.ref("int_aq__span_sides")
    tasks = dbt.ref("stg_aq__tasks")
    return weigh_workers(session, answers, sides, tasks)
