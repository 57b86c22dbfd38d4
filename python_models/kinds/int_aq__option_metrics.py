"""One row per scope, comparison, metric and label of a multi-select question, with its interval."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import ticks

    settings = dbt.ref("stg_aq__settings")
    answers = dbt.ref("int_aq__option_answers")
    fit = dbt.ref("int_aq__option_fit")
    options = dbt.ref("int_aq__options")
    tasks = dbt.ref("stg_aq__tasks")
    scopes = dbt.ref("int_aq__graded_scopes")
    return ticks(session, settings, answers, fit, options, tasks).metrics(settings, scopes)
