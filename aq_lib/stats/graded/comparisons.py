"""Each answer, or each task's verdict, beside what it is set against."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .answers import Answers, Runs
from .kind import Kind


class Compared(NamedTuple):
    comparison: str
    rows: Ints
    reference: Floats
    assigned: Floats


def verdicts_of(answers: Answers, kind: Kind) -> Floats:
    """Per answer: the verdict of its task and round."""
    return kind.verdicts(answers.tasks.mean(kind.given(answers))).take(answers.tasks.of_row, axis=0)


def answer_comparisons(answers: Answers, kind: Kind) -> Iterator[Compared]:
    given, truth = kind.given(answers), kind.truth(answers)
    is_shared = answers.is_first_vote & (answers.tasks.sizes[answers.tasks.of_row] > 1)
    for comparison, is_in, reference in [
        ("vote_vs_verdict", is_shared, verdicts_of(answers, kind)),
        ("vote_vs_expert", answers["is_audited"], truth),
        ("vote_vs_control", answers["is_control"], truth),
    ]:
        if is_in.any():
            yield Compared(comparison, np.flatnonzero(is_in), reference[is_in], given[is_in])


def task_comparisons(answers: Answers, kind: Kind) -> Iterator[Compared]:
    """These too have a row per answer, since a task is in the slice of each. It must count only once."""
    verdicts, audited = verdicts_of(answers, kind), np.flatnonzero(answers["is_audited"])
    if len(audited):
        sample = answers.where(audited)
        yield Compared("verdict_vs_expert", audited, kind.truth(sample), verdicts[audited])
        yield Compared(
            "best_vs_expert", audited, kind.truth(sample), kind.blind_best(sample)[sample.tasks.of_row]
        )
    rounds = Runs(answers["task_key"], answers["is_control"])
    last = (rounds.starts + rounds.sizes - 1)[rounds.of_row]
    redone = np.flatnonzero(answers.is_first_vote & (answers["round"][last] > 1))
    if len(redone):
        yield Compared("reannotation_vs_original", redone, verdicts[redone], verdicts[last[redone]])
