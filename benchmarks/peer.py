"""The usual notebook: crowd-kit, scikit-learn and statsmodels on integer-coded ids.

    python benchmarks/peer.py votes.parquet ties.parquet figures.pickle

crowd-kit breaks ties by row order, so it is handed our verdicts for tied tasks. All else can then be equal.
"""

import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene, MajorityVote
from crowdkit.metrics.data import consistency
from sklearn.metrics import classification_report, matthews_corrcoef
from statsmodels.stats.inter_rater import fleiss_kappa


class Known:
    """An aggregator that spares crowd-kit's consistency a second majority vote."""

    def __init__(self, verdicts: pd.Series) -> None:
        self.verdicts = verdicts

    def fit_predict(self, _: pd.DataFrame) -> pd.Series:
        return self.verdicts


def figures(rows: pd.DataFrame, ties: pd.DataFrame) -> dict[str, Any]:
    (task, tasks), (worker, workers), (label, labels) = (
        pd.factorize(rows[name]) for name in ("task_id", "worker_id", "label")
    )
    votes = pd.DataFrame({"task": task, "worker": worker, "label": label})
    verdicts: Any = MajorityVote().fit_predict(votes)
    verdicts.loc[tasks.get_indexer(pd.Index(ties["task_id"]))] = labels.get_indexer(pd.Index(ties["verdict"]))
    scored = votes.assign(verdict=votes["task"].map(verdicts))
    report = classification_report(scored["verdict"], scored["label"], output_dict=True)
    mcc = {
        workers.to_numpy()[own["worker"].iloc[0]]: matthews_corrcoef(own["verdict"], own["label"])
        for _, own in scored.groupby("worker")
    }
    right = (scored["verdict"] == scored["label"]).groupby(scored["worker"])
    counts = np.bincount(task * len(labels) + label, minlength=len(tasks) * len(labels)).reshape(
        len(tasks), -1
    )
    known: Any = Known(verdicts)
    best = DawidSkene().fit_predict(votes)
    return {
        "accuracy": report["accuracy"],
        "macro_f1": report["macro avg"]["f1-score"],
        "fleiss_kappa": fleiss_kappa(counts),
        "consistency": consistency(votes, (right.sum() + 1) / (right.size() + 2), known),
        "mv_mcc": pd.Series(mcc),
        "verdict": pd.Series(labels[verdicts.to_numpy()], tasks[verdicts.index]),
        "best_label": pd.Series(labels[best.to_numpy(int)], tasks[best.index]),
    }


if __name__ == "__main__":
    found = figures(pd.read_parquet(sys.argv[1]), pd.read_parquet(sys.argv[2]))
    Path(sys.argv[3]).write_bytes(pickle.dumps(found))
