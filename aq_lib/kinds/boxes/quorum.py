"""The chance that an object is real, learned from the votes and then from the audit.

Each worker is held out in turn. An object that the others drew is as likely to be real as that worker is to
draw it too, over how often they draw the objects that several agree on. That chance is fitted as a logistic
curve of the evidence for the object and against it, so no quorum is set beforehand.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...blocks import Blocks
from ...records import stacked
from ...stats.arrays import Flags, Floats, Ints, Runs, ranges
from ...stats.sums import named_totals, tallied
from ..graded.shelf import Shelved, by_owner
from .geometry import Drawn, iou_of, matched, overlapping
from .objects import Objects
from .shelf import TERMS, BoxShelf

# Imagined boxes of the team's quality, beside a worker's own.
PRIOR_BOXES = 10
MOST_RATE, MOST_PROBABILITY = 0.97, 0.995
# A box raises the F1 of what ships if its chance is over half of that F1. It is sought in so many steps.
CHANCE_STEPS = 50
# The curve's intercept, and the weights of the evidence for and against, if workers were independent.
USUAL_CURVE = np.array([-0.5, 1.0, 1.0])
PRECISIONS = np.array([0.1, 4.0, 4.0])
# An audited task is scored by a curve that has seen only the other folds.
FOLDS = 4
# Evidence is summed in steps of a quarter, and rates in twentieths.
EVIDENCE_STEPS, RATE_STEPS = 4, 20
FIT_STEPS = 50

Named = Iterator[tuple[int, pd.DataFrame]]


class Skills(NamedTuple):
    """By worker key. `scatter` is the mean of the squared shortfall of their boxes' IoU."""

    recall: Floats
    precision: Floats
    scatter: Floats


@dataclass(frozen=True)
class Pictures:
    """A part's votes, as `rows` of it, with their tasks and objects."""

    part: Shelved
    shelf: BoxShelf
    rows: Ints
    tasks: Runs
    objects: Objects

    @classmethod
    def of(cls, part: Shelved) -> "Pictures":
        assert isinstance(part.shelf, BoxShelf)
        rows = np.flatnonzero(~part["is_control"])
        tasks = Runs(part.tasks.of_row[rows])
        return cls(part, part.shelf, rows, tasks, part.shelf.objects(part["given"][rows], tasks.of_row))

    def of_votes(self, name: str) -> Ints:
        return self.part[name][self.rows]

    def of_objects(self, name: str) -> Ints:
        return self.of_votes(name)[self.tasks.starts[self.objects.task]]

    @property
    def drawers(self) -> Ints:
        return self.of_votes("worker_key")[self.objects.boxes.owner]

    def held_out(self) -> tuple[Ints, Ints, Flags]:
        """Each object with each worker of its task, and whether they drew it.

        Only work as submitted counts.
        """
        objects, sizes = self.objects, self.tasks.sizes[self.objects.task]
        own, votes = ranges(self.tasks.starts[objects.task], sizes)
        drew = np.zeros(len(own), bool)
        drew[
            (sizes.cumsum() - sizes - self.tasks.starts[objects.task])[objects.object] + objects.boxes.owner
        ] = True
        is_in = (objects.sizes[own] > drew) & self.of_votes("is_as_submitted")[votes].astype(bool)
        return own[is_in], self.of_votes("worker_key")[votes[is_in]], drew[is_in]

    def evidence(self, skills: Skills) -> Floats:
        """[1 for against, object]. Both are sums of log odds, and the second is negative."""
        objects, (pro, con) = self.objects, _says(skills)
        size = len(objects.task)
        silent = np.bincount(self.tasks.of_row, con[self.of_votes("worker_key")])[objects.task] - np.bincount(
            objects.object, con[self.drawers], size
        )
        return np.array([np.ones(size), np.bincount(objects.object, pro[self.drawers], size), silent])

    def chances(self, skills: Skills, curve: Floats) -> Floats:
        """That each object is real, whatever its label."""
        fold = np.where(self.of_objects("is_audited"), 1 + self.of_objects("draw") % FOLDS, 0)
        return MOST_PROBABILITY * _chance(curve[:, fold], self.evidence(skills))

    def candidates(self, skills: Skills) -> tuple[Drawn, Floats]:
        """A box for each object, and the chance of its label."""
        label, chance = self.objects.labelled(_says(skills)[0][self.drawers])
        return Drawn(self.objects.task, label, self.objects.placed(1 / skills.scatter[self.drawers])), chance

    def confirmed(self, boxes: Drawn, is_in: Flags) -> tuple[Drawn, Ints, Ints]:
        """The true boxes of the tasks that are in, and which of them match which `boxes`."""
        tasks = np.flatnonzero(is_in)
        truth = self.shelf.boxes(self.of_votes("truth")[self.tasks.starts[tasks]])
        truth = truth._replace(owner=tasks[truth.owner])
        edges = overlapping(truth, boxes, self.shelf.min_iou)
        # Of two boxes on one object, the one that more workers drew is the right one.
        edges = edges._replace(iou=1 - 1 / (edges.iou + self.objects.sizes[edges.other]))
        return truth, *matched(edges.where(truth.label[edges.one] == boxes.label[edges.other]), truth.owner)[
            :2
        ]


