"""The same made-up form, as each tool exports it, gives the same answers."""

import csv
import io
import json

import pandas as pd
import pytest

from harness import build, run_dbt
from made_up_files import choices, json_lines, prodigy, studio_annotation, studio_task, written
from readings import read

# Task, worker, tone, topics, stars and the start of a name of three letters.
FORM = [
    (f"t{n // 2}", "ab"[n % 2], ["calm", "rude"][n % 3 % 2], [["x"], ["x", "y"], []][n % 3], n % 5 + 1, n % 4)
    for n in range(24)
]
TASKS = {task: [row for row in FORM if row[0] == task] for task, *_ in FORM}
REMARK = "This one took me a long while, number {}"
EXPECTED = {
    "tone": ("choice", lambda row: row[2]),
    "topics": ("multi_select", lambda row: "|".join(row[3]) or "(none)"),
    "stars": ("rating", lambda row: str(row[4])),
    "entities": ("spans", lambda row: f'[[{row[5]},{row[5] + 3},"PER"]]'),
}
WHEN = "2026-03-04T21:05:00Z"


def sheet(records, **options):
    cells = [
        {key: json.dumps(value) if isinstance(value, list | dict) else value for key, value in record.items()}
        for record in records
    ]
    return pd.DataFrame(cells).to_csv(index=False, **options)


def studio_results(row):
    values = {
        "tone": ("taxonomy", {"taxonomy": [[row[2]]]}),
        "topics": ("choices", {"choices": row[3]}),
        "stars": ("number", {"number": row[4]}),
        "entities": ("labels", {"start": row[5], "end": row[5] + 3, "text": "Ann", "labels": ["PER"]}),
        "why": ("textarea", {"text": [REMARK.format(row)]}),
    }
    return [{"from_name": name, "type": kind, "value": value} for name, (kind, value) in values.items()]


def studio_flat(row):
    answers = {result["from_name"]: [result["value"]] for result in studio_results(row)}
    topics = {"choices": row[3]} if len(row[3]) > 1 else "".join(row[3])
    return (
        {"id": row[0], "annotator": row[1], "annotation_id": 1, "text": row[0]}
        | answers
        | {"topics": topics, "why": REMARK.format(row)}
    )


def argilla_values(row):
    return {
        "tone": row[2],
        "topics": row[3],
        "stars": row[4],
        "entities": [{"label": "PER", "start": row[5], "end": row[5] + 3}],
        "why": REMARK.format(row),
    }


def argilla(task, rows):
    responses = {
        name: [{"value": argilla_values(row)[name], "user_id": row[1]} for row in rows]
        for name in argilla_values(rows[0])
    }
    return {
        "id": task,
        "fields": {"text": "Hi"},
        "status": "completed",
        "responses": responses,
        "suggestions": {"tone": {"value": "calm", "agent": "bot"}},
    }


def argilla_flat(task, rows):
    record = {"id": task, "status": "completed", "tone.suggestion": "calm", "tone.suggestion.agent": "bot"}
    for name, responses in argilla(task, rows)["responses"].items():
        record[f"{name}.responses"] = [response["value"] for response in responses] + [responses[0]["value"]]
        record[f"{name}.responses.users"] = ["a", "b", "undecided"]
        record[f"{name}.responses.status"] = ["submitted", "submitted", "draft"]
    return record


def crowd_form(row):
    entities = [{"startOffset": row[5], "endOffset": row[5] + 3, "label": "PER"}]
    return {
        "tone": {"label": row[2]},
        "topics": {name: name in row[3] for name in "xy"},
        "entities": {"entities": entities},
    }


def labelbox(row):
    answers = [
        {"name": "tone", "radio_answer": {"name": row[2]}},
        {"name": "why", "text_answer": {"content": "Hm"}},
    ]
    answers += [{"name": "topics", "checklist_answers": [{"name": name} for name in row[3]]}] * bool(row[3])
    entity = {
        "name": "PER",
        "annotation_kind": "TextEntity",
        "location": {"start": row[5], "end": row[5] + 2},
    }
    return {
        "label_details": {"created_by": row[1], "created_at": WHEN},
        "annotations": {"classifications": answers, "objects": [entity]},
    }


