"""A few projects of each design in benchmarks/sampling_quality.py, which measures the rates on many."""

import pytest

from sampling_quality import measured, rates

BAD = ["quota of reviews", "audit of the first batch", "documents", "erring experts, labels 77%"]
MISSED = ["2% class, 70% missed", "2% class, never found", "2% class of six, 70% missed"]
SOUND = {"sound, 150 audited": 0.9, "sound, with a class of 8%": 0.7, "sound, with 100 classes": 0.9}
VENDORS = {
    "better vendor has a rare class": 0,
    "better vendor has the hard language": 0,
    "worse vendor has the easy language": 1,
}
OTHERS = [
    "third vote",
    "hard tasks get more votes beforehand",
    "63% crowd, 49 audited",
    "63% crowd, 55 audited",
]


@pytest.fixture(scope="module")
def found():
    return rates(measured([*BAD, *MISSED, *SOUND, *VENDORS, *OTHERS], "choice", 10))


def test_work_under_the_limit_does_not_pass(found):
    assert found.loc[BAD, "pass_if_under"].mean() <= 0.05
    assert found.loc[MISSED, "pass"].mean() <= 0.05


def test_intervals_hold_the_truth(found):
    assert found["covered"].mean() >= 0.92


@pytest.mark.parametrize("design", SOUND)
def test_sound_work_still_passes(found, design):
    assert found.at[design, "pass"] >= SOUND[design]


def test_a_poor_crowd_fails_on_either_side_of_fifty_checks(found):
    assert (found.loc[OTHERS[2:], "fail"] >= 0.75).all()


def test_only_the_worse_vendor_is_called_weak(found):
    assert found.loc[list(VENDORS), "found"].to_dict() == VENDORS


def test_only_votes_that_follow_a_disagreement_are_set_apart(found):
    assert found.loc[OTHERS[:2], "found"].tolist() == [1, 0]
