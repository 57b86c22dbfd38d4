"""Deliveries of every kind, reviews, the audit queue, the plan and the reliability of ratings."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

from any_kind import simulate_kind
from aq_lib.kinds import KINDS
from harness import ROOT, build
from reports import report, written

RNG = np.random.default_rng(0)
# Shrout and Fleiss (1979), table 2: six targets and four judges.
SHROUT_AND_FLEISS = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
HOSTILE = "<script>=1|2"


def vendors(kind, is_shared):
    """Four careful workers and two who guess. They share every task, or each side has its own."""
    answers, truth = simulate_kind(kind, [0.97] * 4 + [0.1] * 2, 400, 6)
    answers["vendor"] = np.where(answers["worker_id"] < "w4", "good", "bad")
    is_own = (answers["task_id"].str[1:].astype(int) % 2 == 0) == (answers["vendor"] == "good")
    return answers[is_shared | is_own], truth.head(240)


def lone_votes(accuracies, n_each, vendor="north"):
    """A worker for each accuracy. Their answers are right where they say yes."""
    workers = np.repeat(np.arange(len(accuracies)), n_each)
    is_right = np.concatenate(
        [RNG.permutation(n) < round(share * n) for share, n in np.broadcast(accuracies, n_each)]
    )
    truth, ids = RNG.integers(2, size=len(workers)), [f"{vendor}{n}" for n in range(len(workers))]
    rows = pd.DataFrame({"task_id": ids, "worker_id": [f"{vendor}{n}" for n in workers], "vendor": vendor})
    return rows.assign(label=truth ^ ~is_right, truth=truth, question="choice")


def with_checks(rows, checked):
    return rows.drop(columns="truth"), checked[["task_id", "question"]].assign(label=checked["truth"])


def with_reviews(rows, checked):
    verdicts = np.where(rows["label"] == rows["truth"], "approved", "rejected")
    return rows.drop(columns="truth").assign(
        status=np.where(rows.index.isin(checked.index), verdicts, "")
    ), None


def ratings(table):
    rows = pd.DataFrame(table).rename_axis(index="task_id", columns="worker_id").stack().dropna()
    return rows.rename("label").reset_index().astype(str).assign(question="rating", vendor="one"), None


def incomplete_ratings(n_tasks, sizes):
    """Tasks have a variance of 1, raters one of 0.5, and the noise too."""
    lenient = RNG.normal(size=100)
    table = RNG.normal(size=(n_tasks, 1)) + 0.5**0.5 * (
        lenient / lenient.std() + RNG.normal(size=(n_tasks, 100))
    )
    is_rated = RNG.random(table.shape).argsort(1) < np.resize(sizes, n_tasks)[:, None]
    return ratings(np.where(is_rated, table.round(2), np.nan))


TWO = pd.concat([lone_votes([0.95] * 3, 400), lone_votes([0.95, 0.4], 600, HOSTILE)], ignore_index=True)
IS_NORTH = TWO["vendor"] == "north"
QUOTA = lone_votes([0.6] * 2 + [0.95] * 10, [900] * 2 + [120] * 10)
QUOTA_CHECKS = QUOTA.groupby("worker_id").head(60)
SMALL = lone_votes([0.81], 100)
PAGES = lone_votes([0.9], 400).sort_values("task_id", ignore_index=True)
PAGES = PAGES.assign(assignment_id=PAGES.index // 10, label=PAGES["truth"] ^ (PAGES.index < 40))
OPEN = pd.concat([lone_votes([0.8] * 2, 1000), lone_votes([0.81] * 2, 1000, "south")], ignore_index=True)
OPEN_CHECKS = OPEN.groupby(["vendor", OPEN["label"] == OPEN["truth"]]).sample(frac=0.05, random_state=0)
# The controls are keyed the wrong way round, so the model turns each of these votes over.
ALONE = lone_votes([0.95] * 2, 150)
MISKEYED = ALONE.assign(task_id="c" + ALONE["task_id"], control_label=(1 - ALONE["label"]).astype(str))
PICKED = lone_votes([0.7], 1000)
IS_PICKED = (PICKED["label"] != PICKED["truth"]) & (PICKED.index < 900)
REWORK = lone_votes([0.5], 200)
REDONE = REWORK[REWORK["label"] != REWORK["truth"]].assign(vendor="again", label=REWORK["truth"])
LEANING = pd.concat(
    [lone_votes([0.3] * 2 + [0.9] * 3, 400), lone_votes([0.9] * 60, 100, "south")], ignore_index=True
)
LEANING_CHECKS = LEANING.groupby("worker_id").head(84).drop([*range(45, 84), *range(445, 484)])
LEANING_CHECKS = LEANING_CHECKS[
    (LEANING_CHECKS["vendor"] == "north") | (RNG.random(len(LEANING_CHECKS)) < 0.2)
]


def narrow_and_wide():
    truth = np.append(RNG.normal(5, 0.2, 200), RNG.uniform(0, 10, 200)).round(2)
    rows = pd.DataFrame(
        {"task_id": range(400), "vendor": np.repeat(["narrow", "wide"], 200), "question": "rating"}
    )
    answers = rows.assign(worker_id=rows["vendor"], label=(truth + RNG.normal(0, 0.3, 400)).round(2))
    return answers, rows.drop(columns="vendor").assign(label=truth)[::2]


CASES = {
    "miskeyed": with_checks(pd.concat([ALONE, MISKEYED]), ALONE[::3]),
    "leaning": with_checks(LEANING, LEANING_CHECKS),
    "narrow": narrow_and_wide(),
    "rework": (
        pd.concat([with_reviews(REWORK, REWORK)[0], REDONE.drop(columns="truth").assign(status="")]),
        with_checks(REWORK, REWORK)[1],
    ),
    "reviews_picked": with_reviews(
        PICKED.assign(sample=np.where(IS_PICKED, "targeted", "")),
        pd.concat([PICKED[IS_PICKED], PICKED[~IS_PICKED][::5]]),
    ),
    "reviews_mostly_rejected": with_reviews(
        *[pd.concat([lone_votes([0.98], 200), lone_votes([0.1], 900, "south")], ignore_index=True)] * 2
    ),
    **{f"{kind}_{name}": vendors(kind, name == "shared") for kind in KINDS for name in ("apart", "shared")},
    "one_worker_checked": with_checks(
        TWO, pd.concat([TWO[IS_NORTH].sample(200, random_state=0), TWO[~IS_NORTH].head(200)])
    ),
    "all_checked": with_checks(SMALL, SMALL),
    "open": with_checks(OPEN, OPEN_CHECKS),
    "quota": with_checks(QUOTA, QUOTA_CHECKS),
    "reviews": with_reviews(TWO, TWO.sample(500, random_state=0)),
    "reviews_open": with_reviews(OPEN, OPEN_CHECKS),
    "reviews_quota": with_reviews(QUOTA, QUOTA_CHECKS),
    "reviews_of_one_worker": with_reviews(TWO, TWO[TWO["worker_id"].str.endswith("0")]),
    "reviews_by_page": with_reviews(PAGES, PAGES),
    "published": ratings(SHROUT_AND_FLEISS),
    "incomplete": incomplete_ratings(3000, [2, 3, 6]),
    "seldom_shared": incomplete_ratings(2000, [20] + [1] * 9),
    "panel": (
        pd.read_csv(ROOT / "integration_tests/support/misread/rating_panel.csv").assign(question="rating"),
        None,
    ),
}
CONTRACTS = {name: {"acceptance_rate": 0.8} for name in CASES if name.startswith("reviews")}
CONTRACTS |= {
    name: {"shipped_accuracy": 0.8}
    for name in ("one_worker_checked", "all_checked", "open", "quota", "miskeyed", "rework")
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    inputs = {
        var: pd.concat(
            case[side].astype(str).assign(project=name)
            for name, case in CASES.items()
            if case[side] is not None
        )
        for side, var in enumerate(["aq_annotations", "aq_expert_labels"])
    }
    return build(
        tmp_path_factory.mktemp("deliveries"),
        **inputs,
        aq_columns={"question": "question"},
        aq_questions={kind: {"kind": kind} for kind in KINDS},
        aq_deliveries=["vendor"],
        aq_gates={"projects": CONTRACTS},
        aq_costs={"vote": 0.05, "expert_label": 2},
    )


def delivery(built, project, name="north"):
    return built.row("aq_deliveries", project=project, delivery=name)


def card(built, project):
    return built.row("aq_scorecard", project=project, period="all")


@pytest.mark.parametrize("design", ["apart", "shared"])
@pytest.mark.parametrize("kind", KINDS)
def test_each_vendor_is_judged_on_its_own_answers(built, kind, design):
    good, bad = (delivery(built, f"{kind}_{design}", name) for name in ("good", "bad"))
    assert (good["status"], bad["status"]) == ("pass", "fail")
    assert good["decided_by"] == bad["decided_by"] and good["gate"].startswith("shipped_")
    of_good, of_bad = (1 - each["value"] if kind == "text" else each["value"] for each in (good, bad))
    assert of_good > 0.9 and of_bad < 0.5 and good["n_to_check"] == bad["n_to_check"] == 0
    assert good["n_checked"] == 0.6 * good["n_tasks"] == (240 if design == "shared" else 120)


def test_a_refusal_fails_the_build_and_is_a_notice_and_a_todo(built):
    refused = built.rows("aq_deliveries", status="fail")
    told = built.rows("aq_notices", code="delivery_refused")
    assert set(told["project"] + told["subject"]) == set(refused["project"] + refused["delivery"])
    assert set(built.rows("aq_todos", code="refuse_deliveries")["project"]) == set(refused["project"])
    n_failed = len(refused) + len(built.rows("aq_gates", status="fail", is_tested=True, is_built_in=False))
    assert built.returncode == 1 and f"FAIL {n_failed} aq_gates_hold" in built.output


@pytest.mark.parametrize("project", ["one_worker_checked", "reviews_of_one_worker"])
def test_checks_of_a_vendors_best_worker_do_not_accept_the_rest(built, project):
    found = delivery(built, project, HOSTILE)
    assert found["value"] > 0.9 and found["status"] == "inconclusive" and found["n_to_check"] > 0
    assert f"50% of the work, so {'they' if 'reviews' in project else 'it'} cannot" in found["diagnosis"]
    assert "north" not in found["diagnosis"]


def test_a_vendor_is_scored_on_what_it_wrote_whatever_the_model_makes_of_it(built):
    checked = ALONE[::3]
    found = delivery(built, "miskeyed")
    assert card(built, "miskeyed")["shipped_accuracy"] < 0.2
    assert (
        found["value"] == pytest.approx((checked["label"] == checked["truth"]).mean())
        and found["status"] == "pass"
    )


def test_an_audit_that_is_uneven_within_one_delivery_is_weighed(built):
    checked = LEANING_CHECKS[LEANING_CHECKS["vendor"] == "north"]
    is_right = checked["label"] == checked["truth"]
    expected = is_right.groupby(checked["worker_id"]).mean().mean()
    assert (
        delivery(built, "leaning")["value"] == pytest.approx(expected, abs=0.01)
        and is_right.mean() > expected + 0.05
    )


def test_ratings_of_like_tasks_are_set_against_the_projects_variance(built):
    answers, truth = CASES["narrow"]
    errors = (answers["label"] - truth["label"]).dropna()[:100]
    found = delivery(built, "narrow", "narrow")
    assert found["value"] == pytest.approx(1 - (errors**2).mean() / truth["label"].var(ddof=0))
    assert found["status"] == "pass"


def test_targeted_reviews_give_no_rate_and_earn_no_pass(built):
    drawn, found = PICKED[~IS_PICKED][::5], delivery(built, "reviews_picked")
    assert found["value"] == pytest.approx((drawn["label"] == drawn["truth"]).mean()) and found["value"] > 0.9
    assert found["ci_low"] < 0.7 and found["status"] == "inconclusive"


def test_one_vendors_rejections_do_not_hold_back_another(built):
    found = built.rows("aq_deliveries", project="reviews_mostly_rejected")
    assert list(found["status"]) == ["pass", "fail"]


def test_no_checks_are_asked_for_where_none_can_be_drawn(built):
    found = delivery(built, "rework", "again")
    assert (
        list(found[["status", "n_to_check"]]) == ["inconclusive", 0] and "left to check" in found["diagnosis"]
    )
    assert "expert_audit queue" not in card(built, "quota")["advice"]


def test_a_delivery_that_is_checked_whole_is_decided(built):
    found = delivery(built, "all_checked")
    assert list(found[["status", "value", "ci_low", "ci_high"]]) == ["pass", *[pytest.approx(0.81)] * 3]


@pytest.mark.parametrize("project", ["open", "reviews_open"])
def test_the_queue_holds_each_deliverys_unchecked_tasks(built, project):
    queue = built.rows("aq_queue", project=project, queue="expert_audit")
    wanted = built.rows("aq_deliveries", project=project).set_index("delivery")["n_to_check"]
    assert queue["task_id"].str[:5].value_counts().to_dict() == wanted.to_dict() and wanted.min() > 100
    assert not queue["task_id"].isin(OPEN_CHECKS["task_id"]).any() and set(queue["sample"]) == {"random"}
    todo = built.row("aq_todos", project=project, code="send_expert_audit")
    assert todo["n"] == card(built, project)["n_to_check"] == len(queue) == todo["cost"] / 2
    assert ("reviewer" in todo["todo"]) == (project == "reviews_open")


def test_a_decided_project_has_no_queue_and_no_todo(built):
    assert card(built, "reviews")["n_to_check"] == 0
    assert built.rows("aq_queue", project="reviews", queue="expert_audit").empty
    assert built.rows("aq_todos", project="reviews", code="send_expert_audit").empty


def test_reviews_alone_give_a_verdict(built):
    rows = CASES["reviews"][0].query("status != ''")
    for vendor, status in (("north", "pass"), (HOSTILE, "fail")):
        own, found = (
            rows[rows["vendor"] == vendor]["status"] == "approved",
            delivery(built, "reviews", vendor),
        )
        assert list(found[["status", "evidence", "n_tasks", "n_checked"]]) == [
            status,
            "reviews",
            1200,
            len(own),
        ]
        assert found["value"] == pytest.approx(own.mean())
    is_approved = rows["status"] == "approved"
    whole = built.metric("reviews", "reviews", "acceptance_rate")
    expected = proportion_confint(is_approved.sum(), 500, method="wilson")
    assert [whole["ci_low"], whole["ci_high"]] == pytest.approx(expected, abs=1e-4)


def test_a_quota_of_reviews_is_weighed_as_an_audit_is_and_the_plan_agrees(built):
    by_worker = (QUOTA_CHECKS["label"] == QUOTA_CHECKS["truth"]).groupby(QUOTA_CHECKS["worker_id"]).mean()
    expected = np.average(by_worker, weights=QUOTA["worker_id"].value_counts()[by_worker.index])
    found = [
        card(built, "reviews_quota")["acceptance_rate"],
        card(built, "quota")["shipped_accuracy"],
        built.row("aq_overlap_plan", project="quota", n_votes=1)["expected_accuracy"],
    ]
    assert found == pytest.approx([expected] * 3, abs=0.002) and by_worker.mean() > expected + 0.1


def test_a_page_that_is_judged_whole_counts_once(built):
    found = built.metric("reviews_by_page", "reviews", "acceptance_rate")
    assert [found["ci_low"], found["ci_high"]] == pytest.approx(
        proportion_confint(36, 40, method="wilson"), abs=1e-4
    )


@pytest.mark.parametrize(
    ("project", "expected", "tolerance"),
    [
        ("published", [0.29, 0.62], 0.005),
        # pingouin 0.7's ICC(A,1) and ICC(A,k).
        ("panel", [0.3214816920, 0.9045436432], 1e-9),
        ("incomplete", [0.5, 1 / (1 + 1 / 3)], 0.03),
        ("seldom_shared", [0.5, 1 / (1 + 0.905)], 0.06),
    ],
)
def test_the_intraclass_correlations(built, project, expected, tolerance):
    assert list(card(built, project)[["icc", "icc_of_mean"]]) == pytest.approx(expected, abs=tolerance)


def test_the_reliability_of_the_mean_decides_and_plans_the_raters(built):
    assert list(card(built, "panel")[["status", "decided_by"]]) == ["pass", "icc_of_mean"]
    assert "audit_outranks" not in card(built, "panel")["finding_codes"]
    assert list(card(built, "seldom_shared")[["status", "decided_by"]]) == ["fail", "icc_of_mean"]
    plan = built.row("aq_overlap_plan", project="published", n_votes=4)
    assert (plan["expected_accuracy"], plan["cost"]) == pytest.approx((0.62, 0.2), abs=0.005)
    assert built.row("aq_overlap_plan", project="panel", n_votes=1)["votes_needed"] == 19


def test_a_vendors_page_holds_its_errors_and_nothing_of_another(built):
    page = written(built.directory, "--delivery", HOSTILE, "--project", "reviews").read_text()
    rejected = CASES["reviews"][0].query("status == 'rejected' and vendor == @HOSTILE")
    assert page.count("<td>Rejected</td>") == len(rejected) and "Refused" in page
    assert "north" not in page and "<script" not in page
    shared = written(built.directory, "--delivery", "Good", "--project", "choice_shared").read_text()
    assert "Accepted" in shared and "<td>w0</td>" in shared and "<td>w4</td>" not in shared
    assert "There is no delivery west" in report(built.directory, "--delivery", "west").stderr


def test_only_the_newest_deliveries_fail_a_build_that_tests_the_latest_period(tmp_path):
    rows = pd.concat([lone_votes([0.5], 100, "old").assign(lot=1), lone_votes([1], 100, "new").assign(lot=2)])
    answers, experts = (each.drop(columns="question") for each in with_checks(rows, rows))
    found = build(
        tmp_path,
        aq_annotations=answers,
        aq_expert_labels=experts,
        aq_columns={"batch": "lot"},
        aq_deliveries=["vendor", "batch"],
        aq_gate_period="latest",
    ).succeeded()
    assert found.table("aq_deliveries")[["delivery", "status", "is_tested"]].to_numpy().tolist() == [
        ["new|2", "pass", True],
        ["old|1", "fail", False],
    ]
