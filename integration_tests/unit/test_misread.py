"""Inputs that were once misread, with the figures by which they were made. No dbt is run here.

exports/test_faults.py has those that only SQL can read.
"""

import json
from pathlib import Path

import pandas as pd
import pytest

from aq_lib.vocabulary.text import NOT_ASKED
from form_oracles import alpha, set_alpha, span_f1
from library_readings import exported, understood

MISREAD = Path(__file__).parents[1] / "support" / "misread"
RATING = {"kind": "rating"}


def near(value):
    return pytest.approx(value, abs=5e-4)


def nominal(votes):
    return alpha(votes, "nominal")


def jaccard(votes):
    texts = votes["label"].map(lambda text: "|".join(json.loads(text)) if text.startswith("[") else text)
    return set_alpha(votes.assign(label=texts), "jaccard")


def size_and_figure(votes, figure):
    votes = votes[votes["label"] != NOT_ASKED]
    return len(votes), votes["task_id"].nunique(), near(figure(votes))


def table(name):
    return pd.read_csv(MISREAD / name, dtype=str, keep_default_na=False)


@pytest.mark.parametrize(
    ("name", "question", "figure", "right"),
    [
        ("two_radio_groups_ground_truth/**/*", "clear", nominal, (40, 20, -0.17)),
        ("prodigy_suggested_ner.jsonl", "spans", span_f1, (60, 30, 0.5)),
        ("never_asked_labelbox.ndjson", "issues", jaccard, (30, 15, -0.2867)),
        ("ls_per_item_choices.json", "animal", nominal, (80, 40, -0.3825)),
        ("doccano_marked_nothing_entities/*", "entities", span_f1, (60, 30, 0.8)),
        ("own_ids_doccano/*", "label", nominal, (90, 30, 0.3378)),
        ("shuffled_ids_doccano/*", "label", nominal, (90, 30, 0.8665)),
        ("ls_prediction_ids_shown.json", "spam", nominal, (40, 20, 0.5113)),
        ("ls_review_newest_rejects.json", "spam", nominal, (50, 20, 0.6055)),
        ("labelbox_skips_checklist.ndjson", "issues", jaccard, (40, 20, 1)),
        ("labelbox_nested_radio.ndjson", "severity", nominal, (40, 20, -0.0972)),
        ("argilla_hub_labels.parquet", "verdict", nominal, (60, 30, 0.1468)),
        ("ground_truth_job_manifest/**/*", "crowd-classifier", nominal, (36, 12, 0.1331)),
        ("ls_html_spans_labels.json", "html", span_f1, (28, 14, 0.8837)),
        ("span_spaces.json", "ner", span_f1, (80, 40, 1)),
    ],
)
def test_an_export_gives_its_votes(name, question, figure, right):
    assert size_and_figure(exported(MISREAD / name).answers(question), figure) == right


@pytest.mark.parametrize(
    ("name", "statuses"),
    [
        ("ls_fixed_then_updated_choice.json", {"": 24, "corrected": 8, "expert": 8}),
        ("ls_review_newest_rejects.json", {"": 50, "rejected": 10}),
        ("labelbox_skips_checklist.ndjson", {"": 40, "skipped": 10}),
        ("labelbox_rejected_radio.ndjson", {"": 40, "approved": 12, "rejected": 8}),
    ],
)
def test_an_export_gives_its_history(name, statuses):
    assert exported(MISREAD / name).rows["status"].value_counts().to_dict() == statuses


def test_a_benchmark_is_a_control():
    rows = exported(MISREAD / "labelbox_benchmark_radio.ndjson").rows.query("status == ''")
    controls = rows[rows["control.toxic"] != ""]
    assert (len(rows), len(controls), sum(controls["control.toxic"] == controls["answer.toxic"])) == (
        40,
        16,
        0,
    )


@pytest.mark.parametrize(
    ("name", "question"),
    [("ls_prediction_ids_shown.json", "spam"), ("ls_model_found_nothing_spans.json", "names")],
)
def test_every_prediction_is_a_model_vote(name, question):
    assert len(exported(MISREAD / name).answers(question, is_model=True)) == 20


