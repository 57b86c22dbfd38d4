"""A model of answers that are vectors: a rating has one number, and a set has a 0 or a 1 for each option."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...people.seen import Marks
from ...stats.agreement import share_of_votes
from ...stats.arrays import Floats, Ints, Runs
from ...stats.bootstrap import Bootstrap
from ...stats.sums import named_totals
from .answers import Answers, scopes_of
from .comparisons import shared_votes
from .model import AGREEMENT, LEVEL, NO_LABEL, Model, Score, Side, Terms, Totals


class VectorModel(Model[Answers]):
    # Sorted keys of scope and distinct answer, and the `contrasts` of each. `with_contrasts` fills them in.
    contrasted: tuple[Ints, Floats]
    # The label of each dimension.
    dimensions: Ints
    # Those whose shares of the votes are measured.
    vote_labels: Ints

    @abstractmethod
    def given(self, answers: Answers) -> Floats:
        """[answer, dimension]"""

    def labelled(self, answers: Answers) -> Floats:
        """[answer, vote label]: whether it gives the label."""
        return self.given(answers)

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
        """A row per task and round, of the columns of RESULTS["tasks"] that the kind has."""

    @abstractmethod
    def held_out(self, answers: Answers) -> tuple[Floats, Floats]:
        """Per answer: what all other evidence implies, and how far from that a usual worker is, squared."""

    @abstractmethod
    def noise_bound(self, own: Floats, usual: Floats) -> Floats:
        """Per worker: a variance that their answers, given the truth, hardly exceed."""

    @abstractmethod
    def traits(self, workers: Ints) -> dict[str, Floats]:
        """What the fit says of each worker, and the `spread`: the variance of all answers."""

    # Terms are [row, term], and totals are [term, resample].

    @abstractmethod
    def comparison_terms(self, reference: Floats, assigned: Floats) -> Floats: ...

    @abstractmethod
    def comparison_scores(
        self, comparison: str, n: Floats, totals: Floats, imagined: Floats, bootstrap: Bootstrap
    ) -> Iterator[Score]: ...

    @abstractmethod
    def contrasts(self, counts: pd.DataFrame) -> Floats:
        """How each of a scope's distinct answers lies among all of them, as agreement needs to know."""

    @abstractmethod
    def agreement_terms(self, given: Floats, contrasts: Floats, tasks: Runs) -> Floats: ...

    @abstractmethod
    def agreement_scores(self, n: Floats, totals: Floats, imagined: Floats) -> Iterator[Score]: ...

    @abstractmethod
    def level_terms(self, means: Floats, verdicts: Floats) -> Floats:
        """Per task, of the mean of the scope's own answers and of the verdict."""

    @abstractmethod
    def level_scores(self, n: Floats, totals: Floats, bootstrap: Bootstrap) -> Iterator[Score]: ...

    def _side(self, answers: Answers, side: Side) -> Floats:
        if side.name == "verdict":
            verdicts = self.verdicts(answers.tasks.mean(self.given(answers)))
            return verdicts.take(answers.tasks.of_row[side.rows], axis=0)
        if side.name == "blind":
            sample = answers.where(side.rows)
            return self.blind_best(sample).take(sample.tasks.of_row, axis=0)
        return (self.given if side.name == "given" else self.truth)(answers)[side.rows]

    def marks(self, answers: Answers, rows: Ints) -> tuple[Marks, Marks]:
        def of(values: Floats) -> Marks:
            # A rating of 0 is a mark too.
            owner, dimension = np.nonzero((values != 0) | (self.dimensions == NO_LABEL))
            return Marks.of_labels(owner, self.dimensions[dimension])._replace(value=values[owner, dimension])

        given, tasks = self.given(answers), answers.tasks
        others = (tasks.sum(given)[tasks.of_row] - given) / np.maximum(tasks.sizes - 1, 1)[tasks.of_row, None]
        reference = np.where(answers.has_truth[:, None], self.truth(answers), self.verdicts(others.round(9)))
        return of(given[rows]), of(reference[rows])

    def compare(self, answers: Answers, reference: Side, assigned: Side) -> Terms:
        return _unlabelled(
            self.comparison_terms(self._side(answers, reference), self._side(answers, assigned))
        )

    def agree(self, answers: Answers, rows: Ints, tasks: Runs, scope: Ints) -> Terms:
        keys, contrasts = self.contrasted
        places = np.searchsorted(keys, _answer_keys(scope[rows], answers["label_key"][rows]))
        return _unlabelled(
            tasks.sum(self.agreement_terms(self.given(answers)[rows], contrasts[places], tasks))
        )

    def level(self, answers: Answers, rows: Ints, tasks: Runs) -> Terms:
        verdicts = self._side(answers, Side("verdict", rows[tasks.starts]))
        own = self.level_terms(tasks.mean(self.given(answers)[rows]), verdicts)
        return _unlabelled(np.column_stack([own, tasks.sum(self.labelled(answers)[rows]), tasks.sizes]))

    def scores(self, source: str, totals: Totals, bootstrap: Bootstrap) -> Iterator[Score]:
        n, terms = totals.n_answers, totals.terms[:, 0]
        # A task's answers are neither independent nor one answer: the imagined task lies between the two.
        imagined = bootstrap.imagined(np.sqrt(n[0] / totals.n_tasks))
        if source == AGREEMENT:
            return self.agreement_scores(n, terms, imagined)
        if source == LEVEL:
            own, counts, (n_votes,) = np.split(terms, [-1 - len(self.vote_labels), -1])
            shares = share_of_votes(counts, n_votes, totals.n_tasks, bootstrap)
            return chain(
                self.level_scores(n, own, bootstrap),
                [("vote_share", self.vote_labels, shares)] * bool(len(counts)),
            )
        return self.comparison_scores(source, n, terms, imagined, bootstrap)

    def tasks(self, answers: Answers) -> pd.DataFrame:
        votes = answers.where(~answers["is_control"] & (answers["round"] > 0))
        if not len(votes):
            return pd.DataFrame()
        return self.described(votes).assign(
            **{name: votes[name][votes.tasks.starts] for name in ("task_key", "round")}
        )

    def worker_terms(self, answers: Answers, reference: Side, assigned: Side) -> pd.DataFrame:
        due, given = self._side(answers, reference), self._side(answers, assigned)
        error = given - due
        terms = {"absolute_error": np.abs(error), "squared_error": error**2, "surplus": error}
        terms |= {"right": due * given, "reference": due, "assigned": given}
        return pd.DataFrame({name: values.sum(1) for name, values in terms.items()})

    def evidence_terms(self, answers: Answers, rows: Ints) -> tuple[Floats, Floats]:
        """A loss is the squared distance of an answer from what all other evidence implies."""
        checked = answers.where(rows)
        given, (implied, usual_loss) = self.given(checked), self.held_out(checked)
        products = [
            (one * other).sum(1) for one, other in ((given, given), (given, implied), (implied, implied))
        ]
        return ((given - implied) ** 2).sum(1), np.column_stack([usual_loss, *products, given, implied])

    def evidence(self, workers: Ints, n: Floats, sums: Floats) -> Mapping[str, Any]:
        """Informedness is the slope of the answers on what is implied, however lenient they are."""
        usual_loss, own, joint, implied, *per_dimension = sums
        given_sums, implied_sums = np.split(np.array(per_dimension), 2)
        own, joint = own - (given_sums**2).sum(0) / n, joint - (given_sums * implied_sums).sum(0) / n
        implied = implied - (implied_sums**2).sum(0) / n
        implied = np.where(implied > 1e-6, implied, np.nan)
        noise = self.noise_bound((own - joint**2 / implied) / n, usual_loss / n)
        return self.traits(workers) | {
            "usual_loss": usual_loss / n,
            "informedness": joint / implied,
            "informedness_error": np.sqrt(noise / implied),
            "variance_ratio": own / implied,
            "guess_gap": 2 * joint / n,
            "surplus": (given_sums - implied_sums).sum(0) / n,
        }


