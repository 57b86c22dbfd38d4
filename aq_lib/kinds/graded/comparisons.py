"""Which answers are set against what."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...stats.arrays import Ints, Runs
from .answers import Answers
from .model import Side


class Compared(NamedTuple):
    comparison: str
    reference: Side
    assigned: Side
    # It too has a row per answer, since a task is in the slice of each. But the task must count only once.
    is_per_task: bool = False

    @property
    def rows(self) -> Ints:
        return self.reference.rows

    def on(self, rows: Ints) -> "Compared":
        return self._replace(
            reference=self.reference._replace(rows=rows), assigned=self.assigned._replace(rows=rows)
        )


def comparisons(answers: Answers) -> Iterator[Compared]:
    """Those that have any rows."""
    shared = np.flatnonzero(answers.is_first_vote & (answers.tasks.sizes[answers.tasks.of_row] > 1))
    audited, controls = np.flatnonzero(answers["is_audited"]), np.flatnonzero(answers["is_control"])
    rounds = Runs(answers["task_key"], answers["is_control"])
    last = (rounds.starts + rounds.sizes - 1)[rounds.of_row]
    redone = np.flatnonzero(answers.is_first_vote & (answers["round"][last] > 1))
    found = [
        Compared("vote_vs_verdict", Side("verdict", shared), Side("given", shared)),
        Compared("vote_vs_expert", Side("truth", audited), Side("given", audited)),
        Compared("vote_vs_control", Side("truth", controls), Side("given", controls)),
        Compared("verdict_vs_expert", Side("truth", audited), Side("verdict", audited), True),
        Compared("best_vs_expert", Side("truth", audited), Side("blind", audited), True),
        Compared("reannotation_vs_original", Side("verdict", redone), Side("verdict", last[redone]), True),
    ]
    return (each for each in found if len(each.rows))


def by_task(answers: Answers, rows: Ints, scope: Ints) -> tuple[Ints, Runs]:
    """The order of `rows` that puts each scope's answers to a task together, and those runs."""
    order = np.argsort(scope[rows], kind="stable")
    return order, Runs(scope[rows[order]], answers["task_key"][rows[order]])


def first_votes(answers: Answers, scope: Ints) -> tuple[Ints, Runs]:
    rows = np.flatnonzero(answers.is_first_vote)
    order, tasks = by_task(answers, rows, scope)
    return rows[order], tasks


def shared_votes(answers: Answers, scope: Ints) -> tuple[Ints, Runs]:
    """The votes that have another on their task in their scope, but not those bought after a dispute."""
    rows = np.flatnonzero(answers.is_first_vote & ~answers["is_later"])
    order, tasks = by_task(answers, rows, scope)
    rows = rows[order]
    is_shared = tasks.sizes[tasks.of_row] > 1
    return rows[is_shared], Runs(tasks.of_row[is_shared])
