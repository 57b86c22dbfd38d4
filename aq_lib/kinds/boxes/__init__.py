"""The kind `boxes`: an answer is any number of labelled rectangles on a picture.

reading.py   the boxes that a written answer holds
checks.py    those that cannot be scored, and mixed units
geometry.py  which boxes overlap, and the largest matching of two sides
objects.py   the boxes of a task's answers that mean the same object
shelf.py     answers on a shelf, and what becomes of each box when two are compared
quorum.py    the chance that an object is real, and the boxes that ship
"""

from collections.abc import Iterator, Mapping, Sequence

from ...blocks import Blocks
from ...catalogue import CASES
from ...checks.labels import class_problems
from ...checks.problem import Problem, Tallies
from ...figures import Evidence, Figures, Finding, Label, Peers, Question
from ...records import stacked
from ...settings import Asked
from ...stats.arrays import Floats
from ...vocabulary.marks import Mark, Match, Use
from ...words import percent
from ..graded.chain import Troubles, changes_between_rounds, commonest_error, troubles
from ..graded.model import AGREEMENT
from ..graded.paired import PairedKind, PairedModel, Sums
from ..graded.shelf import Shelved
from ..kind import Likeness, Result, Words, Work
from . import checks, quorum, reading
from .shelf import TERMS, BoxShelf

TROUBLES = Troubles(
    "Workers often draw different boxes on the same picture.",
    "Say for each label what counts, how small or hidden it may be, and how tight its box is.",
    "The boxes drawn on controls often differ from theirs.",
    "Experts often draw other boxes than the best ones.",
)
ERRORS = {
    "missed_rate": ("a missed object", "Have workers zoom in, and show them objects that are easy to miss."),
    "extra_rate": ("an extra box", "Show workers what not to mark."),
    "wrong_label_rate": ("a wrong label", "Go over the labels that workers mix up."),
    "wrong_boundary_rate": (
        "a loose box",
        "Say where a box ends. If that matters less, lower min_iou in aq_questions.",
    ),
}


class BoxModel(PairedModel):
    names, score = TERMS, "box_f1"

    def metrics(self, source: str, sums: Sums, imagined: Floats) -> dict[str, Floats]:
        hit, miss, false_alarm, _ = imagined
        right, reference, assigned = (
            sums["right"] + hit,
            sums["reference"] + hit + miss,
            sums["assigned"] + hit + false_alarm,
        )
        # The imagined matches are a perfect one and a poor one.
        found = {
            "box_f1": 2 * right / (reference + assigned),
            "mean_iou": (sums["iou"] + hit + miss / 2) / (right + miss),
        }
        if source == AGREEMENT:
            return found
        rates = {name: (sums[name[:-5]] + miss) / reference for name in ERRORS}
        return found | rates | {"extra_rate": (sums["extra"] + false_alarm) / assigned}

    def label_metrics(self, source: str, sums: Sums, imagined: Floats) -> dict[str, Floats]:
        (hit, miss, false_alarm, _), found = imagined, self.metrics(source, sums, imagined)
        if source == AGREEMENT:
            return found
        precision, recall = (
            (sums["right"] + hit) / (sums[side] + hit + wrong)
            for side, wrong in (("assigned", false_alarm), ("reference", miss))
        )
        return found | {
            "precision": precision,
            "recall": recall,
            "f1": found["box_f1"],
            CASES: sums["reference"],
        }


class Boxes(PairedKind):
    name = "boxes"
    errors = ERRORS
    keys = ("x_min", "y_min", "x_max", "y_max", "width", "height", "min_iou")
    blanks = ("answer", "missing", "no_row")
    is_placed = True
    likeness = Likeness(0, 0.8)
    words = Words(team_answer="the best boxes")
    model = BoxModel()

    def parse(self, text: str, asked: Asked) -> list[Mark]:
        return reading.marks_in(text)

    def gather(self, text: str, marks: Sequence[tuple[Mark, Match | None]], asked: Asked) -> Match:
        return reading.answer_of(marks)

    def check(self, question: Question, uses: Sequence[Use], asked: Asked) -> Iterator[Problem]:
        return class_problems(question, uses, is_set=True)

    def check_counts(self, question: Question, tallies: Tallies) -> Iterator[Problem]:
        yield from checks.unscored(question, tallies)
        yield from checks.mixed_units(tallies)

    def shelf_of(self, texts: Sequence[str], labels: Mapping[str, Label], asked: Asked) -> BoxShelf:
        return BoxShelf.of(texts, labels, asked.min_iou)

    def fitted(
        self, blocks: Blocks[Sequence[Shelved]], work: Work
    ) -> tuple[Blocks[Sequence[Shelved]], list[Result]]:
        pictures = blocks.map(lambda parts: [quorum.Pictures.of(part) for part in parts])
        if not pictures.total(len, 0):
            return blocks, []
        skills = quorum.skills_of(pictures, work.workers)
        curves = quorum.curves_of(pictures, skills)
        least = quorum.least_chances(pictures, skills, curves)
        both = pictures.map(
            lambda block: [
                quorum.decided(each, skills, curves.get(each.part.question), least.get(each.part.question, 0))
                for each in block
            ]
        )
        listed = both.map(lambda block: stacked(rows for _, rows in block))
        return both.map(lambda block: [part for part, _ in block]), [("boxes", listed)]

    def explain(self, worker: Evidence, peers: Peers, action: str) -> str:
        missed, extra, wrong, loose = (percent(getattr(worker, name)) for name in ERRORS)
        return (
            f"They miss {missed} of the objects, give {wrong} another label and {loose} a loose box. "
            f"{extra} of their own boxes are extra."
        )

    def findings(self, figures: Figures) -> Iterator[Finding]:
        yield from troubles(figures, TROUBLES, changes_between_rounds(figures, "box_f1"))
        for words in commonest_error(figures, ERRORS, "objects"):
            yield Finding("box_errors", *words)
