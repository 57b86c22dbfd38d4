"""One row per task and round: the guide's posterior that its verdict is right."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.metrics import task_consistency

    evidence = dbt.ref("int_aq__label_evidence")
    tasks = dbt.ref("stg_aq__tasks")
    return task_consistency(session, evidence, tasks)
