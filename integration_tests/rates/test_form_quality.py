"""Forms meet their targets, on public data and in simulation."""

import pandas as pd
import pytest
from sklearn.metrics import f1_score, root_mean_squared_error

import form_quality
from form_oracles import ticks
from harness import build

# The figures of the krippendorff package and of nltk.
CONVABUSE = {
    ("severity", "ordinal_alpha", None): 0.6598,
    ("severity", "interval_alpha", None): 0.7339,
    ("types", "jaccard_alpha", None): 0.5682,
    ("types", "masi_alpha", None): 0.5587,
    ("types", "krippendorff_alpha", "racist"): 0.7402,
    ("types", "krippendorff_alpha", "ableism"): 0.2300,
    ("direction", "krippendorff_alpha", None): 0.3233,
}


def test_convabuse_builds_as_it_is(real_data, tmp_path):
    questions = {
        "severity": {"kind": "rating"},
        "types": {"kind": "multi_select"},
        "target": {},
        "direction": {},
    }
    built = build(
        tmp_path,
        aq_annotations=real_data / "forms" / "convabuse.csv.gz",
        aq_questions=questions,
        aq_slices=["bot"],
    ).succeeded()
    for (question, metric, label), expected in CONVABUSE.items():
        found = built.row("aq_metrics", period="all", question=question, metric=metric, label=label)
        assert found["value"] == pytest.approx(expected, abs=5e-5)
    slices = built.rows("aq_slices", metric="ordinal_alpha").set_index("slice_value")["value"]
    assert slices.to_dict() == pytest.approx({"carbonbot": 0.6241, "eliza": 0.6553}, abs=5e-5)
    assert built.rows("aq_input_warnings", blocks_pass=True).empty


def beside_truth(real_data, directory, name, question, kind):
    built = build(
        directory,
        aq_annotations=real_data / "forms" / f"{name}.csv.gz",
        aq_questions={question: {"kind": kind}},
    )
    truth = pd.read_csv(
        real_data / "forms" / f"{name}_truth.csv.gz", dtype={"task_id": str}, keep_default_na=False
    )
    return built.succeeded().table("aq_tasks").merge(truth, on="task_id")


def test_best_values_of_movies(real_data, tmp_path):
    tasks = beside_truth(real_data, tmp_path, "movies", "value", "rating")
    assert root_mean_squared_error(tasks["value"], tasks["mean_value"]) == pytest.approx(0.7545, abs=5e-5)
    assert root_mean_squared_error(tasks["value"], tasks["best_value"]) <= 0.53
    assert ((tasks["value"] - tasks["best_value"]).abs() <= 1.96 * tasks["best_value_error"]).mean() > 0.8


def test_best_options_of_emotions_are_within_noise_of_crowdkits(real_data, tmp_path):
    tasks = beside_truth(real_data, tmp_path, "emotions", "labels", "multi_select")
    options = ["anger", "disgust", "fear", "joy", "sadness", "surprise"]
    majority, best = (
        f1_score(ticks(tasks["labels"], options), ticks(tasks[name], options), average="micro")
        for name in ("verdict", "best_label")
    )
    assert majority == pytest.approx(0.4217, abs=5e-5)
    # The truth has 111 ticks, so a standard error is about 0.04.
    assert best > 0.5691 - 0.04


def test_intervals_hold_the_truth():
    # The mean of 22 intervals. The benchmark has enough projects to check each.
    covered = form_quality.coverage(100)
    assert len(covered) == 22 and 0.93 <= covered.mean() <= 0.97 and covered.min() > 0.87


def test_equal_workers_are_kept_and_their_mean_is_the_best_value():
    ratio, actions = form_quality.errors_and_actions(form_quality.ALIKE, 20)
    assert ratio < 1.005 and actions["keep"].min() > 0.99
