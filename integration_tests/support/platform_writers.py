"""Writes a simulated project as each platform exports it, with that platform's options drawn at random."""

import json
from random import Random
from typing import NamedTuple

import pandas as pd

from made_up_files import json_lines

WORKERS = ("ann", "bo", "cy")
TONES = ("calm", "rude", "odd")
TEXT = "Aaaa bbbb cccc dddd eeee ffff, number {}"
EARLY, LATE = "2026-03-04T10:00:00Z", "2026-03-05T10:00:00Z"


class Answer(NamedTuple):
    task: int
    worker: str
    # The outcome in aq_input_report.
    fate: str
    tone: str
    topics: list
    stars: int
    entities: list
    better: str

    def label(self, question):
        value = getattr(self, question)
        if question == "entities":
            return json.dumps(value, separators=(",", ":")) if value else "(none)"
        return "|".join(value) or "(none)" if question == "topics" else str(value)


def drawn(rng, task, worker, fate="vote"):
    starts = sorted(rng.sample(range(0, 25, 5), rng.randrange(3)))
    return Answer(
        task,
        worker,
        fate,
        rng.choice(TONES),
        sorted(rng.sample("xyz", rng.randrange(3))),
        rng.randint(1, 5),
        [[start, start + 4, rng.choice(["PER", "LOC"])] for start in starts],
        rng.choice(["left", "right"]),
    )


class Project:
    """`fates` are what the platform can do to an answer. Its model answers every task, or none."""

    def __init__(self, seed, fates, has_model):
        self.rng = rng = Random(seed)
        self.tasks = {
            task: [drawn(rng, task, worker, rng.choice(["vote"] * 6 + list(fates))) for worker in WORKERS]
            for task in range(100, 130)
        }
        self.answers = [answer for answers in self.tasks.values() for answer in answers]
        self.predictions = {task: drawn(rng, task, "bot", "model_vote") for task in self.tasks if has_model}

    def either(self):
        return self.rng.random() < 0.5

    def shuffled(self, *items):
        return self.rng.sample(items, len(items))

    def spans(self, answer):
        """A selection often takes in the space after a word."""
        return [(start, end + self.either(), label) for start, end, label in answer.entities]


def label_studio(project):
    def results(answer):
        values = [
            ("tone", "choices", {"choices": [answer.tone]}),
            *[("topics", "choices", {"choices": answer.topics})] * bool(answer.topics),
            ("stars", "rating", {"rating": answer.stars}),
            ("better", "pairwise", {"selected": answer.better}),
            *(
                (
                    "entities",
                    "labels",
                    {"start": start, "end": end, "text": TEXT[start:end], "labels": [label]},
                )
                for start, end, label in project.spans(answer)
            ),
        ]
        return [
            {"from_name": name, "type": kind, "value": value}
            for name, kind, value in project.shuffled(*values)
        ]

    def annotation(answer):
        own = {"id": 1, "completed_by": {"id": answer.worker} if project.either() else answer.worker}
        if answer.fate == "skipped":
            return own | {"result": [], "was_cancelled": True}
        if answer.fate == "corrected":
            fix = results(drawn(project.rng, answer.task, "lead"))
            review = {"accepted": True, "created_by": "lead", "fixed_annotation_history": 7}
            review |= {
                "fixed_annotation_history_result": fix,
                "previous_annotation_history_result": results(answer),
            }
            return own | {"result": fix, "reviews": [review]}
        is_accepted = answer.fate == "vote"
        reviews = [
            {"accepted": not is_accepted, "created_at": EARLY},
            {"accepted": is_accepted, "created_at": LATE},
        ]
        is_reviewed = not is_accepted or project.either()
        return own | {"result": results(answer), "reviews": project.shuffled(*reviews) * is_reviewed}

    tasks = [
        {
            "id": task,
            "data": {"text": TEXT.format(task)},
            "annotations": [annotation(each) for each in answers if each.fate != "unfinished"],
            "drafts": [
                {"user": each.worker, "result": results(each)}
                for each in answers
                if each.fate == "unfinished"
            ],
            "predictions": [{"model_version": "bot", "result": results(project.predictions[task])}]
            if project.predictions
            else [],
        }
        for task, answers in project.tasks.items()
    ]
    return {"a.json": json.dumps(tasks)}


