"""Every kind under the sampling that real teams do. A question is named after its kind, and is simulated."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import designs
from aq_lib.kinds import KINDS
from harness import build
from oracles import close
from sampling_quality import as_merits, first_gate, share_right

DESIGNS = {
    "quota": designs.quota,
    "first batch": designs.first_batch,
    "third vote": partial(designs.escalated, is_timed=True),
    "third vote untimed": designs.escalated,
    "documents": partial(designs.documents, accuracy=0.85, n_audited=30),
    "experts": designs.erring_experts,
}
MADE = {(name, kind): make(designs.Work(kind, 0)) for name, make in DESIGNS.items() for kind in KINDS}
for name in KINDS:
    timed, experts = MADE["third vote", name], MADE["experts", name]
    MADE["two votes", name] = designs.Project(
        timed.answers.groupby("task_id").head(2), timed.experts, timed.truth
    )
    MADE["experts reversed", name] = designs.Project(experts.answers, experts.experts[::-1], experts.truth)
EARLY = MADE["first batch", "choice"]
DAYS = "2026-01-0" + (EARLY.answers["batch"].astype(int) + 4).astype(str)
MADE["first day", "choice"] = designs.Project(
    EARLY.answers.drop(columns="batch").assign(submitted_at=DAYS), EARLY.experts, EARLY.truth
)
every_kind = pytest.mark.parametrize("kind", KINDS)


def built_with(directory, made, **settings):
    answers, experts = (
        pd.concat(
            getattr(each, side).assign(project=name, question=kind) for (name, kind), each in made.items()
        )
        for side in ("answers", "experts")
    )
    return build(
        directory,
        aq_annotations=answers,
        aq_expert_labels=experts,
        aq_columns={"question": "question"} | settings.pop("aq_columns", {}),
        aq_questions={kind: {"kind": kind} for kind in KINDS},
        **settings,
    ).succeeded()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return built_with(tmp_path_factory.mktemp("sampling"), MADE)


def judged(project):
    """A model that gives the workers' answers."""
    model = project.answers.assign(worker_id="judge", worker_kind="model")
    return designs.Project(pd.concat([project.answers, model]), project.experts, project.truth)


def dated(project):
    """All batches in one week."""
    return designs.Project(project.answers.assign(submitted_at="2026-01-06"), project.experts, project.truth)


@pytest.fixture(scope="module")
def clustered(tmp_path_factory):
    made = {("documents", kind): judged(MADE["documents", kind]) for kind in KINDS}
    made |= {("quota", "choice"): judged(MADE["quota", "choice"])}
    made |= {("first batch", "choice"): dated(MADE["first batch", "choice"])}
    return built_with(
        tmp_path_factory.mktemp("clustered"), made, aq_columns={"cluster": "document"}, aq_period="week"
    )


def card(built, project, kind):
    return built.row("aq_scorecard", project=project, question=kind, period="all")


def gate(built, project, kind, role="audit"):
    rows = built.rows("aq_gates", project=project, question=kind, period="all", gate=first_gate(kind, role))
    ((_, row),) = as_merits(rows).iterrows()
    return row


def score(kind, given, truth, weight):
    if kind == "rating":
        given, truth = given.astype(float), truth.astype(float)
        return 1 - np.average((given - truth) ** 2, weights=weight) / np.cov(truth, aweights=weight, ddof=0)
    return share_right(kind, given, truth, weight)


def audited(project, kind):
    return MADE[project, kind].answers.merge(
        MADE[project, kind].experts, on="task_id", suffixes=("", "_true")
    )


@every_kind
def test_a_quota_is_weighed_by_each_workers_share_of_the_work(built, kind):
    rows = audited("quota", kind)
    weight = rows["worker_id"].map(MADE["quota", kind].answers["worker_id"].value_counts()).to_numpy(float)
    expected = score(kind, rows["label"], rows["label_true"], weight)
    assert gate(built, "quota", kind)["value"] == pytest.approx(expected, abs=1e-5)
    assert abs(expected - score(kind, rows["label"], rows["label_true"], np.ones(len(rows)))) > 0.03


def test_a_judge_is_scored_with_the_audits_weights(built, clustered):
    judge = clustered.row("aq_judges", project="quota", period="all", reference="expert")
    assert judge["accuracy"] == close(card(built, "quota", "choice")["expert_accuracy"])


@every_kind
def test_batches_without_an_audit_are_named_held_and_queued(built, kind):
    row = card(built, "first batch", kind)
    assert list(row[["status", "decided_by"]]) == ["inconclusive", "unaudited_work"]
    assert (
        row["diagnosis"].startswith("The audit leaves out 75% of the work")
        and 'period "2", "3", "4"' in row["diagnosis"]
    )
    assert gate(built, "first batch", kind)["status"] == "inconclusive"


def test_the_queue_starts_with_enough_of_the_unaudited_work(built):
    queue = built.rows("aq_queue", project="first batch", queue="expert_audit").sort_values("rank")
    batches = queue.merge(MADE["first batch", "choice"].answers, on="task_id")["batch"]
    # Three quarters of 300 are due, with a deviation of 14.
    n = (batches != "1").sum()
    assert abs(n - 225) < 42 and set(batches[:n]) == {"2", "3", "4"}


