"""A class that the labels may miss holds a pass back, and a slice is not marked for its tasks."""

from dataclasses import replace
from math import nan

import pandas as pd
import pytest
from rule_cases import built_in, estimate, figures, gate
from statsmodels.stats.proportion import proportion_confint

from aq_lib.figures import ClassCheck, Gate, Scope
from aq_lib.review import slices
from aq_lib.review.classes import checks_to_settle, class_hold

LARGE = Scope(n_tasks=10_000)


def check(found, cases, **given):
    if not cases:
        return ClassCheck(0, **given)
    return ClassCheck(0, cases, found / cases, *proportion_confint(found, cases, method="jeffreys"), **given)


def held(*checks, n_audited=150, scope=LARGE, own=()):
    given = figures(
        scope,
        gates=[built_in("shipped_accuracy"), *own],
        shipped_accuracy=estimate(0.95, n=n_audited),
        classes=[each._replace(label_key=key) for key, each in enumerate([check(95, 100), *checks])],
    )
    return class_hold(replace(given, labels={key: f"c{key}" for key in range(200)}), 1.96)


def code(found):
    return found and found.code


@pytest.mark.parametrize(
    ("found", "cases", "expected"),
    [
        (4, 4, None),
        (3, 3, "unchecked_class"),
        (10, 12, None),
        (9, 12, "unchecked_class"),
        (1, 2, "unchecked_class"),
        (0, 1, "missed_class"),
        (9, 30, "missed_class"),
    ],
)
def test_a_class_must_be_shown_to_be_found_half_of_the_time(found, cases, expected):
    assert code(held(check(found, cases))) == expected


@pytest.mark.parametrize(
    ("given", "n_audited", "expected"),
    [
        ({"is_declared": True}, 299, "unchecked_class"),
        ({"is_declared": True}, 300, None),
        ({"vote_share": 0.005}, 150, "unchecked_class"),
        ({"vote_share": 0.0049, "prevalence": 0.0049}, 150, None),
    ],
)
def test_a_class_that_no_expert_met_counts_unless_it_is_a_stray_or_the_audit_is_large(
    given, n_audited, expected
):
    assert code(held(check(0, 0, **given), n_audited=n_audited)) == expected


def test_the_finding_names_the_worst_class_and_the_checks_that_would_settle_it():
    found = held(check(2, 3), check(0, 2))
    # Seven cases settle a recall of 0.1, and 150 checks gave two.
    assert '100% of the tasks that experts call "c2"' in found.diagnosis
    assert "About 375 more checks" in found.advice
    assert "No more checks" in held(check(0, 9)).advice


def test_the_checks_follow_how_often_a_class_ships_unless_it_is_missed():
    found = [checks_to_settle(check(k, n, prevalence=0.01), 150, 1.96) for k, n in [(0, 0), (2, 2), (0, 2)]]
    assert found == [700, 500, 375]


def test_labels_that_are_poor_overall_are_not_blamed_on_a_class_by_chance():
    poor = [gate("shipped_accuracy", "inconclusive", 0.8, 0.7)]
    assert [code(held(check(0, n), own=poor)) for n in (3, 4)] == [None, "missed_class"]


def test_that_many_checks_do_settle_it():
    n_cases = 12 * (1 + checks_to_settle(check(9, 12), 150, 1.96) / 150)
    lows = [proportion_confint(0.75 * n, n, method="wilson")[0] for n in (n_cases - 1, n_cases)]
    assert lows[0] < 0.5 <= lows[1]


@pytest.mark.parametrize(("n_thin", "expected"), [(2, "unchecked_class"), (3, None), (100, None)])
def test_three_or_more_thin_classes_are_judged_together(n_thin, expected):
    assert code(held(*[check(2, 2)] * n_thin)) == expected


def test_thin_classes_that_are_mostly_missed_are_named_together():
    found = held(*[check(0, 1, prevalence=0.01)] * 20, *[check(1, 1, prevalence=0.01)] * 5)
    assert (
        found.code == "missed_class"
        and "80% of the tasks that experts call one of 25 rarer" in found.diagnosis
    )


@pytest.mark.parametrize(
    ("cases", "prevalence", "expected"), [(2, 0.01, None), (4, 0.01, "missed_class"), (2, 0, "missed_class")]
)
def test_a_class_with_too_many_misses_for_how_often_it_ships_is_singled_out(cases, prevalence, expected):
    others = [check(1, 1, prevalence=0.01)] * 45 + [check(0, 1, prevalence=0.01)] * 5
    assert code(held(check(0, cases, prevalence=prevalence), *others)) == expected


def test_a_rare_class_is_not_drowned_by_classes_with_a_dozen_cases():
    assert code(held(check(1, 2), *[check(12, 12)] * 5)) == "unchecked_class"


@pytest.mark.parametrize(("found", "expected"), [(1, None), (0, "missed_class")])
def test_a_complete_audit_needs_no_interval(found, expected):
    assert code(held(check(found, 2), scope=Scope(n_tasks=150))) == expected


def test_a_users_own_limit_on_the_class_decides():
    assert held(check(0, 9), own=[Gate("shipped_recall:c1", "pass")]) is None
    assert held(check(0, 9), own=[Gate("shipped_recall:c0", "pass"), gate("mv_mcc")])


