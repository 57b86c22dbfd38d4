"""What the Dawid-Skene fit says of each worker with an answer that can be checked."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ... import limits
from ...stats.arrays import Floats, Runs
from ...stats.dawid_skene.batches import BASE, CELLS_PER_BATCH, OTHER
from ...stats.intervals import wilson, z_of
from ..kind import Work


def worker_evidence(
    cells: pd.DataFrame, mixes: pd.DataFrame, audits: pd.DataFrame, work: Work
) -> pd.DataFrame:
    rows = pd.concat(map(_sums, _of_few_workers(cells)))
    rows = rows.query("n_answers > 0.5").merge(work.workers[["worker_key", "question_key"]])
    accuracy, information, n = rows["accuracy"], rows["information"], np.floor(rows["n_answers"] + 0.5)
    n_audited = rows["question_key"].map(audits["n"]).astype(float).fillna(0)
    return rows.assign(
        n_judged=n,
        loss=1 - accuracy,
        usual_loss=1.0,
        spread=1.0,
        # Louis' formula: an answer tells less about its worker the more its task's truth is in doubt.
        n_effective=np.maximum(rows["n_answers"] - rows["doubt"] / (accuracy * (1 - accuracy)), 0.5),
        informedness=(rows["covariance"] / information).where(information > 1e-3),
        # No pattern of answers can have a larger standard error than this.
        informedness_error=np.sqrt(0.5 / np.maximum(information, 1e-9)),
        has_unusual_tasks=rows["worker_key"].isin(mixes["worker_key"]),
        may_be_escalated=rows["worker_key"].isin(mixes["worker_key"][mixes["may_be_escalated"]]),
        variance_ratio=(rows["variance"] * rows["n_answers"] / information).where(information > 1e-3),
        guess_gap=accuracy - rows["by_chance"] / rows["n_answers"],
        **estimated_accuracy(
            accuracy, rows["calibrated"], n, rows["n_known"], n_audited, z_of(work.settings.confidence)
        ),
    )


def estimated_accuracy(
    fitted: Any, calibrated: Any, n: Any, n_known: Any, n_audited: Any, z: float
) -> dict[str, Any]:
    """With its interval. Where every answer's truth is known, that is Wilson's:

    >>> found = estimated_accuracy(81 / 263, 81 / 263, 263, 263, 0, 1.96)
    >>> [round(float(value), 4) for value in found.values()]
    [0.308, 0.2553, 0.3662]
    """
    audited = np.minimum(n_audited / limits.FULL_AUDIT_TASKS, 1)
    estimate = fitted + audited * (calibrated - fitted)
    # Without an audit, errors may be as independent as the fit takes them or as shared as the calibration
    # does.
    centre = calibrated + (1 - audited) * (fitted - calibrated) / 2
    # Errors that all workers share cannot hide in answers whose truth is known.
    shared = (
        z * (1 - n_known / n) * (audited * limits.AUDITED_SHARED_ERROR + (1 - audited) * limits.SHARED_ERROR)
    )
    down, up = (np.hypot(wilson(centre, n, side) - centre, shared) for side in (-z, z))
    return {
        "estimated_accuracy": estimate,
        "ci_low": np.maximum(0, np.minimum(estimate, centre - down)),
        "ci_high": np.minimum(1, np.maximum(estimate, centre + up)),
    }


def _of_few_workers(cells: pd.DataFrame) -> list[pd.DataFrame]:
    """Slices of whole workers, since summing needs several more arrays as long as the cells."""
    worker = cells["worker_key"].to_numpy()
    starts = np.unique(np.searchsorted(worker, worker[::CELLS_PER_BATCH]))
    return [cells.iloc[start:end] for start, end in pairwise([*starts, len(cells)])]


def _sums(cells: pd.DataFrame) -> pd.DataFrame:
    """Informedness is the slope of a worker's answers on what all other evidence implies."""
    worker, given = cells["worker_key"].to_numpy(np.int64), cells["given_class"].to_numpy()
    true, workers = cells["true_class"].fillna(OTHER).to_numpy(np.int64), Runs(worker)
    n, held_out, is_right = cells["n"].to_numpy(), cells["held_out"].to_numpy(), given == true
    row, row_keys = pd.factorize(worker * BASE + true)
    implied = np.bincount(row, held_out) / np.maximum(np.bincount(worker, held_out)[row_keys // BASE], 1e-9)
    implied_of_given: Floats = np.append(implied, 0)[
        pd.Index(row_keys).get_indexer(pd.Index(worker * BASE + given))
    ]

    answer, answer_keys = pd.factorize(worker * BASE + given)
    given_share = np.bincount(answer, n) / np.maximum(np.bincount(worker, n)[answer_keys // BASE], 1e-9)
    columns = {
        "worker_key": worker[workers.starts],
        "accuracy": cells["worker_accuracy"].to_numpy()[workers.starts],
        "calibrated": cells["calibrated_accuracy"].to_numpy()[workers.starts],
        "n_answers": workers.sum(n),
        "n_known": workers.sum(cells["n_known"].to_numpy()),
        "covariance": workers.sum(held_out * (is_right - implied_of_given)),
        "information": workers.sum(cells["held_out_square"].to_numpy() - held_out * implied[row]),
        "doubt": workers.sum(cells["doubt"].to_numpy() * is_right),
        "by_chance": workers.sum(n * implied_of_given),
        "variance": 1 - workers.sum(n * given_share[answer]) / np.maximum(workers.sum(n), 1e-9),
    }
    return pd.DataFrame(columns)
