"""The kind `rating`: an answer is a number, and a near miss counts for less than a far one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isnan, sqrt

import pandas as pd

from ... import limits
from ...checks.labels import no_answer_as_label
from ...checks.problem import Problem
from ...figures import Evidence, Figures, Finding, Peers, Question
from ...people.records import Habit
from ...settings import Asked
from ...vocabulary.marks import UNDECLARED, Match, Use
from ...vocabulary.sources import Mismatch
from ...vocabulary.text import normalised, number
from ...words import counted, figure, known, percent
from ..graded.answers import parts_of
from ..graded.chain import Troubles, changes_between_rounds, measured, troubles
from ..graded.experts import expert_agreement
from ..graded.vectors import with_contrasts
from ..kind import Kind, Result, Words, Work
from . import reliability, scale
from .deliveries import on_the_projects_scale
from .leniency import Ratings, fit_workers
from .model import RatingModel, near_of


class Rating(Kind):
    name = "rating"
    keys = ("min", "max", "lower_is_better")
    has_classes = False
    scores_systems = True
    words = Words(
        "an answer that is no number on the scale",
        "Translate them with answers in aq_questions, add them to aq_labels with a position,",
        "come near",
    )

    def respell(self, uses: Mapping[str, int], asked: Asked) -> dict[str, str]:
        return scale.without_thousands(uses) | super().respell(uses, asked)

    def mismatch(
        self, people: Sequence[Use], given: Sequence[Use], is_judge: bool, asked: Asked
    ) -> Mismatch | None:
        return scale.other_scale(
            people, given, asked, not is_judge and not any(use.is_control for use in given)
        )

    def match(self, found: Match, is_undeclared: bool, asked: Asked) -> Match:
        position = known(found.position, number(normalised(found.label)))
        is_off = (asked.min is not None and position < asked.min) or (
            asked.max is not None and position > asked.max
        )
        is_refused = is_undeclared or isnan(position) or is_off
        return found._replace(position=position, set_aside_as=UNDECLARED if is_refused else None)

    def check(self, question: Question, uses: Sequence[Use], asked: Asked) -> Iterable[Problem]:
        yield from no_answer_as_label(question, uses)
        yield from scale.unclear_numbers(uses)
        yield from scale.off_scale_values(uses, asked)

    def aggregate(self, work: Work) -> Iterator[Result]:
        both = work.answers(lambda rows: (parts_of(rows), Ratings.of(rows)))
        fitted = fit_workers(both.map(lambda block: block[1]), work.workers)
        if len(fitted):
            points = work.labels.rename(columns={"position": "rating"})
            models = RatingModel.by_question(fitted, points)
            blocks = both.map(lambda block: [part for part in block[0] if part.question in models])
            designs = reliability.designs_of(blocks, {key: model.scale for key, model in models.items()})
            for model in models.values():
                model.designs = designs
            for name, rows in measured(blocks, with_contrasts(blocks, models), work):
                yield name, rows
                if name == "metrics" and isinstance(rows, pd.DataFrame):
                    yield "overlap", reliability.rater_plans(rows, list(models))
            yield "metrics", expert_agreement(work, parts_of, models, "closeness")

    def of_deliveries(self, metrics: pd.DataFrame, questions: Mapping[int, int], z: float) -> pd.DataFrame:
        return on_the_projects_scale(metrics, questions, z)

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        usual = peers.loss_in_place_of(worker)
        text = (
            f"Their ratings are about {figure(sqrt(worker.loss))} from the other evidence, where the "
            f"median worker would be {'0' if isnan(usual) else figure(sqrt(usual))}. Near means within "
            f"{near_of(worker.spread):g}."
        )
        if (
            action == "retrain"
            and worker.informedness < limits.BEHIND_INFORMEDNESS_RATIO * peers.informedness
        ):
            reach = percent(worker.informedness / peers.informedness)
            return f"{text} They use too little of the scale: their ratings move {reach} as far."
        if peers.finds_lenient_or_harsh(worker):
            gap = worker.leniency - peers.leniency
            side = "higher" if gap > 0 else "lower"
            return (
                f"{text} They rate {figure(abs(gap))} {side} than that worker, which the best values correct."
            )
        return text

    def habit(self, worker: Evidence) -> Habit | None:
        z = -worker.following_z
        if not (z >= limits.REVERSAL_Z and worker.correlation <= limits.REVERSED_CORRELATION):
            return None
        message = "They seem to have the scale reversed: they rate high where the others rate low."
        return Habit(worker.worker_key, message, reversal_z=z)

    def findings(self, figures: Figures) -> Iterator[Finding]:
        distance = figure(known(figures.headline("shipped_rmse").value, 0))
        words = Troubles(
            "Ratings of the same task often lie far apart.",
            "Give an example for each point of the scale, or give each task more raters.",
            "Ratings of the controls are often far from their labels.",
            f"The best values are about {distance} from the values of the experts.",
        )
        yield from troubles(
            figures, words, changes_between_rounds(figures, "closeness", limits.LOW_LONGITUDINAL_CLOSENESS)
        )
        if n := figures.team.n_lenient_or_harsh:
            yield Finding(
                "uneven_leniency",
                f"{counted(n, 'worker rates', 'workers rate')} far higher or lower than the others.",
                "Ship best_value, which corrects for that, and go over the scale with them.",
            )
