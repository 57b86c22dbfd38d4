"""A question's answers, as the comparison of workers sees them."""

from typing import Any

import numpy as np

from ...people.seen import Seen
from .answers import Answers
from .model import Model


def shown(answers: Answers, model: Model[Any]) -> Seen:
    rows = np.flatnonzero(answers.is_checkable | answers["is_control"])
    given, reference = model.marks(answers, rows)
    distance = given.less(reference).squares(len(rows))
    return Seen(
        answers["question_key"][rows],
        answers["worker_key"][rows],
        answers.tasks.of_row[rows],
        answers["is_control"][rows],
        answers.has_truth[rows],
        # Sets are too many to be classes.
        np.where(np.isnan(answers["rating"]), 0, answers["truth_key"])[rows],
        [answers[name][rows].astype(np.int64) for name in answers.columns if name.startswith("slice_")],
        given,
        reference,
        model.unit * distance,
        distance.round(9) <= round(model.near**2, 9),
        model.unit,
    )
