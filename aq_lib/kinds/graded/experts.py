"""How well two experts agree. One's label is scored against the other's, as a vote is."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ... import catalogue
from ...stats.bootstrap import Bootstrap
from ..kind import Work
from .answers import Answers
from .comparisons import Compared
from .metrics import Source, compared, scope_metrics
from .model import NO_LABEL, Model, Models, Score, Side, Terms, Totals

# Turns a block's rows of int_aq__answers into what a kind's model compares.
Prepare = Callable[[pd.DataFrame], Sequence[Answers]]


def expert_agreement(work: Work, prepare: Prepare, models: Models, metric: str) -> pd.DataFrame:
    """`metric` is the kind's score against an audit."""
    blocks = work.expert_pairs(lambda rows: [part for part in prepare(rows) if part.question in models])
    rows = scope_metrics(blocks, models, Bootstrap.of(work.settings), _pairs)
    rows = rows[(rows["metric"] == metric) & rows["label_key"].isna()]
    # The distance of two ratings holds the error of both, and a reliability only that of one.
    ends = {name: (1 + rows[name]) / 2 for name in ("value", "ci_low", "ci_high") if metric == "closeness"}
    if catalogue.METRICS[metric].is_error:
        ends = {"value": 1 - rows["value"], "ci_low": 1 - rows["ci_high"], "ci_high": 1 - rows["ci_low"]}
    return rows.assign(comparison="expert_vs_expert", metric="expert_agreement", **ends)


def _pairs(answers: Answers, model: Model[Any]) -> Iterator[Source]:
    rows = np.arange(len(answers))
    return compared(answers, model, [Compared("vote_vs_expert", Side("truth", rows), Side("given", rows))])


class SameLabel:
    """As much of a `Model` as single labels need here."""

    def compare(self, answers: Answers, reference: Side, assigned: Side) -> Terms:
        is_same = answers["truth_key"][reference.rows] == answers["label_key"][assigned.rows]
        return Terms(np.arange(len(is_same)), np.full(len(is_same), NO_LABEL), is_same[:, None] * 1.0)

    def scores(self, source: str, totals: Totals, bootstrap: Bootstrap) -> Iterator[Score]:
        hit, miss, *_ = bootstrap.imagined(np.sqrt(totals.n_answers[0] / totals.n_tasks))
        yield "accuracy", None, (totals.terms[0, 0] + hit) / (totals.n_answers + hit + miss)
