"""The spans to ship. Each mention is a choice between the labels and "nothing", on which every worker of its
task has voted, so Dawid-Skene learns what each worker misses, adds and confuses. Its ends are weighted
medians.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ...blocks import Blocks
from ...stats.arrays import Flags, Floats, Ints, Runs
from ...stats.dawid_skene.batches import OTHER, batches_of, placed
from ...stats.dawid_skene.calibration import probabilities
from ...stats.dawid_skene.fit import fit_cells
from ...stats.dawid_skene.labels import FittedCells
from ...stats.dawid_skene.posterior import log_posterior, softmax
from .mentions import LEAST_OVERLAP, mentions_of
from .sets import Marked, Spans, numbered, order_of, ranges

NOTHING = 0
# Imagined marks with the usual error, beside a worker's own, when their ends are weighed.
ENDS_PRIOR_MARKS = 10
# A worker's weight on ends is a whole number up to this, so that medians do not depend on the order of sums.
MOST_WEIGHT = 100
KEYS = ["task_key", "round", "span_start", "span_end", "label_key"]
NO_SPANS = pd.DataFrame(
    columns=["run", *KEYS, "n_votes", "probability", "task_probability"], dtype=int
).assign(is_verdict=False, is_best=False, is_blind=False, is_tie=False)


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

    def majority(self) -> tuple[Ints, Floats]:
        """Each mention's commonest label, and the share of its task's workers who marked it."""
        places, first = numbered(self.mention, self.marks.label)
        leaders = first[np.lexsort((-np.bincount(places), self.mention[first]))]
        label = self.marks.label[leaders[Runs(self.mention[leaders]).starts]]
        return label, np.bincount(self.mention) / self.answers.tasks.sizes[self.run]

    def ends(self, label: Ints, weight: Ints) -> Spans:
        """Each mention as a span. Marks with its label count double."""
        weight = weight * (1 + (self.marks.label == label[self.mention]))
        totals = np.bincount(self.mention, weight)
        middles, found = totals.cumsum() - totals / 2, []
        # Of two middles, the start takes the earlier and the end the later, so the span is never empty.
        for values, nudge in ((self.marks.start, 0), (self.marks.end, 0.25)):
            order = order_of(self.mention, values)
            found.append(values[order][np.searchsorted(weight[order].cumsum(), middles + nudge)])
        return Spans(self.run, found[0], found[1], label)

    def known_classes(self) -> Floats:
        """The label of the true span that is most like each mention; NaN where the truth is unknown."""
        run = self.run[self.mention]
        first, last = (np.searchsorted(self.truth.owner, run + step) for step in (0, 1))
        mark, true = ranges(first, last - first)
        marks, truth = self.marks.where(mark), self.truth.where(true)
        overlap = overlap_of(marks, truth)
        likeness = np.where(overlap >= LEAST_OVERLAP, overlap + 1e-6 * (marks.label == truth.label), 0)
        order = np.lexsort((true, likeness))
        order = order[likeness[order] > 0]
        known = np.full(len(self.run), float(NOTHING))
        known[self.mention[mark[order]]] = truth.label[order]
        return np.where(self.per_mention("is_known"), known, np.nan)

    def as_choices(self, is_wanted: Flags) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The votes and the tasks that Dawid-Skene takes. A mention's number is its task key."""
        tasks = self.answers.tasks
        sizes = tasks.sizes[self.run]
        mention, rows = ranges(tasks.starts[self.run], sizes)
        given = np.full(len(rows), NOTHING)
        given[(sizes.cumsum() - sizes - tasks.starts[self.run])[self.mention] + self.marks.owner] = (
            self.marks.label
        )
        votes = pd.DataFrame(
            {"task_key": mention, "worker_key": self.answers["worker_key"][rows], "given_class": given}
        )
        known = self.known_classes()
        truths = {
            "task_key": np.arange(len(self.run)),
            "verdict_class": NOTHING,
            "known_class": known,
            "sample_class": np.where(self.per_mention("is_sampled"), known, np.nan),
            "is_audited": self.per_mention("is_audited"),
            "n_classes": len(self.labels) + 1,
        }
        return votes[is_wanted[mention]], pd.DataFrame(truths)[is_wanted]

    @property
    def teaches(self) -> Flags:
        return np.asarray(
            self.per_mention("is_as_submitted")
            | (self.per_mention("is_control") & self.per_mention("is_known"))
        )


def overlap_of(one: Spans, other: Spans) -> Floats:
    shared = np.minimum(one.end, other.end) - np.maximum(one.start, other.start)
    return np.asarray(shared / (np.maximum(one.end, other.end) - np.minimum(one.start, other.start)))


def best_spans(
    blocks: Blocks[list[Marked]], labels: Mapping[int, Ints], workers: pd.DataFrame, tempering: float
) -> Blocks[list[Marked]]:
    """The answers, each with a row per task, round and span that was marked or chosen.

    `labels` are each question's label keys, in order.
    """
    ballots = blocks.map(lambda parts: [Ballots.of(part, labels[part.question]) for part in parts])
    batches = ballots.map(
        lambda parts: [
            batch
            for part in parts
            if part.teaches.any()
            for batch in batches_of(*part.as_choices(part.teaches))
        ]
    )
    workers = workers.assign(
        n_classes=workers["question_key"].map({key: len(own) + 1 for key, own in labels.items()})
    )
    no_controls = pd.DataFrame(columns=["worker_key", "given_class", "true_class", "n"], dtype=int)
    no_mixes = pd.DataFrame(columns=["worker_key", "class_index", "share"])
    cells = fit_cells(batches, no_controls, workers.dropna().astype(int), no_mixes, tempering)
    fitted = FittedCells.of(cells) if len(cells) else None
    weights = _end_weights(ballots, workers)
    informed = (
        set(workers["question_key"][workers["worker_key"].isin(cells["worker_key"][cells["n"] > 0])])
        if len(cells)
        else set()
    )

    def chosen(parts: list[Ballots]) -> list[Marked]:
        return [
            replace(
                part.answers,
                chosen=_chosen(
                    part, fitted if part.answers.question in informed else None, weights, tempering
                ),
            )
            for part in parts
        ]

    return ballots.map(chosen)


