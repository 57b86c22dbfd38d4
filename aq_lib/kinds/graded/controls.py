"""How the crowd does on controls whose answers are hardly ever equal, so that SQL cannot tell."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ... import limits
from .shelf import Shelved, likeness


def control_health(part: Shelved) -> pd.DataFrame:
    """A row per control. Its `value` is how alike the answers are to its label."""
    rows = np.flatnonzero(part["is_control"])
    tasks, given = part.tasks.of_row[rows], part["given"][rows]
    # Each answer is also set against the next one.
    following = np.where(
        rows + 1 < (part.tasks.starts + part.tasks.sizes)[tasks], rows + 1, part.tasks.starts[tasks]
    )
    columns = {
        "value": likeness(part.shelf.terms(part["truth"][rows], given), len(rows)),
        "between": likeness(part.shelf.terms(part["given"][following], given), len(rows)),
        "n": part.tasks.sizes[tasks],
    }
    found = pd.DataFrame(columns).groupby(part["task_key"][rows]).mean().reset_index(names="task_key")
    is_far = (found["between"] - found["value"]).round(9) > limits.SUSPECT_LIKENESS_GAP
    return found.assign(
        question_key=part.question, is_suspect=is_far & (found["n"] >= limits.SUSPECT_MIN_ANSWERS)
    )


def without_suspects(part: Shelved) -> Shelved:
    """A suspect control is no truth."""
    suspects = control_health(part).query("is_suspect")["task_key"]
    is_suspect = np.isin(part["task_key"], suspects) & ~part["is_audited"]
    return replace(part, columns=part.columns | {"is_known": part["is_known"] & ~is_suspect})
