"""The kind `spans`: an answer marks pieces of a text. No cost depends on the text's length.

reading.py   the spans that a written answer holds
sets.py      spans as arrays, and which of them each answer holds
matching.py  one side's spans against another's, and agreement between workers
mentions.py  the marks that mean the same piece of text
ballots.py   each mention as a choice on which its task's workers have voted
blanks.py    the places that nobody marked, which the fit must count too
presence.py  a second fit, which leaves the labels out
referee.py   which of the two fits says what is there
ends.py      where a mention starts and ends
shipping.py  which mentions ship, given their chances
best.py      the fit that gives those chances, and the table of spans
model.py     what the chain of graded answers needs of these
"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ... import limits
from ...checks.labels import bad_spans, class_problems, n_labels
from ...checks.problem import ERROR, Problem, Tallies
from ...figures import Evidence, Figures, Finding, Label, Peers, Question
from ...records import grouped, records, stacked
from ...settings import Asked
from ...vocabulary.marks import Mark, Match, Use
from ...words import known, percent
from ..graded.answers import parts_of
from ..graded.chain import Troubles, changes_between_rounds, commonest_error, measured, troubles
from ..graded.experts import expert_agreement
from ..kind import Kind, Result, Words, Work
from . import reading
from .best import best_spans
from .model import SpanModel
from .sets import Marked

TROUBLES = Troubles(
    "Workers often mark different spans in the same text.",
    "Say for each label what counts, with examples.",
    "The spans marked on controls often differ from theirs.",
    "Experts often mark other spans than the best ones.",
)
ERRORS = {
    "extra_rate": ("an extra span", "Show workers what not to mark."),
    "missed_rate": (
        "a missed span",
        "Have workers read each text to its end, and show them spans that are easy to miss.",
    ),
    "wrong_boundary_rate": (
        "a wrong boundary",
        "Say where a span starts and ends. If that does not matter, set the limits on span_f1 to null.",
    ),
    "wrong_label_rate": ("a wrong label", "Go over the labels that workers mix up."),
}


class Spans(Kind):
    name = "spans"
    errors = ERRORS
    keys = ("start", "end", "ends")
    blanks = ("answer", "missing", "no_row")
    is_set = is_placed = True
    words = Words(team_answer="the best spans")

    def parse(self, text: str, asked: Asked) -> list[Mark]:
        return reading.marks_in(text, asked.ends == "inclusive")

    def gather(self, text: str, marks: Sequence[tuple[Mark, Match | None]], asked: Asked) -> Match:
        return reading.answer_of(marks)

    def check(self, question: Question, uses: Sequence[Use], asked: Asked) -> Iterator[Problem]:
        yield from class_problems(question, uses, is_set=True)
        if n_labels(uses) > limits.MAX_OPTIONS:
            yield Problem(
                "too_many_span_labels",
                ERROR,
                f"{question.subject} has spans with {n_labels(uses)} different labels, and the limit is "
                f"{limits.MAX_OPTIONS}. Check its column in aq_questions.",
            )

    def check_counts(self, question: Question, tallies: Tallies) -> Iterator[Problem]:
        return bad_spans(tallies)

    def aggregate(self, work: Work) -> Iterator[Result]:
        labels = grouped(sorted(records(work.labels, Label)), lambda label: label.question_key)
        keys = {
            each.question_key: {label.label: label.label_key for label in labels[each.question_key]}
            for each in work.questions
        }

        def with_spans(rows: pd.DataFrame) -> list[Marked]:
            return [Marked.of(part, keys[part.question]) for part in parts_of(rows)]

        marked = work.answers(with_spans)
        classes = {question: np.array(list(own.values()), np.int64) for question, own in keys.items()}
        blocks = best_spans(
            marked, classes, work.workers[["worker_key", "question_key"]], work.settings.tempering
        )
        models = {
            question: SpanModel({key: label for label, key in own.items()}) for question, own in keys.items()
        }
        yield from measured(blocks, models, work)
        yield "metrics", expert_agreement(work, with_spans, models, "span_f1")
        yield "spans", blocks.map(_listed)

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        return (
            f"They miss {percent(worker.missed_rate)} of the spans, give "
            f"{percent(worker.wrong_label_rate)} another label and {percent(worker.wrong_boundary_rate)} "
            f"other ends. {percent(known(worker.extra_rate, 0))} of their own spans are extra."
        )

    def findings(self, figures: Figures) -> Iterator[Finding]:
        yield from troubles(figures, TROUBLES, changes_between_rounds(figures, "span_f1"))
        if figures.metric("best_vs_expert", "wrong_boundary_rate").ci_low > limits.MIN_APART_SHARE:
            yield Finding(
                "span_errors",
                "The experts mark the same spans as the workers, but nearly always with other ends.",
                "Check that both count offsets alike: ends in aq_questions applies to both.",
            )
        else:
            for words in commonest_error(figures, ERRORS, "spans"):
                yield Finding("span_errors", *words)


def _listed(parts: Sequence[Marked]) -> pd.DataFrame:
    found = (part.chosen.query("round == 1 and (n_votes > 0 or is_best)") for part in parts)
    return stacked(rows.rename(columns={"n_votes": "n"}) for rows in found)
