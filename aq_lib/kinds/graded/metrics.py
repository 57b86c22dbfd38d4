"""Every metric of every scope, with its interval.

No two tasks need be alike here, so they cannot be reduced to patterns. Their terms are instead summed into
bundles by a hash of the task's id or cluster, and the bootstrap draws a weight for each bundle.
Only those sums travel.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ... import catalogue, limits
from ...blocks import Blocks
from ...stats.arrays import Floats, Ints
from ...stats.bootstrap import Bootstrap, effective_size
from ...stats.estimates import COLUMNS, bounded
from ...stats.sums import named_totals
from .answers import Answers, scopes_of
from .comparisons import Compared, by_task, comparisons, first_votes, shared_votes
from .model import AGREEMENT, LEVEL, NO_LABEL, Model, Models, Side, Terms, Totals

# The label of the row that holds a bundle's sizes, which are its first columns.
SIZES = -1
SIZE_NAMES = ("n_tasks", "n_clustered", "weight", "squared_weight", "n_answers")
TRIALS = range(limits.MAX_TRIED_CLUSTERS + 1)


class Source(NamedTuple):
    """The terms of a comparison, of AGREEMENT or of LEVEL, in each row's `scope`."""

    name: str
    scope: Ints
    terms: Terms
    # Rows of the answers: one for each owner of the terms, and one for each task.
    owners: Ints
    task_rows: Ints
    n_answers: Ints | int = 1


Sources = Callable[[Answers, Model[Any]], Iterable[Source]]


def compared(
    answers: Answers, model: Model[Any], listed: Iterable[Compared], scopes: Sequence[Ints] = ()
) -> Iterator[Source]:
    for each in (each for each in listed if len(each.rows)):
        terms = model.compare(answers, each.reference, each.assigned)
        for scope in scopes or scopes_of(answers.columns):
            order, tasks = by_task(answers, each.rows, scope)
            first, own = order[tasks.starts], terms
            if each.is_per_task:
                is_first = np.isin(terms.owner, first)
                own = Terms._make(column[is_first] for column in terms)
            yield Source(
                each.comparison,
                scope,
                own,
                each.rows,
                each.rows[first],
                1 if each.is_per_task else tasks.sizes,
            )


def all_sources(answers: Answers, model: Model[Any]) -> Iterator[Source]:
    yield from compared(answers, model, comparisons(answers))
    for scope in scopes_of(answers.columns):
        rows, tasks = first_votes(answers, scope)
        if len(rows) and (level := model.level(answers, rows, tasks)):
            yield Source(LEVEL, scope, level, rows[tasks.starts], rows[tasks.starts])
    for scope in scopes_of(answers.columns, with_deliveries=True):
        rows, tasks = shared_votes(answers, scope)
        if len(rows):
            terms = model.agree(answers, rows, tasks, scope)
            yield Source(AGREEMENT, scope, terms, rows[tasks.starts], rows[tasks.starts], tasks.sizes)
    if "delivery" in answers.columns:
        yield from delivered(answers, model, answers["delivery"].astype(np.int64))


def delivered(answers: Answers, model: Model[Any], scope: Ints) -> Iterator[Source]:
    """Each is scored on the verdict of its own answers, since the best answers learn from the others."""
    for each in comparisons(answers):
        if not catalogue.is_of_deliveries(each.comparison, ""):
            continue
        each = each._replace(assigned=Side("verdict", each.rows)) if each.is_per_task else each
        order, tasks = by_task(answers, each.rows, scope)
        rows = each.rows[order]
        is_shared = each.is_per_task & (
            tasks.sizes[tasks.of_row] < answers.tasks.sizes[answers.tasks.of_row[rows]]
        )
        yield from compared(answers, model, [each.on(np.sort(rows[~is_shared]))], [scope])
        if len(shared := rows[is_shared]):
            own = each.on(np.arange(len(shared)))
            for source in compared(
                answers.apart(shared, tasks.of_row[is_shared]), model, [own], [scope[shared]]
            ):
                yield source._replace(
                    scope=scope, owners=shared[source.owners], task_rows=shared[source.task_rows]
                )


