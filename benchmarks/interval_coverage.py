"""How often the 95% intervals of a real `dbt build` hold the true value, over many simulated projects.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/interval_coverage.py --projects 2000
"""

import argparse
import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from runner import built_tables
from simulator import Period, crowd, simulate

PROJECTS = 2000
WORKERS = crowd(30, 0.80, 0.95)
COMMON = {"no": 0.7, "yes": 0.3}


@dataclass(frozen=True)
class Scenario:
    period: Period
    least: float
    most: float = 1.0


SCENARIOS = {
    "300 tasks": Scenario(Period(WORKERS, 300, 3, COMMON), 0.93, 0.97),
    "20 tasks": Scenario(Period(WORKERS, 20, 3, COMMON), 0.92),
    "rare class": Scenario(Period(WORKERS, 300, 3, {"no": 0.97, "yes": 0.03}), 0.92),
    "three classes": Scenario(Period(WORKERS, 300, 3, {"a": 0.6, "b": 0.25, "c": 0.15}), 0.93, 0.97),
}


def true_values(period: Period) -> pd.DataFrame:
    """Exact values for endless tasks, summed over every team and every way it can vote.

    The workers must be unbiased and of equal volume.
    """
    shares = np.array(list(period.shares.values()))
    k, size = len(shares), period.votes
    accuracy = np.array([worker.accuracy for worker in period.workers])[:, None, None]
    confusions = np.where(np.eye(k), accuracy, (1 - accuracy) / (k - 1))
    teams = np.array(list(itertools.combinations(range(len(accuracy)), size)))
    ballots = np.array(list(itertools.product(range(k), repeat=size)))
    # By true label and ballot.
    chances = shares[:, None] * confusions[teams[:, None], :, ballots].prod(2).mean(0).T
    counts = np.eye(k)[ballots].sum(1)
    leaders = counts == counts.max(1, keepdims=True)

    agreement = chances.sum(0) @ (counts * (counts - 1)).sum(1) / (size * (size - 1))
    by_chance = ((chances.sum(0) @ counts / size) ** 2).sum()
    rows = [("votes", "fleiss_kappa", (agreement - by_chance) / (1 - by_chance))]
    for comparison, answers in {"verdict_vs_expert": leaders, "vote_vs_expert": counts}.items():
        cells = chances @ (answers / answers.sum(1, keepdims=True))
        assigned = cells.sum(0)
        mcc = (cells.trace() - shares @ assigned) / np.sqrt((1 - shares @ shares) * (1 - assigned @ assigned))
        rows += [(comparison, "accuracy", cells.trace()), (comparison, "mcc", mcc)]
    return pd.DataFrame(rows, columns=["comparison", "metric", "truth"])


def simulate_projects(period: Period, projects: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Annotations and expert labels. Tasks are independent, so one long period is cut into projects."""
    whole = simulate(
        [Period(period.workers, period.tasks * projects, period.votes, period.shares)], expert_rate=1
    )
    project = np.arange(projects).repeat(period.tasks)
    votes = whole.annotations.drop(columns="submitted_at").assign(project=project.repeat(period.votes))
    return votes, whole.expert_labels.assign(project=project)


def built_intervals(votes: pd.DataFrame, experts: pd.DataFrame) -> pd.DataFrame:
    metrics = "aq_metrics where period = 'all' and label is null"
    return built_tables([metrics], aq_annotations=votes, aq_expert_labels=experts)[0]


def coverage(intervals: pd.DataFrame, period: Period) -> pd.DataFrame:
    """Per metric. A project whose value is undefined has no interval, and counts as a miss."""
    rows = true_values(period).merge(intervals, how="left")
    rows["covered"] = rows["value"].notna() & rows["truth"].between(rows["ci_low"], rows["ci_high"])
    rows["width"] = rows["ci_high"] - rows["ci_low"]
    return rows.groupby(["comparison", "metric"])[["truth", "value", "width", "covered"]].mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=PROJECTS)
    parser.add_argument("--scenario", choices=SCENARIOS, action="append")
    arguments = parser.parse_args()
    for name in arguments.scenario or SCENARIOS:
        scenario = SCENARIOS[name]
        intervals = built_intervals(*simulate_projects(scenario.period, arguments.projects))
        target = f"{scenario.least:.0%} to {scenario.most:.0%}"
        print(f"\n{name}: means over {arguments.projects:,} simulated projects; {target} should be covered")
        print(coverage(intervals, scenario.period).round(4).to_string(), flush=True)


if __name__ == "__main__":
    main()
