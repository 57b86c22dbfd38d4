"""Whether the experts, the controls and each judge answer in the words that people use."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .. import limits
from ..checks.labels import is_foreign
from ..checks.problem import DOUBT, WARNING, Problem
from .marks import Use

# A judge is "judge " and its id. ACCEPTED are control labels that list several answers.
PEOPLE, EXPERT, CONTROL, ACCEPTED = "", "expert", "control", "accepted"
TRANSLATE = "Say what they mean with answers in aq_questions, as in answers: {1: spam, 0: fine}."
IN_PART = {
    CONTROL: "so all answers to those controls count as wrong. If it means that the task is no control, "
    "list it in aq_missing_labels. Otherwise translate it with answers in aq_questions.",
    EXPERT: "so all those tasks count as wrong. Translate it with answers in aq_questions or, if it is a "
    "class of its own, declare the classes in aq_labels.",
}


class Mismatch(NamedTuple):
    """How a source's answers differ from people's. One that `is_apart` cannot be scored against them."""

    n: int
    example: str
    is_apart: bool
    # For a scale: the two ranges, in words.
    ranges: str = ""


def other_words(people: Sequence[Use], given: Sequence[Use], is_judge: bool) -> Mismatch | None:
    """One label that no worker gives can be a class that they all miss, unless it is a judge's."""
    known = {use.match.label_key for use in people if use.n}
    foreign = [
        use for use in given if use.n and use.match.label_key not in known and not use.match.is_declared
    ]
    n, n_given = sum(use.n for use in foreign), sum(use.n for use in given)
    is_apart = (
        n >= limits.MIN_APART_ROWS
        and n > limits.MIN_APART_SHARE * n_given
        and (is_judge or len({use.match.label_key for use in foreign}) > 1)
    )
    # Words that take the place of some of people's are another coding too, though the rest may match.
    used = {use.match.label_key for use in given if use.n}
    n_replaced = sum(use.n for use in people if use.match.label_key not in used)
    is_apart |= (
        is_foreign(n, n_given) and is_foreign(n_replaced, sum(use.n for use in people)) and len(used) > 1
    )
    if known and (is_apart or is_foreign(n, n_given)):
        return Mismatch(n, min(use.match.label for use in foreign), is_apart)
    return None


def problem_of(source: str, found: Mismatch) -> Problem:
    role, _, judge = source.partition(" ")
    subject = f'The answers of the judge "{judge}"' if judge else f"The {role} labels"
    if found.ranges:
        fate = "are set aside" if found.is_apart else "may be on another scale"
        message = (
            f"{subject} {found.ranges}, so they {fate}. Put them on one scale. If they are, give its ends as "
            "min and max in aq_questions."
        )
    elif found.is_apart:
        message = (
            f'{subject}, such as "{found.example}", are in other words than the workers use, and are set '
            f"aside. {TRANSLATE}"
        )
    elif judge:
        message = f'No worker ever gives the label "{found.example}" of the judge "{judge}". {TRANSLATE}'
    else:
        message = f'No worker ever gives the {role} label "{found.example}", {IN_PART[role]}'
    if not found.ranges and re.search("[,;]", found.example):
        message += " If it lists several options, write them with the workers' separator."
    # The workers' figures do not depend on a judge, which may well have an answer such as "unsure".
    severity = WARNING if judge and not found.is_apart and not found.ranges else DOUBT
    return Problem(f"{role}_label_unused", severity, message, found.n)
