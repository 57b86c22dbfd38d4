"""Deliveries, further checks and costs, as docs/deliveries.md states them."""

from datetime import datetime
from math import inf, nan

import numpy as np
import pytest
from rule_cases import built_in, estimate, figures, gate
from scipy import stats

from aq_lib.figures import ClassCheck, Finding, Reviewed, Scope, UnauditedPart, Unchecked
from aq_lib.review import costs, deliveries, further_checks, gates, status, todos
from aq_lib.review.costs import Option
from aq_lib.review.deliveries import Delivery
from aq_lib.review.further_checks import Need
from aq_lib.review.history import Judged
from aq_lib.review.notices import Past, Standing, notices_of
from aq_lib.review.summary import Card
from aq_lib.settings import Limit

Z, PASS, FAIL, OPEN = 1.96, "pass", "fail", "inconclusive"
PROJECT = Scope(n_tasks=1_000_000, n_votes=1_000_000)
DELIVERY = PROJECT._replace(scope_key=2, slice="aq_deliveries", slice_value="north")
AWAITED = built_in("shipped_accuracy", OPEN, threshold=0.8, value=nan)


def audited(value, n, scope=PROJECT, own=(), is_built_in=False, **given):
    reach = Z * (0.16 / n) ** 0.5
    found = estimate(value, value - reach, value + reach, n)
    ends = {"ci_low": found.ci_low, "ci_high": found.ci_high, "is_built_in": is_built_in}
    judged = gate("shipped_accuracy", gates.status_of(found, 0.8), 0.8, value, **ends)
    return figures(scope, shipped_accuracy=found, gates=[judged, *own], **given)


def need(known, hold=None):
    return further_checks.need_of(known, status.decision_of(known, (), hold), hold, Z, AWAITED).n_to_check


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([], {"shipped_accuracy", "control_accuracy", "fleiss_kappa"}),
        ([Limit("acceptance_rate", 0.9)], {"acceptance_rate"}),
        ([Limit("control_accuracy", 0.9), Limit("consistency", 0.9)], {"control_accuracy"}),
        (
            [Limit("judge_accuracy", 0.9), Limit("fleiss_kappa", None)],
            {"shipped_accuracy", "control_accuracy"},
        ),
    ],
)
def test_a_contract_decides_alone_if_a_deliverys_own_answers_show_it(given, expected):
    applied = deliveries.delivery_limits(gates.applied_limits(given, [Scope()], {})[1])
    assert {each.limit.name for each in applied} == expected
    measured = deliveries.deciding_metrics(given, [Scope()])
    assert {gates.catalogue.gate_rules()[name][:2] for name in expected} <= measured


@pytest.mark.parametrize(("is_built_in", "expected"), [(True, OPEN), (False, PASS)])
def test_a_missed_class_holds_back_only_the_built_in_limit(is_built_in, expected):
    known = audited(0.95, 200, DELIVERY, is_built_in=is_built_in, classes=[ClassCheck(2, 8, 0, 0, 0.3)])
    assert deliveries.judged_delivery(known, (), Z)[0].status == expected


def test_a_doubt_about_the_input_holds_a_delivery_and_asks_for_no_checks():
    row, _ = deliveries.judged_delivery(audited(0.95, 200, DELIVERY), ["stray_times"], Z)
    assert (row.status, row.decided_by, row.n_to_check) == (OPEN, "stray_times", 0)


@pytest.mark.parametrize(("n_tasks", "expected"), [(1_000_000, 105), (106, 105), (40, 40), (0, 0)])
def test_the_first_audit_does_not_grow_with_the_project(n_tasks, expected):
    assert need(figures(Scope(n_tasks=n_tasks))) == expected


@pytest.mark.parametrize("value", [0.6, 0.72, 0.88, 1])
def test_a_decided_audit_needs_no_more(value):
    assert need(audited(value, 100)) == need(audited(value, 100, DELIVERY)) == 0


@pytest.mark.parametrize("value", [0.74, 0.78, 0.8, 0.85])
def test_the_checks_that_are_asked_for_decide_a_little_more_often_than_not(value):
    more, rng = need(audited(value, 100)), np.random.default_rng(0)
    truth = rng.normal(value, 0.04, 100_000)
    after = (100 * value + more * rng.normal(truth, 0.4 / more**0.5)) / (100 + more)
    assert (abs(after - 0.8) > Z * 0.4 / (100 + more) ** 0.5).mean() == pytest.approx(0.55, abs=0.01)


@pytest.mark.parametrize(
    ("n", "value", "expected"), [(1999, 0.8, 5000), (2000, 0.8, None), (2000, 0.8174, 200), (100, 0.8783, 10)]
)
def test_a_figure_is_too_near_only_after_a_large_audit(n, value, expected):
    known = audited(value, n)
    assert need(known) == expected
    found = list(further_checks.too_near(known, Need(expected, gate="shipped_accuracy")))
    assert len(found) == (expected is None)


def test_a_small_delivery_is_decided_by_checking_at_most_the_rest():
    assert 0 < need(audited(0.8, 100, DELIVERY._replace(n_tasks=150))) < 50
    assert need(audited(0.8, 100, PROJECT._replace(n_tasks=150))) == 50
    assert need(audited(0.8, 150, PROJECT._replace(n_tasks=150))) is None


