"""The guide's consistency of each task: the posterior probability that its verdict is the true label."""

import numpy as np
import pandas as pd


def posterior(evidence: pd.DataFrame) -> pd.DataFrame:
    """A softmax over each task's classes. The unvoted ones have no row, and a log ratio of 0.

    In the guide's example two workers vote for the verdict and one against it, each right 90% of the time:

    >>> evidence = pd.DataFrame({"is_verdict": [True, False], "log_ratio": np.log(9) * np.array([2, 1])})
    >>> posterior(evidence.assign(task_key=1, round=1, n_classes=2))["consistency"].round(4).tolist()
    [0.9]
    """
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
