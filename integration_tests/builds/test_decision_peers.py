"""Pairs, overlap plans, judges and ordered scales equal a peer library, brute force or a derivation."""

from collections import Counter
from itertools import combinations

import krippendorff
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from cases import MODEL_VOTES, RANDOM_PROJECTS, SCALE, SCALE_ANSWERS, SCALE_EXPERTS

each_project = pytest.mark.parametrize("name", RANDOM_PROJECTS)
RANKS = {label: rank for rank, label in enumerate(SCALE)}


def sheet(answers):
    """Tasks by workers."""
    return answers.query("control_label == ''").pivot(index="task_id", columns="worker_id", values="label")


def ballots(answers):
    return {task: list(row.dropna()) for task, row in sheet(answers).iterrows()}


def audit(labels):
    return labels.query("sample == 'random'").set_index("task_id")["label"]


def wins(label, ballot):
    """The chance that the label is elected, with ties drawn by lot."""
    leaders = [x for x, n in Counter(ballot).items() if n == max(Counter(ballot).values())]
    return (label in leaders) / len(leaders)


@each_project
def test_pairs(random_build, name):
    labels, expected = sheet(RANDOM_PROJECTS[name][0]), {}
    for pair in combinations(labels.columns, 2):
        one, other = labels[list(pair)].dropna().to_numpy().T
        if len(one) >= 20:
            expected[pair] = pytest.approx([len(one), np.mean(one == other), cohen_kappa_score(one, other)])
    rows = random_build.rows("aq_worker_pairs", project=name).set_index(["worker_id", "other_worker_id"])
    assert rows[["n", "agreement", "cohen_kappa"]].T.to_dict("list") == expected
    assert expected or name == "two_raters"


@each_project
def test_measured_overlap_is_the_mean_over_all_subsets_of_votes(random_build, name):
    answers, labels = RANDOM_PROJECTS[name]
    cast, truth, expected = ballots(answers), audit(labels), {}
    for n in range(1, 16):
        chances = [
            np.mean([wins(label, subset) for subset in combinations(cast[task], n)])
            for task, label in truth.items()
            if len(cast[task]) >= n
        ]
        if len(chances) >= 0.8 * len(truth):
            expected[n] = np.mean(chances)
    rows = random_build.rows("aq_overlap_plan", project=name, basis="measured").set_index("n_votes")
    assert expected and rows["expected_accuracy"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("period", ["all", "b1"])
@pytest.mark.parametrize("reference", ["expert", "verdict"])
def test_judges(random_build, reference, period):
    cast, truth, scores = ballots(SCALE_ANSWERS), audit(SCALE_EXPERTS), []
    judged = MODEL_VOTES.query("batch == @period") if period != "all" else MODEL_VOTES
    for task, label in zip(judged["task_id"], judged["label"], strict=True):
        ballot = cast[task]
        if reference == "expert" and task in truth:
            scores.append([label == truth[task], ballot.count(truth[task]) / len(ballot)])
        if reference == "verdict" and len(ballot) > 1:
            held_out = [(vote, ballot[:i] + ballot[i + 1 :]) for i, vote in enumerate(ballot)]
            scores.append(np.mean([[wins(label, rest), wins(vote, rest)] for vote, rest in held_out], 0))
    model, human = np.array(scores, float).T
    row = random_build.row("aq_judges", project="scale", period=period, worker_id="llm", reference=reference)
    expected = [len(scores), model.mean(), human.mean(), (model - human).mean()]
    assert list(row[["n", "accuracy", "human_accuracy", "difference"]]) == pytest.approx(expected)
    scored = judged.merge(random_build.rows("aq_tasks", project="scale"), on="task_id")
    scored = scored[scored["task_id"].isin(truth.index) if reference == "expert" else scored["n_votes"] > 1]
    assert row["verdict_agreement"] == pytest.approx((scored["label"] == scored["verdict"]).mean())
    assert row["ci_low"] < row["difference"] < row["ci_high"]
    if len(scores) >= 100:
        paired_width = 2 * 1.96 * (model - human).std() / np.sqrt(len(scores))
        assert row["ci_high"] - row["ci_low"] == pytest.approx(paired_width, rel=0.1)


def test_ordinal_alpha(random_build):
    ranks = sheet(SCALE_ANSWERS).map(lambda label: RANKS.get(label, np.nan)).to_numpy().T
    expected = krippendorff.alpha(ranks, level_of_measurement="ordinal")
    assert random_build.metric("scale", "votes", "ordinal_alpha")["value"] == pytest.approx(expected)


def quadratic_kappa(one, other, weights=None):
    return cohen_kappa_score(one, other, labels=list(SCALE), weights="quadratic", sample_weight=weights)


def test_quadratic_kappa_of_comparisons(random_build):
    truth = audit(SCALE_EXPERTS)
    verdicts = random_build.rows("aq_tasks", project="scale").set_index("task_id")["verdict"]
    audited = SCALE_ANSWERS[SCALE_ANSWERS["task_id"].isin(truth.index)]
    exams = SCALE_ANSWERS.query("control_label != ''")
    for comparison, sides in {
        "verdict_vs_expert": (truth, verdicts[truth.index]),
        "vote_vs_expert": (audited["task_id"].map(truth), audited["label"]),
        "vote_vs_control": (exams["control_label"], exams["label"]),
    }.items():
        found = random_build.metric("scale", comparison, "quadratic_kappa")["value"]
        assert found == pytest.approx(quadratic_kappa(*sides)), comparison


def test_quadratic_kappa_of_the_votes(random_build):
    # Fleiss kappa is Cohen's over all ordered pairs of a task's votes, with each task weighing one.
    pairs = pd.DataFrame(
        (*ordered, 1 / (len(ballot) * (len(ballot) - 1)))
        for ballot in ballots(SCALE_ANSWERS).values()
        for pair in combinations(ballot, 2)
        for ordered in (pair, pair[::-1])
    )
    expected = quadratic_kappa(pairs[0], pairs[1], pairs[2])
    assert random_build.metric("scale", "votes", "quadratic_kappa")["value"] == pytest.approx(expected)


def test_only_a_scale_has_ordered_metrics(random_build):
    rows = random_build.table("aq_metrics").query("metric in ['ordinal_alpha', 'quadratic_kappa']")
    assert set(rows["project"]) == {"scale"}