def _says(skills: Skills) -> tuple[Floats, Floats]:
    """What it counts for that a worker draws an object, and that they do not."""
    return -np.log1p(-skills.precision), np.log1p(-skills.recall)


def _control_sums(part: Shelved) -> pd.DataFrame:
    rows = np.flatnonzero(part["is_control"] & part["is_known"])
    terms = by_owner(part.shelf.terms(part["truth"][rows], part["given"][rows]), len(rows))
    return tallied({"worker": part["worker_key"][rows]}, **dict(zip(TERMS, terms.T, strict=True)))


def _recall_sums(block: Sequence[Pictures]) -> Named:
    for each in block:
        (own, worker, drew), objects, controls = each.held_out(), each.objects, _control_sums(each.part)
        is_agreed, is_shared = objects.sizes[own] - drew > 1, objects.sizes[objects.object] > 1
        yield (
            0,
            tallied(
                {"worker": worker}, found=drew & is_agreed, due=is_agreed, echoed=drew, seen=np.ones(len(own))
            ),
        )
        yield (
            0,
            pd.DataFrame({"found": controls["reference"] - controls["missed"], "due": controls["reference"]}),
        )
        gaps = 1 - iou_of(objects.boxes.corners, objects.placed(np.ones(len(is_shared)))[:, objects.object])
        yield 0, tallied({"worker": each.drawers}, gaps=is_shared * gaps**2, n_gaps=is_shared)


def _precision_sums(block: Sequence[Pictures], recall: Floats) -> Named:
    """A real box is drawn by the others as often as their recalls say."""
    for each in block:
        objects, controls = each.objects, _control_sums(each.part)
        task, n_others = objects.task[objects.object], (each.tasks.sizes - 1)[objects.task[objects.object]]
        due = np.bincount(each.tasks.of_row, recall[each.of_votes("worker_key")])[task] - recall[each.drawers]
        share = 1 / np.maximum(n_others, 1)
        yield (
            0,
            tallied(
                {"worker": each.drawers},
                real=share * (objects.sizes[objects.object] - 1),
                drawn=share * due * (n_others > 0),
            ),
        )
        yield (
            0,
            pd.DataFrame({"real": controls["assigned"] - controls["extra"], "drawn": controls["assigned"]}),
        )


