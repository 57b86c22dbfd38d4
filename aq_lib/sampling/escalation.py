"""Whether a task gets more votes when its first ones disagree.

The further votes must side with one of the first, so all votes together agree more than workers do.
Tasks that were given more votes beforehand, for being hard, do no such harm. They differ in that some of them
are still unanimous.
"""

from collections.abc import Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from .. import limits
from ..figures import Escalation
from ..records import grouped


class Overlap(NamedTuple):
    """A row of stg_aq__overlaps. `n_agreeing` counts each two equal votes of a task both ways round."""

    n_votes: int
    spread: float
    n_tasks: int
    n_agreeing: int = 0
    n_last_ahead: int = 0
    n_first_ahead: int = 0
    question_key: int = 1


def escalation_of(rows: Sequence[Overlap]) -> Escalation | None:
    """Of one question. Here every pair that disagrees gets a third vote:

    >>> escalation_of([Overlap(2, 0, 600, 1200), Overlap(3, 1, 400, 800)])
    Escalation(n_first=2, is_timed=False, allowed_spread=0, question_key=1)
    """
    for n_first in sorted({row.n_votes for row in rows}):
        stopped = [row for row in rows if row.n_votes == n_first]
        extended = [row for row in rows if row.n_votes > n_first]
        if min(_size(stopped), _size(extended)) < limits.ESCALATION_MIN_TASKS:
            continue
        last, first = sum(row.n_last_ahead for row in extended), sum(row.n_first_ahead for row in extended)
        order_z = (last - first) / sqrt(max(last + first, 1))
        gap = _agreement(stopped) - _agreement(extended)
        allowed = max(_stopping_spreads(stopped, extended), default=None)
        is_hinted = order_z > limits.ESCALATION_Z or _lacks_unanimity(extended)
        if allowed is not None or (gap > limits.ESCALATION_GAP and is_hinted):
            return Escalation(
                n_first, order_z > limits.TIMED_ESCALATION_Z, allowed or 0, rows[0].question_key
            )
    return None


def _size(rows: Sequence[Overlap]) -> int:
    return sum(row.n_tasks for row in rows)


def _pairs(n_votes: int) -> int:
    return n_votes * (n_votes - 1)


def _agreement(rows: Sequence[Overlap]) -> float:
    return sum(row.n_agreeing / _pairs(row.n_votes) for row in rows) / _size(rows)


def _stopping_spreads(stopped: Sequence[Overlap], extended: Sequence[Overlap]) -> Iterator[float]:
    """Those up to which many tasks stopped, and almost none went on."""
    sizes = {n_votes: _size(own) for n_votes, own in grouped(extended, lambda row: row.n_votes).items()}
    n_stopped, n_close, n_found = _size(stopped), 0, 0
    for spread, own in sorted(grouped([*stopped, *extended], lambda row: row.spread).items()):
        n_close += _size([row for row in own if row.n_votes not in sizes])
        n_found += _size([row for row in own if row.n_votes in sizes])
        # Even if each two votes were close only by a chance of their own.
        chance = (n_close / (n_stopped + 1)) ** (1 / _pairs(stopped[0].n_votes))
        due = sum(n * chance ** _pairs(n_votes) for n_votes, n in sizes.items())
        if due >= limits.ESCALATION_MIN_DUE and n_found <= limits.ESCALATION_OF_STOPPED * due:
            yield spread


def _lacks_unanimity(extended: Sequence[Overlap]) -> bool:
    """If two votes agree with the chance a, then n do with at least a ** (n - 1), by Jensen's inequality."""
    by_votes = grouped(extended, lambda row: row.n_votes)
    due = sum(_size(own) * _agreement(own) ** (n_votes - 1) for n_votes, own in by_votes.items())
    n_found = _size([row for row in extended if not row.spread])
    return due >= limits.ESCALATION_MIN_DUE and n_found <= limits.ESCALATION_OF_OWN * due
