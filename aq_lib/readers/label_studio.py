"""Label Studio's full JSON nests annotations in tasks. This unpacks it to rows like its CSV export's."""

from collections.abc import Iterator
from typing import Any

KEPT_FIELDS = ("created_at", "lead_time", "was_cancelled", "ground_truth")
SINGLE_LABELS = {"choices": "choices", "rating": "rating", "taxonomy": "taxonomy", "pairwise": "selected"}


def unpacked(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One record per annotation of a Label Studio task; any other record as it is."""
    annotations = record.get("annotations", record.get("completions"))
    if not (
        isinstance(record.get("data"), dict)
        and isinstance(annotations, list)
        and all(isinstance(annotation, dict) for annotation in annotations)
    ):
        yield record
        return
    for annotation in annotations:
        worker = annotation.get("completed_by")
        yield {
            "id": record.get("id", annotation.get("task")),
            "annotation_id": annotation.get("id"),
            "annotator": worker.get("id", worker.get("email")) if isinstance(worker, dict) else worker,
            **{field: annotation.get(field) for field in KEPT_FIELDS},
            **{f"data.{name}": value for name, value in record["data"].items()},
            **_answers(annotation.get("result") or []),
        }


def _answers(results: list[Any]) -> dict[str, list[Any]]:
    """Answers about the whole task, under their own names. Spans, boxes and free text go under `region.`."""
    answers: dict[str, list[Any]] = {}
    for result in results:
        if isinstance(result, dict) and isinstance(value := result.get("value"), dict):
            field = SINGLE_LABELS.get(result.get("type", ""))
            if field and set(value) == {field}:
                picks = value[field] if isinstance(value[field], list) else [value[field]]
                paths = [" / ".join(map(str, pick)) if isinstance(pick, list) else pick for pick in picks]
                answers.setdefault(str(result.get("from_name")), []).extend(paths)
            else:
                answers.setdefault(f"region.{result.get('from_name')}", []).append(value)
    return answers
