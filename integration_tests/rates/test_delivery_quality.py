"""Following n_to_check keeps to the risks of a fixed plan, and far from the limit takes fewer checks."""

import pytest

from delivery_quality import LIMIT, RISK, fixed_plan, followed


@pytest.mark.parametrize(("gap", "wrong"), [(-0.03, "pass"), (0.03, "fail")])
def test_few_deliveries_near_the_limit_get_the_wrong_verdict(gap, wrong):
    statuses = followed(gap, 400)["status"]
    assert (statuses == wrong).mean() <= RISK and (statuses == "inconclusive").mean() <= RISK


@pytest.mark.parametrize("gap", [-0.1, 0.1])
def test_a_delivery_far_from_the_limit_takes_under_half_the_checks(gap):
    assert followed(gap, 1000)["n_checked"].mean() < fixed_plan(LIMIT) / 2
