"""One row per worker, given class and true class (NULL for all unvoted ones): the Dawid-Skene fit."""

from typing import Any


def model(dbt: Any, session: Any) -> Any:
    from aq_lib.steps.truth import fit_confusions

    settings = dbt.ref("stg_aq__settings")
    votes = dbt.ref("int_aq__class_votes")
    truths = dbt.ref("int_aq__task_truths")
    controls = dbt.ref("int_aq__control_cells")
    workers = dbt.ref("int_aq__worker_questions")
    mixes = dbt.ref("int_aq__unusual_mixes")
    tasks = dbt.ref("stg_aq__tasks")
    return fit_confusions(session, settings, votes, truths, controls, workers, mixes, tasks)
