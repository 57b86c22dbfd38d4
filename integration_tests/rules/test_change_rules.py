"""Alerts, their causes and slices, as docs/reference/alerts.md and docs/forms.md state them."""

from math import isnan, nan

import numpy as np
import pandas as pd
import pytest
from rule_cases import LABELS
from statsmodels.stats.proportion import confint_proportions_2indep

from aq_lib.figures import Estimate, Scope
from aq_lib.review import causes, changes, periods, slices
from aq_lib.review.causes import Effects
from aq_lib.review.changes import Change, Measure, Period, Watched
from aq_lib.review.judges import JudgeLabel, JudgeScores
from aq_lib.review.slices import Sliced
from aq_lib.settings import Settings

KAPPA = Watched("votes", "fleiss_kappa", phrase="agreement")
SHARE = Watched("votes", "prevalence", 2, 0, "the share of", True)
EXPERT = Watched("verdict_vs_expert", "accuracy", phrase="expert accuracy")
# One test at this rate needs no wider interval than the usual.
UNWIDENED = Settings(false_alert_rate=0.05)


def test_watched_metrics_with_an_interval_are_measured():
    found = Estimate(0.5, 0.25, 1, 30)
    estimates = [
        found._replace(comparison="votes", metric="fleiss_kappa"),
        found._replace(comparison="votes", metric="fleiss_kappa", label_key=2),
        found._replace(comparison="votes", metric="prevalence", label_key=2),
        found._replace(comparison="votes", metric="tie_rate"),
        found._replace(comparison="verdict_vs_expert", metric="accuracy", ci_low=nan),
    ]
    expected = Measure(0.5, 30, 0.25, 0.5)
    assert dict(changes.measures_of(Scope(), estimates, [], [], 1.96)) == {KAPPA: expected, SHARE: expected}


@pytest.mark.parametrize(
    ("n", "metrics", "expected"),
    [
        (20, ["cohen_kappa"], {"cohen_kappa": "the agreement of"}),
        (19, ["cohen_kappa"], {}),
        (
            20,
            ["cohen_kappa", "spearman", "leniency"],
            {"spearman": "the agreement of", "leniency": "the leniency of"},
        ),
    ],
)
def test_a_judge_is_watched_from_twenty_tasks(n, metrics, expected):
    ends = {"": 0.5, "_ci_low": 0.25, "_ci_high": 1}
    judge = JudgeScores(worker_key=7, n=n, **{name + end: ends[end] for name in metrics for end in ends})
    assert dict(changes.measures_of(Scope(), [], [judge], [], 1.96)) == {
        Watched("judge_vs_expert", name, None, 7, phrase, name == "leniency"): Measure(0.5, 20, 0.25, 0.5)
        for name, phrase in expected.items()
    }


def test_the_difference_of_two_shares_is_newcombes():
    shares = [JudgeLabel(1, 7, 2, 70, 56 / 70), JudgeLabel(1, 7, 2, 80, 48 / 80)]
    (watched, now), (_, before) = changes.measures_of(Scope(), [], [], shares, 1.96)
    value, n, below, above = changes.difference_of(now, [before])
    assert watched == Watched("judge", "share", 2, 7, "the share of", True)
    ends = confint_proportions_2indep(56, 70, 48, 80, method="newcomb")
    assert (n, value - below, value + above) == pytest.approx((70, *ends), abs=1e-5)


def test_a_baseline_weighs_its_periods_by_their_tasks():
    before = [Measure(0.2, 30, 0.1, 0.2), Measure(0.7, 20, 0.2, 0.4)]
    assert changes.difference_of(Measure(1, 9, 0, 0), before) == pytest.approx((0.6, 9, 0.2, 0.1))


# Quantiles of the normal distribution for two-sided rates of 1%, 1% / 2 and 1% / 6.
@pytest.mark.parametrize(
    ("others", "z"),
    [
        ([], 2.5758),
        ([SHARE._replace(label_key=1)], 2.5758),
        ([KAPPA], 2.8070),
        ([KAPPA._replace(judge_key=7)], 2.5758),
        ([KAPPA, SHARE._replace(label_key=1), SHARE._replace(label_key=3)], 3.1440),
    ],
)
def test_metrics_and_labels_share_the_chance_of_a_false_alert(others, z):
    assert changes.widenings([SHARE, *others], Settings())[SHARE] == pytest.approx(z / 1.96, abs=1e-3)