def skills_of(blocks: Blocks[Sequence[Pictures]], workers: pd.DataFrame) -> Skills:
    keys, question = workers["worker_key"].to_numpy(), workers["question_key"].to_numpy()

    def rates(
        sums: pd.DataFrame, hits: str, n: str, usual: "pd.Series[float] | float", least: float = 0.01
    ) -> Floats:
        own = sums.reindex(keys).fillna(0)
        team = own.groupby(question).transform("sum")
        usual = (team[hits] + PRIOR_BOXES * usual) / (team[n] + PRIOR_BOXES)
        found = np.full(keys.max() + 1, 0.5)
        found[keys] = (
            ((own[hits] + PRIOR_BOXES * usual) / (own[n] + PRIOR_BOXES)).clip(least, MOST_RATE).round(6)
        )
        return found

    sums = named_totals(blocks, _recall_sums)[0]
    team = sums.reindex(keys).fillna(0).groupby(question).transform("sum")
    # With two votes, a box that one lacks may as well be missed as extra.
    recall = rates(sums, "found", "due", ((team["echoed"] + 1) / (team["seen"] + 1.5)) ** 0.5)
    precision = rates(named_totals(blocks, partial(_precision_sums, recall=recall))[0], "real", "drawn", 0.8)
    return Skills(recall, precision, rates(sums, "gaps", "n_gaps", 0.02, least=1e-4))


def _curve_sums(block: Sequence[Pictures], skills: Skills) -> Named:
    """By question, fold (0 for the votes), evidence and the rate at which a real object is a hit."""

    def binned(
        question: int, fold: Ints, evidence: Floats, rate: Floats, hits: Flags
    ) -> tuple[int, pd.DataFrame]:
        pro, con = np.round(evidence[1:] * EVIDENCE_STEPS + 1e-6).astype(np.int64)
        keys = {
            "fold": fold,
            "pro": pro,
            "con": con,
            "rate": np.round(rate * RATE_STEPS + 1e-6).astype(np.int64),
        }
        return question, tallied(keys, hits=hits, n=np.ones(len(hits)))

    pro, con = _says(skills)
    for each in (each for each in block if len(each.objects.task)):
        (own, worker, drew), evidence = each.held_out(), each.evidence(skills)
        others = evidence[:, own] - [0 * drew, pro[worker] * drew, con[worker] * ~drew]
        yield binned(each.part.question, np.zeros(len(own), np.int64), others, skills.recall[worker], drew)
        is_audited = each.of_objects("is_audited").astype(bool)
        if is_audited.any():
            boxes, chance = each.candidates(skills)
            hits = np.isin(
                np.arange(len(chance)),
                each.confirmed(boxes, each.of_votes("is_audited")[each.tasks.starts].astype(bool))[2],
            )
            fold = 1 + each.of_objects("draw") % FOLDS
            yield binned(
                each.part.question,
                fold[is_audited],
                evidence[:, is_audited],
                chance[is_audited],
                hits[is_audited],
            )


def _chance(curve: Floats, evidence: Floats) -> Floats:
    return np.asarray((1 + np.tanh((curve * evidence).sum(0) / 2)) / 2)


def _fitted(rows: pd.DataFrame, prior: Floats) -> Floats:
    """By Fisher's scoring. A row's hits have the chance of the curve, times its rate."""
    evidence = np.array([np.ones(len(rows)), rows["pro"] / EVIDENCE_STEPS, rows["con"] / EVIDENCE_STEPS])
    rate, hits, n = (
        (rows["rate"] / RATE_STEPS).clip(upper=MOST_PROBABILITY).to_numpy(),
        rows["hits"].to_numpy(),
        rows["n"].to_numpy(),
    )
    curve = prior
    for _ in range(FIT_STEPS):
        real = _chance(curve[:, None], evidence)
        scale = (1 - real) / (1 - rate * real)
        slope = evidence @ (scale * (hits - n * rate * real)) - PRECISIONS * (curve - prior)
        information = evidence * (n * rate * real * (1 - real) * scale) @ evidence.T + np.diag(PRECISIONS)
        step = np.linalg.solve(information, slope)
        curve = np.maximum(curve + step / (2 + np.abs(step).max()), [-np.inf, 0.05, 0])
    return curve.round(6)


def curves_of(blocks: Blocks[Sequence[Pictures]], skills: Skills) -> dict[int, Floats]:
    """By question: [term, fold]. Fold 0 has seen the whole audit. A question that nothing checks has none."""
    found = {}
    for question, sums in named_totals(blocks, partial(_curve_sums, skills=skills)).items():
        if len(rows := sums.reset_index()):
            of_votes, audit = _fitted(rows[rows["fold"] == 0], USUAL_CURVE), rows[rows["fold"] > 0]
            folds = [
                _fitted(audit[audit["fold"] != fold], of_votes) if len(audit) else of_votes
                for fold in range(FOLDS + 1)
            ]
            found[question] = np.column_stack(folds)
    return found


