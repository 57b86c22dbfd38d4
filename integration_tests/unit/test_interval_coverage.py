"""Intervals hold the true value as often as they claim.

Coverage calls the library's functions, to be quick. benchmarks/interval_coverage.py measures the same
projects through `dbt build`.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef
from statsmodels.stats.inter_rater import fleiss_kappa

from aq_lib.stats.agreement import agreement_metrics
from aq_lib.stats.arrays import groups
from aq_lib.stats.bootstrap import Bootstrap, Resample
from aq_lib.stats.confusion import comparison_metrics
from interval_coverage import PROJECTS, SCENARIOS, coverage, simulate_projects, true_values

LOWEST = {"fleiss_kappa": -1.0, "mcc": -1.0, "accuracy": 0.0}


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
        metrics = agreement_metrics if comparison == "votes" else partial(comparison_metrics, beta=2)
        for project in groups(rows, ["project"]):
            resample = Resample(project, bootstrap)
            for metric, _, values in metrics(project, resample):
                if metric in LOWEST:
                    (low,), (high,) = bootstrap.interval(values[None], resample.n_draws, LOWEST[metric])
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
