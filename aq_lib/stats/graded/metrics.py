"""Every metric of every scope, with its interval.

No two tasks need be alike here, so they cannot be reduced to patterns. Their terms are instead summed into
bundles by a hash of the task's id, and the bootstrap draws a weight for each bundle. Only those sums travel.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ... import catalogue
from ...blocks import Blocks
from ..arrays import Floats, Ints
from ..bootstrap import Bootstrap
from ..estimates import COLUMNS
from ..sums import named_totals, summed
from .answers import Answers, Runs, Scopes
from .comparisons import answer_comparisons, task_comparisons, verdicts_of
from .kind import Kind, Kinds, Score

# Enough to know a standard error to within 5%.
BUNDLES = 256
# Terms that are not of a comparison: those of tasks with several answers, and those of all tasks.
AGREEMENT, LEVEL = "agreement", "level"
ANSWER_KEYS = ["scope_key", "label_key", "rating"]


def scope_metrics(
    blocks: Blocks[list[Answers]], kinds: Kinds, scopes: Scopes, bootstrap: Bootstrap
) -> pd.DataFrame:
    standings = _standings(blocks, kinds, scopes)

    def bundle_sums(parts: list[Answers]) -> Iterator[tuple[tuple[int, str], pd.DataFrame]]:
        for part in parts:
            if part.question in kinds:
                for source, sums in _bundle_sums(part, kinds[part.question], scopes, standings):
                    yield (part.question, source), sums

    weights = bootstrap.weights(np.ones(BUNDLES, np.int64))
    found: list[tuple[Any, ...]] = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for (question, source), sums in named_totals(blocks, bundle_sums).items():
            for scope, bundles in sums.groupby(level=0):
                totals = bundles.to_numpy().T @ weights[bundles.index.get_level_values(1)]
                found += (
                    (scope, *row)
                    for row in _bounded(kinds[question], source, totals, len(bundles), bootstrap)
                )
    return pd.DataFrame(found, columns=COLUMNS)


def _bounded(
    kind: Kind, source: str, totals: Floats, n_bundles: int, bootstrap: Bootstrap
) -> Iterator[tuple[Any, ...]]:
    n_tasks, n = round(totals[0, 0]), totals[1]
    # A task's answers are neither independent nor one answer: the imagined task lies between the two.
    imagined = bootstrap.imagined(np.sqrt(n[0] / n_tasks))
    if source == AGREEMENT:
        comparison, scores = "votes", kind.agreement_scores(n, totals[2:], imagined)
    elif source == LEVEL:
        comparison, scores = "votes", kind.level_scores(n, totals[2:], bootstrap)
    else:
        comparison, scores = source, kind.comparison_scores(source, n, totals[2:], imagined, bootstrap)
    return bounded(comparison, scores, n_tasks, n_bundles, bootstrap)


def bounded(
    comparison: str, scores: Iterable[Score], n_tasks: int, n_bundles: int, bootstrap: Bootstrap
) -> Iterator[tuple[Any, ...]]:
    for metric, labels, values in scores:
        values, declared = np.atleast_2d(values), catalogue.declared(comparison, metric)
        ends = np.array(bootstrap.interval(values, n_bundles, declared.lowest, declared.highest))
        low, high = np.where(np.isfinite(ends), ends, np.nan).tolist()
        names = [None] if labels is None else labels.tolist()
        for label, *figures in zip(names, values[:, 0].tolist(), low, high, strict=True):
            yield comparison, metric, label, n_tasks, *figures


def by_task(answers: Answers, rows: Ints, scope: Ints) -> tuple[Ints, Runs]:
    """The order of `rows` that puts each scope's answers to a task together, and those runs."""
    order = np.argsort(scope[rows], kind="stable")
    return order, Runs(scope[rows[order]], answers["task_key"][rows[order]])


def shared_votes(answers: Answers, scope: Ints) -> tuple[Ints, Runs]:
    """The votes that have another on their task, in their own scope."""
    rows = np.flatnonzero(answers.is_first_vote)
    order, tasks = by_task(answers, rows, scope)
    is_shared = tasks.sizes[tasks.of_row] > 1
    return rows[order][is_shared], Runs(tasks.of_row[is_shared])


def _standing_keys(scope: Ints, label: Ints) -> Ints:
    return np.asarray(scope.astype(np.int64) * 2**31 + label)


def _answer_counts(parts: list[Answers], scopes: Scopes) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each question's shared votes by scope and distinct answer."""
    for part in parts:
        for scope in scopes.of(part):
            rows, _ = shared_votes(part, scope)
            _, first, n = np.unique(
                _standing_keys(scope[rows], part["label_key"][rows]), True, return_counts=True
            )
            if len(rows):
                # A set has no rating, and a key cannot be missing.
                keys = [scope, part["label_key"], np.nan_to_num(part["rating"])]
                index = pd.MultiIndex.from_arrays([key[rows[first]] for key in keys], names=ANSWER_KEYS)
                yield part.question, pd.DataFrame({"n": n}, index)


def _standings(blocks: Blocks[list[Answers]], kinds: Kinds, scopes: Scopes) -> tuple[Ints, Floats]:
    """Sorted keys of scope and distinct answer, and the kind's standing of each."""
    counts = named_totals(blocks, partial(_answer_counts, scopes=scopes))
    keys, standings = [], []
    if counts:
        for scope, rows in pd.concat(counts.values()).reset_index().groupby("scope_key"):
            if kind := kinds.get(scopes.questions[scope]):
                keys.append(_standing_keys(rows["scope_key"].to_numpy(), rows["label_key"].to_numpy()))
                standings.append(kind.standings(rows))
    return (np.concatenate(keys), np.vstack(standings)) if keys else (np.zeros(0, np.int64), np.zeros(0))


def _bundle_sums(
    answers: Answers, kind: Kind, scopes: Scopes, standings: tuple[Ints, Floats]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each source's sums by scope and bundle: the tasks, the rows, and then the kind's terms."""
    given, verdicts, votes = (
        kind.given(answers),
        verdicts_of(answers, kind),
        np.flatnonzero(answers.is_first_vote),
    )
    compared = [
        (found.comparison, found.rows, kind.comparison_terms(found.reference, found.assigned), is_per_task)
        for is_per_task, source in ((False, answer_comparisons), (True, task_comparisons))
        for found in source(answers, kind)
    ]

    def sums(scope: Ints, first_rows: Ints, n: Ints | int, terms: Floats) -> pd.DataFrame:
        counts = np.broadcast_arrays(np.ones(len(terms)), n)
        return summed(
            np.column_stack([*counts, terms]), scope[first_rows], answers["draw"][first_rows] % BUNDLES
        )

    for scope in scopes.of(answers):
        for comparison, rows, terms, is_per_task in compared:
            order, tasks = by_task(answers, rows, scope)
            first = order[tasks.starts]
            own = (1, terms[first]) if is_per_task else (tasks.sizes, tasks.sum(terms[order]))
            yield comparison, sums(scope, rows[first], *own)
        if len(votes):
            order, tasks = by_task(answers, votes, scope)
            first = votes[order[tasks.starts]]
            yield (
                LEVEL,
                sums(scope, first, 1, kind.level_terms(tasks.mean(given[votes[order]]), verdicts[first])),
            )
        rows, tasks = shared_votes(answers, scope)
        if len(rows):
            places = np.searchsorted(standings[0], _standing_keys(scope[rows], answers["label_key"][rows]))
            terms = kind.agreement_terms(given[rows], standings[1][places], tasks)
            yield AGREEMENT, sums(scope, rows[tasks.starts], tasks.sizes, tasks.sum(terms))
