"""One row per audited scope and class: its share, corrected for the verdicts' errors."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.metrics import correct_prevalence

    settings = dbt.ref("stg_aq__settings")
    strata = dbt.ref("int_aq__audit_strata")
    classes = dbt.ref("int_aq__scope_classes")
    return correct_prevalence(session, settings, strata, classes)
