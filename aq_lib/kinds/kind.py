"""What a kind of answer supplies. Staging, gates, alerts, worker actions and queues are shared."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
import pandas as pd

from .. import limits
from ..blocks import Blocks
from ..checks.problem import Problem, Tallies
from ..figures import Evidence, Figures, Finding, Lead, Peers, Question, Ranked, SideBias
from ..people.chain import Source, compared_workers
from ..people.records import Camps, Habit, Standing
from ..records import schema_of
from ..settings import Asked, Settings
from ..stats.arrays import Floats
from ..vocabulary.marks import UNDECLARED, Mark, Match, Use
from ..vocabulary.respelling import translated
from ..vocabulary.sources import Mismatch, other_words


class Words(NamedTuple):
    """What the shared rules say where kinds differ."""

    # Ends "5% of the rows have ...", and then starts the advice.
    refused: str = "a label that aq_labels does not declare"
    refused_advice: str = "Add them to aq_labels, translate them with answers in aq_questions"
    # Of answers that are near enough to another to count as equal.
    match: str = "match"
    team_answer: str = "their colleagues' answer"


class Tolerance(NamedTuple):
    """A loss is too large when it is over both the median worker's times a ratio, and theirs plus a gap."""

    behind_z: float
    behind_ratio: float
    behind_gap: float
    sound_ratio: float
    sound_gap: float


OF_ERROR_RATES = Tolerance(limits.BEHIND_Z, 1, limits.BEHIND_ACCURACY_GAP, 1, limits.SOUND_ACCURACY_GAP)
OF_DISTANCES = Tolerance(
    limits.BEHIND_LOSS_Z,
    limits.BEHIND_LOSS_RATIO,
    limits.BEHIND_LOSS_GAP,
    limits.SOUND_LOSS_RATIO,
    limits.SOUND_LOSS_GAP,
)


class Likeness(NamedTuple):
    """Of answers that are hardly ever equal: how alike two are at no skill, and at a good one."""

    floor: float
    good: float


# Calls a function with the frames of each block of tasks.
Split = Callable[[Callable[..., Any]], Blocks[Any]]


@dataclass(frozen=True)
class Work:
    """The questions of one kind. A function that is sent to the blocks must not hold on to this."""

    settings: Settings
    questions: Sequence[Question]
    # Rows of int_aq__labels, without the sets.
    labels: pd.DataFrame
    # Each with their question_key and smoothed_accuracy.
    workers: pd.DataFrame
    # Of stg_aq__votes with int_aq__verdicts.
    votes: Split
    # Of the rows of int_aq__answers that are fitted, that are evaluated, and that pair two experts. The
    # evaluated ones come in blocks of whole clusters.
    answers: Split
    evaluated: Split
    expert_pairs: Split
    # The slice and the value of each scope that is one.
    slice_names: Mapping[int, tuple[str, str]] = field(default_factory=dict)

    def compared_workers(self, *sources: Source) -> Iterator["Result"]:
        return compared_workers(sources, self.workers, self.labels, self.slice_names)


def _doubles(*names: str) -> dict[str, str]:
    return dict.fromkeys(names, "double")


WORKER_SCORES = (
    "accuracy",
    "mae",
    "micro_f1",
    "span_precision",
    "span_recall",
    "span_f1",
    "box_f1",
    "word_error_rate",
)
# What a kind may yield, by the names of the parts of int_aq__fit.
RESULTS: Mapping[str, Mapping[str, str]] = {
    "tasks": {"task_key": "bigint", "round": "integer", "best_key": "integer", "blind_key": "integer"}
    | {"verdict": "string", "is_tie": "boolean", "best_label": "string"}
    | _doubles("probability", "doubt", "consistency", "audit_gain", "mean_value", "value", "value_error"),
    "evidence": schema_of(Evidence),
    "standings": schema_of(Standing),
    "habits": schema_of(Habit),
    "camps": schema_of(Camps),
    "metrics": {"scope_key": "integer", "comparison": "string", "metric": "string", "label_key": "integer"}
    | {"n": "bigint", "trial": "integer"}
    | _doubles("value", "ci_low", "ci_high"),
    "scores": {"scope_key": "integer", "worker_key": "integer", "comparison": "string", "n": "bigint"}
    | _doubles("squared_error", "surplus", "squared_surplus", *WORKER_SCORES),
    "spans": {"task_key": "bigint"}
    | dict.fromkeys(["span_start", "span_end", "label_key", "n"], "integer")
    | {"probability": "double", "is_best": "boolean"},
    "boxes": {"task_key": "bigint", "label_key": "integer", "n": "integer", "is_best": "boolean"}
    | _doubles("x_min", "y_min", "x_max", "y_max", "probability"),
    "controls": {"task_key": "bigint", "question_key": "integer", "value": "double", "is_suspect": "boolean"},
    "rankings": schema_of(Ranked) | {"n": "bigint", "is_weighted": "boolean"},
    "open_pairs": {"question_key": "integer", "item": "string", "other_item": "string", "reason": "string"}
    | _doubles("value"),
    "leads": schema_of(Lead),
    "rank_widenings": {"question_key": "integer", "trial": "integer", "value": "double"},
    "side_bias": schema_of(SideBias),
    "overlap": {"question_key": "integer", "n": "bigint", "n_tasks": "bigint", "basis": "string"}
    | {"reference": "string", "is_ceiling": "boolean", "votes_needed": "integer", "advice": "string"}
    | _doubles("value", "ci_low", "ci_high", "adaptive_votes", "cost", "adaptive_cost"),
}
Result = tuple[str, pd.DataFrame | Blocks[pd.DataFrame]]


