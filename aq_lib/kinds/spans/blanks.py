"""The places that workers might have marked, and none did.

Every mention has a mark. From mentions alone, workers who agree would seem to do so by chance, and one who
finds what others miss would seem to make it up. So the fit also counts blanks, as many as capture and
recapture suggest: if f1 mentions have one mark and f2 have two, of n workers, then f1 * f1 / f2 * (n - 1) / n
have none. That is twice Chao's lower bound, which would hold if all places were equally tempting. It is right
for many workers when their appeal is spread exponentially.

With four workers, 60 lone marks and 30 pairs give 60 * 60 / 30 * 3 / 4 = 90 blanks:

>>> float(60 * blanks_per_lone_mark(np.array([60 * 3, 30]), n_workers=np.array([4]))[0])
90.0
"""

import numpy as np
import pandas as pd

from ...stats.arrays import Floats, Ints, ranges
from ...stats.dawid_skene.batches import Batch
from .ballots import NOTHING, Ballots

# Workers who never agree would give no limit. More than this hardly moves the fit.
MOST_PER_LONE_MARK = 10


def recaptures(part: Ballots) -> Floats:
    """How often another worker passed over a lone mark, and the mentions with two marks."""
    n_marks, others = part.n_marks[part.teaches], part.n_workers[part.teaches] - 1
    return np.array([others[n_marks == 1].sum(), (n_marks == 2).sum()], float)


def blanks_per_lone_mark(counts: Floats, n_workers: Ints) -> Floats:
    """`counts` are the question's `recaptures`."""
    return np.asarray(np.minimum(counts[0] / max(counts[1], 1) / n_workers, MOST_PER_LONE_MARK))


def blanks(part: Ballots, counts: Floats) -> list[Batch]:
    """For each task with a lone mark, one choice of "nothing" by all its workers, with its copies."""
    tasks = part.answers.tasks
    runs, n_lone = np.unique(
        part.run[part.teaches & (part.n_marks == 1) & (part.n_workers > 1)], return_counts=True
    )
    if not len(runs):
        return []
    place, rows = ranges(tasks.starts[runs], tasks.sizes[runs])
    copies = n_lone * blanks_per_lone_mark(counts, tasks.sizes[runs])
    unknown = {"known_class": np.nan, "sample_class": np.nan, "is_audited": False}
    truths = pd.DataFrame({"task_key": runs, "copies": copies} | unknown)
    return part.batches(runs[place], rows, np.full(len(rows), NOTHING), truths)
