"""Where a mention starts and ends: at weighted medians, in which workers with loose ends weigh less."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...stats.arrays import Floats, Ints, Runs, order_of
from .ballots import Ballots
from .sets import Spans, overlap_of

# Imagined marks with the usual error, beside a worker's own, when their ends are weighed.
ENDS_PRIOR_MARKS = 10
# A worker's weight on ends is a whole number up to this, so that medians do not depend on the order of sums.
MOST_WEIGHT = 100
# Fewer marks have no middle: a start from one and an end from the other is wrong whenever either is.
LEAST_FOR_MIDDLE = 3


class Trust(NamedTuple):
    """By worker key. Among equal weights the lowest `rank` decides, so ties go to one worker throughout."""

    weight: Ints
    rank: Ints


def plain_ends(part: Ballots, label: Ints) -> Spans:
    """Each mention as a span, with all workers alike. Marks with its label count double."""
    return _medians(part, label, 1 + (part.marks.label == label[part.mention]))


def trusted_ends(part: Ballots, label: Ints, trust: Trust) -> Spans:
    """The same with weights. Of too few marks for a middle, one that has the label is taken whole."""
    marks, mention = part.marks, part.mention
    has_label, has_middle = marks.label == label[mention], part.n_marks[mention] >= LEAST_FOR_MIDDLE
    weight = 2 * trust.weight[part.worker] * (has_label * 1 + has_middle)
    order = order_of(mention, ~has_label, trust.rank[part.worker], marks.start, marks.end)
    # A casting vote, which makes each mention's total odd.
    weight[order[Runs(mention[order]).starts]] += 1
    return _medians(part, label, weight)


def _medians(part: Ballots, label: Ints, weight: Ints) -> Spans:
    totals = np.bincount(part.mention, weight)
    middles, found = totals.cumsum() - totals / 2, []
    # Of two middles, the start takes the earlier and the end the later, so the span is never empty.
    for values, nudge in ((part.marks.start, 0), (part.marks.end, 0.25)):
        order = order_of(part.mention, values)
        found.append(values[order][np.searchsorted(weight[order].cumsum(), middles + nudge)])
    return Spans(part.run, found[0], found[1], label)


def trust_in_ends(ballots: Blocks[list[Ballots]], workers: pd.DataFrame) -> list[Trust]:
    """With the audit and blind to it.

    A worker whose ends are twice as far off as usual has half the weight. Ranks go by the variance of the
    log length of a worker's marks: errors add to it, so it tells two workers apart when nothing else can.
    """
    size = int(workers["worker_key"].to_numpy().max(initial=0)) + 1
    nothing = np.zeros((7, size))
    sums = ballots.total(lambda parts: sum((_sums(part, size) for part in parts), nothing), nothing)
    mean, mean_square = sums[1:3] / np.maximum(sums[0], 1)
    rank = np.unique(mean_square - mean**2, return_inverse=True)[1]
    question = np.zeros(size, np.int64)
    question[workers["worker_key"].to_numpy(np.int64)] = workers["question_key"]

    def weights(n: Floats, errors: Floats) -> Ints:
        usual = (np.bincount(question, errors)[question] + 1) / (np.bincount(question, n)[question] + 1)
        own = (errors + ENDS_PRIOR_MARKS * usual) / (n + ENDS_PRIOR_MARKS)
        return np.asarray(np.clip(MOST_WEIGHT / 4 * usual / own, 1, MOST_WEIGHT).round(6), np.int64)

    return [Trust(weights(*fit), rank) for fit in (sums[3:5], sums[5:])]


def _sums(part: Ballots, size: int) -> Floats:
    """By worker: marks, their log lengths and the squares. Then for each fit, checked marks and errors.

    A mark is checked against the true span where that is known, and else against its mention's middle.
    """
    marks, mention, worker = part.marks, part.mention, part.worker
    true = np.where(part.per_mention("is_known"), part.true_spans(), -1)[mention]
    to_middle = overlap_of(marks, plain_ends(part, part.majority()[0]).where(mention))
    has_middle = part.n_marks[mention] >= LEAST_FOR_MIDDLE
    log_length = np.rint(100 * np.log(marks.end - marks.start))
    amounts = [np.ones(len(mention)), log_length, log_length**2]
    for is_known in (true >= 0, (true >= 0) & ~part.per_mention("is_audited")[mention]):
        overlap, is_checked = to_middle.copy(), is_known | has_middle
        overlap[is_known] = overlap_of(marks.where(is_known), part.truth.where(true[is_known]))
        amounts += [is_checked * 1.0, is_checked * np.rint(1000 * (1 - overlap))]
    return np.array([np.bincount(worker, each, size) for each in amounts])
