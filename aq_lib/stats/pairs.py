"""Confusion cells of the pairs of workers who may share enough tasks. A cell can have a row per block.

Most pairs in a large crowd meet once or twice, and listing them all is slow. A first pass counts meetings in
a table of fixed size where pairs share slots, so a count can only be too high. Only pairs whose slot fills up
are listed, and SQL then counts those exactly.

Workers 1 and 2 meet twice, and worker 3 meets each of them once:

>>> rows = {"task_key": [1, 1, 2, 2, 2], "worker_key": [1, 2, 1, 2, 3], "label_key": [7, 7, 7, 8, 8]}
>>> votes = in_order(pd.DataFrame(rows))
>>> cells(votes, is_full=slot_counts(votes, enough=2) >= 2).to_numpy().tolist()
[[1, 2, 7, 7, 1], [1, 2, 7, 8, 1]]
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from .arrays import Flags, Ints

Votes = tuple[Ints, Ints, Ints]

KEYS = ["worker_key", "other_key", "reference_key", "assigned_key"]
SLOT_BITS = 24


def in_order(rows: pd.DataFrame) -> Votes:
    tasks, workers = rows["task_key"].to_numpy(np.int64), rows["worker_key"].to_numpy()
    tasks = tasks - tasks.min()
    order = np.argsort(tasks << 32 | workers)
    return tasks[order].astype(np.int32), workers[order], rows["label_key"].to_numpy()[order]


def meetings(votes: Votes) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The places of two votes on one task, and their workers' slot, for each distance between the places."""
    tasks, workers, _ = votes
    ends, first = np.append(tasks, -1), np.arange(len(tasks))
    for distance in range(1, len(tasks)):
        first = first[ends[first + distance] == tasks[first]]
        if not len(first):
            return
        pairs = workers[first].astype(np.uint64) << 32 | workers[first + distance].astype(np.uint64)
        # Multiplying by 2^64 over the golden ratio spreads neighbouring keys over the slots.
        yield first, first + distance, (pairs * 0x9E3779B97F4A7C15 >> 64 - SLOT_BITS).astype(np.int32)


def slot_counts(votes: Votes, enough: int) -> Ints:
    slots = np.concatenate([np.zeros(0, np.int32), *(found for _, _, found in meetings(votes))])
    used, counts = np.unique(slots, return_counts=True)
    table = np.zeros(1 << SLOT_BITS, np.min_scalar_type(enough))
    table[used] = np.minimum(counts, enough)
    return table


def full_slots(tables: Iterable[Ints], enough: int) -> Flags:
    counts = np.zeros(1 << SLOT_BITS, np.int32)
    for table in tables:
        counts += table
    return counts >= enough


def cells(votes: Votes, is_full: Flags) -> pd.DataFrame:
    _, workers, labels = votes
    kept = [np.stack([one, other])[:, is_full[slots]] for one, other, slots in meetings(votes)]
    places = np.concatenate([np.zeros((2, 0), np.int64), *kept], axis=1)
    pairs = pd.DataFrame(dict(zip(KEYS, [*workers[places], *labels[places]], strict=True)))
    return pairs.groupby(KEYS, sort=False).size().reset_index(name="n")
