"""Statuses, probabilities and intervals meet their targets, by benchmarks/headline_quality.py."""

import pytest

from headline_quality import by_set, figures


@pytest.fixture(scope="module")
def rows(real_data):
    return figures(real_data)


@pytest.mark.parametrize(
    ("is_audited", "error", "accuracy", "width"), [(False, 0.075, 0.862, 0.35), (True, 0.045, 0.868, 0.25)]
)
def test_probabilities_labels_and_workers_intervals(rows, is_audited, error, accuracy, width):
    means = by_set(rows, is_thinned=False, is_audited=is_audited).mean()
    assert means["calibration_error"] <= error
    assert means["accuracy"] >= accuracy
    assert means["workers_covered"] >= 0.9
    assert means["workers_width"] <= width
    assert means["accused_and_behind"] > 0.9 * means["accused"]


def test_shipped_accuracys_interval_holds_the_truth(rows):
    assert by_set(rows, is_thinned=False, is_audited=True)["shipped_covered"].mean() >= 0.92


def test_no_audited_bad_set_passes_and_a_good_one_hardly_fails(rows):
    audited = rows.query("audit > 0")
    assert (audited["accuracy"] < 0.75).any() and (audited["accuracy"] > 0.85).any()
    assert audited["bad_but_passes"].sum() == 0
    # An unlucky audit leaves a fail on low agreement standing, as it must for a poor crowd.
    assert audited["good_but_fails"].mean() <= 0.01


def test_three_votes_on_dog_do_not_promise_much_more_than_nine_give(rows):
    # Nine real votes are 82% right.
    assert rows.loc[("dog", True, 0), "planned_at_9_votes"] < 0.88


def test_clean_sets_are_not_blocked(rows):
    assert not rows.query("audit == 0")["blocked"].any()
    assert rows["blocked"].mean() <= 0.02
