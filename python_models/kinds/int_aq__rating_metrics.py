"""One row per scope, comparison, metric and label of a rating, with its interval."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.graded import ratings

    answers = dbt.ref("int_aq__rating_answers")
    fit = dbt.ref("int_aq__rating_fit")
    points = dbt.ref("int_aq__rating_points")
    tasks = dbt.ref("stg_aq__tasks")
    settings = dbt.ref("stg_aq__settings")
    scopes = dbt.ref("int_aq__graded_scopes")
    return ratings(session, answers, fit, points, tasks).metrics(settings, scopes)
