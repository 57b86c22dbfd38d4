"""One row per pair of workers, confusion cell and block of tasks."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.workers import count_pair_cells

    settings = dbt.ref("stg_aq__settings")
    votes = dbt.ref("int_aq__paired_votes")
    tasks = dbt.ref("stg_aq__tasks")
    return count_pair_cells(session, settings, votes, tasks)
