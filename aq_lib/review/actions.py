"""What to do about each worker, from what the witnesses say.

docs/reference/judging_workers.md explains the rules.
"""

from collections.abc import Iterator, Sequence
from math import hypot, inf
from typing import NamedTuple

from .. import limits
from ..kinds.kind import Kind
from ..people.records import CONTROLS, CROWD, EXPERTS, Standing
from ..stats.surprise import discovery_limit, tail_above
from ..words import figure
from .signs import Signs
from .witnesses import Case, Crew, borne_out_by, is_mendable, witnesses

REMOVE, RETRAIN, KEEP, NEEDS_EVIDENCE = "remove", "retrain", "keep", "needs_evidence"
UNCHECKED = "None of their answers can be checked against another vote, a control, an expert or a review."
OPENINGS = {REMOVE: "Their answers cannot be told from guessing.", NEEDS_EVIDENCE: "It is too early to say."}
# What a worker is set against, on which answers, and where the others are compared with them.
COUNTED = {
    EXPERTS: ("the expert's label", "checked tasks", "such"),
    CONTROLS: ("the right answer", "controls", "such"),
    CROWD: ("", "shared tasks", "the same"),
}


class Decision(NamedTuple):
    action: str
    reason: str


def decisions(crew: Crew) -> list[Decision]:
    """In the order of the cases. The more workers are tested, the clearer the case against one must be."""
    heard = [list(witnesses(case, crew)) for case in crew.cases]
    tails = [_tail(own, case) for own, case in zip(heard, crew.cases, strict=True)]
    limit = discovery_limit(
        [tail for tail, own in zip(tails, heard, strict=True) if own], limits.FALSE_ACCUSATIONS
    )
    actions = [
        _action(own, tail <= limit, is_mendable(case, crew) or _follows_the_team(case))
        for case, own, tail in zip(crew.cases, heard, tails, strict=True)
    ]
    return [
        Decision(action, " ".join(dict.fromkeys(filter(None, _reason(action, own, case, crew)))) or UNCHECKED)
        for action, own, case in zip(actions, heard, crew.cases, strict=True)
    ]


def _tail(heard: Sequence[Signs], case: Case) -> float:
    """Each witness is one more chance to be accused. Without a crowd, the fit only repeats the others."""
    n_chances = max(len(heard) - (case.fit is not None and CROWD not in case.standings), 1)
    return n_chances * tail_above(max((each.behind_z for each in heard), default=-inf))


def _follows_the_team(case: Case) -> bool:
    """So closely that they cannot be guessing, whatever else they get wrong."""
    crowd = case.standings.get(CROWD)
    return (
        crowd is not None
        and crowd.n >= limits.JUDGE_MIN_ANSWERS
        and crowd.loss < limits.FOLLOWING_LOSS_SHARE * crowd.guess_loss
    )


def _action(heard: Sequence[Signs], stands_out: bool, is_no_guesser: bool) -> str:
    against = [each for each in heard if each.behind_z >= limits.BEHIND_Z]
    if against and stands_out:
        return REMOVE if any(each.is_guessing for each in against) and not is_no_guesser else RETRAIN
    is_open = against or any(each.is_in_doubt for each in heard)
    return KEEP if any(each.is_sound for each in heard) and not is_open else NEEDS_EVIDENCE


def _counts(standing: Standing, kind: Kind) -> str:
    if standing.against == CROWD and kind.is_choice:
        # A best label leans on the workers whom the fit trusts, and a verdict of two votes is drawn by lot.
        own, usual = (figure(standing.n * (1 - loss), 0) for loss in (standing.loss, standing.usual_loss))
        others = "others on such tasks would" if standing.is_paired else "those colleagues usually do"
        own = f"about {own} of {standing.n} shared tasks"
        return f"They agree with a colleague on {own}, where {others} on about {usual}."
    reference, answers, like = COUNTED[standing.against]
    reference = reference or kind.words.team_answer
    own = f"They {kind.words.match} {reference} on {standing.n_right} of {standing.n} {answers}"
    if standing.is_unmatched or not standing.team_loss >= 0:
        return f"{own}."
    return f"{own}, where others on {like} tasks do on about {figure(standing.usual_right, 0)}."


def _reason(action: str, heard: Sequence[Signs], case: Case, crew: Crew) -> Iterator[str]:
    is_accused = action in (REMOVE, RETRAIN)
    has_cause = is_accused and case.habit is not None and (case.habit.is_constant or is_mendable(case, crew))
    if heard:
        yield case.habit.message if has_cause and case.habit else OPENINGS.get(action, "")
    yield from (_counts(case.standings[each], crew.kind) for each in COUNTED if each in case.standings)
    # Other witnesses may have settled what one of them left open.
    yield from (each.note for each in heard if not is_accused or each.behind_z > -inf)
    if case.camp and not is_accused:
        yield f"They are in camp {case.camp}, and are not judged by its view."
    if crew.is_subjective:
        yield "People may rightly differ on this question, so differing is no fault." * (not is_accused)
    elif case.fit and not has_cause and heard[0].behind_z > -inf:
        yield crew.kind.explain(case.fit, crew.peers, action)
    if is_accused and case.habit and case.has_mix_up and not crew.is_subjective:
        yield case.habit.message


def right_against_the_rest(crew: Crew) -> list[bool]:
    """Those who differ from the team, where together they are clearly nearer to the truth than it is."""

    def lead_of(case: Case) -> Standing | None:
        truth, crowd = borne_out_by(case, crew.kind), case.standings.get(CROWD)
        differs = crowd is not None and crowd.excess > limits.BEHIND_Z * crowd.loss_error
        return truth if truth and truth.excess < 0 and differs else None

    found = [None if crew.is_subjective else lead_of(case) for case in crew.cases]
    lead = -sum(each.n * each.excess for each in found if each)
    error = hypot(*(each.n * each.loss_error for each in found if each))
    return [each is not None and lead > limits.CLEARING_Z * error for each in found]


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
