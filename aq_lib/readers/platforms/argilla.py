"""Argilla's records, nested or flattened. Its suggestions are model votes."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any

from .export import CONTENT, FORM, Export, Found, Number, Record, Rewrite, objects, span

NAME = "Argilla"
TASK_ID = "task_id"
STATUSES = {"discarded": "skipped", "draft": "draft"}
KNOWN_PARTS = frozenset(("fields", "metadata", "responses", "suggestions", "vectors"))


def recognises(record: Record) -> bool:
    is_nested = isinstance(record.get("responses"), dict) and isinstance(record.get("fields"), dict)
    return is_nested or any(
        key.endswith(".responses.users") and not isinstance(value, str) for key, value in record.items()
    )


def rows(record: Record, export: Export) -> Iterator[Record]:
    is_nested = "responses" in record
    responses, suggestions = (
        (record["responses"], record.get("suggestions") or {}) if is_nested else _nested(record, export)
    )
    common = {
        key: value for key, value in record.items() if key not in ("responses", "suggestions", "status")
    }
    common["task_id"], text = record.get("id"), None
    if is_nested:
        export.name_the_rest(record, KNOWN_PARTS)
        common[CONTENT] = export.content(record.get("id"), record["fields"], responses)
        # The export does not say which of several fields a span is in.
        text = next(iter(record["fields"].values())) if len(record["fields"]) == 1 else None
    people: dict[tuple[Any, Any], Found] = {}
    for name, given in responses.items():
        for response in objects(given):
            own = people.setdefault((response.get("user_id"), response.get("status")), {})
            own[name] = _typed(response.get("value"), text)
            if own[name][1] == "multi_select":
                export.note_order(name, own[name][0])
    if people and not any(status for _, status in people):
        export.sizes[export.file, record.get("status"), len(people)] += 1
    for (user, status), found in people.items():
        # Every data set has a question that must be answered, so its others turn up beside that one.
        for name in found:
            export.asked_in[name].update(found)
        person = {"worker_id": user, "status": STATUSES.get(status), FORM: export.form(*found)}
        yield common | person | export.answers(found)
    for name, suggestion in suggestions.items():
        if isinstance(suggestion, dict):
            model = {"worker_id": suggestion.get("agent") or "suggestion", "worker_kind": "model"}
            yield (
                common | model | export.answers({name: _typed(suggestion.get("value"), text)}, is_model=True)
            )


def rewrites(export: Export) -> Iterable[Rewrite]:
    # A ranking is written as ticks are, but always holds all of its items.
    for name, orders in export.orders.items():
        if len(orders) > 1 and len(set(map(frozenset, orders))) == 1 and name in export.questions:
            export.questions[name]["kind"] = "ranking"
    # So many submitted answers complete a record. One with as many that is pending holds a draft.
    for (file, status, size), n in export.sizes.items():
        is_enough = any(key[:2] == (file, "completed") and key[2] <= size for key in export.sizes)
        export.shared.counts["hidden_drafts"] += n * (status == "pending" and is_enough)
    return ()


def _nested(record: Record, export: Export) -> tuple[Record, Record]:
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
        elif suggested is not None:
            export.parts.add(f"{name}.suggestion")
    return responses, suggestions


def _typed(value: Any, text: Any) -> tuple[Any, str | None]:
    if not (isinstance(value, list) and value):
        return value, "rating" if isinstance(value, Number) else None
    if not objects(value):
        return value, "multi_select"
    if "start" not in value[0]:
        return value, "ranking" if value[0].keys() >= {"value", "rank"} else "other"
    return [span(each["start"], each["end"], each.get("label"), within=text) for each in value], "spans"