def test_a_judges_score_is_the_name_that_people_give_with_it():
    export = exported(MISREAD / "judge_coding_langsmith.jsonl")
    both = export.answers("correct").merge(export.answers("correct", is_model=True), on="task_id")
    assert (len(both), sum(both["label_x"] == both["label_y"])) == (40, 40)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("argilla_hidden_drafts.json", "hidden_drafts"),
        ("langfuse_first_page_numbered.json", "incomplete_export"),
        ("ls_prediction_ids_shown.json", "predictions_shown"),
        ("own_ids_doccano/*", "joined_by_content"),
    ],
)
def test_what_an_export_cannot_say_is_named(name, code):
    assert exported(MISREAD / name).codes == {code}


def test_a_jobs_other_files_are_named_as_left_out():
    assert exported(MISREAD / "ground_truth_job_manifest/**/*").left_out == {"manifests"}


def test_a_judge_in_another_coding_is_set_aside_until_it_is_translated():
    rows = table("judge_coding.csv")
    people, judge = (rows[(rows["worker_id"] == "j") == is_judge] for is_judge in (False, True))
    given = {"texts": people["label"], "others": {"judge j": judge["label"]}}
    found = understood(**given)
    assert found.foreign == {"judge j"} and "answers in aq_questions" in found.doubts["judge_label_unused"]
    found = understood(asked={"answers": {"1": True, "0": False}}, **given)
    both = people.merge(judge, on="task_id")
    assert not found.doubts
    assert (both["label_x"].map(found.meant) == both["label_y"].map(found.meant)).mean() == near(0.95)


def rated(name, asked=RATING, **settings):
    rows = table(name)
    found = understood(rows["label"], asked, **settings)
    assert not found.doubts
    return rows.assign(label=rows["label"].map(found.meant).astype(float)).dropna()


@pytest.mark.parametrize(
    ("name", "value", "right"), [("rating_code.csv", 99, 0.8079), ("rating_typo_44.csv", 44, 0.835)]
)
def test_a_far_rating_is_flagged_and_the_scales_ends_set_it_aside(name, value, right):
    assert f"({value})" in understood(table(name)["label"], RATING).doubts["off_scale_values"]
    # The file's figure is of the rating that the typo stood for.
    assert alpha(rated(name, RATING | {"min": 1, "max": 5}), "interval") == pytest.approx(right, abs=0.002)


def test_thousands_are_read_beside_hundreds():
    assert alpha(rated("rating_thousands.csv"), "ordinal") == near(0.838)


def test_equal_numbers_are_one_point():
    texts = table("rating_spellings.csv")["label"]
    assert texts.map(understood(texts, RATING).meant).nunique() == 5


def test_options_in_brackets_are_options():
    rows = table("options_bracketed.csv").replace("", "(none)")
    found = understood(rows["label"], {"kind": "multi_select"})
    assert len(found.vocabulary.labels) == 4
    assert set_alpha(rows.assign(label=rows["label"].map(found.meant)), "jaccard") == near(0.759)


def test_a_spans_label_may_be_under_the_key_type():
    found = understood(table("spans_type_key.csv")["label"], {"kind": "spans"})
    assert {each.label for each in found.vocabulary.labels} == {"LOC", "PER"}


def test_bio_tags_are_taken_for_spans():
    assert "kind: spans" in understood(table("bio_tags.csv")["label"]).doubts["looks_like_spans"]


def test_real_reviews_in_label_studio(real_data):
    export = exported(real_data / "exports" / "tools" / "label_studio_reviews.json")
    (question,) = (
        name for name in export.columns if export.answers(name)["label"].str.startswith("[[").any()
    )
    rows = export.rows.query("worker_kind == ''")
    assert (sum(rows["ground_truth"] == "true"), sum(rows["status"] == "corrected")) == (24, 4)
    votes = export._replace(rows=rows[rows["ground_truth"] != "true"]).answers(question)
    # The data's README has 0.3682, for which a space at a span's end is a disagreement.
    assert size_and_figure(votes, span_f1) == (68, 24, 0.5839)


@pytest.mark.parametrize(
    ("name", "question", "figure", "right"),
    [
        ("argilla_records.json", "preference_selection", nominal, (62, 45, 0.7288)),
        ("doccano/*.jsonl", "label", jaccard, (688, 200, 0.5455)),
    ],
)
def test_real_exports(real_data, name, question, figure, right):
    votes = exported(real_data / "exports" / "tools" / name).answers(question)
    assert size_and_figure(votes[votes["label"] != ""].drop_duplicates(), figure) == right
