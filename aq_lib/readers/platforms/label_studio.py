"""Label Studio's full JSON and its storage files, as rows like those of its CSV export."""

from collections.abc import Iterator
from typing import Any

from .export import CONTENT, FORM, Export, Record, at, moment, newest_last, objects, span

NAME = "Label Studio"
TASK_ID = "id"
KEPT_FIELDS = ("created_at", "updated_at", "lead_time", "was_cancelled", "ground_truth")
KNOWN_PARTS = frozenset(
    (
        *("data", "meta", "annotations", "completions", "predictions", "drafts", "comment_authors"),
        *("result", "reviews", "prediction", "task", "completed_by", "updated_by", "last_created_by"),
    )
)
# By the type of a result about the whole task: the field of its value, and its kind.
WHOLE_TASK = {
    "choices": ("choices", None),
    "taxonomy": ("taxonomy", None),
    "rating": ("rating", "rating"),
    "pairwise": ("selected", "pairwise"),
    "number": ("number", "rating"),
}
STATUSES = {"accepted": "approved", "rejected": "rejected", "fixed_and_accepted": "corrected"}
FIX = "fixed_annotation_history"

# By the item of a task that shows several, or None for the task itself, and then by control.
Answers = dict[Any, dict[str, list[Any]]]
# A row's own fields, its answers, and who gave them: a model's name, or None for people.
Given = tuple[Record, Answers, Any]


def recognises(record: Record) -> bool:
    is_task = isinstance(record.get("data"), dict) and _annotations(record) == objects(_annotations(record))
    return is_task or is_storage_file(record)


def is_storage_file(record: Record) -> bool:
    """It holds one annotation, with its task inside."""
    return "result" in record and isinstance(at(record, "task", "data"), dict)


def rows(record: Record, export: Export) -> Iterator[Record]:
    is_task = "data" in record
    task, annotations = (record, _annotations(record)) if is_task else (record["task"], [record])
    export.name_the_rest(task, KNOWN_PARTS)
    given = [row for annotation in annotations for row in _annotated(annotation, export)]
    given += _unconfirmed(task, annotations, export)
    task_id = task.get("id", annotations[0].get("task") if annotations else None)
    project = task.get("project", record.get("project"))
    common = {"id": task_id, "project": project}
    common |= {f"data.{name}": value for name, value in task["data"].items()}
    if is_task:
        _count_missing(task, export)
    items = dict.fromkeys(item for _, answers, _ in given for item in answers) or {None: None}
    for item in items:
        shown = dict(common) if item is None else common | {"id": f"{task_id}|{item}"}
        if is_task:
            content = task["data"] if item is None else task["data"] | {"aq.item": item}
            shown[CONTENT] = export.content(shown["id"], content, export.questions)
        for own, answers, _ in given:
            if own.get("ground_truth"):
                shown |= {f"ground_truth.{name}": value for name, value in answers.get(item, {}).items()}
        for own, answers, model in given:
            found, context = answers.get(item, {}), (project, model, item is None)
            export.asked_in[context].update(found)
            yield {**shown, **own, **found, FORM: export.form(context)}


def _annotated(annotation: Record, export: Export) -> Iterator[Given]:
    export.name_the_rest(annotation, KNOWN_PARTS)
    own = {field: annotation.get(field) for field in KEPT_FIELDS}
    own["annotation_id"], own["annotator"] = annotation.get("id"), _person(annotation.get("completed_by"))
    answers, counts = _answers(annotation.get("result"), export), export.shared.counts
    reviews = newest_last(objects(annotation["reviews"]), "created_at") if annotation.get("reviews") else []
    status = _status(annotation, reviews)
    fixes = [review for review in reviews if review.get(FIX)]
    editor = _person(annotation.get("updated_by"))
    if fixes or status == "corrected":
        first, last = (fixes or reviews or [{}])[0], (fixes or reviews or [{}])[-1]
        if status != "rejected":
            # By now the result may be the annotator's again, or a later editor's.
            fixed = _answers(last.get(f"{FIX}_result"), export) or answers
            reviewer = _person(last.get("created_by")) or editor
            yield own | {"annotator": reviewer, "aq.status": "expert", "aq.sample": "targeted"}, fixed, None
            status = "corrected"
        answers = _answers(first.get("previous_annotation_history_result"), export)
    elif editor not in (None, own["annotator"]) and annotation.get("last_action") == "updated":
        counts["edited_by_others"] += not own["ground_truth"]
    counts["answers"] += 1
    counts["predictions_shown"] += bool(annotation.get("parent_prediction"))
    own["aq.status"] = status
    yield own, answers, None


