"""How good best labels, worker actions, the relabel queue and corrected prevalence are, beside crowd-kit.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/decision_quality.py

AQ_REAL_DATA names the folder whose benchmarks/*/ hold annotations.csv and expert_labels.csv.
"""

import argparse
import os
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene, MajorityVote

from aq_lib.stats.bootstrap import Bootstrap
from aq_lib.stats.corrected_prevalence import corrected
from runner import built_tables
from simulator import Period, Worker, crowd, simulate

PROJECTS = 50
RELABEL_BUDGET = 0.1
MIN_ANSWERS = 20
MIN_VOTES = 300
HONEST = crowd(30, 0.70, 0.95)
CLASS_MIXES = {
    "30% class": {"no": 0.7, "yes": 0.3},
    "10% class": {"no": 0.9, "yes": 0.1},
    "three classes": {"no": 0.6, "maybe": 0.3, "yes": 0.1},
}


@dataclass(frozen=True)
class Audit:
    tasks: int
    audited: int
    prevalence: float
    recall: float
    false_alarms: float


AUDITS = {
    "30% class, 100 of 2,000 audited": Audit(2000, 100, 0.3, 0.85, 0.05),
    "10% class, 250 of 5,000 audited": Audit(5000, 250, 0.1, 0.8, 0.05),
    "30% class, 500 of 1,000 audited": Audit(1000, 500, 0.3, 0.85, 0.05),
    "the paper's, 500 of 10,000 audited": Audit(10_000, 500, 0.04, 20 / 40, 10 / 960),
    "the paper's, all 1,000 audited": Audit(1000, 1000, 0.04, 20 / 40, 10 / 960),
}


def read_sets(folder: Path, file: str) -> pd.DataFrame:
    paths = sorted(folder.glob(f"benchmarks/*/{file}"))
    return pd.concat(
        [pd.read_csv(p, dtype=str, keep_default_na=False).assign(project=p.parent.name) for p in paths],
        ignore_index=True,
    )


def built_marts(votes: pd.DataFrame) -> list[pd.DataFrame]:
    """The tasks, the workers and the relabel queue of one build."""
    marts = ["aq_tasks", "aq_workers where period = 'all'", "aq_queue where queue = 'relabel'"]
    return built_tables(marts, aq_annotations=votes, aq_relabel_budget=RELABEL_BUDGET)


def set_figures(
    truth: "pd.Series[str]",
    votes: pd.DataFrame,
    tasks: pd.DataFrame,
    workers: pd.DataFrame,
    queue: pd.DataFrame,
) -> dict[str, float]:
    """One set's figures. Tasks without a true label are voted on, but not scored."""
    answers = votes.rename(columns={"task_id": "task", "worker_id": "worker"})
    tasks = tasks.set_index("task_id")
    labels = {
        "majority_vote": MajorityVote().fit_predict(answers),
        "dawid_skene": DawidSkene(n_iter=100).fit_predict(answers),
        "best_label": tasks["best_label"],
    }
    figures = {name: float((found.loc[truth.index] == truth).mean()) for name, found in labels.items()}

    known = votes[votes["task_id"].isin(truth.index)]
    is_right = (known["label"] == known["task_id"].map(truth)).groupby(known["worker_id"])
    actual = is_right.mean()[is_right.size() >= MIN_ANSWERS]
    for column in ("mv_accuracy", "estimated_accuracy"):
        errors = workers.set_index("worker_id").loc[actual.index, column] - actual
        figures[f"{column}_rmse"] = float(np.sqrt((errors**2).mean(skipna=False)))
    is_wrong = (tasks.loc[truth.index, "best_label"] != truth).reindex(tasks.index, fill_value=False)
    # Tasks tied at the cut count by their chance of being drawn.
    before, through = tasks["credibility"].rank(method="min"), tasks["credibility"].rank(method="max")
    chance = ((len(queue) - before + 1) / (through - before + 1)).clip(0, 1)
    return figures | {
        "wrong_in_lowest_shares": float((chance * is_wrong).sum()),
        "wrong_in_queue": float(is_wrong[queue["task_id"]].sum()),
    }


