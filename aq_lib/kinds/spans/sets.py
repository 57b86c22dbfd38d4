"""Spans as arrays, and which of them each answer holds."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.arrays import Floats, Ints, order_of, ranges
from ...vocabulary.text import NOTHING
from ..graded.answers import Answers

# Above every offset and key, so that two of them fit in one number.
WIDTH = 2**31


class Spans(NamedTuple):
    """`owner` numbers what a span belongs to, such as an answer or a task. The end is excluded."""

    owner: Ints
    start: Ints
    end: Ints
    label: Ints

    def where(self, rows: NDArray[Any]) -> "Spans":
        return Spans(*(column[rows] for column in self))


def overlap_of(one: Spans, other: Spans) -> Floats:
    """The share of their joint length that both hold. It is negative where they lie apart."""
    shared = np.minimum(one.end, other.end) - np.maximum(one.start, other.start)
    return np.asarray(shared / (np.maximum(one.end, other.end) - np.minimum(one.start, other.start)))


def overlapping(spans: Spans) -> tuple[Ints, Ints]:
    """The places of every two spans of one owner that share a position, the earlier start first.

    >>> spans = Spans(*np.array([[0, 0, 0], [4, 0, 5], [6, 5, 7], [1, 1, 1]]))
    >>> [side.tolist() for side in overlapping(spans)]
    [[1, 0], [0, 2]]
    """
    order = order_of(spans.owner, spans.start)
    starts, ends = ((spans.owner * WIDTH + offsets)[order] for offsets in (spans.start, spans.end))
    following = np.arange(len(order)) + 1
    one, other = ranges(following, np.searchsorted(starts, ends) - following)
    return order[one], order[other]


class Shelf:
    """Spans that are found by the key that is their owner."""

    def __init__(self, spans: Spans) -> None:
        self.spans = spans.where(order_of(*spans))

    def of(self, keys: Ints) -> Spans:
        """Their owner is the place in `keys`."""
        first, last = (np.searchsorted(self.spans.owner, keys + step) for step in (0, 1))
        owner, rows = ranges(first, last - first)
        return self.spans.where(rows)._replace(owner=owner)


@dataclass(frozen=True)
class Marked(Answers):
    """Answers with the spans of their `sets`, and with what the fit has `chosen` for each of their tasks."""

    sets: Shelf
    chosen: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def of(cls, answers: Answers, label_keys: Mapping[str, int]) -> Self:
        texts = {key: text for key, text in answers.set_texts().items() if text != NOTHING}
        lists = json.loads(f"[{','.join(texts.values())}]")
        rows = [
            (key, start, end, label_keys[label])
            for key, spans in zip(texts, lists, strict=True)
            for start, end, label in spans
        ]
        columns = {name: column for name, column in answers.columns.items() if not name.endswith("text")}
        return cls(columns, Shelf(Spans(*np.array(rows, np.int64).reshape(-1, 4).T)))

    def apart(self, rows: Ints, tasks: Ints) -> "Marked":
        """No fit has seen these tasks, so their verdicts are the very spans that most answers hold."""
        own = Marked(super().apart(rows, tasks).columns, self.sets)
        given = own.spans("given", np.arange(len(rows)))
        names = ["run", "span_start", "span_end", "label_key"]
        marks = pd.DataFrame(
            dict(zip(names, given._replace(owner=own.tasks.of_row[given.owner]), strict=True))
        )
        counts = marks.groupby(names).size().reset_index(name="n")
        return replace(own, chosen=counts.assign(is_verdict=2 * counts["n"] > own.tasks.sizes[counts["run"]]))

    def chosen_as(self, side: str) -> Spans:
        """`verdict`, `best` or `blind`. Their owner is their task's place in `tasks`."""
        rows = self.chosen[self.chosen[f"is_{side}"]]
        return Spans(
            *(rows[name].to_numpy(np.int64) for name in ("run", "span_start", "span_end", "label_key"))
        )

    def spans(self, side: str, rows: Ints) -> Spans:
        """Their owner is the place in `rows`."""
        if side in ("given", "truth"):
            return self.sets.of(self["label_key" if side == "given" else "truth_key"][rows])
        return Shelf(self.chosen_as(side)).of(self.tasks.of_row[rows])