def test_an_error_is_limited_to_either_side():
    one, other = (
        gate("position_bias", OPEN, 0.1, side * 0.08, ci_low=low, ci_high=high, is_upper_limit=True)
        for side, low, high in [(1, 0.04, 0.12), (-1, -0.12, -0.04)]
    )
    assert further_checks.more_checks(one, 100, inf, Z) == further_checks.more_checks(other, 100, inf, Z)


def test_a_hold_asks_for_its_checks_after_the_gate_has_passed():
    assert need(audited(0.95, 100), Finding("unchecked_class", "", "", 600)) == 600
    part = UnauditedPart("period", "2", rate=0.0003)
    assert need(audited(0.95, 100, unaudited_share=0.5, unaudited_parts=[part])) == 150


def test_a_limit_on_reviews_asks_for_reviews_and_no_expert():
    known = figures(PROJECT, gates=[gate("acceptance_rate", OPEN, 0.8, nan)], reviewed=Reviewed())
    found = further_checks.need_of(known, status.decision_of(known), None, Z, AWAITED)
    assert found[:2] == (105, True)


@pytest.mark.parametrize(
    ("n_audited", "wanted", "expected"),
    [(0, [0, 0], [7]), (0, [0, 3], [3]), (50, [0, None], []), (50, [], [7])],
)
def test_checks_are_bought_for_the_deliveries(n_audited, wanted, expected):
    known = figures(shipped_accuracy=estimate(0.8, n=n_audited))
    found = deliveries.with_deliveries(known, Need(7), [Need(n) for n in wanted])
    assert [each.n_to_check for each in found] == expected


@pytest.mark.parametrize(
    ("now", "refused_on", "accepted_on", "expected"),
    [
        (FAIL, None, None, "delivery_refused"),
        (FAIL, 1, None, None),
        (FAIL, 1, 2, "delivery_refused"),
        (PASS, None, None, None),
        (PASS, 1, None, "delivery_accepted"),
        (PASS, 1, 2, None),
        (OPEN, 1, None, None),
    ],
)
def test_a_refusal_is_told_once_and_so_is_its_end(now, refused_on, accepted_on, expected):
    days = {"delivery_refused": refused_on, "delivery_accepted": accepted_on}
    told = {("default", "label", code, "north"): datetime(2026, 1, day) for code, day in days.items() if day}
    past = Past({}, {("default", "label"): datetime(2026, 1, 3)}, told)
    standing = Standing(
        [Judged(Scope(), Card(1, PASS, "", "", ""))], deliveries=[Delivery(delivery="north", status=now)]
    )
    found = notices_of([standing], (), {}, past, datetime(2026, 1, 4))
    assert [each.code for each in found] == ([expected] if expected else [])


PLAN = [Option(1, 0.8, 1), Option(2, 0.8, 2), Option(3, stats.binom.sf(1, 3, 0.8), 2.32)]
MEANS = [Option(1, 0.2, reference="icc"), Option(2, 1 / 3, reference="icc")]


@pytest.mark.parametrize(
    ("options", "target", "prices", "words"),
    [
        (PLAN, 0.8, (0.05, 1), "to 80% right is 1 vote a task, for 0.05 a task."),
        (PLAN, 0.896, (0.05, 1), "up to 3 votes a task, stopping once the verdict is settled"),
        (PLAN, 0.896, (0.05, 0.116), "which buys 2.3 on average, for 0.116 a task."),
        (PLAN, 0.896, (0.05, 0.115), "is an expert's label for 0.115 a task, since votes would cost 0.116."),
        (PLAN, 0.897, (), "More votes cannot reach 89.7% right: up to 3 give 89.6%."),
        (MEANS, 0.9, (0.1,), "a reliability of 0.90 is 36 votes a task, for 3.60 a task."),
        ([MEANS[0]._replace(value=0.0099)], 0.9, (), "cannot reach"),
    ],
)
def test_the_cheapest_way_is_one_sentence(options, target, prices, words):
    assert words in costs.cheapest_way(options, target, *prices)


def test_a_queues_todo_has_its_cost_if_that_has_a_price():
    settings = costs.Settings(costs={"vote": 0.05})
    queued = [todos.Queued(name, 100) for name in ("expert_audit", "relabel", "reannotation")]
    found = list(todos.send_queues(queued, todos.prices_of(settings, [Scope(n_tasks=10, n_votes=30)])))
    assert [each.cost for each in found] == pytest.approx([nan, 5, 15], nan_ok=True)
    assert ["That costs" in each.todo for each in found] == [False, True, True]


def test_the_last_open_task_is_asked_for_when_the_reviewed_answers_round_to_all_tasks():
    own = figures(
        Scope(2, slice="aq_deliveries", n_tasks=200),
        gates=[gate("acceptance_rate", "inconclusive", 0.8, 0.8, ci_low=0.798, ci_high=0.802)],
        reviewed=Reviewed(2, 995, 996),
        unchecked=Unchecked(200, 1),
    )
    assert deliveries.judged_delivery(own, (), 1.96)[0].n_to_check == 1