def _unlabelled(values: Floats) -> Terms:
    return Terms(np.arange(len(values)), np.full(len(values), NO_LABEL), values)


def _answer_keys(scope: Ints, label: Ints) -> Ints:
    return np.asarray(scope * 2**31 + label)


def _answer_counts(parts: list[Answers]) -> Iterator[tuple[int, pd.DataFrame]]:
    """Each question's shared votes by scope and distinct answer."""
    for part in parts:
        for scope in scopes_of(part.columns, with_deliveries=True):
            rows, _ = shared_votes(part, scope)
            _, first, n = np.unique(
                _answer_keys(scope[rows], part["label_key"][rows]), True, return_counts=True
            )
            if len(rows):
                # A set has no rating, and a key cannot be missing.
                keys = [scope, part["label_key"], np.nan_to_num(part["rating"])]
                names = ["scope_key", "label_key", "rating"]
                yield (
                    part.question,
                    pd.DataFrame(
                        {"n": n}, pd.MultiIndex.from_arrays([key[rows[first]] for key in keys], names=names)
                    ),
                )


def with_contrasts(
    blocks: Blocks[list[Answers]], models: Mapping[int, VectorModel]
) -> Mapping[int, VectorModel]:
    for question, counts in named_totals(blocks, _answer_counts).items():
        if question in models:
            rows = counts.reset_index()
            contrasts = [models[question].contrasts(own) for _, own in rows.groupby("scope_key")]
            keys = _answer_keys(rows["scope_key"].to_numpy(), rows["label_key"].to_numpy())
            models[question].contrasted = keys, np.vstack(contrasts)
    return models
