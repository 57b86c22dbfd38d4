"""Answers that are scored two at a time, such as rankings. A kind keeps them on a `Shelf`, by number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product
from typing import NamedTuple, Protocol, Self

import numpy as np
import pandas as pd

from ... import limits
from ...blocks import Blocks
from ...people.seen import Marks, pairs_in
from ...stats.arrays import Floats, Ints, Runs
from ...stats.sums import named_totals, tallied
from .answers import Answers
from .model import Terms

# Every kind's terms start with these. `errors` over `size` is from 0 to about 1, whichever side is which.
COMMON = ["errors", "size", "reference", "assigned"]
RATE_ROUNDS = 4
# Imagined answers of the usual quality, beside a worker's own.
PRIOR_ANSWERS = 3
LEAST_RATE = 0.01
# Two answers with less in common do not bear each other out.
ALIKE = 0.25
# What the votes say of a worker counts for so many audited answers.
AUDIT_PRIOR_ANSWERS = 20


class Voted(NamedTuple):
    """A shelf that also holds one answer for each task, their numbers, and the chance that each is right."""

    shelf: "Shelf"
    ids: Ints
    probability: Floats


class Shelf(Protocol):
    def terms(self, reference: Ints, assigned: Ints) -> Terms:
        """An owner is a place in the two lists of numbers."""

    def marks(self, ids: Ints, tasks: Ints) -> Marks:
        """The squared distance between the marks of two answers to a task is about their `errors`."""

    def written(self, ids: Ints) -> Sequence[str]:
        """As the marts show them."""

    def voted(self, ids: Ints, tasks: Runs, rates: Floats | None) -> Voted:
        """With the error `rates` of the answers' workers the best answers, and without them the verdicts."""


class Pairs(NamedTuple):
    """The rows of every two votes of a task and round, and their terms."""

    one: Ints
    other: Ints
    terms: Terms


@dataclass(frozen=True)
class Shelved(Answers):
    """Its columns `given`, `truth`, `verdict`, `best` and `blind` hold numbers on the `shelf`."""

    shelf: Shelf
    pairs: Pairs

    @classmethod
    def of(cls, answers: Answers, keys: Sequence[int], shelf: Shelf) -> Self:
        """The shelf holds the sets with these keys, in their order."""
        given, truth = (
            pd.Index(keys).get_indexer(pd.Index(answers[name])) for name in ("label_key", "truth_key")
        )
        # Where the key is 0, there is no truth.
        columns = {name: own for name, own in answers.columns.items() if not name.endswith("text")}
        votes = np.flatnonzero(~answers["is_control"] & (answers["worker_key"] > 0))
        lags = islice(pairs_in(answers.tasks.of_row[votes]), limits.MAX_PAIRED_VOTES - 1)
        one, other = votes[np.hstack([np.zeros((2, 0), np.int64), *lags])]
        pairs = Pairs(one, other, shelf.terms(given[one], given[other]))
        alike = answers.tasks.of_row[one][likeness(pairs.terms, len(one)) >= ALIKE]
        columns["has_echo"] = np.isin(answers.tasks.of_row, alike)
        return cls(columns | {"given": given, "truth": np.maximum(truth, 0)}, shelf, pairs)

    @property
    def folds(self) -> Ints:
        """1 or 2 for an audited task, and else 0."""
        return np.where(self["is_audited"], 1 + self["draw"] % 2, 0)

    def with_side(self, name: str, rates: Floats | None = None) -> Self:
        """Controls get no answer of the team."""
        rows, ids, probability = (
            np.flatnonzero(~self["is_control"]),
            self["truth"].copy(),
            np.full(len(self), np.nan),
        )
        shelf, tasks = self.shelf, Runs(self.tasks.of_row[rows])
        if len(rows):
            own = None if rates is None else rates[self.folds[rows], self["worker_key"][rows]]
            shelf, *found = shelf.voted(self["given"][rows], tasks, own)
            ids[rows], probability[rows] = (each[tasks.of_row] for each in found)
        return replace(self, columns=self.columns | {name: ids, "probability": probability}, shelf=shelf)

    def decided(self, rates: Floats) -> Self:
        """A task's rates owe nothing to its own audit, so its best answer is blind until the truth replaces
        it.
        """
        own = self.with_side("verdict").with_side("blind", rates)
        return replace(
            own, columns=own.columns | {"best": np.where(own["is_known"], own["truth"], own["blind"])}
        )

    def apart(self, rows: Ints, tasks: Ints) -> "Shelved":
        return replace(self, columns=super().apart(rows, tasks).columns).with_side("verdict")

    def references(self) -> Ints:
        """For each answer: the truth, or the best answer.

        Of two votes, or of several that are all unlike, the best would be one's own, so the next one stands
        in.
        """
        tasks, rows = self.tasks, np.arange(len(self))
        start, size = tasks.starts[tasks.of_row], tasks.sizes[tasks.of_row]
        partner = np.where((size == 2) | ~self["has_echo"], start + (rows - start + 1) % size, rows)
        return np.where(
            self.has_truth, self["truth"], np.where(partner == rows, self["blind"], self["given"][partner])
        )


