"""Confusion cells of the pairs of workers who may share enough tasks. A cell can have a row per block.

Most pairs in a large crowd meet once or twice, and listing them all is slow. A first pass counts meetings in
a table of fixed size where pairs share slots, so a count can only be too high. Only pairs whose slot fills up
are listed, and SQL then counts those exactly.

Workers 1 and 2 meet twice, and worker 3 meets each of them once:

>>> rows = {"task_key": [1, 1, 2, 2, 2], "worker_key": [1, 2, 1, 2, 3], "label_key": [7, 7, 7, 8, 8]}
>>> votes = in_order(pd.DataFrame(rows))
>>> sorted(cells(votes, is_full=slot_counts(votes, enough=2, slot_bits=8) >= 2).to_numpy().tolist())
[[1, 2, 7, 7, 1], [1, 2, 7, 8, 1]]
"""

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from ..blocks import Blocks
from .arrays import Flags, Ints

Votes = tuple[Ints, Ints, Ints]

KEYS = ["worker_key", "other_key", "reference_key", "assigned_key"]
SLOTS_PER_PAIR = 8
MAX_SLOT_BITS = 24
MEETINGS_AT_ONCE = 8_000_000


def in_order(rows: pd.DataFrame) -> Votes:
    # Spark's keys take all 64 bits.
    tasks, workers = pd.factorize(rows["task_key"].to_numpy())[0], rows["worker_key"].to_numpy()
    order = np.argsort(tasks << 32 | workers)
    return tasks[order].astype(np.int32), workers[order], rows["label_key"].to_numpy()[order]


def meetings(votes: Votes, slot_bits: int) -> Iterator[tuple[Ints, Ints, Ints]]:
    """The places of two votes on one task, and their workers' slot, for each distance between the places."""
    tasks, workers, _ = votes
    ends, first = np.append(tasks, -1), np.arange(len(tasks))
    for distance in range(1, len(tasks)):
        first = first[ends[first + distance] == tasks[first]]
        if not len(first):
            return
        pairs = workers[first].astype(np.uint64) << 32 | workers[first + distance].astype(np.uint64)
        # Multiplying by 2^64 over the golden ratio spreads neighbouring keys over the slots.
        yield first, first + distance, (pairs * 0x9E3779B97F4A7C15 >> 64 - slot_bits).astype(np.int32)


def _in_chunks(parts: Iterable[Ints]) -> Iterator[Ints]:
    """The parts joined along their last axis, so that memory holds only so many meetings at once."""
    waiting: list[Ints] = []
    for part in parts:
        waiting.append(part)
        if sum(each.shape[-1] for each in waiting) >= MEETINGS_AT_ONCE:
            yield np.concatenate(waiting, axis=-1)
            waiting = []
    if waiting:
        yield np.concatenate(waiting, axis=-1)


def slot_counts(votes: Votes, enough: int, slot_bits: int) -> Ints:
    table = np.zeros(1 << slot_bits, np.min_scalar_type(enough))
    for slots in _in_chunks(found for _, _, found in meetings(votes, slot_bits)):
        used, counts = np.unique(slots, return_counts=True)
        table[used] = np.minimum(table[used] + counts, enough)
    return table


def full_slots(blocks: Blocks[Votes], enough: int, n_workers: int) -> Flags:
    def merge(one: Ints, other: Ints) -> Ints:
        # Counts stop at `enough`, which their small type can hold.
        return np.asarray(other + np.minimum(one, enough - other), other.dtype)

    nothing: Ints = np.zeros(1, np.uint8)
    slot_bits = min((SLOTS_PER_PAIR * n_workers**2 // 2).bit_length(), MAX_SLOT_BITS)
    return blocks.total(partial(slot_counts, enough=enough, slot_bits=slot_bits), nothing, merge) >= enough


def cells(votes: Votes, is_full: Flags) -> pd.DataFrame:
    (_, workers, labels), slot_bits = votes, len(is_full).bit_length() - 1
    # An answer is a worker and a label, so a cell is two answers, which fit in one number.
    answer, distinct = pd.factorize(workers.astype(np.int64) << 32 | labels)
    kept = (
        (answer[one] * len(distinct) + answer[other])[is_full[slots]]
        for one, other, slots in meetings(votes, slot_bits)
    )
    keys, counts = np.zeros((2, 0), np.int64)
    for chunk in _in_chunks(kept):
        new, n = np.unique(chunk, return_counts=True)
        keys, places = np.unique(np.append(keys, new), return_inverse=True)
        counts = np.bincount(places, np.append(counts, n)).astype(np.int64)
    sides = distinct[np.stack(np.divmod(keys, len(distinct)))]
    columns = (column.astype(np.int32) for column in (*sides >> 32, *sides & 0xFFFFFFFF, counts))
    return pd.DataFrame(dict(zip([*KEYS, "n"], columns, strict=True)))
