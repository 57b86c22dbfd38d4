"""Red flags, drift and position bias, as docs/reference/alerts.md and docs/reference/pairwise.md state
them.
"""

from math import nan

import pandas as pd
import pytest

from aq_lib.figures import Scope
from aq_lib.kinds.pairwise import sides
from aq_lib.review import drift, flags, periods


def flag_of(rule, own, *peers):
    """Of the first worker. None stands for a flag that cannot be told."""
    rows = pd.DataFrame([own, *peers]).assign(scope_key=1, worker_key=range(1 + len(peers)))
    found = rule(rows).iloc[0]
    return None if found is pd.NA else bool(found)


@pytest.mark.parametrize(
    ("seconds", "n", "expected"),
    [(4.99, 10, True), (5, 10, False), (4.99, 9, False), (1, 1, False), (nan, 0, None)],
)
def test_too_fast_is_under_a_third_of_the_median_time(seconds, n, expected):
    peers = [{"seconds_per_task": each, "n_timed": 50} for each in (15, 900)]
    assert flag_of(flags.is_too_fast, {"seconds_per_task": seconds, "n_timed": n}, *peers) is expected


def test_a_worker_is_set_against_those_of_the_same_scope():
    rows = pd.DataFrame({"scope_key": [1, 2, 2], "seconds_per_task": [1, 99, 99], "n_timed": 50})
    assert not flags.is_too_fast(rows).any()


# A share must be 2.33 * sqrt(p * (1 - p) / n) over p: 0.1221 for p = 0.1, and 0.4361 for p = 2 * 0.2.
@pytest.mark.parametrize(
    ("n_expired", "n_pages", "usual", "expected"),
    [
        (3, 3, 0, True),
        (2, 2, 0, False),
        (123, 1000, 0, True),
        (122, 1000, 0, False),
        (437, 1000, 20, True),
        (436, 1000, 20, False),
    ],
)
def test_overdue_is_clearly_over_a_tenth_and_twice_the_median(n_expired, n_pages, usual, expected):
    peers = [{"n_expired": usual, "n_pages": 100}] * 2
    assert flag_of(flags.is_often_overdue, {"n_expired": n_expired, "n_pages": n_pages}, *peers) is expected


@pytest.mark.parametrize(
    ("volumes", "expected"),
    [
        ([401, 100, 100, 100, 100], True),
        ([400, 100, 100, 100, 100], False),
        ([24, 100, 100, 100, 100], True),
        ([25, 100, 100, 100, 100], False),
        ([999, 100, 100, 100], False),
        ([0, 100, 100, 100, 100, 100], False),
        ([20, 1, 1, 1, 1], True),
        ([19, 1, 1, 1, 1], False),
        ([1, 20, 20, 20, 20], True),
        # The median distance is a factor of 2, and 2 ** (3 * 1.4826) = 21.82.
        ([2183, 50, 50, 100, 200], True),
        ([2182, 50, 50, 100, 200], False),
    ],
)
def test_a_volume_outlier_is_four_times_and_three_deviations_from_the_median(volumes, expected):
    own = {"n_votes": nan, "control_n_answers": volumes[0], "is_whole_project": False}
    peers = [{"n_votes": n, "control_n_answers": nan, "is_whole_project": False} for n in volumes[1:]]
    assert flag_of(flags.is_volume_outlier, own, *peers) is expected


def test_joining_late_is_no_volume_outlier():
    worked = [
        (period, worker, 100 * (worker > 0 or period == 6)) for period in range(2, 7) for worker in range(5)
    ]
    whole = [(1, worker, 500 if worker else 100) for worker in range(5)]
    rows = pd.DataFrame(worked + whole, columns=["scope_key", "worker_key", "n_votes"])
    assert not flags.is_volume_outlier(
        rows.assign(control_n_answers=0, is_whole_project=rows["scope_key"] == 1)
    ).any()


@pytest.mark.parametrize(
    ("n_other", "n_due", "expected"), [(0, 5, True), (0, 4, False), (3, 30, True), (3, 29, False)]
)
def test_a_single_answer_gives_others_at_most_a_tenth_as_often_as_due(n_other, n_due, expected):
    assert flag_of(flags.is_single_answer, {"n_other_answers": n_other, "n_others_due": n_due}) is expected


def scores(control, votes, n_control=10_000, n_votes=10_000):
    sides = {"control": (control, n_control), "mv": (votes, n_votes)}
    return {
        f"{side}_{name}": value
        for side, (share, n) in sides.items()
        for name, value in {"accuracy": share, "n_answers": n, "n_right": share * n}.items()
    }


