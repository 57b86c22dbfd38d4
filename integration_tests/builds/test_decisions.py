"""Best labels, worker actions, the relabel queue and corrected prevalence, on small simulated cases."""

import pandas as pd
import pytest
from scipy.stats import beta, binom

from cases import RANDOM_PROJECTS, controls, experts, projects, stack, votes
from harness import build
from simulator import Period, Worker, crowd, simulate


def simulated(workers, tasks, shares):
    run = simulate([Period(workers, tasks, 3, shares)], expert_rate=1)
    return run.annotations.drop(columns="submitted_at"), run.expert_labels.set_index("task_id")["label"]


def at(rows, day):
    return rows.assign(submitted_at=f"{day} 12:00:00")


TWO = {"no": 0.7, "yes": 0.3}
MIXED, MIXED_TRUTH = simulated(
    [*crowd(8), Worker("lazy", bias_label="no", bias=1), Worker("keen", bias_label="yes", bias=0.45)],
    1510,
    TWO,
)
MANY, MANY_TRUTH = simulated(crowd(8, 0.35, 0.95), 1000, {f"k{i}": 1 for i in range(40)})
EQUAL, EQUAL_TRUTH = simulated(crowd(10, 0.8, 0.8), 10_000, TWO)
# w0 is outvoted on every task. Only controls can show that w0 is right, and that the others toss coins.
OUTVOTED = votes(["abb", "baa"] * 5)
EXAMS = stack(
    *(
        controls("ab" * 40, answers).assign(worker_id=worker)
        for worker, answers in {"w0": "ab" * 40, "w1": "aabb" * 20, "w2": "abba" * 20}.items()
    )
)
FIXES = MIXED_TRUTH.iloc[::5].reset_index().assign(sample="targeted")
EARLY = at(votes("aab,aaa,bbb"), "2026-01-05")
LATE = at(votes(["---bb"]), "2026-06-01").query("label != ''")
PAPER = votes(["yyy"] * 30 + ["nnn"] * 970)
PAPER_EXPERTS = experts("y" * 20 + "n" * 10 + "y" * 20 + "n" * 950)
# Four more votes overturn the wrong "no" verdicts that the sampled audit did not meet.
RELABELS = stack(*(votes(["---yyyy"]).assign(task_id=f"t{n}") for n in range(31, 50) if n != 40))
RELABELS = RELABELS.query("label != ''").assign(sample="targeted")
# The model has a label, a spelling and tasks that no human has.
INTRUDER = stack(
    votes([[label] for label in ["NO", "NO", "unsure"] * 20], prefix="extra"),
    pd.DataFrame({"task_id": MIXED_TRUTH.index, "label": ["NO", "unsure"] * 755}),
    controls(["no", "other"], ["no", "yes"]),
).assign(worker_id="a_model", worker_kind="model")

