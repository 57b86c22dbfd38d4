"""The inputs that were once misread, and whose reading is SQL's. unit/test_misread.py has the rest."""

import json
from pathlib import Path

import pytest

from harness import build
from readings import read

MISREAD = Path(__file__).parents[1] / "support" / "misread"
SPANS = {"kind": "spans", "start": "start", "end": "end"}
SETS, PAIRS = {"kind": "multi_select"}, {"kind": "pairwise"}
SHEET = {"aq_columns": {"raters": ["u0", "u1", "u2", "u3"]}}


def asked(*keys):
    return {"aq_questions": {"label": {key: value for each in keys for key, value in each.items()}}}


@pytest.mark.parametrize(
    ("name", "settings", "right"),
    [
        ("prodigy_versions_spans.jsonl", {}, {"vote": 40, "tasks": 20, "span_f1": 0.5, "expert_label": 10}),
        (
            "ls_html_spans_labels.json",
            {"aq_questions": {"html": {"kind": "spans"}}},
            {"vote": 28, "span_f1": 0.8837},
        ),
        ("never_asked_labelbox.ndjson", {}, {"vote": 130, "not_asked": 130}),
        ("row_per_tick.csv", asked(SETS), {"vote": 270, "jaccard_alpha": 0.879}),
        ("inclusive_ends.csv", asked(SPANS, {"ends": "inclusive"}), {"span_f1": 0.9052}),
        (
            "sheet_unseen.csv",
            SHEET | asked(SETS, {"blank": "missing"}),
            {"vote": 160, "jaccard_alpha": 0.8206},
        ),
        ("no_row_for_nothing.csv", asked(SPANS, {"blank": "no_row"}), {"span_f1": 0.549}),
        (
            "labelbox_skips_checklist.ndjson",
            {"aq_questions": {"issues": SETS | {"blank": "missing"}}},
            {"vote": 40, "skipped": 10, "jaccard_alpha": 1},
        ),
    ],
)
def test_it_is_read_as_meant(tmp_path, name, settings, right):
    reading = read(tmp_path, MISREAD / name, **settings)
    assert reading.doubts == ""
    assert {name: reading.figure(name) for name in right} == pytest.approx(right, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("sheet_unseen.csv", SHEET | asked(SETS), "blank: missing"),
        ("labelbox_skips_checklist.ndjson", {}, "blank: missing"),
        ("no_row_for_nothing.csv", asked(SPANS), "blank: no_row"),
        ("inclusive_ends.csv", asked(SPANS), "ends: inclusive"),
        ("span_seconds.csv", asked(SPANS), "decimal"),
        ("spans_label_without_offsets.csv", asked(SPANS), "135 "),
    ],
)
def test_it_is_flagged(tmp_path, name, settings, words):
    assert words in read(tmp_path, MISREAD / name, **settings).doubts


def ranked(tmp_path, name, question="label", keys=(), **settings):
    questions = {question: PAIRS | {"weighting": False} | dict(keys)}
    built = build(tmp_path, aq_annotations=MISREAD / name, aq_questions=questions, **settings)
    return built.succeeded().table("aq_rankings").set_index("item")["score"].to_dict()


def test_codes_for_a_pairs_sides_are_translated(tmp_path):
    scores = ranked(tmp_path, "pair_codes.csv", keys={"answers": {"1": "left", "2": "right", "1.5": "tie"}})
    assert scores == pytest.approx(
        {"ash": 0.46, "birch": 0.128, "cedar": -0.115, "dogwood": -0.473}, abs=0.02
    )


def test_a_rows_number_can_be_its_id(tmp_path):
    scores = ranked(
        tmp_path, "pairs_without_id.csv", "winner", aq_columns={"task_id": "aq_row", "worker_id": "aq_row"}
    )
    assert scores == pytest.approx(
        {"ash": 0.63, "birch": -0.007, "cedar": -0.247, "dogwood": -0.376}, abs=0.02
    )


def test_items_match_as_labels_do(tmp_path):
    assert len(ranked(tmp_path, "items_case.csv")) == 4


def test_an_item_may_be_named_as_a_side(tmp_path):
    scores = ranked(tmp_path, "item_named_left.csv")
    assert (scores["left"], scores["m3"]) == pytest.approx((-1.15, 1.11), abs=0.03)


def test_empty_rows_of_the_experts_queue_are_not_done_yet(tmp_path):
    built = build(
        tmp_path,
        aq_annotations=MISREAD / "unfinished_audit_multi_select.csv",
        aq_expert_labels=MISREAD / "unfinished_audit_multi_select_expert.csv",
        **asked(SETS),
    ).succeeded()
    assert built.metric("default", "verdict_vs_expert", "micro_f1")["n"] == 28


def test_a_real_review_in_prodigy_holds_its_versions(tmp_path, real_data):
    reading = read(tmp_path, real_data / "exports" / "tools" / "prodigy_review.jsonl")
    right = {"vote": 306, "tasks": 153, "expert_label": 66, "span_f1": 0.7601}
    assert {name: reading.figure(name) for name in right} == pytest.approx(right, abs=5e-5)


def test_an_export_that_lacks_rows_does_not_pass(tmp_path):
    def task(number):
        result = [{"from_name": "q", "type": "choices", "value": {"choices": ["ab"[number % 2]]}}]
        annotations = [{"completed_by": worker, "result": result} for worker in range(3)]
        return {
            "id": number,
            "data": {"text": str(number)},
            "annotations": annotations,
            "total_annotations": 4,
        }

    (tmp_path / "tasks.json").write_text(json.dumps([task(number) for number in range(120)]))
    card = build(tmp_path, aq_annotations=tmp_path / "tasks.json").row("aq_scorecard", period="all")
    assert (card["status"], card["decided_by"]) == ("inconclusive", "incomplete_export")


def test_a_judge_alone_has_its_leaders_in_the_summary(tmp_path):
    built = build(tmp_path, aq_annotations=MISREAD / "judge_leaderboard.csv", **asked(PAIRS)).succeeded()
    scores = built.table("aq_rankings").set_index("item")["score"].to_dict()
    assert scores == pytest.approx({"ash": 0.67, "base": -0.178, "birch": 0.091, "cedar": -0.583}, abs=0.02)
    assert "level with birch" in built.output and "0 votes" not in built.output
