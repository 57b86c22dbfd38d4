"""The marks of a task that mean the same piece of text, although their ends or labels differ.

The span with the most support takes, from each worker, the mark that is most like it. What is left goes into
the next round. Two spans that one worker marks are never one mention, so spans may overlap or nest.

Workers 0 and 1 both mark a name inside a longer span, whose end they put differently:

>>> marks = Spans(*np.array([[0, 0, 1, 1], [0, 6, 0, 6], [10, 10, 11, 10], [1, 2, 1, 2]]))
>>> mentions_of(marks, task_of=np.array([0, 0])).tolist()
[0, 1, 0, 1]
"""

import numpy as np

from ...stats.arrays import Ints, numbered
from .sets import Spans, overlap_of, overlapping

# Spans that share less of their joint length are about different things. One word of three is just enough.
LEAST_OVERLAP = 0.3
# Likeness is a whole number up to twice this, so that sums do not depend on their order.
GRAIN = 1000


def _alike(spans: Spans) -> tuple[Ints, Ints, Ints]:
    """Of sorted, distinct spans: every two that are alike, both ways round and each with itself, and how
    much.
    """
    places = np.arange(len(spans.owner))
    one, other = overlapping(spans)
    overlap = overlap_of(spans.where(one), spans.where(other))
    is_alike = overlap >= LEAST_OVERLAP
    one, other, overlap = one[is_alike], other[is_alike], overlap[is_alike]
    likeness = np.minimum(overlap * GRAIN, GRAIN - 1).astype(np.int64) * (
        1 + (spans.label[one] == spans.label[other])
    )
    itself = np.full(len(places), 2 * GRAIN)
    return (
        np.concatenate([one, other, places]),
        np.concatenate([other, one, places]),
        np.concatenate([likeness, likeness, itself]),
    )


def _greatest(groups: Ints, values: Ints, size: int) -> Ints:
    found = np.full(size, -1)
    np.maximum.at(found, groups, values)
    return found


def mentions_of(marks: Spans, task_of: Ints) -> Ints:
    """Each mark's mention. They are numbered in the order of their tasks. A mark's owner is its answer."""
    in_tasks = marks._replace(owner=task_of[marks.owner])
    span_of, first = numbered(*in_tasks)
    size, votes = len(first), np.bincount(span_of)
    one, other, likeness = _alike(in_tasks.where(first))
    seed_of = np.full(size, -1)
    while len(one):
        support = np.bincount(one, votes[other] * likeness, size).astype(np.int64) * size + np.arange(size)
        is_seed = support == _greatest(one, support[other], size)
        pull = _greatest(one, np.where(is_seed[other], likeness * size + other, -1), size)
        drawn = np.flatnonzero(pull[span_of] >= 0)
        spans = span_of[drawn]
        turn, strength = (
            numbered(marks.owner[drawn], pull[spans] % size)[0],
            pull[spans] // size * size + spans,
        )
        pull[spans[strength < _greatest(turn, strength, len(turn))[turn]]] = -1
        seed_of[pull >= 0] = pull[pull >= 0] % size
        is_left = (seed_of[one] < 0) & (seed_of[other] < 0)
        one, other, likeness = one[is_left], other[is_left], likeness[is_left]
    return np.unique(seed_of, return_inverse=True)[1][span_of]
