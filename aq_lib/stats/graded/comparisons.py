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


def answer_rows(answers: Answers) -> Iterator[tuple[str, Ints]]:
    """The rows that each comparison of single answers takes, if it has any."""
    is_shared = answers.is_first_vote & (answers.tasks.sizes[answers.tasks.of_row] > 1)
    wanted = {
        "vote_vs_verdict": is_shared,
        "vote_vs_expert": answers["is_audited"],
        "vote_vs_control": answers["is_control"],
    }
    return ((comparison, np.flatnonzero(is_in)) for comparison, is_in in wanted.items() if is_in.any())


def redone_rows(answers: Answers) -> tuple[Ints, Ints]:
    """The first-round votes on tasks that were annotated again, and for each a row of the last round."""
    rounds = Runs(answers["task_key"], answers["is_control"])
    last = (rounds.starts + rounds.sizes - 1)[rounds.of_row]
    redone = np.flatnonzero(answers.is_first_vote & (answers["round"][last] > 1))
    return redone, last[redone]


def answer_comparisons(answers: Answers, kind: Kind) -> Iterator[Compared]:
    given, truth = kind.given(answers), kind.truth(answers)
    for comparison, rows in answer_rows(answers):
        reference = verdicts_of(answers, kind) if comparison == "vote_vs_verdict" else truth
        yield Compared(comparison, rows, reference[rows], given[rows])


def task_comparisons(answers: Answers, kind: Kind) -> Iterator[Compared]:
    """These too have a row per answer, since a task is in the slice of each. It must count only once."""
    verdicts, audited = verdicts_of(answers, kind), np.flatnonzero(answers["is_audited"])
    if len(audited):
        sample = answers.where(audited)
        yield Compared("verdict_vs_expert", audited, kind.truth(sample), verdicts[audited])
        yield Compared(
            "best_vs_expert", audited, kind.truth(sample), kind.blind_best(sample)[sample.tasks.of_row]
        )
    redone, last = redone_rows(answers)
    if len(redone):
        yield Compared("reannotation_vs_original", redone, verdicts[redone], verdicts[last])
