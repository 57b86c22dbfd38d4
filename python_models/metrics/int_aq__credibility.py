"""One row per scope, voted label and resampling: the paper's bootstrap of its prevalence."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.metrics import resample_prevalence

    settings = dbt.ref("stg_aq__settings")
    patterns = dbt.ref("int_aq__vote_patterns")
    return resample_prevalence(session, settings, patterns)
