"""Gates, statuses and evidence, as docs/gates.md states them."""

import re
from datetime import UTC, datetime
from math import nan

import pandas as pd
import pytest
from rule_cases import built_in, estimate, figures, gate

from aq_lib.figures import ClassMix, Estimate, Finding, Gate, Label, Scope
from aq_lib.review import findings, gates, metrics, status
from aq_lib.review.gates import Applied
from aq_lib.settings import Limit

PASS, FAIL, OPEN = "pass", "fail", "inconclusive"
KAPPA, AUDIT = ("votes", "fleiss_kappa", None), ("best_vs_expert", "accuracy", None)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (0.8, 0.9, PASS),
        (0.7999, 0.9, OPEN),
        (0.7, 0.8, OPEN),
        (0.7, 0.7999, FAIL),
        (nan, nan, OPEN),
        (0.1 + 0.7, 0.9, PASS),
    ],
)
def test_the_whole_interval_decides_a_lower_limit(low, high, expected):
    assert gates.status_of(Estimate(0.8, low, high), 0.8) == expected


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (-0.1, 0.1, PASS),
        (0, 0.1001, OPEN),
        (-0.1001, 0, OPEN),
        (0.1, 0.2, OPEN),
        (0.1001, 0.2, FAIL),
        (-0.2, -0.1, OPEN),
        (-0.2, -0.1001, FAIL),
        (nan, nan, OPEN),
    ],
)
def test_an_upper_limit_holds_to_either_side(low, high, expected):
    assert gates.status_of(Estimate(0, low, high), 0.1, is_upper_limit=True) == expected


CHOICE = {"shipped_accuracy": 0.8, "control_accuracy": 0.8, "fleiss_kappa": 0.4, "consistency": 0.9}


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        (Scope(), CHOICE),
        (Scope(kind="pairwise"), CHOICE | {"rank_reliability": 0.7}),
        (Scope(is_ordered=True), CHOICE | {"ordinal_alpha": 0.5}),
        (
            Scope(kind="rating"),
            {"shipped_closeness": 0.6, "control_closeness": 0.5, "ordinal_alpha": 0.5, "icc_of_mean": 0.7},
        ),
        (
            Scope(kind="multi_select"),
            {"shipped_micro_f1": 0.8, "control_micro_f1": 0.8, "jaccard_alpha": 0.4},
        ),
        (
            Scope(kind="spans"),
            {"shipped_span_f1": 0.8, "control_span_f1": 0.8, "span_f1": 0.6, "overlap_f1": 0.7},
        ),
    ],
)
def test_each_kind_has_its_built_in_limits(scope, expected):
    assert {
        each.limit.name: each.limit.threshold for each in gates.applied_limits([], [scope], {})[1]
    } == expected


def own_limits(*given):
    questions = [Scope(1, 1, "a"), Scope(2, 2, "b"), Scope(3, 3, "b", "stars", "rating")]
    labels = {
        1: [Label(7, "Spam", "spam"), Label(8, "ham", "ham")],
        2: [Label(9, "US", "US"), Label(10, "us", "us")],
    }
    return {
        (key, limit.name, limit.label, label_key): limit.threshold
        for key, own in gates.applied_limits(given, questions, labels).items()
        for limit, label_key in own
        if not limit.is_built_in
    }


def test_a_narrower_limit_overrides_a_wider_one_and_skips_kinds_without_the_metric():
    found = own_limits(Limit("fleiss_kappa", 0.6), Limit("fleiss_kappa", 0.5, project="b"))
    assert found == {(1, "fleiss_kappa", None, None): 0.6, (2, "fleiss_kappa", None, None): 0.5}


def test_a_limit_that_fits_no_question_stays_in_sight():
    assert own_limits(Limit("fleiss_kappa", 0.6, question="stars")) == {(3, "fleiss_kappa", None, None): 0.6}
    assert own_limits(Limit("expert_recall", 0.9, "eggs", "a")) == {(1, "expert_recall", "eggs", None): 0.9}


def test_a_limit_on_a_label_matches_as_labels_do():
    found = own_limits(Limit("expert_recall", 0.9, " SPAM"), Limit("expert_recall", 0.7, "ham"))
    assert found == {(1, "expert_recall", "Spam", 7): 0.9, (1, "expert_recall", "ham", 8): 0.7}


def test_null_switches_a_built_in_limit_off():
    found = gates.applied_limits([Limit("consistency", None)], [Scope()], {})[1]
    assert {each.limit.name for each in found} == CHOICE.keys() - {"consistency"}