def change(difference, watched=KAPPA, n=100, n_votes=300, share=0, is_open=False, effects=None):
    """From 0.5 and three votes a task. The interval of the difference reaches 0.05 down and 0.1 up."""
    before = Period(Scope(2, n_tasks=100, n_votes=300), {watched: Measure(0.5, 100, 0.08, 0.04)}, {}, {2: 50})
    scope = Scope(3, n_tasks=100, n_votes=n_votes, may_be_open=is_open)
    now = Period(
        scope, {watched: Measure(0.5 + difference, n, 0.03, 0.06)}, effects or {}, {2: 50 + 100 * share}
    )
    (found,) = changes.changes_of(now, [before], UNWIDENED)
    return found


@pytest.mark.parametrize(
    ("difference", "is_alert"), [(0.0501, True), (0.05, False), (-0.1, False), (-0.1001, True)]
)
def test_an_alert_needs_an_interval_that_excludes_zero(difference, is_alert):
    found = change(difference)
    assert (found.is_alert, found.cause is not None) == (is_alert, is_alert)


def test_a_change_is_split_into_effects_that_add_up():
    found = change(-0.2, effects={"votes": Effects(-0.15, -0.02, 1, "Ann left.", "Bo got worse.")})
    assert found == pytest.approx(
        Change(
            *KAPPA, 3, 0.3, 0.5, -0.2, -0.25, -0.1, True, False, "turnover", -0.15, -0.02, -0.03, "Ann left."
        )
    )


def test_a_metric_that_no_earlier_period_has_is_not_compared():
    now = Period(Scope(3), {KAPPA: Measure(0.5, 100, 0.1, 0.1)})
    assert not list(changes.changes_of(now, [Period(Scope(2), {})], Settings()))


@pytest.mark.parametrize(
    ("watched", "difference", "n_votes", "share", "expected"),
    [
        (SHARE, 0.2, 346, 0.099, True),
        (SHARE, 0.2, 345, 0.099, False),
        (SHARE, 0.2, 254, 0.099, True),
        (SHARE, 0.2, 255, 0.099, False),
        (SHARE, 0.2, 346, 0.1, False),
        (EXPERT, 0.2, 346, 0, True),
        (EXPERT, -0.2, 254, 0, True),
        (EXPERT, -0.2, 346, 0, False),
        (KAPPA, 0.2, 346, 0, False),
    ],
)
def test_other_overlap_makes_a_cause_unclear(watched, difference, n_votes, share, expected):
    found = change(difference, watched, n_votes=n_votes, share=share)
    assert (found.is_alert, found.is_from_overlap) == (True, expected)
    assert found.cause == "unclear" or not expected


@pytest.mark.parametrize(
    ("given", "is_alert"),
    [
        ({"n": 20}, True),
        ({"n": 19}, False),
        ({"watched": EXPERT, "n_votes": 400}, False),
        ({"watched": SHARE, "n_votes": 400, "share": 0.049}, False),
        ({"watched": SHARE, "n_votes": 400, "share": 0.051}, True),
    ],
)
def test_an_open_period_raises_no_alert_for_being_unfinished(given, is_alert):
    assert change(0.06, is_open=True, **given).is_alert == is_alert
    assert change(0.06, **given).is_alert


@pytest.mark.parametrize(
    ("turnover", "drift", "expected"),
    [
        (0.51, 0.2, "turnover"),
        (0.5, 0.2, "unclear"),
        (0.2, 0.51, "drift"),
        (0.2, 0.5, "unclear"),
        (0.25, 0.24, "class_mix"),
        (0.25, 0.25, "unclear"),
        (0.6, 0.7, "drift"),
        (0.7, 0.6, "turnover"),
        (0.6, -0.3, "class_mix"),
        (-0.3, 0.6, "class_mix"),
        (nan, nan, "unclear"),
    ],
)
def test_the_cause_is_the_largest_effect_if_it_is_over_half(turnover, drift, expected):
    assert changes.cause_of(KAPPA, -0.2, Effects(-0.2 * turnover, -0.2 * drift)) == expected


