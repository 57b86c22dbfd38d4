"""Every rule by which an input row is used, merged or set aside."""

import duckdb
import pandas as pd
import pytest

from cases import controls, csv, declared, projects, stack, votes
from harness import build
from oracles import tie_winner

# Each project's rows, and the outcomes they should meet.
CASES = {
    "text": (
        csv("""
            task_id,worker_id,label
            007,01,NA
            007,1,NA
            7,1,None
            NA,null,false"""),
        {"vote": 4},
    ),
    "spellings": (
        votes([["Cat", "Cat", " cat ", "CAT"], ["caf\u00e9", "caf\u00e9", "cafe\u0301"], ["1", "1", "1.0"]]),
        {"vote": 10},
    ),
    "distinct_numbers": (votes([["1.5"], ["1"], ["10"], ["01"]]), {"vote": 4}),
    "declared_spelling": (votes([["spam", "spam", "SPAM"]]), {"vote": 3}),
    "both_declared": (votes([["US", "US", "us"], ["us"]]), {"vote": 4}),
    "undeclared": (votes([["a", "b"]] * 9 + [["a", "NULL"]]), {"vote": 19, "undeclared_label": 1}),
    "missing": (
        csv("""
            task_id,worker_id,label
            t0,w0,a
            t0,w1,
            t0,w2,"  "
            t0,w3,n/a
            ,w0,a
            t1,,a"""),
        {"vote": 1, "no_label": 3, "missing_id": 2},
    ),
    "statuses": (
        votes("aaaab-b").assign(
            status=["APPROVED", "submitted", "Accepted", "", "REJECTED", "EXPIRED", "Skipped"]
        ),
        {"vote": 4, "rejected": 1, "expired": 1, "skipped": 1},
    ),
    "revised": (
        csv("""
            task_id,worker_id,label,submitted_at,status
            t0,w0,b,2025-03-03 11:00:00,
            t0,w0,b,2025-03-03 11:00:00,
            t0,w0,a,2025-03-03 10:00:00,
            t0,w0,c,2025-03-03 12:00:00,rejected"""),
        {"vote": 1, "duplicate": 1, "superseded": 1, "rejected": 1},
    ),
    "conflicts": (
        csv("""
            task_id,worker_id,label,submitted_at
            t0,w0,a,
            t0,w0,b,
            t1,w0,a,2025-03-03 10:00:00
            t1,w0,b,2025-03-03 10:00:00
            t2,w0,a,"""),
        {"vote": 1, "conflicting": 4},
    ),
    "control_repeats": (
        csv("""
            task_id,worker_id,label,control_label,submitted_at,round
            c0,w0,a,a,2025-03-04 10:00:00,2
            c0,w0,b,a,2025-03-03 10:00:00,1
            c1,w0,B,b,2025-03-03 10:00:00,2"""),
        {"control": 2, "control_repeat": 1},
    ),
    "became_control": (
        csv("""
            task_id,worker_id,label,control_label,submitted_at
            t0,w0,a,,2025-03-03 10:00:00
            t0,w0,b,b,2025-03-10 10:00:00
            t0,w1,b,b,2025-03-10 10:00:00"""),
        {"vote": 1, "control": 2},
    ),
    "several_accepted": (controls(["a\nb", "a\nb", "a\r\nb", "a\nb"], "abac"), {"control": 4}),
    "rounds": (stack(votes("aa,bb").assign(round="1"), votes("bb,ab").assign(round="2")), {"vote": 8}),
    "ties": (stack(*(votes([["Yes", "No"]] * 20).assign(round=n) for n in "12")), {"vote": 80}),
    "weeks": (
        csv("""
            task_id,worker_id,label,submitted_at
            sunday,w0,a,2025-03-09T23:59:59.999
            sunday,w1,a,2025-03-12 08:00:00
            monday,w0,b,2025-03-10T00:00:00Z
            east,w0,b,2025-03-10T01:00:00+03:00
            west,w0,b,2025-03-09T22:00:00-05:00
            timeless,w0,a,"""),
        {"vote": 6},
    ),
    "inline_experts": (
        stack(votes("aa,aa"), votes("a,b").assign(status="expert", sample=["random", "targeted"])),
        {"vote": 4, "expert_label": 2},
    ),
    "model_first": (
        csv("""
            task_id,worker_id,label,submitted_at,batch,worker_kind
            t0,w0,a,2025-03-04,early,
            t1,w0,a,2025-03-05,late,
            t1,llm,a,2025-03-03,late,model"""),
        {"vote": 2, "model_vote": 1},
    ),
    "model_batch": (
        csv("""
            task_id,worker_id,label,submitted_at,batch,worker_kind
            t0,w0,a,2025-03-04,,
            t0,llm,a,2025-03-04,run1,model"""),
        {"vote": 1, "model_vote": 1},
    ),
    "targeted_round": (votes("aa").assign(sample="targeted", round="2"), {"vote": 2}),
    "experts": (votes("aa,aa,aa,aa,bb"), {"vote": 10}),
    "nothing_usable": (votes("--"), {"no_label": 2}),
}
EXPERTS = csv("""
    task_id,label,sample
    t0,A,
    t0,a,
    t1,a,random
    t1,b,random
    t2,b,targeted
    t3,b,random
    unknown,a,random""")


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    classes = {"declared_spelling": ["Spam", "Ham"], "both_declared": ["US", "us"], "undeclared": "ab"}
    return build(
        tmp_path_factory.mktemp("staging"),
        aq_annotations=projects({name: rows for name, (rows, _) in CASES.items()}),
        aq_expert_labels=projects({"experts": EXPERTS}),
        aq_labels=projects({name: declared(labels) for name, labels in classes.items()}),
        aq_missing_labels=["n/a"],
        aq_as_of="2025-04-01",
    ).succeeded()


