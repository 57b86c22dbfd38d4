"""Who is accused, and where camps are found, in simulated teams and on real data.

PYTHONPATH=.:integration_tests/support .venv/bin/python benchmarks/fairness.py

AQ_REAL_DATA names the folder whose forms/ holds the sets `camps` and `delivery`.
"""

import argparse
import os
import zlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import teams
from runner import built_tables

Design = Callable[[np.random.Generator], teams.Team]
DESIGNS: Mapping[str, Design] = {
    "careful, 100 audited": teams.careful,
    "careful, no audit": partial(teams.careful, audit=0),
    "hard, beside others": teams.hard_tasks,
    "hard, by themselves": partial(teams.hard_tasks, n_seniors=3),
    "hard, two votes": partial(teams.hard_tasks, votes=2, n_seniors=2),
    "hard, one vote": partial(teams.hard_tasks, votes=1, audit=800, is_sliced=True),
    "weak": teams.weak,
    "weak, 100 audited": partial(teams.weak, audit=100),
    "weak, two votes": partial(teams.weak, votes=2, tasks=1500),
    "weak, one vote": partial(teams.weak, votes=1, tasks=2000, audit=1000),
    "weak intake": teams.weak_intake,
    "nobody weak": partial(teams.weak, n_weak=0),
    "two camps": teams.two_camps,
    "no camps": teams.no_camps,
}
WORKERS = "aq_workers where period = 'all'"


def built_workers(projects: Mapping[str, teams.Team]) -> pd.DataFrame:
    answers, experts = (
        pd.concat(team[side].assign(project=name) for name, team in projects.items()) for side in (0, 1)
    )
    answers["queue"] = answers["queue"].fillna("one") if "queue" in answers else "one"
    (rows,) = built_tables([WORKERS], aq_annotations=answers, aq_expert_labels=experts, aq_slices=["queue"])
    return rows.assign(
        design=rows["project"].str.split("/").str[0], is_accused=rows["action"].isin(["retrain", "remove"])
    )


def simulated(n_teams: int, designs: Mapping[str, Design] = DESIGNS) -> pd.DataFrame:
    names = [f"{name}/{n}" for name in designs for n in range(n_teams)]
    rows = built_workers(
        {
            name: designs[name.split("/")[0]](np.random.default_rng(zlib.crc32(name.encode())))
            for name in names
        }
    )
    return rows.assign(role=rows["worker_id"].str.split().str[0])


def rates(rows: pd.DataFrame) -> pd.DataFrame:
    shares = rows.assign(
        removed=rows["action"] == "remove", kept=rows["action"] == "keep", in_camp=rows["camp"].notna()
    )
    found = shares.groupby(["design", "role"])[["is_accused", "removed", "kept", "in_camp"]].mean()
    return found.assign(workers=rows.groupby(["design", "role"]).size())


def real(folder: Path, n_audits: int) -> pd.DataFrame:
    """`camps` as it is, and `delivery` with random audits of a tenth."""
    camps, answers, truth = (
        pd.read_csv(folder / "forms" / f"{name}.csv.gz", dtype=str)
        for name in ("camps", "delivery", "delivery_truth")
    )
    answers = answers[["task_id", "worker_id", "label"]]
    audits = {
        f"delivery/{n}": teams.Team(answers, truth.sample(frac=0.1, random_state=n)) for n in range(n_audits)
    }
    rows = built_workers({"camps": teams.Team(camps.drop(columns="rater_group")), **audits})
    is_right = answers["label"] == answers["task_id"].map(truth.set_index("task_id")["label"])
    return rows.assign(
        group=rows["worker_id"].map(camps.groupby("worker_id")["rater_group"].first()),
        accuracy=rows["worker_id"].map(is_right.groupby(answers["worker_id"]).mean()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--teams", type=int, default=40, help="simulated teams of each design")
    n_teams = parser.parse_args().teams
    rows = simulated(n_teams)
    print(rates(rows).round(3).to_string())
    named = rows[rows["is_accused"] & (rows["design"] != "no camps")]
    for title, own in (
        ("in all", named),
        ("but for the careful without an audit", named.query("design != 'careful, no audit'")),
    ):
        print(f"Truly behind, {title}: {(own['role'] == 'weak').mean():.1%} of the {len(own)} who are named")
    rows = simulated(5 * n_teams, {"no camps": teams.no_camps})
    print(f"Teams with a camp that is not there: {rows.groupby('project')['camp'].count().gt(0).mean():.1%}")
    if folder := os.environ.get("AQ_REAL_DATA"):
        rows = real(Path(folder), n_teams // 2)
        print(
            rows.query("design == 'camps'")[["worker_id", "group", "camp", "action"]].to_string(index=False)
        )
        rows = rows.query("design == 'delivery'")
        print(pd.crosstab(pd.cut(rows["accuracy"], [0, 0.2, 0.6, 0.75, 1]), rows["action"]).to_string())
        print("w31:", rows.query("worker_id == 'w31'")["action"].value_counts().to_dict())


if __name__ == "__main__":
    main()