@pytest.mark.parametrize(
    ("moved", "turnover", "expected"),
    [
        (0.124, 0, "class_mix"),
        (0.125, 0, "unclear"),
        (0.249, 0, "unclear"),
        (0.25, 0.1, "drift"),
        (0.25, -0.3, "turnover"),
    ],
)
def test_a_share_moves_by_class_mix_unless_disagreement_moved_too(moved, turnover, expected):
    assert changes.cause_of(SHARE, -0.5, Effects(turnover, -0.2), moved) == expected


@pytest.mark.parametrize(
    ("margin", "per_error", "expected"),
    [(0.249, 2, "drift"), (0.25, 2, "class_mix"), (0.249, 8, "class_mix")],
)
def test_only_a_clear_change_in_disagreement_explains_a_share(margin, per_error, expected):
    before = Period(Scope(2), {KAPPA: Measure(0.5, 100, 0, 0), SHARE: Measure(0.5, 100, 0, 0)})
    measures = {KAPPA: Measure(0.25, 100, margin, 0.01), SHARE: Measure(0.7, 100, 0.01, 0.01)}
    now = Period(Scope(3), measures, {"votes": Effects(-0.0625, -0.1875, per_error)})
    _, found = changes.changes_of(now, [before], Settings())
    assert found.cause == expected and isnan(found.drift_effect)


def test_a_model_is_its_own_cause_and_a_mean_rating_has_none():
    assert changes.cause_of(SHARE._replace(judge_key=7), 0.2, Effects()) == "judge"
    assert changes.cause_of(SHARE._replace(metric="mean_rating"), 0.2, Effects()) == "unclear"


@pytest.mark.parametrize(
    ("cause", "expected"), [("turnover", "A."), ("drift", "B."), ("unclear", "A. B."), ("class_mix", None)]
)
def test_people_are_named_for_their_own_cause(cause, expected):
    assert changes.people_behind(cause, Effects(turnover_people="A.", drift_people="B.")) == expected


FALL = Change(*KAPPA, 3, 0.4, 0.8, -0.4, is_alert=True, cause="drift")


@pytest.mark.parametrize(
    ("earlier", "latest", "expected"),
    [
        ([FALL], 0.599, [True]),
        ([FALL], 0.6, [False]),
        ([FALL, FALL, FALL._replace(cause="turnover")], 0.4, [True, False, True]),
        (
            [FALL._replace(is_alert=False), FALL._replace(difference=0.1), FALL._replace(metric="other")],
            0.4,
            [False] * 3,
        ),
        ([Change(*SHARE, *FALL[len(SHARE) :])], 0.4, [False]),
    ],
)
def test_a_fall_lasts_until_half_is_won_back(earlier, latest, expected):
    measures = dict.fromkeys([KAPPA, SHARE], Measure(latest, 100, 0, 0))
    assert [each.is_unrecovered for each in changes.with_lasting_falls(earlier, measures)] == expected


WEEKS = {
    key: Scope(key, period=f"w{key - 1}", period_number=key - 1, is_recent=key == 4) for key in (2, 3, 4)
}
RISE = Change(*SHARE._replace(judge_key=7), 4, difference=0.1, cause="judge")


@pytest.mark.parametrize(
    ("alerts", "scope", "story", "advice"),
    [
        ([FALL], WEEKS[3], "agreement fell in w2 (cause: drift)", "Go over"),
        ([FALL], Scope(), None, None),
        ([FALL._replace(is_unrecovered=True), RISE], WEEKS[2], None, None),
        ([FALL._replace(difference=0.1)], WEEKS[3], "agreement rose in w2 (cause: drift)", "The figures"),
        (
            [FALL._replace(cause="class_mix", is_from_overlap=True)],
            WEEKS[3],
            "agreement fell in w2 (cause: class mix; the votes per task changed)",
            "Check where",
        ),
        (
            [RISE, FALL._replace(is_unrecovered=True)],
            Scope(),
            "agreement fell in w2 (cause: drift), and has not recovered; "
            "the share of spam by the model gpt rose in w3 (cause: judge)",
            "Go over",
        ),
    ],
)
def test_the_whole_project_tells_of_recent_and_lasting_changes(alerts, scope, story, advice):
    found = changes.changed(alerts, scope, WEEKS, LABELS, {7: "gpt"})
    assert [(each.code, each.diagnosis, each.advice.startswith(advice)) for each in found] == (
        [("changed", f"Changed: {story}.", True)] if story else []
    )


