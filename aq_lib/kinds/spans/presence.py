"""Whether each mention is there, going only by who marked it.

A mention is real or spurious, and each worker marks either sort at a rate of their own. Labels play no part,
so workers who add the same wrong span gain nothing by agreeing on its label. EM fits the rates, and with them
how many places of either sort nobody marked. The fit never sees the audit.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...progress import Progress
from ...stats.arrays import Flags, Floats, Ints
from ...stats.dawid_skene.cells import ABILITY_PRIOR_ANSWERS, exact
from ...stats.dawid_skene.fit import MAX_ROUNDS
from .ballots import Ballots
from .blanks import MOST_PER_LONE_MARK, blanks_per_lone_mark

# A question has settled when a round moves less than this share of its counts.
TOLERANCE = 1e-3
# The two rates and the share of real places are three unknowns. The counts of mentions with one to n marks
# give n - 1 proportions, so they settle the unknowns from four workers on.
LEAST_TO_SETTLE = 4


class Rates(NamedTuple):
    """Log chances, as [sort, worker key] with the spurious sort first. A `share` is the question's."""

    marks: Floats
    passes: Floats
    share: Floats


@dataclass(frozen=True)
class Sightings:
    """Who marked each of a part's mentions, and who might have."""

    question: int
    mention: Ints  # per mark
    marker: Ints
    task: Ints  # per answer
    worker: Ints
    run: Ints  # per mention
    teaches: Flags
    known: Floats  # 1 for a real mention, 0 for a spurious one, or NaN
    first_worker: Ints  # per task

    @classmethod
    def of(cls, part: Ballots) -> "Sightings":
        answers, tasks = part.answers, part.answers.tasks
        worker = np.asarray(answers["worker_key"], np.int64)
        is_known = part.per_mention("is_known") & ~part.per_mention("is_audited")
        return cls(
            answers.question,
            part.mention,
            worker[part.marks.owner],
            tasks.of_row,
            worker,
            part.run,
            part.teaches & (part.n_workers > 1),
            np.where(is_known, part.true_spans() >= 0, np.nan),
            worker[tasks.starts],
        )

    def log_unseen(self, rates: Rates) -> Floats:
        """[sort, task]: that a place is of the sort, and that none of the task's workers marks it."""
        passes = [np.bincount(self.task, own[self.worker]) for own in rates.passes]
        return np.asarray(rates.share[:, self.first_worker] + passes)

    def chances(self, rates: Rates, log_unseen: Floats, divisor: Floats | float = 1) -> Floats:
        """That each mention is real. The log odds are tempered by `divisor`."""
        weight = np.diff(rates.marks - rates.passes, axis=0)[0]
        odds = (log_unseen[1] - log_unseen[0])[self.run] + np.bincount(self.mention, weight[self.marker])
        return np.asarray((1 + np.tanh(odds / divisor / 2)) / 2)

    def counts(self, rates: Rates | None, recaptured: Floats, size: int) -> Floats:
        """[count, sort, worker key]: places marked, places met, and places, each booked to one worker.

        The first guess is the vote shares, with Chao's lower bound on the places without a mark.
        """
        per_task = partial(np.bincount, self.run, minlength=len(self.first_worker))
        if rates is None:
            n_marks, n_workers = np.bincount(self.mention), np.bincount(self.task)
            real = n_marks / n_workers[self.run]
            blanks = per_task(self.teaches & (n_marks == 1)) * blanks_per_lone_mark(recaptured, n_workers)
            unseen = np.outer([0.5, 0], blanks)
        else:
            logs = self.log_unseen(rates)
            real, missed = self.chances(rates, logs), np.exp(logs)
            unseen = per_task(self.teaches) * missed / np.maximum(1 - missed.sum(0), 1 / MOST_PER_LONE_MARK)
        real = exact(np.where(np.isnan(self.known), real, self.known))
        found = np.zeros((3, 2, size))
        for sort, seen in enumerate([(1 - real) * self.teaches, real * self.teaches]):
            places = per_task(seen) + exact(unseen[sort])
            found[0, sort] = np.bincount(self.marker, seen[self.mention], size)
            found[1, sort] = np.bincount(self.worker, places[self.task], size)
            found[2, sort] = np.bincount(self.first_worker, places, size)
        return found


def fit_presence(
    ballots: Blocks[list[Ballots]], recaptured: dict[int, Floats], workers: pd.DataFrame
) -> Rates:
    """Each question stops when its own counts settle, so that no other one changes its result."""
    question = np.zeros(int(workers["worker_key"].to_numpy().max(initial=0)) + 1, np.int64)
    question[workers["worker_key"].to_numpy(np.int64)] = workers["question_key"]
    blocks = ballots.map(lambda parts: [Sightings.of(part) for part in parts if len(part.run)])
    nothing = np.zeros((3, 2, len(question)))

    def counted(parts: list[Sightings], rates: Rates | None) -> Floats:
        return sum((part.counts(rates, recaptured[part.question], len(question)) for part in parts), nothing)

    counts, is_moving = blocks.total(partial(counted, rates=None), nothing), np.ones(question.max() + 1, bool)
    progress = Progress("Best spans without their labels")
    for number in range(1, MAX_ROUNDS + 1):
        new = blocks.total(partial(counted, rates=_rates(counts, question)), nothing)
        change, size = (np.bincount(question, each.sum(0)) for each in (np.abs(new[0] - counts[0]), new[0]))
        counts = np.where(is_moving[question], new, counts)
        is_moving &= change > TOLERANCE * size
        progress.tell(f"round {number} of at most {MAX_ROUNDS}")
        if not is_moving.any():
            break
    return _rates(counts, question)


def _rates(counts: Floats, question: Ints) -> Rates:
    """A worker's rates are shrunk towards the question's."""
    marked, met, places = (
        np.array([np.bincount(question, own)[question] for own in each]) for each in counts
    )
    usual = (marked + 0.5) / (met + 1)
    rate = (counts[0] + ABILITY_PRIOR_ANSWERS * usual) / (counts[1] + ABILITY_PRIOR_ANSWERS)
    share = (places + 1) / (places.sum(0) + 2)
    return Rates(exact(np.log(rate)), exact(np.log1p(-rate)), exact(np.log(share)))


def presence_of(part: Ballots, rates: Rates, tempering: float) -> Floats:
    """The chance that each mention is real. It is tempered where the workers are too few to settle it."""
    if not len(part.run):
        return np.zeros(0)
    seen = Sightings.of(part)
    divisor = np.where(part.n_workers < LEAST_TO_SETTLE, part.n_workers**tempering, 1.0)
    return exact(seen.chances(rates, seen.log_unseen(rates), divisor))
