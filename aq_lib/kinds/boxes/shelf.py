"""Answers of boxes on a shelf, and what becomes of each box when two are compared."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from ...figures import Label
from ...people.seen import Marks
from ...stats.arrays import Flags, Floats, Ints, Runs, numbered, ranges
from ...vocabulary.text import NOTHING
from ..graded.model import Terms
from ..graded.shelf import COMMON, Voted
from .geometry import Drawn, batches, matched, overlapping
from .objects import Objects, objects_of
from .reading import written

TERMS = [*COMMON, "right", "iou", "missed", "wrong_label", "wrong_boundary", "extra"]
# Of `min_iou`. Boxes that overlap this much mean the same object, but one of them is loose.
LOOSE_SHARE = 0.6
BOXES_PER_STEP = 400_000


@dataclass(frozen=True)
class BoxShelf:
    # By label key.
    names: Mapping[int, str]
    min_iou: float
    sizes: Ints
    label: Ints
    corners: Floats

    @classmethod
    def of(cls, texts: Sequence[str], labels: Mapping[str, Label], min_iou: float) -> Self:
        keys, sizes, label, corners = {each.label: each.label_key for each in labels.values()}, [], [], []
        for text in texts:
            boxes = [] if text == NOTHING else json.loads(text)
            sizes.append(len(boxes))
            for box in boxes:
                label.append(keys.setdefault(box.pop(), len(keys) + 1))
                corners += box
        names, placed = (
            {key: name for name, key in keys.items()},
            np.array(corners, float).reshape(-1, 4).T.copy(),
        )
        return cls(names, min_iou, np.array(sizes, np.int64), np.array(label, np.int64), placed)

    def boxes(self, ids: Ints) -> Drawn:
        """An owner is a place in `ids`."""
        owner, rows = ranges((self.sizes.cumsum() - self.sizes)[ids], self.sizes[ids])
        return Drawn(owner, self.label[rows], self.corners.take(rows, 1))

    def objects(self, ids: Ints, tasks: Ints) -> Objects:
        return objects_of(self.boxes(ids), tasks, LOOSE_SHARE * self.min_iou)

    def with_answers(self, boxes: Drawn, n_answers: int) -> tuple[Self, Ints]:
        """Also holds these, and gives their numbers."""
        boxes = boxes.where(np.lexsort((*boxes.corners[1::-1], boxes.owner)))
        sizes = np.append(self.sizes, np.bincount(boxes.owner, minlength=n_answers))
        shelf = replace(
            self,
            sizes=sizes,
            label=np.append(self.label, boxes.label),
            corners=np.hstack([self.corners, boxes.corners]),
        )
        return shelf, len(self.sizes) + np.arange(n_answers)

    def terms(self, reference: Ints, assigned: Ints) -> Terms:
        found = []
        for step in batches(self.sizes[reference] + self.sizes[assigned], BOXES_PER_STEP):
            own = self._terms(self.boxes(reference[step]), self.boxes(assigned[step]))
            found.append(own._replace(owner=own.owner + step.start))
        return Terms._make(map(np.concatenate, zip(*found, strict=True)))

    def _terms(self, due: Drawn, given: Drawn) -> Terms:
        """Equal labels are matched first.

        What is then left near each other has a wrong label, or is loose.
        """
        edges = overlapping(due, given, LOOSE_SHARE * self.min_iou)
        right = matched(
            edges.where((edges.iou >= self.min_iou) & (due.label[edges.one] == given.label[edges.other])),
            due.owner,
        )
        n_due, n_given = len(due.owner), len(given.owner)
        is_right, is_used = _among(right.one, n_due), _among(right.other, n_given)
        near = matched(edges.where(~is_right[edges.one] & ~is_used[edges.other]), due.owner)
        is_loose = due.label[near.one] == given.label[near.other]
        cell, first = numbered(np.append(due.owner, given.owner), np.append(due.label, given.label))
        of_due, of_given = cell[:n_due], cell[n_due:]
        members = (
            of_due,
            of_given,
            of_due[right.one],
            of_due[near.one[~is_loose]],
            of_due[near.one[is_loose]],
            of_given[near.other],
        )
        reference, assigned, n_right, wrong, loose, n_near = (
            np.bincount(each, minlength=len(first)) for each in members
        )
        size, iou = (reference + assigned) / 2, np.bincount(of_due[right.one], right.iou, len(first))
        values = [
            size - n_right,
            size,
            reference,
            assigned,
            n_right,
            iou,
            reference - n_right - wrong - loose,
            wrong,
            loose,
            assigned - n_right - n_near,
        ]
        return Terms(
            np.append(due.owner, given.owner)[first],
            np.append(due.label, given.label)[first],
            np.column_stack(values),
        )

    def marks(self, ids: Ints, tasks: Ints) -> Marks:
        """A box is a mark on its object. A loose one is an object of its own."""
        answer, first = numbered(tasks, ids)
        found = objects_of(self.boxes(ids[first]), tasks[first], self.min_iou)
        sizes = self.sizes[ids[first]]
        owner, rows = ranges((sizes.cumsum() - sizes)[answer], sizes[answer])
        return Marks(owner, found.object[rows] + 1, found.boxes.label[rows], np.full(len(rows), 0.5**0.5))

    def written(self, ids: Ints) -> list[str]:
        boxes = self.boxes(ids)
        each = zip(*boxes.corners.tolist(), map(self.names.get, boxes.label.tolist()), strict=True)
        return [written(islice(each, size)) for size in self.sizes[ids].tolist()]

    def voted(self, ids: Ints, tasks: Runs, rates: Floats | None) -> Voted:
        """Only the verdicts: the best boxes are those of quorum.py."""
        return self.verdicts(self.objects(ids, tasks.of_row), tasks)

    def verdicts(self, objects: Objects, tasks: Runs) -> Voted:
        """The objects that most of a task's workers drew."""
        ones = np.ones(len(objects.object))
        boxes = Drawn(objects.task, objects.labelled(ones)[0], objects.placed(ones))
        shelf, ids = self.with_answers(
            boxes.where(2 * objects.sizes > tasks.sizes[objects.task]), len(tasks.sizes)
        )
        return Voted(shelf, ids, np.full(len(ids), np.nan))


def _among(rows: Ints, n: int) -> Flags:
    return np.bincount(rows, minlength=n) > 0
