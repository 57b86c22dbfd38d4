"""One row per pair of workers, confusion cell and block of tasks."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.pairs import count_pair_cells

    return count_pair_cells(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        skills=dbt.ref("int_aq__skills"),
        votes=dbt.ref("stg_aq__votes"),
    )
