"""What a kind of graded answer supplies. An instance serves one question, and holds its fitted model."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

import pandas as pd

from ..arrays import Floats, Ints
from ..bootstrap import Bootstrap
from .answers import Answers, Runs

# A metric's name, its labels if it is per label, and its value on the data and on each resample.
Score = tuple[str, Ints | None, Floats]


class Kind(ABC):
    @abstractmethod
    def given(self, answers: Answers) -> Floats:
        """[answer, dimension]"""

    @abstractmethod
    def truth(self, answers: Answers) -> Floats:
        """The same of the expert's or the control's label. It is arbitrary where there is none."""

    @abstractmethod
    def verdicts(self, means: Floats) -> Floats:
        """From the mean of each task's answers."""

    @abstractmethod
    def blind_best(self, answers: Answers) -> Floats:
        """Of audited tasks: the best answers of a fit that has not seen the audit."""

    @abstractmethod
    def described(self, answers: Answers) -> pd.DataFrame:
        """A row per task and round, of the columns of GRADED_COLUMNS["tasks"] that the kind has."""

    @abstractmethod
    def held_out(self, answers: Answers) -> tuple[Floats, Floats]:
        """Per answer: what all other evidence implies, and how far from that a usual worker is, squared."""

    @abstractmethod
    def noise_bound(self, own: Floats, usual: Floats) -> Floats:
        """Per worker: a variance that their answers, given the truth, hardly exceed."""

    @abstractmethod
    def traits(self, workers: Ints) -> dict[str, Floats]:
        """What the fit says of each worker, and the `spread`: the variance of all answers."""

    # A metric is a function of the totals of terms. Terms are [row, term], and totals are [term, resample].

    @abstractmethod
    def comparison_terms(self, reference: Floats, assigned: Floats) -> Floats: ...

    @abstractmethod
    def comparison_scores(
        self, comparison: str, n: Floats, totals: Floats, imagined: Floats, bootstrap: Bootstrap
    ) -> Iterator[Score]: ...

    @abstractmethod
    def standings(self, counts: pd.DataFrame) -> Floats:
        """How each of a scope's distinct answers lies among all of them, as agreement needs to know."""

    @abstractmethod
    def agreement_terms(self, given: Floats, standings: Floats, tasks: Runs) -> Floats: ...

    @abstractmethod
    def agreement_scores(self, n: Floats, totals: Floats, imagined: Floats) -> Iterator[Score]: ...

    @abstractmethod
    def level_terms(self, means: Floats, verdicts: Floats) -> Floats:
        """Per task, of the mean of the scope's own answers and of the verdict."""

    @abstractmethod
    def level_scores(self, n: Floats, totals: Floats, bootstrap: Bootstrap) -> Iterator[Score]: ...


# By question.
Kinds = Mapping[int, Kind]
