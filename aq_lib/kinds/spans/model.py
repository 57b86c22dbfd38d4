"""A question of spans, as the chain of graded answers sees it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...catalogue import CASES
from ...people.seen import Marks
from ...stats.arrays import Floats, Ints, Runs, numbered
from ...stats.bootstrap import Bootstrap
from ..graded.model import AGREEMENT, Model, Score, Side, Terms, Totals
from .matching import TERMS, agreed, compared
from .mentions import mentions_of
from .reading import written
from .sets import Marked, Spans

# A span with other ends is found, so it costs less than one that is missed.
BOUNDARY_LOSS = 0.5
# What a text without a span can cost, beside the one that each span can.
EMPTY_TEXT_LOSS = 0.25
# In place of a label.
ENDS = -1
NOT_IMAGINED = np.zeros(4)


@dataclass(frozen=True)
class SpanModel(Model[Marked]):
    labels: Mapping[int, str]

    def marks(self, answers: Marked, rows: Ints) -> tuple[Marks, Marks]:
        """A span is a mark on its mention, and a lighter one on its very ends."""
        is_known, places = answers.has_truth[rows], np.arange(len(rows))
        sides = [
            ("given", places, 0),
            ("truth", places[is_known], len(rows)),
            ("best", places[~is_known], len(rows)),
        ]
        found = [(answers.spans(side, rows[own]), own + first) for side, own, first in sides]
        spans = Spans._make(
            map(
                np.concatenate,
                zip(*(each._replace(owner=own[each.owner]) for each, own in found), strict=True),
            )
        )
        mention, ends = (
            mentions_of(spans, np.tile(answers.tasks.of_row[rows], 2)),
            numbered(spans.start, spans.end)[0],
        )
        ones = np.ones(len(mention))
        marks = Marks(
            np.tile(spans.owner, 2),
            np.concatenate([mention, ends]) + 1,
            np.concatenate([spans.label, np.full(len(ends), ENDS)]),
            np.concatenate([ones, ones * np.sqrt(BOUNDARY_LOSS / 2)]),
        )
        reference = marks.where(marks.owner >= len(rows))
        return marks.where(marks.owner < len(rows)), reference._replace(owner=reference.owner - len(rows))

    def compare(self, answers: Marked, reference: Side, assigned: Side) -> Terms:
        return _terms(compared(answers.spans(*reference), answers.spans(*assigned)))

    def agree(self, answers: Marked, rows: Ints, tasks: Runs, scope: Ints) -> Terms:
        return _terms(agreed(answers.spans("given", rows), tasks.of_row))

    def level(self, answers: Marked, rows: Ints, tasks: Runs) -> None:
        return None

    def scores(self, source: str, totals: Totals, bootstrap: Bootstrap) -> Iterator[Score]:
        n, labels, is_agreement = totals.n_answers[0] / totals.n_tasks, totals.labels, source == AGREEMENT
        # An imagined span lies between one answer and all of a task's answers, or pairs of answers.
        imagined = bootstrap.imagined(np.sqrt(n * (n - 1) if is_agreement else n))
        pooled, per_label = (
            span_scores(dict(zip(TERMS, each, strict=True)), imagined)
            for each in (totals.terms.sum(1), totals.terms)
        )
        for metric in ("span_f1", "overlap_f1") if is_agreement else pooled:
            yield metric, None, pooled[metric]
            if len(labels) and metric not in ("span_precision", "span_recall"):
                yield metric, labels, per_label[metric]
        if len(labels) and not is_agreement:
            yield from ((name, labels, per_label[f"span_{name}"]) for name in ("precision", "recall", "f1"))
            yield CASES, labels, totals.terms[TERMS.index("reference")]

    def tasks(self, answers: Marked) -> pd.DataFrame:
        first, chosen = answers.where(answers.tasks.starts), answers.chosen
        # Nothing shows how often all workers miss a span, so a task without a mark has no probability.
        probability = (
            chosen.groupby("run")["task_probability"].min().reindex(range(len(first))).to_numpy(float)
        )
        columns = {
            "task_key": first["task_key"],
            "round": first["round"],
            "verdict": self._written(answers, "verdict"),
            "best_label": self._written(answers, "best"),
            "is_tie": np.isin(np.arange(len(first)), chosen["run"][chosen["is_tie"]]),
            "probability": np.where(first["is_known"], 1, probability),
            "doubt": np.where(first["is_known"], np.nan, 1 - probability),
        }
        return pd.DataFrame(columns)[~first["is_control"] & (first["round"] > 0)]

    def _written(self, answers: Marked, side: str) -> list[str]:
        by_task: list[list[tuple[int, int, str]]] = [[] for _ in answers.tasks.starts]
        for task, start, end, label in zip(
            *(column.tolist() for column in answers.chosen_as(side)), strict=True
        ):
            by_task[task].append((start, end, self.labels[label]))
        return list(map(written, by_task))

    def worker_terms(self, answers: Marked, reference: Side, assigned: Side) -> pd.DataFrame:
        """An error is a span that only one side has."""
        terms, size = self.compare(answers, reference, assigned), len(reference.rows)
        sums = {
            name: np.bincount(terms.owner, terms.values[:, place], size) for place, name in enumerate(TERMS)
        }
        errors = sums["assigned"] + sums["reference"] - 2 * sums["right"]
        return pd.DataFrame(sums, dtype=float).assign(
            squared_error=errors, surplus=sums["assigned"] - sums["reference"]
        )

    def worker_scores(self, sums: pd.DataFrame) -> pd.DataFrame:
        return sums.assign(**span_scores({name: sums[name].to_numpy() for name in TERMS}, NOT_IMAGINED))

    def evidence_terms(self, answers: Marked, rows: Ints) -> tuple[Floats, Floats]:
        """Against the truth, or else against the best spans."""
        is_known, terms = answers["is_known"][rows], np.zeros((len(rows), len(TERMS)))
        for side, is_in in (("truth", is_known), ("best", ~is_known)):
            terms[is_in] = self.worker_terms(answers, Side(side, rows[is_in]), Side("given", rows[is_in]))[
                TERMS
            ]
        own = dict(zip(TERMS, terms.T, strict=True))
        return own["missed"] + own["extra"] + own["wrong_label"] + BOUNDARY_LOSS * own[
            "wrong_boundary"
        ], terms

    def evidence(self, workers: Ints, n: Floats, sums: Floats) -> Mapping[str, Any]:
        """Informedness is the F1 of the marked positions: near 0 for one who guesses or marks nothing."""
        totals = dict(zip(TERMS, sums, strict=True))
        scores, due = span_scores(totals, NOT_IMAGINED), totals["reference"]
        n_spans = np.where(due > 0, due, np.nan)
        return {
            "usual_loss": due / n + EMPTY_TEXT_LOSS,
            "spread": due.sum() / n.sum(),
            "surplus": (totals["assigned"] - due) / n,
            "informedness": np.where(due > 0, scores["overlap_f1"], np.nan),
            # The spans of one text fare alike, so a text counts once. No share has a variance over a quarter.
            "informedness_error": np.sqrt(0.25 / np.minimum(n, n_spans)),
            "guess_gap": 2 * totals["right"] / n,
            "variance_ratio": totals["assigned"] / n_spans,
            "extra_rate": scores["extra_rate"],
            **{
                name: np.nan_to_num(scores[name])
                for name in ("missed_rate", "wrong_label_rate", "wrong_boundary_rate")
            },
        }


def _terms(rows: pd.DataFrame) -> Terms:
    return Terms(rows["owner"].to_numpy(), rows["label"].to_numpy(), rows[TERMS].to_numpy(float))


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
