"""What is news, at the edges of each rule and over thirty nights that run on the library alone."""

from datetime import datetime, timedelta

import duckdb
import pytest

import programme
from aq_lib.checks.problem import DOUBT, HINT, WARNING, Problem
from aq_lib.engines import engine_for
from aq_lib.figures import Estimate, Finding, Scope
from aq_lib.review.changes import Change, Measure, Period, Watched, changes_of
from aq_lib.review.gates import age_gate, status_of
from aq_lib.review.history import Judged, Named, Said, said_of
from aq_lib.review.notices import Notice, Past, Standing, notices_of
from aq_lib.review.summary import Card
from aq_lib.settings import Build, Settings
from aq_lib.stats.intervals import wilson
from aq_lib.steps.history import parts_to_keep

NOW = datetime(2026, 3, 1)
NAME = ("default", "label")


def judged(status="pass", findings=(), **scope):
    codes = ",".join(findings) or None
    card = Card(scope.get("scope_key", 1), status, "controls", "Why.", "Do.", codes)
    return Judged(Scope(**scope), card, None, [Finding(code, "It is so.", "Act.") for code in findings])


def period(number, status="pass", is_tested=False):
    return judged(
        status, scope_key=number + 1, period=f"p{number}", period_number=number, is_tested=is_tested
    )


def told(now, *before, problems=(), told_at=None):
    said = {row[:2]: [each for each in before if each[:2] == row[:2]] for row in before}
    past = Past(said, dict.fromkeys(said, NOW - timedelta(1)), told_at or {})
    return notices_of(now if isinstance(now, list) else [now], problems, {}, past, NOW)


def subjects(notices):
    return [each.subject for each in notices]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (None, "pass", None),
        (None, "fail", "The status is fail. Why."),
        ("fail", "fail", None),
        ("pass", "inconclusive", "The status went from pass to inconclusive. Why."),
        ("fail", "pass", "The status went from fail to pass."),
    ],
)
def test_a_status_is_news_when_it_changes(old, new, words):
    found = told(Standing([judged(new)]), *([Said(status=old)] if old else []))
    assert [each.message for each in found] == ([f'Project "default": {words}'] if words else [])


@pytest.mark.parametrize(
    ("status", "old", "new", "n"),
    [
        ("fail", "max_age_days", "fleiss_kappa", 1),
        ("fail", "fleiss_kappa", "fleiss_kappa", 0),
        ("fail", "fleiss_kappa", "max_age_days", 0),
        ("inconclusive", "thin_evidence", "fleiss_kappa", 0),
    ],
)
def test_a_new_reason_to_fail_is_news(status, old, new, n):
    now = judged(status)
    now = now._replace(card=now.card._replace(decided_by=new))
    found = told(Standing([now]), Said(status=status, decided_by=old))
    assert [each.message for each in found] == [
        'Project "default": The status is still fail, for a new reason. Why.'
    ] * n


def test_an_alert_says_that_its_period_fails_where_no_status_does():
    failed = judged("fail", ["failed_gate"], scope_key=2, period="p1", period_number=1, is_tested=False)
    (found,) = told(Standing([judged(), failed], [alert(1, 0.5)]))
    assert "That period fails. It is so." in found.message


def test_a_question_that_leaves_the_input_is_told_once():
    session, stored = duckdb.connect(), {}
    engine = engine_for(session)
    for day, projects in enumerate(["ab", "a", "a"], 1):
        columns = session.table("history").columns if stored else ()
        build = Build(str(day), f"2026-01-0{day}", history_columns=columns, **stored)
        for part in parts_to_keep(
            engine, build, [Standing([judged(project=each)]) for each in projects], (), {}
        ):
            rows = engine.write(part)
            rows.insert_into(part.name) if part.name in stored else rows.create(part.name)
            stored[part.name] = part.name
    found = session.sql("select build_id, project, code from notices").fetchall()
    assert found == [("2", "b", "question_missing")]


def test_the_tested_period_is_compared_with_the_one_tested_before():
    now = Standing([judged("fail", is_tested=False), period(1), period(2, is_tested=True)])
    assert told(now, Said(is_tested=False), Said(period="p1")) == []
    (found,) = told(now, Said(is_tested=False), Said(period="p1", status="fail"))
    assert found.message.endswith("from fail to pass in p2.")


def test_a_finding_is_told_when_it_starts():
    now = Standing([judged(findings=["stale_data", "rare_class", "latest_period_fails"])])
    assert [each.code for each in told(now, Said())] == ["stale_data", "latest_period_fails"]
    assert told(now, Said(finding_codes="latest_period_fails,stale_data")) == []


def test_a_warning_is_told_once_for_all_that_it_concerns():
    both = [Standing([judged(project=name)]) for name in "ba"]
    problems = [
        Problem("stray_times", DOUBT, "One.\nTwo\x1b.", blocks_pass=True),
        Problem("missing_ids", WARNING, "Ids.", project="b"),
        Problem("repeated_answers", WARNING, "", is_accepted=True),
        Problem("numeric_scale", HINT, ""),
    ]
    found = told(both, problems=problems)
    assert [(each.project, each.subject) for each in found] == [("a", "stray_times"), ("b", "missing_ids")]
    assert found[0].message.endswith("stray_times, which blocks a pass. One. Two .")
    assert told(both, said_of(both[0].judged[0], problems, ()), problems=problems) == []
    assert subjects(told(both, said_of(both[1].judged[0], problems, ()), problems=problems)) == [
        "missing_ids"
    ]


