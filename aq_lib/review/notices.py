"""What is new since the last build, and so worth a person's attention. docs/history.md explains the rules."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from math import copysign
from typing import NamedTuple

from .. import limits
from ..checks.problem import Problem
from ..figures import Question, Scope
from ..records import grouped
from ..words import rounded
from .actions import REMOVE
from .changes import Change, changed
from .deliveries import Delivery
from .gates import FAIL, MAX_AGE, PASS
from .history import Judged, Named, Said, is_open
from .summary import CONTROL_CHARACTERS

STATUS, ALERT, WORKER, WARNING = "status_changed", "alert", "worker_named", "input_warning"
MISSING, REFUSED, ACCEPTED = "question_missing", "delivery_refused", "delivery_accepted"
# These findings are notices too, under their own codes.
FINDINGS = ("stale_data", "latest_period_fails")


class Notice(NamedTuple):
    """`subject` tells the things of one code apart."""

    project: str
    question: str
    code: str
    subject: str
    message: str = ""

    @property
    def thing(self) -> tuple[str, ...]:
        """A worker is one person on all questions."""
        return self.project, "" if self.code == WORKER else self.question, self.code, self.subject


@dataclass(frozen=True)
class Standing:
    """What this build says of one question. `judged` starts with the whole project."""

    judged: Sequence[Judged]
    alerts: Sequence[Change] = ()
    named: Sequence[Named] = ()
    labels: Mapping[int, str] = field(default_factory=dict)
    deliveries: Sequence[Delivery] = ()

    @property
    def name(self) -> tuple[str, str]:
        return self.judged[0].scope.project, self.judged[0].scope.question

    @property
    def recorded(self) -> list[Judged]:
        return [each for each in self.judged if each.scope.is_whole_project or each.scope.is_tested]

    def notice(self, code: str, subject: str, text: str) -> Notice:
        return _notice(self.name, code, subject, text)


def _notice(name: tuple[str, str], code: str, subject: str, text: str) -> Notice:
    message = f"{Question(0, *name).subject}: {text}".replace("\n", " ")
    return Notice(*name, code, subject, CONTROL_CHARACTERS.sub(" ", message))


@dataclass(frozen=True)
class Past:
    """Each question's last entry in the history with its time, and when each thing was last told."""

    said: Mapping[tuple[str, str], Sequence[Said]] = field(default_factory=dict)
    said_at: Mapping[tuple[str, str], datetime] = field(default_factory=dict)
    told_at: Mapping[tuple[str, ...], datetime] = field(default_factory=dict)
    # The questions that the last build had, and this one has not.
    gone: Sequence[tuple[str, str]] = ()

    def has_told(self, notice: Notice, now: datetime) -> bool:
        if (when := self.told_at.get(notice.thing)) is None:
            return False
        is_quiet = notice.code == WORKER and now - when < timedelta(limits.QUIET_DAYS)
        # Notices are stored before the history, and a build can be killed between the two.
        return notice.code == ALERT or is_quiet or when > self.said_at.get(notice[:2], datetime.min)


def notices_of(
    questions: Sequence[Standing],
    problems: Sequence[Problem],
    judges: Mapping[int, str],
    past: Past,
    now: datetime,
) -> list[Notice]:
    by_project = grouped((row for rows in past.said.values() for row in rows), lambda row: row.project)
    found = list(_warnings(questions, problems, past))
    found += (
        _notice(name, MISSING, "", "It is no longer in the input, so no gate watches it.")
        for name in past.gone
    )
    for each in questions:
        before = past.said.get(each.name, ())
        found += _status(each, before)
        found += _findings(each, before)
        found += _deliveries(each, past)
        found += _alerts(each, judges)
        found += _workers(each, by_project[each.name[0]])
    return [notice for notice in found if not past.has_told(notice, now)]


def _codes(listed: Iterable[str | None]) -> set[str]:
    return {code for text in listed if text for code in text.split(",")}


def _status(now: Standing, before: Sequence[Said]) -> Iterator[Notice]:
    """Of the tested period. A question that starts with a pass is no news."""
    old = next((row for row in before if row.is_tested), None)
    for judged in (each for each in now.recorded if each.scope.is_tested):
        status, decided_by = judged.card.status, judged.card.decided_by
        where = "" if judged.scope.is_whole_project else f" in {judged.scope.period}"
        if status != (old.status if old else PASS):
            change = f"went from {old.status} to" if old else "is"
        elif old and status == FAIL and decided_by not in (old.decided_by, MAX_AGE):
            change, where = "is still", f"{where}, for a new reason"
        else:
            continue
        why = "" if status == PASS else f" {_reasons(judged)}"
        yield now.notice(STATUS, status, f"The status {change} {status}{where}.{why}")


