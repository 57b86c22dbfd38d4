"""Each scope's gates, each delivery's status, and the checks that would decide them."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.gates import judge_gates

    return judge_gates(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        labels=dbt.ref("int_aq__labels"),
        problems=dbt.ref("stg_aq__problems"),
        tallies=dbt.ref("stg_aq__tallies"),
        metrics=dbt.ref("int_aq__metrics"),
    )
