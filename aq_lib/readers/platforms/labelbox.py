"""Labelbox's export: classifications, text entities and boxes.

Its label details name the labeller. Without them, a label goes by its place among those of its data row.
"""

from collections.abc import Hashable, Iterator
from typing import Any

from ...vocabulary.text import NOTHING
from .export import FORM, SETS, Export, Found, Record, at, newest_last, objects, span

NAME = "Labelbox"
KNOWN_PARTS = frozenset(
    (
        *("data_row", "projects", "media_attributes", "attachments", "metadata_fields", "embeddings"),
        *("annotations", "label_details", "performance_details", "objects", "classifications"),
    )
)
STATUSES = {"approve": "approved", "reject": "rejected"}


def recognises(record: Record) -> bool:
    return isinstance(record.get("data_row"), dict) and isinstance(record.get("projects"), dict)


def rows(record: Record, export: Export) -> Iterator[Record]:
    export.name_the_rest(record, KNOWN_PARTS)
    for key, project in record["projects"].items():
        labels = objects(at(project, "labels"))
        read = [_Label(label, key, export) for label in labels]
        by_id = {label.get("id"): each.found for label, each in zip(labels, read, strict=True)}
        references = {at(label, "performance_details", "benchmark_reference_label") for label in labels} - {
            None
        }
        history = objects(at(project, "project_details", "workflow_history"))
        # A step of the workflow is about the data row, and does not say whose label was at fault.
        if len(labels) > 1 and _review(history, "action", "created_at"):
            export.parts.add("workflow_history")
        for place, (label, own) in enumerate(zip(labels, read, strict=True), 1):
            worker = at(label, "label_details", "created_by")
            export.shared.counts["unnamed_workers"] += not worker
            form, details = export.form(*own.contexts), label.get("performance_details")
            status = _review(objects(at(label, "label_details", "reviews")), "review_action", "reviewed_at")
            status = status or (_review(history, "action", "created_at") if len(labels) == 1 else None)
            if at(details, "skipped"):
                status = "skipped"
            elif label.get("id") in references:
                status = "expert"
            elif not own.found and at(details, "skipped") is None and "answer" not in export.shared.blanks:
                status = "skipped"
                export.silent[form, export.file] += 1
            export.shared.counts["answers"] += 1
            row = {
                "data_row": record["data_row"],
                "task_id": record["data_row"].get("id"),
                "project": project.get("name"),
                "worker_id": worker or f"(unnamed {place})",
                "submitted_at": at(label, "label_details", "created_at"),
                "duration_seconds": at(details, "seconds_to_create"),
                "status": status,
                "aq.sample": "targeted" if status == "expert" else None,
                FORM: form,
            } | export.answers(own.found)
            reference = at(details, "benchmark_reference_label")
            if reference and reference not in by_id:
                export.shared.counts["missing_answers"] += 1
                row["status"] = "unscored control"
            elif reference and status != "expert":
                row |= _controls(by_id[reference], own.found)
            yield row


def _controls(reference: Found, own: Found) -> Record:
    """A benchmark that ticks or marks nothing is a control all the same."""
    empty = {name: NOTHING for name, (_, kind) in own.items() if kind in SETS}
    values = empty | {name: value for name, (value, _) in reference.items() if value}
    return {"aq.is_control": True} | {f"control.{name}": value for name, value in values.items()}


def _review(events: list[Record], action: str, time: str) -> str | None:
    decisions = (STATUSES.get(str(each.get(action)).lower()) for each in reversed(newest_last(events, time)))
    return next(filter(None, decisions), None)


class _Label:
    """A label's answers, and the contexts that brought their questions: its project and its options."""

    def __init__(self, label: Record, project: str, export: Export) -> None:
        self.export = export
        self.found: Found = {}
        self.contexts: list[Hashable] = [project]
        annotations = label.get("annotations") or {}
        export.name_the_rest(label, KNOWN_PARTS)
        export.name_the_rest(annotations, KNOWN_PARTS)
        self._classify(annotations, project, "")
        for drawn in objects(annotations.get("objects")):
            start, last = at(drawn, "location", "start"), at(drawn, "location", "end")
            is_entity = drawn.get("annotation_kind") == "TextEntity" and str(last).isdigit()
            box = drawn.get("bounding_box") if "page_number" not in drawn else None
            export.asked_in[project].add("entities" if is_entity else "boxes" if box else "objects")
            export.parts.update(str(each.get("name")) for each in objects(drawn.get("classifications")))
            if is_entity:
                # Its end is the last character, and ours the one after.
                marked = span(start, int(last) + 1, drawn.get("name"), piece=at(drawn, "location", "token"))
                self.found.setdefault("entities", ([], "spans"))[0].append(marked)
            elif box:
                self.found.setdefault("boxes", ([], "boxes"))[0].append(box | {"label": drawn.get("name")})
            else:
                self.found["objects"] = None, "other"

    def _classify(self, parent: Record, context: Hashable, prefix: str) -> None:
        nested: list[tuple[Any, ...]] = []
        for answer in objects(parent.get("classifications")):
            name = prefix + str(answer.get("name"))
            name = f"{parent.get('name')} / {name}" if name in self.found and "name" in parent else name
            options = objects(answer.get("checklist_answers") or [answer.get("radio_answer")])
            if "radio_answer" in answer:
                self.found[name] = at(answer, "radio_answer", "name"), None
            elif "checklist_answers" in answer:
                self.found[name] = [option.get("name") for option in options], "multi_select"
            else:
                self.found[name] = at(answer, "text_answer", "content"), "text"
            self.export.asked_in[context].add(name)
            for option in options:
                # Several ticked options may each have a question of the same name.
                own = "" if "radio_answer" in answer else f"{option.get('name')} / "
                nested.append((option, (context, name, option.get("name")), own))
        for option, inner, own in nested:
            self.contexts.append(inner)
            self._classify(option, inner, own)
