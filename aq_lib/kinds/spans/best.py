"""The spans to ship. Dawid-Skene learns from the mentions what each worker misses, adds and confuses, which
gives each mention's chances.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...stats.arrays import Flags, Floats, Ints
from ...stats.dawid_skene.batches import OTHER, placed
from ...stats.dawid_skene.calibration import probabilities
from ...stats.dawid_skene.fit import fit_cells
from ...stats.dawid_skene.labels import FittedCells
from ...stats.dawid_skene.posterior import log_posterior, softmax
from .ballots import NOTHING, Ballots
from .blanks import blanks, recaptures
from .ends import LEAST_FOR_MIDDLE, Trust, plain_ends, trust_in_ends, trusted_ends
from .presence import Rates, fit_presence, presence_of
from .referee import LEAST_WORKERS, contest, is_lost, with_presence
from .sets import Marked, Spans
from .shipping import least_chance, tally_of, without_rivals

KEYS = ["task_key", "round", "span_start", "span_end", "label_key"]
NO_SPANS = pd.DataFrame(
    columns=["run", *KEYS, "n_votes", "probability", "task_probability"], dtype=int
).assign(is_verdict=False, is_best=False, is_blind=False, is_tie=False)

Part = TypeVar("Part")


@dataclass(frozen=True)
class Judged:
    """`chances` is [fit, class, mention]: under the fit and under the blind one.

    `real` is the chance of each mention under the fit without labels.
    """

    part: Ballots
    chances: Floats
    real: Floats
    is_fitted: bool

    @property
    def is_open(self) -> list[Flags]:
        """The mentions that each fit decides."""
        return [~self.part.per_mention("is_known"), self.part.per_mention("is_audited")]

    def tallies(self) -> Floats:
        is_vote = self.part.per_mention("is_as_submitted")
        fits = zip(self.chances, self.is_open, strict=True)
        return np.array([tally_of(chances[:, is_open & is_vote]) for chances, is_open in fits])

    @property
    def is_refereed(self) -> Flags:
        part = self.part
        is_blind = part.per_mention("is_audited") | ~part.per_mention("is_known")
        is_open = is_blind & part.per_mention("is_as_submitted") & self.is_fitted
        return np.asarray(is_open & (part.n_workers >= LEAST_WORKERS))

    def referee_tallies(self) -> Floats:
        """Of the two fits with labels, and of what ships with the fit without them."""
        rivals = *self.chances, with_presence(self.part, self.chances[0], self.real)
        is_refereed = self.is_refereed
        return np.array([tally_of(chances[:, is_refereed]) for chances in rivals])

    def contests(self, least: Sequence[float]) -> Floats:
        """The blind fit against the plain vote, and on the audit the fit without labels against the fit."""
        part, is_refereed = self.part, self.is_refereed
        chances = *(1 - self.chances[:, NOTHING]), self.real
        fit, blind, unlabelled = (own.round(9) > bar for own, bar in zip(chances, least, strict=True))
        is_checked = is_refereed & part.per_mention("is_audited") & part.per_mention("is_known")
        return np.array(
            [
                contest(blind, 2 * part.n_marks > part.n_workers, self.real, is_refereed),
                contest(unlabelled, fit, (part.true_spans() >= 0).astype(float), is_checked),
            ]
        )

    def after(self, contests: Floats) -> "Judged":
        """The audit may keep the fit with labels for what ships, but has no say in the blind one."""
        is_beaten, is_upheld = map(is_lost, contests)
        if not is_beaten:
            return self
        chances, is_vote = self.chances.copy(), self.part.per_mention("is_as_submitted")
        for own in chances[1:] if is_upheld else chances:
            np.copyto(own, with_presence(self.part, own, self.real), where=is_vote)
        return replace(self, chances=chances)


def best_spans(
    blocks: Blocks[list[Marked]], labels: Mapping[int, Ints], workers: pd.DataFrame, tempering: float
) -> Blocks[list[Marked]]:
    """The answers, each with a row per task, round and span that was marked or chosen.

    `labels` are each question's label keys, in order.
    """
    ballots = blocks.map(lambda parts: [Ballots.of(part, labels[part.question]) for part in parts])
    counts = _by_question(ballots, lambda part: (part.answers.question, recaptures(part)))
    batches = ballots.map(
        lambda parts: [
            batch
            for part in parts
            for batch in part.as_choices(part.teaches) + blanks(part, counts[part.answers.question])
        ]
    )
    workers = workers.assign(
        n_classes=workers["question_key"].map({key: len(own) + 1 for key, own in labels.items()})
    )
    no_controls = pd.DataFrame(columns=["worker_key", "given_class", "true_class", "n"], dtype=int)
    no_mixes = pd.DataFrame(columns=["worker_key", "class_index", "share"])
    cells = fit_cells(batches, no_controls, workers.dropna().astype(int), no_mixes, tempering)
    fitted = FittedCells.of(cells) if len(cells) else None
    trusts = trust_in_ends(ballots, workers)
    informed = (
        set(workers["question_key"][workers["worker_key"].isin(cells["worker_key"][cells["n"] > 0])])
        if len(cells)
        else set()
    )

    rates = fit_presence(ballots, counts, workers)
    judged = ballots.map(
        lambda parts: [
            _judged(part, fitted if part.answers.question in informed else None, rates, tempering)
            for part in parts
        ]
    )
    judged = _refereed(judged)
    tallies = _by_question(judged, lambda each: (each.part.answers.question, each.tallies()))
    least = {question: list(map(least_chance, own)) for question, own in tallies.items()}
    return judged.map(
        lambda parts: [replace(each.part.answers, chosen=_chosen(each, least, trusts)) for each in parts]
    )


def _refereed(judged: Blocks[list[Judged]]) -> Blocks[list[Judged]]:
    tallies = _by_question(judged, lambda each: (each.part.answers.question, each.referee_tallies()))
    least = {question: list(map(least_chance, own)) for question, own in tallies.items()}
    contests = _by_question(
        judged, lambda each: (each.part.answers.question, each.contests(least[each.part.answers.question]))
    )
    return judged.map(lambda parts: [each.after(contests[each.part.answers.question]) for each in parts])


def _by_question(blocks: Blocks[list[Part]], sums: Callable[[Part], tuple[int, Floats]]) -> dict[int, Floats]:
    def added(one: dict[int, Floats], other: dict[int, Floats]) -> dict[int, Floats]:
        return one | {question: own + one.get(question, 0) for question, own in other.items()}

    nothing: dict[int, Floats] = {}
    return blocks.total(
        lambda parts: reduce(added, (dict([sums(part)]) for part in parts), nothing), nothing, added
    )


def _judged(part: Ballots, fitted: FittedCells | None, rates: Rates, tempering: float) -> Judged:
    """Without a fit, the chances are the shares of the votes."""
    shares = np.zeros((len(part.labels) + 1, len(part.run)))
    np.add.at(shares, (part.marks.label, part.mention), 1 / part.n_workers[part.mention])
    shares[NOTHING] = 1 - shares.sum(0)
    found, is_wanted = np.stack([shares, shares]), part.per_mention("is_as_submitted")
    if fitted and is_wanted.any():
        found[..., is_wanted] = 0
        for batch in placed(part.as_choices(is_wanted), fitted.keys, fitted.own_log_prior):
            if not batch.is_known:
                is_listed = batch.classes != OTHER
                places = (
                    batch.classes[is_listed],
                    np.broadcast_to(batch.task_keys, is_listed.shape)[is_listed],
                )
                found[0][places] = probabilities(
                    batch, log_posterior(batch, fitted.fit), fitted.calibration, tempering
                )[is_listed]
                tempered = log_posterior(batch, fitted.blind) / len(batch.vote_cells) ** tempering
                found[1][places] = softmax(tempered)[is_listed]
    return Judged(part, found.round(9), presence_of(part, rates, tempering), fitted is not None)


def _shipped(
    part: Ballots, chances: Floats, is_open: Flags, least: float, trust: Trust
) -> tuple[Spans, Flags]:
    """Each mention as a span, and whether it ships."""
    # Too few marks to outvote one another ship a label that one of them has.
    is_allowed = np.tile(part.n_marks >= LEAST_FOR_MIDDLE, (len(chances), 1))
    is_allowed[part.marks.label, part.mention] = True
    spans = trusted_ends(part, np.where(is_allowed, chances, -1)[1:].argmax(0) + 1, trust)
    is_likely = is_open & ((1 - chances[NOTHING]).round(9) > least)
    support = np.bincount(part.mention, trust.weight[part.worker]).astype(np.int64)
    return spans, without_rivals(part, spans, is_likely, support)


def _chosen(judged: Judged, least: Mapping[int, Sequence[float]], trusts: Sequence[Trust]) -> pd.DataFrame:
    part, chances = judged.part, judged.chances[0]
    answers, marks, mentions = part.answers, part.marks, np.arange(len(part.run))
    if not len(part.labels):
        return NO_SPANS
    first, is_known = answers.where(answers.tasks.starts), part.per_mention("is_known")
    (best, is_best), (blind_best, is_blind) = (
        _shipped(part, *fit)
        for fit in zip(judged.chances, judged.is_open, least[answers.question], trusts, strict=True)
    )
    label, share = part.majority()
    sureness = np.where(is_best, chances[best.label, mentions], chances[NOTHING])
    task_probability = np.exp(np.bincount(part.run, np.log(np.maximum(sureness, 1e-12)), len(first)))

    def rows(spans: Spans, **columns: Any) -> pd.DataFrame:
        return pd.DataFrame(dict(zip(["run", *KEYS[2:]], spans, strict=True)) | columns)

    unsure = 1 if judged.is_fitted else np.nan
    marked = chances[marks.label, part.mention] * unsure
    found = pd.concat(
        [
            rows(
                marks._replace(owner=part.run[part.mention]),
                n_votes=1,
                probability=np.where(is_known[part.mention], 0, marked),
            ),
            rows(plain_ends(part, label).where(share > 0.5), is_verdict=1),
            rows(best.where(is_best), is_best=1, probability=sureness[is_best] * unsure),
            rows(part.truth.where(first["is_known"][part.truth.owner]), is_best=1, probability=1.0),
            rows(blind_best.where(is_blind), is_blind=1),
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
