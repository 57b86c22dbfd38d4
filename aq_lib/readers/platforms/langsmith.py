"""LangSmith's feedback. What was not given in its app, as in an annotation queue, is a model vote."""

from collections.abc import Iterator

from .export import Export, Number, Record, at

NAME = "LangSmith"


def recognises(record: Record) -> bool:
    return {"run_id", "key", "feedback_source"} <= record.keys()


def rows(record: Record, export: Export) -> Iterator[Record]:
    source, value, score = record["feedback_source"], record.get("value"), record.get("score")
    is_human = str(at(source, "type")).strip().lower() == "app"
    # A category has its name in `value`, and a number for it in `score`.
    name, score = (
        (value, score)
        if isinstance(value, str) and value and not isinstance(value, Number)
        else (None, value if score is None else score)
    )
    if is_human and (name or score not in (None, "")):
        export.declare(record["key"], None, "score" if not name and isinstance(score, Number) else None)
    export.parts.update(key for key in ("correction", "comment") if record.get(key))
    yield (
        record
        | {"status": None}
        | export.scored(record["key"], name, score)
        | {
            "task_id": record["run_id"],
            "worker_id": (at(source, "user_id") or at(source, "user_name"))
            if is_human
            else at(source, "type") or "api",
            "worker_kind": "human" if is_human else "model",
            "question": record["key"],
            "submitted_at": record.get("created_at"),
            "project": record.get("session_id"),
        }
    )
