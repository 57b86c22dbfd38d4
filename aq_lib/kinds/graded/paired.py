"""The model and the kind of answers that are scored two at a time. A kind adds its shelf and its scores."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...figures import Evidence, Label
from ...people.seen import Marks
from ...records import grouped, records, stacked
from ...settings import Asked
from ...stats.arrays import Floats, Ints, Runs
from ...stats.bootstrap import Bootstrap
from ..kind import Kind, Result, Work
from .answers import parts_of
from .chain import measured
from .controls import control_health, without_suspects
from .experts import expert_agreement
from .model import AGREEMENT, NO_LABEL, Model, Score, Side, Terms, Totals
from .shelf import Shelf, Shelved, by_owner, error_rates, likeness, with_audit

Sums = Mapping[str, Floats]
NOT_IMAGINED = np.zeros(4)
# What a task without a mark can cost, beside the one that each mark can.
EMPTY_LOSS = 0.25


class PairedModel(Model[Shelved]):
    # Of the shelf's terms.
    names: Sequence[str]
    # Of those that `agree` gives, if they are others.
    agreement_names: Sequence[str] = ()
    # Its score against an audit, and the share of errors in a guess.
    score: str
    guess: float = 1

    def __init__(self, near: float = 0) -> None:
        self.near = near

    @abstractmethod
    def metrics(self, source: str, sums: Sums, imagined: Floats) -> dict[str, Floats]:
        """From the sums of the terms. The source is a comparison, or AGREEMENT."""

    def label_metrics(self, source: str, sums: Sums, imagined: Floats) -> dict[str, Floats]:
        return {}

    def marks(self, answers: Shelved, rows: Ints) -> tuple[Marks, Marks]:
        ids, n = np.append(answers["given"][rows], answers.references()[rows]), len(rows)
        marks = answers.shelf.marks(ids, np.tile(answers.tasks.of_row[rows], 2))
        reference = marks.where(marks.owner >= n)
        return marks.where(marks.owner < n), reference._replace(owner=reference.owner - n)

    def compare(self, answers: Shelved, reference: Side, assigned: Side) -> Terms:
        return answers.shelf.terms(*(answers[side.name][side.rows] for side in (reference, assigned)))

    def agree(self, answers: Shelved, rows: Ints, tasks: Runs, scope: Ints) -> Terms:
        task, (one, other, terms) = np.full(len(answers), -1), answers.pairs
        task[rows] = tasks.of_row
        owner = np.where(task[one] == task[other], task[one], -1)[terms.owner]
        return Terms(owner[owner >= 0], terms.label[owner >= 0], terms.values[owner >= 0])

    def level(self, answers: Shelved, rows: Ints, tasks: Runs) -> None:
        return None

    def scores(self, source: str, totals: Totals, bootstrap: Bootstrap) -> Iterator[Score]:
        # An imagined task is neither one mark nor all of a usual task's: it lies between the two.
        size = totals.terms[1, :, 0].sum() / totals.n_tasks
        imagined = bootstrap.imagined(np.sqrt(max(size, 1)))
        names = (source == AGREEMENT and self.agreement_names) or self.names
        pooled = self.metrics(source, dict(zip(names, totals.terms.sum(1), strict=True)), imagined)
        yield from ((name, None, values) for name, values in pooled.items())
        if len(labels := totals.labels[totals.labels != NO_LABEL]):
            own = dict(zip(self.names, totals.terms[:, totals.labels != NO_LABEL], strict=True))
            n = totals.n_answers[0] / totals.n_tasks
            imagined = bootstrap.imagined(np.sqrt(n * (n - 1) / 2 if source == AGREEMENT else n))
            yield from (
                (name, labels, values) for name, values in self.label_metrics(source, own, imagined).items()
            )

    def tasks(self, answers: Shelved) -> pd.DataFrame:
        first = answers.where(answers.tasks.starts)
        first = first.where(~first["is_control"] & (first["round"] > 0))
        columns = {
            "task_key": first["task_key"],
            "round": first["round"],
            "verdict": answers.shelf.written(first["verdict"]),
            "best_label": answers.shelf.written(first["best"]),
            "is_tie": False,
            "probability": np.where(first["is_known"], 1, first["probability"]),
            "doubt": np.where(first["is_known"], np.nan, 1 - first["probability"]),
        }
        return pd.DataFrame(columns)

    def worker_terms(self, answers: Shelved, reference: Side, assigned: Side) -> pd.DataFrame:
        own = pd.DataFrame(
            by_owner(self.compare(answers, reference, assigned), len(reference.rows)),
            columns=list(self.names),
        )
        return own.assign(squared_error=own["errors"], surplus=own["assigned"] - own["reference"])

    def worker_scores(self, sums: pd.DataFrame) -> pd.DataFrame:
        return sums.assign(
            **self.metrics(
                "vote_vs_expert", {name: sums[name].to_numpy() for name in self.names}, NOT_IMAGINED
            )
        )

    def evidence_terms(self, answers: Shelved, rows: Ints) -> tuple[Floats, Floats]:
        terms = by_owner(answers.shelf.terms(answers.references()[rows], answers["given"][rows]), len(rows))
        # One very long wrong answer is no worse than a blank.
        terms[:, 0] = np.minimum(terms[:, 0], np.maximum(terms[:, 1], terms[:, 2]))
        return terms[:, 0], terms

    def evidence(self, workers: Ints, n: Floats, sums: Floats) -> Mapping[str, Any]:
        """Informedness is 1 without errors, and 0 with those of a guess."""
        errors, size, reference, assigned = sums[:4]
        size = np.where(size > 0, size, np.nan)
        rates = self.metrics("vote_vs_expert", dict(zip(self.names, sums, strict=True)), NOT_IMAGINED)
        return {name: np.nan_to_num(own) for name, own in rates.items() if name in Evidence._fields} | {
            "usual_loss": reference / n + EMPTY_LOSS,
            "spread": self.guess * reference.sum() / n.sum(),
            "surplus": (assigned - reference) / n,
            "informedness": 1 - np.minimum(errors / size, 1) / self.guess,
            # The marks of one answer fare alike, so an answer counts once. No share has a variance over a
            # quarter.
            "informedness_error": np.sqrt(0.25 / np.minimum(n, size)) / self.guess,
            "guess_gap": (self.guess * size - errors) / n,
            "variance_ratio": assigned / np.where(reference > 0, reference, np.nan),
        }


class PairedKind(Kind):
    is_set = True
    model: PairedModel

    @abstractmethod
    def shelf_of(self, texts: Sequence[str], labels: Mapping[str, Label], asked: Asked) -> Shelf:
        """Of these `match_text`s. The question's `labels` are by theirs, and may be left out."""

    def fitted(
        self, blocks: Blocks[Sequence[Shelved]], work: Work
    ) -> tuple[Blocks[Sequence[Shelved]], list[Result]]:
        """The blocks with their verdicts and best answers, and any results of its own."""
        rates = with_audit(blocks, error_rates(blocks, work.workers))
        return blocks.map(lambda parts: [part.decided(rates) for part in parts]), []

    def compare_texts(self, references: Sequence[str], given: Sequence[str], asked: Asked) -> Floats:
        codes, texts = pd.factorize(np.array([*references, *given], object))
        terms = self.shelf_of(list(texts), {}, asked).terms(*np.split(codes, 2))
        return likeness(terms, len(given))

    def aggregate(self, work: Work) -> Iterator[Result]:
        prepare = self._shelving(work)
        blocks = work.answers(prepare)
        yield "controls", blocks.map(lambda parts: stacked(map(control_health, parts)))
        blocks, own = self.fitted(blocks.map(lambda parts: list(map(without_suspects, parts))), work)
        models = {each.question_key: self.model for each in work.questions}
        yield from measured(blocks, models, work)
        yield "metrics", expert_agreement(work, prepare, models, self.model.score)
        yield from own

    def _shelving(self, work: Work) -> Callable[[pd.DataFrame], Sequence[Shelved]]:
        labels = grouped(records(work.labels, Label), lambda each: each.question_key)
        keys = {key: {each.match_text: each for each in own} for key, own in labels.items()}
        asked = {each.question_key: work.settings.asked(each.question) for each in work.questions}

        def shelved(rows: pd.DataFrame) -> Iterator[Shelved]:
            for part in parts_of(rows):
                texts = part.set_texts()
                shelf = self.shelf_of(list(texts.values()), keys.get(part.question, {}), asked[part.question])
                yield Shelved.of(part, list(texts), shelf)

        return lambda rows: list(shelved(rows))
