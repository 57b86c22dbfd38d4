"""Label Studio's full JSON and its storage files, as rows like those of its CSV export."""

from collections.abc import Iterator
from typing import Any

from .export import Export, Record, at, objects

NAME = "Label Studio"
KEPT_FIELDS = ("created_at", "updated_at", "lead_time", "was_cancelled", "ground_truth")
# By the type of a result about the whole task: the field of its value, and its kind.
WHOLE_TASK = {
    "choices": ("choices", None),
    "taxonomy": ("taxonomy", None),
    "rating": ("rating", "rating"),
    "pairwise": ("selected", "pairwise"),
    "number": ("number", "rating"),
}
STATUSES = {"accepted": "approved", "rejected": "rejected", "fixed_and_accepted": "corrected"}


def recognises(record: Record) -> bool:
    is_task = isinstance(record.get("data"), dict) and _annotations(record) == objects(_annotations(record))
    return is_task or is_storage_file(record)


def is_storage_file(record: Record) -> bool:
    """It holds one annotation, with its task inside."""
    return isinstance(at(record, "task", "data"), dict) and "result" in record


def rows(record: Record, export: Export) -> Iterator[Record]:
    task, annotations = (record, _annotations(record)) if "data" in record else (record["task"], [record])
    common = {"id": task.get("id", annotations[0].get("task") if annotations else None)}
    common |= {"project": task.get("project", record.get("project"))}
    common |= {f"data.{name}": value for name, value in task["data"].items()}
    for truth in (each for each in annotations if each.get("ground_truth")):
        common |= {f"ground_truth.{name}": value for name, value in _answers(truth.get("result")).items()}
    for annotation in annotations:
        own = common | {field: annotation.get(field) for field in KEPT_FIELDS}
        own |= {"annotation_id": annotation.get("id"), "annotator": _person(annotation.get("completed_by"))}
        review, answers = (
            (objects(annotation.get("reviews")) or [{}])[-1],
            _answers(annotation.get("result"), export),
        )
        status = STATUSES.get(annotation.get("last_action") or _action(review))
        if status == "corrected":
            # The result is the reviewer's by now.
            fixed = _answers(review.get("fixed_annotation_history_result")) or answers
            reviewer = _person(review.get("created_by") or annotation.get("updated_by"))
            yield own | fixed | {"annotator": reviewer, "aq.status": "expert", "aq.sample": "targeted"}
            answers = _answers(review.get("previous_annotation_history_result"))
        yield own | answers | {"aq.status": status}
    for prediction in objects(task.get("predictions")):
        model = {"annotator": prediction.get("model_version") or "model"}
        yield (
            common
            | model
            | _answers(prediction.get("result"))
            | {"annotation_id": prediction.get("id"), "aq.worker_kind": "model"}
        )


def _annotations(task: Record) -> Any:
    return task.get("annotations", task.get("completions"))


def _person(value: Any) -> Any:
    return value.get("id", value.get("email")) if isinstance(value, dict) else value


def _action(review: Record) -> str:
    if review.get("fixed_annotation_history"):
        return "fixed_and_accepted"
    return {True: "accepted", False: "rejected"}.get(review.get("accepted", ""), "")


def _answers(results: Any, export: Export | None = None) -> dict[str, list[Any]]:
    """By the name of their control. With an export, they declare its questions."""
    answers: dict[str, list[Any]] = {}
    for result in objects(results):
        name, value = str(result.get("from_name")), result.get("value")
        if not isinstance(value, dict):
            continue
        field, kind = WHOLE_TASK.get(result.get("type", ""), ("", None))
        is_whole = set(value) == {field}
        if is_whole:
            picks = value[field] if isinstance(value[field], list) else [value[field]]
            found = [" / ".join(map(str, pick)) if isinstance(pick, list) else pick for pick in picks]
        elif (
            result.get("type") == "labels"
            and {"start", "end"} <= set(value)
            and "original_length" not in result
        ):
            kind, found = (
                "spans",
                [[value["start"], value["end"], label] for label in value.get("labels") or []],
            )
        else:
            kind, found = "text" if result.get("type") == "textarea" else "other", []
        answers.setdefault(name, []).extend(found)
        if export:
            export.declare(name, name, kind, is_main=is_whole and field != "number")
    return answers
