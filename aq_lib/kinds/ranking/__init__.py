"""The kind `ranking`: an answer orders several items, and is measured on its pairs as `pairwise` is.

reading.py  the items that a written ranking holds
orders.py   rankings as arrays, their pairs, and the best ranking of a task
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from ... import limits
from ...checks.problem import DOUBT, ERROR, WARNING, Problem, Tallies
from ...figures import Evidence, Figures, Finding, Label, Peers, Question
from ...leaderboards.results import first_answers, ranked, ranking_notes
from ...people.records import Habit
from ...records import grouped, records, stacked
from ...settings import Asked
from ...stats.arrays import Floats, Ints, Runs, numbered
from ...stats.chance import beyond_chance
from ...stats.sums import named_totals
from ...vocabulary.marks import Mark, Match
from ...words import percent
from ..graded.chain import Troubles, changes_between_rounds, troubles
from ..graded.model import AGREEMENT, NO_LABEL, Terms
from ..graded.paired import PairedKind, PairedModel, Sums
from ..graded.shelf import Shelved
from ..kind import OF_ERROR_RATES, Likeness, Result, Words, Work
from . import reading
from .orders import TERMS, Orders

TROUBLES = Troubles(
    "Workers often put the same items in different orders.",
    "Say what makes one item better than another, with examples.",
    "Workers often order the controls wrongly.",
    "Experts often order the items otherwise than the best rankings do.",
)


class RankingModel(PairedModel):
    names, score, guess = TERMS, "accuracy", 0.5
    # Kappa counts each unit the same, and alpha each vote.
    agreement_names = (
        "errors",
        "size",
        "vote_errors",
        "votes",
        *TERMS[4:],
        *(f"{name}_share" for name in TERMS[4:]),
    )

    def agree(self, answers: Shelved, rows: Ints, tasks: Runs, scope: Ints) -> Terms:
        """The `agreement_names`. A pair is a unit of agreement, and its task one of the resampling."""
        assert isinstance(answers.shelf, Orders)
        owner, one, other, sign = answers.shelf.pairs(answers["given"][rows])
        unit, first = numbered(tasks.of_row[owner], one, other)
        counts = np.column_stack([np.bincount(unit, sign == each) for each in (-1, 0, 1)])
        counts, first = counts[counts.sum(1) > 1], first[counts.sum(1) > 1]
        n = counts.sum(1)
        apart = 1 - (counts * (counts - 1)).sum(1) / (n * (n - 1))
        values = np.column_stack([apart, np.ones(len(n)), n * apart, n, counts, counts / n[:, None]])
        return Terms(tasks.of_row[owner[first]], np.full(len(n), NO_LABEL), values)

    def metrics(self, source: str, sums: Sums, imagined: Floats) -> dict[str, Floats]:
        hit, miss, *_ = imagined
        size, sides = (
            sums["size"] + hit + miss,
            np.array([sums[name] + (hit + miss) / 3 for name in TERMS[4:]]),
        )
        same = 1 - (sums["errors"] + miss) / size
        if source != AGREEMENT:
            kappa = beyond_chance(same, ((sides / sides.sum(0)) ** 2).sum(0))
            return {"accuracy": same} | (
                {"fleiss_kappa": kappa} if source == "reannotation_vs_original" else {}
            )
        shares = np.array([sums[f"{name}_share"] + (hit + miss) / 3 for name in TERMS[4:]]) / size
        n_values, n_classes = sides.sum(0), 2 + (np.ravel(sums["level"])[0] > 0)
        return {
            "percent_agreement": same,
            "fleiss_kappa": beyond_chance(same, (shares**2).sum(0)),
            "gwet_ac1": beyond_chance(same, (shares * (1 - shares)).sum(0) / (n_classes - 1)),
            "krippendorff_alpha": beyond_chance(
                1 - (sums["vote_errors"] + miss) / n_values,
                ((sides**2).sum(0) - n_values) / (n_values * (n_values - 1)),
            ),
        }


class Ranking(PairedKind):
    name = "ranking"
    keys = ("weighting",)
    is_ranked, has_classes = True, False
    likeness = Likeness(0.5, 0.8)
    words = Words("an item that aq_labels does not declare", team_answer="the best ranking")
    tolerance = OF_ERROR_RATES._replace(behind_gap=0.1, sound_gap=0.3)
    model = RankingModel()

    def parse(self, text: str, asked: Asked) -> list[Mark]:
        return reading.marks_in(text)

    def gather(self, text: str, marks: Sequence[tuple[Mark, Match | None]], asked: Asked) -> Match:
        return reading.answer_of(marks)

    def check_counts(self, question: Question, tallies: Tallies) -> Iterator[Problem]:
        if (
            any(row.name == reading.TOO_LONG for row in tallies.all("flaw"))
            or tallies.one("labels").n > limits.MAX_RANKED_ITEMS
        ):
            yield Problem(
                "too_many_items",
                ERROR,
                f"{question.subject} ranks too many items. The limits are {limits.MAX_ITEMS_OF_A_RANKING} "
                "in one answer and "
                f"{limits.MAX_RANKED_ITEMS} in all. Name each item by its model, and not by its text or its "
                "own id.",
            )
        if n := tallies.outcome(reading.BAD_RANKING):
            yield Problem(
                "bad_rankings",
                DOUBT if n > limits.MAX_BAD_SPAN_SHARE * tallies.outcome() else WARNING,
                f"{n} answers are no ranking of two or more different items, and are set aside. Write the "
                "items from best to worst, as in b > a = c, or as a JSON list.",
                n,
            )

    def shelf_of(self, texts: Sequence[str], labels: Mapping[str, Label], asked: Asked) -> Orders:
        return Orders.of(texts, labels)

    def aggregate(self, work: Work) -> Iterator[Result]:
        yield from super().aggregate(work)
        own = grouped(records(work.labels, Label), lambda each: each.question_key)
        labels = {key: {each.match_text: each for each in found} for key, found in own.items()}
        blocks = work.evaluated(partial(_comparisons, labels=labels))
        short = named_totals(
            blocks, lambda rows: [(0, rows.assign(n=1).groupby("question_key")[["is_short", "n"]].sum())]
        )[0]
        unlisted = short.index[short["is_short"] > limits.MAX_SHORT_RANKINGS * short["n"]]
        yield from ranked(blocks, work, has_queue=False, obstacles=dict.fromkeys(unlisted, "unlisted"))

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        own, usual = ((1 - each) / 2 for each in (worker.informedness, peers.informedness))
        return (
            f"They order {percent(own)} of the pairs otherwise, where the median worker does "
            f"{percent(usual)}."
            if own >= 0 and usual >= 0
            else ""
        )

    def habit(self, worker: Evidence) -> Habit | None:
        z = -worker.informedness / worker.informedness_error
        if not (z >= limits.REVERSAL_Z and worker.informedness <= limits.REVERSED_CORRELATION):
            return None
        return Habit(worker.worker_key, "They seem to rank from worst to best.", reversal_z=z)

    def findings(self, figures: Figures) -> Iterator[Finding]:
        return troubles(figures, TROUBLES, changes_between_rounds(figures, "fleiss_kappa"))

    def notes(self, figures: Figures) -> Iterator[Finding]:
        return ranking_notes(figures, "Have more tasks ranked")


def _comparisons(rows: pd.DataFrame, labels: Mapping[int, Mapping[str, Label]]) -> pd.DataFrame:
    """A row for each pair of each ranking. No side is known."""

    def of_question(own: pd.DataFrame, question: int) -> pd.DataFrame:
        ids, texts = pd.factorize(own["text"])
        orders = Orders.of(list(texts), labels[question])
        (owner, one, other, sign), names = orders.pairs(ids), np.array(orders.names, object)
        sizes, task = orders.sizes[ids], own["task_key"].to_numpy(np.int64)
        answer, items = orders.items(ids)
        n_listed = pd.Series(items).groupby(task[answer]).nunique()[task].to_numpy()
        kept = own.filter(regex="^(question_key|worker_key|is_model|cluster_|bundle_|share)").iloc[owner]
        return kept.assign(
            left_item=names[one],
            right_item=names[other],
            left_share=(1 + sign) / 2,
            side=0,
            n_items=sizes[owner],
            is_short=((sizes < n_listed) & ~own["is_model"].to_numpy())[owner],
        )

    found = stacked(
        of_question(own, int(str(key))) for key, own in first_answers(rows).groupby("question_key")
    )
    return (
        found if len(found) else pd.DataFrame(columns=["question_key", "left_item", "right_item", "is_short"])
    )
