"""Each mention as a choice between the labels and "nothing", on which every worker of its task has voted."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...stats.arrays import Flags, Floats, Ints, Runs, numbered, ranges
from ...stats.dawid_skene.batches import Batch, batches_of
from .mentions import LEAST_OVERLAP, mentions_of
from .sets import Marked, Spans, overlap_of

NOTHING = 0


@dataclass(frozen=True)
class Ballots:
    """A part's mentions.

    `run` is each one's place in `answers.tasks`, and a label is here its class, from 1.
    """

    answers: Marked
    labels: Ints
    marks: Spans
    truth: Spans
    mention: Ints
    run: Ints

    @classmethod
    def of(cls, answers: Marked, labels: Ints) -> "Ballots":
        tasks = answers.tasks
        marks, truth = answers.spans("given", np.arange(len(answers))), answers.spans("truth", tasks.starts)
        marks, truth = (
            spans._replace(label=np.searchsorted(labels, spans.label) + 1) for spans in (marks, truth)
        )
        mention = mentions_of(marks, tasks.of_row)
        return cls(answers, labels, marks, truth, mention, tasks.of_row[marks.owner[numbered(mention)[1]]])

    def per_mention(self, name: str) -> NDArray[Any]:
        return np.asarray(self.answers[name][self.answers.tasks.starts[self.run]])

    @property
    def n_marks(self) -> Ints:
        return np.bincount(self.mention)

    @property
    def n_workers(self) -> Ints:
        return self.answers.tasks.sizes[self.run]

    @property
    def worker(self) -> Ints:
        """Of each mark."""
        return np.asarray(self.answers["worker_key"][self.marks.owner])

    @property
    def teaches(self) -> Flags:
        return np.asarray(
            self.per_mention("is_as_submitted")
            | (self.per_mention("is_control") & self.per_mention("is_known"))
        )

    def majority(self) -> tuple[Ints, Floats]:
        """Each mention's commonest label, and the share of its task's workers who marked it."""
        places, first = numbered(self.mention, self.marks.label)
        leaders = first[np.lexsort((-np.bincount(places), self.mention[first]))]
        label = self.marks.label[leaders[Runs(self.mention[leaders]).starts]]
        return label, self.n_marks / self.n_workers

    def true_spans(self) -> Ints:
        """The place in `truth` of the span that is most like each mention, or -1."""
        run = self.run[self.mention]
        first, last = (np.searchsorted(self.truth.owner, run + step) for step in (0, 1))
        mark, true = ranges(first, last - first)
        marks, truth = self.marks.where(mark), self.truth.where(true)
        overlap = overlap_of(marks, truth)
        likeness = np.where(overlap >= LEAST_OVERLAP, overlap + 1e-6 * (marks.label == truth.label), 0)
        order = np.lexsort((true, likeness))
        order = order[likeness[order] > 0]
        found = np.full(len(self.run), -1)
        found[self.mention[mark[order]]] = true[order]
        return found

    def as_choices(self, is_wanted: Flags) -> list[Batch]:
        """As Dawid-Skene takes them. A mention's number is its task key."""
        if not is_wanted.any():
            return []
        tasks, sizes = self.answers.tasks, self.n_workers
        mention, rows = ranges(tasks.starts[self.run], sizes)
        given = np.full(len(rows), NOTHING)
        given[(sizes.cumsum() - sizes - tasks.starts[self.run])[self.mention] + self.marks.owner] = (
            self.marks.label
        )
        true_class = np.append(self.truth.label, NOTHING)[self.true_spans()]
        known = np.where(self.per_mention("is_known"), true_class, np.nan)
        truths = {
            "task_key": np.arange(len(self.run)),
            "known_class": known,
            "sample_class": np.where(self.per_mention("is_sampled"), known, np.nan),
            "is_audited": self.per_mention("is_audited"),
        }
        is_cast = is_wanted[mention]
        return self.batches(mention[is_cast], rows[is_cast], given[is_cast], pd.DataFrame(truths)[is_wanted])

    def batches(self, keys: Ints, rows: Ints, given: Ints, truths: pd.DataFrame) -> list[Batch]:
        """Of votes, each with its choice's key, its row in `answers` and its class."""
        votes = {"task_key": keys, "worker_key": self.answers["worker_key"][rows], "given_class": given}
        return batches_of(
            pd.DataFrame(votes), truths.assign(verdict_class=NOTHING, n_classes=len(self.labels) + 1)
        )
