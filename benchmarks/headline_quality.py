"""Whether statuses, probabilities and intervals hold on public data, with and without an audit.

AQ_REAL_DATA names the folder whose benchmarks/*/ hold annotations.csv and expert_labels.csv. Every set,
thinning and audit is a project of one build. Labels are scored on the tasks that the build had no expert
label for.
"""

import argparse
import os
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from decision_quality import MIN_ANSWERS, read_sets
from runner import DATABASE, timed_build, write_parquet

AUDITED_TASKS = 100
AUDITS = 40
THINNED_AUDITS = 10
THINNED_VOTES = 3
# It has only 108 tasks.
TOO_SMALL_TO_AUDIT = "bluebird"
BAD, GOOD = 0.75, 0.85
MARTS = {
    "tasks": "select project, task_id, best_label, best_label_probability, expert_label from aq_tasks",
    "workers": "from aq_workers where period = 'all'",
    "cards": "from aq_scorecard where period = 'all'",
    "gates": "from aq_gates where period = 'all' and gate = 'shipped_accuracy'",
    "plans": "from aq_overlap_plan where n_votes = 9",
    "warnings": "from aq_input_warnings where blocks_pass",
}


def calibration_error(probabilities: "pd.Series[float]", is_right: "pd.Series[bool]") -> float:
    """Over ten equal bins: the mean gap between the stated probability and the share that is right."""
    bins = np.minimum((probabilities * 10).astype(int), 9)
    return float((probabilities - is_right).groupby(bins).sum().abs().sum() / len(bins))


def project_figures(
    votes: pd.DataFrame, truth: "pd.Series[str]", marts: dict[str, pd.DataFrame]
) -> dict[str, float]:
    tasks = marts["tasks"].set_index("task_id").reindex(truth.index).dropna(subset="best_label")
    tasks = tasks[tasks["expert_label"].isna()]
    is_right = tasks["best_label"] == truth[tasks.index]
    accuracy, (status,) = is_right.mean(), marts["cards"]["status"]

    known = votes[votes["task_id"].isin(truth.index)]
    answers = (known["label"] == known["task_id"].map(truth)).groupby(known["worker_id"])
    actual = answers.mean()[answers.size() >= MIN_ANSWERS]
    workers = marts["workers"].set_index("worker_id").loc[actual.index]
    low, high = workers["estimated_accuracy_ci_low"], workers["estimated_accuracy_ci_high"]
    accused = actual[workers["action"].isin(["retrain", "remove"])]
    gate = marts["gates"]
    return {
        "calibration_error": calibration_error(tasks["best_label_probability"], is_right),
        "accuracy": accuracy,
        "workers_covered": actual.between(low, high).mean(),
        "workers_width": (high - low).mean(),
        "shipped_covered": ((gate["ci_low"] <= accuracy) & (accuracy <= gate["ci_high"])).mean(),
        "bad_but_passes": accuracy < BAD and status == "pass",
        "good_but_fails": accuracy > GOOD and status == "fail",
        "accused": len(accused),
        "accused_and_behind": (accused < actual.median()).sum(),
        "planned_at_9_votes": marts["plans"]["expected_accuracy"].mean(),
        "blocked": len(marts["warnings"]) > 0,
    }


def figures(folder: Path, audits: int = AUDITS) -> pd.DataFrame:
    """One row per set, thinning and audit. Audit 0 is none."""
    votes, truths = read_sets(folder, "annotations.csv"), read_sets(folder, "expert_labels.csv")
    projects, experts = {}, []
    for name, truth in truths.groupby("project"):
        whole = votes[votes["project"] == name]
        thinned = whole.sample(frac=1, random_state=0).groupby("task_id").head(THINNED_VOTES)
        for is_thinned, rows, repeats in [
            (False, whole, audits),
            (True, thinned, min(audits, THINNED_AUDITS)),
        ]:
            for audit in range(1 if name == TOO_SMALL_TO_AUDIT else repeats + 1):
                project = f"{name}/{is_thinned}/{audit}"
                projects[project] = (name, is_thinned, audit), rows, truth.set_index("task_id")["label"]
                experts.append(
                    truth.sample(AUDITED_TASKS if audit else 0, random_state=audit).assign(project=project)
                )

    with tempfile.TemporaryDirectory() as directory:
        paths = {name: Path(directory, f"{name}.parquet") for name in ("aq_annotations", "aq_expert_labels")}
        answers = pd.concat(rows.assign(project=project) for project, (_, rows, _) in projects.items())
        write_parquet(answers, paths["aq_annotations"])
        write_parquet(pd.concat(experts), paths["aq_expert_labels"])
        timed_build(Path(directory), **paths, aq_print_summary=False)
        with duckdb.connect(Path(directory, DATABASE), read_only=True) as connection:
            marts = {name: pd.DataFrame(connection.sql(query).df()) for name, query in MARTS.items()}

    places = {name: rows.groupby("project").indices for name, rows in marts.items()}
    found = {
        key: project_figures(
            rows, truth, {name: marts[name].iloc[places[name].get(project, [])] for name in marts}
        )
        for project, (key, rows, truth) in projects.items()
    }
    return pd.DataFrame(found).T.astype(float).rename_axis(["set", "is_thinned", "audit"])


def by_set(rows: pd.DataFrame, is_thinned: bool, is_audited: bool) -> pd.DataFrame:
    """The means over a set's audits."""
    return rows.query(f"is_thinned == {is_thinned} and (audit > 0) == {is_audited}").groupby("set").mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--audits", type=int, default=AUDITS, help="random audits per set")
    audits = parser.parse_args().audits
    if "AQ_REAL_DATA" not in os.environ:
        print("AQ_REAL_DATA is not set, so the public sets are left out.")
        return
    rows = figures(Path(os.environ["AQ_REAL_DATA"]), audits)
    for is_thinned in (False, True):
        for is_audited in (False, True):
            table = by_set(rows, is_thinned, is_audited).T
            votes = f"{THINNED_VOTES} votes a task" if is_thinned else "All votes"
            print(f"\n{votes}, {AUDITED_TASKS if is_audited else 'no'} audited tasks")
            print(table.assign(mean=table.mean(axis=1)).round(4).to_string())


if __name__ == "__main__":
    main()
