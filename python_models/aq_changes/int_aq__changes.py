"""One row per period and watched metric: how it differs from the periods before, and why."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.changes import find_changes

    return find_changes(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        workers=dbt.ref("stg_aq__workers"),
        classes=dbt.ref("int_aq__worker_classes"),
        fit=dbt.ref("int_aq__fit"),
        metrics=dbt.ref("int_aq__metrics"),
    )
