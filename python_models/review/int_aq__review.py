"""Each scope's status and diagnosis, each project's to-dos, and the summary that is printed."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.review import review_scopes

    return review_scopes(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        labels=dbt.ref("int_aq__labels"),
        workers=dbt.ref("stg_aq__workers"),
        problems=dbt.ref("stg_aq__problems"),
        controls=dbt.ref("int_aq__control_health"),
        fit=dbt.ref("int_aq__fit"),
        metrics=dbt.ref("int_aq__metrics"),
        actions=dbt.ref("int_aq__workers"),
        changes=dbt.ref("int_aq__changes"),
        gates=dbt.ref("int_aq__gates"),
        queue=dbt.ref("int_aq__queued_tasks"),
    )