def _end_weights(ballots: Blocks[list[Ballots]], workers: pd.DataFrame) -> Ints:
    """By worker key.

    A worker whose ends are twice as far from their mentions' as usual has half the weight.
    """
    size = int(workers["worker_key"].to_numpy().max(initial=0)) + 1

    def sums(parts: list[Ballots]) -> Floats:
        found = np.zeros((2, size))
        for part in parts:
            middle = part.ends(part.majority()[0], np.ones_like(part.mention)).where(part.mention)
            is_shared, worker = (
                np.bincount(part.mention)[part.mention] > 2,
                part.answers["worker_key"][part.marks.owner],
            )
            error = np.rint(1000 * (1 - overlap_of(part.marks, middle)))
            found += [np.bincount(worker, is_shared * amount, size) for amount in (1, error)]
        return found

    n, errors = ballots.total(sums, np.zeros((2, size)))
    question = np.zeros(size, np.int64)
    question[workers["worker_key"].to_numpy(np.int64)] = workers["question_key"]
    usual = (np.bincount(question, errors)[question] + 1) / (np.bincount(question, n)[question] + 1)
    own = (errors + ENDS_PRIOR_MARKS * usual) / (n + ENDS_PRIOR_MARKS)
    return np.asarray(np.clip(MOST_WEIGHT / 4 * usual / own, 1, MOST_WEIGHT).round(6), np.int64)


def _chances(part: Ballots, fitted: FittedCells | None, tempering: float) -> Floats:
    """[fit, class, mention]: under the fit and under the blind one.

    Without a fit, they are the shares of the votes.
    """
    shares = np.zeros((len(part.labels) + 1, len(part.run)))
    np.add.at(shares, (part.marks.label, part.mention), 1 / part.answers.tasks.sizes[part.run][part.mention])
    shares[NOTHING] = 1 - shares.sum(0)
    found, is_wanted = np.stack([shares, shares]), part.per_mention("is_as_submitted")
    if fitted and is_wanted.any():
        found[..., is_wanted] = 0
        for batch in placed(batches_of(*part.as_choices(is_wanted)), fitted.keys, fitted.own_log_prior):
            if not batch.is_known:
                is_listed = batch.classes != OTHER
                places = (
                    batch.classes[is_listed],
                    np.broadcast_to(batch.task_keys, is_listed.shape)[is_listed],
                )
                found[0][places] = probabilities(
                    batch, log_posterior(batch, fitted.fit), fitted.calibration, tempering
                )[is_listed]
                if batch.is_audited:
                    found[1][places] = softmax(log_posterior(batch, fitted.blind))[is_listed]
    return found.round(9)


def _chosen(part: Ballots, fitted: FittedCells | None, weights: Ints, tempering: float) -> pd.DataFrame:
    answers, marks, mentions = part.answers, part.marks, np.arange(len(part.run))
    if not len(part.labels):
        return NO_SPANS
    first = answers.where(answers.tasks.starts)
    chances, blind = _chances(part, fitted, tempering)
    weight, is_known = weights[answers["worker_key"][marks.owner]], part.per_mention("is_known")
    best, blind_best = (part.ends(each[1:].argmax(0) + 1, weight) for each in (chances, blind))
    label, share = part.majority()
    is_best = (chances[NOTHING] < 0.5) & ~is_known
    sureness = np.where(is_best, chances[best.label, mentions], chances[NOTHING])
    task_probability = np.exp(np.bincount(part.run, np.log(np.maximum(sureness, 1e-12)), len(first)))

    def rows(spans: Spans, **columns: Any) -> pd.DataFrame:
        return pd.DataFrame(dict(zip(["run", *KEYS[2:]], spans, strict=True)) | columns)

    unsure = 1 if fitted else np.nan
    marked = chances[marks.label, part.mention] * unsure
    found = pd.concat(
        [
            rows(
                marks._replace(owner=part.run[part.mention]),
                n_votes=1,
                probability=np.where(is_known[part.mention], 0, marked),
            ),
            rows(part.ends(label, np.ones_like(weight)).where(share > 0.5), is_verdict=1),
            rows(best.where(is_best), is_best=1, probability=sureness[is_best] * unsure),
            rows(part.truth.where(first["is_known"][part.truth.owner]), is_best=1, probability=1.0),
            rows(blind_best.where((blind[NOTHING] < 0.5) & part.per_mention("is_audited")), is_blind=1),
        ]
    )
    flags = ["is_verdict", "is_best", "is_blind"]
    found = found.groupby(["run", *KEYS[2:]], as_index=False).agg(
        {"n_votes": "sum"} | dict.fromkeys(["probability", *flags], "max")
    )
    found = found[~first["is_control"][found["run"]]]
    run = found["run"].to_numpy()
    return found.assign(
        **{name: found[name].notna() for name in flags},
        **{name: first[name][run] for name in KEYS[:2]},
        n_votes=found["n_votes"].astype(np.int64),
        label_key=part.labels[found["label_key"] - 1],
        is_tie=np.isin(run, part.run[share == 0.5]),
        task_probability=task_probability[run] * unsure,
    )
