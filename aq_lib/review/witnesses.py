"""What the crowd, the experts, the controls, the reviewers and a worker's own conduct each say of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf, isnan, nan, sqrt
from typing import NamedTuple

from .. import limits
from ..figures import Evidence, Peers
from ..kinds.kind import OF_ERROR_RATES, Kind
from ..people.records import CAMP, CONTROLS, CROWD, EXPERTS, Habit, Standing
from ..people.standing import enough_answers
from ..stats.intervals import median, ratio
from ..words import figure, known, percent
from .signs import Errors, Signs, is_one_of_two, peers_of, signs_of_fit

SUSPECT = "The controls are suspect, so missing them is not held against anyone."
UNMATCHED = "Nobody else was checked on such tasks, so they may just be harder."


class Conduct(NamedTuple):
    """Over the whole project."""

    worker_key: int = 1
    n_votes: int = 0
    n_reviewed: int = 0
    # A page is accepted or rejected whole, so it is one observation.
    n_decisions: float = 0
    acceptance_rate: float = nan
    # Of tasks that they answered again in a later round.
    own_n_answers: float = nan
    own_accuracy: float = nan
    n_timed: float = nan
    seconds_per_task: float = nan
    is_too_fast: bool | None = None


class Case(NamedTuple):
    """All that is known of a worker on one question."""

    conduct: Conduct = Conduct()
    fit: Evidence | None = None
    standings: Mapping[str, Standing] = {}
    habit: Habit | None = None

    @property
    def has_mix_up(self) -> bool:
        return self.habit is not None and not self.habit.is_constant and isnan(self.habit.reversal_z)

    @property
    def camp(self) -> str | None:
        return self.standings[CAMP].camp if CAMP in self.standings else None


@dataclass(frozen=True)
class Crew:
    """A question's workers."""

    kind: Kind
    cases: Sequence[Case] = field(default_factory=list)
    n_classes: int = 2
    is_subjective: bool = False
    has_suspect_controls: bool = False

    @cached_property
    def fits(self) -> list[Evidence]:
        return [case.fit for case in self.cases if case.fit]

    @cached_property
    def peers(self) -> Peers:
        return peers_of(self.fits)

    @cached_property
    def has_rejections(self) -> bool:
        """Where nothing is ever rejected, approval is a formality and shows nothing."""
        return any(case.conduct.acceptance_rate < 1 for case in self.cases)

    @cached_property
    def usual_acceptance(self) -> float:
        return usual_rate([(case.conduct.acceptance_rate, case.conduct.n_decisions) for case in self.cases])

    @cached_property
    def usual_self_agreement(self) -> float:
        return usual_rate([(case.conduct.own_accuracy, case.conduct.own_n_answers) for case in self.cases])

    @cached_property
    def usual_seconds(self) -> float:
        return median(case.conduct.seconds_per_task for case in self.cases)

    def is_reviewed(self, case: Case) -> bool:
        return self.has_rejections and case.conduct.n_reviewed > 0


def usual_rate(team: Sequence[tuple[float, float]]) -> float:
    """Of rates with their sizes: the median. Of small samples that is often 1, so the mean caps it."""
    team = [(rate, n) for rate, n in team if n > 0 and not isnan(rate)]
    enough = enough_answers([n for _, n in team])
    middle = median(rate for rate, n in team if n >= enough)
    pooled = ratio(sum(rate * n for rate, n in team), sum(n for _, n in team))
    return min(middle, pooled) if enough < limits.JUDGE_MIN_ANSWERS else middle


def witnesses(case: Case, crew: Crew) -> Iterator[Signs]:
    if case.fit:
        yield by_crowd(case, case.fit, crew)
    # Where people may rightly differ, an expert's label is one more view. A control has a right answer.
    for against in (CONTROLS,) if crew.is_subjective else (EXPERTS, CONTROLS):
        if against in case.standings:
            signs = by_truth(case.standings[against], crew.kind)
            is_doubted = (
                against == CONTROLS and crew.has_suspect_controls and signs.behind_z >= limits.BEHIND_Z
            )
            yield Signs(note=SUSPECT, is_in_doubt=True) if is_doubted else signs
    if crew.is_reviewed(case):
        yield by_reviews(case.conduct, crew)
    if crew.is_subjective:
        yield from by_conduct(case.conduct, crew)


