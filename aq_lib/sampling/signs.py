"""Whether audited tasks were picked for their votes, as the relabel queue's and gold tasks are."""

from collections.abc import Sequence
from math import asin, log, sqrt
from typing import NamedTuple

import numpy as np

from .. import limits

OTHER_MIX = "another mix of verdicts"


class Alike(NamedTuple):
    """The tasks with one `value` of a sign. The audited ones count for their worth in random checks."""

    value: float
    n_audited: float
    n_tasks: float


def audit_difference(
    votes: Sequence[Alike], margins: Sequence[Alike], verdicts: Sequence[Alike]
) -> str | None:
    """How the audited tasks differ from the others, if they do by more than chance would have it."""
    if round(sum(row.n_audited for row in votes), 6) < limits.AUDIT_MIN_TASKS:
        return None
    audited, usual, error = _means(votes, [row.value for row in votes])
    if audited > max(limits.AUDIT_OVERLAP_RATIO * usual, usual + limits.AUDIT_Z * error):
        return "more votes"
    margins = sorted(margins)
    sizes = np.array([row.n_tasks for row in margins])
    audited, usual, error = _means(margins, ((sizes.cumsum() - sizes / 2) / sizes.sum()).tolist())
    if usual - audited > max(limits.AUDIT_HARDER_GAP, limits.AUDIT_Z * error):
        return "closer votes"
    if audited - usual > max(limits.AUDIT_EASIER_GAP, limits.AUDIT_Z * error):
        return "clearer votes"
    return OTHER_MIX if _has_other_mix(verdicts) else None


def _means(rows: Sequence[Alike], values: Sequence[float]) -> tuple[float, float, float]:
    """Of the audited tasks and of all, and the standard error of the first."""
    audited, everything = [row.n_audited for row in rows], [row.n_tasks for row in rows]
    usual = float(np.average(values, weights=everything))
    variance = float(np.average((np.array(values) - usual) ** 2, weights=everything))
    return float(np.average(values, weights=audited)), usual, sqrt(variance / sum(audited))


def _has_other_mix(rows: Sequence[Alike]) -> bool:
    """The arcsine gives a rare class the same standard error as a common one. The classes share one test."""
    n_audited, n_tasks = sum(row.n_audited for row in rows), sum(row.n_tasks for row in rows)
    z = sqrt(limits.AUDIT_Z**2 + 2 * log(len(rows)))
    return any(
        abs(audited - usual) > limits.AUDIT_CLASS_GAP
        and 2 * sqrt(n_audited) * abs(asin(sqrt(audited)) - asin(sqrt(usual))) > z
        for audited, usual in ((row.n_audited / n_audited, row.n_tasks / n_tasks) for row in rows)
    )
