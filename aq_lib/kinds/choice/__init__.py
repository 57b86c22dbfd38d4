"""The kind `choice`: an answer is one label. SQL counts its verdicts, confusion matrices and skills.

ballots.py   a block of tasks with their votes, as arrays
mixes.py     the workers whose tasks have an unusual mix of classes
best.py      the labels to ship, by Dawid-Skene
evidence.py  what that fit says of each worker
shown.py     the answers, for the comparison of workers
plan.py      how often a verdict of more or fewer votes would be right
findings.py  what its accuracy and agreement show
"""

from collections.abc import Iterable, Iterator, Sequence
from math import isnan
from typing import Any

from ... import limits
from ...checks.labels import class_problems, n_labels
from ...checks.problem import HINT, Problem
from ...figures import Figures, Finding, Question
from ...settings import Asked
from ...vocabulary.marks import Use
from ...vocabulary.text import number
from ..graded.answers import parts_of
from ..graded.experts import SameLabel, expert_agreement
from ..kind import OF_ERROR_RATES, Kind, Result, Work
from .best import fit_labels
from .findings import quality_findings


class Choice(Kind):
    name = "choice"
    blanks: tuple[str, ...] = ("missing", "answer")
    is_choice = scores_systems = True
    tolerance = OF_ERROR_RATES

    def check(self, question: Question, uses: Sequence[Use], asked: Asked) -> Iterator[Problem]:
        yield from class_problems(question, uses)
        uses = [use for use in uses if use.match.label_key]
        if (
            not asked.is_declared
            and n_labels(uses) >= limits.MIN_SCALE_POINTS
            and all(isnan(use.match.position) and not isnan(number(use.match.match_text)) for use in uses)
        ):
            yield Problem(
                "numeric_scale",
                HINT,
                "Every label is a number, and each is scored as a class of its own. If they are ratings, set "
                f"aq_questions: {{{question.question}: {{kind: rating}}}}, so that a near miss counts for "
                "less.",
                sum(use.n for use in uses),
            )

    def aggregate(self, work: Work) -> Iterator[Result]:
        yield from fit_labels(work)
        models: dict[int, Any] = {each.question_key: SameLabel() for each in work.questions}
        yield "metrics", expert_agreement(work, parts_of, models, "accuracy")

    def findings(self, figures: Figures) -> Iterable[Finding]:
        return quality_findings(figures)
