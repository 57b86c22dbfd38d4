"""One row per scope, worker and comparison of a multi-select question."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import ticks

    settings = dbt.ref("stg_aq__settings")
    answers = dbt.ref("int_aq__option_answers")
    fit = dbt.ref("int_aq__option_fit")
    options = dbt.ref("int_aq__options")
    tasks = dbt.ref("stg_aq__tasks")
    scopes = dbt.ref("int_aq__graded_scopes")
    return ticks(session, settings, answers, fit, options, tasks).scores(scopes)
