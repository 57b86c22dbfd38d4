"""One row per worker, option, given tick and true tick: the Dawid-Skene fit."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import fit_ticks

    settings = dbt.ref("stg_aq__settings")
    answers = dbt.ref("int_aq__option_answers")
    options = dbt.ref("int_aq__options")
    workers = dbt.ref("int_aq__worker_questions")
    tasks = dbt.ref("stg_aq__tasks")
    return fit_ticks(session, settings, answers, options, workers, tasks)
