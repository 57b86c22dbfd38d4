"""What is found about a worker by setting them against the others."""

from math import nan
from typing import NamedTuple

CROWD, EXPERTS, CONTROLS, CAMP = "crowd", "experts", "controls", "camp"


class Standing(NamedTuple):
    """A worker's mean distance from one of those four. What is `usual` is that of others on like tasks."""

    worker_key: int = 1
    against: str = CROWD
    n: int = 0
    n_right: int = 0
    usual_right: float = nan
    loss: float = nan
    usual_loss: float = nan
    # The standard error of the gap between those two.
    loss_error: float = nan
    # The mean loss of a miss, weighed by itself. It is 1 where an answer is right or wrong.
    miss_size: float = 1
    # That of all others on any task, and what the worker would lose with their answers shuffled.
    team_loss: float = nan
    guess_loss: float = nan
    has_harder_tasks: bool = False
    has_far_harder_tasks: bool = False
    # Nobody else did most of such tasks.
    is_unmatched: bool = False
    # On most of their tasks, enough others voted to show how hard each is.
    is_paired: bool = True
    # Against the nearest camp: its name, if they belong to it.
    camp: str | None = None

    @property
    def excess(self) -> float:
        return self.loss - self.usual_loss


class Habit(NamedTuple):
    """A sentence on what a worker does wrong, if they turn out to be behind."""

    worker_key: int
    message: str
    is_constant: bool = False
    # How clearly they have labels or a scale the wrong way round.
    reversal_z: float = nan


class Camps(NamedTuple):
    question_key: int
    message: str