def per_task(built, project, column, round_=1):
    return built.rows("aq_tasks", project=project, round=round_).set_index("task_id")[column].to_dict()


@pytest.mark.parametrize("project", CASES)
def test_every_row_meets_its_outcome(built, project):
    rows, outcomes = CASES[project]
    assert built.outcomes(project) == outcomes
    assert built.rows("aq_input_report", project=project)["n"].sum() == len(rows)


@pytest.mark.parametrize(
    ("project", "verdicts"),
    [
        ("text", {"007": "NA", "7": "None", "NA": "false"}),
        ("spellings", {"t0": "Cat", "t1": "caf\u00e9", "t2": "1"}),
        ("distinct_numbers", {"t0": "1.5", "t1": "1", "t2": "10", "t3": "01"}),
        ("declared_spelling", {"t0": "Spam"}),
        ("both_declared", {"t0": "US", "t1": "us"}),
        ("revised", {"t0": "b"}),
        ("conflicts", {"t2": "a"}),
        ("became_control", {"t0": "a"}),
        ("control_repeats", {}),
    ],
)
def test_verdicts(built, project, verdicts):
    assert per_task(built, project, "verdict") == verdicts


def test_spellings_agree_unless_both_are_declared(built):
    assert built.metric("spellings", "votes", "percent_agreement")["value"] == 1
    assert built.metric("both_declared", "votes", "percent_agreement")["value"] == pytest.approx(1 / 3)


def test_an_undeclared_null_is_named_in_a_warning_that_points_to_the_setting(built):
    assert built.status("aq_inputs_are_clean") == "warn"
    assert any("NULL" in line and "aq_missing_labels" in line for line in built.output.splitlines())


@pytest.mark.parametrize(("project", "accuracy"), [("control_repeats", 0.5), ("several_accepted", 0.75)])
def test_first_control_answer_is_scored_against_any_accepted_label(built, project, accuracy):
    assert built.metric(project, "vote_vs_control", "accuracy")["value"] == accuracy


def test_controls_stay_out_of_prevalence_and_have_their_own_period(built):
    assert built.metric("became_control", "votes", "prevalence", "a")["value"] == 1
    assert per_task(built, "became_control", "period") == {"t0": "2025-03-03"}
    assert built.metric("became_control", "vote_vs_control", "accuracy", period="2025-03-10")["value"] == 1


def test_metrics_use_the_first_round_alone(built):
    assert per_task(built, "rounds", "credibility", round_=2) == {"t0": 1, "t1": 0.5}
    assert built.metric("rounds", "votes", "fleiss_kappa")[["value", "n"]].tolist() == [1, 2]
    assert built.metric("rounds", "vote_vs_verdict", "accuracy")["value"] == 1


@pytest.mark.parametrize("round_", [1, 2])
def test_a_tie_goes_to_the_least_hash_and_is_flagged(built, round_):
    winners = {f"t{n}": tie_winner(f"t{n}", ["Yes", "No"], round_) for n in range(20)}
    assert per_task(built, "ties", "verdict", round_) == winners
    assert set(per_task(built, "ties", "is_tie", round_).values()) == {True}


