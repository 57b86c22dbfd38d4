"""Argilla's records, nested or flattened. Its suggestions are model votes."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from .export import Export, Number, Record, objects

NAME = "Argilla"
STATUSES = {"discarded": "skipped", "draft": "draft"}


def recognises(record: Record) -> bool:
    is_nested = isinstance(record.get("responses"), dict) and isinstance(record.get("fields"), dict)
    return is_nested or any(
        key.endswith(".responses.users") and not isinstance(value, str) for key, value in record.items()
    )


def rows(record: Record, export: Export) -> Iterator[Record]:
    responses, suggestions = (
        (record["responses"], record.get("suggestions") or {}) if "responses" in record else _nested(record)
    )
    common = {
        key: value for key, value in record.items() if key not in ("responses", "suggestions", "status")
    }
    common["task_id"] = record.get("id")
    people: dict[tuple[Any, Any], Record] = {}
    for name, given in responses.items():
        for response in objects(given):
            people.setdefault((response.get("user_id"), response.get("status")), {})[name] = _typed(
                response.get("value")
            )
    for (user, status), found in people.items():
        yield common | {"worker_id": user, "status": STATUSES.get(status)} | export.answers(found)
    for name, suggestion in suggestions.items():
        if isinstance(suggestion, dict):
            model = {"worker_id": suggestion.get("agent") or "suggestion", "worker_kind": "model"}
            yield common | model | export.answers({name: _typed(suggestion.get("value"))}, is_model=True)


def _nested(record: Record) -> tuple[Record, Record]:
    responses, suggestions = {}, {}
    for name in (key.removesuffix(".responses") for key in record if key.endswith(".responses")):
        lists = (record.get(f"{name}.responses{part}") or [] for part in ("", ".users", ".status"))
        responses[name] = [
            dict(zip(("value", "user_id", "status"), each, strict=True)) for each in zip_longest(*lists)
        ]
        suggested = record.get(f"{name}.suggestion")
        # A Hugging Face data set holds a suggested label as the number of a class that it does not name.
        if suggested is not None and all(
            type(each["value"]) is type(suggested) for each in responses[name] or [{"value": ""}]
        ):
            suggestions[name] = {"value": suggested, "agent": record.get(f"{name}.suggestion.agent")}
    return responses, suggestions


def _typed(value: Any) -> tuple[Any, str | None]:
    if isinstance(value, list) and value:
        return value, "multi_select" if not objects(value) else "spans" if "start" in value[0] else "other"
    return value, "rating" if isinstance(value, Number) else None
