"""How often a real `dbt build` raises alerts, names causes and flags workers, over many simulated projects.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/monitoring_rates.py
"""

import argparse
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from runner import built_tables
from simulator import Controls, Period, Simulation, Worker, crowd, simulate

USUAL = Period(crowd(30, 0.80, 0.95), tasks=1000, votes=3, shares={"no": 0.7, "yes": 0.3})
BASELINE = [USUAL] * 4
# Turnover and drift each lower the mean accuracy by 5 points.
CHANGES = {
    "turnover": replace(USUAL, workers=[*USUAL.workers[::2], *crowd(15, 0.7025, 0.8525, first=31)]),
    "drift": replace(USUAL, workers=crowd(30, 0.75, 0.90)),
    "class_mix": replace(USUAL, shares={"no": 0.85, "yes": 0.15}),
}
# Each is named after the flag it should raise.
PLANTED = [
    Worker("is_too_fast", seconds=3),
    Worker("is_often_overdue", expired=0.5),
    Worker("is_volume_outlier", volume=8),
    Worker("is_single_answer", bias_label="no", bias=1),
    Worker("is_control_gamer", accuracy=0.55, control_accuracy=0.98),
    Worker("is_drifting"),
]
FLAGS = [worker.worker_id for worker in PLANTED]
# How often the drifter comes to answer yes unseen. Mild drift shows what one period can miss.
DRIFT, MILD_DRIFT = 0.5, 0.3


@dataclass(frozen=True)
class Scenario:
    kind: str  # stable, flags, mild or a key of CHANGES
    variant: str
    periods: Sequence[Period]

    def run(self, number: int, seed: int) -> Simulation:
        project = f"{self.kind}/{self.variant}/{number}"
        return simulate(
            self.periods,
            seed=zlib.crc32(f"{project}/{seed}".encode()),
            project=project,
            controls=None if self.variant == "votes only" else Controls(),
            expert_rate=0.05 if self.variant == "controls and experts" else 0,
            page_size=10 if self.kind in ("flags", "mild") else None,
        )


def with_planted_workers(honest: Period, drift: float) -> list[Period]:
    """Five periods. The drifter is honest until the last."""
    *others, drifter = PLANTED
    before = replace(honest, workers=[*honest.workers, *PLANTED])
    drifted = replace(drifter, bias_label="yes", bias=drift)
    return [before] * 4 + [replace(honest, workers=[*honest.workers, *others, drifted])]


def uneven(period: Period) -> Period:
    """Speeds and volumes from half to twice the usual, unrelated to accuracy; 3% of pages expire."""
    rng = np.random.default_rng(0)
    speeds, volumes = (rng.permutation(np.geomspace(0.5, 2, len(period.workers))) for _ in range(2))
    workers = [
        replace(worker, seconds=worker.seconds * speed, volume=volume, expired=0.03)
        for worker, speed, volume in zip(period.workers, speeds, volumes, strict=True)
    ]
    return replace(period, workers=workers)


SERIES = {"stable": [USUAL] * 21} | {cause: [*BASELINE, period] for cause, period in CHANGES.items()}
CROWDS = {"even": USUAL, "uneven, 10% class": uneven(replace(USUAL, shares={"no": 0.9, "yes": 0.1}))}
SCENARIOS = [
    *(Scenario(kind, v, SERIES[kind]) for kind in SERIES for v in ("votes only", "controls and experts")),
    *(Scenario("flags", name, with_planted_workers(honest, DRIFT)) for name, honest in CROWDS.items()),
    Scenario("mild", "even, mild drift", with_planted_workers(USUAL, MILD_DRIFT)),
]


def built_marts(projects: Mapping[str, int], seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """aq_changes and aq_workers from one build, with `projects[kind]` projects of each scenario."""
    runs = [
        scenario.run(number, seed)
        for scenario in SCENARIOS
        for number in range(projects.get(scenario.kind, 0))
    ]
    votes = pd.concat((run.annotations for run in runs), ignore_index=True)
    experts = pd.concat((run.expert_labels for run in runs), ignore_index=True)
    runs.clear()
    tags = "select *, split_part(project, '/', 1) as kind, split_part(project, '/', 2) as variant"
    marts = [f"{mart} {tags}" for mart in ("aq_changes", "aq_workers")]
    changes, workers = built_tables(marts, aq_annotations=votes, aq_expert_labels=experts)
    return changes, workers


def false_alert_rates(changes: pd.DataFrame) -> pd.DataFrame:
    """Per variant, the share of stable periods with any alert. Those with a short baseline count too."""
    periods = changes[changes["kind"] == "stable"].groupby(["variant", "project", "period"])["is_alert"].any()
    variants = periods.groupby("variant")
    return pd.DataFrame({"periods": variants.size(), "alerted": variants.mean()})


def change_rates(changes: pd.DataFrame) -> pd.DataFrame:
    """A change is caught by an alert in its first period, and named if every alert there has its cause."""
    rows = changes[changes["kind"].isin(list(CHANGES)) & (changes["period_number"] == len(BASELINE) + 1)]
    rows = rows.assign(
        caught=rows["is_alert"] & ((rows["difference"] < 0) | (rows["kind"] == "class_mix")),
        misnamed=rows["is_alert"] & (rows["cause"] != rows["kind"]),
    )
    projects = rows.groupby(["kind", "variant", "project"])[["caught", "misnamed"]].any()
    projects["named"] = projects["caught"] & ~projects["misnamed"]
    return projects.groupby(["kind", "variant"]).agg(
        projects=("caught", "size"), caught=("caught", "mean"), named=("named", "mean")
    )


def flag_rates(workers: pd.DataFrame) -> pd.DataFrame:
    """The share of planted and of honest workers flagged, in the last period and over all five."""
    rows = workers[workers["kind"].isin(["flags", "mild"])]
    last = rows.loc[rows["period"] != "all", "period"].max()
    rows = rows.assign(span=rows["period"].map({last: "last", "all": "all"})).dropna(subset="span")
    projects = rows.groupby("variant")["project"].nunique()
    rows = rows.melt(["variant", "span", "worker_id"], FLAGS, var_name="flag", value_name="raised")
    rows["raised"] = rows["raised"].fillna(False).astype(float)
    keys = ["variant", "span", "flag"]
    # Counted per project, so that a planted worker who has no row is a miss.
    hits = rows[rows["worker_id"] == rows["flag"]].groupby(keys)["raised"].sum()
    honest = rows[~rows["worker_id"].isin(FLAGS)].groupby(keys)["raised"].mean()
    return pd.DataFrame({"planted": hits.div(projects, level="variant"), "honest": honest})


def long_service_rates(workers: pd.DataFrame) -> pd.DataFrame:
    """The share of honest workers with each flag in `all`, after a long and stable programme."""
    rows = workers[(workers["kind"] == "stable") & (workers["period"] == "all")]
    return pd.DataFrame({"workers": len(rows), "flagged": rows[FLAGS].fillna(False).astype(float).mean()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--projects", type=int, default=50, help="per scenario")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    projects = dict.fromkeys((scenario.kind for scenario in SCENARIOS), arguments.projects)
    changes, workers = built_marts(projects, arguments.seed)
    for title, rates in {
        "Stable periods (at most 2% should be alerted)": false_alert_rates(changes),
        "Changes (90% of falls should be caught, 80% of causes named)": change_rates(changes),
        "Red flags": flag_rates(workers),
        "Red flags after 21 stable periods": long_service_rates(workers),
    }.items():
        print(f"\n{title}\n{rates.round(4).to_string()}")


if __name__ == "__main__":
    main()
