"""Every metric's interval equals a plain bootstrap of tasks, run on the peer library's function."""

from collections import defaultdict

import krippendorff
import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.stats import norm
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import fleiss_kappa

import oracles
from aq_lib.catalogue import METRICS
from cases import declared
from harness import build
from simulator import Controls, Period, Reannotation, crowd, simulate

LABELS = ["a", "b", "c"]
K = len(LABELS)
REFERENCE, ASSIGNED = np.divmod(np.arange(K * K), K)
RESAMPLES = 400
# These need reviews, a judge, or two experts.
TESTED_ELSEWHERE = ("acceptance_rate", "cohen_kappa", "expert_agreement")
# An end of the peer's interval has a Monte Carlo error of 2% of the width, and ours of 1.5%. This allows
# five times the error of their difference, since over a hundred intervals are held to it.
TOLERANCE = 0.14


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Four votes a task give ties. Samples are large, so that the corrections for small ones hardly count."""
    week = Period(crowd(1500, 0.5, 0.95), tasks=1500, votes=4, shares={"a": 0.5, "b": 0.3, "c": 0.2})
    run = simulate(
        [week] * 2, controls=Controls(800, 0.2), expert_rate=0.5, reannotation=Reannotation(0.8, days=0)
    )
    built = build(
        tmp_path_factory.mktemp("intervals"),
        ("run", "--select", "+aq_metrics", "+aq_tasks", "+aq_workers", "+aq_confusion"),
        aq_annotations=run.annotations,
        aq_expert_labels=run.expert_labels,
        aq_labels=declared(LABELS).assign(position=range(K)),
    )
    return run.annotations, built.succeeded()


def resamples(rows):
    """The rows, drawn again and again with replacement."""
    generator = np.random.default_rng(0)
    return (rows[generator.integers(len(rows), size=len(rows))] for _ in range(RESAMPLES))


def per_task(rows, *columns):
    """A row per task that counts each label, or each pair of labels."""
    codes = [pd.Index(LABELS).get_indexer(rows[column]) for column in columns]
    counts = np.zeros((rows["task_id"].nunique(), *[K] * len(columns)))
    np.add.at(counts, (pd.factorize(rows["task_id"], sort=True)[0], *codes), 1)
    return counts


def quadratic_kappa(matrix):
    return cohen_kappa_score(REFERENCE, ASSIGNED, weights="quadratic", sample_weight=matrix.ravel())


def matrix_scores(matrix, comparison):
    sides = (pd.Series(LABELS)[side] for side in (REFERENCE, ASSIGNED))
    scores = oracles.classification(*sides, weights=matrix.ravel())
    if comparison == "reannotation_vs_original":
        verdicts = np.eye(K)[REFERENCE] + np.eye(K)[ASSIGNED]
        scores["fleiss_kappa", None] = fleiss_kappa(verdicts.repeat(matrix.ravel().astype(int), axis=0))
    return scores | {("quadratic_kappa", None): quadratic_kappa(matrix)}


def vote_scores(counts):
    pairs = counts.T @ counts - np.diag(counts.sum(0))
    ordinal = krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal")
    return oracles.agreement(counts) | {"ordinal_alpha": ordinal, "quadratic_kappa": quadratic_kappa(pairs)}


@pytest.fixture(scope="module")
def resampled(project):
    """By comparison, metric and label: the peer's values on the resamples."""
    answers, built = project
    tasks = built.rows("aq_tasks", round=1)
    votes = answers[answers["control_label"].isna() & (answers["round"] == 1)].merge(tasks, on="task_id")
    later = built.rows("aq_tasks", round=2).merge(tasks, on="task_id", suffixes=("_later", ""))
    audited = tasks.dropna(subset="expert_label")
    blind = built.rows("aq_confusion", period="all", comparison="best_vs_expert")
    found = defaultdict(list)

    for comparison, cells in {
        "vote_vs_control": per_task(answers.dropna(subset="control_label"), "control_label", "label"),
        "vote_vs_verdict": per_task(votes, "verdict", "label"),
        "vote_vs_expert": per_task(votes.dropna(subset="expert_label"), "expert_label", "label"),
        "verdict_vs_expert": per_task(audited, "expert_label", "verdict"),
        "best_vs_expert": per_task(
            blind.loc[blind.index.repeat(blind["n"])].assign(task_id=range(blind["n"].sum())),
            "reference_label",
            "assigned_label",
        ),
        "reannotation_vs_original": per_task(later, "verdict", "verdict_later"),
    }.items():
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            for drawn in resamples(cells):
                for key, value in matrix_scores(drawn.sum(0), comparison).items():
                    found[comparison, *key].append(value)
    for drawn in resamples(per_task(votes, "label")):
        for metric, value in vote_scores(drawn).items():
            found["votes", metric, None].append(value)
        for label, share in zip(LABELS, drawn.sum(0) / drawn.sum(), strict=True):
            found["votes", "vote_share", label].append(share)
    for places in resamples(np.arange(len(tasks))):
        drawn = tasks.iloc[places]
        for metric, column in {
            "credibility": "credibility",
            "consistency": "consistency",
            "tie_rate": "is_tie",
        }.items():
            found["votes", metric, None].append(drawn[column].mean())
        shares = drawn["verdict"].value_counts(normalize=True)
        mixes = drawn.groupby("verdict")["expert_label"].value_counts(normalize=True).unstack()
        for label in LABELS:
            found["votes", "prevalence", label].append(shares[label])
            found["verdict_vs_expert", "corrected_prevalence", label].append((shares * mixes[label]).sum())
    skills = built.rows("aq_workers", period="all")["skill"].dropna().to_numpy()
    found["votes", "mean_skill", None] = [drawn.mean() for drawn in resamples(skills)]
    return found


@pytest.mark.parametrize(
    "metric",
    [name for name, metric in METRICS.items() if "choice" in metric.kinds and name not in TESTED_ELSEWHERE],
)
def test_interval_equals_a_plain_bootstrap(project, resampled, metric):
    rows = project[1].rows("aq_metrics", period="all", metric=metric)
    assert set(rows["comparison"]) == set(METRICS[metric].comparisons) - {"worst_judge"}
    for row in rows.itertuples():
        key = row.comparison, metric, None if pd.isna(row.label) else row.label
        low, high = norm.interval(0.95, np.mean(resampled[key]), np.std(resampled[key]))
        if key[:2] == ("best_vs_expert", "accuracy"):
            # Its upper end also holds what the labels may have gained from the audit.
            high += project[1].table("int_aq__fit")["audit_gain"].mean()
        assert [row.ci_low, row.ci_high] == pytest.approx([low, high], abs=TOLERANCE * (high - low)), key
