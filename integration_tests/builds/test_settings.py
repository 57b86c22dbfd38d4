"""Settings away from their defaults, and inputs in which a whole facet is empty."""

import pandas as pd
import pytest
from sklearn.metrics import fbeta_score
from statsmodels.stats.proportion import proportion_confint

from cases import controls, projects, votes
from harness import build

RIGHT, GIVEN = "a" * 300 + "b" * 100, "a" * 240 + "b" * 140 + "a" * 20


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """Only control answers: no project has a vote."""
    times = pd.date_range("2026-03-01 23:00", periods=len(RIGHT), freq="min")
    answers = projects(
        {"many": controls(RIGHT, GIVEN).assign(submitted_at=times), "few": controls("aabb", "aaba")}
    )
    settings = {"aq_beta": 0.5, "aq_confidence": 0.8, "aq_bootstrap_samples": 20000, "aq_seed": 7}
    settings |= {"aq_period": "day", "aq_min_control_answers": 4, "aq_skill_metric": "accuracy"}
    return build(tmp_path_factory.mktemp("settings"), aq_annotations=answers, **settings).succeeded()


def test_beta(built):
    expected = fbeta_score(list(RIGHT), list(GIVEN), beta=0.5, pos_label="b")
    assert built.metric("many", "vote_vs_control", "fbeta", "b")["value"] == pytest.approx(expected)


def test_confidence(built):
    accuracy = built.metric("many", "vote_vs_control", "accuracy")
    expected = proportion_confint(320, 400, alpha=0.2, method="jeffreys")
    assert (accuracy["ci_low"], accuracy["ci_high"]) == pytest.approx(expected, abs=0.001)


def test_days(built):
    periods = built.rows("aq_scorecard", project="many").set_index("period")["n_control"]
    assert periods.to_dict() == {"all": 400, "2026-03-01": 60, "2026-03-02": 340}


def test_controls_alone_give_a_skill_from_the_chosen_minimum(built):
    assert built.row("aq_workers", project="few", period="all")["skill"] == 0.75
    assert built.metric("few", "votes", "fleiss_kappa")["null_reason"] == "no task has two or more votes"


def test_single_votes_alone_build_and_claim_nothing(tmp_path):
    built = build(tmp_path, aq_annotations=votes("a,b,a")).succeeded()
    assert built.row("aq_scorecard", period="all")["status"] == "inconclusive"
    tasks = built.table("aq_tasks")
    assert tasks["best_label"].equals(tasks["verdict"]) and tasks["best_label_probability"].isna().all()
