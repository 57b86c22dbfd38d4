"""Seeded random projects equal scikit-learn, statsmodels, krippendorff and crowd-kit to 1e-9."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from crowdkit.aggregation import MajorityVote

import oracles
from aq_lib.stats.bootstrap import Bootstrap
from aq_lib.stats.estimates import estimates
from cases import MARTS, RANDOM_CLASSES, RANDOM_PROJECTS
from oracles import close

each_project = pytest.mark.parametrize("name", RANDOM_PROJECTS)
each_period = pytest.mark.parametrize("period", ["all", "b0", "b2"])


@cache
def expected(name: str) -> oracles.Project:
    return oracles.Project(*RANDOM_PROJECTS[name], RANDOM_CLASSES.get(name, ()))


def test_the_projects_hold_the_hard_cases():
    assert expected("two_raters").tasks["is_tie"].sum() > 20
    assert set(expected("unequal_overlap").tasks["n_votes"]) == set(range(1, 8))
    assert 0 < expected("rare_class").tasks["verdict"].eq("c").mean() < 0.05
    assert expected("unused_class").counts["z"].sum() == 0


@each_project
@each_period
@pytest.mark.parametrize(
    "comparison", ["vote_vs_control", "vote_vs_verdict", "vote_vs_expert", "verdict_vs_expert"]
)
def test_comparisons(random_build, name, period, comparison):
    oracles.check_comparison(random_build, name, expected(name), comparison, period)


@each_project
@each_period
def test_metrics_of_the_votes(random_build, name, period):
    oracles.check_votes(random_build, name, expected(name), period)


@each_project
def test_tasks(random_build, name):
    oracles.check_tasks(random_build, name, expected(name))


@each_project
def test_untied_verdicts_equal_crowdkits(random_build, name):
    votes = expected(name).votes.rename(columns={"task_id": "task", "worker_id": "worker"})
    untied = random_build.rows("aq_tasks", project=name, is_tie=False).set_index("task_id")["verdict"]
    assert untied.to_dict() == MajorityVote().fit_predict(votes[~votes["is_tie"]]).to_dict()


@each_project
@pytest.mark.parametrize("period", ["all", "b1"])
def test_workers(random_build, name, period):
    project = expected(name)
    actual = random_build.rows("aq_workers", project=name, period=period).set_index("worker_id")
    wanted = pd.DataFrame(index=actual.index)
    for prefix, reference in {"control": "control", "mv": "verdict", "expert": "expert"}.items():
        for worker, rows in project.pairs(f"vote_vs_{reference}", period).groupby("worker_id"):
            scores = oracles.classification(rows["reference"], rows["assigned"])
            for metric in ["accuracy", "balanced_accuracy", "macro_f1", "mcc"][
                : 1 if prefix == "expert" else 4
            ]:
                wanted.loc[worker, f"{prefix}_{metric}"] = scores[metric, None]
    n_control = project.pairs("vote_vs_control", period)["worker_id"].value_counts()
    wanted["n_control"] = n_control.reindex(wanted.index, fill_value=0)
    n_expert = project.pairs("vote_vs_expert", period)["worker_id"].value_counts()
    wanted["n_expert"] = n_expert.reindex(wanted.index, fill_value=0)
    counted = wanted["control_mcc"].where(wanted["n_control"] >= 5)
    wanted["skill"] = pd.concat([wanted["mv_mcc"], counted], axis=1).mean(axis=1)
    wanted["smoothed_accuracy"] = project.smoothed_accuracy()

    for column in wanted:
        assert actual[column].to_dict() == close(wanted[column].to_dict()), column
    mean_skill = random_build.metric(name, "votes", "mean_skill", period=period)
    assert (mean_skill["value"], mean_skill["n"]) == close((wanted["skill"].mean(), wanted["skill"].count()))


@pytest.mark.parametrize("name", ["two_raters", "unequal_overlap"])
@pytest.mark.parametrize("resampling", ["votes", "votes_and_tasks"])
def test_credibility_equals_the_papers_bootstrap_done_literally(random_build, name, resampling):
    rng, counts = np.random.default_rng(0), expected(name).counts
    sizes, samples = counts.sum(axis=1), 4000
    redrawn = rng.multinomial(sizes, counts.div(sizes, axis=0), size=(samples, len(counts)))
    verdicts = (redrawn + rng.random(redrawn.shape)).argmax(axis=2)  # the noise breaks ties evenly
    if resampling == "votes_and_tasks":
        verdicts = np.take_along_axis(verdicts, rng.integers(len(counts), size=verdicts.shape), axis=1)
    for code, label in enumerate(counts):
        shares = (verdicts == code).mean(axis=1)
        row = random_build.row(
            "aq_credibility", project=name, period="all", label=label, resampling=resampling
        )
        assert row["mean"] == pytest.approx(shares.mean(), abs=0.003)
        # Prevalence moves in steps of one task.
        ends = pytest.approx(np.quantile(shares, [0.025, 0.975]), abs=1.5 / len(counts))
        assert np.array([row["ci_low"], row["ci_high"]]) == ends


def test_numpy_repeats_the_sql_formulas(random_build):
    # int_aq__metrics takes SQL's value wherever there is one.
    key, cells = ["scope_key", "comparison", "metric", "label_key"], random_build.table("int_aq__unit_cells")
    classes = pd.DataFrame({"scope_key": 0, "label_key": [0], "scale_rank": None})
    found = estimates(
        cells, random_build.table("int_aq__vote_patterns").head(0), classes, Bootstrap(), beta=2
    )
    sql, numpy = (
        rows.query("comparison != 'votes' and metric not in ['audit_gain', 'fleiss_kappa', 'cases']")
        .dropna(subset="value")
        .fillna({"label_key": -1})
        for rows in (random_build.table("int_aq__scope_scores"), found)
    )
    assert sql["comparison"].nunique() == 5
    assert numpy.set_index(key)["value"].to_dict() == close(sql.set_index(key)["value"].to_dict())


def test_every_metric_has_an_interval_or_a_reason(random_build):
    rows = random_build.table("aq_metrics")
    assert not rows.duplicated(["project", "period", "comparison", "metric", "label"]).any()
    assert rows["value"].isna().equals(rows["null_reason"].notna())
    measured = rows.dropna(subset="value")
    assert measured[~measured["value"].between(measured["ci_low"], measured["ci_high"])].empty
    assert (measured["ci_low"] < measured["ci_high"]).all()


@pytest.mark.parametrize("mart", [name for name in MARTS if name != "aq_notices"])
def test_undefined_is_null_and_never_nan_or_infinity(random_build, mart):
    # pandas reads NULL as NaN, so only the database can tell them apart.
    columns = random_build.table(mart).select_dtypes("number")
    odd = " or ".join(f'not isfinite("{column}"::double)' for column in columns)
    assert random_build.query(f"select * from {mart} where {odd}").empty
