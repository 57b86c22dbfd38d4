"""What a fitted question of a graded kind supplies. It is small, since it travels to every block."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Protocol, TypeVar

import pandas as pd

from ...people.seen import Marks
from ...stats.arrays import Floats, Ints, Runs
from ...stats.bootstrap import Bootstrap
from .answers import Answers

Part = TypeVar("Part", bound=Answers, contravariant=True)
# A metric's name, its labels if it is per label, and its value on the data and on each resample.
Score = tuple[str, Ints | None, Floats]
# Terms that are not of a comparison: those of tasks with several answers, and those of all tasks.
AGREEMENT, LEVEL = "agreement", "level"
# The key of terms that are of no one label, and of the option that stands in where nobody has ticked any.
NO_LABEL = 0


class Side(NamedTuple):
    """For each of some rows: what was `given`, or its task's `truth`, `verdict`, `best` or `blind` answer."""

    name: str
    rows: Ints


class Terms(NamedTuple):
    """What metrics are made of. They add up, over blocks and resamples. `values` is [row, term]."""

    owner: Ints
    label: Ints
    values: Floats


class Totals(NamedTuple):
    """A scope's sums on the data and on each resample. `terms` is [term, label, resample]."""

    n_tasks: float
    n_answers: Floats
    labels: Ints
    terms: Floats


class Model(Protocol[Part]):
    # Makes a squared distance between marks about 1 for a plain miss. Answers this near still match.
    unit: float = 1
    near: float = 0

    def marks(self, answers: Part, rows: Ints) -> tuple[Marks, Marks]:
        """What was given, and the truth or else the team's answer. An owner is a place in `rows`."""

    def compare(self, answers: Part, reference: Side, assigned: Side) -> Terms:
        """An owner is a place in the sides' rows."""

    def agree(self, answers: Part, rows: Ints, tasks: Runs, scope: Ints) -> Terms:
        """Of votes that share their task. An owner is one of the `tasks`."""

    def level(self, answers: Part, rows: Ints, tasks: Runs) -> Terms | None:
        """Of all votes, if the kind has a metric such as their mean. An owner is one of the `tasks`."""

    def scores(self, source: str, totals: Totals, bootstrap: Bootstrap) -> Iterator[Score]:
        """The source is a comparison, AGREEMENT or LEVEL."""

    def tasks(self, answers: Part) -> pd.DataFrame:
        """A row per task and round that has votes, with its keys, its verdict and its best answer."""

    def worker_terms(self, answers: Part, reference: Side, assigned: Side) -> pd.DataFrame:
        """A row per answer. It has at least the `squared_error`, and the `surplus` over the reference."""

    def worker_scores(self, sums: pd.DataFrame) -> pd.DataFrame:
        """The sums of those terms and their number `n`, with the kind's WORKER_SCORES added."""

    def evidence_terms(self, answers: Part, rows: Ints) -> tuple[Floats, Floats]:
        """Of answers that can be checked: each one's loss, and the terms that `evidence` needs."""

    def evidence(self, workers: Ints, n: Floats, sums: Floats) -> Mapping[str, Any]:
        """Columns of `Evidence` for all of the question's workers. `sums` is [term, worker]."""


# By question.
Models = Mapping[int, Model[Any]]
