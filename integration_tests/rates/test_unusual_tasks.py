"""Honest workers keep their pay when their tasks are not like everyone else's. All labels are simulated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from cases import projects
from harness import build
from simulator import Period, Worker, crowd, simulate

SEEDS = range(5)
USUAL = Period(crowd(12, 0.85, 0.85), tasks=2400, shares={"no": 0.6, "yes": 0.4})
TEAM = [Worker("team1", 0.97), Worker("team2", 0.85), Worker("team3", 0.85)]


def with_queue(share, workers=TEAM):
    return [USUAL, Period(workers, tasks=600, shares={"no": 1 - share, "yes": share})]


def answers(periods, seed):
    run = simulate(periods, seed=seed)
    return run.annotations.drop(columns="submitted_at").merge(run.tasks[["task_id", "true_label"]])


def escalated(is_picked, seed):
    """Two votes a task, and a third by a reviewer who is 98% right on the tasks that the votes pick."""
    first = answers([replace(USUAL, votes=2)], seed)
    n_yes = first["label"].eq("yes").groupby(first["task_id"]).transform("sum")
    third = first[is_picked(n_yes)].drop_duplicates("task_id")
    is_right = np.random.default_rng(seed).random(len(third)) < 0.98
    label = third["true_label"].where(is_right, third["true_label"].map({"no": "yes", "yes": "no"}))
    return pd.concat([first, third.assign(worker_id="reviewer", label=label)])


CASES = {
    "no positives": lambda seed: answers(with_queue(0), seed),
    "few positives": lambda seed: answers(with_queue(0.02), seed),
    "few negatives": lambda seed: answers(with_queue(0.95), seed),
    "second line": lambda seed: escalated(lambda n_yes: n_yes > 0, seed),
    "tie breaker": lambda seed: escalated(lambda n_yes: n_yes == 1, seed),
    "guesser": lambda seed: answers(with_queue(0.05, [*TEAM, Worker("guesser", 0.5)]), seed),
    "two": lambda seed: answers([Period([Worker("good", 0.98), Worker("poor", 0.72)], votes=2)], seed),
}


@pytest.fixture(scope="module")
def workers(tmp_path_factory):
    rows = projects({f"{name}/{seed}": case(seed) for name, case in CASES.items() for seed in SEEDS})
    command = ("run", "--select", "+aq_workers")
    built = build(tmp_path_factory.mktemp("unusual"), command, aq_annotations=rows).succeeded()
    actual = rows.assign(actual=rows["label"] == rows["true_label"]).groupby(["project", "worker_id"])[
        "actual"
    ]
    found = built.rows("aq_workers", period="all").merge(actual.mean().reset_index())
    return found.set_index(found["project"].str.split("/").str[0].rename("case"))


@pytest.mark.parametrize("case", ["no positives", "few positives", "few negatives", "second line"])
def test_accuracy_is_estimated_on_any_mix_of_classes(workers, case):
    rows = workers.loc[case]
    assert list(rows["estimated_accuracy"]) == pytest.approx(list(rows["actual"]), abs=0.06)


@pytest.mark.parametrize("case", CASES)
def test_no_honest_worker_is_removed_or_blamed_for_their_tasks(workers, case):
    honest = workers.loc[case].query("worker_id != 'guesser'")
    assert "remove" not in set(honest["action"])
    assert "retrain" not in set(honest.loc[honest["actual"] > 0.9, "action"])


def test_a_guesser_cannot_hide_in_an_unusual_queue(workers):
    assert list(workers.query("worker_id == 'guesser'")["action"]) == ["remove"] * len(SEEDS)


def test_two_workers_alone_cannot_be_told_apart(workers):
    rows = workers.loc["two"]
    assert set(rows["action"]) == {"needs_evidence"}
    assert rows["actual"].between(rows["estimated_accuracy_ci_low"], rows["estimated_accuracy_ci_high"]).all()