def _errors(standing: Standing, kind: Kind) -> Errors:
    # The others' few answers on the same tasks can all be right by luck.
    usual = max(standing.usual_loss, known(standing.team_loss, 0))
    spread = 1 if kind.is_choice else standing.guess_loss / 2
    return Errors(standing.loss, standing.n, usual, kind.tolerance, standing.miss_size, spread)


def by_truth(standing: Standing, kind: Kind) -> Signs:
    signs = _errors(standing, kind).signs(standing.guess_loss)
    if standing.is_unmatched and signs.behind_z >= limits.BEHIND_Z:
        return Signs(note=UNMATCHED, is_in_doubt=True)
    # The others' mean counts poor workers too, so the fit, which has these checks, says who is sound.
    return signs._replace(is_sound=False)


def is_cleared_by(against: str, case: Case, kind: Kind) -> bool:
    """Whether the known truth rules out the gap that the crowd shows."""
    crowd, truth = case.standings.get(CROWD), case.standings.get(against)
    if not crowd or not truth or crowd.excess <= 0:
        return False
    # The others' few answers on the same tasks can be poor by luck, and a lucky run has a small error of its
    # own. So take the error that the gap would give.
    usual = (
        truth.usual_loss
        if crowd.has_harder_tasks or truth.has_harder_tasks
        else min(truth.usual_loss, known(truth.team_loss, inf))
    )
    error = max(truth.loss_error, sqrt(truth.miss_size * (crowd.excess + usual) / truth.n))
    is_ruled_out = truth.loss - usual < min(crowd.excess - limits.CLEARING_Z * error, crowd.excess / 2)
    # A guesser's large misses raise the usual loss, and would hide another worker's many small ones.
    matches_as_often = truth.usual_right - truth.n_right <= max(
        sqrt(truth.n), limits.BEHIND_ACCURACY_GAP * truth.n
    )
    return is_ruled_out and matches_as_often and truth.loss <= _errors(truth, kind).allowed


def borne_out_by(case: Case, kind: Kind) -> Standing | None:
    """Controls can be learnt by heart. They settle it where the others miss them more than they disagree."""
    if is_cleared_by(EXPERTS, case, kind):
        return case.standings[EXPERTS]
    if is_cleared_by(CONTROLS, case, kind):
        controls, crowd = case.standings[CONTROLS], case.standings[CROWD]
        if (
            controls.usual_loss > crowd.usual_loss
            and -controls.excess > limits.BEHIND_Z * controls.loss_error
        ):
            return controls
    return None


def _excess_z(standing: Standing, least_gap: float = 0) -> float:
    gap = max(limits.MATCHED_GAP_SHARE * standing.usual_loss, least_gap)
    return (standing.excess - gap) / standing.loss_error


def by_crowd(case: Case, fit: Evidence, crew: Crew) -> Signs:
    """The fit, as far as like tasks, the camps and the known truth bear it out."""
    if is_one_of_two(fit, len(crew.fits)):
        signs = Signs(note="With two workers, only controls or expert labels can show which of them errs.")
    elif known(crew.peers.informedness, 0) < limits.JUDGE_MIN_USUAL_INFORMEDNESS:
        signs = Signs(note="Answers to this question agree or vary too little to judge anyone by the others.")
    else:
        signs = _like_with_like(signs_of_fit(fit, crew.peers, crew.kind.tolerance), case, crew)
    if crew.is_subjective:
        signs = _as_a_view(signs, case, fit)
    if is_mendable(case, crew) and case.habit:
        signs = Signs(case.habit.reversal_z)
    if signs.behind_z >= limits.BEHIND_Z or not signs.is_sound:
        if truth := borne_out_by(case, crew.kind):
            return Signs(
                is_sound=True,
                note=f"The {truth.against} bear them out, so differing from the team is no fault.",
            )
        if (
            signs.behind_z >= limits.BEHIND_Z
            and not signs.is_guessing
            and is_cleared_by(CONTROLS, case, crew.kind)
        ):
            note = (
                "They are sound on the controls, so an expert should look at where they differ from the team."
            )
            return Signs(note=note, is_in_doubt=True)
    return signs