@pytest.mark.parametrize(
    ("old", "new", "days_ago", "is_news"),
    [
        (None, "retrain", None, True),
        ("retrain", "retrain", 100, False),
        ("retrain", "remove", None, True),
        ("remove", "retrain", None, False),
        (None, "retrain", 29.9, False),
        (None, "retrain", 30, True),
    ],
)
def test_a_worker_is_news_when_newly_named_or_more_gravely(old, new, days_ago, is_news):
    before = said_of(judged(question="other"), (), [Named('a"b', old)] if old else [])
    thing = Notice("default", "other", "worker_named", f'{new} a"b').thing
    when = {thing: NOW - timedelta(days_ago)} if days_ago else {}
    assert len(told(Standing([judged()], named=[Named('a"b', new)]), before, Said(), told_at=when)) == is_news


def alert(number, value, difference=-0.2, metric="fleiss_kappa"):
    ends = {"ci_low": difference - 0.1, "ci_high": difference + 0.1}
    given = {"value": value, "difference": difference, "is_alert": True, "cause": "drift", "phrase": metric}
    return Change(metric=metric, scope_key=number + 1, **given, **ends)


@pytest.mark.parametrize(
    ("alerts", "expected"),
    [
        ([alert(1, 0.5), alert(1, 0.5, metric="accuracy")], ["p1"]),
        ([alert(1, 0.5), alert(2, 0.4), alert(3, 0.5)], ["p1"]),
        ([alert(1, 0.5), alert(2, 0.39)], ["p1", "p2"]),
        ([alert(1, 0.5), alert(2, 0.5, metric="accuracy")], ["p1", "p2"]),
        ([alert(1, 0.5), alert(3, 0.5)], ["p1", "p3"]),
        ([alert(1, 0.5), alert(2, 0.9, 0.2)], ["p1", "p2 (better)"]),
    ],
)
def test_one_step_is_one_alert(alerts, expected):
    now = Standing([judged(), period(1), period(2), period(3)], alerts)
    assert subjects(found := told(now)) == expected
    assert told(now, Said(), told_at={each.thing: NOW - timedelta(1000) for each in found}) == []


@pytest.mark.parametrize(("hours_ago", "n"), [(23, 0), (24, 1)])
def test_what_a_killed_build_told_is_not_told_again(hours_ago, n):
    when = {(*NAME, "status_changed", "fail"): NOW - timedelta(hours=hours_ago)}
    assert len(told(Standing([judged("fail")]), Said(), told_at=when)) == n


def standing_on(night):
    """The programme, judged by its controls alone."""
    rows = programme.votes_until(night).dropna(subset="control_label")
    days = (
        (rows["label"] == rows["control_label"]).groupby(rows["submitted_at"].str[:10]).agg(["mean", "size"])
    )
    newest = datetime.fromisoformat(rows["submitted_at"].max() + "Z").timestamp()
    age = age_gate(1, newest, str(programme.morning_after(night).date()), programme.MAX_AGE_DAYS)
    found, periods, alerts = [judged(is_tested=False)], [], []
    for number, (day, share, n) in enumerate(days.itertuples(), 1):
        low, high, is_last = wilson(share, n, -1.96), wilson(share, n, 1.96), number == len(days)
        is_stale = is_last and age.status == "fail"
        status = "fail" if is_stale else status_of(Estimate(share, low, high), 0.8)
        place = {"scope_key": number + 1, "period": day, "period_number": number, "is_tested": is_last}
        found.append(judged(status, ["stale_data"] * is_stale, n_tasks=n, n_votes=n, **place))
        measure = Measure(share, n, share - low, high - share)
        now = Period(found[-1].scope, {Watched("vote_vs_control", "accuracy"): measure})
        alerts += (
            (each for each in changes_of(now, periods[-4:], Settings()) if each.is_alert) if periods else ()
        )
        periods.append(now)
    return Standing(found, alerts)


def test_thirty_nights_give_an_entry_for_each_good_build_and_a_notice_for_each_event():
    """A killed build has stored its notices, at worst. scheduling/ plays some of these nights through dbt."""
    session, stored = duckdb.connect(), {}
    engine = engine_for(session)
    for night in (each for each in programme.NIGHTS if each != programme.BAD_FILE):
        columns = session.table("history").columns if stored else ()
        build = Build(str(night), str(programme.morning_after(night)), history_columns=columns, **stored)
        for part in parts_to_keep(engine, build, [standing_on(night)], (), {}):
            if night != programme.KILLED or part.name == "notices":
                rows = engine.write(part)
                rows.insert_into(part.name) if part.name in stored else rows.create(part.name)
                stored[part.name] = part.name
    entries = session.sql("select build_id::int, count(*) from history group by 1 order by 1").fetchall()
    assert entries == [(n, 2) for n in programme.NIGHTS if n not in (programme.BAD_FILE, programme.KILLED)]
    assert session.sql("select build_id::int, code, subject from notices order by all").fetchall() == [
        (programme.DROP, "alert", "2026-01-26"),
        (programme.DROP, "status_changed", "fail"),
        (programme.LAST_WORK + programme.MAX_AGE_DAYS, "stale_data", "2026-01-30"),
    ]
