"""What every graded kind does once its questions are fitted."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from ... import limits
from ...blocks import Blocks
from ...figures import Figures, Finding
from ...records import stacked
from ...stats.bootstrap import Bootstrap
from ...words import known, percent, rounded
from ..kind import Result, Work
from .answers import Answers
from .metrics import scope_metrics
from .model import Models
from .shown import shown
from .workers import worker_evidence, worker_scores

# Only round 1 ships.
OF_WHAT_SHIPS = ("best_label", "probability", "value", "value_error", "doubt")


def measured(blocks: Blocks[Sequence[Answers]], models: Models, work: Work) -> Iterator[Result]:
    def tasks(parts: Sequence[Answers]) -> pd.DataFrame:
        rows = stacked(models[part.question].tasks(part) for part in parts)
        return rows.assign(
            **{name: rows[name].where(rows["round"] == 1) for name in OF_WHAT_SHIPS if name in rows}
        )

    yield "tasks", blocks.map(tasks)
    yield "metrics", scope_metrics(blocks, models, Bootstrap.of(work.settings))
    yield "scores", worker_scores(blocks, models)
    yield "evidence", worker_evidence(blocks, models)
    seen = blocks.map(lambda parts: [shown(part, models[part.question]) for part in parts])
    yield from work.compared_workers((seen, iter))


class Troubles(NamedTuple):
    """A kind's words for what every graded kind can show."""

    agreement: str
    agreement_advice: str
    controls: str
    audit: str


def troubles(figures: Figures, words: Troubles, is_unstable: bool) -> Iterator[Finding]:
    if figures.is_low_on("agreement"):
        yield Finding("low_agreement", words.agreement, words.agreement_advice)
    if figures.is_low_on("controls"):
        yield Finding(
            "low_control_accuracy",
            words.controls,
            "Improve the guidelines, and train or qualify the workers.",
        )
    if figures.is_low_on("audit"):
        advice = "Send out the relabel queue, and retrain the workers who are behind."
        yield Finding("low_shipped_accuracy", words.audit, advice)
    if is_unstable:
        yield Finding(
            "unstable_verdicts",
            "Tasks often get another answer when they are annotated again.",
            "Check whether the guidelines or their reading changed before you compare periods.",
        )


def changes_between_rounds(
    figures: Figures, metric: str, limit: float = limits.LOW_LONGITUDINAL_KAPPA
) -> bool:
    return figures.metric("reannotation_vs_original", metric).ci_high < limit


def error_rates(figures: Figures, names: Iterable[str]) -> dict[str, float]:
    """Of the workers, against the truth or else the best answers: a verdict drops what most workers miss."""
    weights = [worker.n_judged for worker in figures.workers]
    return {
        name: round(
            float(np.average([known(getattr(each, name), 0) for each in figures.workers], weights=weights)), 6
        )
        for name in (names if any(weights) else ())
    }


def commonest_error(
    figures: Figures, errors: Mapping[str, tuple[str, str]], things: str
) -> Iterator[tuple[str, str]]:
    """A diagnosis and its advice, if a figure is low."""
    if (rates := error_rates(figures, errors)) and any(
        map(figures.is_low_on, ("agreement", "controls", "audit"))
    ):
        name = max(rates, key=lambda name: rounded(rates[name]))
        yield (
            f"The commonest error is {errors[name][0]}, on about {percent(rates[name])} of the {things}.",
            errors[name][1],
        )
