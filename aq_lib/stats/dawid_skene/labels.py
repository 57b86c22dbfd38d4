"""A finished fit, applied to every task."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .batches import OTHER, Batch, cell_keys, placed
from .calibration import Calibration, probabilities
from .cells import Fit
from .posterior import left_out_log_posterior, log_posterior, softmax


@dataclass(frozen=True)
class FittedCells:
    """What a task's posterior needs of the rows of `fit_cells`, which are in the order of their keys."""

    keys: Ints
    fit: Fit
    blind: Fit
    calibration: Calibration
    own_log_prior: Floats
    row_weight: Floats

    @classmethod
    def of(cls, rows: pd.DataFrame) -> Self:
        keys = cell_keys(rows)

        def columns(*names: str) -> list[Floats]:
            return [rows[name].to_numpy(float) for name in names]

        return cls(
            keys,
            Fit(*columns("log_likelihood", "log_prior")),
            Fit(*columns("blind_log_likelihood", "blind_log_prior")),
            Calibration(*columns("posterior_weight", "share_weight", "class_bias")),
            *columns("own_log_prior", "row_weight"),
        )


def task_posteriors(batches: list[Batch], fitted: FittedCells, tempering: float) -> pd.DataFrame:
    """One row per task: its likeliest class, and the probability of that.

    An audited task is taken as unknown. It also gets the blind fit's class, and how much likelier to be right
    the audit has made a label such as its own.
    """
    batches = placed(batches, fitted.keys, fitted.own_log_prior)
    return pd.concat(
        _labelled(batch, fitted, tempering) for batch in batches if not (batch.is_audited and batch.is_known)
    )


def _labelled(batch: Batch, fitted: FittedCells, tempering: float) -> pd.DataFrame:
    if batch.is_audited:
        logs = left_out_log_posterior(batch, fitted.fit, fitted.row_weight)
    else:
        logs = log_posterior(batch, fitted.fit)
    chances = probabilities(batch, logs, fitted.calibration, tempering).round(9)
    best = _likeliest(batch, chances)
    columns = {
        "task_key": batch.task_keys,
        "best_class": batch.classes[best],
        "best_probability": chances[best],
    }
    if batch.is_audited:
        blind = _likeliest(batch, softmax(log_posterior(batch, fitted.blind)).round(9))
        columns |= {"blind_class": batch.classes[blind], "audit_gain": chances[best] - chances[blind]}
    return pd.DataFrame(columns)


def _likeliest(batch: Batch, chances: Floats) -> tuple[Ints, Ints]:
    """The verdict wins a tie."""
    scores = np.where(batch.classes == OTHER, -1, chances + 1e-10 * (batch.classes == batch.verdicts))
    return scores.argmax(0), np.arange(chances.shape[1])