class Kind(Protocol):
    """A kind subclasses this, and takes the methods that it does not need to change."""

    name: str
    # What its questions take in aq_questions, beside those that all do. The first blank is the default.
    keys: tuple[str, ...] = ()
    blanks: tuple[str, ...] = ("missing",)
    # An answer is one class, so SQL counts its verdicts, confusion matrices and skills.
    is_choice: bool = False
    # An answer is any number of marks, whose labels are the question's classes.
    is_set: bool = False
    # Its marks have a place, so a table may have a row for each.
    is_placed: bool = False
    # Its marks have no place, so each label in a set is checked as a single label is.
    is_set_of_labels: bool = False
    # An audit must show each of its labels to be found. Otherwise it is enough that none is shown to be
    # missed.
    has_classes: bool = True
    # Its answers rank items, with the help of these further columns of int_aq__answers.
    is_ranked: bool = False
    columns: tuple[str, ...] = ()
    # Its answers give a system a mean, or a share of each label.
    scores_systems: bool = False
    # With it, a model's answer is scored by `compare_texts`, and else as equal or not.
    likeness: Likeness | None = None
    words: Words = Words()
    # The errors that it tells apart, by the field of `Evidence`, each with its name and its remedy.
    errors: Mapping[str, tuple[str, str]] = {}
    tolerance: Tolerance = OF_DISTANCES

    def parse(self, text: str, asked: Asked) -> Sequence[Mark]:
        return [Mark(text)]

    def respell(self, uses: Mapping[str, int], asked: Asked) -> dict[str, str]:
        """The written labels that stand for others. `uses` counts them all."""
        return translated(uses, asked.answers or {})

    def mismatch(
        self, people: Sequence[Use], given: Sequence[Use], is_judge: bool, asked: Asked
    ) -> Mismatch | None:
        """Of the labels that the experts, the controls or a judge have given."""
        return other_words(people, given, is_judge)

    def match(self, found: Match, is_undeclared: bool, asked: Asked) -> Match:
        """Sets aside a label that the question does not allow."""
        return found._replace(set_aside_as=UNDECLARED) if is_undeclared else found

    def gather(self, text: str, marks: Sequence[tuple[Mark, Match | None]], asked: Asked) -> Match:
        """The whole answer, from what its marks stand for. Equal answers have one `match_text`."""
        ((_, match),) = marks
        assert match
        return match

    def check(self, question: Question, uses: Sequence[Use], asked: Asked) -> Iterable[Problem]:
        """What can be wrong with its labels, beyond what can with any."""
        return ()

    def check_counts(self, question: Question, tallies: Tallies) -> Iterable[Problem]:
        """What can be wrong with its whole answers: how many differ, and how many cannot be read."""
        return ()

    def labels_in(self, text: str, keys: Mapping[str, int]) -> Iterable[int]:
        """The classes in a set's `match_text`. `keys` are by each one's label and its `match_text`."""
        return {keys[mark.label] for mark in self.parse(text, Asked()) if mark.label in keys and mark.label}

    def compare_texts(self, references: Sequence[str], given: Sequence[str], asked: Asked) -> Floats:
        """How alike each two answers are, from 0 to 1, by their `match_text`."""
        return np.equal(references, given) * 1.0

    def aggregate(self, work: Work) -> Iterator[Result]:
        """Fits the questions. It yields the `tasks`, the workers' `evidence`, and `compared_workers`."""

    def of_deliveries(self, metrics: pd.DataFrame, questions: Mapping[int, int], z: float) -> pd.DataFrame:
        """All metrics, with any that a delivery must take from its whole project.

        `questions` are by delivery.
        """
        return metrics

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        """What its fit adds to the counts behind a worker's action."""
        return ""

    def habit(self, worker: Evidence) -> Habit | None:
        """A cause of errors that only its fit shows."""
        return None

    def findings(self, figures: Figures) -> Iterable[Finding]:
        """Its own, of a scope with enough evidence."""

    def notes(self, figures: Figures) -> Iterable[Finding]:
        """Findings that hold however thin the evidence is."""
        return ()
