"""Each worker's red flags in each scope, and what to do about them."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.workers import judge_workers

    return judge_workers(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        labels=dbt.ref("int_aq__labels"),
        workers=dbt.ref("stg_aq__workers"),
        skills=dbt.ref("int_aq__skills"),
        classes=dbt.ref("int_aq__worker_classes"),
        activity=dbt.ref("int_aq__activity"),
        fit=dbt.ref("int_aq__fit"),
    )
