"""One row per worker of a multi-select question with an answer that can be checked."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import ticks

    settings = dbt.ref("stg_aq__settings")
    answers = dbt.ref("int_aq__option_answers")
    fit = dbt.ref("int_aq__option_fit")
    options = dbt.ref("int_aq__options")
    tasks = dbt.ref("stg_aq__tasks")
    return ticks(session, settings, answers, fit, options, tasks).evidence()