def argilla(project):
    def values(answer):
        spans = [{"start": start, "end": end, "label": label} for start, end, label in answer.entities]
        return {"tone": answer.tone, "topics": answer.topics, "stars": answer.stars, "entities": spans}

    statuses = {"vote": "submitted", "skipped": "discarded", "unfinished": "draft"}
    records = []
    for task, answers in project.tasks.items():
        records.append(record := {"id": task, "status": "completed", "text": TEXT.format(task)})
        for name in values(answers[0]):
            given = project.shuffled(*answers)
            record[f"{name}.responses"] = [values(each)[name] for each in given]
            record[f"{name}.responses.users"] = [each.worker for each in given]
            record[f"{name}.responses.status"] = [statuses[each.fate] for each in given]
            if project.predictions:
                record[f"{name}.suggestion"] = values(project.predictions[task])[name]
                record[f"{name}.suggestion.agent"] = "bot"
    return {"a.jsonl": json_lines(*records)}


def labelbox(project):
    is_nested = project.either()

    def label(answer):
        topics = [{"name": "topics", "checklist_answers": [{"name": name} for name in answer.topics]}]
        topics *= bool(answer.topics)
        tone = {"name": "tone", "radio_answer": {"name": answer.tone, "classifications": topics * is_nested}}
        objects = [
            {"name": label, "annotation_kind": "TextEntity"}
            | {"location": {"start": start, "end": end - 1, "token": TEXT[start:end]}}
            for start, end, label in project.spans(answer)
        ]
        times = [LATE, EARLY] if answer.fate == "vote" else [EARLY, LATE]
        reviews = [
            {"review_action": action, "reviewed_at": time}
            for action, time in zip(("Approve", "Reject"), times, strict=True)
        ]
        is_skipped = answer.fate == "skipped"
        return {
            "label_details": {"created_by": answer.worker, "reviews": project.shuffled(*reviews)},
            "performance_details": {"skipped": is_skipped},
            "annotations": {}
            if is_skipped
            else {"classifications": [tone, *topics * (not is_nested)], "objects": objects},
        }

    rows = (
        {"data_row": {"id": task}, "projects": {"p": {"labels": list(map(label, answers))}}}
        for task, answers in project.tasks.items()
    )
    return {"a.ndjson": json_lines(*rows)}


def doccano(project):
    """All installations but the first number the examples their own way."""

    def example(answer, number):
        spans = [
            {"start_offset": start, "end_offset": end, "label": label}
            for start, end, label in project.spans(answer)
        ]
        return {
            "id": number,
            "text": TEXT.format(answer.task),
            "Comments": [],
            "cats": [answer.tone],
            "entities": spans,
        }

    files = {}
    for worker in WORKERS:
        own = [each for each in project.answers if each.worker == worker]
        numbers = project.shuffled(*project.tasks) if files else project.tasks
        files[f"{worker}.jsonl"] = json_lines(*map(example, own, numbers))
    return files


def prodigy(project):
    """A reviewed task's answers stand only inside the review, or beside it too."""

    def answered(answer):
        return {
            "answer": {"vote": "accept", "skipped": "ignore", "rejected": "reject"}[answer.fate],
            "accept": answer.topics,
            "spans": [{"start": start, "end": end, "label": label} for start, end, label in answer.entities],
        }

    records = []
    for task, answers in project.tasks.items():
        shown = {"text": TEXT.format(task), "_input_hash": task, "_task_hash": task, "tokens": []}
        shown |= {"_view_id": "blocks", "config": {"choice_style": "multiple"}}
        is_reviewed = project.either()
        if not is_reviewed or project.either():
            records += [
                shown | answered(each) | {"_annotator_id": each.worker, "_session_id": each.worker}
                for each in answers
            ]
        if is_reviewed:
            review = answered(drawn(project.rng, task, "lead")) | {"_view_id": "review", "view_id": "blocks"}
            versions = [answered(each) | {"sessions": [each.worker]} for each in answers]
            records.append(shown | review | {"_annotator_id": "lead", "versions": versions})
    return {"a.jsonl": json_lines(*project.shuffled(*records))}


