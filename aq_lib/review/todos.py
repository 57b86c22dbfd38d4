"""What to do this week, the most urgent first."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isnan, nan
from typing import NamedTuple

from ..checks.problem import Problem
from ..figures import Scope
from ..records import grouped
from ..settings import Settings
from ..words import counted, rounded, some_names
from .actions import REMOVE, RETRAIN
from .changes import Change
from .costs import money
from .deliveries import Delivery
from .gates import FAIL

# Controls come before the workers, who are judged by them.
URGENCY = {
    **{"mend_input": 1, "hold_labels": 2, "check_controls": 3, "remove_workers": 4, "retrain_workers": 5},
    **{
        "refuse_deliveries": 1.5,
        "lift_hold": 2.5,
        "look_into_change": 6,
        "weak_slice": 7,
        "send_expert_audit": 8,
        "send_relabel": 9,
        "send_comparison": 9,
    },
    **{"flagged_workers": 10, "send_worker_review": 11, "send_reannotation": 12},
}
ABOUT_WORKERS = {
    REMOVE: "Read the answers of those who seem to guess, and decide whether they stay",
    RETRAIN: "Retrain those who are behind",
    "flagged": "Talk to those whose only sign is a red flag",
}
ABOUT_QUEUES = {
    "expert_audit": ("Have an expert label {}, to measure the labels that ship.", "task"),
    "relabel": ("Send {} out for another vote, starting with the label most in doubt.", "task"),
    "worker_review": ("Review {} of workers who cannot be judged yet.", "answer"),
    "reannotation": ("Have {} labelled again, to see whether the labels hold.", "older task"),
}
FOR_REVIEWERS = {"expert_audit": ("Have a reviewer accept or reject {}, drawn at random.", "task")}


class Todo(NamedTuple):
    """`n` is its size, in workers, tasks or rows. One about a whole form has no question."""

    code: str
    n: int
    todo: str
    question: str | None = None
    cost: float = nan


class Person(NamedTuple):
    """A worker over all of a project's questions."""

    worker_id: str
    n_votes: int
    action: str
    is_flagged: bool = False
    project: str = "default"


class SuspectControl(NamedTuple):
    task_id: str
    accuracy: float
    question_key: int = 1


class Queued(NamedTuple):
    queue: str
    n: int
    project: str = "default"
    question: str = "label"


def in_order(todos: Iterable[Todo]) -> list[Todo]:
    return sorted(todos, key=lambda each: (URGENCY[each.code], -each.n, each.question or "", each.todo))


def mend_input(blocking: Iterable[Problem]) -> Iterator[Todo]:
    return (
        Todo("mend_input", each.n_rows, f"Check how the input is read. {each.message}") for each in blocking
    )


def held(failing: Sequence[Scope]) -> list[Scope]:
    """Of one question's scopes that fail. An older period stays with a whole project that does not."""
    whole = [scope for scope in failing if scope.is_whole_project]
    periods = [
        scope
        for scope in failing
        if not scope.is_whole_project and (whole or scope.is_recent or scope.is_tested)
    ]
    return [scope for scope in whole if scope.is_tested] or periods


def hold_labels(scopes: Sequence[Scope]) -> Iterator[Todo]:
    if n := sum(scope.n_tasks for scope in scopes):
        source = (
            "" if scopes[0].is_whole_project else f" from {some_names([scope.period for scope in scopes])}"
        )
        yield Todo("hold_labels", n, f"Hold back the labels of {n:,} tasks{source}.")


def lift_hold(scope: Scope, next_step: str | None) -> Iterator[Todo]:
    if next_step:
        yield Todo("lift_hold", scope.n_tasks, next_step)


def refuse_deliveries(deliveries: Iterable[Delivery]) -> Iterator[Todo]:
    if names := [each.delivery for each in deliveries if each.status == FAIL and each.is_tested]:
        text = f"Refuse each delivery that misses its limit ({len(names)}): {some_names(names)}."
        yield Todo("refuse_deliveries", len(names), text)


def check_controls(suspects: Sequence[SuspectControl]) -> Iterator[Todo]:
    if names := [
        each.task_id for each in sorted(suspects, key=lambda each: (rounded(each.accuracy), each.task_id))
    ]:
        text = (
            f"Check the label of each control that the crowd contradicts ({len(names)}): {some_names(names)}."
        )
        yield Todo("check_controls", len(names), text)


def talk_to_workers(people: Iterable[Person]) -> Iterator[Todo]:
    """Each stands once, and the busiest first."""
    ordered = sorted(people, key=lambda each: (-each.n_votes, each.worker_id))
    by_subject = grouped(
        ordered, lambda each: each.action if each.action in ABOUT_WORKERS else each.is_flagged and "flagged"
    )
    for subject, words in ABOUT_WORKERS.items():
        if names := [each.worker_id for each in by_subject[subject]]:
            yield Todo(f"{subject}_workers", len(names), f"{words} ({len(names)}): {some_names(names)}.")


def look_into_changes(alerts: Iterable[Change], periods: Mapping[int, Scope]) -> Iterator[Todo]:
    pressing = (
        each
        for each in alerts
        if each.needs_action and (each.is_unrecovered or periods[each.scope_key].is_recent)
    )
    for (key, cause), own in grouped(pressing, lambda each: (each.scope_key, each.cause)).items():
        what = (
            "a model changed"
            if cause == "judge"
            else "the answers shifted"
            if all(each.is_level for each in own)
            else "quality fell"
        )
        people = min((f" {each.people}" for each in own if each.people), default="")
        yield Todo(
            "look_into_change", periods[key].n_tasks, f"Find out why {what} in {periods[key].period}.{people}"
        )


def look_into_slices(weak: Iterable[Scope]) -> Iterator[Todo]:
    for scope in {each.scope_key: each for each in weak}.values():
        name = f'{scope.slice} "{scope.slice_value}"'
        text = f"Look into {name} ({scope.n_votes} votes), which is clearly weaker than the rest."
        yield Todo("weak_slice", scope.n_votes, text)


def prices_of(settings: Settings, questions: Sequence[Scope]) -> dict[str, float]:
    """Of one task in each queue. One that is labelled again gets its usual votes."""
    vote, expert = settings.price("vote"), settings.price("expert_label")
    n_votes = max(each.n_votes / max(each.n_tasks, 1) for each in questions)
    of_votes = {"relabel": vote, "comparison": vote, "reannotation": vote * n_votes}
    return of_votes | {"expert_audit": expert, "worker_review": expert}


def send_queues(
    queued: Sequence[Queued], prices: Mapping[str, float] | None = None, is_reviewed: bool = False
) -> Iterator[Todo]:
    """A task is sent out whole, so only the pairs to compare are listed by question."""

    def todo(queue: str, n: int, text: str, question: str | None = None) -> Todo:
        cost = n * (prices or {}).get(queue, nan)
        if isnan(cost):
            return Todo(f"send_{queue}", n, text, question)
        return Todo(f"send_{queue}", n, f"{text} That costs {money(cost)}.", question, cost)

    for queue, (words, noun) in (ABOUT_QUEUES | (FOR_REVIEWERS if is_reviewed else {})).items():
        if n := sum(each.n for each in queued if each.queue == queue):
            yield todo(queue, n, words.format(counted(n, noun, f"{noun}s")))
    for each in queued:
        if each.queue == "comparison":
            yield todo(
                each.queue,
                each.n,
                f"Compare {each.n} pairs again, to settle the ranks in doubt.",
                each.question,
            )
