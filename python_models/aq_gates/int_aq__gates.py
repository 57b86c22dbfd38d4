"""One row per scope and gate."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.gates import judge_gates

    return judge_gates(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        labels=dbt.ref("int_aq__labels"),
        metrics=dbt.ref("int_aq__metrics"),
    )