def least_chances(
    blocks: Blocks[Sequence[Pictures]], skills: Skills, curves: Mapping[int, Floats]
) -> dict[int, float]:
    """By question: the chance from which an object ships, so that the expected F1 is highest."""

    def sums(block: Sequence[Pictures]) -> Named:
        for each in (each for each in block if each.part.question in curves):
            chance = each.chances(skills, curves[each.part.question]).round(6)
            yield (
                each.part.question,
                tallied(
                    {"step": (chance * CHANCE_STEPS).astype(np.int64)}, real=chance, n=np.ones(len(chance))
                ),
            )

    found = {}
    for question, own in named_totals(blocks, sums).items():
        above = own.sort_index(ascending=False).cumsum()
        found[question] = round(float((above["real"] / (above["n"] + own["real"].sum())).max()), 6)
    return found


def decided(
    each: Pictures, skills: Skills, curve: Floats | None, least: float
) -> tuple[Shelved, pd.DataFrame]:
    """The part with its verdicts and best answers, and the rows of aq_boxes."""
    part, tasks, n_tasks = each.part, each.tasks, len(each.tasks.sizes)
    if not n_tasks:
        return replace(
            part,
            columns=part.columns
            | dict.fromkeys(["verdict", "blind", "best"], part["truth"])
            | {"probability": part["rating"]},
        ), pd.DataFrame()
    boxes, chance = each.candidates(skills)
    probability = chance * (np.nan if curve is None else each.chances(skills, curve))
    # A disputed label is no reason to drop the object, and a lone worker's boxes have no rival.
    ships = ~(probability.round(9) < least * chance) | (tasks.sizes[boxes.owner] == 1)
    shelf, verdicts, _ = each.shelf.verdicts(each.objects, tasks)
    assert isinstance(shelf, BoxShelf)
    shelf, blind = shelf.with_answers(boxes.where(ships), n_tasks)
    sure = np.bincount(boxes.owner, np.log(np.where(ships, probability, 1 - probability).clip(1e-9)), n_tasks)
    of_tasks = {
        "verdict": verdicts,
        "blind": blind,
        "probability": np.where(np.bincount(boxes.owner, minlength=n_tasks), np.exp(sure), np.nan),
    }
    columns = {name: part["truth"].astype(own.dtype) for name, own in of_tasks.items()}
    for name, own in of_tasks.items():
        columns[name][each.rows] = own[tasks.of_row]
    columns["best"] = np.where(part["is_known"], part["truth"], columns["blind"])
    return replace(part, columns=part.columns | columns, shelf=shelf), _listed(
        each, boxes, probability, ships
    )


def _listed(each: Pictures, boxes: Drawn, probability: Floats, ships: Flags) -> pd.DataFrame:
    """Where the truth is known, it stands in place of the boxes that it confirms, and the others are
    wrong.
    """
    is_known, task_key, rounds = (
        each.of_votes(name)[each.tasks.starts] for name in ("is_known", "task_key", "round")
    )
    truth, true_rows, confirmed = each.confirmed(boxes, is_known.astype(bool))
    n_votes, is_open = np.zeros(len(truth.owner), np.int64), ~is_known[boxes.owner].astype(bool)
    n_votes[true_rows] = each.objects.sizes[confirmed]

    def rows(own: Drawn, **more: object) -> pd.DataFrame:
        corners = dict(zip(("x_min", "y_min", "x_max", "y_max"), own.corners, strict=True))
        return pd.DataFrame(
            {
                "task_key": task_key[own.owner],
                "round": rounds[own.owner],
                "label_key": own.label,
                **corners,
                **more,
            }
        )

    voted = rows(
        boxes, n=each.objects.sizes, probability=np.where(is_open, probability, 0), is_best=ships & is_open
    )
    found = stacked([voted.drop(confirmed), rows(truth, n=n_votes, probability=1.0, is_best=True)])
    return found[found["round"] == 1]