def _status(annotation: Record, reviews: list[Record]) -> str | None:
    """The newest review decides, unless the answer was changed after it."""
    action = annotation.get("last_action")
    if action in STATUSES or not reviews:
        return STATUSES.get(action or "")
    edited, reviewed = annotation.get("updated_at"), reviews[-1].get("created_at")
    if action == "updated" and not (edited and reviewed and moment(edited) < moment(reviewed) + 1):
        return None
    return {True: "approved", False: "rejected"}.get(reviews[-1].get("accepted", ""))


def _unconfirmed(task: Record, annotations: list[Record], export: Export) -> Iterator[Given]:
    """Drafts and predictions. An export may list predictions by id, and hold only those that were shown."""
    for draft in objects(task.get("drafts")):
        own = {
            "annotation_id": draft.get("id"),
            "annotator": _person(draft.get("user")),
            "aq.status": "draft",
        }
        yield own, _answers(draft.get("result"), export, declares=False), None
    listed = task.get("predictions") or []
    held = objects(listed)
    ids = {each.get("id") for each in held}
    for shown in (each.get("prediction") for each in annotations):
        if shown and isinstance(shown, dict) and shown.get("id") not in ids:
            ids.add(shown.get("id"))
            held.append(shown)
    if isinstance(listed, list) and len(listed) > len(held):
        export.shared.counts["missing_predictions"] += len(listed) - len(held)
    for prediction in held:
        model = prediction.get("model_version") or "model"
        own = {"annotator": model, "annotation_id": prediction.get("id"), "aq.worker_kind": "model"}
        yield own, _answers(prediction.get("result"), export, declares=False), model


def _count_missing(task: Record, export: Export) -> None:
    declared, n_held = str(task.get("total_annotations")), len(_annotations(task))
    if declared.isdecimal() and int(declared) > n_held:
        export.shared.counts["missing_answers"] += int(declared) - n_held


def _annotations(task: Record) -> Any:
    return task.get("annotations", task.get("completions"))


def _person(value: Any) -> Any:
    return value.get("id", value.get("email")) if isinstance(value, dict) else value


def _answers(results: Any, export: Export, declares: bool = True) -> Answers:
    answers: Answers = {}
    # A plain rectangle gets its label from another result with its id.
    labels = {
        each.get("id"): found
        for each in objects(results)
        if "x" in (each.get("value") or ()) and (found := at(each, "value", "labels"))
    }
    for result in objects(results):
        name, value, type_ = str(result.get("from_name")), result.get("value"), result.get("type", "")
        if not isinstance(value, dict):
            export.parts.add(str(type_ or name))
            continue
        field, kind = WHOLE_TASK.get(type_, ("", None))
        is_whole = len(value) == 1 and field in value
        if is_whole:
            picks = value[field] if isinstance(value[field], list) else [value[field]]
            found = [" / ".join(map(str, pick)) if isinstance(pick, list) else pick for pick in picks]
        elif type_ == "ranker" and len(lists := value.get("ranker") or {}) == 1:
            # Several lists are buckets, which have no order.
            kind, (found,), is_whole = "ranking", lists.values(), True
        elif (spans := _spans(result)) is not None:
            kind, found = "spans", spans
        elif type_ in ("rectanglelabels", "rectangle"):
            kind, found = (
                "boxes",
                [
                    {"labels": labels.get(result.get("id"))}
                    | value
                    | {key: result.get(key) for key in ("original_width", "original_height")}
                ],
            )
        elif type_ == "textarea" and value.keys() == {"text"}:
            kind, found = (
                "text",
                [" ".join(value["text"]) if isinstance(value["text"], list) else value["text"]],
            )
        else:
            kind, found = "text" if type_ == "textarea" else "other", []
        item = result.get("item_index") if kind not in ("text", "other") else None
        answers.setdefault(item, {}).setdefault(name, []).extend(found)
        if declares:
            export.declare(name, name, kind, is_main=is_whole and field != "number")
        else:
            export.parts.add(name)
    return answers


def _spans(result: Record) -> list[Any] | None:
    """In HTML, `start` and `end` are paths to elements. In sound they are seconds."""
    value, type_ = result["value"], result.get("type", "")
    place = value.get("globalOffsets") or value
    if type_ not in ("labels", "hypertextlabels") or "original_length" in result:
        return None
    if not {"start", "end"} <= place.keys() or str(place["start"]).startswith("/"):
        return None
    # The text of a selection in HTML has blanks that the offsets do not count.
    piece = value.get("text") if place is value else None
    return [span(place["start"], place["end"], label, piece=piece) for label in value.get(type_) or []]
