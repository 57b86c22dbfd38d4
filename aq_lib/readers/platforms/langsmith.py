"""LangSmith's feedback. What was not given in its app, as in an annotation queue, is a model vote."""

from collections.abc import Iterator

from .export import Export, Number, Record, at

NAME = "LangSmith"


def recognises(record: Record) -> bool:
    return {"run_id", "key", "feedback_source"} <= record.keys()


def rows(record: Record, export: Export) -> Iterator[Record]:
    source, value, score = record["feedback_source"], record.get("value"), record.get("score")
    # A category has its name in `value`, and a number for it in `score`.
    is_human, label = (
        str(at(source, "type")).strip().lower() == "app",
        value if (isinstance(value, str) and value) or score is None else score,
    )
    if is_human and label is not None:
        export.declare(record["key"], None, "score" if isinstance(label, Number) else None)
    yield record | {
        "task_id": record["run_id"],
        "worker_id": (at(source, "user_id") or at(source, "user_name"))
        if is_human
        else at(source, "type") or "api",
        "worker_kind": "human" if is_human else "model",
        "question": record["key"],
        "label": label,
        "submitted_at": record.get("created_at"),
        "project": record.get("session_id"),
    }
