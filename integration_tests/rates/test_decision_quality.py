"""Decisions meet their targets, by the functions of benchmarks/decision_quality.py."""

import pytest

from decision_quality import AUDITS, CLASS_MIXES, prevalence_coverage, public_figures, remove_rates

pytestmark = pytest.mark.filterwarnings("ignore:The copy keyword::crowdkit.*")


@pytest.fixture(scope="module")
def public(real_data):
    return public_figures(real_data).mean(skipna=False)


@pytest.fixture(scope="module")
def removed():
    # The full benchmark: fewer projects cannot tell a rate of 0.5% from 1%.
    return remove_rates()


def test_best_labels_beat_crowd_kit(public):
    assert public["dawid_skene"] == pytest.approx(0.8566, abs=5e-5)
    assert public["best_label"] > public["dawid_skene"]


def test_estimated_accuracy_is_nearer_the_truth_than_agreement_with_verdicts(public):
    assert public["estimated_accuracy_rmse"] <= 0.75 * public["mv_accuracy_rmse"]


def test_the_relabel_queue_finds_more_errors_than_the_lowest_vote_shares(public):
    assert public["wrong_in_queue"] >= 1.25 * public["wrong_in_lowest_shares"] > 0


@pytest.mark.parametrize("mix", CLASS_MIXES)
def test_guessers_are_removed_and_honest_workers_are_not(removed, mix):
    rates = removed.loc[mix]
    assert len(rates) == 5 and rates["workers"].min() >= 40, rates
    assert rates["removed"].drop("honest").min() >= 0.9, rates
    assert rates.loc["honest", "removed"] <= 0.01, rates


@pytest.mark.parametrize("name", AUDITS)
def test_corrected_prevalence_covers_the_truth(name):
    assert 0.93 <= prevalence_coverage(AUDITS[name]) <= 0.97