def public_figures(folder: Path) -> pd.DataFrame:
    """One row per public set, from one build that never sees the true labels."""
    votes, truths = read_sets(folder, "annotations.csv"), read_sets(folder, "expert_labels.csv")
    marts = built_marts(votes)
    figures = {
        name: set_figures(
            truth.set_index("task_id")["label"], *(rows[rows["project"] == name] for rows in (votes, *marts))
        )
        for name, truth in truths.groupby("project")
    }
    return pd.DataFrame(figures).T


def planted(shares: dict[str, float]) -> list[Worker]:
    guesser = Worker("random", accuracy=1 / len(shares))
    return [
        guesser,
        # Says yes as often as it is true, so that the mix of answers gives little away.
        replace(
            guesser, worker_id="random, mostly no", bias_label="no", bias=1 - shares["yes"] * len(shares)
        ),
        Worker("always no", bias_label="no", bias=1),
        Worker("always yes", bias_label="yes", bias=1),
    ]


def remove_rates(projects: int = PROJECTS) -> pd.DataFrame:
    """Per class mix and kind of worker with MIN_VOTES or more: how many, and the share told to go."""
    runs = [
        simulate(
            [Period([*HONEST, *planted(shares)], tasks=3700, votes=3, shares=shares)],
            seed=zlib.crc32(f"{mix}/{number}".encode()),
            project=f"{mix}/{number}",
        ).annotations.drop(columns="submitted_at")
        for mix, shares in CLASS_MIXES.items()
        for number in range(projects)
    ]
    _, workers, _ = built_marts(pd.concat(runs))
    workers = workers[workers["n_votes"] >= MIN_VOTES]
    is_honest = workers["worker_id"].isin([worker.worker_id for worker in HONEST])
    groups = [workers["project"].str.split("/").str[0], workers["worker_id"].mask(is_honest, "honest")]
    is_removed = (workers["action"] == "remove").groupby(groups)
    return pd.DataFrame({"workers": is_removed.size(), "removed": is_removed.mean()})


def prevalence_coverage(audit: Audit, samples: int = 2000) -> float:
    """How often the 95% interval holds the true share. Each sample draws tasks, verdicts and audit anew."""
    generator = np.random.default_rng(0)
    # By true class, then verdict.
    rates = np.array([[1 - audit.false_alarms, audit.false_alarms], [1 - audit.recall, audit.recall]])
    chances = rates * [[1 - audit.prevalence], [audit.prevalence]]
    cells = pd.DataFrame({"verdict_key": [0, 1] * 3, "audit_key": [0, 0, 1, 1, np.nan, np.nan]})
    covered = 0
    for _ in range(samples):
        seen = generator.multinomial(audit.audited, chances.ravel())
        unseen = generator.multinomial(audit.tasks - audit.audited, chances.sum(0))
        counts = np.append(seen, unseen)
        found = corrected(cells.assign(n_tasks=counts)[counts > 0], pd.Series([0, 1]), Bootstrap()).iloc[1]
        covered += found["ci_low"] <= audit.prevalence <= found["ci_high"]
    return covered / samples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=PROJECTS, help="simulated projects per class mix")
    arguments = parser.parse_args()
    if folder := os.environ.get("AQ_REAL_DATA"):
        figures = public_figures(Path(folder)).T
        print(figures.assign(mean=figures.mean(axis=1)).round(4).to_string(), flush=True)
    else:
        print("AQ_REAL_DATA is not set, so the public sets are left out.")
    print("\nSimulated workers told to go\n", remove_rates(arguments.projects).round(4).to_string())
    print("\nCoverage of corrected prevalence, over 2,000 simulated samples")
    for name, audit in AUDITS.items():
        print(f"{name}: {prevalence_coverage(audit):.2%}", flush=True)


if __name__ == "__main__":
    main()
