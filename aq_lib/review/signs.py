"""How clearly some figures show a worker to be behind, guessing or sound."""

from collections.abc import Sequence
from math import inf, isnan
from typing import NamedTuple

from .. import limits
from ..figures import Evidence, Peers
from ..kinds.kind import Tolerance
from ..people.standing import enough_answers
from ..stats.intervals import median, ratio, wilson
from ..stats.surprise import z_above
from ..words import known


class Signs(NamedTuple):
    """What one witness says. `behind_z` is the evidence, in standard errors, that the worker is behind."""

    behind_z: float = -inf
    is_guessing: bool = False
    is_sound: bool = False
    note: str = ""
    # The others cannot show the worker to be sound while this witness has a doubt.
    is_in_doubt: bool = False


class Errors(NamedTuple):
    """A mean loss, beside what is usual. It is tested as a count of misses, each of `miss_size`."""

    loss: float
    n: float
    usual: float
    tolerance: Tolerance
    miss_size: float = 1
    spread: float = 1

    def z_over(self, limit: float, forgiven: float = limits.FORGIVEN_MISSES) -> float:
        n_misses = self.n * self.loss / self.miss_size
        return known(float(z_above(n_misses - forgiven, self.n, limit / self.miss_size)), -inf)

    def at_most(self, z: float) -> float:
        size = max(self.miss_size, self.spread)
        return size * wilson(self.loss / size, self.n, z)

    @property
    def allowed(self) -> float:
        return max(
            self.tolerance.behind_ratio * self.usual, self.usual + self.tolerance.behind_gap * self.spread
        )

    @property
    def behind_z(self) -> float:
        return self.z_over(self.allowed) - (self.tolerance.behind_z - limits.BEHIND_Z)

    @property
    def are_not_far_more(self) -> bool:
        allowed = max(
            self.tolerance.sound_ratio * self.usual, self.usual + self.tolerance.sound_gap * self.spread
        )
        return self.at_most(limits.SOUND_Z) <= allowed

    def are_nearer_to(self, guess_loss: float, z: float = limits.BEHIND_Z) -> bool:
        """Near a guesser's, and clearly nearer to those than to the usual."""
        is_near = self.loss - self.usual >= limits.GUESSING_LOSS_SHARE * (guess_loss - self.usual)
        return is_near and self.z_over((self.usual + guess_loss) / 2, forgiven=0.5) >= z

    def signs(self, guess_loss: float) -> Signs:
        """Where the truth is known."""
        may_be_guessing = (
            self.loss >= (1 - limits.GUESSING_INFORMEDNESS) * guess_loss
            or self.at_most(limits.REMOVE_Z) >= guess_loss
        )
        is_systematic = self.z_over(guess_loss) >= limits.REVERSAL_Z
        return Signs(
            self.behind_z,
            may_be_guessing and not is_systematic and self.are_nearer_to(guess_loss),
            self.are_not_far_more and self.at_most(limits.SOUND_Z) <= guess_loss,
        )


def errors_of(worker: Evidence, peers: Peers, tolerance: Tolerance) -> Errors:
    usual = peers.loss_in_place_of(worker)
    if not isnan(worker.n_effective):
        return Errors(worker.loss, worker.n_effective, usual, tolerance)
    size = worker.loss + ratio(worker.n_judged * worker.loss_error**2, worker.loss)
    return Errors(
        worker.loss, worker.n_judged, usual, tolerance, known(size, worker.spread or 1), worker.spread
    )


def peers_of(team: Sequence[Evidence]) -> Peers:
    enough = enough_answers([worker.n_judged for worker in team])
    judged = [worker for worker in team if worker.n_judged >= enough]
    return Peers(
        median(ratio(worker.loss, worker.usual_loss) for worker in judged),
        _usual_informedness(judged),
        median(worker.leniency for worker in judged),
    )


