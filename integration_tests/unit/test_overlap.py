"""The overlap curve equals what the beta-binomial distribution gives."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import betabinom

from aq_lib.stats.overlap import curve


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
