"""The search for groups who agree within themselves, and differ from each other in a steady way."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from .. import limits
from ..stats.arrays import Flags, Floats, Ints
from .records import CROWD
from .seen import Seen, pairs_in
from .standing import ANY, Named, Sums

NO_CAMP = -1
# A pair with this many shared tasks counts half, so that neither thin pairs nor busy ones shape the groups.
HALF_WEIGHT_TASKS = 10
ROUNDS = 10


class Pairs(NamedTuple):
    """[worker, worker]: shared tasks, and the sums of their distances and of what chance would give."""

    n: Floats
    apart: Floats
    chance: Floats

    def among(self, workers: Flags) -> "Pairs":
        return Pairs._make(each[np.ix_(workers, workers)] for each in self)

    def between(self, groups: Ints, size: int) -> "Pairs":
        members = np.eye(size)[groups]
        return Pairs._make(members.T @ each @ members for each in self)

    @property
    def kappa(self) -> Floats:
        return 1 - self.apart / self.chance

    @property
    def variance(self) -> Floats:
        """Of a mean distance, with one imagined miss. It holds for counts and for normal errors."""
        mean = (self.apart + 1) / self.n
        return np.asarray(mean * np.maximum(1 - mean, 2 * mean) / self.n)


def busiest(sums: Sums, question_of: Ints) -> Ints:
    """By worker key: their place among the workers of their question who are searched, or -1."""
    n = sums[CROWD, "losses"]["n"].groupby("worker_key").sum()
    n = n[n >= limits.CAMP_MIN_ANSWERS]
    places = n.groupby(question_of[n.index]).rank(method="first", ascending=False) - 1
    places = places[places < limits.CAMP_MAX_SEARCHED]
    slots = np.full(len(question_of), -1)
    slots[places.index] = places
    return slots


def pair_sums(seen: Seen, slots: Ints) -> Named:
    """Each pair is counted once, under either of its workers."""
    is_in, width = seen.is_crowd & (slots[seen.worker] >= 0), int(slots.max()) + 1
    rows, searched = np.flatnonzero(is_in), np.flatnonzero(slots >= 0)
    line, slot = (np.cumsum(slots >= 0) - 1)[seen.worker] * width, slots[seen.worker]
    n, apart = np.zeros((2, len(searched) * width))
    for one, other in pairs_in(seen.task[rows]):
        one, other = rows[one], rows[other]
        n += np.bincount(line[one] + slot[other], minlength=len(n))
        apart += np.bincount(line[one] + slot[other], seen.squares[one] + seen.squares[other], len(n))
    kept = np.flatnonzero(is_in[seen.given.owner])
    kept = kept[np.argsort(seen.cells[0][kept], kind="stable")]
    owner, value = seen.given.owner[kept], seen.given.value[kept]
    for one, other in pairs_in(seen.cells[0][kept]):
        apart -= 2 * np.bincount(line[owner[one]] + slot[owner[other]], value[one] * value[other], len(n))
    used = np.flatnonzero((n > 0) | (apart != 0))
    index = pd.MultiIndex.from_arrays([searched[used // width], used % width], names=["worker_key", "slot"])
    yield (CROWD, "pairs"), pd.DataFrame({"n": n[used], "apart": seen.unit * apart[used]}, index)


def searched_teams(sums: Sums, slots: Ints, question_of: Ints) -> Iterator[tuple[Ints, Pairs]]:
    """Each question's searched workers, and their pairs."""
    searched = np.flatnonzero(slots >= 0)
    pairs, given = (sums[name].reset_index() for name in ((CROWD, "pairs"), (ANY, "given")))
    given = given[slots[given["worker_key"]] >= 0]
    marks = dict(iter(given.groupby(question_of[given["worker_key"]])))
    for question, own in pairs.groupby(question_of[pairs["worker_key"]]):
        workers = searched[question_of[searched] == question]
        workers = workers[np.argsort(slots[workers])]
        n, apart = np.zeros((2, len(workers), len(workers)))
        places = slots[own["worker_key"]], own["slot"].to_numpy()
        n[places], apart[places] = own["n"], own["apart"]
        sizes, squares, units = sums[ANY, "squares"].loc[workers, ["n", "given", "unit"]].to_numpy().T
        totals = marks.get(question, given[:0]).pivot(index="worker_key", columns="label", values="unplaced")
        means = totals.reindex(workers).fillna(0).to_numpy(float) / sizes[:, None]
        chance = np.add.outer(squares / sizes, squares / sizes) - 2 * units[0] / sizes[0] * means @ means.T
        yield workers, Pairs(n + n.T, (apart + apart.T).round(7), (n + n.T) * chance)


