"""One row per pairwise question, ranker and item: its Bradley-Terry score and rank."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.rankings import rank_items

    settings = dbt.ref("stg_aq__settings")
    comparisons = dbt.ref("int_aq__comparisons")
    items = dbt.ref("int_aq__items")
    tasks = dbt.ref("stg_aq__tasks")
    return rank_items(session, settings, comparisons, items, tasks)