def _scores(project):
    """A model gives only the number that stands for a tone."""
    for answer in [*project.answers, *project.predictions.values()]:
        yield answer, "tone", answer.tone if answer.fate == "vote" else None, TONES.index(answer.tone)
        yield answer, "stars", None, answer.stars


def langfuse(project):
    scores = [
        {
            "traceId": answer.task,
            "authorUserId": answer.worker,
            "name": question,
            "value": score,
            "stringValue": name,
        }
        | {"source": "ANNOTATION" if answer.fate == "vote" else "bot"}
        | {"dataType": "NUMERIC" if question == "stars" else "CATEGORICAL"}
        for answer, question, name, score in _scores(project)
    ]
    return {
        f"page{start}.json": json.dumps(
            {"data": scores[start : start + 50], "meta": {"page": start // 50 + 1, "totalItems": len(scores)}}
        )
        for start in range(0, len(scores), 50)
    }


def langsmith(project):
    feedback = (
        {"run_id": answer.task, "key": question, "value": name, "score": score}
        | {"feedback_source": {"type": "app" if answer.fate == "vote" else "bot", "user_id": answer.worker}}
        for answer, question, name, score in _scores(project)
    )
    return {"a.jsonl": json_lines(*project.shuffled(*feedback))}


def _crowd_form(answer, has_buttons):
    spans = [
        {"startOffset": start, "endOffset": end, "label": label} for start, end, label in answer.entities
    ]
    tones = {name: name == answer.tone for name in TONES}
    return {
        "tone": tones if has_buttons else {"label": answer.tone},
        "topics": {name: name in answer.topics for name in "xyz"},
        "entities": {"entities": spans},
    }


def ground_truth(project):
    has_buttons = project.either()
    return {"job/manifests/output/output.manifest": "{}"} | {
        f"job/annotations/worker-response/iteration-1/{task}/2026.json": json.dumps(
            {
                "answers": [
                    {"workerId": each.worker, "answerContent": _crowd_form(each, has_buttons)}
                    for each in answers
                ]
            }
        )
        for task, answers in project.tasks.items()
    }


def mturk(project):
    has_buttons = project.either()
    rows = (
        {"HITId": each.task, "WorkerId": each.worker, "Input.text": TEXT.format(each.task)}
        | {"AssignmentStatus": "Rejected" if each.fate == "rejected" else "Approved"}
        | {"Answer.taskAnswers": json.dumps([_crowd_form(each, has_buttons)])}
        for each in project.answers
    )
    return {"a.csv": pd.DataFrame(rows).to_csv(index=False)}


def toloka(project):
    rows = (
        {"INPUT:text": TEXT.format(each.task), "OUTPUT:tone": each.tone if each.fate != "skipped" else None}
        | {"ASSIGNMENT:task_id": each.task, "ASSIGNMENT:worker_id": each.worker}
        | {"ASSIGNMENT:status": "APPROVED" if each.fate == "vote" else each.fate.upper()}
        for each in project.answers
    )
    return {"a.tsv": pd.DataFrame(rows).to_csv(index=False, sep="\t")}


def crowdflower(project):
    rows = (
        {"_unit_id": each.task, "_worker_id": each.worker, "_tainted": each.fate == "rejected"}
        | {"text": TEXT.format(each.task), "tone": each.tone, "topics": "\n".join(each.topics)}
        for each in project.answers
    )
    return {"a.csv": pd.DataFrame(rows).to_csv(index=False)}
