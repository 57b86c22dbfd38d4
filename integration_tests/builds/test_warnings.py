"""No pass while a doubt about the reading stands, and no doubt about clean data."""

import pandas as pd
import pytest

from cases import controls, csv, declared, experts, projects, stack, votes
from harness import ROOT, build

FAULTS = ROOT / "integration_tests" / "support" / "faults"
# Alone, these votes pass every limit.
PERFECT = votes(["aaa", "bbb"] * 60)


def fault(name):
    return csv((FAULTS / name).read_text())


def with_some(share=0.5, **values):
    """PERFECT and more rows, which have these values and make up this share of all."""
    return stack(PERFECT, votes(["aaa", "bbb"] * round(60 * share / (1 - share)), "more").assign(**values))


TIMED = PERFECT.assign(submitted_at="2026-06-01 10:00")
# A project is named after the code that should block it.
DOUBTS = {
    "repeated_answers": stack(PERFECT, *(votes(["aaa"] * 20, "rubric").assign(label=x) for x in "ab")),
    "empty_answers": with_some(label=""),
    "missing_ids": with_some(task_id=""),
    "work_set_aside": with_some(status="skipped"),
    "no_first_round": with_some(round="2"),
    "stray_times": stack(TIMED, votes("a", "typo").assign(submitted_at="2025-06-01 10:00")),
    "no_answer_as_label": with_some(0.1, label="N/A"),
    "label_spellings": with_some(0.1, label="a."),
    "label_of_one_worker": stack(PERFECT, votes(["A."] * 30, "own").assign(worker_id="odd", label="A!")),
    "labels_of_one_team": stack(
        PERFECT, votes(["ccc", "ddd"] * 30, "own").assign(worker_id=lambda rows: "other " + rows["worker_id"])
    ),
    "control_label_unused": stack(PERFECT, controls(["None"] * 30, "ab" * 15)),
    "expert_label_unused": PERFECT,
    "unmatched_expert_labels": PERFECT,
}
CLEAN = {
    "perfect": PERFECT,
    "loaded twice": stack(PERFECT, PERFECT),
    "a few blanks": with_some(0.1, label=""),
    "a few corrections": stack(TIMED, TIMED.head(30).assign(submitted_at="2026-06-02 10:00")),
    "re-annotated": stack(PERFECT, PERFECT.assign(round="2")),
    "a pilot a year before": stack(
        TIMED, votes(["aaa", "bbb"] * 5, "pilot").assign(submitted_at="2025-06-01 10:00")
    ),
    "declared NA": with_some(0.1, label="N/A"),
    "plus and minus": PERFECT.replace({"label": {"a": "+", "b": "-"}}),
    "one stray label": stack(PERFECT, votes("c", "stray")),
}
EXPERTS = {
    "expert_label_unused": experts("01" * 15),
    "unmatched_expert_labels": experts("ab" * 15).assign(task_id="x"),
}
INPUTS = {
    "aq_annotations": projects(DOUBTS | CLEAN),
    "aq_expert_labels": projects(EXPERTS),
    "aq_labels": projects({"declared NA": declared(["a", "b", "N/A"])}),
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("warnings"), **INPUTS).succeeded()


def status(built, project):
    return built.row("aq_scorecard", project=project, period="all")["status"]


@pytest.mark.parametrize("code", DOUBTS)
def test_a_doubt_blocks_a_pass_and_names_a_setting(built, code):
    warning = built.row("aq_input_warnings", project=code, question="label", blocks_pass=True)
    assert warning["code"] == code
    assert "aq_" in warning["message"]
    assert status(built, code) != "pass"
    assert f"Blocks a pass ({code}, in {code})" in built.output


def test_a_doubt_counts_its_rows_and_only_warns(built):
    assert built.row("aq_input_warnings", project="no_first_round")["n_rows"] == 360
    assert built.status("aq_inputs_are_read_as_meant") == "warn"


@pytest.mark.parametrize("project", CLEAN)
def test_clean_data_passes(built, project):
    assert built.rows("aq_input_warnings", project=project, blocks_pass=True).empty
    assert status(built, project) == "pass"


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    """The made-up faults that must fail their gates, and doubts under aq_strict, one of them accepted."""
    batches = fault("epoch_in_last_batch.csv")
    cases = {
        "epoch": batches,
        "an earlier month": batches.replace("1970-01-01 00:00:00", "2026-10-01 00:00:00"),
        "future": fault("future_time.csv"),
        "next month": fault("future_time.csv").replace("2062-06-01 10:00:00", "2027-01-20 10:00:00"),
        "review": fault("sampled_review.csv"),
        "accepted": DOUBTS["empty_answers"].assign(submitted_at="2026-12-24"),
    }
    kappa = {"fleiss_kappa": 0.6}
    return build(
        tmp_path_factory.mktemp("strict"),
        aq_annotations=projects(cases),
        aq_gates={
            "projects": {"epoch": kappa, "an earlier month": kappa, "review": {"expert_accuracy": 0.9}}
        },
        aq_gate_period="latest",
        aq_max_age_days=3,
        aq_as_of="2026-12-25",
        aq_strict=True,
        aq_accept_warnings=["empty_answers"],
    )


@pytest.mark.parametrize("project", ["epoch", "an earlier month"])
def test_one_stray_time_does_not_reorder_batches(strict, project):
    gate = strict.row("aq_gates", project=project, gate="fleiss_kappa", is_tested=True)
    assert (gate["period"], gate["status"]) == ("b2", "fail")


@pytest.mark.parametrize("project", ["future", "next month"])
def test_one_stray_time_does_not_make_old_data_fresh(strict, project):
    gate = strict.row("aq_gates", project=project, gate="max_age_days")
    assert (gate["value"], gate["status"]) == (
        (pd.Timestamp("2026-12-25") - pd.Timestamp("2026-06-01")).days,
        "fail",
    )


def test_a_sampled_review_fails_its_gate(strict):
    gate = strict.row("aq_gates", project="review", period="all", gate="expert_accuracy")
    # The reviewer approved 158 answers and rejected 106.
    assert (gate["value"], gate["status"]) == (pytest.approx(158 / 264), "fail")


def test_strict_fails_on_a_doubt_unless_it_is_accepted(strict):
    assert strict.status("aq_inputs_are_read_as_meant") == "fail"
    assert not strict.row("aq_input_warnings", project="accepted", code="empty_answers")["blocks_pass"]
    assert status(strict, "accepted") == "pass"