@pytest.mark.parametrize(
    ("own", "peer", "expected"),
    [
        (scores(0.95, 0.7), scores(0.9, 0.8), True),
        (scores(0.949, 0.7), scores(0.9, 0.8), False),
        # Controls that are harder for the others do not lower the bar.
        (scores(0.849, 0.7), scores(0.7, 0.8), False),
        (scores(0.85, 0.7), scores(0.7, 0.8), True),
        (scores(1, 0, 5), scores(0.8, 0.8), True),
        (scores(1, 0, 4), scores(0.8, 0.8), False),
        # With a pooled share of a half, 3 errors are 1.5 * sqrt(2 / 50) = 0.3.
        (scores(0.651, 0.349, 50, 50), scores(0.8, 0.8), True),
        (scores(0.649, 0.351, 50, 50), scores(0.8, 0.8), False),
        # With an imagined right and wrong answer it is 14.6 or 14.7 in 22, and 3 errors are 0.634 or 0.632.
        (scores(1, 0.36, 10, 10), scores(0.8, 0.8), True),
        (scores(1, 0.37, 10, 10), scores(0.8, 0.8), False),
        (scores(1, nan), scores(0.8, 0.8), None),
    ],
)
def test_a_gamer_is_15_points_and_3_errors_beyond_the_usual_gap(own, peer, expected):
    assert flag_of(lambda rows: flags.is_control_gamer(rows, 5), own, peer, peer) is expected


WEEKS = [Scope(key, period_number=key - 1) for key in (2, 3, 4)]


def windows(n_periods, weeks=WEEKS):
    return periods.windows_of(periods.baselines_of([Scope(), *weeks], n_periods))


def test_a_window_holds_a_period_and_those_just_before_it():
    assert windows(2).to_numpy().tolist() == [
        [3, 3, 1, 0],
        [3, 2, 0, 1],
        [4, 4, 1, 0],
        [4, 2, 0, 1],
        [4, 3, 0, 0],
    ]
    assert windows(1)["source_key"].tolist() == [3, 2, 4, 3]


@pytest.mark.parametrize(
    ("sizes", "expected"), [([10, 10, 20], {4}), ([10, 9, 20], set()), ([20, 20, 19], {3})]
)
def test_drift_takes_twenty_votes_now_and_before(sizes, expected):
    rows = pd.DataFrame({"scope_key": [2, 3, 4], "worker_key": 1, "n": sizes})
    assert set(drift.comparable(rows, windows(2))["scope_key"]) == expected


def drifted(shift, n_disputed=0, n_classes=2, label_key=1, team_shift=0, is_recent=True):
    """The first of three workers shifts in the third week. Each gives 1,000 votes a week."""
    rows = pd.DataFrame(
        [
            (
                week,
                worker,
                label_key,
                1000,
                100 + 1000 * (week == 4) * (team_shift + shift * (worker == 1)),
                n_disputed * (week == 4),
            )
            for week in (2, 3, 4)
            for worker in (1, 2, 3)
        ],
        columns=["scope_key", "worker_key", "label_key", "n", "surplus", "n_disputed"],
    )
    scopes = pd.DataFrame(
        {"question_key": 1, "period_number": [2, 3], "n_classes": n_classes, "is_recent": is_recent},
        index=[3, 4],
    )
    own = drift.comparable(rows[["scope_key", "worker_key", "n"]], windows(1))
    return drift.drifts(rows.drop(columns="n"), own, scopes)


# 399 disputed votes give an error of 0.02. scipy's norm.isf gives 3.2905 for a tail of 0.0005, 3.4808 for
# half of that and 3.5879 for a third.
@pytest.mark.parametrize(
    ("shift", "given", "scope_keys"),
    [
        (0.05, {}, [4, 1]),
        (-0.05, {}, [4, 1]),
        (0.0499, {}, []),
        (0.0499, {"team_shift": 0.2}, []),
        (0.05, {"team_shift": -0.05}, [4, 1]),
        (0.06585, {"n_disputed": 399}, [4, 1]),
        (0.06578, {"n_disputed": 399}, []),
        (0.0718, {"n_disputed": 399, "n_classes": 3}, [4, 1]),
        (0.0717, {"n_disputed": 399, "n_classes": 3}, []),
        (0.06585, {"n_disputed": 399, "n_classes": 3, "label_key": 0}, [4, 1]),
        (0.0695, {"n_disputed": 399, "is_recent": False}, [4]),
        (0.0697, {"n_disputed": 399, "is_recent": False}, [4, 1]),
    ],
)
def test_drift_is_five_points_from_the_peers_and_beyond_chance(shift, given, scope_keys):
    found = drifted(shift, **given)[["scope_key", "worker_key", "period_number", "excess"]]
    assert found.to_numpy().tolist() == [[key, 1, 3, shift] for key in scope_keys]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([(1, 2, 0.9), (2, 3, -0.1)], "more conservative on spam"),
        ([(1, 3, 0.1), (2, 3, -0.2)], "more conservative on spam"),
        ([(1, 3, -0.1), (2, 3, 0.1)], "more liberal on spam"),
        ([(2, 3, 0.1), (1, 3, 0.1)], "more liberal on ham"),
        ([(0, 3, 0.1)], "more liberal"),
    ],
)
def test_the_latest_and_largest_drift_is_named(rows, expected):
    found = pd.DataFrame(rows, columns=["label_key", "period_number", "excess"]).assign(
        scope_key=1, worker_key=1
    )
    assert drift.latest_drift(found, {1: "ham", 2: "spam"})["drift"].tolist() == [expected]