def _reasons(judged: Judged) -> str:
    """The diagnosis, less what has a notice of its own and did not decide."""
    text = judged.card.diagnosis
    for each in judged.findings:
        text = text.replace(f" {each.diagnosis}", "") if each.code in ("changed", *FINDINGS) else text
    return text


def _deliveries(now: Standing, past: Past) -> Iterator[Notice]:
    """A refusal stands until that delivery is told to be accepted after all."""
    for each in now.deliveries:
        refused, accepted = (
            past.told_at.get((*now.name, code, each.delivery), datetime.min) for code in (REFUSED, ACCEPTED)
        )
        if each.status == FAIL and refused <= accepted:
            yield now.notice(
                REFUSED, each.delivery, f'Delivery "{each.delivery}" is refused. {each.diagnosis}'
            )
        if each.status == PASS and refused > accepted:
            yield now.notice(
                ACCEPTED, each.delivery, f'Delivery "{each.delivery}" is now accepted. {each.diagnosis}'
            )


def _findings(now: Standing, before: Sequence[Said]) -> Iterator[Notice]:
    known = _codes(row.finding_codes for row in before if row.is_tested)
    for scope, _, _, findings in now.recorded:
        for each in findings:
            if scope.is_tested and each.code in FINDINGS and each.code not in known:
                yield now.notice(each.code, scope.period, f"{each.diagnosis} {each.advice}")


def _warnings(questions: Sequence[Standing], problems: Iterable[Problem], past: Past) -> Iterator[Notice]:
    """One about several questions stands under the first."""
    for (code, *_), own in grouped(filter(is_open, problems), lambda each: (each.code, *each[4:6])).items():
        concerned = [each for each in questions if own[0].concerns(*each.name)]
        known = _codes(row.warning_codes for each in concerned for row in past.said.get(each.name, ()))
        if concerned and code not in known:
            effect = ", which blocks a pass" if any(each.blocks_pass for each in own) else ""
            text = " ".join(sorted(each.message for each in own))
            first = min(concerned, key=lambda each: each.name)
            yield first.notice(WARNING, code, f"The input has the warning {code}{effect}. {text}")


def _alerts(now: Standing, judges: Mapping[int, str]) -> Iterator[Notice]:
    """A period's alerts are one thing, or two if some figures got better and others worse."""
    periods: dict[int, Scope] = {each.scope.scope_key: each.scope for each in now.judged}
    by_period = grouped(
        now.alerts, lambda each: (periods[each.scope_key].period_number or 0, each.needs_action)
    )
    for (number, needs_action), own in by_period.items():
        if not _goes_on(own, by_period.get((number - 1, needs_action), ())):
            period = periods[own[0].scope_key]
            (story,) = changed(
                (each._replace(is_unrecovered=False) for each in own), period, periods, now.labels, judges
            )
            subject = period.period if needs_action else f"{period.period} (better)"
            # The status of the tested period has its own notice.
            missed = (
                f" That period fails. {finding.diagnosis}"
                for each in now.judged
                for finding in each.findings
                if each.scope == period and not period.is_tested and finding.code == "failed_gate"
            )
            yield now.notice(ALERT, subject, f"{story.diagnosis}{next(missed, '')} {story.advice}")


def _goes_on(alerts: Iterable[Change], before: Iterable[Change]) -> bool:
    """A step raises alerts until the baseline has followed it. Only a further step is news."""

    def move(alert: Change) -> tuple[object, ...]:
        return alert.comparison, alert.metric, alert.label_key, alert.judge_key, alert.difference > 0

    values = {move(each): each.value for each in before}
    beyond = [
        copysign(1, each.difference) * (each.value - values[move(each)]) - (each.ci_high - each.ci_low) / 2
        for each in alerts
        if move(each) in values
    ]
    return bool(beyond) and rounded(max(beyond)) <= 0


def _workers(now: Standing, before: Iterable[Said]) -> Iterator[Notice]:
    known = {pair for row in before for pair in json.loads(row.named_workers or "{}").items()}
    for worker, action, reason, _ in now.named:
        if not known & {(worker, action), (worker, REMOVE)}:
            text = f'Worker "{worker}" now has the action {action}. {reason}'
            yield now.notice(WORKER, f"{action} {worker}", text)
