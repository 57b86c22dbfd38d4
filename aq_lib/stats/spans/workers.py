"""Each worker's scores on spans in each scope, and the evidence on which their action rests."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ..arrays import Floats
from ..graded.answers import Answers, Scopes
from ..sums import added, named_totals, summed
from .matching import TERMS, compared
from .metrics import answer_comparisons, span_scores
from .sets import Block

# A span with other ends is found, so it costs less than one that is missed.
BOUNDARY_LOSS = 0.5
# What a text without a span can cost, beside the one that each span can.
EMPTY_TEXT_LOSS = 0.25


def _per_answer(terms: pd.DataFrame, size: int) -> dict[str, Floats]:
    return {name: np.bincount(terms["owner"], terms[name], size).astype(float) for name in TERMS}


def _with_scores(sums: pd.DataFrame) -> pd.DataFrame:
    with np.errstate(divide="ignore", invalid="ignore"):
        return sums.assign(**span_scores({name: sums[name].to_numpy() for name in TERMS}, np.zeros(4)))


def worker_scores(blocks: Blocks[Block], scopes: Scopes) -> pd.DataFrame:
    """One row per scope, worker and comparison. An error is a span that only one side has."""

    def of_block(block: Block) -> Iterator[tuple[str, pd.DataFrame]]:
        for part in block.parts:
            for comparison, rows, by_label in answer_comparisons(part, block):
                terms = _per_answer(by_label, len(rows))
                surplus = terms["assigned"] - terms["reference"]
                errors = terms["assigned"] + terms["reference"] - 2 * terms["right"]
                frame = pd.DataFrame(terms).assign(
                    n=1.0, squared_error=errors, surplus=surplus, squared_surplus=surplus**2
                )
                for scope in scopes.of(part, with_slices=False):
                    yield comparison, frame.groupby([scope[rows], part["worker_key"][rows]]).sum()

    by_comparison = named_totals(blocks, of_block)
    if not by_comparison:
        return pd.DataFrame()
    return _with_scores(
        pd.concat(by_comparison, names=["comparison", "scope_key", "worker_key"]).reset_index()
    )


def worker_evidence(blocks: Blocks[Block]) -> pd.DataFrame:
    """One row per worker with an answer that can be checked against the truth, or else against the best
    spans.

    Informedness is here the F1 of the marked positions, which is near 0 for a worker who guesses or marks
    nothing.
    """
    by_question = named_totals(
        blocks, lambda block: ((part.question, _evidence_sums(part, block)) for part in block.parts)
    )
    sums = pd.concat(list(by_question.values()) or [pd.DataFrame()])
    if sums.empty:
        return pd.DataFrame()
    rows = _with_scores(sums.set_axis([*TERMS, "n_judged", "n_known", "loss", "squared_loss"], axis=1))
    n, questions = rows["n_judged"], rows.groupby(level=0).transform("sum")
    n_spans = rows["reference"].where(rows["reference"] > 0)
    return rows.assign(
        worker_key=rows.index.get_level_values(1),
        loss=rows["loss"] / n,
        loss_error=np.sqrt((rows["squared_loss"] / n - (rows["loss"] / n) ** 2).clip(lower=0).round(12) / n),
        usual_loss=rows["reference"] / n + EMPTY_TEXT_LOSS,
        spread=questions["reference"] / questions["n_judged"],
        surplus=(rows["assigned"] - rows["reference"]) / n,
        informedness=rows["overlap_f1"].where(n_spans.notna()),
        # The spans of one text fare alike, so a text counts once. No share has a variance over a quarter.
        informedness_error=np.sqrt(0.25 / np.minimum(n, n_spans)),
        variance_ratio=rows["assigned"] / n_spans,
        missed_rate=rows["missed_rate"].fillna(0),
        wrong_label_rate=rows["wrong_label_rate"].fillna(0),
        wrong_boundary_rate=rows["wrong_boundary_rate"].fillna(0),
    )


def _evidence_sums(answers: Answers, block: Block) -> pd.DataFrame:
    found = []
    for side, is_in in {"truth": answers["is_known"], "best": ~answers["is_known"]}.items():
        some = answers.where(answers.is_checkable & is_in)
        terms = _per_answer(compared(block.spans(some, side), block.spans(some, "given")), len(some))
        loss = (
            terms["missed"] + terms["extra"] + terms["wrong_label"] + BOUNDARY_LOSS * terms["wrong_boundary"]
        )
        columns = [*terms.values(), np.ones(len(some)), some["is_known"], loss, loss**2]
        found.append(summed(np.column_stack(columns), some["question_key"], some["worker_key"]))
    return added(found)