def scope_metrics(
    blocks: Blocks[Sequence[Answers]], models: Models, bootstrap: Bootstrap, sources: Sources = all_sources
) -> pd.DataFrame:
    """Rows of COLUMNS, with their `trial` of stg_aq__clusters."""

    def of_block(parts: Sequence[Answers]) -> Iterator[tuple[tuple[int, str, int], pd.DataFrame]]:
        for part in parts:
            for source in sources(part, models[part.question]):
                for trial in TRIALS:
                    if not trial or (source.scope[0] == part.question and part[f"bundle_{trial}"][0] >= 0):
                        yield (part.question, source.name, trial), _bundle_sums(part, source, trial)

    weights = bootstrap.weights(np.ones(limits.BUNDLES, np.int64))
    tried = replace(bootstrap, is_trial=True)
    found: list[tuple[Any, ...]] = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for (question, source, trial), sums in named_totals(blocks, of_block).items():
            for scope, own in sums.groupby(level=0):
                rows = _bounded(models[question], source, own, weights, tried if trial else bootstrap)
                found += ((scope, *row, trial) for row in rows if row[2] != NO_LABEL)
    return pd.DataFrame(found, columns=[*COLUMNS, "trial"])


def _bundle_sums(answers: Answers, source: Source, trial: int) -> pd.DataFrame:
    """By scope, bundle and label. Only an audit has weights."""
    clusters, scope, tasks = answers[f"bundle_{trial}"], source.scope, source.task_rows
    bundle = np.where(clusters < 0, answers["draw"] % limits.BUNDLES, clusters)
    rows, values, weight = source.owners[source.terms.owner], source.terms.values, np.ones(len(tasks))
    if source.name.endswith("_expert"):
        values, weight = values * answers["weight"][rows, None], answers["weight"][tasks]
    sizes = [np.ones(len(tasks)), clusters[tasks] >= 0, weight, weight**2, weight * source.n_answers]
    found = [
        pd.DataFrame(dict(zip(SIZE_NAMES, sizes, strict=True)))
        .groupby([scope[tasks], bundle[tasks], np.full(len(tasks), SIZES)])
        .sum(),
        pd.DataFrame(values).groupby([scope[rows], bundle[rows], source.terms.label]).sum(),
    ]
    return pd.concat(found).fillna(0.0).astype(float)


def _bounded(
    model: Model[Any], source: str, sums: pd.DataFrame, weights: Floats, bootstrap: Bootstrap
) -> Iterator[tuple[Any, ...]]:
    (bundles, bundle), (labels, label) = (
        np.unique(sums.index.get_level_values(level), return_inverse=True) for level in (1, 2)
    )
    table = np.zeros((sums.shape[1], len(labels), len(bundles)))
    table[:, label, bundle] = sums.to_numpy().T
    tasks, clustered, weight, squares, n_answers = table[: len(SIZE_NAMES), 0]
    n_tasks, usual_weight = round(tasks.sum()), squares.sum() / weight.sum()
    if clustered.any():
        n_draws, tasks_per_draw = effective_size(weight), n_tasks / len(bundles)
    else:
        n_draws, tasks_per_draw = min(len(bundles), weight.sum() / usual_weight), 1
    totals = Totals(
        weight.sum(),
        n_answers @ weights[bundles],
        labels[1:],
        table[len(SIZE_NAMES) :, 1:] @ weights[bundles],
    )
    bootstrap = bootstrap.for_sample(usual_weight, tasks_per_draw, n_draws)
    comparison = "votes" if source in (AGREEMENT, LEVEL) else source
    return bounded(comparison, model.scores(source, totals, bootstrap), n_tasks, n_draws, bootstrap)