def camps_of(pairs: Pairs) -> Ints:
    """Each worker's camp, the largest first. Of the divisions that hold up, it is the finest."""
    with np.errstate(divide="ignore", invalid="ignore"):
        for size in range(min(limits.MAX_CAMPS, len(pairs.n) // limits.CAMP_MIN_WORKERS), 1, -1):
            is_in = ~_are_strays(pairs, _divided(pairs, size), size)
            if is_in.sum() >= size * limits.CAMP_MIN_WORKERS:
                core = pairs.among(is_in)
                groups = _divided(core, size)
                if _are_steady(core, groups, size) and _are_distinct(core, groups, size):
                    first = np.unique(groups, return_index=True)[1]
                    camps = np.full(len(is_in), NO_CAMP)
                    camps[is_in] = np.argsort(np.lexsort([first, -np.bincount(groups)]))[groups]
                    return camps
    return np.full(len(pairs.n), NO_CAMP)


def _affinities(pairs: Pairs) -> Floats:
    """How much nearer two workers are than their own distances from everyone let one expect."""
    weight, distance = pairs.n / (pairs.n + HALF_WEIGHT_TASKS), np.nan_to_num(pairs.apart / pairs.n)
    own = np.linalg.solve(np.diag(weight.sum(1) + 1e-6) + weight, (weight * distance).sum(1))
    return np.asarray(np.where(pairs.n > 0, np.add.outer(own, own) - distance, 0))


def _profiles(pairs: Pairs, groups: Ints, size: int) -> Floats:
    """[worker, group]: how much each leans to each."""
    members = np.eye(size)[groups]
    leanings = np.nan_to_num((pairs.n * _affinities(pairs)) @ members / (pairs.n @ members))
    return np.asarray(leanings - leanings.mean(1, keepdims=True))


def _divided(pairs: Pairs, size: int) -> Ints:
    """By k-means on the leading eigenvectors, started from the workers who lie furthest apart."""
    values, vectors = np.linalg.eigh(_affinities(pairs) * pairs.n / (pairs.n + HALF_WEIGHT_TASKS))
    points = (vectors * np.sqrt(np.abs(values)))[:, 1 - size :]

    def distances(centres: Floats) -> Floats:
        return np.asarray(np.nan_to_num(((points[:, None] - centres) ** 2).sum(2), nan=np.inf).round(9))

    centres = points[[distances(np.zeros((1, size - 1))).argmax()]]
    for _ in range(size - 1):
        centres = np.vstack([centres, points[distances(centres).min(1).argmax()]])
    for _ in range(ROUNDS):
        groups = distances(centres).argmin(1)
        members = np.eye(size)[groups]
        centres = members.T @ points / members.sum(0)[:, None]
    return np.asarray(groups)


def _are_strays(pairs: Pairs, groups: Ints, size: int) -> Flags:
    """Someone who agrees with nobody is in no camp, and would blur the line between two."""
    members = np.eye(size)[groups]
    best = np.nan_to_num(1 - (pairs.apart @ members) / (pairs.chance @ members)).max(1)
    return np.asarray(best < limits.CAMP_STRAY_SHARE * np.median(best))


def _are_steady(pairs: Pairs, groups: Ints, size: int) -> bool:
    """Every two groups agree more within each than between them, by more than any division would by luck."""
    sizes, summed = np.bincount(groups, minlength=size), pairs.between(groups, size)
    if sizes.min() < limits.CAMP_MIN_WORKERS:
        return False
    # A pair within a group stands in the sums twice.
    kappa, errors = summed.kappa, np.sqrt(summed.variance * (1 + np.eye(size))) * summed.n / summed.chance
    for one, other in itertools.combinations(range(size), 2):
        within, within_errors = kappa.diagonal()[[one, other]], errors.diagonal()[[one, other]]
        # Groups who differ only in their care agree by the geometric mean of their own agreements.
        expected, across = np.sqrt(within.prod()), kappa[one, other]
        error = math.hypot(errors[one, other], *(expected / within / 2 * within_errors))
        n_divisions = math.comb(len(groups), int(min(sizes[one], sizes[other])))
        least_z = math.sqrt(2 * (math.log(n_divisions) - math.log(limits.CAMP_FALSE_RATE)))
        if not (
            within.min() >= max(limits.CAMP_MIN_KAPPA, across + limits.CAMP_MIN_GAP)
            and (within - limits.CAMP_WITHIN_Z * within_errors).min() > across
            and expected - across >= least_z * error
        ):
            return False
    return True


def _are_distinct(pairs: Pairs, groups: Ints, size: int) -> bool:
    """Views that shade into each other can be cut anywhere. Camps have a gap between them."""
    profiles, members = _profiles(pairs, groups, size), np.eye(size)[groups]
    noises = np.nan_to_num(Pairs._make(each @ members for each in pairs).variance, posinf=0)
    for one, other in itertools.combinations(range(size), 2):
        sides = [(profiles[:, one] - profiles[:, other])[groups == group] for group in (one, other)]
        n, noise = sum(map(len, sides)), noises[np.isin(groups, [one, other])][:, [one, other]].sum(1).mean()
        # The division has already sorted some of the noise into the gap, so only a part of it is taken off.
        scatter = sum(len(side) * side.var() for side in sides) / (n - 2) - limits.CAMP_NOISE_SHARE * noise
        least = limits.CAMP_SEPARATION + limits.CAMP_SMALL_TEAM_SEPARATION / (n - 2)
        if not sides[0].mean() - sides[1].mean() > least * math.sqrt(max(scatter, 0)):
            return False
    return True
