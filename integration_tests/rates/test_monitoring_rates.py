"""Alerts, causes and red flags meet their targets, on a small part of benchmarks/monitoring_rates.py."""

import pandas as pd
import pytest

from monitoring_rates import (
    CHANGES,
    CROWDS,
    FLAGS,
    built_marts,
    change_rates,
    false_alert_rates,
    flag_rates,
    long_service_rates,
)

PROJECTS = {"stable": 10, "flags": 10} | dict.fromkeys(CHANGES, 10)
Marts = tuple[pd.DataFrame, pd.DataFrame]


@pytest.fixture(scope="module")
def marts() -> Marts:
    return built_marts(PROJECTS)


def test_stable_periods_seldom_raise_an_alert(marts: Marts) -> None:
    rates = false_alert_rates(marts[0])
    assert list(rates["periods"]) == [20 * PROJECTS["stable"]] * 2
    assert rates["alerted"].max() <= 0.02, rates


@pytest.mark.parametrize("cause", CHANGES)
def test_a_change_is_caught_at_once_and_its_cause_named(marts: Marts, cause: str) -> None:
    rates = change_rates(marts[0]).loc[cause]
    assert list(rates["projects"]) == [PROJECTS[cause]] * 2
    assert rates["caught"].min() >= 0.9, rates
    assert rates["named"].min() >= 0.8, rates


@pytest.mark.parametrize("crowd", CROWDS)
@pytest.mark.parametrize("flag", FLAGS)
def test_a_flag_finds_its_worker_and_spares_honest_ones(marts: Marts, crowd: str, flag: str) -> None:
    rates = flag_rates(marts[1]).loc[crowd].xs(flag, level="flag")
    assert rates.loc["all", "planted"] >= 0.9, rates
    assert rates["honest"].max() <= 0.01, rates


def test_long_service_does_not_collect_false_flags(marts: Marts) -> None:
    # One false flag in 1,000 a period, left to add up over 20 periods, would reach 2%.
    rates = long_service_rates(marts[1])
    assert rates["flagged"].max() <= 0.005, rates
