"""The boxes of a task's answers that mean the same object."""

from typing import NamedTuple

import numpy as np

from ...stats.arrays import Floats, Ints, numbered, order_of
from .geometry import Drawn, Edges, overlapping


class Objects(NamedTuple):
    """`boxes` are owned by their answers' rows. Each has its `object`, and its IoU with that one's seed."""

    boxes: Drawn
    object: Ints
    iou: Floats
    # Of each object, in order.
    task: Ints

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.object, minlength=len(self.task))

    def placed(self, weights: Floats) -> Floats:
        """The corners of each object. A box counts for less, the further it is from the seed."""
        weights = weights * self.iou**2
        total = np.bincount(self.object, weights, len(self.task))
        return np.array(
            [np.bincount(self.object, weights * each, len(total)) / total for each in self.boxes.corners]
        ).round(6)

    def labelled(self, weights: Floats) -> tuple[Ints, Floats]:
        """The label with the most weight, and its chance if the weights are log odds."""
        cell, first = numbered(self.object, self.boxes.label)
        support, own = np.bincount(cell, weights, len(first)).round(9), self.object[first]
        best = _firsts(own, np.asarray(support, float))
        odds = np.bincount(own, np.exp(support - support[best][own]), len(best))
        return self.boxes.label[first[best]], np.asarray(1 / odds, float)


def _firsts(group: Ints, merit: Floats) -> Ints:
    """The row with the highest merit in each group, in the order of the groups."""
    order = order_of(group, -np.round(merit * 1e6))
    return order[np.flatnonzero(np.diff(group[order], prepend=-1))]


def objects_of(boxes: Drawn, tasks: Ints, least: float) -> Objects:
    """`tasks` gives each answer's task. The boxes that the others overlap most are seeds, and gather theirs.

    >>> corners = np.array([[0.0, 0, 4, 4], [9, 9, 12, 12], [1, 0, 5, 4]]).T
    >>> boxes = Drawn(np.array([0, 0, 1]), np.ones(3, int), corners)
    >>> objects_of(boxes, np.zeros(2, int), 0.3).object.tolist()
    [0, 1, 0]
    """
    n, by_task = len(boxes.owner), boxes._replace(owner=tasks[boxes.owner])
    edges = overlapping(by_task, by_task, least)
    edges = edges.where(boxes.owner[edges.one] < boxes.owner[edges.other])
    # In a crowd, a box also overlaps its neighbours. It keeps its best in each other answer, if that keeps it
    # too.
    kept = [
        _firsts(own * len(tasks) + boxes.owner[theirs], edges.iou)
        for own, theirs in (edges[:2], edges[1::-1])
    ]
    edges = edges.where(np.bincount(np.concatenate(kept), minlength=len(edges.iou)) == 2)
    edges = Edges(np.append(edges.one, edges.other), np.append(edges.other, edges.one), np.tile(edges.iou, 2))
    seed, iou = np.full(n, -1), np.ones(n)
    while len(edges.one):
        support = np.bincount(edges.one, edges.iou, n).round(9)
        own, theirs = support[edges.one], support[edges.other]
        is_beaten = (theirs > own) | ((theirs == own) & (edges.other < edges.one))
        is_seed = (support > 0) & (np.bincount(edges.one, is_beaten, n) == 0)
        offers = edges.where(is_seed[edges.other])
        offers = offers.where(_firsts(offers.one, offers.iou))
        seed[is_seed], seed[offers.one], iou[offers.one] = np.flatnonzero(is_seed), offers.other, offers.iou
        edges = edges.where((seed[edges.one] < 0) & (seed[edges.other] < 0))
    places, first = numbered(by_task.owner, np.where(seed < 0, np.arange(n), seed))
    return Objects(boxes, places, iou, by_task.owner[first])
