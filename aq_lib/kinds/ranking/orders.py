"""Rankings as arrays, and the pairs that they hold."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from ...figures import Label
from ...people.seen import Marks, pairs_in
from ...stats.arrays import Floats, Ints, Runs, numbered, ranges
from ..graded.model import NO_LABEL, Terms
from ..graded.shelf import COMMON, Voted
from .reading import written

# Both sides' pairs whose first item, in the order of the names, is behind, level or ahead.
TERMS = [*COMMON, "behind", "level", "ahead"]
# In place of a label.
PAIR = -1
# Votes on one pair share their mistakes, as those on one label do.
TEMPERING = 0.6


class Pairs(NamedTuple):
    """`sign` is 1 where `one` is ahead, and 0 where the two are level."""

    owner: Ints
    one: Ints
    other: Ints
    sign: Ints


@dataclass(frozen=True)
class Orders:
    """Each ranking's items stand together, in the order of their `names`."""

    names: Sequence[str]
    sizes: Ints
    item: Ints
    level: Ints

    @classmethod
    def of(cls, texts: Sequence[str], labels: Mapping[str, Label]) -> Self:
        found = [
            sorted((item, at) for at, level in enumerate(json.loads(text)) for item in level)
            for text in texts
        ]
        places = {
            item: place for place, item in enumerate(sorted({item for own in found for item, _ in own}))
        }
        item, level = (
            np.array([(places[item], at) for own in found for item, at in own], np.int64).reshape(-1, 2).T
        )
        names = [labels[item].label if item in labels else item for item in places]
        return cls(names, np.array(list(map(len, found)), np.int64), item, level)

    def _rows(self, ids: Ints) -> tuple[Ints, Ints]:
        return ranges((self.sizes.cumsum() - self.sizes)[ids], self.sizes[ids])

    def items(self, ids: Ints) -> tuple[Ints, Ints]:
        """Each with its place in `ids`."""
        owner, rows = self._rows(ids)
        return owner, self.item[rows]

    def pairs(self, ids: Ints) -> Pairs:
        """An owner is a place in `ids`."""
        owner, rows = self._rows(ids)
        one, other = np.hstack([np.zeros((2, 0), np.int64), *pairs_in(owner)])
        return Pairs(
            owner[one],
            self.item[rows[one]],
            self.item[rows[other]],
            np.sign(self.level[rows[other]] - self.level[rows[one]]),
        )

    def terms(self, reference: Ints, assigned: Ints) -> Terms:
        """Over the pairs that both hold. Few rankings differ, so each two are compared once."""
        distinct, first = numbered(reference, assigned)
        due, given = self.pairs(reference[first]), self.pairs(assigned[first])
        both = Pairs._make(map(np.concatenate, zip(due, given, strict=True)))
        cell, place = numbered(*both[:3])
        is_shared = np.bincount(cell) == 2
        signs = [np.bincount(cell, both.sign == sign) * is_shared for sign in (-1, 0, 1)]
        terms = [is_shared & (np.max(signs, axis=0) < 2), is_shared, is_shared, is_shared, *signs]
        values = np.column_stack([np.bincount(both.owner[place], each, len(first)) for each in terms]).astype(
            float
        )
        return Terms(np.arange(len(distinct)), np.full(len(distinct), NO_LABEL), values[distinct])

    def marks(self, ids: Ints, tasks: Ints) -> Marks:
        owner, one, other, sign = self.pairs(ids)
        return Marks(owner, one * len(self.names) + other + 1, np.full(len(owner), PAIR), sign / 2).where(
            sign != 0
        )

    def written(self, ids: Ints) -> list[str]:
        distinct, places = np.unique(ids, return_inverse=True)
        owner, rows = self._rows(distinct)
        levels: list[dict[int, list[str]]] = [{} for _ in distinct]
        for own, item, level in zip(
            *(each.tolist() for each in (owner, self.item[rows], self.level[rows])), strict=True
        ):
            levels[own].setdefault(level, []).append(self.names[item])
        texts = [written([own[level] for level in sorted(own)]) for own in levels]
        return [texts[place] for place in places]

    def voted(self, ids: Ints, tasks: Runs, rates: Floats | None) -> Voted:
        """Items go by the pairs that they win. In the best ranking, a narrow win counts for less.

        A pair that most call level is half won.
        """
        owner, one, other, sign = self.pairs(ids)
        wrong = np.full(len(ids), 0.25) if rates is None else np.nan_to_num(rates, nan=0.25).clip(max=0.49)
        # Of equal workers, the first decides: a tie that nobody gave is hardly the best ranking.
        weight = (np.log((1 - wrong) / wrong) + 1e-4 * tasks.is_first * (rates is not None))[owner]
        cell, first = numbered(tasks.of_row[owner], one, other)
        support = np.array([np.bincount(cell, weight * (sign == each)) for each in (-1, 0, 1)]).round(9)
        lead = (support[2] - support[0]) * (
            support[1] <= support.max(0, where=[[True], [False], [True]], initial=0)
        )
        task = np.tile(tasks.of_row[owner[first]], 2)
        place, heads = numbered(task, np.append(one[first], other[first]))
        won = np.sign(lead) if rates is None else np.tanh(lead)
        level, _ = numbered(task[heads], -np.round(np.bincount(place, np.append(won, -won)) * 1e7))
        items, sizes = np.append(one[first], other[first])[heads], np.bincount(task[heads])
        shelf = replace(
            self,
            sizes=np.append(self.sizes, sizes),
            item=np.append(self.item, items),
            level=np.append(self.level, level),
        )
        # Nobody is taken to err towards a tie that nobody gave.
        odds = np.exp(TEMPERING * (support - support.max(0))) * ((support > 0) | [[True], [False], [True]])
        chosen = np.sign(np.subtract(*np.split(level[place], 2)[::-1])) + 1
        sure = np.log(np.maximum(odds[chosen, np.arange(len(first))] / odds.sum(0), 1e-9))
        is_known = rates is not None and ~np.isnan(rates[tasks.starts])
        probability = np.where(is_known, np.exp(np.bincount(task[: len(first)], sure)), np.nan)
        return Voted(shelf, len(self.sizes) + np.arange(len(sizes)), probability)
