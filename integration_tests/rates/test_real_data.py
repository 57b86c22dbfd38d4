"""Public crowd data gives the figures that the peer libraries compute from it."""

import numpy as np
import pandas as pd
import pytest

import oracles
from cases import projects, stack
from harness import build

TOLOKA = ["detox_fluency", "detox_meaning", "detox_toxic", "rcb", "rwsd", "worldtree"]
BENCHMARKS = ["bluebird", "dog", "music", "product", "rte", "web", "zencrowd"]


def read(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def test_toloka_export_as_downloaded(real_data, tmp_path):
    built = build(tmp_path, aq_annotations=real_data / "exports" / "toloka_rcb.tsv").succeeded()
    assert built.outcomes("default") == {"vote": 2190, "control": 1095}
    assert len(built.table("aq_tasks")) == 438

    card = built.row("aq_scorecard", project="default", period="all")
    figures = list(card[["krippendorff_alpha", "control_accuracy", "control_mcc"]])
    assert figures == pytest.approx([0.4829, 0.5553, 0.3379], abs=5e-5)
    assert card["status"] == "fail"
    assert "0.4829" in built.output

    workers = built.rows("aq_workers", period="all")
    assert (len(workers), (workers["control_accuracy"] < 0.5).sum()) == (229, 112)


@pytest.fixture(scope="module")
def inputs(real_data):
    def benchmarks(file):
        return projects({name: read(real_data / "benchmarks" / name / file) for name in BENCHMARKS})

    answers = stack(read(real_data / "toloka_six_projects.csv"), benchmarks("annotations.csv"))
    return answers, benchmarks("expert_labels.csv").assign(sample="random")


@pytest.fixture(scope="module")
def built(inputs, tmp_path_factory):
    answers, experts = inputs
    return build(
        tmp_path_factory.mktemp("real"), aq_annotations=answers, aq_expert_labels=experts
    ).succeeded()


@pytest.mark.parametrize("name", TOLOKA + BENCHMARKS)
def test_project_equals_the_peers(built, inputs, name):
    answers, experts = (rows[rows["project"] == name] for rows in inputs)
    project = oracles.Project(answers, experts)
    assert sum(built.outcomes(name).values()) == len(answers)
    oracles.check_tasks(built, name, project)
    oracles.check_votes(built, name, project)
    references = ["vote_vs_control"] if name in TOLOKA else ["vote_vs_expert", "verdict_vs_expert"]
    for comparison in ["vote_vs_verdict", *references]:
        oracles.check_comparison(built, name, project, comparison)


def test_clean_public_data_raises_no_doubt(built):
    assert list(built.rows("aq_input_warnings", blocks_pass=True)["code"]) == []


def test_a_second_round_with_some_new_tasks_raises_no_doubt(real_data, tmp_path):
    built = build(tmp_path, aq_annotations=real_data / "reannotation" / "two_rounds.csv").succeeded()
    warning = built.row("aq_input_warnings", project="Entailment", code="no_first_round")
    assert warning["n_rows"] == 16 * 16
    assert built.rows("aq_input_warnings", blocks_pass=True).empty


def test_the_plan_agrees_with_the_controls(built):
    plan = built.row("aq_overlap_plan", project="detox_fluency", n_votes=1)
    assert plan["expected_accuracy"] == pytest.approx(0.51, abs=0.005) and "cannot reach" in plan["advice"]


@pytest.mark.parametrize(
    ("name", "n"), [("bluebird", 15), ("dog", 5), ("dog", 9), ("rte", 7), ("product", 3)]
)
def test_adaptive_votes_equal_a_replay(built, inputs, name, n):
    tasks, rng = (
        inputs[0].query("project == @name").groupby("task_id")["label"].agg(list),
        np.random.default_rng(0),
    )
    bought = [
        oracles.replayed(list(rng.permutation(votes)), n) for votes in list(tasks) * (20_000 // len(tasks))
    ]
    found = built.row("aq_overlap_plan", project=name, n_votes=n)["adaptive_votes"]
    assert found == pytest.approx(np.mean(bought), abs=0.05)


def test_north_passes_and_south_fails_by_experts_and_by_reviews(real_data, tmp_path):
    answers = read(real_data / "forms" / "delivery.csv.gz")
    checks = read(real_data / "forms" / "delivery_truth.csv.gz").sample(1200, random_state=0)
    truth = answers["task_id"].map(checks.set_index("task_id")["label"])
    status = (truth == answers["label"]).map({True: "approved", False: "rejected"}).where(truth.notna())
    built = build(
        tmp_path,
        aq_annotations=projects({"experts": answers, "reviews": answers.assign(status=status)}),
        aq_expert_labels=projects({"experts": checks}),
        aq_deliveries=["vendor"],
        aq_gates={"projects": {"experts": {"shipped_accuracy": 0.75}, "reviews": {"acceptance_rate": 0.75}}},
    )
    assert built.table("aq_deliveries")[["delivery", "status", "evidence"]].to_numpy().tolist() == [
        [*each, evidence]
        for evidence in ("experts", "reviews")
        for each in (("north", "pass"), ("south", "fail"))
    ]