def by_owner(terms: Terms, size: int) -> Floats:
    """[owner, term], over all labels."""
    return np.column_stack([np.bincount(terms.owner, column, size) for column in terms.values.T]).astype(
        float
    )


def likeness(terms: Terms, size: int) -> Floats:
    """Of each owner's two answers, from 0 to 1."""
    errors, sizes = by_owner(terms, size)[:, :2].T
    return np.asarray(1 - np.minimum(errors / np.maximum(sizes, 1e-9), 1))


def error_rates(blocks: Blocks[Sequence[Shelved]], workers: pd.DataFrame) -> Floats:
    """By worker key. Two answers differ by about the sum of their workers' errors, and a control by one's.

    It is NaN for a question in which nothing checks an answer.
    """
    rates = np.zeros(workers["worker_key"].max() + 1)
    keys, question = workers["worker_key"].to_numpy(), workers["question_key"].to_numpy()
    for number in range(RATE_ROUNDS):
        sums = named_totals(blocks, partial(_rate_sums, rates=rates, is_first=not number)).get(0)
        if sums is None:
            return rates * np.nan
        own = sums.reindex(keys, fill_value=0)
        team = own.groupby(question).transform("sum")
        prior = PRIOR_ANSWERS * team["size"] / team["n"]
        found = ((own["errors"] + prior * team["errors"] / team["size"]) / (own["size"] + prior)).to_numpy()
        # Half a step, since each of two workers would take back what the other has just taken.
        rates = rates.copy()
        rates[keys] = ((rates[keys] + found) / 2 if number else found).clip(LEAST_RATE, 1).round(6)
    return rates


def with_audit(blocks: Blocks[Sequence[Shelved]], rates: Floats) -> Floats:
    """[fold, worker key]. Fold 0 has seen the whole audit, and each other fold the rest of it."""

    def audited(parts: Sequence[Shelved]) -> Iterator[tuple[int, pd.DataFrame]]:
        for part, fold in product(parts, range(3)):
            rows = np.flatnonzero((part.folds > 0) & (part.folds != fold))
            wrong = 1 - likeness(part.shelf.terms(part["truth"][rows], part["given"][rows]), len(rows))
            yield fold, tallied({"worker": part["worker_key"][rows]}, wrong=wrong, n=np.ones(len(rows)))

    found = np.tile(rates, (3, 1))
    for fold, sums in named_totals(blocks, audited).items():
        keys = sums.index.get_level_values(0).to_numpy(np.int64)
        own = (sums["wrong"] + AUDIT_PRIOR_ANSWERS * rates[keys]) / (sums["n"] + AUDIT_PRIOR_ANSWERS)
        found[fold, keys] = own.clip(LEAST_RATE, 1).round(6)
    return found


def _rate_sums(parts: Sequence[Shelved], rates: Floats, is_first: bool) -> Iterator[tuple[int, pd.DataFrame]]:
    for part in parts:
        (one, other, terms), worker = part.pairs, part["worker_key"]
        errors, size = np.tile(by_owner(terms, len(one))[:, :2].T, 2)
        rows, partners = np.append(one, other), np.append(other, one)
        theirs = rates[worker[partners]]
        # A sound colleague says most of one's own errors. An answer counts once, however many it meets.
        weight = (
            part["is_as_submitted"][rows] * (1 - 0.9 * theirs) ** 2 / np.bincount(rows, minlength=1)[rows]
        )
        own = np.minimum(errors, size) / 2 if is_first else np.minimum(errors, size) - size * theirs
        yield 0, tallied({"worker": worker[rows]}, errors=weight * own, size=weight * size, n=weight)
        rows = np.flatnonzero(part["is_control"] & part["is_known"])
        errors, size = by_owner(part.shelf.terms(part["truth"][rows], part["given"][rows]), len(rows))[
            :, :2
        ].T
        yield (
            0,
            tallied(
                {"worker": worker[rows]}, errors=np.minimum(errors, size), size=size, n=np.ones(len(rows))
            ),
        )
