"""Who is accused: a few seeded teams of each design of benchmarks/fairness.py, and its real data."""

import os
from pathlib import Path

import pytest

import fairness


@pytest.fixture(scope="module")
def workers():
    return fairness.simulated(6)


def test_careful_workers_and_those_with_hard_tasks_are_hardly_accused(workers):
    rows = workers.query("role == 'senior' or design == 'careful, 100 audited' and role == 'careful'")
    assert rows.groupby("role")["is_accused"].mean().max() <= 0.05


def test_weak_workers_are_named_and_nearly_all_who_are_named_are_weak(workers):
    rows = workers[workers["design"].str.contains("weak")]
    weak = rows.query("role == 'weak'")
    assert weak.query("design != 'weak intake'")["is_accused"].mean() >= 0.9
    # Many at once look much like harder tasks, and the manual gives the lower rate.
    assert weak.query("design == 'weak intake'")["is_accused"].mean() > 0.5
    assert (rows.query("is_accused")["role"] == "weak").mean() >= 0.95


def test_nobody_is_accused_for_their_camp(workers):
    rows = workers.query("design == 'two camps'")
    assert not rows["is_accused"].any()
    assert set(zip(rows["role"], rows["camp"], strict=True)) == {("strict", "A"), ("lenient", "B")}


def test_teams_without_camps_seldom_get_one(workers):
    rows = workers[~workers["design"].str.contains("careful|two camps")]
    assert rows.groupby("project")["camp"].count().gt(0).mean() <= 0.05


@pytest.mark.skipif("AQ_REAL_DATA" not in os.environ, reason="needs the real data")
def test_the_real_camps_are_found_and_the_worst_worker_of_a_delivery_goes():
    rows = fairness.real(Path(os.environ["AQ_REAL_DATA"]), 3)
    camps = rows.query("design == 'camps'")
    assert set(zip(camps["group"], camps["camp"], strict=True)) == {("target", "A"), ("control", "B")}
    assert not camps["is_accused"].any()
    assert list(rows.query("worker_id == 'w31'")["action"]) == ["remove"] * 3
