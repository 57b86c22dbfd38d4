"""Every metric with its interval, the credibility of each label, the slices and the judges."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps import context
    from aq_lib.steps.metrics import measure_scopes

    return measure_scopes(
        *context(session, globals()),
        scopes=dbt.ref("int_aq__scopes"),
        problems=dbt.ref("stg_aq__problems"),
        tallies=dbt.ref("stg_aq__tallies"),
        labels=dbt.ref("int_aq__labels"),
        patterns=dbt.ref("int_aq__vote_patterns"),
        cells=dbt.ref("int_aq__unit_cells"),
        scores=dbt.ref("int_aq__scope_scores"),
        strata=dbt.ref("int_aq__audit_strata"),
        fit=dbt.ref("int_aq__fit"),
    )
