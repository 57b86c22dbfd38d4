"""What a status rests on: audits, reviews and the latest period. All labels are simulated."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from cases import controls, experts, projects, stack, votes
from harness import build
from oracles import close
from simulator import Period, Worker, crowd, simulate


def simulated(workers, tasks, n_votes, shares, seed=0):
    run = simulate([Period(workers, tasks, n_votes, shares)], expert_rate=1, seed=seed)
    return run.annotations.drop(columns=["submitted_at", "project"]), run.expert_labels.drop(
        columns="project"
    )


def reviewed(rows, truth, share):
    """A reviewer meets a random share of the tasks, labels them, and rejects the wrong answers."""
    labels = truth.sample(frac=share, random_state=1)
    right = rows["task_id"].map(labels.set_index("task_id")["label"])
    status = np.select([right.isna(), right == rows["label"]], ["submitted", "approved"], "rejected")
    return rows.assign(status=status), labels


TWO = {"a": 0.5, "b": 0.5}
# Everyone is misled by the same 40% of the tasks.
AGREEING, TRUTH = simulated(crowd(9, 0.97, 0.97), 1000, 3, TWO)
MISLED = TRUTH.assign(
    label=TRUTH["label"].where(TRUTH.index % 5 > 1, TRUTH["label"].map({"a": "b", "b": "a"}))
)
# Many noisy votes: kappa is 0.16, and the labels are 95% right.
NOISY, NOISY_TRUTH = simulated(crowd(30, 0.7, 0.7), 600, 15, TWO)
MIXED, MIXED_TRUTH = simulated(crowd(12, 0.55, 0.95), 2000, 3, TWO)
SOLO, SOLO_TRUTH = simulated(
    [*crowd(6, 0.93, 0.93), Worker("weak", 0.7), Worker("guesser", 0.5), Worker("new", 0.93, volume=0.06)],
    4000,
    1,
    TWO,
)
SOLO_REVIEWED, SOLO_LABELS = reviewed(SOLO, SOLO_TRUTH, 0.25)
CROWD_REVIEWED, CROWD_LABELS = reviewed(MIXED, MIXED_TRUTH, 0.2)
# Most workers are close to guessing, and every task is audited.
POOR, POOR_TRUTH = simulated(
    [*crowd(6, 0.55, 0.55), *crowd(4, 0.85, 0.85, first=7), Worker("coin", 0.5)], 400, 11, TWO
)
IS_SPLIT = MIXED.groupby("task_id")["label"].nunique()[MIXED_TRUTH["task_id"]].to_numpy() > 1
GOLD, GOLD_TRUTH = simulated(crowd(12, 0.55, 0.95), 40, 12, TWO, seed=1)
GOLD, GOLD_TRUTH = (rows.assign(task_id="gold" + rows["task_id"]) for rows in (GOLD, GOLD_TRUTH))


def week(day, rows):
    return rows.assign(submitted_at=day, task_id=day + rows["task_id"])


GOOD_WEEKS = stack(*(week(f"2026-01-{day}", votes(["aaa", "bbb"] * 300)) for day in ("05", "12", "19")))
CASES = {
    "misled": (AGREEING, MISLED.sample(150, random_state=0)),
    "misled unaudited": (AGREEING, None),
    "misses the rare class": (votes(["aaa"] * 490 + ["bbb"] * 10), experts("a" * 465 + "b" * 25 + "a" * 10)),
    "controlled": (stack(AGREEING, controls("ab" * 30, "ab" * 30)), None),
    "noisy": (NOISY, NOISY_TRUTH.sample(150, random_state=0)),
    "noisy small audit": (NOISY, NOISY_TRUTH.sample(12, random_state=0)),
    "noisy own limit": (NOISY, NOISY_TRUTH.sample(150, random_state=0)),
    "mixed": (MIXED, None),
    "mixed audited": (MIXED, MIXED_TRUTH.sample(300, random_state=0)),
    "audit of hard tasks": (MIXED, MIXED_TRUTH[IS_SPLIT].head(60)),
    "audit of easy tasks": (MIXED, MIXED_TRUTH[~IS_SPLIT].head(60)),
    "audit of gold tasks": (stack(MIXED, GOLD), GOLD_TRUTH),
    "audit of one class": (AGREEING, TRUTH.query("label == 'a'").head(60)),
    "solo": (SOLO_REVIEWED, SOLO_LABELS),
    "solo statuses only": (SOLO_REVIEWED, None),
    "solo rubber stamp": (SOLO.assign(status="approved"), None),
    "crowd reviewed": (CROWD_REVIEWED, CROWD_LABELS),
    "crowd unreviewed": (MIXED, CROWD_LABELS),
    "poor": (POOR, POOR_TRUTH),
    "bad last week": (stack(GOOD_WEEKS, week("2026-01-26", votes(["aab", "bba", "aba", "bab"] * 20))), None),
    "open week": (stack(GOOD_WEEKS, week("2026-02-02", votes(["bbb"] * 12))), None),
    "closed week": (stack(GOOD_WEEKS, week("2026-01-26", votes(["bbb"] * 19))), None),
    "texts": (votes("aa,ab").assign(task_text=["=one", "=one", "two", "two"]), None),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(
        tmp_path_factory.mktemp("status"),
        aq_annotations=projects({name: rows for name, (rows, _) in CASES.items()}),
        aq_expert_labels=projects(
            {name: labels for name, (_, labels) in CASES.items() if labels is not None}
        ),
        aq_gates={"projects": {"noisy own limit": {"fleiss_kappa": 0.4}}},
        aq_as_of="2026-02-03",
    )


def card(built, project):
    return built.row("aq_scorecard", project=project, period="all")


def actions(built, project):
    return built.rows("aq_workers", project=project, period="all").set_index("worker_id")["action"]


@pytest.mark.parametrize(
    ("project", "status", "evidence"),
    [
        ("misled", "fail", "experts"),
        ("misled unaudited", "pass", "agreement"),
        ("misses the rare class", "inconclusive", "experts"),
        ("controlled", "pass", "controls"),
        ("noisy", "pass", "experts"),
        ("noisy small audit", "fail", "agreement"),
        ("noisy own limit", "fail", "experts"),
    ],
)
def test_an_audit_outranks_agreement_but_not_a_users_limit(built, project, status, evidence):
    assert list(card(built, project)[["status", "evidence"]]) == [status, evidence]


def test_the_summary_says_what_a_status_rests_on_and_what_it_did(built):
    assert "misled unaudited, period all: PASS, by agreement alone" in built.output
    assert "does not fail the build" in card(built, "misled")["advice"]
    assert "does not fail the build" not in card(built, "noisy own limit")["advice"]
    assert "Hold the labels back" not in card(built, "noisy")["advice"]
    assert "more reviewers" not in card(built, "noisy small audit")["advice"]


def test_shipped_accuracy_scores_the_labels_of_a_build_without_the_audit(built):
    audit = CASES["mixed audited"][1].set_index("task_id")["label"]
    blind = built.rows("aq_tasks", project="mixed").set_index("task_id").loc[audit.index]
    assert (blind["best_label"] != blind["verdict"]).any()
    assert card(built, "mixed audited")["shipped_accuracy"] == close((blind["best_label"] == audit).mean())


def test_an_audit_corrects_probabilities_that_agreement_cannot(built):
    def mean_probability(project):
        return built.rows("aq_tasks", project=project, expert_label=None)["best_label_probability"].mean()

    assert mean_probability("misled unaudited") > 0.9
    assert mean_probability("misled") == pytest.approx(0.6, abs=0.07)


@pytest.mark.parametrize("project", [name for name in CASES if name.startswith("audit of")])
def test_an_audit_that_is_not_random_is_not_scored(built, project):
    assert built.row("aq_input_warnings", project=project, code="audit_not_random")["blocks_pass"]
    assert card(built, project)[["shipped_accuracy", "expert_accuracy"]].isna().all()
    assert card(built, project)["status"] != "pass"
    assert built.rows("aq_tasks", project=project)["expert_label"].count() == len(CASES[project][1])


def test_random_audits_and_reviews_raise_no_doubt(built):
    assert set(built.table("aq_input_warnings")["project"]) == {
        name for name in CASES if name.startswith("audit of")
    }


def test_work_is_scored_as_it_stood_before_the_review(built):
    seen = SOLO_REVIEWED.query("status != 'submitted'")
    is_right = seen["status"] == "approved"
    assert list(card(built, "solo")[["expert_accuracy", "shipped_accuracy"]]) == close([is_right.mean()] * 2)
    workers = built.rows("aq_workers", project="solo", period="all").set_index("worker_id")
    assert workers["expert_accuracy"].to_dict() == close(is_right.groupby(seen["worker_id"]).mean().to_dict())


@pytest.mark.parametrize("comparison", ["vote_vs_expert", "verdict_vs_expert", "best_vs_expert"])
def test_rejecting_wrong_votes_does_not_raise_a_crowds_accuracy(built, comparison):
    found = [
        built.metric(name, comparison, "accuracy")["value"] for name in ("crowd reviewed", "crowd unreviewed")
    ]
    assert found[0] == close(found[1])


def test_rejected_work_does_not_ship(built):
    kept = SOLO_REVIEWED.query("status != 'rejected'")
    assert set(built.rows("aq_tasks", project="solo")["task_id"]) == set(kept["task_id"])
    assert (
        len(built.rows("aq_votes", project="crowd reviewed"))
        == (CROWD_REVIEWED["status"] != "rejected").sum()
    )


def test_acceptance_rates_have_wilsons_interval(built):
    seen = SOLO_REVIEWED.query("status != 'submitted'")
    counts = seen["status"].eq("approved").groupby(seen["worker_id"]).agg(["sum", "size"])
    workers = built.rows("aq_workers", project="solo", period="all").set_index("worker_id").loc[counts.index]
    assert list(workers["n_reviewed"]) == list(counts["size"])
    assert list(workers["acceptance_rate"]) == close(list(counts["sum"] / counts["size"]))
    for end, expected in zip(
        ["low", "high"], proportion_confint(*counts.T.to_numpy(), method="wilson"), strict=True
    ):
        assert list(workers[f"acceptance_rate_ci_{end}"]) == pytest.approx(list(expected), abs=1e-3)


@pytest.mark.parametrize("project", ["solo", "solo statuses only"])
def test_a_sampled_review_gives_actions(built, project):
    found = actions(built, project)
    assert list(found[["guesser", "weak", "new"]]) == ["remove", "retrain", "needs_evidence"]
    assert set(found.filter(like="w0")) == {"keep"}


def test_approving_everything_is_no_evidence(built):
    assert set(actions(built, "solo rubber stamp")) == {"needs_evidence"}


def test_review_goes_to_unchecked_work_of_those_who_are_short_of_it(built):
    queued = built.rows("aq_queue", project="solo", queue="worker_review").merge(SOLO_REVIEWED)
    n_seen = len(SOLO_REVIEWED.query("worker_id == 'new' and status != 'submitted'"))
    assert len(queued) == max(20 - n_seen, 10)
    columns = ["worker_id", "reviewed_worker_id", "status", "sample"]
    assert queued[columns].drop_duplicates().to_numpy().tolist() == [["new", "new", "submitted", "targeted"]]


def test_known_truth_judges_workers_although_most_are_poor(built):
    found = actions(built, "poor")
    assert set(found[["w07", "w08", "w09", "w10"]]) == {"keep"}
    assert found["coin"] == "remove"


def test_a_pass_does_not_hide_a_failing_latest_period(built):
    row = card(built, "bad last week")
    assert list(row[["status", "latest_period", "latest_status"]]) == ["pass", "2026-01-26", "fail"]
    assert row["finding_codes"].startswith("latest_period_fails")
    assert built.status("aq_latest_period_holds") == "warn"


def test_a_few_tasks_of_an_open_period_raise_no_alert(built):
    assert not built.rows("aq_changes", project="open week")["is_alert"].any()
    assert built.rows("aq_changes", project="closed week")["is_alert"].any()


def test_votes_carry_their_tasks_labels(built):
    project = "mixed audited"
    expected = MIXED.merge(built.rows("aq_tasks", project=project)).assign(question="label")
    found = built.rows("aq_votes", project=project).reset_index(drop=True)
    expected = expected[found.columns].sort_values(["task_id", "worker_id"], ignore_index=True)
    pd.testing.assert_frame_equal(found, expected, check_dtype=False)


@pytest.mark.parametrize("mart", ["aq_tasks", "aq_queue"])
def test_a_tasks_text_reaches_the_lists(built, mart):
    rows = built.rows(mart, project="texts")
    assert set(zip(rows["task_id"], rows["task_text"], strict=True)) == {("t0", "=one"), ("t1", "two")}


@pytest.mark.parametrize(
    ("project", "is_ceiling"), [("mixed", True), ("solo", True), ("mixed audited", False)]
)
def test_the_plan_says_when_it_is_a_ceiling_and_how_many_votes_are_needed(built, project, is_ceiling):
    plan = built.rows("aq_overlap_plan", project=project).set_index("n_votes")
    assert plan.loc[9, "is_ceiling"] == is_ceiling
    assert plan["votes_needed"].astype(float).iloc[0] == close(
        plan.index[plan["expected_accuracy"] >= 0.9].min()
    )