@pytest.mark.parametrize(
    ("scope", "found", "cases", "expected"),
    [
        (Scope(2, n_tasks=999), 0, 3, None),
        (Scope(2, n_tasks=999), 0, 4, "missed_class"),
        (LARGE._replace(kind="rating"), 0, 1, None),
        (LARGE._replace(kind="rating"), 1, 2, None),
        (LARGE._replace(kind="rating"), 0, 2, "missed_class"),
    ],
)
def test_in_a_period_and_on_a_scale_only_a_miss_counts(scope, found, cases, expected):
    assert code(held(check(found, cases), scope=scope)) == expected


@pytest.mark.parametrize(("high", "expected"), [(0.499, "missed_class"), (0.5, None)])
def test_without_an_audit_a_class_that_controls_show_missed_holds_too(high, expected):
    given = figures(
        metrics={("vote_vs_control", "recall", 2): estimate(0.3, 0.2, high)},
        gates=[built_in("control_accuracy")],
    )
    assert code(class_hold(given, 1.96)) == expected


def marks(values, crossed=(), names=("vendor", "vendor")):
    """Of the first figure. Each key gives a value for every scope, with an interval of 0.02 to each side."""
    rows = pd.DataFrame(
        [
            (scope, names[scope], *key, value)
            for key, own in values.items()
            for scope, value in enumerate(own)
        ],
        columns=["scope_key", "slice", "comparison", "metric", "value"],
    )
    rows = rows.assign(
        project="p",
        question_key=1,
        n=100,
        label_key=nan,
        ci_low=rows["value"] - 0.02,
        ci_high=rows["value"] + 0.02,
    )
    table = [(one, other, n) for one, own in enumerate(crossed) for other, n in enumerate(own) if n]
    found = slices.compared(rows, pd.DataFrame(table, columns=["n_among", "n_all", "n"]), 0.95)
    return found[found["metric"] == next(iter(values))[1]].fillna({"confounder": ""})


KAPPA, AGREEMENT, SHARE = (("votes", name) for name in ("fleiss_kappa", "percent_agreement", "prevalence"))
ACCURACY, BALANCED = (("best_vs_expert", name) for name in ("accuracy", "balanced_accuracy"))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({KAPPA: (0.4, 0.7), AGREEMENT: (0.9, 0.85)}, False),
        ({KAPPA: (0.4, 0.7), AGREEMENT: (0.825, 0.85)}, False),
        ({KAPPA: (0.4, 0.7), AGREEMENT: (0.82, 0.85)}, True),
        ({ACCURACY: (0.8, 0.9), BALANCED: (0.85, 0.85), SHARE: (0.4, 0.1)}, False),
        ({ACCURACY: (0.8, 0.9), BALANCED: (0.85, 0.85), SHARE: (0.4, 0.4)}, True),
        ({ACCURACY: (0.8, 0.9), BALANCED: (0.75, 0.85), SHARE: (0.4, 0.1)}, True),
        ({("votes", "ordinal_alpha"): (0.4, 0.7), ("vote_vs_verdict", "rmse"): (0.5, 0.5)}, False),
        ({("votes", "ordinal_alpha"): (0.4, 0.7), ("vote_vs_verdict", "rmse"): (0.7, 0.5)}, True),
    ],
)
def test_a_slice_is_not_marked_for_its_mix_of_classes(values, expected):
    first = marks(values).iloc[0]
    assert (first["is_different"], first["confounder"]) == (expected, "" if expected else slices.MIX)


@pytest.mark.parametrize(("kappa", "expected"), [(0.7, False), (0.6, True)])
def test_consistency_marks_a_slice_only_if_kappa_agrees(kappa, expected):
    first = marks({("votes", "consistency"): (0.8, 0.9), KAPPA: (kappa, 0.7)}).iloc[0]
    assert (first["is_different"], first["confounder"]) == (expected, "")


def crossing(share):
    """The first vendor has this share of the first language."""
    one, other = 100 * share, 100 * (1 - share)
    return [[100, 0, one, other], [0, 100, other, one], [one, other, 100, 0], [other, one, 0, 100]]


@pytest.mark.parametrize(
    ("share", "lead", "difference", "is_different", "confounder"),
    [
        (0.8, 0, 0, False, ""),
        (0.8, 0.1, 0.1, True, ""),
        (0.2, -0.1, -0.1, True, ""),
        (0.98, 0, 0, False, slices.OTHERS),
        (1, 0, -0.2, False, slices.OTHERS),
    ],
)
def test_a_vendor_is_compared_within_each_language(share, lead, difference, is_different, confounder):
    # The first language scores 0.2 less.
    values = (0.8 + lead - 0.2 * share, 0.8 - 0.2 * (1 - share), 0.6 + lead * share, 0.8 + lead * (1 - share))
    first = marks({ACCURACY: values}, crossing(share), ("vendor", "vendor", "language", "language")).iloc[0]
    assert (first["difference"], first["is_different"], first["confounder"]) == (
        pytest.approx(difference, abs=1e-9),
        is_different,
        confounder,
    )
