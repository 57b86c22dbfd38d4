"""Which mentions ship: those that raise the expected F1, and one reading of each piece of text."""

import numpy as np

from ...stats.arrays import Flags, Floats, Ints, numbered, order_of
from .ballots import NOTHING, Ballots
from .sets import Spans, overlapping

# Chances are counted in this many steps, so that sums over blocks are small and exact.
STEPS = 1000


def tally_of(chances: Floats) -> Floats:
    """Of [class, mention]: the mentions at each step of the chance of their likeliest label, and of any."""
    sides = chances[1:].max(0, initial=0), 1 - chances[NOTHING]
    steps = (np.rint(STEPS * each).astype(np.int64) for each in sides)
    return np.array([np.bincount(each, minlength=STEPS + 1) for each in steps], float)


def least_chance(tally: Floats) -> float:
    """A span raises the expected F1 if its chance is above half of the best F1 that can be expected.

    With one sure mention and two at 0.4, all three give 2 * 1.8 / (3 + 1.8) = 0.75, and the first 0.71:

    >>> round(least_chance(tally_of(np.array([[0, 0.6, 0.6], [1, 0.4, 0.4]]))), 3)
    0.375
    """
    steps = np.arange(STEPS + 1)
    right, shipped = ((tally[0] * each)[::-1].cumsum() for each in (steps, STEPS))
    return float(np.max(right / np.maximum(shipped + tally[1] @ steps, 1)))


def without_rivals(part: Ballots, spans: Spans, is_likely: Flags, support: Ints) -> Flags:
    """Of the likely mentions, those that no rival displaces with more support, or as much and more length."""
    one, other = _rivals(part, spans, is_likely)
    strength = np.empty(len(support), np.int64)
    strength[order_of(support, spans.end - spans.start)] = np.arange(len(support))
    stronger, weaker = np.where(strength[one] > strength[other], [one, other], [other, one])
    is_kept = is_likely.copy()
    # A mention that is itself displaced displaces no other.
    while len(stronger):
        is_kept[weaker[~np.isin(stronger, weaker)]] = False
        is_open = is_kept[stronger] & is_kept[weaker]
        stronger, weaker = stronger[is_open], weaker[is_open]
    return is_kept


def _rivals(part: Ballots, spans: Spans, is_likely: Flags) -> tuple[Ints, Ints]:
    """Two readings of one text, as when workers split and merge it differently.

    Most of one lies in the other, and no worker marked both over each other, as they do with nested spans.
    """
    likely = np.flatnonzero(is_likely)
    one, other = (likely[side] for side in overlapping(spans.where(likely)))
    shared, length = (
        np.minimum(spans.end[one], spans.end[other]) - spans.start[other],
        spans.end - spans.start,
    )
    is_within = 2 * shared > np.minimum(length[one], length[other])
    pairs = np.sort([one[is_within], other[is_within]], axis=0)
    nested = np.sort(part.mention[np.array(overlapping(part.marks))], axis=0)
    own, of_nested = np.split(numbered(*np.hstack([pairs, nested]))[0], [pairs.shape[1]])
    one, other = pairs[:, ~np.isin(own, of_nested)]
    return one, other
