"""The overlap curve equals what the beta-binomial distribution gives."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import betabinom

from aq_lib.stats.overlap import curve
from oracles import replayed


@pytest.mark.parametrize("seen", [2, 3, 15])
def test_hard_tasks_level_the_curve_off(seen):
    # Each task's chance of a right vote is Beta(3, 1), so endless votes would reach only 0.875.
    right, n = np.arange(seen + 1.0), np.arange(1, 16)
    found = curve(np.column_stack([right, seen - right]), 1e9 * betabinom.pmf(right, seen, 3, 1), 30)
    expected = betabinom.sf(n // 2, n, 3, 1) + betabinom.pmf(n / 2, n, 3, 1) / 2
    assert list(found["value"]) == pytest.approx(expected)


def test_modelled_overlap_varies_between_audits_as_much_as_it_claims():
    right, generator = np.arange(4.0), np.random.default_rng(0)
    audits = generator.multinomial(500, betabinom.pmf(right, 3, 3, 1), size=400).astype(float)
    found = pd.concat(curve(np.column_stack([right, 3 - right]), tasks, 30) for tasks in audits)
    by_votes = found.groupby("n_votes")
    # The deviation of 400 draws is itself uncertain by 3.5%.
    claimed = np.sqrt(by_votes["variance"].mean() / 500)
    assert list(claimed) == pytest.approx(list(by_votes["value"].std()), rel=0.1)


def test_a_tie_of_fifteen_labels_is_shared():
    assert list(curve(np.ones((1, 15)), np.array([100.0]), 30)["value"]) == pytest.approx([1 / 15] * 15)


@pytest.mark.parametrize("votes", ["aaaaaa", "aaabbb", "aaaabc", "abbbcc", "bbbbbc", "abcdef"])
def test_adaptive_votes_equal_a_replay_in_every_order(votes):
    counts = np.array([[votes.count(label) for label in "abcdef"]], float)
    expected = [np.mean([replayed(order, n) for order in permutations(votes)]) for n in range(1, 7)]
    assert list(curve(counts, np.array([100.0]), 30)["adaptive_votes"][:6]) == pytest.approx(expected)


def test_foreseen_votes_stop_as_real_ones_would():
    right, rng = np.arange(4.0), np.random.default_rng(0)
    found = curve(np.column_stack([right, 3 - right]), 1e9 * betabinom.pmf(right, 3, 3, 1), 30)
    votes = (rng.random((20_000, 15)) < rng.beta(3, 1, (20_000, 1))).tolist()
    for n in (5, 10, 15):
        assert found["adaptive_votes"][n - 1] == pytest.approx(
            np.mean([replayed(each, n) for each in votes]), abs=0.05
        )