ANSWERS = {
    "mixed": MIXED,
    "fixed": MIXED,
    "with_model": stack(MIXED, INTRUDER),
    "many": MANY,
    "equal": EQUAL,
    "outvoted": OUTVOTED,
    "anchored": stack(OUTVOTED, EXAMS),
    "overruled": votes("aaa,aaa,bbb,bbb"),
    "single_votes": votes(list("ab" * 30)),
    "late_targeted": stack(EARLY, LATE.assign(sample="targeted")),
    "late_random": stack(EARLY, LATE.assign(sample="random")),
    "paper": PAPER,
    "paper_sampled": PAPER,
    "paper_relabelled": stack(PAPER, RELABELS),
}
EXPERTS = {
    "fixed": FIXES,
    "equal": EQUAL_TRUTH.reset_index(),
    "overruled": experts("bc").assign(sample=["random", "targeted"]),
    "paper": PAPER_EXPERTS,
    # Every yes verdict, and a tenth of the rest.
    "paper_sampled": pd.concat([PAPER_EXPERTS[:30], PAPER_EXPERTS[30::10]]),
}
EXPERTS["paper_relabelled"] = EXPERTS["paper_sampled"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    # Simulated workers err independently.
    inputs = {"aq_annotations": projects(ANSWERS), "aq_expert_labels": projects(EXPERTS)}
    return build(
        tmp_path_factory.mktemp("decisions"), **inputs, aq_round_gap_days=30, aq_tempering=0
    ).succeeded()


def tasks(built, project):
    return built.rows("aq_tasks", project=project).set_index("task_id")


def queue(built, project):
    return built.rows("aq_queue", project=project, queue="relabel").sort_values("rank")


def test_an_expert_label_wins_even_if_nobody_voted_for_it(built):
    found = tasks(built, "overruled").loc[["t0", "t1"], ["verdict", "best_label", "best_label_probability"]]
    assert found.to_numpy().tolist() == [["a", "b", 1], ["a", "c", 1]]


def test_controls_let_one_good_worker_outweigh_two_guessers(built):
    assert "".join(tasks(built, "outvoted")["best_label"]) == "ba" * 5
    assert "".join(tasks(built, "anchored")["best_label"]) == "ab" * 5


def test_forty_classes(built):
    found = tasks(built, "many").loc[MANY_TRUTH.index]
    accuracy = (found["best_label"] == MANY_TRUTH).mean()
    assert accuracy > (found["verdict"] == MANY_TRUTH).mean() + 0.03
    assert found["best_label_probability"].mean() == pytest.approx(accuracy, abs=0.05)
    actual = (MANY["label"] == MANY["task_id"].map(MANY_TRUTH)).groupby(MANY["worker_id"]).mean()
    workers = built.rows("aq_workers", project="many", period="all").set_index("worker_id")
    assert workers["estimated_accuracy"].to_dict() == pytest.approx(actual.to_dict(), abs=0.05)


def test_single_votes_give_labels_but_no_claims(built):
    found = tasks(built, "single_votes")
    assert len(found) == 60 and found["best_label"].equals(found["verdict"])
    assert found["best_label_probability"].isna().all()
    worker = built.row("aq_workers", project="single_votes", period="all")
    assert worker["action"] == "needs_evidence" and pd.isna(worker["estimated_accuracy"])
    assert queue(built, "single_votes").empty
    plan = built.rows("aq_overlap_plan", project="single_votes")
    assert len(plan) == 15 and plan["expected_accuracy"].isna().all() and plan["null_reason"].notna().all()


def test_actions_name_the_classes_confused(built):
    workers = built.rows("aq_workers", project="mixed", period="all").set_index("worker_id")
    assert list(workers.loc[["lazy", "keen", "w08"], "action"]) == ["remove", "retrain", "keep"]
    assert 'one constant answer: "no"' in workers.loc["lazy", "action_reason"]
    assert workers["action_reason"].str.contains(r'answer "yes" on \d+ of \d+ cases of "no"')["keen"]


def test_informedness_is_the_share_of_answers_that_are_not_guesses(built):
    # With two classes, a worker who is right 80% of the time knows 60% and guesses the rest.
    assert built.rows("aq_workers", project="equal", period="all")["informedness"].mean() == pytest.approx(
        0.6, abs=0.03
    )
    lazy = built.row("aq_workers", project="mixed", period="all", worker_id="lazy")
    assert lazy["informedness"] == pytest.approx(0, abs=1e-6)


def test_the_relabel_queue_holds_the_likeliest_errors_within_its_budget(built):
    queued, found = queue(built, "mixed"), tasks(built, "mixed")
    assert list(queued["rank"]) == list(range(1, 76))  # 5% of 1,510, rounded down
    assert set(queued["sample"]) == {"targeted"}
    doubt = 1 - found["best_label_probability"]
    assert list(doubt[queued["task_id"]]) == pytest.approx(list(doubt.nlargest(75)), abs=1e-8)


def test_targeted_expert_answers_fix_labels_and_stay_out_of_accuracy(built):
    assert list(tasks(built, "fixed").loc[FIXES["task_id"], "best_label"]) == list(FIXES["label"])
    assert queue(built, "mixed")["task_id"].isin(FIXES["task_id"]).any()
    assert len(queue(built, "fixed")) == 75
    assert not queue(built, "fixed")["task_id"].isin(FIXES["task_id"]).any()
    metrics = built.rows("aq_metrics", project="fixed").query("comparison.str.endswith('expert')")
    assert len(metrics) > 0 and metrics["value"].isna().all()


@pytest.mark.parametrize(
    ("project", "rounds"), [("late_targeted", [[1, 5, "b"]]), ("late_random", [[1, 3, "a"], [2, 2, "b"]])]
)
def test_late_votes_stay_in_round_one_if_targeted(built, project, rounds):
    found = built.rows("aq_tasks", project=project, task_id="t0")
    assert found[["round", "n_votes", "verdict"]].to_numpy().tolist() == rounds


@pytest.mark.parametrize("project", ["paper", "paper_sampled"])
def test_the_papers_prevalence_is_corrected_from_3_to_4_percent(built, project):
    assert built.metric(project, "votes", "prevalence", "y")["value"] == pytest.approx(0.03)
    found = [built.metric(project, "verdict_vs_expert", "corrected_prevalence", x)["value"] for x in "yn"]
    assert found == pytest.approx([0.04, 0.96])


def test_relabelled_verdicts_are_not_corrected_twice(built):
    project = "paper_relabelled"
    assert built.metric(project, "votes", "prevalence", "y")["value"] == pytest.approx(0.048)
    assert built.metric(project, "verdict_vs_expert", "corrected_prevalence", "y")["value"] == pytest.approx(
        0.04
    )
    assert f'Project "{project}" has answers to the relabel queue' in built.output


def test_a_full_audit_leaves_the_sampling_of_tasks_in_the_interval(built):
    found = built.metric("paper", "verdict_vs_expert", "corrected_prevalence", "y")
    jeffreys = beta.interval(0.95, 40.5, 960.5)
    assert [found["ci_low"], found["ci_high"]] == pytest.approx(jeffreys, abs=0.002)


@pytest.mark.parametrize("name", RANDOM_PROJECTS)
def test_corrected_prevalence_weighs_each_verdicts_audit(random_build, name):
    verdicts = tasks(random_build, name)["verdict"]
    audit = RANDOM_PROJECTS[name][1].query("sample == 'random'").set_index("task_id")["label"]
    mixes = pd.crosstab(verdicts[audit.index], audit, normalize="index")
    shares = verdicts.value_counts(normalize=True)
    expected = (shares[mixes.index] @ mixes).add(shares.drop(mixes.index), fill_value=0)
    rows = random_build.rows("aq_metrics", project=name, period="all", metric="corrected_prevalence")
    assert rows[rows["value"] > 0].set_index("label")["value"].to_dict() == pytest.approx(expected.to_dict())


def test_the_overlap_plan_of_equal_workers_is_binomial(built):
    plan = built.rows("aq_overlap_plan", project="equal")
    n = plan["n_votes"].to_numpy()
    expected = binom.sf(n / 2, n, 0.8) + binom.pmf(n / 2, n, 0.8) / 2
    assert list(plan["expected_accuracy"]) == pytest.approx(expected, abs=0.01)
    assert list(plan["basis"]) == ["measured"] * 3 + ["modelled"] * 12
    assert set(plan["reference"]) == {"expert"}
    unaudited = built.rows("aq_overlap_plan", project="fixed")
    assert set(zip(unaudited["basis"], unaudited["reference"], strict=True)) == {("modelled", "best_label")}


@pytest.mark.parametrize(
    "name",
    ["tasks", "workers", "metrics", "confusion", "credibility", "worker_pairs", "overlap_plan", "scorecard"],
)
def test_model_votes_change_no_human_figure(built, name):
    human, both = (
        built.rows(f"aq_{name}", project=project).drop(columns="project").reset_index(drop=True)
        for project in ("mixed", "with_model")
    )
    assert len(human) > 0
    pd.testing.assert_frame_equal(human, both, rtol=0, atol=1e-9)


def test_model_rows_are_counted(built):
    assert built.outcomes("with_model") == {"vote": 4530, "model_vote": 1570, "model_control": 2}