def effects(before, now):
    """Each period has rows of a worker, a label, answers and errors. The metric loses 2 for each error."""
    rows = [(key, "votes", *row) for key, own in ((2, before), (3, now)) for row in own]
    errors = pd.DataFrame(
        rows, columns=["scope_key", "comparison", "worker_key", "label_key", "n", "n_errors"]
    )
    sums = causes.error_sums(errors, periods.windows_of({3: [WEEKS[2]]})).reset_index()
    return causes.effects_of({name: sums[name].to_numpy() for name in sums}, 2, dict(enumerate("abcde")))


def crowd(*errors):
    return [(worker, 1, 100, n) for worker, n in enumerate(errors) if n is not None]


@pytest.mark.parametrize(
    ("before", "now", "expected"),
    [
        (crowd(10, 10), crowd(10, 50), (0, -0.4, 2, None, "1 worker got worse: b.")),
        (crowd(10, 10), crowd(30, 80), (0, -0.9, 2, None, "2 workers got worse: b, a.")),
        (crowd(10, 50), crowd(10, 10), (0, 0.4, 2, None, "1 worker got better: b.")),
        (crowd(10, 10), crowd(10, None, 50), (-0.4, 0, 2, "1 worker joined: c. 1 worker left: b.", None)),
        (
            crowd(10),
            [(0, 1, 100, 10), (1, 1, 100, 10), (2, 1, 200, 20)],
            (0, 0, 2, "2 workers joined: c, b.", None),
        ),
        # The weaker worker's part of the work grows from a half to three quarters.
        (crowd(10, 30), [(0, 1, 100, 10), (1, 1, 300, 90)], (-0.1, 0, 2, None, None)),
        # More of a harder class, and a new class, are nobody's doing.
        (
            [(0, 1, 100, 10), (0, 2, 10, 5)],
            [(0, 1, 10, 1), (0, 2, 100, 50), (0, 3, 50, 40)],
            (0, 0, 2, None, None),
        ),
        (
            crowd(10, 10, 10, 10),
            crowd(14, 14, 14, 10),
            (0, -0.06, 2, None, "The whole team moved: 3 of its 4 workers got worse."),
        ),
        (crowd(10, 10, 10), crowd(14, 14, 14), (0, -0.08, 2, None, None)),
        (crowd(10, 10, 50, 50), crowd(10, 40, 10, 49), (0, 0.055, 2, None, "1 worker got better: c.")),
        (crowd(10), [(0, 1, 100, 10), (1, 1, 1, 0)], (0.2 / 101, 0, 2, "1 worker joined: b.", None)),
        # Three errors are 0.3 * sqrt(2 * 0.9 * (errors + 1) / 200): 0.1754 for 37 errors, 0.1777 for 38.
        (crowd(10), crowd(27), (0, -0.34, 2, None, None)),
        (crowd(10), crowd(28), (0, -0.36, 2, None, "1 worker got worse: a.")),
        (crowd(27), crowd(10), (0, 0.34, 2, None, None)),
        (crowd(28), crowd(10), (0, 0.36, 2, None, "1 worker got better: a.")),
        # Without errors before, three errors are 0.03 * sqrt(errors + 1).
        (crowd(0), crowd(9), (0, -0.18, 2, None, None)),
        (crowd(0), crowd(10), (0, -0.2, 2, None, "1 worker got worse: a.")),
        (crowd(10), [(1, 1, 100, 10)], (0, 0, 2, "1 worker joined: b. 1 worker left: a.", None)),
    ],
)
def test_errors_are_split_into_turnover_and_drift(before, now, expected):
    assert effects(before, now) == pytest.approx(expected, abs=1e-9)


def test_a_period_without_answers_has_no_effects():
    assert effects(crowd(10), []) == pytest.approx((nan, nan, nan, None, None), nan_ok=True)


@pytest.mark.parametrize(
    ("mean", "expected"), [(-0.2, "The whole team moved: 3 of its 4 workers got better."), (-0.201, None)]
)
def test_the_team_moved_if_its_median_moved_half_as_far_as_its_mean(mean, expected):
    assert causes.whole_team(np.array([0, -0.1, -0.1, -0.6]), mean) == expected


