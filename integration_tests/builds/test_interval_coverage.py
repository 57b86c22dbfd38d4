"""Intervals hold the true value as often as they claim, and agree with a plain bootstrap of tasks.

Coverage calls the Python model's functions, to be quick. benchmarks/interval_coverage.py measures the same
projects through `dbt build`.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef
from statsmodels.stats.inter_rater import fleiss_kappa

from harness import build
from int_aq__estimates import Bootstrap, agreement_metrics, comparison_metrics, groups
from interval_coverage import PROJECTS, SCENARIOS, coverage, simulate_projects, true_values
from simulator import Period, crowd, simulate

LOWEST = {"fleiss_kappa": -1.0, "mcc": -1.0, "accuracy": 0.0}
UNORDERED = dict.fromkeys(["reference_rank", "assigned_rank", "scale_rank"], np.nan)


def tally(votes: pd.DataFrame, experts: pd.DataFrame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Per task: the votes for each label, the verdict (ties at random) and the expert's label."""
    truth, labels = pd.factorize(experts["label"], sort=True)
    given = labels.get_indexer(votes["label"]).reshape(len(truth), -1)
    counts = np.eye(len(labels), dtype=int)[given].sum(1)
    return counts, (counts + np.random.default_rng(0).random(counts.shape)).argmax(1), truth


def model_inputs(votes: pd.DataFrame, experts: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Per comparison, the rows that the SQL models would hand over."""
    counts, verdict, truth = tally(votes, experts)
    tasks = pd.DataFrame(counts).assign(project=experts["project"], verdict_key=verdict, reference_key=truth)

    def units(keys: list[str | int]) -> pd.DataFrame:
        sizes = tasks.groupby(["project", "reference_key", "verdict_key", *keys]).size()
        return sizes.reset_index(name="n_tasks").reset_index(names="unit_key")

    labels = list(range(counts.shape[1]))
    patterns = units(labels)
    patterns = patterns.melt(patterns.columns.drop(labels), var_name="label_key", value_name="n_votes")
    patterns = patterns[patterns["n_votes"] > 0].astype(int).sort_values(["unit_key", "label_key"])
    return {
        "votes": patterns.assign(n_task_votes=counts[0].sum(), n_classes=len(labels)),
        "vote_vs_expert": patterns.rename(columns={"label_key": "assigned_key", "n_votes": "n"}),
        "verdict_vs_expert": units([]).rename(columns={"verdict_key": "assigned_key"}).assign(n=1),
    }


def intervals(inputs: dict[str, pd.DataFrame]) -> Iterator[tuple[str, str, float, float, float]]:
    bootstrap = Bootstrap()
    for comparison, rows in inputs.items():
        metrics = agreement_metrics if comparison == "votes" else comparison_metrics
        for project in groups(rows.assign(comparison=comparison, **UNORDERED), ["project"]):
            for metric, _, values, n in metrics(project, bootstrap):
                if metric in LOWEST:
                    (low,), (high,) = bootstrap.interval(values[None], n, LOWEST[metric])
                    yield comparison, metric, values[0], low, high


def peer_values(counts: np.ndarray, verdict: np.ndarray, truth: np.ndarray) -> dict[tuple[str, str], float]:
    k = counts.shape[1]
    reference, assigned = np.divmod(np.arange(k * k), k)
    values = {("votes", "fleiss_kappa"): fleiss_kappa(counts)}
    for comparison, answers in {"verdict_vs_expert": np.eye(k)[verdict], "vote_vs_expert": counts}.items():
        cells = (np.eye(k)[truth].T @ answers).ravel()
        values[comparison, "accuracy"] = np.average(reference == assigned, weights=cells)
        values[comparison, "mcc"] = matthews_corrcoef(reference, assigned, sample_weight=cells)
    return values


@pytest.mark.parametrize("name", ["rare class", "three classes"])
def test_derived_truth_equals_the_peers_on_many_tasks(name: str) -> None:
    period = SCENARIOS[name].period
    derived = true_values(period).set_index(["comparison", "metric"])["truth"].to_dict()
    assert derived == pytest.approx(peer_values(*tally(*simulate_projects(period, 1000))), abs=0.005)


@pytest.mark.parametrize("name", SCENARIOS)
def test_intervals_cover_the_truth(name: str) -> None:
    scenario = SCENARIOS[name]
    inputs = model_inputs(*simulate_projects(scenario.period, PROJECTS))
    with np.errstate(divide="ignore", invalid="ignore"):
        found = pd.DataFrame(
            intervals(inputs), columns=["comparison", "metric", "value", "ci_low", "ci_high"]
        )
    rates = coverage(found, scenario.period)
    assert rates["covered"].between(scenario.least, scenario.most).all(), rates.to_string()


def test_intervals_agree_with_a_plain_bootstrap_of_tasks(tmp_path: Path) -> None:
    period = Period(crowd(30, 0.7, 0.9), tasks=1000, votes=3, shares={"a": 0.6, "b": 0.25, "c": 0.15})
    simulated = simulate([period], expert_rate=1)
    votes, experts = simulated.annotations, simulated.expert_labels
    built = build(tmp_path, aq_annotations=votes, aq_expert_labels=experts).succeeded()
    tasks = built.table("aq_tasks").sort_values("task_id")
    counts, _, truth = tally(votes, experts)
    verdict = pd.Index(period.shares).get_indexer(tasks["verdict"])
    means = tasks[["consistency", "credibility"]].to_numpy()

    def measure(drawn: np.ndarray) -> dict[tuple[str, str], float]:
        consistency, credibility = means[drawn].mean(0)
        peers = peer_values(counts[drawn], verdict[drawn], truth[drawn])
        return peers | {("votes", "consistency"): consistency, ("votes", "credibility"): credibility}

    draws = np.random.default_rng(0).integers(period.tasks, size=(2000, period.tasks))
    for key, resampled in pd.DataFrame(map(measure, draws)).items():
        low, high = resampled.quantile([0.025, 0.975])
        ours = built.metric("simulated", *key)
        # An end of either interval has a Monte Carlo error of 1.5% of the width, their difference 2.2%.
        assert [ours["ci_low"], ours["ci_high"]] == pytest.approx([low, high], abs=0.08 * (high - low)), key
