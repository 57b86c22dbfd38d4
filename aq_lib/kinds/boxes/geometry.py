"""Boxes as arrays: which of them overlap, and the largest matching of two sides."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...optional import library
from ...stats.arrays import Flags, Floats, Ints, Runs, ranges

CANDIDATES_PER_STEP = 500_000
# The solver's time grows with the square of its graph.
EDGES_PER_STEP = 600
COST_STEPS, UNMATCHED_COST = 1e6, 1e9


class Drawn(NamedTuple):
    """`corners` is [x_min y_min x_max y_max, box].

    An `owner` is what a box belongs to, and they are in order.
    """

    owner: Ints
    label: Ints
    corners: Floats

    def where(self, rows: NDArray[Any]) -> "Drawn":
        return Drawn(self.owner[rows], self.label[rows], self.corners[:, rows])


class Edges(NamedTuple):
    one: Ints
    other: Ints
    iou: Floats

    def where(self, rows: NDArray[Any]) -> "Edges":
        return Edges._make(column[rows] for column in self)


def iou_of(one: Floats, other: Floats) -> Floats:
    """The share of their joint area that both cover.

    >>> iou_of(np.array([0.0, 0, 2, 1]), np.array([1.0, 0, 4, 1])).tolist()
    0.25
    """
    sides = np.maximum(np.minimum(one[2:], other[2:]) - np.maximum(one[:2], other[:2]), 0)
    areas, shared = (
        sum((each[2] - each[0]) * (each[3] - each[1]) for each in (one, other)),
        sides[0] * sides[1],
    )
    return np.asarray((shared / (areas - shared)).round(12))


def batches(sizes: Ints, most: int) -> Iterator[slice]:
    """Runs of rows whose sizes add up to about `most`. There is always one."""
    starts = np.flatnonzero(np.diff((sizes.cumsum() - sizes) // most, prepend=-1)).tolist() or [0]
    return map(slice, starts, [*starts[1:], None])


def overlapping(one: Drawn, other: Drawn, least: float) -> Edges:
    """Every two boxes of one owner with at least this IoU.

    Only those whose centres are near enough are tried.
    """
    centres = [(each.corners[0] + each.corners[2]) / 2 for each in (one, other)]
    reach = (one.corners[2] - one.corners[0]) * max(1 - least, (1 / least - 1) / 2)
    scale = 4 * max(float(np.abs(each).max(initial=1)) for each in (np.abs(centres[0]) + reach, centres[1]))
    keys = other.owner + centres[1] / scale
    order = np.argsort(keys, kind="stable")
    first, last = (
        np.searchsorted(keys[order], one.owner + (centres[0] + side * reach) / scale + side * 1e-9)
        for side in (-1, 1)
    )
    found = []
    for step in batches(last - first, CANDIDATES_PER_STEP):
        rows, places = ranges(first[step], (last - first)[step])
        rows, places = rows + step.start, order[places]
        iou = iou_of(one.corners.take(rows, 1), other.corners.take(places, 1))
        found.append(Edges(rows, places, iou).where(iou >= least))
    return Edges._make(map(np.concatenate, zip(*found, strict=True)))


def matched(edges: Edges, owners: Ints) -> Edges:
    """As many one-to-one matches as can be, and of those the closest. `owners` are those of the first side.

    The closest pair would leave the other two boxes without a match:

    >>> edges = Edges(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([0.9, 0.6, 0.6]))
    >>> matched(edges, np.zeros(2)).iou.tolist()
    [0.6, 0.6]
    """
    is_taken: Flags = (np.bincount(edges.one)[edges.one] == 1) & (np.bincount(edges.other)[edges.other] == 1)
    rest = np.flatnonzero(~is_taken)
    if len(rest):
        sparse, graphs = (library(name, "boxes") for name in ("scipy.sparse", "scipy.sparse.csgraph"))
        groups = Runs(owners[edges.one[rest]])
        for step in batches(groups.sizes, EDGES_PER_STEP):
            rows = rest[groups.starts[step][0] :][: groups.sizes[step].sum()]
            one, other = (np.unique(side[rows], return_inverse=True)[1] for side in edges[:2])
            # Each box may also go to a column of its own, at a cost that no closeness makes up for.
            own = np.arange(one.max() + 1)
            costs = np.append(
                (COST_STEPS * (1 - edges.iou[rows])).round() + 1, np.full(len(own), UNMATCHED_COST)
            )
            graph = sparse.csr_array((costs, (np.append(one, own), np.append(other, other.max() + 1 + own))))
            is_taken[rows] = graphs.min_weight_full_bipartite_matching(graph)[1][one] == other
    return edges.where(is_taken)
