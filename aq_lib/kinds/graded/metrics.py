"""Every metric of every scope, with its interval.

No two tasks need be alike here, so they cannot be reduced to patterns. Their terms are instead summed into
bundles by a hash of the task's id, and the bootstrap draws a weight for each bundle. Only those sums travel.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ... import catalogue
from ...blocks import Blocks
from ...stats.arrays import Floats, Ints
from ...stats.bootstrap import Bootstrap
from ...stats.estimates import COLUMNS
from ...stats.sums import named_totals
from .answers import Answers, scopes_of
from .comparisons import by_task, comparisons, first_votes, shared_votes
from .model import AGREEMENT, LEVEL, NO_LABEL, Model, Models, Terms, Totals

# Enough to know a standard error to within 5%.
BUNDLES = 256
# The label of the row that counts a bundle's tasks and answers.
SIZES = -1


def scope_metrics(blocks: Blocks[Sequence[Answers]], models: Models, bootstrap: Bootstrap) -> pd.DataFrame:
    def of_block(parts: Sequence[Answers]) -> Iterator[tuple[tuple[int, str], pd.DataFrame]]:
        for part in parts:
            for source, sums in _bundle_sums(part, models[part.question]):
                yield (part.question, source), sums

    weights = bootstrap.weights(np.ones(BUNDLES, np.int64))
    found: list[tuple[Any, ...]] = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for (question, source), sums in named_totals(blocks, of_block).items():
            for scope, own in sums.groupby(level=0):
                found += (
                    (scope, *row) for row in _bounded(models[question], source, own, weights, bootstrap)
                )
    return pd.DataFrame(found, columns=COLUMNS)


def _bounded(
    model: Model[Any], source: str, sums: pd.DataFrame, weights: Floats, bootstrap: Bootstrap
) -> Iterator[tuple[Any, ...]]:
    (bundles, bundle), (labels, label) = (
        np.unique(sums.index.get_level_values(level), return_inverse=True) for level in (1, 2)
    )
    table = np.zeros((sums.shape[1], len(labels), len(bundles)))
    table[:, label, bundle] = sums.to_numpy().T
    n_tasks, n_answers = table[:2, 0] @ weights[bundles]
    totals = Totals(round(n_tasks[0]), n_answers, labels[1:], table[2:, 1:] @ weights[bundles])
    comparison = "votes" if source in (AGREEMENT, LEVEL) else source
    for metric, of_labels, values in model.scores(source, totals, bootstrap):
        values, declared = np.atleast_2d(values), catalogue.declared(comparison, metric)
        ends = np.array(bootstrap.interval(values, len(bundles), declared.lowest, declared.highest))
        low, high = np.where(np.isfinite(ends), ends, np.nan).tolist()
        names = [None] if of_labels is None else of_labels.tolist()
        for name, *figures in zip(names, values[:, 0].tolist(), low, high, strict=True):
            if name != NO_LABEL:
                yield comparison, metric, name, totals.n_tasks, *figures


def _bundle_sums(answers: Answers, model: Model[Any]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each source's sums by scope, bundle and label."""
    bundle = answers["draw"] % BUNDLES
    compared = [
        (each, model.compare(answers, each.reference, each.assigned)) for each in comparisons(answers)
    ]

    def sums(scope: Ints, owners: Ints, terms: Terms, task_rows: Ints, n_answers: Ints | int) -> pd.DataFrame:
        rows = owners[terms.owner]
        sizes = pd.DataFrame({"n_tasks": np.ones(len(task_rows)), "n_answers": n_answers})
        found = [
            sizes.groupby([scope[task_rows], bundle[task_rows], np.full(len(task_rows), SIZES)]).sum(),
            pd.DataFrame(terms.values).groupby([scope[rows], bundle[rows], terms.label]).sum(),
        ]
        return pd.concat(found).fillna(0.0).astype(float)

    for scope in scopes_of(answers.columns):
        for each, terms in compared:
            order, tasks = by_task(answers, each.rows, scope)
            first = order[tasks.starts]
            if each.is_per_task:
                is_first = np.isin(terms.owner, first)
                terms = Terms._make(column[is_first] for column in terms)
            yield (
                each.comparison,
                sums(scope, each.rows, terms, each.rows[first], 1 if each.is_per_task else tasks.sizes),
            )
        rows, tasks = first_votes(answers, scope)
        if len(rows) and (level := model.level(answers, rows, tasks)):
            yield LEVEL, sums(scope, rows[tasks.starts], level, rows[tasks.starts], 1)
        rows, tasks = shared_votes(answers, scope)
        if len(rows):
            terms = model.agree(answers, rows, tasks, scope)
            yield AGREEMENT, sums(scope, rows[tasks.starts], terms, rows[tasks.starts], tasks.sizes)