def test_days_without_an_audit_count_within_one_week(built):
    assert 'day "2026-01-06", "2026-01-07", "2026-01-08"' in card(built, "first day", "choice")["diagnosis"]
    assert built.rows("aq_queue", project="first day")["reason"].str.contains("from day").sum() > 150


def test_a_batch_counts_also_where_periods_are_weeks(clustered):
    assert 'batch "' in card(clustered, "first batch", "choice")["diagnosis"]
    queue = clustered.rows("aq_queue", project="first batch", queue="expert_audit")
    assert queue["reason"].str.contains('from batch "[234]"').sum() > 150


@every_kind
def test_agreement_is_that_of_the_first_two_votes(built, kind):
    timed, untimed, expected = (
        gate(built, name, kind, "agreement")["value"]
        for name in ("third vote", "third vote untimed", "two votes")
    )
    assert timed == close(expected) and untimed == pytest.approx(expected, abs=0.03)
    assert (
        "probabilities of the best labels may be far too high" in card(built, "third vote", kind)["diagnosis"]
    )
    assert "votes_follow" not in str(card(built, "two votes", kind)["finding_codes"])


@every_kind
def test_clusters_give_the_interval_of_a_jackknife_over_them(built, clustered, kind):
    rows = audited("documents", kind)
    left_out = [
        score(kind, rows["label"], rows["label_true"], (rows["document"] != each).to_numpy(float))
        for each in rows["document"].unique()
    ]
    n = len(left_out)
    width = 2 * stats.t.ppf(0.975, n - 1) * np.std(left_out) * np.sqrt(n - 1)
    plain, found = (gate(each, "documents", kind) for each in (built, clustered))
    assert found["value"] == close(plain["value"])
    assert found["ci_high"] - found["ci_low"] == pytest.approx(width, rel=0.2)
    assert plain["ci_high"] - plain["ci_low"] < 0.7 * width


def test_clusters_widen_a_judges_interval(clustered):
    judge = clustered.row(
        "aq_judges", project="documents", question="choice", period="all", reference="expert"
    )
    people = gate(clustered, "documents", "choice")
    assert judge["accuracy_ci_high"] - judge["accuracy_ci_low"] == pytest.approx(
        people["ci_high"] - people["ci_low"], rel=0.25
    )


@every_kind
def test_a_column_that_looks_like_a_cluster_is_named_until_it_is_set(built, clustered, kind):
    assert 'Tasks with the same "document"' in card(built, "documents", kind)["diagnosis"]
    assert "possible_clusters" not in str(card(clustered, "documents", kind)["finding_codes"])


@every_kind
def test_two_experts_agreement_is_measured(built, kind):
    pairs = MADE["experts", kind].experts.pivot(index="task_id", columns="expert_id", values="label").dropna()
    expected = score(kind, pairs["a"], pairs["b"], np.ones(len(pairs)))
    found = built.row("aq_metrics", project="experts", question=kind, metric="expert_agreement", period="all")
    assert (found["value"], found["n"]) == (close((1 + expected) / 2 if kind == "rating" else expected), 150)


@every_kind
def test_the_audit_allows_for_the_experts_error_in_any_order_of_rows(built, kind):
    made = MADE["experts", kind]
    truth = score(kind, made.answers["label"], made.truth["label"], np.ones(len(made.truth)))
    rows = audited("experts", kind)
    found, other = (gate(built, name, kind) for name in ("experts", "experts reversed"))
    assert found["ci_low"] < truth < found["ci_high"] and found["value"] == close(other["value"])
    assert found["value"] > score(kind, rows["label"], rows["label_true"], np.ones(len(rows))) + 0.02


def test_the_interval_of_experts_agreement_is_jeffreys(built):
    found = built.row(
        "aq_metrics", project="experts", question="choice", metric="expert_agreement", period="all"
    )
    agreeing = 150 * found["value"]
    expected = stats.beta.interval(0.95, agreeing + 0.5, 150 - agreeing + 0.5)
    assert (found["ci_low"], found["ci_high"]) == pytest.approx(expected, abs=0.015)


def test_split_experts_ship_neither_label_and_stay_in_the_audit(built):
    n_labels = MADE["experts", "choice"].experts.groupby("task_id")["label"].nunique()
    tasks = built.rows("aq_tasks", project="experts", question="choice").dropna(subset="expert_label")
    assert set(tasks["task_id"]) == set(n_labels.index[n_labels == 1]) != set(n_labels.index)
    assert (
        built.row(
            "aq_metrics",
            project="experts",
            question="choice",
            comparison="best_vs_expert",
            metric="accuracy",
            period="all",
        )["n"]
        == 300
    )


def test_no_design_is_taken_for_a_fault_of_the_input(built, clustered):
    assert not any(each.table("aq_input_warnings")["blocks_pass"].any() for each in (built, clustered))