def chooser(n_left, n_right, n_ties=0, due=0, worker_key=1, is_person=True, n_alone=0):
    """The sums of someone who answered each task once. `due` is the others' lean on the same tasks."""
    n, side = n_left + n_right + n_ties, n_left - n_right
    terms = {"n": n, "n_shown": n, "side": side, "side_side": n_left + n_right, "side_n": side, "n_n": n}
    return terms | {
        "scope_key": 1,
        "worker_key": worker_key,
        "n_alone": n_alone,
        "excess": side - due * n,
        "n_by_person": n * is_person,
    }


def team(n_left, n_right, n_ties=0):
    return chooser(n_left, n_right, n_ties, worker_key=0, is_person=False)


EVEN = chooser(50, 50)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([team(20, 0)], True),
        ([team(19, 0)], False),
        ([team(5501, 4499)], True),
        ([team(4499, 5501)], True),
        ([team(5500, 4500)], False),
        # Three errors of 100 answers are 0.3 * sqrt(1.01 - value ** 2), less for the ties: 0.287 and 0.288.
        ([team(64, 35, 1)], True),
        ([team(64, 36)], False),
        ([chooser(90, 10), EVEN, EVEN], True),
        ([chooser(90, 10, due=0.7), EVEN, EVEN], False),
        ([chooser(50, 50, due=-0.8), EVEN, EVEN], False),
        ([chooser(70, 30, due=0.9), EVEN, EVEN], False),
        ([chooser(90, 10, n_alone=100), EVEN, EVEN, team(900, 100)], False),
        ([chooser(90, 10, n_alone=100), EVEN, EVEN, team(500, 500)], True),
        ([chooser(90, 10)] * 3, False),
        ([chooser(90, 10), EVEN, EVEN, *[chooser(19, 0)] * 3], True),
        ([chooser(90, 10, is_person=False), *[chooser(90, 10)] * 3], True),
    ],
)
def test_position_bias_is_ten_points_and_three_errors_beyond_what_others_chose(rows, expected):
    assert sides.judged(pd.DataFrame(rows), 1.96)["is_biased"].iloc[0] == expected


def test_position_bias_has_about_the_normal_interval_on_many_answers():
    found = sides.judged(pd.DataFrame([team(2000, 6000, 2000)]), 2).iloc[0]
    # The variance of an answer is 0.8 - 0.4 ** 2 = 0.8 ** 2.
    assert [found["ci_low"], found["value"], found["ci_high"]] == pytest.approx(
        [-0.416, -0.4, -0.384], abs=2e-4
    )


@pytest.mark.parametrize(("n_left", "expected"), [(16, True), (15, False)])
def test_few_answers_have_an_imagined_one_in_their_error(n_left, expected):
    # Of 20 answers, 2 are for the right item. A bias of 0.7 has three errors of 3 * sqrt(0.46 / 20) = 0.455,
    # and one of 0.65 has 0.464. What is left after the others' 0.24 is 0.46 and 0.41.
    rows = [chooser(n_left, 2, 18 - n_left, due=0.24), EVEN, EVEN]
    assert sides.judged(pd.DataFrame(rows), 1.96)["is_biased"].iloc[0] == expected


def test_a_model_is_judged_for_position_bias_without_any_person():
    found = sides.judged(pd.DataFrame([chooser(100, 0, is_person=False, n_alone=100)]), 1.96)
    assert found["is_biased"].iloc[0]


def test_the_interval_of_a_position_bias_is_the_same_to_either_side():
    left, right = sides.judged(pd.DataFrame([team(9, 1), team(1, 9)]), 1.96).itertuples()
    assert (left.ci_low, left.ci_high) == pytest.approx((-right.ci_high, -right.ci_low))


def test_a_lean_that_a_worker_always_had_is_no_drift():
    rows = pd.DataFrame(
        [(week, worker, 1, 1000, 300 * (worker == 1), 0) for week in (2, 3) for worker in (1, 2, 3)],
        columns=["scope_key", "worker_key", "label_key", "n", "surplus", "n_disputed"],
    )
    scopes = pd.DataFrame(
        {"question_key": 1, "period_number": 2, "n_classes": 2, "is_recent": True}, index=[3]
    )
    own = drift.comparable(rows[["scope_key", "worker_key", "n"]], windows(1))
    assert len(own) == 6 and drift.drifts(rows.drop(columns="n"), own, scopes).empty


def test_a_period_with_one_answer_counts_as_worked():
    worked = [(2, worker, 2) for worker in range(1, 5)] + [(period, 0, 1) for period in (2, 3)]
    whole = [(1, worker, 2) for worker in range(5)]
    rows = pd.DataFrame(whole + worked, columns=["scope_key", "worker_key", "n_votes"])
    found = flags.is_volume_outlier(rows.assign(control_n_answers=0, is_whole_project=rows["scope_key"] == 1))
    assert not found.any()
