"""One row per question and number of votes a task: how often the verdict would be right."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.plans import plan_overlap

    patterns = dbt.ref("int_aq__truth_patterns")
    return plan_overlap(session, patterns)
