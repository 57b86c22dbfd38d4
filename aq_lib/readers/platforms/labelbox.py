"""Labelbox's export: classifications and text entities.

It must include the label details, which name the labeller.
"""

from collections.abc import Iterator
from typing import Any

from .export import Export, Record, at, objects

NAME = "Labelbox"


def recognises(record: Record) -> bool:
    return isinstance(record.get("data_row"), dict) and isinstance(record.get("projects"), dict)


def rows(record: Record, export: Export) -> Iterator[Record]:
    for project in record["projects"].values():
        for label in objects(at(project, "labels")):
            yield {
                "data_row": record["data_row"],
                "task_id": record["data_row"].get("id"),
                "project": project.get("name"),
                "worker_id": at(label, "label_details", "created_by"),
                "submitted_at": at(label, "label_details", "created_at"),
                "duration_seconds": at(label, "performance_details", "seconds_to_create"),
                "status": "skipped" if at(label, "performance_details", "skipped") else None,
            } | export.answers(_answers(label.get("annotations")))


def _answers(annotations: Any) -> dict[str, tuple[Any, str | None]]:
    found: dict[str, tuple[Any, str | None]] = {}
    for answer in objects(at(annotations, "classifications")):
        name = str(answer.get("name"))
        if "radio_answer" in answer:
            found[name] = at(answer, "radio_answer", "name"), None
        elif "checklist_answers" in answer:
            found[name] = (
                [option.get("name") for option in objects(answer["checklist_answers"])],
                "multi_select",
            )
        else:
            found[name] = None, "text"
    for drawn in objects(at(annotations, "objects")):
        start, last = at(drawn, "location", "start"), at(drawn, "location", "end")
        if drawn.get("annotation_kind") == "TextEntity" and str(last).isdigit():
            # Its end is the last character, and ours the one after.
            found.setdefault("entities", ([], "spans"))[0].append([start, int(last) + 1, drawn.get("name")])
        else:
            found["objects"] = None, "other"
    return found
