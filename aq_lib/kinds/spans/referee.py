"""Which of two fits says what is there: the one with labels, or the one without.

The fit with labels takes agreement on a label as a sign that a span is real. That finds spans which most
workers miss, but also ships those which several add. So the fit without labels scores it and the plain vote,
and takes over if it expects the vote to do clearly better.
"""

import numpy as np

from ...stats.arrays import Flags, Floats
from ...stats.dawid_skene.cells import exact
from .ballots import NOTHING, Ballots

# With fewer workers, a span that one missed looks like a span that the other added.
LEAST_WORKERS = 3
# In standard errors. Against a known truth there is no doubt, and any lead counts.
CLEAR_LEAD = 3


def contest(one: Flags, other: Flags, real: Floats, is_counted: Flags) -> Floats:
    """Sums that compare two choices of mentions, given the chance that each is `real`."""
    amounts = one * real, other * real, one + real, other + real, (one != other) * exact(real * (1 - real))
    return np.array([each[is_counted].sum() for each in amounts])


def is_lost(sums: Floats) -> bool:
    """Whether the first choice's expected F1 is clearly below the other's.

    Ten sure mentions are better alone than with ten at 0.1, but one such mention decides nothing:

    >>> real, is_sure = np.repeat([1, 0.1], 10), np.arange(20) < 10
    >>> [is_lost(contest(real > 0, is_sure, real, np.arange(20) < n)) for n in (20, 11)]
    [True, False]
    """
    right, sizes = sums[:2], np.maximum(sums[2:4], 1)
    return bool(np.diff(right / sizes)[0] > CLEAR_LEAD * np.sqrt(sums[4]) / sizes.mean())


def with_presence(part: Ballots, chances: Floats, real: Floats) -> Floats:
    """[class, mention]: the labels keep their proportions, and share the chance that the mention is real."""
    found = chances.copy()
    # Where the chances of all labels were rounded away, the marks decide.
    np.add.at(found, (part.marks.label, part.mention), 2.0**-30)
    found[NOTHING] = 0
    found *= real / found.sum(0)
    found[NOTHING] = 1 - real
    return found.round(9)
