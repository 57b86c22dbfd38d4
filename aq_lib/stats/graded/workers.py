"""Each worker's scores in each scope, and the evidence on which their action rests."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ..confusion import class_scores
from ..sums import named_totals, summed
from .answers import Answers, Scopes
from .comparisons import answer_comparisons
from .kind import Kind, Kinds

SUMS = [
    "n",
    "absolute_error",
    "squared_error",
    "surplus",
    "squared_surplus",
    "right",
    "reference",
    "assigned",
]


def worker_scores(blocks: Blocks[list[Answers]], kinds: Kinds, scopes: Scopes) -> pd.DataFrame:
    """One row per scope, worker and comparison. A surplus is the answer less the reference."""

    def of_block(parts: list[Answers]) -> Iterator[tuple[str, pd.DataFrame]]:
        for part in (part for part in parts if part.question in kinds):
            for comparison, rows, reference, assigned in answer_comparisons(part, kinds[part.question]):
                error = assigned - reference
                errors = [np.abs(error).sum(1), (error**2).sum(1), error.sum(1), error.sum(1) ** 2]
                sides = [(reference * assigned).sum(1), reference.sum(1), assigned.sum(1)]
                terms = np.column_stack([np.ones(len(rows)), *errors, *sides])
                for scope in scopes.of(part, with_slices=False):
                    yield comparison, summed(terms, scope[rows], part["worker_key"][rows])

    by_comparison = named_totals(blocks, of_block)
    if not by_comparison:
        return pd.DataFrame(columns=[*SUMS, "mae", "micro_f1"])
    rows = pd.concat(by_comparison).set_axis(SUMS, axis=1)
    rows = rows.rename_axis(["comparison", "scope_key", "worker_key"]).reset_index()
    with np.errstate(divide="ignore", invalid="ignore"):
        right, reference, assigned = rows[["right", "reference", "assigned"]].to_numpy().T
        scores = class_scores(right, reference, assigned, beta=1)
    return rows.assign(mae=rows["absolute_error"] / rows["n"], micro_f1=scores["f1"])


def worker_evidence(blocks: Blocks[list[Answers]], kinds: Kinds) -> pd.DataFrame:
    """One row per worker with an answer that can be checked, over all of an answer's dimensions together.

    A loss is the squared distance of an answer from what all other evidence implies. Informedness is the
    slope of the answers on that: 0 if they are guessed, and 1 if they follow it, however leniently.
    """

    def of_block(parts: list[Answers]) -> Iterator[tuple[int, pd.DataFrame]]:
        for part in parts:
            if part.question in kinds and part.is_checkable.any():
                yield part.question, _evidence_sums(part.where(part.is_checkable), kinds[part.question])

    found = [_evidence(sums, kinds[question]) for question, sums in named_totals(blocks, of_block).items()]
    return pd.concat(found or [pd.DataFrame()])


def _evidence_sums(answers: Answers, kind: Kind) -> pd.DataFrame:
    given, (implied, usual_loss) = kind.given(answers), kind.held_out(answers)
    loss = ((given - implied) ** 2).sum(1)
    products = [(one * other).sum(1) for one, other in ((given, given), (given, implied), (implied, implied))]
    terms = [np.ones(len(loss)), answers["is_known"], loss, loss**2, usual_loss, *products, given, implied]
    return summed(np.column_stack(terms), answers["question_key"], answers["worker_key"])


def _evidence(sums: pd.DataFrame, kind: Kind) -> pd.DataFrame:
    n, n_known, loss, squared_loss, usual_loss, own, joint, implied, *per_dimension = sums.to_numpy().T
    given_sums, implied_sums = np.split(np.array(per_dimension), 2)
    own, joint = own - (given_sums**2).sum(0) / n, joint - (given_sums * implied_sums).sum(0) / n
    implied = implied - (implied_sums**2).sum(0) / n
    implied = np.where(implied > 1e-6, implied, np.nan)
    noise = kind.noise_bound((own - joint**2 / implied) / n, usual_loss / n)
    workers = sums.index.get_level_values(1).to_numpy()
    columns = {
        "worker_key": workers,
        "n_judged": n,
        "n_known": n_known,
        "loss": loss / n,
        "loss_error": np.sqrt(np.maximum(squared_loss / n - (loss / n) ** 2, 0).round(12) / n),
        "usual_loss": usual_loss / n,
        "informedness": joint / implied,
        "informedness_error": np.sqrt(noise / implied),
        "variance_ratio": own / implied,
        "surplus": (given_sums - implied_sums).sum(0) / n,
    }
    return pd.DataFrame(columns | kind.traits(workers))
