"""Each worker's scores in each scope, and the evidence on which their action rests."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...records import stacked
from ...stats.sums import named_totals, summed
from .answers import Answers, scopes_of
from .comparisons import comparisons
from .model import Models


def worker_scores(blocks: Blocks[Sequence[Answers]], models: Models) -> pd.DataFrame:
    """One row per scope, worker and comparison."""

    def of_block(parts: Sequence[Answers]) -> Iterator[tuple[tuple[int, str], pd.DataFrame]]:
        for part in parts:
            for each in (each for each in comparisons(part) if not each.is_per_task):
                terms = models[part.question].worker_terms(part, each.reference, each.assigned)
                terms = terms.assign(n=1, squared_surplus=terms["surplus"] ** 2)
                for scope in scopes_of(part.columns, with_slices=False):
                    keys = [scope[each.rows], part["worker_key"][each.rows]]
                    yield (part.question, each.comparison), terms.groupby(keys).sum()

    with np.errstate(divide="ignore", invalid="ignore"):
        return stacked(
            models[question]
            .worker_scores(sums)
            .reset_index(names=["scope_key", "worker_key"])
            .assign(comparison=name)
            for (question, name), sums in named_totals(blocks, of_block).items()
        )


def worker_evidence(blocks: Blocks[Sequence[Answers]], models: Models) -> pd.DataFrame:
    """One row per worker with an answer that can be checked."""

    def of_block(parts: Sequence[Answers]) -> Iterator[tuple[int, pd.DataFrame]]:
        for part in parts:
            if len(rows := np.flatnonzero(part.is_checkable)):
                loss, own = models[part.question].evidence_terms(part, rows)
                terms = np.column_stack([np.ones(len(rows)), part["is_known"][rows], loss, loss**2, own])
                yield part.question, summed(terms, part["question_key"][rows], part["worker_key"][rows])

    def evidence(question: int, sums: pd.DataFrame) -> pd.DataFrame:
        workers, (n, n_known, loss, squared_loss, *own) = (
            sums.index.get_level_values(1).to_numpy(),
            sums.to_numpy().T,
        )
        columns = {"worker_key": workers, "question_key": question, "n_judged": n, "n_known": n_known}
        columns |= {
            "loss": loss / n,
            "loss_error": np.sqrt(np.maximum(squared_loss / n - (loss / n) ** 2, 0).round(12) / n),
        }
        return pd.DataFrame(columns | dict(models[question].evidence(workers, n, np.array(own))))

    with np.errstate(divide="ignore", invalid="ignore"):
        return stacked(evidence(*each) for each in named_totals(blocks, of_block).items())