def test_a_gate_carries_the_figures_of_its_label():
    limit = Applied(Limit("expert_recall", 0.9, "spam"), 2)
    found = gates.gates_of(Scope(5), [limit], {("verdict_vs_expert", "recall", 2): estimate(0.7, 0.6, 0.8)})
    assert found == [
        Gate("expert_recall:spam", FAIL, 0.9, 0.7, 0.6, 0.8, None, "verdict_vs_expert", scope_key=5)
    ]


def test_the_limit_on_an_error_is_an_upper_one():
    (found,) = gates.gates_of(
        Scope(), [Applied(Limit("tie_rate", 0.1))], {("votes", "tie_rate", None): estimate(0.05)}
    )
    assert (found.status, found.is_upper_limit) == (PASS, True)


@pytest.mark.parametrize(
    ("limit", "estimates", "reason"),
    [
        (Limit("fleiss_kappa", 0.4), {}, "this kind of question has no such metric"),
        (Limit("fleiss_kappa", 0.4), {KAPPA: Estimate(null_reason="one vote")}, "one vote"),
        # The figure of all labels together must not stand in for that of an unknown one.
        (Limit("fleiss_kappa", 0.4, "eggs"), {KAPPA: estimate(0.9)}, "no data for this label"),
    ],
)
def test_a_limit_without_data_is_inconclusive_and_a_built_in_one_is_dropped(limit, estimates, reason):
    limits = [Applied(Limit("consistency", 0.9, is_built_in=True)), Applied(limit)]
    assert [(each.status, each.null_reason) for each in gates.gates_of(Scope(), limits, estimates)] == [
        (OPEN, reason)
    ]


@pytest.mark.parametrize(("n_classes", "expected"), [(1, OPEN), (2, PASS)])
def test_consistency_says_nothing_of_a_single_class(n_classes, expected):
    limits = [Applied(Limit("consistency", 0.9)), Applied(Limit("fleiss_kappa", 0.4))]
    estimates = {("votes", "consistency", None): estimate(1), KAPPA: estimate(1)}
    assert [each.status for each in gates.gates_of(Scope(n_classes=n_classes), limits, estimates)] == [
        expected,
        PASS,
    ]


@pytest.mark.parametrize(
    ("audit", "is_built_in", "is_decisive"),
    [
        (estimate(0.9), True, False),
        (estimate(0.5), True, False),
        (estimate(0.8, 0.7, 0.9), True, True),
        (estimate(0.9), False, True),
    ],
)
def test_a_conclusive_audit_outranks_only_built_in_agreement(audit, is_built_in, is_decisive):
    limits = [
        Applied(Limit("shipped_accuracy", 0.8, is_built_in=True)),
        Applied(Limit("fleiss_kappa", 0.4, is_built_in=is_built_in)),
    ]
    found = gates.gates_of(Scope(), limits, {AUDIT: audit, KAPPA: estimate(0.1)})
    assert [each.is_decisive for each in found] == [True, is_decisive]


@pytest.mark.parametrize(
    ("is_ordered", "names", "expected"),
    [
        (True, ["fleiss_kappa", "ordinal_alpha"], [False, True]),
        (False, ["fleiss_kappa", "ordinal_alpha"], [True, True]),
        (True, ["fleiss_kappa"], [True]),
    ],
)
def test_on_a_scale_ordinal_alpha_outranks_kappa(is_ordered, names, expected):
    limits = [Applied(Limit(name, 0.4, is_built_in=True)) for name in names]
    estimates = {("votes", name, None): estimate(0.5) for name in names}
    assert [
        each.is_decisive for each in gates.gates_of(Scope(is_ordered=is_ordered), limits, estimates)
    ] == expected


@pytest.mark.parametrize(
    ("seconds_old", "days", "expected"), [(7 * 86_400, 7, PASS), (7 * 86_400 + 1, 8, FAIL)]
)
def test_a_day_of_age_counts_once_it_has_begun(seconds_old, days, expected):
    newest = datetime(2026, 3, 9, tzinfo=UTC).timestamp() - seconds_old
    assert gates.age_gate(4, newest, "2026-03-09", 7) == Gate(
        "max_age_days", expected, 7, days, days, days, is_upper_limit=True, scope_key=4
    )


@pytest.mark.parametrize(
    ("due", "kappa"), [(PASS, built_in("fleiss_kappa")), (FAIL, gate("fleiss_kappa", FAIL))]
)
def test_quality_decides_before_age(due, kappa):
    assert status.decision_of(figures(gates=[Gate("max_age_days", due, 3, 1), kappa]))[:2] == (
        due,
        "fleiss_kappa",
    )


def test_age_is_inconclusive_without_times():
    found = gates.age_gate(1, nan, "2026-03-09", 7)
    assert (found.status, found.null_reason) == (OPEN, "no vote has a time")


