"""Every metric of spans in every scope, with its interval.

Tasks are resampled in bundles, as graded answers are.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ..arrays import Floats, Ints
from ..bootstrap import Bootstrap
from ..estimates import COLUMNS
from ..graded.answers import Answers, Scopes
from ..graded.comparisons import answer_rows, redone_rows
from ..graded.kind import Score
from ..graded.metrics import BUNDLES, bounded, by_task, shared_votes
from ..sums import named_totals
from .matching import TERMS, agreed, compared
from .sets import Block

# The label of the rows that count tasks.
NO_LABEL = 0
REFERENCES = {"vote_vs_verdict": "verdict", "vote_vs_expert": "truth", "vote_vs_control": "truth"}


class Compared(NamedTuple):
    """The owners of `terms` are places in `rows`."""

    comparison: str
    rows: Ints
    terms: pd.DataFrame


def answer_comparisons(answers: Answers, block: Block) -> Iterator[Compared]:
    for comparison, rows in answer_rows(answers):
        some = answers.where(rows)
        yield Compared(
            comparison, rows, compared(block.spans(some, REFERENCES[comparison]), block.spans(some, "given"))
        )


def _task_comparisons(answers: Answers, block: Block) -> Iterator[Compared]:
    """These too have a row per answer, since a task is in the slice of each. It must count only once."""
    audited = np.flatnonzero(answers["is_audited"])
    if len(audited):
        some = answers.where(audited)
        for comparison, side in {"verdict_vs_expert": "verdict", "best_vs_expert": "blind"}.items():
            yield Compared(comparison, audited, compared(block.spans(some, "truth"), block.spans(some, side)))
    first, last = redone_rows(answers)
    if len(first):
        yield Compared(
            "reannotation_vs_original",
            first,
            compared(*(block.spans(answers.where(rows), "verdict") for rows in (first, last))),
        )


def _bundle_sums(answers: Answers, block: Block, scopes: Scopes) -> Iterator[tuple[str, pd.DataFrame]]:
    """Sums by scope, bundle and label."""
    bundle = answers["draw"] % BUNDLES
    found = [(each, False) for each in answer_comparisons(answers, block)] + [
        (each, True) for each in _task_comparisons(answers, block)
    ]

    def sums(scope: Ints, rows: Ints, terms: pd.DataFrame, task_rows: Ints, n: Ints | int) -> pd.DataFrame:
        counts = pd.DataFrame({"label": np.full(len(task_rows), NO_LABEL), "reference": 1, "assigned": n})
        rows, terms = (
            np.append(rows[terms["owner"]], task_rows),
            pd.concat([terms, counts], ignore_index=True),
        )
        return terms[TERMS].groupby([scope[rows], bundle[rows], terms["label"].to_numpy()]).sum()

    agreement, last_rows = pd.DataFrame(), np.zeros(0)
    for scope in scopes.of(answers):
        for (comparison, rows, terms), is_per_task in found:
            order, tasks = by_task(answers, rows, scope)
            first = order[tasks.starts]
            own = terms[terms["owner"].isin(first)] if is_per_task else terms
            yield comparison, sums(scope, rows, own, rows[first], 1 if is_per_task else tasks.sizes)
        rows, tasks = shared_votes(answers, scope)
        if len(rows):
            # Most divisions keep each task whole, and then share its terms.
            order = np.argsort(rows[tasks.starts][tasks.of_row], kind="stable")
            leaders, task_of = np.unique(rows[tasks.starts][tasks.of_row][order], return_inverse=True)
            if not np.array_equal(last_rows, [rows[order], task_of]):
                agreement, last_rows = (
                    agreed(block.spans(answers.where(rows[order]), "given"), task_of),
                    np.array([rows[order], task_of]),
                )
            yield "votes", sums(scope, leaders, agreement, leaders, np.bincount(task_of))


def scope_metrics(blocks: Blocks[Block], scopes: Scopes, bootstrap: Bootstrap) -> pd.DataFrame:
    by_comparison = named_totals(
        blocks, lambda block: (sums for part in block.parts for sums in _bundle_sums(part, block, scopes))
    )
    weights = bootstrap.weights(np.ones(BUNDLES, np.int64))
    rows: list[tuple[Any, ...]] = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for comparison, totals in by_comparison.items():
            for scope, sums in totals.groupby(level=0):
                labels, label = np.unique(sums.index.get_level_values(2), return_inverse=True)
                table = np.zeros((len(TERMS), len(labels), BUNDLES))
                table[:, label, sums.index.get_level_values(1)] = sums.to_numpy().T
                tasks, answers = table[1:3, 0]
                n = answers.sum() / tasks.sum()
                # An imagined span lies between one answer and all of a task's answers, or pairs of answers.
                imagined = bootstrap.imagined(np.sqrt(n * (n - 1) if comparison == "votes" else n))
                scores = _scores(comparison, labels[1:], table[:, 1:] @ weights, imagined)
                rows += (
                    (scope, *row)
                    for row in bounded(
                        comparison, scores, int(tasks.sum()), int((tasks > 0).sum()), bootstrap
                    )
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def span_scores(totals: dict[str, Floats], imagined: Floats) -> dict[str, Floats]:
    hit, miss, false_alarm, _ = imagined
    right, reference, assigned = totals["right"] + hit, totals["reference"] + hit, totals["assigned"] + hit
    lengths = totals["reference_length"] + totals["assigned_length"]
    usual_length = lengths / (totals["reference"] + totals["assigned"])
    errors = (miss + false_alarm) / 2
    return {
        "span_precision": right / (assigned + false_alarm),
        "span_recall": right / (reference + miss),
        "span_f1": 2 * right / (reference + assigned + 2 * errors),
        "overlap_f1": 2
        * (totals["shared_length"] + hit * usual_length)
        / (lengths + 2 * (hit + errors) * usual_length),
        **{
            f"{name}_rate": (totals[name] + miss) / (reference + miss)
            for name in ("missed", "wrong_label", "wrong_boundary")
        },
        "extra_rate": (totals["extra"] + false_alarm) / (assigned + false_alarm),
    }


def _scores(comparison: str, labels: Ints, totals: Floats, imagined: Floats) -> Iterator[Score]:
    """`totals` is [term, label, resample]."""
    pooled, per_label = (
        span_scores(dict(zip(TERMS, each, strict=True)), imagined) for each in (totals.sum(1), totals)
    )
    for metric in ("span_f1", "overlap_f1") if comparison == "votes" else pooled:
        yield metric, None, pooled[metric]
        if len(labels) and metric not in ("span_precision", "span_recall"):
            yield metric, labels, per_label[metric]
    if len(labels) and comparison != "votes":
        yield from ((name, labels, per_label[f"span_{name}"]) for name in ("precision", "recall", "f1"))
