"""The guide's consistency of each task: the posterior probability that its verdict is the true label."""

from typing import Any

import numpy as np
import pandas as pd

COLUMNS = {"task_key": "bigint", "round": "integer", "consistency": "double"}


def posterior(evidence: pd.DataFrame) -> pd.DataFrame:
    """A softmax over each task's classes. The unvoted ones have no row, and a log ratio of 0."""
    rounds = evidence["round"].to_numpy()
    task, keys = pd.factorize(evidence["task_key"].to_numpy(np.int64) * (int(rounds.max()) + 1) + rounds)
    log_ratio = evidence["log_ratio"].to_numpy()
    is_verdict = evidence["is_verdict"].to_numpy(bool)
    verdict_task = task[is_verdict]

    n_unvoted = np.zeros(len(keys))
    n_unvoted[verdict_task] = evidence["n_classes"].to_numpy()[is_verdict]
    n_unvoted = np.maximum(n_unvoted - np.bincount(task), 0)

    # Subtracting each task's peak keeps thousands of votes from overflowing.
    peak = np.where(n_unvoted > 0, 0.0, -np.inf)
    np.maximum.at(peak, task, log_ratio)
    weight = np.exp(log_ratio - peak[task])
    total = np.bincount(task, weight) + n_unvoted * np.exp(-np.maximum(peak, 0))
    return evidence.loc[is_verdict, ["task_key", "round"]].assign(
        consistency=weight[is_verdict] / total[verdict_task]
    )


def model(dbt: Any, session: Any) -> Any:
    evidence = dbt.ref("int_aq__label_evidence")
    tasks = dbt.ref("stg_aq__tasks")
    return dbt.table(session, dbt.blocks(evidence, tasks).map(posterior), COLUMNS)