@pytest.mark.parametrize(
    ("own", "n_audited", "expected"),
    [
        ([], 0, OPEN),
        ([gate("fleiss_kappa")], 0, PASS),
        ([gate("fleiss_kappa"), gate("control_accuracy", OPEN)], 0, OPEN),
        ([gate("fleiss_kappa", FAIL), gate("control_accuracy", OPEN)], 0, FAIL),
        ([built_in("shipped_accuracy"), built_in("fleiss_kappa", FAIL, is_decisive=False)], 30, PASS),
        ([built_in("shipped_accuracy", OPEN), gate("fleiss_kappa", FAIL)], 50, FAIL),
        ([built_in("shipped_accuracy", OPEN), built_in("control_accuracy", FAIL)], 50, FAIL),
        ([built_in("fleiss_kappa", FAIL)], 50, FAIL),
    ],
)
def test_the_status_is_that_of_the_worst_gate_that_decides(own, n_audited, expected):
    assert (
        status.decision_of(figures(gates=own, shipped_accuracy=estimate(0.8, n=n_audited))).status == expected
    )


@pytest.mark.parametrize(
    ("value", "low", "n_audited", "expected"),
    [
        *[(0.7, 0.66, n, FAIL) for n in (49, 50, 5000)],
        *[(0.8, 0.65, n, OPEN) for n in (20, 49, 50)],
        (0.76, 0.67, 100, OPEN),
        (0.759, 0.67, 100, FAIL),
        (0.85, 0.649, 50, FAIL),
        (1, 0.79, 19, FAIL),
    ],
)
def test_only_an_audit_with_a_pass_in_reach_softens_low_agreement(value, low, n_audited, expected):
    own = [
        built_in("shipped_accuracy", OPEN, threshold=0.8, value=value, ci_low=low, ci_high=value + 0.08),
        built_in("fleiss_kappa", FAIL),
    ]
    assert (
        status.decision_of(figures(gates=own, shipped_accuracy=estimate(value, n=n_audited))).status
        == expected
    )


@pytest.mark.parametrize(
    ("own", "doubts", "missed", "expected"),
    [
        ([built_in("consistency", FAIL), built_in("fleiss_kappa", FAIL)], [], None, "fleiss_kappa"),
        ([built_in("fleiss_kappa", FAIL), built_in("control_accuracy", FAIL)], [], None, "control_accuracy"),
        ([built_in("shipped_accuracy", FAIL), gate("mv_mcc", FAIL)], ["a"], "missed_class", "mv_mcc"),
        ([built_in("shipped_accuracy"), gate("mv_mcc")], [], None, "shipped_accuracy"),
        ([built_in("fleiss_kappa"), gate("mv_mcc")], [], None, "mv_mcc"),
        ([built_in("shipped_accuracy"), gate("mv_mcc", OPEN)], [], None, "mv_mcc"),
        ([built_in("shipped_accuracy", OPEN)], ["a", "b"], "missed_class", "a"),
        ([built_in("shipped_accuracy", OPEN)], [], "missed_class", "missed_class"),
        ([built_in("shipped_accuracy", OPEN)], [], "unchecked_class", "shipped_accuracy"),
        ([built_in("shipped_accuracy")], [], "unchecked_class", "unchecked_class"),
    ],
)
def test_one_reason_decides_and_leads_the_diagnosis(own, doubts, missed, expected):
    given, hold = figures(gates=own, fleiss_kappa=0.7), missed and Finding(missed, f"{missed}.", "")
    decision = status.decision_of(given, doubts, hold)
    outcome = findings.Outcome(decision, "experts", doubts)
    found = findings.findings_of(given, outcome, [hold] if hold else [])
    assert decision.decided_by == expected
    assert re.search(rf"\b{expected}\b", findings.diagnosis_of(outcome, found).split(". ")[0].split(";")[0])


@pytest.mark.parametrize(("n_audited", "expected"), [(299, "one_answer"), (300, "shipped_accuracy")])
def test_one_answer_for_all_passes_only_on_an_audit_that_would_have_met_another(n_audited, expected):
    given = figures(
        Scope(n_tasks=1000, n_votes=1000),
        gates=[built_in("shipped_accuracy")],
        mix=ClassMix(1, 1),
        shipped_accuracy=estimate(1, n=n_audited),
    )
    assert status.decision_of(given).decided_by == expected


@pytest.mark.parametrize(("own", "expected"), [(PASS, OPEN), (FAIL, FAIL)])
def test_a_doubt_about_the_input_blocks_a_pass_and_hides_no_failure(own, expected):
    assert status.decision_of(figures(gates=[gate("fleiss_kappa", own)]), ["doubt"]).status == expected