LANGFUSE = [
    {"traceId": row[0], "authorUserId": row[1], "userId": "customer", "source": source, "timestamp": WHEN}
    | score
    for row in FORM
    for source, score in [
        ("ANNOTATION", {"name": "tone", "dataType": "CATEGORICAL", "value": 0, "stringValue": row[2]}),
        ("ANNOTATION", {"name": "stars", "dataType": "NUMERIC", "value": row[4]}),
        ("EVAL", {"name": "tone", "dataType": "CATEGORICAL", "value": 0, "stringValue": "calm"}),
    ]
    if source == "ANNOTATION" or row[1] == "a"
]
LANGSMITH = [
    {"run_id": row[0], "created_at": WHEN, "feedback_source": {"type": source, "user_id": row[1]}} | score
    for row in FORM
    for source, score in [
        ("app", {"key": "tone", "score": 1, "value": row[2]}),
        ("app", {"key": "stars", "score": row[4]}),
        ("model", {"key": "tone", "value": "calm"}),
    ]
    if source == "app" or row[1] == "a"
]
PREDICTION = {"model_version": "bot", "result": studio_results(FORM[0])[:1]}
AUTO = {"aq_questions": "auto"}
# The files, the settings, the questions that they hold, and the model's votes.
EXPORTS = {
    "Label Studio": (
        {
            "a.json": json.dumps(
                [
                    {
                        "id": task,
                        "data": {"text": "Hi"},
                        "predictions": [PREDICTION],
                        "annotations": [
                            {"id": 1, "completed_by": row[1], "result": studio_results(row)} for row in rows
                        ],
                    }
                    for task, rows in TASKS.items()
                ]
            )
        },
        {},
        list(EXPECTED),
        12,
    ),
    "Label Studio, JSON-MIN": ({"a.json": json.dumps(list(map(studio_flat, FORM)))}, {}, list(EXPECTED), 0),
    "Label Studio, CSV": ({"a.csv": sheet(map(studio_flat, FORM))}, AUTO, list(EXPECTED), 0),
    "Argilla": ({"a.json": json.dumps([argilla(*task) for task in TASKS.items()])}, {}, list(EXPECTED), 12),
    "Argilla, flat": (
        {"a.jsonl": json_lines(*(argilla_flat(*task) for task in TASKS.items()))},
        {},
        list(EXPECTED),
        12,
    ),
    "Langfuse": ({"a.json": json.dumps({"data": LANGFUSE, "meta": {}})}, {}, ["tone", "stars"], 12),
    "Langfuse, CSV": (
        {"a.csv": sheet(LANGFUSE).replace(".0,", ",").replace(",", ", ") + "  \n"},
        AUTO,
        ["tone", "stars"],
        12,
    ),
    "LangSmith": ({"a.jsonl": json_lines(*LANGSMITH)}, {}, ["tone", "stars"], 12),
    "Labelbox": (
        {
            "a.ndjson": json_lines(
                *(
                    {
                        "data_row": {"id": task},
                        "projects": {"p": {"name": "Tone", "labels": list(map(labelbox, rows))}},
                    }
                    for task, rows in TASKS.items()
                )
            )
        },
        {},
        ["tone", "topics", "entities"],
        0,
    ),
    "SageMaker Ground Truth": (
        {
            f"job/annotations/worker-response/iteration-1/{task}/2026-03-04.json": json.dumps(
                {"answers": [{"workerId": row[1], "answerContent": crowd_form(row)} for row in rows]}
            )
            for task, rows in TASKS.items()
        },
        {"aq_columns": {"task_id": "aq_folder"}},
        ["tone", "topics", "entities"],
        0,
    ),
    "Amazon MTurk": (
        {
            "a.csv": sheet(
                {"HITId": row[0], "WorkerId": row[1], "answer.taskanswers": [crowd_form(row)]} for row in FORM
            )
        },
        AUTO,
        ["tone", "topics", "entities"],
        0,
    ),
    "doccano": (
        {
            f"{name}.jsonl": json_lines(
                *(
                    {
                        "id": row[0],
                        "text": "Hi",
                        "Comments": [],
                        "entities": [{"label": "PER", "start_offset": row[5], "end_offset": row[5] + 3}],
                    }
                    for row in FORM
                    if row[1] == name
                )
            )
            for name in "ab"
        },
        {},
        ["entities"],
        0,
    ),
    "Toloka": (
        {
            "a.tsv": sheet(
                (
                    {
                        "INPUT:url": row[0],
                        "OUTPUT:tone": row[2],
                        "OUTPUT:comment": "ok",
                        "ASSIGNMENT:worker_id": row[1],
                    }
                    for row in FORM
                ),
                sep="\t",
            )
        },
        {},
        ["tone"],
        0,
    ),
    "CrowdFlower": (
        {
            "a.csv": sheet(
                {
                    "_unit_id": row[0],
                    "_worker_id": row[1],
                    "text": row[0],
                    "tone": row[2],
                    "topics": "\n".join(row[3])
                    if row[1] == "a"
                    else " ".join(f"[{name}]" for name in row[3]),
                }
                for row in FORM
            )
        },
        AUTO,
        ["tone", "topics"],
        0,
    ),
    "one row per answer, by paths": (
        {
            "a.jsonl": json_lines(
                *(
                    {
                        "item": {"meta": {"id": task}},
                        "votes": [{"by": {"id": row[1]}, "said": {"tone": row[2]}} for row in rows],
                        "scores": [row[4] for row in rows],
                    }
                    for task, rows in TASKS.items()
                )
            )
        },
        {
            "aq_columns": {"task_id": "item.meta.id", "worker_id": "votes[].by.id"},
            "aq_questions": {
                "tone": {"column": "votes.said.tone"},
                "stars": {"kind": "rating", "column": "scores[]"},
            },
        },
        ["tone", "stars"],
        0,
    ),
    "a sheet with a column per item": (
        {
            "a.csv": sheet(
                {"name": name} | {row[0]: row[2] for row in FORM if row[1] == name} for name in "ab"
            )
        },
        {"aq_columns": {"worker_id": "name", "items": "t*"}, "aq_questions": {"tone": {}}},
        ["tone"],
        0,
    ),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_brings_its_questions(tmp_path, name):
    files, settings, questions, n_model_votes = EXPORTS[name]
    reading = read(tmp_path, written(tmp_path / "in", files), **settings)
    assert reading.listed() == {
        (question, row[0], row[1], EXPECTED[question][1](row)) for question in questions for row in FORM
    }
    assert dict(reading.answers[["question", "kind"]].to_numpy()) == {
        question: EXPECTED[question][0] for question in questions
    }
    assert (reading.figure("model_vote"), reading.figure("no_label"), reading.doubts) == (
        n_model_votes,
        0,
        "",
    )
    (layout,) = set(reading.built.table("stg_aq__spellings")["layout"])
    assert layout.startswith(name.split(",")[0])


def test_a_whole_build_names_what_it_left_out(tmp_path):
    built = build(
        tmp_path, aq_annotations=written(tmp_path, EXPORTS["Labelbox"][0]), aq_columns={"project": "project"}
    ).succeeded()
    assert "left out: why" in built.output
    assert set(built.table("aq_scorecard")["project"]) == {"Tone"}


def test_a_sheet_with_other_kinds_asks_for_auto(tmp_path):
    assert "aq_questions: auto" in read(tmp_path, written(tmp_path, EXPORTS["Label Studio, CSV"][0])).doubts


def test_prodigy_brings_options_and_spans(tmp_path):
    common = {"answer": "accept", "_view_id": "blocks", "config": {"choice_style": "multiple"}}
    records = [
        common
        | {
            "_task_hash": row[0],
            "_input_hash": row[0],
            "_annotator_id": row[1],
            "accept": row[3],
            "spans": [{"start": row[5], "end": row[5] + 3, "token_start": 0, "label": "PER"}],
        }
        for row in FORM
    ]
    found = read(tmp_path, written(tmp_path, {"a.jsonl": json_lines(*records)})).listed()
    assert found == {
        (name, *row[:2], EXPECTED[question][1](row))
        for name, question in [("accept", "topics"), ("spans", "entities")]
        for row in FORM
    }


def test_an_exported_queue_comes_back_whole(tmp_path):
    labels = ["+", "-", "=x", "'+", "a;@b"]
    votes = pd.DataFrame(
        [(f"-t{n}", worker, labels[n % 5]) for n in range(50) for worker in "ab"],
        columns=["task_id", "worker_id", "label"],
    )
    build(tmp_path, aq_annotations=votes, aq_audit_rate=1).succeeded()
    run_dbt(
        tmp_path,
        ["run-operation", "aq_export", "--args", json.dumps({"directory": str(tmp_path), "format": "csv"})],
    ).succeeded()
    queue = pd.DataFrame(csv.DictReader(io.StringIO((tmp_path / "aq_queue.csv").read_text()))).query(
        "queue == 'expert_audit'"
    )
    assert "'+" in set(queue["verdict"]) and "+" not in set(queue["verdict"])
    built = build(
        tmp_path, aq_annotations=votes, aq_expert_labels=queue.assign(label=queue["verdict"])
    ).succeeded()
    assert list(built.metric("default", "verdict_vs_expert", "accuracy")[["value", "n"]]) == [1, 50]


def test_errors_are_short(tmp_path):
    wide = pd.DataFrame(
        columns=[f"a column with quite a long name, number {n}" for n in range(500)], index=[0]
    ).fillna("x")
    message = read(tmp_path, wide).doubts.partition("annotation_quality: ")[2].partition("> in macro")[0]
    assert "475 more" in message and "aq_columns" in message and len(message) < 1000
    assert "aq_as_of is 31/01/2026" in read(tmp_path, wide, aq_as_of="31/01/2026").doubts


def test_exports_of_different_forms_each_keep_their_single_label(tmp_path):
    files = {
        f"{name}.json": studio_task(name, studio_annotation(1, choices("cat") | {"from_name": name}))
        for name in ("pet", "animal")
    }
    files["choice.jsonl"] = json_lines(prodigy("c", "w", "accept", accept=["dog"], _input_hash=1))
    files["binary.jsonl"] = json_lines(prodigy("b", "w", "reject", label="DOG", _input_hash=2))
    assert read(tmp_path, written(tmp_path / "in", files)).listed() == {
        ("label", "pet", "1", "cat"),
        ("label", "animal", "1", "cat"),
        ("label", "c", "w", "dog"),
        ("label", "b", "w", "reject"),
    }
