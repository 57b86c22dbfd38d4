"""Made-up inputs that are easy to misread give the right figures, or say how to get them."""

from pathlib import Path

import pytest

from readings import read

FAULTS = Path(__file__).parents[1] / "support" / "faults"
PQR = {"raters": ["p", "q", "r"]}


def columns(**chosen):
    return {"aq_columns": chosen}


# The settings, and the figures by which the file was made.
READ = {
    "tsv_with_commas.tsv": ({}, {"vote": 60, "tasks": 20, "kappa": 0.4661}),
    "file_per_rater/*.jsonl": (columns(task_id="id", worker_id="aq_file"), {"vote": 90, "kappa": 0.775}),
    "empty_choice.jsonl": ({}, {"vote": 60, "tasks": 30, "kappa": 0.7321}),
    "ls_storage/*": ({}, {"vote": 24, "tasks": 12, "kappa": 0.3333}),
    "nested_answers.json": ({}, {"vote": 40, "tasks": 20, "kappa": 0.6992}),
    "edited_later.json": ({}, {"vote": 40, "kappa": 1}),
    "own_taken_for_mturk.csv": ({}, {"vote": 300, "kappa": -0.0667}),
    "prodigy_none_applies.jsonl": ({}, {"vote": 600}),
    "toloka_ticks_lose_golden.tsv": (
        columns(label=["OUTPUT:cat", "OUTPUT:dog"]),
        {"vote": 60, "control": 30},
    ),
    "ls_control_named_data.json": ({}, {"questions": 2}),
    "ls_reviews.json": ({}, {"rejected": 19, "corrected": 16, "expert_label": 16, "vote": 145}),
    "prodigy_shuffled_options.jsonl": ({}, {"vote": 90, "tasks": 30}),
    "prodigy_review/*": ({}, {"vote": 20, "expert_label": 10}),
    "toloka_training.tsv": ({}, {"control": 40, "control_accuracy": 1}),
    "appen_golden_without_gold.csv": (columns(label="sentiment"), {"vote": 30, "control": 60}),
    "mturk_braces.csv": ({}, {"no_label": 10}),
    "time_yyyymmddhhmm.csv": ({}, {"year": 2026}),
    "mturk_taskanswers.csv": ({}, {"vote": 30}),
    "ls_pairwise_csv.csv": ({}, {"vote": 20}),
    "ls_number.json": ({}, {"vote": 20}),
    "ls_predictions_drafts.json": ({}, {"vote": 20, "model_vote": 10}),
    "tab_id.csv": ({}, {"vote": 3, "tasks": 1}),
    "judge_and_experts.csv": ({}, {"model_vote": 60}),
}
# The settings, words of the doubt, the settings that it leads to, and the figures then.
FLAGGED = {
    "round_is_batch.csv": (
        columns(raters=["ann", "bo", "cy"]),
        "batch: round, round: null",
        columns(raters=["ann", "bo", "cy"], batch="round", round=None),
        {"vote": 90, "kappa": 0.4998},
    ),
    "wrong_label_column.csv": (
        {},
        "could be in image, quality, note",
        columns(label="quality"),
        {"vote": 48, "kappa": 1},
    ),
    "task_key.csv": ({}, "task_id:", columns(task_id="record"), {"vote": 120, "kappa": 0.5636}),
    "same_account/*.json": (
        {},
        "worker_id: aq_file",
        columns(worker_id="aq_file"),
        {"vote": 60, "kappa": 0.5928},
    ),
    "missing_mark.csv": (
        columns(**PQR),
        "aq_missing_labels",
        columns(**PQR) | {"aq_missing_labels": ["-"]},
        {"vote": 80, "kappa": 0.7917},
    ),
    "counts_table.csv": (
        columns(raters=["low", "mid", "high"]),
        "counts: [low, mid, high]",
        columns(counts=["low", "mid", "high"]),
        {"vote": 150, "kappa": 0.8475},
    ),
    "items_per_row.csv": (
        {},
        'items: "Answer.q*"',
        columns(items="Answer.q*"),
        {"vote": 90, "kappa": 0.3116},
    ),
    "ls_ground_truth_is_control.json": (
        {},
        "control_label: ground_truth.",
        columns(control_label="ground_truth.sentiment"),
        {"vote": 400, "control": 600},
    ),
    "mturk_republished/*": ({}, 'task_id: "Input.*"', columns(task_id="Input.*"), {"tasks": 30}),
    "prodigy_two_datasets/*": (
        {},
        "worker_id: _annotator_name",
        columns(worker_id="_annotator_name"),
        {"workers": 1},
    ),
    "control_None.csv": ({}, "aq_missing_labels", {"aq_missing_labels": ["None"]}, {"control_accuracy": 1}),
    "rubric_long.csv": ({}, "question: criterion", columns(question="criterion"), {"vote": 1200}),
    "rater_spelling.csv": (columns(**PQR), "Make the spellings equal", None, None),
    "id_spelling.csv": ({}, 'task "1" and "1.0"', None, None),
    "rounded_ids.csv": ({}, "rounded by a spreadsheet", None, None),
    "no_usable_row.csv": ({}, "task_id may be the wrong column", None, None),
    "prodigy_text_input.jsonl": ({}, "free text or polygons: user_input", None, None),
}


def assert_figures(reading, figures):
    assert {name: reading.figure(name) for name in figures} == pytest.approx(figures, abs=5e-5)


@pytest.mark.parametrize("name", READ)
def test_it_is_read_as_meant(tmp_path, name):
    settings, figures = READ[name]
    reading = read(tmp_path, FAULTS / name, **settings)
    assert reading.doubts == ""
    assert_figures(reading, figures)


@pytest.mark.parametrize("name", FLAGGED)
def test_it_is_flagged_with_the_way_to_the_right_figures(tmp_path, name):
    settings, words, mended, figures = FLAGGED[name]
    assert words in read(tmp_path, FAULTS / name, **settings).doubts
    if mended:
        assert_figures(read(tmp_path, FAULTS / name, **mended), figures)