@pytest.mark.parametrize(
    ("mcc", "n_other", "make", "expected"),
    [
        (0.199, 3, built_in, OPEN),
        (0.2, 3, built_in, PASS),
        (0.199, 2, built_in, PASS),
        (0.199, 3, gate, PASS),
    ],
)
def test_labels_like_one_constant_do_not_pass_the_built_in_audit(mcc, n_other, make, expected):
    found = figures(
        metrics={("best_vs_expert", "mcc", None): mcc},
        mix=ClassMix(1, 2, n_other),
        gates=[make("shipped_accuracy")],
    )
    assert status.decision_of(found).status == expected


@pytest.mark.parametrize(
    ("n_audited", "n_controls", "own", "expected"),
    [
        (20, 10, [], "experts"),
        (19, 10, [], "controls"),
        (19, 9, [gate("fleiss_kappa")], "agreement"),
        (5, 5, [gate("shipped_accuracy", FAIL)], "experts"),
        (5, 5, [gate("shipped_accuracy", OPEN), gate("control_accuracy")], "controls"),
        (5, 5, [gate("control_accuracy", OPEN)], "agreement"),
    ],
)
def test_evidence_is_the_best_that_there_is_enough_of(n_audited, n_controls, own, expected):
    found = figures(
        gates=own, shipped_accuracy=estimate(0.9, n=n_audited), control_accuracy=estimate(0.9, n=n_controls)
    )
    assert status.evidence_of(found) == expected


@pytest.mark.parametrize(("n_votes", "expected"), [(0, "experts"), (1, "agreement")])
def test_checked_models_are_evidence_only_where_no_person_answered(n_votes, expected):
    found = figures(Scope(n_votes=n_votes), {("worst_judge", "accuracy", None): estimate(0.9, n=20)})
    assert status.evidence_of(found) == expected


def test_every_metric_gets_a_row_with_a_value_or_a_reason():
    measured = pd.DataFrame(
        [
            (1, "vote_vs_control", "accuracy", nan, 0.9, 0.92, 0.95, 10),
            (1, "vote_vs_control", "recall", 1, 0.9, 0.7, 0.8, 10),
            (1, "votes", "fleiss_kappa", nan, nan, nan, nan, 30),
            (2, "votes", "fleiss_kappa", nan, 0.5, 0.4, 0.6, 30),
        ],
        columns=["scope_key", "comparison", "metric", "label_key", "value", "ci_low", "ci_high", "n"],
    )
    scopes = pd.DataFrame({"scope_key": [1], "kind": "choice", "has_scale": False})
    rows = metrics.completed(measured, scopes, pd.DataFrame({"scope_key": 1, "label_key": [1, 2]}))
    found = {
        (row.comparison, row.metric, row.label_key): row
        for row in rows.fillna({"label_key": -1}).itertuples()
    }
    assert set(rows["scope_key"]) == {1} and len(found) == len(rows)
    assert (rows["value"].isna() == rows["null_reason"].notna()).all()
    assert (
        found["vote_vs_control", "accuracy", -1].ci_low
        == found["vote_vs_control", "recall", 1].ci_high
        == 0.9
    )
    assert found["vote_vs_control", "recall", 2].n == 10
    assert found["votes", "fleiss_kappa", -1].null_reason == "every vote is the same label"
    assert found["best_vs_expert", "accuracy", -1].null_reason == "no random expert labels"
    assert ("votes", "ordinal_alpha", -1) not in found


@pytest.mark.parametrize(
    ("limit", "low", "expected"),
    [
        (Limit("fleiss_kappa", 0.4, is_built_in=True), 0.05, [PASS]),
        (Limit("fleiss_kappa", 0.4, is_built_in=True), -0.2, [OPEN]),
        (Limit("fleiss_kappa", 0.4), 0.05, [FAIL]),
        (Limit("consistency", 0.9, is_built_in=True), 0.5, []),
        (Limit("shipped_accuracy", 0.8, is_built_in=True), 0.5, [OPEN]),
        (Limit("control_accuracy", 0.8, is_built_in=True), 0.5, [FAIL]),
    ],
)
def test_disagreement_fails_no_built_in_limit_of_a_subjective_question(limit, low, expected):
    keys = [KAPPA, AUDIT, ("votes", "consistency", None), ("vote_vs_control", "accuracy", None)]
    found = gates.gates_of(
        Scope(), [Applied(limit)], dict.fromkeys(keys, Estimate(low, low, low + 0.1)), True
    )
    assert [each.status for each in found] == expected
