"""One row per worker of a rating with an answer that can be checked."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import ratings

    answers = dbt.ref("int_aq__rating_answers")
    fit = dbt.ref("int_aq__rating_fit")
    points = dbt.ref("int_aq__rating_points")
    tasks = dbt.ref("stg_aq__tasks")
    return ratings(session, answers, fit, points, tasks).evidence()