def is_mendable(case: Case, crew: Crew) -> bool:
    """Whether they have labels or a scale the wrong way round, and not their colleagues."""
    if case.habit is None or isnan(case.habit.reversal_z) or (crew.is_subjective and case.camp):
        return False
    return any(each.excess > limits.BEHIND_Z * each.loss_error for each in _checks(case))


def _checks(case: Case) -> list[Standing]:
    return [each for each in case.standings.values() if each.against != CAMP]


def _like_with_like(signs: Signs, case: Case, crew: Crew) -> Signs:
    checks = _checks(case)
    if not checks or (case.habit and case.habit.is_constant):
        return signs
    main = max(checks, key=lambda each: (each.n, each.against))
    matched = [each for each in checks if not each.is_unmatched or each is main]
    matched_z = max(map(_excess_z, matched))
    if camp := case.standings.get(CAMP):
        signs = _within_camp(signs, camp._replace(guess_loss=main.guess_loss), matched_z, crew.kind)
    if signs.behind_z < limits.BEHIND_Z:
        return signs
    if main.is_unmatched:
        return Signs(note=UNMATCHED, is_in_doubt=True)
    are_harder = (
        main.has_far_harder_tasks if signs.is_guessing and main.against == CROWD else main.has_harder_tasks
    )
    if are_harder and matched_z < limits.BEHIND_Z:
        return Signs(note="Others do worse on such tasks too, so the tasks may be the cause.")
    # A guesser, or one who misses a rare class, can agree with the others as often as they do.
    is_shown = signs.is_guessing or case.has_mix_up or any(each.excess > each.loss_error for each in matched)
    return signs if is_shown else Signs()


def _within_camp(signs: Signs, camp: Standing, matched_z: float, kind: Kind) -> Signs:
    """The fit takes one camp's view for the truth, so the nearest camp is the yardstick in its place."""
    errors = _errors(camp, kind)
    # A gap in errors is smaller as one in agreement, since the other side errs too.
    camp_z = _excess_z(camp, (errors.allowed - errors.usual) / 2)
    # Someone whose view lies between the camps is far from each, but agrees with the team as well as any.
    behind_z = min(camp_z, max(signs.behind_z, matched_z))
    if behind_z >= limits.BEHIND_Z:
        return Signs(
            behind_z, signs.is_guessing, note="They differ from every camp more than its members do."
        )
    return Signs(is_sound=errors.are_not_far_more and (bool(camp.camp) or signs.is_sound))


def _as_a_view(signs: Signs, case: Case, fit: Evidence) -> Signs:
    """Whoever follows the others at all, or agrees with a camp, is not guessing."""
    if case.camp or fit.following_z >= limits.SOUND_Z:
        return Signs(is_sound=True)
    return signs if signs.is_guessing else Signs(note=signs.note)


def by_reviews(conduct: Conduct, crew: Crew) -> Signs:
    rate, chance = conduct.acceptance_rate, 1 / max(crew.n_classes if crew.kind.is_choice else 0, 2)
    signs = Errors(1 - rate, conduct.n_decisions, 1 - crew.usual_acceptance, OF_ERROR_RATES).signs(1 - chance)
    return signs._replace(
        is_guessing=signs.is_guessing and rate < chance + limits.GUESSING_ACCEPTANCE_GAP,
        note=f"Reviewers accepted {figure(rate * conduct.n_reviewed, 0)} of {conduct.n_reviewed} answers, "
        f"where the usual worker has {percent(crew.usual_acceptance)}.",
    )


def by_conduct(conduct: Conduct, crew: Crew) -> Iterator[Signs]:
    """What shows carelessness without any right answer."""
    if conduct.is_too_fast:
        yield Signs(
            inf,
            note=f"They work too fast: {figure(conduct.seconds_per_task, 1)} seconds a task on "
            f"{conduct.n_timed:.0f} timed tasks, where the median is {figure(crew.usual_seconds, 1)}.",
        )
    if (n := conduct.own_n_answers) > 0:
        yield Signs(
            Errors(1 - conduct.own_accuracy, n, 1 - crew.usual_self_agreement, OF_ERROR_RATES).behind_z,
            note=f"They kept their answer on {figure(conduct.own_accuracy * n, 0)} of {n:.0f} repeated "
            f"tasks, where the usual worker does on {percent(crew.usual_self_agreement)}.",
        )