def test_a_task_belongs_to_the_utc_week_of_its_first_vote(built):
    assert per_task(built, "weeks", "period") == {
        "sunday": "2025-03-03",
        "east": "2025-03-03",
        "monday": "2025-03-10",
        "west": "2025-03-10",
        "timeless": "undated",
    }
    cards = built.rows("aq_scorecard", project="weeks").set_index("period")
    assert cards["n_votes"].to_dict() == {"2025-03-03": 3, "2025-03-10": 2, "undated": 1, "all": 6}
    assert cards.loc["2025-03-10", "period_start"] == pd.Timestamp("2025-03-10")
    assert cards.loc["all", "data_through"] == pd.Timestamp("2025-03-12 08:00")


def test_a_project_without_times_is_undated(built):
    assert set(built.rows("aq_scorecard", project="text")["period"]) == {"all", "undated"}


def test_only_random_unconflicted_expert_labels_are_scored(built):
    assert built.metric("experts", "verdict_vs_expert", "accuracy")[["value", "n"]].tolist() == [0.5, 2]
    shown = {
        task: label for task, label in per_task(built, "experts", "expert_label").items() if pd.notna(label)
    }
    assert shown == {"t0": "a", "t2": "b", "t3": "b"}


def test_a_targeted_expert_row_is_not_scored(built):
    assert built.metric("inline_experts", "verdict_vs_expert", "accuracy")[["value", "n"]].tolist() == [1, 1]


def test_a_models_rows_neither_choose_nor_order_the_periods(built):
    assert built.row("aq_scorecard", project="model_first", period_number=1)["period"] == "early"
    assert per_task(built, "model_batch", "period") == {"t0": "2025-03-03"}


def test_a_targeted_vote_in_a_later_round_is_moved_under_a_warning(built):
    assert per_task(built, "targeted_round", "n_votes") == {"t0": 2}
    assert 'sample "targeted" and a round above 1' in built.output


def test_a_task_that_became_a_control_ships_the_controls_label(built):
    assert per_task(built, "became_control", "best_label") == {"t0": "b"}


def batches(names, **columns):
    """One task a batch, which w0 and w1 label `1`, in a table of someone else's design."""
    tasks = pd.DataFrame({"url": ["x", "xy", "x"], "question": ["yz", "z", "z"], "batch": names, **columns})
    return tasks.merge(pd.DataFrame({"worker": ["w0", "w1"], "OUTPUT:verdict": 1.0}), how="cross")


@pytest.fixture(scope="module")
def mapped(tmp_path_factory):
    """Typed Parquet files behind a glob, renamed columns, batches, and optional inputs without a project."""
    directory = tmp_path_factory.mktemp("mapped")
    times = pd.to_datetime(["2025-03-05", "2025-03-03", "2025-03-04"])
    parts = {"named": batches(["b10", "b9", "b1"]), "timed": batches(["a", "b", "c"], submitted_at=times)}
    for name, rows in parts.items():
        duckdb.from_df(rows.assign(project=name)).write_parquet(str(directory / f"{name}.parquet"))
    return build(
        directory,
        aq_annotations=directory / "*.parquet",
        aq_columns={"label": "OUTPUT:verdict", "task_id": ["url", "question"]},
        aq_labels=declared("012"),
        aq_worker_skills=csv("worker_id,skill\nw0,0.8\nw1,0.6"),
        aq_skill_metric="accuracy",
    ).succeeded()


@pytest.mark.parametrize("project", ["named", "timed"])
def test_mapped_columns_and_inputs_that_apply_to_every_project(mapped, project):
    tasks = mapped.rows("aq_tasks", project=project)
    assert tasks[["n_votes", "verdict"]].to_numpy().tolist() == [[2, "1"]] * 3
    # The given skills, over the three declared classes.
    assert list(tasks["consistency"]) == pytest.approx([0.8 * 0.6 / (0.8 * 0.6 + 2 * 0.1 * 0.2)] * 3)


@pytest.mark.parametrize(("project", "order"), [("named", ["b1", "b9", "b10"]), ("timed", ["b", "c", "a"])])
def test_batches_are_ordered_by_first_time_else_by_name(mapped, project, order):
    cards = mapped.rows("aq_scorecard", project=project).query("period != 'all'")
    assert list(cards.sort_values("period_number")["period"]) == order


def test_skill_follows_the_chosen_metric(mapped):
    # With one class among the verdicts the default, MCC, would be NULL.
    assert list(mapped.rows("aq_workers", project="named", period="all")["skill"]) == [1, 1]