def sliced(*values, n=(100, 100, 100)):
    """Each interval reaches 0.03 down and 0.04 up."""
    rows = pd.DataFrame(
        {"value": values, "n": n[: len(values)], "project": "p", "question_key": 1, "slice": "language"}
    )
    rows = rows.assign(comparison="votes", metric="fleiss_kappa", label_key=nan, scope_key=range(len(rows)))
    crossed = pd.DataFrame(columns=["n_among", "n_all", "n"])
    return slices.compared(
        rows.assign(ci_low=rows["value"] - 0.03, ci_high=rows["value"] + 0.04), crossed, 0.95
    )


# Two values: hypot(0.03, 0.04) * 2.3263 / 1.96 = 0.0593. Three values are three tests, with a quantile of
# 2.7131 and a rest whose interval is narrower by sqrt(2): 0.0571 upwards and 0.0627 downwards.
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((0.0594, 0), True),
        ((0.0592, 0), False),
        ((0.0572, 0, 0), True),
        ((0.057, 0, 0), False),
        ((-0.0628, 0, 0), True),
        ((-0.0626, 0, 0), False),
    ],
)
def test_a_slice_differs_beyond_an_interval_widened_for_all_tests(values, expected):
    assert sliced(*values)["is_different"][0] == expected


@pytest.mark.parametrize(("n", "expected"), [((20, 20), True), ((19, 99), False), ((99, 19), False)])
def test_a_slice_needs_twenty_tasks_on_each_side(n, expected):
    assert sliced(0.9, 0.1, n=n)["is_different"][0] == expected


def test_the_rest_is_weighed_by_tasks():
    assert sliced(0.5, 0.2, 0.6, n=(10, 30, 10))["difference"].tolist() == pytest.approx([0.2, -0.35, 0.325])
    assert sliced(0.5, 0.25, n=(10, 1))["difference"].tolist() == [0.25, -0.25]
    assert sliced(0.5)["difference"].isna().all()


WEAK = Sliced(5, "votes", "fleiss_kappa", value=0.3, difference=-0.2, is_different=True)


@pytest.mark.parametrize(
    "other",
    [
        {"difference": 0.2},
        {"is_different": False},
        {"label_key": 1},
        {"metric": "mean_rating"},
        {"metric": "prevalence"},
    ],
)
def test_only_a_lower_quality_makes_a_slice_weak(other):
    assert WEAK.is_weak and not WEAK._replace(**other).is_weak


def test_the_slice_with_the_largest_gap_is_named():
    weak = [
        (Scope(slice="language", slice_value=name), WEAK._replace(difference=gap))
        for name, gap in (("de", -0.2), ("fr", -0.4))
    ]
    (found,) = slices.weakest_slice(weak)
    assert found.code == "weak_slice"
    assert 'language "fr": agreement beyond chance is 0.30, against 0.70' in found.diagnosis


def test_those_who_left_are_named_from_the_busiest():
    found = effects([(0, 1, 10, 1), (1, 1, 100, 10), (2, 1, 200, 20)], crowd(10))
    assert found.turnover_people == "2 workers left: c, b."


def test_a_label_that_a_period_lacks_has_no_share_in_it():
    before = Period(Scope(2, n_tasks=10, n_votes=30), {}, {}, {1: 10})
    now = Period(Scope(3, n_tasks=20, n_votes=20), {}, {}, {2: 20})
    assert changes.overlap_change(now, [before]) == (1 / 3, {1: -1, 2: 1})


def test_a_change_in_a_models_skill_names_no_label():
    fall = Change("judge_vs_expert", "cohen_kappa", None, 7, "the agreement of", scope_key=4, cause="judge")
    (found,) = changes.changed([fall._replace(difference=-0.1)], Scope(), WEEKS, LABELS, {7: "gpt"})
    assert "the agreement of the model gpt fell" in found.diagnosis


def test_a_worker_who_came_and_went_within_the_baseline_only_left():
    rows = [(key, "votes", worker, 1, 100, 10) for key, worker in ((2, 0), (3, 0), (3, 1), (4, 0))]
    errors = pd.DataFrame(
        rows, columns=["scope_key", "comparison", "worker_key", "label_key", "n", "n_errors"]
    )
    sums = causes.error_sums(errors, periods.windows_of({4: [WEEKS[2], WEEKS[3]]})).reset_index()
    found = causes.effects_of({name: sums[name].to_numpy() for name in sums}, 2, {0: "a", 1: "b"})
    assert found.turnover_people == "1 worker left: b."
