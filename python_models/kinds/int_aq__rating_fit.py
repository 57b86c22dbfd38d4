"""One row per worker of a rating: their leniency and their noise."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import fit_ratings

    answers = dbt.ref("int_aq__rating_answers")
    workers = dbt.ref("int_aq__worker_questions")
    tasks = dbt.ref("stg_aq__tasks")
    return fit_ratings(session, answers, workers, tasks)
