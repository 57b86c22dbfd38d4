"""What to do about a worker. docs/decisions.md explains the rules.

The fit and the reviewers are two witnesses. Each gives `Signs`, which one ladder turns into an action.
"""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import NamedTuple

from .. import limits
from ..figures import Evidence, Peers
from ..kinds.kind import OF_ERROR_RATES, Kind, Tolerance
from ..stats.intervals import median, ratio, wilson
from ..words import known, percent

REMOVE, RETRAIN, KEEP, NEEDS_EVIDENCE = GRAVEST_FIRST = "remove", "retrain", "keep", "needs_evidence"
UNCHECKED = "None of their answers can be checked against another vote, a control, an expert or a review."


class Decision(NamedTuple):
    action: str
    reason: str


class Reviews(NamedTuple):
    n_reviewed: int
    # A page is accepted or rejected whole, so it is one observation.
    n_decisions: float
    acceptance_rate: float


class Signs(NamedTuple):
    is_guessing: bool
    is_behind: bool
    is_sound: bool

    def action(self, n: float) -> str:
        if n < limits.JUDGE_MIN_ANSWERS:
            return NEEDS_EVIDENCE
        if self.is_guessing and n >= limits.REMOVE_MIN_ANSWERS:
            return REMOVE
        return RETRAIN if self.is_behind else KEEP if self.is_sound else NEEDS_EVIDENCE


class Errors(NamedTuple):
    """A worker's loss, beside what the median worker would lose in their place."""

    worker: Evidence
    usual: float
    tolerance: Tolerance

    def at(self, z: float) -> float:
        if isnan(self.worker.n_effective):
            return self.worker.loss + z * self.worker.loss_error
        return wilson(self.worker.loss, self.worker.n_effective, z)

    def _allowed(self, times: float, gap: float) -> float:
        return max(times * self.usual, self.usual + gap * self.worker.spread)

    @property
    def are_far_more(self) -> bool:
        return self.at(-limits.REMOVE_Z) > limits.FAR_MORE_ERRORS_RATIO * self.usual

    @property
    def are_more(self) -> bool:
        return self.at(-self.tolerance.behind_z) > self._allowed(
            self.tolerance.behind_ratio, self.tolerance.behind_gap
        )

    @property
    def are_not_far_more(self) -> bool:
        return self.at(limits.SOUND_Z) <= self._allowed(self.tolerance.sound_ratio, self.tolerance.sound_gap)


def peers_of(team: Sequence[Evidence]) -> Peers:
    judged = [worker for worker in team if worker.n_judged >= limits.JUDGE_MIN_ANSWERS]
    return Peers(
        median(ratio(worker.loss, worker.usual_loss) for worker in judged),
        _usual_informedness(judged),
        median(worker.estimated_accuracy for worker in judged),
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
    errors = Errors(worker, peers.loss_in_place_of(worker), tolerance)
    own, error, usual = worker.informedness, worker.informedness_error, peers.informedness
    # On other tasks than the peers', informedness cannot be set against theirs.
    is_comparable, tracks_worse = not worker.has_unusual_tasks, own + limits.REMOVE_Z * error < usual
    tracks_far_worse = is_comparable and tracks_worse and own < limits.FAR_WORSE_INFORMEDNESS_RATIO * usual
    # A distance also grows with mere leniency, so it counts only beside clearly worse tracking.
    is_telling = tracks_worse or not isnan(worker.n_effective)
    errs_far_more = is_telling and errors.are_far_more and own < limits.WORSE_INFORMEDNESS_RATIO * usual
    is_behind = errors.are_more or (
        is_comparable
        and own + limits.BEHIND_INFORMEDNESS_Z * error < limits.BEHIND_INFORMEDNESS_RATIO * usual
    )
    if worker.may_be_escalated and (is_behind or errs_far_more):
        return Signs(False, False, False)
    may_be_guessing = own < limits.GUESSING_INFORMEDNESS or own < limits.REMOVE_Z * error
    is_sound = errors.are_not_far_more and own > limits.SOUND_Z * error
    return Signs(may_be_guessing and (tracks_far_worse or errs_far_more), is_behind, is_sound)


def by_fit(worker: Evidence, peers: Peers, team_size: int, kind: Kind) -> Decision:
    action = NEEDS_EVIDENCE
    if worker.n_judged < limits.JUDGE_MIN_ANSWERS:
        reason = f"Only {worker.n_judged:.0f} of their answers can be checked."
    elif is_one_of_two(worker, team_size):
        reason = "With two workers, only controls or expert labels can show which of them errs."
    elif known(peers.informedness, 0) < limits.JUDGE_MIN_USUAL_INFORMEDNESS:
        reason = kind.words.no_yardstick
    else:
        action = signs_of_fit(worker, peers, kind.tolerance).action(worker.n_judged)
        opening = {REMOVE: kind.words.guessing, NEEDS_EVIDENCE: kind.words.uncertain}.get(action, "")
        reason = opening + kind.explain(worker, peers, action)
    if worker.mix_up and action in (REMOVE, RETRAIN):
        reason += f" {worker.mix_up}"
    if worker.has_unusual_tasks and action != KEEP:
        reason += " Their tasks have an unusual mix of classes."
    return Decision(action, reason)


def usual_acceptance(team: Iterable[Reviews]) -> float:
    return median(each.acceptance_rate for each in team if each.n_decisions >= limits.JUDGE_MIN_ANSWERS)


def by_reviews(reviews: Reviews, usual_rate: float, n_classes: int) -> Decision:
    rate, n, chance = reviews.acceptance_rate, reviews.n_decisions, 1 / max(n_classes, 2)
    errors = Errors(Evidence(loss=1 - rate, n_effective=n), 1 - usual_rate, OF_ERROR_RATES)
    signs = Signs(
        rate < chance + limits.GUESSING_ACCEPTANCE_GAP and errors.are_far_more,
        errors.are_more,
        errors.are_not_far_more and errors.at(limits.SOUND_Z) <= 1 - chance,
    )
    beside = "" if isnan(usual_rate) else f", where the median worker has {percent(usual_rate)}"
    return Decision(
        signs.action(n), f"Reviewers accepted {percent(rate)} of {reviews.n_reviewed} answers{beside}."
    )


def together(*witnesses: Decision | None) -> Decision:
    """The graver finding stands. The first witness's doubt is left out where the last has none."""
    heard = [each for each in witnesses if each]
    if not heard:
        return Decision(NEEDS_EVIDENCE, UNCHECKED)
    if heard[0].action == NEEDS_EVIDENCE != heard[-1].action:
        return heard[-1]
    return Decision(
        min((each.action for each in heard), key=GRAVEST_FIRST.index), " ".join(each.reason for each in heard)
    )


def over_form(actions: Sequence[str]) -> str:
    """One action from those on each of a project's questions."""
    n_judged = len(actions) - actions.count(NEEDS_EVIDENCE)
    if actions.count(REMOVE) > limits.FORM_REMOVE_SHARE * n_judged:
        return REMOVE
    return RETRAIN if REMOVE in actions or RETRAIN in actions else KEEP if n_judged else NEEDS_EVIDENCE


def reviews_wanted(action: str, n_checked: float, n_answers: float) -> int:
    """Someone who has hardly worked cannot be judged, however much of it is reviewed."""
    if action != NEEDS_EVIDENCE or n_answers < limits.JUDGE_MIN_ANSWERS:
        return 0
    return int(max(limits.JUDGE_MIN_ANSWERS - n_checked, limits.REVIEW_MIN_TASKS))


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