def _usual_informedness(judged: Sequence[Evidence]) -> float:
    """A median worker who may be guessing is no yardstick. With enough known truth, the better half is."""
    middle = median(worker.informedness for worker in judged)
    better = median(worker.informedness for worker in judged if worker.informedness >= middle)
    is_checked = median(worker.n_known for worker in judged) >= limits.JUDGE_MIN_ANSWERS
    # Where most guess, the median worker is one of the luckiest of them.
    may_be_lucky = (
        middle < limits.REMOVE_Z * median(worker.informedness_error for worker in judged)
        and middle < limits.WORSE_INFORMEDNESS_RATIO * better
    )
    if is_checked and (middle < limits.JUDGE_MIN_USUAL_INFORMEDNESS or may_be_lucky):
        return max(better, limits.JUDGE_MIN_USUAL_INFORMEDNESS)
    return middle


def is_one_of_two(worker: Evidence, team_size: int) -> bool:
    """Two workers' disagreements could all be the errors of either."""
    return team_size == 2 and worker.n_known < limits.JUDGE_MIN_ANSWERS


def signs_of_fit(worker: Evidence, peers: Peers, tolerance: Tolerance) -> Signs:
    errors, own, usual = errors_of(worker, peers, tolerance), worker.informedness, peers.informedness
    error = max(worker.informedness_error, 1e-9) * (1 + limits.SMALL_SAMPLE_ANSWERS / worker.n_judged) ** 0.5
    worse_z, far_more_z = (usual - own) / error, errors.z_over(limits.FAR_MORE_ERRORS_RATIO * errors.usual)
    # On other tasks than the peers', informedness cannot be set against theirs.
    is_comparable, tracks_worse = not worker.has_unusual_tasks, worse_z > limits.REMOVE_Z
    tracks_far_worse = is_comparable and tracks_worse and own < limits.FAR_WORSE_INFORMEDNESS_RATIO * usual
    errs_far_more = (
        # A distance also grows with mere leniency, so it counts only beside clearly worse tracking.
        (tracks_worse or not isnan(worker.n_effective))
        and far_more_z > limits.REMOVE_Z
        and own < limits.WORSE_INFORMEDNESS_RATIO * usual
        and errors.are_nearer_to(worker.loss + worker.guess_gap, limits.REMOVE_Z)
    )
    # Answers that clearly run against the others' are no guesses.
    may_be_guessing = abs(own) < max(limits.GUESSING_INFORMEDNESS, limits.REMOVE_Z * error)
    behind_z = [errors.behind_z]
    if is_comparable and not isnan(own):
        handicap = limits.BEHIND_INFORMEDNESS_Z - limits.BEHIND_Z
        behind_z.append((limits.BEHIND_INFORMEDNESS_RATIO * usual - own) / error - handicap)
    if may_be_guessing:
        behind_z += [worse_z] * tracks_far_worse + [far_more_z] * errs_far_more
    if worker.may_be_escalated and max(behind_z) >= limits.BEHIND_Z:
        return Signs(note="Their tasks may have been picked for the first votes on them.", is_in_doubt=True)
    is_sound = errors.are_not_far_more and own > limits.SOUND_Z * error
    return Signs(max(behind_z), may_be_guessing and (tracks_far_worse or errs_far_more), is_sound)


def varies_too_little(worker: Evidence, peers: Peers) -> bool:
    """The flag `is_single_answer` of a graded answer."""
    return (
        worker.n_judged >= limits.JUDGE_MIN_ANSWERS
        and worker.variance_ratio <= limits.SINGLE_ANSWER_MAX_VARIANCE
        and limits.SOUND_Z * worker.informedness_error < peers.informedness
    )


def accuracy_interval(worker: Evidence, team_size: int) -> tuple[float, float]:
    """One of two workers may have made all of their errors, or none."""
    if is_one_of_two(worker, team_size) and not isnan(worker.ci_low):
        return max(0, 1 - 2 * (1 - worker.ci_low)), 1
    return worker.ci_low, worker.ci_high
