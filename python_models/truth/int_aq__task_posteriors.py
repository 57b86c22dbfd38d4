"""One row per first-round task: its likeliest class under the Dawid-Skene fit."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.truth import infer_labels

    settings = dbt.ref("stg_aq__settings")
    votes = dbt.ref("int_aq__class_votes")
    truths = dbt.ref("int_aq__task_truths")
    confusions = dbt.ref("int_aq__worker_confusions")
    tasks = dbt.ref("stg_aq__tasks")
    return infer_labels(session, settings, votes, truths, confusions, tasks)
