"""The simulator plants what it is asked to, since other tests take its word for the truth."""

import pandas as pd
import pytest

from simulator import Controls, Period, Reannotation, Worker, crowd, simulate


def test_workers_show_their_habits() -> None:
    odd = [
        Worker("biased", bias_label="yes", bias=0.5),
        Worker("constant", bias_label="no", bias=1),
        Worker("gamer", accuracy=0.5, control_accuracy=1),
        Worker("fast", seconds=1),
        Worker("late", expired=0.4),
        Worker("idle", volume=0.2),
    ]
    simulated = simulate([Period(crowd(4) + odd, tasks=40_000)], controls=Controls(), page_size=5)
    rows = simulated.annotations.merge(simulated.tasks, how="left")
    done = rows[rows["status"] == "approved"]

    votes = done[done["control_label"].isna()]
    accuracy = (votes["label"] == votes["true_label"]).groupby(votes["worker_id"]).mean()
    planted = simulated.workers.set_index("worker_id")["true_accuracy"]
    assert accuracy.to_dict() == pytest.approx(planted.to_dict(), abs=0.02)
    assert planted[["biased", "constant"]].tolist() == pytest.approx([0.5 * 0.9 + 0.5 * 0.3, 0.7])

    gamed = done[(done["worker_id"] == "gamer") & done["control_label"].notna()]
    assert (gamed["label"] == gamed["control_label"]).all()
    assert (done["submitted_at"] - done["started_at"]).groupby(done["worker_id"]).median().idxmin() == "fast"
    assert (rows.loc[rows["worker_id"] == "late", "status"] == "expired").mean() == pytest.approx(
        0.4, abs=0.03
    )
    assert rows["worker_id"].value_counts().idxmin() == "idle"


@pytest.mark.parametrize("page_size", [None, 10])
def test_votes_come_from_different_workers_at_the_right_time(page_size: int | None) -> None:
    weeks = [Period(crowd(5), tasks=100, votes=5)] * 4
    simulated = simulate(weeks, page_size=page_size, reannotation=Reannotation(rate=1, days=10))
    rows = simulated.annotations.merge(simulated.tasks)
    assert (rows.groupby(["task_id", "round"])["worker_id"].nunique() == 5).all()

    day = (rows["submitted_at"] - pd.to_datetime(rows["period"])).dt.days
    assert day.groupby(rows["round"]).agg(set).to_dict() == {1: set(range(7)), 2: {7 + 10}}
    assert rows["round"].value_counts().to_dict() == {1: 2000, 2: 1000}
