"""One row per scope, comparison, metric and label that patterns determine, with its interval."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.metrics import estimate_metrics

    settings = dbt.ref("stg_aq__settings")
    cells = dbt.ref("int_aq__unit_cells")
    patterns = dbt.ref("int_aq__vote_patterns")
    classes = dbt.ref("int_aq__scope_classes")
    return estimate_metrics(session, settings, cells, patterns, classes)
