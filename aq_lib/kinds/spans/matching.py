"""One side's spans against another's, and agreement between the workers of a task."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.arrays import Floats, Ints, numbered
from .sets import WIDTH, Spans

# Counts of spans, then of positions, and then what became of the spans that are not right.
TERMS = ["right", "reference", "assigned", "shared_length", "reference_length", "assigned_length"]
TERMS += ["missed", "wrong_label", "wrong_boundary", "extra"]


def merged(spans: Spans) -> Spans:
    """In order, with the spans of one owner and label that overlap joined.

    >>> merged(Spans(*np.array([[0, 0], [0, 2], [3, 5], [1, 1]]))).end.tolist()
    [5]
    """
    group = numbered(spans.owner, spans.label)[0] * WIDTH
    order = np.argsort(group + spans.start)
    spans, group = spans.where(order), group[order]
    reach = np.maximum.accumulate(group + spans.end)
    is_first = group + spans.start >= np.append(-1, reach)[:-1]
    return spans.where(is_first)._replace(end=(reach - group)[np.roll(is_first, -1)])


def covered(spans: Spans, cover: Spans) -> Ints:
    """How many positions of each span lie in those of `cover` with its owner and label."""
    cover = merged(cover)
    group = numbered(np.append(cover.owner, spans.owner), np.append(cover.label, spans.label))[0] * WIDTH
    own, asked = np.split(group, [len(cover.owner)])
    ends, lengths = np.append(0, own + cover.end), np.append(0, (cover.end - cover.start).cumsum())

    def before(places: Ints) -> Ints:
        last = np.searchsorted(own + cover.start, places)
        return np.asarray(lengths[last] - np.maximum(ends[last] - places, 0))

    return before(asked + spans.end) - before(asked + spans.start)


def _unlabelled(spans: Spans) -> Spans:
    return spans._replace(label=np.zeros_like(spans.label))


def _is_among(spans: Spans, others: Spans) -> NDArray[np.bool_]:
    places = numbered(*map(np.append, spans, others))[0]
    return np.isin(places[: len(spans.owner)], places[len(spans.owner) :], kind="table")


def _summed(*sides: tuple[Spans, dict[str, Any]]) -> pd.DataFrame:
    """The terms of several lists of spans, added up by `owner` and `label`."""
    places, first = numbered(*(np.concatenate([spans[field] for spans, _ in sides]) for field in (0, 3)))
    sums = {
        name: np.concatenate([getattr(spans, name) for spans, _ in sides])[first]
        for name in ("owner", "label")
    }
    sums |= dict.fromkeys(TERMS, np.zeros(len(first)))
    for own, (_, terms) in zip(
        np.split(places, np.cumsum([len(spans.owner) for spans, _ in sides])), sides, strict=False
    ):
        sums |= {
            name: np.bincount(own, np.broadcast_to(values, own.shape), len(first))
            for name, values in terms.items()
        }
    return pd.DataFrame(sums)


def compared(reference: Spans, assigned: Spans) -> pd.DataFrame:
    """TERMS per owner and label. Of these four spans one is right, one has another label, one another end,
    and one is missed:

    >>> reference = Spans(*np.array([[0, 0, 0, 0], [0, 3, 6, 10], [2, 5, 9, 11], [1, 1, 1, 1]]))
    >>> assigned = Spans(*np.array([[0, 0, 0], [0, 3, 6], [2, 5, 8], [1, 2, 1]]))
    >>> compared(reference, assigned)[TERMS].sum().tolist()
    [1.0, 4.0, 3.0, 4.0, 8.0, 6.0, 1.0, 1.0, 1.0, 0.0]
    """
    # A span that is right explains no other one, although it may lie over it.
    due, given = (
        reference.where(~_is_among(reference, assigned)),
        assigned.where(~_is_among(assigned, reference)),
    )
    has_same_ends = _is_among(_unlabelled(due), _unlabelled(given))
    is_touched, is_shifted = (
        covered(_unlabelled(due), _unlabelled(given)) > 0,
        ~has_same_ends & (covered(due, given) > 0),
    )
    reference_text, assigned_text = merged(reference), merged(assigned)
    sums = _summed(
        (reference, {"reference": 1.0}),
        (assigned, {"assigned": 1.0}),
        (
            reference_text,
            {
                "reference_length": reference_text.end - reference_text.start,
                "shared_length": covered(reference_text, assigned_text),
            },
        ),
        (assigned_text, {"assigned_length": assigned_text.end - assigned_text.start}),
        (due, {"missed": ~is_touched, "wrong_boundary": is_shifted, "wrong_label": is_touched & ~is_shifted}),
        (given, {"extra": covered(_unlabelled(given), _unlabelled(due)) == 0}),
    )
    return sums.assign(
        right=sums["reference"] - sums["missed"] - sums["wrong_label"] - sums["wrong_boundary"]
    )


def agreed(marks: Spans, task_of: Ints) -> pd.DataFrame:
    """TERMS per task and label, summed over the ordered pairs of its answers. A mark's owner is its answer.

    Two of three workers mark the same span, so F1 over the six pairs is 2 / 4:

    >>> marks = Spans(*np.array([[0, 1], [0, 0], [2, 2], [1, 1]]))
    >>> agreed(marks, np.zeros(3, int))[TERMS[:3]].to_numpy().tolist()
    [[2.0, 4.0, 4.0]]
    """
    others = np.bincount(task_of) - 1.0
    spans, text = (found._replace(owner=task_of[found.owner]) for found in (marks, merged(marks)))
    same = numbered(*spans)[0]
    # Between one end and the next, the number of workers who mark the text stays the same.
    group = numbered(text.owner, text.label)[0] * WIDTH
    ends = np.append(group + text.start, group + text.end)
    order = np.argsort(ends)
    depth = np.repeat([1.0, -1.0], len(group))[order].cumsum()
    shared: Floats = np.diff(ends[order], append=0) * depth * (depth - 1)
    length = (text.end - text.start) * others[text.owner]
    return _summed(
        (
            spans,
            {
                "right": np.bincount(same)[same] - 1,
                "reference": others[spans.owner],
                "assigned": others[spans.owner],
            },
        ),
        (text, {"reference_length": length, "assigned_length": length}),
        (text.where(order % max(len(group), 1)), {"shared_length": shared}),
    )
