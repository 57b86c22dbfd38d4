"""Forms meet their targets, on public data and in simulation."""

import numpy as np
import pandas as pd
import pytest
from crowdkit.aggregation import DawidSkene
from scipy.stats import binomtest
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

EMOTIONS = ["anger", "disgust", "fear", "joy", "sadness", "surprise"]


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


@pytest.fixture(scope="module")
def emotions(real_data, tmp_path_factory):
    """The ticks of the truth, the verdicts, the best labels and crowd-kit's Dawid-Skene per option."""
    tasks = beside_truth(real_data, tmp_path_factory.mktemp("emotions"), "emotions", "labels", "multi_select")
    votes = pd.read_csv(real_data / "forms" / "emotions.csv.gz", dtype=str, keep_default_na=False)
    votes = votes.rename(columns={"task_id": "task", "worker_id": "worker"})
    theirs = [
        DawidSkene().fit_predict(votes.assign(label=given.astype(int)))[tasks["task_id"]]
        for given in np.transpose(ticks(votes["labels"], EMOTIONS))
    ]
    ours = [np.array(ticks(tasks[name], EMOTIONS), int) for name in ("labels", "verdict", "best_label")]
    return *ours, np.transpose(theirs)


def test_best_options_of_emotions_find_more_than_the_majority_and_err_no_more_than_crowdkits(emotions):
    truth, majority, best, theirs = emotions
    assert f1_score(truth, majority, average="micro") == pytest.approx(0.4217, abs=5e-5)

    def chance_of_being_no_worse(one, other, among):
        """McNemar's exact test, on the ticks in which the two differ."""
        is_wrong = (one != truth)[among & (one != other)]
        return binomtest(is_wrong.sum(), len(is_wrong), alternative="greater").pvalue

    assert chance_of_being_no_worse(majority, best, among=truth == 1) < 0.05
    assert chance_of_being_no_worse(best, theirs, among=truth >= 0) > 0.05


@pytest.mark.xfail(strict=True, reason="The aim is missed: docs/reference/multi_select.md has the figure.")
def test_best_options_of_emotions_reach_their_aim(emotions):
    assert f1_score(emotions[0], emotions[2], average="micro") >= 0.56


def test_intervals_hold_the_truth():
    # The mean of 22 intervals. The benchmark has enough projects to check each.
    covered = form_quality.coverage(100)
    assert len(covered) == 22 and 0.93 <= covered.mean() <= 0.97 and covered.min() > 0.87


def test_equal_workers_are_kept_and_their_mean_is_the_best_value():
    ratio, actions = form_quality.errors_and_actions(form_quality.ALIKE, 20)
    assert ratio < 1.005 and actions["keep"].min() > 0.99
